"""Laying out the countries on any map: their borders, headquarters, depots and yards."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pydantic

from engine.edit.edits import Edit, PaintIds, put, remove, together
from engine.generate.deployment import Battleground
from engine.grid.hexes import Floats, Mask
from engine.grid.noise import noise
from engine.grid.symmetry import twin_cells
from engine.model.fields import Data, Declared
from engine.model.limits import BadInput
from engine.model.records import Marker, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.rules.skirmish.design.siting import Surveyor
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.schema.record_fields import DEPOT, HEADQUARTERS, LAND, SCHEMA, YARD
from engine.rules.skirmish.state.territories import Territories

_BEND_DEPTH = 1.2
_BEND_LENGTH = 5
"""The size of a border's bends, in hexes."""


class LayOut(Declared):
    """What the designer is asked before the countries are laid out."""

    afresh: bool = pydantic.Field(
        default=False,
        title="Replace the borders and markers that are there",
        description="Otherwise only what is missing is added.",
    )


class _Site(NamedTuple):
    """A marker that is to be placed."""

    kind: str
    owner: str
    cell: int


def _alliances(territories: Territories) -> dict[str, list[str]]:
    """The countries of each side, including any that are neutral for now."""
    return {
        side: [country for country, alliance in territories.alliances.items() if alliance == side]
        for side in territories.scenario.sides
    }


def _bends(along: Floats, seed: int) -> Floats:
    """How far a border is pushed aside, at each distance along it."""
    return _BEND_DEPTH * noise(along, np.zeros(len(along)), _BEND_LENGTH, seed)


def _strips(half: Mask, ground: Mask, breadth: Floats, count: int) -> list[Mask]:
    """An alliance's half of the map, cut into strips that have equal shares of its usable ground."""
    shares = np.arange(1, count) / max(count, 1)
    strip_numbers = np.digitize(breadth, np.quantile(breadth[half & ground], shares))
    return [half & (strip_numbers == number) for number in range(count)]


def _lands(territories: Territories, field: Battleground, seed: int, mirror: bool) -> dict[str, Mask]:
    """Each country's land. The alliances face each other across the usable ground, with their members side by side."""
    twins = twin_cells(territories.grid)
    depth = field.depth + _bends(field.breadth, seed)
    if mirror:
        depth = depth - depth[twins]
    breadth = field.breadth + _bends(field.depth, seed + 1)
    first_half = depth < 0
    second_half = depth > 0
    if not (first_half & field.ground).any() or not (second_half & field.ground).any():
        raise BadInput("The map has too little ground for two alliances.")
    first, second = _alliances(territories).values()
    first_strips = _strips(first_half, field.ground, breadth, len(first))
    if mirror:
        second_strips = [strip[twins] for strip in first_strips]
    else:
        second_strips = _strips(second_half, field.ground, breadth, len(second))
    on_map = ~territories.scenario.board.where("ground", ["void"]).reshape(-1)
    strips = zip(first + second, first_strips + second_strips, strict=True)
    return {country: strip & on_map for country, strip in strips}


def _country_sites(staff: SkirmishStaff, surveyor: Surveyor, country: str) -> Iterator[_Site]:
    """The headquarters and depots that a country lacks. A neutral one may go without."""
    territories = staff.territories
    existing = territories.of_kind(HEADQUARTERS, country)
    headquarters = existing[0].cell if existing else surveyor.headquarters(country)
    if headquarters is None:
        if country in territories.at_war:
            raise BadInput(f"{staff.scenario.countries[country].title} has no usable ground for a headquarters.")
        return
    if not existing:
        yield _Site(HEADQUARTERS, country, headquarters)
    for _ in range(staff.settings.borders.depots - len(territories.of_kind(DEPOT, country))):
        cell = surveyor.depot(country, headquarters)
        if cell is not None:
            yield _Site(DEPOT, country, cell)


def _alliance_sites(staff: SkirmishStaff, surveyor: Surveyor, side: str, members: list[str]) -> Iterator[_Site]:
    """All that an alliance lacks."""
    for country in members:
        yield from _country_sites(staff, surveyor, country)
    if members and not staff.territories.of_kind(YARD, side):
        cell = surveyor.yard(side, members)
        if cell is not None:
            yield _Site(YARD, side, cell)


def _sites(staff: SkirmishStaff, field: Battleground, seed: int, mirror: bool) -> list[_Site]:
    surveyor = Surveyor(staff, field, seed, mirror)
    alliances = _alliances(staff.territories)
    first, second = alliances
    sites = list(_alliance_sites(staff, surveyor, first, alliances[first]))
    if not mirror:
        return sites + list(_alliance_sites(staff, surveyor, second, alliances[second]))
    counterparts = dict(zip([first, *alliances[first]], [second, *alliances[second]], strict=True))
    twins = twin_cells(staff.territories.grid)
    return sites + [_Site(site.kind, counterparts[site.owner], int(twins[site.cell])) for site in sites]


def _markers(territories: Territories, sites: list[_Site]) -> Iterator[Marker]:
    scenario = territories.scenario
    ids = fresh_ids(scenario.markers, "m")
    owners = scenario.countries | scenario.sides
    depots = Counter(depot.owner for depot in territories.of_kind(DEPOT))
    for kind, owner, cell in sites:
        if kind == DEPOT:
            depots[owner] += 1
        noun = {HEADQUARTERS: "HQ", DEPOT: f"Depot {depots[owner]}", YARD: "Yard"}[kind]
        name = f"{owners[owner].title} {noun}"
        yield Marker(
            id=next(ids), name=name, kind=kind, at=territories.grid.hex(cell), data=defaults(SCHEMA.markers[kind])
        )


def lay_out(scenario: Scenario, answers: Data, seed: int, mirror: bool = False) -> Edit:
    """The assistant that gives each country the land and the markers that it lacks.

    With `mirror`, on a map that has none of it yet, the second alliance is the twin of the first.
    """
    if len(scenario.sides) != 2:
        raise BadInput("The scenario needs exactly two sides.")
    draft = scenario.copy()
    edits: list[Edit] = []

    def make(edit: Edit) -> None:
        edits.append(edit)
        edit.apply(draft)

    if LayOut(**answers).afresh:
        make(together([remove("markers", list(draft.markers)), PaintIds(LAND, np.arange(draft.board.grid.size), "")]))
    staff = SkirmishStaff(draft)
    first, second = _alliances(staff.territories).values()
    if len(first) != len(second) or draft.markers:
        mirror = False
    field = Battleground(draft, staff.main_ground(), mirror)
    unpainted = draft.painted_layer(LAND).codes.reshape(-1) == 0
    landless = [country for country in first + second if not staff.territories.land(country).any()]
    if landless:
        lands = _lands(staff.territories, field, seed, mirror)
        for country in landless:
            make(PaintIds(LAND, np.flatnonzero(lands[country] & unpainted), country))
    # A staff answers for the scenario as it was, so the new borders need a new one.
    staff = SkirmishStaff(draft)
    make(put("markers", *_markers(staff.territories, _sites(staff, field, seed, mirror))))
    return together(edits)
