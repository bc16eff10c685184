"""The terrain on screen: square chunks, drawn one at a time in the background and kept until the map changes."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QRegion

from engine.edit.edits import Change
from engine.grid import plane
from engine.model.board import Board
from engine.model.terrain import LAYERS
from studio.render.background import draw_soon, start_helper
from studio.render.lettering import Lettering
from studio.render.overview import Overview
from studio.render.patch import Style
from studio.render.quick_marks import paint_wet
from studio.render.terrain import Drawing

CHUNK = 384
_MOST_CHUNKS = 260
_LARGEST_REPAIR = 3 * CHUNK**2
_REACH = dict.fromkeys(LAYERS, 124) | {"cover": 92, "works": 100, "level": 176}
"""How far from a hex's centre the picture can change when each of its layers does."""

Key = tuple[int, int]


@dataclass(frozen=True)
class _Job:
    drawing: Drawing
    key: Key | None
    """None for a repair, which is copied into every chunk that it overlaps."""
    wet: int
    """How many strokes of wet paint a repair covers."""
    epoch: int


def _keys(pixels: QRect) -> Iterator[Key]:
    for j in range(pixels.top() // CHUNK, pixels.bottom() // CHUNK + 1):
        for i in range(pixels.left() // CHUNK, pixels.right() // CHUNK + 1):
            yield i, j


def _square(key: Key) -> QRect:
    return QRect(key[0] * CHUNK, key[1] * CHUNK, CHUNK, CHUNK)


class TerrainCache(QObject):
    """Chunks are drawn at the exact scale on screen. Until one is ready, the last scale or the overview stands in."""

    changed = Signal()
    """The picture has improved, or the map has changed."""
    recoloured = Signal()
    """The overview has changed."""
    _finished = Signal(object, object)

    def __init__(self, board: Board, style: Style) -> None:
        super().__init__()
        self._finished.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._job: _Job | None = None
        self._epoch = 0
        self._zoom = 1.0
        self._sharpness = 1.0
        self.show(board, style)
        start_helper()

    def show(self, board: Board, style: Style) -> None:
        """Start afresh with another map."""
        self.board = board
        self.style = style
        self._chunks: OrderedDict[Key, QImage] = OrderedDict()
        self._standby: tuple[float, dict[Key, QImage]] = 1, {}
        self._stale: set[Key] = set()
        self._repairs: list[QRect] = []
        self._wet: list[Change] = []
        self._wanted: list[Key] = []
        self.restyle(style)

    def restyle(self, style: Style) -> None:
        """Redraw everything, leaving the old picture up meanwhile."""
        self.style, self.overview = style, Overview(self.board, style)
        self._letterings: dict[float, Lettering] = {}
        self._stale |= self._chunks.keys()
        self._epoch += 1
        self.recoloured.emit()
        self.changed.emit()

    @property
    def _scale(self) -> float:
        return self._zoom * self._sharpness

    @property
    def settled(self) -> bool:
        """Whether all that was last on screen is in full detail."""
        return self._job is None and not self._repairs and self._next_key() is None

    @property
    def repaired(self) -> bool:
        """Whether every edit has been drawn in full."""
        return not self._wet

    def is_drawn_at(self, zoom: float) -> bool:
        """Below some zoom only the overview is shown. A small map can afford a lower one."""
        return zoom >= (0.12 if self.board.grid.size <= 8000 else 0.25)

    def lettering(self, zoom: float) -> Lettering:
        key = min(zoom, 1)
        if key not in self._letterings:
            self._letterings[key] = Lettering(self.board, key)
        return self._letterings[key]

    def repaint(self, change: Change) -> None:
        """Bring the picture up to date with an edit."""
        if change.touches("labels"):
            self._letterings.clear()
        if change.touches(*LAYERS):
            self.overview.refresh(change.cells)
            self._standby = 1, {}
            self._spoil(change)
            self.recoloured.emit()
        self.changed.emit()
        self._start_next()

    def _spoil(self, change: Change) -> None:
        """Repair a small edit in place. After a large one, the overview shows until whole chunks are redrawn."""
        grid = self.board.grid
        margin = max(_REACH[layer] for layer in filter(change.touches, LAYERS))
        if len(change.cells) > 2000:
            self._chunks.clear()
            self._epoch += 1
            return
        centres = plane.centres(grid, *grid.split(change.cells))
        squares = (centres // (CHUNK / self._scale)).astype(np.int64)
        reach = math.ceil(margin * self._scale)
        for square in np.unique(squares, axis=0):
            near = centres[(squares == square).all(axis=1)] * self._scale
            left, top = near.min(axis=0).astype(int) - reach
            right, bottom = near.max(axis=0).astype(int) + reach
            self._add_repair(QRect(int(left), int(top), int(right - left) + 2, int(bottom - top) + 2))
        self._wet.append(change)

    def _add_repair(self, pixels: QRect) -> None:
        for index, waiting in enumerate(self._repairs):
            both = waiting | pixels
            if waiting.intersects(pixels) and both.width() * both.height() <= _LARGEST_REPAIR:
                self._repairs[index] = both
                return
        self._repairs.append(pixels)

    def paint(self, painter: QPainter, view: QRect, zoom: float, sharpness: float) -> None:
        """Paint a view, given in device pixels of the whole map. The painter's origin is the view's corner."""
        if (zoom, sharpness) != (self._zoom, self._sharpness):
            self._rescale(zoom, sharpness)
        width, height = plane.extent(self.board.grid)
        whole = QRect(0, 0, math.ceil(width * self._scale), math.ceil(height * self._scale))
        shown = view & whole
        keys = list(_keys(shown)) if self.is_drawn_at(zoom) and not shown.isEmpty() else []
        painter.save()
        painter.translate(-view.topLeft())
        painter.setClipRect(shown)
        missing = QRegion(shown)
        for key in keys:
            if key in self._chunks:
                self._chunks.move_to_end(key)
                painter.drawImage(_square(key).topLeft(), self._chunks[key])
                missing -= QRegion(_square(key))
        if not missing.isEmpty():
            self._stand_in(painter, missing, bool(keys))
        painter.scale(self._scale, self._scale)
        for change in self._wet if keys else ():
            paint_wet(painter, self.board, self.style, change)
        painter.restore()
        around = set(_keys(shown.adjusted(-CHUNK // 2, -CHUNK // 2, CHUNK // 2, CHUNK // 2) & whole)) if keys else set()
        self._wanted = sorted(
            around, key=lambda key: (key not in keys, (_square(key).center() - view.center()).manhattanLength())
        )
        self._start_next()

    def _rescale(self, zoom: float, sharpness: float) -> None:
        if len(self._chunks) > 3 and not self._repairs:
            self._standby = self._scale, dict(self._chunks)
        self._zoom = zoom
        self._sharpness = sharpness
        self._chunks = OrderedDict()
        self._stale = set()
        self._repairs = []
        self._wet = []
        self._epoch += 1

    def _stand_in(self, painter: QPainter, region: QRegion, with_standby: bool) -> None:
        painter.save()
        painter.setClipRegion(region)
        painter.scale(self._scale, self._scale)
        self.overview.paint(painter)
        scale, chunks = self._standby
        ratio = scale / self._scale
        bounds = region.boundingRect()
        if with_standby and chunks and ratio <= 4:
            painter.scale(1 / scale, 1 / scale)
            for key in _keys(QRectF(bounds.topLeft().toPointF() * ratio, bounds.size().toSizeF() * ratio).toRect()):
                if key in chunks:
                    painter.drawImage(_square(key).topLeft(), chunks[key])
        painter.restore()

    def _next_key(self) -> Key | None:
        return next((key for key in self._wanted if key not in self._chunks or key in self._stale), None)

    def _start_next(self) -> None:
        if self._job is not None:
            return
        while self._repairs and not any(key in self._wanted and key in self._chunks for key in _keys(self._repairs[0])):
            for unseen in _keys(self._repairs.pop(0)):
                self._chunks.pop(unseen, None)
        key = None if self._repairs else self._next_key()
        if not self._repairs:
            self._wet.clear()
        if self._repairs or key is not None:
            pixels = self._repairs.pop(0) if key is None else _square(key)
            self._stale -= {key}
            drawing = Drawing(self.board, self.style, pixels, self._zoom, self._sharpness)
            self._job = job = _Job(drawing, key, 0 if self._repairs else len(self._wet), self._epoch)
            draw_soon(drawing).add_done_callback(lambda future: self._finished.emit(job, future))

    def _take(self, job: _Job, future: "Future[QImage]") -> None:
        self._job = None
        image = future.result()
        if job.epoch != self._epoch:
            self._stale |= set(_keys(job.drawing.pixels)) & self._chunks.keys()
        elif job.key is not None:
            self._chunks[job.key] = image
            while len(self._chunks) > max(_MOST_CHUNKS, 2 * len(self._wanted)):
                self._chunks.popitem(last=False)
        else:
            for key in set(_keys(job.drawing.pixels)) & self._chunks.keys():
                with QPainter(self._chunks[key]) as painter:
                    painter.drawImage(job.drawing.pixels.topLeft() - _square(key).topLeft(), image)
            del self._wet[: job.wet]
        self._start_next()
        if self._job is None:
            self._standby = 1, {}
        self.changed.emit()
