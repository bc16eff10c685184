"""The computer's next order: any exits and invasion, travel, attacks, aircraft, and then special operations."""

from collections import Counter

from engine.model.words import counted
from engine.play.commander.plan import Plan
from engine.play.kernel.leaving import Leave
from engine.play.orders import Order
from engine.rules.theater.ai import goals, high_command
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.marching import MovePlanner
from engine.rules.theater.ai.skills import Skill, with_competence
from engine.rules.theater.ai.tasks import tasks
from engine.rules.theater.schema.orders import Allot, Directive, EndTurn, Special
from engine.rules.theater.view.view import TheaterView


def _travel(assessment: Assessment, plan: Plan | None) -> Directive:
    """The seat's travel. Its reason is that of the most units that move."""
    travels = MovePlanner(assessment, tasks(assessment, plan), may_travel=True).travels()
    assignments = [plan.of(course.unit) for course in travels] if plan else []
    reasons = Counter(assignment.reason for assignment in assignments if assignment)
    reason = max(reasons, key=reasons.__getitem__, default="Its units are where it wants them.")
    return Directive(travels=travels, reason=reason)


def _plots(assessment: Assessment, plan: Plan | None) -> Directive:
    planner = MovePlanner(assessment, tasks(assessment, plan), may_travel=False)
    stances = planner.stances() if assessment.knowledge.settings.deployments else ()
    reason = "No attack would pay, so it rests those that it safely can."
    if planner.targets:
        places = counted(len(set(planner.targets.values())), "place")
        reason = f"It attacks in {places} with {counted(len(planner.targets), 'unit')}, and rests those that it can."
    return Directive(plots=planner.plots(), stances=stances, reason=reason)


def choose_order(view: TheaterView, skill: Skill) -> Order:
    """The next order of the deciding seat. It tells how far it has got from the kinds that it has given this turn."""
    knowledge = view.knowledge
    skill = with_competence(knowledge, skill)
    given = knowledge.orders_given
    settings = knowledge.settings
    for division in goals.departures(knowledge):
        if knowledge.may_leave(division):
            return Leave(unit=division.id, reason="Its goals take it off the map.")
    if not given and (invasion := high_command.invasion(knowledge, view.plan)):
        return invasion
    # Travel and plots are two directives, since travel can bring new enemies to light.
    directives = given.count(Directive.kind)
    if directives == 0:
        return _travel(Assessment(knowledge, skill), view.plan)
    if directives == 1:
        return _plots(Assessment(knowledge, skill), view.plan)
    if settings.air_campaign and Allot.kind not in given and knowledge.air_force:
        return high_command.allotment(knowledge, skill)
    if settings.special_operations and Special.kind not in given:
        return high_command.special_operations(knowledge, skill, view.plan)
    return EndTurn()
