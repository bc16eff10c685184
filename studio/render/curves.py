"""The curves that roads, streams, rivers and escarpments follow. Each is a row of points."""

from functools import cached_property
from itertools import combinations

import numpy as np

from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Floats, Ints, Mask
from engine.model.terrain import WATER, works_bit
from studio.render.patch import Patch
from studio.render.shapes import wobbled

POINTS = 13
Corner = tuple[int, int]

_T = np.linspace(0, 1, POINTS)[:, None]
_LINKS = [[direction for direction in DIRECTIONS if bits >> direction & 1] for bits in range(64)]
_BENDS = np.array([[(len(links) == 2 and direction in links) / 2 for direction in DIRECTIONS] for links in _LINKS])
_STRAIGHTEST = np.array(
    [
        max(combinations(links, 2), key=lambda pair: min(pair[1] - pair[0], 6 - pair[1] + pair[0]), default=(0, 0))
        for links in _LINKS
    ]
)


def bezier(start: Floats, control: Floats, end: Floats) -> Floats:
    points: Floats = start[:, None] * (1 - _T) ** 2 + control[:, None] * 2 * _T * (1 - _T) + end[:, None] * _T**2
    return points


def frames(curves: Floats) -> tuple[Floats, Floats]:
    """The unit tangent and normal at every point."""
    tangents = np.gradient(curves, axis=1)
    tangents /= np.linalg.norm(tangents, axis=-1, keepdims=True) + 1e-9
    return tangents, tangents[..., ::-1] * (1, -1)


def _link_curves(patch: Patch, bits: Ints, ease: float, shift: tuple[float, float] = (0, 0)) -> Floats:
    """A bend is eased towards its neighbours. At a junction the straightest pair runs through and the rest join it."""
    if not bits.any():
        return np.zeros((0, POINTS, 2))
    strides = plane.strides(patch.grid)
    counts = np.bitwise_count(bits)
    nodes = patch.centres + shift + (_BENDS @ strides)[bits] * ease

    def gate(places: tuple[Ints, ...], directions: Ints) -> Floats:
        midway: Floats = (nodes[places] + nodes[patch.beside(places, directions)]) / 2
        return midway

    through = np.nonzero(counts > 1)
    pairs = _STRAIGHTEST[bits[through]]
    main = bezier(gate(through, pairs[:, 0]), nodes[through], gate(through, pairs[:, 1]))
    hubs = nodes.copy()
    rest = bits.astype(np.int64)
    hubs[through] = main[:, POINTS // 2]
    rest[through] &= ~(1 << pairs[:, 0] | 1 << pairs[:, 1])
    places, directions = patch.edges(rest)
    gates = gate(places, directions)
    spurs = bezier(gates, (gates + nodes[places]) / 2, hubs[places])
    places, directions = patch.edges(bits)
    leaving = ~patch.real[patch.beside(places, directions)]
    gates = gate(places, directions)[leaving]
    onward = (nodes[patch.beside(places, directions)] - nodes[places])[leaving]
    return np.concatenate([main, spurs, bezier(gates, gates + onward / 2, gates + onward)])


def _hexside_curves(patch: Patch, sizes: dict[int, Ints], outlets: Mask | None) -> dict[int, Floats]:
    """Curves along hexsides, by size. Where sizes meet, the smaller runs into the larger.

    A loose end that touches one of the `outlets` is led into it.
    """
    corners = plane.corners(patch.grid)
    joins: dict[Corner, dict[Corner, int]] = {}
    for size, bits in sizes.items():
        places, directions = patch.edges(bits)
        starts, ends = (
            (patch.centres[places] + corners[(directions + turn) % 6]).astype(int).tolist() for turn in (0, 1)
        )
        for start, end in zip(map(tuple, starts), map(tuple, ends), strict=True):
            joins.setdefault(start, {})[end] = joins.setdefault(end, {})[start] = size
    nodes = {
        corner: 0.76 * np.array(corner) + 0.12 * np.sum(list(others), axis=0)
        if len(others) == 2
        else np.array(corner, float)
        for corner, others in joins.items()
    }
    controls: dict[int, list[tuple[Floats, Floats, Floats]]] = {size: [] for size in sizes}
    for corner, others in sorted(joins.items()):
        ranked = sorted(others, key=lambda other: (-others[other], other))
        node = nodes[corner]
        gates = [(nodes[corner] + nodes[other]) / 2 for other in ranked]
        if len(gates) > 1:
            controls[others[ranked[1]]].append((gates[0], node, gates[1]))
            node = (gates[0] + 2 * node + gates[1]) / 4
        if len(gates) != 2:
            controls[others[ranked[-1]]].append((gates[-1], (gates[-1] + node) / 2, node))
        if len(gates) == 1 and outlets is not None:
            around = patch.under(np.array([node + (node - gates[0]), *(np.array(corner) + corners)]))
            for centre in patch.centres[around][outlets[around] & (np.hypot(*(patch.centres[around] - node).T) < 40)][
                :1
            ]:
                controls[others[ranked[0]]].append((node, node + (node - gates[0]) / 2, centre))
    return {size: bezier(*np.array(found).reshape(-1, 3, 2).transpose(1, 0, 2)) for size, found in controls.items()}


class Curves:
    """Every line in a patch."""

    def __init__(self, patch: Patch) -> None:
        self._patch = patch
        self._layers = patch.layers

    @cached_property
    def road(self) -> Floats:
        return wobbled(_link_curves(self._patch, self._layers["road"], 0.42), ((60, 4.5),))

    @cached_property
    def track(self) -> Floats:
        """A track that meets a road stops where it reaches it."""
        curves = wobbled(_link_curves(self._patch, self._layers["track"] & ~self._layers["road"], 0.42), ((60, 4.5),))
        ends = curves[:, -1]
        at_road = (self._layers["road"] > 0) & (np.bitwise_count(self._layers["track"] & ~self._layers["road"]) == 1)
        places = self._patch.under(ends)
        for index in np.flatnonzero(at_road[places] & (np.hypot(*(self._patch.centres[places] - ends).T) < 12)):
            points = self.road.reshape(-1, 2)
            curves[index] += (points[np.hypot(*(points - ends[index]).T).argmin()] - ends[index]) * _T
        return curves

    @cached_property
    def rail(self) -> Floats:
        return _link_curves(self._patch, self._layers["rail"], 0.55, (6, 8))

    @cached_property
    def stream(self) -> Floats:
        """A stream that ends beside a river is led into it."""
        patch = self._patch
        bits = self._layers["stream"]
        banks = self._layers["minor_river"] | self._layers["major_river"]
        curves = wobbled(_link_curves(patch, bits, 0.3), ((40, 6), (15, 3.5)))
        places = patch.under(curves[:, -1])
        mouths = (np.bitwise_count(bits) == 1) & (banks > 0)
        for index in np.flatnonzero(mouths[places] & (np.hypot(*(patch.centres[places] - curves[:, -1]).T) < 15)):
            points = np.concatenate(list(self.rivers.values())).reshape(-1, 2)
            aim = curves[index, 4 if (bits & banks)[places][index] else -1]
            curves[index] += (points[np.hypot(*(points - aim).T).argmin()] - curves[index, -1]) * _T
        return curves

    @cached_property
    def rivers(self) -> dict[int, Floats]:
        """Minor rivers under 1, major ones under 2."""
        sizes = {1: self._layers["minor_river"], 2: self._layers["major_river"]}
        outlets = self._patch.where("ground", WATER) | ~self._patch.real
        return {
            size: wobbled(curves, ((40, 3.5),)) for size, curves in _hexside_curves(self._patch, sizes, outlets).items()
        }

    @cached_property
    def scarp_sides(self) -> Ints:
        """The downhill sides of each escarpment. One with none is marked on its southern sides, so that it shows."""
        patch = self._patch
        places = np.nonzero(self._layers["works"] & works_bit("escarpment"))
        bits = np.zeros(patch.real.shape, np.uint8)
        levels = self._layers["level"]
        for direction in DIRECTIONS:
            lower = levels[patch.beside(places, np.array(direction))] < levels[places]
            bits[places] |= (lower << direction).astype(np.uint8)
        bits[places] = np.where(bits[places], bits[places], 0b001100)
        return bits

    @cached_property
    def scarp(self) -> Floats:
        return wobbled(_hexside_curves(self._patch, {1: self.scarp_sides}, None)[1], ((17, 1.8),))

    def clear(self, points: Floats, gap: float) -> Mask:
        """Which points keep their distance from every line."""
        from scipy.spatial import KDTree

        free: Mask = np.ones(len(points), bool)
        thin = np.concatenate([self.road, self.track, self.rail, self.stream, self.scarp])
        for curves, margin in (thin, 0), (self.rivers[1], 2), (self.rivers[2], 6):
            if len(curves) and len(points):
                free &= np.isinf(KDTree(curves.reshape(-1, 2)).query(points, distance_upper_bound=gap + margin)[0])
        return free
