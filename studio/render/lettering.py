"""Place names, set so that they keep clear of each other and, where they can, of the places that they name."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QTransform

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.records import Label
from engine.model.terrain import BUILT_UP
from engine.templates.tilesets import Palette
from studio.render.fonts import SERIF, font, is_european, outline
from studio.render.ink import clear_image, is_vector, pen, with_opacity
from studio.render.patch import Box

_VILLAGES_FROM_ZOOM = 0.4
_ENLARGED_BELOW_ZOOM = 0.6
_FAR_ENLARGEMENT = 3
"""Names that are enlarged this much get one place to try, and keep a line's height from each other."""
_LONGEST_NAME = 80
_BUCKET_SIZE = 256
"""Placed names are filed in squares of this side, so that a new one is compared only with those nearby."""
_MOST_ROWS_CLIMBED = 2
_BELOW_HEX = 30
_BESIDE_HEX = 34
_MOST_LINES_MOVED = 4
_HALO_ROOM = 6
_VIEW_MARGIN = 20


@dataclass(frozen=True)
class _Typeface:
    size: int
    italic: bool
    spacing: float
    capitals: bool = False


_TYPEFACES = {
    "town": _Typeface(21, italic=False, spacing=1.3, capitals=True),
    "heights": _Typeface(21, italic=True, spacing=5, capitals=True),
    "woods": _Typeface(23, italic=True, spacing=2.5),
    "water": _Typeface(21, italic=True, spacing=2.5),
    "village": _Typeface(17, italic=False, spacing=0),
}
"""For each style of label, in the order in which they get their places."""


def _text(label: Label) -> str:
    name = label.name.upper() if _TYPEFACES[label.style].capitals else label.name
    return name[:_LONGEST_NAME]


def _shape(text: str, style: str) -> QPainterPath:
    typeface = _TYPEFACES[style]
    return outline(text, SERIF, typeface.size, bold=True, italic=typeface.italic, spacing=typeface.spacing)


@lru_cache(maxsize=2 * len(_TYPEFACES))
def _metrics(size: int, italic: bool) -> QFontMetricsF:
    return QFontMetricsF(font(SERIF, size, bold=True, italic=italic))


def _width(text: str, typeface: _Typeface) -> float:
    """How wide a name is, without the cost of making its shape."""
    if not is_european(text):
        return _metrics(typeface.size, False).horizontalAdvance(text)
    return _metrics(typeface.size, typeface.italic).horizontalAdvance(text) + typeface.spacing * len(text)


def _paint_name(painter: QPainter, text: str, style: str, colours: Palette) -> None:
    """Paint a name and its halo, with the middle of its capitals at the origin."""
    shape = _shape(text, style).translated(0, 0.33 * _TYPEFACES[style].size)
    inks = {
        "water": QColor(colours.water_ink),
        "woods": QColor(colours.tree_shadow).darker(150),
        "heights": QColor(colours.earthworks),
    }
    painter.strokePath(shape, pen(with_opacity(colours.halo, 0.3), 8, flat=True))
    painter.strokePath(shape, pen(with_opacity(colours.halo, 0.85), 4, flat=True))
    painter.fillPath(shape, inks.get(style, QColor(colours.ink)))


@lru_cache(maxsize=512)
def _name_image(text: str, style: str, colours: Palette, scale: float) -> QImage:
    half_width = _shape(text, style).boundingRect().width() / 2 + _HALO_ROOM
    half_height = _TYPEFACES[style].size
    image = clear_image(2 * math.ceil(half_width * scale), 2 * math.ceil(half_height * scale))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(image.width() / 2, image.height() / 2)
        painter.scale(scale, scale)
        _paint_name(painter, text, style, colours)
    return image


class Lettering:
    """The names of a map at one zoom. Zoomed out they grow to stay legible, and those with no room are left out."""

    def __init__(self, board: Board, zoom: float) -> None:
        self._board = board
        self.enlargement = max(_ENLARGED_BELOW_ZOOM / zoom, 1)
        self.placed: list[tuple[Label, QRectF]] = []
        """Each name that is shown, with the room that it takes on the plane."""
        self._boxes_by_bucket: dict[tuple[int, int], list[QRectF]] = {}
        self._is_built_up = board.codes_like("cover", BUILT_UP)
        styles = list(_TYPEFACES)
        if zoom < _VILLAGES_FROM_ZOOM:
            styles.remove("village")
        for style in styles:
            for label in board.labels.values():
                if label.style == style and label.at in board.grid and label.name.strip():
                    self._place(label)
        self._middles = np.array([box.center().toTuple() for _, box in self.placed]).reshape(-1, 2)
        self._widest = max((box.width() for _, box in self.placed), default=0)

    def _buckets(self, box: QRectF) -> Iterable[tuple[int, int]]:
        """The squares that a box overlaps."""
        size = _BUCKET_SIZE * self.enlargement
        columns = range(int(box.left() // size), int(box.right() // size) + 1)
        rows = range(int(box.top() // size), int(box.bottom() // size) + 1)
        return product(columns, rows)

    def _is_free(self, box: QRectF) -> bool:
        for bucket in self._buckets(box):
            if any(box.intersects(other) for other in self._boxes_by_bucket.get(bucket, ())):
                return False
        return True

    def _has_buildings(self, at: Hex) -> bool:
        return at in self._board.grid and bool(self._is_built_up[self._board.layers["cover"][at.row, at.col]])

    def _rise(self, at: Hex) -> float:
        """How far above its hex a name must go to clear the buildings there."""
        if not self._has_buildings(at):
            return 0
        grid = self._board.grid
        _, y = plane.centre(grid, at)
        for rows in range(1, _MOST_ROWS_CLIMBED + 1):
            above = Hex(at.col, at.row - rows)
            if not self._has_buildings(above):
                _, clear_y = plane.centre(grid, above)
                return y - clear_y - 22
        return 30  # The name of a large town stays near its hex.

    def _offsets(self, at: Hex, width: float, height: float) -> list[tuple[float, float]]:
        """Where the middle of a name may go, from the centre of its hex, with the best first."""
        rise = self._rise(at)
        best_y = -rise - height / 2 + 10 if rise else 0
        offsets: list[tuple[float, float]] = [(0, best_y)]
        if self.enlargement < _FAR_ENLARGEMENT:
            beside = width / 2 + _BESIDE_HEX
            offsets += [(0, _BELOW_HEX + height / 2), (beside, 0), (-beside, 0)]
        if self.enlargement == 1:
            for lines in range(1, _MOST_LINES_MOVED + 1):
                offsets += [(0, best_y - height * lines), (0, best_y + height * lines)]
        return offsets

    def _room_for(self, label: Label) -> QRectF | None:
        """The first free box for a name. If there is none, an enlarged name is left out, and any other overlaps."""
        typeface = _TYPEFACES[label.style]
        width = (_width(_text(label), typeface) + 8) * self.enlargement
        height = (typeface.size + 3) * self.enlargement
        x, y = plane.centre(self._board.grid, label.at)
        map_width, map_height = plane.extent(self._board.grid)
        margin = 0 if self.enlargement < _FAR_ENLARGEMENT else height
        for dx, dy in self._offsets(label.at, width, height):
            left = max(0, min(x + dx - width / 2, map_width - width))
            top = max(0, min(y + dy - height / 2, map_height - height))
            box = QRectF(left, top, width, height)
            if self._is_free(box.adjusted(-margin, -margin, margin, margin)):
                return box
        return None if self.enlargement > 1 else box

    def _place(self, label: Label) -> None:
        box = self._room_for(label)
        if box is not None:
            self.placed.append((label, box))
            for bucket in self._buckets(box):
                self._boxes_by_bucket.setdefault(bucket, []).append(box)

    def paint(self, painter: QPainter, colours: Palette, view: Box, villages: bool = True) -> None:
        """Paint the names that are in view, with a painter that maps the plane to device pixels."""
        transform = painter.transform()
        as_shapes = is_vector(painter)
        scale = round(transform.m11() * self.enlargement, 3)  # It is a key to the cache of images.
        in_view = view.grown(self._widest / 2 + _VIEW_MARGIN).holds(self._middles)
        painter.resetTransform()
        for index in np.flatnonzero(in_view).tolist():
            label, box = self.placed[index]
            if label.style == "village" and not villages:
                continue
            middle = box.center()
            if as_shapes:
                placing = QTransform(self.enlargement, 0, 0, self.enlargement, middle.x(), middle.y())
                painter.setTransform(placing * transform)
                _paint_name(painter, _text(label), label.style, colours)
            else:
                image = _name_image(_text(label), label.style, colours, scale)
                corner = transform.map(middle) - QPointF(image.width() / 2, image.height() / 2)
                painter.drawImage(corner.toPoint(), image)
        painter.setTransform(transform)
