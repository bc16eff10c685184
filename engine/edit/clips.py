"""A piece of map that has been copied, and can be turned, mirrored and stamped down anywhere."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.edit.edits import Edit, SetEdges, SetHexes, put, remove, together
from engine.edit.paint import erase
from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints
from engine.grid.motions import Motion
from engine.model.board import Board, Layer
from engine.model.limits import BadInput, check_terrain_type_count
from engine.model.records import Label, TerrainType, fresh_ids
from engine.model.scenario import Scenario
from engine.model.terrain import EDGE_LAYERS, GROUNDS, HEX_LAYERS, LAYERS

_OWN = Grid(1, 1)
"""A clip numbers its directions as a flat-topped map does, whatever map it came from."""


def _renumbered(bits: Layer, directions: list[int]) -> Layer:
    """Move each direction's bit to another direction."""
    table = [sum((value >> old & 1) << new for old, new in enumerate(directions)) for value in range(64)]
    return np.array(table, np.uint8)[bits]


def middle_of(grid: Grid, cells: Ints) -> Hex:
    return plane.hex_at(grid, *plane.centres(grid, *grid.split(cells)).mean(axis=0))


@dataclass(frozen=True, eq=False)
class Clip:
    """Hexes are axial steps from the one that the clip is held by. Each label comes with the index of its hex."""

    q: Ints
    r: Ints
    layers: dict[str, Layer]
    legends: dict[str, tuple[str, ...]]
    terrain_types: dict[str, TerrainType]
    labels: tuple[tuple[int, Label], ...]

    @classmethod
    def copied(cls, board: Board, cells: Ints, handle: Hex | None = None) -> Self:
        """It is held by its middle unless a handle is given."""
        grid = board.grid
        q, r = grid.axial(*grid.split(cells))
        (q0, r0) = grid.axial(*handle or middle_of(grid, cells))
        layers = {name: board.flat(name)[cells] for name in LAYERS}
        own = [_OWN.steps.index(step) for step in grid.steps]
        layers |= {name: _renumbered(layers[name], own) for name in EDGE_LAYERS}
        legends = {name: board.legend(name) for name in ("ground", "cover")}
        used = {legends[name][code] for name in legends for code in np.unique(layers[name]).tolist()}
        index = np.full(grid.size, -1)
        index[cells] = np.arange(len(cells))
        labels = [(int(index[grid.cell(label.at)]), label) for label in board.labels.values() if label.at in grid]
        types = {id: kind for id, kind in board.terrain_types.items() if id in used}
        return cls(q - q0, r - r0, layers, legends, types, tuple(pair for pair in labels if pair[0] >= 0))

    @classmethod
    def of_map(cls, board: Board) -> Self:
        """All of a map that is not void."""
        cells = np.flatnonzero(~board.where("ground", ["void"]))
        if not len(cells):
            raise BadInput("That map is all void, so there is nothing to stamp.")
        return cls.copied(board, cells)

    def moved(self, motion: Motion) -> Self:
        """Turned or mirrored about its handle."""
        q, r = motion.step(self.q, self.r)
        directions = [motion.direction(_OWN, direction) for direction in DIRECTIONS]
        return replace(
            self,
            q=q,
            r=r,
            layers=self.layers | {name: _renumbered(self.layers[name], directions) for name in EDGE_LAYERS},
        )

    def cells(self, grid: Grid, handle: Hex) -> Ints:
        """Where each hex would land, with -1 for any off the map."""
        q, r = grid.axial(*handle)
        return grid.join(*grid.offset(self.q + q, self.r + r))

    def stamped(self, board: Board, handle: Hex) -> Edit:
        """Replace whatever lies under the clip. What falls off the map is dropped."""
        grid = board.grid
        landing = self.cells(board.grid, handle)
        on_map = landing >= 0
        cells = landing[landing >= 0]
        strangers = {id: kind for id, kind in self.terrain_types.items() if id not in board.terrain_types}
        check_terrain_type_count(len(board.terrain_types) + len(strangers))
        widened = replace(board, terrain_types=board.terrain_types | strangers)
        edits: list[Edit] = [put("terrain_types", *strangers.values())]
        for name in HEX_LAYERS:
            values = self.layers[name][on_map]
            if name in self.legends:
                legend = widened.legend(name)
                values = np.array([legend.index(one) if one in legend else 0 for one in self.legends[name]], np.uint8)[
                    values
                ]
            edits.append(SetHexes(name, cells, values))
        theirs = [grid.steps.index(step) for step in _OWN.steps]
        for name in EDGE_LAYERS:
            bits = _renumbered(self.layers[name][on_map], theirs)
            some = np.flatnonzero(bits)
            which, directions = np.nonzero(bits[some, None] >> np.arange(6) & 1)
            edits += [
                SetEdges(name, *board.edges(name, cells), False),
                SetEdges(name, cells[some[which]], directions, True),
            ]
        ids = fresh_ids(board.labels, "l")
        labels = [label.but(id=next(ids), at=grid.hex(landing[index])) for index, label in self.labels if on_map[index]]
        return together([*edits, _unlabelled(board, cells), put("labels", *labels)])

    def as_map(self, like: Grid) -> tuple[Board, Hex]:
        """The clip on a void map just large enough for it, and where its handle is."""
        cols, rows = like.offset(self.q, self.r)
        left = int(cols.min()) - 1
        top = int(rows.min()) - 1
        left = left - left % 2
        top = top - top % 2
        board = Board.blank(
            replace(like, columns=min(int(cols.max()) - left + 2, 2000), rows=min(int(rows.max()) - top + 2, 2000))
        )
        board.layers["ground"][:] = GROUNDS.index("void")
        self.stamped(board, handle := Hex(-left, -top)).apply(Scenario("", board))
        return board, handle


def _unlabelled(board: Board, cells: Ints) -> Edit:
    inside = np.zeros(board.grid.size, bool)
    inside[cells] = True
    return remove(
        "labels",
        [id for id, label in board.labels.items() if label.at in board.grid and inside[board.grid.cell(label.at)]],
    )


def cleared(board: Board, cells: Ints) -> Edit:
    """Open ground at level 0, with nothing on it."""
    return together(
        [SetHexes("ground", cells, 0), SetHexes("level", cells, 0), erase(board, cells), _unlabelled(board, cells)]
    )
