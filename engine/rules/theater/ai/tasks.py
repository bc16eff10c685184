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
_ELSEWHERE = 24
_SECTOR = 40
"""The MPs that a defender may go from a position that the designer named, from one of the commander's, and from where
it began if it was told only to defend."""
_URGENT = 10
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
    has_sector: bool = False
    """Whether it should go wherever there is ground to be won."""
    may_attack: bool = True
    may_move: bool = True
    is_urgent: bool = False
    """Whether it goes on, however tired it is."""


def _defence(assessment: Assessment, division: Division, assignment: Assignment) -> Task:
    """The task of holding a post of the front, a position that the designer named, a whole sector, or a place."""
    tether = assessment.skill.tether
    posts = dict(zip(assignment.units, assignment.sector, strict=False))
    if division.id in posts:
        return Task(posts[division.id], 2 * tether, slack=1, leash=_ELSEWHERE, holds_line=True)
    if assignment.job != "guard" or not assignment.orders:
        return Task(assignment.place, tether, _IN_PLACE, _ELSEWHERE, holds_line=assignment.task != "reserve")
    if assessment.knowledge.designers_orders(division.formation).last:
        return Task(assignment.place, tether, _IN_PLACE, _POSITION, holds_line=True)
    return Task(assignment.place, tether, _IN_PLACE, _SECTOR, has_sector=True)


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
        case "support" if assignment.orders == "guard":
            return Task(place, skill.tether, _IN_PLACE, has_sector=True)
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
