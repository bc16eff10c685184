"""How a scenario stands before its first turn. All of it copes with one that is unfinished."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.fields import read_or_default
from engine.model.possession import possession
from engine.model.records import Marker, Unit
from engine.model.scenario import Scenario
from engine.play.kernel.ownership import NOBODY
from engine.rules.operational.schema.definitions import UnitSetup
from engine.rules.operational.schema.record_fields import LANES, OWNER, SOURCE, Division, ObjectiveRules, Source
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.state.units import Regiment


@dataclass(frozen=True, slots=True)
class Depot:
    """A supply source."""

    id: str
    cell: int
    side: int
    countries: tuple[str, ...]
    """The countries that it supplies."""
    rules: Source

    @property
    def has_stock(self) -> bool:
        """Whether it is of a kind that needs a trace to another source, and lives on its stock without one."""
        return self.rules.kind in ("dump", "drop_zone")


class PlacedObjective(NamedTuple):
    cell: int
    rules: ObjectiveRules


class PlacedMarker(NamedTuple):
    marker: Marker
    cell: int
    side: int


def _sides(scenario: Scenario) -> list[str]:
    return list(scenario.sides)[:2]


def sea_lanes(scenario: Scenario, terrain: Terrain, side: str) -> Mask:
    """A side's sea lanes, with the beaches that touch them."""
    lanes = scenario.painted_with(LANES, side) & (terrain.water | terrain.beach)
    shore = terrain.neighbours(np.flatnonzero(lanes)).ravel()
    lanes[shore[(shore >= 0) & terrain.beach[shore]]] = True
    return lanes


def _division_of(scenario: Scenario, formation: str) -> str:
    """The nearest formation in a chain of command that has an integrity bonus, if any has."""
    for above in scenario.chain_of_command(formation):
        if read_or_default(Division, above.data).integrity:
            return above.id
    return ""


def _new_regiment(unit: Unit, side: int, country: str, division: str, hidden: bool) -> Regiment:
    """A unit as it starts, but not yet on the map."""
    setup = read_or_default(UnitSetup, unit.data)
    reserve = setup.most_reserve if setup.reserve is None else min(setup.reserve, setup.most_reserve)
    return Regiment(
        id=unit.id,
        side=side,
        country=country,
        formation=unit.formation,
        division="" if setup.attached else division,
        setup=setup,
        leader=unit.leader,
        starts_hidden=hidden,
        kind=setup,
        mode=setup.mode,
        steps=setup.starting_steps,
        bullets=setup.bullets,
        timed_replacements=setup.timed,
        reserve=2 * reserve,
        crates=setup.truck.crates if setup.truck else 0,
    )


def starting_regiments(scenario: Scenario, terrain: Terrain) -> Iterator[Regiment]:
    """Every unit that takes part. One that starts on the map is active, and any other waits.

    A neutral's take none, and nor do ships that have no sea to be on.
    """
    has_sea = terrain.sea.any()
    sides = _sides(scenario)
    grid = scenario.board.grid
    divisions = {id: _division_of(scenario, id) for id in scenario.formations}
    reinforcements = {id: scenario.arriving_with(id) for id in scenario.formations}
    hidden = {id: any(above.hidden for above in scenario.chain_of_command(id)) for id in scenario.formations}
    for unit in scenario.units.values():
        side = scenario.side_of(unit)
        if side is None or side not in sides:
            continue
        country = scenario.formations[unit.formation].country
        regiment = _new_regiment(unit, sides.index(side), country, divisions[unit.formation], hidden[unit.formation])
        if regiment.is_ship and not has_sea and unit.at is None:
            continue
        reinforcement = reinforcements[unit.formation]
        if reinforcement and reinforcement.arrival:
            regiment.arrival_turn = reinforcement.arrival.turn or 0
        elif unit.at is not None and unit.at in grid:
            regiment.status = "active"
            regiment.cell = grid.cell(unit.at)
            regiment.entrenched = regiment.setup.entrenched and not regiment.afloat
        yield regiment


def first_owners(scenario: Scenario, terrain: Terrain, regiments: list[Regiment]) -> Ints:
    """The side that starts with each cell: as painted, or else the nearest.

    An objective's own holder, and then a unit in the hex, overrule that.
    """
    sides = _sides(scenario)
    grid = scenario.board.grid
    painted = [scenario.painted_with(OWNER, side) for side in sides]
    owners = np.full(grid.size, NOBODY, np.int8)
    unpainted_land = terrain.land & ~np.any(painted, axis=0)
    if unpainted_land.any():
        owners[:] = possession(scenario)
        owners[owners >= len(sides)] = NOBODY
    for side, cells in enumerate(painted):
        owners[cells] = side
    for objective in scenario.objectives.values():
        if objective.at not in grid:
            continue
        if objective.neutral:
            owners[grid.cell(objective.at)] = NOBODY
        elif objective.owner and objective.owner in sides:
            owners[grid.cell(objective.at)] = sides.index(objective.owner)
    for regiment in regiments:
        if regiment.status == "active" and not regiment.afloat:
            owners[regiment.cell] = regiment.side
    owners[~terrain.land] = NOBODY
    return owners


def marker_side(scenario: Scenario, marker: Marker, owners: Ints) -> int:
    """The side that a marker names, or whose country it names, or else whose hex it is in."""
    sides = _sides(scenario)
    country = scenario.countries.get(str(marker.data.get("country")))
    named = country.side if country else marker.data.get("side")
    if isinstance(named, str) and named in sides:
        return sides.index(named)
    return int(owners[scenario.board.grid.cell(marker.at)])


def markers(scenario: Scenario, kind: str, owners: Ints) -> list[PlacedMarker]:
    """The markers of a kind that are on the map and have an owner."""
    grid = scenario.board.grid
    placed = []
    for marker in scenario.markers.values():
        if marker.kind == kind and marker.at in grid:
            side = marker_side(scenario, marker, owners)
            if side != NOBODY:
                placed.append(PlacedMarker(marker, grid.cell(marker.at), side))
    return placed


def depots(scenario: Scenario, owners: Ints) -> Iterator[Depot]:
    sides = _sides(scenario)
    for marker, cell, side in markers(scenario, SOURCE, owners):
        rules = read_or_default(Source, marker.data)
        served = tuple(
            country.id
            for country in scenario.countries.values()
            if country.side == sides[side] and rules.country in (None, country.id)
        )
        yield Depot(marker.id, cell, side, served, rules)


def objectives(scenario: Scenario) -> dict[str, PlacedObjective]:
    """The objectives that are on the map, by id."""
    grid = scenario.board.grid
    return {
        id: PlacedObjective(grid.cell(objective.at), read_or_default(ObjectiveRules, objective.data))
        for id, objective in scenario.objectives.items()
        if objective.at in grid
    }
