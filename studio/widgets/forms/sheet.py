"""Editing a table, a schedule or a list of lists in a grid, as in a spreadsheet."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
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
from studio.widgets.dialogs import framed, run_dialog
from studio.widgets.forms import plain
from studio.widgets.forms.base import Editor
from studio.widgets.parts import button, column, configured, icon_button, label, named, row, tip
from studio.widgets.theme import COLOURS

Index = QModelIndex | QPersistentModelIndex
_ROW = 24
_NARROWEST = 52
_MOST_ROWS_SHOWN = 20
_CHOSEN = ("choice", "reference", "switch")


def _wanted(spec: Spec) -> str:
    if spec.kind in _CHOSEN:
        return "one of its choices"
    return f"a {'whole ' * (spec.kind == 'whole')}number from {spec.low} to {spec.high}"


class _Grid(QTableWidget):
    """While it has the focus, Paste is its own and not the window's."""

    pasted = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste):
            if event.type() == QEvent.Type.KeyPress:
                self.pasted.emit()
            event.accept()
            return True
        return super().event(event)


class _Choices(QStyledItemDelegate):
    """A column of choices is edited with a list."""

    def __init__(self, sheet: "SheetEditor") -> None:
        super().__init__(sheet)
        self._sheet = sheet

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if (spec := self._sheet.columns[index.column()][1]).kind not in _CHOSEN:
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
    """What cannot be read is refused, with the reason. Ctrl+V pastes a block, or fills the selection with one."""

    wide = True

    def build(self) -> None:
        item = self.spec.item
        titles = self.spec.sheet or Sheet()
        assert item is not None
        self.columns: list[tuple[str | int, Spec]] = [(field.name, field) for field in item.fields]
        self.columns += [(place, item.item) for place in range(len(titles.columns)) if item.item]
        self._keys: list[str | int] = []
        self.grid = grid = named(_Grid(0, len(self.columns)), self.spec.title or "Table")
        grid.setHorizontalHeaderLabels([*(field.title for field in item.fields), *titles.columns])
        for place, field in enumerate(item.fields):
            if heading := grid.horizontalHeaderItem(place):
                heading.setToolTip(tip(field.help))
        grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        grid.horizontalHeader().setStretchLastSection(item.fields[-1].kind == "text" if item.fields else False)
        grid.horizontalHeader().setMinimumSectionSize(_NARROWEST)
        grid.verticalHeader().setDefaultSectionSize(_ROW)
        grid.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        grid.setAlternatingRowColors(True)
        grid.setItemDelegate(_Choices(self))
        grid.itemChanged.connect(lambda cell: self._enter({(cell.row(), cell.column()): cell.text()}))
        grid.pasted.connect(self._paste)
        adding = "Add a turn" if self.spec.kind == "schedule" else "Add"
        grows = self.spec.kind != "table" and not titles.rows
        growing = [button(adding, self._add, "plus"), button("Remove", self._remove)] if grows else []
        self.enlarge = icon_button("arrow-expand", "Open it in a larger window", self._enlarge)
        self.enlarge.setMinimumHeight(_ROW)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        self.refusal = configured(label(role="error", wrap=True), visible=False)
        layout.addWidget(grid, 1)
        layout.addWidget(self.refusal)
        layout.addWidget(row(*growing, None, self.enlarge))
        if self.spec.help:
            layout.addWidget(label(self.spec.help, "muted", wrap=True))
        self.setFocusProxy(grid)

    def options(self, spec: Spec) -> dict[Any, str]:
        return {True: "Yes", False: "No"} if spec.kind == "switch" else plain.options(spec, self.context)

    def _rows(self) -> dict[str | int, Any]:
        """A record with no row of its own shows the row that it is like."""
        value = self.value
        if self.spec.kind != "table":
            return dict(enumerate(value if isinstance(value, list) else []))
        rows = (self.spec.default or {}) | (value if isinstance(value, dict) else {})
        records = self.context.scenario().table(self.spec.table) if self.spec.table else {}
        return {id: rows.get(getattr(one, "like", ""), {}) for id, one in records.items()} | rows

    def _cell(self, line: Any, key: str | int, spec: Spec) -> Any:
        with suppress(LookupError, TypeError):
            return line[key]
        return spec.default

    def _written(self, spec: Spec, value: Any) -> str:
        if spec.kind in _CHOSEN and isinstance(value, str | int | None):
            return self.options(spec).get(value, str(value))
        return spec.unset or "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)

    def _read(self, spec: Spec, text: str) -> Any:
        """Raises `ValueError`."""
        text = text.strip()
        if spec.kind in _CHOSEN:
            titles = {title.casefold(): value for value, title in self.options(spec).items()}
            return list(titles.values())[list(titles).index(text.casefold())]
        if spec.unset and text.casefold() in ("", spec.unset.casefold()):
            return None
        if spec.kind in ("whole", "decimal") and not spec.allows(
            figure := (int if spec.kind == "whole" else float)(text)
        ):
            raise ValueError(text)
        return figure if spec.kind in ("whole", "decimal") else text

    def display(self, value: Any) -> None:
        rows = self._rows()
        fixed = (self.spec.sheet or Sheet()).rows
        records = self.context.scenario().table(self.spec.table) if self.spec.table else {}
        self._keys, grid = list(rows), self.grid
        grid.blockSignals(True)
        grid.setRowCount(len(rows))
        names = (
            records[key].title if key in records else titled(key) if isinstance(key, str) else str(key + 1)
            for key in rows
        )
        grid.setVerticalHeaderLabels(list(fixed or names))
        for place, (name, line) in enumerate(rows.items()):
            usual = self._cell(self.standard, name, Spec("group"))
            for across, (key, spec) in enumerate(self.columns):
                cell = grid.item(place, across) or QTableWidgetItem()
                own = self._cell(line, key, spec)
                cell.setText(self._written(spec, own))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setForeground(
                    COLOURS[
                        "accent"
                        if usual and own != self._cell(usual, key, spec)
                        else "muted"
                        if own is None
                        else "text"
                    ]
                )
                if grid.item(place, across) is None:
                    grid.setItem(place, across, cell)
        grid.blockSignals(False)
        grid.setMinimumHeight(44 + _ROW * min(len(rows), _MOST_ROWS_SHOWN))

    def _change(self, value: Any) -> None:
        self.commit(value)
        self.display(self.value)

    def _enter(self, texts: dict[tuple[int, int], str]) -> None:
        rows = deepcopy(self._rows())
        refusal = ""
        for (place, across), text in texts.items():
            try:
                key, spec = self.columns[across]
                rows[self._keys[place]] = line = deepcopy(rows[self._keys[place]])
                line[key] = self._read(spec, text)
            except ValueError:
                refusal = refusal or f"Row {place + 1}, column {across + 1}: “{text[:30]}” is not {_wanted(spec)}."
            except (LookupError, TypeError):
                refusal = refusal or f"There is no cell at row {place + 1}, column {across + 1}."
        self.refusal.setText(refusal)
        self.refusal.setVisible(bool(refusal))
        kept = {key: line for key, line in rows.items() if key in (self.value or ()) or line != self._rows()[key]}
        self._change(kept if self.spec.kind == "table" else list(rows.values()))

    def _paste(self) -> None:
        block = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
        cells = self.grid.selectedIndexes()
        if block and cells:
            top = min(index.row() for index in cells)
            left = min(index.column() for index in cells)
            texts = {
                (top + down, left + along): text for down, line in enumerate(block) for along, text in enumerate(line)
            }
            self._enter(texts if len(texts) > 1 else {(index.row(), index.column()): block[0][0] for index in cells})

    def _add(self) -> None:
        """A new row starts as a copy of the last."""
        rows = list(self._rows().values())
        first = {
            key: spec.default or next(iter(self.options(spec)), "") if spec.kind == "reference" else spec.default
            for key, spec in self.columns
        }
        self._change([*rows, *deepcopy(rows[-1:] or [first])])

    def _remove(self) -> None:
        rows = list(self._rows().values())
        going = {index.row() for index in self.grid.selectedIndexes()} or {len(rows) - 1}
        kept = [line for place, line in enumerate(rows) if place not in going]
        self._change(kept or rows[: self.spec.kind == "schedule"])

    def _enlarge(self) -> None:
        large = SheetEditor(self.spec, self.context)
        large.standard = self.standard
        large.set_value(self.value)
        large.enlarge.hide()
        note = "After the last row, that row holds." * (self.spec.kind == "schedule")
        dialog = framed(self.window(), self.spec.title, column(label(note, "muted"), large))
        dialog.resize(1120, 620)
        with suppress(Cancelled):
            run_dialog(dialog)
            self._change(large.value)
