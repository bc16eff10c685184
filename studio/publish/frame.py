"""The frame of a picture: its border, title, key, scale and credits."""

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.grid import plane
from engine.model.words import distance, round_length
from studio.publish.drawing import MapDrawing, Progress, legend
from studio.render.fonts import SANS, SERIF, fitted, outline, starting_at
from studio.render.ink import pen
from studio.render.relief import level_colour
from studio.render.swatches import swatch

_NARROWEST = 900
_WIDEST = 2400
"""A wider picture gets a frame of this width, enlarged."""
_LEAST_UNIT = 0.8
_MARGIN = 32
_HEADING_HEIGHT = 84
_SCALES_WIDTH = 380
"""The room for the key to heights and the scale bar, to the right of the title."""
_LONGEST_HEIGHT_KEY = 340
_LONGEST_SCALE_BAR = 330
_SCALE_BAR_PARTS = 5
_KEY_ROW = 78
_KEY_COLUMN = 76
_SWATCH = 52
_BOTTOM_MARGIN = 36
_SMALL_PRINT_HEIGHT = 18
_LONGEST_LINE = 400
_LONGEST_CREDIT = 200


def dotted(*parts: str) -> str:
    """Some phrases on one line, with dots between them. Empty ones are left out."""
    return "  ·  ".join(part for part in parts if part)


class Frame:
    """A map with its frame. If the frame is not `shown`, it is the bare map with any credit in its corner."""

    def __init__(self, drawing: MapDrawing, shown: bool) -> None:
        self._drawing = drawing
        self._shown = shown
        self.scenario = drawing.scenario
        self.board = drawing.board
        self.zoom = drawing.zoom
        self.style = drawing.style
        self.colours = self.style.tileset.colours
        self._entries = legend(self.board)
        self._small_print = dotted(*reversed(self.scenario.credits), self.scenario.about.licence)
        map_width = drawing.pixels.width()
        map_height = drawing.pixels.height()
        self._unit = max(map_width / _WIDEST, min(self.zoom, 1), _LEAST_UNIT)
        """Pixels to one unit of the frame, which grows with the picture."""
        self._width = max(map_width / self._unit, _NARROWEST)
        self._key_columns = int(self._width // _KEY_COLUMN)
        key_rows = math.ceil(len(self._entries) / self._key_columns)
        self._footer_height = _HEADING_HEIGHT + _KEY_ROW * key_rows + _BOTTOM_MARGIN
        if self._small_print:
            self._footer_height += _SMALL_PRINT_HEIGHT
        self.map = drawing.pixels
        """Where the map lies in the picture."""
        self.size = drawing.pixels.size()
        if shown:
            margin = round(_MARGIN * self._unit)
            width = round(self._width * self._unit) + 2 * margin
            self.map = QRect((width - map_width) // 2, margin, map_width, map_height)
            self.size = QSize(width, margin + map_height + round(self._footer_height * self._unit))

    def paint(self, painter: QPainter, progress: Progress) -> None:
        painter.save()
        painter.translate(self.map.topLeft())
        self._drawing.paint(painter, progress)
        painter.restore()
        if not self._shown:
            paint_credit(painter, self.board.survey.credit, self.map, self._unit)
            return
        self._paint_border(painter)
        painter.translate(_MARGIN * self._unit, self.map.bottom())
        painter.scale(self._unit, self._unit)
        self._paint_texts(painter)
        self._paint_height_key(painter)
        self._paint_scale_bar(painter)
        self._paint_terrain_key(painter)

    def _paint_border(self, painter: QPainter) -> None:
        # The margin is painted over the map's edges, since Qt's SVG loses its way among nested clips.
        margin = QPainterPath()
        margin.addRect(QRectF(0, 0, self.size.width(), self.size.height()))
        margin.addRect(QRectF(self.map))
        painter.fillPath(margin, QColor(self.colours.halo))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for gap, line_width in (0, 1), (7, 2.5):
            outset = gap * self._unit
            painter.setPen(pen(self.colours.ink, line_width * self._unit))
            painter.drawRect(QRectF(self.map).adjusted(-outset, -outset, outset, outset))

    def _write(self, painter: QPainter, text: str, y: float, size: float, width: float, bold: bool = False) -> None:
        """Write a line from the left margin, in bold or else in italics."""
        letters = fitted(outline(text[:_LONGEST_LINE], SERIF, size, bold, italic=not bold), width)
        painter.fillPath(starting_at(letters, 0, y), QColor(self.colours.ink))

    def _paint_texts(self, painter: QPainter) -> None:
        about = self.scenario.about
        survey = self.board.survey
        room = self._width - _SCALES_WIDTH
        scale = dotted(f"1 hex = {survey.hex_metres:,} m", f"{survey.level_metres:,} m a level")
        self._write(painter, about.title, y=52, size=32, width=room, bold=True)
        self._write(painter, dotted(about.author, scale), y=76, size=15, width=room)
        self._write(painter, self._small_print, y=self._footer_height - 20, size=13, width=self._width)

    def _paint_height_key(self, painter: QPainter) -> None:
        survey = self.board.survey
        levels = int(self.board.layers["level"].max()) + 1
        ink = QColor(self.colours.ink)
        band_width = min(48, _LONGEST_HEIGHT_KEY / levels)
        has_room_for_every_label = band_width > 30
        for level in range(levels):
            band = QRectF(self._width - (levels - level) * band_width, 22, band_width, 12)
            painter.setPen(pen(ink, 0.7))
            painter.setBrush(level_colour(self.style, level))
            painter.drawRect(band)
            if has_room_for_every_label or level % 2 == 0:
                metres = survey.base_metres + level * survey.level_metres
                text = f"{metres} m" if level == 0 else str(metres)
                painter.fillPath(outline(text, SANS, 12).translated(band.center().x(), 47), ink)

    def _paint_scale_bar(self, painter: QPainter) -> None:
        metres_per_unit = max(self.board.survey.hex_metres, 1) / plane.FLAT_TO_FLAT / self.zoom * self._unit
        ink = self.colours.ink
        metres = round_length(_LONGEST_SCALE_BAR * metres_per_unit)
        length = metres / metres_per_unit
        painter.setPen(pen(ink, 0.7))
        for part in range(_SCALE_BAR_PARTS):
            left = self._width - length * (1 - part / _SCALE_BAR_PARTS)
            painter.setBrush(QColor(self.colours.halo if part % 2 else ink))
            painter.drawRect(QRectF(left, 60, length / _SCALE_BAR_PARTS, 5))
        for text, x in ("0", self._width - length), (distance(metres), self._width - 10):
            painter.fillPath(outline(text, SANS, 12).translated(x, 79), QColor(ink))

    def _paint_terrain_key(self, painter: QPainter) -> None:
        swatch_pixels = round(2 * _SWATCH * self._unit)  # Twice as many as it covers, for an SVG that is enlarged.
        for index, (entry, title) in enumerate(self._entries.items()):
            row, column = divmod(index, self._key_columns)
            x = (column + 0.5) * _KEY_COLUMN
            y = _HEADING_HEIGHT + 12 + row * _KEY_ROW
            picture = swatch(self.board, self.style.tileset, entry, swatch_pixels)
            painter.drawImage(QRectF(x - _SWATCH / 2, y, _SWATCH, _SWATCH), picture)
            letters = fitted(outline(title, SANS, 13), _KEY_COLUMN - 4)
            painter.fillPath(letters.translated(x, y + 66), QColor(self.colours.ink))


def paint_credit(painter: QPainter, credit: str, picture: QRect, unit: float = 1) -> None:
    """Write a credit in the corner of a map that has no frame to carry it."""
    letters = fitted(outline(credit[:_LONGEST_CREDIT], SANS, 13 * unit), max(picture.width() - 8, 1))
    letters = letters.translated(picture.right() - 4 - letters.boundingRect().right(), picture.bottom() - 5 * unit)
    painter.strokePath(letters, pen("#ffffff", 3 * unit))
    painter.fillPath(letters, QColor("#222222"))
