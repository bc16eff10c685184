"""How a scenario stands before its first turn. All of it copes with one that is unfinished."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.fields import Model, read_or_default
from engine.model.possession import possession
from engine.model.records import Marker, Unit
from engine.model.scenario import Scenario
from engine.rules.theater.schema.equipment import Equipment, Establishment
from engine.rules.theater.schema.overseas import Convoy
from engine.rules.theater.schema.record_fields import CITY, COUNTRY, OWNER, ROUTE, SOURCE, Corps, KeyCity, Route, Source
from engine.rules.theater.state.terrain import Crossing, Terrain
from engine.rules.theater.state.units import NEUTRAL, Division, Part


class City(NamedTuple):
    marker: str
    cell: int
    country: str
    morale: int


def entries(scenario: Scenario, table: str, model: type[Model]) -> dict[str, Model]:
    records = scenario.table(table) if table in ("sides", "countries", "formations") else scenario.lists.get(table, {})
    return {id: read_or_default(model, one.data) for id, one in records.items()}


def side_number(scenario: Scenario, side: str | None) -> int:
    return next((place for place, id in zip((0, 1), scenario.sides, strict=False) if id == side), NEUTRAL)


def raise_unit(
    unit: Unit, equipment: Mapping[str, Equipment], light: int, country: str = "", corps: str = ""
) -> Division:
    kind = read_or_default(Establishment, unit.data)
    division = Division(
        unit.id, country, unit.formation, corps, kind, [Part(sub_unit, equipment, light) for sub_unit in kind.sub_units]
    )
    division.muster()
    return division


def muster(scenario: Scenario, corps: Mapping[str, Corps], light: int) -> Iterator[Division]:
    """Every unit that has a country and some equipment."""
    grid = scenario.board.grid
    equipment = entries(scenario, "equipment", Equipment)
    convoys = entries(scenario, "convoys", Convoy)
    chains = {id: scenario.chain_of_command(id) for id in scenario.formations}
    heads = {
        id: next((formation for formation in chain if corps[formation.id].independent), chain[-1]).id
        for id, chain in chains.items()
    }
    later = {id: scenario.arriving_with(id) for id in scenario.formations}
    for unit in scenario.units.values():
        if (country := scenario.countries.get(scenario.country_of(unit) or "")) is None:
            continue
        division = raise_unit(unit, equipment, light, country.id, heads[unit.formation])
        division.side = side_number(scenario, country.side)
        if (late := later[unit.formation]) and late.arrival:
            convoy = convoys.get(corps[late.id].convoy or "")
            division.due = convoy.turn if convoy else late.arrival.turn or 0
        elif unit.at is not None and unit.at in grid:
            division.state = "active"
            division.cell = grid.cell(unit.at)
        elif division.kind.lands:
            division.state = "reserve"
        yield from [division] * bool(division.living)


def first_owners(scenario: Scenario, terrain: Terrain, divisions: list[Division]) -> Ints:
    """As its country, or else the nearest side's. An occupation, and then a unit in the hex, overrule that."""
    owners = np.full(terrain.grid.size, NEUTRAL, np.int8)
    claimed = ~terrain.land
    sides = [(COUNTRY, id, country.side) for id, country in scenario.countries.items()]
    for layer, id, side in sides + [(OWNER, id, id) for id in scenario.sides]:
        cells = scenario.painted_with(layer, id)
        owners[cells] = side_number(scenario, side)
        claimed = claimed | cells
    if not claimed.all():
        owners = np.where(claimed, owners, possession(scenario).clip(0, 1).astype(np.int8))
    for division in (division for division in divisions if division.state == "active"):
        owners[division.cell] = division.side
    owners[~terrain.land] = NEUTRAL
    return owners


def _markers(scenario: Scenario, kind: str) -> Iterator[tuple[Marker, int]]:
    grid = scenario.board.grid
    return (
        (marker, grid.cell(marker.at))
        for marker in scenario.markers.values()
        if marker.kind == kind and marker.at in grid
    )


def country_at(scenario: Scenario, at: Hex, owners: Ints) -> str:
    """As painted, or else the first country of the side that owns the hex."""
    owner = owners[scenario.board.grid.cell(at)]
    own = (id for id, country in scenario.countries.items() if side_number(scenario, country.side) == owner != NEUTRAL)
    return (scenario.painted[COUNTRY].at(at) if COUNTRY in scenario.painted else "") or next(own, "")


def cities(scenario: Scenario, owners: Ints) -> Iterator[City]:
    for marker, cell in _markers(scenario, CITY):
        rules = read_or_default(KeyCity, marker.data)
        if (country := rules.country or country_at(scenario, marker.at, owners)) in scenario.countries:
            yield City(marker.id, cell, country, rules.morale)


def sources(scenario: Scenario, owners: Ints) -> dict[str, tuple[int, int]]:
    """Each one's cell and side. One in a neutral country has none, and serves the side that the country joins."""
    named = ((marker, cell, read_or_default(Source, marker.data).side) for marker, cell in _markers(scenario, SOURCE))
    return {
        marker.id: (cell, side_number(scenario, side) if side else int(owners[cell])) for marker, cell, side in named
    }


def crossings(scenario: Scenario, terrain: Terrain) -> Iterator[Crossing]:
    """An entry that is not given is the next hex towards the other end, and water for choice."""
    grid = terrain.grid

    def way(marker: Marker, start: int, end: int, entry: Hex | None, least: int) -> Crossing:
        nearest = min(terrain.beside(start), key=lambda cell: (terrain.distance(cell, end), bool(terrain.land[cell])))
        return Crossing(marker.id, start, grid.cell(entry) if entry and entry in grid else nearest, end, least)

    for marker, cell in _markers(scenario, ROUTE):
        rules = read_or_default(Route, marker.data)
        if rules.end and rules.end in grid and rules.end != marker.at:
            yield way(marker, cell, grid.cell(rules.end), rules.entry, rules.least)
            yield way(marker, grid.cell(rules.end), cell, rules.far_entry, rules.least)
