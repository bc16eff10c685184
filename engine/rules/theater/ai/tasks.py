"""What the plan asks of each unit in this turn, in the terms by which its moves are weighed."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.play.commander.plan import Assignment, Plan
from engine.rules.theater.ai import garrisons
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_IN_PLACE = 6
"""The MPs from its place within which a unit has got there."""
_POSITION = 10
_SECTOR = 32
"""The MPs that a defender may go from a position that the designer named, and from any other place."""
_ON_THE_FRONT = 3
"""How many times more it matters to be at a post of the front, which leaves a gap otherwise."""
_URGENT = 4
"""What an MP's march is worth to a unit that must get somewhere."""


class Task(NamedTuple):
    """Where a unit should be, and how much that matters."""

    place: int
    pull: float
    """What it costs to end an MP too far from the place."""
    slack: int = 0
    """The MPs from the place that are near enough."""
    leash: int = FAR
    """Those beyond which it goes only in great need."""
    holds_line: bool = False
    """Whether it should cover the frontier where no friend does."""
    may_attack: bool = True
    may_move: bool = True
    is_urgent: bool = False
    """Whether it goes on, however tired it is."""


def _defence(assessment: Assessment, division: Division, assignment: Assignment) -> Task:
    sector = dict(zip(assignment.units, assignment.sector, strict=False))
    has_position = assessment.knowledge.designers_orders(division.formation).last and assignment.job == "guard"
    leash = _POSITION if has_position else _SECTOR
    if division.id in sector:
        return Task(sector[division.id], _ON_THE_FRONT * assessment.skill.tether, 1, leash, holds_line=True)
    return Task(assignment.place, assessment.skill.tether, _IN_PLACE, leash, holds_line=assignment.task != "reserve")


def _standing_still(assessment: Assessment, division: Division, assignment: Assignment) -> Task:
    """An attacker walks in if the enemy has gone, so one that the designer keeps still attacks only if it is fixed."""
    may_attack = assessment.knowledge.is_fixed(division) or not assignment.orders
    return Task(division.cell, 0, may_attack=may_attack, may_move=False)


def _task(assessment: Assessment, division: Division, assignment: Assignment) -> Task:
    skill = assessment.skill
    place = assignment.place
    match "stay" if assessment.knowledge.is_fixed(division) else assignment.task:
        case "stay":
            return _standing_still(assessment, division, assignment)
        case "exit":
            return Task(place, _URGENT, is_urgent=True)
        case "withdraw":
            return Task(place, _URGENT, may_attack=False, is_urgent=True)
        case "hold" | "screen" | "reserve":
            return _defence(assessment, division, assignment)
        case "march" if assignment.job in ("guard", "front") and not assignment.route:
            return _defence(assessment, division, assignment)
        case "form_up" | "support":
            return Task(place, skill.push, _IN_PLACE)
        case "support_by_fire":
            return Task(assignment.goal, skill.push, _IN_PLACE)
        case _:
            return Task(place, skill.push)


def tasks(assessment: Assessment, plan: Plan | None) -> Mapping[Division, Task]:
    """The task of each of the seat's units that the plan knows of. Any other stays where it is."""
    found = {}
    free = {}
    for division in assessment.knowledge.commanded_units:
        if plan and (assignment := plan.of(division.id)):
            found[division] = _task(assessment, division, assignment)
            if found[division].may_move:
                free[division] = assignment
    for division, cell in garrisons.called_up(assessment, free).items():
        if assessment.knowledge.owners[cell] == assessment.knowledge.side:
            found[division] = Task(cell, _URGENT, may_attack=False, is_urgent=True)
        else:
            found[division] = Task(cell, 2 * assessment.skill.push)
    return found
