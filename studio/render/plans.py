"""Drawing the commander's plans on the map: arrows for axes, a line for the front, and marks for posts and reserves."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.grid import plane
from engine.grid.hexes import Floats, Grid
from engine.play.design.plan_sketch import Axis, PlanSketch, Post
from studio.render.arrows import arrow_shape, spline
from studio.render.counters import PAPER, deepened
from studio.render.fonts import SANS, outline
from studio.render.geometry import distances, hex_centres
from studio.render.ink import path_of, pen, with_opacity
from studio.render.side_colours import SideColours

_TRUE_SIZE_FROM_ZOOM = 0.45
"""From further out, marks keep their size on screen."""
_ARROW_SIZES = {"move": 0.7, "supporting": 1.4, "main": 2.6}
_ARROW_OPACITIES = {"move": 0.6, "supporting": 0.62, "main": 0.78}
_LEAST_ARROW_LENGTH = 70
"""An arrow is made no larger than would leave it this long, at the usual size."""
_POST_RADIUS = 44
_POST_DEGREES = 130
_RESERVE_RADIUS = 62
_LABEL_PIXELS = 13
_DARKER = 125
"""A green side's usual arrows would be lost among woods."""


class PlanOverlay:
    """Paints some plans in their sides' colours, partly under the counters and partly over them."""

    def __init__(self, grid: Grid, colours: SideColours, sketches: Iterable[PlanSketch]) -> None:
        self._grid = grid
        self.sketches = list(sketches)
        self._colours = {sketch.side: deepened(colours.side(sketch.side)).darker(_DARKER) for sketch in self.sketches}

    def paint_under_counters(self, painter: QPainter, zoom: float) -> None:
        size = max(_TRUE_SIZE_FROM_ZOOM / zoom, 1)
        for sketch in self.sketches:
            colour = self._colours[sketch.side]
            if sketch.front:
                links = np.array([hex_centres(self._grid, link) for link in sketch.front])
                _stroke_with_edge(painter, path_of(links), colour, 9 * size)
            for axis in sketch.axes:
                self._paint_axis(painter, axis, colour, size)

    def paint_over_counters(self, painter: QPainter, zoom: float) -> None:
        size = max(_TRUE_SIZE_FROM_ZOOM / zoom, 1)
        for sketch in self.sketches:
            colour = self._colours[sketch.side]
            for post in sketch.posts:
                _stroke_with_edge(painter, self._arc(post), colour, 6 * size)
            for at in sketch.reserves:
                _paint_ring(painter, QPointF(*plane.centre(self._grid, at)), colour, size)
        plates: list[QRectF] = []
        for sketch in self.sketches:
            for text, (x, y) in self._labels(sketch):
                _paint_label(painter, QPointF(x, y) * zoom, text, self._colours[sketch.side], zoom, plates)

    def _labels(self, sketch: PlanSketch) -> Iterator[tuple[str, Sequence[float]]]:
        """The words that say what the marks are, each with its point on the plane."""
        if main := [self._line(axis) for axis in sketch.axes if axis.weight == "main"]:
            longest = max(main, key=_length)
            yield "Main effort", longest[len(longest) * 2 // 5].tolist()
        for at in sketch.reserves:
            x, y = plane.centre(self._grid, at)
            yield "Reserve", (x, y + _RESERVE_RADIUS)
        for at in sketch.exits:
            yield "Way out", plane.centre(self._grid, at)
        if sketch.front:
            # At one end of the line, it is clear of the fighting.
            end = max((at for link in sketch.front for at in link), key=lambda at: (at.row, at.col))
            yield "Line to hold", plane.centre(self._grid, end)

    def _line(self, axis: Axis) -> Floats:
        return spline(hex_centres(self._grid, axis.hexes))

    def _paint_axis(self, painter: QPainter, axis: Axis, colour: QColor, size: float) -> None:
        line = self._line(axis)
        scale = min(_ARROW_SIZES[axis.weight] * size, _length(line) / _LEAST_ARROW_LENGTH)
        shape = arrow_shape(line / scale)
        if shape is not None:
            painter.save()
            painter.scale(scale, scale)
            painter.fillPath(shape, with_opacity(colour, _ARROW_OPACITIES[axis.weight]))
            painter.strokePath(shape, pen(with_opacity(PAPER, 0.9), 1.8 * size / scale))
            painter.restore()

    def _arc(self, post: Post) -> QPainterPath:
        """A curve in front of a post, towards the enemy. It is a ring if he is expected in the very hex."""
        x, y = plane.centre(self._grid, post.at)
        threat_x, threat_y = plane.centre(self._grid, post.threat)
        span = 360 if post.threat == post.at else _POST_DEGREES
        start = math.degrees(math.atan2(y - threat_y, threat_x - x)) - span / 2
        circle = QRectF(x - _POST_RADIUS, y - _POST_RADIUS, 2 * _POST_RADIUS, 2 * _POST_RADIUS)
        arc = QPainterPath()
        arc.arcMoveTo(circle, start)
        arc.arcTo(circle, start, span)
        return arc


def _length(line: Floats) -> float:
    return float(distances(line[1:], line[:-1]).sum())


def _stroke_with_edge(painter: QPainter, path: QPainterPath, colour: QColor, width: float) -> None:
    """Stroke a line with a pale edge, so that it shows on any ground."""
    painter.strokePath(path, pen(with_opacity(PAPER, 0.85), width * 1.6))
    painter.strokePath(path, pen(colour, width))


def _paint_ring(painter: QPainter, middle: QPointF, colour: QColor, size: float) -> None:
    ring = QPainterPath()
    ring.addEllipse(middle, _RESERVE_RADIUS, _RESERVE_RADIUS)
    painter.strokePath(ring, pen(with_opacity(PAPER, 0.85), 7 * size))
    dashes = pen(colour, 4 * size, flat=True)
    dashes.setStyle(Qt.PenStyle.DashLine)
    painter.strokePath(ring, dashes)


def _paint_label(
    painter: QPainter, middle: QPointF, text: str, colour: QColor, zoom: float, plates: list[QRectF]
) -> None:
    """Paint a few words on a plate, in the screen's pixels. It keeps clear of other `plates`, and joins them."""
    letters = outline(text, SANS, _LABEL_PIXELS, bold=True)
    plate = QRectF(0, 0, letters.boundingRect().width() + 12, _LABEL_PIXELS + 5)
    plate.moveCenter(middle)
    while any(plate.intersects(other) for other in plates):
        plate.translate(0, 4)
    plates.append(plate)
    painter.save()
    painter.scale(1 / zoom, 1 / zoom)
    painter.setPen(pen(PAPER, 1))
    painter.setBrush(colour)
    painter.drawRoundedRect(plate, 4, 4)
    painter.fillPath(letters.translated(plate.center() + QPointF(0, 4.5)), QColor(PAPER))
    painter.restore()
