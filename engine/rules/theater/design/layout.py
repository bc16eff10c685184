"""Laying out a war on any map: a front, supply sources, key cities, air forces and a deployment."""

import random
from collections.abc import Callable, Iterator
from typing import get_args

import numpy as np

from engine.edit.edits import Edit, PaintIds, put, together
from engine.generate.deployment import Field, place_around
from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.symmetry import twin, twin_cells
from engine.model.fields import Data, Declared
from engine.model.records import Formation, Marker, Orders, Unit, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.rules.theater.design.staff import TheaterStaff
from engine.rules.theater.schema.record_fields import CITY, COUNTRY, REGIONS, SOURCE, KeyCity, Source, towards
from engine.rules.theater.state import dispositions
from engine.templates.catalogue import Catalogue, Edge

_AIR_SCALE = 60
"""The number of units whose air force is the whole of each type in the library."""
_RECCE_DEPTHS = 0, 0.6, 0.8, 1


class Front:
    """The first side has the ground of negative depth, unless the designer has painted its countries.

    Where units are `deployed` and will stay, each side has the ground that is nearest to its own.
    """

    def __init__(self, scenario: Scenario, mirror: bool, home: Edge | None, deployed: bool = False) -> None:
        self.staff = TheaterStaff(scenario)
        grid = scenario.board.grid
        self.field = field = Field(scenario, self.staff.main_ground(), mirror, home)
        self.leaders = [
            next((id for id, country in scenario.countries.items() if country.side == side), "")
            for side in scenario.sides
        ]
        self.blank = COUNTRY not in scenario.painted or not scenario.painted[COUNTRY].codes.any()
        first = field.depth < 0
        if mirror:
            twins = twin_cells(grid)
            first = np.where(
                np.abs(field.depth - field.depth[twins]) < 1e-6,
                np.arange(grid.size) < twins,
                field.depth < field.depth[twins],
            )
        owners = dispositions.first_owners(scenario, self.staff.terrain, [])
        self.halves: list[Mask] = [first, ~first] if self.blank and not deployed else [owners == 0, owners == 1]
        self.grounds = [
            own if (own := half & field.ground).any() else half & self.staff.terrain.land for half in self.halves
        ]
        cols, rows = (
            axis[self.grounds[1]].mean() - axis[self.grounds[0]].mean() if all(map(np.any, self.grounds)) else 1
            for axis in grid.split(np.arange(grid.size))
        )
        back = (3 if cols > 0 else 1) if abs(cols) >= abs(rows) else (0 if rows > 0 else 2)
        self.homes: list[Edge] = [get_args(Edge)[(back + turn) % 4] for turn in (0, 2)]

    def depths(self, side: int) -> Ints:
        return self.staff.terrain.depths(self.homes[side])


def _sites(scenario: Scenario, front: Front, side: int) -> Iterator[tuple[str, Hex]]:
    """Three sources along the home edge, on roads for choice, and two key cities behind the front."""
    terrain = front.staff.terrain
    ground = front.grounds[side]
    breadth = front.field.breadth
    depths = front.depths(side)
    low, high = np.percentile(breadth[ground], (5, 95))
    behind = depths[ground].max() - depths
    places = [(SOURCE, share, -depths + 3.0 * terrain.road) for share in (0.1, 0.5, 0.9)]
    places += [
        (CITY, share, 4.0 * terrain.urban + terrain.road - np.abs(behind - back))
        for share, back in ((0.25, 6), (0.75, 9))
    ]
    taken = ground.copy()
    for kind, share, worth in places:
        cell = int(np.where(taken, worth - np.abs(breadth - low - share * (high - low)) / 2, -np.inf).argmax())
        if taken[cell]:
            taken[cell] = False
            yield kind, scenario.board.grid.hex(cell)


def _furnish(scenario: Scenario, front: Front, mirror: bool) -> Iterator[Edit]:
    state = front.staff.state
    grid = scenario.board.grid
    ids = fresh_ids(scenario.markers, "m")
    ashore = ~scenario.board.where("ground", ["sea", "void"]).reshape(-1)
    has = (
        {(SOURCE, side) for _, side in state.sources.values()}
        | {(CITY, state.now.alignments[city.country]) for city in state.cities}
        if state
        else set()
    )
    for side, (id, record) in enumerate(scenario.sides.items()):
        if not front.grounds[side].any() or not (leader := front.leaders[side]):
            continue
        home = front.homes[side]
        extent = int(front.depths(side).max()) + 1
        bands = [int(extent * share) for share in _RECCE_DEPTHS]
        regions = {
            name: {"zone": None, "nearest": near, "farthest": max(far - 1, near)}
            for name, near, far in zip(REGIONS, bands, bands[1:], strict=False)
        }
        yield put("sides", record.with_data(home=home, retreats=list(towards(home)), **regions))
        yield PaintIds(COUNTRY, np.flatnonzero(front.halves[side] & ashore & front.blank), leader)
        for kind, at in _sites(scenario, front, 0 if mirror else side):
            at = twin(grid, at) if mirror and side else at
            named = next(
                (
                    label.name
                    for label in scenario.board.labels.values()
                    if grid.distance(label.at, at) <= 1 and label.style in ("town", "village")
                ),
                "Key city",
            )
            model: type[Declared] = KeyCity if kind == CITY else Source
            data = defaults(model) | ({"side": id} if kind == SOURCE else {"country": leader if front.blank else None})
            if (kind, side) not in has:
                yield put(
                    "markers",
                    Marker(id=next(ids), name=named if kind == CITY else "Supply source", kind=kind, at=at, data=data),
                )


def lay_out(scenario: Scenario, answers: Data, seed: int) -> Edit:
    """Whatever the designer has painted or placed is kept."""
    deployed = all(any(unit.at for unit in scenario.units_of_side(side)) for side in scenario.sides)
    return together(
        _furnish(scenario, Front(scenario, False, None, deployed), False) if len(scenario.sides) == 2 else []
    )


def air_forces(catalogue: Callable[[], Catalogue], scenario: Scenario, answers: Data, seed: int) -> Edit:
    """For each side that has none, the library's types that its nations fly, in proportion to its units."""
    edits = []
    taken = set(scenario.lists.get("aircraft", ()))
    for side in scenario.sides:
        nations = {country.nation for country in scenario.countries.values() if country.side == side}
        armed = any(one.data.get("side") == side for one in scenario.lists.get("aircraft", {}).values())
        for id, entry in catalogue().lists["aircraft"].items():
            if not armed and nations & set(entry.data["nations"].replace(",", " ").split()):
                count = max(entry.data["count"] * min(len(scenario.units_of_side(side)), _AIR_SCALE) // _AIR_SCALE, 1)
                taken.add(own := next(fresh_ids(taken, id)) if id in taken else id)
                edits.append(put("aircraft", entry.but(id=own).with_data(side=side, count=count)))
    return together(edits)


def _line_up(
    scenario: Scenario, front: Front, side: int, dice: random.Random, stacks: dict[Hex, list[Unit]], defends: bool
) -> Iterator[Formation | Unit]:
    """Each formation gets a stretch of the front, with its headquarters and artillery behind."""
    grid = scenario.board.grid
    ground = front.grounds[side]
    staff = front.staff
    members = {
        formation.id: list[Unit]()
        for formation in scenario.formations_of_side(list(scenario.sides)[side])
        if not scenario.arriving_with(formation.id)
    }
    for unit in (one for one in scenario.units.values() if one.formation in members and not staff.waits_off_map(one)):
        members[unit.formation].append(unit)
    manned = dice.sample([id for id, units in members.items() if units], sum(map(bool, members.values())))
    low, high = np.percentile(front.field.breadth[ground], (8, 92))
    total = sum(map(len, members.values()))
    placed = 0
    depths = front.depths(side)
    for id in members:
        yield scenario.formations[id].but(orders=Orders(stance="defend" if defends else "attack"))
    for units in (members[id] for id in manned):
        for place, unit in enumerate(units):
            supports = staff.raised(unit).kind.supports
            aside = np.abs(
                front.field.breadth
                - low
                - (high - low) * (placed + (len(units) / 2 if supports else place + 0.5)) / total
            )
            strip = ground & (aside <= aside[ground].min() + 1)
            anchor = np.where(strip, np.abs(depths[strip].max() - depths - 1 - 2 * supports) + aside, np.inf).argmin()
            yield from place_around(scenario, staff, [unit], grid.hex(int(anchor)), stacks, ground)
        placed += len(units)


def deployment(scenario: Scenario, seed: int, mirror: bool, defender: str | None, home: Edge | None) -> Edit:
    """With `mirror`, the second side is the twin of the first, whose forces it must match unit for unit."""
    front = Front(scenario, mirror, home)
    dice = random.Random(seed)
    stacks = dict[Hex, list[Unit]]()
    grid = scenario.board.grid
    records = [
        one
        for side, id in enumerate(scenario.sides)
        if front.grounds[side].any()
        for one in _line_up(scenario, front, side, dice, stacks, id == defender)
    ]
    units = {one.id: one for one in records if isinstance(one, Unit)}
    for model, own in zip(*map(scenario.units_of_side, scenario.sides), strict=True) if mirror else ():
        if model.id in units and (at := units[model.id].at):
            units[own.id] = own.but(at=twin(grid, at))
    formations = (one for one in records if isinstance(one, Formation))
    return together([*_furnish(scenario, front, mirror), put("formations", *formations), put("units", *units.values())])
