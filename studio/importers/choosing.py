"""Taking each kind of foreign file to its own dialog. The heavy ones are imported only when they are needed."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.formats.imports import MAP_KINDS, SUFFIXES, TITLES, Kind
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.templates.tilesets import Tilesets


def patterns(*kinds: Kind) -> str:
    """The patterns for some kinds of file, as a file dialog's filter takes them."""
    return " ".join(dict.fromkeys(f"*{suffix}" for kind in kinds for suffix in SUFFIXES[kind]))


FILTERS = ";;".join(f"{TITLES[kind]} ({patterns(kind)})" for kind in MAP_KINDS)


def import_map(parent: QWidget, tilesets: Tilesets, kind: Kind, paths: Sequence[Path]) -> Board:
    """The map, once the designer has seen its preview. Raises `Cancelled` or `BadInput`."""
    if kind == "earth":
        from studio.importers.earth_dialog import EarthDialog

        return EarthDialog(parent, tilesets, patterns("earth")).choose(paths)
    if kind == "tiled":
        from studio.importers.tiled_dialog import choose_tiled

        return choose_tiled(parent, tilesets, paths[0])
    if kind == "vassal":
        from studio.importers.vassal_dialog import choose_board

        return choose_board(parent, paths[0])
    if kind == "wesnoth":
        from studio.importers.wesnoth_dialog import choose_wesnoth

        return choose_wesnoth(parent, tilesets, paths[0])
    raise BadInput(f"{paths[0]}: It holds forces, and not a map. Choose File › Import a sheet.")
