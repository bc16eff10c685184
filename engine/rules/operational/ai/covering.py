"""The hexes that should lie in a zone of control: the front, the lines of supply, and the ring of a pocket."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.operational.ai.assessment import FAR, Assessment
from engine.rules.operational.ai.layout import Layout
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.state.units import Regiment

_QUIET_FRONT = 0.4
"""How much a hex of the front counts while no enemy is known to be near it."""
_ATTACKERS_FRONT = 0.3
"""How much the front counts for a unit that is attacking, where the enemy is near."""
_GREAT_PRIZE = 200
"""The approaches to an objective of this value count fully."""
_JOINING = 0.5
"""What each covered hex beside it adds to the worth of covering one."""
_SOURCE = 4
"""How many hexes of a line of supply its source counts as."""
_OUTWEIGHED = 0.45
"""An enemy who has less than this share of the strength around him is worth encircling."""


class Cover:
    """What it is worth for a combat unit to stand in each cell, for the hexes that only it would cover there."""

    def __init__(self, assessment: Assessment, skill: Skill, layout: Layout) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._terrain = assessment.knowledge.terrain
        self._layout = layout
        self._defensive: dict[int, float] = {}
        self._offensive: dict[int, float] = {}
        """What covering each cell is worth to a unit that is defending, and to one that is attacking."""
        front = assessment.plan.front if assessment.plan else ()
        for cell in front:
            worth = skill.front * self._importance(cell)
            self._add([cell], worth, _ATTACKERS_FRONT * worth if assessment.depth[cell] < FAR else 0)
        for objective, value in assessment.objective_values.items():
            self._add(self._approaches(objective), skill.approaches * min(value, _GREAT_PRIZE) / _GREAT_PRIZE, 0)
        self._add(self._threatened_lines(), skill.supply_line, skill.supply_line)
        self._add(self._threatened_sources(), _SOURCE * skill.supply_line, _SOURCE * skill.supply_line)
        self._add(self._ways_out(), 0, skill.encirclement)
        self._posts = {near for cell in self._defensive for near in (cell, *self._terrain.beside(cell))}
        """The cells from which any of them can be covered."""

    def _add(self, cells: Iterable[int], defensive: float, offensive: float) -> None:
        for cell in dict.fromkeys(cells):
            self._defensive[cell] = self._defensive.get(cell, 0) + defensive
            self._offensive[cell] = self._offensive.get(cell, 0) + offensive

    def _importance(self, cell: int) -> float:
        """How much a hex of the front counts: fully near the enemy, less near his ground, and nothing in the rear."""
        if self._assessment.depth[cell] < FAR:
            return 1
        cells, _ = self._terrain.within(cell, FAR - 1)
        return _QUIET_FRONT if (self._knowledge.owners[cells] == 1 - self._knowledge.side).any() else 0

    def _approaches(self, objective: int) -> list[int]:
        """The hexes through which an enemy who is near would close on one of the side's objectives."""
        depth = self._assessment.depth
        if not self._assessment.is_ours[objective] or depth[objective] >= FAR:
            return []
        return [cell for cell in self._terrain.two_rings(objective) if depth[cell] <= depth[objective] + 1]

    def _threatened_lines(self) -> list[int]:
        """The hexes of its trucks' traces that the enemy could get to."""
        can_reach = self._assessment.threats.can_reach
        return [cell for line in self._knowledge.supply_lines() for cell in line if can_reach(cell)]

    def _threatened_sources(self) -> list[int]:
        assessment = self._assessment
        sources = [depot.cell for depot in self._knowledge.depots if depot.side == self._knowledge.side]
        return [cell for cell in sources if assessment.is_ours[cell] and assessment.threats.can_reach(cell)]

    def _ways_out(self) -> list[int]:
        """His own hexes around each enemy who is outweighed. Once all are covered, no supply gets through to him."""
        assessment = self._assessment
        outweighed = [
            unit.cell for unit in assessment.threats.attackers if assessment.enemy_share(unit.cell) < _OUTWEIGHED
        ]
        ring = [near for cell in outweighed for near, _ in self._terrain.approaches(cell)]
        return [cell for cell in ring if cell not in assessment.enemies and not assessment.is_ours[cell]]

    def worth(self, regiment: Regiment, cells: Iterable[int]) -> Floats:
        """The worth of each of some cells to a unit that has been lifted from the layout."""
        worths = self._offensive if self._assessment.missions.of(regiment).is_offensive else self._defensive
        covers = self._layout.covers

        beside = self._terrain.beside

        @cache
        def worth_of_covering(cell: int) -> float:
            if cell not in worths or covers(cell):
                return 0
            # One gap lets the enemy through, so a hex counts for more where it joins others that are covered.
            joins = sum(near in worths and covers(near) for near in beside(cell))
            return worths[cell] * (1 + _JOINING * min(joins, 2))

        def worth_of(post: int) -> float:
            return sum(map(worth_of_covering, (post, *beside(post))))

        return np.array([worth_of(cell) if cell in self._posts else 0.0 for cell in cells])
