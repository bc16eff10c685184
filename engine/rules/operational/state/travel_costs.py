"""How many OPs it takes to get from anywhere to the nearest of some goals, unopposed and on good ground."""

from collections.abc import Sequence
from threading import Lock
from typing import Protocol

import numpy as np

from engine.grid.hexes import Floats, Grid, Ints
from engine.grid.paths import Network
from engine.rules.operational.state.step_costs import ALL_DIRECTIONS, IMPASSABLE, Bridges, StepCosts

UNREACHABLE = 10_000
"""The OPs given for a cell that has no way to a goal, or none that costs less."""
_NOT_FOUND = 2 * UNREACHABLE
"""The same in half OPs."""
_WAVE = 8
"""The range of costs, in half OPs, that is searched in one go. More means fewer rounds, but more repeated work."""


class TravelCosts(Protocol):
    """The OPs from each cell to the nearest goal. They guide plans, and decide no move."""

    def at(self, cells: Ints, limit: float = UNREACHABLE) -> Floats:
        """The OPs from some cells. Any figure above `limit` may be given too high."""

    def from_cell(self, cell: int) -> float:
        """The OPs from one cell."""


class WholeMapCosts:
    """Travel costs that are worked out for every cell at once, which is quickest on a map of ordinary size."""

    def __init__(self, network: Network, goals: Sequence[int]) -> None:
        half_ops = np.full(len(network.costs), _NOT_FOUND)
        for goal in goals:
            np.minimum(half_ops, network.costs_to(goal), out=half_ops)
        self._ops: Floats = (half_ops / 2).astype(np.float32)

    def at(self, cells: Ints, limit: float = UNREACHABLE) -> Floats:
        return self._ops[cells]

    def from_cell(self, cell: int) -> float:
        return self._ops.item(cell)


class OnDemandCosts:
    """Travel costs for a huge map. The search spreads from the goals only as far as it is asked about.

    A game needs dozens at once. So, unlike the grid's `Flood`, it has no table of steps behind it and keeps only the
    rows that it has touched.
    """

    def __init__(
        self, grid: Grid, step_costs: StepCosts, movement_type: str, goals: Sequence[int], bridges: Bridges
    ) -> None:
        self._grid = grid
        self._step_costs = step_costs
        self._movement_type = movement_type
        self._bridges = bridges
        self._pending = np.array(goals)
        """The cells whose steps have yet to be tried at their present costs."""
        self._first_cell = min(goals)
        self._best = np.full(max(goals) + 1 - self._first_cell, _NOT_FOUND, np.int16)
        """The cheapest cost found so far, in half OPs, for a run of cells that starts at `_first_cell`."""
        self._best[self._pending - self._first_cell] = 0
        self._lock = Lock()  # Games on different threads may share a map's travel costs.

    def _costs(self, cells: Ints) -> Ints:
        """The cheapest costs found so far. The run of cells is lengthened to take in any that lie outside it."""
        missing_before = max(self._first_cell - int(cells.min()), 0)
        missing_after = max(int(cells.max()) + 1 - self._first_cell - len(self._best), 0)
        if missing_before or missing_after:
            # With room to spare, it is seldom copied.
            spare = len(self._best) // 2
            before = min(missing_before + spare, self._first_cell)
            after = min(missing_after + spare, self._grid.size - self._first_cell - len(self._best))
            self._best = np.pad(self._best, (before, after), constant_values=_NOT_FOUND)
            self._first_cell -= before
        return self._best[cells - self._first_cell]

    def _spread(self) -> None:
        """Try every step from the cheapest of the pending cells."""
        pending_costs = self._costs(self._pending)
        in_wave = pending_costs < pending_costs.min() + _WAVE
        cells = self._pending[in_wave]
        neighbours = self._grid.beside(cells[:, None], ALL_DIRECTIONS)
        step_costs = self._step_costs.table(self._movement_type, "good", cells, neighbours, self._bridges)
        is_open = step_costs < IMPASSABLE
        onward = neighbours[is_open]
        totals = (pending_costs[in_wave, None] + step_costs)[is_open]
        if len(onward):
            cheaper = totals < self._costs(onward)
            onward = onward[cheaper]
            np.minimum.at(self._best, onward - self._first_cell, totals[cheaper].astype(np.int16))
        self._pending = np.union1d(self._pending[~in_wave], onward)

    def _is_settled(self, cells: Ints, limit: float) -> bool:
        """Whether searching further could not lower the cost of any of some cells to below a limit in OPs."""
        if not len(self._pending):
            return True
        # No cell can get cheaper than the cheapest that is pending, so every cost up to that one is final.
        final_up_to = int(self._costs(self._pending).min())
        return final_up_to >= min(int(self._costs(cells).max()), 2 * limit)

    def at(self, cells: Ints, limit: float = UNREACHABLE) -> Floats:
        with self._lock:
            while not self._is_settled(cells, limit):
                self._spread()
            return (self._costs(cells) / 2).astype(np.float32)

    def from_cell(self, cell: int) -> float:
        return self.at(np.array([cell])).item()
