"""Escarpments, and what engineers build. Each kind has its own part of the hex, so that any mix can be read."""

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.noise import noise
from engine.model.terrain import works_bit
from studio.render.curves import MIDDLE
from studio.render.geometry import tangents_and_normals
from studio.render.ink import with_opacity
from studio.render.paint_context import PaintContext

_MINES = "#a8281c"
_FULL_TURN = np.linspace(0, 2 * np.pi, 37)
"""An angle for every ten degrees, with the first repeated."""
_SLOPE_PROBE = 16
"""How far to each side of an escarpment the ground is compared, to find which is lower."""


def _polar(radius: Floats | float, angles: Floats) -> Floats:
    """Points around the origin."""
    points: Floats = np.stack([np.cos(angles), np.sin(angles)], axis=-1) * np.asarray(radius)[..., None]
    return points


def _placed(context: PaintContext, entry: str, shapes: Floats) -> Floats:
    """Some shapes, repeated in every hex that has an entry."""
    has_entry = (context.patch.layers["works"] & works_bit(entry)) > 0
    centres = context.patch.centres[has_entry]
    placed: Floats = (centres[:, None, None] + shapes).reshape(-1, *shapes.shape[1:])
    return placed


def _downhill_normals(context: PaintContext, curves: Floats) -> Floats:
    """The unit vector towards the lower ground, at every point of some escarpments."""
    patch = context.patch
    _, normals = tangents_and_normals(curves)
    # Between hexes of one level, the hex that has the escarpment counts as the higher.
    heights = patch.layers["level"] + np.where(context.curves.escarpment_sides > 0, 0.5, 0)
    middles = curves[:, MIDDLE]
    probes = normals[:, MIDDLE] * _SLOPE_PROBE
    points_uphill = heights[patch.under(middles + probes)] > heights[patch.under(middles - probes)]
    normals[points_uphill] *= -1
    return normals


def paint_escarpments(context: PaintContext) -> None:
    """Paint each escarpment as a line with teeth that point downhill."""
    curves = context.curves.escarpment
    if not len(curves):
        return
    ink = context.colours.earthworks
    normals = _downhill_normals(context, curves)
    context.stroke(curves + normals * 4, with_opacity(ink, 0.16), 9, flat=True)
    roots = curves[:, 1::3].reshape(-1, 2)
    downhill = normals[:, 1::3].reshape(-1, 2)
    half_bases = downhill[:, ::-1] * (2, -2)
    lengths = 7.5 + 2.5 * noise(roots[:, 0], roots[:, 1], 5, 1)
    tips = roots + downhill * lengths[:, None]
    context.fill(np.stack([roots - half_bases, tips, roots + half_bases], axis=1), ink)
    context.stroke(curves, ink, 1.7)


def _stroke_with_halo(context: PaintContext, lines: Floats, colour: str, width: float) -> None:
    context.stroke(lines, with_opacity(context.colours.halo, 0.75), width + 2.2)
    context.stroke(lines, colour, width)


def _paint_berms(context: PaintContext) -> None:
    ink = context.colours.earthworks
    ring = _polar(22, _FULL_TURN)
    ticks = np.stack([_polar(22, _FULL_TURN[::2]), _polar(27, _FULL_TURN[::2])], axis=1)
    _stroke_with_halo(context, _placed(context, "berm", ring[None]), ink, 2)
    context.stroke(_placed(context, "berm", ticks), ink, 1.3)


def _paint_forts(context: PaintContext) -> None:
    """Paint each fort as a star of four bastions, of five points each."""
    colours = context.colours
    bastion_angles = np.linspace(0, 2 * np.pi, 4, endpoint=False) + np.pi / 4
    angles = np.repeat(bastion_angles, 5) + np.tile([-0.36, -0.42, 0, 0.42, 0.36], 4)
    star = _polar(np.tile([9.5, 13, 18, 13, 9.5], 4), angles)
    walls = _placed(context, "fort", np.concatenate([star, star[:1]])[None])
    context.fill(walls + (1.2, 1.5), with_opacity(colours.ink, 0.3))
    context.fill(walls, with_opacity(colours.town, 0.92))
    _stroke_with_halo(context, walls, colours.ink, 1.7)


def _paint_abatis(context: PaintContext) -> None:
    logs = [[(x - 3.6, -14 + tilt), (x + 3.6, -14 - tilt)] for x in (-13.5, -4.5, 4.5, 13.5) for tilt in (-4, 4)]
    _stroke_with_halo(context, _placed(context, "abatis", np.array(logs)), context.colours.earthworks, 1.8)


def _paint_minefields(context: PaintContext) -> None:
    fence = np.array([[(-15, 10), (15, 10), (15, 21), (-15, 21), (-15, 10)]], float)
    mines = np.array([_polar(3, _FULL_TURN[::3]) + (x, 15.5) for x in (-9, 0, 9)])
    fences = _placed(context, "mines", fence)
    context.fill(fences, with_opacity(context.colours.halo, 0.7))
    context.stroke(fences, _MINES, 1.1)
    context.fill(_placed(context, "mines", mines), _MINES)


def paint_works(context: PaintContext) -> None:
    """Paint all that engineers build."""
    if context.patch.layers["works"].any():
        _paint_berms(context)
        _paint_forts(context)
        _paint_abatis(context)
        _paint_minefields(context)
