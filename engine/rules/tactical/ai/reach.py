"""The hexes that a unit can get to, with all about them that follows from the map alone. Most serve many games."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.grid.paths import UNREACHABLE, PathTree
from engine.rules.tactical.ai.duels import OPEN_HEX
from engine.rules.tactical.ai.ways import gait
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.equipment import Mobility, UnitType
from engine.rules.tactical.state.battlefield import Battlefield, MapCache
from engine.rules.tactical.state.terrain import Terrain
from engine.rules.tactical.state.units import TacticalUnit

_MOST_GOALS = 8
_MOST_KEPT = 3000
_DOUBLINGS = 4
"""`along_the_way` looks back over 2 to this power of hexes."""


class March(NamedTuple):
    """The way to a goal from a reach, in movement points."""

    to_go: int
    progress: Floats
    """How much of that each hex saves."""


class Exposure(NamedTuple):
    """The share of the enemy's fire that tells in each hex, beside open ground."""

    to_shots: Floats
    to_shells: Floats


def _exposures(terrain: Terrain, cells: Ints) -> tuple[Exposure, Exposure]:
    """Those of armour, and of everything else."""
    cover, front_cover, save, shelter = (
        terrain.columns[name].take(cells) / 100 for name in ("cover", "front_cover", "direct_save", "shelter")
    )
    hits = (1 - cover) * (1 - front_cover)
    return Exposure(hits, np.ones(len(cells))), Exposure(hits * (1 - save), 1 - shelter)


class Reach:
    """Hexes with a figure for each, the cheapest first. `first_steps` are there whatever they cost, and come last."""

    __slots__ = (
        "_ancestors", "_cell_array", "_gait", "_map_cache", "_marches", "cells", "costs", "for_armour", "for_others",
        "marks", "radius", "spent",
    )  # fmt: skip

    def __init__(
        self, map_cache: MapCache, mobility: Mobility, ways: PathTree, speed: int, first_steps: Iterable[int]
    ) -> None:
        self._map_cache = map_cache
        self._gait = gait(mobility, speed)
        affordable = len(ways.cells)
        self.cells: list[int] = ways.cells.tolist()
        self.cells += [cell for cell in first_steps if cell not in self.cells]
        self._cell_array = np.array(self.cells)
        self.marks: Ints = map_cache.ruler.mark_array.take(self._cell_array).astype(np.intp)
        self.radius = int(self.distances_to(self.cells[0]).max())
        """How far it is from the unit's hex to the furthest."""
        self.for_armour, self.for_others = _exposures(map_cache.terrain, self._cell_array)
        self.costs: Ints = np.full(len(self.cells), speed + 1)
        """What it costs to get to each. A first step that is too dear has one more than the unit's speed."""
        self.costs[:affordable] = ways.costs
        self.spent: Floats = np.square(self.costs / speed)
        """The share of a turn's points that each takes, squared."""
        self._ancestors: list[Ints] = []
        """The place of the hex that is 1, 2, 4… steps back along the way to each."""
        back = np.zeros(len(self.cells), np.intp)
        back[:affordable] = ways.before[:affordable]
        while len(self._ancestors) < _DOUBLINGS and back.any():
            self._ancestors.append(back)
            back = back.take(back)
        self._marches: dict[tuple[int, int], March] = {}

    def exposure(self, unit: TacticalUnit) -> Exposure:
        """How exposed a unit would be. It goes by its passengers, if they are on foot."""
        unit_type, _ = unit.fighting[-1]
        return self.for_armour if unit_type.armour else self.for_others

    def along_the_way(self, figures: Floats) -> Floats:
        """For each hex, the sum of a figure over the last sixteen that are entered on the way to it.

        The hexes are the last axis, so several rows can be summed at once.
        """
        total = figures.copy()
        total[..., 0] = 0
        # Each pass doubles the length of way that a total covers.
        for back in self._ancestors:
            total += total.take(back, axis=-1)
        return total

    def before(self, place: int) -> int:
        """The place of the hex from which another is entered."""
        return int(self._ancestors[0].item(place)) if self._ancestors else 0

    def distances_to(self, goal: int) -> Ints:
        ruler = self._map_cache.ruler
        dq = ruler.q.take(self._cell_array) - ruler.q[goal]
        dr = ruler.r.take(self._cell_array) - ruler.r[goal]
        distances: Ints = axial_length(dq, dr)
        return distances

    def _costs_to(self, goal: int, slack: int) -> Ints:
        """The points from each hex to within `slack` hexes of a goal, as the crow flies if no route leads there."""
        terrain = self._map_cache.terrain
        mobility, dearest = self._gait
        if self._map_cache.settings.written_orders:
            # A written order binds a unit to the plain shortest way, mines or no.
            costs = terrain.costs_to(mobility, goal).take(self._cell_array)
        else:
            costs = terrain.costs_to(mobility, goal, True, dearest).take(self._cell_array)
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


def _over_bare_map(map_cache: MapCache, mobility: Mobility, cell: int, speed: int) -> Reach:
    terrain = map_cache.terrain
    first_steps = [onward for onward, _ in terrain.network(mobility).steps(cell)]
    return Reach(map_cache, mobility, terrain.spread(mobility, cell, speed), speed, first_steps)


def bare_reach(field: Battlefield, mover: UnitType, cell: int) -> Reach:
    """A whole turn's reach from a cell, as if nobody stood in the way and no works had changed."""
    map_cache = field.map_cache
    kept: Callable[[Mobility, int, int], Reach] | None = map_cache.memo.get(bare_reach)
    if kept is None:
        kept = map_cache.remember(bare_reach, lru_cache(_MOST_KEPT)(partial(_over_bare_map, map_cache)))
    return kept(mover.mobility, cell, mover.speed)


def true_reach(knowledge: TacticalKnowledge, unit: TacticalUnit) -> Reach:
    """A unit's reach round all that its side knows of, and as its written order allows."""
    router = knowledge.router(unit)
    first_steps = router.first_steps() if unit.fresh else ()
    return Reach(knowledge.field.map_cache, unit.mover.mobility, router.ways(), unit.mover.speed, first_steps)
