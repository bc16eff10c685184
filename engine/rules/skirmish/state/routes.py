"""The cheapest ways to drive, counted in whole moves."""

from collections.abc import Container
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.grid.paths import CLOSED, Flood, Neighbours, Network, Steps

MOVE = 60
"""The cost of a whole move in a network. Every number of spaces divides it."""
NO_GOAL = -1
_CELLS_CACHED = 4_000_000
_FEWEST_GOALS_CACHED = 4
"""One for each headquarters. On the largest map each takes 16 MB."""


class Way(NamedTuple):
    """How a unit gets to a cell."""

    moves: int
    cells: tuple[int, ...]
    """Those entered on the way."""


class Reach(NamedTuple):
    """The cells that a unit can get to, nearest first and starting with its own, and the moves to each."""

    cells: Ints
    moves: Ints

    @classmethod
    def of(cls, ways: dict[int, Way]) -> "Reach":
        return cls(np.array(list(ways), np.int32), np.array([way.moves for way in ways.values()], np.int16))

    def within(self, moves: int) -> "Reach":
        """The part of it that takes at most some moves."""
        count = self.moves.searchsorted(moves, "right")
        return Reach(self.cells[:count], self.moves[:count])


def distinct(cells: Ints) -> Ints:
    """Some cells in order, each once. For a few hundred, this is several times quicker than `np.unique`."""
    cells = np.sort(cells)
    is_first = np.ones(len(cells), bool)
    is_first[1:] = cells[1:] != cells[:-1]
    return cells[is_first]


def explore(
    steps: Steps,
    spaces: int,
    start: int,
    moves: int,
    barred: Container[int],
    stops: Container[int],
    goal: int = NO_GOAL,
) -> dict[int, Way]:
    """The way to each cell within some moves, nearest first. The search ends early once it finds a `goal`.

    `steps` gives each step's rate in spaces a move. One move buys k steps if each has a rate of k or more, so a slow
    step takes a whole move and any spare part is lost. No way enters a `barred` cell or goes on from one of `stops`.
    """
    ways = {start: Way(0, ())}
    frontier = [start]
    for move in range(1, moves + 1):
        # For each cell that this move can go on from: the slowest rate of its steps so far, and the whole path.
        driving = {cell: (spaces, ways[cell].cells) for cell in frontier}
        reached: dict[int, Way] = {}
        for step_number in range(1, spaces + 1):
            driving_on: dict[int, tuple[int, tuple[int, ...]]] = {}
            for cell, (slowest, path) in driving.items():
                for beside, step_rate in steps(cell):
                    if beside in ways or beside in barred:
                        continue
                    rate = min(step_rate, slowest)
                    if rate >= step_number and beside not in reached:
                        reached[beside] = Way(move, (*path, beside))
                    if rate > step_number and beside not in stops:
                        best_rate, _ = driving_on.get(beside, (0, ()))
                        if rate > best_rate:
                            driving_on[beside] = rate, (*path, beside)
            driving = driving_on
        ways |= reached
        if goal in reached or not reached:
            break
        frontier = [cell for cell in reached if cell not in stops]
    return ways


class MovesToGoal:
    """The moves from any cell to one goal, as if no part of a move were ever lost."""

    def __init__(self, costs: Ints | Flood) -> None:
        self._costs = costs

    def from_cells(self, cells: Ints) -> Floats:
        return (self._costs.take(cells) / MOVE).astype(np.float32)

    def from_cell(self, cell: int) -> float:
        # It is rounded as the others are, so that a tie is a tie whichever way it is asked.
        return float(np.float32(self._costs.item(cell) / MOVE))


class Mobility:
    """The ground as one kind of unit finds it. Other units are no part of it."""

    def __init__(self, network: Network, neighbours: Neighbours, spaces: int, stops: frozenset[int]) -> None:
        self._neighbours = neighbours
        self.network = network
        self.spaces = spaces
        self._stops = stops
        goals_cached = max(_FEWEST_GOALS_CACHED, _CELLS_CACHED // len(network.costs))
        self.moves_to = lru_cache(maxsize=goals_cached)(self._moves_to)
        self.reach = lru_cache(maxsize=8192)(self._reach)
        self._open_steps = lru_cache(maxsize=None)(self._find_open_steps)
        self.steps = lru_cache(maxsize=100_000)(self._steps)
        # An order is chosen, checked and carried out by the same way, so the last few are worth keeping.
        self._recent_ways = lru_cache(maxsize=8)(self._explore)

    def _steps(self, cell: int) -> tuple[tuple[int, int], ...]:
        """The cells one step away, each with the spaces a move at which that step is taken."""
        return tuple((onward, MOVE // cost) for onward, cost in self.network.steps(cell))

    def ways(
        self,
        start: int,
        moves: int,
        barred: frozenset[int] = frozenset(),
        goal: int = NO_GOAL,
        mined: frozenset[int] = frozenset(),
    ) -> dict[int, Way]:
        """The way to each cell within some moves, as `explore` finds them. None goes on from a `mined` cell."""
        return self._recent_ways(start, moves, barred, goal, mined)

    def _explore(
        self, start: int, moves: int, barred: frozenset[int], goal: int, mined: frozenset[int]
    ) -> dict[int, Way]:
        return explore(self.steps, self.spaces, start, moves, barred, self._stops | mined, goal)

    def _find_open_steps(self, rate: int) -> Mask:
        """For each cell and direction, whether a unit can step that way at some rate or faster."""
        costs = self.network.costs
        is_open: Mask = (costs != CLOSED) & (costs <= MOVE // rate)
        return is_open

    @cached_property
    def _is_stop(self) -> Mask:
        is_stop = np.zeros(len(self._neighbours), bool)
        is_stop[list(self._stops)] = True
        return is_stop

    def _one_step_on(self, cells: Ints, rate: int, start: int) -> Ints:
        """The cells that a step at some rate or faster leads to from any of some. A cell may come more than once."""
        cells = cells[~self._is_stop[cells] | (cells == start)]
        onward: Ints = self._neighbours[cells][self._open_steps(rate)[cells]]
        return onward

    def _reach(self, start: int, moves: int) -> Reach:
        """What `ways` would reach. It is much quicker for not finding the paths."""
        is_reached = np.zeros(len(self._neighbours), bool)
        is_reached[start] = True
        by_move: list[Ints] = [np.array([start])]
        for _ in range(moves):
            ends = []
            for rate in range(1, self.spaces + 1):
                cells = by_move[-1]
                for _ in range(rate - 1):
                    cells = distinct(self._one_step_on(cells, rate, start))
                ends.append(self._one_step_on(cells, rate, start))
            cells = np.concatenate(ends)
            by_move.append(distinct(cells[~is_reached[cells]]))
            is_reached[by_move[-1]] = True
        counts = [len(cells) for cells in by_move]
        return Reach(np.concatenate(by_move, dtype=np.int32), np.repeat(np.arange(moves + 1, dtype=np.int16), counts))

    def _moves_to(self, goal: int) -> MovesToGoal:
        return MovesToGoal(self.network.costs_on_demand(goal))
