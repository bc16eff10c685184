"""Roads, tracks and railways, and the bridges that carry them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from engine.grid import plane
from engine.grid.hexes import Floats, Ints
from studio.render.curves import MAJOR_RIVER, MINOR_RIVER, dashes
from studio.render.geometry import distances, nearest_point, tangents_and_normals
from studio.render.ink import with_opacity
from studio.render.paint_context import PaintContext
from studio.render.shapes import Area
from studio.render.water import RIVER_WIDTHS, paint_river

_HALF_WIDTHS = {"road": 5.0, "rail": 4.4, "track": 3.6}
"""Of the deck of a bridge, for each kind of way."""
_BLOWN = "#c0281c"
_BRIDGE_REACH = 44
_RIVER_SEARCH = 22
_WAY_SEARCH = 24
"""How near to the middle of a hexside a river and a way must come to be the ones that cross there."""
_GAP_RADIUS = 12


class _Crossing(NamedTuple):
    """Where a way crosses water."""

    point: Floats
    direction: Floats
    """The way's own, as a unit vector."""


class _RiverCrossing(NamedTuple):
    """Where a bridge over a hexside river stands, or would stand."""

    crossing: _Crossing
    half_width: float
    river_size: int


def _passing_near(curves: Floats, point: Floats, reach: float) -> Floats:
    is_near = np.linalg.norm(curves - point, axis=-1) < reach
    near: Floats = curves[is_near.any(axis=1)]
    return near


def _crossings(ways: Floats, water: Floats) -> Iterator[_Crossing]:
    if not len(ways) or not len(water):
        return
    shared = shapely.intersection(shapely.MultiLineString(list(ways)), shapely.MultiLineString(list(water)))
    tangents, _ = tangents_and_normals(ways)
    for point in shapely.get_coordinates(shared):
        nearest = distances(ways.reshape(-1, 2), point).argmin()
        yield _Crossing(point, tangents.reshape(-1, 2)[nearest])


def _crossings_of_hexside(context: PaintContext, place: tuple[int, int], direction: int) -> list[_RiverCrossing]:
    """A crossing for each way over one hexside or, if no way meets its river, one as wide as a track."""
    patch = context.patch

    def has(layer: str) -> bool:
        return bool(patch.layers[layer][place] >> direction & 1)

    stride = plane.strides(patch.grid)[direction]
    middle = patch.centres[place] + stride / 2
    river_size = MAJOR_RIVER if has("major_river") else MINOR_RIVER
    river = _passing_near(context.curves.all_rivers, middle, _RIVER_SEARCH)
    found = []
    for way, half_width in _HALF_WIDTHS.items():
        if has(way):
            ways = _passing_near(getattr(context.curves, way), middle, _WAY_SEARCH)
            crossings = _crossings(ways, river)
            nearest = min(crossings, key=lambda crossing: float(distances(crossing.point, middle)), default=None)
            if nearest:
                found.append(_RiverCrossing(nearest, half_width, river_size))
    if found:
        return found
    point = nearest_point(river.reshape(-1, 2), middle) if len(river) else middle
    straight_across = _Crossing(point, stride / np.hypot(*stride))
    return [_RiverCrossing(straight_across, _HALF_WIDTHS["track"], river_size)]


def _river_crossings(context: PaintContext, bits: Ints) -> Iterator[_RiverCrossing]:
    """The crossings of those of some hexsides that may show."""
    patch = context.patch
    places, directions = patch.edges(bits)
    middles = patch.centres[places] + plane.strides(patch.grid)[directions] / 2
    # Both of its hexes have a hexside's bit, and only one of them is to draw it.
    is_own = (directions < 3) | ~patch.real[patch.beside(places, directions)]
    rows, cols = places
    for index in np.flatnonzero(is_own & patch.box.grown(_BRIDGE_REACH).holds(middles)):
        yield from _crossings_of_hexside(context, (rows[index], cols[index]), directions[index])


def _paint_bridge(
    context: PaintContext, crossing: _Crossing, half_width: float, half_length: float, line_width: float
) -> None:
    """Paint a deck between two parapets, whose ends splay outwards."""
    along = crossing.direction
    rotation = np.array([along, along[::-1] * (1, -1)])
    x, y = half_length, half_width
    deck = np.array([[(-x, -y), (x, -y), (x, y), (-x, y)]])
    context.fill(crossing.point + deck @ rotation, context.colours.halo)
    splay = 2 * line_width
    parapet = np.array([(-x - splay, y + splay), (-x, y), (x, y), (x + splay, y + splay)])
    parapets = np.array([parapet, parapet * (1, -1)])
    context.stroke(crossing.point + parapets @ rotation, context.colours.ink, line_width)


def _paint_causeways(context: PaintContext, open_water: Area) -> None:
    """Paint a long bridge under each road or railway that runs through water hexes."""
    colours = context.colours
    for way in "road", "rail":
        curves = getattr(context.curves, way)
        width = 2 * _HALF_WIDTHS[way]
        with context.inside(open_water.rings):
            shadows = curves + np.array((1.5, 2.5))
            context.stroke(shadows, with_opacity(colours.ink, 0.2), 13)
            context.stroke(curves, colours.ink, width + 2.4)
            context.stroke(curves, colours.halo, width - 0.6)


def _paint_stream_bridges(context: PaintContext) -> None:
    for way in "road", "rail":
        for crossing in _crossings(getattr(context.curves, way), context.curves.stream):
            _paint_bridge(context, crossing, _HALF_WIDTHS[way] - 0.6, half_length=3.2, line_width=1.1)


def _paint_river_bridges(context: PaintContext) -> None:
    layers = context.patch.layers
    for crossing, half_width, river_size in _river_crossings(context, layers["bridge"] | layers["blown_bridge"]):
        _paint_bridge(context, crossing, half_width, half_length=RIVER_WIDTHS[river_size] / 2 + 3.5, line_width=1.6)


def _paint_gap(context: PaintContext, point: Floats, river_size: int) -> None:
    """Let the river run over a way that has no bridge."""
    hexagon = point + _GAP_RADIUS * plane.corners(context.patch.grid) / plane.RADIUS
    river = _passing_near(context.curves.rivers[river_size], point, 2 * _GAP_RADIUS)
    with context.inside([hexagon]):
        paint_river(context, river, river_size)


def _paint_missing_bridges(context: PaintContext) -> None:
    """Break each way where it meets a river with no bridge, and cross out each blown bridge."""
    layers = context.patch.layers
    unbridged = (layers["minor_river"] | layers["major_river"]) & ~layers["bridge"]
    ways = layers["road"] | layers["track"] | layers["rail"]
    for crossing, _, river_size in _river_crossings(context, unbridged & ways):
        _paint_gap(context, crossing.point, river_size)
    for crossing, _, river_size in _river_crossings(context, layers["blown_bridge"]):
        _paint_gap(context, crossing.point, river_size)
        cross = crossing.point + np.array([[(-4.5, -4.5), (4.5, 4.5)], [(-4.5, 4.5), (4.5, -4.5)]])
        context.stroke(cross, context.colours.halo, 4)
        context.stroke(cross, _BLOWN, 2)


def paint_ways(context: PaintContext, open_water: Area) -> None:
    """Paint the bridges, and over them the tracks, roads and railways."""
    colours = context.colours
    curves = context.curves
    context.stroke(curves.track, with_opacity(colours.halo, 0.7), 4, flat=True)
    if open_water:
        _paint_causeways(context, open_water)
    if context.detailed and context.climate != "arid":  # A dry wadi needs no bridge.
        _paint_stream_bridges(context)
    _paint_river_bridges(context)
    context.stroke(dashes(curves.track, starts=(0, 4, 8), points=4), colours.track, 1.8, flat=True)
    context.stroke(curves.road, colours.casing, 5.6)
    context.stroke(curves.road, colours.road, 3.4)
    context.stroke(curves.rail, colours.ink, 3.8)
    context.stroke(dashes(curves.rail, starts=(1, 7), points=4), colours.halo, 2, flat=True)
    _paint_missing_bridges(context)
