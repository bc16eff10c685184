"""The frame of a picture: its border, title, key, scale and credits."""

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.grid import plane
from engine.model.words import distance, round_length
from studio.publish.drawing import MapDrawing, Progress, legend
from studio.render.fonts import SANS, SERIF, fitted, outline
from studio.render.ink import pen
from studio.render.relief import level_colour
from studio.render.swatches import swatch

_NARROWEST = 900
_MARGIN = 32
_HEAD = 84
_KEY_ROW = 78
_KEY_STEP = 76


class Frame:
    """One that is not `shown` leaves the map alone."""

    def __init__(self, drawing: MapDrawing, shown: bool) -> None:
        self._drawing = drawing
        self._shown = shown
        scenario = drawing.scenario
        self.scenario = scenario
        self.board = drawing.board
        self.zoom = drawing.zoom
        self.style = drawing.style
        self.colours = self.style.tileset.colours
        self.entries = legend(self.board)
        self._small_print = "  ·  ".join(filter(None, [*reversed(scenario.credits), scenario.about.licence]))
        width = drawing.pixels.width()
        height = drawing.pixels.height()
        self.unit = max(width / 2400, min(self.zoom, 1), 0.8)
        """Pixels to one unit of the frame, which grows with the picture."""
        self.width = max(width / self.unit, _NARROWEST)
        self.columns = int(self.width // _KEY_STEP)
        self._foot = _HEAD + _KEY_ROW * math.ceil(len(self.entries) / self.columns) + 36 + 18 * bool(self._small_print)
        margin = round(_MARGIN * self.unit)
        total = round(self.width * self.unit) + 2 * margin
        self.map = QRect((total - width) // 2, margin, width, height) if shown else drawing.pixels
        self.size = QSize(total, margin + height + round(self._foot * self.unit)) if shown else self.map.size()

    def paint(self, painter: QPainter, progress: Progress) -> None:
        """The margin is painted over the map's edges, since Qt's SVG loses its way among nested clips."""
        painter.save()
        painter.translate(self.map.topLeft())
        self._drawing.paint(painter, progress)
        painter.restore()
        if not self._shown:
            paint_credit(painter, self.board.survey.credit, self.map, self.unit)
            return
        margin = QPainterPath()
        margin.addRect(QRectF(0, 0, self.size.width(), self.size.height()))
        margin.addRect(QRectF(self.map))
        painter.fillPath(margin, QColor(self.colours.halo))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for gap, line in (0, 1), (7, 2.5):
            painter.setPen(pen(self.colours.ink, line * self.unit))
            painter.drawRect(QRectF(self.map).adjusted(*(gap * self.unit * hand for hand in (-1, -1, 1, 1))))
        painter.translate(_MARGIN * self.unit, self.map.bottom())
        painter.scale(self.unit, self.unit)
        self._heading(painter)
        self._scale_bar(painter)
        self._key(painter)

    def _write(
        self, painter: QPainter, text: str, x: float, y: float, size: float, width: float, bold: bool = False
    ) -> None:
        letters = fitted(outline(text[:400], SERIF, size, bold, italic=not bold), width)
        painter.fillPath(letters.translated(x - letters.boundingRect().left(), y), QColor(self.colours.ink))

    def _heading(self, painter: QPainter) -> None:
        about = self.scenario.about
        survey = self.board.survey
        room = self.width - 380
        scale = f"1 hex = {survey.hex_metres:,} m  ·  {survey.level_metres:,} m a level"
        self._write(painter, about.title, 0, 52, 32, room, bold=True)
        self._write(painter, "  ·  ".join(filter(None, [about.author, scale])), 0, 76, 15, room)
        self._write(painter, self._small_print, 0, self._foot - 20, 13, self.width)
        top = int(self.board.layers["level"].max())
        ink = QColor(self.colours.ink)
        step = min(48, 340 / (top + 1))
        for level in range(top + 1):
            band = QRectF(self.width - (top + 1 - level) * step, 22, step, 12)
            painter.setPen(pen(ink, 0.7))
            painter.setBrush(level_colour(self.style, level))
            painter.drawRect(band)
            if step > 30 or level % 2 == 0:
                metres = f"{survey.base_metres + level * survey.level_metres}{' m' if level == 0 else ''}"
                painter.fillPath(outline(metres, SANS, 12).translated(band.center().x(), 47), ink)

    def _scale_bar(self, painter: QPainter) -> None:
        per_unit = max(self.board.survey.hex_metres, 1) / plane.FLAT_TO_FLAT / self.zoom * self.unit
        ink = self.colours.ink
        metres = round_length(330 * per_unit)
        length = metres / per_unit
        painter.setPen(pen(ink, 0.7))
        for part in range(5):
            painter.setBrush(QColor(self.colours.halo if part % 2 else ink))
            painter.drawRect(QRectF(self.width - length * (1 - part / 5), 60, length / 5, 5))
        for text, x in ("0", self.width - length), (distance(metres), self.width - 10):
            painter.fillPath(outline(text, SANS, 12).translated(x, 79), QColor(ink))

    def _key(self, painter: QPainter) -> None:
        for place, (entry, name) in enumerate(self.entries.items()):
            x, y = (place % self.columns + 0.5) * _KEY_STEP, _HEAD + 12 + place // self.columns * _KEY_ROW
            painter.drawImage(
                QRectF(x - 26, y, 52, 52), swatch(self.board, self.style.tileset, entry, round(104 * self.unit))
            )
            painter.fillPath(
                fitted(outline(name, SANS, 13), _KEY_STEP - 4).translated(x, y + 66), QColor(self.colours.ink)
            )


def paint_credit(painter: QPainter, credit: str, picture: QRect, unit: float = 1) -> None:
    """In the corner of a map that has no frame to carry it."""
    words = fitted(outline(credit[:200], SANS, 13 * unit), max(picture.width() - 8, 1))
    words = words.translated(picture.right() - 4 - words.boundingRect().right(), picture.bottom() - 5 * unit)
    painter.strokePath(words, pen("#ffffff", 3 * unit))
    painter.fillPath(words, QColor("#222222"))
