"""Working a map without a mouse."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

HELP = (
    "Alt and the arrows move a pointer. Alt+Enter clicks, with Shift holds or lets go, and the Menu key right-clicks."
)
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class KeyPointer(QObject):
    """Turns keys into mouse events, so that every tool can be used with them.

    `step` gives the place on screen of the hex so many columns and rows from the pointer's, and brings it into view.
    """

    def __init__(self, canvas: QWidget, step: Callable[[int, int], QPointF]) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._step = step
        self._buttons_down = Qt.MouseButton.NoButton
        canvas.installEventFilter(self)

    def _send(self, kind: QEvent.Type, place: QPointF, button: Qt.MouseButton = Qt.MouseButton.NoButton) -> None:
        on_desktop = self._canvas.mapToGlobal(place)
        event = QMouseEvent(kind, place, on_desktop, button, self._buttons_down, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self._canvas, event)

    def _toggle(self, button: Qt.MouseButton) -> None:
        """Press a button if it is up, or release it if it is down."""
        self._buttons_down ^= button
        kind = QEvent.Type.MouseButtonPress if self._buttons_down & button else QEvent.Type.MouseButtonRelease
        self._send(kind, self._step(0, 0), button)

    def _click(self, button: Qt.MouseButton, hold: bool) -> None:
        """Release a button that is being held. Otherwise press it and, unless it is to be held, release it."""
        self._toggle(button)
        if self._buttons_down & button and not hold:
            self._toggle(button)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key = Qt.Key(event.key())
        alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if alt and key in ARROWS:
            self._send(QEvent.Type.MouseMove, self._step(*ARROWS[key]))
        elif alt and key in ENTER_KEYS:
            self._click(Qt.MouseButton.LeftButton, hold=shift)
        elif key == Qt.Key.Key_Menu:
            self._click(Qt.MouseButton.RightButton, hold=shift)
        else:
            if key == Qt.Key.Key_Escape:  # The canvas abandons its gesture.
                self._buttons_down = Qt.MouseButton.NoButton
            return False
        return True
