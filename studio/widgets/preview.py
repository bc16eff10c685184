"""A picture of a map that is made again, on another thread, whenever the choices for it change."""

from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures import wait as wait_on
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.formats.account import ImportedMap
from engine.model.limits import BadInput
from engine.templates.tilesets import Tilesets
from studio.render.patch import Style
from studio.render.thumbnails import close_up, thumbnail
from studio.widgets.background import Cancelled, in_background
from studio.widgets.dialogs import wait_for
from studio.widgets.theme import COLOURS

Progress = Callable[[float], None]


class Picture(QWidget):
    """An image, shrunk to fit, or some words in its place."""

    def __init__(self, margin: int = 0) -> None:
        super().__init__()
        self.image = QImage()
        self.words = "Drawing…"
        self._fitted = QImage()
        self._margin = margin
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_image(self, image: QImage, words: str = "Drawing…") -> None:
        self.image = image
        self.words = words
        self._fitted = QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(self._margin, self._margin, -self._margin, -self._margin)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), COLOURS["desk"])
            if self.image.isNull():
                painter.drawText(
                    room.adjusted(30, 0, -30, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.words
                )
                return
            size = self.image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            if self._fitted.size() != size * self.devicePixelRatioF():
                self._fitted = self.image.scaled(
                    size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
                )
            place = QRectF(0, 0, size.width(), size.height())
            place.moveCenter(self.rect().center().toPointF())
            painter.drawImage(place.toRect(), self._fitted)


class Magnifiable(Picture):
    """While the button is held, it shows the part under the pointer at full size."""

    _held: QPointF | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._held = event.position() if event.buttons() else None
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._held is None or self.image.isNull():
            super().paintEvent(event)
            return
        gain = self.image.width() / self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio).width()
        under = (self._held - self.rect().center().toPointF()) * gain + self.image.rect().center().toPointF()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), COLOURS["desk"])
            painter.drawImage(self._held - under, self.image)


@dataclass
class _Job:
    make: Callable[[Progress], ImportedMap]
    future: "Future[tuple[ImportedMap, QImage]] | None" = None
    done: float = 0
    dropped: bool = False

    def report(self, done: float) -> None:
        self.done = done
        if self.dropped:
            raise Cancelled


class MapPreview(Picture):
    """It makes one map at a time. One that has been overtaken gives up at its next report of progress."""

    changed = Signal()

    def __init__(self, tilesets: Tilesets, least: QSize) -> None:
        super().__init__()
        self.setMinimumSize(least)
        self.setAccessibleName("Preview")
        self.setToolTip("Click to look closer, and again to see it all.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._tilesets = tilesets
        self._close: tuple[float, float] | None = None
        self._wanted: _Job | None = None
        self._running: _Job | None = None
        self.made: ImportedMap | None = None
        """The map that is wanted, once it is shown."""
        self.refusal = ""
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._follow)

    @property
    def progress(self) -> float | None:
        """None unless a map is being made."""
        return self._wanted.done if self._wanted and self._timer.isActive() else None

    def want(self, make: Callable[[Progress], ImportedMap] | None) -> None:
        if self._wanted:
            self._wanted.dropped = True
        self._wanted = _Job(make) if make else None
        self.made = None
        self.refusal = ""
        self._timer.start() if make else self._timer.stop()
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if made := self.made:
            shown = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            offset = event.position() - self.rect().center().toPointF()
            self._close = None if self._close else (0.5 + offset.x() / shown.width(), 0.5 + offset.y() / shown.height())
            self.want(lambda _: made)

    def _start(self, job: _Job) -> "Future[tuple[ImportedMap, QImage]]":
        tilesets = self._tilesets
        size = self.size().expandedTo(self.minimumSize())
        sharpness = self.devicePixelRatioF()
        close = self._close

        def work() -> tuple[ImportedMap, QImage]:
            made = job.make(job.report)
            board = made.board
            style = Style(tilesets.of(board))
            image = (
                close_up(board, style, size, close, sharpness) if close else thumbnail(board, style, size, sharpness)
            )
            return made, image

        self._running = job
        job.future = job.future or in_background(work)
        return job.future

    def _follow(self) -> None:
        busy = self._running and self._running.future and not self._running.future.done()
        if self._wanted and not busy and (future := self._start(self._wanted)).done():
            self._timer.stop()
            try:
                self.made, image = future.result()
                self.show_image(image)
            except BadInput as failure:
                self.refusal = str(failure)
                self.show_image(QImage(), self.refusal)
        self.changed.emit()

    def result(self, parent: QWidget, doing: str) -> ImportedMap:
        """The map that is wanted, once it is ready. Raises `Cancelled` or `BadInput`."""
        job = self._wanted
        assert job
        self._timer.stop()
        future = self._start(job)

        def wait(progress: Progress) -> ImportedMap:
            try:
                while not wait_on([future], 0.05).done:
                    progress(job.done)
            finally:
                job.dropped = True
            return future.result()[0]

        return wait_for(parent, doing, wait)
