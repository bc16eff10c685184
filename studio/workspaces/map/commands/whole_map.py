"""Commands that replace, reshape or save the whole map, most of them through a dialog."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.edit.edits import SetPart
from engine.edit.heights import fill_in_heights
from engine.edit.resize import Margins, replace_map, resize
from engine.formats import files
from engine.formats.imports import kind_of
from engine.grid.hexes import Grid, Ints
from engine.model.board import Board, Survey
from engine.model.fields import Data, describe
from engine.model.schema import defaults
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.importers.choosing import FILTERS, import_map
from studio.widgets.commands import Command
from studio.widgets.dialogs import ask, file_to_open, file_to_save, wait_for
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.generator import LandscapeGenerator
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.shared.records import form_context

_SURVEY_FIELDS = ("hex_metres", "base_metres", "level_metres", "credit", "hard_edges", "numbering", "earth")
_LEAST_ZOOM = 0.45
"""A new map is fitted to the window, but never shown smaller than this."""


def change_map(window: QWidget, document: Document, step_name: str, board: Board) -> None:
    """Put another map under the scenario, after saying what that would drop or shift. Raises `Cancelled`."""
    document.interrupted.emit()
    has_same_shape = board.grid == document.board.grid
    schema = document.ruleset.schema
    replacement = wait_for(window, "Changing the map…", lambda _: replace_map(document.scenario, schema, board))
    if replacement.losses:
        losses = "\n".join(f"{loss}." for loss in replacement.losses)
        ask(window, f"{step_name}?", losses, "Change the map")
    document.do(step_name, replacement.edit)
    if not has_same_shape:
        document.camera.fit(least=_LEAST_ZOOM)


def _margins_around(grid: Grid, cells: Ints) -> Data:
    """The margins, none of them positive, that crop a map to some cells."""
    cols, rows = grid.split(cells)
    return {
        "west": -int(cols.min()),
        "east": int(cols.max()) + 1 - grid.columns,
        "north": -int(rows.min()),
        "south": int(rows.max()) + 1 - grid.rows,
    }


class WholeMapCommands:
    """Each is one undo step, and says first what it would lose."""

    def __init__(self, window: QWidget, paintbox: Paintbox, clipboard: Clipboard, file_actions: FileActions) -> None:
        self._window = window
        self._paintbox = paintbox
        self._clipboard = clipboard
        self._file_actions = file_actions
        self._document = paintbox.document
        self._generator = LandscapeGenerator(window, self._document)

    def commands(self) -> list[Command]:
        return [
            Command(
                "load_map",
                "Use another map…",
                self._load,
                menu="File/3",
                help="From a file, a scenario, Tiled, Wesnoth or a VASSAL module.",
            ),
            Command("save_map", "Save the map alone…", self._save, menu="File/3"),
            Command("resize", "Resize or crop…", self._resize, icon="crop", menu="Map/1"),
            Command("survey", "Scale and hex numbers…", self._edit_survey, icon="tune", menu="Map/1"),
            Command("clear_map", "Clear the map", self._clear, menu="Map/1"),
            Command(
                "fill_heights",
                "Fill in heights",
                self._fill_heights,
                icon="terrain",
                menu="Map/2",
                help="Slope the land between the contours and spot heights that you have sketched.",
            ),
            Command("generate_map", "Landscape…", self._generate, "Ctrl+L", icon="dice-5-outline", menu="Generate/1"),
            Command(
                "real_ground",
                "A real place…",
                self._map_real_place,
                icon="earth",
                menu="Generate/1",
                help="Replace the map with one made from elevation and OpenStreetMap files.",
            ),
        ]

    def _change_map(self, step_name: str, board: Board) -> None:
        change_map(self._window, self._document, step_name, board)

    def _generate(self) -> None:
        self._change_map("Generate a landscape", self._generator.choose())

    def _map_real_place(self) -> None:
        self._change_map("Map a real place", import_map(self._window, self._document.tilesets, "earth", []))

    def _clear(self) -> None:
        old = self._document.board
        cleared = replace(old, layers=Board.blank(old.grid).layers, labels={}, doubts={})
        self._change_map("Clear the map", cleared)

    def _load(self) -> None:
        path = file_to_open(self._window, "Use another map", f"Maps and scenarios (*.json);;{FILTERS};;All files (*)")
        if foreign_kind := kind_of(path):
            board = import_map(self._window, self._document.tilesets, foreign_kind, [path])
        else:
            board = wait_for(self._window, f"Opening {path.name}…", lambda _: files.load_as(Board, path))
        self._change_map("Use another map", board)

    def _save(self) -> None:
        name = self._file_actions.suggested_name()
        path = file_to_save(self._window, "Save the map", name, "Maps (*.map.json)", ".map.json")
        self._file_actions.write(self._document.board, path)

    def _ask_for_margins(self) -> Margins:
        """How much to add or crop at each edge. With a selection, the form starts out cropping to it."""
        grid = self._document.board.grid
        selected = self._clipboard.selected
        suggested = defaults(Margins)
        note = f"The map is {grid.columns} columns by {grid.rows} rows. Negative numbers crop it."
        note += " A change on the west or north shifts the hex numbers."
        if len(selected):
            suggested |= _margins_around(grid, selected)
            note += " These crop it to the selection."
        context = form_context(self._document)
        answers = edit_in_dialog(self._window, "Resize the map", describe(Margins), suggested, context, "Resize", note)
        return Margins.model_validate(answers)

    def _resize(self) -> None:
        document = self._document
        margins = self._ask_for_margins()
        if not (margins.west or margins.east or margins.north or margins.south):
            return
        schema = document.ruleset.schema
        resized = wait_for(self._window, "Resizing…", lambda _: resize(document.scenario, schema, margins))
        if resized.losses:
            ask(self._window, "Crop the map?", "Some things lie outside:\n" + "\n".join(resized.losses), "Crop")
        document.interrupted.emit()
        document.do("Resize the map", resized.edit)
        document.camera.fit(least=_LEAST_ZOOM)

    def _edit_survey(self) -> None:
        spec = describe(Survey).only(*_SURVEY_FIELDS)
        stored = self._document.board.survey.model_dump(mode="json")
        edited = edit_in_dialog(self._window, "Scale and hex numbers", spec, stored, form_context(self._document))
        self._document.do("Change the map's settings", SetPart("survey", Survey.model_validate(edited)))

    def _fill_heights(self) -> None:
        if self._paintbox.may_change("level"):
            board = self._document.board
            selection = self._paintbox.selection
            edit = wait_for(self._window, "Shaping the land…", lambda _: fill_in_heights(board, selection))
            self._paintbox.do("Fill in heights", edit)
