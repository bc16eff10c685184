"""What an import read, left out and could not interpret, and the choice of a text file's encoding."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engine.disk.encodings import ENCODINGS, WrongEncoding
from engine.formats.account import Account, Omission, counted_noun
from studio.widgets.dialogs import dialog_around, run_dialog
from studio.widgets.parts import column, configured, label, named, tip
from studio.widgets.theme import COLOURS, icon

T = TypeVar("T")

_MOST_DOUBTS_LISTED = 300
_INDENTS = 56
"""The pixels that a row may lose to its indent and its icon."""
_NARROWEST_ROW = 60
_LIKELIEST_ENCODING = "cp1252"


class _Wrapping(QStyledItemDelegate):
    """Makes each row as tall as its wrapped text. A tree would give it the height of one line."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        room = QRect(0, 0, max(self._tree.viewport().width() - _INDENTS, _NARROWEST_ROW), 0)
        metrics = self._tree.fontMetrics()
        text = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(room.width(), max(text.height(), metrics.height()) + 6)


class AccountView(QTreeWidget):
    """Lists the accounts of an import, with doubts first. Each reason for leaving things out opens to show where."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="What was read", headerHidden=True, wordWrap=True, indentation=14)
        self.setItemDelegate(_Wrapping(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.header().sectionResized.connect(self.scheduleDelayedItemsLayout)

    def _add(self, parent: QTreeWidgetItem | None, text: str, icon_name: str = "", ink: str = "") -> QTreeWidgetItem:
        """Add a row, which is muted unless it has an icon."""
        item = QTreeWidgetItem(parent or self.invisibleRootItem(), [text])
        item.setToolTip(0, tip(text))
        if icon_name:
            item.setIcon(0, icon(icon_name, ink))
        else:
            item.setForeground(0, COLOURS["muted"])
        return item

    def _add_omission(self, parent: QTreeWidgetItem, omission: Omission) -> None:
        reason = self._add(parent, str(omission))
        for place in omission.places:
            self._add(reason, place)
        if omission.places and omission.count > len(omission.places):
            self._add(reason, f"and {omission.count - len(omission.places):,} more")

    def show_accounts(self, accounts: Sequence[Account]) -> None:
        self.clear()

        def with_file_name(account: Account, message: str) -> str:
            """A message, with the name of its file if there are several."""
            return account.with_file_name(message) if len(accounts) > 1 else message

        self._add_doubts([with_file_name(account, doubt.message) for account in accounts for doubt in account.doubts])
        for account in accounts:
            for note in account.notes:
                self._add(None, with_file_name(account, note), "information-outline", "accent")
        for account in accounts:
            item = self._add(None, with_file_name(account, _summary(account)), "check-circle", "good")
            for omission in account.left_out:
                self._add_omission(item, omission)
            item.setExpanded(True)

    def _add_doubts(self, doubts: list[str]) -> None:
        for doubt in doubts[:_MOST_DOUBTS_LISTED]:
            self._add(None, doubt, "alert", "warning")
        if len(doubts) > _MOST_DOUBTS_LISTED:
            self._add(None, f"And {len(doubts) - _MOST_DOUBTS_LISTED:,} more such.", "alert", "warning")


def _summary(account: Account) -> str:
    verb = "Read" if account.file else "Made"
    summary = f"{verb} {account.read_in_words}."
    left_out = sum(omission.count for omission in account.left_out)
    if left_out:
        summary += f" Left out {counted_noun(left_out, 'thing')}:"
    return summary


def encoding_box() -> QComboBox:
    """A list of encodings. Each entry's data is Python's name for one, or "" to leave it to the file."""
    box = named(QComboBox(maxVisibleItems=24), "Encoding")
    box.addItem("Automatic", "")
    for name, title in ENCODINGS.items():
        box.addItem(title, name)
    return box


def show_encoding(box: QComboBox, account: Account, chosen: str) -> None:
    """Have the list say which encoding was chosen or, if none was, which was found."""
    box.setCurrentIndex(max(box.findData(chosen), 0))
    if account.encoding and not chosen:
        found = "Unicode" if account.encoding.startswith(("utf", "ascii")) else account.encoding
        box.setItemText(0, f"Automatic: {ENCODINGS.get(found, found)}")


def asking_for_encoding(parent: QWidget, read: Callable[[str], T]) -> tuple[T, str]:
    """Read a file, and ask for its encoding for as long as that is what is wrong. Returns the one chosen, too."""
    encoding = ""
    while True:
        try:
            return read(encoding), encoding
        except WrongEncoding as failure:
            box = encoding_box()
            box.removeItem(0)  # "Automatic" is what has just failed.
            box.setCurrentIndex(box.findData(_LIKELIEST_ENCODING))
            content = column(label(str(failure), wrap=True), box)
            content.setMinimumWidth(460)
            run_dialog(dialog_around(parent, "Which encoding?", content, "Try this one"))
            encoding = box.currentData()
