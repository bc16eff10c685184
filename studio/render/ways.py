"""Roads, tracks and railways, and the bridges that carry them."""

from collections.abc import Iterator

import numpy as np
import shapely

from engine.grid import plane
from engine.grid.hexes import Floats, Ints
from studio.render.curves import frames
from studio.render.ink import tint
from studio.render.paint_context import PaintContext
from studio.render.shapes import Area
from studio.render.water import RIVER_WIDTHS, paint_river

_DECKS = {"road": 5.0, "rail": 4.4, "track": 3.6}
_BLOWN = "#c0281c"


def _dashes(curves: Floats, starts: tuple[int, ...], points: int) -> Floats:
    """Dashes are cut hex by hex, so that they fall alike in every drawing."""
    return np.concatenate([curves[:, start : start + points] for start in starts])


def _near(curves: Floats, point: Floats, reach: float) -> Floats:
    near: Floats = curves[(np.linalg.norm(curves - point, axis=-1) < reach).any(axis=1)]
    return near


def _crossings(ways: Floats, water: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each point where a way crosses water, with the way's direction there."""
    if len(ways) and len(water):
        points = shapely.intersection(shapely.MultiLineString(list(ways)), shapely.MultiLineString(list(water)))
        tangents = frames(ways)[0].reshape(-1, 2)
        for point in shapely.get_coordinates(points):
            yield point, tangents[np.hypot(*(ways.reshape(-1, 2) - point).T).argmin()]


def _spans(context: PaintContext, bits: Ints) -> Iterator[tuple[Floats, Floats, float, int]]:
    """Where hexsides are crossed: the point, the direction, half the width of the deck and the size of the river."""
    patch = context.patch
    curves = context.curves
    places, directions = patch.edges(bits)
    strides = plane.strides(patch.grid)[directions]
    middles = patch.centres[places] + strides / 2
    once = ((directions < 3) | ~patch.real[patch.beside(places, directions)]) & patch.box.grown(44).holds(middles)
    for index in np.flatnonzero(once):
        middle = middles[index]
        place = (places[0][index], places[1][index])
        direction = directions[index]
        size = 1 + int(patch.layers["major_river"][place] >> direction & 1)
        river = _near(np.concatenate(list(curves.rivers.values())), middle, 22)
        found = [
            (*min(met, key=lambda crossing: float(np.hypot(*(crossing[0] - middle)))), deck, size)
            for way, deck in _DECKS.items()
            if patch.layers[way][place] >> direction & 1
            and (met := list(_crossings(_near(getattr(curves, way), middle, 24), river)))
        ]
        points = river.reshape(-1, 2) if len(river) else middle[None]
        nearest = points[np.hypot(*(points - middle).T).argmin()]
        yield from found or [(nearest, strides[index] / np.hypot(*strides[index]), _DECKS["track"], size)]


def _bridge(context: PaintContext, point: Floats, along: Floats, deck: float, length: float, line: float = 1.6) -> None:
    frame = np.array([along, along[::-1] * (1, -1)])
    context.fill(
        point + np.array([[(-length, -deck), (length, -deck), (length, deck), (-length, deck)]]) @ frame,
        context.colours.halo,
    )
    parapet = np.array(
        [(-length - 2 * line, deck + 2 * line), (-length, deck), (length, deck), (length + 2 * line, deck + 2 * line)]
    )
    context.stroke(point + np.array([parapet, parapet * (1, -1)]) @ frame, context.colours.ink, line)


def _gap(context: PaintContext, point: Floats, size: int) -> None:
    """Let the river run over a way that has no bridge."""
    with context.inside([point + 12 * plane.corners(context.patch.grid) / plane.RADIUS]):
        paint_river(context, _near(context.curves.rivers[size], point, 24), size)


def paint_ways(context: PaintContext, sheet: Area) -> None:
    layers = context.patch.layers
    colours = context.colours
    curves = context.curves
    context.stroke(curves.track, tint(colours.halo, 0.7), 4, flat=True)
    for way in ("road", "rail") if sheet else ():
        with context.inside(sheet.rings):
            context.stroke(getattr(curves, way) + np.array((1.5, 2.5)), tint(colours.ink, 0.2), 13)
            context.stroke(getattr(curves, way), colours.ink, 2 * _DECKS[way] + 2.4)
            context.stroke(getattr(curves, way), colours.halo, 2 * _DECKS[way] - 0.6)
    for way in ("road", "rail") if context.detailed and context.climate != "arid" else ():
        for point, along in _crossings(getattr(curves, way), curves.stream):
            _bridge(context, point, along, _DECKS[way] - 0.6, 3.2, 1.1)
    for point, along, deck, size in _spans(context, layers["bridge"] | layers["blown_bridge"]):
        _bridge(context, point, along, deck, RIVER_WIDTHS[size] / 2 + 3.5)
    context.stroke(_dashes(curves.track, (0, 4, 8), 4), colours.track, 1.8, flat=True)
    context.stroke(curves.road, colours.casing, 5.6)
    context.stroke(curves.road, colours.road, 3.4)
    context.stroke(curves.rail, colours.ink, 3.8)
    context.stroke(_dashes(curves.rail, (1, 7), 4), colours.halo, 2, flat=True)
    unbridged = (layers["minor_river"] | layers["major_river"]) & ~layers["bridge"]
    for point, _, _, size in _spans(context, unbridged & (layers["road"] | layers["track"] | layers["rail"])):
        _gap(context, point, size)
    for point, _, _, size in _spans(context, layers["blown_bridge"]):
        _gap(context, point, size)
        cross = point + np.array([[(-4.5, -4.5), (4.5, 4.5)], [(-4.5, 4.5), (4.5, -4.5)]])
        context.stroke(cross, colours.halo, 4)
        context.stroke(cross, _BLOWN, 2)
