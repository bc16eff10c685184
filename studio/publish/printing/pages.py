"""Pages, and what a designer chooses about them. Lengths are in millimetres."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pydantic import Field
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from engine.model.fields import Declared, number
from studio.render.fonts import SANS, font, one_line

Paper = Literal["A4", "A3", "Letter", "Tabloid"]
PAPERS: dict[Paper, tuple[float, float]] = {
    "A4": (210, 297), "A3": (297, 420), "Letter": (215.9, 279.4), "Tabloid": (279.4, 431.8),
}  # fmt: skip
MARGIN = 10
"""What is kept clear on every side."""
FOOT = 7
"""What is kept clear at the bottom as well, for the running foot."""
INK = "#1d1a16"
SMALLEST_HEX_MM = 8
_TYPE_PIXELS = 40
"""Text is set at this size and then scaled, since a font's size is a whole number."""
_UNLIMITED_ROOM = 1e4


class PrintOptions(Declared):
    hex_mm: float = Field(default=19, ge=SMALLEST_HEX_MM, le=100, title="Hex size (mm)", description="Flat to flat.")
    paper: Paper = "A4"
    one_sheet: bool = Field(default=False, title="The map on one large sheet", description="For a print shop.")
    overlap: int = number(10, "Overlap (mm)", 0, 40, "How much of the map is repeated on the next sheet.")


class Page(NamedTuple):
    title: str
    size: tuple[float, float]
    paint: Callable[[QPainter], None]


def body(size: tuple[float, float]) -> QRectF:
    """The part of a page that is within its margins and above its foot."""
    width, height = size
    return QRectF(MARGIN, MARGIN, width - 2 * MARGIN, height - 2 * MARGIN - FOOT)


def write(
    painter: QPainter,
    text: str,
    at: tuple[float, float],
    size: float,
    *,
    anchor: float = 0,
    room: float = _UNLIMITED_ROOM,
    colour: QColor | str = INK,
    bold: bool = False,
) -> None:
    """Write one line of real text, cut to the room that it has. `anchor` runs from 0 at its left to 1 at its right."""
    typeface = font(SANS, _TYPE_PIXELS, bold)
    shrink = size / _TYPE_PIXELS
    metrics = QFontMetricsF(typeface)
    line = metrics.elidedText(one_line(text), Qt.TextElideMode.ElideRight, room / shrink)
    painter.save()
    painter.translate(*at)
    painter.scale(shrink, shrink)
    painter.setFont(typeface)
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(-anchor * metrics.horizontalAdvance(line), 0), line)
    painter.restore()
