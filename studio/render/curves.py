"""The curves that roads, streams, rivers and escarpments follow. Each is a row of points."""

from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Floats, Ints, Mask
from engine.model.terrain import WATER, works_bit
from studio.render.geometry import distances, hexside_ends, nearest_point
from studio.render.patch import Patch, Places
from studio.render.shapes import Wave, wobbled

POINTS = 13
"""How many points make one curve."""
MIDDLE = POINTS // 2
MINOR_RIVER = 1
MAJOR_RIVER = 2

_Corner = tuple[int, int]
_Joins = dict[_Corner, dict[_Corner, int]]
"""For each corner of a hex, the corners that a line joins it to, each with the size of that line."""

_PROGRESS = np.linspace(0, 1, POINTS)[:, None]
"""How far along its curve each point is."""

_ROAD_EASE = 0.42
_RAIL_EASE = 0.55
_STREAM_EASE = 0.3
_RAIL_SHIFT = (6, 8)
"""A railway runs off centre, so that a road through the same hexes does not hide it."""
_ROAD_WAVES = (Wave(60, 4.5),)
_STREAM_WAVES = (Wave(40, 6), Wave(15, 3.5))
_RIVER_WAVES = (Wave(40, 3.5),)
_ESCARPMENT_WAVES = (Wave(17, 1.8),)

_TRACK_END_REACH = 12
_STREAM_END_REACH = 15
"""A curve that stops this near to the centre of a hex ends there, rather than passing through."""
_OUTLET_REACH = 40
"""The end of a river touches the hexes whose centres are this near."""
_EARLY_POINT = 4
_SOUTHERN_SIDES = 0b001100
_RIVER_MARGINS = {MINOR_RIVER: 2, MAJOR_RIVER: 6}
"""How much further than from a thin line things keep from the middle of a river."""


def _directions_in(bits: int) -> list[int]:
    return [direction for direction in DIRECTIONS if bits >> direction & 1]


def _bend_weights(bits: int) -> list[float]:
    """How much the neighbour in each direction pulls a line off centre. Ends and junctions are not pulled."""
    linked = _directions_in(bits)
    is_bend = len(linked) == 2
    return [0.5 if is_bend and direction in linked else 0 for direction in DIRECTIONS]


def _straightest_pair(bits: int) -> tuple[int, int]:
    """The two of a hex's links that are most nearly opposite."""

    def sides_apart(pair: tuple[int, int]) -> int:
        first, second = pair
        return min(second - first, 6 - (second - first))

    return max(combinations(_directions_in(bits), 2), key=sides_apart, default=(0, 0))


# These are indexed by a hex's six bits, so that a whole patch is looked up at once.
_BEND_WEIGHTS = np.array([_bend_weights(bits) for bits in range(1 << 6)])
_STRAIGHTEST_PAIRS = np.array([_straightest_pair(bits) for bits in range(1 << 6)])


class _Controls(NamedTuple):
    """The three points that define one curve."""

    start: Floats
    control: Floats
    end: Floats


def bezier(starts: Floats, controls: Floats, ends: Floats) -> Floats:
    """A quadratic Bézier curve for each of some starts, control points and ends."""
    rest = 1 - _PROGRESS
    points: Floats = starts[:, None] * rest**2 + controls[:, None] * 2 * _PROGRESS * rest + ends[:, None] * _PROGRESS**2
    return points


def dashes(curves: Floats, starts: tuple[int, ...], points: int) -> Floats:
    """Pieces of some curves, each so many points long. They are cut hex by hex, so they fall alike in every drawing."""
    return np.concatenate([curves[:, start : start + points] for start in starts])


def _link_curves(patch: Patch, bits: Ints, ease: float, shift: tuple[float, float] = (0, 0)) -> Floats:
    """Curves for links, which run from centre to centre.

    A bend is eased towards its neighbours. At a junction the straightest pair runs through and the rest join it.
    """
    if not bits.any():
        return np.zeros((0, POINTS, 2))
    pulls = (_BEND_WEIGHTS @ plane.strides(patch.grid))[bits]
    nodes = patch.centres + shift + pulls * ease

    def crossings(places: Places, directions: Ints) -> Floats:
        """Where lines pass from some hexes into their neighbours."""
        midway: Floats = (nodes[places] + nodes[patch.beside(places, directions)]) / 2
        return midway

    through = np.nonzero(np.bitwise_count(bits) > 1)
    entries, exits = _STRAIGHTEST_PAIRS[bits[through]].T
    main_lines = bezier(crossings(through, entries), nodes[through], crossings(through, exits))

    junctions = nodes.copy()
    junctions[through] = main_lines[:, MIDDLE]
    spur_bits = bits.astype(np.int64)
    spur_bits[through] &= ~(1 << entries | 1 << exits)
    places, directions = patch.edges(spur_bits)
    starts = crossings(places, directions)
    spurs = bezier(starts, (starts + nodes[places]) / 2, junctions[places])

    # No hex beyond the map's edge has links, so a line that leaves the map is carried on from here.
    places, directions = patch.edges(bits)
    beyond = patch.beside(places, directions)
    leaving = ~patch.real[beyond]
    starts = crossings(places, directions)[leaving]
    onward = (nodes[beyond] - nodes[places])[leaving]
    off_map = bezier(starts, starts + onward / 2, starts + onward)
    return np.concatenate([main_lines, spurs, off_map])


def _joins(patch: Patch, bits_by_size: dict[int, Ints]) -> _Joins:
    joins: _Joins = {}
    for size, bits in bits_by_size.items():
        places, directions = patch.edges(bits)
        hexsides = patch.centres[places][:, None] + hexside_ends(patch.grid, directions)
        for start, end in hexsides.astype(int).tolist():
            joins.setdefault(tuple(start), {})[tuple(end)] = size
            joins.setdefault(tuple(end), {})[tuple(start)] = size
    return joins


def _eased_corner(corner: _Corner, neighbours: list[_Corner]) -> Floats:
    """A corner, moved towards its neighbours if the line only bends there."""
    if len(neighbours) != 2:
        return np.array(corner, float)
    eased: Floats = 0.76 * np.array(corner) + 0.12 * np.sum(neighbours, axis=0)
    return eased


def _outlet(patch: Patch, outlets: Mask, corner: _Corner, heading: Floats) -> Floats | None:
    """The centre of an outlet that touches a line's loose end, if any. The hex straight ahead is preferred."""
    end = np.array(corner, float)
    around = patch.under(np.array([end + heading, *(end + plane.corners(patch.grid))]))
    centres = patch.centres[around]
    touching = centres[outlets[around] & (distances(centres, end) < _OUTLET_REACH)]
    return touching[0] if len(touching) else None


def _hexside_curves(patch: Patch, bits_by_size: dict[int, Ints], outlets: Mask | None) -> dict[int, Floats]:
    """Curves along hexsides, by size. Where sizes meet, the smaller runs into the larger.

    A loose end that touches one of the `outlets` is led into it.
    """
    joins = _joins(patch, bits_by_size)
    nodes = {corner: _eased_corner(corner, list(sizes)) for corner, sizes in joins.items()}
    controls: dict[int, list[_Controls]] = {size: [] for size in bits_by_size}
    for corner, sizes in sorted(joins.items()):
        largest_first = sorted(sizes, key=lambda neighbour: (-sizes[neighbour], neighbour))
        node = nodes[corner]
        midpoints = [(node + nodes[neighbour]) / 2 for neighbour in largest_first]
        junction = node
        if len(midpoints) > 1:
            # The two largest run through the corner, as one curve of the lesser size.
            controls[sizes[largest_first[1]]].append(_Controls(midpoints[0], node, midpoints[1]))
            junction = (midpoints[0] + 2 * node + midpoints[1]) / 4
        if len(midpoints) == 2:
            continue
        # A loose end, or the third line of a junction, stops here.
        size = sizes[largest_first[-1]]
        start = midpoints[-1]
        controls[size].append(_Controls(start, (start + junction) / 2, junction))
        if len(midpoints) == 1 and outlets is not None:
            heading = node - start
            outlet = _outlet(patch, outlets, corner, heading)
            if outlet is not None:
                controls[size].append(_Controls(node, node + heading / 2, outlet))
    curves = {}
    for size, found in controls.items():
        starts, control_points, ends = np.array(found).reshape(-1, 3, 2).transpose(1, 0, 2)
        curves[size] = bezier(starts, control_points, ends)
    return curves


class Curves:
    """Every line in a patch, each kind worked out when it is first needed."""

    def __init__(self, patch: Patch) -> None:
        self._patch = patch
        self._layers = patch.layers

    def _ending_in(self, curves: Floats, where: Mask, reach: float) -> Ints:
        """The indices of the curves that end near the centre of one of some hexes."""
        ends = curves[:, -1]
        places = self._patch.under(ends)
        return np.flatnonzero(where[places] & (distances(self._patch.centres[places], ends) < reach))

    @cached_property
    def road(self) -> Floats:
        return wobbled(_link_curves(self._patch, self._layers["road"], _ROAD_EASE), _ROAD_WAVES)

    @cached_property
    def track(self) -> Floats:
        """The tracks. One that meets a road stops where it reaches it."""
        roads = self._layers["road"]
        bits = self._layers["track"] & ~roads
        curves = wobbled(_link_curves(self._patch, bits, _ROAD_EASE), _ROAD_WAVES)
        ends_at_road = (roads > 0) & (np.bitwise_count(bits) == 1)
        for index in self._ending_in(curves, ends_at_road, _TRACK_END_REACH):
            end = curves[index, -1]
            junction = nearest_point(self.road.reshape(-1, 2), end)
            curves[index] += (junction - end) * _PROGRESS
        return curves

    @cached_property
    def rail(self) -> Floats:
        return _link_curves(self._patch, self._layers["rail"], _RAIL_EASE, _RAIL_SHIFT)

    @cached_property
    def stream(self) -> Floats:
        """The streams. One that ends beside a river is led into it."""
        bits = self._layers["stream"]
        banks = self._layers["minor_river"] | self._layers["major_river"]
        curves = wobbled(_link_curves(self._patch, bits, _STREAM_EASE), _STREAM_WAVES)
        mouths = (np.bitwise_count(bits) == 1) & (banks > 0)
        crosses_river = (bits & banks)[self._patch.under(curves[:, -1])]
        for index in self._ending_in(curves, mouths, _STREAM_END_REACH):
            end = curves[index, -1]
            # A stream that came in across a river joins that one, rather than one further on.
            aim = curves[index, _EARLY_POINT] if crosses_river[index] else end
            mouth = nearest_point(self.all_rivers.reshape(-1, 2), aim)
            curves[index] += (mouth - end) * _PROGRESS
        return curves

    @cached_property
    def rivers(self) -> dict[int, Floats]:
        """The rivers, under `MINOR_RIVER` and `MAJOR_RIVER`."""
        bits_by_size = {MINOR_RIVER: self._layers["minor_river"], MAJOR_RIVER: self._layers["major_river"]}
        outlets = self._patch.where("ground", WATER) | ~self._patch.real
        curves_by_size = _hexside_curves(self._patch, bits_by_size, outlets)
        return {size: wobbled(curves, _RIVER_WAVES) for size, curves in curves_by_size.items()}

    @cached_property
    def all_rivers(self) -> Floats:
        return np.concatenate(list(self.rivers.values()))

    @cached_property
    def escarpment_sides(self) -> Ints:
        """The downhill sides of each escarpment. One with none is marked on its southern sides, so that it shows."""
        patch = self._patch
        places = np.nonzero(self._layers["works"] & works_bit("escarpment"))
        bits = np.zeros(patch.real.shape, np.uint8)
        levels = self._layers["level"]
        for direction in DIRECTIONS:
            lower = levels[patch.beside(places, np.array(direction))] < levels[places]
            bits[places] |= (lower << direction).astype(np.uint8)
        bits[places] = np.where(bits[places], bits[places], _SOUTHERN_SIDES)
        return bits

    @cached_property
    def escarpment(self) -> Floats:
        (curves,) = _hexside_curves(self._patch, {1: self.escarpment_sides}, None).values()
        return wobbled(curves, _ESCARPMENT_WAVES)

    def are_clear(self, points: Floats, gap: float) -> Mask:
        """Which of some points keep a gap from every line."""
        from scipy.spatial import KDTree  # It is slow to import.

        clear: Mask = np.ones(len(points), bool)
        thin_lines = np.concatenate([self.road, self.track, self.rail, self.stream, self.escarpment])
        rivers = [(self.rivers[size], margin) for size, margin in _RIVER_MARGINS.items()]
        for curves, margin in (thin_lines, 0), *rivers:
            if len(curves) and len(points):
                nearest, _ = KDTree(curves.reshape(-1, 2)).query(points, distance_upper_bound=gap + margin)
                clear &= np.isinf(nearest)
        return clear
