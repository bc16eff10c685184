"""Drawing any rectangle of a map, layer by layer. Two rectangles drawn apart meet without a seam."""

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from engine.grid import plane
from engine.grid.hexes import Mask
from engine.model.board import Board
from engine.model.terrain import BUILT_UP
from studio.render.fonts import SANS, font
from studio.render.ink import Paint, tint
from studio.render.land import paint_cover, paint_ground
from studio.render.paint_context import NUMBERS_FROM, PaintContext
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
        self.pixels = pixels
        self._style = style
        self._zoom = zoom
        self.scale = zoom * sharpness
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
            paint_terrain(PaintContext(painter, self._patch, self._style, self._zoom, self.scale))
        return image.copy(_GUTTER, _GUTTER, pixels.width(), pixels.height())


def paint_terrain(context: PaintContext) -> None:
    patch = context.patch
    relief = Relief(context)
    relief.paint_bands()
    paint_ground(context)
    paint_cover(context)
    relief.paint_shading()
    relief.paint_contours()
    paint_escarpments(context)
    paint_streets(context)
    sheet = paint_water(context)
    void = patch.where("ground", ["void"])
    shown = patch.real & ~void & patch.box.grown(40).holds(patch.centres)
    if context.style.grid:
        _grid(context, shown)
    paint_buildings(context)
    paint_ways(context, sheet)
    paint_works(context)
    context.fill(hex_area(patch.centres[void], plane.corners(patch.grid)).rings, context.colours.void)
    if context.style.numbers and context.zoom >= NUMBERS_FROM:
        numbered = shown & ~patch.where("cover", BUILT_UP)
        numbers = [patch.survey.numbering.of(patch.grid, at) for at in patch.hexes(numbered)]
        _figures(context, numbered, numbers, 9, -20, tint(context.colours.grid, 0.6))
    if context.style.heights and context.detailed:
        _figures(
            context, shown, list(map(str, patch.layers["level"][shown].tolist())), 15, 25, context.colours.earthworks
        )


def _grid(context: PaintContext, shown: Mask) -> None:
    """Each hexside is drawn once, as a line of its own."""
    patch = context.patch
    corners = plane.corners(context.patch.grid)
    places, directions = patch.edges(shown * 63)
    beyond = patch.beside(places, directions)
    once = (directions < 3) | ~patch.real[beyond] | patch.where("ground", ["void"])[beyond]
    sides = patch.centres[places][once, None] + corners[(directions[once, None] + np.arange(2)) % 6]
    context.stroke(
        sides, tint(context.colours.grid, 0.3), min(0.9, 1 / context.scale) if context.zoom < 2 else 0.7, flat=True
    )


def _figures(context: PaintContext, where: Mask, texts: list[str], size: int, drop: float, colour: Paint) -> None:
    painter = context.painter
    face = font(SANS, size, bold=size > 10)
    painter.setFont(face)
    painter.setPen(tint(colour))
    half = QFontMetricsF(face).horizontalAdvance("0") / 2
    for (x, y), text in zip(context.patch.centres[where].tolist(), texts, strict=True):
        painter.drawText(QPointF(x - half * len(text), y + drop), text)
