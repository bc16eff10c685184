"""A heat map of both sides' doings, over a paled map."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.grid import plane
from engine.grid.hexes import Floats, Grid
from studio.render.ink import blend, with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells

_SHADES = 7
_MIXES = 3
"""A hex is in one side's colour, the other's, or halfway between."""
_DARKEST_OPACITY = 0.86
_HOTTEST_PERCENTILE = 98


def vivid(colour: str) -> QColor:
    """A side's colour, strong enough to stand out from the ground."""
    base = QColor(colour)
    is_grey = base.hsvHue() < 0
    if is_grey:
        return QColor.fromHsv(base.hsvHue(), 0, 60)
    return QColor.fromHsv(base.hsvHue(), min(base.hsvSaturation() * 2 + 20, 255), 190)


def hottest(heat: Floats) -> float:
    """The figure that gets the darkest shade. One freak hex does not set it."""
    totals = heat.sum(axis=0)
    return float(np.percentile(totals[totals > 0], _HOTTEST_PERCENTILE)) if totals.any() else 1


def paint_heat(painter: QPainter, grid: Grid, view: Box, heat: Floats, colours: list[str]) -> None:
    """Pale the map, and tint it by `heat`, which is by side and cell. A hex that both sides share gets a blend."""
    painter.fillRect(QRectF(0, 0, *plane.extent(grid)), with_opacity("#ffffff", 0.42))
    cells = np.flatnonzero(heat.any(axis=0))
    totals = heat[:, cells].sum(axis=0)
    # The square root lets a little heat show beside a lot.
    shades = np.rint(np.sqrt(np.minimum(totals / hottest(heat), 1)) * _SHADES)
    second_sides_share = heat[1, cells] / totals
    mixes = np.rint(second_sides_share * (_MIXES - 1))
    for mix in range(_MIXES):
        colour = blend(vivid(colours[0]), vivid(colours[1]), mix / (_MIXES - 1))
        for shade in range(1, _SHADES + 1):
            alike = cells[(mixes == mix) & (shades == shade)]
            if len(alike):
                paint_cells(painter, grid, view, alike, with_opacity(colour, _DARKEST_OPACITY * shade / _SHADES), None)
