"""Drawing an order before it is given."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.play.overlays import Tone
from engine.play.views import Preview
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box
from studio.render.pieces import SELECTED, Pieces, hex_outline
from studio.render.quick_marks import paint_cells, paint_path
from studio.render.shading import paint_figures

FRIENDLY = "#ffffff"
_HOSTILE = "#ff6a5a"


def paint_hex_path(painter: QPainter, grid: Grid, path: Sequence[Hex], colour: str, dashed: bool = False) -> None:
    paint_path(painter, plane.centres(grid, *np.array(path).T), colour, dashed=dashed)


def paint_preview(painter: QPainter, grid: Grid, box: Box, preview: Preview, pointed_at: Hex) -> None:
    """Paint an order's path, any part of the way that is too far, and the hex where it ends."""
    colour = _HOSTILE if preview.hostile else FRIENDLY
    end = pointed_at
    if preview.beyond:
        paint_hex_path(painter, grid, preview.beyond, _HOSTILE, dashed=True)
    if preview.path:
        paint_hex_path(painter, grid, preview.path, colour)
        end = preview.path[-1]
    paint_cells(painter, grid, box, grid.cells([end]), with_opacity(colour, 0.25), colour)


def paint_attack(
    painter: QPainter, grid: Grid, pieces: Pieces, target: Hex, attackers: Collection[str], pointed_out: Hex | None
) -> None:
    """Outline the attackers' hexes, their target, and any hex from which another unit could join."""

    def outline(at: Hex, colour: str) -> None:
        painter.strokePath(hex_outline(grid, at), pen(colour, 4.5))

    for at, stack in pieces.stacks.items():
        if any(counter.id in attackers for counter in stack):
            outline(at, SELECTED)
    outline(target, _HOSTILE)
    if pointed_out:
        outline(pointed_out, FRIENDLY)


def paint_numbers(painter: QPainter, grid: Grid, box: Box, hexes: Sequence[Hex]) -> None:
    """Number the hexes among which a player must choose, as their buttons are."""
    numbers: dict[Hex, tuple[str, Tone]] = {at: (str(number), "good") for number, at in enumerate(hexes, start=1)}
    paint_figures(painter, grid, box, min(painter.transform().m11(), 1), numbers, bold=True)
