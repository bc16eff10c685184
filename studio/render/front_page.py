"""A newspaper's page, set in columns with a sketch map."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPicture, QTransform

from engine.grid import plane
from engine.model.board import Board
from engine.play.newspaper import Newspaper, Section, Sky, Story
from engine.play.views import Report
from studio.render.fonts import SANS, SERIF, fitted, font, outline
from studio.render.ink import pen, polyline, star, with_opacity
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
_COLUMN_STEP = _COLUMN + _GUTTER
_TEXT_WIDTH = WIDTH - 2 * _MARGIN
_SKETCH = QRect(0, 0, round(2 * _COLUMN + _GUTTER), 190)
_LEAST_SKETCH_ZOOM = 0.5
_RAGGED_EDGE = 18
"""The sketch keeps this far within the map, where half hexes leave gaps."""
_SKY_HEIGHT = 68
_LONGEST_BANNER = 90
_LONGEST_DATELINE = 44
_UNLIMITED_HEIGHT = 10_000
_HEADLINE_LETTERS = 50
_TABLE_LETTERS = 200
"""A headline and a table take about as much of a column as so many letters of a story."""
_LEFT = Qt.AlignmentFlag.AlignLeft
_CENTRE = Qt.AlignmentFlag.AlignHCenter
_RIGHT = Qt.AlignmentFlag.AlignRight


def sketch_map(paper: Newspaper, board: Board, style: Style, territory: Territory, sharpness: float) -> QImage:
    """The ground around the day's scene in black and white, with a star for each clash. It may run on any thread."""
    extent = np.array(plane.extent(board.grid))
    size = np.array([_SKETCH.width(), _SKETCH.height()])
    filling_zoom = float((size / extent).max()) * 1.1
    zoom = max(_LEAST_SKETCH_ZOOM, filling_zoom)
    span = size / zoom
    scene = np.array(plane.centre(board.grid, paper.scene))
    corner = np.clip(scene - span / 2, _RAGGED_EDGE, extent - _RAGGED_EDGE - span)
    left, top, width, height = np.rint(np.append(corner * zoom, size) * sharpness).astype(int).tolist()
    bare_style = replace(style, grid=False, numbers=False, heights=False, hidden=frozenset())
    image = Drawing(board, bare_style, QRect(left, top, width, height), zoom, sharpness).draw()
    view = Box(*corner, *(corner + span))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-left, -top)
        painter.scale(zoom * sharpness, zoom * sharpness)
        territory.paint(painter, view, zoom)
        Lettering(board, zoom).paint(painter, style.tileset.colours, view)
        upside_down = QTransform.fromScale(1, -1)
        burst = upside_down.map(star(8, 30, 14))
        for at in paper.clashes:
            clash = burst.translated(*plane.centre(board.grid, at))
            painter.strokePath(clash, pen("#ffffff", 6))
            painter.fillPath(clash, QColor("#000000"))
    return image.convertToFormat(QImage.Format.Format_Grayscale8)


def _sun() -> QPainterPath:
    shape = QPainterPath()
    shape.addEllipse(QPointF(0, 0), 13, 13)
    for ray in range(12):
        angle = ray * math.pi / 6
        dx, dy = math.cos(angle), math.sin(angle)
        shape.addPath(polyline((18 * dx, 18 * dy), (26 * dx, 26 * dy)))
    return shape


def _cloud() -> QPainterPath:
    shape = QPainterPath()
    shape.addRoundedRect(QRectF(-32, -8, 64, 20), 10, 10)
    for x, y, radius in (-11, -9, 11), (7, -11, 15):
        puff = QPainterPath()
        puff.addEllipse(QPointF(x, y), radius, radius)
        shape = shape.united(puff)
    return shape


def _paint_sky(painter: QPainter, sky: Sky) -> None:
    """Paint the picture of the weather, around the origin."""
    if sky == "sun":
        shape = _sun()
    else:
        shape = _cloud()
        painter.fillPath(shape, with_opacity(INK, 0.45 if sky == "rain" else 0.1))
    if sky == "rain":
        for x in range(-20, 25, 10):
            shape.addPath(polyline((x, 17), (x - 5, 28)))
    painter.strokePath(shape, pen(INK, 2))


class _Typesetter:
    """Sets the parts of a page. Each method sets something below a height, and returns the height at which it ends."""

    def __init__(self, painter: QPainter) -> None:
        self._painter = painter

    def text(
        self, text: str, x: float, y: float, width: float, typeface: QFont, align: Qt.AlignmentFlag = _LEFT
    ) -> float:
        flags = int(align) | int(Qt.TextFlag.TextWordWrap)
        height = QFontMetricsF(typeface).boundingRect(QRectF(0, 0, width, _UNLIMITED_HEIGHT), flags, text).height()
        self._painter.setFont(typeface)
        self._painter.setPen(QColor(INK))
        self._painter.drawText(QRectF(x, y, width, height + 2), flags, text)
        return y + height

    def banner(self, text: str, y: float, size: int, spacing: float = 0) -> float:
        """Set one line across the whole page, narrowed if it is too long."""
        letters = fitted(outline(text[:_LONGEST_BANNER], SERIF, size, bold=True, spacing=spacing), _TEXT_WIDTH)
        self._painter.fillPath(letters.translated(WIDTH / 2, y + size * 0.76), QColor(INK))
        return y + size

    def rule(self, x: float, y: float, width: float, weight: float = 0.8) -> float:
        self._painter.fillRect(QRectF(x, y, width, weight), QColor(INK))
        return y + weight

    def heading(self, title: str, x: float, y: float, width: float) -> float:
        y = self.text(title.upper(), x, y, width, font(SANS, 13, bold=True))
        return self.rule(x, y + 1, width) + 5

    def _table_row(self, cells: Sequence[str], x: float, y: float, cell_width: float, is_heading: bool) -> float:
        name, *figures = cells
        typeface = font(SANS, 11 if is_heading else 13)
        top = y + 2 if is_heading else y
        for index, figure in enumerate(figures):
            left = x + 0.38 * _COLUMN + index * cell_width
            self.text(figure, left - 8, top, cell_width + 8, typeface, _RIGHT)
        y = self.text(name or " ", x, y, 0.5 * _COLUMN, font(SANS, 13, bold=True))
        return self.rule(x, y, _COLUMN, 0.9 if is_heading else 0.4) + 1

    def table(self, table: Report, x: float, y: float) -> float:
        """Set a table one column wide."""
        cell_width = 0.62 * _COLUMN / max(len(table.headings) - 1, 1)
        y = self._table_row(table.headings, x, y, cell_width, is_heading=True)
        for line in table.lines:
            y = self._table_row(line.cells, x, y, cell_width, is_heading=False)
        return y + 6

    def sky(self, sky: Sky, x: float, y: float) -> float:
        middle = QPointF(x + _COLUMN / 2, y + 32)
        self._painter.translate(middle)
        _paint_sky(self._painter, sky)
        self._painter.translate(-middle)
        return y + _SKY_HEIGHT

    def story(self, story: Story, x: float, y: float) -> float:
        y = self.text(story.headline, x, y, _COLUMN, font(SERIF, 15, bold=True))
        return self.text(story.text, x, y - 1, _COLUMN, font(SERIF, 13)) + 6

    def section(self, section: Section, x: float, top: float, columns: int) -> float:
        """Set a section over some columns, with any sky at its start and any table at its end."""
        top = self.heading(section.title, x, top, columns * _COLUMN_STEP - _GUTTER)
        bottoms = [top] * columns
        if section.sky:
            bottoms[0] = self.sky(section.sky, x, top)
        for story, column in zip(section.stories, _story_columns(section, columns), strict=True):
            bottoms[column] = self.story(story, x + column * _COLUMN_STEP, bottoms[column])
        if section.table:
            bottoms[-1] = self.table(section.table, x + (columns - 1) * _COLUMN_STEP, bottoms[-1])
        return max(bottoms)

    def masthead(self, paper: Newspaper, y: float) -> float:
        """Set the paper's name and its dateline."""
        y = self.banner(paper.name, y, 54, spacing=1)
        y = self.rule(_MARGIN, y + 2, _TEXT_WIDTH, 2.5) + 2
        for part, align in zip(paper.dateline, (_LEFT, _CENTRE, _RIGHT), strict=False):
            self.text(part[:_LONGEST_DATELINE].upper(), _MARGIN, y, _TEXT_WIDTH, font(SANS, 12), align)
        return self.rule(_MARGIN, y + 17, _TEXT_WIDTH)

    def sketch(self, sketch: QImage, caption: str, y: float) -> float:
        """Set the sketch map on the right of the page."""
        frame = QRectF(_SKETCH).translated(WIDTH - _MARGIN - _SKETCH.width(), y)
        self._painter.drawImage(frame, sketch)
        self._painter.fillRect(frame, with_opacity(PAPER, 0.22))
        self._painter.setPen(pen(INK, 1))
        self._painter.drawRect(frame)
        return self.text(caption, frame.left(), frame.bottom() + 2, frame.width(), font(SERIF, 12, italic=True))

    def lead(self, section: Section, top: float) -> float:
        """Set the first section in large type, beside the sketch map."""
        y = self.heading(section.title, _MARGIN, top, _SKETCH.width())
        for story in section.stories:
            y = self.text(story.text, _MARGIN, y, _SKETCH.width(), font(SERIF, 18)) + 6
        return y

    def sections(self, sections: Sequence[Section], top: float) -> float:
        """Set sections side by side. Each gets one column, and the first also gets any that are left."""
        x = float(_MARGIN)
        bottom = top
        lefts = []
        for index, section in enumerate(sections):
            columns = max(_COLUMNS - len(sections) + 1, 1) if index == 0 else 1
            bottom = max(bottom, self.section(section, x, top, columns))
            lefts.append(x)
            x += columns * _COLUMN_STEP
        for left in lefts[1:]:
            self._painter.fillRect(QRectF(left - _GUTTER / 2, top, 0.6, bottom - top), QColor(INK))
        return bottom


def _story_columns(section: Section, columns: int) -> list[int]:
    """The column for each story of a section, so that the columns come out about as long as each other."""
    lengths = [len(story.text) + _HEADLINE_LETTERS for story in section.stories]
    total = sum(lengths)
    if section.table:
        total += _TABLE_LETTERS
    chosen = []
    before = 0
    for length in lengths:
        chosen.append(int((before + length / 2) / total * columns))
        before += length
    if section.table and chosen:
        chosen[-1] = columns - 1  # The last story stays with the table.
    return chosen


def compose(paper: Newspaper, sketch: QImage) -> tuple[QPicture, float]:
    """The page, `WIDTH` wide, and its height."""
    picture = QPicture()
    lead, *other_sections = paper.sections
    with QPainter(picture) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        page = _Typesetter(painter)
        y = page.masthead(paper, 20)
        y = page.banner(lead.stories[0].headline.upper(), y + 14, 42) + 4
        lead_bottom = page.lead(lead, y)
        sketch_bottom = page.sketch(sketch, paper.caption, y + 4)
        bottom = max(lead_bottom, sketch_bottom)
        y = page.rule(_MARGIN, bottom + 5, _TEXT_WIDTH, 2) + 6
        if other_sections:
            bottom = page.sections(other_sections, y)
    return picture, bottom + _MARGIN / 2
