"""Taking each kind of foreign file to its own dialog. The heavy ones are imported only when they are needed."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.formats.imports import SUFFIXES, TITLES, Kind
from engine.formats.wesnoth import import_wesnoth
from engine.templates.tilesets import Tilesets
from studio.widgets.dialogs import wait_for
from studio.widgets.preview import Made


def patterns(*kinds: Kind) -> str:
    return " ".join(dict.fromkeys(f"*{suffix}" for kind in kinds for suffix in SUFFIXES[kind]))


FILTERS = ";;".join(f"{title} ({patterns(kind)})" for kind, title in TITLES.items())


def bring_in(parent: QWidget, tilesets: Tilesets, kind: Kind, paths: Sequence[Path]) -> Made:
    """The map, and any warnings that the designer has not yet seen. Raises `Cancelled` or `BadInput`."""
    if kind == "earth":
        from studio.importers.earth_dialog import EarthDialog

        return EarthDialog(parent, tilesets).choose(paths), []
    if kind == "tiled":
        from studio.importers.tiled_dialog import choose_tiled

        return choose_tiled(parent, tilesets, paths[0]), []
    return wait_for(parent, f"Opening {paths[0].name}…", lambda _: import_wesnoth(paths[0]))
