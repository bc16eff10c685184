"""The whole map in small, with the view marked on it. Click or drag to go there."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.grid import plane
from studio.render.ink import pen, tint
from studio.render.patch import Box
from studio.render.pieces import Pieces
from studio.render.terrain_cache import TerrainCache
from studio.render.thumbnails import MOST_DRAWN, thumbnail
from studio.widgets.background import in_background
from studio.widgets.camera import Camera


class Minimap(QWidget):
    _drawn = Signal(object)

    def __init__(self, terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces | None]) -> None:
        super().__init__()
        self._terrain_cache = terrain_cache
        self._camera = camera
        self._pieces = pieces
        self.paint_more: Callable[[QPainter, Box], None] = lambda painter, view: None
        self._land = self._image = QImage()
        self._later = QTimer(self, singleShot=True, interval=400)
        self._later.timeout.connect(self._redraw)
        self._drawn.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._job: Future[QImage] | None = None
        self.setMinimumHeight(110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        terrain_cache.recoloured.connect(self.refresh)
        camera.moved.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(260, 170)

    def refresh(self) -> None:
        """Redraw the land, once the brush has paused."""
        self._later.start()

    def _redraw(self) -> None:
        """A small map is drawn properly, on another thread. For a large one the overview is detail enough."""
        terrain_cache = self._terrain_cache
        sharpness = self.devicePixelRatioF()
        if not self.isVisible():
            return
        size = (self._placing()[0].size() * sharpness).toSize().expandedTo(QSize(1, 1))
        if terrain_cache.board.grid.size <= MOST_DRAWN:
            board = terrain_cache.board.copy()
            style = terrain_cache.style
            self._job = in_background(lambda: thumbnail(board, style, size, names=False))
            self._job.add_done_callback(self._drawn.emit)
        else:
            self._job = None
            self._show(
                terrain_cache.overview.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation).copy()
            )

    def _take(self, job: "Future[QImage]") -> None:
        if job is self._job:
            self._show(job.result())

    def _show(self, land: QImage) -> None:
        self._land = land
        self.refresh_pieces()

    def refresh_pieces(self) -> None:
        self._image = image = self._land.copy()
        if not image.isNull():
            width, height = plane.extent(self._terrain_cache.board.grid)
            with QPainter(image) as painter:
                painter.scale(image.width() / width, image.width() / width)
                self.paint_more(painter, Box(0, 0, width, height))
                if pieces := self._pieces():
                    pieces.paint_dots(painter, Box(0, 0, width, height), 3 * self.devicePixelRatioF())
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _placing(self) -> tuple[QRectF, float]:
        """Where the map goes, and at what scale."""
        width, height = plane.extent(self._terrain_cache.board.grid)
        scale = max(min((self.width() - 16) / width, (self.height() - 16) / height), 1e-6)
        place = QRectF(QPointF(), QSizeF(width, height) * scale)
        place.moveCenter(QRectF(self.rect()).center())
        return place, scale

    def paintEvent(self, event: QPaintEvent) -> None:
        place, scale = self._placing()
        left, top, right, bottom = (edge * scale for edge in self._camera.view(self._camera.size))
        with QPainter(self) as painter:
            painter.drawImage(place, self._image)
            painter.setBrush(tint("#ffffff", 0.14))
            painter.setPen(pen("#f0b93a", 1.6))
            painter.drawRect(QRectF(left, top, right - left, bottom - top).translated(place.topLeft()) & place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, scale = self._placing()
        point = (event.position() - place.topLeft()) / scale
        self._camera.look_at(point.x(), point.y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
