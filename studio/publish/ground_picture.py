"""A picture of a map that follows what a game does to its terrain, works and bridges."""

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from engine.model.board import Board
from engine.model.terrain import LAYERS
from studio.publish.drawing import SMOOTH, MapDrawing, Progress
from studio.render.geometry import cell_centres

_REACH = 124
"""How far from a hex's centre a change to it can show."""


class GroundPicture:
    """`image` is painted over in place, and only around the hexes that have changed."""

    def __init__(self, drawing: MapDrawing, progress: Progress) -> None:
        self._drawing = drawing
        self._board = drawing.board
        self.image = drawing.image(progress)

    def follow(self, board: Board) -> None:
        differs = np.any([board.flat(layer) != self._board.flat(layer) for layer in LAYERS], axis=0)
        if not differs.any():
            return
        self._board = board
        drawing = self._drawing
        centres = cell_centres(board.grid, np.flatnonzero(differs))
        left, top = ((centres.min(axis=0) - _REACH) * drawing.zoom).astype(int).tolist()
        right, bottom = ((centres.max(axis=0) + _REACH) * drawing.zoom).astype(int).tolist()
        area = QRect(left, top, right - left + 1, bottom - top + 1).intersected(drawing.pixels)
        with QPainter(self.image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setClipRect(area)
            drawing.repaint(painter, board, area)
