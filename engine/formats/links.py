"""Making roads and railways out of hexes that another program only marks as having one."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.grid.hexes import DIRECTIONS, Hex
from engine.grid.thinning import Web
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER, WAYS


def lay_web(board: Board, link: str, steps: Sequence[tuple[int, int]]) -> None:
    """Lay a link between each pair of neighbouring cells."""
    starts, ends = np.array(steps, np.int64).reshape(-1, 2).T
    directions = (board.grid.beside(starts[:, None], np.arange(6)) == ends[:, None]).argmax(axis=1)
    board.set_edges(link, starts, directions, True)


def join_up(board: Board, link: str, paved: Mapping[Hex, Sequence[int]]) -> None:
    """Lay the directions that are given, then join neighbours unless a way of three steps joins them already."""
    grid = board.grid
    web = Web[int]()
    for at, directions in paved.items():
        for beside in (grid.neighbour(at, direction) for direction in directions):
            if beside in grid and (beside in paved or board.entry("ground", beside) not in (*WATER, "void")):
                web.join(grid.cell(at), grid.cell(beside))
    for at in paved:
        for beside in (grid.neighbour(at, direction) for direction in DIRECTIONS):
            if beside in paved:
                web.offer(grid.cell(at), grid.cell(beside), 0, 3)
    lay_web(board, link, [(start, end) for start, end, _ in web])


def bridge_crossings(board: Board) -> None:
    """Put a bridge wherever a road, track or railway crosses a river's hexside, unless one has been blown there."""
    ways = np.bitwise_or.reduce([board.flat(link) for link in WAYS])
    rivers = np.bitwise_or.reduce([board.flat(river) for river in RIVERS])
    board.flat("bridge")[:] |= ways & rivers & ~board.flat("blown_bridge")
