"""A whole map as a small picture."""

import math
from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from engine.grid import plane
from engine.model.board import Board
from studio.render.lettering import Lettering
from studio.render.overview import Overview
from studio.render.patch import Box, Style, top_level
from studio.render.terrain import Drawing

MOST_DRAWN = 2000


def thumbnail(board: Board, style: Style, size: QSize, sharpness: float = 1, names: bool = True) -> QImage:
    """A whole map within a size. This may run on any thread."""
    width, height = plane.extent(board.grid)
    zoom, style = (
        min(size.width() / width, size.height() / height),
        replace(style, top_level=top_level(board), grid=False, hidden=frozenset()),
    )
    pixels = QRect(0, 0, math.ceil(width * zoom * sharpness), math.ceil(height * zoom * sharpness))
    if board.grid.size <= MOST_DRAWN:
        image = Drawing(board, style, pixels, zoom, sharpness).draw()
    else:
        overview = Overview(board, style)
        image = overview.image.scaled(pixels.size(), mode=Qt.TransformationMode.SmoothTransformation).copy()
    if names:
        with QPainter(image) as painter:
            painter.scale(zoom * sharpness, zoom * sharpness)
            Lettering(board, zoom).paint(painter, style.tileset.colours, Box(0, 0, width, height))
    image.setDevicePixelRatio(sharpness)
    return image
