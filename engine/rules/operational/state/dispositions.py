"""How a scenario stands before its first turn. All of it copes with one that is unfinished."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.fields import read_or_default
from engine.model.possession import possession
from engine.model.records import Marker
from engine.model.scenario import Scenario
from engine.rules.operational.schema.definitions import Establishment
from engine.rules.operational.schema.record_fields import LANES, OWNER, SOURCE, Division, Source
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.state.units import Regiment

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
    sides = list(scenario.sides)[:2]
    grid = scenario.board.grid
    divisions = {
        id: next(
            (
                formation.id
                for formation in scenario.chain_of_command(id)
                if read_or_default(Division, formation.data).integrity
            ),
            "",
        )
        for id in scenario.formations
    }
    later = {id: scenario.arriving_with(id) for id in scenario.formations}
    for unit in scenario.units.values():
        if (side := scenario.side_of(unit)) not in sides or side is None:
            continue
        raised = read_or_default(Establishment, unit.data)
        country = scenario.formations[unit.formation].country
        division = "" if raised.attached else divisions[unit.formation]
        regiment = Regiment(
            unit.id, sides.index(side), country, unit.formation, division, raised, raised, mode=raised.mode
        )
        regiment.steps = min(raised.steps or regiment.full_steps, regiment.full_steps)
        regiment.bullets = raised.bullets
        regiment.timed = raised.timed
        regiment.reserve = 2 * (
            raised.most_reserve if raised.reserve is None else min(raised.reserve, raised.most_reserve)
        )
        regiment.crates = raised.truck.crates if raised.truck else 0
        if (late := later[unit.formation]) and late.arrival:
            regiment.due = late.arrival.turn or 0
        elif unit.at is not None and unit.at in grid:
            regiment.state, regiment.cell, regiment.entrenched = (
                "active",
                grid.cell(unit.at),
                raised.entrenched and not regiment.afloat,
            )
        yield regiment


def first_owners(scenario: Scenario, terrain: Terrain, regiments: list[Regiment]) -> Ints:
    """As painted, or else the nearest side's. An objective's own holder, and then a unit in the hex, overrule that."""
    sides = list(scenario.sides)[:2]
    grid = scenario.board.grid
    painted = [scenario.painted_with(OWNER, side) for side in sides]
    owners = np.full(grid.size, NOBODY, np.int8)
    if (terrain.land & ~np.any(painted, axis=0)).any():
        nearest = possession(scenario)
        owners[:] = np.where(nearest < len(sides), nearest, NOBODY)
    for side, cells in enumerate(painted):
        owners[cells] = side
    for objective in (
        objective
        for objective in scenario.objectives.values()
        if objective.at in grid and (objective.neutral or objective.owner in sides)
    ):
        owners[grid.cell(objective.at)] = NOBODY if objective.neutral else sides.index(objective.owner or "")
    for regiment in (one for one in regiments if one.state == "active" and not one.afloat):
        owners[regiment.cell] = regiment.side
    owners[~terrain.land] = NOBODY
    return owners


def side_of(scenario: Scenario, marker: Marker, owners: Ints) -> int:
    """The side that a marker names, or whose country it names, or else whose hex it is in."""
    sides = list(scenario.sides)[:2]
    country = scenario.countries.get(str(marker.data.get("country")))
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
        rules = read_or_default(Source, marker.data)
        id = list(scenario.sides)[side]
        served = (
            country.id
            for country in scenario.countries.values()
            if country.side == id and rules.country in (None, country.id)
        )
        yield Depot(marker.id, cell, side, tuple(served), rules)
