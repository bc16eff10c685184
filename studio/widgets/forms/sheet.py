"""Editing a table, a schedule or a list of lists in a grid, as in a spreadsheet."""

from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.model.fields import Sheet, Spec
from engine.model.words import titled
from studio.widgets.background import Cancelled
from studio.widgets.dialogs import dialog_around, run_dialog
from studio.widgets.forms import plain
from studio.widgets.forms.base import Editor
from studio.widgets.parts import button, column, configured, icon_button, label, named, row, tip
from studio.widgets.theme import COLOURS

Index = QModelIndex | QPersistentModelIndex
_ROW_HEIGHT = 24
_HEADER_HEIGHT = 44
_NARROWEST_COLUMN = 52
_MOST_ROWS_SHOWN = 20
_LONGEST_QUOTATION = 30
_ENLARGED_SIZE = QSize(1120, 620)
_CHOICE_KINDS = ("choice", "reference", "switch")

_Key = str | int
"""What a row or a column is stored under: a name, or a place in a list."""


class _Column(NamedTuple):
    key: _Key
    spec: Spec


def _expected(spec: Spec) -> str:
    """What a cell must hold, in words."""
    if spec.kind in _CHOICE_KINDS:
        return "one of its choices"
    noun = "whole number" if spec.kind == "whole" else "number"
    return f"a {noun} from {spec.low} to {spec.high}"


def _item_of(stored: Any, key: _Key, default: Any = None) -> Any:
    """An item of a stored list or dictionary, which may be missing or of the wrong kind."""
    try:
        return stored[key]
    except (LookupError, TypeError):
        return default


class _Grid(QTableWidget):
    """A table that, while it has the focus, takes Paste from the window."""

    pasted = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste):
            if event.type() == QEvent.Type.KeyPress:
                self.pasted.emit()
            event.accept()
            return True
        return super().event(event)


class _Choices(QStyledItemDelegate):
    """Edits the cells of a column of choices with a drop-down list."""

    def __init__(self, sheet: "SheetEditor") -> None:
        super().__init__(sheet)
        self._sheet = sheet

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        spec = self._sheet.columns[index.column()].spec
        if spec.kind not in _CHOICE_KINDS:
            return super().createEditor(parent, option, index)
        box = named(QComboBox(parent), spec.title)
        box.addItems(list(self._sheet.options(spec).values()))
        box.activated.connect(lambda _: self.commitData.emit(box))
        return box

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QComboBox):
            model.setData(index, editor.currentText())
        else:
            super().setModelData(editor, model, index)


class SheetEditor(Editor):
    """Edits rows of values in a grid. What cannot be read is refused, with the reason.

    Ctrl+V pastes a block, or fills the selection with a single value.
    """

    wide = True

    def build(self) -> None:
        row_spec = self.spec.item
        assert row_spec is not None
        self._titles = self.spec.sheet or Sheet()
        self.columns = [_Column(field.name, field) for field in row_spec.fields]
        if row_spec.item:
            self.columns += [_Column(index, row_spec.item) for index in range(len(self._titles.columns))]
        self._row_keys: list[_Key] = []
        self.grid = self._make_grid(row_spec.fields)
        self.refusal = configured(label(role="error", wrap=True), visible=False)
        buttons = []
        if self.spec.kind != "table" and not self._titles.rows:
            adding = "Add a turn" if self.spec.kind == "schedule" else "Add"
            buttons = [button(adding, self._add, "plus"), button("Remove", self._remove)]
        self.enlarge = icon_button("arrow-expand", "Open it in a larger window", self._enlarge)
        self.enlarge.setMinimumHeight(_ROW_HEIGHT)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.grid, 1)
        layout.addWidget(self.refusal)
        layout.addWidget(row(*buttons, None, self.enlarge))
        if self.spec.help:
            layout.addWidget(label(self.spec.help, "muted", wrap=True))
        self.setFocusProxy(self.grid)

    def _make_grid(self, fields: tuple[Spec, ...]) -> _Grid:
        grid = named(_Grid(0, len(self.columns)), self.spec.title or "Table")
        grid.setHorizontalHeaderLabels([*(field.title for field in fields), *self._titles.columns])
        for index, field in enumerate(fields):
            if heading := grid.horizontalHeaderItem(index):
                heading.setToolTip(tip(field.help))
        ends_with_text = bool(fields) and fields[-1].kind == "text"
        grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        grid.horizontalHeader().setStretchLastSection(ends_with_text)
        grid.horizontalHeader().setMinimumSectionSize(_NARROWEST_COLUMN)
        grid.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        grid.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        grid.setAlternatingRowColors(True)
        grid.setItemDelegate(_Choices(self))
        grid.itemChanged.connect(lambda cell: self._enter({(cell.row(), cell.column()): cell.text()}))
        grid.pasted.connect(self._paste)
        return grid

    def options(self, spec: Spec) -> dict[Any, str]:
        """The values that a column of choices may hold, each with its title."""
        return {True: "Yes", False: "No"} if spec.kind == "switch" else plain.options(spec, self.context)

    def _rows(self) -> dict[_Key, Any]:
        """The rows that are shown. A record with no row of its own shows the row that it is like."""
        if self.spec.kind != "table":
            return dict(enumerate(self.value)) if isinstance(self.value, list) else {}
        rows = dict(self.spec.default or {})
        if isinstance(self.value, dict):
            rows.update(self.value)
        borrowed = {id: rows.get(getattr(record, "like", ""), {}) for id, record in self.records().items()}
        return borrowed | rows

    def _row_titles(self) -> list[str]:
        if self._titles.rows:
            return list(self._titles.rows)
        records = self.records()
        titles = []
        for key in self._row_keys:
            if isinstance(key, int):
                titles.append(str(key + 1))
            else:
                titles.append(records[key].title if key in records else titled(key))
        return titles

    def _text_of(self, spec: Spec, value: Any) -> str:
        if spec.kind in _CHOICE_KINDS and isinstance(value, str | int | None):
            return self.options(spec).get(value, str(value))
        if value is None:
            return spec.unset or ""
        return f"{value:g}" if isinstance(value, float) else str(value)

    def _value_of(self, spec: Spec, text: str) -> Any:
        """The value that some text in a cell stands for. Raises `ValueError` if the column cannot hold it."""
        text = text.strip()
        if spec.kind in _CHOICE_KINDS:
            values_by_title = {title.casefold(): value for value, title in self.options(spec).items()}
            if text.casefold() not in values_by_title:
                raise ValueError(text)
            return values_by_title[text.casefold()]
        if spec.unset and text.casefold() in ("", spec.unset.casefold()):
            return None
        if spec.kind not in ("whole", "decimal"):
            return text
        number = int(text) if spec.kind == "whole" else float(text)
        if not spec.allows(number):
            raise ValueError(text)
        return number

    def _display_row(self, row_index: int, values: Any, standard_values: Any) -> None:
        """Show a row. A value that differs from the standard is in the accent colour."""
        for column_index, (key, spec) in enumerate(self.columns):
            value = _item_of(values, key, spec.default)
            if standard_values and value != _item_of(standard_values, key, spec.default):
                colour = "accent"
            elif value is None:
                colour = "muted"
            else:
                colour = "text"
            cell = self.grid.item(row_index, column_index)
            if cell is None:
                cell = QTableWidgetItem()
                self.grid.setItem(row_index, column_index, cell)
            cell.setText(self._text_of(spec, value))
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            cell.setForeground(COLOURS[colour])

    def display(self, value: Any) -> None:
        rows = self._rows()
        self._row_keys = list(rows)
        self.grid.blockSignals(True)
        self.grid.setRowCount(len(rows))
        self.grid.setVerticalHeaderLabels(self._row_titles())
        for index, (key, values) in enumerate(rows.items()):
            self._display_row(index, values, _item_of(self.standard, key))
        self.grid.blockSignals(False)
        self.grid.setMinimumHeight(_HEADER_HEIGHT + _ROW_HEIGHT * min(len(rows), _MOST_ROWS_SHOWN))

    def _change(self, value: Any) -> None:
        self.commit(value)
        self.display(self.value)

    def _enter(self, texts: dict[tuple[int, int], str]) -> None:
        """Take the texts for some cells, by row and column. The rest are taken even if some are refused."""
        shown = self._rows()
        # Each row is copied by itself, since a record may share the row that it is like.
        rows = {key: deepcopy(values) for key, values in shown.items()}
        refusals = []
        for (row_index, column_index), text in texts.items():
            place = f"{row_index + 1}, column {column_index + 1}"
            try:
                key, spec = self.columns[column_index]
                values = rows[self._row_keys[row_index]]
                values[key] = self._value_of(spec, text)
            except ValueError:
                refusals.append(f"Row {place}: “{text[:_LONGEST_QUOTATION]}” is not {_expected(spec)}.")
            except (LookupError, TypeError):
                refusals.append(f"There is no cell at row {place}.")
        self.refusal.setText(refusals[0] if refusals else "")
        self.refusal.setVisible(bool(refusals))
        if self.spec.kind == "table":
            # A row that is only borrowed is not stored until it is changed.
            stored = self.value or ()
            self._change({key: values for key, values in rows.items() if key in stored or values != shown[key]})
        else:
            self._change(list(rows.values()))

    def _paste(self) -> None:
        block = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
        selected = self.grid.selectedIndexes()
        if not block or not selected:
            return
        top = min(index.row() for index in selected)
        left = min(index.column() for index in selected)
        texts = {}
        for row_index, line in enumerate(block, start=top):
            for column_index, text in enumerate(line, start=left):
                texts[row_index, column_index] = text
        if len(texts) == 1:
            only_text = texts[top, left]
            texts = {(index.row(), index.column()): only_text for index in selected}
        self._enter(texts)

    def _first_value(self, spec: Spec) -> Any:
        """A column's default or, for a reference that has none, the first record."""
        if spec.kind == "reference" and not spec.default:
            return next(iter(self.options(spec)), "")
        return spec.default

    def _add(self) -> None:
        """Add a row, as a copy of the last if there is one."""
        rows = list(self._rows().values())
        model = rows[-1] if rows else {key: self._first_value(spec) for key, spec in self.columns}
        self._change([*rows, deepcopy(model)])

    def _remove(self) -> None:
        """Remove the selected rows, or else the last. A schedule always keeps one."""
        rows = list(self._rows().values())
        removed = {index.row() for index in self.grid.selectedIndexes()} or {len(rows) - 1}
        kept = [values for index, values in enumerate(rows) if index not in removed]
        if not kept and self.spec.kind == "schedule":
            kept = rows[:1]
        self._change(kept)

    def _enlarge(self) -> None:
        large = SheetEditor(self.spec, self.context)
        large.standard = self.standard
        large.set_value(self.value)
        large.enlarge.hide()
        note = "After the last row, that row holds." if self.spec.kind == "schedule" else ""
        dialog = dialog_around(self.window(), self.spec.title, column(label(note, "muted"), large))
        dialog.resize(_ENLARGED_SIZE)
        with suppress(Cancelled):
            run_dialog(dialog)
            self._change(large.value)
