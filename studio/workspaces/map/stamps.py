"""Stamps: pieces of map that the designer has saved. Each is an ordinary map file, with void around its shape."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.disk.folders import user_folder
from engine.disk.names import file_name
from engine.disk.reading import errors_from
from engine.edit.clips import Clip
from engine.formats import files
from engine.model.board import Board
from engine.model.limits import BadInput
from studio.document.document import Document
from studio.render.thumbnails import thumbnail
from studio.widgets.dialogs import ask, reporting_errors
from studio.widgets.parts import button, configured, label, named, picture_icon, row, tip
from studio.widgets.theme import icon
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.naming import ask_for_name

_ICON_SIZE = QSize(72, 56)
_HELP = "Select some hexes and choose Edit › Save as a stamp. Click a stamp to use it."


def _stamps_folder() -> Path:
    return user_folder() / "stamps"


def _saved_stamps() -> dict[str, Path]:
    """Each stamp's file, by its name."""
    return {files.stem(path): path for path in sorted(_stamps_folder().glob("*.map.json"))}


class Stamps(QWidget):
    """The list of saved stamps."""

    def __init__(self, document: Document, clipboard: Clipboard) -> None:
        super().__init__()
        self._document = document
        self._clipboard = clipboard
        self.list = configured(named(QListWidget(), "Stamps"), iconSize=_ICON_SIZE)
        self.list.itemClicked.connect(self._take_up)
        layout = QVBoxLayout(self)
        layout.addWidget(label(_HELP, "muted", wrap=True))
        layout.addWidget(self.list, 1)
        layout.addWidget(row(button("Delete", self._delete, "delete-outline"), None))

    def showEvent(self, event: QShowEvent) -> None:
        self._refill()

    def save_new(self) -> None:
        """Ask for a name, and save under it the clip in hand or else the selection. Raises `Cancelled`."""
        name = ask_for_name(self, self._document, "Save as a stamp", "My stamp")
        folder = _stamps_folder()
        path = folder / f"{file_name(name)}.map.json"
        if path.exists():
            ask(self, "Save as a stamp", f"There is already a stamp called “{name}”.", "Replace it")
        with errors_from(folder):
            folder.mkdir(parents=True, exist_ok=True)
        board = self._document.board
        clip = self._clipboard.in_hand or Clip.copied(board, self._clipboard.selected)
        stamp, _ = clip.as_map(board.grid)
        files.save(stamp, path)
        self._refill()

    def _refill(self) -> None:
        self.list.clear()
        for name, path in _saved_stamps().items():
            item = QListWidgetItem(name, self.list)
            try:
                stamp = files.load_as(Board, path)
                # Twice the size, so that it is sharp on a dense screen.
                picture = thumbnail(stamp, self._document.terrain_cache.style, _ICON_SIZE * 2)
            except BadInput as fault:
                item.setIcon(icon("alert", "warning"))
                item.setToolTip(tip(str(fault)))
            else:
                item.setIcon(picture_icon(picture))

    def _take_up(self, item: QListWidgetItem) -> None:
        if path := _saved_stamps().get(item.text()):
            with reporting_errors(self):
                self._clipboard.take_up(Clip.of_map(files.load_as(Board, path)))

    def _delete(self) -> None:
        item = self.list.currentItem()
        path = _saved_stamps().get(item.text()) if item else None
        if path:
            with reporting_errors(self):
                ask(self, "Delete the stamp?", f"“{item.text()}” will be deleted. This cannot be undone.", "Delete")
                with errors_from(path):
                    path.unlink()
        self._refill()
