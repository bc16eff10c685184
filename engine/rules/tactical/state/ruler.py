"""Distances and directions between cells, by looking them up, since the rules ask for them all the time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints, axial_length
from engine.grid.paths import LARGEST_SMALL_MAP
from engine.rules.tactical.state.units import TacticalUnit


def _for_lookup(figures: Ints) -> Sequence[int]:
    """An array as a list, which is the quicker to index, or if it is long as a buffer, which takes no more memory."""
    return figures.tolist() if len(figures) <= LARGEST_SMALL_MAP else figures.data


class _Aspect(NamedTuple):
    """Which way a step leads."""

    bearing: int
    facings: set[int]
    """Those that have it to their front."""


class Ruler:
    """Gives each cell a *mark*, such that `marks[end] - marks[start]` names the axial step between them.

    That number is `q * stride + r`. Whatever depends only on the step can then be kept in one table.
    """

    def __init__(self, grid: Grid, horizon: int) -> None:
        self.grid = grid
        self.horizon = horizon
        """The furthest that anything can see or fire directly."""
        rows, cols = np.indices(grid.shape, np.int16).reshape(2, -1)
        self.q, self.r = grid.axial(cols.copy(), rows.copy())
        """The axial coordinates of every cell."""
        most_q = int(np.ptp(self.q))
        most_r = max(int(np.ptp(self.r)), horizon)
        self.stride = 2 * most_r + 1
        self.mark_array: Ints = self.q.astype(np.int32) * self.stride + self.r
        self.marks = _for_lookup(self.mark_array)
        every_r = np.arange(-most_r, most_r + 1)
        lengths = np.empty((2 * most_q + 1, self.stride), np.int16)
        for q in range(-most_q, most_q + 1):
            lengths[q + most_q] = axial_length(np.array(q), every_r)
        self._length_array = lengths.reshape(-1)
        self._lengths = _for_lookup(self._length_array)
        """The length of every step, with the step of no length in the middle."""
        self._middle = lengths.size // 2
        self._aspect = lru_cache(maxsize=20_000)(self._aspect_of)

    @cached_property
    def window_slots(self) -> dict[int, int]:
        """For each step within a square out to the horizon, its slot in a `Window`."""
        span = range(-self.horizon, self.horizon + 1)
        steps = [q * self.stride + r for q in span for r in span]
        return {step: slot for slot, step in enumerate(steps)}

    def distance(self, start: int, end: int) -> int:
        return self._lengths[self.marks[end] - self.marks[start] + self._middle]

    def units_within(self, start: int, radius: int, units: Iterable[TacticalUnit]) -> dict[TacticalUnit, int]:
        """Those of some units that are within a radius, each with its distance."""
        marks = self.marks
        lengths = self._lengths
        origin = marks[start] - self._middle
        return {unit: gap for unit in units if (gap := lengths[marks[unit.cell] - origin]) <= radius}

    def cells_between(self, start: int, radius: int, cells: Iterable[int]) -> list[int]:
        """Those of some cells that could lie on a line from `start` to a hex within a radius, its ends apart."""
        marks = self.marks
        lengths = self._lengths
        origin = marks[start] - self._middle
        return [cell for cell in cells if radius > lengths[marks[cell] - origin] > 0]

    def within_their_ranges(self, start: int, ranges: Mapping[TacticalUnit, int]) -> list[TacticalUnit]:
        """Those of some units that are no further from a cell than the range that is given for each."""
        marks = self.marks
        lengths = self._lengths
        origin = marks[start] - self._middle
        return [unit for unit, most in ranges.items() if lengths[marks[unit.cell] - origin] <= most]

    def cells_along(self, start: int, end: int, cells: Iterable[int]) -> list[int]:
        """Those of some cells that could lie on the line between two, its ends apart."""
        marks = self.marks
        lengths = self._lengths
        from_start = marks[start] - self._middle
        from_end = marks[end] - self._middle
        length = lengths[marks[end] - from_start]
        return [
            cell
            for cell in cells
            if 0 < (gap := lengths[marks[cell] - from_start]) < length == gap + lengths[marks[cell] - from_end]
        ]

    def _aspect_of(self, step: int) -> _Aspect:
        half = self.stride // 2
        q, shifted_r = divmod(step + half, self.stride)
        r = shifted_r - half
        grid = self.grid
        origin = Hex(0, 0)
        facings = {facing for facing in DIRECTIONS if grid.alignment(facing, q, r) >= 0}
        return _Aspect(grid.bearing(origin, grid.moved(origin, q, r)), facings)

    def bearing(self, start: int, end: int) -> int:
        """The direction that points most nearly from one cell at another."""
        return self._aspect(self.marks[end] - self.marks[start]).bearing

    def in_front(self, unit: TacticalUnit, cell: int) -> bool:
        """Whether a cell lies to a unit's front, which reaches to exactly 90 degrees from its facing."""
        return unit.facing in self._aspect(self.marks[cell] - self.marks[unit.cell]).facings


@lru_cache(maxsize=2)
def ruler_for(grid: Grid, horizon: int) -> Ruler:
    """The one ruler that all maps of a shape share."""
    return Ruler(grid, horizon)
