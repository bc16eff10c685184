"""The dark plates that lie over the map on screen: the scale bar, and the caption beside the pointer."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.model.words import distance, round_length
from studio.render.ink import pen, polyline, with_opacity

_LONGEST_SCALE_BAR = 150
_WIDEST_CAPTION = 420


def _paint_plate(painter: QPainter, plate: QRectF) -> None:
    """Paint an empty plate, and leave the painter with a pen to write on it."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(with_opacity("#1b1e23", 0.85))
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(pen("#f2f4f7", 1.4))


def paint_scale_bar(painter: QPainter, canvas: QWidget, metres_per_pixel: float) -> None:
    """Paint a bar of a round length in the bottom left corner of a canvas."""
    metres = round_length(_LONGEST_SCALE_BAR * metres_per_pixel)
    text = distance(metres)
    length = metres / metres_per_pixel
    y = canvas.height() - 22
    _paint_plate(painter, QRectF(10, y - 13, length + 30 + canvas.fontMetrics().horizontalAdvance(text), 26))
    bar = polyline((20, y - 4), (20, y + 3), (20 + length, y + 3), (20 + length, y - 4))
    painter.strokePath(bar, painter.pen())
    painter.drawText(QPointF(length + 29, y + 5), text)


def paint_pointer_caption(painter: QPainter, canvas: QWidget, pointer: QPointF, caption: str) -> None:
    """Paint a caption below the pointer or, if there is no room there, above it."""
    text_box = canvas.fontMetrics().boundingRect(QRect(0, 0, _WIDEST_CAPTION, 0), Qt.TextFlag.TextWordWrap, caption)
    plate = QRectF(text_box).adjusted(0, 0, 18, 10)
    x = min(pointer.x() + 18, canvas.width() - plate.width() - 4)
    y = pointer.y() + 24
    if y + plate.height() >= canvas.height():
        y = pointer.y() - 20 - plate.height()
    plate.moveTo(x, y)
    _paint_plate(painter, plate)
    painter.drawText(plate.adjusted(8, 5, -8, 0), Qt.TextFlag.TextWordWrap, caption)
