"""What can be wrong with a theater scenario."""

from collections.abc import Iterator

from engine.model.problems import Problem
from engine.model.records import Marker
from engine.model.words import counted
from engine.rules.theater.schema.record_fields import CITY, COUNTRY, ROUTE
from engine.rules.theater.state import setup
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, SIDES, enemy_of

FRONT = "lay_out_front"
AIR = "raise_air_forces"
"""The ids of the two assistants, which are also the codes of the problems that they mend."""


def _equipment_problems(state: TheaterState) -> Iterator[Problem]:
    scenario = state.scenario
    for unit in scenario.units.values():
        if unit.id not in state.divisions and scenario.country_of(unit) in state.nations:
            message = f"{unit.title} has no equipment."
            yield Problem("error", message, "Give it a sub-unit that has some.", "units", unit.id)


def _supply_problems(state: TheaterState, side: int) -> Iterator[Problem]:
    name = state.scenario.sides[state.sides[side]].title
    cut_off = [division for division in state.forces(side) if not division.supplied]
    if cut_off and not any(source.side == side for source in state.sources):
        message = f"{name} has no supply source."
        yield Problem("warning", message, "Place one with the Markers tool.", "markers", code=FRONT)
        return
    # A small garrison may be meant to start cut off.
    large = [unit for unit in cut_off if unit.kind.role == "line" and unit.kind.size in ("division", "corps")]
    if large:
        message = f"{name} has {counted(len(large), 'division')} out of supply at the start."
        at = state.grid.hex(large[0].cell)
        yield Problem("warning", message, "Join its ground to a source.", "deployment", large[0].id, at)


def _air_problems(state: TheaterState, side: int) -> Iterator[Problem]:
    if state.air_force(enemy_of(side)) and not state.air_force(side):
        id = state.sides[side]
        message = f"{state.scenario.sides[id].title} has no aircraft, and its enemy has."
        yield Problem("warning", message, "Add some under Aircraft, in Forces.", "sides", id, code=AIR)


def _convoy_problems(state: TheaterState) -> Iterator[Problem]:
    for id, formation in state.scenario.formations.items():
        convoy = state.convoys.get(state.corps[id].convoy or "")
        if convoy is None:
            continue
        if formation.arrival is None:
            message = f"{formation.title} has a convoy, but is no reinforcement."
        elif convoy.side != state.scenario.side_of(formation):
            message = f"{formation.title} has a convoy, but that is not its side's."
        else:
            continue
        yield Problem("error", message, "Make it a reinforcement of the convoy's side.", "formations", id)


def _marker_error(marker: Marker, fault: str, remedy: str) -> Problem:
    return Problem("error", f"{marker.title} {fault}.", remedy, "markers", marker.id, marker.at)


def _marker_problems(state: TheaterState) -> Iterator[Problem]:
    land = state.terrain.land
    cities = {city.marker for city in state.cities}
    # Each route is listed from its marker, and then back.
    passable_routes = {route.marker for route in state.crossings[::2] if land[route.end]}
    for marker in state.scenario.markers.values():
        if marker.at not in state.grid:
            continue
        if not land[state.grid.cell(marker.at)]:
            yield _marker_error(marker, "is on impassable ground", "Move it.")
        elif marker.kind == CITY and marker.id not in cities:
            yield _marker_error(marker, "belongs to no country", "Give it one.")
        elif marker.kind == ROUTE and marker.id not in passable_routes:
            yield _marker_error(marker, "does not end on passable ground", "Choose its far end.")
    for route in state.crossings:
        if route.entry not in state.terrain.beside(route.start):
            marker = state.scenario.markers[route.marker]
            yield _marker_error(marker, "is entered by a hex that is not next to its end", "Choose another.")


def _list_problems(state: TheaterState) -> Iterator[Problem]:
    for table in "aircraft", "convoys":
        for entry in state.scenario.lists.get(table, {}).values():
            if entry.data.get("side") is None:
                remedy = f"Give it one under {table.capitalize()}, in Forces."
                yield Problem("warning", f"{entry.title} belongs to neither side.", remedy, table, entry.id)


def _neutral_problems(state: TheaterState) -> Iterator[Problem]:
    scenario = state.scenario
    for country in state.members(NEUTRAL):
        if state.nations[country].invader and not scenario.painted_with(COUNTRY, country).any():
            message = f"{scenario.countries[country].title} can be invaded, but has no land."
            yield Problem("warning", message, "Paint some, in Map.", "painted", COUNTRY)


def _hiding_problems(state: TheaterState) -> Iterator[Problem]:
    scenario = state.scenario
    if not any(formation.hidden for formation in scenario.formations.values()):
        return
    for division in state.divisions.values():
        if setup.is_meant_to_hide(scenario, division) and not division.starts_hidden:
            unit = scenario.units[division.id]
            message = f"{unit.title} cannot start hidden, since it is not on its own side's ground."
            remedy = "Move it, or paint its hex as occupied."
            yield Problem("warning", message, remedy, "deployment", unit.id, unit.at)


def problems(state: TheaterState) -> Iterator[Problem]:
    """All that is wrong with a scenario, given its state before the first turn."""
    yield from _equipment_problems(state)
    for side in SIDES:
        yield from _supply_problems(state, side)
        yield from _air_problems(state, side)
    yield from _convoy_problems(state)
    yield from _marker_problems(state)
    yield from _list_problems(state)
    yield from _neutral_problems(state)
    yield from _hiding_problems(state)
