"""Areas of the map, as cells: blocks, polygons and the sweep of a brush."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, axial_length
from engine.grid.shapes import line


def block(grid: Grid, at: Hex, other: Hex) -> Ints:
    """Every column and row between two hexes."""
    cols = np.arange(max(min(at.col, other.col), 0), min(max(at.col, other.col) + 1, grid.columns))
    rows = np.arange(max(min(at.row, other.row), 0), min(max(at.row, other.row) + 1, grid.rows))
    return (rows[:, None] * grid.columns + cols).ravel()


def block_outline(at: Hex, other: Hex) -> list[Hex]:
    """A closed chain round a block. It may leave the map."""
    left, right = sorted((at.col, other.col))
    top, bottom = sorted((at.row, other.row))
    chain = [Hex(col, top) for col in range(left, right)] + [Hex(right, row) for row in range(top, bottom)]
    chain += [Hex(col, bottom) for col in range(right, left, -1)] + [Hex(left, row) for row in range(bottom, top, -1)]
    return [*chain, Hex(left, top)]


def chain_through(grid: Grid, corners: Sequence[Hex]) -> list[Hex]:
    """Straight lines from each hex to the next."""
    return [*corners[:1], *(at for start, end in pairwise(corners) for at in line(grid, start, end)[1:])]


def enclosed(grid: Grid, points: Sequence[tuple[float, float]]) -> Ints:
    """The cells whose centres lie within a polygon on the plane."""
    import shapely

    if len(points) < 3:
        return np.zeros(0, np.int64)
    low = np.min(points, axis=0) - plane.FLAT_TO_FLAT
    high = np.max(points, axis=0) + plane.FLAT_TO_FLAT
    cells = block(grid, plane.hex_at(grid, *low), plane.hex_at(grid, *high))
    inside: Ints = cells[shapely.contains_xy(shapely.Polygon(points), *plane.centres(grid, *grid.split(cells)).T)]
    return inside


def swept(grid: Grid, hexes: Sequence[Hex], radius: int) -> Ints:
    """The cells within a radius of any of some hexes, which may be off the map."""
    radius = min(radius, max(grid.columns, grid.rows) * 3)
    if len(hexes) == 1:
        col, row = hexes[0]
        centre = hexes[0]
        near = block(grid, Hex(col - radius, row - radius), Hex(col + radius, row + radius))
        return near[grid.distances(centre, near) <= radius]
    dq, dr = (axis.ravel() for axis in np.meshgrid(*[np.arange(-radius, radius + 1)] * 2))
    within = axial_length(dq, dr) <= radius
    q, r = grid.axial(*np.array(hexes, np.int64).reshape(-1, 2).T)
    cells = grid.join(*grid.offset(q[:, None] + dq[within], r[:, None] + dr[within]))
    return np.unique(cells[cells >= 0])
