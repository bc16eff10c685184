"""Streams, rivers, lakes and the sea. Every bank is drawn before any water, so that mouths merge."""

from engine.grid.hexes import Floats
from engine.model.terrain import WATER
from studio.render.curves import MAJOR_RIVER, MINOR_RIVER, dashes
from studio.render.ink import blend, with_opacity
from studio.render.land import paint_own_types
from studio.render.paint_context import PaintContext
from studio.render.shapes import GENTLE, Area, area, scattered_points

RIVER_WIDTHS = {MINOR_RIVER: 7.0, MAJOR_RIVER: 13.0}
_SHALLOWS_WIDTHS = (56, 38, 23, 11)
"""Faint strokes along the shore, which add up so that the water pales towards it."""
_RIPPLE_SPACING = 42
_RIPPLE_SHARE = 0.5


def paint_river(context: PaintContext, curves: Floats, size: int) -> None:
    """Paint the water of a river, without its banks."""
    colours = context.colours
    width = RIVER_WIDTHS[size]
    context.stroke(curves, colours.water, width)
    context.stroke(curves, blend(colours.water, colours.shallows, 0.4), width * 0.28)


def paint_water(context: PaintContext) -> Area:
    """Paint all the water, and return the area of the water hexes. In an arid climate a stream is a dry wadi."""
    patch = context.patch
    colours = context.colours
    curves = context.curves
    open_water = area(patch, patch.where("ground", WATER), GENTLE)
    is_arid = context.climate == "arid"

    context.stroke(open_water.rings, with_opacity(colours.halo, 0.7), 9, flat=True)
    for size, rivers in curves.rivers.items():
        context.stroke(rivers, with_opacity(colours.halo, 0.45), RIVER_WIDTHS[size] + 7)

    if is_arid:
        _paint_wadis(context)
    else:
        context.stroke(curves.stream, colours.bank, 3.5)
    for size, rivers in curves.rivers.items():
        context.stroke(rivers, colours.bank, RIVER_WIDTHS[size] + 2.8)
    context.stroke(open_water.rings, colours.bank, 2.6)

    if not is_arid:
        context.stroke(curves.stream, colours.water, 1.9)
    for size, rivers in curves.rivers.items():
        paint_river(context, rivers, size)
    if open_water:
        _paint_open_water(context, open_water)
    return open_water


def _paint_wadis(context: PaintContext) -> None:
    colours = context.colours
    beds = context.curves.stream
    context.stroke(beds, with_opacity(colours.contour, 0.55), 6.4)
    context.stroke(beds, blend(colours.sand, colours.light, 0.5), 4.6)
    context.stroke(dashes(beds, starts=(0, 4, 8), points=3), colours.bank, 1.3)


def _paint_open_water(context: PaintContext, open_water: Area) -> None:
    """Paint the water hexes. The sea is the deepest blue, and a river hex the palest."""
    patch = context.patch
    colours = context.colours
    context.fill(open_water.rings, colours.water)
    with context.inside(open_water.rings):
        for entry, colour in ("sea", with_opacity(colours.bank, 0.2)), ("river", with_opacity(colours.shallows, 0.3)):
            context.fill(area(patch, patch.where("ground", [entry]), GENTLE).rings, colour)
        paint_own_types(context, "ground", patch.where("ground", WATER))
        for width in _SHALLOWS_WIDTHS:
            context.stroke(open_water.rings, with_opacity(colours.shallows, 0.25), width, flat=True)
        if context.detailed:
            _paint_ripples(context)


def _paint_ripples(context: PaintContext) -> None:
    """Scatter ripples over the water. In a frozen climate, all but the sea has cracked ice instead."""
    patch = context.patch
    points, randoms = scattered_points(patch.box, _RIPPLE_SPACING, seed=21, jitter=0.3)
    places = patch.under(points)
    on_water = patch.where("ground", WATER)[places]
    if context.climate == "frozen":
        on_ice = on_water & ~patch.where("ground", ["sea"])[places]
        context.stamp("crack", points[on_ice], randoms[on_ice])
        on_water &= ~on_ice
    rippled = on_water & (randoms < _RIPPLE_SHARE)
    context.stamp("ripple", points[rippled], randoms[rippled])
