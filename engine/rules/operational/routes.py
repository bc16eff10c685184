"""The cheapest ways over ground where entering a hex has a toll."""

from collections.abc import Collection, Mapping
from functools import cached_property
from heapq import heapify, heappop, heappush

import numpy as np

from engine.grid.hexes import Ints
from engine.grid.paths import Steps

BARRED = 10_000
"""The toll of a hex that cannot be entered."""
_MOST_KEPT = 3000


class Reach:
    """What each cell costs, for all that are within a budget of some starts. With `goals`, it stops on finding them."""

    def __init__(
        self, steps: Steps, tolls: Ints, starts: Mapping[int, int], budget: int, goals: Collection[int] = ()
    ) -> None:
        best, came, toll, wanted = dict(starts), dict[int, int](), tolls.data, set(goals)
        queue = [(cost, cell) for cell, cost in starts.items()]
        heapify(queue)
        self.costs: dict[int, int] = {}
        """Cheapest first."""
        costs, known, dear = self.costs, best.get, 4 * BARRED
        while queue:
            spent, cell = heappop(queue)
            if cell in costs:
                continue
            costs[cell] = spent
            if cell in wanted:
                wanted.remove(cell)
                if not wanted:
                    break
            for onward, cost in steps(cell):
                cost += spent + toll[onward]
                if cost < known(onward, dear):
                    best[onward], came[onward] = cost, cell
                    if cost <= budget:
                        heappush(queue, (cost, onward))
        self._came, self.looked_at = came, best

    def route(self, goal: int) -> list[int]:
        """From a start to a cell that is within reach, with both."""
        route = [goal]
        while route[-1] in self._came:
            route.append(self._came[route[-1]])
        return route[::-1]

    @cached_property
    def cells(self) -> Ints:
        return np.fromiter(self.costs, np.int64, len(self.costs))


class Atlas:
    """Keeps each reach for as long as no toll that it looked at has changed, so it always answers as a search would."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Steps, int, int], tuple[Reach, Ints, bytes]] = {}

    def reach(self, steps: Steps, tolls: Ints, start: int, budget: int) -> Reach:
        kept = self._kept.get(key := (steps, start, budget))
        if kept and tolls[kept[1]].tobytes() == kept[2]:
            return kept[0]
        if len(self._kept) >= _MOST_KEPT:
            self._kept.clear()
        reach = Reach(steps, tolls, {start: 0}, budget)
        watched = np.fromiter(reach.looked_at, np.int64, len(reach.looked_at))[1:]
        self._kept[key] = reach, watched, tolls[watched].tobytes()
        return reach
