"""The drop-down list that the sheet dialog uses."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox


class DropDown(QComboBox):
    """Offers titles, each of which stands for a key."""

    chosen = Signal(str)
    """The key that the designer has chosen."""

    def __init__(self, name: str, offers: Iterable[tuple[str, str]], current: str = "") -> None:
        super().__init__(maxVisibleItems=30)
        self.setAccessibleName(name)
        for key, title in offers:
            self.addItem(title, key)
        self.setCurrentIndex(max(0, self.findData(current)))
        self.activated.connect(self._announce)

    def _announce(self) -> None:
        self.chosen.emit(self.currentData())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # The wheel scrolls the sheet, and must never change a choice that it passes over.
        event.ignore()
