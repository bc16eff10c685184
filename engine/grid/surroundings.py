"""Neighbours and distances by cell, remembered, for rules that ask for them all the time."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import DIRECTIONS, Grid, Ints, axial_length
from engine.grid.shapes import disc


class Surroundings:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._q, self._r = (axis.astype(np.int32) for axis in grid.axial(*grid.split(np.arange(grid.size))))
        self.around = lru_cache(maxsize=100_000)(self._around)
        self.beside = lru_cache(maxsize=100_000)(self._beside)
        self.within = lru_cache(maxsize=20_000)(self._within)
        self.distance = lru_cache(maxsize=200_000)(self._distance)

    def _around(self, cell: int) -> tuple[int, ...]:
        """By direction, with -1 for any off the map."""
        grid = self.grid
        at = self.grid.hex(cell)
        return tuple(
            grid.cell(one) if (one := grid.neighbour(at, direction)) in grid else -1 for direction in DIRECTIONS
        )

    def _beside(self, cell: int) -> tuple[int, ...]:
        return tuple(one for one in self.around(cell) if one >= 0)

    def _within(self, cell: int, radius: int) -> tuple[Ints, Ints]:
        """The cells within a radius, nearest first, and their distances."""
        cells = self.grid.cells(disc(self.grid, self.grid.hex(cell), radius))
        return cells, self.gaps(cells, np.array([cell]))[:, 0]

    def _distance(self, one: int, other: int) -> int:
        return axial_length(self._q.item(one) - self._q.item(other), self._r.item(one) - self._r.item(other))

    def gaps(self, some: Ints, others: Ints) -> Ints:
        """The distance from each of some cells to each of others."""
        return axial_length(self._q[some][:, None] - self._q[others], self._r[some][:, None] - self._r[others])
