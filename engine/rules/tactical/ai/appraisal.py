"""One unit's situation, as every behaviour is shown it."""

from collections.abc import Callable, Sequence
from math import inf, prod

from engine.play.orders import Order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.tasks import task_for
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.state.units import TacticalUnit

Proposal = tuple[float, Order]
"""An order, with about what it is worth in victory points."""

AT_ONCE = inf
"""The score of an order that is given without weighing any other."""

MOUNTING_MARGIN = 2
"""How much further than its fighting range the enemy must be for a unit to mount again."""

_FAR_OFF = 999
_LEAST_FIGHTING_RANGE = 2
_NAMED_OBJECTIVE = 0.2
"""The least that an objective which a goal names is taken to be worth, as a share of the side's force."""
_LATENESS_POWER = 6
"""The higher it is, the nearer to the end an objective starts to be worth its whole value."""


class Appraisal:
    """A unit with its task, and the enemies that are near enough to matter to it."""

    def __init__(self, planner: Planner, unit: TacticalUnit, skill: Skill) -> None:
        knowledge = planner.knowledge
        self.planner = planner
        self.knowledge = knowledge
        self.field = knowledge.field
        self.unit = unit
        self.skill = skill
        self.gaps = knowledge.enemies_near(unit.cell, self._radius_of_interest()) if knowledge.enemies else {}
        """Those enemies, each with its distance."""
        self.nearest_gap = min(self.gaps.values()) if self.gaps else _FAR_OFF
        self.task = task_for(knowledge, unit, threatened=self.nearest_gap <= skill.guard_range)

    def _radius_of_interest(self) -> int:
        """The furthest that any behaviour looks, so that a unit costs no more in a big battle than in a small one."""
        unit = self.unit
        if not unit.points:
            return max(self.field.horizon, self.skill.guard_range)
        # It weighs the enemy from every hex that it could move to, and a step costs at least a point.
        from_any_hex = max(unit.direct_range, self.knowledge.longest_enemy_range)
        if self.skill.cost_of_being_seen:
            from_any_hex = max(from_any_hex, self.field.unaided_radius)
        radius = max(unit.points + from_any_hex, unit.indirect_range, self.field.horizon, self.skill.guard_range)
        return max(radius, self.fighting_range + MOUNTING_MARGIN) if unit.carrier else radius

    @property
    def is_attacking(self) -> bool:
        """Whether it is making for ground that the enemy has held from the start, and where he may lie hidden."""
        return self.task.seizes and bool(self.knowledge.strongholds)

    @property
    def fighting_range(self) -> int:
        """How near to the enemy its passengers get out."""
        unit = self.unit
        weapons_range = max(unit.unit_type.direct_range, _LEAST_FIGHTING_RANGE)
        if unit.carrier and unit.carrier.armour:
            return weapons_range
        return weapons_range + self.skill.dismounting

    def capture_worth(self, cell: int) -> float:
        """What taking a hex is worth: little while it can be lost again, and at the end the whole swing in points."""
        knowledge = self.knowledge
        if cell not in knowledge.objectives or knowledge.objectives[cell]:
            return 0
        # Multiplying gives the same on every machine, where a power might not.
        lateness = prod([knowledge.turn / knowledge.last_turn] * _LATENESS_POWER)
        value: float = knowledge.objective_value(cell)
        if cell in knowledge.named_cells():
            value = max(value, knowledge.full_value * _NAMED_OBJECTIVE)
        return value * (self.skill.early_capture + min(lateness, 1) * self.skill.late_capture)


Behaviour = Callable[[Appraisal], Sequence[Proposal]]
