"""Neighbours and distances by cell, remembered, for rules that ask for them all the time."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints, axial_length
from engine.grid.shapes import full_ring


@lru_cache(maxsize=256)
def _disc_steps(grid: Grid, radius: int) -> tuple[Ints, Ints]:
    """The axial steps from any hex to those within a radius of it, nearest first."""
    hexes = [at for distance in range(radius + 1) for at in full_ring(grid, Hex(0, 0), distance)]
    columns, rows = np.array(hexes).T
    return grid.axial(columns, rows)


class Surroundings:
    """Answers questions about one grid's cells. `around`, `beside`, `within` and `distance` remember their answers."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        q, r = grid.axial(*grid.split(np.arange(grid.size)))
        self._q = q.astype(np.int32)
        self._r = r.astype(np.int32)
        # The caches belong to the instance, so that they go when it does.
        self.around = lru_cache(maxsize=100_000)(self._around)
        self.beside = lru_cache(maxsize=100_000)(self._beside)
        self.within = lru_cache(maxsize=20_000)(self._within)
        self.distance = lru_cache(maxsize=200_000)(self._distance)

    def _around(self, cell: int) -> tuple[int, ...]:
        """A cell's six neighbours by direction, with -1 for any off the map."""
        grid = self.grid
        at = grid.hex(cell)
        cells = []
        for direction in DIRECTIONS:
            neighbour = grid.neighbour(at, direction)
            cells.append(grid.cell(neighbour) if neighbour in grid else -1)
        return tuple(cells)

    def _beside(self, cell: int) -> tuple[int, ...]:
        """Those of a cell's neighbours that are on the map."""
        return tuple(neighbour for neighbour in self.around(cell) if neighbour >= 0)

    def _within(self, cell: int, radius: int) -> tuple[Ints, Ints]:
        """The cells within a radius, nearest first, and their distances."""
        grid = self.grid
        dq, dr = _disc_steps(grid, radius)
        columns, rows = grid.offset(dq + self._q.item(cell), dr + self._r.item(cell))
        is_on_map = (columns >= 0) & (columns < grid.columns) & (rows >= 0) & (rows < grid.rows)
        cells = (rows * grid.columns + columns)[is_on_map]
        return cells, axial_length(dq, dr)[is_on_map].astype(np.int32)

    def _distance(self, start: int, end: int) -> int:
        return axial_length(self._q.item(start) - self._q.item(end), self._r.item(start) - self._r.item(end))

    def gaps(self, some: Ints, others: Ints) -> Ints:
        """A table of distances, with a row for each of some cells and a column for each of the others."""
        dq = self._q[some][:, None] - self._q[others]
        dr = self._r[some][:, None] - self._r[others]
        return axial_length(dq, dr)
