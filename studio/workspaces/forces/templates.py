"""The templates on offer, by nation."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.templates.catalogue import Nation
from studio.document.document import Document
from studio.render.counters import BANDS
from studio.widgets.parts import button, configured, label, matches, search_box, tip
from studio.widgets.theme import COLOURS, icon
from studio.workspaces.shared.force_tree import counter_icon

Choice = tuple[str, str, str]
"""A nation's key, `formations` or `units`, and the template's key."""

_CHOICE = Qt.ItemDataRole.UserRole


class Templates(QWidget):
    previewed = Signal()
    added = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._colour = document, "#7fa3c8"
        self.nations = configured(QComboBox(), objectName="nations", minimumContentsLength=10)
        self.nations.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.nations.activated.connect(self._list)
        self.search = search_box("Search templates", lambda _: self._list())
        self.tree = configured(
            QTreeWidget(), rootIsDecorated=False, iconSize=QSize(26, 26), indentation=6, uniformRowHeights=True
        )
        self.tree.setHeaderLabels(["Template", "Points"])
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(1, 56)
        self.tree.itemClicked.connect(self.previewed)
        self.tree.itemActivated.connect(self.added)
        self.add = button("Add", self.added.emit, "plus", primary=True)
        self._faults = label(role="error", wrap=True)
        layout = QVBoxLayout(self)
        for part in self.nations, self.search, self.tree, self._faults, self.add:
            layout.addWidget(part)

    @property
    def choice(self) -> Choice | None:
        item = self.tree.currentItem()
        return tuple(item.data(0, _CHOICE)) if item and item.data(0, _CHOICE) else None

    def refill(self) -> None:
        catalogue, current = self._document.ruleset.catalogue, self.nations.currentData()
        self.nations.clear()
        for key, nation in catalogue.nations.items():
            self.nations.addItem(nation.title, key)
        self.nations.setCurrentIndex(max(self.nations.findData(current), 0))
        self._faults.setText("\n".join(catalogue.faults))
        self._faults.setVisible(bool(catalogue.faults))
        self._list()

    def serve(self, nation: str, colour: str) -> None:
        """Offer a country's own templates, in its side's colour."""
        index = self.nations.findData(nation)
        if (colour, index) not in ((self._colour, -1), (self._colour, self.nations.currentIndex())):
            self._colour = colour
            self.nations.setCurrentIndex(index if index >= 0 else self.nations.currentIndex())
            self._list()

    def _list(self) -> None:
        document, key, chosen = self._document, self.nations.currentData(), self.choice
        nation: Nation | None = document.ruleset.catalogue.nations.get(key)
        self.tree.clear()
        if nation is None:
            return
        specimens = {
            name: document.ruleset.specimen(document.scenario, template) for name, template in nation.units.items()
        }
        values = {id(nation.units[name]): staff.value(unit) for name, (staff, unit) in specimens.items()}
        formations, units = self._heading("Formations"), self._heading("Units")
        for name, formation in nation.formations.items():
            roster = nation.roster(name)
            if matches(self.search.text(), " ".join([formation.name, *(unit.name for unit in roster)])):
                item = QTreeWidgetItem(formations, [formation.name, f"{sum(values[id(unit)] for unit in roster):,}"])
                item.setIcon(0, icon("sitemap", "muted"))
                item.setToolTip(0, tip("\n".join(unit.name for unit in roster)))
                item.setData(0, _CHOICE, (key, "formations", name))
        for name, (staff, unit) in specimens.items():
            if matches(self.search.text(), " ".join([unit.name, *(text for _, text in staff.report(unit))])):
                item = QTreeWidgetItem(units, [unit.name, f"{staff.value(unit):,}"])
                item.setIcon(0, counter_icon(staff.face(unit), self._colour, BANDS[0]))
                item.setData(0, _CHOICE, (key, "units", name))
        self.tree.expandAll()
        for heading in formations, units:
            heading.setHidden(not heading.childCount())
            for child in map(heading.child, range(heading.childCount())):
                if child and tuple(child.data(0, _CHOICE)) == chosen:
                    self.tree.setCurrentItem(child)

    def _heading(self, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.tree, [text])
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setForeground(0, COLOURS["muted"])
        return item
