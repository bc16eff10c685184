"""Laying what runs between hexes: roads, rail and streams through them, rivers and bridges along their sides."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from engine.edit.edits import Edit, SetEdges, together
from engine.grid.hexes import Hex, Ints
from engine.grid.hexsides import Hexside
from engine.model.board import Board
from engine.model.terrain import BRIDGES, RIVERS, WATER, WAYS


def _arrays(board: Board, hexsides: Iterable[Hexside]) -> tuple[Ints, Ints]:
    pairs = [(board.grid.cell(at), direction) for at, direction in hexsides if at in board.grid]
    cells, directions = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return cells, directions


def _having(board: Board, layers: Sequence[str], cells: Ints, directions: Ints) -> tuple[Ints, Ints]:
    present = np.any([board.has_edges(layer, cells, directions) for layer in layers], axis=0)
    return cells[present], directions[present]


def _bridge(cells: Ints, directions: Ints) -> list[Edit]:
    return [SetEdges("bridge", cells, directions, True), SetEdges("blown_bridge", cells, directions, False)]


class _Plan:
    """A link layer with the links being laid."""

    def __init__(self, board: Board, link: str) -> None:
        self._board = board
        self._link = link
        self.laid: list[Hexside] = []
        self._new: dict[Hex, set[Hex]] = {}

    def joined(self, at: Hex) -> set[Hex]:
        board = self._board
        directions = board.directions(self._link, at) if at in board.grid else []
        return {board.grid.neighbour(at, direction) for direction in directions} | self._new.get(at, set())

    def within_reach(self, start: Hex, end: Hex, steps: int) -> bool:
        reached = {start}
        for _ in range(steps):
            reached = reached.union(*(self.joined(at) for at in reached))
        return end in reached

    def is_allowed(self, start: Hex, end: Hex) -> bool:
        """Nothing is laid in the void, a track keeps out of water, and a stream stops at the shore."""
        board = self._board
        grounds = [board.built_in(board.entry("ground", at)) for at in (start, end) if at in board.grid]
        wet = [ground in WATER for ground in grounds]
        drowned = any(wet) if self._link == "track" else all(wet) and self._link == "stream"
        return bool(grounds) and "void" not in grounds and not drowned

    def add(self, start: Hex, end: Hex) -> None:
        grid = self._board.grid
        start, end = (start, end) if start in grid else (end, start)
        self.laid.append((start, grid.bearing(start, end)))
        self._new.setdefault(start, set()).add(end)
        self._new.setdefault(end, set()).add(start)


def lay_link(board: Board, path: Sequence[Hex], link: str, auto_contour: bool, finished: bool = True) -> Edit:
    """Lay a road, track, rail or stream through a chain of adjacent hexes, whose ends may be off the map.

    Auto-contour joins each loose end to a like neighbour, leaves out links that would close a triangle, and bridges
    the rivers crossed. Without it, exactly the links drawn are laid. The ends of a stroke that is not `finished` are
    left loose.
    """
    plan = _Plan(board, link)
    grid = board.grid
    for start, end in pairwise(path):
        if start != end and plan.is_allowed(start, end) and not (auto_contour and plan.within_reach(start, end, 2)):
            plan.add(start, end)
    for end in dict.fromkeys([*path[:1], *path[-1:]] if auto_contour and finished else []):
        for beside in grid.neighbours(end) if end in grid else []:
            loose = len(plan.joined(end)) < 2 and board.directions(link, beside)
            if loose and plan.is_allowed(end, beside) and not plan.within_reach(end, beside, 4):
                plan.add(end, beside)
    cells, directions = _arrays(board, plan.laid)
    bridges = _bridge(*_having(board, RIVERS, cells, directions)) if auto_contour and link in WAYS else []
    return together([SetEdges(link, cells, directions, True), *bridges])


def lift_hexsides(board: Board, hexsides: Iterable[Hexside], entry: str) -> Edit:
    """Remove links, rivers or bridges from some hexsides. A river takes its bridges with it."""
    cells, directions = _arrays(board, hexsides)
    bridged = _having(board, [entry], cells, directions)
    bridges = [SetEdges(bridge, *bridged, False) for bridge in BRIDGES if entry in RIVERS]
    return together([SetEdges(entry, cells, directions, False), *bridges])


def lay_hexsides(board: Board, hexsides: Iterable[Hexside], entry: str, auto_contour: bool) -> Edit:
    """Lay rivers or bridges. One size of river replaces the other, as a blown bridge replaces a whole one.

    A bridge needs a river. Auto-contour bridges the roads, tracks and rail that a new river cuts.
    """
    cells, directions = _arrays(board, hexsides)
    if entry in BRIDGES:
        cells, directions = _having(board, RIVERS, cells, directions)
    rivals = RIVERS if entry in RIVERS else BRIDGES
    edits: list[Edit] = [SetEdges(layer, cells, directions, layer == entry) for layer in rivals]
    if auto_contour and entry in RIVERS:
        cells, directions = _having(board, WAYS, cells, directions)
        whole = ~board.has_edges("blown_bridge", cells, directions)
        edits += _bridge(cells[whole], directions[whole])
    return together(edits)
