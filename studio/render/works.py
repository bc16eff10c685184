"""Escarpments, and what engineers build. Each kind has its own part of the hex, so that any mix can be read."""

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.noise import noise
from engine.model.terrain import works_bit
from studio.render.curves import frames
from studio.render.ink import tint
from studio.render.paint_context import PaintContext

_MINES = "#a8281c"


def _arc(radius: Floats | float, angles: Floats) -> Floats:
    points: Floats = np.stack([np.cos(angles), np.sin(angles)], axis=-1) * np.asarray(radius)[..., None]
    return points


def _placed(context: PaintContext, entry: str, shapes: Floats) -> Floats:
    """Some shapes, repeated in every hex that has an entry."""
    centres = context.patch.centres[context.patch.layers["works"] & works_bit(entry) > 0]
    placed: Floats = (centres[:, None, None] + shapes).reshape(-1, *shapes.shape[1:])
    return placed


def paint_escarpments(context: PaintContext) -> None:
    """Teeth point downhill."""
    patch = context.patch
    curves = context.curves.scarp
    ink = context.colours.earthworks
    if len(curves):
        normals = frames(curves)[1]
        middle = curves.shape[1] // 2
        rank = patch.layers["level"] * 2 + (context.curves.scarp_sides > 0)
        one_hand, other_hand = (rank[patch.under(curves[:, middle] + normals[:, middle] * hand)] for hand in (16, -16))
        normals = normals * np.where(one_hand > other_hand, -1, 1)[:, None, None]
        context.stroke(curves + normals * 4, tint(ink, 0.16), 9, flat=True)
        roots = curves[:, 1::3].reshape(-1, 2)
        out = normals[:, 1::3].reshape(-1, 2)
        along = out[:, ::-1] * (2, -2)
        tips = roots + out * (7.5 + 2.5 * noise(roots[:, 0], roots[:, 1], 5, 1))[:, None]
        context.fill(np.stack([roots - along, tips, roots + along], axis=1), ink)
        context.stroke(curves, ink, 1.7)


def paint_works(context: PaintContext) -> None:
    if not context.patch.layers["works"].any():
        return
    colours = context.colours

    def inked(lines: Floats, colour: str, width: float) -> None:
        context.stroke(lines, tint(colours.halo, 0.75), width + 2.2)
        context.stroke(lines, colour, width)

    turn = np.linspace(0, 2 * np.pi, 37)
    inked(_placed(context, "berm", _arc(22, turn)[None]), colours.earthworks, 2)
    context.stroke(
        _placed(context, "berm", np.stack([_arc(22, turn[::2]), _arc(27, turn[::2])], axis=1)), colours.earthworks, 1.3
    )
    bastions = np.repeat(np.linspace(0, 2 * np.pi, 5)[:-1] + np.pi / 4, 5) + np.tile([-0.36, -0.42, 0, 0.42, 0.36], 4)
    star = _arc(np.tile([9.5, 13, 18, 13, 9.5], 4), bastions)
    walls = _placed(context, "fort", np.concatenate([star, star[:1]])[None])
    context.fill(walls + (1.2, 1.5), tint(colours.ink, 0.3))
    context.fill(walls, tint(colours.town, 0.92))
    inked(walls, colours.ink, 1.7)
    logs = np.array(
        [[(x - 3.6, -14 + tilt), (x + 3.6, -14 - tilt)] for x in (-13.5, -4.5, 4.5, 13.5) for tilt in (-4, 4)]
    )
    inked(_placed(context, "abatis", logs), colours.earthworks, 1.8)
    fence = _placed(context, "mines", np.array([[(-15, 10), (15, 10), (15, 21), (-15, 21), (-15, 10)]], float))
    context.fill(fence, tint(colours.halo, 0.7))
    context.stroke(fence, _MINES, 1.1)
    context.fill(_placed(context, "mines", np.array([_arc(3, turn[::3]) + (x, 15.5) for x in (-9, 0, 9)])), _MINES)
