"""Unit counters with APP-6 symbols, drawn around the origin."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from engine.play.views import CounterFace, Readiness, Symbol
from studio.render.fonts import SANS, fitted, outline
from studio.render.ink import blend, clear_image, pen, polyline, tint
from studio.render.silhouettes import silhouette

HALF = 22
PAPER = "#fffdf4"
BANDS = ("#f4f0e4", "#f2d26a", "#bcd89a", "#f3b98a", "#d6c4ea", "#a9dcd6", "#f2b8c6", "#d3d0c4")
"""Formations are told apart by the colour behind a unit's name."""

LAMPS = ("#ff4a30", "#5ef06a", "#ffe84a")
"""Can fire, is in communication, can spot."""

READINESS: dict[Readiness, str] = {
    "": "#ffffff", "ready": "#35c24f", "acted": "#ffe23a", "unsupplied": "#9aa0a8", "unsupplied_acted": "#ff8c1f",
    "isolated": "#f0281c",
}  # fmt: skip

_QUALITIES = {1: "#ffd23f", -1: "#f5a9a0"}
_REACH = 28
_BODY = QRectF(-HALF, -HALF, 2 * HALF, 2 * HALF)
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


class Band(NamedTuple):
    colour: str
    cornered: bool = False
    """Whether its counter has black corners, which tell the second side's to an eye that confuses colours."""


def _symbol_part(part: str) -> tuple[QPainterPath, bool]:
    """A path around the middle of the frame, and whether it is filled."""
    lines: dict[str, list[list[tuple[float, float]]]] = {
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
    if part in ("query", "staff"):
        return outline("?" if part == "query" else "HQ", SANS, 12, bold=True).translated(0, 4), True
    path = QPainterPath()
    for line in lines.get(part, []):
        path.addPath(polyline(*line))
    if part == "track":
        path.addRoundedRect(QRectF(-8, -3.8, 16, 7.6), 3.8, 3.8)
    elif part == "dome":
        path.moveTo(-11.6, 7.4)
        path.quadTo(0, -6, 11.6, 7.4)
    elif part in ("ball", "tube", "wheel"):
        radius = {"ball": 2.8, "tube": 1.8, "wheel": 5}[part]
        path.addEllipse(QPointF(0, 3.8 * (part == "tube")), radius, radius)
    return path, part == "ball"


def _echelon(painter: QPainter, marks: str, ink: QColor) -> None:
    step = 5.2 if "X" in marks else 3.8
    for place, mark in enumerate(marks):
        x = (place - (len(marks) - 1) / 2) * step
        strokes = {
            "I": [((x, -19.8), (x, -15.6))],
            "X": [((x - 2, -19.8), (x + 2, -15.6)), ((x + 2, -19.8), (x - 2, -15.6))],
        }
        for stroke in strokes.get(mark, [((x, -17.6), (x, -17.5))]):
            painter.strokePath(polyline(*stroke), pen(ink, 1.2 if mark in strokes else 2.6))


def _strength(painter: QPainter, face: CounterFace, ink: QColor) -> None:
    """A pip for each step, or a figure where there are too many."""
    if face.full_strength > 8:
        painter.fillPath(
            outline(f"{face.strength} / {face.full_strength}", SANS, 9, bold=True).translated(0, 20.6), ink
        )
        return
    step = min(6.2, 38 / max(face.full_strength, 1))
    painter.setPen(pen(ink, 0.7))
    for pip in range(face.full_strength):
        painter.setBrush(QColor(PAPER) if pip < face.strength else tint(ink, 0.55))
        painter.drawEllipse(QPointF((pip - (face.full_strength - 1) / 2) * step, 17.6), step / 3.1, step / 3.1)


def paint_symbol(painter: QPainter, face: CounterFace, fill: QColor, marks: QColor) -> None:
    """The framed symbol, with its echelon above it in the colour of `marks`."""
    ink = blend(fill, "#000000", 0.86)
    painter.setBrush(fill)
    painter.setPen(pen(ink, 1.25))
    painter.drawRect(_FRAME)
    for part in _PARTS[face.symbol].split():
        path, filled = _symbol_part(part)
        if filled:
            painter.fillPath(path.translated(_FRAME.center()), ink)
        else:
            painter.strokePath(path.translated(_FRAME.center()), pen(ink, 1.15))
    _echelon(painter, face.echelon, marks)


def paint_counter(painter: QPainter, face: CounterFace, colour: str, band: Band) -> None:
    body = _BODY
    base = QColor(colour)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint("#1a1408", 0.1))
    for spread in range(4):
        painter.drawRoundedRect(
            body.translated(1.3, 2).adjusted(-spread, -spread, spread, spread), 4.5 + spread, 4.5 + spread
        )
    painter.setBrush(base.lighter(106))
    painter.setPen(pen(base.darker(210), 0.9))
    painter.drawRoundedRect(body, 4.5, 4.5)
    painter.strokePath(polyline((-20.8, 18), (-20.8, -18), (-18, -20.8), (18, -20.8)), pen(tint("#ffffff", 0.5), 1))
    painter.strokePath(polyline((20.8, -18), (20.8, 18), (18, 20.8), (-18, 20.8)), pen(tint("#000000", 0.2), 1))
    paint_face(painter, face, colour, band)


def paint_face(painter: QPainter, face: CounterFace, colour: str, band: Band) -> None:
    """What is printed on a counter, without the counter."""
    body = _BODY
    base = QColor(colour)
    ink = blend(colour, "#000000", 0.8)
    for x, y in ((-1, -1), (1, -1), (-1, 1), (1, 1)) if band.cornered else ():
        corner = (21.6, 13.8), (21.6, 19), (19, 21.6), (13.8, 21.6)
        painter.fillPath(polyline(*((x * across, y * down) for across, down in corner)), QColor("#181410"))
    paint_symbol(painter, face, QColor(_QUALITIES[face.quality]) if face.quality else blend(base, "#ffffff", 0.78), ink)
    painter.fillRect(QRectF(-21.4, 3.6, 42.8, 10.2), QColor(band.colour))
    if face.badge is None:
        painter.fillPath(fitted(outline(face.label[:14], SANS, 10, bold=True), 40).translated(0, 12), QColor("#181410"))
    else:
        painter.fillPath(
            fitted(outline(face.label[:7], SANS, 12, bold=True), 24).translated(8, 12.8), QColor("#181410")
        )
        painter.fillRect(QRectF(-21.4, 3.6, 16, 10.2), ink)
        badge = fitted(outline(face.badge, SANS, 9, bold=True), 14).translated(0, 3.2)
        badge = badge if face.badge else QTransform.fromScale(0.24, 0.28).map(silhouette(face.symbol))
        painter.fillPath(badge.translated(-13.4, 8.7), QColor(PAPER))
    _strength(painter, face, ink)
    if face.dug_in:
        parapet = pen("#4a3218", 3, flat=True)
        parapet.setDashPattern([1.4, 1])
        painter.setPen(parapet)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(body.adjusted(-1.8, -1.8, 1.8, 1.8), 5, 5)


def _paint_bars(painter: QPainter, bars: tuple[Readiness, ...]) -> None:
    """One for each unit of the stack, from the top down."""
    painter.setPen(pen("#181410", 0.6))
    for place, bar in enumerate(bars[:4]):
        painter.setBrush(QColor(READINESS[bar]))
        painter.drawRect(QRectF(14, -19.5 + 5.5 * place, 6.5, 5))


def _paint_marks(painter: QPainter, number: str, lamps: tuple[bool, ...]) -> None:
    """The formation's number to the left of the symbol, and a column of lamps to its right."""
    painter.fillPath(fitted(outline(number, SANS, 10, bold=True), 8).translated(-17, -3), QColor("#181410"))
    painter.setPen(pen("#181410", 0.6))
    for place, (lit, colour) in enumerate(zip(lamps, LAMPS, strict=False)):
        painter.setBrush(QColor(colour) if lit else tint("#181410", 0.45))
        painter.drawEllipse(QPointF(17, -12.5 + 6 * place), 2.4, 2.4)


@contextmanager
def _sprite(reach: float, scale: float) -> Iterator[tuple[QImage, QPainter]]:
    """A square image, and a painter whose origin is in its middle."""
    half = math.ceil(reach * scale)
    image = clear_image(2 * half, 2 * half)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(scale, scale)
        yield image, painter


@lru_cache(maxsize=1024)
def counter_image(
    face: CounterFace,
    colour: str,
    band: Band,
    scale: float,
    spent: bool = False,
    number: str = "",
    lamps: tuple[bool, ...] = (),
    bars: tuple[Readiness, ...] = (),
) -> QImage:
    """A counter in the middle of a square image. A spent one is dimmed."""
    with _sprite(_REACH, scale) as (image, painter):
        paint_counter(painter, face, colour, band)
        if number or lamps:
            _paint_marks(painter, number, lamps)
        if spent:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            painter.fillRect(QRectF(-_REACH, -_REACH, 2 * _REACH, 2 * _REACH), tint("#50535a", 0.45))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        _paint_bars(painter, bars)
    return image


def paint_marker(painter: QPainter, word: str, owner: str, colour: str) -> None:
    """What is printed on a counter that is no unit."""
    for text, size, y in (word, 14, 0), (owner[:24], 9, 13):
        painter.fillPath(
            fitted(outline(text, SANS, size, bold=True), 38).translated(0, y), blend(colour, "#000000", 0.85)
        )


def marker_image(word: str, owner: str, colour: str, scale: float) -> QImage:
    with _sprite(_REACH, scale) as (image, painter):
        painter.setBrush(QColor(colour))
        painter.setPen(pen(QColor(colour).darker(210), 0.9))
        painter.drawEllipse(_BODY)
        paint_marker(painter, word, owner, colour)
    return image


def paint_dart(painter: QPainter, colour: str, degrees: float, x: float = 0, y: float = 0) -> None:
    shape = polyline((-5.5, -6), (7.5, 0), (-5.5, 6), (-2.2, 0), (-5.5, -6))
    dart = QTransform.fromTranslate(x, y).rotate(degrees).map(shape)
    painter.strokePath(dart, pen(PAPER, 2.6))
    painter.fillPath(dart, strong(colour))


@lru_cache(maxsize=256)
def dart_image(colour: str, degrees: float, scale: float) -> QImage:
    """The notched dart that shows facing, in the middle of a square image."""
    with _sprite(10, scale) as (image, painter):
        paint_dart(painter, colour, degrees)
    return image


@lru_cache(maxsize=8)
def selection_image(colour: str, scale: float) -> QImage:
    """The ring round a selected counter."""
    with _sprite(_REACH, scale) as (image, painter):
        for ink in pen(tint("#000000", 0.6), 5.5), pen(colour, 3.4):
            painter.setPen(ink)
            painter.drawRoundedRect(QRectF(-HALF - 2, -HALF - 2, 2 * HALF + 4, 2 * HALF + 4), 6, 6)
    return image


def strong(colour: str) -> QColor:
    """A side's colour, deepened for flags and arrows."""
    base = QColor(colour)
    return QColor.fromHsvF(max(base.hsvHueF(), 0), min(1, base.hsvSaturationF() * 1.7), base.valueF() * 0.78)
