"""One unit's situation, as every behaviour is shown it."""

from collections.abc import Callable, Iterator
from math import prod

from engine.play.orders import Order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.tasks import task
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView

Proposal = tuple[float, Order]
"""An order, with about what it is worth in victory points."""
Behaviour = Callable[["Appraisal"], Iterator[Proposal]]

FIRST = 1e6
"""The score of a free action that must come before any other."""


class Appraisal:
    def __init__(self, view: TacticalView, unit: TacticalUnit, skill: Skill) -> None:
        self.view = view
        self.field = view.field
        self.unit = unit
        self.skill = skill
        self.gaps = view.field.lines.distances(unit.cell, view.picture.contacts.values())
        self.gap = min(self.gaps.values(), default=999)
        """The distance to the nearest known enemy."""
        self.task = task(view, unit, self.gap <= skill.vigilance)

    @property
    def is_attacking(self) -> bool:
        """Whether it is making for ground that the enemy has held from the start, and where he may lie hidden."""
        return self.task.seizes and bool(self.view.strongholds)

    @property
    def fighting_range(self) -> int:
        """How near to the enemy its passengers get out."""
        carrier = self.unit.carrier
        return max(self.unit.kit.direct_range, 2) + (0 if carrier and carrier.armour else round(self.skill.dismounting))

    def prize(self, cell: int) -> float:
        """What taking a hex is worth: little while it can be lost again, and at the end the whole swing in points."""
        view = self.view
        late = prod([view.turn / view.last_turn] * 6)
        return (
            view.prize(cell) * (self.skill.greed + min(late, 1) * self.skill.last_grab)
            if view.objectives.get(cell) is False
            else 0
        )
