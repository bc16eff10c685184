"""Commands that act on the whole map, most of them through a dialog."""

from dataclasses import replace

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from engine.disk.folders import user_folder
from engine.disk.reading import errors_from
from engine.edit.edits import SetPart, put, remove
from engine.edit.heights import fill_in_heights
from engine.edit.resize import Margins, replace_map, resize
from engine.formats import files
from engine.formats.imports import kind_of
from engine.model.board import Board, Survey, Tracing
from engine.model.fields import describe
from engine.model.records import Zone, fresh_ids
from engine.model.schema import defaults
from engine.templates.tilesets import change_tileset
from studio.document.file_actions import FileActions
from studio.importers.choosing import FILTERS, bring_in
from studio.widgets.commands import Command
from studio.widgets.dialogs import ask, file_to_open, file_to_save, tell, wait_for
from studio.widgets.forms.dialog import fill_in
from studio.workspaces.map.clipboard import Clipboard, stamp_path
from studio.workspaces.map.generator import Generator
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tracing import TracingLayer
from studio.workspaces.shared.records import form_context

_SURVEY = ("hex_metres", "base_metres", "level_metres", "credit", "hard_edges", "numbering", "earth")


class Operations:
    def __init__(self, window: QWidget, box: Paintbox, clipboard: Clipboard, file_actions: FileActions) -> None:
        self._window = window
        self._box = box
        self._clipboard = clipboard
        self._file_actions = file_actions
        self._document = document = box.document
        self._context = form_context(document)
        self._generator = Generator(window, document)
        self.tracing = TracingLayer(document)

    def commands(self) -> list[Command]:
        def has_zone() -> bool:
            return self._box.tile.kind == "zone"

        return [
            Command(
                "load_map",
                "Use another map…",
                self.load_map,
                menu="File/3",
                help="From a file, a scenario, Tiled, Wesnoth or a VASSAL module.",
            ),
            Command("save_map", "Save the map alone…", self.save_map, menu="File/3"),
            Command("resize", "Resize or crop…", self.resize, icon="crop", menu="Map/1"),
            Command("survey", "Scale and hex numbers…", self.settings, icon="tune", menu="Map/1"),
            Command("clear_map", "Clear the map", self.clear, menu="Map/1"),
            Command(
                "fill_heights",
                "Fill in heights",
                self.fill_heights,
                icon="terrain",
                menu="Map/2",
                help="Slope the land between the contours and spot heights that you have sketched.",
            ),
            Command(
                "new_zone",
                "New zone…",
                self.new_zone,
                icon="texture-box",
                menu="Map/3",
                help="It starts with the selected hexes. Paint it like any tile.",
            ),
            Command("rename_zone", "Rename the zone in hand…", self.rename_zone, menu="Map/3", enabled=has_zone),
            Command("delete_zone", "Delete the zone in hand", self.delete_zone, menu="Map/3", enabled=has_zone),
            Command("load_tracing", "Choose a tracing image…", self.load_tracing, icon="image-outline", menu="Map/4"),
            Command(
                "fade_tracing",
                "Tracing image's opacity…",
                self.fade_tracing,
                menu="Map/4",
                enabled=lambda: self.tracing.tracing,
            ),
            Command(
                "drop_tracing",
                "Remove the tracing image",
                lambda: self._document.do("Remove the tracing image", self.tracing.edit(None)),
                menu="Map/4",
                enabled=lambda: self.tracing.tracing,
            ),
            Command("own_folder", "Open the folder for your own tilesets", self.open_folder, menu="Map/5"),
            Command("reload_tilesets", "Reload tilesets", self.reload_tilesets, menu="Map/5"),
            Command("generate_map", "Landscape…", self.generate, "Ctrl+L", "dice-5-outline", "Generate/1"),
            Command(
                "real_ground",
                "A real place…",
                self.map_real_ground,
                icon="earth",
                menu="Generate/1",
                help="Replace the map with one made from elevation and OpenStreetMap files.",
            ),
        ]

    def _replace(self, name: str, board: Board) -> None:
        """Put another map under the scenario, after saying what that would drop or shift."""
        document = self._document
        document.interrupted.emit()
        same_shape = board.grid == document.board.grid
        replaced = wait_for(
            self._window, "Changing the map…", lambda _: replace_map(document.scenario, document.ruleset.schema, board)
        )
        if replaced.losses:
            ask(self._window, f"{name}?", "\n".join(f"{line}." for line in replaced.losses), "Change the map")
        document.do(name, replaced.edit)
        if not same_shape:
            document.camera.fit(least=0.45)

    def generate(self) -> None:
        self._replace("Generate a landscape", self._generator.choose())

    def map_real_ground(self) -> None:
        self._replace("Map a real place", bring_in(self._window, self._document.tilesets, "earth", []))

    def clear(self) -> None:
        old = self._document.board
        self._replace("Clear the map", replace(old, layers=Board.blank(old.grid).layers, labels={}, doubts={}))

    def load_map(self) -> None:
        path = file_to_open(self._window, "Use another map", f"Maps and scenarios (*.json);;{FILTERS};;All files (*)")
        if kind := kind_of(path):
            board = bring_in(self._window, self._document.tilesets, kind, [path])
        else:
            board = wait_for(self._window, f"Opening {path.name}…", lambda _: files.load_as(Board, path))
        self._replace("Use another map", board)

    def save_map(self) -> None:
        path = file_to_save(
            self._window, "Save the map", self._file_actions.suggested_name(), "Maps (*.map.json)", ".map.json"
        )
        self._file_actions.write(self._document.board, path)

    def resize(self) -> None:
        document = self._document
        grid = self._document.board.grid
        start = defaults(Margins)
        note = f"The map is {grid.columns} columns by {grid.rows} rows. Negative numbers crop it."
        note += " A change on the west or north shifts the hex numbers."
        if len(cells := self._clipboard.selected):
            cols, rows = grid.split(cells)
            start |= {"west": -int(cols.min()), "east": int(cols.max()) + 1 - grid.columns}
            start |= {"north": -int(rows.min()), "south": int(rows.max()) + 1 - grid.rows}
            note += " These crop it to the selection."
        margins = Margins.model_validate(
            fill_in(self._window, "Resize the map", describe(Margins), start, self._context, "Resize", note)
        )
        if margins.west or margins.east or margins.north or margins.south:
            resized = wait_for(
                self._window, "Resizing…", lambda _: resize(document.scenario, document.ruleset.schema, margins)
            )
            if resized.losses:
                ask(self._window, "Crop the map?", "Some things lie outside:\n" + "\n".join(resized.losses), "Crop")
            document.interrupted.emit()
            document.do("Resize the map", resized.edit)
            document.camera.fit(least=0.45)

    def settings(self) -> None:
        spec = describe(Survey).only(*_SURVEY)
        survey = self._document.board.survey
        edited = fill_in(self._window, "Scale and hex numbers", spec, survey.model_dump(mode="json"), self._context)
        self._document.do("Change the map's settings", SetPart("survey", Survey.model_validate(edited)))

    def fill_heights(self) -> None:
        if self._box.may_change("level"):
            board = self._document.board
            within = self._box.selection
            self._box.do(
                "Fill in heights", wait_for(self._window, "Shaping the land…", lambda _: fill_in_heights(board, within))
            )

    def _named(self, title: str, name: str) -> str:
        named = fill_in(self._window, title, describe(Zone).only("name"), {"name": name}, self._context)
        return str(named["name"]).strip() or name

    def new_zone(self) -> None:
        board = self._document.board
        name = self._named("New zone", f"Zone {len(board.zones) + 1}")
        hexes = map(board.grid.hex, self._clipboard.selected)
        zone = Zone(id=next(fresh_ids(board.zones, "z")), name=name, hexes=tuple(hexes))
        self._document.do("New zone", put("zones", zone))
        self._box.set(tile=self._box.tile_for(zone.id, "zone"), selection=None)

    def rename_zone(self) -> None:
        zone = self._document.board.zones[self._box.tile.entry]
        self._document.do("Rename a zone", put("zones", zone.but(name=self._named("Rename the zone", zone.name))))

    def delete_zone(self) -> None:
        self._document.do("Delete a zone", remove("zones", [self._box.tile.entry]))

    def save_stamp(self) -> None:
        name = self._named("Save as a stamp", "My stamp")
        if stamp_path(name).exists():
            ask(self._window, "Save as a stamp", f"There is already a stamp called “{name}”.", "Replace it")
        self._clipboard.save_stamp(name)

    def load_tracing(self) -> None:
        kinds = "Images and VASSAL modules (*.png *.jpg *.jpeg *.bmp *.gif *.webp *.vmod)"
        path = file_to_open(self._window, "Choose an image to trace", kinds)
        if kind_of(path) == "vassal":
            self._replace("Trace a VASSAL board", bring_in(self._window, self._document.tilesets, "vassal", [path]))
            return
        self.tracing.load(path)
        self._document.said.emit("To line it up with the hexes, choose Map › Align the tracing image.")

    def fade_tracing(self) -> None:
        if tracing := self.tracing.tracing:
            edited = fill_in(
                self._window, "Tracing image", describe(Tracing).only("opacity"), tracing.model_dump(), self._context
            )
            self._document.do("Fade the tracing image", self.tracing.edit(Tracing.model_validate(edited)))

    def use_tileset(self, key: str) -> None:
        self._document.do(
            "Change the tileset", change_tileset(self._document.board, key, self._document.tilesets.found[key])
        )

    def reload_tilesets(self) -> None:
        document = self._document
        document.reload_tilesets()
        if document.board.survey.tileset in document.tilesets.found:
            self.use_tileset(document.board.survey.tileset)
        if document.tilesets.faults:
            tell(self._window, "Some tilesets could not be read", "\n".join(document.tilesets.faults))

    def open_folder(self) -> None:
        folder = user_folder() / "tilesets"
        with errors_from(folder):
            folder.mkdir(parents=True, exist_ok=True)
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
        self._document.said.emit(f"Your tilesets are read from {folder}")
