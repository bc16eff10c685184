"""Rivers, roads, railways and their bridges."""

from dataclasses import replace

import numpy as np
import shapely

from engine.formats.earth.landuse import Shares, put
from engine.formats.earth.options import Rivers
from engine.formats.earth.store import Features
from engine.formats.earth.tags import GREAT_RIVER_METRES, ROADS, WATERS
from engine.formats.earth.tracing import trace_hexsides, trace_links
from engine.formats.links import bridge_crossings, lay_web
from engine.grid import plane
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER, WAYS

_STREAM = WATERS.index("streams")
_LANE = ROADS.index("lanes")
_TRACK = ROADS.index("tracks")
_FILLS_HEXES = -1
"""The rank, above all others, of a river that becomes hexes of water."""
_WIDEST_RIVER = 20_000


def broad_rivers(waters: Features, hex_metres: int) -> Features:
    """The water of each river that says it is wider than a hex, as an area."""
    broad = waters[waters.widths > hex_metres]
    reach = broad.widths.clip(0, _WIDEST_RIVER) / hex_metres * plane.FLAT_TO_FLAT / 2
    return Features.all_of("wide_river", shapely.buffer(broad.shapes, reach))


def _lay_along_hexsides(board: Board, waters: Features) -> None:
    grid = board.grid
    wet = board.where("ground", WATER).reshape(-1)
    # Where streams are shown, any river is a great one beside them.
    least_major = _STREAM - 1 if (waters.ranks == _STREAM).any() else 0
    found = [(grid.cell(at), direction, rank) for (at, direction), rank in trace_hexsides(grid, waters)]
    cells, directions, ranks = np.array(found, np.int64).reshape(-1, 3).T
    beyond = grid.beside(cells, directions)
    dry = ~wet[cells] & ((beyond < 0) | ~wet[beyond])
    for entry, chosen in zip(RIVERS, (ranks > least_major, ranks <= least_major), strict=True):
        board.set_edges(entry, cells[dry & chosen], directions[dry & chosen], True)


def lay_waters(board: Board, waters: Features, course: Rivers) -> None:
    """Through hexes, a river that says it is too wide to ford becomes hexes of water, and the others are streams."""
    if course == "along_hexsides":
        _lay_along_hexsides(board, waters)
        return
    if course == "as_hexes_of_water":
        fills_hexes = waters.ranks < _STREAM
    else:
        fills_hexes = waters.widths >= min(GREAT_RIVER_METRES, board.survey.hex_metres / 2)
    waters = replace(waters, ranks=np.where(fills_hexes, _FILLS_HEXES, waters.ranks))
    steps = list(trace_links(board.grid, waters, lambda rank: 4))
    wet = board.where("ground", WATER).reshape(-1)
    flooded = np.array([start for start, _, rank in steps if rank == _FILLS_HEXES and not wet[start]], np.int64)
    put(board, flooded, "river")
    wet[flooded] = True
    lay_web(board, "stream", [(start, end) for start, end, _ in steps if not (wet[start] and wet[end])])


def lay_ways(board: Board, roads: Features, rails: Features, waters: Features, shares: Shares) -> None:
    """Lesser roads are left out sooner where others run near them, so that a town is not a knot."""
    riverside = board.flat("minor_river") | board.flat("major_river")
    banks = (waters.shapes, riverside) if riverside.any() else None
    steps = list(trace_links(board.grid, roads, lambda rank: 4 if rank < _LANE else 7, banks))
    lay_web(board, "road", [(start, end) for start, end, rank in steps if rank < _TRACK])
    lay_web(board, "track", [(start, end) for start, end, rank in steps if rank == _TRACK])
    lay_web(board, "rail", [(start, end) for start, end, _ in trace_links(board.grid, rails, lambda rank: 5, banks)])
    ways = np.bitwise_or.reduce([board.flat(link) for link in WAYS])
    bridge_crossings(board)
    # A road along a shore, or out on a pier, is on the land, however little of the hex that is.
    ashore = (shares["lake"] + shares["sea"] < 0.85) | (np.bitwise_count(ways) == 1)
    put(board, board.where("ground", ["lake", "sea"]).reshape(-1) & ashore & (ways > 0), "open")
