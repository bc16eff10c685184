"""Chains of hexsides, from corner to corner."""

import math
from itertools import pairwise

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, opposite

Hexside = tuple[Hex, int]
Point = tuple[float, float]


def nearest_corner(grid: Grid, x: float, y: float) -> Point:
    corners = plane.corners(grid) + plane.centre(grid, plane.hex_at(grid, x, y))
    nearest = corners[np.hypot(*(corners - (x, y)).T).argmin()]
    return float(nearest[0]), float(nearest[1])


def nearest_hexside(grid: Grid, x: float, y: float) -> Hexside:
    """Named from a hex that is on the map, if either is."""
    at, direction = plane.hexside_at(grid, x, y)
    return (at, direction) if at in grid else (grid.neighbour(at, direction), opposite(direction))


def corners_between(grid: Grid, start: Point, end: Point) -> list[Point]:
    """An unbroken chain from one corner to another, with both its ends."""
    chain = [start]
    while math.dist(start, end) > plane.RADIUS + 1:
        around = [(start[0] + dx, start[1] + dy) for dx, dy in plane.corners(grid).tolist()]
        corners = [point for point in around if plane.centre(grid, plane.hex_at(grid, *point)) != point]
        chain.append(start := min(corners, key=lambda corner: math.dist(corner, end)))
    return chain if start == end else [*chain, end]


def hexsides_between(grid: Grid, start: Point, end: Point) -> list[Hexside]:
    """An unbroken chain from one corner to another, less any of it that is off the map."""
    steps = pairwise(corners_between(grid, start, end))
    hexsides = (nearest_hexside(grid, (x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in steps)
    return [(at, direction) for at, direction in hexsides if at in grid]


def boundary(grid: Grid, cells: Ints) -> list[Hexside]:
    """The hexsides between some cells and the rest of the map."""
    beyond = grid.beside(cells[:, None], np.arange(6))
    which, directions = np.nonzero((beyond >= 0) & ~np.isin(beyond, cells))
    return list(zip(map(grid.hex, cells[which].tolist()), directions.tolist(), strict=True))
