"""For each kind of order, why it may be refused and how it is carried out."""

from collections.abc import Iterator, Sequence

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.operational import assets, bridging, combat, deeds, movement, turns
from engine.rules.operational.battle import Battle
from engine.rules.operational.orders import Act, Attack, Bridge, EndTurn, Lift, March, Move, Place, Shell
from engine.rules.operational.regiments import Regiment


def _naming_refusal(battle: Battle, units: Sequence[str], hexes: Sequence[Hex]) -> str | None:
    """What is wrong with the units or hexes that an order names, whatever it asks of them."""
    for id in units:
        regiment = battle.regiments.get(id)
        if regiment is None or regiment.state != "active" or not battle.commands(regiment.country):
            return "That is not one of your units on the map."
    if not all(at in battle.grid for at in hexes):
        return "That hex is off the map."
    return None


def _regiments(battle: Battle, units: Sequence[str]) -> list[Regiment]:
    return [battle.regiments[id] for id in units]


def _move_refusal(battle: Battle, order: Move) -> str | None:
    units = [order.unit, *order.company]
    if reason := _naming_refusal(battle, units, [order.to]):
        return reason
    return movement.refusal(battle, _regiments(battle, units), battle.grid.cell(order.to))


def _move(battle: Battle, order: Move) -> Iterator[Event]:
    return movement.move(battle, _regiments(battle, [order.unit, *order.company]), battle.grid.cell(order.to))


def _march_refusal(battle: Battle, order: March) -> str | None:
    hexes = [leg.to for leg in order.legs]
    if order.aim:
        hexes.append(order.aim)
    return _naming_refusal(battle, [leg.unit for leg in order.legs], hexes)


def _march(battle: Battle, order: March) -> Iterator[Event]:
    """Move each unit in turn. One that cannot make its move gets the skip mark."""
    for leg in order.legs:
        regiment = battle.regiments[leg.unit]
        goal = battle.grid.cell(leg.to)
        yield from movement.move(battle, [regiment], goal)
        regiment.skipped |= regiment.cell != goal or regiment.afloat
    battle.now.aim = battle.grid.cell(order.aim) if order.aim else -1
    if order.rest:
        for regiment in battle.forces[battle.now.side]:
            regiment.skipped |= battle.commands(regiment.country)


def _attack_refusal(battle: Battle, order: Attack) -> str | None:
    if reason := _naming_refusal(battle, order.units, [order.at]):
        return reason
    return combat.refusal(battle, battle.grid.cell(order.at), _regiments(battle, order.units), order.support)


def _attack(battle: Battle, order: Attack) -> Iterator[Event]:
    return combat.attack(battle, battle.grid.cell(order.at), _regiments(battle, order.units), order.support)


def _act_refusal(battle: Battle, order: Act) -> str | None:
    if reason := _naming_refusal(battle, [order.unit], []):
        return reason
    return deeds.refusal(battle, battle.regiments[order.unit], order.deed)


def _act(battle: Battle, order: Act) -> Iterator[Event]:
    return deeds.perform(battle, battle.regiments[order.unit], order.deed)


def _bridge_refusal(battle: Battle, order: Bridge) -> str | None:
    if reason := _naming_refusal(battle, [order.unit], []):
        return reason
    return bridging.refusal(battle, battle.regiments[order.unit], order.direction, order.work)


def _bridge(battle: Battle, order: Bridge) -> Iterator[Event]:
    return bridging.carry_out(battle, battle.regiments[order.unit], order.direction, order.work)


def _shell_refusal(battle: Battle, order: Shell) -> str | None:
    if reason := _naming_refusal(battle, [order.unit], [order.at]):
        return reason
    return assets.shelling_refusal(battle, battle.regiments[order.unit], battle.grid.cell(order.at), order.interdict)


def _shell(battle: Battle, order: Shell) -> Iterator[Event]:
    return assets.shell(battle, battle.regiments[order.unit], battle.grid.cell(order.at), order.interdict)


def _asset_refusal(battle: Battle, order: Place) -> str | None:
    """What is wrong with an order either to place an asset or to lift it."""
    if reason := _naming_refusal(battle, [], [order.at]):
        return reason
    return None if battle.commands(order.country) else "That is not your country."


def _place_refusal(battle: Battle, order: Place) -> str | None:
    if reason := _asset_refusal(battle, order):
        return reason
    return assets.refusal(battle, order.country, order.asset, battle.grid.cell(order.at))


def _place(battle: Battle, order: Place) -> Iterator[Event]:
    yield assets.place(battle, order.country, order.asset, battle.grid.cell(order.at))


def _lift_refusal(battle: Battle, order: Lift) -> str | None:
    if reason := _asset_refusal(battle, order):
        return reason
    placed = [order.country, order.asset, battle.grid.cell(order.at)] in battle.now.placed
    return None if placed else "None was placed there this turn."


def _lift(battle: Battle, order: Lift) -> Iterator[Event]:
    yield assets.lift(battle, order.country, order.asset, battle.grid.cell(order.at))


def _end_turn(battle: Battle, order: EndTurn) -> Iterator[Event]:
    return turns.end_turn(battle)


HANDLERS: dict[type[Order], Handler] = {
    Move: Handler(_move_refusal, _move),
    March: Handler(_march_refusal, _march),
    Attack: Handler(_attack_refusal, _attack),
    Act: Handler(_act_refusal, _act),
    Bridge: Handler(_bridge_refusal, _bridge),
    Shell: Handler(_shell_refusal, _shell),
    Place: Handler(_place_refusal, _place),
    Lift: Handler(_lift_refusal, _lift),
    EndTurn: Handler(never_refused, _end_turn),
}
