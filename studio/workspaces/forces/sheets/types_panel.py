"""The panel in which each of a sheet's types is given a template."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QTreeWidget, QTreeWidgetItem, QWidget

from engine.formats.sheets.choices import Choice
from engine.formats.sheets.importing import ImportedForces, SheetType
from studio.widgets.parts import column, configured, matches, named, search_box, tip
from studio.widgets.theme import COLOURS

_KEY_ROLE = Qt.ItemDataRole.UserRole
_TEMPLATE_COLUMN = 3
"""In the list of types, where it is the last."""
_SOURCE_COLUMN = 1
"""In the list of templates."""
_WIDEST_COLUMN = 150


def _table(*headings: str) -> QTreeWidget:
    tree = configured(named(QTreeWidget(), "What the sheet holds"), rootIsDecorated=False, uniformRowHeights=True)
    tree.setHeaderLabels(headings)
    return tree


class TypesPanel(QWidget):
    """The sheet's types beside a list of templates to search. Those of the country's own nation come first."""

    chosen = Signal(list, str)
    """The keys of some types, and that of the template chosen for them, which is empty for none."""

    def __init__(self) -> None:
        super().__init__()
        self._sheet_types: list[SheetType] = []
        self._choices: list[Choice] = []
        self.types = _table("Country", "Type", "Rows", "Template")
        self.types.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.types.itemSelectionChanged.connect(self._list_templates)
        self.templates = _table("Template", "From")
        self.templates.setColumnWidth(0, 180)
        self.templates.itemClicked.connect(self._choose)
        self.templates.itemActivated.connect(self._choose)
        prompt = "Search, then click a template for the selected type"
        self.search = search_box(prompt, lambda _: self._list_templates())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(self.types, 7)
        layout.addWidget(column(self.search, self.templates), 6)

    def show_types(self, imported: ImportedForces) -> None:
        """List the types again. The same ones stay selected or, if none is left, the first is."""
        selected_keys = {sheet_type.key for sheet_type in self._selected_types()}
        scroll_position = self.types.verticalScrollBar().value()
        self._sheet_types = imported.types
        self._choices = list(imported.choices.all.values())
        with QSignalBlocker(self.types):
            self.types.clear()
            items = [self._add_type(sheet_type) for sheet_type in self._sheet_types]
            pairs = zip(items, self._sheet_types, strict=True)
            selected = [item for item, sheet_type in pairs if sheet_type.key in selected_keys]
            if items and not selected:
                selected = [items[0]]
            if selected:
                self.types.setCurrentItem(selected[0])
            for item in selected:
                item.setSelected(True)
        for index in range(_TEMPLATE_COLUMN):
            self.types.resizeColumnToContents(index)
            self.types.setColumnWidth(index, min(self.types.columnWidth(index) + 8, _WIDEST_COLUMN))
        self.types.verticalScrollBar().setValue(scroll_position)
        self._list_templates()

    def _add_type(self, sheet_type: SheetType) -> QTreeWidgetItem:
        choice = sheet_type.choice
        name = f"{sheet_type.text or '(blank)'} {sheet_type.size}".strip()
        template = choice.name if choice else "None yet"
        item = QTreeWidgetItem(self.types, [sheet_type.country, name, f"{len(sheet_type.rows):,}", template])
        item.setForeground(_TEMPLATE_COLUMN, COLOURS["text" if choice else "warning"])
        item.setToolTip(_TEMPLATE_COLUMN, tip(choice.source if choice else ""))
        return item

    def _selected_types(self) -> list[SheetType]:
        return [self._sheet_types[self.types.indexOfTopLevelItem(item)] for item in self.types.selectedItems()]

    def _list_templates(self) -> None:
        selected = self._selected_types()
        query = self.search.text()
        own_nations = {sheet_type.nation for sheet_type in selected if sheet_type.nation}
        keys_in_use = {sheet_type.choice.key if sheet_type.choice else "" for sheet_type in selected}

        def add(key: str, name: str, source: str) -> None:
            item = QTreeWidgetItem(self.templates, [name, source])
            item.setData(0, _KEY_ROLE, key)
            item.setForeground(_SOURCE_COLUMN, COLOURS["muted"])
            item.setToolTip(_SOURCE_COLUMN, tip(source))
            if keys_in_use == {key}:
                self.templates.setCurrentItem(item)

        self.templates.clear()
        self.templates.setEnabled(bool(selected))
        if not query:
            add("", "No template", "")
        for choice in sorted(self._choices, key=lambda choice: choice.nation not in own_nations):
            if matches(query, f"{choice.name} {choice.source}"):
                add(choice.key, choice.name, choice.source)

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit([sheet_type.key for sheet_type in self._selected_types()], item.data(0, _KEY_ROLE))
