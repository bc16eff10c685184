"""The roads, tracks and railway of a random map."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.generate.draft import MapDraft
from engine.generate.roads import RouteFinder
from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints, Mask
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER

_NEAREST_SITES = 14
"""How many of its nearest sites, itself among them, each site may be paired with."""
_FEWEST_TOWNS_FOR_RAIL = 3
_BEYOND_THE_EDGE = 4
"""How many hexes off the map a link aims for, so that it leaves as squarely as it can."""


class _Exit(NamedTuple):
    """Where a through route leaves the map."""

    at: Hex
    towards: Hex
    """A hex off the map, straight out from the edge."""


class _LinkBuilder:
    """Lays one kind of link straight onto a board."""

    def __init__(self, board: Board, link: str, neighbours: Ints) -> None:
        self._board = board
        self._link = link
        shared = ("road", "track") if link == "track" else (link,)
        self._surveyor = RouteFinder(board, shared, neighbours)

    def join(self, start: Hex, end: Hex) -> None:
        """Link two hexes. A track cannot cross water, so one that would have to becomes a road."""
        grid = self._board.grid
        route = self._surveyor.route(start, end)
        link = self._link
        if link == "track" and any(self._board.entry("ground", at) in WATER for at in route):
            link = "road"
        steps = [(grid.cell(here), grid.bearing(here, there)) for here, there in pairwise(route)]
        self._lay(steps, link)

    def lead_off_map(self, exit: _Exit) -> None:
        """Carry the link over the map's edge."""
        grid = self._board.grid
        outward = [direction for direction in DIRECTIONS if grid.neighbour(exit.at, direction) not in grid]
        dq, dr = grid.between(exit.at, exit.towards)
        direction = max(outward, key=lambda direction: grid.alignment(direction, dq, dr))
        self._lay([(grid.cell(exit.at), direction)], self._link)

    def _lay(self, steps: list[tuple[int, int]], link: str) -> None:
        """Lay a link from some cells in some directions, with bridges. No track is laid where there is a road."""
        board = self._board
        cells, directions = np.array(steps, dtype=np.int64).reshape(-1, 2).T
        crosses_river = np.any([board.has_edges(river, cells, directions) for river in RIVERS], axis=0)
        board.set_edges("bridge", cells[crosses_river], directions[crosses_river], present=True)
        if link == "track":
            roadless = ~board.has_edges("road", cells, directions)
            cells = cells[roadless]
            directions = directions[roadless]
        board.set_edges(link, cells, directions, present=True)


def _neighbouring_pairs(grid: Grid, sites: list[Hex]) -> list[tuple[Hex, Hex]]:
    """Pairs of sites with no third that is nearer to both, shortest first. They join every site to every other."""
    from scipy.spatial import KDTree

    if len(sites) < 2:
        return []
    points = np.array([plane.centre(grid, site) for site in sites])
    distances, nearest = KDTree(points).query(points, k=min(len(sites), _NEAREST_SITES))
    lengths = {}
    for site in range(len(sites)):
        # The nearest of all, at rank 0, is the site itself.
        for rank in range(1, nearest.shape[1]):
            other = int(nearest[site, rank])
            length = float(distances[site, rank])
            nearer_to_site = points[nearest[site, 1:rank]]
            dx, dy = (nearer_to_site - points[other]).T
            # One that is just as far, but for rounding, does not count as nearer.
            nearer_to_both = np.hypot(dx, dy) < length - 1e-6
            if not nearer_to_both.any():
                lengths[min(site, other), max(site, other)] = length
    shortest_first = sorted(lengths, key=lambda pair: (lengths[pair], pair))
    return [(sites[first], sites[second]) for first, second in shortest_first]


def _exits(draft: MapDraft, land: Mask, west_to_east: bool) -> list[_Exit]:
    """Where a through route meets two opposite edges of the map. An edge that is all at sea has no exit."""
    grid = draft.grid
    if west_to_east:
        first_edge = [Hex(0, row) for row in range(grid.rows)]
        last_edge = [Hex(grid.columns - 1, row) for row in range(grid.rows)]
    else:
        first_edge = [Hex(col, 0) for col in range(grid.columns)]
        last_edge = [Hex(col, grid.rows - 1) for col in range(grid.columns)]
    # The two exits are opposite each other, so that the route passes near the middle.
    first_share = draft.dice.uniform(0.3, 0.7)
    edges = (first_edge, first_share, -_BEYOND_THE_EDGE), (last_edge, 1 - first_share, _BEYOND_THE_EDGE)
    exits = []
    for edge, share, outward in edges:
        wanted_place = share * len(edge)
        dry = [(abs(place - wanted_place), at) for place, at in enumerate(edge) if land[grid.cell(at)]]
        if dry:
            _, at = min(dry)
            towards = Hex(at.col + outward, at.row) if west_to_east else Hex(at.col, at.row + outward)
            exits.append(_Exit(at, towards))
    return exits


def lay_road_network(draft: MapDraft, sites: list[Hex], towns: list[Hex], land: Mask) -> None:
    """Lay roads that join the towns and cross the map, tracks that reach every site, and perhaps a railway."""
    _lay_roads(draft, towns, land)
    tracks = _LinkBuilder(draft.board, "track", draft.neighbours)
    for start, end in _neighbouring_pairs(draft.grid, sites):
        tracks.join(start, end)
    _lay_railway(draft, towns, land)


def _lay_roads(draft: MapDraft, towns: list[Hex], land: Mask) -> None:
    grid = draft.grid
    roads = _LinkBuilder(draft.board, "road", draft.neighbours)
    exits = _exits(draft, land, west_to_east=True) + _exits(draft, land, west_to_east=False)
    hubs = towns or [Hex(grid.columns // 2, grid.rows // 2)]
    for start, end in _neighbouring_pairs(grid, hubs):
        roads.join(start, end)
    for exit in exits:
        nearest_hub = min(hubs, key=lambda hub: grid.distance(exit.at, hub))
        roads.join(exit.at, nearest_hub)
        roads.lead_off_map(exit)


def _lay_railway(draft: MapDraft, towns: list[Hex], land: Mask) -> None:
    """Lay one line along the length of the map, through the town that is most nearly half way."""
    grid = draft.grid
    exits = _exits(draft, land, west_to_east=grid.columns >= grid.rows)
    if len(towns) < _FEWEST_TOWNS_FOR_RAIL or len(exits) < 2 or draft.symmetric:
        return
    railway = _LinkBuilder(draft.board, "rail", draft.neighbours)
    station = min(towns, key=lambda town: sum(grid.distance(exit.at, town) ** 2 for exit in exits))
    for exit in exits:
        railway.join(exit.at, station)
        railway.lead_off_map(exit)
