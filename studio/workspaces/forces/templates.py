"""The templates on offer, by period and nation."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.templates.catalogue import Nation, chronological
from studio.document.document import Document
from studio.render.counters import BANDS, Band
from studio.widgets.dragging import packed
from studio.widgets.parts import button, configured, label, matches, named, search_box, tip
from studio.widgets.theme import COLOURS, icon
from studio.workspaces.shared.force_tree import counter_icon

Choice = tuple[str, str, str]
"""A nation's key, `formations` or `units`, and the template's key."""

_CHOICE = Qt.ItemDataRole.UserRole
_MOST_FOUND = 150


class _Shelf(QTreeWidget):
    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        return packed({"template": items[0].data(0, _CHOICE)})


class Templates(QWidget):
    previewed = Signal()
    added = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._colour = "#7fa3c8"
        self.periods, self.nations = (
            configured(named(QComboBox(), name), minimumContentsLength=10, maxVisibleItems=16)
            for name in ("Period", "Nation")
        )
        for box in self.periods, self.nations:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.periods.activated.connect(self._choose_period)
        self.nations.activated.connect(self._list)
        self.search = search_box("Search templates", lambda _: self._list())
        self.everywhere = QCheckBox("Search every nation and period")
        self.everywhere.toggled.connect(self._list)
        self.tree = configured(
            named(_Shelf(), "Templates"),
            rootIsDecorated=False,
            iconSize=QSize(26, 26),
            indentation=6,
            uniformRowHeights=True,
            dragEnabled=True,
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
        for part in self.periods, self.nations, self.search, self.everywhere, self.tree, self._faults, self.add:
            layout.addWidget(part)

    @property
    def _nations(self) -> dict[str, Nation]:
        return self._document.ruleset.catalogue.nations

    @property
    def choice(self) -> Choice | None:
        item = self.tree.currentItem()
        return tuple(item.data(0, _CHOICE)) if item and item.data(0, _CHOICE) else None

    def refill(self, nation: str = "") -> None:
        """At first the middle period is on offer."""
        faults = self._document.ruleset.catalogue.faults
        current = nation or self.nations.currentData()
        self.periods.clear()
        self.periods.addItems(sorted({one.period for one in self._nations.values()}, key=chronological))
        self.periods.setCurrentIndex((self.periods.count() - 1) // 2)
        self._faults.setText(
            "\n".join(faults) or ("" if self._nations else "These rules have no templates. Use Blank unit.")
        )
        self._faults.setVisible(bool(self._faults.text()))
        self._offer(current)

    def serve(self, nation: str, colour: str) -> None:
        """Offer a country's own templates, in its side's colour."""
        nation = nation if nation in self._nations else self.nations.currentData()
        if (nation, colour) != (self.nations.currentData(), self._colour):
            self._colour = colour
            self._offer(nation)

    def _choose_period(self) -> None:
        same = self.nations.currentText(), self.periods.currentText()
        self._offer(next((key for key, nation in self._nations.items() if (nation.name, nation.period) == same), None))

    def _offer(self, wanted: str | None) -> None:
        if wanted in self._nations and wanted:
            self.periods.setCurrentText(self._nations[wanted].period)
        self.nations.clear()
        for key, nation in sorted(self._nations.items(), key=lambda pair: pair[1].name):
            if nation.period == self.periods.currentText():
                self.nations.addItem(nation.name, key)
        self.nations.setCurrentIndex(max(self.nations.findData(wanted), 0))
        self._list()

    def _list(self) -> None:
        chosen = self.choice
        query = self.search.text()
        self.tree.clear()
        widely = self.everywhere.isChecked() and query.strip()
        self._found = 0
        for key in self._nations if widely else filter(None, [self.nations.currentData()]):
            if self._found < _MOST_FOUND:
                self._list_nation(key, query, chosen, self._nations[key].title if widely else "")
        self.tree.expandAll()

    def _list_nation(self, key: str, query: str, chosen: Choice | None, heading: str) -> None:
        """A template is found by its name, its nation's, or that of anything that it holds."""
        document = self._document
        nation = self._nations[key]
        headings = dict[str, QTreeWidgetItem]()
        entries = {id: entry.name for rows in document.ruleset.catalogue.lists.values() for id, entry in rows.items()}
        rosters = {
            ("formations", name): (template.name, nation.roster(name)) for name, template in nation.formations.items()
        }
        rosters |= {("units", name): (template.name, [template]) for name, template in nation.units.items()}
        for (kind, name), (title, roster) in rosters.items():
            held = (
                f"{unit.name} {' '.join(entries.get(str(value), '') for value in unit.data.values())}"
                for unit in roster
            )
            if not matches(query, " ".join([title, heading, *held])):
                continue
            if (group := heading or kind.capitalize()) not in headings:
                headings[group] = QTreeWidgetItem(self.tree, [group])
                headings[group].setFlags(Qt.ItemFlag.ItemIsEnabled)
                headings[group].setForeground(0, COLOURS["muted"])
            specimens = [document.ruleset.specimen(document.scenario, template) for template in roster]
            item = QTreeWidgetItem(headings[group], [title, f"{sum(staff.value(unit) for staff, unit in specimens):,}"])
            faces = [staff.face(unit) for staff, unit in specimens[:1] if kind == "units"]
            item.setIcon(0, counter_icon(faces[0], self._colour, Band(BANDS[0])) if faces else icon("sitemap", "muted"))
            item.setToolTip(0, tip("\n".join(unit.name for unit in roster[:30])))
            item.setData(0, _CHOICE, (key, kind, name))
            self._found += 1
            if (key, kind, name) == chosen:
                self.tree.setCurrentItem(item)
