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
"""The part that a change names when the whole map is replaced."""
EVERYTHING = "everything"
"""The part that a change names when nothing that was worked out before can be trusted."""
_MOST_PAINTED_IDS = 63
"""A file stores each code as one of 64 characters, and the first means unpainted."""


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
        """Whether it changed any of some parts."""
        return not self.parts.isdisjoint((*parts, EVERYTHING))


def _cells_changed(layer: str, cells: Ints) -> Change:
    """The change to some cells of a layer. With no cells, it is no change."""
    parts = [layer] if len(cells) else []
    return Change(frozenset(parts), cells)


def _part_changed(part: str, changed: bool) -> Change:
    """The change to a part that has no cells, if it did change."""
    return Change(frozenset([part])) if changed else Change()


class Edit(Protocol):
    """A change to a scenario, as plain data."""

    def apply(self, scenario: Scenario) -> "tuple[Edit, Change]":
        """Change the scenario wholly or, on raising, not at all. Returns the inverse edit, and what changed."""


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
        return SetHexes(self.layer, cells, before[differs]), _cells_changed(self.layer, cells)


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
        undo = SetEdges(self.layer, cells, directions, not self.present)
        return undo, _cells_changed(self.layer, touched[touched >= 0])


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
            if len(painted.legend) > _MOST_PAINTED_IDS:
                raise BadInput(f"A layer can be painted with at most {_MOST_PAINTED_IDS} different things.")
            painted.legend.append(self.id)
        new_code = painted.legend.index(self.id)
        codes[self.cells] = new_code
        old_codes = [code for code in np.unique(before).tolist() if code != new_code]
        undo = together(PaintIds(self.layer, self.cells[before == code], painted.legend[code]) for code in old_codes)
        return undo, _part_changed("painted", bool(old_codes))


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
            added = sum(old is None for old in before.values())
            check_unit_count(len(table) + added - len(removed))
        old_places = {}
        if removed:
            old_places = {id: index for index, id in enumerate(table) if id in removed}
        for id in before:
            if id in removed:
                del table[id]
            else:
                table[id] = self.records[id]
        if self.places:
            self._reorder(table)
        return SetRecords(self.table, before, old_places), _part_changed(self.table, bool(before))

    def _reorder(self, table: dict[str, Any]) -> None:
        """Move the records that have `places` to them."""
        order = [id for id in table if id not in self.places]
        for id in sorted(self.places, key=lambda id: self.places[id]):
            order.insert(self.places[id], id)
        # The table is reordered in place, since the scenario holds it. Each record in turn goes to its end.
        for id in order:
            table[id] = table.pop(id)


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
        return SetPart(self.part, before), _part_changed(part, before != self.value)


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
        undos: list[Edit] = []
        changes: list[Change] = []
        try:
            for edit in self.edits:
                undo, change = edit.apply(scenario)
                undos.append(undo)
                changes.append(change)
        except Exception:
            for undo in reversed(undos):
                undo.apply(scenario)
            raise
        needed_undos = [undo for undo, change in zip(undos, changes, strict=True) if change]
        return together(reversed(needed_undos)), _merged(changes)


def _merged(changes: list[Change]) -> Change:
    """Many changes as one. Joining them with `|` would copy the cells once for each."""
    if not changes:
        return Change()
    parts = frozenset(part for change in changes for part in change.parts)
    return Change(parts, np.concatenate([change.cells for change in changes], dtype=np.int64))


def together(edits: Iterable[Edit]) -> Together:
    return Together(tuple(edits))


def without_locked(edit: Edit, locked: Container[str]) -> Edit:
    """An edit less whatever it would do to some layers and tables."""
    if isinstance(edit, Together):
        return together(without_locked(part, locked) for part in edit.edits)
    if isinstance(edit, PaintIds):
        part = "painted"
    elif isinstance(edit, SetHexes | SetEdges):
        part = edit.layer
    elif isinstance(edit, SetRecords):
        part = edit.table
    else:
        return edit
    return together([]) if part in locked else edit


def put(table: str, *records: Record) -> SetRecords:
    """Add records to a table, or replace those that have the same ids."""
    return SetRecords(table, {record.id: record for record in records})


def remove(table: str, ids: Iterable[str]) -> SetRecords:
    """Take records out of a table."""
    return SetRecords(table, dict.fromkeys(ids))
