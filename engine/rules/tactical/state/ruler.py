"""Distances and directions between cells, by looking them up, since the rules ask for them all the time."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import DIRECTIONS, Grid, Ints, axial_length
from engine.grid.paths import LARGEST_SMALL_MAP
from engine.rules.tactical.state.units import TacticalUnit

_FEW_PAIRS = 80
"""Up to this many, a plain loop is quicker than making arrays."""


def _for_lookup(figures: Ints) -> Sequence[int]:
    """An array as a list, which is the quicker to index, or if it is long as a buffer, which takes no more memory."""
    return figures.tolist() if len(figures) <= LARGEST_SMALL_MAP else figures.data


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
        self._bearings: dict[int, int] = {}
        self._facings: dict[int, set[int]] = {}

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

    def in_direct_range(
        self, firers: Sequence[TacticalUnit], targets: Sequence[TacticalUnit]
    ) -> list[tuple[TacticalUnit, TacticalUnit, int]]:
        """Each firer with each target that is within its direct range, and the distance."""
        if len(firers) * len(targets) <= _FEW_PAIRS:
            return [
                (firer, target, gap)
                for firer in firers
                for target in targets
                if (gap := self.distance(firer.cell, target.cell)) <= firer.direct_range
            ]
        starts = self.mark_array.take([firer.cell for firer in firers])
        ends = self.mark_array.take([target.cell for target in targets])
        ranges = np.array([firer.direct_range for firer in firers])
        gaps = self._length_array.take(ends + self._middle - starts[:, None])
        rows, columns = np.nonzero(gaps <= ranges[:, None])
        pairs = zip(rows.tolist(), columns.tolist(), gaps[rows, columns].tolist(), strict=True)
        return [(firers[row], targets[column], gap) for row, column, gap in pairs]

    def cells_between(self, start: int, radius: int, cells: Iterable[int]) -> list[int]:
        """Those of some cells that could lie on a line from `start` to a hex within a radius, its ends apart."""
        marks = self.marks
        lengths = self._lengths
        origin = marks[start] - self._middle
        return [cell for cell in cells if radius > lengths[marks[cell] - origin] > 0]

    def bearing(self, start: int, end: int) -> int:
        """The direction that points most nearly from one cell at another."""
        step = self.marks[end] - self.marks[start]
        bearing = self._bearings.get(step)
        if bearing is None:
            bearing = self.grid.bearing(self.grid.hex(start), self.grid.hex(end))
            if step in self.window_slots:  # Longer steps are too many to keep.
                self._bearings[step] = bearing
        return bearing

    def in_front(self, unit: TacticalUnit, cell: int) -> bool:
        """Whether a cell lies to a unit's front, which reaches to exactly 90 degrees from its facing."""
        step = self.marks[cell] - self.marks[unit.cell]
        facings = self._facings.get(step)
        if facings is None:
            grid = self.grid
            q, r = grid.between(grid.hex(unit.cell), grid.hex(cell))
            facings = {facing for facing in DIRECTIONS if grid.alignment(facing, q, r) >= 0}
            if step in self.window_slots:
                self._facings[step] = facings
        return unit.facing in facings


@lru_cache(maxsize=2)
def ruler_for(grid: Grid, horizon: int) -> Ruler:
    """The one ruler that all maps of a shape share."""
    return Ruler(grid, horizon)
