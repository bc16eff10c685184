"""A heat map of both sides' doings, over a paled map."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.grid import plane
from engine.grid.hexes import Floats, Grid
from studio.render.ink import blend, tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells

_SHADES = 7
_MIXES = 3


def vivid(colour: str) -> QColor:
    """A side's colour, strong enough to stand out from the ground."""
    hue = QColor(colour).hsvHue()
    saturation = QColor(colour).hsvSaturation()
    return QColor.fromHsv(hue, min(saturation * 2 + 20, 255) * (hue >= 0), 190 if hue >= 0 else 60)


def hottest(heat: Floats) -> float:
    """The figure that gets the darkest shade. One freak hex does not set it."""
    both = heat.sum(axis=0)
    return float(np.percentile(both[both > 0], 98)) if both.any() else 1


def paint_heat(painter: QPainter, grid: Grid, view: Box, heat: Floats, colours: list[str]) -> None:
    """`heat` is by side and cell. A hex that both sides share gets a blend of their colours."""
    painter.fillRect(QRectF(0, 0, *plane.extent(grid)), tint("#ffffff", 0.42))
    cells = np.flatnonzero(heat.any(axis=0))
    both = heat[:, cells].sum(axis=0)
    shades = np.rint(np.sqrt(np.minimum(both / hottest(heat), 1)) * _SHADES)
    mixes = np.rint(heat[1, cells] / both * (_MIXES - 1))
    for mix in range(_MIXES):
        colour = blend(vivid(colours[0]), vivid(colours[1]), mix / (_MIXES - 1))
        for shade in range(1, _SHADES + 1):
            if len(own := cells[(mixes == mix) & (shades == shade)]):
                paint_cells(painter, grid, view, own, tint(colour, 0.86 * shade / _SHADES), None)
