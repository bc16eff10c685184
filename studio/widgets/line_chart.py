"""A few curves over whole numbers, with a key."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from studio.render.ink import pen, polyline
from studio.widgets.theme import COLOURS

_MOST_TICKS = 20


class Curve(NamedTuple):
    caption: str
    colour: str
    dashed: bool
    values: list[float]
    """At 1, 2, 3 and so on."""


class LineChart(QWidget):
    """The key has a column for each colour, with its dashed curve below."""

    def __init__(self, axis: str, worded: Callable[[float], str]) -> None:
        super().__init__()
        self.axis = axis
        self._worded = worded
        self.curves: list[Curve] = []
        self._top = 1.0

    def show_curves(self, curves: list[Curve], top: float) -> None:
        self.curves = curves
        self._top = top
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = QRectF(self.rect()).adjusted(56, 12, -16, -68 - 20 * any(curve.dashed for curve in self.curves))
        last = max([2, *(len(curve.values) for curve in self.curves)])
        colours = list(dict.fromkeys(curve.colour for curve in self.curves))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def write(x: float, y: float, text: str, width: float, align: Qt.AlignmentFlag) -> None:
                painter.setPen(COLOURS["muted"])
                painter.drawText(QRectF(x, y - 10, width, 20), align | Qt.AlignmentFlag.AlignVCenter, text)

            def point(step: int, value: float) -> tuple[float, float]:
                return plot.left() + plot.width() * (step - 1) / (
                    last - 1
                ), plot.bottom() - plot.height() * value / self._top

            for value in (self._top * quarter / 4 for quarter in range(5)):
                painter.strokePath(polyline(point(1, value), point(last, value)), pen(COLOURS["line"], 1))
                write(0, point(1, value)[1], self._worded(value), 48, Qt.AlignmentFlag.AlignRight)
            for step in range(1, last + 1, 1 + (last - 1) // _MOST_TICKS):
                write(point(step, 0)[0] - 15, plot.bottom() + 12, str(step), 30, Qt.AlignmentFlag.AlignHCenter)
            write(plot.left(), plot.bottom() + 30, self.axis, plot.width(), Qt.AlignmentFlag.AlignHCenter)
            for caption, colour, dashed, values in self.curves:
                ink = pen(colour, 2.4)
                width = plot.width() / len(colours)
                ink.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
                painter.strokePath(polyline(*(point(*pair) for pair in enumerate(values, start=1))), ink)
                if len(values) == 1:
                    painter.setPen(pen(colour, 7))
                    painter.drawPoint(QPointF(*point(1, values[0])))
                x, y = plot.left() + colours.index(colour) * width, plot.bottom() + 54 + 20 * dashed
                painter.strokePath(polyline((x, y), (x + 28, y)), ink)
                write(x + 36, y, caption, width - 40, Qt.AlignmentFlag.AlignLeft)
