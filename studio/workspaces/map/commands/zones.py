"""Commands that make, rename and delete zones."""

from PySide6.QtWidgets import QWidget

from engine.edit.edits import put
from engine.model.records import Zone, fresh_ids
from studio.widgets.commands import Command
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.naming import ask_for_name
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.shared.deleting import delete_record


class ZoneCommands:
    """A zone is painted like any tile, so these act on the zone that is in hand."""

    def __init__(self, window: QWidget, paintbox: Paintbox, clipboard: Clipboard) -> None:
        self._window = window
        self._paintbox = paintbox
        self._clipboard = clipboard
        self._document = paintbox.document

    def commands(self) -> list[Command]:
        return [
            Command(
                "new_zone",
                "New zone…",
                self._add,
                icon="texture-box",
                menu="Map/3",
                help="It starts with the selected hexes. Paint it like any tile.",
            ),
            Command("rename_zone", "Rename the zone in hand…", self._rename, menu="Map/3", enabled=self._holds_zone),
            Command("delete_zone", "Delete the zone in hand", self._delete, menu="Map/3", enabled=self._holds_zone),
        ]

    def _holds_zone(self) -> bool:
        return self._paintbox.tile.kind == "zone"

    def _add(self) -> None:
        board = self._document.board
        name = ask_for_name(self._window, self._document, "New zone", f"Zone {len(board.zones) + 1}")
        hexes = tuple(map(board.grid.hex, self._clipboard.selected))
        zone = Zone(id=next(fresh_ids(board.zones, "z")), name=name, hexes=hexes)
        self._document.do("New zone", put("zones", zone))
        self._paintbox.set(tile=self._paintbox.tile_for(zone.id, "zone"), selection=None)

    def _rename(self) -> None:
        zone = self._document.board.zones[self._paintbox.tile.entry]
        name = ask_for_name(self._window, self._document, "Rename the zone", zone.name)
        self._document.do("Rename a zone", put("zones", zone.but(name=name)))

    def _delete(self) -> None:
        delete_record(self._window, self._document, "Delete a zone", "zones", self._paintbox.tile.entry)
