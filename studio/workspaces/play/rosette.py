"""The combat panel's diagram of the six directions from which a hex can be attacked."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.grid import plane
from engine.grid.hexes import Grid
from engine.play.aids import Approach
from studio.render.fonts import SANS, font
from studio.render.ink import pen, polyline
from studio.widgets.theme import COLOURS

_STATE_COLOURS = {"gives": "#2fb457", "would_give": "#6f9a7c", "not_now": "#ef8330", "never": "#d8402e"}
_ARROW = (8, 0), (21, -9), (21, -4), (34, -4), (34, 4), (21, 4), (21, 9), (8, 0)
"""It lies along the x axis, and points at the middle."""
_WORDS_FROM_MIDDLE = 38
_WORDS_HEIGHT = 32


class Rosette(QWidget):
    """An arrow at the target from each direction, with what attacking from there does."""

    def __init__(self) -> None:
        super().__init__()
        self.approaches: tuple[Approach, ...] = ()
        self._grid = Grid(1, 1)
        self.setFixedHeight(116)

    def show_approaches(self, grid: Grid, approaches: tuple[Approach, ...]) -> None:
        self._grid = grid
        self.approaches = approaches
        lines = [f"{direction}: {approach.text}" for direction, approach in zip(grid.compass, approaches, strict=True)]
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(SANS, 12))
            painter.translate(self.width() / 2, self.height() / 2)
            for (dx, dy), approach in zip(plane.strides(self._grid).tolist(), self.approaches, strict=False):
                angle = math.atan2(dy, dx)
                self._paint_arrow(painter, approach, angle)
                self._paint_words(painter, approach, angle, dx)

    def _paint_arrow(self, painter: QPainter, approach: Approach, angle: float) -> None:
        colour = QColor(_STATE_COLOURS[approach.state])
        arrow = polyline(*_ARROW)
        painter.save()
        painter.rotate(math.degrees(angle))
        painter.strokePath(arrow, pen(colour, 1.6))
        if approach.state != "would_give":
            painter.fillPath(arrow, colour)
        painter.restore()

    def _paint_words(self, painter: QPainter, approach: Approach, angle: float, dx: float) -> None:
        """The words go beside their arrow or, for due north and south, over or under it."""
        width = self.width() / 2 - _WORDS_FROM_MIDDLE
        top = -_WORDS_HEIGHT / 2
        if dx > 1:
            box = QRectF(_WORDS_FROM_MIDDLE, top + 40 * math.sin(angle), width, _WORDS_HEIGHT)
            alignment = Qt.AlignmentFlag.AlignLeft
        elif dx < -1:
            box = QRectF(-_WORDS_FROM_MIDDLE - width, top + 40 * math.sin(angle), width, _WORDS_HEIGHT)
            alignment = Qt.AlignmentFlag.AlignRight
        else:
            box = QRectF(-width, top + 45 * math.sin(angle), 2 * width, _WORDS_HEIGHT)
            alignment = Qt.AlignmentFlag.AlignHCenter
        painter.setPen(COLOURS["text" if approach.state == "gives" else "muted"])
        painter.drawText(box, alignment | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, approach.text)
