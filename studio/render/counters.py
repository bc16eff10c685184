"""Unit counters with APP-6 symbols, drawn around the origin."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from engine.play.views import CounterFace, Readiness
from studio.render.fonts import SANS, fitted, outline
from studio.render.ink import blend, clear_image, pen, polyline, with_opacity
from studio.render.silhouettes import silhouette
from studio.render.unit_symbols import paint_symbol

HALF = 22
"""Half the side of a counter."""
PAPER = "#fffdf4"
BANDS = ("#f4f0e4", "#f2d26a", "#bcd89a", "#f3b98a", "#d6c4ea", "#a9dcd6", "#f2b8c6", "#d3d0c4")
"""Formations are told apart by the colour behind a unit's name."""

LAMPS = ("#ff4a30", "#5ef06a", "#ffe84a")
"""The colours of the lamps that show that a unit can fire, is in communication, and can spot."""

READINESS: dict[Readiness, str] = {
    "": "#ffffff", "ready": "#35c24f", "acted": "#ffe23a", "unsupplied": "#9aa0a8", "unsupplied_acted": "#ff8c1f",
    "isolated": "#f0281c",
}  # fmt: skip

_INK = "#181410"
_QUALITY_FILLS = {1: "#ffd23f", -1: "#f5a9a0"}
"""The colour within the symbol's frame for an elite unit, and for a substandard one."""
REACH = 28
"""Half the side of a counter's image, which has room for its shadow."""
_DART_REACH = 10
_BODY = QRectF(-HALF, -HALF, 2 * HALF, 2 * HALF)
_BLACK_CORNER = (21.6, 13.8), (21.6, 19), (19, 21.6), (13.8, 21.6)
_SHADOW_LAYERS = 4
_MOST_PIPS = 8
_MOST_BARS = 4
_LONGEST_LABEL = 14
_LONGEST_LABEL_BESIDE_BADGE = 7
_LONGEST_OWNER = 24


class Band(NamedTuple):
    """The strip behind a unit's name, whose colour tells its formation."""

    colour: str
    cornered: bool = False
    """Whether its counter has black corners, which tell the second side's to an eye that confuses colours."""


def paint_counter(painter: QPainter, face: CounterFace, colour: str, band: Band) -> None:
    """Paint a whole counter: its shadow, its bevelled body and its face."""
    base = QColor(colour)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(with_opacity("#1a1408", 0.1))
    for spread in range(_SHADOW_LAYERS):
        shadow = _BODY.translated(1.3, 2).adjusted(-spread, -spread, spread, spread)
        painter.drawRoundedRect(shadow, 4.5 + spread, 4.5 + spread)
    painter.setBrush(base.lighter(106))
    painter.setPen(pen(base.darker(210), 0.9))
    painter.drawRoundedRect(_BODY, 4.5, 4.5)
    lit_edge = polyline((-20.8, 18), (-20.8, -18), (-18, -20.8), (18, -20.8))
    shaded_edge = polyline((20.8, -18), (20.8, 18), (18, 20.8), (-18, 20.8))
    painter.strokePath(lit_edge, pen(with_opacity("#ffffff", 0.5), 1))
    painter.strokePath(shaded_edge, pen(with_opacity("#000000", 0.2), 1))
    paint_face(painter, face, colour, band)


def paint_face(painter: QPainter, face: CounterFace, colour: str, band: Band) -> None:
    """Paint what is printed on a counter, without the counter."""
    ink = blend(colour, "#000000", 0.8)
    if band.cornered:
        _paint_corners(painter)
    fill = QColor(_QUALITY_FILLS[face.quality]) if face.quality else blend(colour, "#ffffff", 0.78)
    paint_symbol(painter, face, fill, ink)
    _paint_band(painter, face, band, ink)
    _paint_strength(painter, face, ink)
    if face.dug_in:
        _paint_parapet(painter)


def _paint_corners(painter: QPainter) -> None:
    for x_sign, y_sign in (-1, -1), (1, -1), (-1, 1), (1, 1):
        corner = [(x_sign * x, y_sign * y) for x, y in _BLACK_CORNER]
        painter.fillPath(polyline(*corner), QColor(_INK))


def _paint_band(painter: QPainter, face: CounterFace, band: Band, ink: QColor) -> None:
    """Paint the unit's label on its band, after its badge if it has one."""
    painter.fillRect(QRectF(-21.4, 3.6, 42.8, 10.2), QColor(band.colour))
    if face.badge is None:
        label = fitted(outline(face.label[:_LONGEST_LABEL], SANS, 10, bold=True), 40)
        painter.fillPath(label.translated(0, 12), QColor(_INK))
        return
    label = fitted(outline(face.label[:_LONGEST_LABEL_BESIDE_BADGE], SANS, 12, bold=True), 24)
    painter.fillPath(label.translated(8, 12.8), QColor(_INK))
    painter.fillRect(QRectF(-21.4, 3.6, 16, 10.2), ink)
    if face.badge:
        badge = fitted(outline(face.badge, SANS, 9, bold=True), 14).translated(0, 3.2)
    else:
        badge = QTransform.fromScale(0.24, 0.28).map(silhouette(face.symbol))
    painter.fillPath(badge.translated(-13.4, 8.7), QColor(PAPER))


def _paint_strength(painter: QPainter, face: CounterFace, ink: QColor) -> None:
    """Paint a pip for each step, or a figure where there are too many."""
    if face.full_strength > _MOST_PIPS:
        figures = outline(f"{face.strength} / {face.full_strength}", SANS, 9, bold=True)
        painter.fillPath(figures.translated(0, 20.6), ink)
        return
    spacing = min(6.2, 38 / max(face.full_strength, 1))
    radius = spacing / 3.1
    painter.setPen(pen(ink, 0.7))
    for pip in range(face.full_strength):
        x = (pip - (face.full_strength - 1) / 2) * spacing
        painter.setBrush(QColor(PAPER) if pip < face.strength else with_opacity(ink, 0.55))
        painter.drawEllipse(QPointF(x, 17.6), radius, radius)


def _paint_parapet(painter: QPainter) -> None:
    """Paint the dashed ring round a unit that is dug in."""
    dashes = pen("#4a3218", 3, flat=True)
    dashes.setDashPattern([1.4, 1])
    painter.setPen(dashes)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(_BODY.adjusted(-1.8, -1.8, 1.8, 1.8), 5, 5)


def _paint_readiness_bars(painter: QPainter, bars: tuple[Readiness, ...]) -> None:
    """Paint a bar for each unit of the stack, from the top down."""
    painter.setPen(pen(_INK, 0.6))
    for index, readiness in enumerate(bars[:_MOST_BARS]):
        painter.setBrush(QColor(READINESS[readiness]))
        painter.drawRect(QRectF(14, -19.5 + 5.5 * index, 6.5, 5))


def _paint_number_and_lamps(painter: QPainter, number: str, lamps: tuple[bool, ...]) -> None:
    """Paint the formation's number to the left of the symbol, and a column of lamps to its right."""
    figures = fitted(outline(number, SANS, 10, bold=True), 8)
    painter.fillPath(figures.translated(-17, -3), QColor(_INK))
    painter.setPen(pen(_INK, 0.6))
    for index, (is_lit, colour) in enumerate(zip(lamps, LAMPS, strict=False)):
        painter.setBrush(QColor(colour) if is_lit else with_opacity(_INK, 0.45))
        painter.drawEllipse(QPointF(17, -12.5 + 6 * index), 2.4, 2.4)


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
    with _sprite(REACH, scale) as (image, painter):
        paint_counter(painter, face, colour, band)
        if number or lamps:
            _paint_number_and_lamps(painter, number, lamps)
        if spent:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            painter.fillRect(QRectF(-REACH, -REACH, 2 * REACH, 2 * REACH), with_opacity("#50535a", 0.45))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        _paint_readiness_bars(painter, bars)
    return image


def paint_marker(painter: QPainter, word: str, owner: str, colour: str) -> None:
    """Paint what is printed on a counter that is no unit: a word, and under it whose it is."""
    ink = blend(colour, "#000000", 0.85)
    painter.fillPath(fitted(outline(word, SANS, 14, bold=True), 38), ink)
    owner_name = fitted(outline(owner[:_LONGEST_OWNER], SANS, 9, bold=True), 38)
    painter.fillPath(owner_name.translated(0, 13), ink)


def marker_image(word: str, owner: str, colour: str, scale: float) -> QImage:
    """A round marker in the middle of a square image."""
    with _sprite(REACH, scale) as (image, painter):
        painter.setBrush(QColor(colour))
        painter.setPen(pen(QColor(colour).darker(210), 0.9))
        painter.drawEllipse(_BODY)
        paint_marker(painter, word, owner, colour)
    return image


def paint_dart(painter: QPainter, colour: str, degrees: float, x: float = 0, y: float = 0) -> None:
    """Paint the notched dart that shows facing."""
    shape = polyline((-5.5, -6), (7.5, 0), (-5.5, 6), (-2.2, 0), (-5.5, -6))
    dart = QTransform.fromTranslate(x, y).rotate(degrees).map(shape)
    painter.strokePath(dart, pen(PAPER, 2.6))
    painter.fillPath(dart, deepened(colour))


@lru_cache(maxsize=256)
def dart_image(colour: str, degrees: float, scale: float) -> QImage:
    """The notched dart that shows facing, in the middle of a square image."""
    with _sprite(_DART_REACH, scale) as (image, painter):
        paint_dart(painter, colour, degrees)
    return image


@lru_cache(maxsize=8)
def selection_image(colour: str, scale: float) -> QImage:
    """The ring round a selected counter."""
    with _sprite(REACH, scale) as (image, painter):
        for ink in pen(with_opacity("#000000", 0.6), 5.5), pen(colour, 3.4):
            painter.setPen(ink)
            painter.drawRoundedRect(QRectF(-HALF - 2, -HALF - 2, 2 * HALF + 4, 2 * HALF + 4), 6, 6)
    return image


def deepened(colour: str) -> QColor:
    """A side's colour, deepened for flags and arrows."""
    base = QColor(colour)
    hue = max(base.hsvHueF(), 0)  # Qt gives a grey the hue -1.
    saturation = min(1, base.hsvSaturationF() * 1.7)
    return QColor.fromHsvF(hue, saturation, base.valueF() * 0.78)
