"""Laying out a war on any map: countries, home edges, recce regions, supply sources and key cities."""

from collections.abc import Iterator

import numpy as np

from engine.edit.edits import Edit, PaintIds, put, together
from engine.grid.hexes import Hex
from engine.grid.symmetry import twin
from engine.model.fields import Data
from engine.model.records import Marker, Side, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.rules.theater.design.front import Front
from engine.rules.theater.schema.record_fields import CITY, COUNTRY, REGIONS, SOURCE, KeyCity, Source, towards
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES

_RECCE_DEPTHS = 0, 0.6, 0.8, 1
"""Where the regions begin and end, as shares of the map's depth."""
_FRONT_PERCENTILES = 5, 95
"""The ends of the front, which leave out any stray corners of a side's ground."""
_SOURCE_PLACES = 0.1, 0.5, 0.9
"""How far along the front each supply source is."""
_CITY_PLACES = (0.25, 6), (0.75, 9)
"""How far along the front each key city is, and how many hexes behind it."""
_ROAD_DETOUR = 3.0
_TOWN_DETOUR = 4.0
"""The hexes of depth by which a source is moved to be on a road, and a key city to be in a town."""


def _marker_places(front: Front, side: int) -> Iterator[tuple[str, Hex]]:
    """The kind and hex of a side's markers: sources along its home edge, and key cities behind the front."""
    terrain = front.staff.terrain
    ground = front.grounds[side]
    breadth = front.field.breadth
    depths = front.depths(side)
    left, right = np.percentile(breadth[ground], _FRONT_PERCENTILES)
    behind_front = depths[ground].max() - depths
    wanted = [(SOURCE, share, -depths + _ROAD_DETOUR * terrain.road) for share in _SOURCE_PLACES]
    for share, behind in _CITY_PLACES:
        wanted.append((CITY, share, _TOWN_DETOUR * terrain.urban + terrain.road - np.abs(behind_front - behind)))
    free = ground.copy()
    for kind, share, merit in wanted:
        aside = np.abs(breadth - left - share * (right - left))
        cell = int(np.where(free, merit - aside / 2, -np.inf).argmax())
        if free[cell]:
            free[cell] = False
            yield kind, terrain.grid.hex(cell)


def _placed_kinds(state: TheaterState | None, side: int) -> set[str]:
    """The kinds of marker that the designer has given a side already."""
    kinds = set()
    if state and any(source.side == side for source in state.sources):
        kinds.add(SOURCE)
    if state and any(state.now.alignments[city.country] == side for city in state.cities):
        kinds.add(CITY)
    return kinds


def place_name(scenario: Scenario, at: Hex) -> str:
    """The name of a town or village in or next to a hex. It is empty if there is none."""
    for label in scenario.board.labels.values():
        if label.style in ("town", "village") and scenario.board.grid.distance(label.at, at) <= 1:
            return label.name
    return ""


def _first_country(scenario: Scenario, side: str) -> str | None:
    return next((id for id, country in scenario.countries.items() if country.side == side), None)


def _facing_front(record: Side, front: Front, side: int) -> Side:
    """A side with the home edge, directions of retreat and recce regions that suit the front."""
    home = front.homes[side]
    map_depth = int(front.depths(side).max()) + 1
    bounds = [int(map_depth * share) for share in _RECCE_DEPTHS]
    regions = {
        name: {"zone": None, "nearest": start, "farthest": max(end - 1, start)}
        for name, start, end in zip(REGIONS, bounds, bounds[1:], strict=False)
    }
    return record.with_data(home=home, retreats=list(towards(home)), **regions)


def front_edits(scenario: Scenario, front: Front, mirror: bool) -> Iterator[Edit]:
    """The edits that fit each side to a front, and give it any land and markers that it lacks."""
    marker_ids = fresh_ids(scenario.markers, "m")
    ashore = ~scenario.board.where("ground", ["sea", "void"]).reshape(-1)
    for side, record in enumerate(scenario.sides.values()):
        country = _first_country(scenario, record.id)
        if not country or not front.grounds[side].any():
            continue
        yield put("sides", _facing_front(record, front, side))
        if front.is_unpainted:
            yield PaintIds(COUNTRY, np.flatnonzero(front.halves[side] & ashore), country)
        placed = _placed_kinds(front.staff.state, side)
        for kind, at in _marker_places(front, 0 if mirror else side):
            if kind in placed:
                continue
            if mirror and side == 1:
                at = twin(scenario.board.grid, at)
            if kind == CITY:
                name = place_name(scenario, at) or "Key city"
                data = defaults(KeyCity) | {"country": country if front.is_unpainted else None}
            else:
                name = "Supply source"
                data = defaults(Source) | {"side": record.id}
            yield put("markers", Marker(id=next(marker_ids), name=name, kind=kind, at=at, data=data))


def lay_out(scenario: Scenario, answers: Data, seed: int) -> Edit:
    """The assistant that lays out the front. Whatever the designer has painted or placed is kept."""
    if len(scenario.sides) != len(SIDES):
        return together([])
    deployed = all(any(unit.at for unit in scenario.units_of_side(side)) for side in scenario.sides)
    front = Front(scenario, mirror=False, home=None, deployed=deployed)
    return together(front_edits(scenario, front, mirror=False))
