"""Making roads and railways out of hexes that another program only marks as having one."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.grid.hexes import DIRECTIONS, Hex
from engine.grid.thinning import StepGraph
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER, WAYS

_LONGEST_DETOUR = 3
"""Neighbours are not joined if a way of this many steps joins them already, so that a wide road is not a mesh."""


def lay_links(board: Board, link: str, steps: Sequence[tuple[int, int]]) -> None:
    """Lay a link between each pair of neighbouring cells."""
    starts, ends = np.array(steps, np.int64).reshape(-1, 2).T
    neighbours = board.grid.beside(starts[:, None], np.arange(6))
    directions = (neighbours == ends[:, None]).argmax(axis=1)
    board.set_edges(link, starts, directions, True)


def join_up(board: Board, link: str, paved: Mapping[Hex, Sequence[int]]) -> None:
    """Link the hexes that have a road or the like: first in the directions given for each, and then to each other."""
    grid = board.grid
    web = StepGraph[int]()
    for at, directions in paved.items():
        for direction in directions:
            beside = grid.neighbour(at, direction)
            if beside not in grid:
                continue
            if beside in paved or board.entry("ground", beside) not in (*WATER, "void"):
                web.join(grid.cell(at), grid.cell(beside))
    for at in paved:
        for direction in DIRECTIONS:
            beside = grid.neighbour(at, direction)
            if beside in paved:
                web.offer(grid.cell(at), grid.cell(beside), 0, _LONGEST_DETOUR)
    lay_links(board, link, [(start, end) for start, end, _ in web])


def bridge_crossings(board: Board) -> None:
    """Put a bridge wherever a road, track or railway crosses a river's hexside, unless one has been blown there."""
    ways = np.bitwise_or.reduce([board.flat(link) for link in WAYS])
    rivers = np.bitwise_or.reduce([board.flat(river) for river in RIVERS])
    board.flat("bridge")[:] |= ways & rivers & ~board.flat("blown_bridge")
