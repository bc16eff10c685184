"""Choosing one formation or one unit, out of a force of any size."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.model.fields import Data, Spec
from engine.model.records import Formation
from engine.model.scenario import Scenario
from engine.model.wording import name_of
from studio.widgets.background import Cancelled
from studio.widgets.dialogs import dialog_around, enable_going_ahead, run_dialog
from studio.widgets.forms.base import Context, Editor
from studio.widgets.parts import button, configured, literal, matches, named, search_box

_FORCE_ROLE = Qt.ItemDataRole.UserRole
_LONGEST_TITLE = 40
_WHOLE_FORCE = {"formation": None, "unit": None}


class ForceFinder(QWidget):
    """The chain of command of one side, or of all, under a box that searches it."""

    def __init__(self, scenario: Scenario, side: str | None, whole: str, current: Data) -> None:
        super().__init__()
        self._current = current
        self.tree = configured(named(QTreeWidget(), "Forces"), headerHidden=True, uniformRowHeights=True)
        self.search = search_box("Find a unit or formation", self._filter)
        if whole:
            self._add_item(self.tree.invisibleRootItem(), whole, _WHOLE_FORCE)
        self._add_forces(scenario, side)
        self.tree.expandAll()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.search)
        layout.addWidget(self.tree)

    @property
    def chosen(self) -> Data | None:
        """The `formation` and `unit` of the selected row, or None if it stands for neither."""
        item = self.tree.currentItem()
        return item.data(0, _FORCE_ROLE) if item else None

    def _add_item(self, parent: QTreeWidgetItem, title: str, force: Data) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [title])
        item.setData(0, _FORCE_ROLE, force)
        if force == self._current:
            self.tree.setCurrentItem(item)
        return item

    def _add_forces(self, scenario: Scenario, side: str | None) -> None:
        country_items = {}
        for id, country in scenario.countries.items():
            if side in (None, country.side):
                country_items[id] = QTreeWidgetItem(self.tree, [country.title])
                country_items[id].setFlags(Qt.ItemFlag.ItemIsEnabled)

        def depth(formation: Formation) -> int:
            return len(scenario.chain_of_command(formation.id))

        formation_items: dict[str | None, QTreeWidgetItem] = {}
        for formation in sorted(scenario.formations.values(), key=depth):
            if formation.country in country_items:
                parent = formation_items.get(formation.parent, country_items[formation.country])
                force = {"formation": formation.id, "unit": None}
                formation_items[formation.id] = self._add_item(parent, formation.title, force)
        for unit in scenario.units.values():
            if unit.formation in formation_items:
                self._add_item(formation_items[unit.formation], unit.title, {"formation": None, "unit": unit.id})

    def _filter(self, query: str) -> None:
        def show_matches(item: QTreeWidgetItem, path: str) -> bool:
            """A row matches by its own name and those above it, so that “2nd tank 1st” tells platoons apart."""
            path = f"{path} {item.text(0)}"
            children = [item.child(index) for index in range(item.childCount())]
            children_shown = [show_matches(child, path) for child in children if child]
            is_shown = any(children_shown) or matches(query, path)
            item.setHidden(not is_shown)
            return is_shown

        show_matches(self.tree.invisibleRootItem(), "")


class ForceEditor(Editor):
    """Edits the `formation` and `unit` of a group as one choice, and keeps its other values.

    It offers one `side`, or all. `whole` is what naming neither means, if that is allowed.
    """

    def __init__(self, spec: Spec, context: Context, side: str | None = None, whole: str = "") -> None:
        self._side = side
        self._whole = whole
        super().__init__(spec, context)

    def build(self) -> None:
        self._button = button("", self._pick, "magnify")
        self.lay(self._button)
        self._button.setAccessibleName("Unit or formation")

    def _pick(self) -> None:
        current = {key: self.value.get(key) for key in _WHOLE_FORCE}
        finder = ForceFinder(self.context.scenario(), self._side, self._whole, current)
        dialog = dialog_around(self.window(), "Which unit or formation?", finder, "Choose")
        dialog.resize(420, 520)

        def accept_if_chosen() -> None:
            if finder.chosen:
                dialog.accept()

        finder.tree.currentItemChanged.connect(lambda: enable_going_ahead(dialog, bool(finder.chosen)))
        finder.tree.itemDoubleClicked.connect(accept_if_chosen)
        enable_going_ahead(dialog, bool(finder.chosen))
        with suppress(Cancelled):
            run_dialog(dialog)
            self.commit(self.value | finder.chosen)
            self.display(self.value)

    def display(self, value: Any) -> None:
        scenario = self.context.scenario()
        if value.get("unit"):
            title = name_of(scenario, "units", value["unit"])
        elif value.get("formation"):
            title = name_of(scenario, "formations", value["formation"])
        else:
            title = self._whole or "Choose a unit or formation…"
        self._button.setText(literal(title[:_LONGEST_TITLE]))
