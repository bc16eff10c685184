"""The cheapest ways over ground where entering a hex may have a penalty."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import ref

import numpy as np

from engine.grid.hexes import Grid, Ints
from engine.grid.paths import Steps

BARRED = 10_000
"""The penalty of a hex that cannot be entered."""
_USUALLY_KEPT = 3000
_MOST_KEPT = 16_000
_CELLS_PER_REACH = 20
"""A large map may hold a large army, so it keeps a reach for every so many of its cells."""


class Reach:
    """What each cell costs, for all that are within a budget of some starts. With `goals`, it stops on finding them.

    `starts` gives each start's own cost. A step must cost something, and the same both ways.
    """

    def __init__(
        self, steps: Steps, penalties: Ints, starts: Mapping[int, int], budget: int, goals: Collection[int] = ()
    ) -> None:
        self._steps = steps
        self._starts = starts
        self.costs: dict[int, int] = {}
        """By cell, cheapest first."""
        self._search(penalties, min(budget, BARRED - 1), set(goals))

    def _search(self, penalties: Ints, budget: int, goals: set[int]) -> None:
        # A game spends more time here than anywhere. Locals and a memoryview are the quickest things to read.
        costs = self.costs
        steps = self._steps
        penalty_of = penalties.data
        # Costs are small whole numbers, so a queue for each is quicker than a heap.
        dearest = max(budget, 0, *self._starts.values())
        queues: list[list[int]] = [[] for _ in range(dearest + 1)]
        for cell, cost in self._starts.items():
            queues[cost].append(cell)
        for spent, queue in enumerate(queues):
            for cell in queue:
                if cell in costs:
                    continue
                costs[cell] = spent
                for onward, step_cost in steps(cell):
                    if onward not in costs:
                        cost = spent + step_cost + penalty_of[onward]
                        if cost <= budget:
                            queues[cost].append(onward)
            if goals and goals <= costs.keys():
                return

    def route(self, goal: int) -> list[int]:
        """The cells from a start to one that is within reach, with both ends."""
        costs = self.costs
        cell = goal
        route = [cell]
        while costs[cell] != self._starts.get(cell):
            _, cell = min((costs[before] + cost, before) for before, cost in self._steps(cell) if before in costs)
            route.append(cell)
        return route[::-1]

    @cached_property
    def cells(self) -> Ints:
        """The cells of `costs`, in the same order."""
        return np.fromiter(self.costs, np.int64, len(self.costs))


@dataclass(slots=True)
class _KeptReach:
    reach: Reach
    nearby_penalties: bytes
    """The penalties in it and beside it when it was searched."""
    checked_against: ref[Ints]
    """The last array of penalties for which it was found to hold."""


class ReachCache:
    """Keeps each reach until a penalty in it or beside it changes, so it always answers as a search would.

    An array of penalties must not be altered once it has been used here.
    """

    def __init__(self, grid: Grid) -> None:
        self._most_kept = min(max(grid.size // _CELLS_PER_REACH, _USUALLY_KEPT), _MOST_KEPT)
        self._kept: dict[tuple[Steps, int, int], _KeptReach] = {}
        # In any layout, a cell's neighbours are among the eight around it in the array.
        self._offsets = np.array([row * grid.columns + column for row in (-1, 0, 1) for column in (-1, 0, 1)])

    def _nearby_penalties(self, reach: Reach, penalties: Ints) -> bytes:
        nearby: Ints = penalties.take(reach.cells[:, None] + self._offsets, mode="clip")
        return nearby.tobytes()

    def reach(self, steps: Steps, penalties: Ints, start: int, budget: int) -> Reach:
        key = steps, start, budget
        kept = self._kept.get(key)
        if kept and kept.checked_against() is penalties:
            return kept.reach
        if kept and kept.nearby_penalties == self._nearby_penalties(kept.reach, penalties):
            kept.checked_against = ref(penalties)
            return kept.reach
        if len(self._kept) >= self._most_kept:
            self._kept.clear()
        reach = Reach(steps, penalties, {start: 0}, budget)
        self._kept[key] = _KeptReach(reach, self._nearby_penalties(reach, penalties), ref(penalties))
        return reach
