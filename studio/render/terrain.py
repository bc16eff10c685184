"""Drawing any rectangle of a map, layer by layer. Two rectangles drawn apart meet without a seam."""

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter

from engine.grid import plane
from engine.grid.hexes import Mask
from engine.model.board import Board
from engine.model.terrain import BUILT_UP
from studio.render.fonts import SANS, font
from studio.render.geometry import hexside_ends
from studio.render.ink import Paint, with_opacity
from studio.render.land import paint_cover, paint_ground
from studio.render.paint_context import PaintContext
from studio.render.patch import Box, Patch, Style
from studio.render.relief import Relief
from studio.render.shapes import hex_area
from studio.render.towns import paint_buildings, paint_streets
from studio.render.water import paint_water
from studio.render.ways import paint_ways
from studio.render.works import paint_escarpments, paint_works

_GUTTER = 12
"""Thin lines rasterise differently at an image's edge, so each drawing is made this much larger and then cropped."""
_HEX_REACH = 40
_NUMBERS_FROM_ZOOM = 0.7
_THICK_GRID_FROM_ZOOM = 2
_ALL_SIDES = 0b111111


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
        """Draw the rectangle. This may run on any thread."""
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
    """Paint every layer of a patch, from the bottom up."""
    patch = context.patch
    relief = Relief(context)
    relief.paint_bands()
    paint_ground(context)
    paint_cover(context)
    relief.paint_shading()
    relief.paint_contours()
    paint_escarpments(context)
    paint_streets(context)
    open_water = paint_water(context)
    void = patch.where("ground", ["void"])
    shown = patch.real & ~void & patch.near_box(_HEX_REACH)
    if context.style.grid:
        _paint_grid(context, shown)
    paint_buildings(context)
    paint_ways(context, open_water)
    paint_works(context)
    context.fill(hex_area(patch.centres[void], plane.corners(patch.grid)).rings, context.colours.void)
    if context.style.numbers and context.zoom >= _NUMBERS_FROM_ZOOM:
        _paint_hex_numbers(context, shown & ~patch.where("cover", BUILT_UP))
    if context.style.heights and context.detailed:
        _paint_levels(context, shown)


def _paint_grid(context: PaintContext, shown: Mask) -> None:
    """Paint each hexside once, as a line of its own."""
    patch = context.patch
    places, directions = patch.edges(np.where(shown, _ALL_SIDES, 0))
    beyond = patch.beside(places, directions)
    # A hex draws three of its sides, and leaves the others to any neighbours that it has there.
    is_own = (directions < 3) | ~patch.real[beyond] | patch.where("ground", ["void"])[beyond]
    sides = patch.centres[places][is_own, None] + hexside_ends(patch.grid, directions[is_own])
    # Qt strokes a line of no more than one pixel much faster.
    width = 0.7 if context.zoom >= _THICK_GRID_FROM_ZOOM else min(0.9, 1 / context.scale)
    context.stroke(sides, with_opacity(context.colours.grid, 0.3), width, flat=True)


def _paint_hex_numbers(context: PaintContext, where: Mask) -> None:
    patch = context.patch
    numbers = [patch.survey.numbering.of(patch.grid, at) for at in patch.hexes(where)]
    _paint_figures(context, where, numbers, font(SANS, 9), with_opacity(context.colours.grid, 0.6), dy=-20)


def _paint_levels(context: PaintContext, where: Mask) -> None:
    levels = [str(level) for level in context.patch.layers["level"][where].tolist()]
    _paint_figures(context, where, levels, font(SANS, 15, bold=True), context.colours.earthworks, dy=25)


def _paint_figures(
    context: PaintContext, where: Mask, texts: list[str], typeface: QFont, colour: Paint, dy: float
) -> None:
    """Write a text in each of some hexes, with its baseline `dy` below the centre."""
    painter = context.painter
    painter.setFont(typeface)
    painter.setPen(with_opacity(colour))
    # Digits are all as wide as each other, which saves measuring each text.
    half_digit = QFontMetricsF(typeface).horizontalAdvance("0") / 2
    for (x, y), text in zip(context.patch.centres[where].tolist(), texts, strict=True):
        painter.drawText(QPointF(x - half_digit * len(text), y + dy), text)
