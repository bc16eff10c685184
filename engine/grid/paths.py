"""Cheapest routes over whole-number step costs. Ties always break the same way, so games repeat exactly."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from threading import Lock
from typing import Any

import numpy as np

from engine.grid.hexes import Grid, Ints, opposite

CLOSED = 0
"""The cost that marks a step as impossible."""

UNREACHABLE = 1 << 30

LARGEST_SMALL_MAP = 100_000
"""A map of more cells than this is worked on in parts, to save time and memory."""

_LARGEST_TABLE = 500_000
"""The most cells whose neighbours, or whose steps, are kept in a table."""

_ALL_DIRECTIONS = np.arange(6)
_DIRECTIONS_BACK = opposite(_ALL_DIRECTIONS)

Steps = Callable[[int], Sequence[tuple[int, int]]]
"""The cells one step from a cell, each with its cost."""


def bound(keys: int, most: int) -> int | None:
    """The size for a cache that may keep `most`. One that can never fill is quicker with no size at all."""
    return most if keys > most else None


def cell_batches(size: int) -> Iterator[Ints]:
    """All the cells of a map in order, few enough at a time that arrays of them stay small."""
    for first in range(0, size, LARGEST_SMALL_MAP):
        yield np.arange(first, min(first + LARGEST_SMALL_MAP, size))


class ComputedNeighbours:
    """Gives the rows of `Grid.neighbour_table` on demand, without the table's 24 bytes for each cell."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        offsets = []
        for parity in 0, 1:
            q, r = grid.axial(parity, parity)
            beside = [grid.offset(q + dq, r + dr) for dq, dr in grid.steps]
            offsets.append([(row - parity) * grid.columns + col - parity for col, row in beside])
        self._offsets = np.array(offsets)
        """What each direction adds to a cell, in an even line of hexes and in an odd one."""

    def __len__(self) -> int:
        return self._grid.size

    def __getitem__(self, wanted: Ints | int) -> Ints:
        grid = self._grid
        cells = np.asarray(wanted)
        cols, rows = grid.split(cells)
        lines = cols if grid.orientation == "flat" else rows
        neighbours: Ints = cells[..., None] + self._offsets[lines % 2]
        on_edge = (cols == 0) | (cols == grid.columns - 1) | (rows == 0) | (rows == grid.rows - 1)
        if on_edge.any():
            neighbours[on_edge] = grid.beside(cells[on_edge][:, None], _ALL_DIRECTIONS)
        return neighbours


Neighbours = Ints | ComputedNeighbours
"""Indexed by a cell or an array of them, it gives the cell in each direction, or -1 for off the map."""


def neighbours_of(grid: Grid) -> Neighbours:
    """A table, which is the quicker, unless the map is too large for one."""
    return grid.neighbour_table() if grid.size <= _LARGEST_TABLE else ComputedNeighbours(grid)


@dataclass(frozen=True, slots=True)
class PathTree:
    """The cheapest ways from one cell to all within some points of it. The start comes first, and the dearest last."""

    cells: Ints
    costs: Ints
    before: Ints
    """For each, the place in `cells` of the one that it is entered from."""

    def by_cell(self) -> dict[int, int]:
        """The cost of getting to each cell."""
        return dict(zip(self.cells.tolist(), self.costs.tolist(), strict=True))

    def steps(self, goal: int) -> list[tuple[int, int]]:
        """The cells entered on the way to a goal, each with its cost; empty if it is out of reach."""
        place = int((self.cells == goal).argmax())
        steps = []
        # Reading one entry of a buffer is several times quicker than indexing its array.
        cells = self.cells.data
        costs = self.costs.data
        before = self.before.data
        while place:
            steps.append((cells[place], costs[place] - costs[before[place]]))
            place = before[place]
        return steps[::-1]

    def route(self, goal: int) -> list[int]:
        """The same, without the costs."""
        return [cell for cell, _ in self.steps(goal)]


def spread(steps: Steps, start: int, points: int, barred: Container[int] = ()) -> PathTree:
    """Find every cell that can be reached from `start` for some points, without entering any that is `barred`."""
    best = {start: 0}
    queue = [(0, start, 0)]
    too_dear = points + 1
    cells: list[int] = []
    costs = []
    entered_from = []
    while queue:
        spent, cell, before = heappop(queue)
        if spent != best[cell]:
            continue
        place = len(cells)
        cells.append(cell)
        costs.append(spent)
        entered_from.append(before)
        for onward, cost in steps(cell):
            total = spent + cost
            if total < too_dear and total < best.get(onward, too_dear) and onward not in barred:
                best[onward] = total
                heappush(queue, (total, onward, place))
    return PathTree(*np.array([cells, costs, entered_from], np.int32))


class Flood:
    """Each cell's cheapest cost to a goal, read like an array but worked out only as far as has been asked.

    It spreads back from the goal in waves. Each takes all the cells of the front that are within `wave_depth` of the
    cheapest, and a cell whose cost then falls joins the front again.
    """

    def __init__(self, neighbours: Neighbours, step_costs: Ints, goal: int, wave_depth: int) -> None:
        self._neighbours = neighbours
        self._step_costs = step_costs
        self._wave_depth = wave_depth
        self._best = np.full(len(neighbours), UNREACHABLE, np.int32)
        self._best[goal] = 0
        self._front: Ints = np.array([goal])
        self._settled = 0
        """No cost up to this can fall any further."""
        self._lock = Lock()  # Games on different threads may share a map's floods.

    def take(self, cells: Ints) -> Ints:
        """The costs from some cells, with `UNREACHABLE` for any that has no route."""
        with self._lock:
            while self._best.take(cells).max() > self._settled:
                self._advance()
        return self._best.take(cells)

    def item(self, cell: int) -> int:
        """The cost from one cell."""
        if self._best.item(cell) > self._settled:
            self.take(np.array([cell]))
        return self._best.item(cell)

    def whole(self) -> Ints:
        """The costs from every cell."""
        with self._lock:
            while len(self._front):
                self._advance()
        return self._best

    def _advance(self) -> None:
        best = self._best
        in_wave = best[self._front] <= self._settled + self._wave_depth
        ends = self._front[in_wave]
        starts = self._neighbours[ends]
        costs = self._step_costs[starts, _DIRECTIONS_BACK]
        totals = best[ends, None] + costs
        cheaper = (starts >= 0) & (costs != CLOSED) & (totals < best[starts])
        improved = starts[cheaper]
        np.minimum.at(best, improved, totals[cheaper].astype(np.int32))
        self._front = np.union1d(self._front[~in_wave], improved)
        self._settled = int(best[self._front].min(initial=UNREACHABLE))


class Network:
    """The steps open to one kind of traveller: `costs[cell, direction]` leads to `neighbours[cell][direction]`."""

    def __init__(self, neighbours: Neighbours, costs: Ints) -> None:
        self._neighbours = neighbours
        self._size = len(neighbours)
        self.costs = costs.copy()
        for cells in cell_batches(self._size):
            places, directions = np.nonzero(neighbours[cells] < 0)
            self.costs[cells[places], directions] = CLOSED
        self.steps = lru_cache(bound(self._size, 100_000))(self._steps)

    def _steps(self, cell: int) -> tuple[tuple[int, int], ...]:
        """The cells one step away, each with its cost."""
        pairs = zip(self._neighbours[cell].tolist(), self.costs[cell].tolist(), strict=True)
        return tuple([(onward, cost) for onward, cost in pairs if cost != CLOSED])

    def step_cost(self, start: int, end: int) -> int | None:
        """The cost of one step, or None if it cannot be taken."""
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
    def areas(self) -> Ints:
        """A number for each cell; there is no route between cells whose numbers differ.

        Each batch of cells is divided by itself, and the pieces are then joined by the steps between batches.
        """
        pieces = np.empty(self._size, np.int32)
        piece_count = 0
        crossings = []
        for cells in cell_batches(self._size):
            first = cells[0]
            places, directions = np.nonzero(self.costs[cells])
            ends = self._neighbours[cells][places, directions]
            inside = (ends >= first) & (ends <= cells[-1])
            numbers = _connected(len(cells), places[inside], ends[inside] - first)
            pieces[cells] = numbers + piece_count
            piece_count += int(numbers.max()) + 1
            crossings.append([cells[places[~inside]], ends[~inside]])
        from_pieces, to_pieces = pieces[np.concatenate(crossings, axis=1)]
        areas: Ints = _connected(piece_count, from_pieces, to_pieces)[pieces]
        return areas

    def costs_to(self, goal: int) -> Ints:
        """Every cell's cheapest cost to `goal`, or `UNREACHABLE`."""
        if self._size > _LARGEST_TABLE:
            # scipy is twice as quick, but its matrix would not fit.
            return Flood(self._neighbours, self.costs, goal, self._wave_depth).whole()
        from scipy.sparse.csgraph import dijkstra

        costs: Ints = np.minimum(dijkstra(self._backwards, indices=goal), UNREACHABLE).astype(np.int32)
        return costs

    def costs_on_demand(self, goal: int) -> Ints | Flood:
        """The same, for a caller that reads only some cells, by `take` or `item`. It is quicker on a large map."""
        if self._size > LARGEST_SMALL_MAP:
            return Flood(self._neighbours, self.costs, goal, self._wave_depth)
        return self.costs_to(goal)

    @cached_property
    def _wave_depth(self) -> int:
        """The mean cost of a step. Deeper waves are fewer, but take more cells twice."""
        return int(self.costs.sum()) // max(int(np.count_nonzero(self.costs)), 1)

    @cached_property
    def _backwards(self) -> Any:
        """Every step reversed, as a sparse matrix. It takes about 70 bytes for each cell."""
        from scipy.sparse import csr_array

        starts, directions = np.nonzero(self.costs)
        ends = self._neighbours[np.arange(self._size)][starts, directions]
        costs = self.costs[starts, directions].astype(float)
        return csr_array((costs, (ends, starts.astype(np.int32))), (self._size, self._size))


def _connected(count: int, starts: Ints, ends: Ints) -> Ints:
    """Number some nodes from 0, so that those which are joined by edges, in either direction, share a number."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    edges = csr_array((np.ones(len(starts)), (starts.astype(np.int32), ends.astype(np.int32))), (count, count))
    numbers: Ints
    _, numbers = connected_components(edges, connection="weak")
    return numbers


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
    # What has been spent is negated, so that of equal estimates the one that has come furthest is tried first.
    queue = [(0, 0, start)]
    came_from: dict[int, int] = {}
    while queue:
        _, negated, cell = heappop(queue)
        if cell == goal:
            return _traced_back(came_from, start, goal)
        spent = -negated
        if spent != best[cell]:
            continue
        for onward, cost in steps(cell):
            total = spent + cost
            if total < best.get(onward, UNREACHABLE) and (onward == goal or onward not in barred):
                best[onward] = total
                came_from[onward] = cell
                estimate = total + at_least(onward)
                if estimate <= most:
                    heappush(queue, (estimate, -total, onward))
    return []


def _traced_back(came_from: dict[int, int], start: int, goal: int) -> list[int]:
    route = []
    cell = goal
    while cell != start:
        route.append(cell)
        cell = came_from[cell]
    return route[::-1]
