"""The rule `written_orders`: changing a unit's order, and the test that it must pass to adopt the new one."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.mechanics.movement import occupy
from engine.rules.tactical.schema.options import OrderTests
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit, Written


def modifiers(rules: OrderTests, unit: TacticalUnit, relayed: bool) -> dict[str, int]:
    """The worst row that fits what the unit has done last turn and in this one, and whatever else applies."""
    moving = unit.moved or unit.moved_before
    found = {}
    if unit.gun_fired or unit.gun_fired_before:
        found["firing"] = rules.moving_firing if moving else rules.halted_firing
    if unit.under_fire:
        found["under fire"] = rules.moving_under_fire if moving else rules.halted_under_fire
    if found:
        worst = min(found, key=lambda row: found[row])
        found = {f"{'moving' if moving else 'stationary'} and {worst}": found[worst]}
    else:
        found = (
            {"moving": rules.moving}
            if moving
            else {"engine off": rules.static}
            if unit.static
            else {"engine running": rules.halted}
        )
        if unit.quiet_turns and moving == unit.moved_before and not unit.volleys:
            found["quiet turns"] = min(unit.quiet_turns, rules.most_quiet)
    if relayed:
        found["relayed"] = rules.relayed
    if any(vehicle.aerial for vehicle in unit.damage):
        found["aerial"] = rules.aerial
    if any("radio_operator" in vehicle.dead for vehicle in unit.damage):
        found["no radio operator"] = rules.no_radio_operator
    return found


def needs(state: TacticalState, unit: TacticalUnit) -> int:
    """The highest roll that passes. The lowest always does, and the highest never."""
    rules = state.settings.order_tests
    total = state.morale[unit.formation] + sum(modifiers(rules, unit, unit.id in state.relays).values())
    return min(max(total, 1), rules.die - 1)


def send(state: TacticalState, unit: TacticalUnit, written: Written) -> Iterator[Event]:
    """Before the first turn an order is simply written down. A leader that adopts one may then relay to its units."""
    facts = {"unit": unit.id, "at": state.coordinates(unit.cell), "duty": written.duty}
    if not state.turn:
        unit.written = written
        return
    rules = state.settings.order_tests
    relayed = unit.id in state.relays
    most = needs(state, unit)
    roll = state.dice.roll(rules.die)
    test = {"morale": state.morale[unit.formation], "modifiers": modifiers(rules, unit, relayed), "needs": most}
    yield state.private("dispatch", facts | test | {"roll": roll, "passed": roll <= most}, to=state.audience(unit.side))
    if relayed:
        state.relays.remove(unit.id)
    else:
        state.changes[unit.side] += 1
    if roll <= most:
        unit.written = written
        yield from occupy(state, unit)
        leader, *led = state.formations()[unit.formation]
        state.relays += [one.id for one in led if unit is leader and not relayed and one.id not in state.relays]
