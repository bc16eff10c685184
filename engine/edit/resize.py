"""Growing, cropping and replacing a map, with everything that stands on it or refers to it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from engine.edit.edits import Edit, SetBoard, SetPart, SetRecords, together
from engine.edit.loose_ends import loose_ends
from engine.edit.resize_losses import losses_in_words, records_in_words
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, Layer, Survey
from engine.model.fields import Data, Declared, Spec, describe, is_hex, number, parts
from engine.model.globe import metres_a_pixel
from engine.model.limits import MAP_SIDE, check_map_size
from engine.model.records import Doubt, Record, Ruled
from engine.model.scenario import SCENARIO_TABLES, Painted, Scenario
from engine.model.schema import Schema
from engine.model.terrain import EDGE_LAYERS

_LOST = object()
"""Stands for a value that has gone, because a hex that it cannot do without fell off the map."""


class Margins(Declared):
    """How much to add to each side of a map, or to crop from it."""

    west: int = number(0, "Add on the west", -MAP_SIDE, MAP_SIDE, "Columns. A negative number crops.")
    east: int = number(0, "Add on the east", -MAP_SIDE, MAP_SIDE, "Columns. A negative number crops.")
    north: int = number(0, "Add on the north", -MAP_SIDE, MAP_SIDE, "Rows. A negative number crops.")
    south: int = number(0, "Add on the south", -MAP_SIDE, MAP_SIDE, "Rows. A negative number crops.")
    extend: bool = Field(default=True, title="Carry the edge's ground and height into the new hexes")


@dataclass(frozen=True)
class Resized:
    """The edit that resizes or replaces a map, and what the designer should know before it is applied."""

    edit: Edit
    losses: list[str]
    """All that would be dropped or shifted, a line for each kind, and what follows for whatever names it."""


class _Resizer:
    """Carries things from one grid to another, and counts those that fall outside."""

    def __init__(self, old: Grid, new: Grid, margins: Margins) -> None:
        self.old_grid = old
        self.new_grid = new
        self.margins = margins
        self.losses = Counter[tuple[str, str]]()
        """By table and fate, how many records suffer it."""
        self.carried = Counter[str]()
        """By table, how many records have a hex that stays on the map."""
        self.consequences: list[str] = []
        """What follows for the goals, grades and triggers that name something lost, a line for each."""
        self._fates: list[str] = []
        """What befalls the record in hand."""
        self._has_hex_on_map = False
        """Whether any hex of the record in hand stays on the map."""

    def moved_layer(self, layer: Layer, extend: bool = False) -> Layer:
        """A layer on the new grid. New hexes are blank or, with `extend`, like the nearest on the old edge."""
        old = self.old_grid
        old_cols = np.arange(self.new_grid.columns) - self.margins.west
        old_rows = np.arange(self.new_grid.rows) - self.margins.north
        moved: Layer = layer[np.ix_(old_rows.clip(0, old.rows - 1), old_cols.clip(0, old.columns - 1))]
        if not extend:
            moved[~old.holds(old_cols[None], old_rows[:, None])] = 0
        return moved

    def _shifted(self, col: int, row: int) -> Hex:
        """Where a hex of the old grid is on the new one. It may be off the map."""
        return Hex(col + self.margins.west, row + self.margins.north)

    def _moved_hex(self, spec: Spec, value: Any, droppable: bool, list_spec: Spec | None) -> Any:
        at = self._shifted(*value)
        if at in self.new_grid:
            self._has_hex_on_map = True
            return list(at)
        title = (list_spec or spec).title
        if not spec.unset and not droppable:
            self._fates.append(f"will have “{title}” off the map")
            return list(at)
        self._fates.append(f"will lose some of its “{title}”" if list_spec else f"will lose its “{title}”")
        return None if spec.unset else _LOST

    def _moved_value(self, spec: Spec, value: Any, droppable: bool, list_spec: Spec | None = None) -> Any:
        """A stored value with its hexes moved. A loss is named after the outermost list around it, `list_spec`.

        A hex that falls outside is unset if it may be, and otherwise takes with it the list item or record that holds
        it, if that is `droppable`. Failing both it is left off the map, where the checks will find it.
        """
        if spec.kind == "hex" and is_hex(value):
            return self._moved_hex(spec, value, droppable, list_spec)
        if spec.kind == "list":
            droppable = True
            list_spec = list_spec or spec
        elif spec.item:
            # A table or schedule needs every one of its rows.
            droppable = False
        moved = {
            key: self._moved_value(part_spec, part, droppable, list_spec) for key, part_spec, part in parts(spec, value)
        }
        if not moved:
            return value
        if not isinstance(value, dict):
            return [part for part in moved.values() if part is not _LOST]
        if any(part is _LOST for part in moved.values()):
            return _LOST
        return value | moved

    def _moved_data(self, model: type[Declared], data: Data) -> Any:
        """A ruleset's data with its hexes moved."""
        return self._moved_value(describe(model), data, droppable=False)

    def _finish_record(self, table: str) -> None:
        """Count what has befallen the record in hand, and be ready for the next."""
        for fate in dict.fromkeys(self._fates):
            self.losses[table, fate] += 1
        if self._has_hex_on_map:
            self.carried[table] += 1
        self._fates = []
        self._has_hex_on_map = False

    def _moved_record(self, table: str, record: Record, schema: Schema) -> Record | None:
        """A record with its hexes moved, or None if it cannot stay."""
        stored = self._moved_value(describe(type(record)), record.model_dump(mode="json"), droppable=True)
        if stored is _LOST:
            self._fates = ["will be removed"]
            return None
        if isinstance(record, Ruled):
            stored = stored | {"data": self._moved_data(schema.model(table, record), record.data)}
        return type(record).model_validate(stored)

    def _moved_records(self, table: str, scenario: Scenario, schema: Schema) -> dict[str, Record | None]:
        """Each record of a table as moved, or None if it cannot stay."""
        moved = {}
        for id, record in scenario.table(table).items():
            moved[id] = self._moved_record(table, record, schema)
            self._finish_record(table)
        return moved

    def kept_records(self, table: str, scenario: Scenario, schema: Schema) -> dict[str, Any]:
        """Those records of a table that can stay, as moved."""
        moved = self._moved_records(table, scenario, schema)
        return {id: record for id, record in moved.items() if record}

    def kept_doubts(self, board: Board) -> dict[str, Doubt]:
        """A map's doubts, as moved. One about a hex that is cropped goes with it, and is not counted as a loss."""
        kept = {}
        for id, doubt in board.doubts.items():
            at = self._shifted(*doubt.at) if doubt.at else None
            if at is None or at in self.new_grid:
                kept[id] = doubt.but(at=at)
        return kept

    def _moved_painted(self, layer: Painted) -> Painted:
        codes = self.moved_layer(layer.codes)
        if codes.any():
            self.carried["painted"] += 1
        if np.count_nonzero(codes) < np.count_nonzero(layer.codes):
            self.losses["painted", "will be cut short"] += 1
        return Painted(codes, list(layer.legend))

    def _tidy_loose_ends(
        self, scenario: Scenario, schema: Schema, board: Board, moved: dict[str, dict[str, Record | None]]
    ) -> Edit:
        """The edit after which nothing names a record that cannot stay, or a zone that has lost all its hexes."""
        gone = [(table, id) for table, records in moved.items() for id, record in records.items() if record is None]
        gone += [("zones", id) for id, zone in scenario.board.zones.items() if zone.hexes and not board.zones[id].hexes]
        if not gone:
            return together([])
        # What is lost stays in this draft, so that the consequences can call it by its name.
        draft = replace(scenario.copy(), board=board)
        for table, records in moved.items():
            draft.table(table).update({id: record for id, record in records.items() if record})
        edit, sentences = loose_ends(draft, schema, gone)
        # Like the other losses, these are lines without full stops.
        self.consequences = [re.sub(r"\.(”?)$", r"\1", sentence) for sentence in sentences]
        return edit

    def move_scenario(self, scenario: Scenario, schema: Schema, board: Board) -> Edit:
        """Put a scenario on a board of the new grid, with its painted layers, records and settings."""
        painted = {name: self._moved_painted(layer) for name, layer in scenario.painted.items()}
        edits: list[Edit] = [SetBoard(board, painted)]
        moved = {table: self._moved_records(table, scenario, schema) for table in (*SCENARIO_TABLES, *schema.lists)}
        edits += [SetRecords(table, records) for table, records in moved.items()]
        edits.append(self._tidy_loose_ends(scenario, schema, board, moved))
        edits.append(SetPart("environment", self._moved_data(schema.environment, scenario.environment)))
        self._finish_record("environment")
        edits.append(SetPart("settings", self._moved_data(schema.settings, scenario.settings)))
        self._finish_record("settings")
        return together(edits)

    def moved_survey(self, survey: Survey) -> Survey:
        """A survey whose tracing image and place on Earth stay with the ground."""
        old_corner = plane.centre(self.old_grid, Hex(0, 0))
        new_corner = plane.centre(self.new_grid, self._shifted(0, 0))
        dx, dy = np.subtract(new_corner, old_corner).tolist()
        if tracing := survey.tracing:
            survey = survey.but(tracing=tracing.but(x=tracing.x + dx, y=tracing.y + dy))
        if earth := survey.earth:
            growth = np.subtract(plane.extent(self.new_grid), plane.extent(self.old_grid))
            shift_of_middle = growth / 2 - (dx, dy)
            east, south = (shift_of_middle * metres_a_pixel(self.new_grid, survey.hex_metres)).tolist()
            survey = survey.but(earth=earth.but(east=round(earth.east + east, 2), north=round(earth.north - south, 2)))
        return survey


def _resized_grid(old: Grid, margins: Margins) -> Grid:
    """A grid with margins added.

    Every hex keeps its neighbours, so adding an odd number of staggered lines changes which lines are shifted.
    """
    columns = old.columns + margins.west + margins.east
    rows = old.rows + margins.north + margins.south
    check_map_size(columns, rows)
    lines_added_first = margins.west if old.orientation == "flat" else margins.north
    shifted = old.shifted
    if lines_added_first % 2:
        shifted = "even" if old.shifted == "odd" else "odd"
    return Grid(columns, rows, old.orientation, shifted)


def resize(scenario: Scenario, schema: Schema, margins: Margins) -> Resized:
    """Grow or crop the map. Whatever stands on it stays on the same ground."""
    old = scenario.board
    grid = _resized_grid(old.grid, margins)
    resizer = _Resizer(old.grid, grid, margins)
    layers = {}
    for name, layer in old.layers.items():
        layers[name] = resizer.moved_layer(layer, extend=margins.extend and name in ("ground", "level"))
    board = replace(old, grid=grid, layers=layers, survey=resizer.moved_survey(old.survey))
    board.labels = resizer.kept_records("labels", scenario, schema)
    board.zones = resizer.kept_records("zones", scenario, schema)
    board.doubts = resizer.kept_doubts(old)
    if any(layers[name].any() for name in EDGE_LAYERS):
        # A link that led off the old map may now lead into a new hex.
        board.mend_edges()
    edit = resizer.move_scenario(scenario, schema, board)
    return Resized(edit, losses_in_words(resizer.losses) + resizer.consequences)


def replace_map(scenario: Scenario, schema: Schema, new: Board) -> Resized:
    """Put another map under a scenario. Whatever stands on it keeps its column and row, and so do its zones."""
    old = scenario.board
    resizer = _Resizer(old.grid, new.grid, Margins())
    replaced_zones = [id for id, zone in old.zones.items() if id in new.zones and new.zones[id] != zone]
    if replaced_zones:
        resizer.losses["zones", "will give way to the new map's own"] = len(replaced_zones)
    if new.grid == old.grid:
        board = replace(new, zones=old.zones | new.zones)
        return Resized(SetBoard(board, scenario.painted), losses_in_words(resizer.losses))
    board = replace(new, zones=resizer.kept_records("zones", scenario, schema) | new.zones)
    edit = resizer.move_scenario(scenario, schema, board)
    lines = losses_in_words(resizer.losses) + resizer.consequences
    carried = [records_in_words(table, count) for table, count in resizer.carried.items() if count]
    if carried:
        lines.append(f"These will keep their columns and rows, on other ground: {', '.join(carried)}")
        if new.grid.orientation != old.grid.orientation or new.grid.shifted != old.grid.shifted:
            lines.append(
                "The new map's hexes are laid out differently, so distances and directions between them will change"
            )
    return Resized(edit, lines)
