"""A picture of a map that is made again, on another thread, whenever the choices for it change."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.formats.account import ImportedMap
from engine.model.limits import BadInput
from engine.templates.tilesets import Tilesets
from studio.publish.drawing import Progress, ignore_progress
from studio.render.patch import Style
from studio.render.thumbnails import close_up, thumbnail
from studio.widgets.background import BackgroundJob
from studio.widgets.dialogs import wait_for
from studio.widgets.theme import COLOURS

_DELAY_MS = 30
"""A map is started this long after it is wanted, so that its dialog is laid out and a run of changes makes one map."""
_TEXT_INSET = 30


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

    def _size_within(self, room: QSize) -> QSize:
        return self.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(self._margin, self._margin, -self._margin, -self._margin)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), COLOURS["desk"])
            if self.image.isNull():
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room.adjusted(_TEXT_INSET, 0, -_TEXT_INSET, 0), flags, self.words)
            else:
                self._paint_image(painter, room)

    def _paint_image(self, painter: QPainter, room: QRect) -> None:
        size = self._size_within(room.size())
        device_size = size * self.devicePixelRatioF()
        if self._fitted.size() != device_size:
            self._fitted = self.image.scaled(device_size, mode=Qt.TransformationMode.SmoothTransformation)
        place = QRectF(0, 0, size.width(), size.height())
        place.moveCenter(self.rect().center().toPointF())
        painter.drawImage(place.toRect(), self._fitted)


class Magnifiable(Picture):
    """A picture that, while the button is held, shows the part under the pointer at full size."""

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
        magnification = self.image.width() / self._size_within(self.size()).width()
        from_middle = self._held - self.rect().center().toPointF()
        in_image = self.image.rect().center().toPointF() + from_middle * magnification
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), COLOURS["desk"])
            painter.drawImage(self._held - in_image, self.image)


class _MapRequest:
    """A map that is wanted. It is made once, by the first thread to ask for it, and any other waits for that."""

    def __init__(self, make: Callable[[Progress], ImportedMap]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._outcome: Future[ImportedMap] = Future()
        self.done = 0.0
        self.watcher: Progress = ignore_progress
        """Who is told of progress, and may cancel. It can be changed while the map is being made."""

    def _report(self, done: float) -> None:
        self.done = done
        self.watcher(done)

    def get(self) -> ImportedMap:
        with self._lock:
            if not self._outcome.done():
                try:
                    self._outcome.set_result(self._make(self._report))
                except Exception as failure:
                    self._outcome.set_exception(failure)
        return self._outcome.result()


class MapPreview(Picture):
    """Makes and shows one map at a time. One that has been overtaken gives up at its next report of progress."""

    changed = Signal()
    """Another map is wanted, or there is news of it."""
    _progressed = Signal()

    def __init__(self, tilesets: Tilesets, least: QSize) -> None:
        super().__init__()
        self.setMinimumSize(least)
        self.setAccessibleName("Preview")
        self.setToolTip("Click to look closer, and again to see it all.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._tilesets = tilesets
        self._close_up_at: tuple[float, float] | None = None
        """The point that is looked at closely, as shares of the map's width and height."""
        self._request: _MapRequest | None = None
        self._announced_percent = 0
        self.made: ImportedMap | None = None
        """The map that is wanted, once it is shown."""
        self.refusal = ""
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._delay.timeout.connect(self._start)
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._show_outcome)
        self._progressed.connect(self.changed, Qt.ConnectionType.QueuedConnection)

    @property
    def progress(self) -> float | None:
        """The share of the map that has been made, or None unless one is being made."""
        if self._request and (self._delay.isActive() or self._job.is_busy):
            return self._request.done
        return None

    def want(self, make: Callable[[Progress], ImportedMap] | None) -> None:
        """Give up any map that is being made, and start on another, or on none."""
        self._job.drop()
        self._delay.stop()
        self._request = None
        self.made = None
        self.refusal = ""
        if make:
            self._request = _MapRequest(make)
            self._request.watcher = self._watch
            self._delay.start()
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        made = self.made
        if not made:
            return
        if self._close_up_at:
            self._close_up_at = None
        else:
            shown = self._size_within(self.size())
            from_middle = event.position() - self.rect().center().toPointF()
            self._close_up_at = (0.5 + from_middle.x() / shown.width(), 0.5 + from_middle.y() / shown.height())
        self.want(lambda _: made)

    def _watch(self, done: float) -> None:
        """Follow the work, on its own thread. It may report very often, so only a new percentage is announced."""
        self._job.give_up_if_stale()
        percent = round(done * 100)
        if percent != self._announced_percent:
            self._announced_percent = percent
            self._progressed.emit()

    def _start(self) -> None:
        request = self._request
        assert request
        tilesets = self._tilesets
        size = self.size().expandedTo(self.minimumSize())
        sharpness = self.devicePixelRatioF()
        close_up_at = self._close_up_at

        def make_and_draw() -> tuple[ImportedMap, QImage]:
            made = request.get()
            style = Style(tilesets.of(made.board))
            if close_up_at:
                return made, close_up(made.board, style, size, close_up_at, sharpness)
            return made, thumbnail(made.board, style, size, sharpness)

        self._announced_percent = 0
        self._job.start(make_and_draw)

    def _show_outcome(self, future: "Future[tuple[ImportedMap, QImage]]") -> None:
        if self._request is None:  # `result` has taken it over.
            return
        try:
            self.made, image = future.result()
        except BadInput as failure:
            self.refusal = str(failure)
            self.show_image(QImage(), self.refusal)
        else:
            self.show_image(image)
        self.changed.emit()

    def result(self, parent: QWidget, doing: str) -> ImportedMap:
        """The map that is wanted, for when the dialog has closed. Raises `Cancelled` or `BadInput`.

        If it is still being made, the work goes on behind a progress dialog, rather than starting again.
        """
        request = self._request
        assert request
        self._request = None
        self._delay.stop()
        request.watcher = ignore_progress  # This widget may be deleted during the wait.

        def finish(progress: Progress) -> ImportedMap:
            request.watcher = progress
            progress(request.done)
            return request.get()

        return wait_for(parent, doing, finish)
