"""For each kind of order, why it may be refused and how it is carried out."""

from collections.abc import Iterator, Sequence

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.play.kernel.leaving import ONLY_BY_EXIT, Leave, exit_refusal, record_exit
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.operational.mechanics import (
    assets,
    bridging,
    combat,
    movement,
    sea_transport,
    shelling,
    turns,
    unit_actions,
)
from engine.rules.operational.schema.orders import Act, Attack, Bridge, EndTurn, Lift, March, Move, Place, Sail, Shell
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.turn_state import Placement
from engine.rules.operational.state.units import Regiment


def _naming_refusal(state: OperationalState, units: Sequence[str], hexes: Sequence[Hex]) -> str | None:
    """What is wrong with the units or hexes that an order names, whatever it asks of them."""
    for id in units:
        regiment = state.regiments.get(id)
        if regiment is None or regiment.status != "active" or not state.commands(regiment.country):
            return "That is not one of your units on the map."
    if not all(at in state.grid for at in hexes):
        return "That hex is off the map."
    return None


def _regiments(state: OperationalState, units: Sequence[str]) -> list[Regiment]:
    return [state.regiments[id] for id in units]


def _move_refusal(state: OperationalState, order: Move) -> str | None:
    units = [order.unit, *order.company]
    if reason := _naming_refusal(state, units, [order.to]):
        return reason
    return movement.refusal(state, _regiments(state, units), state.grid.cell(order.to))


def _move(state: OperationalState, order: Move) -> Iterator[Event]:
    return movement.move(state, _regiments(state, [order.unit, *order.company]), state.grid.cell(order.to))


def _march_refusal(state: OperationalState, order: March) -> str | None:
    hexes = [leg.to for leg in order.legs]
    if order.aim:
        hexes.append(order.aim)
    units = [leg.unit for leg in order.legs]
    return _naming_refusal(state, units, hexes) or movement.fixed_refusal(state, _regiments(state, units))


def _march(state: OperationalState, order: March) -> Iterator[Event]:
    """Move each unit in turn. One that cannot make its move, or is afloat, gets the skip mark."""
    for leg in order.legs:
        regiment = state.regiments[leg.unit]
        goal = state.grid.cell(leg.to)
        yield from movement.move(state, [regiment], goal)
        if regiment.cell != goal or regiment.afloat:
            regiment.skipped = True
    if order.aim:
        state.now.aim = state.grid.cell(order.aim)
    if order.rest:
        for regiment in state.forces[state.now.side]:
            if state.commands(regiment.country):
                regiment.skipped = True


def _attack_refusal(state: OperationalState, order: Attack) -> str | None:
    if reason := _naming_refusal(state, order.units, [order.at]):
        return reason
    return combat.refusal(state, state.grid.cell(order.at), _regiments(state, order.units), order.support)


def _attack(state: OperationalState, order: Attack) -> Iterator[Event]:
    return combat.attack(state, state.grid.cell(order.at), _regiments(state, order.units), order.support)


def _act_refusal(state: OperationalState, order: Act) -> str | None:
    if reason := _naming_refusal(state, [order.unit], []):
        return reason
    return unit_actions.refusal(state, state.regiments[order.unit], order.deed)


def _act(state: OperationalState, order: Act) -> Iterator[Event]:
    return unit_actions.perform(state, state.regiments[order.unit], order.deed)


def _sail_refusal(state: OperationalState, order: Sail) -> str | None:
    if reason := _naming_refusal(state, [order.unit], [order.to]):
        return reason
    return sea_transport.refusal(state, state.regiments[order.unit], state.grid.cell(order.to))


def _sail(state: OperationalState, order: Sail) -> Iterator[Event]:
    return sea_transport.sail(state, state.regiments[order.unit], state.grid.cell(order.to))


def _bridge_refusal(state: OperationalState, order: Bridge) -> str | None:
    if reason := _naming_refusal(state, [order.unit], []):
        return reason
    return bridging.refusal(state, state.regiments[order.unit], order.direction, order.work)


def _bridge(state: OperationalState, order: Bridge) -> Iterator[Event]:
    return bridging.carry_out(state, state.regiments[order.unit], order.direction, order.work)


def _shell_refusal(state: OperationalState, order: Shell) -> str | None:
    if reason := _naming_refusal(state, [order.unit], [order.at]):
        return reason
    return shelling.refusal(state, state.regiments[order.unit], state.grid.cell(order.at), order.interdict)


def _shell(state: OperationalState, order: Shell) -> Iterator[Event]:
    fire = shelling.interdict if order.interdict else shelling.bombard
    return fire(state, state.regiments[order.unit], state.grid.cell(order.at))


def _asset_refusal(state: OperationalState, order: Place) -> str | None:
    """What is wrong with an order either to place an asset or to lift it."""
    if reason := _naming_refusal(state, [], [order.at]):
        return reason
    return None if state.commands(order.country) else "That is not your country."


def _place_refusal(state: OperationalState, order: Place) -> str | None:
    if reason := _asset_refusal(state, order):
        return reason
    return assets.refusal(state, order.country, order.asset, state.grid.cell(order.at))


def _place(state: OperationalState, order: Place) -> Iterator[Event]:
    yield assets.place(state, order.country, order.asset, state.grid.cell(order.at))


def _lift_refusal(state: OperationalState, order: Lift) -> str | None:
    if reason := _asset_refusal(state, order):
        return reason
    placed = Placement(order.country, order.asset, state.grid.cell(order.at)) in state.now.placed
    return None if placed else "None was placed there this turn."


def _lift(state: OperationalState, order: Lift) -> Iterator[Event]:
    yield assets.lift(state, order.country, order.asset, state.grid.cell(order.at))


def _leave_refusal(state: OperationalState, order: Leave) -> str | None:
    if reason := _naming_refusal(state, [order.unit], []):
        return reason
    return exit_refusal(state, state.regiments[order.unit]) if order.by_exit else ONLY_BY_EXIT


def _leave(state: OperationalState, order: Leave) -> Iterator[Event]:
    """Take a unit off the map. It costs no OPs and no action, and is no loss."""
    regiment = state.regiments[order.unit]
    event = record_exit(state, regiment, regiment.value)
    state.take_off(regiment, "exited")
    yield event


def _end_turn(state: OperationalState, order: EndTurn) -> Iterator[Event]:
    return turns.end_turn(state)


HANDLERS: dict[type[Order], Handler] = {
    Move: Handler(_move_refusal, _move),
    March: Handler(_march_refusal, _march),
    Attack: Handler(_attack_refusal, _attack),
    Act: Handler(_act_refusal, _act),
    Sail: Handler(_sail_refusal, _sail),
    Bridge: Handler(_bridge_refusal, _bridge),
    Shell: Handler(_shell_refusal, _shell),
    Place: Handler(_place_refusal, _place),
    Lift: Handler(_lift_refusal, _lift),
    Leave: Handler(_leave_refusal, _leave),
    EndTurn: Handler(never_refused, _end_turn),
}
