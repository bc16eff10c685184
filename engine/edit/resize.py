"""Growing, cropping and replacing a map, with everything that stands on it or refers to it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from engine.edit.edits import Edit, SetBoard, SetPart, SetRecords, together
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Shifted
from engine.model.board import Board, Layer, Survey
from engine.model.fields import Declared, Spec, describe, is_hex, number, parts
from engine.model.globe import metres_a_pixel
from engine.model.limits import MAP_SIDE, check_map_size
from engine.model.records import Doubt, Record, Ruled
from engine.model.scenario import SCENARIO_TABLES, Painted, Scenario
from engine.model.schema import Schema
from engine.model.terrain import EDGE_LAYERS
from engine.model.words import counted

_LOST = object()


class Margins(Declared):
    west: int = number(0, "Add on the west", -MAP_SIDE, MAP_SIDE, "Columns. A negative number crops.")
    east: int = number(0, "Add on the east", -MAP_SIDE, MAP_SIDE, "Columns. A negative number crops.")
    north: int = number(0, "Add on the north", -MAP_SIDE, MAP_SIDE, "Rows. A negative number crops.")
    south: int = number(0, "Add on the south", -MAP_SIDE, MAP_SIDE, "Rows. A negative number crops.")
    extend: bool = Field(default=True, title="Carry the edge's ground and height into the new hexes")


@dataclass(frozen=True)
class Resized:
    edit: Edit
    losses: list[str]
    """All that would be dropped or shifted, a line for each kind."""


class _Resizer:
    """Carries things from one grid to another, and counts those that fall outside."""

    def __init__(self, old: Grid, new: Grid, margins: Margins) -> None:
        self.old = old
        self.grid = new
        self.margins = margins
        self.losses = Counter[tuple[str, str]]()
        """By table and fate, how many records suffer it."""
        self.carried = Counter[str]()
        """By table, how many records have a hex that stays on the map."""
        self._fates: list[str] = []
        """What befalls the record in hand."""
        self._stays = False

    def layer(self, old: Layer, extend: bool = False) -> Layer:
        cols = np.arange(self.grid.columns) - self.margins.west
        rows = np.arange(self.grid.rows) - self.margins.north
        layer: Layer = old[np.ix_(rows.clip(0, self.old.rows - 1), cols.clip(0, self.old.columns - 1))]
        layer[~self.old.holds(cols[None], rows[:, None]) & (not extend)] = 0
        return layer

    def _hex(self, spec: Spec, value: Any, droppable: bool, field: Spec) -> Any:
        at = Hex(value[0] + self.margins.west, value[1] + self.margins.north)
        if at in self.grid:
            self._stays = True
            return list(at)
        if not (spec.unset or droppable):
            self._fates.append(f"will have “{field.title}” off the map")
            return list(at)
        self._fates.append(f"will lose {'its' if field is spec else 'some of its'} “{field.title}”")
        return None if spec.unset else _LOST

    def value(self, spec: Spec, value: Any, droppable: bool, field: Spec | None = None) -> Any:
        """A stored value with its hexes moved. `field` is the one that a loss is named after.

        A hex that falls outside is unset if it may be, and otherwise takes with it the list item or record that holds
        it. Failing both it is left off the map, where the checks will find it.
        """
        if spec.kind == "hex" and is_hex(value):
            return self._hex(spec, value, droppable, field or spec)
        listed = spec.kind == "list"
        moved = {
            key: self.value(inner, part, listed or (droppable and not spec.item), field or (spec if listed else None))
            for key, inner, part in parts(spec, value)
        }
        if not moved:
            return value
        if isinstance(value, dict):
            return _LOST if any(part is _LOST for part in moved.values()) else value | moved
        return [part for part in moved.values() if part is not _LOST]

    def _count(self, table: str) -> None:
        """Finish with the record in hand."""
        self.losses.update((table, fate) for fate in dict.fromkeys(self._fates))
        self.carried[table] += self._stays
        self._fates = []
        self._stays = False

    def records(self, table: str, records: dict[str, Record], schema: Schema) -> dict[str, Any]:
        """Each record as moved, or None if it cannot stay."""
        result: dict[str, Any] = {}
        for id, record in records.items():
            stored = self.value(describe(type(record)), record.model_dump(mode="json"), droppable=True)
            if stored is _LOST:
                self._fates = ["will be removed"]
            elif isinstance(record, Ruled):
                stored = stored | {"data": self.value(describe(schema.model(table, record)), record.data, False)}
            result[id] = None if stored is _LOST else type(record).model_validate(stored)
            self._count(table)
        return result

    def kept_records(self, table: str, scenario: Scenario, schema: Schema) -> dict[str, Any]:
        moved = self.records(table, scenario.table(table), schema)
        return {id: record for id, record in moved.items() if record}

    def doubts(self, board: Board) -> dict[str, Doubt]:
        """A doubt about a hex goes with that hex."""
        kept = {}
        for id, doubt in board.doubts.items():
            at = doubt.at and Hex(doubt.at.col + self.margins.west, doubt.at.row + self.margins.north)
            if at is None or at in self.grid:
                kept[id] = doubt.but(at=at)
        return kept

    def edits(self, scenario: Scenario, schema: Schema, board: Board) -> Edit:
        """Put a scenario on a board of the new grid, with its painted layers, records and settings."""
        painted = {}
        for name, layer in scenario.painted.items():
            painted[name] = Painted(self.layer(layer.codes), list(layer.legend))
            self.carried["painted"] += bool(painted[name].codes.any())
            if np.count_nonzero(painted[name].codes) < np.count_nonzero(layer.codes):
                self.losses["painted", "will be cut short"] += 1
        edits: list[Edit] = [SetBoard(board, painted)]
        for name in *SCENARIO_TABLES, *schema.lists:
            edits.append(SetRecords(name, self.records(name, scenario.table(name), schema)))
        edits.append(SetPart("environment", self.value(describe(schema.environment), scenario.environment, False)))
        self._count("environment")
        edits.append(SetPart("settings", self.value(describe(schema.settings), scenario.settings, False)))
        self._count("settings")
        return together(edits)

    def losses_in_words(self) -> list[str]:
        return [
            f"{_subject(table, count)} {_PLAINER.get((table, fate)) or _agreeing(fate, table, count)}"
            for (table, fate), count in self.losses.items()
        ]

    def survey(self, survey: Survey) -> Survey:
        """The tracing image and the place on Earth stay with the ground."""
        anchor = Hex(self.margins.west, self.margins.north)
        dx, dy = np.subtract(plane.centre(self.grid, anchor), plane.centre(self.old, Hex(0, 0))).tolist()
        if tracing := survey.tracing:
            survey = survey.but(tracing=tracing.but(x=tracing.x + dx, y=tracing.y + dy))
        if earth := survey.earth:
            shift = np.subtract(plane.extent(self.grid), plane.extent(self.old)) / 2 - (dx, dy)
            east, south = (shift * metres_a_pixel(self.grid, survey.hex_metres)).tolist()
            survey = survey.but(earth=earth.but(east=round(earth.east + east, 2), north=round(earth.north - south, 2)))
        return survey


_PLAINER = {
    ("units", "will lose its “Hex”"): "will be taken off the map",
    ("zones", "will lose some of its “Hexes”"): "will be cut short",
    ("formations", "will lose some of its “Waypoints”"): "will lose waypoints",
}
_NOUNS = {
    "painted": ("painted layer", "painted layers"),
    "countries": ("country", "countries"),
    **{table: (table[:-1], table) for table in ("labels", "zones", *SCENARIO_TABLES) if table != "countries"},
}


def _subject(table: str, count: int) -> str:
    if table in ("environment", "settings"):
        return f"The {table}"
    return counted(count, *_NOUNS.get(table, (f"row of {table}", f"rows of {table}")))


def _agreeing(fate: str, table: str, count: int) -> str:
    return fate.replace(" its ", " their ", 1) if count > 1 or table == "settings" else fate


def _resized_grid(old: Grid, margins: Margins) -> Grid:
    """Every hex keeps its neighbours: adding an odd number of staggered lines changes which lines are shifted."""
    columns = old.columns + margins.west + margins.east
    rows = old.rows + margins.north + margins.south
    check_map_size(columns, rows)
    lines = margins.west if old.orientation == "flat" else margins.north
    other: Shifted = "even" if old.shifted == "odd" else "odd"
    return Grid(columns, rows, old.orientation, other if lines % 2 else old.shifted)


def resize(scenario: Scenario, schema: Schema, margins: Margins) -> Resized:
    """Grow or crop the map. Whatever stands on it stays on the same ground."""
    old = scenario.board
    resizer = _Resizer(old.grid, _resized_grid(old.grid, margins), margins)
    layers = {
        name: resizer.layer(layer, margins.extend and name in ("ground", "level")) for name, layer in old.layers.items()
    }
    board: Board = replace(old, grid=resizer.grid, layers=layers, survey=resizer.survey(old.survey))
    board.labels = resizer.kept_records("labels", scenario, schema)
    board.zones = resizer.kept_records("zones", scenario, schema)
    board.doubts = resizer.doubts(old)
    if any(layers[name].any() for name in EDGE_LAYERS):
        board.mend_edges()
    return Resized(resizer.edits(scenario, schema, board), resizer.losses_in_words())


def replace_map(scenario: Scenario, schema: Schema, new: Board) -> Resized:
    """Put another map under a scenario. Whatever stands on it keeps its column and row, and so do its zones."""
    old = scenario.board
    resizer = _Resizer(old.grid, new.grid, Margins())
    overruled = [id for id, zone in old.zones.items() if new.zones.get(id, zone) != zone]
    if overruled:
        resizer.losses["zones", "will give way to the new map's own"] = len(overruled)
    if new.grid == old.grid:
        board = replace(new, zones=old.zones | new.zones)
        return Resized(SetBoard(board, scenario.painted), resizer.losses_in_words())
    board = replace(new, zones=resizer.kept_records("zones", scenario, schema) | new.zones)
    edit = resizer.edits(scenario, schema, board)
    lines = resizer.losses_in_words()
    if shifted := [_subject(table, count) for table, count in resizer.carried.items() if count]:
        lines.append(f"These will keep their columns and rows, on other ground: {', '.join(shifted)}")
    if shifted and (new.grid.orientation, new.grid.shifted) != (old.grid.orientation, old.grid.shifted):
        lines.append(
            "The new map's hexes are laid out differently, so distances and directions between them will change"
        )
    return Resized(edit, lines)
