"""Place names, set so that they keep clear of each other and, where they can, of the places that they name."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QTransform

from engine.grid import plane
from engine.model.board import Board
from engine.model.records import Label
from engine.model.terrain import BUILT_UP
from engine.templates.tilesets import Palette
from studio.render.fonts import SERIF, font, is_european, outline
from studio.render.ink import clear_image, is_vector, pen, tint
from studio.render.patch import Box

_MINOR_FROM = 0.4
_LONGEST = 80
_CELL = 256


@dataclass(frozen=True)
class _Face:
    size: int
    italic: bool
    spacing: float
    capitals: bool = False


_FACES = {
    "town": _Face(21, False, 1.3, capitals=True),
    "heights": _Face(21, True, 5, capitals=True),
    "woods": _Face(23, True, 2.5),
    "water": _Face(21, True, 2.5),
    "village": _Face(17, False, 0),
}
"""In order of precedence."""


def _text(label: Label) -> str:
    return (label.name.upper() if _FACES[label.style].capitals else label.name)[:_LONGEST]


def _shape(text: str, style: str) -> QPainterPath:
    face = _FACES[style]
    return outline(text, SERIF, face.size, True, face.italic, face.spacing)


@lru_cache(maxsize=2 * len(_FACES))
def _metrics(size: int, italic: bool) -> QFontMetricsF:
    return QFontMetricsF(font(SERIF, size, True, italic))


def _width(text: str, face: _Face) -> float:
    if not is_european(text):
        return _metrics(face.size, False).horizontalAdvance(text)
    return _metrics(face.size, face.italic).horizontalAdvance(text) + face.spacing * len(text)


def _write(painter: QPainter, text: str, style: str, colours: Palette) -> None:
    """A name and its halo, with the middle of its capitals at the origin."""
    shape = _shape(text, style).translated(0, 0.33 * _FACES[style].size)
    inks = {
        "water": QColor(colours.water_ink),
        "woods": QColor(colours.tree_shadow).darker(150),
        "heights": QColor(colours.earthworks),
    }
    painter.strokePath(shape, pen(tint(colours.halo, 0.3), 8, flat=True))
    painter.strokePath(shape, pen(tint(colours.halo, 0.85), 4, flat=True))
    painter.fillPath(shape, inks.get(style, QColor(colours.ink)))


@lru_cache(maxsize=512)
def _sprite(text: str, style: str, colours: Palette, scale: float) -> QImage:
    width = _shape(text, style).boundingRect().width()
    size = _FACES[style].size
    image = clear_image(2 * math.ceil((width / 2 + 6) * scale), 2 * math.ceil(size * scale))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(image.width() / 2, image.height() / 2)
        painter.scale(scale, scale)
        _write(painter, text, style, colours)
    return image


class Lettering:
    """The names of a map at one zoom. Zoomed out they grow to stay legible, and those with no room are left out."""

    def __init__(self, board: Board, zoom: float) -> None:
        self._board = board
        self.enlargement = self.enlargement_at(zoom)
        self._taken: dict[tuple[int, int], list[QRectF]] = {}
        self.placed: list[tuple[Label, QRectF]] = []
        styles = [style for style in _FACES if style != "village" or zoom >= _MINOR_FROM]
        labels = [
            one for one in board.labels.values() if one.style in styles and one.at in board.grid and one.name.strip()
        ]
        self._built = board.codes_like("cover", BUILT_UP)
        for label in sorted(labels, key=lambda label: styles.index(label.style)):
            self._place(label)
        self._middles = np.array([(box.center().x(), box.center().y()) for _, box in self.placed]).reshape(-1, 2)
        self._widest = max((box.width() for _, box in self.placed), default=0)

    @staticmethod
    def enlargement_at(zoom: float) -> float:
        return 1 if zoom >= 0.6 else 0.6 / zoom

    def _cells(self, box: QRectF) -> list[tuple[int, int]]:
        size = _CELL * self.enlargement
        across = range(int(box.left() // size), int(box.right() // size) + 1)
        return [(i, j) for i in across for j in range(int(box.top() // size), int(box.bottom() // size) + 1)]

    def _rise(self, label: Label) -> float:
        """How far above its hex a name must go to clear the buildings there."""
        board = self._board
        y = plane.centre(self._board.grid, label.at)[1]
        for rows in range(3):
            at = label.at._replace(row=label.at.row - rows)
            if at not in board.grid or not self._built[board.layers["cover"][at.row, at.col]]:
                return y - plane.centre(board.grid, at)[1] - 22 if rows else 0
        return 30

    def _place(self, label: Label) -> None:
        face = _FACES[label.style]
        text = _text(label)
        grow = self.enlargement
        width = (_width(text, face) + 8) * grow
        height = (face.size + 3) * grow
        x, y = plane.centre(self._board.grid, label.at)
        right, bottom = plane.extent(self._board.grid)
        rise = self._rise(label)
        first = -rise - height / 2 + 10 if rise else 0
        offsets = [(0, first), (0, 30 + height / 2), (width / 2 + 34, 0), (-width / 2 - 34, 0)]
        offsets += [(0, first + hand * height * step) for step in range(1, 5) for hand in (-1, 1)] if grow == 1 else []
        boxes = [
            QRectF(
                max(0, min(x + dx - width / 2, right - width)),
                max(0, min(y + dy - height / 2, bottom - height)),
                width,
                height,
            )
            for dx, dy in (offsets if grow < 3 else offsets[:1])
        ]
        margin = 0 if grow < 3 else height
        for box in boxes:
            room = box.adjusted(-margin, -margin, margin, margin)
            if not any(room.intersects(other) for cell in self._cells(room) for other in self._taken.get(cell, ())):
                break
        else:
            if grow > 1:
                return
        self.placed.append((label, box))
        for cell in self._cells(box):
            self._taken.setdefault(cell, []).append(box)

    def paint(self, painter: QPainter, colours: Palette, view: Box, villages: bool = True) -> None:
        """The painter maps the plane to device pixels."""
        transform = painter.transform()
        vector = is_vector(painter)
        painter.resetTransform()
        for index in np.flatnonzero(view.grown(self._widest / 2 + 20).holds(self._middles)).tolist():
            label, box = self.placed[index]
            if label.style == "village" and not villages:
                continue
            if vector:
                place = QTransform(self.enlargement, 0, 0, self.enlargement, box.center().x(), box.center().y())
                painter.setTransform(place * transform)
                _write(painter, _text(label), label.style, colours)
                continue
            image = _sprite(_text(label), label.style, colours, round(transform.m11() * self.enlargement, 3))
            corner = transform.map(box.center()) - QPointF(image.width() / 2, image.height() / 2)
            painter.drawImage(corner.toPoint(), image)
        painter.setTransform(transform)
