"""The computer's next order: any invasion, travel, attacks, aircraft, and then special operations."""

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.theater.ai import attacking, high_command
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.marching import MovePlanner
from engine.rules.theater.ai.skills import Skill, tempered
from engine.rules.theater.schema.orders import Allot, Directive, EndTurn, Special
from engine.rules.theater.state.game_state import TheaterState


def choose_order(state: TheaterState, skill: Skill, dice: Dice) -> Order:
    """It knows how far it has got from the kinds of order that it has given this turn."""
    skill = tempered(state, skill, state.now.side)
    outlook = Assessment(state, skill)
    given = state.now.given
    settings = state.settings
    if not given and (order := high_command.invasion(outlook)):
        return order
    if Directive.kind not in given:
        return MovePlanner(outlook, skill, dice).march()
    if given.count(Directive.kind) == 1:
        return attacking.plan(outlook, skill, dice)
    if settings.air_campaign and Allot.kind not in given and state.air_force(outlook.side):
        return high_command.allotment(outlook, skill, dice)
    if settings.special_operations and skill.special and Special.kind not in given:
        return high_command.special_operations(outlook)
    return EndTurn()
