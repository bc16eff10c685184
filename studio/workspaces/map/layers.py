"""The list of layers, each of which can be hidden or locked."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QWidget

from studio.widgets.parts import icon_button, label
from studio.widgets.theme import icon
from studio.workspaces.map.paintbox import Paintbox

_LAYERS = {
    "units": "Units",
    "labels": "Labels",
    "zones": "Zones",
    "tracing": "Tracing",
    "works": "Works",
    "ways": "Roads, rail",
    "rivers": "Rivers",
    "cover": "Cover",
    "level": "Height",
    "ground": "Ground",
}


class Layers(QWidget):
    def __init__(self, box: Paintbox) -> None:
        super().__init__()
        self._box = box
        self.viewing_seat = {
            layer: icon_button("eye-outline", f"Show or hide: {title}", partial(self._show, layer))
            for layer, title in _LAYERS.items()
        }
        self.locks = {
            layer: icon_button("lock", f"Lock: {title}", partial(self._lock, layer))
            for layer, title in _LAYERS.items()
            if layer != "units"
        }
        layout = QGridLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(0)
        for place, (layer, title) in enumerate(_LAYERS.items()):
            line = place % 5
            first = place // 5 * 3
            layout.addWidget(self.viewing_seat[layer], line, first)
            layout.addWidget(label(title), line, first + 2)
            layout.setColumnStretch(first + 2, 1)
            if layer in self.locks:
                layout.addWidget(self.locks[layer], line, first + 1)
        for button in *self.viewing_seat.values(), *self.locks.values():
            button.setIconSize(QSize(15, 15))
        layout.setRowStretch(5, 1)
        self._follow()

    def _show(self, layer: str) -> None:
        document = self._box.document
        document.restyle(hidden=document.terrain_cache.style.hidden ^ {layer})
        self._follow()

    def _lock(self, layer: str) -> None:
        self._box.set(locked=self._box.locked ^ {layer})
        self._follow()

    def _follow(self) -> None:
        hidden = self._box.document.terrain_cache.style.hidden
        for layer, eye in self.viewing_seat.items():
            eye.setIcon(icon("eye-off-outline", "faint") if layer in hidden else icon("eye-outline"))
        for layer, lock in self.locks.items():
            lock.setIcon(
                icon("lock", "accent") if layer in self._box.locked else icon("lock-open-variant-outline", "faint")
            )
