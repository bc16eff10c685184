"""Streams, rivers, lakes and the sea. Every bank is drawn before any water, so that mouths merge."""

import numpy as np

from engine.grid.hexes import Floats
from engine.model.terrain import WATER
from studio.render.ink import blend, tint
from studio.render.land import paint_own_types
from studio.render.paint_context import PaintContext
from studio.render.shapes import GENTLE, Area, area, sown

RIVER_WIDTHS = {1: 7.0, 2: 13.0}


def paint_river(context: PaintContext, curves: Floats, size: int) -> None:
    """The water of a river, without its banks."""
    colours = context.colours
    width = RIVER_WIDTHS[size]
    context.stroke(curves, colours.water, width)
    context.stroke(curves, blend(colours.water, colours.shallows, 0.4), width * 0.28)


def paint_water(context: PaintContext) -> Area:
    """Returns the open water. In an arid climate a stream is a dry wadi."""
    patch = context.patch
    colours = context.colours
    curves = context.curves
    sheet = area(patch, patch.where("ground", WATER), GENTLE)
    wadi = context.climate == "arid"
    context.stroke(sheet.rings, tint(colours.halo, 0.7), 9, flat=True)
    for size, river in curves.rivers.items():
        context.stroke(river, tint(colours.halo, 0.45), RIVER_WIDTHS[size] + 7)
    if wadi:
        context.stroke(curves.stream, tint(colours.contour, 0.55), 6.4)
        context.stroke(curves.stream, blend(colours.sand, colours.light, 0.5), 4.6)
        context.stroke(np.concatenate([curves.stream[:, start : start + 3] for start in (0, 4, 8)]), colours.bank, 1.3)
    else:
        context.stroke(curves.stream, colours.bank, 3.5)
    for size, river in curves.rivers.items():
        context.stroke(river, colours.bank, RIVER_WIDTHS[size] + 2.8)
    context.stroke(sheet.rings, colours.bank, 2.6)
    if not wadi:
        context.stroke(curves.stream, colours.water, 1.9)
    for size, river in curves.rivers.items():
        paint_river(context, river, size)
    if sheet:
        _open_water(context, sheet)
    return sheet


def _open_water(context: PaintContext, sheet: Area) -> None:
    """The sea is the deepest blue, and a river hex the palest."""
    patch = context.patch
    colours = context.colours
    context.fill(sheet.rings, colours.water)
    with context.inside(sheet.rings):
        for entry, colour in ("sea", tint(colours.bank, 0.2)), ("river", tint(colours.shallows, 0.3)):
            context.fill(area(patch, patch.where("ground", [entry]), GENTLE).rings, colour)
        paint_own_types(context, "ground", patch.where("ground", WATER))
        for width in 56, 38, 23, 11:
            context.stroke(sheet.rings, tint(colours.shallows, 0.25), width, flat=True)
        if context.detailed:
            points, luck = sown(patch.box, 42, 21, 0.3)
            places = patch.under(points)
            frozen = ~patch.where("ground", ["sea"])[places] & (context.climate == "frozen")
            wet = patch.where("ground", WATER)[places]
            context.stamp("crack", points[wet & frozen], luck[wet & frozen])
            context.stamp("ripple", points[rippled := wet & ~frozen & (luck < 0.5)], luck[rippled])
