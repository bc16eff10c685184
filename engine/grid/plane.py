"""Where hexes lie on the drawing plane, in pixels at 100% zoom.

A hex is 72 from corner to corner and 62 from flat to flat, so that every corner is a whole number and
neighbouring outlines meet exactly.
"""

import math

import numpy as np

from engine.grid.hexes import DIRECTIONS, Floats, Grid, Hex, Ints

RADIUS = 36
FLAT_TO_FLAT = 62
_PITCH = 54
_HALF = FLAT_TO_FLAT // 2

# Hexside `d` runs clockwise from corner `d` to corner `d + 1`.
_CORNERS = {
    "flat": np.array([(-18, -31), (18, -31), (36, 0), (18, 31), (-18, 31), (-36, 0)], dtype=float),
    "pointy": np.array([(0, -36), (31, -18), (31, 18), (0, 36), (-31, 18), (-31, -18)], dtype=float),
}


def corners(grid: Grid) -> Floats:
    """A hex's six corners around its centre."""
    return _CORNERS[grid.orientation]


def strides(grid: Grid) -> Floats:
    """The step from a hex's centre to its neighbour's, in each direction."""
    return corners(grid) + np.roll(corners(grid), -1, axis=0)


def pitch(grid: Grid) -> tuple[int, int]:
    """The spacing of columns and of rows."""
    return (_PITCH, FLAT_TO_FLAT) if grid.orientation == "flat" else (FLAT_TO_FLAT, _PITCH)


def extent(grid: Grid) -> tuple[int, int]:
    """The width and height of the whole map, whose top left is the origin."""
    if grid.orientation == "flat":
        return grid.columns * _PITCH + 18, grid.rows * FLAT_TO_FLAT + _HALF
    return grid.columns * FLAT_TO_FLAT + _HALF, grid.rows * _PITCH + 18


def _lead(grid: Grid) -> int:
    return FLAT_TO_FLAT if grid.shifted == "even" else _HALF


def centres(grid: Grid, cols: Ints, rows: Ints) -> Floats:
    """The centres of hexes, with x and y on a new last axis."""
    q, r = grid.axial(cols, rows)
    line, along = (q, r) if grid.orientation == "flat" else (r, q)
    point = np.broadcast_arrays(RADIUS + _PITCH * line, _lead(grid) + FLAT_TO_FLAT * along + _HALF * line)
    return np.stack(point if grid.orientation == "flat" else point[::-1], axis=-1).astype(float)


def centre(grid: Grid, at: Hex) -> tuple[float, float]:
    q, r = grid.axial(at[0], at[1])
    if grid.orientation == "flat":
        return RADIUS + _PITCH * q, _lead(grid) + FLAT_TO_FLAT * r + _HALF * q
    return _lead(grid) + FLAT_TO_FLAT * q + _HALF * r, RADIUS + _PITCH * r


def hexes_at(grid: Grid, x: Floats, y: Floats) -> tuple[Ints, Ints]:
    """The columns and rows under points, which may be off the map."""
    u, v = (x, y) if grid.orientation == "flat" else (y, x)
    line = (u - RADIUS) / _PITCH
    along = (v - _lead(grid)) / FLAT_TO_FLAT - line / 2
    whole_line = np.rint(line)
    whole_along = np.rint(along)
    off_line = line - whole_line
    off_along = along - whole_along
    line_is_worse = np.abs(off_line) >= np.abs(off_along)
    whole_line = whole_line + np.where(line_is_worse, np.rint(off_line + off_along / 2), 0)
    whole_along = whole_along + np.where(line_is_worse, 0, np.rint(off_along + off_line / 2))
    first = whole_line.astype(np.int64)
    second = whole_along.astype(np.int64)
    return grid.offset(first, second) if grid.orientation == "flat" else grid.offset(second, first)


def hex_at(grid: Grid, x: float, y: float) -> Hex:
    cols, rows = hexes_at(grid, np.array([x]), np.array([y]))
    return Hex(int(cols[0]), int(rows[0]))


def hexside_at(grid: Grid, x: float, y: float) -> tuple[Hex, int]:
    """The hex under a point and the direction of its nearest side."""
    at = hex_at(grid, x, y)
    middles = np.array(centre(grid, at)) + strides(grid) / 2
    return at, min(DIRECTIONS, key=lambda direction: math.dist(middles[direction], (x, y)))
