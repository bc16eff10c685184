"""The terrain on screen: square chunks, drawn one at a time in the background and kept until the map changes."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QRegion

from engine.edit.edits import Change
from engine.grid import plane
from engine.model.board import Board
from engine.model.terrain import LAYERS
from studio.render.background import draw_soon, start_worker
from studio.render.geometry import cell_centres
from studio.render.lettering import Lettering
from studio.render.overview import Overview
from studio.render.patch import Style
from studio.render.quick_marks import paint_pending_edit
from studio.render.terrain import Drawing

CHUNK = 384
"""The side of a chunk, in device pixels."""
_MOST_CHUNKS = 260
_LARGEST_REPAIR = 3 * CHUNK**2
"""Repairs that overlap are merged, up to this many pixels."""
_MOST_CELLS_REPAIRED = 2000
_REACH = dict.fromkeys(LAYERS, 124) | {"cover": 92, "works": 100, "level": 176}
"""How far from a hex's centre the picture can change when each of its layers does."""
_SMALL_MAP_HEXES = 8000
_SMALL_MAP_DRAWN_FROM_ZOOM = 0.12
_LARGE_MAP_DRAWN_FROM_ZOOM = 0.25
_FEWEST_STANDBY_CHUNKS = 4
_MOST_STANDBY_SHRINKAGE = 4

Key = tuple[int, int]
"""A chunk's column and row."""


@dataclass(frozen=True)
class _Job:
    """The drawing of one chunk, or of a repair: a rectangle around an edit, which is copied into its chunks."""

    drawing: Drawing
    key: Key | None
    """The chunk, or None for a repair."""
    edits_covered: int
    """How many of the pending edits are drawn in full once this repair is."""
    epoch: int


class _Standby(NamedTuple):
    """The chunks of an earlier zoom, which are stretched to stand in for those that are not yet drawn."""

    scale: float
    chunks: dict[Key, QImage]


_NO_STANDBY = _Standby(1, {})


def _keys(pixels: QRect) -> Iterator[Key]:
    """The chunks that a rectangle overlaps."""
    for row in range(pixels.top() // CHUNK, pixels.bottom() // CHUNK + 1):
        for column in range(pixels.left() // CHUNK, pixels.right() // CHUNK + 1):
            yield column, row


def _square(key: Key) -> QRect:
    column, row = key
    return QRect(column * CHUNK, row * CHUNK, CHUNK, CHUNK)


class TerrainCache(QObject):
    """The picture of a map's terrain, drawn in chunks at the exact scale on screen.

    Until a chunk is ready, the last scale or the overview stands in.
    """

    changed = Signal()
    """The picture has improved, or the map has changed."""
    recoloured = Signal()
    """The overview has changed."""
    _finished = Signal(object, object)

    def __init__(self, board: Board, style: Style) -> None:
        super().__init__()
        self._finished.connect(self._take_drawing, Qt.ConnectionType.QueuedConnection)
        self._job: _Job | None = None
        self._epoch = 0
        """It goes up whenever a drawing that is under way would be of no use."""
        self._zoom = 1.0
        self._sharpness = 1.0
        self.show(board, style)
        start_worker()

    def show(self, board: Board, style: Style) -> None:
        """Start afresh with another map."""
        self.board = board
        self.style = style
        self._standby = _NO_STANDBY
        self._wanted: list[Key] = []
        """The chunks on and near the screen, the most urgent first."""
        self._forget_chunks()
        self.restyle(style)

    def _forget_chunks(self) -> None:
        self._chunks: OrderedDict[Key, QImage] = OrderedDict()
        """Those that were last painted come last."""
        self._stale: set[Key] = set()
        """The chunks that are still shown, but must be drawn again."""
        self._repairs: list[QRect] = []
        self._pending_edits: list[Change] = []
        """The edits that are shown in flat colour until their repairs are drawn."""

    def restyle(self, style: Style) -> None:
        """Redraw everything, leaving the old picture up meanwhile."""
        self.style = style
        self.overview = Overview(self.board, style)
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
        return not self._pending_edits

    def is_drawn_at(self, zoom: float) -> bool:
        """Whether a zoom is close enough for more than the overview. A small map can afford a lower one."""
        if self.board.grid.size <= _SMALL_MAP_HEXES:
            return zoom >= _SMALL_MAP_DRAWN_FROM_ZOOM
        return zoom >= _LARGE_MAP_DRAWN_FROM_ZOOM

    def lettering(self, zoom: float) -> Lettering:
        """The map's names as they are placed at a zoom."""
        zoom = min(zoom, 1)  # Any closer, they are placed alike.
        if zoom not in self._letterings:
            self._letterings[zoom] = Lettering(self.board, zoom)
        return self._letterings[zoom]

    def repaint(self, change: Change) -> None:
        """Bring the picture up to date with an edit."""
        if change.touches("labels"):
            self._letterings.clear()
        if change.touches(*LAYERS):
            self.overview.refresh(change.cells)
            self._standby = _NO_STANDBY
            if len(change.cells) <= _MOST_CELLS_REPAIRED:
                self._queue_repairs(change)
            else:
                # The overview shows until whole chunks are redrawn.
                self._chunks.clear()
                self._epoch += 1
            self.recoloured.emit()
        self.changed.emit()
        self._start_next()

    def _queue_repairs(self, change: Change) -> None:
        """Queue a repair around the cells that an edit has changed in each chunk."""
        margin = max(_REACH[layer] for layer in LAYERS if change.touches(layer))
        reach = math.ceil(margin * self._scale)
        centres = cell_centres(self.board.grid, change.cells)
        keys = (centres // (CHUNK / self._scale)).astype(np.int64)
        for key in np.unique(keys, axis=0):
            in_chunk = centres[(keys == key).all(axis=1)] * self._scale
            left, top = (in_chunk.min(axis=0).astype(int) - reach).tolist()
            right, bottom = (in_chunk.max(axis=0).astype(int) + reach).tolist()
            self._add_repair(QRect(left, top, right - left + 2, bottom - top + 2))
        self._pending_edits.append(change)

    def _add_repair(self, pixels: QRect) -> None:
        for index, waiting in enumerate(self._repairs):
            merged = waiting.united(pixels)
            if waiting.intersects(pixels) and merged.width() * merged.height() <= _LARGEST_REPAIR:
                self._repairs[index] = merged
                return
        self._repairs.append(pixels)

    def paint(self, painter: QPainter, view: QRect, zoom: float, sharpness: float) -> None:
        """Paint a view, given in device pixels of the whole map. The painter's origin is the view's corner."""
        if (zoom, sharpness) != (self._zoom, self._sharpness):
            self._rescale(zoom, sharpness)
        width, height = plane.extent(self.board.grid)
        whole = QRect(0, 0, math.ceil(width * self._scale), math.ceil(height * self._scale))
        shown = view.intersected(whole)
        painter.save()
        painter.translate(-view.topLeft())
        painter.setClipRect(shown)
        if self.is_drawn_at(zoom) and not shown.isEmpty():
            self._paint_chunks(painter, shown)
            self._wanted = _by_urgency(view, whole)
        else:
            self._paint_stand_in(painter, QRegion(shown), _NO_STANDBY)
            self._wanted = []
        painter.restore()
        self._start_next()

    def _paint_chunks(self, painter: QPainter, shown: QRect) -> None:
        missing = QRegion(shown)
        for key in _keys(shown):
            if key in self._chunks:
                self._chunks.move_to_end(key)
                painter.drawImage(_square(key).topLeft(), self._chunks[key])
                missing -= QRegion(_square(key))
        self._paint_stand_in(painter, missing, self._standby)
        painter.scale(self._scale, self._scale)
        for change in self._pending_edits:
            paint_pending_edit(painter, self.board, self.style, change)

    def _paint_stand_in(self, painter: QPainter, region: QRegion, standby: _Standby) -> None:
        """Fill a region that has no chunks with the overview, and over that any chunks of an earlier zoom."""
        if region.isEmpty():
            return
        painter.save()
        painter.setClipRegion(region)
        painter.scale(self._scale, self._scale)
        self.overview.paint(painter)
        shrinkage = standby.scale / self._scale
        if standby.chunks and shrinkage <= _MOST_STANDBY_SHRINKAGE:
            bounds = QRectF(region.boundingRect())
            standby_bounds = QRectF(bounds.topLeft() * shrinkage, bounds.size() * shrinkage)
            painter.scale(1 / standby.scale, 1 / standby.scale)
            for key in _keys(standby_bounds.toRect()):
                if key in standby.chunks:
                    painter.drawImage(_square(key).topLeft(), standby.chunks[key])
        painter.restore()

    def _rescale(self, zoom: float, sharpness: float) -> None:
        # During a quick run of zooms, an older but fuller standby is the better one.
        if len(self._chunks) >= _FEWEST_STANDBY_CHUNKS and not self._repairs:
            self._standby = _Standby(self._scale, dict(self._chunks))
        self._zoom = zoom
        self._sharpness = sharpness
        self._forget_chunks()
        self._epoch += 1

    def _next_key(self) -> Key | None:
        """The most urgent chunk that needs drawing, if any does."""
        for key in self._wanted:
            if key not in self._chunks or key in self._stale:
                return key
        return None

    def _skip_unseen_repairs(self) -> None:
        """Drop repairs from the head of the queue until one would show. Their chunks go too, to be drawn afresh."""
        while self._repairs:
            keys = list(_keys(self._repairs[0]))
            if any(key in self._wanted and key in self._chunks for key in keys):
                return
            del self._repairs[0]
            for key in keys:
                self._chunks.pop(key, None)

    def _start_next(self) -> None:
        """Start the next repair or, if there is none, the next chunk, unless a drawing is under way."""
        if self._job is not None:
            return
        self._skip_unseen_repairs()
        if self._repairs:
            pixels = self._repairs.pop(0)
            # Only the last repair in the queue is sure to complete every edit so far.
            edits_covered = 0 if self._repairs else len(self._pending_edits)
            self._start_drawing(pixels, None, edits_covered)
            return
        self._pending_edits.clear()
        key = self._next_key()
        if key is not None:
            self._stale.discard(key)
            self._start_drawing(_square(key), key, edits_covered=0)

    def _start_drawing(self, pixels: QRect, key: Key | None, edits_covered: int) -> None:
        drawing = Drawing(self.board, self.style, pixels, self._zoom, self._sharpness)
        job = _Job(drawing, key, edits_covered, self._epoch)
        self._job = job
        draw_soon(drawing).add_done_callback(lambda future: self._finished.emit(job, future))

    def _chunks_under(self, pixels: QRect) -> set[Key]:
        return {key for key in _keys(pixels) if key in self._chunks}

    def _keep_chunk(self, key: Key, image: QImage) -> None:
        self._chunks[key] = image
        while len(self._chunks) > max(_MOST_CHUNKS, 2 * len(self._wanted)):
            self._chunks.popitem(last=False)

    def _apply_repair(self, pixels: QRect, image: QImage) -> None:
        for key in self._chunks_under(pixels):
            with QPainter(self._chunks[key]) as painter:
                painter.drawImage(pixels.topLeft() - _square(key).topLeft(), image)

    def _take_drawing(self, job: _Job, future: "Future[QImage]") -> None:
        self._job = None
        image = future.result()
        if job.epoch != self._epoch:
            self._stale |= self._chunks_under(job.drawing.pixels)
        elif job.key is not None:
            self._keep_chunk(job.key, image)
        else:
            self._apply_repair(job.drawing.pixels, image)
            del self._pending_edits[: job.edits_covered]
        self._start_next()
        if self._job is None:
            self._standby = _NO_STANDBY
        self.changed.emit()


def _by_urgency(view: QRect, whole: QRect) -> list[Key]:
    """The chunks of a map that are in a view, from its middle outwards, and then those just beyond it."""
    shown = view.intersected(whole)
    on_screen = set(_keys(shown))
    margin = CHUNK // 2
    nearby = shown.adjusted(-margin, -margin, margin, margin).intersected(whole)

    def urgency(key: Key) -> tuple[bool, int]:
        from_middle = _square(key).center() - view.center()
        return key not in on_screen, from_middle.manhattanLength()

    return sorted(_keys(nearby), key=urgency)
