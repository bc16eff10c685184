"""What can be wrong with a theater scenario."""

from collections.abc import Iterator

from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.theater.declared import CITY, COUNTRY, ROUTE
from engine.rules.theater.divisions import NEUTRAL
from engine.rules.theater.war import War

FRONT, AIR = "lay_out_front", "raise_air_forces"


def _forces(war: War) -> Iterator[Problem]:
    scenario = war.scenario
    for unit in (
        one
        for one in scenario.units.values()
        if one.id not in war.divisions and scenario.country_of(one) in war.nations
    ):
        yield Problem("error", f"{unit.title} has no equipment.", "Give it a sub-unit that has some.", "units", unit.id)
    for side, id in enumerate(war.sides):
        name, cut_off = scenario.sides[id].title, [one for one in war.forces(side) if not one.supplied]
        if cut_off and not any(own == side for _, own in war.sources.values()):
            yield Problem(
                "warning", f"{name} has no supply source.", "Place one with the Markers tool.", "markers", code=FRONT
            )
        elif cut_off := [one for one in cut_off if one.kind.role == "line" and one.kind.size in ("division", "corps")]:
            message = f"{name} has {counted(len(cut_off), 'division')} out of supply at the start."
            yield Problem(
                "warning",
                message,
                "Join its ground to a source.",
                "deployment",
                cut_off[0].id,
                war.grid.hex(cut_off[0].cell),
            )
        if war.air_force(1 - side) and not war.air_force(side):
            yield Problem(
                "warning",
                f"{name} has no aircraft, and its enemy has.",
                "Add some under Aircraft, in Forces.",
                "sides",
                id,
                code=AIR,
            )
    for id, formation in scenario.formations.items():
        convoy = war.convoys.get(war.corps[id].convoy or "")
        if convoy and (formation.arrival is None or convoy.side != scenario.side_of(formation)):
            message = f"{formation.title} has a convoy, but " + (
                "that is not its side's." if formation.arrival else "is no reinforcement."
            )
            yield Problem("error", message, "Make it a reinforcement of the convoy's side.", "formations", id)


def _markers(war: War) -> Iterator[Problem]:
    placed, ends = {one.marker for one in war.cities}, {one.marker: one for one in war.crossings[::2]}
    for marker in (one for one in war.scenario.markers.values() if one.at in war.grid):
        where, route = ("markers", marker.id, marker.at), ends.get(marker.id)
        if not war.terrain.land[war.grid.cell(marker.at)]:
            yield Problem("error", f"{marker.title} is on impassable ground.", "Move it.", *where)
        elif marker.kind == CITY and marker.id not in placed:
            yield Problem("error", f"{marker.title} belongs to no country.", "Give it one.", *where)
        elif marker.kind == ROUTE and not (route and war.terrain.land[route.end]):
            yield Problem("error", f"{marker.title} does not end on passable ground.", "Choose its far end.", *where)
    for route in (one for one in war.crossings if one.entry not in war.terrain.beside(one.start)):
        marker = war.scenario.markers[route.marker]
        yield Problem(
            "error",
            f"{marker.title} is entered by a hex that is not next to its end.",
            "Choose another.",
            "markers",
            marker.id,
            marker.at,
        )


def _lists(war: War) -> Iterator[Problem]:
    scenario = war.scenario
    for table in "aircraft", "convoys":
        for entry in (one for one in scenario.lists.get(table, {}).values() if one.data.get("side") is None):
            yield Problem(
                "warning",
                f"{entry.title} belongs to neither side.",
                f"Give it one under {table.capitalize()}, in Forces.",
                table,
                entry.id,
            )
    for id in war.members(NEUTRAL):
        if war.nations[id].invader and not scenario.painted_with(COUNTRY, id).any():
            yield Problem(
                "warning",
                f"{scenario.countries[id].title} can be invaded, but has no land.",
                "Paint some, in Map.",
                "painted",
                COUNTRY,
            )


def problems(war: War) -> Iterator[Problem]:
    yield from (*_forces(war), *_markers(war), *_lists(war))
