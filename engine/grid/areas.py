"""Areas of the map, as cells: blocks, polygons and the sweep of a brush."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, axial_length
from engine.grid.shapes import line


def block(grid: Grid, at: Hex, other: Hex) -> Ints:
    """The cells of the map in the rectangle that has two hexes as opposite corners."""
    left, right = sorted((at.col, other.col))
    top, bottom = sorted((at.row, other.row))
    cols = np.arange(max(left, 0), min(right + 1, grid.columns))
    rows = np.arange(max(top, 0), min(bottom + 1, grid.rows))
    return (rows[:, None] * grid.columns + cols).ravel()


def block_outline(at: Hex, other: Hex) -> list[Hex]:
    """A closed chain of hexes round a block, clockwise from its top left. It may leave the map."""
    left, right = sorted((at.col, other.col))
    top, bottom = sorted((at.row, other.row))
    chain = [Hex(col, top) for col in range(left, right)]
    chain += [Hex(right, row) for row in range(top, bottom)]
    chain += [Hex(col, bottom) for col in range(right, left, -1)]
    chain += [Hex(left, row) for row in range(bottom, top, -1)]
    return [*chain, Hex(left, top)]


def chain_through(grid: Grid, corners: Sequence[Hex]) -> list[Hex]:
    """An unbroken chain of hexes, in straight lines from each corner to the next."""
    if not corners:
        return []
    chain = [corners[0]]
    for start, end in pairwise(corners):
        chain += line(grid, start, end)[1:]
    return chain


def enclosed(grid: Grid, points: Sequence[tuple[float, float]]) -> Ints:
    """The cells whose centres lie within a polygon on the plane."""
    import shapely

    if len(points) < 3:
        return np.zeros(0, np.int64)
    top_left = np.min(points, axis=0) - plane.FLAT_TO_FLAT
    bottom_right = np.max(points, axis=0) + plane.FLAT_TO_FLAT
    cells = block(grid, plane.hex_at(grid, *top_left), plane.hex_at(grid, *bottom_right))
    xs, ys = plane.centres(grid, *grid.split(cells)).T
    inside: Ints = cells[shapely.contains_xy(shapely.Polygon(points), xs, ys)]
    return inside


def swept(grid: Grid, hexes: Sequence[Hex], radius: int) -> Ints:
    """The cells within a radius of any of some hexes, which may be off the map."""
    # A brush of three times the map's length covers it all, and a larger one would only take more memory.
    radius = min(radius, max(grid.columns, grid.rows) * 3)
    if len(hexes) == 1:
        centre = hexes[0]
        col, row = centre
        near = block(grid, Hex(col - radius, row - radius), Hex(col + radius, row + radius))
        return near[grid.distances(centre, near) <= radius]
    offsets = np.arange(-radius, radius + 1)
    dq, dr = np.meshgrid(offsets, offsets)
    within = axial_length(dq, dr) <= radius
    cols, rows = np.array(hexes, np.int64).reshape(-1, 2).T
    q, r = grid.axial(cols, rows)
    cells = grid.join(*grid.offset(q[:, None] + dq[within], r[:, None] + dr[within]))
    return np.unique(cells[cells >= 0])
