"""The chain of command as a tree."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.model.records import Country, Formation, Unit
from engine.play.views import CounterFace
from studio.document.document import Document
from studio.render.counters import Band, counter_image
from studio.widgets.dragging import opened, packed
from studio.widgets.parts import configured, picture_icon

Ref = tuple[str, str]
"""A record's table and id."""

_REF = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Column:
    title: str
    width: int
    of_unit: Callable[[Unit], str]
    of_group: Callable[[Formation | None, list[Unit]], str]
    """For a formation, or None for a country, with every unit under it."""


def counter_icon(face: CounterFace, colour: str, band: Band) -> QIcon:
    return picture_icon(counter_image(face, colour, band, 1))


class ForceTree(QTreeWidget):
    """Countries, their formations at any depth, and their units. Refilling keeps what is selected and folded."""

    chosen = Signal()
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
        return packed({"refs": [self.ref(item) for item in items]})

    def supportedDropActions(self) -> Qt.DropAction:
        """Qt must not move any rows itself: they follow the scenario."""
        return Qt.DropAction.CopyAction

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(opened(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """A drop below the last row is a drop on the last country. It is acted on once the drag has ended."""
        if item := self.itemAt(event.position().toPoint()) or self.topLevelItem(self.topLevelItemCount() - 1):
            QTimer.singleShot(0, self, partial(self.dropped.emit, opened(event.mimeData()), self.ref(item)))

    @staticmethod
    def ref(item: QTreeWidgetItem) -> Ref:
        table, id = item.data(0, _REF)
        return table, id

    def selection(self) -> list[Ref]:
        return [self.ref(item) for item in self.selectedItems()]

    def select(self, refs: Collection[Ref], scroll: bool = True) -> None:
        """Select without announcing it."""
        blocked = self.blockSignals(True)
        self.clearSelection()
        items = [item for ref in refs if (item := self.items_by_ref.get(ref)) and item.treeWidget()]
        if items and scroll:
            self.setCurrentItem(items[0], 0, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollToItem(items[0])
        for item in items:
            item.setSelected(True)
        self.blockSignals(blocked)

    def fill(self, countries: Sequence[Country], only: Callable[[Unit], bool] | None = None) -> None:
        """With `only`, other units are left out, and so are formations that then have none."""
        self._only = only
        scenario = self._document.scenario
        selection = self.selection()
        place = self.verticalScrollBar().value()
        folded = {ref for ref, item in self.items_by_ref.items() if item.childCount() and not item.isExpanded()}
        self._members: dict[str, list[Unit]] = {}
        for unit in filter(only, scenario.units.values()):
            self._members.setdefault(unit.formation, []).append(unit)
        self._parts: dict[Ref, list[Formation]] = {}
        for formation in scenario.formations.values():
            chain = scenario.chain_of_command(formation.id)
            attached = len(chain) > 1 and chain[-1].parent != formation.id
            above = ("formations", chain[1].id) if attached else ("countries", formation.country)
            self._parts.setdefault(above, []).append(formation)
        self._icons: dict[tuple[CounterFace, str, Band], QIcon] = {}
        self.blockSignals(True)
        self.items_by_ref = {}
        self.clear()
        self.addTopLevelItems([self._group(("countries", country.id), country.title, None)[0] for country in countries])
        self.expandAll()
        for ref in folded & self.items_by_ref.keys():
            self.items_by_ref[ref].setExpanded(False)
        self.select(selection, scroll=False)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)
        self.blockSignals(False)

    def _item(self, ref: Ref, texts: list[str]) -> QTreeWidgetItem:
        self.items_by_ref[ref] = item = QTreeWidgetItem(texts)
        item.setData(0, _REF, ref)
        return item

    def _group(self, ref: Ref, title: str, formation: Formation | None) -> tuple[QTreeWidgetItem, list[Unit]]:
        own = self._members.get(formation.id, []) if formation else []
        children = [self._unit(unit) for unit in own]
        units = list(own)
        for part in self._parts.get(ref, []):
            child, under = self._group(("formations", part.id), part.title, part)
            children += [child] if under or self._only is None else []
            units += under
        item = self._item(ref, [title, *(column.of_group(formation, units) for column in self._columns)])
        item.addChildren(children)
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        return item, units

    def _unit(self, unit: Unit) -> QTreeWidgetItem:
        document = self._document
        side_colours = self._document.pieces.side_colours
        item = self._item(("units", unit.id), [unit.title, *(column.of_unit(unit) for column in self._columns)])
        look = (
            document.staff.face(unit),
            side_colours.of(document.scenario.country_of(unit)),
            side_colours.band(unit.formation),
        )
        if look not in self._icons:
            self._icons[look] = counter_icon(*look)
        item.setIcon(0, self._icons[look])
        return item
