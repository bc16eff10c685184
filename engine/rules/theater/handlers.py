"""For each kind of order, why it may be refused and how it is carried out."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.theater import air, campaigns, landings, politics, postures, raids, travel, turns
from engine.rules.theater.orders import (
    MISSIONS,
    Allot,
    Course,
    Deploy,
    Directive,
    EndGame,
    EndTurn,
    Invade,
    Plot,
    Special,
    Stance,
    Travel,
)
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


def _cells(war: War, course: Course) -> list[int]:
    return [war.grid.cell(at) for at in course.path]


def _travel_refusal(war: War, order: Travel) -> str | None:
    if reason := _unit_refusal(war, order):
        return reason
    if not order.path:
        return "It has no path."
    return travel.refusal(war, war.divisions[order.unit], war.grid.cell(order.path[0]))


def _travel(war: War, course: Course) -> Iterator[Event]:
    return travel.travel(war, war.divisions[course.unit], _cells(war, course))


def _plot_refusal(war: War, course: Course) -> str | None:
    return _unit_refusal(war, course) or travel.plot_refusal(war, war.divisions[course.unit], _cells(war, course))


def _plot(war: War, course: Course) -> None:
    """Set a unit's plot. In a directive, earlier moves may have made it impossible, and the old plot then stands."""
    division = war.divisions[course.unit]
    cells = tuple(_cells(war, course))
    if not travel.plot_refusal(war, division, cells):
        division.plot = cells


def _deploy(war: War, stance: Stance) -> None:
    postures.deploy(war.divisions[stance.unit], stance.deployments)


def _directive_refusal(war: War, order: Directive) -> str | None:
    parts: list[Course | Stance] = [*order.travels, *order.plots, *order.stances]
    for part in parts:
        if reason := _unit_refusal(war, part):
            return reason
    return None


def _direct(war: War, order: Directive) -> Iterator[Event]:
    for course in order.travels:
        yield from _travel(war, course)
    for course in order.plots:
        _plot(war, course)
    for stance in order.stances:
        _deploy(war, stance)


def _allot_refusal(war: War, order: Allot) -> str | None:
    if not war.settings.air_campaign:
        return "The computer allots aircraft in this game."
    for sortie in order.sorties:
        if (wing := war.wings.get(sortie.aircraft)) is None or wing.side != war.now.side:
            return "Those are not your aircraft."
        if reason := air.allotment_refusal(war, wing, sortie.numbers):
            return f"{war.scenario.lists['aircraft'][wing.id].title}: {reason}"
    return None


def _allot(war: War, order: Allot) -> None:
    for sortie in order.sorties:
        padded = [*sortie.numbers, *[0] * len(MISSIONS)]
        war.wings[sortie.aircraft].allotted = padded[: len(MISSIONS)]


def _special_refusal(war: War, order: Special) -> str | None:
    side = war.now.side
    if not war.settings.special_operations:
        return "Special operations are off in this game."
    if reason := raids.refusal(war, side, order.teams, order.salvos):
        return reason
    if order.reserve is None:
        return None
    division = war.divisions.get(order.reserve)
    if division is None or division.side != side or division.state != "reserve":
        return "That unit is not in your theater reserve."
    if order.campaign is not None:
        if order.campaign not in war.campaigns:
            return "There is no such campaign."
        return campaigns.refusal(war, side, order.campaign)
    if not order.at or order.at not in war.grid:
        return "Choose its landing hex."
    return landings.refusal(war, war.grid.cell(order.at))


def _special(war: War, order: Special) -> None:
    """Keep the order until the turn is resolved, without the fields that it does not use."""
    unused = {"reason"}
    if order.reserve is None:
        unused |= {"campaign", "at"}
    elif order.campaign:
        unused.add("at")
    war.now.special[war.now.side] = order.model_dump(mode="json", exclude=unused)


def _invade_refusal(war: War, order: Invade) -> str | None:
    return None if order.country in politics.invadable(war, war.now.side) else "You cannot invade that country."


def _invade(war: War, order: Invade) -> Iterator[Event]:
    return politics.invade(war, war.now.side, order.country)


def _end_game(war: War, order: EndGame) -> None:
    war.end("The game was ended early.")


def _end_turn(war: War, order: EndTurn) -> Iterator[Event]:
    return turns.end_orders(war)


HANDLERS: dict[type[Order], Handler] = {
    Travel: Handler(_travel_refusal, _travel),
    Plot: Handler(_plot_refusal, _plot),
    Deploy: Handler(_unit_refusal, _deploy),
    Directive: Handler(_directive_refusal, _direct),
    Allot: Handler(_allot_refusal, _allot),
    Special: Handler(_special_refusal, _special),
    Invade: Handler(_invade_refusal, _invade),
    EndGame: Handler(never_refused, _end_game),
    EndTurn: Handler(never_refused, _end_turn),
}
