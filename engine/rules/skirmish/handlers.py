"""For each kind of order, why it may be refused and how it is carried out. The decision says which are on offer."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.skirmish import capture, duels, movement, turns, workshops
from engine.rules.skirmish.decisions import can_fire
from engine.rules.skirmish.orders import (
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
from engine.rules.skirmish.war import Vehicle, War


def _unit_refusal(war: War, id: str) -> str | None:
    vehicle = war.vehicles.get(id)
    if vehicle is None or vehicle.division not in war.slots[war.now.slot].divisions:
        return "It is not that unit's turn."
    return None if vehicle.status == "active" else "That unit is not in the field."


def _set_down(war: War, kind: str, vehicle: Vehicle, at: Hex) -> Event:
    """Put a unit in a hex without driving there."""
    path = [war.coordinates(vehicle.cell), list(at)]
    war.put(vehicle, war.grid.cell(at))
    return war.about(kind, vehicle, {"path": path})


def _place_refusal(war: War, order: Place) -> str | None:
    if reason := _unit_refusal(war, order.unit) or movement.setup_refusal(war.realm, war.ground, war.country, order.to):
        return reason
    return "That space is taken." if war.grid.cell(order.to) in war.occupants else None


def _place(war: War, order: Place) -> Iterator[Event]:
    yield _set_down(war, order.kind, war.vehicles[order.unit], order.to)


def _return_refusal(war: War, order: Return) -> str | None:
    vehicle = workshops.finished(war)
    legal = vehicle and order.to in map(war.grid.hex, workshops.exits(war, vehicle))
    return None if legal else "It comes out in one of the nearest free spaces."


def _return(war: War, order: Return) -> Iterator[Event]:
    vehicle = workshops.finished(war)
    assert vehicle is not None
    yield _set_down(war, order.kind, vehicle, order.to)
    yield from turns.call_back(war)


def _move_refusal(war: War, order: Move) -> str | None:
    return _unit_refusal(war, order.unit) or movement.refusal(war, war.vehicles[order.unit], order.to)


def _move(war: War, order: Move) -> Iterator[Event]:
    return movement.move(war, war.vehicles[order.unit], order.to)


def _stop_moving_refusal(war: War, order: Order) -> str | None:
    """What is wrong with any order that ends a country's movement."""
    if movement.deserted(war) is not None:
        return "A captured headquarters must hold a unit before movement ends."
    return None


def _announce_refusal(war: War, order: Announce) -> str | None:
    if reason := _stop_moving_refusal(war, order):
        return reason
    for id in order.units:
        if reason := _unit_refusal(war, id):
            return reason
    return None if order.units else "Name the units that will fire."


def _announce_all_refusal(war: War, order: AnnounceAll) -> str | None:
    if reason := _stop_moving_refusal(war, order):
        return reason
    return None if any(can_fire(war, vehicle) for vehicle in war.acting()) else "No unit has anything to fire on."


def _open_fire(war: War, firers: list[Vehicle]) -> Iterator[Event]:
    war.now.phase = "fire"
    war.now.announced = [vehicle.id for vehicle in firers]
    hexes = [war.coordinates(vehicle.cell) for vehicle in firers]
    yield war.public("announce", {"country": war.country, "hexes": hexes})


def _announce(war: War, order: Announce) -> Iterator[Event]:
    return _open_fire(war, [vehicle for vehicle in war.acting() if vehicle.id in order.units])


def _announce_all(war: War, order: AnnounceAll) -> Iterator[Event]:
    return _open_fire(war, [vehicle for vehicle in war.acting() if can_fire(war, vehicle)])


def _firer_refusal(war: War, id: str) -> str | None:
    if reason := _unit_refusal(war, id):
        return reason
    return None if id in war.now.announced else "It was not announced, or has fired already."


def _fire_refusal(war: War, order: Fire) -> str | None:
    if reason := _firer_refusal(war, order.unit):
        return reason
    target = war.vehicles.get(order.target)
    if target is None or target.status == "lost":
        return "There is no such enemy."
    if reason := duels.line_refusal(war, war.vehicles[order.unit], target):
        return reason
    return "That enemy has been fired on already this turn." if duels.is_engaged(war, target) else None


def _fire(war: War, order: Fire) -> Iterator[Event]:
    yield from duels.fight(war, war.vehicles[order.unit], war.vehicles[order.target])
    yield from workshops.report(war)


def _capture_refusal(war: War, order: Capture) -> str | None:
    return _firer_refusal(war, order.unit) or capture.refusal(war, war.vehicles[order.unit])


def _capture(war: War, order: Capture) -> Iterator[Event]:
    return capture.capture(war, war.vehicles[order.unit])


def _repair_refusal(war: War, order: Repair) -> str | None:
    offered = [post.id for post in workshops.offers(war, war.casualties[0])]
    return None if order.depot in offered else "A damaged unit goes to the nearest free depot."


def _repair(war: War, order: Repair) -> Iterator[Event]:
    return workshops.admit(war, war.realm.posts[order.depot])


HANDLERS: dict[type[Order], Handler] = {
    Place: Handler(_place_refusal, _place),
    Ready: Handler(never_refused, lambda war, _: turns.confirm_setup(war)),
    Return: Handler(_return_refusal, _return),
    RequestMoves: Handler(never_refused, lambda war, _: movement.request_moves(war)),
    Move: Handler(_move_refusal, _move),
    Announce: Handler(_announce_refusal, _announce),
    AnnounceAll: Handler(_announce_all_refusal, _announce_all),
    Fire: Handler(_fire_refusal, _fire),
    Capture: Handler(_capture_refusal, _capture),
    Repair: Handler(_repair_refusal, _repair),
    Rebuild: Handler(never_refused, lambda war, _: workshops.ask_for_yard(war)),
    Scrap: Handler(never_refused, lambda war, _: workshops.scrap(war)),
    Consent: Handler(never_refused, lambda war, order: workshops.consent(war, order.agree)),
    EndTurn: Handler(_stop_moving_refusal, lambda war, _: turns.end_turn(war)),
}


def refusal(war: War, order: Order) -> str | None:
    """Why an order of a kind that is on offer may not be given."""
    return HANDLERS[type(order)].refusal(war, order)
