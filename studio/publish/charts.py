"""Charts. The window and the balance report draw the same ones, each in its own inks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QPen

from engine.balance.statistics import Estimate, Share
from engine.balance.verdict import FAIR_HIGH, FAIR_LOW
from engine.grid.hexes import Floats
from engine.model.words import round_length
from studio.render.fonts import SANS, font, one_line
from studio.render.ink import Paint, clear_image, path_of, pen, polyline, with_opacity

NEUTRAL = "#9a9a94"
PIN = "#e3b04b"
"""The colour of what is marked on a chart."""
_LEAST_HEIGHT = 210
_PRINT_SHARPNESS = 2
_WIDEST_TITLES = 170
_Y_TICK_SPACING = 34
_BAR_ROW = 25
_HOLDER_ROW = 34
_HOLDER_BAR = 28
_LONGEST_UNGROUPED_SPAN = 40
_GROUPED_BINS = 14
"""A histogram has a bar for each whole number up to that span, and beyond it at least this many wider bars."""
_KEY_ROW = 20
_PIN_RADIUS = 9
_LINE_CHART_BANDS = 4
"""How many equal parts the rules across a line chart cut it into."""
_LEFT = Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignRight
_CENTRE = Qt.AlignmentFlag.AlignHCenter

_Point = tuple[float, float]
_Range = tuple[float, float]


class Inks(NamedTuple):
    """A chart's colours for text and rules. The defaults are for paper."""

    text: Paint = "#24282e"
    muted: Paint = "#5d656f"
    line: Paint = "#d9d6ce"


class _Canvas:
    """A painter with a chart's inks."""

    def __init__(self, painter: QPainter, inks: Inks) -> None:
        self.painter = painter
        self.inks = inks

    def write(self, text: str, x: float, y: float, width: float, align: Qt.AlignmentFlag, strong: bool = False) -> None:
        """Write one line, cut to a width, whose middle is at `y`."""
        self.painter.setFont(font(SANS, 13, bold=strong))
        self.painter.setPen(self.inks.text if strong else self.inks.muted)
        line = self.painter.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, int(width))
        self.painter.drawText(QRectF(x, y - 10, width, 20), align | Qt.AlignmentFlag.AlignVCenter, line)

    def rule(self, start: _Point, end: _Point, strong: bool = False) -> None:
        ink = pen(self.inks.text, 4 / 3) if strong else pen(self.inks.line, 1)
        self.painter.strokePath(polyline(start, end), ink)


def _round_ticks(low: float, high: float, most: float) -> list[float]:
    """Evenly spaced, round, whole numbers within a range: about `most` of them, or fewer."""
    step = max(round_length((high - low) / max(most, 1) * 2), 1)
    return [step * multiple for multiple in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _whole_number(value: float) -> str:
    return f"{value:,.0f}"


class _Plot:
    """The part of a chart that its axes enclose, and the scales along them."""

    def __init__(self, chart_area: QRectF, x_range: _Range, y_range: _Range) -> None:
        self.area = chart_area.adjusted(52, 10, -14, -42)  # The rest is for the axes' labels.
        self._x_range = x_range
        self._y_range = y_range

    def x(self, value: float) -> float:
        low, high = self._x_range
        return self.area.left() + self.area.width() * (value - low) / (high - low)

    def y(self, value: float) -> float:
        low, high = self._y_range
        return self.area.bottom() - self.area.height() * (value - low) / (high - low)

    def curve(self, values: Iterable[float]) -> list[_Point]:
        """The points for some values, at 1, 2, 3 and so on."""
        return [(self.x(step), self.y(value)) for step, value in enumerate(values, start=1)]

    def paint_y_axis(self, canvas: _Canvas, ticks: Iterable[float], worded: Callable[[float], str]) -> None:
        for tick in ticks:
            y = self.y(tick)
            canvas.rule((self.area.left(), y), (self.area.right(), y))
            canvas.write(worded(tick), 0, y, 46, _RIGHT)

    def paint_x_axis(self, canvas: _Canvas, title: str) -> None:
        low, high = self._x_range
        longest_label = _whole_number(max(abs(low), abs(high)))
        tick_spacing = 34 + 9 * len(longest_label)
        for tick in _round_ticks(low, high, self.area.width() / tick_spacing):
            canvas.write(_whole_number(tick), self.x(tick) - 35, self.area.bottom() + 12, 70, _CENTRE)
        canvas.write(title, self.area.left(), self.area.bottom() + 31, self.area.width(), _CENTRE)

    def paint_axes(self, canvas: _Canvas, x_title: str) -> None:
        """Paint both axes, with ticks at whole numbers."""
        low, high = self._y_range
        self.paint_y_axis(canvas, _round_ticks(low, high, self.area.height() / _Y_TICK_SPACING), _whole_number)
        self.paint_x_axis(canvas, x_title)


@dataclass(frozen=True)
class Chart(ABC):
    """A chart's figures, and the way to paint them. Its title and note are for the page around it to show."""

    title: str
    note: str

    @property
    def height(self) -> int:
        """The least height that it needs."""
        return _LEAST_HEIGHT

    @abstractmethod
    def _draw(self, canvas: _Canvas, area: QRectF) -> None: ...

    def paint(self, painter: QPainter, area: QRectF, inks: Inks) -> None:
        """Paint the chart in an area whose top left corner is the origin."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(_Canvas(painter, inks), area)

    def image(self, width: int) -> QImage:
        """The chart as an image for paper, with more pixels than its size, so that it prints sharp."""
        image = clear_image(_PRINT_SHARPNESS * width, _PRINT_SHARPNESS * self.height)
        with QPainter(image) as painter:
            painter.scale(_PRINT_SHARPNESS, _PRINT_SHARPNESS)
            self.paint(painter, QRectF(0, 0, width, self.height), Inks())
        return image


class Bar(NamedTuple):
    title: str
    share: Share
    colour: str
    strong: bool
    """Whether it is a main bar, rather than a part of the one above it."""


@dataclass(frozen=True)
class Shares(Chart):
    """Bars for some shares, each with its interval."""

    bars: Sequence[Bar]

    @property
    def height(self) -> int:
        return _BAR_ROW * len(self.bars) + 6

    def _draw(self, canvas: _Canvas, area: QRectF) -> None:
        left = min(area.width() * 0.34, _WIDEST_TITLES)
        width = area.width() - left - 110
        for row, bar in enumerate(self.bars):
            y = _BAR_ROW * (row + 0.5) + 3
            indent = 0 if bar.strong else 12
            thickness = 18 if bar.strong else 12
            top = y - thickness / 2
            canvas.write(bar.title, indent, y, left - 16, _LEFT, bar.strong)
            canvas.painter.fillRect(QRectF(left, top, width, thickness), with_opacity(canvas.inks.line, 0.45))
            colour = with_opacity(bar.colour, 1 if bar.strong else 0.7)
            canvas.painter.fillRect(QRectF(left, top, width * bar.share.value, thickness), colour)
            low, high = (left + width * bound for bound in bar.share.interval)
            canvas.rule((low, y), (high, y), strong=True)
            for x in low, high:
                canvas.rule((x, y - 3), (x, y + 3), strong=True)
            canvas.write(str(bar.share), left + width + 8, y, 104, _LEFT, bar.strong)


@dataclass(frozen=True)
class Scales(Chart):
    """The first side's share and its interval, against the fair band. Each side pulls it towards its own end."""

    share: Estimate
    sides: Sequence[tuple[str, str]]
    """The title and colour of each."""

    @property
    def height(self) -> int:
        return 72

    def _draw(self, canvas: _Canvas, area: QRectF) -> None:
        painter = canvas.painter
        track = QRectF(_PIN_RADIUS, 24, area.width() - 2 * _PIN_RADIUS, 24)

        def x(share: float) -> float:
            return track.right() - track.width() * share

        (first, first_colour), (second, second_colour) = self.sides
        bands = (
            (1, FAIR_HIGH, f"Favours {first}", with_opacity(first_colour, 0.65)),
            (FAIR_HIGH, FAIR_LOW, f"Fair: {100 * FAIR_LOW:.0f}–{FAIR_HIGH:.0%}", with_opacity(canvas.inks.line, 0.6)),
            (FAIR_LOW, 0, f"Favours {second}", with_opacity(second_colour, 0.65)),
        )
        for high, low, caption, colour in bands:
            band = QRectF(x(high), track.top(), x(low) - x(high), track.height())
            painter.fillRect(band, colour)
            canvas.write(caption, band.left(), band.bottom() + 12, band.width(), _CENTRE)
        for limit in FAIR_LOW, FAIR_HIGH:
            painter.strokePath(
                polyline((x(limit), track.top()), (x(limit), track.bottom() + 6)), pen(canvas.inks.muted, 1)
            )
        value, low, high = self.share
        y = track.center().y()
        ink = pen(canvas.inks.text, 2.4)
        painter.strokePath(polyline((x(low), y), (x(high), y)), ink)
        for bound in low, high:
            painter.strokePath(polyline((x(bound), y - 6), (x(bound), y + 6)), ink)
        painter.setPen(ink)
        painter.setBrush(with_opacity(PIN))
        painter.drawEllipse(QPointF(x(value), y), 7, 7)
        caption = f"{first} {value:.0%}" if value >= 0.5 else f"{second} {1 - value:.0%}"
        width = min(QFontMetrics(font(SANS, 13, bold=True)).horizontalAdvance(caption) + 4, track.width())
        left = min(max(x(value) - width / 2, track.left()), track.right() - width)
        canvas.write(caption, left, track.top() - 12, width, _CENTRE, strong=True)


@dataclass(frozen=True)
class Histogram(Chart):
    """Games by some whole number, stacked by colour."""

    axis: str
    groups: Sequence[tuple[str, Sequence[float]]]
    """Each colour, with the number for each of its games."""
    span: _Range
    pins: Sequence[float] = ()
    """The numbers of some other games, which are marked 1, 2, 3 and so on. They must be within the span."""

    def _draw(self, canvas: _Canvas, area: QRectF) -> None:
        low, high = self.span
        step = round_length((high - low) / _GROUPED_BINS) if high - low > _LONGEST_UNGROUPED_SPAN else 1
        edges = np.arange(low // step, high // step + 2) * step - 0.5  # No whole number falls on an edge.
        counts = np.array([np.histogram(numbers, edges)[0] for _, numbers in self.groups])
        tops = counts.cumsum(axis=0)
        plot = _Plot(area, (edges[0], edges[-1]), (0, max(tops.max(), 2) * 1.05))
        plot.paint_axes(canvas, self.axis)
        for (colour, _), group_tops, group_counts in zip(self.groups, tops, counts, strict=True):
            for edge, total, count in zip(edges[:-1], group_tops, group_counts, strict=True):
                left = plot.x(edge)
                width = plot.x(edge + step) - left
                top = plot.y(total)
                height = plot.y(total - count) - top
                canvas.painter.fillRect(QRectF(left + 0.6, top, width - 1.2, height), colour)
        self._draw_pins(canvas, plot)

    def _draw_pins(self, canvas: _Canvas, plot: _Plot) -> None:
        """Pins hang from the top. One that would cover another goes below it, as long as there is room."""
        painter = canvas.painter
        heads: list[QRectF] = []
        for value in self.pins:
            head = QRectF(plot.x(value) - _PIN_RADIUS, plot.area.top() - _PIN_RADIUS, 2 * _PIN_RADIUS, 2 * _PIN_RADIUS)
            while any(map(head.intersects, heads)) and head.bottom() + head.height() < plot.area.bottom():
                head.translate(0, head.height() + 1)
            heads.append(head)
            painter.strokePath(polyline((plot.x(value), head.bottom()), (plot.x(value), plot.y(0))), pen(PIN, 1.6))
        painter.setFont(font(SANS, 12, bold=True))
        painter.setBrush(with_opacity(PIN))
        painter.setPen(pen(Inks().text, 1))
        for number, head in enumerate(heads, start=1):
            painter.drawEllipse(head)
            painter.drawText(head, Qt.AlignmentFlag.AlignCenter, str(number))


@dataclass(frozen=True)
class Bands(Chart):
    """The median of a figure by turn, within its middle half and middle eight tenths. Each sign has its colour."""

    axis: str
    figures: Floats
    """By game and turn."""
    sides: Sequence[tuple[str, str]]
    """The caption and colour for above 0, and for below."""

    def _draw(self, canvas: _Canvas, area: QRectF) -> None:
        percentiles = np.percentile(self.figures, (10, 25, 50, 75, 90), axis=0)
        if percentiles.shape[1] == 1:
            percentiles = np.repeat(percentiles, 2, axis=1)  # A single turn would have no width.
        last_turn = percentiles.shape[1]
        headroom = max(float(np.abs(percentiles).max()), 4) * 0.15
        y_range = (min(percentiles.min(), 0) - headroom, max(percentiles.max(), 0) + headroom)
        plot = _Plot(area, (1, last_turn), y_range)
        plot.paint_axes(canvas, self.axis)
        lowest, low, median, high, highest = np.array([plot.curve(values) for values in percentiles])
        bands = [path_of([np.concatenate([under, over[::-1]])]) for under, over in ((lowest, highest), (low, high))]
        box = plot.area

        def paint_half(caption: str, colour: str, top: float, bottom: float, caption_y: float) -> None:
            canvas.painter.setClipRect(QRectF(box.left(), top, box.width(), bottom - top))
            for band in bands:
                canvas.painter.fillPath(band, with_opacity(colour, 0.42))
            canvas.painter.setClipping(False)
            canvas.write(caption, box.left() + 6, caption_y, box.width() / 2, _LEFT, strong=True)

        above, below = self.sides
        paint_half(*above, top=box.top(), bottom=plot.y(0), caption_y=box.top() + 8)
        paint_half(*below, top=plot.y(0), bottom=box.bottom(), caption_y=box.bottom() - 8)
        canvas.painter.strokePath(path_of([median]), pen(canvas.inks.text, 2.2))


@dataclass(frozen=True)
class Holders(Chart):
    """A row for each place, and a column for each turn. The first side fills it from the top, the second from below."""

    axis: str
    rows: Sequence[tuple[str, Sequence[tuple[float, float]]]]
    """Each place's title, with the two sides' shares for each turn."""
    colours: Sequence[str]

    @property
    def height(self) -> int:
        return _HOLDER_ROW * len(self.rows) + 44

    def _draw(self, canvas: _Canvas, area: QRectF) -> None:
        painter = canvas.painter
        first_colour, second_colour = self.colours
        left = min(area.width() * 0.3, _WIDEST_TITLES)
        turns = max(len(shares) for _, shares in self.rows)
        turn_width = (area.width() - left - 10) / turns
        width = turn_width - 1
        for row, (title, shares) in enumerate(self.rows):
            y = _HOLDER_ROW * row + 2
            canvas.write(title, 0, y + _HOLDER_BAR / 2, left - 10, _LEFT, strong=True)
            for turn, (first, second) in enumerate(shares):
                x = left + turn * turn_width
                painter.fillRect(QRectF(x, y, width, _HOLDER_BAR), with_opacity(canvas.inks.line, 0.5))
                painter.fillRect(QRectF(x, y, width, _HOLDER_BAR * first), first_colour)
                painter.fillRect(QRectF(x, y + _HOLDER_BAR * (1 - second), width, _HOLDER_BAR * second), second_colour)
        for tick in _round_ticks(1, turns + 0.5, turn_width * turns / 40):
            canvas.write(f"{tick:.0f}", left + (tick - 0.5) * turn_width - 20, self.height - 34, 40, _CENTRE)
        canvas.write(self.axis, left, self.height - 14, turn_width * turns, _CENTRE)


class Curve(NamedTuple):
    caption: str
    colour: str
    dashed: bool
    values: list[float]
    """At 1, 2, 3 and so on."""


def _curve_pen(curve: Curve) -> QPen:
    ink = pen(curve.colour, 2.4)
    if curve.dashed:
        ink.setStyle(Qt.PenStyle.DashLine)
    return ink


@dataclass(frozen=True)
class Curves(Chart):
    """A few curves over whole numbers. The key has a column for each colour, with its dashed curve below."""

    axis: str
    curves: Sequence[Curve]
    top: float
    """The scale runs from 0 up to this."""
    worded: Callable[[float], str]
    """Gives the label for a value on that scale."""

    def _draw(self, canvas: _Canvas, area: QRectF) -> None:
        key_rows = 2 if any(curve.dashed for curve in self.curves) else 1
        key_top = area.bottom() - key_rows * _KEY_ROW - 6
        longest = max((len(curve.values) for curve in self.curves), default=0)
        above_key = QRectF(area.topLeft(), QPointF(area.right(), key_top))
        plot = _Plot(above_key, (1, max(longest, 2)), (0, self.top))
        ticks = [self.top * band / _LINE_CHART_BANDS for band in range(_LINE_CHART_BANDS + 1)]
        plot.paint_y_axis(canvas, ticks, self.worded)
        plot.paint_x_axis(canvas, self.axis)
        for curve in self.curves:
            points = plot.curve(curve.values)
            if len(points) == 1:
                canvas.painter.setPen(pen(curve.colour, 7))
                canvas.painter.drawPoint(QPointF(*points[0]))
            else:
                canvas.painter.strokePath(polyline(*points), _curve_pen(curve))
        self._draw_key(canvas, plot.area.left(), key_top + 12, plot.area.width())

    def _draw_key(self, canvas: _Canvas, left: float, first_row_y: float, width: float) -> None:
        colours = list(dict.fromkeys(curve.colour for curve in self.curves))
        for curve in self.curves:
            column_width = width / len(colours)
            x = left + colours.index(curve.colour) * column_width
            y = first_row_y + _KEY_ROW if curve.dashed else first_row_y
            canvas.painter.strokePath(polyline((x, y), (x + 28, y)), _curve_pen(curve))
            canvas.write(curve.caption, x + 36, y, column_width - 40, _LEFT)
