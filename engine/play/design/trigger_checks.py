"""Problems with a scenario's triggers and variants."""

from collections.abc import Iterable, Iterator

from engine.edit.data_references import triggers_named_in_data
from engine.grid.hexes import Hex
from engine.model.bridges import has_bridge
from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import RIVERS
from engine.model.triggers import Condition, Happening, SimpleCondition, Trigger
from engine.play.design.checks import longest_game
from engine.play.staff import Staff


def trigger_problems(scenario: Scenario, schema: Schema, staff: Staff) -> Iterator[Problem]:
    """A problem for each trigger that uses what the rules lack, can never fire, or does nothing."""
    last_turn = longest_game(scenario, staff)
    triggers = scenario.triggers.values()
    obstacles = {trigger.id: _why_never_fires(scenario, trigger, last_turn) for trigger in triggers}
    can_fire = _reachable([trigger for trigger in triggers if not obstacles[trigger.id]])
    awaited = {id for trigger in triggers for id in _awaited(trigger.conditions())}
    awaited.update(goal.aim.trigger.trigger for goal in scenario.goals.values() if goal.aim.trigger)
    if triggers:
        awaited |= triggers_named_in_data(scenario, schema)
    for trigger in triggers:
        name = f"The trigger “{trigger.title}”"
        where = "triggers", trigger.id
        if lacking := _lacking(trigger, schema):
            message = f"{name} uses “{lacking[0]}”, which these rules lack."
            yield Problem("error", message, "Change it, or delete it.", *where, code="trigger")
        elif fault := _why_useless(scenario, trigger):
            yield Problem("warning", f"{name} {fault}.", "Change it, or delete it.", *where, code="trigger")
        elif trigger.id not in can_fire:
            reason = obstacles[trigger.id] or "it waits for a trigger that never fires"
            message = f"{name} can never fire: {reason}."
            yield Problem("warning", message, "Change it, or delete it.", *where, code="trigger")
        elif not trigger.then and trigger.id not in awaited:
            message = f"{name} does nothing."
            yield Problem("warning", message, "Give it an effect, or delete it.", *where, code="trigger")
    for variant in scenario.variants.values():
        name = f"The variant “{variant.title}”"
        if lacking := _lacking(variant, schema):
            message = f"{name} uses “{lacking[0]}”, which these rules lack."
            yield Problem("error", message, "Change it, or delete it.", "variants", variant.id)
        elif fault := _why_useless(scenario, variant):
            yield Problem("warning", f"{name} {fault}.", "Change it, or delete it.", "variants", variant.id)


def _why_useless(scenario: Scenario, happening: Happening) -> str | None:
    """Why one of the effects of a trigger or a variant would do nothing, or None."""
    board = scenario.board
    if not scenario.points_count and any(effect.choice and effect.choice.price for effect in happening.then):
        return "asks a price that costs nothing, since no goal is to lead on points"
    for effect in happening.effects():
        if effect.terrain and not effect.terrain.hexes(board):
            return "changes the terrain of no hex"
        if bridge := effect.bridge:
            if bridge.at is None:
                return "names no hex for its bridge"
            if bridge.at in board.grid and not has_bridge(board, bridge.at):
                has_river = any(board.directions(river, bridge.at) for river in RIVERS)
                if bridge.to == "blown" or not has_river:
                    return f"finds no {'bridge' if bridge.to == 'blown' else 'river'} at hex {board.number(bridge.at)}"
    return None


def _why_never_holds(scenario: Scenario, condition: Condition, last_turn: int) -> str | None:
    """Why a condition can never hold, apart from waiting on other triggers, or None if it can."""
    if condition.turn and condition.turn.turn > last_turn:
        return f"it waits for turn {condition.turn.turn}, and the scenario ends on turn {last_turn}"
    if condition.chance and not condition.chance.percent:
        return "its chance is 0%"
    if place := condition.holds or condition.enters:
        zone = scenario.board.zones.get(place.zone or "")
        if not place.at and not (zone and zone.hexes):
            return "it names no hex, and no zone that has any"
    if condition.before and condition.before.turn <= 1:
        return "no turn comes before the first"
    force = condition.destroyed or condition.exited or condition.spotted or condition.near
    if force and not scenario.units_in(force, None):
        return "it names no unit, and no formation that has any"
    if condition.near and condition.near.at is None:
        return "it names no hex"
    if condition.blown and not _may_have_bridge(scenario, condition.blown.at):
        return "there is no bridge where it looks for one"
    if condition.counter and condition.counter.at_least > 0 and condition.counter.key not in _counters(scenario):
        return f"nothing adds to “{condition.counter.name}”"
    if condition.any_of == ():
        return "its “any of these” is empty"
    if not condition.kind:
        return "one of its conditions is unknown"
    return None


def _may_have_bridge(scenario: Scenario, at: Hex | None) -> bool:
    built = [effect.bridge.at for happening in scenario.happenings() for effect in happening.effects() if effect.bridge]
    return at is not None and at in scenario.board.grid and (has_bridge(scenario.board, at) or at in built)


def _counters(scenario: Scenario) -> set[str]:
    """The counters that something adds to."""
    return {effect.count.key for happening in scenario.happenings() for effect in happening.effects() if effect.count}


def _awaited(conditions: Iterable[SimpleCondition]) -> set[str]:
    """The triggers that some conditions wait for."""
    return {earlier.trigger for condition in conditions if (earlier := condition.fired or condition.after)}


def _why_never_fires(scenario: Scenario, trigger: Trigger, last_turn: int) -> str | None:
    """The first reason that any of a trigger's conditions can never hold, or None."""
    for condition in trigger.when:
        if reason := _why_never_holds(scenario, condition, last_turn):
            return reason
    return None


def _reachable(triggers: list[Trigger]) -> set[str]:
    """The ids of those of some triggers that wait only for others among them, and not in a circle."""
    awaited = {trigger.id: _awaited(trigger.when) for trigger in triggers}
    reached: set[str] = set()
    while True:
        ready = {id for id, others in awaited.items() if others <= reached}
        if ready == reached:
            return reached
        reached = ready


def _lacking(happening: Happening, schema: Schema) -> list[str]:
    """The conditions, effects and orders that a trigger or a variant uses and the rules do not have."""
    lacking = []
    if isinstance(happening, Trigger):
        kinds = [condition.kind for condition in happening.conditions()]
        lacking += [kind for kind in kinds if kind and kind not in schema.conditions]
    for effect in happening.effects():
        if effect.kind not in schema.effects:
            lacking.append(effect.kind or "an unknown effect")
    for effect in happening.effects():
        stance = effect.orders.orders.stance if effect.orders else None
        if stance and stance not in schema.stances:
            lacking.append(stance)
    return lacking
