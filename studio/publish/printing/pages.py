"""Pages, and what a designer chooses about them. Lengths are in millimetres."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pydantic import Field
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from engine.model.fields import Declared, number
from studio.render.fonts import SANS, font

Paper = Literal["A4", "A3", "Letter", "Tabloid"]
PAPERS: dict[Paper, tuple[float, float]] = {
    "A4": (210, 297), "A3": (297, 420), "Letter": (215.9, 279.4), "Tabloid": (279.4, 431.8),
}  # fmt: skip
MARGIN = 10
FOOT = 7
"""Clear on every side, and at the bottom as well for the running foot."""
INK = "#1d1a16"
_TYPE_PIXELS = 40


class PrintOptions(Declared):
    hex_mm: float = Field(default=19, ge=8, le=100, title="Hex size (mm)", description="Flat to flat.")
    paper: Paper = "A4"
    one_sheet: bool = Field(default=False, title="The map on one large sheet", description="For a print shop.")
    overlap: int = number(10, "Overlap (mm)", 0, 40, "How much of the map is repeated on the next sheet.")


class Page(NamedTuple):
    title: str
    size: tuple[float, float]
    paint: Callable[[QPainter], None]


def body(size: tuple[float, float]) -> QRectF:
    return QRectF(MARGIN, MARGIN, size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - FOOT)


def write(
    painter: QPainter, text: str, at: tuple[float, float], size: float, anchor: float = 0, room: float = 1e4,
    colour: QColor | str = INK, bold: bool = False,
) -> None:  # fmt: skip
    """One line of real text, cut to the room that it has. `anchor` runs from 0 at its left to 1 at its right."""
    face = font(SANS, _TYPE_PIXELS, bold)
    shrink = size / _TYPE_PIXELS
    metrics = QFontMetricsF(face)
    line = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, room / shrink)
    painter.save()
    painter.translate(*at)
    painter.scale(shrink, shrink)
    painter.setFont(face)
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(-anchor * metrics.horizontalAdvance(line), 0), line)
    painter.restore()
