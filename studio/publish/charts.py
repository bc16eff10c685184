"""The balance lab's charts. The window and the report draw the same ones, each in its own inks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from engine.balance.statistics import Share
from engine.grid.hexes import Floats
from engine.model.words import round_length
from studio.render.fonts import SANS, font
from studio.render.ink import Paint, clear_image, path_of, pen, polyline, tint

NEUTRAL = "#9a9a94"
_ROW = 25
_LEFT = Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignRight
_CENTRE = Qt.AlignmentFlag.AlignHCenter


class Inks(NamedTuple):
    text: Paint = "#24282e"
    muted: Paint = "#5d656f"
    line: Paint = "#d9d6ce"


class _Easel:
    def __init__(self, painter: QPainter, inks: Inks) -> None:
        self.painter = painter
        self.inks = inks

    def write(self, text: str, x: float, y: float, width: float, align: Qt.AlignmentFlag, strong: bool = False) -> None:
        """On one line, whose middle is at `y`."""
        self.painter.setFont(font(SANS, 13, bold=strong))
        self.painter.setPen(self.inks.text if strong else self.inks.muted)
        fitted = self.painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, int(width))
        self.painter.drawText(QRectF(x, y - 10, width, 20), align | Qt.AlignmentFlag.AlignVCenter, fitted)

    def rule(self, start: tuple[float, float], end: tuple[float, float], strong: bool = False) -> None:
        self.painter.strokePath(polyline(start, end), pen(self.inks.text if strong else self.inks.line, 1 + strong / 3))


def _ticks(low: float, high: float, most: float) -> list[float]:
    step = max(round_length((high - low) / max(most, 1) * 2), 1)
    return [step * place for place in range(-int(-low // step), int(high // step) + 1)]


class _Plot:
    """Axes with whole-number ticks."""

    def __init__(self, context: _Easel, area: QRectF, across: tuple[float, float], up: tuple[float, float], axis: str):
        self.area = area.adjusted(52, 10, -14, -42)
        self._across = across
        self._up = up
        for y in _ticks(*up, self.area.height() / 34):
            context.rule(self.point(across[0], y), self.point(across[1], y))
            context.write(f"{y:,.0f}", 0, self.point(0, y)[1], 46, _RIGHT)
        for x in _ticks(*across, self.area.width() / (34 + 9 * len(f"{max(map(abs, across)):,.0f}"))):
            context.write(f"{x:,.0f}", self.point(x, 0)[0] - 35, self.area.bottom() + 12, 70, _CENTRE)
        context.write(axis, self.area.left(), self.area.bottom() + 31, self.area.width(), _CENTRE)

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, right = self._across
        low, high = self._up
        area = self.area
        return area.left() + area.width() * (x - left) / (right - left), area.bottom() - area.height() * (y - low) / (
            high - low
        )


@dataclass(frozen=True)
class Chart(ABC):
    title: str
    note: str

    @property
    def height(self) -> int:
        """The least that it needs."""
        return 210

    @abstractmethod
    def _draw(self, context: _Easel, area: QRectF) -> None: ...

    def paint(self, painter: QPainter, area: QRectF, inks: Inks) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(_Easel(painter, inks), area)

    def image(self, width: int) -> QImage:
        """For paper, at twice the size."""
        image = clear_image(2 * width, 2 * self.height)
        with QPainter(image) as painter:
            painter.scale(2, 2)
            self.paint(painter, QRectF(0, 0, width, self.height), Inks())
        return image


class Bar(NamedTuple):
    title: str
    share: Share
    colour: str
    strong: bool


@dataclass(frozen=True)
class Shares(Chart):
    """Each bar has its interval."""

    bars: Sequence[Bar]

    @property
    def height(self) -> int:
        return _ROW * len(self.bars) + 6

    def _draw(self, context: _Easel, area: QRectF) -> None:
        left = min(area.width() * 0.34, 170)
        width = area.width() - left - 110
        for place, (title, share, colour, strong) in enumerate(self.bars):
            y = _ROW * (place + 0.5) + 3
            half = 9 if strong else 6
            context.write(title, 0 if strong else 12, y, left - 16, _LEFT, strong)
            context.painter.fillRect(QRectF(left, y - half, width, 2 * half), tint(context.inks.line, 0.45))
            context.painter.fillRect(
                QRectF(left, y - half, width * share.value, 2 * half), tint(colour, 1 if strong else 0.7)
            )
            low, high = (left + width * one for one in share.interval)
            for start, end in ((low, y), (high, y)), ((low, y - 3), (low, y + 3)), ((high, y - 3), (high, y + 3)):
                context.rule(start, end, strong=True)
            context.write(str(share), left + width + 8, y, 104, _LEFT, strong)


@dataclass(frozen=True)
class Histogram(Chart):
    """Games by some whole number, stacked by colour."""

    axis: str
    groups: Sequence[tuple[str, Sequence[float]]]
    span: tuple[float, float]

    def _draw(self, context: _Easel, area: QRectF) -> None:
        step = max(round_length(max(self.span[1] - self.span[0], 1) / 14), 1) if self.span[1] - self.span[0] > 40 else 1
        edges = np.arange(self.span[0] // step, self.span[1] // step + 2) * step - 0.5
        counts = np.array([np.histogram(figures, edges)[0] for _, figures in self.groups]).cumsum(axis=0)
        plot = _Plot(context, area, (edges[0], edges[-1]), (0, max(counts.max(), 2) * 1.05), self.axis)
        for (colour, _), tops, feet in zip(self.groups, counts, [counts[0] * 0, *counts], strict=False):
            for edge, top, foot in zip(edges, tops, feet, strict=False):
                x, y = plot.point(edge, top)
                right, bottom = plot.point(edge + step, foot)
                context.painter.fillRect(QRectF(x + 0.6, y, right - x - 1.2, bottom - y), colour)


@dataclass(frozen=True)
class Bands(Chart):
    """The median of a figure by turn, within its middle half and middle eight tenths. Each sign has its colour."""

    axis: str
    figures: Floats
    """By game and turn."""
    sides: Sequence[tuple[str, str]]
    """The caption and colour for above 0, and for below."""

    def _draw(self, context: _Easel, area: QRectF) -> None:
        levels = np.percentile(self.figures, (10, 25, 50, 75, 90), axis=0)
        painter = context.painter
        levels = np.repeat(levels, 2, axis=1) if levels.shape[1] == 1 else levels
        turns = levels.shape[1]
        room = max(float(np.abs(levels).max()), 4) * 0.15
        plot = _Plot(context, area, (1, turns), (min(levels.min(), 0) - room, max(levels.max(), 0) + room), self.axis)
        curves = np.array([[plot.point(turn, one) for turn, one in enumerate(level, start=1)] for level in levels])
        zero = plot.point(1, 0)[1]
        box = plot.area
        for (caption, colour), top, foot in zip(self.sides, (box.top(), zero), (zero, box.bottom()), strict=True):
            painter.setClipRect(QRectF(box.left(), top, box.width(), foot - top))
            for inner in 0, 1:
                painter.fillPath(
                    path_of([np.concatenate([curves[inner], curves[4 - inner, ::-1]])]), tint(colour, 0.42)
                )
            painter.setClipping(False)
            context.write(caption, box.left() + 6, top + 8 if foot == zero else foot - 8, box.width() / 2, _LEFT, True)
        painter.strokePath(path_of(curves[2:3]), pen(context.inks.text, 2.2))


@dataclass(frozen=True)
class Holders(Chart):
    """A row for each place, and a column for each turn. The first side fills it from the top, the second from below."""

    axis: str
    rows: Sequence[tuple[str, Sequence[tuple[float, float]]]]
    colours: Sequence[str]

    @property
    def height(self) -> int:
        return (_ROW + 9) * len(self.rows) + 44

    def _draw(self, context: _Easel, area: QRectF) -> None:
        left = min(area.width() * 0.3, 170)
        turns = len(self.rows[0][1])
        tall = _ROW + 3
        width = (area.width() - left - 10) / turns
        for place, (title, shares) in enumerate(self.rows):
            y = (_ROW + 9) * place + 2
            context.write(title, 0, y + tall / 2, left - 10, _LEFT, True)
            for turn, (first, second) in enumerate(shares):
                x = left + turn * width
                context.painter.fillRect(QRectF(x, y, width - 1, tall), tint(context.inks.line, 0.5))
                context.painter.fillRect(QRectF(x, y, width - 1, tall * first), self.colours[0])
                context.painter.fillRect(QRectF(x, y + tall * (1 - second), width - 1, tall * second), self.colours[1])
        for tick in _ticks(1, turns + 0.5, width * turns / 40):
            context.write(f"{tick:.0f}", left + (tick - 0.5) * width - 20, self.height - 34, 40, _CENTRE)
        context.write(self.axis, left, self.height - 14, width * turns, _CENTRE)
