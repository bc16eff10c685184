"""Laying what runs between hexes: roads, rail and streams through them, rivers and bridges along their sides."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from engine.edit.edits import Edit, SetEdges, together
from engine.grid.hexes import Hex, Ints
from engine.grid.hexsides import Hexside
from engine.model.board import Board
from engine.model.terrain import BRIDGES, RIVERS, WATER, WAYS

_TRIANGLE_STEPS = 2
"""A new link between hexes that are already joined within this many steps would close a triangle."""
_SMALL_LOOP_STEPS = 4
"""A loose end is not joined to a neighbour that it already reaches within this many steps."""


def _cells_and_directions(board: Board, hexsides: Iterable[Hexside]) -> tuple[Ints, Ints]:
    """Hexsides as two arrays, less any that are named from off the map."""
    pairs = [(board.grid.cell(at), direction) for at, direction in hexsides if at in board.grid]
    cells, directions = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return cells, directions


def _edges_with(board: Board, layers: Sequence[str], cells: Ints, directions: Ints) -> tuple[Ints, Ints]:
    """Those of some hexsides that have something in any of some layers."""
    present = np.any([board.has_edges(layer, cells, directions) for layer in layers], axis=0)
    return cells[present], directions[present]


def _build_bridges(cells: Ints, directions: Ints) -> list[Edit]:
    return [
        SetEdges("bridge", cells, directions, present=True),
        SetEdges("blown_bridge", cells, directions, present=False),
    ]


class _LinkPlan:
    """A link layer as it will be, once the links that are being laid are added to it."""

    def __init__(self, board: Board, link: str) -> None:
        self._board = board
        self._link = link
        self.laid: list[Hexside] = []
        self._newly_joined: dict[Hex, set[Hex]] = {}

    def joined_to(self, at: Hex) -> set[Hex]:
        """The hexes that are one link away from a hex."""
        board = self._board
        joined = set(self._newly_joined.get(at, ()))
        if at in board.grid:
            joined.update(board.grid.neighbour(at, direction) for direction in board.directions(self._link, at))
        return joined

    def within_reach(self, start: Hex, end: Hex, steps: int) -> bool:
        """Whether links lead from one hex to another in no more than some steps."""
        reached = {start}
        for _ in range(steps):
            reached |= {neighbour for at in reached for neighbour in self.joined_to(at)}
        return end in reached

    def is_allowed(self, start: Hex, end: Hex) -> bool:
        """Whether the ground lets a link join two hexes.

        Nothing is laid in the void, a track keeps out of water, and a stream stops at the shore.
        """
        board = self._board
        grounds = [board.built_in(board.entry("ground", at)) for at in (start, end) if at in board.grid]
        if not grounds or "void" in grounds:
            return False
        if self._link == "track":
            return all(ground not in WATER for ground in grounds)
        if self._link == "stream":
            return any(ground not in WATER for ground in grounds)
        return True

    def add(self, start: Hex, end: Hex) -> None:
        grid = self._board.grid
        if start not in grid:
            start, end = end, start
        self.laid.append((start, grid.bearing(start, end)))
        self._newly_joined.setdefault(start, set()).add(end)
        self._newly_joined.setdefault(end, set()).add(start)

    def join_loose_end(self, end: Hex) -> None:
        """Link the end of a stroke to neighbours that have the same kind of link, until it is no longer an end."""
        board = self._board
        if end not in board.grid:
            return
        for neighbour in board.grid.neighbours(end):
            if len(self.joined_to(end)) >= 2:
                return
            can_join = board.directions(self._link, neighbour) and self.is_allowed(end, neighbour)
            if can_join and not self.within_reach(end, neighbour, _SMALL_LOOP_STEPS):
                self.add(end, neighbour)


def lay_link(board: Board, path: Sequence[Hex], link: str, auto_contour: bool, finished: bool = True) -> Edit:
    """Lay a road, track, rail or stream through a chain of adjacent hexes, whose ends may be off the map.

    Auto-contour joins each loose end to a like neighbour, leaves out links that would close a triangle, and bridges
    the rivers crossed. Without it, exactly the links drawn are laid. The ends of a stroke that is not `finished` are
    left loose.
    """
    plan = _LinkPlan(board, link)
    for start, end in pairwise(path):
        if start == end or not plan.is_allowed(start, end):
            continue
        if auto_contour and plan.within_reach(start, end, _TRIANGLE_STEPS):
            continue
        plan.add(start, end)
    if path and auto_contour and finished:
        plan.join_loose_end(path[0])
        if path[-1] != path[0]:
            plan.join_loose_end(path[-1])
    cells, directions = _cells_and_directions(board, plan.laid)
    edits: list[Edit] = [SetEdges(link, cells, directions, present=True)]
    if auto_contour and link in WAYS:
        crossings = _edges_with(board, RIVERS, cells, directions)
        edits += _build_bridges(*crossings)
    return together(edits)


def lift_hexsides(board: Board, hexsides: Iterable[Hexside], entry: str) -> Edit:
    """Remove links, rivers or bridges from some hexsides. A river takes its bridges with it."""
    cells, directions = _cells_and_directions(board, hexsides)
    edits = [SetEdges(entry, cells, directions, present=False)]
    if entry in RIVERS:
        river = _edges_with(board, [entry], cells, directions)
        edits += [SetEdges(bridge, *river, present=False) for bridge in BRIDGES]
    return together(edits)


def lay_hexsides(board: Board, hexsides: Iterable[Hexside], entry: str, auto_contour: bool) -> Edit:
    """Lay rivers or bridges. One size of river replaces the other, as a blown bridge replaces a whole one.

    A bridge needs a river. Auto-contour bridges the roads, tracks and rail that a new river cuts.
    """
    cells, directions = _cells_and_directions(board, hexsides)
    if entry in BRIDGES:
        cells, directions = _edges_with(board, RIVERS, cells, directions)
    alternatives = RIVERS if entry in RIVERS else BRIDGES
    edits: list[Edit] = [SetEdges(layer, cells, directions, present=layer == entry) for layer in alternatives]
    if auto_contour and entry in RIVERS:
        cells, directions = _edges_with(board, WAYS, cells, directions)
        not_blown = ~board.has_edges("blown_bridge", cells, directions)
        edits += _build_bridges(cells[not_blown], directions[not_blown])
    return together(edits)
