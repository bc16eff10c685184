"""The whole map in small, with the view marked on it. Click or drag to go there."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.grid import plane
from studio.render.backdrop import Backdrop
from studio.render.ink import pen, tint
from studio.render.patch import Box
from studio.render.pieces import Pieces
from studio.widgets.camera import Camera


class Minimap(QWidget):
    def __init__(self, backdrop: Backdrop, camera: Camera, pieces: Callable[[], Pieces | None]) -> None:
        super().__init__()
        self._backdrop, self._camera, self._pieces = backdrop, camera, pieces
        self._image = QImage()
        self._later = QTimer(self, singleShot=True, interval=120)
        self._later.timeout.connect(self._forget)
        self.setMinimumHeight(110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        backdrop.recoloured.connect(self.refresh)
        camera.moved.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(260, 170)

    def refresh(self) -> None:
        if not self._later.isActive():
            self._later.start()

    def _forget(self) -> None:
        self._image = QImage()
        self.update()

    def _placing(self) -> tuple[QRectF, float]:
        """Where the map goes, and at what scale."""
        width, height = plane.extent(self._backdrop.board.grid)
        scale = max(min((self.width() - 16) / width, (self.height() - 16) / height), 1e-6)
        place = QRectF(QPointF(), QSizeF(width, height) * scale)
        place.moveCenter(QRectF(self.rect()).center())
        return place, scale

    def paintEvent(self, event: QPaintEvent) -> None:
        (place, scale), sharpness = self._placing(), self.devicePixelRatioF()
        size = (place.size() * sharpness).toSize().expandedTo(QSize(1, 1))
        if self._image.size() != size:
            smooth = Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
            self._image = self._backdrop.overview.image.scaled(size, *smooth).copy()
            if pieces := self._pieces():
                with QPainter(self._image) as painter:
                    painter.scale(scale * sharpness, scale * sharpness)
                    pieces.paint_dots(painter, Box(0, 0, *plane.extent(pieces.grid)), 3 * sharpness)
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
