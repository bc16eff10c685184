"""Every unit as a row of a sortable table. Its columns follow what the ruleset declares."""

from typing import Any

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
from studio.workspaces.shared.force_tree import Ref

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles: list[str] = []
        self.rows: list[tuple[str, list[Any]]] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = 0) -> Any:
        return str(self.rows[index.row()][1][index.column()]) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return (
            self.titles[section]
            if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Numbers sort as numbers, ahead of any text."""

        def key(row: tuple[str, list[Any]]) -> tuple[bool, Any]:
            value = row[1][column]
            return (False, value) if isinstance(value, int | float) else (True, str(value).casefold())

        self.beginResetModel()
        if 0 <= column < len(self.titles):
            self.rows.sort(key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()


class UnitTable(QTableView):
    chosen = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Units")
        self._document = document
        self._rows = _Rows()
        self._selected = list[Ref]()
        self._following = False
        self.setModel(self._rows)
        configured(self, showGrid=False, alternatingRowColors=True, wordWrap=False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._announce)
        self._rows.modelReset.connect(lambda: self.select(self._selected))

    def _cell(self, field: Spec, unit: Unit) -> Any:
        value = unit.data.get(field.name, field.default)
        if (
            field.kind == "reference"
            and isinstance(value, str)
            and (record := self._document.scenario.table(field.table).get(value))
        ):
            return record.title
        return "" if value is None or value is False else "Yes" if value is True else value

    def refill(self) -> None:
        document = self._document
        scenario = self._document.scenario
        header = self.horizontalHeader()
        fields = [
            spec
            for spec in describe(document.ruleset.schema.model("units")).fields
            if not spec.fields and not spec.item
        ]
        titles = ["Name", "Side", "Formation", "Points", *(field.title for field in fields)]
        rows = []
        for unit in scenario.units.values():
            side = scenario.sides.get(scenario.side_of(unit) or "")
            formation = scenario.formations.get(unit.formation)
            cells = [
                unit.title,
                side.title if side else "",
                formation.title if formation else "",
                document.staff.value(unit),
            ]
            rows.append((unit.id, cells + [self._cell(field, unit) for field in fields]))
        refit = titles != self._rows.titles or not self._rows.rows
        self._rows.titles = titles
        self._rows.rows = rows
        self._rows.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        if refit:
            self.resizeColumnsToContents()

    def select(self, refs: list[Ref]) -> None:
        self._selected = refs
        ids = {id for table, id in refs if table == "units"}
        selection = QItemSelection()
        for row in (row for row, (id, _) in enumerate(self._rows.rows) if id in ids):
            selection.select(self._rows.index(row, 0), self._rows.index(row, len(self._rows.titles) - 1))
        self._following = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False

    def _announce(self) -> None:
        if not self._following:
            self._selected = [
                ("units", self._rows.rows[index.row()][0]) for index in self.selectionModel().selectedRows()
            ]
            self.chosen.emit(self._selected)
