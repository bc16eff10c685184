"""The computer's next order: any exits and invasion, travel, attacks, aircraft, and then special operations."""

from engine.play.dice import Dice
from engine.play.kernel.leaving import Leave
from engine.play.orders import Decision, Order
from engine.rules.theater.ai import attacking, high_command
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.marching import MovePlanner
from engine.rules.theater.ai.skills import Skill, with_competence
from engine.rules.theater.schema.orders import Allot, Directive, EndTurn, Special
from engine.rules.theater.view.view import TheaterView


def choose_order(view: TheaterView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """The next order of the deciding seat. It tells how far it has got from the kinds that it has given this turn."""
    knowledge = view.knowledge
    skill = with_competence(knowledge, skill)
    assessment = Assessment(knowledge, skill)
    given = knowledge.orders_given
    settings = knowledge.settings
    for division in assessment.departures:
        if knowledge.may_leave(division):
            return Leave(unit=division.id, reason="Its goals take it off the map.")
    if not given and (invasion := high_command.invasion(assessment)):
        return invasion
    # Travel and plots are two directives, since travel can bring new enemies to light.
    directives = given.count(Directive.kind)
    if directives == 0:
        return MovePlanner(assessment, skill, dice).plan()
    if directives == 1:
        return attacking.plan(assessment, skill, dice)
    if settings.air_campaign and Allot.kind not in given and knowledge.air_force:
        return high_command.allotment(knowledge, skill, dice)
    if settings.special_operations and skill.special and Special.kind not in given:
        return high_command.special_operations(assessment)
    return EndTurn()
