"""Where a unit of the theater reserve should land: ahead of an attack that can relieve it, or in a point in danger."""

from collections import Counter

from engine.play.commander.plan import Plan
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.state.units import NEUTRAL, Division

_LINK_UP = 3
"""The hexes that an attack can be trusted to cover before a landing has starved."""
_FRESH = 50
"""The readiness that it needs for that."""
_WORTH_A_LANDING = 4
_ON_THE_WAY = 0.4
"""What it is worth to be an MP ahead of the attack."""
_DANGER_COST = 4
"""What it costs to land under a threat that equals the unit's own lethality."""


class LandingZones:
    """The cells in which a landing would serve a plan, each with its worth."""

    def __init__(self, assessment: Assessment, plan: Plan) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._friends = Counter(division.cell for division in self._knowledge.forces)
        self._ahead: dict[int, float] = {}
        for division in self._knowledge.forces:
            assignment = plan.of(division.id)
            is_fit = division.supplied and division.readiness >= _FRESH and not division.kind.supports
            if assignment and is_fit and assignment.job in ("attack", "march"):
                self._look_ahead(division, assignment.goal)

    def _look_ahead(self, division: Division, goal: int) -> None:
        """Add the enemy's cells that seem empty, and that lie a little ahead of an attacker on the way to its goal."""
        assessment = self._assessment
        knowledge = self._knowledge
        if assessment.steps_from_enemy_ground[division.cell] > 1:
            return
        mps = knowledge.mps_to(goal)
        cells, _ = knowledge.terrain.within(division.cell, _LINK_UP)
        for cell in cells[knowledge.terrain.land[cells] & (mps[cells] < mps[division.cell])].tolist():
            is_held = cell in assessment.enemies or cell in assessment.unseen_garrisons
            if knowledge.owners[cell] not in (knowledge.side, NEUTRAL) and not is_held:
                worth = assessment.hex_values.item(cell) + _ON_THE_WAY * (mps.item(division.cell) - mps.item(cell))
                self._ahead[cell] = max(self._ahead.get(cell, 0), worth)

    def _in_danger(self) -> dict[int, float]:
        """The side's key points that are in supply, with room, and under more threat than their garrisons can meet."""
        assessment = self._assessment
        knowledge = self._knowledge
        points = {}
        for cell in assessment.key_cells:
            has_room = self._friends[cell] < knowledge.settings.movement.stacking
            is_outmatched = assessment.threat[cell] > self._friends[cell] * assessment.usual_lethality
            if has_room and is_outmatched and knowledge.supply_nets[knowledge.side, cell]:
                points[cell] = assessment.hex_values.item(cell)
        return points

    def best_for(self, division: Division) -> int | None:
        """Where a unit would best land, if anywhere is worth it."""
        knowledge = self._knowledge
        lethality = max(division.paper_strength.lethality, 1)
        threat = self._assessment.threat
        worths = {cell: worth - _DANGER_COST * threat.item(cell) / lethality for cell, worth in self._ahead.items()}
        worths |= self._in_danger()
        barred = set(knowledge.barred_cells(division))
        is_marine = division.kind.role == "marine"
        cells = [cell for cell in worths if cell not in barred and (knowledge.terrain.coast[cell] or not is_marine)]
        best = max(cells, key=worths.__getitem__, default=None)
        return best if best is not None and worths[best] >= _WORTH_A_LANDING else None
