"""The map on screen. It pans and zooms, and hands every other gesture to a tool."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, QTimer, Signal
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
from studio.render.patch import Box
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.canvas_plates import paint_pointer_caption, paint_scale_bar
from studio.widgets.dialogs import reporting_errors
from studio.widgets.dragging import from_mime_data
from studio.widgets.key_pointer import ARROWS, ENTER_KEYS, HELP, KeyPointer
from studio.widgets.theme import COLOURS

Overlay = Callable[[QPainter, Box], None]
"""Paints on the plane, given the part that is in view."""

_LEAST_KEY_SCROLL = 20
_EDGE_WIDTH = 18
_EDGE_SCROLL = 12
_EDGE_SCROLL_MS = 16
"""While the pointer rests that near to an edge, the map slides by so many pixels this often."""
_WHEEL_NOTCH = 120


@dataclass(frozen=True)
class Pointer:
    """Where the pointer is on the plane, and which keys are held."""

    x: float
    y: float
    at: Hex
    """The hex under it, which may be off the map."""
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


def _edge_direction(position: float, length: int) -> int:
    """-1 if a position is at the near edge of a length, 1 if it is at the far edge, and otherwise 0."""
    if position < _EDGE_WIDTH:
        return -1
    return 1 if position > length - _EDGE_WIDTH else 0


class MapCanvas(QWidget):
    """Shows a map's terrain and names, then its overlays, and on top whatever its tool paints."""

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
        self._pressed = False
        self._space_held = False
        self._panning_from: QPointF | None = None
        self._wheel_turn = 0
        """How far the wheel has turned towards the next step of zoom."""
        self._frame = QImage()
        self._edge_timer = QTimer(self, interval=_EDGE_SCROLL_MS)
        self._edge_timer.timeout.connect(self._scroll_from_edge)
        self.setMinimumSize(240, 180)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("The map")
        self.setAccessibleDescription(HELP)
        KeyPointer(self, self._step_pointer)
        terrain_cache.changed.connect(self.update)
        camera.moved.connect(self.update)

    def use(self, tool: Tool) -> None:
        """Change to another tool, abandoning any gesture."""
        self.interrupt()
        self.tool = tool

    def interrupt(self) -> None:
        """Abandon any gesture. The button must be pressed again to start another."""
        self._pressed = False
        self.tool.cancel()
        self.update()

    def scroll_at_edges(self, on: bool) -> None:
        """Say whether the map is to slide for as long as the pointer rests at an edge."""
        if on:
            self._edge_timer.start()
        else:
            self._edge_timer.stop()

    def _scroll_from_edge(self) -> None:
        dx = _edge_direction(self._position.x(), self.width())
        dy = _edge_direction(self._position.y(), self.height())
        if self.pointer and (dx or dy):
            self.camera.pan(_EDGE_SCROLL * dx, _EDGE_SCROLL * dy)

    def to_screen(self, x: float, y: float) -> QPointF:
        """Where on the canvas a point of the plane is."""
        view = self.camera.view(self.size())
        return QPointF(x - view.left, y - view.top) * self.camera.zoom

    def pointer_at(self, position: QPointF, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> Pointer:
        """The `Pointer` for a position on the canvas."""
        view = self.camera.view(self.size())
        grid = self.terrain_cache.board.grid
        x = view.left + position.x() / self.camera.zoom
        y = view.top + position.y() / self.camera.zoom
        at = plane.hex_at(grid, x, y)
        shift = bool(keys & Qt.KeyboardModifier.ShiftModifier)
        control = bool(keys & Qt.KeyboardModifier.ControlModifier)
        return Pointer(x, y, at, at in grid, shift, control)

    def track(self, position: QPointF, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> Pointer:
        """Note that the pointer has moved to a position, and announce the hex there if it is a new one."""
        before = self.pointer
        self._position = position
        pointer = self.pointer_at(position, keys)
        self.pointer = pointer
        if before is None or before.at != pointer.at:
            self.pointed.emit(pointer.at if pointer.on_map else None)
        self.update()
        return pointer

    def _step_pointer(self, across: int, down: int) -> QPointF:
        """Bring into view the hex that is some columns and rows from the pointer's, and return its position."""
        grid = self.terrain_cache.board.grid
        pointer = self.pointer or self.pointer_at(self.rect().center().toPointF())
        col = min(max(pointer.at.col + across, 0), grid.columns - 1)
        row = min(max(pointer.at.row + down, 0), grid.rows - 1)
        at = Hex(col, row)
        if not self.rect().toRectF().contains(self.to_screen(*plane.centre(grid, at))):
            self.camera.reveal(at)
        return self.to_screen(*plane.centre(grid, at))

    def _pass_to_tool(self, gesture: Callable[[Pointer], None], event: QMouseEvent) -> None:
        with reporting_errors(self):
            gesture(self.track(event.position(), event.modifiers()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton or (is_left and self._space_held):
            self._panning_from = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif is_left:
            self._pressed = True
            is_double = event.type() == QEvent.Type.MouseButtonDblClick
            self._pass_to_tool(self.tool.double_click if is_double else self.tool.press, event)
            self.clicked.emit(self.pointer_at(event.position()))
        elif self._pressed:
            self.interrupt()
        elif event.button() == Qt.MouseButton.RightButton:
            self._pass_to_tool(self.tool.right_click, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panning_from is not None:
            step = self._panning_from - event.position()
            self._panning_from = event.position()
            self.camera.pan(step.x(), step.y())
        else:
            self._pass_to_tool(self.tool.drag if self._pressed else self.tool.hover, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._panning_from is not None:
            self._panning_from = None
            self._hold_space(self._space_held)
        if self._pressed and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = False
            self._pass_to_tool(self.tool.release, event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if content := from_mime_data(event.mimeData()):
            event.acceptProposedAction()
            self.carried.emit(content, None)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.track(event.position())

    def dropEvent(self, event: QDropEvent) -> None:
        self.carried.emit(from_mime_data(event.mimeData()), self.track(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls, sideways with Shift, and with Ctrl zooms at the pointer."""
        pointer = self.pointer_at(event.position(), event.modifiers())
        turn = event.angleDelta()
        if pointer.control:
            self._zoom_by_wheel(turn.y(), pointer)
        else:
            step = turn if event.pixelDelta().isNull() else event.pixelDelta()
            if pointer.shift and not step.x():  # Some systems have already turned it sideways.
                step = step.transposed()
            self.camera.pan(-step.x(), -step.y())
        self.track(event.position(), event.modifiers())

    def _zoom_by_wheel(self, turn: int, pointer: Pointer) -> None:
        """Zoom a step for each notch. A touchpad sends a notch in many small parts."""
        self._wheel_turn += turn
        while abs(self._wheel_turn) >= _WHEEL_NOTCH:
            closer = self._wheel_turn > 0
            self.camera.step(closer, (pointer.x, pointer.y))
            self._wheel_turn -= _WHEEL_NOTCH if closer else -_WHEEL_NOTCH

    def _scroll_by_key(self, direction: tuple[int, int], whole_screen: bool) -> None:
        """Scroll by a hex, or by a screen."""
        across: float = self.width()
        down: float = self.height()
        if not whole_screen:
            across, down = (max(pitch * self.camera.zoom, _LEAST_KEY_SCROLL) for pitch in plane.pitch(self.camera.grid))
        dx, dy = direction
        self.camera.pan(across * dx, down * dy)

    def _hold_space(self, held: bool) -> None:
        self._space_held = held
        self.setCursor(Qt.CursorShape.OpenHandCursor if held else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Space:
            self._hold_space(True)
        elif key in ARROWS:
            self._scroll_by_key(ARROWS[key], bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key == Qt.Key.Key_Escape:
            if self._pressed:
                self.interrupt()
            else:
                self.tool.escape()
                self.escaped.emit()
            event.ignore()
        elif key in ENTER_KEYS:
            with reporting_errors(self):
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
        style = terrain_cache.style
        if "labels" not in style.hidden:
            lettering = terrain_cache.lettering(camera.zoom)
            lettering.paint(painter, style.tileset.colours, view, villages="villages" not in style.hidden)
        for overlay in self.overlays:
            overlay(painter, view)
        self.tool.paint(painter, view, self.pointer if self._panning_from is None else None)

    def _sharp_frame(self, sharpness: float) -> QImage:
        """The plane as an image in device pixels. The image is kept, since making one for each frame is slow."""
        if self._frame.size() != self.size() * sharpness:
            self._frame = QImage(self.size() * sharpness, QImage.Format.Format_RGB32)
        self._frame.setDevicePixelRatio(1)
        with QPainter(self._frame) as painter:
            self._paint_plane(painter, sharpness)
        self._frame.setDevicePixelRatio(sharpness)
        return self._frame

    def paintEvent(self, event: QPaintEvent) -> None:
        """The plane is painted in device pixels. On a sharp screen, that takes an image of its own."""
        if self.pointer:  # The map may have moved, or been replaced, under a pointer that has not.
            moved = self.pointer_at(self._position)
            self.pointer = replace(moved, shift=self.pointer.shift, control=self.pointer.control)
        sharpness = self.devicePixelRatioF()
        with QPainter(self) as painter:
            if sharpness == 1:
                self._paint_plane(painter, sharpness)
            else:
                painter.drawImage(0, 0, self._sharp_frame(sharpness))
        with QPainter(self) as painter:
            self._paint_plates(painter)

    def _paint_plates(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        hex_metres = max(self.terrain_cache.board.survey.hex_metres, 1)
        paint_scale_bar(painter, self, hex_metres / plane.FLAT_TO_FLAT / self.camera.zoom)
        if self.pointer and self._panning_from is None:
            caption = self.tool.caption(self.pointer)
            if caption:
                paint_pointer_caption(painter, self, self._position, caption)
