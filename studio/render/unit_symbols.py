"""The APP-6 symbols of units, with their echelons, as they lie on a counter around the origin."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.play.views import CounterFace, Symbol
from studio.render.fonts import SANS, outline
from studio.render.ink import blend, pen, polyline

_FRAME = QRectF(-12, -14, 24, 15.5)
_PARTS: dict[Symbol, str] = {
    "unknown": "query",
    "infantry": "slash backslash",
    "mechanised": "slash backslash track",
    "motorised": "slash backslash upright",
    "armour": "track",
    "tank_destroyer": "chevron track",
    "recon": "slash",
    "armoured_car": "slash track",
    "anti_tank": "chevron",
    "artillery": "ball",
    "mortar": "tube",
    "anti_air": "dome",
    "engineer": "bridge",
    "transport": "wheel",
    "headquarters": "staff",
    "helicopter": "rotor",
    "airborne": "slash backslash wings",
    "ship": "anchor",
    "supply": "bar",
}
_LINES: dict[str, list[list[tuple[float, float]]]] = {
    "slash": [[(-11.6, 7.4), (11.6, -7.4)]],
    "backslash": [[(-11.6, -7.4), (11.6, 7.4)]],
    "upright": [[(0, -7.4), (0, 7.4)]],
    "chevron": [[(-11.6, 7.4), (0, -7.4), (11.6, 7.4)]],
    "tube": [[(0, 2), (0, -5.5)], [(-2.6, -2.6), (0, -5.5), (2.6, -2.6)]],
    "bridge": [[(-6, 3), (-6, -2.6), (6, -2.6), (6, 3)], [(0, -2.6), (0, 3)]],
    "rotor": [[(-7, -3.6), (7, 3.6), (7, -3.6), (-7, 3.6), (-7, -3.6)]],
    "wings": [[(-5, 6), (-2.5, 3.6), (0, 6), (2.5, 3.6), (5, 6)]],
    "anchor": [[(0, -5.5), (0, 5)], [(-2.5, -3), (2.5, -3)], [(-5, 1), (-3, 4), (0, 5), (3, 4), (5, 1)]],
    "bar": [[(-11.6, 3.4), (11.6, 3.4)]],
    "wheel": [[(-5, 0), (5, 0)], [(-2.5, -4.3), (2.5, 4.3)], [(-2.5, 4.3), (2.5, -4.3)]],
}
_LETTERS = {"query": "?", "staff": "HQ"}
_FILLED_PARTS = ("ball", *_LETTERS)


def _part_path(part: str) -> QPainterPath:
    """One part of a symbol, around the middle of the frame."""
    if part in _LETTERS:
        return outline(_LETTERS[part], SANS, 12, bold=True).translated(0, 4)
    path = QPainterPath()
    for line in _LINES.get(part, []):
        path.addPath(polyline(*line))
    match part:
        case "track":
            path.addRoundedRect(QRectF(-8, -3.8, 16, 7.6), 3.8, 3.8)
        case "dome":
            path.moveTo(-11.6, 7.4)
            path.quadTo(0, -6, 11.6, 7.4)
        case "ball":
            path.addEllipse(QPointF(0, 0), 2.8, 2.8)
        case "tube":
            path.addEllipse(QPointF(0, 3.8), 1.8, 1.8)
        case "wheel":
            path.addEllipse(QPointF(0, 0), 5, 5)
    return path


def _paint_echelon(painter: QPainter, echelon: str, ink: QColor) -> None:
    """Paint a row of strokes, crosses or dots above the frame."""
    spacing = 5.2 if "X" in echelon else 3.8
    for index, mark in enumerate(echelon):
        x = (index - (len(echelon) - 1) / 2) * spacing
        if mark == "I":
            painter.strokePath(polyline((x, -19.8), (x, -15.6)), pen(ink, 1.2))
        elif mark == "X":
            painter.strokePath(polyline((x - 2, -19.8), (x + 2, -15.6)), pen(ink, 1.2))
            painter.strokePath(polyline((x + 2, -19.8), (x - 2, -15.6)), pen(ink, 1.2))
        else:
            painter.strokePath(polyline((x, -17.6), (x, -17.5)), pen(ink, 2.6))


def paint_symbol(painter: QPainter, face: CounterFace, fill: QColor, echelon_ink: QColor) -> None:
    """Paint the framed symbol, with its echelon above it."""
    ink = blend(fill, "#000000", 0.86)
    painter.setBrush(fill)
    painter.setPen(pen(ink, 1.25))
    painter.drawRect(_FRAME)
    for part in _PARTS[face.symbol].split():
        path = _part_path(part).translated(_FRAME.center())
        if part in _FILLED_PARTS:
            painter.fillPath(path, ink)
        else:
            painter.strokePath(path, pen(ink, 1.15))
    _paint_echelon(painter, face.echelon, echelon_ink)
