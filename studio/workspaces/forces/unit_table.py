"""Every unit as a row of a sortable table. Its columns follow what the ruleset declares."""

from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QTableView

from engine.model.fields import Spec, describe
from engine.model.records import Unit
from studio.document.document import Document
from studio.widgets.parts import configured
from studio.workspaces.shared.refs import Ref, ids_in

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROWS_MEASURED = 50
"""Columns are fitted to this many rows, since there may be thousands."""


class _Row(NamedTuple):
    unit_id: str
    cells: list[Any]


def _sort_key(value: object) -> tuple[int, Any]:
    """Numbers sort as numbers, ahead of any text."""
    if isinstance(value, int | float):
        return 0, value
    return 1, str(value).casefold()


class _UnitModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles: list[str] = []
        self.rows: list[_Row] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.titles)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return str(self.rows[index.row()].cells[index.column()])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.titles[section]
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Sort by a column, if there is such a one. Either way, the views read every row again."""
        self.beginResetModel()
        if 0 <= column < len(self.titles):
            self.rows.sort(key=lambda row: _sort_key(row.cells[column]), reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()


class UnitTable(QTableView):
    """Shows every unit of every side. Sorting keeps the selection."""

    chosen = Signal(object)
    """The `Ref`s that the designer has selected."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Units")
        self._document = document
        self._model = _UnitModel()
        self._selected: list[Ref] = []
        self._is_selecting = False
        """Whether `select` is at work, so that the change is not the designer's."""
        self.setModel(self._model)
        configured(self, showGrid=False, alternatingRowColors=True, wordWrap=False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._announce_selection)
        self._model.modelReset.connect(lambda: self.select(self._selected))

    def _cell(self, field: Spec, unit: Unit) -> Any:
        """What to show for one of the ruleset's fields. A number stays a number, so that it sorts as one."""
        value = unit.data.get(field.name, field.default)
        if value is None or value is False:
            return ""
        if value is True:
            return "Yes"
        if field.kind == "reference" and isinstance(value, str):
            record = self._document.scenario.table(field.table).get(value)
            return record.title if record else value
        return value

    def _row(self, unit: Unit, fields: list[Spec]) -> _Row:
        scenario = self._document.scenario
        side = scenario.sides.get(scenario.side_of(unit) or "")
        formation = scenario.formations.get(unit.formation)
        cells = [
            unit.title,
            side.title if side else "",
            formation.title if formation else "",
            self._document.staff.value(unit),
            *(self._cell(field, unit) for field in fields),
        ]
        return _Row(unit.id, cells)

    def refill(self) -> None:
        declared = describe(self._document.ruleset.schema.model("units")).fields
        simple_fields = [field for field in declared if not field.fields and not field.item]
        titles = ["Name", "Side", "Formation", "Points", *(field.title for field in simple_fields)]
        needs_fitting = titles != self._model.titles or not self._model.rows
        self._model.titles = titles
        self._model.rows = [self._row(unit, simple_fields) for unit in self._document.scenario.units.values()]
        header = self.horizontalHeader()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        if needs_fitting:
            self.resizeColumnsToContents()

    def select(self, refs: list[Ref]) -> None:
        """Select without announcing it."""
        self._selected = refs
        unit_ids = set(ids_in(refs, "units"))
        last_column = len(self._model.titles) - 1
        selection = QItemSelection()
        for index, row in enumerate(self._model.rows):
            if row.unit_id in unit_ids:
                selection.select(self._model.index(index, 0), self._model.index(index, last_column))
        self._is_selecting = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._is_selecting = False

    def _announce_selection(self) -> None:
        if not self._is_selecting:
            rows = [self._model.rows[index.row()] for index in self.selectionModel().selectedRows()]
            self._selected = [("units", row.unit_id) for row in rows]
            self.chosen.emit(self._selected)
