"""Choosing the next order: one unit at a time, by the best score among its behaviours."""

from functools import lru_cache

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.ai.appraisal import FIRST, Appraisal
from engine.rules.tactical.ai.behaviours import behaviours
from engine.rules.tactical.ai.firing import shell
from engine.rules.tactical.ai.headquarters import direct_air, dispatch
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.schema.orders import EndTurn, Rest
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView


@lru_cache(maxsize=4096)
def _rest(unit: str, reason: str) -> Rest:
    return Rest(unit=unit, reason=reason)


def _next_up(view: TacticalView, in_contact: bool) -> TacticalUnit | None:
    """Guns go first if they have targets, and otherwise last. The fastest units go early, to find the enemy."""
    everybody, gunners = view.by_pace
    guns = (gunners, True)
    others = (everybody, False)
    for units, indirect in (guns, others) if gunners and view.has_spotted_enemy else (others, guns):
        for unit in units:
            if (unit.points or (in_contact and unit.mover.armour)) and bool(unit.indirect_range) == indirect:
                return unit
    return None


def choose_order(view: TacticalView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    if decision.kind == "air":
        return direct_air(view, decision)
    if view.field.settings.written_orders and (written := dispatch(view, skill)):
        return written
    if not view.turn:
        return EndTurn(reason="It keeps to the designer's deployment.")
    in_contact = bool(view.picture.contacts)
    if (troop := _next_up(view, in_contact)) is None:
        return EndTurn(reason="Every unit has had its orders.")
    if skill.lapse and in_contact and dice.chance(skill.lapse):
        return _rest(troop.id, "It hesitates.")
    unit = Appraisal(view, troop, skill)
    best = 0.0
    chosen = None
    for behaviour in behaviours(unit):
        for score, order in behaviour(unit):
            if score >= FIRST / 2:
                return order
            score *= 1 + (skill.error and skill.error * (2 * dice.share() - 1))
            if score > best:
                best = score
                chosen = order
        if chosen and behaviour is shell and not skill.second_thoughts and unit.gap > 1:
            break
    waiting = "It has nothing better to do." if unit.task.mobile else unit.task.reason
    return chosen or _rest(troop.id, waiting)
