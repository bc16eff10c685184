"""The chain of command as a tree."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QMimeData, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.model.records import Country, Formation, Unit
from engine.play.views import CounterFace
from studio.document.document import Document
from studio.render.counters import Band, counter_image
from studio.widgets.dragging import from_mime_data, to_mime_data
from studio.widgets.parts import configured, picture_icon
from studio.workspaces.shared.refs import Ref

_REF_ROLE = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Column:
    """A column beside the names, with the functions that give its text."""

    title: str
    width: int
    of_unit: Callable[[Unit], str]
    of_group: Callable[[Formation | None, list[Unit]], str]
    """Given a formation, or None for a country, and every unit under it."""


def counter_icon(face: CounterFace, colour: str, band: Band) -> QIcon:
    return picture_icon(counter_image(face, colour, band, 1))


class _ItemMaker:
    """Makes the rows for one filling of the tree."""

    def __init__(self, document: Document, columns: Sequence[Column], only: Callable[[Unit], bool] | None) -> None:
        self._document = document
        self._columns = columns
        self._keeps_empty_formations = only is None
        self.items_by_ref: dict[Ref, QTreeWidgetItem] = {}
        self._icons: dict[tuple[CounterFace, str, Band], QIcon] = {}
        """Many units look alike, and a counter is slow to draw."""
        scenario = document.scenario
        self._units_in: dict[str, list[Unit]] = {}
        for unit in scenario.units.values():
            if only is None or only(unit):
                self._units_in.setdefault(unit.formation, []).append(unit)
        self._formations_under: dict[Ref, list[Formation]] = {}
        for formation in scenario.formations.values():
            self._formations_under.setdefault(self._row_above(formation), []).append(formation)

    def _row_above(self, formation: Formation) -> Ref:
        """A formation's parent, or its country if the parent is missing or the chain loops back to it."""
        _, *superiors = self._document.scenario.chain_of_command(formation.id)
        if superiors and superiors[-1].parent != formation.id:
            return "formations", superiors[0].id
        return "countries", formation.country

    def country_item(self, country: Country) -> QTreeWidgetItem:
        item, _ = self._group_item(("countries", country.id), country.title, None)
        return item

    def _item(self, ref: Ref, texts: list[str]) -> QTreeWidgetItem:
        item = QTreeWidgetItem(texts)
        item.setData(0, _REF_ROLE, ref)
        self.items_by_ref[ref] = item
        return item

    def _group_item(self, ref: Ref, title: str, formation: Formation | None) -> tuple[QTreeWidgetItem, list[Unit]]:
        """The row for a country or a formation, and every unit under it."""
        units = list(self._units_in.get(formation.id, [])) if formation else []
        children = [self._unit_item(unit) for unit in units]
        for subordinate in self._formations_under.get(ref, []):
            child, child_units = self._group_item(("formations", subordinate.id), subordinate.title, subordinate)
            if child_units or self._keeps_empty_formations:
                children.append(child)
            units += child_units
        item = self._item(ref, [title, *(column.of_group(formation, units) for column in self._columns)])
        item.addChildren(children)
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        return item, units

    def _unit_item(self, unit: Unit) -> QTreeWidgetItem:
        document = self._document
        side_colours = document.pieces.side_colours
        item = self._item(("units", unit.id), [unit.title, *(column.of_unit(unit) for column in self._columns)])
        face = document.staff.face(unit)
        colour = side_colours.of(document.scenario.country_of(unit))
        band = side_colours.band(unit.formation)
        if (face, colour, band) not in self._icons:
            self._icons[face, colour, band] = counter_icon(face, colour, band)
        item.setIcon(0, self._icons[face, colour, band])
        return item


class ForceTree(QTreeWidget):
    """Countries, their formations at any depth, and their units. Refilling keeps what is selected and folded."""

    chosen = Signal()
    """The designer has changed the selection."""
    dropped = Signal(object, object)
    """What was dragged, and the `Ref` that it was dropped on."""

    def __init__(self, document: Document, columns: Sequence[Column]) -> None:
        super().__init__()
        self.setAccessibleName("Forces")
        configured(self, uniformRowHeights=True, iconSize=QSize(26, 26), indentation=14)
        self._document = document
        self._columns = columns
        self.items_by_ref: dict[Ref, QTreeWidgetItem] = {}
        self.setHeaderLabels(["Name", *(column.title for column in columns)])
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, column in enumerate(columns, start=1):
            self.setColumnWidth(index, column.width)
        self.setDragEnabled(True)
        self.itemSelectionChanged.connect(self.chosen)

    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        return to_mime_data({"refs": [self.ref(item) for item in items]})

    def supportedDropActions(self) -> Qt.DropAction:
        # Qt must not move any rows itself: they follow the scenario.
        return Qt.DropAction.CopyAction

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(from_mime_data(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """Announce a drop, once the drag has ended. One below the last row is a drop on the last country."""
        last_country = self.topLevelItem(self.topLevelItemCount() - 1)
        target = self.itemAt(event.position().toPoint()) or last_country
        if target:
            QTimer.singleShot(0, self, partial(self.dropped.emit, from_mime_data(event.mimeData()), self.ref(target)))

    @staticmethod
    def ref(item: QTreeWidgetItem) -> Ref:
        table, id = item.data(0, _REF_ROLE)
        return table, id

    def selection(self) -> list[Ref]:
        return [self.ref(item) for item in self.selectedItems()]

    def select(self, refs: Collection[Ref], scroll: bool = True) -> None:
        """Select whichever of some records are on show, without announcing it."""
        made = [self.items_by_ref[ref] for ref in refs if ref in self.items_by_ref]
        shown = [item for item in made if item.treeWidget()]
        with QSignalBlocker(self):
            self.clearSelection()
            if shown and scroll:
                self.setCurrentItem(shown[0], 0, QItemSelectionModel.SelectionFlag.NoUpdate)
                self.scrollToItem(shown[0])
            for item in shown:
                item.setSelected(True)

    def fill(self, countries: Sequence[Country], only: Callable[[Unit], bool] | None = None) -> None:
        """Show some countries' forces. With `only`, other units are left out, and so are formations left empty."""
        selection = self.selection()
        scroll_position = self.verticalScrollBar().value()
        folded = {ref for ref, item in self.items_by_ref.items() if item.childCount() and not item.isExpanded()}
        maker = _ItemMaker(self._document, self._columns, only)
        with QSignalBlocker(self):
            self.items_by_ref = maker.items_by_ref
            self.clear()
            self.addTopLevelItems([maker.country_item(country) for country in countries])
            self.expandAll()
            for ref in folded & self.items_by_ref.keys():
                self.items_by_ref[ref].setExpanded(False)
            self.select(selection, scroll=False)
            self.doItemsLayout()  # Until then, the scroll bar has no range.
            self.verticalScrollBar().setValue(scroll_position)
