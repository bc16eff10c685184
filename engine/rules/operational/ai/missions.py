"""What each unit is about in this turn: the commander's task for it, in the terms of these rules."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from engine.play.commander.plan import Assignment, Plan, Task
from engine.play.kernel.exit_planner import Departure
from engine.rules.operational.ai import goals
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.state.units import Regiment

Posture = Literal["attack", "form_up", "march", "hold", "reserve", "withdraw", "exit", "stay"]

_POSTURES: dict[Task, Posture] = {
    "march": "march",
    "form_up": "form_up",
    "assault": "attack",
    "support_by_fire": "attack",
    "support": "hold",
    "screen": "hold",
    "hold": "hold",
    "reserve": "reserve",
    "counterattack": "attack",
    "withdraw": "withdraw",
    "exit": "exit",
    "hunt": "attack",
    "stay": "stay",
}
_FEWEST_FOR_A_RESERVE = 3
"""A formation that is ordered to defend keeps a unit back if it has this many combat units."""


class Mission(NamedTuple):
    """How a unit is to fight, and the cell that it is to make for or stay near."""

    posture: Posture
    place: int

    @property
    def is_offensive(self) -> bool:
        return self.posture in ("attack", "form_up")


def _posture(assignment: Assignment) -> Posture:
    if assignment.task != "march":
        return _POSTURES[assignment.task]
    if assignment.job in ("attack", "pin", "march"):
        return "attack"
    # A defender that is short of its post, or has been pushed off it, holds as near to it as it can.
    return "march" if assignment.route else "hold"


class Missions:
    """The missions of a seat's units. One that has no assignment fights from where it is."""

    def __init__(self, knowledge: OperationalKnowledge, plan: Plan | None, units: Sequence[Regiment]) -> None:
        self._knowledge = knowledge
        self._plan = plan
        self._assignments = plan.assignments if plan else ()
        self._units = units
        self._missions: dict[Regiment, Mission] = {}

    def of(self, regiment: Regiment) -> Mission:
        if regiment not in self._missions:
            self._missions[regiment] = self._work_out(regiment)
        return self._missions[regiment]

    def may_move(self, regiment: Regiment) -> bool:
        return self.of(regiment).posture != "stay"

    def has_own_orders(self, regiment: Regiment) -> bool:
        """Whether the designer, rather than the commander, has said where a unit is to go."""
        assignment = self._assignment(regiment)
        return assignment is not None and bool(assignment.orders)

    @cached_property
    def departures(self) -> Mapping[Regiment, Departure]:
        """The units that are making for an exit. No more go once enough have left."""
        return goals.departures(self._knowledge, (unit for unit in self._units if not self._must_stay(unit)))

    def _assignment(self, regiment: Regiment) -> Assignment | None:
        return self._plan.of(regiment.id) if self._plan else None

    def _must_stay(self, regiment: Regiment) -> bool:
        assignment = self._assignment(regiment)
        return assignment is None or assignment.task == "stay" or goals.is_held_back(self._knowledge, regiment)

    @cached_property
    def _attacked(self) -> set[int]:
        """The goals that combat units are attacking."""
        return {part.goal for part in self._assignments if _posture(part) in ("attack", "form_up")}

    @cached_property
    def _local_reserves(self) -> set[Regiment]:
        """The commander keeps no reserve out of formations that are ordered to defend, so each keeps its own.

        That is its best unit for a counterattack, if it has one that is better in attack than in defence.
        """
        defenders: dict[str, list[Regiment]] = {}
        for regiment in self._units:
            assignment = self._assignment(regiment)
            if regiment.fights and assignment and assignment.orders and _posture(assignment) == "hold":
                defenders.setdefault(regiment.formation, []).append(regiment)
        strongest = [
            max(units, key=lambda unit: unit.kind.attack[-1])
            for units in defenders.values()
            if len(units) >= _FEWEST_FOR_A_RESERVE
        ]
        return {unit for unit in strongest if unit.kind.attack[-1] > unit.kind.defence[-1]}

    def _place(self, regiment: Regiment, assignment: Assignment) -> int:
        if assignment.task == "support_by_fire":
            # Under these rules, only a unit that is next to the enemy can pin him.
            return assignment.goal
        if assignment.sector:
            return assignment.sector[assignment.units.index(regiment.id) % len(assignment.sector)]
        if assignment.orders == "guard":
            # Each unit of a formation that defends where it started keeps to its own ground.
            return self._knowledge.start_cell(regiment.id, assignment.place)
        return assignment.place

    def _work_out(self, regiment: Regiment) -> Mission:
        assignment = self._assignment(regiment)
        if assignment is None or self._must_stay(regiment):
            return Mission("stay", regiment.cell)
        if departure := self.departures.get(regiment):
            goes_round = assignment.task == "exit" and assignment.route
            return Mission("exit", assignment.place if goes_round else departure.cell)
        posture = _posture(assignment)
        if assignment.task == "support" and assignment.goal in self._attacked:
            posture = "attack"
        elif posture == "exit":
            posture = "hold"
        elif regiment in self._local_reserves:
            posture = "reserve"
        return Mission(posture, self._place(regiment, assignment))
