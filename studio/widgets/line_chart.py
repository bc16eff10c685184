"""A few curves over whole numbers, with a key."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from studio.publish.charts import Curve, Curves, Inks
from studio.widgets.theme import COLOURS

__all__ = ["Curve", "LineChart"]


class LineChart(QWidget):
    """Shows a `Curves` chart in the theme's colours. `worded` gives the label for a value on the upright scale."""

    def __init__(self, axis: str, worded: Callable[[float], str]) -> None:
        super().__init__()
        self.axis = axis
        self._worded = worded
        self.curves: list[Curve] = []
        self._top = 1.0

    def show_curves(self, curves: list[Curve], top: float) -> None:
        """Show some curves, on a scale from 0 up to `top`."""
        self.curves = curves
        self._top = top
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        chart = Curves(title="", note="", axis=self.axis, curves=self.curves, top=self._top, worded=self._worded)
        with QPainter(self) as painter:
            chart.paint(painter, QRectF(self.rect()), Inks(COLOURS["text"], COLOURS["muted"], COLOURS["line"]))
