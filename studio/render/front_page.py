"""A newspaper's page, set in columns with a sketch map."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPicture

from engine.grid import plane
from engine.model.board import Board
from engine.play.newspaper import Newspaper, Section, Sky
from engine.play.views import Report
from studio.render.fonts import SANS, SERIF, fitted, font, outline
from studio.render.ink import pen, polyline, tint
from studio.render.lettering import Lettering
from studio.render.patch import Box, Style
from studio.render.terrain import Drawing
from studio.render.territory import Territory

WIDTH = 960
PAPER = "#f4eedd"
INK = "#211d18"
_MARGIN = 30
_GUTTER = 22
_COLUMNS = 4
_COLUMN = (WIDTH - 2 * _MARGIN - (_COLUMNS - 1) * _GUTTER) / _COLUMNS
_SKETCH = QRect(0, 0, round(2 * _COLUMN + _GUTTER), 190)
_SKETCH_ZOOM = 0.5
_LEFT = Qt.AlignmentFlag.AlignLeft
_CENTRE = Qt.AlignmentFlag.AlignHCenter
_RIGHT = Qt.AlignmentFlag.AlignRight


def sketch_map(paper: Newspaper, board: Board, style: Style, territory: Territory, sharpness: float) -> QImage:
    """The ground around the day's scene in black and white, with a star for each clash. It may run on any thread."""
    extent = np.array(plane.extent(board.grid))
    size = np.array([_SKETCH.width(), _SKETCH.height()])
    zoom = max(_SKETCH_ZOOM, float((size / extent).max()) * 1.1)
    corner = np.clip(np.array(plane.centre(board.grid, paper.scene)) - size / zoom / 2, 18, extent - 18 - size / zoom)
    pixels = QRect(*np.rint(np.append(corner * zoom, size) * sharpness).astype(int).tolist())
    plain = replace(style, grid=False, numbers=False, heights=False, hidden=frozenset())
    image = Drawing(board, plain, pixels, zoom, sharpness).draw()
    view = Box(*corner, *(corner + size / zoom))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-pixels.left(), -pixels.top())
        painter.scale(zoom * sharpness, zoom * sharpness)
        territory.paint(painter, view, zoom)
        Lettering(board, zoom).paint(painter, style.tileset.colours, view)
        rays = [(ray * math.pi / 8, 14 if ray % 2 else 30) for ray in range(17)]
        star = polyline(*((math.sin(angle) * reach, math.cos(angle) * reach) for angle, reach in rays))
        for at in paper.clashes:
            painter.strokePath(star.translated(*plane.centre(board.grid, at)), pen("#ffffff", 6))
            painter.fillPath(star.translated(*plane.centre(board.grid, at)), QColor("#000000"))
    return image.convertToFormat(QImage.Format.Format_Grayscale8)


def _paint_sky(painter: QPainter, sky: Sky) -> None:
    """Around the origin."""
    shape = QPainterPath()
    ink = pen(INK, 2)
    if sky == "sun":
        shape.addEllipse(QPointF(0, 0), 13, 13)
        for dx, dy in ((math.cos(ray * math.pi / 6), math.sin(ray * math.pi / 6)) for ray in range(12)):
            shape.addPath(polyline((18 * dx, 18 * dy), (26 * dx, 26 * dy)))
    else:
        shape.addRoundedRect(QRectF(-32, -8, 64, 20), 10, 10)
        for x, y, radius in (-11, -9, 11), (7, -11, 15):
            puff = QPainterPath()
            puff.addEllipse(QPointF(x, y), radius, radius)
            shape = shape.united(puff)
        painter.fillPath(shape, tint(INK, 0.45 if sky == "rain" else 0.1))
    for x in range(-20, 25, 10) if sky == "rain" else ():
        shape.addPath(polyline((x, 17), (x - 5, 28)))
    painter.strokePath(shape, ink)


class _Compositor:
    """Each method sets something below a height, and returns the height at which it ends."""

    def __init__(self, painter: QPainter) -> None:
        self._painter = painter

    def text(
        self, text: str, x: float, y: float, width: float, size: int, style: str = "", align: Qt.AlignmentFlag = _LEFT
    ) -> float:
        face = font(SANS if "sans" in style else SERIF, size, "bold" in style, "italic" in style)
        flags = int(align) | int(Qt.TextFlag.TextWordWrap)
        height = QFontMetricsF(face).boundingRect(QRectF(0, 0, width, 10_000), flags, text).height()
        self._painter.setFont(face)
        self._painter.setPen(QColor(INK))
        self._painter.drawText(QRectF(x, y, width, height + 2), flags, text)
        return y + height

    def banner(self, text: str, y: float, size: int, spacing: float = 0) -> float:
        letters = fitted(outline(text[:90], SERIF, size, bold=True, spacing=spacing), WIDTH - 2 * _MARGIN)
        self._painter.fillPath(letters.translated(WIDTH / 2, y + size * 0.76), QColor(INK))
        return y + size

    def rule(self, x: float, y: float, width: float, weight: float = 0.8) -> float:
        self._painter.fillRect(QRectF(x, y, width, weight), QColor(INK))
        return y + weight

    def heading(self, title: str, x: float, y: float, width: float) -> float:
        return self.rule(x, self.text(title.upper(), x, y, width, 13, "sans bold") + 1, width) + 5

    def table(self, table: Report, x: float, y: float) -> float:
        figure = 0.62 * _COLUMN / max(len(table.headings) - 1, 1)
        for line, cells in enumerate([table.headings, *(one.cells for one in table.lines)]):
            for place, cell in enumerate(cells[1:]):
                left = x + 0.38 * _COLUMN + place * figure
                self.text(cell, left - 8, y + 2 * (not line), figure + 8, 13 if line else 11, "sans", _RIGHT)
            y = (
                self.rule(
                    x, self.text(cells[0] or " ", x, y, 0.5 * _COLUMN, 13, "sans bold"), _COLUMN, 0.4 + 0.5 * (not line)
                )
                + 1
            )
        return y + 6

    def section(self, section: Section, x: float, top: float, columns: int) -> float:
        """Its stories are shared among its columns by length."""
        top = self.heading(section.title, x, top, columns * (_COLUMN + _GUTTER) - _GUTTER)
        lengths = [len(story.text) + 50 for story in section.stories]
        total = sum(lengths) + 200 * bool(section.table)
        heights = [top] * columns
        before = 0
        if section.sky:
            self._painter.translate(x + _COLUMN / 2, top + 32)
            _paint_sky(self._painter, section.sky)
            self._painter.translate(-x - _COLUMN / 2, -top - 32)
            heights[0] += 68
        for story, length in zip(section.stories, lengths, strict=True):
            place = int((before + length / 2) / total * columns)
            before = before + length
            place = columns - 1 if section.table and story is section.stories[-1] else place
            left = x + place * (_COLUMN + _GUTTER)
            below = self.text(story.headline, left, heights[place], _COLUMN, 15, "bold")
            heights[place] = self.text(story.text, left, below - 1, _COLUMN, 13) + 6
        if section.table:
            heights[-1] = self.table(section.table, x + (columns - 1) * (_COLUMN + _GUTTER), heights[-1])
        return max(heights)


def compose(paper: Newspaper, sketch: QImage) -> tuple[QPicture, float]:
    """The page, `WIDTH` wide, and its height. The second section gets the columns that the later ones leave."""
    picture = QPicture()
    full = WIDTH - 2 * _MARGIN
    (front, *rest) = paper.sections
    with QPainter(picture) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        page = _Compositor(painter)
        y = page.rule(_MARGIN, page.banner(paper.name, 20, 54, 1) + 2, full, 2.5) + 2
        for part, align in zip(paper.dateline, (_LEFT, _CENTRE, _RIGHT), strict=False):
            page.text(part[:44].upper(), _MARGIN, y, full, 12, "sans", align)
        y = page.rule(_MARGIN, y + 17, full)
        top = page.banner(front.stories[0].headline.upper(), y + 14, 42) + 4
        y = page.heading(front.title, _MARGIN, top, _SKETCH.width())
        for story in front.stories:
            y = page.text(story.text, _MARGIN, y, _SKETCH.width(), 18) + 6
        frame = QRectF(_SKETCH).translated(WIDTH - _MARGIN - _SKETCH.width(), top + 4)
        painter.drawImage(frame, sketch)
        painter.fillRect(frame, tint(PAPER, 0.22))
        painter.setPen(pen(INK, 1))
        painter.drawRect(frame)
        y = max(y, page.text(paper.caption, frame.left(), frame.bottom() + 2, frame.width(), 12, "italic"))
        top = page.rule(_MARGIN, y + 5, full, 2) + 6
        x = float(_MARGIN)
        bottom = y
        lefts = []
        for section in rest:
            columns = max(_COLUMNS - len(rest) + 1, 1) if section is rest[0] else 1
            bottom = max(bottom, page.section(section, x, top, columns))
            lefts.append(x)
            x += columns * (_COLUMN + _GUTTER)
        for left in lefts[1:]:
            painter.fillRect(QRectF(left - _GUTTER / 2, top, 0.6, bottom - top), QColor(INK))
    return picture, bottom + _MARGIN / 2
