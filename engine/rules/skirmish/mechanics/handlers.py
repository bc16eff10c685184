"""For each kind of order, why it may be refused and how it is carried out. The decision says which are on offer."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.play.kernel.leaving import ONLY_BY_EXIT, Leave
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.skirmish.mechanics import (
    capture,
    driving,
    duels,
    movement,
    objectives,
    reinforcements,
    repairs,
    spotting,
    turns,
)
from engine.rules.skirmish.mechanics.decisions import can_fire
from engine.rules.skirmish.schema.events import AnnounceFacts, PlaceFacts
from engine.rules.skirmish.schema.orders import (
    Announce,
    AnnounceAll,
    Capture,
    Consent,
    EndTurn,
    Fire,
    Move,
    Place,
    Ready,
    Rebuild,
    Repair,
    RequestMoves,
    Return,
    Scrap,
)
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def _unit_refusal(state: SkirmishState, id: str) -> str | None:
    vehicle = state.vehicles.get(id)
    if vehicle is None or vehicle.division not in state.slot.divisions:
        return "It is not that unit's turn."
    return None if vehicle.status == "active" else "That unit is not in the field."


def _set_down(state: SkirmishState, kind: str, vehicle: Vehicle, at: Hex) -> Event:
    """Put a unit in a hex without driving there."""
    path = [state.coordinates(vehicle.cell), list(at)]
    state.put(vehicle, state.grid.cell(at))
    return state.unit_event(kind, vehicle, PlaceFacts(unit=vehicle.id, path=path))


def _place_refusal(state: SkirmishState, order: Place) -> str | None:
    if reason := _unit_refusal(state, order.unit):
        return reason
    if reason := movement.setup_refusal(state.territories, state.ground, state.country, order.to):
        return reason
    return "That space is taken." if state.grid.cell(order.to) in state.occupants else None


def _place(state: SkirmishState, order: Place) -> Iterator[Event]:
    yield _set_down(state, order.kind, state.vehicles[order.unit], order.to)


def _return_refusal(state: SkirmishState, order: Return) -> str | None:
    vehicle = repairs.finished(state)
    if vehicle is None or order.to not in map(state.grid.hex, repairs.exits(state, vehicle)):
        return "It comes out in one of the nearest free spaces."
    return None


def _return(state: SkirmishState, order: Return) -> Iterator[Event]:
    vehicle = repairs.finished(state)
    assert vehicle is not None
    yield _set_down(state, order.kind, vehicle, order.to)
    yield from objectives.enter(state, vehicle, [vehicle.cell])
    yield from spotting.search(state, vehicle.side, [vehicle.cell])
    yield from turns.offer_returns(state)


def _move_refusal(state: SkirmishState, order: Move) -> str | None:
    return _unit_refusal(state, order.unit) or movement.refusal(state, state.vehicles[order.unit], order.to)


def _move(state: SkirmishState, order: Move) -> Iterator[Event]:
    return driving.move(state, state.vehicles[order.unit], order.to)


def _leave_refusal(state: SkirmishState, order: Leave) -> str | None:
    if not order.by_exit:
        return ONLY_BY_EXIT
    return _unit_refusal(state, order.unit) or reinforcements.leave_refusal(state, state.vehicles[order.unit])


def _leave(state: SkirmishState, order: Leave) -> Iterator[Event]:
    return reinforcements.leave(state, state.vehicles[order.unit])


def _stop_moving_refusal(state: SkirmishState, order: Order) -> str | None:
    """What is wrong with any order that ends a country's movement."""
    if movement.deserted_headquarters(state) is not None:
        return "A captured headquarters must hold a unit before movement ends."
    return None


def _announce_refusal(state: SkirmishState, order: Announce) -> str | None:
    if reason := _stop_moving_refusal(state, order):
        return reason
    for id in order.units:
        if reason := _unit_refusal(state, id):
            return reason
    return None if order.units else "Name the units that will fire."


def _announce_all_refusal(state: SkirmishState, order: AnnounceAll) -> str | None:
    if reason := _stop_moving_refusal(state, order):
        return reason
    return None if any(can_fire(state, vehicle) for vehicle in state.acting()) else "No unit has anything to fire on."


def _open_fire(state: SkirmishState, firers: list[Vehicle]) -> Iterator[Event]:
    state.now.phase = "fire"
    state.now.announced = [vehicle.id for vehicle in firers]
    hexes = [state.coordinates(vehicle.cell) for vehicle in firers]
    facts = AnnounceFacts(country=state.country, hexes=hexes)
    in_sight = [state.coordinates(vehicle.cell) for vehicle in firers if not state.is_hidden(vehicle)]
    if in_sight == hexes:
        yield state.public("announce", facts)
    else:
        seen = AnnounceFacts(country=state.country, hexes=in_sight)
        yield state.private("announce", facts, to=state.seats_with(state.side), others_see=seen)


def _announce(state: SkirmishState, order: Announce) -> Iterator[Event]:
    named = set(order.units)
    return _open_fire(state, [vehicle for vehicle in state.acting() if vehicle.id in named])


def _announce_all(state: SkirmishState, order: AnnounceAll) -> Iterator[Event]:
    return _open_fire(state, [vehicle for vehicle in state.acting() if can_fire(state, vehicle)])


def _firer_refusal(state: SkirmishState, id: str) -> str | None:
    if reason := _unit_refusal(state, id):
        return reason
    return None if id in state.now.announced else "It was not announced, or has fired already."


def _fire_refusal(state: SkirmishState, order: Fire) -> str | None:
    if reason := _firer_refusal(state, order.unit):
        return reason
    target = state.vehicles.get(order.target)
    if target is None or not target.is_on_map or state.known_occupant(target.cell, state.side) is None:
        return "There is no such enemy."
    if reason := duels.line_refusal(state, state.vehicles[order.unit], target):
        return reason
    return "That enemy has been fired on already this turn." if duels.is_engaged(state, target) else None


def _fire(state: SkirmishState, order: Fire) -> Iterator[Event]:
    yield from duels.fight(state, state.vehicles[order.unit], state.vehicles[order.target])
    yield from repairs.send_reports(state)


def _capture_refusal(state: SkirmishState, order: Capture) -> str | None:
    return _firer_refusal(state, order.unit) or capture.refusal(state, state.vehicles[order.unit])


def _capture(state: SkirmishState, order: Capture) -> Iterator[Event]:
    return capture.capture(state, state.vehicles[order.unit])


def _repair_refusal(state: SkirmishState, order: Repair) -> str | None:
    offered = [depot.id for depot in repairs.offers(state, state.casualties[0])]
    return None if order.depot in offered else "A damaged unit goes to the nearest free depot."


def _repair(state: SkirmishState, order: Repair) -> Iterator[Event]:
    return repairs.admit(state, state.territories.installations[order.depot])


HANDLERS: dict[type[Order], Handler] = {
    Place: Handler(_place_refusal, _place),
    Ready: Handler(never_refused, lambda state, _: turns.confirm_setup(state)),
    Return: Handler(_return_refusal, _return),
    RequestMoves: Handler(never_refused, lambda state, _: movement.request_moves(state)),
    Move: Handler(_move_refusal, _move),
    Leave: Handler(_leave_refusal, _leave),
    Announce: Handler(_announce_refusal, _announce),
    AnnounceAll: Handler(_announce_all_refusal, _announce_all),
    Fire: Handler(_fire_refusal, _fire),
    Capture: Handler(_capture_refusal, _capture),
    Repair: Handler(_repair_refusal, _repair),
    Rebuild: Handler(never_refused, lambda state, _: repairs.ask_for_yard(state)),
    Scrap: Handler(never_refused, lambda state, _: repairs.scrap(state)),
    Consent: Handler(never_refused, lambda state, order: repairs.consent(state, order.agree)),
    EndTurn: Handler(_stop_moving_refusal, lambda state, _: turns.end_turn(state)),
}


def refusal(state: SkirmishState, order: Order) -> str | None:
    """Why an order of a kind that is on offer may not be given."""
    return HANDLERS[type(order)].refusal(state, order)
