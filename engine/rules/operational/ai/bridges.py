"""Blowing the bridges that the enemy would use, and mending or building those that the side needs."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import DIRECTIONS
from engine.play.orders import Order
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.schema.orders import Bridge, BridgeWork, Leg, March
from engine.rules.operational.state.step_costs import Hexside, hexside
from engine.rules.operational.state.units import Regiment

_ENEMY_IS_COMING = 4
"""A bridge is blown once the enemy, or his ground, is within this many hexes of its far end."""
_FARTHEST_PARTY = 3
"""From how many hexes away a unit goes to blow one."""
_BRIDGEHEAD = 2
"""A bridge is kept for friends who are across it and within this many hexes."""


class _Crossing(NamedTuple):
    """A bridge, from the end at which it would be blown."""

    cell: int
    direction: int
    across: int


class Demolitions:
    """Finds the bridges that the defenders should blow, and somebody to do it."""

    def __init__(self, assessment: Assessment) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._terrain = assessment.knowledge.terrain

    @cached_property
    def _on_supply_lines(self) -> set[Hexside]:
        return {hexside(*step) for line in self._knowledge.supply_lines() for step in pairwise(line)}

    def _gap_to_enemy(self, cell: int) -> int:
        """How far a cell is from the enemy or his ground, so long as that is near enough to matter."""
        cells, distances = self._terrain.within(cell, _ENEMY_IS_COMING)
        gaps = distances[self._knowledge.owners[cells] == 1 - self._knowledge.side]
        return int(gaps.min(initial=self._assessment.depth.item(cell)))

    def _is_needed(self, crossing: _Crossing) -> bool:
        """Whether the side's supply uses a bridge, or any of its units near it has to cross."""
        if hexside(crossing.cell, crossing.across) in self._on_supply_lines:
            return True
        distance = self._terrain.distance

        def is_across(cell: int) -> bool:
            return distance(cell, crossing.across) < distance(cell, crossing.cell)

        cells, distances = self._terrain.within(crossing.across, 2 * _FARTHEST_PARTY)
        for cell, gap in zip(cells.tolist(), distances.tolist(), strict=True):
            for regiment in self._knowledge.friends_at(cell):
                mission = self._assessment.missions.of(regiment)
                if is_across(cell) and gap <= _BRIDGEHEAD:
                    return True
                if regiment.fights and mission.posture in ("attack", "form_up", "exit") and is_across(mission.place):
                    return True
        return False

    def _should_go(self, crossing: _Crossing) -> bool:
        gap = self._gap_to_enemy(crossing.across)
        return gap <= _ENEMY_IS_COMING and gap < self._gap_to_enemy(crossing.cell) and not self._is_needed(crossing)

    def _crossings_near(self, regiment: Regiment, radius: int) -> Iterator[_Crossing]:
        """The whole bridges near a unit whose near ends are friendly and out of contact, the nearest first."""
        terrain = self._terrain
        cells, _ = terrain.within(regiment.cell, radius)
        for cell in cells[terrain.river_bank[cells]].tolist():
            if self._assessment.is_ours[cell] and self._assessment.depth[cell] > 1:
                for direction, across in enumerate(terrain.around(cell)):
                    if across >= 0 and terrain.bridge(cell, direction, self._knowledge.bridges):
                        yield _Crossing(cell, direction, across)

    def _can_be_spared(self, regiment: Regiment) -> bool:
        """Whether a unit may leave its hex to blow a bridge. Not from an objective, or from contact."""
        assessment = self._assessment
        if regiment.moved or regiment.skipped or not assessment.missions.may_move(regiment):
            return False
        is_garrison = (
            regiment.cell in assessment.objective_values and len(self._knowledge.friends_at(regiment.cell)) == 1
        )
        return not is_garrison and assessment.distance_to_enemy[regiment] > 1

    def _can_get_there_and_back(self, regiment: Regiment, cell: int) -> bool:
        knowledge = self._knowledge
        has_room = len(knowledge.friends_at(cell)) < knowledge.settings.movement.stacking
        return has_room and 2 * knowledge.reach(regiment).costs.get(cell, np.inf) <= regiment.ops

    def order_for(self, regiment: Regiment) -> Order | None:
        """Have a defender blow a bridge at which it stands, or go to one that is near."""
        if not regiment.has_action or regiment.demolition is None or regiment.afloat:
            return None
        if self._assessment.missions.of(regiment).is_offensive:
            return None
        for crossing in self._crossings_near(regiment, _FARTHEST_PARTY if self._can_be_spared(regiment) else 0):
            if not self._should_go(crossing):
                continue
            if crossing.cell != regiment.cell:
                if self._can_get_there_and_back(regiment, crossing.cell):
                    leg = Leg(unit=regiment.id, to=self._knowledge.grid.hex(crossing.cell))
                    return March(legs=(leg,), reason="It goes to blow a bridge before the enemy gets there.")
            elif self._knowledge.can_work_on_bridge(regiment, crossing.direction, "blow"):
                reason = "The enemy would use the bridge."
                return Bridge(unit=regiment.id, direction=crossing.direction, work="blow", reason=reason)
        return None


def bridging_order(assessment: Assessment, regiment: Regiment) -> Order | None:
    """Have engineers with an attack mend a bridge where they stand, or build one that leads to their goal."""
    knowledge = assessment.knowledge
    terrain = knowledge.terrain
    cell = regiment.cell
    mission = assessment.missions.of(regiment)
    if regiment.afloat or not terrain.river_bank[cell] or mission.posture not in ("attack", "form_up", "exit"):
        return None
    has_bridge = any(terrain.bridge(cell, direction, knowledge.bridges) for direction in DIRECTIONS)
    for direction, across in enumerate(terrain.around(cell)):
        if across < 0:
            continue
        leads_to_goal = terrain.distance(across, mission.place) < terrain.distance(cell, mission.place)
        works: list[BridgeWork] = ["repair", "build"] if leads_to_goal and not has_bridge else ["repair"]
        for work in works:
            if knowledge.can_work_on_bridge(regiment, direction, work):
                return Bridge(unit=regiment.id, direction=direction, work=work, reason="The advance needs a bridge.")
    return None
