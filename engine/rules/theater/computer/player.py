"""The computer's next order: any invasion, travel, attacks, aircraft, and then special operations."""

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.theater.computer import attacking, high_command
from engine.rules.theater.computer.marching import Marshal
from engine.rules.theater.computer.outlook import Outlook
from engine.rules.theater.computer.skills import Skill, tempered
from engine.rules.theater.orders import Allot, Directive, EndTurn, Special
from engine.rules.theater.war import War


def choose_order(war: War, skill: Skill, dice: Dice) -> Order:
    """It knows how far it has got from the kinds of order that it has given this turn."""
    skill = tempered(war, skill, war.now.side)
    outlook, given, settings = Outlook(war, skill), war.now.given, war.settings
    if not given and (order := high_command.invasion(outlook)):
        return order
    if Directive.kind not in given:
        return Marshal(outlook, skill, dice).march()
    if given.count(Directive.kind) == 1:
        return attacking.plan(outlook, skill, dice)
    if settings.air_campaign and Allot.kind not in given and war.air_force(outlook.side):
        return high_command.allotment(outlook, skill, dice)
    if settings.special_operations and skill.special and Special.kind not in given:
        return high_command.special_operations(outlook)
    return EndTurn()
