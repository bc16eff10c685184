"""Choosing the map's tileset, and finding the designer's own."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox

from engine.disk.folders import user_folder
from engine.disk.reading import errors_from
from engine.templates.tilesets import change_tileset
from studio.document.document import Document
from studio.widgets.commands import Command
from studio.widgets.dialogs import reporting_errors, warn
from studio.widgets.parts import configured


class TilesetBox(QComboBox):
    """The installed tilesets. Choosing one is an edit."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        configured(self, accessibleName="Tileset", objectName="tileset")
        self._document = document
        self.activated.connect(self._use_chosen)

    def commands(self) -> list[Command]:
        return [
            Command("own_folder", "Open the folder for your own tilesets", self._open_folder, menu="Map/5"),
            Command("reload_tilesets", "Reload tilesets", self._reload, menu="Map/5"),
        ]

    def refill(self) -> None:
        in_use = self._document.board.survey.tileset
        self.clear()
        for key, tileset in self._document.tilesets.found.items():
            self.addItem(tileset.name, key)
        self.setPlaceholderText(f"{in_use} (not installed)")
        self.setCurrentIndex(self.findData(in_use))

    def _use_chosen(self) -> None:
        with reporting_errors(self):
            self._use(self.currentData())

    def _use(self, key: str) -> None:
        document = self._document
        document.do("Change the tileset", change_tileset(document.board, key, document.tilesets.found[key]))

    def _reload(self) -> None:
        document = self._document
        document.reload_tilesets()
        in_use = document.board.survey.tileset
        if in_use in document.tilesets.found:
            self._use(in_use)  # Its file may have gained terrain types, which the map must copy.
        if document.tilesets.faults:
            warn(self, "Some tilesets could not be read", "\n".join(document.tilesets.faults))

    def _open_folder(self) -> None:
        folder = user_folder() / "tilesets"
        with errors_from(folder):
            folder.mkdir(parents=True, exist_ok=True)
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
        self._document.said.emit(f"Your tilesets are read from {folder}")
