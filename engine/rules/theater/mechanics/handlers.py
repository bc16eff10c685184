"""For each kind of order, why it may be refused and how it is carried out."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.play.kernel.leaving import ONLY_BY_EXIT, Leave, exit_refusal, record_exit
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.theater.mechanics import air, campaigns, landings, politics, postures, raids, travel, turns
from engine.rules.theater.schema.orders import (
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
    padded,
)
from engine.rules.theater.state.game_state import TheaterState


def _unit_refusal(state: TheaterState, order: Course | Stance | Leave) -> str | None:
    """What is wrong with an order to one unit, apart from any path that it has."""
    division = state.divisions.get(order.unit)
    if division is None or division.status != "active" or not state.commands(division.country):
        return "That is not one of your units on the map."
    if isinstance(order, Leave):
        return exit_refusal(state, division) if order.by_exit else ONLY_BY_EXIT
    if isinstance(order, Course):
        return None if all(at in state.grid for at in order.path) else "That hex is off the map."
    if not state.settings.deployments:
        return "The computer sets deployments in this game."
    if len(order.deployments) != len(division.sub_units):
        return "Each sub-unit needs a deployment."
    return None


def _cells(state: TheaterState, course: Course) -> list[int]:
    return [state.grid.cell(at) for at in course.path]


def _travel_refusal(state: TheaterState, order: Travel) -> str | None:
    if reason := _unit_refusal(state, order):
        return reason
    if not order.path:
        return "It has no path."
    return travel.refusal(state, state.divisions[order.unit], state.grid.cell(order.path[0]))


def _travel(state: TheaterState, course: Course) -> Iterator[Event]:
    return travel.travel(state, state.divisions[course.unit], _cells(state, course))


def _plot_refusal(state: TheaterState, course: Course) -> str | None:
    if reason := _unit_refusal(state, course):
        return reason
    return travel.plot_refusal(state, state.divisions[course.unit], _cells(state, course))


def _plot(state: TheaterState, course: Course) -> None:
    """Set a unit's plot. In a directive, earlier moves may have made it impossible, and the old plot then stands."""
    division = state.divisions[course.unit]
    cells = tuple(_cells(state, course))
    if not travel.plot_refusal(state, division, cells):
        division.plot = cells


def _deploy(state: TheaterState, stance: Stance) -> None:
    postures.deploy(state.divisions[stance.unit], stance.deployments)


def _leave(state: TheaterState, order: Leave) -> Iterator[Event]:
    """Take a unit off the map. It costs no MPs, and is no loss."""
    division = state.divisions[order.unit]
    event = record_exit(state, division, division.exact_value)
    state.remove(division, "exited")
    yield event


def _directive_refusal(state: TheaterState, order: Directive) -> str | None:
    unit_orders: list[Course | Stance] = [*order.travels, *order.plots, *order.stances]
    for unit_order in unit_orders:
        if reason := _unit_refusal(state, unit_order):
            return reason
    return None


def _direct(state: TheaterState, order: Directive) -> Iterator[Event]:
    # Mines may destroy a unit that has more orders to come.
    for course in order.travels:
        if state.divisions[course.unit].living:
            yield from _travel(state, course)
    for course in order.plots:
        if state.divisions[course.unit].living:
            _plot(state, course)
    for stance in order.stances:
        _deploy(state, stance)


def _allot_refusal(state: TheaterState, order: Allot) -> str | None:
    if not state.settings.air_campaign:
        return "The computer allots aircraft in this game."
    for sortie in order.sorties:
        wing = state.wings.get(sortie.aircraft)
        if wing is None or wing.side != state.now.side:
            return "Those are not your aircraft."
        if reason := air.allotment_refusal(state, wing, sortie.numbers):
            return f"{state.scenario.lists['aircraft'][wing.id].title}: {reason}"
    return None


def _allot(state: TheaterState, order: Allot) -> None:
    for sortie in order.sorties:
        state.wings[sortie.aircraft].allotted = list(padded(sortie.numbers, len(MISSIONS)))


def _special_refusal(state: TheaterState, order: Special) -> str | None:
    side = state.now.side
    if not state.settings.special_operations:
        return "Special operations are off in this game."
    if reason := raids.refusal(state, side, order.teams, order.salvos):
        return reason
    if order.reserve is None:
        return None
    division = state.divisions.get(order.reserve)
    if division is None or division.side != side or division.status != "reserve":
        return "That unit is not in your theater reserve."
    if reason := state.special.fixed.refusal(division.formation):
        return reason
    if order.campaign is not None:
        if order.campaign not in state.campaigns:
            return "There is no such campaign."
        return campaigns.refusal(state, order.campaign)
    if not order.at or order.at not in state.grid:
        return "Choose its landing hex."
    return landings.refusal(state, division, state.grid.cell(order.at))


def _special(state: TheaterState, order: Special) -> None:
    """Keep the order until the turn is resolved, without the fields that it does not use."""
    unused = {"reason"}
    if order.reserve is None:
        unused |= {"campaign", "at"}
    elif order.campaign:
        unused.add("at")
    state.now.special[state.now.side] = order.model_dump(mode="json", exclude=unused)


def _invade_refusal(state: TheaterState, order: Invade) -> str | None:
    return None if order.country in politics.invadable(state, state.now.side) else "You cannot invade that country."


def _invade(state: TheaterState, order: Invade) -> Iterator[Event]:
    return politics.invade(state, state.now.side, order.country)


def _end_game(state: TheaterState, order: EndGame) -> None:
    state.end("The game was ended early.")


def _end_turn(state: TheaterState, order: EndTurn) -> Iterator[Event]:
    return turns.end_orders(state)


HANDLERS: dict[type[Order], Handler] = {
    Travel: Handler(_travel_refusal, _travel),
    Plot: Handler(_plot_refusal, _plot),
    Deploy: Handler(_unit_refusal, _deploy),
    Leave: Handler(_unit_refusal, _leave),
    Directive: Handler(_directive_refusal, _direct),
    Allot: Handler(_allot_refusal, _allot),
    Special: Handler(_special_refusal, _special),
    Invade: Handler(_invade_refusal, _invade),
    EndGame: Handler(never_refused, _end_game),
    EndTurn: Handler(never_refused, _end_turn),
}
