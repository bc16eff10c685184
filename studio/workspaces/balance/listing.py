"""The lab's tables: of objectives, formations, triggers, games and playtests."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from studio.publish.balance_figures import Row, Table
from studio.widgets.parts import configured, label

_INDEX_ROLE = Qt.ItemDataRole.UserRole
_LONGEST_CELL = 60


def _sort_key(text: str) -> tuple[float, str]:
    """A cell sorts by the number that it starts with. Those with none come first, by their text."""
    first_word, _, _ = text.partition(" ")
    figure = first_word.replace(",", "").rstrip("%")
    is_number = figure.replace(".", "", 1).isdecimal()
    return (float(figure) if is_number else -1), text


class _Item(QTreeWidgetItem):
    """A row that sorts by its figures."""

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        tree = self.treeWidget()
        column = tree.sortColumn() if tree else 0
        return _sort_key(self.text(column)) < _sort_key(other.text(column))


def _item_for(index: int, row: Row) -> QTreeWidgetItem:
    on_one_line = [" ".join(cell.split()) for cell in row.cells]
    item = _Item([cell[:_LONGEST_CELL] for cell in on_one_line])
    item.setData(0, _INDEX_ROLE, index)
    if row.colour:
        swatch = QPixmap(10, 10)
        swatch.fill(QColor(row.colour))
        item.setIcon(0, swatch)
    return item


class Listing(QWidget):
    """A sortable table whose rows lead somewhere. `open_row` is given the one that is double-clicked."""

    def __init__(self, hint: str, open_row: Callable[[Row], object]) -> None:
        super().__init__()
        self._hint = hint
        self._note = label(role="muted", wrap=True)
        self._rows: list[Row] = []
        self.tree = configured(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True, accessibleName=hint)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setMinimumSectionSize(86)
        self.tree.setStyleSheet("QTreeView::item { padding-right: 18px; }")
        self.tree.sortByColumn(-1, Qt.SortOrder.AscendingOrder)  # Unsorted, until a heading is clicked.
        self.tree.setSortingEnabled(True)
        self.tree.itemActivated.connect(lambda item: open_row(self._rows[item.data(0, _INDEX_ROLE)]))
        layout = QVBoxLayout(self)
        layout.addWidget(self._note)
        layout.addWidget(self.tree)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    @property
    def selected(self) -> Row | None:
        items = self.tree.selectedItems()
        return self._rows[items[0].data(0, _INDEX_ROLE)] if items else None

    def show_table(self, table: Table) -> None:
        self._note.setText(f"{table.note} {self._hint}".strip() if table.rows else "This scenario has none.")
        if table.rows == self._rows:
            return
        scroll_position = self.tree.verticalScrollBar().value()
        selected = self.selected
        self.tree.clear()
        self._rows = table.rows
        self.tree.setColumnCount(len(table.headings))
        self.tree.setHeaderLabels(table.headings)
        for index, row in enumerate(table.rows):
            item = _item_for(index, row)
            self.tree.addTopLevelItem(item)
            if selected and row.cells[:2] == selected.cells[:2]:  # Only its figures may have changed.
                self.tree.setCurrentItem(item)
        self.tree.doItemsLayout()  # Until then, the scroll bar has no range.
        self.tree.verticalScrollBar().setValue(scroll_position)
