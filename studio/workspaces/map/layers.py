"""The list of layers, each of which can be hidden or locked."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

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
_ROWS = 5
_ICON_SIZE = QSize(15, 15)


class Layers(QWidget):
    """The layers in two columns, each with an eye and a lock."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__()
        self._paintbox = paintbox
        self._document = paintbox.document
        self.eyes: dict[str, QToolButton] = {}
        self.locks: dict[str, QToolButton] = {}
        layout = QGridLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(0)
        for index, (layer, title) in enumerate(_LAYERS.items()):
            group, line = divmod(index, _ROWS)
            eye_column, lock_column, title_column = range(3 * group, 3 * group + 3)
            self.eyes[layer] = icon_button("eye-outline", f"Show or hide: {title}", partial(self._toggle_hidden, layer))
            layout.addWidget(self.eyes[layer], line, eye_column)
            layout.addWidget(label(title), line, title_column)
            layout.setColumnStretch(title_column, 1)
            if layer != "units":  # No tool here changes them.
                self.locks[layer] = icon_button("lock", f"Lock: {title}", partial(self._toggle_locked, layer))
                layout.addWidget(self.locks[layer], line, lock_column)
        for button in *self.eyes.values(), *self.locks.values():
            button.setIconSize(_ICON_SIZE)
        layout.setRowStretch(_ROWS, 1)
        self._show_icons()

    def _toggle_hidden(self, layer: str) -> None:
        self._document.restyle(hidden=self._document.terrain_cache.style.hidden ^ {layer})
        self._show_icons()

    def _toggle_locked(self, layer: str) -> None:
        self._paintbox.set(locked=self._paintbox.locked ^ {layer})
        self._show_icons()

    def _show_icons(self) -> None:
        for layer, eye in self.eyes.items():
            is_hidden = layer in self._document.terrain_cache.style.hidden
            eye.setIcon(icon("eye-off-outline", "faint") if is_hidden else icon("eye-outline"))
        for layer, lock in self.locks.items():
            is_locked = layer in self._paintbox.locked
            lock.setIcon(icon("lock", "accent") if is_locked else icon("lock-open-variant-outline", "faint"))
