"""The ground as a commander reads it: travel times, cover and sight. It follows from the map alone, and is kept."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex, Ints, Mask, axial_length

NO_WAY = 1e6
"""The cost of getting to a place to which there is no route."""

_SMALL_MAP = 10_000
"""A map of up to this many cells is read whole."""
_MARGIN = 15
"""The hexes that are read around a battle on a larger one."""
_WIDEST = 300
_MOST_COSTS_KEPT = 8_000_000
_DIRECTIONS = np.arange(6)


class Window(NamedTuple):
    """The part of a map on which a battle is fought. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int


def _span(places: list[int], size: int) -> tuple[int, int]:
    middle = (min(places) + max(places)) // 2
    start = max(min(places) - _MARGIN, middle - _WIDEST // 2, 0)
    return start, min(max(places) + _MARGIN + 1, start + _WIDEST, size)


def window_around(grid: Grid, hexes: Iterable[Hex]) -> Window:
    """The whole of a small map, or the part of a large one that holds some hexes."""
    inside = [] if grid.size <= _SMALL_MAP else [at for at in hexes if at in grid]
    if not inside:
        return Window(0, 0, min(grid.columns, _WIDEST), min(grid.rows, _WIDEST))
    left, right = _span([at.col for at in inside], grid.columns)
    top, bottom = _span([at.row for at in inside], grid.rows)
    return Window(left, top, right, bottom)


class MapSurvey(ABC):
    """What a ruleset tells the commander of one map. Keep it with the map's other caches, for every game to share."""

    def __init__(self, grid: Grid, usual_kind: Hashable) -> None:
        self.grid = grid
        self.usual_kind = usual_kind
        """The way of moving by which the map is divided, and by which the enemy is taken to move."""
        self.ground = lru_cache(maxsize=4)(self._ground)

    def _ground(self, window: Window) -> "Ground":
        return Ground(self, window)

    @abstractmethod
    def step_costs(self, kind: Any, cells: Ints) -> Ints:
        """For each cell, a row of what a step in each direction costs a kind of unit, with 0 for one that is closed."""

    @abstractmethod
    def cover(self, cells: Ints) -> Floats:
        """What each cell multiplies a defender's strength by. Open ground gives 1."""

    def seen_from(self, cell: int) -> Ints:
        """The cells that can be seen from one. Rules with no lines of sight give none."""
        return np.zeros(0, np.int64)


class Steps(NamedTuple):
    """Every step that one kind of unit can take within a window, by the places of its two ends."""

    starts: Ints
    ends: Ints
    costs: Ints


class Ground:
    """A window of a map. Its arrays have an entry for each of its cells, at that cell's *place*."""

    def __init__(self, survey: MapSurvey, window: Window) -> None:
        self.survey = survey
        self.grid = survey.grid
        self.window = window
        self.width = window.right - window.left
        self.height = window.bottom - window.top
        rows, columns = np.mgrid[window.top : window.bottom, window.left : window.right].reshape(2, -1)
        self.cells: Ints = rows * self.grid.columns + columns
        self.size = len(self.cells)
        self.points: Floats = plane.centres(self.grid, columns, rows) / plane.FLAT_TO_FLAT
        """Where each cell lies, in hexes east and south."""
        self._q, self._r = self.grid.axial(columns, rows)
        self.cover = np.asarray(survey.cover(self.cells), float)
        # The caches belong to the instance, so that they go when it does.
        self.steps = lru_cache(maxsize=32)(self._steps)
        self._backwards = lru_cache(maxsize=32)(self._reversed_steps)
        self.costs_to = lru_cache(maxsize=_MOST_COSTS_KEPT // max(self.size, _SMALL_MAP))(self._costs_to)
        self.seen_from = lru_cache(maxsize=256)(self._seen_from)
        self.distance = lru_cache(maxsize=50_000)(self._distance)
        self.place = lru_cache(maxsize=50_000)(self._place)
        self.point = lru_cache(maxsize=50_000)(self._point)
        self._cell_at_halves = lru_cache(maxsize=50_000)(self._cell_at)
        usual = self.steps(survey.usual_kind)
        self.usual_step = float(np.median(usual.costs)) if len(usual.costs) else 1.0
        """What a step usually costs."""
        self.exits: Ints = np.bincount(usual.starts, minlength=self.size)
        """How many steps lead from each cell."""
        self.passable: Mask = np.bincount(usual.ends, minlength=self.size) > 0

    def _place(self, cell: int) -> int:
        """A cell's place or, if it lies outside the window, that of the nearest inside."""
        row, column = divmod(cell, self.grid.columns)
        across = min(max(column - self.window.left, 0), self.width - 1)
        down = min(max(row - self.window.top, 0), self.height - 1)
        return down * self.width + across

    def places(self, cells: Ints) -> Ints:
        """The place of each of some cells, or -1 for any that lies outside the window."""
        rows, columns = np.divmod(cells, self.grid.columns)
        across = columns - self.window.left
        down = rows - self.window.top
        is_inside = (cells >= 0) & (across >= 0) & (across < self.width) & (down >= 0) & (down < self.height)
        return np.where(is_inside, down * self.width + across, -1)

    def _steps(self, kind: Hashable) -> Steps:
        costs = self.survey.step_costs(kind, self.cells)
        ends = self.places(self.grid.beside(self.cells[:, None], _DIRECTIONS))
        starts, directions = np.nonzero((costs > 0) & (ends >= 0))
        return Steps(starts.astype(np.int32), ends[starts, directions].astype(np.int32), costs[starts, directions])

    def _reversed_steps(self, kind: Hashable) -> Any:
        from scipy.sparse import csr_array

        starts, ends, costs = self.steps(kind)
        return csr_array((costs.astype(float), (ends, starts)), (self.size, self.size))

    def _costs_to(self, kind: Hashable, goal: int) -> Floats:
        """What it costs a kind of unit to get to a cell from each place, or `NO_WAY`."""
        from scipy.sparse.csgraph import dijkstra

        costs: Floats = dijkstra(self._backwards(kind), indices=self.place(goal))
        return np.minimum(costs, NO_WAY).astype(np.float32)

    def cost(self, kind: Hashable, start: int, goal: int) -> float:
        """What it costs a kind of unit to get from one cell to another, or `NO_WAY`."""
        return self.costs_to(kind, goal).item(self.place(start))

    def _distance(self, start: int, end: int) -> int:
        """The hexes between two cells."""
        return self.grid.distance(self.grid.hex(start), self.grid.hex(end))

    def distances_from(self, cell: int) -> Ints:
        """The hexes from a cell to each place."""
        q, r = self.grid.axial(*self.grid.hex(cell))
        distances: Ints = axial_length(self._q - q, self._r - r)
        return distances

    def _seen_from(self, cell: int) -> Mask:
        """Whether each place can be seen from a cell."""
        seen = np.zeros(self.size, bool)
        places = self.places(self.survey.seen_from(cell))
        seen[places[places >= 0]] = True
        return seen

    def cover_at(self, cell: int) -> float:
        cover: float = self.cover.item(self.place(cell))
        return cover

    def _point(self, cell: int) -> tuple[float, float]:
        """Where a cell lies, in hexes east and south."""
        east, south = self.points[self.place(cell)].tolist()
        return east, south

    def middle(self, cells: Iterable[int], weights: Iterable[float] | None = None) -> tuple[float, float]:
        """The point in the middle of some cells, which may be weighted."""
        east = south = whole = 0.0
        for (cell_east, cell_south), weight in zip(map(self.point, cells), weights or repeat(1.0), strict=False):
            east += weight * cell_east
            south += weight * cell_south
            whole += weight
        return east / (whole or 1), south / (whole or 1)

    def cell_near(self, point: tuple[float, float]) -> int:
        """The cell at a point, to within half a hex, or the nearest in the window."""
        return self._cell_at_halves(round(2 * point[0]), round(2 * point[1]))

    def _cell_at(self, halves_east: int, halves_south: int) -> int:
        at = plane.hex_at(self.grid, halves_east * plane.FLAT_TO_FLAT / 2, halves_south * plane.FLAT_TO_FLAT / 2)
        column = min(max(at.col, self.window.left), self.window.right - 1)
        row = min(max(at.row, self.window.top), self.window.bottom - 1)
        return self.grid.cell(Hex(column, row))

    def way(self, start: int, goal: int) -> list[int]:
        """The cells entered on a cheapest way between two. There are none if there is no way."""
        costs = self.costs_to(self.survey.usual_kind, goal)
        starts, ends, step_costs = self.steps(self.survey.usual_kind)
        place = self.place(start)
        cells = []
        while 0 < costs.item(place) < NO_WAY:
            onward = slice(*starts.searchsorted([place, place + 1]))
            place = int(ends[onward][(costs[ends[onward]] + step_costs[onward]).argmin()])
            cells.append(int(self.cells[place]))
        return cells
