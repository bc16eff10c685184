"""Working a map without a mouse."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

HELP = (
    "Alt and the arrows move a pointer. Alt+Enter clicks, with Shift holds or lets go, and the Menu key right-clicks."
)
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_BUTTON = Qt.MouseButton
_HELD = Qt.KeyboardModifier


class KeyPointer(QObject):
    """It turns keys into mouse events, so that every tool can be used with them.

    `step` gives the place on screen of the hex so many columns and rows from the pointer's, and brings it into view.
    """

    def __init__(self, canvas: QWidget, step: Callable[[int, int], QPointF]) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._step = step
        self._down = _BUTTON.NoButton
        canvas.installEventFilter(self)

    def _send(self, kind: QEvent.Type, place: QPointF, button: Qt.MouseButton = _BUTTON.NoButton) -> None:
        event = QMouseEvent(kind, place, self._canvas.mapToGlobal(place), button, self._down, _HELD.NoModifier)
        QApplication.sendEvent(self._canvas, event)

    def _switch(self, button: Qt.MouseButton) -> None:
        self._down ^= button
        kind = QEvent.Type.MouseButtonPress if self._down & button else QEvent.Type.MouseButtonRelease
        self._send(kind, self._step(0, 0), button)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key = Qt.Key(event.key())
        alt = event.modifiers() & _HELD.AltModifier
        if alt and key in ARROWS:
            self._send(QEvent.Type.MouseMove, self._step(*ARROWS[key]))
        elif key == Qt.Key.Key_Menu or (alt and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            self._switch(button := _BUTTON.RightButton if key == Qt.Key.Key_Menu else _BUTTON.LeftButton)
            if self._down & button and not event.modifiers() & _HELD.ShiftModifier:
                self._switch(button)
        else:
            self._down = _BUTTON.NoButton if key == Qt.Key.Key_Escape else self._down
            return False
        return True
