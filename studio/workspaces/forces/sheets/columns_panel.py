"""The panel that shows a sheet's cells, and how each column is read."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from engine.formats.sheets.sheet import Sheet
from studio.widgets.theme import COLOURS
from studio.workspaces.forces.sheets.drop_down import DropDown

_ROWS_SHOWN = 200
_LONGEST_HEADING = 40
_LONGEST_CELL = 200
_NARROWEST_COLUMN = 118
_WIDEST_COLUMN = 220
_DIMMED_ROLES = {"keep": "muted", "ignore": "faint"}
"""The colours for a column that only goes into the notes, and for one that is left out."""


class ColumnsPanel(QTableWidget):
    """The first rows of the sheet, with a choice of role at the top of each column."""

    chosen = Signal(int, str)
    """A column's index, and the role that the designer has given it."""

    def __init__(self, role_titles: dict[str, str]) -> None:
        super().__init__()
        self.setAccessibleName("Columns")
        self._role_titles = role_titles
        self.boxes: list[DropDown] = []
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setDefaultSectionSize(24)

    def show_sheet(self, sheet: Sheet) -> None:
        rows = sheet.rows[:_ROWS_SHOWN]
        self.setRowCount(0)
        self.setColumnCount(len(sheet.headings))
        self.setRowCount(len(rows) + 1)
        self.setHorizontalHeaderLabels([heading[:_LONGEST_HEADING] for heading in sheet.headings])
        self.setVerticalHeaderLabels(["Read as", *(str(number) for number, _ in rows)])
        for row, (_, cells) in enumerate(rows, start=1):
            for column, cell in enumerate(cells):
                if cell:
                    on_one_line = " ".join(cell[:_LONGEST_CELL].split())
                    self.setItem(row, column, QTableWidgetItem(on_one_line))
        self.resizeColumnsToContents()
        self.setRowHeight(0, 30)
        self.boxes = [self._add_role_box(column, heading) for column, heading in enumerate(sheet.headings)]

    def _add_role_box(self, column: int, heading: str) -> DropDown:
        box = DropDown(f"Read {heading} as", self._role_titles.items())
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)  # Its list may be wider than the column.
        box.chosen.connect(partial(self.chosen.emit, column))
        self.setCellWidget(0, column, box)
        self.setColumnWidth(column, min(max(self.columnWidth(column), _NARROWEST_COLUMN), _WIDEST_COLUMN))
        return box

    def show_roles(self, roles: list[str]) -> None:
        """Show each column's role, and dim those that give the units nothing."""
        highlight = f"QComboBox {{ background: {COLOURS['chosen'].name()} }}"
        for column, (box, role) in enumerate(zip(self.boxes, roles, strict=True)):
            box.setCurrentIndex(box.findData(role))
            box.setStyleSheet("" if role in _DIMMED_ROLES else highlight)
            colour = COLOURS[_DIMMED_ROLES.get(role, "text")]
            for row in range(1, self.rowCount()):
                if item := self.item(row, column):
                    item.setForeground(colour)
