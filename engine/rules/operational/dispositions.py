"""How a scenario stands before its first turn. All of it copes with one that is unfinished."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.fields import read_or_default
from engine.model.possession import possession
from engine.model.records import Marker
from engine.model.scenario import Scenario
from engine.rules.operational.declared import LANES, OWNER, SOURCE, Division, Source
from engine.rules.operational.definitions import Establishment
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.terrain import Terrain

NOBODY = -1


@dataclass(frozen=True, slots=True)
class Depot:
    """A supply source."""

    id: str
    cell: int
    side: int
    countries: tuple[str, ...]
    rules: Source


def lanes(scenario: Scenario, terrain: Terrain, side: str) -> Mask:
    """A side's sea lanes, with the beaches that touch them."""
    painted = scenario.painted_with(LANES, side) & (terrain.water | terrain.beach)
    shore = terrain.grid.beside(np.flatnonzero(painted)[:, None], np.arange(6)).ravel()
    painted[shore[(shore >= 0) & terrain.beach[shore]]] = True
    return painted


def muster(scenario: Scenario) -> Iterator[Regiment]:
    """Every unit of a side. One that starts on the map is active, and any other waits."""
    sides, grid = list(scenario.sides)[:2], scenario.board.grid
    divisions = {
        id: next((one.id for one in scenario.chain_of_command(id) if read_or_default(Division, one.data).integrity), "")
        for id in scenario.formations
    }
    later = {id: scenario.arriving_with(id) for id in scenario.formations}
    for unit in scenario.units.values():
        if (side := scenario.side_of(unit)) not in sides or side is None:
            continue
        raised, country = read_or_default(Establishment, unit.data), scenario.formations[unit.formation].country
        division = "" if raised.attached else divisions[unit.formation]
        one = Regiment(unit.id, sides.index(side), country, unit.formation, division, raised, raised, mode=raised.mode)
        one.steps, one.bullets, one.timed = (
            min(raised.steps or one.full_steps, one.full_steps),
            raised.bullets,
            raised.timed,
        )
        one.reserve = 2 * (raised.most_reserve if raised.reserve is None else min(raised.reserve, raised.most_reserve))
        one.crates = raised.truck.crates if raised.truck else 0
        if (late := later[unit.formation]) and late.arrival:
            one.due = late.arrival.turn or 0
        elif unit.at is not None and unit.at in grid:
            one.state, one.cell, one.entrenched = "active", grid.cell(unit.at), raised.entrenched and not one.afloat
        yield one


def first_owners(scenario: Scenario, terrain: Terrain, regiments: list[Regiment]) -> Ints:
    """As painted, or else the nearest side's. An objective's own holder, and then a unit in the hex, overrule that."""
    sides, grid = list(scenario.sides)[:2], scenario.board.grid
    painted = [scenario.painted_with(OWNER, side) for side in sides]
    owners = np.full(grid.size, NOBODY, np.int8)
    if (terrain.land & ~np.any(painted, axis=0)).any():
        nearest = possession(scenario)
        owners[:] = np.where(nearest < len(sides), nearest, NOBODY)
    for side, cells in enumerate(painted):
        owners[cells] = side
    for one in (one for one in scenario.objectives.values() if one.at in grid and (one.neutral or one.owner in sides)):
        owners[grid.cell(one.at)] = NOBODY if one.neutral else sides.index(one.owner or "")
    for regiment in (one for one in regiments if one.state == "active" and not one.afloat):
        owners[regiment.cell] = regiment.side
    owners[~terrain.land] = NOBODY
    return owners


def side_of(scenario: Scenario, marker: Marker, owners: Ints) -> int:
    """The side that a marker names, or whose country it names, or else whose hex it is in."""
    sides, country = list(scenario.sides)[:2], scenario.countries.get(str(marker.data.get("country")))
    named = country.side if country else marker.data.get("side")
    return (
        sides.index(named)
        if isinstance(named, str) and named in sides
        else int(owners[scenario.board.grid.cell(marker.at)])
    )


def markers(scenario: Scenario, kind: str, owners: Ints) -> Iterator[tuple[Marker, int, int]]:
    """Those of a kind that are on the map and have an owner, each with its cell and side."""
    grid = scenario.board.grid
    for marker in scenario.markers.values():
        if marker.kind == kind and marker.at in grid and (side := side_of(scenario, marker, owners)) != NOBODY:
            yield marker, grid.cell(marker.at), side


def depots(scenario: Scenario, owners: Ints) -> Iterator[Depot]:
    for marker, cell, side in markers(scenario, SOURCE, owners):
        rules, id = read_or_default(Source, marker.data), list(scenario.sides)[side]
        served = (one.id for one in scenario.countries.values() if one.side == id and rules.country in (None, one.id))
        yield Depot(marker.id, cell, side, tuple(served), rules)
