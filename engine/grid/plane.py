"""Where hexes lie on the drawing plane, in pixels at 100% zoom.

A hex is 72 from corner to corner and 62 from flat to flat, so that every corner is a whole number and
neighbouring outlines meet exactly.
"""

import math

import numpy as np

from engine.grid.hexes import DIRECTIONS, Floats, Grid, Hex, Ints

RADIUS = 36
FLAT_TO_FLAT = 62
_HALF_FLAT = FLAT_TO_FLAT // 2
_PITCH = 54
"""From one straight line of hexes to the next: columns with flat tops, rows with pointy ones."""
_OVERHANG = 2 * RADIUS - _PITCH
"""How far the points of one line of hexes reach into the next."""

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
        return grid.columns * _PITCH + _OVERHANG, grid.rows * FLAT_TO_FLAT + _HALF_FLAT
    return grid.columns * FLAT_TO_FLAT + _HALF_FLAT, grid.rows * _PITCH + _OVERHANG


def _first_centre(grid: Grid) -> int:
    """How far along its line the centre of the first hex lies."""
    return FLAT_TO_FLAT if grid.shifted == "even" else _HALF_FLAT


def centres(grid: Grid, cols: Ints, rows: Ints) -> Floats:
    """The centres of hexes, with x and y on a new last axis."""
    q, r = grid.axial(cols, rows)
    x: Ints
    y: Ints
    if grid.orientation == "flat":
        x = RADIUS + _PITCH * q
        y = _first_centre(grid) + FLAT_TO_FLAT * r + _HALF_FLAT * q
    else:
        x = _first_centre(grid) + FLAT_TO_FLAT * q + _HALF_FLAT * r
        y = RADIUS + _PITCH * r
    return np.stack(np.broadcast_arrays(x, y), axis=-1).astype(float)


def centre(grid: Grid, at: Hex) -> tuple[float, float]:
    """The centre of one hex. For that, it is much quicker than `centres`."""
    q, r = grid.axial(at[0], at[1])
    if grid.orientation == "flat":
        return RADIUS + _PITCH * q, _first_centre(grid) + FLAT_TO_FLAT * r + _HALF_FLAT * q
    return _first_centre(grid) + FLAT_TO_FLAT * q + _HALF_FLAT * r, RADIUS + _PITCH * r


def _nearest_axial(grid: Grid, across: Floats, along: Floats) -> tuple[Ints, Ints]:
    """For points measured across the lines of hexes and along them, the line of each one's hex and its place there."""
    line = (across - RADIUS) / _PITCH
    place = (along - _first_centre(grid)) / FLAT_TO_FLAT - line / 2
    whole_line = np.rint(line)
    whole_place = np.rint(place)
    line_error = line - whole_line
    place_error = place - whole_place
    # Rounding each alone finds a rhombus, not a hex, so the one that was rounded further is corrected.
    line_is_worse = np.abs(line_error) >= np.abs(place_error)
    whole_line = whole_line + np.where(line_is_worse, np.rint(line_error + place_error / 2), 0)
    whole_place = whole_place + np.where(line_is_worse, 0, np.rint(place_error + line_error / 2))
    return whole_line.astype(np.int64), whole_place.astype(np.int64)


def hexes_at(grid: Grid, x: Floats, y: Floats) -> tuple[Ints, Ints]:
    """The columns and rows under points, which may be off the map."""
    if grid.orientation == "flat":
        q, r = _nearest_axial(grid, x, y)
    else:
        r, q = _nearest_axial(grid, y, x)
    return grid.offset(q, r)


def hex_at(grid: Grid, x: float, y: float) -> Hex:
    """The hex under a point, which may be off the map."""
    cols, rows = hexes_at(grid, np.array([x]), np.array([y]))
    return Hex(int(cols[0]), int(rows[0]))


def hexside_at(grid: Grid, x: float, y: float) -> tuple[Hex, int]:
    """The hex under a point and the direction of its nearest side."""
    at = hex_at(grid, x, y)
    middles = np.array(centre(grid, at)) + strides(grid) / 2
    return at, min(DIRECTIONS, key=lambda direction: math.dist(middles[direction], (x, y)))
