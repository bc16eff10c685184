"""A scenario as one framed picture, with its title, a key and a scale."""

import math
from collections.abc import Callable
from pathlib import Path

from pydantic import Field
from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from engine.disk.saving import write_whole
from engine.grid import plane
from engine.model.fields import Declared, number
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.terrain import HEXSIDES
from engine.model.words import distance, round_length, titled
from engine.rules.registry import ruleset_named
from engine.templates.tilesets import find_tilesets
from studio.render.fonts import SANS, SERIF, fitted, outline
from studio.render.ink import pen
from studio.render.lettering import Lettering
from studio.render.overview import Overview
from studio.render.patch import Box, Style, top_level
from studio.render.pieces import deployed, order_arrows, paint_arrow, paint_entries
from studio.render.relief import level_colour
from studio.render.swatches import swatch
from studio.render.terrain import Drawing
from studio.render.territory import Territory

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
MOST_PIXELS = 64_000_000
_LONGEST_SIDE = 30_000
_NARROWEST = 900
_MARGIN, _HEAD, _KEY_ROW, _KEY_STEP = 32, 84, 78, 76
_TILE = 768
_DRAWN_FROM = 0.2

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise, to cancel."""


class PictureOptions(Declared):
    size: int = number(100, "Size (%)", 10, 300, "At 100% a hex is 72 pixels wide. A very large map is drawn smaller.")
    units: bool = Field(default=True, title="Units and objectives")
    orders: bool = Field(default=False, title="Arrows of orders")
    grid: bool = Field(default=True, title="Hex grid")
    numbers: bool = Field(default=True, title="Hex numbers")


def picture_zoom(scenario: Scenario, options: PictureOptions) -> float:
    width, height = plane.extent(scenario.board.grid)
    return min(options.size / 100, math.sqrt(MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))


def _style(scenario: Scenario, options: PictureOptions) -> Style:
    return Style(find_tilesets().of(scenario.board), top_level(scenario.board), options.grid, options.numbers)


def _pixels(scenario: Scenario, zoom: float) -> tuple[int, int]:
    width, height = plane.extent(scenario.board.grid)
    return math.ceil(width * zoom), math.ceil(height * zoom)


def _paint_map(painter: QPainter, scenario: Scenario, options: PictureOptions, zoom: float, progress: Progress) -> None:
    board, style = scenario.board, _style(scenario, options)
    whole = QRect(0, 0, *_pixels(scenario, zoom))
    corners = [(x, y) for y in range(0, whole.height(), _TILE) for x in range(0, whole.width(), _TILE)]
    for done, (x, y) in enumerate(corners if zoom >= _DRAWN_FROM else []):
        progress(done / len(corners))
        painter.drawImage(x, y, Drawing(board, style, QRect(x, y, _TILE, _TILE) & whole, zoom).draw())
    painter.scale(zoom, zoom)
    if zoom < _DRAWN_FROM:
        Overview(board, style).paint(painter)
    view = Box(0, 0, *plane.extent(board.grid))
    Lettering(board, zoom).paint(painter, style.tileset.colours, view)
    if options.units or options.orders:
        ruleset = ruleset_named(scenario.ruleset)
        pieces = deployed(scenario, staff := ruleset.staff(scenario), ruleset.schema.facing)
        (territory := Territory(scenario, staff)).paint(painter, view, zoom)
        for arrow in order_arrows(scenario).values() if options.orders else ():
            paint_arrow(painter, board.grid, arrow, pieces.livery)
        if options.units:
            pieces.paint_counters(painter, view, zoom)
            pieces.paint_flags(painter, view, zoom)
            territory.paint_small_sites(painter, view, zoom)
            paint_entries(painter, scenario, pieces.livery)


def draw_map(scenario: Scenario, options: PictureOptions, zoom: float, progress: Progress) -> QImage:
    """With no frame or key."""
    image = QImage(*_pixels(scenario, zoom), QImage.Format.Format_RGB32)
    image.fill(QColor("#ffffff"))
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        _paint_map(painter, scenario, options, zoom, progress)
    return image


class _Sheet:
    def __init__(self, scenario: Scenario, options: PictureOptions, zoom: float) -> None:
        board = scenario.board
        self.scenario, self.board, self.options, self.zoom = scenario, board, options, zoom
        self.style = _style(scenario, options)
        self.colours = self.style.tileset.colours
        self.entries = [entry for entry in board.census() if entry != "void"]
        self.entries += [entry for entry in HEXSIDES if board.layers[entry].any()]
        width, height = _pixels(scenario, zoom)
        self.unit = max(width / 2400, min(zoom, 1), 0.8)
        """Pixels to one unit of the frame, which grows with the picture."""
        self.width = max(width / self.unit, _NARROWEST)
        self.columns = int(self.width // _KEY_STEP)
        margin, foot = round(_MARGIN * self.unit), _HEAD + _KEY_ROW * math.ceil(len(self.entries) / self.columns) + 36
        total = round(self.width * self.unit) + 2 * margin
        self.map = QRect((total - width) // 2, margin, width, height)
        self.image = QImage(total, margin + height + round(foot * self.unit), QImage.Format.Format_RGB32)

    def draw(self, progress: Progress) -> QImage:
        self.image.fill(QColor(self.colours.halo))
        with QPainter(self.image) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.save()
            painter.setClipRect(self.map)
            painter.translate(self.map.topLeft())
            _paint_map(painter, self.scenario, self.options, self.zoom, progress)
            painter.restore()
            for gap, line in (0, 1), (7, 2.5):
                painter.setPen(pen(self.colours.ink, line * self.unit))
                painter.drawRect(QRectF(self.map).adjusted(*(gap * self.unit * hand for hand in (-1, -1, 1, 1))))
            painter.translate(_MARGIN * self.unit, self.map.bottom())
            painter.scale(self.unit, self.unit)
            self._heading(painter)
            self._scale_bar(painter)
            self._key(painter)
        return self.image

    def _write(
        self, painter: QPainter, text: str, x: float, y: float, size: float, width: float, bold: bool = False
    ) -> None:
        letters = fitted(outline(text[:200], SERIF, size, bold, italic=not bold), width)
        painter.fillPath(letters.translated(x - letters.boundingRect().left(), y), QColor(self.colours.ink))

    def _heading(self, painter: QPainter) -> None:
        about, survey, room = self.scenario.about, self.board.survey, self.width - 380
        scale = f"1 hex = {survey.hex_metres:,} m  ·  {survey.level_metres:,} m a level"
        self._write(painter, about.title, 0, 52, 32, room, bold=True)
        self._write(painter, "  ·  ".join(filter(None, [about.author, scale, survey.credit])), 0, 76, 15, room)
        top, ink = int(self.board.layers["level"].max()), QColor(self.colours.ink)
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
        per_unit, ink = (
            max(self.board.survey.hex_metres, 1) / plane.FLAT_TO_FLAT / self.zoom * self.unit,
            self.colours.ink,
        )
        metres = round_length(330 * per_unit)
        length = metres / per_unit
        painter.setPen(pen(ink, 0.7))
        for part in range(5):
            painter.setBrush(QColor(self.colours.halo if part % 2 else ink))
            painter.drawRect(QRectF(self.width - length * (1 - part / 5), 60, length / 5, 5))
        for text, x in ("0", self.width - length), (distance(metres), self.width - 10):
            painter.fillPath(outline(text, SANS, 12).translated(x, 79), QColor(ink))

    def _key(self, painter: QPainter) -> None:
        for place, entry in enumerate(self.entries):
            x, y = (place % self.columns + 0.5) * _KEY_STEP, _HEAD + 12 + place // self.columns * _KEY_ROW
            painter.drawImage(
                QRectF(x - 26, y, 52, 52), swatch(self.board, self.style.tileset, entry, round(52 * self.unit))
            )
            name = self.board.terrain_types[entry].title if entry in self.board.terrain_types else titled(entry)
            painter.fillPath(
                fitted(outline(name, SANS, 13), _KEY_STEP - 4).translated(x, y + 66), QColor(self.colours.ink)
            )


def draw_picture(
    scenario: Scenario, options: PictureOptions, zoom: float, progress: Progress = lambda done: None
) -> QImage:
    return _Sheet(scenario, options, zoom).draw(progress)


def save_picture(
    scenario: Scenario, path: Path, options: PictureOptions, progress: Progress = lambda done: None
) -> tuple[int, int]:
    """Returns the picture's width and height."""
    if path.suffix.lower() not in FORMATS:
        raise BadInput(f"{path}: Hexfront cannot export this kind of file. Name it .png or .jpg.")
    image, buffer = draw_picture(scenario, options, picture_zoom(scenario, options), progress), QBuffer()
    kind = FORMATS[path.suffix.lower()]
    if not image.save(buffer, kind, 92 if kind == "JPEG" else -1):  # type: ignore[call-overload]
        raise BadInput(f"{path}: The picture is too large for this machine's memory. Choose a smaller size.")
    write_whole(path, bytes(buffer.data().data()))
    return image.width(), image.height()
