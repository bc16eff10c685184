"""How a scenario stands before its first turn. All of it copes with one that is unfinished."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.fields import Model, read_or_default
from engine.model.possession import possession
from engine.model.records import Marker, Unit
from engine.model.scenario import FORCE_TABLES, Scenario
from engine.rules.theater.schema.equipment import Aircraft, Equipment, Establishment
from engine.rules.theater.schema.overseas import Convoy
from engine.rules.theater.schema.record_fields import CITY, COUNTRY, OWNER, ROUTE, SOURCE, Corps, KeyCity, Route, Source
from engine.rules.theater.schema.settings import Settings
from engine.rules.theater.state.terrain import Crossing, Terrain
from engine.rules.theater.state.units import NEUTRAL, SIDES, Division, SubUnitState, Wing

USUAL_TURNS = 20


class City(NamedTuple):
    """A key city, and the morale that its country loses with it."""

    marker: str
    cell: int
    country: str
    morale: int


class SupplySource(NamedTuple):
    """Where a side traces supply from. One in a neutral country is `NEUTRAL`, and serves the side that it joins."""

    marker: str
    cell: int
    side: int


class Objective(NamedTuple):
    """An objective, with its usual value and the side that first holds it, which may be `NEUTRAL`."""

    id: str
    cell: int
    value: int
    first_holder: int


def last_turn(scenario: Scenario, settings: Settings) -> int:
    if settings.long_game:
        return settings.victory.long_turns
    return scenario.about.turns or USUAL_TURNS


def read_table(scenario: Scenario, table: str, model: type[Model]) -> dict[str, Model]:
    """The data of each record in a table or list, by id. Any that has an error gets the defaults."""
    # Asking `Scenario.table` for a list that is missing would add it to the scenario.
    records = scenario.table(table) if table in FORCE_TABLES else scenario.lists.get(table, {})
    return {id: read_or_default(model, record.data) for id, record in records.items()}


def side_number(scenario: Scenario, side: str | None) -> int:
    """The number of the side that has an id, or `NEUTRAL` if there is none."""
    for number, id in zip(SIDES, scenario.sides, strict=False):
        if id == side:
            return number
    return NEUTRAL


def make_division(
    unit: Unit, equipment: Mapping[str, Equipment], light_limit: int, country: str = "", corps: str = ""
) -> Division:
    """A unit at full strength, not yet on any side or on the map."""
    kind = read_or_default(Establishment, unit.data)
    sub_units = [SubUnitState(design, equipment, light_limit) for design in kind.sub_units]
    return Division(unit.id, country, unit.formation, corps, kind, sub_units)


def _corps_of(scenario: Scenario, corps: Mapping[str, Corps], formation: str) -> str:
    """The nearest independent formation in a chain of command, or else the top one."""
    chain = scenario.chain_of_command(formation)
    for above in chain:
        if corps[above.id].independent:
            return above.id
    return chain[-1].id


def divisions(scenario: Scenario, corps: Mapping[str, Corps], light_limit: int) -> Iterator[Division]:
    """Every unit that has a country and some equipment, where it starts."""
    grid = scenario.board.grid
    equipment = read_table(scenario, "equipment", Equipment)
    convoys = read_table(scenario, "convoys", Convoy)
    corps_ids = {id: _corps_of(scenario, corps, id) for id in scenario.formations}
    reinforcements = {id: scenario.arriving_with(id) for id in scenario.formations}
    for unit in scenario.units.values():
        country = scenario.countries.get(scenario.country_of(unit) or "")
        if country is None:
            continue
        division = make_division(unit, equipment, light_limit, country.id, corps_ids[unit.formation])
        if not division.living:
            continue
        division.leader = unit.leader
        division.side = side_number(scenario, country.side)
        reinforcement = reinforcements[unit.formation]
        if reinforcement and reinforcement.arrival:
            convoy = convoys.get(corps[reinforcement.id].convoy or "")
            division.due = convoy.turn if convoy else (reinforcement.arrival.turn or 0)
        elif unit.at is not None and unit.at in grid:
            division.status = "active"
            division.cell = grid.cell(unit.at)
        elif division.kind.lands:
            division.status = "reserve"
        yield division


def wings(scenario: Scenario) -> Iterator[Wing]:
    """Every type of aircraft that belongs to a side."""
    for id, aircraft in read_table(scenario, "aircraft", Aircraft).items():
        side = side_number(scenario, aircraft.side)
        if side != NEUTRAL:
            yield Wing(id, side, aircraft, aircraft.count, aircraft.readiness)


def first_owners(scenario: Scenario, terrain: Terrain, divisions: list[Division]) -> Ints:
    """The side that owns each cell at the start: that of its country, or else the nearest.

    An occupation overrules that, and a unit in the hex overrules both.
    """
    owners = np.full(terrain.grid.size, NEUTRAL, np.int8)
    settled = ~terrain.land
    countries = [(COUNTRY, id, country.side) for id, country in scenario.countries.items()]
    occupations = [(OWNER, id, id) for id in scenario.sides]
    for layer, id, side in countries + occupations:
        cells = scenario.painted_with(layer, id)
        owners[cells] = side_number(scenario, side)
        settled |= cells
    if not settled.all():
        # A tie goes to the first side, so that no unpainted hex is neutral.
        nearest_side = possession(scenario).clip(0, 1).astype(np.int8)
        owners = np.where(settled, owners, nearest_side)
    for division in divisions:
        if division.status == "active":
            owners[division.cell] = division.side
    owners[~terrain.land] = NEUTRAL
    return owners


def is_meant_to_hide(scenario: Scenario, division: Division) -> bool:
    return any(formation.hidden for formation in scenario.chain_of_command(division.formation))


def hide(scenario: Scenario, terrain: Terrain, divisions: list[Division]) -> None:
    """Hide the units that start so. None can hide on hostile ground, since who owns a hex is no secret."""
    if not any(formation.hidden for formation in scenario.formations.values()):
        return
    owners = first_owners(scenario, terrain, [])
    for division in divisions:
        if division.side != NEUTRAL and is_meant_to_hide(scenario, division):
            division.starts_hidden = division.status != "active" or bool(owners[division.cell] == division.side)


def minefields(scenario: Scenario) -> list[frozenset[int]]:
    """The cells of each side's hidden minefields."""
    grid = scenario.board.grid
    return [frozenset(grid.cell(at) for at in side.minefields if at in grid) for side in scenario.sides.values()]


def objectives(scenario: Scenario) -> Iterator[Objective]:
    """Every objective that is on the map. One whose value is not set is worth nothing."""
    grid = scenario.board.grid
    for id, objective in scenario.objectives.items():
        if objective.at in grid:
            holder = side_number(scenario, scenario.first_owner(objective))
            yield Objective(id, grid.cell(objective.at), objective.value or 0, holder)


def _markers(scenario: Scenario, kind: str) -> Iterator[tuple[Marker, int]]:
    """The markers of a kind that are on the map, each with its cell."""
    grid = scenario.board.grid
    for marker in scenario.markers.values():
        if marker.kind == kind and marker.at in grid:
            yield marker, grid.cell(marker.at)


def _country_at(scenario: Scenario, at: Hex, owners: Ints) -> str:
    """The country that a hex is painted with, or else the first of the side that owns it. It is empty if none."""
    painted = scenario.painted[COUNTRY].at(at) if COUNTRY in scenario.painted else ""
    owner = owners[scenario.board.grid.cell(at)]
    if painted or owner == NEUTRAL:
        return painted
    for id, country in scenario.countries.items():
        if side_number(scenario, country.side) == owner:
            return id
    return ""


def cities(scenario: Scenario, owners: Ints) -> Iterator[City]:
    """Every key city that belongs to a country."""
    for marker, cell in _markers(scenario, CITY):
        city = read_or_default(KeyCity, marker.data)
        country = city.country or _country_at(scenario, marker.at, owners)
        if country in scenario.countries:
            yield City(marker.id, cell, country, city.morale)


def sources(scenario: Scenario, owners: Ints) -> Iterator[SupplySource]:
    """Every supply source. One that names no side belongs to the owner of its hex."""
    for marker, cell in _markers(scenario, SOURCE):
        named = read_or_default(Source, marker.data).side
        side = side_number(scenario, named) if named else int(owners[cell])
        yield SupplySource(marker.id, cell, side)


def _route_entry(terrain: Terrain, start: int, end: int, chosen: Hex | None) -> int:
    """The cell by which a route is entered: the one chosen, or else the next towards its end, and water for choice."""
    if chosen and chosen in terrain.grid:
        return terrain.grid.cell(chosen)
    return min(terrain.beside(start), key=lambda cell: (terrain.distance(cell, end), bool(terrain.land[cell])))


def crossings(scenario: Scenario, terrain: Terrain) -> Iterator[Crossing]:
    """Every route that has a far end: first from its marker, and then back."""
    for marker, near in _markers(scenario, ROUTE):
        route = read_or_default(Route, marker.data)
        if route.end and route.end in terrain.grid and route.end != marker.at:
            far = terrain.grid.cell(route.end)
            yield Crossing(marker.id, near, _route_entry(terrain, near, far, route.entry), far, route.least)
            yield Crossing(marker.id, far, _route_entry(terrain, far, near, route.far_entry), near, route.least)
