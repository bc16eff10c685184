"""The rule `written_orders`: changing a unit's order, and the test that it must pass to adopt the new one."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.movement import occupy
from engine.rules.tactical.options import OrderTests
from engine.rules.tactical.troops import Troop, Written


def modifiers(rules: OrderTests, troop: Troop, relayed: bool) -> dict[str, int]:
    """The worst row that fits what the unit has done last turn and in this one, and whatever else applies."""
    moving, found = troop.moved or troop.moved_before, {}
    if troop.gun_fired or troop.gun_fired_before:
        found["firing"] = rules.moving_firing if moving else rules.halted_firing
    if troop.under_fire:
        found["under fire"] = rules.moving_under_fire if moving else rules.halted_under_fire
    if found:
        worst = min(found, key=lambda row: found[row])
        found = {f"{'moving' if moving else 'stationary'} and {worst}": found[worst]}
    else:
        found = (
            {"moving": rules.moving}
            if moving
            else {"engine off": rules.static}
            if troop.static
            else {"engine running": rules.halted}
        )
        if troop.quiet_turns and moving == troop.moved_before and not troop.volleys:
            found["quiet turns"] = min(troop.quiet_turns, rules.most_quiet)
    if relayed:
        found["relayed"] = rules.relayed
    if any(vehicle.aerial for vehicle in troop.damage):
        found["aerial"] = rules.aerial
    if any("radio_operator" in vehicle.dead for vehicle in troop.damage):
        found["no radio operator"] = rules.no_radio_operator
    return found


def needs(battle: Battle, troop: Troop) -> int:
    """The highest roll that passes. The lowest always does, and the highest never."""
    rules = battle.settings.order_tests
    total = battle.morale[troop.formation] + sum(modifiers(rules, troop, troop.id in battle.relays).values())
    return min(max(total, 1), rules.die - 1)


def send(battle: Battle, troop: Troop, written: Written) -> Iterator[Event]:
    """Before the first turn an order is simply written down. A leader that adopts one may then relay to its units."""
    facts = {"unit": troop.id, "at": battle.coordinates(troop.cell), "duty": written.duty}
    if not battle.turn:
        troop.written = written
        return
    rules, relayed = battle.settings.order_tests, troop.id in battle.relays
    most, roll = needs(battle, troop), battle.dice.roll(rules.die)
    test = {"morale": battle.morale[troop.formation], "modifiers": modifiers(rules, troop, relayed), "needs": most}
    yield battle.private(
        "dispatch", facts | test | {"roll": roll, "passed": roll <= most}, to=battle.audience(troop.side)
    )
    if relayed:
        battle.relays.remove(troop.id)
    else:
        battle.changes[troop.side] += 1
    if roll <= most:
        troop.written = written
        yield from occupy(battle, troop)
        leader, *led = battle.formations()[troop.formation]
        battle.relays += [one.id for one in led if troop is leader and not relayed and one.id not in battle.relays]
