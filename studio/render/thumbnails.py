"""A whole map as a small picture."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from engine.grid import plane
from engine.model.board import Board
from studio.render.lettering import Lettering
from studio.render.overview import Overview
from studio.render.patch import Box, Style, top_level
from studio.render.terrain import Drawing

MOST_DRAWN = 3200
"""A map of more hexes than this is shown by its overview, rather than drawn in detail."""
_CLOSE_UP_ZOOM = 0.45


def thumbnail(board: Board, style: Style, size: QSize, sharpness: float = 1, names: bool = True) -> QImage:
    """A whole map within a size. This may run on any thread."""
    width, height = plane.extent(board.grid)
    zoom = min(size.width() / width, size.height() / height)
    style = replace(style, top_level=top_level(board), grid=False, hidden=frozenset())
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


def close_up(board: Board, style: Style, size: QSize, shares: tuple[float, float], sharpness: float = 1) -> QImage:
    """The map in full detail around a point, given as shares of its width and height. This may run on any thread."""
    scale = _CLOSE_UP_ZOOM * sharpness
    style = replace(style, top_level=top_level(board), numbers=False, hidden=frozenset())
    map_size = np.multiply(plane.extent(board.grid), scale)
    image_size = np.minimum(np.multiply(size.toTuple(), sharpness), map_size)
    corner = (map_size * shares - image_size / 2).clip(0, map_size - image_size)
    left, top = corner.tolist()
    width, height = image_size.tolist()
    pixels = QRect(int(left), int(top), int(width), int(height))
    image = Drawing(board, style, pixels, _CLOSE_UP_ZOOM, sharpness).draw()
    view = Box(left / scale, top / scale, (left + width) / scale, (top + height) / scale)
    with QPainter(image) as painter:
        painter.translate(-left, -top)
        painter.scale(scale, scale)
        Lettering(board, _CLOSE_UP_ZOOM).paint(painter, style.tileset.colours, view)
    return image
