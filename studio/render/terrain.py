"""Drawing any rectangle of a map, layer by layer. Two rectangles drawn apart meet without a seam."""

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from engine.grid import plane
from engine.grid.hexes import Mask
from engine.model.board import Board
from engine.model.terrain import BUILT_UP
from studio.render.easel import NUMBERS_FROM, Easel
from studio.render.fonts import SANS, font
from studio.render.ink import Paint, tint
from studio.render.land import paint_cover, paint_ground
from studio.render.patch import Box, Patch, Style
from studio.render.relief import Relief
from studio.render.shapes import hex_area
from studio.render.towns import paint_buildings, paint_streets
from studio.render.water import paint_water
from studio.render.ways import paint_ways
from studio.render.works import paint_escarpments, paint_works

_GUTTER = 12
"""Thin lines rasterise differently at an image's edge, so each drawing is made this much larger and then cropped."""


class Drawing:
    """A rectangle of device pixels, waiting to be drawn. It keeps what it needs of the map as it is now."""

    def __init__(self, board: Board, style: Style, pixels: QRect, zoom: float, sharpness: float = 1) -> None:
        self.pixels, self._style, self._zoom, self.scale = pixels, style, zoom, zoom * sharpness
        edges = pixels.left(), pixels.top(), pixels.right() + 1, pixels.bottom() + 1
        self._patch = Patch(board, Box(*(edge / self.scale for edge in edges)), style.hidden)

    def draw(self) -> QImage:
        """This may run on any thread."""
        pixels = self.pixels
        image = QImage(pixels.width() + 2 * _GUTTER, pixels.height() + 2 * _GUTTER, QImage.Format.Format_RGB32)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(_GUTTER - pixels.left(), _GUTTER - pixels.top())
            painter.scale(self.scale, self.scale)
            paint_terrain(Easel(painter, self._patch, self._style, self._zoom, self.scale))
        return image.copy(_GUTTER, _GUTTER, pixels.width(), pixels.height())


def paint_terrain(easel: Easel) -> None:
    patch, relief = easel.patch, Relief(easel)
    relief.paint_bands()
    paint_ground(easel)
    paint_cover(easel)
    relief.paint_shading()
    relief.paint_contours()
    paint_escarpments(easel)
    paint_streets(easel)
    sheet = paint_water(easel)
    void = patch.where("ground", ["void"])
    shown = patch.real & ~void & patch.box.grown(40).holds(patch.centres)
    if easel.style.grid:
        _grid(easel, shown)
    paint_buildings(easel)
    paint_ways(easel, sheet)
    paint_works(easel)
    easel.fill(hex_area(patch.centres[void], plane.corners(patch.grid)).rings, easel.colours.void)
    if easel.style.numbers and easel.zoom >= NUMBERS_FROM:
        numbered = shown & ~patch.where("cover", BUILT_UP)
        numbers = [patch.survey.numbering.of(patch.grid, at) for at in patch.hexes(numbered)]
        _figures(easel, numbered, numbers, 9, -20, tint(easel.colours.grid, 0.6))
    if easel.style.heights and easel.detailed:
        _figures(easel, shown, list(map(str, patch.layers["level"][shown].tolist())), 15, 25, easel.colours.earthworks)


def _grid(easel: Easel, shown: Mask) -> None:
    """Each hexside is drawn once, as a line of its own."""
    patch, corners = easel.patch, plane.corners(easel.patch.grid)
    places, directions = patch.edges(shown * 63)
    beyond = patch.beside(places, directions)
    once = (directions < 3) | ~patch.real[beyond] | patch.where("ground", ["void"])[beyond]
    sides = patch.centres[places][once, None] + corners[(directions[once, None] + np.arange(2)) % 6]
    easel.stroke(sides, tint(easel.colours.grid, 0.3), min(0.9, 1 / easel.scale) if easel.zoom < 2 else 0.7, flat=True)


def _figures(easel: Easel, where: Mask, texts: list[str], size: int, drop: float, colour: Paint) -> None:
    painter, face = easel.painter, font(SANS, size, bold=size > 10)
    painter.setFont(face)
    painter.setPen(tint(colour))
    half = QFontMetricsF(face).horizontalAdvance("0") / 2
    for (x, y), text in zip(easel.patch.centres[where].tolist(), texts, strict=True):
        painter.drawText(QPointF(x - half * len(text), y + drop), text)
