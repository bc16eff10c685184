"""Organic shapes from hexes. All randomness follows position on the plane, so that drawings meet without a seam."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.grid import plane
from engine.grid.hexes import Floats, Ints, Mask
from engine.grid.noise import noise, scatter
from studio.render.patch import Box, Patch


class Wave(NamedTuple):
    """Smooth noise that bends a line."""

    wavelength: float
    amplitude: float


Waves = tuple[Wave, ...]
Shares = Floats | float
"""How far along a side of some plots, from 0 to 1: a figure for each, or one for all."""

RAGGED: Waves = (Wave(46, 7), Wave(17, 3.2), Wave(7, 1))
GENTLE: Waves = (Wave(46, 6), Wave(17, 2.2))

_FIRST_WAVE_SEED = 50
_CORNER_CUTS = 3
_AREA_MARGIN = 170
"""Hexes further than this from a patch's box are left out of an outline, whose cut edge then never shows."""
_ROW_SPACING = 0.87
"""The height of an equilateral triangle, as a share of its side."""
_SYMBOL_REACH = 16
_PLOT_ROTATION = np.array([(0.912, 0.41), (-0.41, 0.912)])
"""About 24 degrees, so that plots line up with no row of hexes."""
_PLOT_WAVES = (Wave(230, 40),)
_PLOT_JITTER = 0.22
_PLOT_HEX_MARGIN = 70
_PLOT_LATTICE_MARGIN = 100
"""Plots are made for the hexes this near to a patch's box, and from a lattice this much larger, to allow for waves."""


def wobbled(points: Floats, waves: Waves) -> Floats:
    """Some points, each moved by noise that follows its position."""
    moved = points.astype(float)
    if not points.size:
        return moved
    x, y = points[..., 0], points[..., 1]
    for index, wave in enumerate(waves):
        seed = _FIRST_WAVE_SEED + 2 * index
        moved[..., 0] += wave.amplitude * noise(x, y, wave.wavelength, seed)
        moved[..., 1] += wave.amplitude * noise(x, y, wave.wavelength, seed + 1)
    return moved


@dataclass
class Area:
    """A part of the plane, as closed rings. It is false if it has none."""

    rings: list[Floats]
    polygon_numbers: Ints
    """The polygon that each ring belongs to. A polygon's first ring is its edge, and the rest are holes."""

    def __bool__(self) -> bool:
        return bool(self.rings)

    @cached_property
    def _shape(self) -> Any:
        rings = [shapely.LinearRing(ring) for ring in self.rings]
        shape = shapely.multipolygons(shapely.polygons(rings, indices=self.polygon_numbers))
        shapely.prepare(shape)
        return shape

    def holds(self, points: Floats) -> Mask:
        """Which of some points are inside the area."""
        if not self.rings:
            return np.zeros(points.shape[:-1], bool)
        return np.asarray(shapely.contains_xy(self._shape, points[..., 0], points[..., 1]))


def _rounded(ring: Floats) -> Floats:
    """A ring with each corner eased towards its neighbours, and then cut off again and again, as Chaikin does."""
    corners = ring[:-1]
    points = 0.6 * corners + 0.2 * (np.roll(corners, 1, axis=0) + ring[1:])
    for _ in range(_CORNER_CUTS):
        following = np.concatenate([points[1:], points[:1]])
        points = np.stack([3 * points + following, points + 3 * following], axis=1).reshape(-1, 2) / 4
    return np.concatenate([points, points[:1]])


def hex_area(centres: Floats, corners: Floats) -> Area:
    """The exact outline of some hexes."""
    if not len(centres):
        return Area([], np.zeros(0, np.int64))
    union = shapely.coverage_union_all(shapely.polygons(centres[:, None] + corners))
    rings, polygon_numbers = shapely.get_rings(shapely.get_parts(union), return_index=True)
    return Area([shapely.get_coordinates(ring) for ring in rings], polygon_numbers)


def area(patch: Patch, where: Mask, waves: Waves = RAGGED) -> Area:
    """A natural outline round some hexes, unless the map asks for hard edges."""
    centres = patch.centres[where & patch.near_box(_AREA_MARGIN)]
    exact = hex_area(centres, plane.corners(patch.grid))
    if patch.survey.hard_edges or not exact:
        return exact
    rings = [_rounded(ring) for ring in exact.rings]
    # Noise is much faster on one long array than on each ring in turn.
    points = wobbled(np.concatenate(rings), waves)
    ring_starts = np.cumsum([len(ring) for ring in rings[:-1]])
    return Area(np.split(points, ring_starts), exact.polygon_numbers)


def scattered_points(box: Box, spacing: float, seed: int, jitter: float) -> tuple[Floats, Floats]:
    """Points on a jittered triangular lattice, from the top down, and for each a random number from 0 up to 1."""
    row_spacing = spacing * _ROW_SPACING
    box = box.grown(spacing + _SYMBOL_REACH)
    col_range = np.arange(math.floor(box.left / spacing), math.ceil(box.right / spacing))
    row_range = np.arange(math.floor(box.top / row_spacing), math.ceil(box.bottom / row_spacing))
    col_grid, row_grid = np.meshgrid(col_range, row_range)
    cols = col_grid.ravel()
    rows = row_grid.ravel()
    stagger = (rows % 2) / 2
    dx = jitter * (2 * scatter(cols, rows, seed) - 1)
    dy = jitter * (2 * scatter(cols, rows, seed + 1) - 1)
    points = np.stack([(cols + stagger + dx) * spacing, (rows + dy) * row_spacing], axis=1)
    return points, scatter(cols, rows, seed + 2)


@dataclass(frozen=True)
class Plots:
    """Four-cornered plots of land, each with its column and row in the lattice that made it."""

    corners: Floats
    cols: Ints
    rows: Ints

    def __len__(self) -> int:
        return len(self.cols)

    def only(self, chosen: Mask) -> "Plots":
        return Plots(self.corners[chosen], self.cols[chosen], self.rows[chosen])

    def randoms(self, seed: int) -> Floats:
        """A number from 0 up to 1 for each plot, which is the same in every drawing."""
        return scatter(self.cols, self.rows, seed)

    def point(self, along: Shares, across: Shares) -> Floats:
        """A point in each plot: so far along its first side, and so far across to the opposite one."""
        along = np.asarray(along)[..., None]
        across = np.asarray(across)[..., None]
        near_start, near_end, far_end, far_start = self.corners.transpose(1, 0, 2)
        near = near_start + (near_end - near_start) * along
        far = far_start + (far_end - far_start) * along
        point: Floats = near * (1 - across) + far * across
        return point

    def part(self, along: tuple[Shares, Shares], across: tuple[Shares, Shares]) -> "Plots":
        """A part of each plot, between two shares of the way along it and two of the way across."""
        start, end = along
        near, far = across
        corners = [self.point(start, near), self.point(end, near), self.point(end, far), self.point(start, far)]
        return Plots(np.stack(corners, axis=1), self.cols, self.rows)

    @property
    def outlines(self) -> Floats:
        """The corners of each plot, with the first repeated to close it."""
        return self.corners[:, [0, 1, 2, 3, 0]]


def plots(patch: Patch, where: Mask, size: float) -> Plots:
    """The plots of a turned and warped lattice whose middles lie in some hexes."""
    centres = patch.centres[where & patch.near_box(_PLOT_HEX_MARGIN)]
    if not len(centres):
        return Plots(np.zeros((0, 4, 2)), np.zeros(0, np.int64), np.zeros(0, np.int64))
    turned = centres @ _PLOT_ROTATION.T
    first_col, first_row = ((turned.min(axis=0) - _PLOT_LATTICE_MARGIN) // size).astype(int)
    last_col, last_row = ((turned.max(axis=0) + _PLOT_LATTICE_MARGIN) // size + 1).astype(int)
    cols, rows = np.meshgrid(np.arange(first_col, last_col + 1), np.arange(first_row, last_row + 1))
    x = cols + _PLOT_JITTER * scatter(cols, rows, 1)
    y = rows + _PLOT_JITTER * scatter(cols, rows, 2)
    lattice = wobbled((np.stack([x, y], axis=-1) * size) @ _PLOT_ROTATION, _PLOT_WAVES)
    four_corners = [lattice[:-1, :-1], lattice[:-1, 1:], lattice[1:, 1:], lattice[1:, :-1]]
    corners = np.stack(four_corners, axis=2).reshape(-1, 4, 2)
    middles = corners.mean(axis=1)
    inside = where[patch.under(middles)] & patch.box.grown(size + 6).holds(middles)
    return Plots(corners, cols[:-1, :-1].ravel(), rows[:-1, :-1].ravel()).only(inside)
