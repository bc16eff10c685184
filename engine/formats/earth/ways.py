"""Rivers, roads, railways and their bridges."""

import numpy as np

from engine.formats.earth.landuse import Shares, put
from engine.formats.earth.store import Features
from engine.formats.earth.tags import ROADS, WATERS
from engine.formats.earth.tracing import trace_hexsides, trace_links
from engine.formats.earth.wishes import Rivers
from engine.formats.links import lay_web
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER, WAYS

_STREAM, _LANE, _TRACK = WATERS.index("streams"), ROADS.index("lanes"), ROADS.index("tracks")


def lay_waters(board: Board, waters: Features, course: Rivers) -> None:
    grid, wet = board.grid, board.where("ground", WATER).reshape(-1)
    if course == "along_hexsides":
        # Where streams are shown, any river is a great one beside them.
        least_major = _STREAM - 1 if (waters.ranks == _STREAM).any() else 0
        found = [(grid.cell(at), direction, rank) for (at, direction), rank in trace_hexsides(grid, waters)]
        cells, directions, ranks = np.array(found, np.int64).reshape(-1, 3).T
        beyond = grid.beside(cells, directions)
        dry = ~wet[cells] & ((beyond < 0) | ~wet[beyond])
        for entry, chosen in zip(RIVERS, (ranks > least_major, ranks <= least_major), strict=True):
            board.set_edges(entry, cells[dry & chosen], directions[dry & chosen], True)
        return
    steps = list(trace_links(grid, waters, lambda rank: 4))
    if course == "as_hexes_of_water":
        flooded = np.array([start for start, _, rank in steps if rank < _STREAM and not wet[start]], np.int64)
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
    board.flat("bridge")[:] = ways & riverside
    # A road along a shore, or out on a pier, is on the land, however little of the hex that is.
    ashore = (shares["lake"] + shares["sea"] < 0.85) | (np.bitwise_count(ways) == 1)
    put(board, board.where("ground", ["lake", "sea"]).reshape(-1) & ashore & (ways > 0), "open")
