"""The whole map in small, with the view marked on it. Click or drag to go there."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple, Protocol

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.grid import plane
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box
from studio.render.pieces import Pieces
from studio.render.terrain_cache import TerrainCache
from studio.render.thumbnails import MOST_DRAWN, thumbnail
from studio.widgets.background import BackgroundJob
from studio.widgets.camera import Camera

_PAUSE_MS = 400
_MARGIN = 8
_DOT_PIXELS = 3
_LEAST_SCALE = 1e-6
"""The scale is divided by, even in a widget that has been squeezed to nothing."""


class MinimapLayer(Protocol):
    """Something to draw over a minimap's land, and under its pieces."""

    def paint_on_minimap(self, painter: QPainter, box: Box) -> None:
        """The painter works in the map's own coordinates, and `box` is the whole map."""


class _Placement(NamedTuple):
    """Where the map goes in the widget, and at what scale."""

    rect: QRectF
    scale: float


class Minimap(QWidget):
    """Shows the land, a dot for each stack, and a frame round what the camera sees."""

    def __init__(self, terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces | None]) -> None:
        super().__init__()
        self._terrain_cache = terrain_cache
        self._camera = camera
        self._pieces = pieces
        self.extra_layer: MinimapLayer | None = None
        self._land = QImage()
        self._land_with_pieces = QImage()
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._redraw_land)
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._take_thumbnail)
        self.setMinimumHeight(110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        terrain_cache.recoloured.connect(self.refresh)
        camera.moved.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(260, 170)

    def refresh(self) -> None:
        """Redraw the land, once the brush has paused."""
        self._timer.start()

    def refresh_pieces(self) -> None:
        """Redraw all that lies on the land, at once."""
        image = self._land.copy()
        if not image.isNull():
            width, height = plane.extent(self._terrain_cache.board.grid)
            whole_map = Box(0, 0, width, height)
            scale = image.width() / width
            with QPainter(image) as painter:
                painter.scale(scale, scale)
                if self.extra_layer:
                    self.extra_layer.paint_on_minimap(painter, whole_map)
                if pieces := self._pieces():
                    pieces.paint_dots(painter, whole_map, _DOT_PIXELS * self.devicePixelRatioF())
        self._land_with_pieces = image
        self.update()

    def _redraw_land(self) -> None:
        """Draw a small map properly, on another thread. For a large one the terrain's overview is detail enough."""
        if not self.isVisible():
            return
        terrain_cache = self._terrain_cache
        pixels = self._placement().rect.size() * self.devicePixelRatioF()
        size = pixels.toSize().expandedTo(QSize(1, 1))
        if terrain_cache.board.grid.size <= MOST_DRAWN:
            self._job.start(partial(thumbnail, terrain_cache.board.copy(), terrain_cache.style, size, names=False))
        else:
            self._job.drop()
            scaled = terrain_cache.overview.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            # At its own size the image would share the overview's memory.
            self._show_land(scaled.copy())

    def _take_thumbnail(self, future: "Future[QImage]") -> None:
        self._show_land(future.result())

    def _show_land(self, land: QImage) -> None:
        self._land = land
        self.refresh_pieces()

    def _placement(self) -> _Placement:
        width, height = plane.extent(self._terrain_cache.board.grid)
        scale_to_fit = min((self.width() - 2 * _MARGIN) / width, (self.height() - 2 * _MARGIN) / height)
        scale = max(scale_to_fit, _LEAST_SCALE)
        rect = QRectF(QPointF(), QSizeF(width, height) * scale)
        rect.moveCenter(QRectF(self.rect()).center())
        return _Placement(rect, scale)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        rect, scale = self._placement()
        left, top, right, bottom = self._camera.view(self._camera.size)
        in_view = QRectF(QPointF(left, top) * scale, QPointF(right, bottom) * scale).translated(rect.topLeft())
        with QPainter(self) as painter:
            painter.drawImage(rect, self._land_with_pieces)
            painter.setBrush(with_opacity("#ffffff", 0.14))
            painter.setPen(pen("#f0b93a", 1.6))
            painter.drawRect(in_view.intersected(rect))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        rect, scale = self._placement()
        point = (event.position() - rect.topLeft()) / scale
        self._camera.look_at(point.x(), point.y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
