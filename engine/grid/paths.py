"""Cheapest routes over whole-number step costs. Ties always break the same way, so games repeat exactly."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from typing import Any

import numpy as np

from engine.grid.hexes import Ints

CLOSED = 0
"""The cost that marks a step as impossible."""

UNREACHABLE = 1 << 30

Steps = Callable[[int], Sequence[tuple[int, int]]]
"""The cells one step from a cell, each with its cost."""


def bound(keys: int, most: int) -> int | None:
    """The size for a cache that may keep `most`. One that can never fill is quicker with no size at all."""
    return most if keys > most else None


@dataclass(frozen=True, slots=True)
class PathTree:
    """The cheapest ways from one cell to all within some points of it. The start comes first, and the dearest last."""

    cells: Ints
    costs: Ints
    before: Ints
    """For each, the place in `cells` of the one that it is entered from."""

    def by_cell(self) -> dict[int, int]:
        return dict(zip(self.cells.tolist(), self.costs.tolist(), strict=True))

    def steps(self, goal: int) -> list[tuple[int, int]]:
        """The cells entered on the way to one, each with its cost; empty if it is out of reach."""
        place = int((self.cells == goal).argmax())
        steps = []
        cells = self.cells.data
        costs = self.costs.data
        before = self.before.data
        while place:
            steps.append((cells[place], costs[place] - costs[before[place]]))
            place = before[place]
        return steps[::-1]

    def route(self, goal: int) -> list[int]:
        return [cell for cell, _ in self.steps(goal)]


def spread(steps: Steps, start: int, points: int, barred: Container[int] = ()) -> PathTree:
    best = {start: 0}
    queue = [(0, start, 0)]
    beyond = points + 1
    settled: list[int] = []
    while queue:
        spent, cell, before = heappop(queue)
        if spent == best[cell]:
            place = len(settled) // 3
            settled += cell, spent, before
            for onward, cost in steps(cell):
                cost += spent
                if cost < best.get(onward, beyond) and onward not in barred:
                    best[onward] = cost
                    heappush(queue, (cost, onward, place))
    return PathTree(*np.array(settled, np.int32).reshape(-1, 3).T.copy())


class Network:
    """The steps open to one kind of traveller: `costs[cell, direction]` leads to `neighbours[cell, direction]`."""

    def __init__(self, neighbours: Ints, costs: Ints) -> None:
        self._neighbours = neighbours
        self.costs = np.where(neighbours >= 0, costs, CLOSED)
        self.steps = lru_cache(bound(len(neighbours), 100_000))(self._steps)

    def _steps(self, cell: int) -> tuple[tuple[int, int], ...]:
        """The cells one step away, each with its cost."""
        pairs = zip(self._neighbours[cell].tolist(), self.costs[cell].tolist(), strict=True)
        return tuple(pair for pair in pairs if pair[1] != CLOSED)

    def step_cost(self, start: int, end: int) -> int | None:
        return next((cost for cell, cost in self.steps(start) if cell == end), None)

    def reach(self, start: int, points: int, barred: Container[int] = ()) -> dict[int, int]:
        """The cheapest cost of every cell within `points`, `start` included."""
        return spread(self.steps, start, points, barred).by_cell()

    def route(self, start: int, goal: int, at_least: Callable[[int], int], barred: Container[int] = ()) -> list[int]:
        """The cheapest route to `goal`, which may itself be barred. See `cheapest_route`."""
        if self.areas[start] != self.areas[goal]:
            return []
        return cheapest_route(self.steps, start, goal, at_least, barred)

    @cached_property
    def _backwards(self) -> Any:
        from scipy.sparse import csr_array

        starts, directions = np.nonzero(self.costs)
        ends = self._neighbours[starts, directions]
        size = len(self.costs)
        return csr_array((self.costs[starts, directions].astype(float), (ends, starts.astype(np.int32))), (size, size))

    @cached_property
    def areas(self) -> Ints:
        """A number for each cell; there is no route between cells whose numbers differ."""
        from scipy.sparse.csgraph import connected_components

        numbers: Ints = connected_components(self._backwards, connection="weak")[1]
        return numbers

    def costs_to(self, goal: int) -> Ints:
        """Every cell's cheapest cost to `goal`, or `UNREACHABLE`."""
        from scipy.sparse.csgraph import dijkstra

        costs: Ints = np.minimum(dijkstra(self._backwards, indices=goal), UNREACHABLE).astype(np.int32)
        return costs


def cheapest_route(
    steps: Steps,
    start: int,
    goal: int,
    at_least: Callable[[int], int],
    barred: Container[int] = (),
    most: int = UNREACHABLE,
) -> list[int]:
    """The cells entered on the way from `start` to `goal`; empty if there is no way that costs at `most` so much.

    `at_least` estimates a cell's remaining cost. The route is the cheapest so long as it never overestimates.
    """
    best = {start: 0}
    queue = [(0, 0, start)]
    came_from: dict[int, int] = {}
    while queue:
        _, credit, cell = heappop(queue)
        if cell == goal:
            route = []
            while cell != start:
                route.append(cell)
                cell = came_from[cell]
            return route[::-1]
        if -credit == best[cell]:
            for onward, cost in steps(cell):
                cost -= credit
                if cost < best.get(onward, UNREACHABLE) and (onward == goal or onward not in barred):
                    best[onward] = cost
                    came_from[onward] = cell
                    if (total := cost + at_least(onward)) <= most:
                        heappush(queue, (total, -cost, onward))
    return []
