"""Editing one of a ruleset's lists, such as the equipment that a scenario holds."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QListWidget, QVBoxLayout, QWidget

from engine.edit.edits import put
from engine.model.records import Entry, fresh_ids
from engine.model.words import titled
from studio.document.document import Document
from studio.widgets.dialogs import reporting_errors, run_dialog
from studio.widgets.parts import WidgetHolder, button, column, label, named, row, scrolling, searchable
from studio.workspaces.shared.comparison import Comparison, known_entries
from studio.workspaces.shared.deleting import delete_record
from studio.workspaces.shared.record_form import RecordForm


class ListDialog(QDialog):
    """A list's entries beside the form for one of them. Each change is made at once, and can be undone."""

    def __init__(self, parent: QWidget, document: Document, table: str) -> None:
        super().__init__(parent)
        self._document = document
        self._table = table
        self.setWindowTitle(titled(table))
        self.entries = named(QListWidget(), "In this scenario")
        self.entries.currentRowChanged.connect(self._show_form)
        self.form = WidgetHolder()
        self._library_entries = [
            entry for entry in known_entries(document, table).values() if entry.id not in self._records
        ]
        self.library = named(QComboBox(), "Add from the library")
        searchable(self.library, [entry.title for entry in self._library_entries])
        self.library.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.library.setCurrentIndex(-1)
        self.library.activated.connect(self._add_from_library)
        self._lay_out()
        document.changed.connect(self._refill)
        self._refill()
        self.entries.setCurrentRow(0)

    def _lay_out(self) -> None:
        buttons = row(button("New", self._new, "plus"), button("Copy", self._copy), button("Delete", self._delete))
        library_parts: list[QWidget] = [label("Add from the library", "muted"), self.library]
        if self._table == self._document.ruleset.compares:
            library_parts.append(button("Compare…", self._compare, "chart-line"))
        left = column(self.entries, buttons, column(*library_parts))
        left.setFixedWidth(290)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.accept)
        # Otherwise Enter in a field would close the dialog.
        close.button(QDialogButtonBox.StandardButton.Close).setProperty("autoDefault", False)
        layout = QVBoxLayout(self)
        layout.addWidget(label("These belong to this scenario. Templates add to them as you use them.", "muted"))
        layout.addWidget(row(left, scrolling(self.form), spacing=12), 1)
        layout.addWidget(close)
        self.resize(860, 760)

    @property
    def _records(self) -> dict[str, Entry]:
        return self._document.scenario.table(self._table)

    @property
    def _current(self) -> Entry | None:
        records = list(self._records.values())
        index = self.entries.currentRow()
        return records[index] if 0 <= index < len(records) else None

    def _refill(self) -> None:
        index = self.entries.currentRow()
        with QSignalBlocker(self.entries):  # The form must not be made again while it is being typed in.
            self.entries.clear()
            self.entries.addItems([entry.title for entry in self._records.values()])
            self.entries.setCurrentRow(min(index, self.entries.count() - 1))

    def _show_form(self) -> None:
        if entry := self._current:
            form = RecordForm(self._document, self._table, [entry.id], ["name"])
            self.form.hold(column(form, None, margin=4))
        else:
            self.form.hold(None)

    def _add(self, entry: Entry) -> None:
        """Add an entry under a new id."""
        id = next(fresh_ids(self._records, "own"))
        self._document.do(f"Add {entry.title}", put(self._table, entry.but(id=id)))
        self.entries.setCurrentRow(self.entries.count() - 1)

    def _add_from_library(self, index: int) -> None:
        entry = self._library_entries[index]
        if entry.id not in self._records:  # It may have been added already, and changed since.
            self._document.do(f"Add {entry.title}", put(self._table, entry))
        self.entries.setCurrentRow(list(self._records).index(entry.id))

    def _compare(self) -> None:
        first = self._current.id if self._current else None
        with reporting_errors(self):
            run_dialog(Comparison(self, self._document, self._table, first))

    def _new(self) -> None:
        self._add(Entry(id="", name="New entry", data=self._document.ruleset.schema.blank(self._table)))

    def _copy(self) -> None:
        if entry := self._current:
            self._add(entry.but(name=f"{entry.title} (copy)"))

    def _delete(self) -> None:
        if entry := self._current:
            with reporting_errors(self):
                delete_record(self, self._document, f"Delete {entry.title}", self._table, entry.id)
            self._show_form()
