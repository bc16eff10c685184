"""Editing one of a ruleset's lists, such as the equipment that a scenario holds."""

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QListWidget, QVBoxLayout, QWidget

from engine.edit.edits import put, remove
from engine.model.records import Entry, fresh_ids
from engine.model.words import titled
from studio.document.document import Document
from studio.widgets.dialogs import reporting, run_dialog
from studio.widgets.parts import WidgetHolder, button, column, label, named, row, scrolling, searchable
from studio.workspaces.shared.comparison import Comparison, known_entries
from studio.workspaces.shared.records import RecordForm


class ListDialog(QDialog):
    """Each change is made at once, and can be undone like any other."""

    def __init__(self, parent: QWidget, document: Document, table: str) -> None:
        super().__init__(parent)
        self._document = document
        self._table = table
        self.setWindowTitle(titled(table))
        self.entries = named(QListWidget(), "In this scenario")
        self.form = WidgetHolder()
        self.entries.currentRowChanged.connect(self._show)
        tools = row(button("New", self._new, "plus"), button("Copy", self._copy), button("Delete", self._delete))
        self._library = [entry for id, entry in known_entries(document, table).items() if id not in self._records]
        self.library = searchable(named(QComboBox(), "Add from the library"), [entry.title for entry in self._library])
        self.library.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.library.setCurrentIndex(-1)
        self.library.activated.connect(self._borrow)
        compare = [button("Compare…", self._compare, "chart-line")] if table == document.ruleset.compares else []
        borrowing = column(label("Add from the library", "muted"), self.library, *compare)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.accept)
        close.button(QDialogButtonBox.StandardButton.Close).setProperty("autoDefault", False)
        layout = QVBoxLayout(self)
        layout.addWidget(label("These belong to this scenario. Templates add to them as you use them.", "muted"))
        shelf = column(self.entries, tools, borrowing)
        shelf.setFixedWidth(290)
        layout.addWidget(row(shelf, scrolling(self.form), spacing=12), 1)
        layout.addWidget(close)
        self.resize(860, 760)
        document.changed.connect(self._list)
        self._list()
        self.entries.setCurrentRow(0)

    @property
    def _records(self) -> dict[str, Entry]:
        return self._document.scenario.table(self._table)

    @property
    def _current(self) -> Entry | None:
        records = list(self._records.values())
        return records[self.entries.currentRow()] if 0 <= self.entries.currentRow() < len(records) else None

    def _list(self) -> None:
        place = self.entries.currentRow()
        self.entries.blockSignals(True)
        self.entries.clear()
        self.entries.addItems([entry.title for entry in self._records.values()])
        self.entries.setCurrentRow(min(place, self.entries.count() - 1))
        self.entries.blockSignals(False)

    def _show(self) -> None:
        entry = self._current
        self.form.hold(
            column(RecordForm(self._document, self._table, [entry.id], ["name"]), None, margin=4) if entry else None
        )

    def _add(self, entry: Entry) -> None:
        self._document.do(f"Add {entry.title}", put(self._table, entry.but(id=next(fresh_ids(self._records, "own")))))
        self.entries.setCurrentRow(self.entries.count() - 1)

    def _borrow(self, index: int) -> None:
        entry = self._library[index]
        self._document.do(f"Add {entry.title}", put(self._table, self._records.get(entry.id, entry)))
        self.entries.setCurrentRow(list(self._records).index(entry.id))

    def _compare(self) -> None:
        with reporting(self):
            run_dialog(Comparison(self, self._document, self._table, self._current.id if self._current else None))

    def _new(self) -> None:
        self._add(Entry(id="", name="New entry", data=self._document.ruleset.schema.blank(self._table)))

    def _copy(self) -> None:
        if entry := self._current:
            self._add(entry.but(name=f"{entry.title} (copy)"))

    def _delete(self) -> None:
        if entry := self._current:
            self._document.do(f"Delete {entry.title}", remove(self._table, [entry.id]))
            self._show()
