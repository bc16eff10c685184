"""The hexes that a unit can get to, with all about them that follows from the map alone. Most serve many games."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.grid.paths import UNREACHABLE, PathTree
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.equipment import Mobility
from engine.rules.tactical.state.battlefield import Battlefield, MapCache
from engine.rules.tactical.state.units import TacticalUnit

OPEN_HEX = 3
"""About what a step costs."""
_MOST_GOALS = 8
_MOST_KEPT = 3000
_DOUBLINGS = 4
"""`along_the_way` looks back over 2 to this power of hexes."""


class March(NamedTuple):
    """The way to a goal from a reach, in movement points."""

    to_go: int
    progress: Floats
    """How much of that each hex saves."""


class Reach:
    """Hexes with a figure for each. The unit's own comes first, and `first_steps` are there whatever they cost."""

    __slots__ = (
        "_ancestors", "_cell_array", "_map_cache", "_marches", "_mobility", "cells", "cover", "exposure", "marks",
        "points_left",
    )  # fmt: skip

    def __init__(
        self, map_cache: MapCache, mobility: Mobility, ways: PathTree, points: int, first_steps: Iterable[int]
    ) -> None:
        self._map_cache = map_cache
        self._mobility = mobility
        affordable = int(ways.costs.searchsorted(points, "right"))
        self.cells: list[int] = ways.cells[:affordable].tolist()
        self.cells += [cell for cell in first_steps if cell not in self.cells]
        self._cell_array = np.array(self.cells)
        self.marks: Ints = map_cache.ruler.mark_array.take(self._cell_array).astype(np.intp)
        self.cover: Floats = map_cache.terrain.columns["cover"].take(self._cell_array) / 100
        self.exposure = 1 - self.cover
        self.points_left = np.zeros(len(self.cells))
        """The points that it would have on arriving. Staying put counts as none."""
        self.points_left[1:affordable] = points - ways.costs[1:affordable]
        self._ancestors: list[Ints] = []
        """The place of the hex that is 1, 2, 4… steps back along the way to each."""
        back = np.zeros(len(self.cells), np.intp)
        back[:affordable] = ways.before[:affordable]
        while len(self._ancestors) < _DOUBLINGS and back.any():
            self._ancestors.append(back)
            back = back.take(back)
        self._marches: dict[tuple[int, int], March] = {}

    def along_the_way(self, figures: Floats) -> Floats:
        """For each hex, the sum of a figure over the last sixteen that are entered on the way to it."""
        total = figures.copy()
        total[0] = 0
        # Each pass doubles the length of way that a total covers.
        for back in self._ancestors:
            total += total.take(back)
        return total

    def distances_to(self, goal: int) -> Ints:
        ruler = self._map_cache.ruler
        dq = ruler.q.take(self._cell_array) - ruler.q[goal]
        dr = ruler.r.take(self._cell_array) - ruler.r[goal]
        distances: Ints = axial_length(dq, dr)
        return distances

    def _costs_to(self, goal: int, slack: int) -> Ints:
        """The points from each hex to within `slack` hexes of a goal, as the crow flies if no route leads there."""
        # A written order binds a unit to the plain shortest way, mines or no.
        shun_mines = not self._map_cache.settings.written_orders
        costs = self._map_cache.terrain.costs_to(self._mobility, goal, shun_mines).take(self._cell_array)
        has_route = costs[0] < UNREACHABLE
        if has_route and not slack:
            return costs
        distances = self.distances_to(goal)
        if not has_route:
            costs = distances * OPEN_HEX
        return np.where(distances <= slack, 0, np.maximum(costs - slack, 1))

    def march(self, goal: int, slack: int) -> March:
        """How far it is to within `slack` hexes of a goal, and how much nearer each hex is."""
        march = self._marches.get((goal, slack))
        if march is None:
            costs = self._costs_to(goal, slack)
            to_go = int(costs[0])
            march = March(to_go, float(to_go) - costs)
            if len(self._marches) >= _MOST_GOALS:
                self._marches.clear()
            self._marches[goal, slack] = march
        return march


def _over_bare_map(map_cache: MapCache, mobility: Mobility, cell: int, speed: int, points: int, fresh: bool) -> Reach:
    terrain = map_cache.terrain
    first_steps = [onward for onward, _ in terrain.network(mobility).steps(cell)] if fresh else []
    return Reach(map_cache, mobility, terrain.spread(mobility, cell, speed), points, first_steps)


def bare_reach(field: Battlefield, unit: TacticalUnit) -> Reach:
    """A unit's reach as if nobody stood in its way, and no works had changed."""
    map_cache = field.map_cache
    kept: Callable[[Mobility, int, int, int, bool], Reach] | None = map_cache.memo.get(bare_reach)
    if kept is None:
        kept = map_cache.remember(bare_reach, lru_cache(_MOST_KEPT)(partial(_over_bare_map, map_cache)))
    return kept(unit.mover.mobility, unit.cell, unit.mover.speed, unit.points, unit.fresh)


def true_reach(knowledge: TacticalKnowledge, unit: TacticalUnit) -> Reach:
    """A unit's reach round all that its side knows of, and as its written order allows."""
    router = knowledge.router(unit)
    first_steps = router.first_steps() if unit.fresh else ()
    return Reach(knowledge.field.map_cache, unit.mover.mobility, router.ways(), unit.points, first_steps)
