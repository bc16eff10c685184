"""Organic shapes from hexes. All randomness follows position on the plane, so that drawings meet without a seam."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from engine.grid import plane
from engine.grid.hexes import Floats, Ints, Mask
from engine.grid.noise import noise, scatter
from studio.render.patch import Box, Patch

Waves = tuple[tuple[float, float], ...]
"""Wavelengths, each with its amplitude."""

RAGGED: Waves = ((46, 7), (17, 3.2), (7, 1))
GENTLE: Waves = ((46, 6), (17, 2.2))


def wobbled(points: Floats, waves: Waves) -> Floats:
    moved = points.astype(float)
    for octave, (wavelength, amplitude) in enumerate(waves if points.size else ()):
        for axis in 0, 1:
            moved[..., axis] += amplitude * noise(points[..., 0], points[..., 1], wavelength, 50 + 2 * octave + axis)
    return moved


@dataclass
class Area:
    """Closed rings. `owners` numbers the part that each belongs to: a part's first ring is its edge, the rest holes."""

    rings: list[Floats]
    owners: Ints

    def __bool__(self) -> bool:
        return bool(self.rings)

    @cached_property
    def _shape(self) -> Any:
        shape = shapely.multipolygons(shapely.polygons(list(map(shapely.LinearRing, self.rings)), indices=self.owners))
        shapely.prepare(shape)
        return shape

    def holds(self, points: Floats) -> Mask:
        if not self.rings:
            return np.zeros(points.shape[:-1], bool)
        return np.asarray(shapely.contains_xy(self._shape, points[..., 0], points[..., 1]))


def _rounded(ring: Floats) -> Floats:
    """Ease each corner towards its neighbours, then cut the corners three times."""
    points = 0.6 * ring[:-1] + 0.2 * (np.roll(ring[:-1], 1, axis=0) + ring[1:])
    for _ in range(3):
        following = np.concatenate([points[1:], points[:1]])
        points = np.stack([3 * points + following, points + 3 * following], axis=1).reshape(-1, 2) / 4
    return np.concatenate([points, points[:1]])


def hex_area(centres: Floats, corners: Floats) -> Area:
    """The exact outline of some hexes."""
    if not len(centres):
        return Area([], np.zeros(0, np.int64))
    union = shapely.coverage_union_all(shapely.polygons(centres[:, None] + corners))
    rings, owners = shapely.get_rings(shapely.get_parts(union), return_index=True)
    return Area([shapely.get_coordinates(ring) for ring in rings], owners)


def area(patch: Patch, where: Mask, waves: Waves = RAGGED) -> Area:
    """A natural outline round some hexes, unless the map asks for hard edges."""
    where = where & patch.box.grown(170).holds(patch.centres)
    exact = hex_area(patch.centres[where], plane.corners(patch.grid))
    if patch.survey.hard_edges or not exact:
        return exact
    rings = [_rounded(ring) for ring in exact.rings]
    return Area(
        np.split(wobbled(np.concatenate(rings), waves), np.cumsum([len(ring) for ring in rings[:-1]])), exact.owners
    )


def sown(box: Box, spacing: float, seed: int, jitter: float = 0.35) -> tuple[Floats, Floats]:
    """Points on a jittered triangular lattice, from the top down, each with a number from 0 up to 1."""
    rise = spacing * 0.87
    box = box.grown(spacing + 16)
    across = np.arange(math.floor(box.left / spacing), math.ceil(box.right / spacing))
    i, j = (
        index.ravel()
        for index in np.meshgrid(across, np.arange(math.floor(box.top / rise), math.ceil(box.bottom / rise)))
    )
    x = (i + (j & 1) / 2 + jitter * (2 * scatter(i, j, seed) - 1)) * spacing
    y = (j + jitter * (2 * scatter(i, j, seed + 1) - 1)) * rise
    return np.stack([x, y], axis=1), scatter(i, j, seed + 2)


@dataclass(frozen=True)
class Plots:
    """Four-cornered plots of land, each with its place in the lattice that made it."""

    corners: Floats
    i: Ints
    j: Ints

    def __len__(self) -> int:
        return len(self.i)

    def only(self, chosen: Mask) -> "Plots":
        return Plots(self.corners[chosen], self.i[chosen], self.j[chosen])

    def luck(self, seed: int) -> Floats:
        return scatter(self.i, self.j, seed)

    def point(self, along: Floats | float, across: Floats | float) -> Floats:
        u = np.asarray(along)[..., None]
        v = np.asarray(across)[..., None]
        a, b, c, d = self.corners.transpose(1, 0, 2)
        point: Floats = (a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v
        return point

    def part(
        self, along: tuple[Floats | float, Floats | float], across: tuple[Floats | float, Floats | float]
    ) -> "Plots":
        steps = (0, 0), (1, 0), (1, 1), (0, 1)
        return Plots(np.stack([self.point(along[u], across[v]) for u, v in steps], axis=1), self.i, self.j)

    @property
    def outlines(self) -> Floats:
        return self.corners[:, [0, 1, 2, 3, 0]]


def plots(patch: Patch, where: Mask, size: float) -> Plots:
    """The plots of a turned and warped lattice whose middles lie in some hexes."""
    near = patch.centres[where & patch.box.grown(70).holds(patch.centres)]
    if not len(near):
        return Plots(np.zeros((0, 4, 2)), np.zeros(0, np.int64), np.zeros(0, np.int64))
    turn = np.array([(0.912, 0.41), (-0.41, 0.912)])
    turned = near @ turn.T
    low = (turned.min(axis=0) - 100) // size
    high = (turned.max(axis=0) + 100) // size + 1
    i, j = np.meshgrid(np.arange(int(low[0]), int(high[0]) + 1), np.arange(int(low[1]), int(high[1]) + 1))
    lattice = np.stack([i + 0.22 * scatter(i, j, 1), j + 0.22 * scatter(i, j, 2)], axis=-1) * size
    posts = wobbled(lattice @ turn, ((230, 40),))
    corners = np.stack([posts[:-1, :-1], posts[:-1, 1:], posts[1:, 1:], posts[1:, :-1]], axis=2).reshape(-1, 4, 2)
    middles = corners.mean(axis=1)
    inside = where[patch.under(middles)] & patch.box.grown(size + 6).holds(middles)
    return Plots(corners, i[:-1, :-1].ravel(), j[:-1, :-1].ravel()).only(inside)
