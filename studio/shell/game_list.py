"""The start page's list of automatically saved games."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.formats.autosaves import Autosave, Summary
from engine.model.words import counted
from engine.play.sitting import KIND_TITLES
from studio.widgets.dialogs import ask, reporting_errors
from studio.widgets.parts import button, configured, label, named, row, tight

_MOST_ROWS_SHOWN = 4
_SPARE_PIXELS = 2
_PLACE = Qt.ItemDataRole.UserRole


def _standing(summary: Summary) -> str:
    if summary.state == "playing":
        return f"{summary.moment}, sent to your opponent" if summary.sent else summary.moment
    return "The next battle is due" if summary.state == "next_battle" else "Finished"


class GameList(QWidget):
    """The games to continue or remove. It is hidden while there are none."""

    def __init__(
        self,
        find_autosaves: Callable[[], list[Autosave]],
        open_path: Callable[[Path], None],
        refilled: Callable[[], None],
    ) -> None:
        super().__init__()
        self._find_autosaves = find_autosaves
        self._refilled = refilled
        self._open_path = open_path
        self._autosaves: list[Autosave] = []
        self.tree = configured(named(QTreeWidget(), "Your games"), rootIsDecorated=False, uniformRowHeights=True)
        self.tree.setHeaderLabels(["Scenario", "Played as", "How it stands", "Last played"])
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.itemActivated.connect(self._continue)
        buttons = row(button("Continue", self._continue, "history"), button("Remove…", self._remove, "delete-outline"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 12)
        layout.addWidget(row(label("Your games", "title"), None, tight(buttons)))
        layout.addWidget(self.tree)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def refill(self) -> None:
        """List the games again: the unfinished ones first, and the latest of them first."""
        self._autosaves = sorted(self._find_autosaves(), key=lambda autosave: autosave.summary.state == "finished")
        self.tree.clear()
        for place, autosave in enumerate(self._autosaves):
            summary = autosave.summary
            title = " ".join(summary.title.split())
            cells = [title, KIND_TITLES[summary.kind], _standing(summary), f"{autosave.saved_at:%d %b %Y, %H:%M}"]
            item = QTreeWidgetItem(self.tree, cells)
            item.setData(0, _PLACE, place)
        self.setVisible(bool(self._autosaves))
        self._refilled()
        if first := self.tree.topLevelItem(0):
            self.tree.setCurrentItem(first)
            self._fit_height()

    def _fit_height(self) -> None:
        rows = min(len(self._autosaves), _MOST_ROWS_SHOWN)
        frame = self.tree.header().sizeHint().height() + 2 * self.tree.frameWidth()
        self.tree.setFixedHeight(frame + rows * self.tree.sizeHintForRow(0) + _SPARE_PIXELS)

    def _selected(self) -> list[Autosave]:
        return [self._autosaves[item.data(0, _PLACE)] for item in self.tree.selectedItems()]

    def _continue(self) -> None:
        if chosen := self._selected():
            self._open_path(chosen[0].path)

    def _remove(self) -> None:
        chosen = self._selected()
        if not chosen:
            return
        subject = f"“{chosen[0].summary.title}”" if len(chosen) == 1 else counted(len(chosen), "game")
        question = f"The automatic save of {subject} will be deleted. This cannot be undone."
        if any(autosave.summary.kind == "file" for autosave in chosen):
            question += " The next file of a match by file can then not be checked against your last."
        with reporting_errors(self):
            ask(self, "Remove from the list?", question, "Delete")
            for autosave in chosen:
                autosave.remove()
        self.refill()
