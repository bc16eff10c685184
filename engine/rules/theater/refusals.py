"""Why an order may not be given."""

from engine.play.orders import Order
from engine.rules.theater import air, campaigns, landings, politics, raids, travel
from engine.rules.theater.orders import Allot, Course, Deploy, Directive, Invade, Plot, Special, Stance, Travel
from engine.rules.theater.war import War


def _unit_refusal(war: War, part: Course | Stance) -> str | None:
    """What is wrong with an order to one unit, wherever it stands."""
    division = war.divisions.get(part.unit)
    if division is None or division.state != "active" or not war.commands(division.country):
        return "That is not one of your units on the map."
    if isinstance(part, Course):
        return None if all(at in war.grid for at in part.path) else "That hex is off the map."
    if not war.settings.deployments:
        return "The computer sets deployments in this game."
    return None if len(part.deployments) == len(division.parts) else "Each sub-unit needs a deployment."


def _allot_refusal(war: War, order: Allot) -> str | None:
    if not war.settings.air_campaign:
        return "The computer allots aircraft in this game."
    for sortie in order.sorties:
        if (wing := war.wings.get(sortie.aircraft)) is None or wing.side != war.now.side:
            return "Those are not your aircraft."
        if reason := air.allotment_refusal(war, wing, sortie.numbers):
            return f"{war.scenario.lists['aircraft'][wing.id].title}: {reason}"
    return None


def _special_refusal(war: War, order: Special) -> str | None:
    if not war.settings.special_operations:
        return "Special operations are off in this game."
    if (reason := raids.refusal(war, war.now.side, order.teams, order.salvos)) or order.reserve is None:
        return reason
    if (division := war.divisions.get(order.reserve)) is None or (division.side, division.state) != (
        war.now.side,
        "reserve",
    ):
        return "That unit is not in your theater reserve."
    if order.campaign is not None:
        return (
            campaigns.refusal(war, war.now.side, order.campaign)
            if order.campaign in war.campaigns
            else "There is no such campaign."
        )
    return (
        landings.refusal(war, war.grid.cell(order.at))
        if order.at and order.at in war.grid
        else "Choose its landing hex."
    )


def refusal(war: War, order: Order) -> str | None:
    match order:
        case Travel() | Plot() | Deploy() if reason := _unit_refusal(war, order):
            return reason
        case Travel():
            return (
                travel.refusal(war, war.divisions[order.unit], war.grid.cell(order.path[0]))
                if order.path
                else "It has no path."
            )
        case Plot():
            return travel.plot_refusal(war, war.divisions[order.unit], list(map(war.grid.cell, order.path)))
        case Directive():
            parts: list[Course | Stance] = [*order.travels, *order.plots, *order.stances]
            return next(filter(None, (_unit_refusal(war, part) for part in parts)), None)
        case Allot():
            return _allot_refusal(war, order)
        case Special():
            return _special_refusal(war, order)
        case Invade() if order.country not in politics.invadable(war, war.now.side):
            return "You cannot invade that country."
    return None
