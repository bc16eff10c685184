"""Choosing the next order: one unit at a time, by the best score among its behaviours."""

from functools import lru_cache

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.ai.appraisal import AT_ONCE, Appraisal
from engine.rules.tactical.ai.behaviours import behaviours
from engine.rules.tactical.ai.firing import shell
from engine.rules.tactical.ai.headquarters import direct_air, next_written_order
from engine.rules.tactical.ai.random_player import random_order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.orders import EndTurn, Rest
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView


@lru_cache(maxsize=4096)
def _rest(unit: str, reason: str) -> Rest:
    """The order to rest. It is half of all orders, and one is slow to make, so they are kept."""
    return Rest(unit=unit, reason=reason)


def _gun_with_points(unit: TacticalUnit) -> bool:
    return unit.indirect_range > 0 and unit.points > 0


def _gun_with_points_or_armour(unit: TacticalUnit) -> bool:
    return unit.indirect_range > 0 and (unit.points > 0 or unit.mover.armour is not None)


def _other_with_points(unit: TacticalUnit) -> bool:
    return not unit.indirect_range and unit.points > 0


def _other_with_points_or_armour(unit: TacticalUnit) -> bool:
    return not unit.indirect_range and (unit.points > 0 or unit.mover.armour is not None)


def _next_unit(knowledge: TacticalKnowledge) -> TacticalUnit | None:
    """The unit to think about next, or None if all are done.

    Guns go first if they have targets, and otherwise last. The fastest units go early, to find the enemy. While he is
    in sight, armour that has no points left still has to choose its facing.
    """
    guns = _gun_with_points_or_armour if knowledge.enemies else _gun_with_points
    others = _other_with_points_or_armour if knowledge.enemies else _other_with_points
    if knowledge.has_spotted_enemy:
        return knowledge.fastest_active(guns) or knowledge.fastest_active(others)
    return knowledge.fastest_active(others) or knowledge.fastest_active(guns)


def _best_order(appraisal: Appraisal, dice: Dice) -> Order | None:
    """The proposal with the best score, or None if none is worth anything."""
    skill = appraisal.skill
    best_score = 0.0
    best = None
    for behaviour in behaviours(appraisal):
        for score, order in behaviour(appraisal):
            if score == AT_ONCE:
                return order
            if skill.error:
                score *= 1 + skill.error * (2 * dice.share() - 1)
            if score > best_score:
                best_score = score
                best = order
        # Shelling is the last kind of fire to be weighed, and what follows it is all movement.
        if behaviour is shell and best and not skill.second_thoughts and appraisal.nearest_gap > 1:
            break
    return best


def choose_order(view: TacticalView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """The computer's answer to a decision, from only what its seat knows."""
    knowledge = view.knowledge
    if skill.at_random:
        return random_order(view.planner, decision, dice)
    if decision.kind == "air":
        return direct_air(knowledge, decision)
    if knowledge.field.settings.written_orders and (written := next_written_order(knowledge, skill)):
        return written
    if not knowledge.turn:
        return EndTurn(reason="It keeps to the designer's deployment.")
    unit = _next_unit(knowledge)
    if unit is None:
        return EndTurn(reason="Every unit has had its orders.")
    if skill.hesitation and knowledge.enemies and dice.chance(skill.hesitation):
        return _rest(unit.id, "It hesitates.")
    appraisal = Appraisal(view.planner, unit, skill)
    order = _best_order(appraisal, dice)
    if order:
        return order
    task = appraisal.task
    return _rest(unit.id, "It has nothing better to do." if task.mobile else task.reason)
