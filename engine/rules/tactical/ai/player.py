"""Choosing the next order: whose turn it is to be thought about, and what is decided for the whole force."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.ai.conduct import has_a_front, next_order
from engine.rules.tactical.ai.headquarters import direct_air, next_written_order
from engine.rules.tactical.ai.random_player import random_order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.orders import EndTurn
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView


def _may_act(unit: TacticalUnit) -> bool:
    """A unit with no points left may still have to choose its facing, unless it has turned to a target."""
    return unit.points > 0 or (not unit.volleys and has_a_front(unit))


def _gun(unit: TacticalUnit) -> bool:
    return unit.indirect_range > 0 and _may_act(unit)


def _unmounted(unit: TacticalUnit) -> bool:
    return not unit.indirect_range and not unit.mounted and _may_act(unit)


def _mounted(unit: TacticalUnit) -> bool:
    return unit.mounted and not unit.indirect_range and _may_act(unit)


def _next_unit(knowledge: TacticalKnowledge) -> TacticalUnit | None:
    """The unit to think about next, or None if all are done.

    Guns go first if they have targets, and otherwise last. The fastest units go early, to find the enemy, and those
    with passengers follow over ground that has been looked at.
    """
    if knowledge.spotted:
        return knowledge.fastest_active(_gun, _unmounted, _mounted)
    return knowledge.fastest_active(_unmounted, _mounted, _gun)


def choose_order(view: TacticalView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """The computer's answer to a decision, from only what its seat knows."""
    knowledge = view.knowledge
    if skill.at_random:
        return random_order(view.planner, decision, dice)
    if decision.kind == "air":
        return direct_air(knowledge, decision)
    plan = view.plan
    if plan and knowledge.field.settings.written_orders and (written := next_written_order(knowledge, plan, skill)):
        return written
    if not knowledge.turn:
        return EndTurn(reason="It keeps to the designer's deployment.")
    unit = _next_unit(knowledge)
    if plan is None or unit is None:
        return EndTurn(reason="Every unit has had its orders.")
    return next_order(Appraisal(view.planner, unit, plan, skill))
