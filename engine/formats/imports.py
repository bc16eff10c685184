"""Bringing in other programs' files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.formats.wesnoth import import_wesnoth
from engine.model.board import Board
from engine.model.limits import BadInput


@dataclass(frozen=True)
class Importer:
    title: str
    read: Callable[[Path], tuple[Board, list[str]]]


IMPORTERS = {".map": Importer("Battle for Wesnoth maps", import_wesnoth)}


def import_map(path: Path) -> tuple[Board, list[str]]:
    """The map, and warnings of whatever could not be carried over."""
    importer = IMPORTERS.get(path.suffix.lower())
    if importer is None:
        known = ", ".join(f"{one.title} ({suffix})" for suffix, one in IMPORTERS.items())
        raise BadInput(f"{path}: Hexfront cannot import this kind of file. It imports {known}.")
    return importer.read(path)
