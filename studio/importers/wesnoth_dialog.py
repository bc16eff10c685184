"""The preview of a Wesnoth map."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from engine.formats.account import ImportedMap
from engine.formats.wesnoth.importing import import_wesnoth
from engine.model.board import Board
from engine.templates.tilesets import Tilesets
from studio.widgets.account_view import AccountView, encoding_box, show_encoding
from studio.widgets.dialogs import dialog_around, enable_going_ahead, run_dialog, wait_for
from studio.widgets.parts import WidgetHolder, column, configured, label, row
from studio.widgets.preview import MapPreview


class WesnothDialog(WidgetHolder):
    """The content of the dialog: the map as it was first read, and a list of other encodings to read it in."""

    def __init__(self, parent: QWidget, tilesets: Tilesets, path: Path, first: ImportedMap) -> None:
        super().__init__()
        self._path = path
        self.preview = MapPreview(tilesets, QSize(640, 360))
        self.account = configured(AccountView(), minimumHeight=90, maximumHeight=140)
        self.encoding = encoding_box()
        show_encoding(self.encoding, first.accounts[0], "")
        self.hold(column(self.preview, self.account, row(label("Encoding", "muted"), self.encoding, None)))
        self.dialog = dialog_around(parent, f"Import {path.name}", self, "Import")
        self.encoding.activated.connect(self._reread)
        self.preview.changed.connect(self._show_account)
        self.preview.want(lambda _: first)

    def _reread(self) -> None:
        path = self._path
        encoding = self.encoding.currentData()
        self.preview.want(lambda _: import_wesnoth(path, encoding))

    def _show_account(self) -> None:
        self.account.show_accounts(self.preview.made.accounts if self.preview.made else [])
        enable_going_ahead(self.dialog, not self.preview.refusal)


def choose_wesnoth(parent: QWidget, tilesets: Tilesets, path: Path) -> Board:
    """A Wesnoth map, once the designer has seen it. Raises `Cancelled` or `BadInput`."""
    first = wait_for(parent, f"Opening {path.name}…", lambda _: import_wesnoth(path))
    content = WesnothDialog(parent, tilesets, path, first)
    run_dialog(content.dialog)
    return content.preview.result(parent, "Importing…").board
