"""What can be wrong with a theater scenario."""

from collections.abc import Iterator

from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.theater.schema.record_fields import CITY, COUNTRY, ROUTE
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL

FRONT = "lay_out_front"
AIR = "raise_air_forces"


def _forces(state: TheaterState) -> Iterator[Problem]:
    scenario = state.scenario
    for unit in (
        one
        for one in scenario.units.values()
        if one.id not in state.divisions and scenario.country_of(one) in state.nations
    ):
        yield Problem("error", f"{unit.title} has no equipment.", "Give it a sub-unit that has some.", "units", unit.id)
    for side, id in enumerate(state.sides):
        name = scenario.sides[id].title
        cut_off = [division for division in state.forces(side) if not division.supplied]
        if cut_off and not any(own == side for _, own in state.sources.values()):
            yield Problem(
                "warning", f"{name} has no supply source.", "Place one with the Markers tool.", "markers", code=FRONT
            )
        elif cut_off := [
            division
            for division in cut_off
            if division.kind.role == "line" and division.kind.size in ("division", "corps")
        ]:
            message = f"{name} has {counted(len(cut_off), 'division')} out of supply at the start."
            yield Problem(
                "warning",
                message,
                "Join its ground to a source.",
                "deployment",
                cut_off[0].id,
                state.grid.hex(cut_off[0].cell),
            )
        if state.air_force(1 - side) and not state.air_force(side):
            yield Problem(
                "warning",
                f"{name} has no aircraft, and its enemy has.",
                "Add some under Aircraft, in Forces.",
                "sides",
                id,
                code=AIR,
            )
    for id, formation in scenario.formations.items():
        convoy = state.convoys.get(state.corps[id].convoy or "")
        if convoy and (formation.arrival is None or convoy.side != scenario.side_of(formation)):
            message = f"{formation.title} has a convoy, but " + (
                "that is not its side's." if formation.arrival else "is no reinforcement."
            )
            yield Problem("error", message, "Make it a reinforcement of the convoy's side.", "formations", id)


def _markers(state: TheaterState) -> Iterator[Problem]:
    placed = {city.marker for city in state.cities}
    ends = {crossing.marker: crossing for crossing in state.crossings[::2]}
    for marker in (one for one in state.scenario.markers.values() if one.at in state.grid):
        where = ("markers", marker.id, marker.at)
        route = ends.get(marker.id)
        if not state.terrain.land[state.grid.cell(marker.at)]:
            yield Problem("error", f"{marker.title} is on impassable ground.", "Move it.", *where)
        elif marker.kind == CITY and marker.id not in placed:
            yield Problem("error", f"{marker.title} belongs to no country.", "Give it one.", *where)
        elif marker.kind == ROUTE and not (route and state.terrain.land[route.end]):
            yield Problem("error", f"{marker.title} does not end on passable ground.", "Choose its far end.", *where)
    for route in (
        crossing for crossing in state.crossings if crossing.entry not in state.terrain.beside(crossing.start)
    ):
        marker = state.scenario.markers[route.marker]
        yield Problem(
            "error",
            f"{marker.title} is entered by a hex that is not next to its end.",
            "Choose another.",
            "markers",
            marker.id,
            marker.at,
        )


def _lists(state: TheaterState) -> Iterator[Problem]:
    scenario = state.scenario
    for table in "aircraft", "convoys":
        for entry in (one for one in scenario.lists.get(table, {}).values() if one.data.get("side") is None):
            yield Problem(
                "warning",
                f"{entry.title} belongs to neither side.",
                f"Give it one under {table.capitalize()}, in Forces.",
                table,
                entry.id,
            )
    for id in state.members(NEUTRAL):
        if state.nations[id].invader and not scenario.painted_with(COUNTRY, id).any():
            yield Problem(
                "warning",
                f"{scenario.countries[id].title} can be invaded, but has no land.",
                "Paint some, in Map.",
                "painted",
                COUNTRY,
            )


def problems(state: TheaterState) -> Iterator[Problem]:
    yield from (*_forces(state), *_markers(state), *_lists(state))
