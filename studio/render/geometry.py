"""Measuring arrays of points on the plane. The last axis of each array is x and y."""

from collections.abc import Sequence

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex, Ints

EPSILON = 1e-9
"""Added to a length before dividing by it, so that a line of no length does no harm."""


def distances(points: Floats, origin: Floats) -> Floats:
    """How far each of a list of points is from one origin, or from its own in a list of them."""
    lengths: Floats = np.hypot(*(points - origin).T)
    return lengths


def nearest_point(points: Floats, target: Floats) -> Floats:
    """The one of a list of points that is nearest to a target."""
    point: Floats = points[distances(points, target).argmin()]
    return point


def tangents_and_normals(curves: Floats) -> tuple[Floats, Floats]:
    """The unit vectors along and across some curves, at every point of each."""
    tangents = np.gradient(curves, axis=1)
    tangents /= np.linalg.norm(tangents, axis=-1, keepdims=True) + EPSILON
    return tangents, tangents[..., ::-1] * (1, -1)


def cell_centres(grid: Grid, cells: Ints) -> Floats:
    return plane.centres(grid, *grid.split(cells))


def hex_centres(grid: Grid, hexes: Sequence[Hex]) -> Floats:
    cols, rows = np.array(hexes, np.int64).reshape(-1, 2).T
    return plane.centres(grid, cols, rows)


def hexside_ends(grid: Grid, directions: Ints) -> Floats:
    """The two corners of the hexside in each of some directions, measured from the centre of the hex."""
    ends: Floats = plane.corners(grid)[(directions[:, None] + np.arange(2)) % 6]
    return ends


def closed_corners(grid: Grid) -> Floats:
    """The corners of a hex around the origin, with the first repeated so that a line through them closes."""
    corners = plane.corners(grid)
    return np.concatenate([corners, corners[:1]])
