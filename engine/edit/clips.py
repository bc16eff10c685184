"""A piece of map that has been copied, and can be turned, mirrored and stamped down anywhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.edit.edits import Edit, SetEdges, SetHexes, put, remove, together
from engine.edit.paint import erase
from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints, Mask
from engine.grid.motions import Motion
from engine.model.board import Board, Layer
from engine.model.limits import MAP_SIDE, BadInput, check_terrain_type_count
from engine.model.records import Label, TerrainType, fresh_ids
from engine.model.scenario import Scenario
from engine.model.terrain import EDGE_LAYERS, GROUNDS, HEX_LAYERS, LAYERS

_CLIP_GRID = Grid(1, 1)
"""A clip numbers its directions as a flat-topped map does, whatever map it came from."""


def _renumbered(bits: Layer, directions: list[int]) -> Layer:
    """An edge layer in which the bit for each direction has moved to the one that `directions` gives for it."""
    # Six bits have only 64 values, so each is worked out once.
    table = [sum((value >> old & 1) << new for old, new in enumerate(directions)) for value in range(1 << 6)]
    return np.array(table, np.uint8)[bits]


def _same_directions(source: Grid, target: Grid) -> list[int]:
    """For each direction of one grid, the direction of another that has the same axial step."""
    return [target.steps.index(step) for step in source.steps]


def middle_of(grid: Grid, cells: Ints) -> Hex:
    """The hex at the centre of some cells, which need not be one of them."""
    x, y = plane.centres(grid, *grid.split(cells)).mean(axis=0)
    return plane.hex_at(grid, x, y)


def _labels_by_index(board: Board, cells: Ints) -> tuple[tuple[int, Label], ...]:
    """The labels that stand in some cells, each with the index of its cell among them."""
    grid = board.grid
    index_of_cell = np.full(grid.size, -1)
    index_of_cell[cells] = np.arange(len(cells))
    labels = []
    for label in board.labels.values():
        if label.at in grid:
            index = int(index_of_cell[grid.cell(label.at)])
            if index >= 0:
                labels.append((index, label))
    return tuple(labels)


@dataclass(frozen=True, eq=False)
class Clip:
    """Copied hexes, which `q` and `r` give as axial steps from the handle: the hex that the clip is held by."""

    q: Ints
    r: Ints
    layers: dict[str, Layer]
    legends: dict[str, tuple[str, ...]]
    """What the codes of ground and cover meant on the map that it came from."""
    terrain_types: dict[str, TerrainType]
    labels: tuple[tuple[int, Label], ...]
    """Each with the index of its hex."""

    @classmethod
    def copied(cls, board: Board, cells: Ints, handle: Hex | None = None) -> Self:
        """A clip of some cells, held by their middle unless a handle is given."""
        grid = board.grid
        q, r = grid.axial(*grid.split(cells))
        handle = handle or middle_of(grid, cells)
        handle_q, handle_r = grid.axial(*handle)
        layers = {name: board.flat(name)[cells] for name in LAYERS}
        directions = _same_directions(grid, _CLIP_GRID)
        for name in EDGE_LAYERS:
            layers[name] = _renumbered(layers[name], directions)
        legends = {name: board.legend(name) for name in ("ground", "cover")}
        used = {legend[code] for name, legend in legends.items() for code in np.unique(layers[name]).tolist()}
        terrain_types = {id: terrain for id, terrain in board.terrain_types.items() if id in used}
        return cls(q - handle_q, r - handle_r, layers, legends, terrain_types, _labels_by_index(board, cells))

    @classmethod
    def of_map(cls, board: Board) -> Self:
        """A clip of all of a map that is not void."""
        cells = np.flatnonzero(~board.where("ground", ["void"]))
        if not len(cells):
            raise BadInput("That map is all void, so there is nothing to stamp.")
        return cls.copied(board, cells)

    def moved(self, motion: Motion) -> Self:
        """The clip turned or mirrored about its handle."""
        q, r = motion.step(self.q, self.r)
        directions = [motion.direction(_CLIP_GRID, direction) for direction in DIRECTIONS]
        edge_layers = {name: _renumbered(self.layers[name], directions) for name in EDGE_LAYERS}
        return replace(self, q=q, r=r, layers=self.layers | edge_layers)

    def cells(self, grid: Grid, handle: Hex) -> Ints:
        """Where each hex would land, with -1 for any off the map."""
        q, r = grid.axial(*handle)
        return grid.join(*grid.offset(self.q + q, self.r + r))

    def stamped(self, board: Board, handle: Hex) -> Edit:
        """Replace whatever lies under the clip. What falls off the map is dropped."""
        landing = self.cells(board.grid, handle)
        on_map = landing >= 0
        cells = landing[on_map]
        new_types = {id: terrain for id, terrain in self.terrain_types.items() if id not in board.terrain_types}
        check_terrain_type_count(len(board.terrain_types) + len(new_types))
        with_new_types = replace(board, terrain_types=board.terrain_types | new_types)
        ids = fresh_ids(board.labels, "l")
        labels = [
            label.but(id=next(ids), at=board.grid.hex(landing[index])) for index, label in self.labels if on_map[index]
        ]
        return together(
            [
                put("terrain_types", *new_types.values()),
                *self._stamp_hexes(with_new_types, cells, on_map),
                *self._stamp_edges(board, cells, on_map),
                _remove_labels(board, cells),
                put("labels", *labels),
            ]
        )

    def _stamp_hexes(self, board: Board, cells: Ints, on_map: Mask) -> Iterator[Edit]:
        for name in HEX_LAYERS:
            values = self.layers[name][on_map]
            if name in self.legends:
                # Each map has its own codes for the designer's types.
                legend = board.legend(name)
                new_codes = [legend.index(entry) if entry in legend else 0 for entry in self.legends[name]]
                values = np.array(new_codes, np.uint8)[values]
            yield SetHexes(name, cells, values)

    def _stamp_edges(self, board: Board, cells: Ints, on_map: Mask) -> Iterator[Edit]:
        board_directions = _same_directions(_CLIP_GRID, board.grid)
        for name in EDGE_LAYERS:
            bits = _renumbered(self.layers[name][on_map], board_directions)
            with_edges = np.flatnonzero(bits)
            indices, directions = np.nonzero(bits[with_edges, None] >> np.arange(6) & 1)
            yield SetEdges(name, *board.edges(name, cells), present=False)
            yield SetEdges(name, cells[with_edges[indices]], directions, present=True)

    def as_map(self, like: Grid) -> tuple[Board, Hex]:
        """The clip on a void map just large enough for it, and where its handle is."""
        cols, rows = like.offset(self.q, self.r)
        # It has a border of void, and starts on an even column and row so that the same lines are shifted.
        left = int(cols.min()) - 1
        top = int(rows.min()) - 1
        left -= left % 2
        top -= top % 2
        width = min(int(cols.max()) - left + 2, MAP_SIDE)
        height = min(int(rows.max()) - top + 2, MAP_SIDE)
        board = Board.blank(replace(like, columns=width, rows=height))
        board.layers["ground"][:] = GROUNDS.index("void")
        handle = Hex(-left, -top)
        self.stamped(board, handle).apply(Scenario("", board))
        return board, handle


def _remove_labels(board: Board, cells: Ints) -> Edit:
    grid = board.grid
    inside = np.zeros(grid.size, bool)
    inside[cells] = True
    ids = [id for id, label in board.labels.items() if label.at in grid and inside[grid.cell(label.at)]]
    return remove("labels", ids)


def cleared(board: Board, cells: Ints) -> Edit:
    """Make some cells open ground at level 0, with nothing on it."""
    return together(
        [SetHexes("ground", cells, 0), SetHexes("level", cells, 0), erase(board, cells), _remove_labels(board, cells)]
    )
