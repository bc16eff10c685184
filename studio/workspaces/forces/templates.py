"""The templates on offer, by period and nation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.templates.catalogue import Nation, UnitTemplate, chronological
from studio.document.document import Document
from studio.render.counters import BANDS, Band
from studio.widgets.dragging import to_mime_data
from studio.widgets.parts import button, configured, label, matches, named, search_box, tip
from studio.widgets.theme import COLOURS, icon
from studio.workspaces.shared.force_tree import counter_icon

_TEMPLATE_ROLE = Qt.ItemDataRole.UserRole
_MOST_FOUND = 150
"""A search of every nation goes on to no more of them once it has found this many."""
_MOST_UNITS_IN_TOOLTIP = 30
_FIRST_COLOUR = "#7fa3c8"


class TemplateRef(NamedTuple):
    """Where a template is in the catalogue."""

    nation: str
    table: str
    """`formations` or `units`."""
    key: str


class _Offer(NamedTuple):
    """A template, with its name and every unit in it."""

    ref: TemplateRef
    title: str
    units: Sequence[UnitTemplate]


def _offers(nation_key: str, nation: Nation) -> Iterator[_Offer]:
    for key, formation in nation.formations.items():
        yield _Offer(TemplateRef(nation_key, "formations", key), formation.name, nation.roster(key))
    for key, unit in nation.units.items():
        yield _Offer(TemplateRef(nation_key, "units", key), unit.name, [unit])


def _searchable_text(offer: _Offer, entry_names: dict[str, str]) -> str:
    """The words by which a template is found: its name, its units', and those of their equipment."""
    words = [offer.title]
    for unit in offer.units:
        words.append(unit.name)
        words += [entry_names.get(str(value), "") for value in unit.data.values()]
    return " ".join(words)


def _narrow_box(name: str) -> QComboBox:
    box = configured(named(QComboBox(), name), minimumContentsLength=10, maxVisibleItems=16)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


class _TemplateTree(QTreeWidget):
    """Templates under headings, which can be dragged out."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Templates")
        configured(
            self, rootIsDecorated=False, iconSize=QSize(26, 26), indentation=6, uniformRowHeights=True, dragEnabled=True
        )
        self.setHeaderLabels(["Template", "Points"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 56)

    def add_heading(self, title: str) -> QTreeWidgetItem:
        heading = QTreeWidgetItem(self, [title])
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        heading.setForeground(0, COLOURS["muted"])
        return heading

    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        return to_mime_data({"template": items[0].data(0, _TEMPLATE_ROLE)})


class Templates(QWidget):
    """The panel from which templates are chosen."""

    previewed = Signal()
    """The designer has clicked a row."""
    added = Signal()
    """The designer wants the current template added."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._counter_colour = _FIRST_COLOUR
        self.periods = _narrow_box("Period")
        self.periods.activated.connect(self._choose_period)
        self.nations = _narrow_box("Nation")
        self.nations.activated.connect(self._list_templates)
        self.search = search_box("Search templates", lambda _: self._list_templates())
        self.everywhere = QCheckBox("Search every nation and period")
        self.everywhere.toggled.connect(self._list_templates)
        self.tree = _TemplateTree()
        self.tree.itemClicked.connect(self.previewed)
        self.tree.itemActivated.connect(self.added)
        self.add = button("Add", self.added.emit, "plus", primary=True)
        self._faults = label(role="error", wrap=True)
        layout = QVBoxLayout(self)
        for part in self.periods, self.nations, self.search, self.everywhere, self.tree, self._faults, self.add:
            layout.addWidget(part)

    @property
    def _all_nations(self) -> dict[str, Nation]:
        return self._document.ruleset.catalogue.nations

    @property
    def current(self) -> TemplateRef | None:
        """The template that is selected, or None if nothing is, or only a heading."""
        item = self.tree.currentItem()
        stored = item.data(0, _TEMPLATE_ROLE) if item else None
        return TemplateRef(*stored) if stored else None

    def refill(self, nation: str = "") -> None:
        """Read the catalogue again, and offer a nation: the one given, the last, or one of the middle period."""
        wanted = nation or self.nations.currentData()
        periods = {known.period for known in self._all_nations.values()}
        self.periods.clear()
        self.periods.addItems(sorted(periods, key=chronological))
        self.periods.setCurrentIndex((self.periods.count() - 1) // 2)
        faults = "\n".join(self._document.ruleset.catalogue.faults)
        if not faults and not self._all_nations:
            faults = "These rules have no templates. Use Blank unit."
        self._faults.setText(faults)
        self._faults.setVisible(bool(faults))
        self._offer_nation(wanted)

    def offer_for_country(self, nation: str, colour: str) -> None:
        """Offer a country's own templates, in its side's colour. If it has none, those on offer stay."""
        offered = self.nations.currentData()
        wanted = nation if nation in self._all_nations else offered
        if wanted != offered or colour != self._counter_colour:
            self._counter_colour = colour
            self._offer_nation(wanted)

    def _choose_period(self) -> None:
        """Stay with the same nation, if the new period has it."""
        for key, nation in self._all_nations.items():
            if nation.name == self.nations.currentText() and nation.period == self.periods.currentText():
                self._offer_nation(key)
                return
        self._offer_nation(None)

    def _offer_nation(self, wanted: str | None) -> None:
        """Turn to a nation and its period or, if there is no such nation, to the first of the current period."""
        nations = self._all_nations
        if wanted and wanted in nations:
            self.periods.setCurrentText(nations[wanted].period)
        self.nations.clear()
        for key in sorted(nations, key=lambda key: nations[key].name):
            if nations[key].period == self.periods.currentText():
                self.nations.addItem(nations[key].name, key)
        self.nations.setCurrentIndex(max(self.nations.findData(wanted), 0))
        self._list_templates()

    def _list_templates(self) -> None:
        current = self.current
        self.tree.clear()
        if self.everywhere.isChecked() and self.search.text().strip():
            found = 0
            for key, nation in self._all_nations.items():
                found += self._list_nation(key, current, nation_heading=nation.title)
                if found >= _MOST_FOUND:
                    break
        elif self.nations.currentData():
            self._list_nation(self.nations.currentData(), current)
        self.tree.expandAll()

    def _list_nation(self, key: str, current: TemplateRef | None, nation_heading: str = "") -> int:
        """List the templates of a nation that the search finds, and say how many.

        They go under the nation's heading, which is searched too, or else under Formations and Units.
        """
        lists = self._document.ruleset.catalogue.lists
        entry_names = {id: entry.name for entries in lists.values() for id, entry in entries.items()}
        query = self.search.text()
        found = [
            offer
            for offer in _offers(key, self._all_nations[key])
            if matches(query, f"{nation_heading} {_searchable_text(offer, entry_names)}")
        ]
        headings: dict[str, QTreeWidgetItem] = {}
        for offer in found:
            heading = nation_heading or offer.ref.table.capitalize()
            if heading not in headings:
                headings[heading] = self.tree.add_heading(heading)
            item = self._add_item(headings[heading], offer)
            if offer.ref == current:
                self.tree.setCurrentItem(item)
        return len(found)

    def _add_item(self, heading: QTreeWidgetItem, offer: _Offer) -> QTreeWidgetItem:
        document = self._document
        specimens = [document.ruleset.specimen(document.scenario, template) for template in offer.units]
        points = sum(staff.value(unit) for staff, unit in specimens)
        item = QTreeWidgetItem(heading, [offer.title, f"{points:,}"])
        if offer.ref.table == "units":
            staff, unit = specimens[0]
            item.setIcon(0, counter_icon(staff.face(unit), self._counter_colour, Band(BANDS[0])))
        else:
            item.setIcon(0, icon("sitemap", "muted"))
        item.setToolTip(0, tip("\n".join(template.name for template in offer.units[:_MOST_UNITS_IN_TOOLTIP])))
        item.setData(0, _TEMPLATE_ROLE, tuple(offer.ref))
        return item
