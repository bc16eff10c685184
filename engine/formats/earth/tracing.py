"""Following lines across the hexes: as links from centre to centre, or as hexsides. Shapes are on the drawing plane."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import shapely

from engine.formats.earth.landuse import cells_at
from engine.formats.earth.store import Features, Shapes
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex, Ints
from engine.grid.hexsides import Hexside, Point, corners_between, nearest_hexside
from engine.grid.shapes import line
from engine.grid.thinning import Web
from engine.model.board import Layer

_STEP = 8
"""Lines are looked at this often, in pixels. It is well under a hexside, so that no hex is stepped over."""


def _samples(lines: Shapes) -> tuple[Floats, Ints, Floats]:
    """Points along lines, with the line that each is on and the length of it that each stands for."""
    points, which = shapely.get_coordinates(shapely.segmentize(lines, _STEP), return_index=True)
    lengths = np.hypot(*np.diff(points, axis=0, append=points[-1:]).T) * (np.diff(which, append=-1) == 0)
    return points, which, lengths


def length_in_hexes(grid: Grid, lines: Shapes) -> Floats:
    """For each cell, the length of the lines in it, in hex widths."""
    points, _, lengths = _samples(lines)
    cells = cells_at(grid, points)
    return np.bincount(cells[cells >= 0], lengths[cells >= 0], grid.size) / plane.FLAT_TO_FLAT


def _on_own_bank(grid: Grid, points: Floats, cells: Ints, rivers: Shapes, riverside: Layer) -> Ints:
    """Give each point to a hex whose centre is on its side of the rivers, so that a road needs no false bridges."""
    near = np.flatnonzero((cells >= 0) & (riverside[cells] > 0))
    choices = np.column_stack([cells[near], grid.beside(cells[near, None], np.arange(6))])
    centres = plane.centres(grid, *grid.split(choices))
    gaps = np.where(choices >= 0, np.hypot(*np.moveaxis(centres - points[near, None], -1, 0)), np.inf)
    tree = shapely.STRtree(rivers)
    cells = cells.copy()
    unsettled = np.arange(len(near))
    for choice in gaps.argsort(axis=1).T[:3]:
        unsettled = unsettled[np.isfinite(gaps[unsettled, choice[unsettled]])]
        reaches = shapely.linestrings(np.stack([points[near[unsettled]], centres[unsettled, choice[unsettled]]], 1))
        clear = ~np.isin(np.arange(len(unsettled)), tree.query(reaches, "intersects")[0])
        cells[near[unsettled[clear]]] = choices[unsettled[clear], choice[unsettled[clear]]]
        unsettled = unsettled[~clear]
    return cells


def _in_order(steps: Iterator[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """Ranked steps, with the greatest and then the most used first."""
    counts = Counter((rank, min(start, end), max(start, end)) for rank, start, end in steps)
    return sorted(counts, key=lambda step: (step[0], -counts[step]))


def trace_links(
    grid: Grid, lines: Features, detour: Callable[[int], int], banks: tuple[Shapes, Layer] | None = None
) -> Web[int]:
    """The lines as steps between cells. A step is left out if a way of `detour(rank)` steps does its work.

    `banks` are the rivers that run along hexsides, and for each cell the directions in which it has one.
    """
    points, which, lengths = _samples(lines.shapes)
    cells = cells_at(grid, points)
    cells = _on_own_bank(grid, points, cells, *banks) if banks and len(banks[0]) and len(cells) else cells
    moves = np.flatnonzero((np.diff(which) == 0) & (np.diff(cells) != 0) & (cells[:-1] >= 0) & (cells[1:] >= 0))

    def dry_step(start: Hex, end: Hex) -> bool:
        adjacent = grid.distance(start, end) == 1
        return adjacent and not (banks and banks[1][grid.cell(start)] >> grid.bearing(start, end) & 1)

    def route(start: Hex, end: Hex) -> list[Hex]:
        """Where one hex was passed over, the way round that stays on the same bank is the better."""
        if grid.distance(start, end) == 2:
            for between in grid.neighbours(start):
                if dry_step(start, between) and dry_step(between, end):
                    return [start, between, end]
        return line(grid, start, end)

    def steps() -> Iterator[tuple[int, int, int]]:
        ranks = lines.ranks[which[moves]].astype(int)
        for rank, start, end in zip(ranks.tolist(), cells[moves].tolist(), cells[moves + 1].tolist(), strict=True):
            yield from ((rank, *map(grid.cell, step)) for step in pairwise(route(grid.hex(start), grid.hex(end))))  # type: ignore[misc]

    web = Web[int]()
    for rank, start, end in _in_order(steps()):
        web.offer(start, end, rank, detour(rank))
    inside = np.bincount(cells[cells >= 0], lengths[cells >= 0], grid.size) / plane.FLAT_TO_FLAT
    web.trim(lambda cell: inside[cell] < 0.9 and not grid.on_edge(grid.hex(cell)))
    web.straighten(
        lambda cell: inside[cell] < 0.7 and not grid.on_edge(grid.hex(cell)),
        lambda start, end: dry_step(grid.hex(start), grid.hex(end)),
    )
    return web


def _nearest_corners(grid: Grid, points: Floats) -> Floats:
    around = plane.centres(grid, *plane.hexes_at(grid, *points.T))[:, None] + plane.corners(grid)
    corners: Floats = around[np.arange(len(points)), np.hypot(*(around - points[:, None]).T).argmin(axis=0)]
    return corners


def trace_hexsides(grid: Grid, lines: Features) -> Iterator[tuple[Hexside, int]]:
    """The lines as hexsides, each with its rank. The centre of every hex stays on its true side of each line."""
    points, which, _ = _samples(lines.shapes)
    corners = _nearest_corners(grid, points)
    moves = np.flatnonzero((np.diff(which) == 0) & np.diff(corners, axis=0).any(axis=1))
    web = Web[Point]()
    for move in moves[np.argsort(lines.ranks[which[moves]], kind="stable")].tolist():
        passed = corners[move : move + 2]
        if math.dist(*passed) > 1.5 * plane.RADIUS:  # close by a centre, where a finer look tells on which side
            passed = _nearest_corners(grid, np.linspace(points[move], points[move + 1], 200))
        for before, after in pairwise(dict.fromkeys((x, y) for x, y in passed.tolist())):
            for start, end in pairwise(corners_between(grid, before, after)):
                web.offer(start, end, int(lines.ranks[which[move]]), 5)
    web.trim(lambda corner: True)
    for start, end, rank in web:
        at, direction = nearest_hexside(grid, (start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        if start < end and at in grid:
            yield (at, direction), rank
