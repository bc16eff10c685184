"""The hexes that a unit can get to, with all about them that follows from the map alone. Most serve many games."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.grid.paths import UNREACHABLE, PathTree
from engine.rules.tactical.ai.ground import squares
from engine.rules.tactical.schema.equipment import Mobility
from engine.rules.tactical.state.battlefield import Battlefield, MapCache
from engine.rules.tactical.state.units import TacticalUnit

OPEN_HEX = 3
"""About what a step costs."""
_MOST_GOALS = 8
_MOST_KEPT = 3000


class Reach:
    """The unit's own hex comes first. A fresh unit also has its `first_steps`, whatever they cost."""

    __slots__ = (
        "_ground",
        "_jumps",
        "_marches",
        "_mobility",
        "cells",
        "cover",
        "exposure",
        "left",
        "places",
        "squares",
    )

    def __init__(
        self, ground: MapCache, mobility: Mobility, ways: PathTree, points: int, first_steps: Iterable[int]
    ) -> None:
        self._ground = ground
        self._mobility = mobility
        count = int(ways.costs.searchsorted(points, "right"))
        self.places: list[int] = ways.cells[:count].tolist()
        steep = [cell for cell in first_steps if cell not in self.places]
        self.places += steep
        self.cells = np.array(self.places)
        self.squares = squares(ground).take(self.places)
        self.cover: Floats = ground.terrain.columns["cover"].take(self.cells) / 100
        self.exposure = 1 - self.cover
        self.left = np.zeros(len(self.places))
        above = np.zeros(len(self.places), np.intp)
        """The points that it would have on arriving. Staying put counts as none."""
        self.left[1:count] = points - ways.costs[1:count]
        above[:count] = ways.before[:count]
        self._jumps: list[Ints] = []
        while len(self._jumps) < 4 and above.any():
            self._jumps.append(above)
            above = above.take(above)
        self._marches: dict[tuple[int, int], tuple[int, Floats]] = {}

    def along_the_way(self, figures: Floats) -> Floats:
        """For each hex, the sum over the last sixteen that are passed on the way to it."""
        total = figures.copy()
        total[0] = 0
        for above in self._jumps:
            total += total.take(above)
        return total

    def gaps(self, goal: int) -> Ints:
        q, r = self._ground.lines.axial
        gaps: Ints = axial_length(q.take(self.cells) - q[goal], r.take(self.cells) - r[goal])
        return gaps

    def march(self, goal: int, slack: int) -> tuple[int, Floats]:
        """The movement points to a goal, as the crow flies if no route leads there, and how many each hex saves."""
        if (known := self._marches.get((goal, slack))) is None:
            shun_mines = not self._ground.settings.written_orders
            costs = self._ground.terrain.costs_to(self._mobility, goal, shun_mines).take(self.cells)
            if slack or costs[0] >= UNREACHABLE:
                crow = self.gaps(goal)
                beyond = (costs if costs[0] < UNREACHABLE else crow * OPEN_HEX) - slack
                costs = np.where(crow <= slack, 0, np.maximum(beyond, 1))
            if len(self._marches) >= _MOST_GOALS:
                self._marches.clear()
            known = self._marches[goal, slack] = int(costs[0]), float(costs[0]) - costs
        return known


def _over_bare_map(ground: MapCache, mobility: Mobility, cell: int, speed: int, points: int, fresh: bool) -> Reach:
    first_steps = (onward for onward, _ in ground.terrain.network(mobility).steps(cell) if fresh)
    return Reach(ground, mobility, ground.terrain.spread(mobility, cell, speed), points, first_steps)


def bare_reach(field: Battlefield, unit: TacticalUnit) -> Reach:
    """As if nobody stood in its way."""
    ground = field.map_cache
    mover = unit.mover
    kept: Callable[[Mobility, int, int, int, bool], Reach] | None = ground.memo.get(bare_reach)
    if kept is None:
        kept = ground.memo[bare_reach] = lru_cache(_MOST_KEPT)(partial(_over_bare_map, ground))
    return kept(mover.mobility, unit.cell, mover.speed, unit.points, unit.fresh)
