"""The rule `written_orders`: changing a unit's order, and the test that it must pass to adopt the new one."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.mechanics.movement import occupy
from engine.rules.tactical.schema.events import DispatchFacts
from engine.rules.tactical.schema.options import OrderTests
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit, WrittenOrder


def _activity_modifiers(rules: OrderTests, unit: TacticalUnit) -> dict[str, int]:
    """The worst row that fits what a unit has done last turn and in this one, with any bonus for quiet turns."""
    moving = unit.moved or unit.moved_before
    in_action = {}
    if unit.gun_fired or unit.gun_fired_before:
        in_action["firing"] = rules.moving_firing if moving else rules.halted_firing
    if unit.under_fire:
        in_action["under fire"] = rules.moving_under_fire if moving else rules.halted_under_fire
    if in_action:
        worst = min(in_action, key=lambda row: in_action[row])
        motion = "moving" if moving else "stationary"
        return {f"{motion} and {worst}": in_action[worst]}
    if moving:
        found = {"moving": rules.moving}
    elif unit.static:
        found = {"engine off": rules.static}
    else:
        found = {"engine running": rules.halted}
    if unit.quiet_turns and moving == unit.moved_before and not unit.volleys:
        found["quiet turns"] = min(unit.quiet_turns, rules.most_quiet)
    return found


def modifiers(rules: OrderTests, unit: TacticalUnit, relayed: bool) -> dict[str, int]:
    """All that is added to a unit's morale in its test, by cause."""
    found = _activity_modifiers(rules, unit)
    if unit.morale_bonus:
        found["leader"] = unit.morale_bonus
    if relayed:
        found["relayed"] = rules.relayed
    if any(vehicle.aerial for vehicle in unit.damage):
        found["aerial"] = rules.aerial
    if any("radio_operator" in vehicle.dead for vehicle in unit.damage):
        found["no radio operator"] = rules.no_radio_operator
    return found


def highest_pass(state: TacticalState, unit: TacticalUnit) -> int:
    """The highest roll that passes a unit's test. The die's lowest always does, and its highest never."""
    rules = state.settings.order_tests
    total = state.morale[unit.formation] + sum(modifiers(rules, unit, unit.id in state.relays).values())
    return min(max(total, 1), rules.die - 1)


def send(state: TacticalState, unit: TacticalUnit, written: WrittenOrder) -> Iterator[Event]:
    """Send a unit a new order. Before the first turn it is simply written down, and later the unit must test.

    A leader that adopts one may then relay orders to its formation.
    """
    if not state.turn:
        unit.written = written
        return
    rules = state.settings.order_tests
    relayed = unit.id in state.relays
    needs = highest_pass(state, unit)
    roll = state.dice.roll(rules.die)
    passed = roll <= needs
    facts = DispatchFacts(
        **state.unit_facts(unit),
        duty=written.duty,
        morale=state.morale[unit.formation],
        modifiers=modifiers(rules, unit, relayed),
        needs=needs,
        roll=roll,
        passed=passed,
    )
    yield state.secret("dispatch", facts, unit.side)
    if relayed:
        state.relays.remove(unit.id)
    else:
        state.order_changes[unit.side] += 1
    if not passed:
        return
    unit.written = written
    yield from occupy(state, unit)
    leader, *followers = state.members[unit.formation]
    if unit is leader and not relayed:
        state.relays += [follower.id for follower in followers if follower.id not in state.relays]
