"""One unit's situation, as every behaviour is shown it."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from engine.play.commander.plan import Plan
from engine.play.orders import Order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.tasks import task_for
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.state.units import TacticalUnit

_FAR_OFF = 999
_LAST_TURNS = 2
_SPENT = 0.15
"""The chance that an enemy who seems to have fired all his volleys has a point left for one more."""
_NAMED_OBJECTIVE = 0.3
"""The least that an objective which a goal names is taken to be worth, as a share of the side's force."""
_LATENESS_POWER = 13
"""The higher it is, the nearer to the end an objective starts to be worth its whole value."""


class Proposal(NamedTuple):
    """An order, with about what it is worth in victory points."""

    score: float
    order: Order


class Appraisal:
    """A unit with its task, and the enemies that are near enough to matter to it."""

    __slots__ = (
        "acts_last", "field", "gaps", "in_view", "is_ending", "knowledge", "nearest_gap", "plan", "planner", "skill",
        "task", "unit",
    )  # fmt: skip

    def __init__(self, planner: Planner, unit: TacticalUnit, plan: Plan, skill: Skill) -> None:
        knowledge = planner.knowledge
        self.planner = planner
        self.knowledge = knowledge
        self.field = knowledge.field
        self.unit = unit
        self.plan = plan
        self.skill = skill
        self.acts_last = knowledge.acts_last
        self.is_ending = knowledge.turn > knowledge.last_turn - _LAST_TURNS
        """Whether it is so late that every unit looks for an objective to take or to guard."""
        self.task = task_for(knowledge, unit, plan.of(unit.id), skill)
        self.gaps = knowledge.enemies_near(unit.cell, self.field.horizon)
        """The contacts who matter in the hexes that it could get to, each with its distance."""
        self.nearest_gap = min(self.gaps.values()) if self.gaps else _FAR_OFF
        self.in_view = self.field.lines.in_the_clear(unit.cell, unit.flying, self.gaps) if self.gaps else []
        """Those of them to whom the ground leaves a clear line from the unit's hex."""

    def volleys_left(self, enemies: Iterable[TacticalUnit]) -> list[float]:
        """About how many volleys each of some enemies still has the points for in this turn."""
        seen = self.knowledge.volleys_seen
        # Until he has had his go, an enemy who is moving did so on the last turn's points.
        after_moving = self.skill.left_after_moving if self.acts_last else 1
        left = []
        for enemy in enemies:
            rate = enemy.weapons[0].weapon.rate if enemy.weapons else 0
            volleys = (rate * after_moving if enemy.moving else rate) - seen.get(enemy.id, 0)
            left.append(volleys if volleys > _SPENT else _SPENT)
        return left

    def deadline(self, cell: int) -> int:
        """The last turn in which it is any use to get to a place. A waypoint is taken to lead to the most urgent."""
        knowledge = self.knowledge
        if not knowledge.goals or not knowledge.deadlines:
            return knowledge.last_turn
        if cell in knowledge.objectives:
            return knowledge.deadlines.get(cell, knowledge.last_turn)
        return min(knowledge.deadlines.values())

    def objective_worth(self, cell: int) -> float:
        """What the objectives in a hex are worth to the side, for their points or for a goal."""
        knowledge = self.knowledge
        value = knowledge.objective_value(cell)
        if knowledge.goals and cell in knowledge.named_cells():
            return max(value, knowledge.full_value * _NAMED_OBJECTIVE)
        return value

    def standing_worth(self, cell: int) -> float:
        """What being in an objective is worth: little while it can change hands again, and at the end its swing."""
        knowledge = self.knowledge
        # Multiplying gives the same on every machine, where a power might not.
        lateness = prod([min(knowledge.turn / self.deadline(cell), 1)] * _LATENESS_POWER)
        return self.objective_worth(cell) * (self.skill.early_capture + lateness * self.skill.late_capture)

    def guarding_worth(self, cell: int) -> float:
        """What being the only guard of an objective is worth. Until the end, that is for the unit that is sent."""
        is_sent = cell == self.task.goal or self.is_ending
        return self.standing_worth(cell) * self.skill.garrison if is_sent else 0

    def capture_worth(self, cell: int) -> float:
        """What taking a hex is worth, which is nothing unless it is an objective that the side lacks."""
        return 0 if self.knowledge.objectives.get(cell, True) else self.standing_worth(cell)
