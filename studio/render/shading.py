"""Drawing a ruleset's overlays, and the key to them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Mask
from engine.play.overlays import Shading, Tone
from studio.render.fonts import SANS, fitted, outline
from studio.render.ink import path_of, pen, polyline, tint
from studio.render.patch import Box
from studio.render.quick_marks import cells_in, hexside_lines, paint_path, paint_region

TONES: dict[str, str] = {
    "best": "#2fb457", "good": "#f4e03a", "fair": "#e6b93c", "poor": "#ef8330", "bad": "#e0402e", "dark": "#141926",
    "plain": "#ffffff",
}  # fmt: skip
_FRONT = "#d8231b"
_FIGURES_FROM = 0.35
_ARROW = (-15, -5), (1, -5), (1, -13), (18, 0), (1, 13), (1, 5), (-15, 5), (-15, -5)


def paint_front(painter: QPainter, grid: Grid, view: Box, front: tuple[Mask, Mask], width: float) -> None:
    cells = cells_in(grid, view).ravel()
    own = cells[front[0][cells]]
    beyond = grid.beside(own[:, None], np.arange(6))
    which, directions = np.nonzero((beyond >= 0) & front[1][beyond])
    path = path_of(hexside_lines(grid, own[which], directions))
    painter.strokePath(path, pen(tint("#ffffff", 0.6), width * 1.8))
    painter.strokePath(path, pen(_FRONT, width))


def paint_shading(painter: QPainter, grid: Grid, view: Box, zoom: float, shading: Shading) -> None:
    """All that belongs under the counters."""
    for area in (one for one in shading.areas if len(one.cells) == grid.size):
        colour = TONES.get(area.tone, area.tone)
        paint_region(
            painter,
            grid,
            view,
            area.cells,
            tint(colour, {"plain": 0.15, "dark": 0.34}.get(area.tone, 0.24 if area.tone in TONES else 0.45)),
            colour if area.tone == "plain" else None,
        )
    if shading.front and len(shading.front[0]) == grid.size:
        paint_front(painter, grid, view, shading.front, 3.4 / min(zoom * 2, 1))
    for path in (one for one in shading.paths if len(one) > 1):
        paint_path(painter, plane.centres(grid, *np.array(path).T), "#ffffff", dashed=True)


def paint_step_arrow(painter: QPainter, grid: Grid, hexes: Sequence[Hex], colour: QColor) -> None:
    """A stout arrow across each hexside of a short path."""
    for (x, y), (onward_x, onward_y) in pairwise(plane.centre(grid, at) for at in hexes):
        painter.save()
        painter.translate((x + onward_x) / 2, (y + onward_y) / 2)
        painter.rotate(math.degrees(math.atan2(onward_y - y, onward_x - x)))
        painter.strokePath(arrow := polyline(*_ARROW), pen("#ffffff", 3.5))
        painter.fillPath(arrow, colour)
        painter.restore()


def paint_figures(
    painter: QPainter, grid: Grid, view: Box, zoom: float, figures: Mapping[Hex, tuple[str, Tone]], bold: bool = False
) -> None:
    """Each on a plate at the foot of its hex or, if `bold`, across its middle. From afar, only its colour shows."""
    if not figures:
        return
    hexes = list(figures)
    centres = plane.centres(grid, *np.array(hexes).T)
    size = 21 / min(zoom * 1.4, 1) if bold else 15
    for place in np.flatnonzero(view.grown(40).holds(centres)).tolist():
        text, tone = figures[hexes[place]]
        x, y = centres[place] + (0, 0 if bold else 24)
        if zoom < _FIGURES_FROM and not bold:
            painter.fillRect(QRectF(x - 10, y - 20, 20, 20), tint(TONES[tone], 0.8))
            continue
        letters = outline(text, SANS, size, bold=True)
        width = letters.boundingRect().width() + size * 0.6
        painter.setPen(pen(tint("#000000", 0.6), 1))
        painter.setBrush(tint(TONES[tone], 0.6 if tone == "plain" else 0.95))
        painter.drawRoundedRect(QRectF(x - width / 2, y - size * 0.55, width, size * 1.1), 4, 4)
        painter.fillPath(letters.translated(x, y + size * 0.33), QColor("#181410"))


def paint_caption(painter: QPainter, zoom: float, text: str) -> None:
    """Along the top of the screen."""
    width = painter.window().width()
    sharpness = painter.transform().m11() / zoom
    letters = fitted(outline(text, SANS, 15, bold=True), width - 40)
    painter.save()
    painter.resetTransform()
    painter.scale(sharpness, sharpness)
    painter.fillRect(QRectF(0, 0, width, 32), tint("#1b1e23", 0.9))
    painter.fillPath(letters.translated(width / 2, 21), QColor("#ffffff"))
    painter.restore()


def paint_key(painter: QPainter, zoom: float, entries: Iterable[tuple[str, str]]) -> None:
    """In the top left corner of the screen."""
    lines = list(dict.fromkeys(entries))
    sharpness = painter.transform().m11() / zoom
    if not lines:
        return
    painter.save()
    painter.resetTransform()
    painter.scale(sharpness, sharpness)
    names = [outline(name, SANS, 13) for name, _ in lines]
    painter.fillRect(
        QRectF(8, 8, max(path.boundingRect().width() for path in names) + 38, 19 * len(lines) + 8),
        tint("#1b1e23", 0.85),
    )
    for place, ((_, tone), name) in enumerate(zip(lines, names, strict=True)):
        painter.setPen(pen("#98a1ad", 1))
        painter.setBrush(QColor(TONES.get(tone, tone)))
        painter.drawRect(QRectF(16, 15 + 19 * place, 13, 13))
        painter.fillPath(name.translated(36 - name.boundingRect().left(), 26 + 19 * place), QColor("#dde2e8"))
    painter.restore()
