"""The map on screen. It pans and zooms, and hands every other gesture to a tool."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QEnterEvent,
    QFocusEvent,
    QHideEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QWidget

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.words import distance, round_length
from studio.render.ink import pen, polyline, tint
from studio.render.patch import Box
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.dialogs import reporting
from studio.widgets.dragging import opened
from studio.widgets.key_pointer import ARROWS, HELP, KeyPointer
from studio.widgets.theme import COLOURS

Overlay = Callable[[QPainter, Box], None]
"""Paints on the plane, given the part that is in view."""

_LEAST_SCROLL = 20
_EDGE = 18


@dataclass(frozen=True)
class Pointer:
    x: float
    y: float
    at: Hex
    """It may be off the map."""
    on_map: bool
    shift: bool = False
    control: bool = False


class Tool:
    """Turns gestures into edits. `cancel` may come at any moment, and must leave nothing half done."""

    hint = ""

    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def hover(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)

    def right_click(self, pointer: Pointer) -> None: ...

    def confirm(self) -> None:
        """Enter was pressed."""

    def escape(self) -> None:
        """Escape was pressed with no button down."""
        self.cancel()

    def cancel(self) -> None: ...

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        """Show what a click, or letting go, would do."""

    def caption(self, pointer: Pointer) -> str:
        """Words to show beside the pointer."""
        return ""


class MapCanvas(QWidget):
    pointed = Signal(object)
    """The hex under the pointer, or None."""
    clicked = Signal(object)
    """The `Pointer`, when the left button goes down."""
    escaped = Signal()
    carried = Signal(object, object)
    """Something has been dragged in from a panel: its contents, and the `Pointer` once it is dropped."""

    def __init__(self, terrain_cache: TerrainCache, camera: Camera) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.terrain_cache = terrain_cache
        self.camera = camera
        self.overlays: list[Overlay] = []
        self.tool = Tool()
        self.pointer: Pointer | None = None
        self._position = QPointF()
        self._pressed = self._space = False
        self._panning: QPointF | None = None
        self._wheel = 0
        self._frame = QImage()
        self._edge_watch = QTimer(self, interval=16)
        self._edge_watch.timeout.connect(self._scroll_from_edge)
        self.setMinimumSize(240, 180)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("The map")
        self.setAccessibleDescription(HELP)
        KeyPointer(self, self._step_pointer)
        terrain_cache.changed.connect(self.update)
        camera.moved.connect(self.update)

    def use(self, tool: Tool) -> None:
        self.interrupt()
        self.tool = tool

    def interrupt(self) -> None:
        """Abandon any gesture. The button must be pressed again to start another."""
        self._pressed = False
        self.tool.cancel()
        self.update()

    def scroll_at_edges(self, on: bool) -> None:
        """Whether the map slides for as long as the pointer rests at an edge."""
        self._edge_watch.start() if on else self._edge_watch.stop()

    def _scroll_from_edge(self) -> None:
        spans = (self._position.x(), self.width()), (self._position.y(), self.height())
        dx, dy = ((place > size - _EDGE) - (place < _EDGE) for place, size in spans)
        if self.pointer and (dx or dy):
            self.camera.pan(12 * dx, 12 * dy)

    def to_screen(self, x: float, y: float) -> QPointF:
        view = self.camera.view(self.size())
        return QPointF(x - view.left, y - view.top) * self.camera.zoom

    def pointer_at(self, position: QPointF, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> Pointer:
        view = self.camera.view(self.size())
        grid = self.terrain_cache.board.grid
        x, y = view.left + position.x() / self.camera.zoom, view.top + position.y() / self.camera.zoom
        at = plane.hex_at(grid, x, y)
        modifier = Qt.KeyboardModifier
        return Pointer(x, y, at, at in grid, bool(keys & modifier.ShiftModifier), bool(keys & modifier.ControlModifier))

    def track(self, position: QPointF, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> Pointer:
        before = self.pointer
        self._position = position
        self.pointer = pointer = self.pointer_at(position, keys)
        if before is None or before.at != pointer.at:
            self.pointed.emit(pointer.at if pointer.on_map else None)
        self.update()
        return pointer

    def _step_pointer(self, across: int, down: int) -> QPointF:
        grid = self.terrain_cache.board.grid
        start = (self.pointer or self.pointer_at(self.rect().center().toPointF())).at
        at = Hex(min(max(start.col + across, 0), grid.columns - 1), min(max(start.row + down, 0), grid.rows - 1))
        if not self.rect().toRectF().contains(self.to_screen(*plane.centre(grid, at))):
            self.camera.reveal(at)
        return self.to_screen(*plane.centre(grid, at))

    def _hand_over(self, gesture: Callable[[Pointer], None], event: QMouseEvent) -> None:
        with reporting(self):
            gesture(self.track(event.position(), event.modifiers()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton or (left and self._space):
            self._panning = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif left:
            self._pressed = True
            twice = event.type() == QEvent.Type.MouseButtonDblClick
            self._hand_over(self.tool.double_click if twice else self.tool.press, event)
            self.clicked.emit(self.pointer_at(event.position()))
        elif self._pressed:
            self.interrupt()
        elif event.button() == Qt.MouseButton.RightButton:
            self._hand_over(self.tool.right_click, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panning is not None:
            step = self._panning - event.position()
            self._panning = event.position()
            self.camera.pan(step.x(), step.y())
        else:
            self._hand_over(self.tool.drag if self._pressed else self.tool.hover, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._panning is not None:
            self._panning = None
            self._hold_space(self._space)
        if self._pressed and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = False
            self._hand_over(self.tool.release, event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if content := opened(event.mimeData()):
            event.acceptProposedAction()
            self.carried.emit(content, None)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.track(event.position())

    def dropEvent(self, event: QDropEvent) -> None:
        self.carried.emit(opened(event.mimeData()), self.track(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls, sideways with Shift, and with Ctrl zooms at the pointer."""
        pointer = self.pointer_at(event.position(), event.modifiers())
        turn = event.angleDelta()
        if pointer.control:
            self._wheel += turn.y()
            while abs(self._wheel) >= 120:
                self.camera.step(self._wheel > 0, (pointer.x, pointer.y))
                self._wheel -= int(math.copysign(120, self._wheel))
        else:
            step = turn if event.pixelDelta().isNull() else event.pixelDelta()
            step = step.transposed() if pointer.shift and not step.x() else step
            self.camera.pan(-step.x(), -step.y())
        self.track(event.position(), event.modifiers())

    def _hold_space(self, held: bool) -> None:
        self._space = held
        self.setCursor(Qt.CursorShape.OpenHandCursor if held else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Space:
            self._hold_space(True)
        elif key in ARROWS:
            by_hex = (pitch * self.camera.zoom for pitch in plane.pitch(self.camera.grid))
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            across, down = (self.width(), self.height()) if shifted else (max(step, _LEAST_SCROLL) for step in by_hex)
            self.camera.pan(across * ARROWS[key][0], down * ARROWS[key][1])
        elif key == Qt.Key.Key_Escape:
            if self._pressed:
                self.interrupt()
            else:
                self.tool.escape()
                self.escaped.emit()
            event.ignore()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            with reporting(self):
                self.tool.confirm()
        else:
            event.ignore()
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def enterEvent(self, event: QEnterEvent) -> None:
        """Take the keyboard, unless something is being typed."""
        if not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit | QAbstractSpinBox):
            self.setFocus()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit(None)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.interrupt()
        self._frame = QImage()

    def showEvent(self, event: QShowEvent) -> None:
        self.camera.size = self.size()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self.camera.size = self.size()
            self.camera.moved.emit()

    def _paint_plane(self, painter: QPainter, sharpness: float) -> None:
        camera = self.camera
        terrain_cache = self.terrain_cache
        view = camera.view(self.size())
        scale = camera.zoom * sharpness
        pixels = QRect(QPoint(round(view.left * scale), round(view.top * scale)), self.size() * sharpness)
        painter.fillRect(QRect(QPoint(), pixels.size()), COLOURS["desk"])
        terrain_cache.paint(painter, pixels, camera.zoom, sharpness)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-pixels.topLeft())
        painter.scale(scale, scale)
        if "labels" not in terrain_cache.style.hidden:
            terrain_cache.lettering(camera.zoom).paint(
                painter, terrain_cache.style.tileset.colours, view, "villages" not in terrain_cache.style.hidden
            )
        for overlay in self.overlays:
            overlay(painter, view)
        self.tool.paint(painter, view, self.pointer if self._panning is None else None)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The plane is painted in device pixels. On a sharp screen, that takes an image of its own."""
        if self.pointer:  # the map may have moved, or been replaced, under a pointer that has not
            keys = self.pointer
            self.pointer = replace(self.pointer_at(self._position), shift=keys.shift, control=keys.control)
        sharpness = self.devicePixelRatioF()
        if sharpness != 1:
            if self._frame.size() != self.size() * sharpness:
                self._frame = QImage(self.size() * sharpness, QImage.Format.Format_RGB32)
            self._frame.setDevicePixelRatio(1)
        with QPainter(self if sharpness == 1 else self._frame) as painter:
            self._paint_plane(painter, sharpness)
        with QPainter(self) as painter:
            if sharpness != 1:
                self._frame.setDevicePixelRatio(sharpness)
                painter.drawImage(0, 0, self._frame)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_scale(painter)
            if self.pointer and self._panning is None and (caption := self.tool.caption(self.pointer)):
                self._paint_caption(painter, caption)

    def _plate(self, painter: QPainter, plate: QRectF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint("#1b1e23", 0.85))
        painter.drawRoundedRect(plate, 4, 4)
        painter.setPen(pen("#f2f4f7", 1.4))

    def _paint_scale(self, painter: QPainter) -> None:
        per_pixel = max(self.terrain_cache.board.survey.hex_metres, 1) / plane.FLAT_TO_FLAT / self.camera.zoom
        metres = round_length(150 * per_pixel)
        text = distance(metres)
        length = metres / per_pixel
        y = self.height() - 22
        self._plate(painter, QRectF(10, y - 13, length + 30 + self.fontMetrics().horizontalAdvance(text), 26))
        painter.strokePath(
            polyline((20, y - 4), (20, y + 3), (20 + length, y + 3), (20 + length, y - 4)), painter.pen()
        )
        painter.drawText(QPointF(length + 29, y + 5), text)

    def _paint_caption(self, painter: QPainter, caption: str) -> None:
        plate = QRectF(self.fontMetrics().boundingRect(QRect(0, 0, 420, 0), Qt.TextFlag.TextWordWrap, caption))
        plate = plate.adjusted(0, 0, 18, 10)
        x, y = min(self._position.x() + 18, self.width() - plate.width() - 4), self._position.y() + 24
        plate.moveTo(x, y if y + plate.height() < self.height() else y - plate.height() - 44)
        self._plate(painter, plate)
        painter.drawText(plate.adjusted(8, 5, -8, 0), Qt.TextFlag.TextWordWrap, caption)
