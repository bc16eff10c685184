"""The small signs for what shares a hex with units. Each kind has its own corner, so that all can show at once."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.play.overlays import Emblem
from studio.render.counters import PAPER
from studio.render.fonts import SANS, outline
from studio.render.ink import pen, polyline, star

CORNERS: dict[Emblem, tuple[float, float]] = {
    "fort": (-24, -17), "crate": (-24, 18), "mines": (0, 27), "picket": (23, 19), "aircraft": (23, -18),
    "partisan": (0, -27), "cross": (0, 0), "star": (-23, -18), "ferry": (23, 19),
}  # fmt: skip
"""Where each sign goes, from the centre of its hex."""
_HALF_TOWER = (-11, 9), (-11, -11), (-6, -11), (-6, -7), (-2.5, -7), (-2.5, -11)


def _background(emblem: Emblem) -> QPainterPath:
    """The filled shape of a sign."""
    shape = QPainterPath()
    match emblem:
        case "crate":
            shape.addRoundedRect(QRectF(-10, -9, 20, 18), 2, 2)
        case "partisan" | "aircraft" | "ferry":
            shape.addEllipse(QPointF(), 10.5, 10.5)
        case "fort":
            other_half = [(-x, y) for x, y in reversed(_HALF_TOWER)]
            shape = polyline(*_HALF_TOWER, *other_half, _HALF_TOWER[0])
        case "mines":
            shape = star(8, 12, 8)
        case "picket":
            shape = polyline((0, -10), (10, 8), (-10, 8), (0, -10))
        case "star":
            shape = star(5, 14, 6)
        case "cross":
            shape = star(4, 17, 5)
    return shape


_STROKES: dict[Emblem, list[list[tuple[float, float]]]] = {
    "crate": [[(-6, -5), (6, 5)], [(-6, 5), (6, -5)], [(-6, -5), (6, -5), (6, 5), (-6, 5), (-6, -5)]],
    "aircraft": [[(0, -7), (0, 7)], [(-7, 1), (0, -2), (7, 1)], [(-3, 6), (3, 6)]],
    "ferry": [[(-7, 1), (-4, 5), (4, 5), (7, 1), (-7, 1)], [(0, 1), (0, -6), (4, -2)]],
    "partisan": [[(2, -7), (-3, 1), (3, -1), (-2, 7)]],
}


def paint_small_site(
    painter: QPainter, centre: tuple[float, float], emblem: Emblem, colour: QColor, figure: str, size: float
) -> None:
    """Paint a sign in its corner of the hex at `centre`, with any figure on it."""
    x, y = centre
    dx, dy = CORNERS[emblem]
    shape = _background(emblem)
    painter.save()
    painter.translate(x + dx, y + dy)
    painter.scale(size, size)
    painter.strokePath(shape, pen(PAPER, 3))
    painter.fillPath(shape, colour)
    for line in _STROKES.get(emblem, []):
        painter.strokePath(polyline(*line), pen(PAPER, 1.7))
    painter.fillPath(outline(figure, SANS, 14, bold=True).translated(0, 5.5), QColor("#ffffff"))
    painter.restore()
