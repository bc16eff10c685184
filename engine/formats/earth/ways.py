"""Rivers, roads, railways and their bridges."""

from dataclasses import replace

import numpy as np
import shapely

from engine.formats.earth.landuse import Shares, set_terrain
from engine.formats.earth.options import Rivers
from engine.formats.earth.store import Features
from engine.formats.earth.tags import GREAT_RIVER_METRES, ROADS, WATERS
from engine.formats.earth.tracing import Banks, trace_hexsides, trace_links
from engine.formats.links import bridge_crossings, lay_links
from engine.grid import plane
from engine.model.board import Board
from engine.model.terrain import WATER, WAYS

_STREAM = WATERS.index("streams")
_LANE = ROADS.index("lanes")
_TRACK = ROADS.index("tracks")
_FILLS_HEXES = -1
"""The rank, above all others, of a river that becomes hexes of water."""
_WIDEST_RIVER = 20_000
"""A width of more metres than this is surely a mistake in the file."""
_MOST_WATER_ASHORE = 0.85
"""A way through a hex with a smaller share of water than this runs along the shore."""

# A step is left out if a way of this many steps does its work.
_STREAM_DETOUR = 4
_ROAD_DETOUR = 4
_LANE_DETOUR = 7
_RAIL_DETOUR = 5


def broad_rivers(waters: Features, hex_metres: int) -> Features:
    """The water of each river that says it is wider than a hex, as an area."""
    broad = waters[waters.widths > hex_metres]
    reach = broad.widths.clip(0, _WIDEST_RIVER) / hex_metres * plane.FLAT_TO_FLAT / 2
    return Features.all_of("wide_river", shapely.buffer(broad.shapes, reach))


def _lay_along_hexsides(board: Board, waters: Features) -> None:
    grid = board.grid
    wet = board.where("ground", WATER).reshape(-1)
    # Where streams are shown, any river is a great one beside them.
    has_streams = (waters.ranks == _STREAM).any()
    least_major = WATERS.index("rivers" if has_streams else "great_rivers")
    found = [(grid.cell(at), direction, rank) for (at, direction), rank in trace_hexsides(grid, waters)]
    cells, directions, ranks = np.array(found, np.int64).reshape(-1, 3).T
    beyond = grid.beside(cells, directions)
    between_dry_hexes = ~wet[cells] & ((beyond < 0) | ~wet[beyond])
    minor = between_dry_hexes & (ranks > least_major)
    major = between_dry_hexes & (ranks <= least_major)
    board.set_edges("minor_river", cells[minor], directions[minor], True)
    board.set_edges("major_river", cells[major], directions[major], True)


def lay_waters(board: Board, waters: Features, course: Rivers) -> None:
    """Lay rivers and streams along hexsides, through hexes, or as hexes of water.

    Through hexes, a river that says it is too wide to ford still becomes hexes of water, and the others are streams.
    """
    if course == "along_hexsides":
        _lay_along_hexsides(board, waters)
        return
    if course == "as_hexes_of_water":
        fills_hexes = waters.ranks < _STREAM
    else:
        fills_hexes = waters.widths >= min(GREAT_RIVER_METRES, board.survey.hex_metres / 2)
    waters = replace(waters, ranks=np.where(fills_hexes, _FILLS_HEXES, waters.ranks))
    steps = list(trace_links(board.grid, waters, lambda rank: _STREAM_DETOUR))
    wet = board.where("ground", WATER).reshape(-1)
    flooded = np.array([start for start, _, rank in steps if rank == _FILLS_HEXES and not wet[start]], np.int64)
    set_terrain(board, flooded, "river")
    wet[flooded] = True
    lay_links(board, "stream", [(start, end) for start, end, _ in steps if not (wet[start] and wet[end])])


def _road_detour(rank: int) -> int:
    """The detour for a road of some rank. Lesser roads are left out sooner, so that a town is not a knot."""
    return _ROAD_DETOUR if rank < _LANE else _LANE_DETOUR


def _put_shore_ways_on_land(board: Board, shares: Shares) -> None:
    """Make land of each hex of lake or sea in which a way runs along the shore, or ends as on a pier."""
    ways = np.bitwise_or.reduce([board.flat(link) for link in WAYS])
    is_shore = shares["lake"] + shares["sea"] < _MOST_WATER_ASHORE
    is_dead_end = np.bitwise_count(ways) == 1
    is_water = board.where("ground", ["lake", "sea"]).reshape(-1)
    set_terrain(board, is_water & (ways > 0) & (is_shore | is_dead_end), "open")


def lay_ways(board: Board, roads: Features, rails: Features, waters: Features, shares: Shares) -> None:
    """Lay roads, tracks and railways, with a bridge wherever they cross a river."""
    river_hexsides = board.flat("minor_river") | board.flat("major_river")
    banks = Banks(waters.shapes, river_hexsides) if river_hexsides.any() else None
    road_steps = list(trace_links(board.grid, roads, _road_detour, banks))
    lay_links(board, "road", [(start, end) for start, end, rank in road_steps if rank < _TRACK])
    lay_links(board, "track", [(start, end) for start, end, rank in road_steps if rank == _TRACK])
    rail_steps = trace_links(board.grid, rails, lambda rank: _RAIL_DETOUR, banks)
    lay_links(board, "rail", [(start, end) for start, end, _ in rail_steps])
    bridge_crossings(board)
    _put_shore_ways_on_land(board, shares)
