"""The cheapest ways over ground where entering a hex has a toll."""

from collections.abc import Collection, Mapping
from functools import cached_property
from weakref import ref

import numpy as np

from engine.grid.hexes import Ints
from engine.grid.paths import Steps

BARRED = 10_000
"""The toll of a hex that cannot be entered."""
_MOST_KEPT = 3000


class Reach:
    """What each cell costs, for all that are within a budget of some starts. With `goals`, it stops on finding them.

    A step must cost something, and the same both ways. Costs are small whole numbers, so each has its own queue.
    """

    def __init__(
        self, steps: Steps, tolls: Ints, starts: Mapping[int, int], budget: int, goals: Collection[int] = ()
    ) -> None:
        self._steps = steps
        self._starts = starts
        toll = tolls.data
        wanted = set(goals)
        self.costs: dict[int, int] = {}
        """Cheapest first."""
        costs = self.costs
        budget = min(budget, BARRED - 1)
        queues: list[list[int]] = [[] for _ in range(max(budget, 0, *starts.values()) + 1)]
        for cell, cost in starts.items():
            queues[cost].append(cell)
        for spent, queue in enumerate(queues):
            for cell in queue:
                if cell not in costs:
                    costs[cell] = spent
                    for onward, cost in steps(cell):
                        if onward not in costs and (cost := cost + spent + toll[onward]) <= budget:
                            queues[cost].append(onward)
            if wanted and wanted <= costs.keys():
                return

    def route(self, goal: int) -> list[int]:
        """From a start to a cell that is within reach, with both."""
        route = [goal]
        costs = self.costs
        while costs[goal] != self._starts.get(goal):
            _, goal = min((costs[before] + cost, before) for before, cost in self._steps(goal) if before in costs)
            route.append(goal)
        return route[::-1]

    @cached_property
    def cells(self) -> Ints:
        return np.fromiter(self.costs, np.int64, len(self.costs))


class ReachCache:
    """Keeps each reach until a toll in it or beside it changes, so it always answers as a search would.

    An array of tolls must not be altered once it has been used here.
    """

    def __init__(self, columns: int) -> None:
        self._kept: dict[tuple[Steps, int, int], tuple[Reach, bytes, ref[Ints]]] = {}
        self._around = np.array([row * columns + col for row in (-1, 0, 1) for col in (-1, 0, 1)])

    def _watched(self, reach: Reach, tolls: Ints) -> bytes:
        watched: Ints = tolls.take(reach.cells[:, None] + self._around, mode="clip")
        return watched.tobytes()

    def reach(self, steps: Steps, tolls: Ints, start: int, budget: int) -> Reach:
        kept = self._kept.get(key := (steps, start, budget))
        if kept and (kept[2]() is tolls or self._watched(kept[0], tolls) == kept[1]):
            self._kept[key] = kept[0], kept[1], ref(tolls)
            return kept[0]
        if len(self._kept) >= _MOST_KEPT:
            self._kept.clear()
        reach = Reach(steps, tolls, {start: 0}, budget)
        self._kept[key] = reach, self._watched(reach, tolls), ref(tolls)
        return reach
