"""What can be wrong with an operational scenario's supply, landings and markers."""

from collections.abc import Iterator
from functools import cache

from engine.grid.regions import flood
from engine.model.problems import Problem
from engine.model.words import counted
from engine.play.kernel.ownership import NOBODY
from engine.rules.operational.mechanics import arrivals, sea_transport
from engine.rules.operational.schema.record_fields import LANES, SOURCE, STRONGPOINT
from engine.rules.operational.state import dispositions
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

ADD_SOURCES = "add_sources"
"""The code of the problem that a country has no supply source, and the id of the assistant that mends it."""


def _unsupplied_formations(state: OperationalState, country: str) -> Iterator[Problem]:
    by_formation: dict[str, list[Regiment]] = {}
    for force in state.forces:
        for regiment in force:
            if regiment.country == country and not regiment.supplied:
                by_formation.setdefault(regiment.formation, []).append(regiment)
    for formation, units in by_formation.items():
        title = state.scenario.formations[formation].title
        message = f"{title} has {counted(len(units), 'unit')} out of supply at the start."
        first = units[0]
        remedy = "Bring a truck or a source nearer."
        yield Problem("warning", message, remedy, "deployment", first.id, state.grid.hex(first.cell))


def _supply(state: OperationalState) -> Iterator[Problem]:
    for country in dict.fromkeys(regiment.country for regiment in state.regiments.values()):
        if any(country in depot.countries for depot in state.depots):
            yield from _unsupplied_formations(state, country)
        else:
            message = f"{state.scenario.countries[country].title} has no supply source."
            yield Problem("warning", message, "Place one with the Markers tool.", "markers", code=ADD_SOURCES)


def _landings(state: OperationalState) -> Iterator[Problem]:
    """A problem for each formation that has landing craft with no way to a beach."""
    grid = state.grid

    @cache
    def leads_to_beach(side: int, cell: int) -> bool:
        lane = flood(grid, state.sea_lanes[side].reshape(grid.shape), grid.hex(cell))
        return bool(state.terrain.beach[lane].any())

    reported = set[str]()
    for regiment in state.regiments.values():
        if regiment.mode != "amphibious" or regiment.formation in reported:
            continue
        start = regiment.cell if regiment.status == "active" else arrivals.first_entry_cell(state, regiment)
        if start is None or leads_to_beach(regiment.side, start):
            continue
        reported.add(regiment.formation)
        title = state.scenario.formations[regiment.formation].title
        message = f"{title} is in landing craft, but no sea lane leads it to a beach."
        yield Problem("error", message, "Paint the lane up to a beach, in Map.", "painted", LANES, grid.hex(start))


def _sea_transport(state: OperationalState) -> Iterator[Problem]:
    for side, countries in enumerate(state.countries):
        for country in countries:
            has_ships = any(allotment.ships for allotment in state.country_rules[country].schedule)
            if has_ships and len({port.cell for port in sea_transport.ports(state, side)}) < 2:
                title = state.scenario.countries[country].title
                message = f"{title} has sea transport, but its side does not have two ports on the coast."
                remedy = "Place supply sources of the kind port or beachhead with the Markers tool."
                yield Problem("warning", message, remedy, "countries", country)


def _markers(state: OperationalState) -> Iterator[Problem]:
    scenario = state.scenario
    fortified = set[int]()
    for marker in scenario.markers.values():
        if marker.at not in state.grid:
            continue
        cell = state.grid.cell(marker.at)
        side = dispositions.marker_side(scenario, marker, state.ownership.initial)
        where = "markers", marker.id, marker.at
        if not state.terrain.land[cell]:
            yield Problem("error", f"{marker.title} is not on land.", "Move it.", *where)
        elif side == NOBODY:
            owner = "country" if marker.kind == SOURCE else "side"
            yield Problem("error", f"{marker.title} belongs to nobody.", f"Give it a {owner}.", *where)
        elif marker.kind == STRONGPOINT and (cell in fortified or state.holder(cell) != side):
            message = f"{marker.title} shares its hex with another, or with the enemy."
            yield Problem("error", message, "Move it.", *where)
        if marker.kind == STRONGPOINT:
            fortified.add(cell)


def _too_late(state: OperationalState) -> Iterator[Problem]:
    """A problem for each source that can never open, and each unit that can never make a change of type."""
    scenario = state.scenario
    effects = [effect for happening in scenario.happenings() for effect in happening.effects()]
    if any(effect.length for effect in effects):
        return
    last_turn = state.last_turn + scenario.about.overtime
    remedy = "Make it earlier, or lengthen the scenario."
    for depot in state.depots:
        marker = scenario.markers[depot.id]
        if depot.rules.first > min(depot.rules.last, last_turn):
            message = f"{marker.title} never works: it opens on turn {depot.rules.first}, which is too late."
            yield Problem("warning", message, remedy, "markers", marker.id, marker.at)
    for regiment in state.regiments.values():
        latest = max((evolution.turn for evolution in regiment.setup.evolutions), default=0)
        if latest > last_turn:
            title = scenario.units[regiment.id].title
            message = f"{title} is to change on turn {latest}, but the scenario ends on turn {last_turn}."
            yield Problem("warning", message, remedy, "units", regiment.id)


def problems(state: OperationalState) -> Iterator[Problem]:
    """All that is wrong with a game as it would stand before its first turn."""
    yield from _supply(state)
    yield from _landings(state)
    yield from _sea_transport(state)
    yield from _markers(state)
    yield from _too_late(state)
    if state.regiments and not state.objectives and not state.scenario.goals:
        message = "There are no objectives, so only kills will score."
        yield Problem("warning", message, "Add some in Deploy.", "objectives", code="aimless")
