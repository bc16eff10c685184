"""Every change to a scenario is one of these edits. Applying one returns its inverse and says what changed."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np

from engine.grid.hexes import Ints
from engine.model.board import Board, Layer
from engine.model.limits import BadInput, check_unit_count
from engine.model.records import Record
from engine.model.scenario import Painted, Scenario
from engine.model.terrain import HEX_LAYERS

WHOLE_BOARD = "board"
EVERYTHING = "everything"


@dataclass(frozen=True, eq=False)
class Change:
    """What an edit touched: the names of layers, tables and other parts, and the cells of the map."""

    parts: frozenset[str] = frozenset()
    cells: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __or__(self, other: "Change") -> "Change":
        return Change(self.parts | other.parts, np.concatenate([self.cells, other.cells]))

    def touches(self, *parts: str) -> bool:
        return not self.parts.isdisjoint((*parts, EVERYTHING))


def _changed(part: str, cells: Ints) -> Change:
    return Change(frozenset([part] if len(cells) else []), cells)


class Edit(Protocol):
    def apply(self, scenario: Scenario) -> "tuple[Edit, Change]":
        """Change the scenario wholly or, on raising, not at all."""


@dataclass(frozen=True, eq=False)
class SetHexes:
    """New values for cells of the ground, cover, level or works layer."""

    layer: str
    cells: Ints
    values: Layer | int

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        if self.layer not in HEX_LAYERS:
            raise ValueError(f"{self.layer} is shared between hexes; use SetEdges")
        layer = scenario.board.flat(self.layer)
        before = layer[self.cells]
        layer[self.cells] = self.values
        differs = before != layer[self.cells]
        cells = self.cells[differs]
        return SetHexes(self.layer, cells, before[differs]), _changed(self.layer, cells)


@dataclass(frozen=True, eq=False)
class SetEdges:
    """Add or remove links or hexsides."""

    layer: str
    cells: Ints
    directions: Ints
    present: bool

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        board = scenario.board
        differs = board.has_edges(self.layer, self.cells, self.directions) != self.present
        cells = self.cells[differs]
        directions = self.directions[differs]
        board.set_edges(self.layer, cells, directions, self.present)
        touched = np.concatenate([cells, board.grid.beside(cells, directions)])
        return SetEdges(self.layer, cells, directions, not self.present), _changed(self.layer, touched[touched >= 0])


@dataclass(frozen=True, eq=False)
class PaintIds:
    """Paint cells of one of a ruleset's layers with an id, or with "" to clear them."""

    layer: str
    cells: Ints
    id: str

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        painted = scenario.painted_layer(self.layer)
        codes = painted.codes.reshape(-1)
        before = codes[self.cells]
        if self.id not in painted.legend:
            if len(painted.legend) >= 64:
                raise BadInput("A layer can be painted with at most 63 different things.")
            painted.legend.append(self.id)
        code = codes[self.cells] = painted.legend.index(self.id)
        olds = [old for old in np.unique(before).tolist() if old != code]
        undo = together(PaintIds(self.layer, self.cells[before == old], painted.legend[old]) for old in olds)
        return undo, Change(frozenset(["painted"] if olds else []))


@dataclass(frozen=True)
class SetRecords:
    """Put records into a table by id, or remove those given as None.

    A replaced record keeps its place. A new one goes to its index in `places`, or else to the end.
    """

    table: str
    records: Mapping[str, Record | None]
    places: Mapping[str, int] = field(default_factory=dict)

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        table = scenario.table(self.table)
        before = {id: table.get(id) for id, record in self.records.items() if table.get(id) != record}
        removed = {id for id in before if self.records[id] is None}
        if self.table == "units":
            check_unit_count(len(table) + sum(old is None for old in before.values()) - len(removed))
        places = {id: index for index, id in enumerate(table) if id in removed} if removed else {}
        for id in before:
            if id in removed:
                del table[id]
            else:
                table[id] = self.records[id]
        if self.places:
            order = [id for id in table if id not in self.places]
            for id, index in sorted(self.places.items(), key=lambda place: place[1]):
                order.insert(index, id)
            for id in order:
                table[id] = table.pop(id)
        return SetRecords(self.table, before, places), Change(frozenset([self.table] if before else []))


@dataclass(frozen=True)
class SetPart:
    """Replace one of the scenario's single values."""

    part: Literal["about", "environment", "settings", "survey", "ruleset"]
    value: Any

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        owner = scenario.board if self.part == "survey" else scenario
        before = getattr(owner, self.part)
        setattr(owner, self.part, self.value)
        part = EVERYTHING if self.part == "ruleset" else self.part
        return SetPart(self.part, before), Change(frozenset([part] if before != self.value else []))


@dataclass(frozen=True, eq=False)
class SetBoard:
    """Replace the whole map, and with it the layers painted over it."""

    board: Board
    painted: Mapping[str, Painted] = field(default_factory=dict)

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        undo = SetBoard(scenario.board, scenario.painted)
        scenario.board = self.board.copy()
        scenario.painted = {name: layer.copy() for name, layer in self.painted.items()}
        return undo, Change(frozenset([WHOLE_BOARD]))


@dataclass(frozen=True)
class Together:
    """Several edits as one."""

    edits: tuple[Edit, ...]

    def apply(self, scenario: Scenario) -> tuple[Edit, Change]:
        done: list[tuple[Edit, Change]] = []
        try:
            for edit in self.edits:
                done.append(edit.apply(scenario))
        except Exception:
            for undo, _ in reversed(done):
                undo.apply(scenario)
            raise
        parts = frozenset[str]().union(*(change.parts for _, change in done))
        cells = np.concatenate([Change().cells, *(change.cells for _, change in done)])
        return together(undo for undo, change in reversed(done) if change), Change(parts, cells)


def together(edits: Iterable[Edit]) -> Together:
    return Together(tuple(edits))


def without_locked(edit: Edit, locked: Container[str]) -> Edit:
    """An edit less whatever it would do to some layers and tables."""
    if isinstance(edit, Together):
        return together(without_locked(part, locked) for part in edit.edits)
    part = "painted" if isinstance(edit, PaintIds) else getattr(edit, "layer", None) or getattr(edit, "table", None)
    return together([]) if part in locked else edit


def put(table: str, *records: Record) -> SetRecords:
    return SetRecords(table, {record.id: record for record in records})


def remove(table: str, ids: Iterable[str]) -> SetRecords:
    return SetRecords(table, dict.fromkeys(ids))
