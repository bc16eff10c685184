"""Chains of hexsides, from corner to corner."""

import math
from itertools import pairwise

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, opposite

Hexside = tuple[Hex, int]
"""A hex, and the direction of one of its sides."""
Point = tuple[float, float]


def nearest_corner(grid: Grid, x: float, y: float) -> Point:
    """The corner of a hex that is nearest to a point on the plane."""
    corners = plane.corners(grid) + plane.centre(grid, plane.hex_at(grid, x, y))
    distances = np.hypot(corners[:, 0] - x, corners[:, 1] - y)
    corner_x, corner_y = corners[distances.argmin()]
    return float(corner_x), float(corner_y)


def nearest_hexside(grid: Grid, x: float, y: float) -> Hexside:
    """The hexside nearest to a point on the plane, named from a hex that is on the map if either is."""
    at, direction = plane.hexside_at(grid, x, y)
    if at in grid:
        return at, direction
    return grid.neighbour(at, direction), opposite(direction)


def _adjacent_corners(grid: Grid, corner: Point) -> list[Point]:
    """The three corners that are one hexside away from a corner."""
    x, y = corner
    # Of the six points at that distance, the other three are the centres of hexes.
    around = [(x + dx, y + dy) for dx, dy in plane.corners(grid).tolist()]
    return [point for point in around if plane.centre(grid, plane.hex_at(grid, *point)) != point]


def corners_between(grid: Grid, start: Point, end: Point) -> list[Point]:
    """An unbroken chain of corners from one to another, with both its ends."""
    chain = [start]
    # A hexside is as long as the radius, to within a pixel.
    while math.dist(chain[-1], end) > plane.RADIUS + 1:
        onward = _adjacent_corners(grid, chain[-1])
        chain.append(min(onward, key=lambda corner: math.dist(corner, end)))
    if chain[-1] != end:
        chain.append(end)
    return chain


def hexsides_between(grid: Grid, start: Point, end: Point) -> list[Hexside]:
    """An unbroken chain of hexsides from one corner to another, less any of it that is off the map."""
    hexsides = []
    for (from_x, from_y), (to_x, to_y) in pairwise(corners_between(grid, start, end)):
        at, direction = nearest_hexside(grid, (from_x + to_x) / 2, (from_y + to_y) / 2)
        if at in grid:
            hexsides.append((at, direction))
    return hexsides


def boundary(grid: Grid, cells: Ints) -> list[Hexside]:
    """The hexsides between some cells and the rest of the map."""
    neighbours = grid.beside(cells[:, None], np.arange(6))
    outside = (neighbours >= 0) & ~np.isin(neighbours, cells)
    indices, directions = np.nonzero(outside)
    hexes = map(grid.hex, cells[indices].tolist())
    return list(zip(hexes, directions.tolist(), strict=True))
