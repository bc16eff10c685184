"""Choosing the next order: one unit at a time, by the best score among its behaviours."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.computer.appraisal import FIRST, Appraisal
from engine.rules.tactical.computer.behaviours import BEHAVIOURS, stand_to
from engine.rules.tactical.computer.headquarters import direct_air, dispatch
from engine.rules.tactical.computer.skills import Skill
from engine.rules.tactical.orders import EndTurn, Rest
from engine.rules.tactical.view import TacticalView


def choose_order(view: TacticalView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """Guns go first if they have targets, and otherwise last. The fastest units go early, to find the enemy."""
    if decision.kind == "air":
        return direct_air(view, decision)
    if view.field.settings.written_orders and (written := dispatch(view, skill)):
        return written
    if not view.turn:
        return EndTurn(reason="It keeps to the designer's deployment.")
    in_contact = bool(view.picture.contacts)
    ready = [one for one in view.active if not one.resting and (one.points or (in_contact and one.mover.armour))]
    if not ready:
        return EndTurn(reason="Every unit has had its orders.")
    guns = 200 if any(view.is_spotted(enemy.cell) for enemy in view.picture.contacts.values()) else -200
    troop = max(ready, key=lambda troop: troop.mover.speed + 100 * troop.remounted + guns * (troop.indirect_range > 0))
    if skill.lapse and in_contact and dice.chance(skill.lapse):
        return Rest(unit=troop.id, reason="It hesitates.")
    unit, best, chosen = Appraisal(view, troop, skill), 0.0, None
    for behaviour in BEHAVIOURS if troop.points else (stand_to,):
        for score, order in behaviour(unit):
            if score >= FIRST / 2:
                return order
            score *= 1 + (skill.error and skill.error * (2 * dice.share() - 1))
            if score > best:
                best, chosen = score, order
    waiting = "It has nothing better to do." if unit.task.mobile else unit.task.reason
    return chosen or Rest(unit=troop.id, reason=waiting)
