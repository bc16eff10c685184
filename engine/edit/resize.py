"""Growing and cropping a map, with everything that stands on it or refers to it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from engine.edit.edits import Edit, SetBoard, SetPart, SetRecords, together
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, Layer, Survey
from engine.model.fields import Declared, Spec, describe, is_hex, number, parts
from engine.model.globe import metres_a_pixel
from engine.model.limits import MAP_SIDE, check_map_size
from engine.model.records import Record, Ruled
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
    """What falls outside, in words."""


class _Resizer:
    def __init__(self, old: Grid, margins: Margins) -> None:
        self.old, self.margins = old, margins
        columns, rows = old.columns + margins.west + margins.east, old.rows + margins.north + margins.south
        check_map_size(columns, rows)
        lines = margins.west if old.orientation == "flat" else margins.north
        other = "even" if old.shifted == "odd" else "odd"
        self.grid = Grid(columns, rows, old.orientation, other if lines % 2 else old.shifted)  # type: ignore[arg-type]
        self.lost = Counter[str]()

    def layer(self, old: Layer, extend: bool = False) -> Layer:
        cols, rows = np.arange(self.grid.columns) - self.margins.west, np.arange(self.grid.rows) - self.margins.north
        layer: Layer = old[np.ix_(rows.clip(0, self.old.rows - 1), cols.clip(0, self.old.columns - 1))]
        layer[~self.old.holds(cols[None], rows[:, None]) & (not extend)] = 0
        return layer

    def value(self, spec: Spec, value: Any, droppable: bool) -> Any:
        """A stored value with its hexes moved.

        One that falls outside is unset if it may be, and otherwise takes with it the list item or record that holds it.
        Failing both it is left off the map, where the checks will find it.
        """
        if spec.kind == "hex" and is_hex(value):
            at = Hex(value[0] + self.margins.west, value[1] + self.margins.north)
            if at in self.grid or not (spec.unset or droppable):
                return list(at)
            self.lost["places"] += 1
            return None if spec.unset else _LOST
        listed = spec.kind == "list"
        moved = {
            key: self.value(inner, part, listed or (droppable and not spec.item))
            for key, inner, part in parts(spec, value)
        }
        if not moved:
            return value
        if isinstance(value, dict):
            return _LOST if any(part is _LOST for part in moved.values()) else value | moved
        return [part for part in moved.values() if part is not _LOST]

    def records(self, table: str, records: dict[str, Record], schema: Schema) -> dict[str, Any]:
        """Each record as moved, or None if it cannot stay."""
        result = {}
        for id, record in records.items():
            before = self.lost["places"]
            stored = self.value(describe(type(record)), record.model_dump(mode="json"), droppable=True)
            if stored is not _LOST and isinstance(record, Ruled):
                stored = stored | {"data": self.value(describe(schema.model(table, record)), record.data, False)}
            result[id] = None if stored is _LOST else type(record).model_validate(stored)
            self.lost[table] += self.lost["places"] > before
        return result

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


_LOSSES = {
    "units": ("unit", "will be taken off the map"),
    "objectives": ("objective", "will be removed"),
    "markers": ("marker", "will be removed"),
    "labels": ("label", "will be removed"),
    "zones": ("zone", "will be cut short"),
    "formations": ("formation", "will lose waypoints"),
    "triggers": ("trigger", "will lose a hex"),
}


def resize(scenario: Scenario, schema: Schema, margins: Margins) -> Resized:
    """Every hex keeps its neighbours: adding an odd number of staggered lines changes which lines are shifted."""
    old = scenario.board
    resizer = _Resizer(old.grid, margins)
    layers = {
        name: resizer.layer(layer, margins.extend and name in ("ground", "level")) for name, layer in old.layers.items()
    }
    board: Board = replace(old, grid=resizer.grid, layers=layers, survey=resizer.survey(old.survey))
    for name in "labels", "zones":
        moved = resizer.records(name, scenario.table(name), schema)
        setattr(board, name, {id: record for id, record in moved.items() if record})
    if any(layers[name].any() for name in EDGE_LAYERS):
        board.mend_edges()
    painted = {
        name: Painted(resizer.layer(layer.codes), list(layer.legend)) for name, layer in scenario.painted.items()
    }
    edits: list[Edit] = [SetBoard(board, painted)]
    edits += [
        SetRecords(name, resizer.records(name, scenario.table(name), schema))
        for name in (*SCENARIO_TABLES, *schema.lists)
    ]
    edits.append(SetPart("environment", resizer.value(describe(schema.environment), scenario.environment, False)))
    edits.append(SetPart("settings", resizer.value(describe(schema.settings), scenario.settings, False)))
    losses = [
        f"{counted(resizer.lost[table], noun)} {fate}" for table, (noun, fate) in _LOSSES.items() if resizer.lost[table]
    ]
    return Resized(together(edits), losses)
