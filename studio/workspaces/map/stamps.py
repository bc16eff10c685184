"""The list of saved stamps."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.disk.reading import errors_from
from engine.formats import files
from engine.model.board import Board
from engine.model.limits import BadInput
from studio.document.document import Document
from studio.render.thumbnails import thumbnail
from studio.widgets.dialogs import ask, reporting
from studio.widgets.parts import button, configured, label, named, picture_icon, row, tip
from studio.widgets.theme import icon
from studio.workspaces.map.clipboard import Clipboard, saved_stamps

_PICTURE = QSize(72, 56)


class Stamps(QWidget):
    def __init__(self, document: Document, clipboard: Clipboard) -> None:
        super().__init__()
        self._document = document
        self._clipboard = clipboard
        self.list = configured(named(QListWidget(), "Stamps"), iconSize=_PICTURE)
        self.list.itemClicked.connect(self._take_up)
        layout = QVBoxLayout(self)
        layout.addWidget(
            label("Select some hexes and choose Edit › Save as a stamp. Click a stamp to use it.", "muted", True)
        )
        layout.addWidget(self.list, 1)
        layout.addWidget(row(button("Delete", self._delete, "delete-outline"), None))

    def showEvent(self, event: QShowEvent) -> None:
        self.refill()

    def refill(self) -> None:
        self.list.clear()
        for name, path in saved_stamps().items():
            item = QListWidgetItem(name, self.list)
            try:
                item.setIcon(
                    picture_icon(
                        thumbnail(files.load_as(Board, path), self._document.terrain_cache.style, _PICTURE * 2)
                    )
                )
            except BadInput as fault:
                item.setIcon(icon("alert", "warning"))
                item.setToolTip(tip(str(fault)))

    def _take_up(self, item: QListWidgetItem) -> None:
        if path := saved_stamps().get(item.text()):
            with reporting(self):
                self._clipboard.load_stamp(path)

    def _delete(self) -> None:
        if (item := self.list.currentItem()) and (path := saved_stamps().get(item.text())):
            with reporting(self):
                ask(self, "Delete the stamp?", f"“{item.text()}” will be deleted. This cannot be undone.", "Delete")
                with errors_from(path):
                    path.unlink()
        self.refill()
