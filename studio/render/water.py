"""Streams, rivers, lakes and the sea. Every bank is drawn before any water, so that mouths merge."""

import numpy as np

from engine.grid.hexes import Floats
from engine.model.terrain import WATER
from studio.render.easel import Easel
from studio.render.ink import blend, tint
from studio.render.land import paint_own_types
from studio.render.shapes import GENTLE, Area, area, sown

RIVER_WIDTHS = {1: 7.0, 2: 13.0}


def paint_river(easel: Easel, curves: Floats, size: int) -> None:
    """The water of a river, without its banks."""
    colours, width = easel.colours, RIVER_WIDTHS[size]
    easel.stroke(curves, colours.water, width)
    easel.stroke(curves, blend(colours.water, colours.shallows, 0.4), width * 0.28)


def paint_water(easel: Easel) -> Area:
    """Returns the open water. In an arid climate a stream is a dry wadi."""
    patch, colours, curves = easel.patch, easel.colours, easel.curves
    sheet, wadi = area(patch, patch.where("ground", WATER), GENTLE), easel.climate == "arid"
    easel.stroke(sheet.rings, tint(colours.halo, 0.7), 9, flat=True)
    for size, river in curves.rivers.items():
        easel.stroke(river, tint(colours.halo, 0.45), RIVER_WIDTHS[size] + 7)
    if wadi:
        easel.stroke(curves.stream, tint(colours.contour, 0.55), 6.4)
        easel.stroke(curves.stream, blend(colours.sand, colours.light, 0.5), 4.6)
        easel.stroke(np.concatenate([curves.stream[:, start : start + 3] for start in (0, 4, 8)]), colours.bank, 1.3)
    else:
        easel.stroke(curves.stream, colours.bank, 3.5)
    for size, river in curves.rivers.items():
        easel.stroke(river, colours.bank, RIVER_WIDTHS[size] + 2.8)
    easel.stroke(sheet.rings, colours.bank, 2.6)
    if not wadi:
        easel.stroke(curves.stream, colours.water, 1.9)
    for size, river in curves.rivers.items():
        paint_river(easel, river, size)
    if sheet:
        _open_water(easel, sheet)
    return sheet


def _open_water(easel: Easel, sheet: Area) -> None:
    """The sea is the deepest blue, and a river hex the palest."""
    patch, colours = easel.patch, easel.colours
    easel.fill(sheet.rings, colours.water)
    with easel.inside(sheet.rings):
        for entry, colour in ("sea", tint(colours.bank, 0.2)), ("river", tint(colours.shallows, 0.3)):
            easel.fill(area(patch, patch.where("ground", [entry]), GENTLE).rings, colour)
        paint_own_types(easel, "ground", patch.where("ground", WATER))
        for width in 56, 38, 23, 11:
            easel.stroke(sheet.rings, tint(colours.shallows, 0.25), width, flat=True)
        if easel.detailed:
            points, luck = sown(patch.box, 42, 21, 0.3)
            places = patch.under(points)
            frozen = ~patch.where("ground", ["sea"])[places] & (easel.climate == "frozen")
            wet = patch.where("ground", WATER)[places]
            easel.stamp("crack", points[wet & frozen], luck[wet & frozen])
            easel.stamp("ripple", points[rippled := wet & ~frozen & (luck < 0.5)], luck[rippled])
