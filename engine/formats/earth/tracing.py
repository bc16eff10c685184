"""Following lines across the hexes: as links from centre to centre, or as hexsides. Shapes are on the drawing plane."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from engine.formats.earth.landuse import cells_at
from engine.formats.earth.store import Features, Shapes
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex, Ints, Mask
from engine.grid.hexsides import Hexside, Point, corners_between, nearest_hexside
from engine.grid.shapes import line
from engine.grid.thinning import StepGraph
from engine.model.board import Layer

_STEP = 8
"""Lines are looked at this often, in pixels. It is well under a hexside, so that no hex is stepped over."""
_FINE_SAMPLES = 200
_NEAREST_CENTRES = 3
"""A point beside a river is given to one of this many hexes, or else stays in its own."""
_LEAST_FOR_A_SPUR = 0.9
_LEAST_FOR_A_BEND = 0.7
"""A hex keeps its dead end, or its bend, only if it holds this many hex widths of line."""
_HEXSIDE_DETOUR = 5
"""A hexside is left out if the other five sides of a hex do its work, so that no river rings a single hex."""


class Banks(NamedTuple):
    """The rivers that run along hexsides, which a road should cross only where it really does."""

    rivers: Shapes
    hexsides: Layer
    """For each cell, a bit for each direction in which it has a river."""


class _Samples(NamedTuple):
    """Points along some lines."""

    points: Floats
    lines: Ints
    """The line that each is on."""
    lengths: Floats
    """The length of line that each stands for."""

    @property
    def continues(self) -> Mask:
        """For each point but the last, whether the next is on the same line."""
        same_line: Mask = np.diff(self.lines) == 0
        return same_line


class _Step(NamedTuple):
    rank: int
    start: int
    end: int


def _sample(lines: Shapes) -> _Samples:
    points, line_of_point = shapely.get_coordinates(shapely.segmentize(lines, _STEP), return_index=True)
    to_next = np.hypot(*np.diff(points, axis=0, append=points[-1:]).T)
    ends_line = np.diff(line_of_point, append=-1) != 0
    return _Samples(points, line_of_point, np.where(ends_line, 0, to_next))


def _length_by_cell(grid: Grid, cells: Ints, lengths: Floats) -> Floats:
    on_map = cells >= 0
    return np.bincount(cells[on_map], lengths[on_map], grid.size) / plane.FLAT_TO_FLAT


def length_in_hexes(grid: Grid, lines: Shapes) -> Floats:
    """For each cell, the length of the lines in it, in hex widths."""
    samples = _sample(lines)
    return _length_by_cell(grid, cells_at(grid, samples.points), samples.lengths)


def _on_own_bank(grid: Grid, points: Floats, cells: Ints, banks: Banks) -> Ints:
    """Give each point to a hex whose centre is on its side of the rivers, so that a road needs no false bridges."""
    riverside = np.flatnonzero((cells >= 0) & (banks.hexsides[cells] > 0))
    points = points[riverside]
    # Each point by a river may go to its own hex or to one beside it, and tries the nearest first.
    candidates = np.column_stack([cells[riverside], grid.beside(cells[riverside, None], np.arange(6))])
    centres = plane.centres(grid, *grid.split(candidates))
    offsets = centres - points[:, None]
    gaps = np.where(candidates >= 0, np.hypot(offsets[..., 0], offsets[..., 1]), np.inf)
    nearest_first = gaps.argsort(axis=1)
    rivers = shapely.STRtree(banks.rivers)
    cells = cells.copy()
    unsettled = np.arange(len(riverside))
    for attempt in range(_NEAREST_CENTRES):
        is_on_map = np.isfinite(gaps[unsettled, nearest_first[unsettled, attempt]])
        unsettled = unsettled[is_on_map]
        choice = nearest_first[unsettled, attempt]
        to_centres = shapely.linestrings(np.stack([points[unsettled], centres[unsettled, choice]], axis=1))
        crossing, _ = rivers.query(to_centres, "intersects")
        is_clear = ~np.isin(np.arange(len(unsettled)), crossing)
        settled = unsettled[is_clear]
        cells[riverside[settled]] = candidates[settled, choice[is_clear]]
        unsettled = unsettled[~is_clear]
    return cells


def _is_dry_step(grid: Grid, start: Hex, end: Hex, banks: Banks | None) -> bool:
    """Whether two hexes are neighbours with no river between them."""
    if grid.distance(start, end) != 1:
        return False
    if banks is None:
        return True
    has_river = banks.hexsides[grid.cell(start)] >> grid.bearing(start, end) & 1
    return not has_river


def _route(grid: Grid, start: Hex, end: Hex, banks: Banks | None) -> list[Hex]:
    """The hexes from one to another. Where one hex was passed over, the way round that keeps to its bank is better."""
    if grid.distance(start, end) == 2:
        for between in grid.neighbours(start):
            if _is_dry_step(grid, start, between, banks) and _is_dry_step(grid, between, end, banks):
                return [start, between, end]
    return line(grid, start, end)


def _ranked_steps(grid: Grid, ranks: Floats, samples: _Samples, cells: Ints, banks: Banks | None) -> list[_Step]:
    """Each step between cells that the lines take: those of the greatest lines first, and then the most used."""
    before = cells[:-1]
    after = cells[1:]
    moves = np.flatnonzero(samples.continues & (before != after) & (before >= 0) & (after >= 0))
    move_ranks = ranks[samples.lines[moves]].astype(int)
    uses = Counter[_Step]()
    for rank, start, end in zip(move_ranks.tolist(), before[moves].tolist(), after[moves].tolist(), strict=True):
        route = _route(grid, grid.hex(start), grid.hex(end), banks)
        for first, second in pairwise(map(grid.cell, route)):
            uses[_Step(rank, min(first, second), max(first, second))] += 1
    return sorted(uses, key=lambda step: (step.rank, -uses[step]))


def trace_links(
    grid: Grid, lines: Features, detour: Callable[[int], int], banks: Banks | None = None
) -> StepGraph[int]:
    """The lines as steps between cells. A step is left out if a way of `detour(rank)` steps does its work."""
    samples = _sample(lines.shapes)
    cells = cells_at(grid, samples.points)
    if banks and len(banks.rivers) and len(cells):
        cells = _on_own_bank(grid, samples.points, cells, banks)
    web = StepGraph[int]()
    for step in _ranked_steps(grid, lines.ranks, samples, cells, banks):
        web.offer(step.start, step.end, step.rank, detour(step.rank))
    lengths = _length_by_cell(grid, cells, samples.lengths)

    def is_only_grazed(cell: int, least_length: float) -> bool:
        # A hex on the edge stays, since its line leads off the map.
        return bool(lengths[cell] < least_length) and not grid.on_edge(grid.hex(cell))

    web.trim(lambda cell: is_only_grazed(cell, _LEAST_FOR_A_SPUR))
    web.straighten(
        lambda cell: is_only_grazed(cell, _LEAST_FOR_A_BEND),
        lambda start, end: _is_dry_step(grid, grid.hex(start), grid.hex(end), banks),
    )
    return web


def _nearest_corners(grid: Grid, points: Floats) -> Floats:
    """The corner of a hex that is nearest to each point."""
    centres = plane.centres(grid, *plane.hexes_at(grid, *points.T))
    corners = centres[:, None] + plane.corners(grid)
    offsets = corners - points[:, None]
    nearest = np.hypot(offsets[..., 0], offsets[..., 1]).argmin(axis=1)
    found: Floats = corners[np.arange(len(points)), nearest]
    return found


def trace_hexsides(grid: Grid, lines: Features) -> Iterator[tuple[Hexside, int]]:
    """The lines as hexsides, each with its rank. The centre of every hex stays on its true side of each line."""
    samples = _sample(lines.shapes)
    corners = _nearest_corners(grid, samples.points)
    ranks = lines.ranks[samples.lines]
    moves = np.flatnonzero(samples.continues & np.diff(corners, axis=0).any(axis=1))
    greatest_first = moves[np.argsort(ranks[moves], kind="stable")]
    web = StepGraph[Point]()
    for move in greatest_first.tolist():
        passed = corners[move : move + 2]
        if math.dist(*passed) > 1.5 * plane.RADIUS:
            # The line skipped a corner, so it runs close by a centre. A finer look tells on which side.
            finer = np.linspace(samples.points[move], samples.points[move + 1], _FINE_SAMPLES)
            passed = _nearest_corners(grid, finer)
        distinct = dict.fromkeys((x, y) for x, y in passed.tolist())
        for before, after in pairwise(distinct):
            for start, end in pairwise(corners_between(grid, before, after)):
                web.offer(start, end, int(ranks[move]), _HEXSIDE_DETOUR)
    web.trim(lambda corner: True)
    for start, end, rank in web:
        start_x, start_y = start
        end_x, end_y = end
        at, direction = nearest_hexside(grid, (start_x + end_x) / 2, (start_y + end_y) / 2)
        # The web gives each step from both its ends.
        if start < end and at in grid:
            yield (at, direction), rank
