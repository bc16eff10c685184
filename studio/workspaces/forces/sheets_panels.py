"""The panels of the dialog that imports a sheet: its columns, types and sides, and the forces that they give."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engine.formats.sheets.choices import Choice
from engine.formats.sheets.importing import Imported, TypeMet
from engine.formats.sheets.sheet import Sheet
from engine.model.fields import Spec
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.templates.catalogue import Nation
from studio.widgets.parts import column, configured, label, matches, named, search_box, tip
from studio.widgets.theme import COLOURS

_ROWS_SHOWN = 200
_UNITS_SHOWN = 2_000
_SIDES_SHOWN = 100
_KEY = Qt.ItemDataRole.UserRole


class _DropDown(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the sheet, and never changes a choice that it passes over."""
        event.ignore()


def drop_down(name: str, offers: Iterable[tuple[str, str]], current: str = "") -> QComboBox:
    """Each offer is a key and its title."""
    box = _DropDown(maxVisibleItems=30)
    box.setAccessibleName(name)
    for key, title in offers:
        box.addItem(title, key)
    box.setCurrentIndex(max(0, box.findData(current)))
    return box


def _tree(*headings: str) -> QTreeWidget:
    tree = configured(named(QTreeWidget(), "What the sheet holds"), rootIsDecorated=False, uniformRowHeights=True)
    tree.setHeaderLabels(headings)
    return tree


class ColumnsPanel(QTableWidget):
    """The first rows of the sheet, with a choice of role at the top of each column."""

    chosen = Signal(int, str)

    def __init__(self, roles: dict[str, str]) -> None:
        super().__init__()
        self.setAccessibleName("Columns")
        self.setAccessibleName("Meaning")
        self._roles = roles
        self.boxes: list[QComboBox] = []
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
        self.setHorizontalHeaderLabels([heading[:40] for heading in sheet.headings])
        self.setVerticalHeaderLabels(["Read as", *(str(number) for number, _ in rows)])
        for place, (_, cells) in enumerate(rows, 1):
            for index, cell in enumerate(cells):
                if cell:
                    self.setItem(place, index, QTableWidgetItem(" ".join(cell[:200].split())))
        self.resizeColumnsToContents()
        self.setRowHeight(0, 30)
        self.boxes = [drop_down(f"Read {heading} as", self._roles.items()) for heading in sheet.headings]
        for index, box in enumerate(self.boxes):
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
            box.activated.connect(lambda _, index=index, box=box: self.chosen.emit(index, box.currentData()))
            self.setCellWidget(0, index, box)
            self.setColumnWidth(index, min(max(self.columnWidth(index), 118), 220))

    def show_roles(self, roles: list[str]) -> None:
        """Columns that only go into the notes are dimmed, and those left out more so."""
        for index, (box, role) in enumerate(zip(self.boxes, roles, strict=True)):
            box.setCurrentIndex(box.findData(role))
            ink = COLOURS[{"keep": "muted", "ignore": "faint"}.get(role, "text")]
            box.setStyleSheet(
                "" if role in ("keep", "ignore") else f"QComboBox {{ background: {COLOURS['chosen'].name()} }}"
            )
            for place in range(1, self.rowCount()):
                if item := self.item(place, index):
                    item.setForeground(ink)


class TypesPanel(QWidget):
    """The sheet's types beside a list of templates to search. Those of the country's own nation come first."""

    chosen = Signal(list, str)

    def __init__(self) -> None:
        super().__init__()
        self._met: list[TypeMet] = []
        self._choices: list[Choice] = []
        self.types = _tree("Country", "Type", "Rows", "Template")
        self.templates = _tree("Template", "From")
        self.types.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.search = search_box("Search, then click a template for the selected type", lambda _: self._offer())
        self.types.itemSelectionChanged.connect(self._offer)
        self.templates.itemClicked.connect(self._choose)
        self.templates.itemActivated.connect(self._choose)
        self.templates.setColumnWidth(0, 180)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(self.types, 7)
        layout.addWidget(column(self.search, self.templates), 6)

    def show_types(self, imported: Imported) -> None:
        selected = {met.key for met in self._selected()}
        scrolled = self.types.verticalScrollBar().value()
        self._met = imported.types
        self._choices = list(imported.choices.all.values())
        with QSignalBlocker(self.types):
            self.types.clear()
            items = []
            for met in self._met:
                template = met.choice.name if met.choice else "None yet"
                kind = f"{met.text or '(blank)'} {met.size}".strip()
                item = QTreeWidgetItem(self.types, [met.country, kind, f"{len(met.rows):,}", template])
                item.setForeground(3, COLOURS["text" if met.choice else "warning"])
                item.setToolTip(3, tip(met.choice.source if met.choice else ""))
                items.append(item)
            again = [item for item, met in zip(items, self._met, strict=True) if met.key in selected] or items[:1]
            for item in again[:1]:
                self.types.setCurrentItem(item)
            for item in again:
                item.setSelected(True)
        for index in range(3):
            self.types.resizeColumnToContents(index)
            self.types.setColumnWidth(index, min(self.types.columnWidth(index) + 8, 150))
        self.types.verticalScrollBar().setValue(scrolled)
        self._offer()

    def _selected(self) -> list[TypeMet]:
        return [self._met[self.types.indexOfTopLevelItem(item)] for item in self.types.selectedItems()]

    def _offer(self) -> None:
        selected = self._selected()
        query = self.search.text()
        nations = {met.nation for met in selected} - {""}
        offers = [
            (choice.key, choice.name, choice.source)
            for choice in sorted(self._choices, key=lambda choice: choice.nation not in nations)
            if matches(query, f"{choice.name} {choice.source}")
        ]
        taken = {met.choice.key if met.choice else "" for met in selected}
        self.templates.clear()
        self.templates.setEnabled(bool(selected))
        for key, name, source in offers if query else [("", "No template", ""), *offers]:
            item = QTreeWidgetItem(self.templates, [name, source])
            item.setData(0, _KEY, key)
            item.setForeground(1, COLOURS["muted"])
            item.setToolTip(1, tip(source))
            if taken == {key}:
                self.templates.setCurrentItem(item)

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit([met.key for met in self._selected()], item.data(0, _KEY))


class SidesPanel(QWidget):
    """A choice of side for each value of the side or country column, and of nation for each new country."""

    chosen = Signal(str, str)
    nation_chosen = Signal(str, str)

    def __init__(self, nations: dict[str, Nation]) -> None:
        super().__init__()
        self._nations = sorted(((key, nation.title) for key, nation in nations.items()), key=lambda offer: offer[1])
        self.nation_boxes: dict[str, QComboBox] = {}
        self._layout = QFormLayout(self)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        self.boxes: dict[str, QComboBox] = {}

    def show_sides(self, imported: Imported) -> None:
        while self._layout.rowCount():
            self._layout.removeRow(0)
        sides = zip(("First side", "Second side"), imported.forces.sides.values(), strict=False)
        offers = [*((side.id, f"{place}: {side.title[:40]}") for place, side in sides), ("", "Neutral")]
        self.boxes = {}
        for value, side in islice(imported.sides.items(), _SIDES_SHOWN):
            box = self.boxes[value] = drop_down(f"Side of {value}", offers, side)
            box.activated.connect(lambda _, value=value, box=box: self.chosen.emit(value, box.currentData()))
            self._layout.addRow(label(f"“{value[:40]}” is on"), box)
        if not self.boxes:
            self._layout.addRow(label("Read a column as Side or Country to part the two sides.", "muted"))
        self.nation_boxes = {}
        for id in imported.countries[:_SIDES_SHOWN] if self._nations else []:
            name = imported.forces.countries[id].title
            nation = imported.forces.countries[id].nation
            box = self.nation_boxes[name] = drop_down(f"Nation of {name}", [("", "No nation"), *self._nations], nation)
            box.activated.connect(lambda _, name=name, box=box: self.nation_chosen.emit(name, box.currentData()))
            self._layout.addRow(label(f"{name[:40]} has the templates of"), box)


class ForcesPanel(QTreeWidget):
    """The order of battle that the sheet would give."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Forces")
        configured(self, uniformRowHeights=True, headerHidden=True, columnCount=2, indentation=14)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_forces(self, forces: Scenario, essential: Spec | None) -> None:
        self.clear()
        countries: dict[str, QTreeWidgetItem] = {}
        sizes = defaultdict[str, int](int)
        for unit in forces.units.values():
            sizes[getattr(forces.formations.get(unit.formation), "country", "")] += 1
        for country in forces.countries.values():
            side = forces.sides[country.side].title if country.side in forces.sides else "Neutral"
            size = counted(sizes[country.id], "unit")
            countries[country.id] = QTreeWidgetItem(
                self, [country.title, size if side == country.title else f"{size} · {side}"]
            )
            countries[country.id].setForeground(1, COLOURS["muted"])
        items: dict[str, QTreeWidgetItem] = {}
        for id in islice(forces.formations, _UNITS_SHOWN):
            above = countries.get(forces.formations[id].country) or self.invisibleRootItem()
            for formation in reversed(forces.chain_of_command(id)):
                above = items[formation.id] = items.get(formation.id) or QTreeWidgetItem(above, [formation.title])
        for unit in islice(forces.units.values(), _UNITS_SHOWN):
            item = QTreeWidgetItem(items.get(unit.formation) or self.invisibleRootItem(), [unit.title])
            item.setToolTip(0, tip(unit.notes))
            if essential:
                entry = forces.table(essential.table).get(str(unit.data.get(essential.name)))
                item.setText(1, entry.title if entry else "No template")
                item.setForeground(1, COLOURS["muted" if entry else "warning"])
        self.expandAll()
