"""What fighting and marching cost a unit, and what resting gives back."""

from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.state.units import FULL_READINESS

_LOSS_PER_RATIO = 0.003
"""About what share of its equipment a unit loses for each point of the ground ratio, with the artillery before it."""
_USUAL_TIREDNESS = 0.7
"""What a point of readiness is worth to a unit in the field, as a share of `Skill.freshness`."""
_CLOSING_TURNS = 6
"""The last turns, over which readiness and equipment lose their worth, since there is no later to save them for."""
_LAST_EQUIPMENT = 0.4
"""The share of its worth that equipment keeps to the end, since the loss of a whole sub-unit costs morale."""


class Wear:
    """Puts a worth on the readiness and equipment of an average line unit."""

    def __init__(self, assessment: Assessment) -> None:
        knowledge = assessment.knowledge
        skill = assessment.skill
        rules = knowledge.settings.combat
        self.future = min(max(knowledge.last_turn - knowledge.turn, 0) / _CLOSING_TURNS, 1)
        """How much the turns to come count, from 1 down to 0 in the last."""
        self._freshness = skill.freshness * self.future
        usual_point = self._freshness * _USUAL_TIREDNESS
        equipment = skill.equipment * max(self.future, _LAST_EQUIPMENT)
        self.of_combat = rules.fatigue * usual_point
        """What any combat costs, whatever the ratio."""
        self.of_ratio = _LOSS_PER_RATIO * equipment + rules.shock / 100 * usual_point
        """What each point of the ratio that it suffers costs."""

    def of_readiness(self, readiness: float, change: float) -> float:
        """What it is worth that a unit's readiness changes by so much. The last points that it has count most."""
        before = FULL_READINESS - readiness
        after = before - change if before > change else 0
        return (before * before - after * after) / FULL_READINESS * self._freshness
