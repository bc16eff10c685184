"""Why an order may not be given."""

from engine.grid.hexes import Hex
from engine.play.orders import Order
from engine.rules.operational import assets, bridging, combat, deeds, movement
from engine.rules.operational.battle import Battle
from engine.rules.operational.orders import Act, Attack, Bridge, Lift, March, Move, Place, Shell


def _named(order: Order) -> tuple[list[str], list[Hex]]:
    """The units and hexes that an order names."""
    match order:
        case Move():
            return [order.unit, *order.company], [order.to]
        case March():
            return [leg.unit for leg in order.legs], [leg.to for leg in order.legs] + ([order.aim] if order.aim else [])
        case Attack():
            return list(order.units), [order.at]
        case Shell():
            return [order.unit], [order.at]
        case Act() | Bridge():
            return [order.unit], []
    return [], [order.at] if isinstance(order, Place) else []


def refusal(battle: Battle, order: Order) -> str | None:
    ids, hexes = _named(order)
    units = [
        one
        for id in ids
        if (one := battle.regiments.get(id)) and battle.commands(one.country) and one.state == "active"
    ]
    if len(units) < len(ids):
        return "That is not one of your units on the map."
    if not all(at in battle.grid for at in hexes):
        return "That hex is off the map."
    cell = battle.grid.cell(hexes[0]) if hexes else -1
    match order:
        case Move():
            return movement.refusal(battle, units, cell)
        case Attack():
            return combat.refusal(battle, cell, units, order.support)
        case Act():
            return deeds.refusal(battle, units[0], order.deed)
        case Bridge():
            return bridging.refusal(battle, units[0], order.direction, order.work)
        case Shell():
            return assets.shelling_refusal(battle, units[0], cell, order.interdict)
        case Place() if not battle.commands(order.country):
            return "That is not your country."
        case Lift():
            return (
                None if [order.country, order.asset, cell] in battle.now.placed else "None was placed there this turn."
            )
        case Place():
            return assets.refusal(battle, order.country, order.asset, cell)
    return None
