"""Why an order of a kind that is on offer may not be given."""

from engine.play.orders import Order
from engine.rules.skirmish import capture, duels, movement, workshops
from engine.rules.skirmish.decisions import can_fire
from engine.rules.skirmish.orders import Announce, AnnounceAll, Capture, EndTurn, Fire, Move, Place, Repair, Return
from engine.rules.skirmish.war import Vehicle, War


def _unit_refusal(war: War, id: str) -> str | None:
    vehicle = war.vehicles.get(id)
    if vehicle is None or vehicle.division not in war.slots[war.turn.slot].divisions:
        return "It is not that unit's turn."
    return None if vehicle.status == "active" else "That unit is not in the field."


def _shot_refusal(war: War, vehicle: Vehicle, order: Fire | Capture) -> str | None:
    if vehicle.id not in war.turn.announced:
        return "It was not announced, or has fired already."
    if isinstance(order, Capture):
        return capture.refusal(war, vehicle)
    if (target := war.vehicles.get(order.target)) is None or target.status == "lost":
        return "There is no such enemy."
    engaged = "That enemy has been fired on already this turn." if duels.is_engaged(war, target) else None
    return duels.line_refusal(war, vehicle, target) or engaged


def refusal(war: War, order: Order) -> str | None:
    if isinstance(order, Move | Place | Fire | Capture) and (reason := _unit_refusal(war, order.unit)):
        return reason
    if isinstance(order, Announce | AnnounceAll | EndTurn) and movement.deserted(war) is not None:
        return "A captured headquarters must hold a unit before movement ends."
    match order:
        case Move():
            return movement.refusal(war, war.vehicles[order.unit], order.to)
        case Fire() | Capture():
            return _shot_refusal(war, war.vehicles[order.unit], order)
        case Place():
            reason = movement.setup_refusal(war.realm, war.ground, war.country, order.to)
            return reason or ("That space is taken." if war.grid.cell(order.to) in war.occupants else None)
        case Announce():
            reasons = (_unit_refusal(war, id) for id in order.units)
            return next(filter(None, reasons), None) if order.units else "Name the units that will fire."
        case AnnounceAll():
            return None if any(can_fire(war, one) for one in war.acting()) else "No unit has anything to fire on."
        case Repair():
            offered = [post.id for post in workshops.offers(war, war.casualties[0])]
            return None if order.depot in offered else "A damaged unit goes to the nearest free depot."
        case Return():
            vehicle = workshops.finished(war)
            legal = vehicle and order.to in map(war.grid.hex, workshops.exits(war, vehicle))
            return None if legal else "It comes out in one of the nearest free spaces."
    return None
