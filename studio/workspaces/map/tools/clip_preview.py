"""Showing a copied piece of map before it is put down."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from engine.edit.clips import Clip
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from studio.document.document import Document
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import hexagons, paint_cells
from studio.render.terrain import Drawing

SELECTION_COLOUR = "#6db8ff"

# The picture is drawn while the designer waits, so a larger clip gets a coarser one, or none.
_COARSE_FROM_HEXES = 120
_MOST_PICTURED_HEXES = 400
_LONGEST_PICTURED_SPAN = 40


class _Picture(NamedTuple):
    """A clip drawn as a small map of its own."""

    image: QImage
    grid: Grid
    handle: Hex
    """The hex of that small map by which the clip is held."""


def _picture_of(document: Document, clip: Clip) -> _Picture | None:
    """A picture of a clip, or None if it is too large."""
    hexes = len(clip.q)
    if hexes > _MOST_PICTURED_HEXES or max(np.ptp(clip.q), np.ptp(clip.r)) >= _LONGEST_PICTURED_SPAN:
        return None
    board, handle = clip.as_map(document.board.grid)
    zoom = 0.7 if hexes < _COARSE_FROM_HEXES else 0.4
    width, height = plane.extent(board.grid)
    pixels = QRect(0, 0, math.ceil(width * zoom), math.ceil(height * zoom))
    style = replace(document.terrain_cache.style, numbers=False, hidden=frozenset())
    return _Picture(Drawing(board, style, pixels, zoom).draw(), board.grid, handle)


class ClipPreview:
    """A clip as it would look if it were put down. A large one is shown by its outline alone."""

    def __init__(self, document: Document, clip: Clip) -> None:
        self.clip = clip
        self._document = document
        self._picture = _picture_of(document, clip)

    def paint(self, painter: QPainter, view: Box, handle: Hex) -> None:
        grid = self._document.board.grid
        picture = self._picture
        cells = self.clip.cells(grid, handle)
        on_map = cells[cells >= 0]
        if picture and len(on_map):
            x, y = np.subtract(plane.centre(grid, handle), plane.centre(picture.grid, picture.handle)).tolist()
            painter.save()
            painter.setClipPath(hexagons(grid, on_map))
            painter.setOpacity(0.85)
            painter.drawImage(QRectF(x, y, *plane.extent(picture.grid)), picture.image)
            painter.restore()
        paint_cells(painter, grid, view, on_map, with_opacity(SELECTION_COLOUR, 0 if picture else 0.3))
