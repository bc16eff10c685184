"""Drawing a ruleset's overlays, and the key to them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Mask
from engine.play.overlays import Area, Shading, Tone
from studio.render.fonts import SANS, fitted, outline, starting_at
from studio.render.geometry import hex_centres
from studio.render.ink import path_of, pen, polyline, with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import cells_in, hexside_lines, paint_path, paint_region

TONES: dict[str, str] = {
    "best": "#2fb457", "good": "#f4e03a", "fair": "#e6b93c", "poor": "#ef8330", "bad": "#e0402e", "dark": "#141926",
    "plain": "#ffffff",
}  # fmt: skip
_FRONT = "#d8231b"
_PANEL = "#1b1e23"
_TONE_OPACITY = 0.24
_SPECIAL_OPACITIES = {"plain": 0.15, "dark": 0.34}
_OWN_COLOUR_OPACITY = 0.45
_FIGURES_FROM_ZOOM = 0.35
_HEX_REACH = 40
_CAPTION_HEIGHT = 32
_KEY_ROW = 19
_ARROW = (-15, -5), (1, -5), (1, -13), (18, 0), (1, 13), (1, 5), (-15, 5), (-15, -5)


def paint_front(painter: QPainter, grid: Grid, view: Box, front: tuple[Mask, Mask], width: float) -> None:
    """Paint a line along the hexsides where two masks meet."""
    near_side, far_side = front
    in_view = cells_in(grid, view).ravel()
    cells = in_view[near_side[in_view]]
    neighbours = grid.beside(cells[:, None], np.arange(6))
    indices, directions = np.nonzero((neighbours >= 0) & far_side[neighbours])
    path = path_of(hexside_lines(grid, cells[indices], directions))
    painter.strokePath(path, pen(with_opacity("#ffffff", 0.6), width * 1.8))
    painter.strokePath(path, pen(_FRONT, width))


def _paint_area(painter: QPainter, grid: Grid, view: Box, area: Area) -> None:
    """Tint an area. A plain one is so faint that it is outlined as well."""
    if area.tone in TONES:
        fill = with_opacity(TONES[area.tone], _SPECIAL_OPACITIES.get(area.tone, _TONE_OPACITY))
    else:
        fill = with_opacity(area.tone, _OWN_COLOUR_OPACITY)
    edge = TONES["plain"] if area.tone == "plain" else None
    paint_region(painter, grid, view, area.cells, fill, edge)


def paint_shading(painter: QPainter, grid: Grid, view: Box, zoom: float, shading: Shading) -> None:
    """Paint all of an overlay that belongs under the counters. What was made for a map of another size is left out."""
    for area in shading.areas:
        if len(area.cells) == grid.size:
            _paint_area(painter, grid, view, area)
    if shading.front and len(shading.front[0]) == grid.size:
        paint_front(painter, grid, view, shading.front, 3.4 / min(zoom * 2, 1))
    for path in shading.paths:
        if len(path) > 1:
            paint_path(painter, hex_centres(grid, path), "#ffffff", dashed=True)


def paint_step_arrow(painter: QPainter, grid: Grid, hexes: Sequence[Hex], colour: QColor) -> None:
    """Paint a stout arrow across each hexside of a short path."""
    arrow = polyline(*_ARROW)
    for (x, y), (next_x, next_y) in pairwise(plane.centre(grid, at) for at in hexes):
        painter.save()
        painter.translate((x + next_x) / 2, (y + next_y) / 2)
        painter.rotate(math.degrees(math.atan2(next_y - y, next_x - x)))
        painter.strokePath(arrow, pen("#ffffff", 3.5))
        painter.fillPath(arrow, colour)
        painter.restore()


def _paint_plate(painter: QPainter, x: float, y: float, text: str, tone: Tone, size: float) -> None:
    letters = outline(text, SANS, size, bold=True)
    width = letters.boundingRect().width() + size * 0.6
    painter.setPen(pen(with_opacity("#000000", 0.6), 1))
    painter.setBrush(with_opacity(TONES[tone], 0.6 if tone == "plain" else 0.95))
    painter.drawRoundedRect(QRectF(x - width / 2, y - size * 0.55, width, size * 1.1), 4, 4)
    painter.fillPath(letters.translated(x, y + size * 0.33), QColor("#181410"))


def paint_figures(
    painter: QPainter, grid: Grid, view: Box, zoom: float, figures: Mapping[Hex, tuple[str, Tone]], bold: bool = False
) -> None:
    """Paint figures on plates at the foot of their hexes, where from afar only their colours show.

    Bold figures lie across the middle of their hexes, and stay legible at any zoom.
    """
    if not figures:
        return
    hexes = list(figures)
    centres = hex_centres(grid, hexes)
    for index in np.flatnonzero(view.grown(_HEX_REACH).holds(centres)).tolist():
        text, tone = figures[hexes[index]]
        x, y = centres[index].tolist()
        if bold:
            _paint_plate(painter, x, y, text, tone, size=21 / min(zoom * 1.4, 1))
        elif zoom >= _FIGURES_FROM_ZOOM:
            _paint_plate(painter, x, y + 24, text, tone, size=15)
        else:
            painter.fillRect(QRectF(x - 10, y + 4, 20, 20), with_opacity(TONES[tone], 0.8))


@contextmanager
def _on_screen(painter: QPainter, zoom: float) -> Iterator[None]:
    """Have a painter of the plane paint in the screen's pixels instead."""
    sharpness = painter.transform().m11() / zoom
    painter.save()
    painter.resetTransform()
    painter.scale(sharpness, sharpness)
    yield
    painter.restore()


def paint_caption(painter: QPainter, zoom: float, text: str) -> None:
    """Paint a line of text along the top of the screen."""
    width = painter.window().width()
    letters = fitted(outline(text, SANS, 15, bold=True), width - 40)
    with _on_screen(painter, zoom):
        painter.fillRect(QRectF(0, 0, width, _CAPTION_HEIGHT), with_opacity(_PANEL, 0.9))
        painter.fillPath(letters.translated(width / 2, 21), QColor("#ffffff"))


def paint_key(painter: QPainter, zoom: float, entries: Iterable[tuple[str, str]]) -> None:
    """Paint a key in the top left corner of the screen. Each entry is a name with its tone or colour."""
    rows = [(outline(name, SANS, 13), tone) for name, tone in dict.fromkeys(entries)]
    if not rows:
        return
    widest = max(letters.boundingRect().width() for letters, _ in rows)
    with _on_screen(painter, zoom):
        painter.fillRect(QRectF(8, 8, widest + 38, _KEY_ROW * len(rows) + 8), with_opacity(_PANEL, 0.85))
        for index, (letters, tone) in enumerate(rows):
            top = 15 + _KEY_ROW * index
            painter.setPen(pen("#98a1ad", 1))
            painter.setBrush(QColor(TONES.get(tone, tone)))
            painter.drawRect(QRectF(16, top, 13, 13))
            painter.fillPath(starting_at(letters, 36, top + 11), QColor("#dde2e8"))
