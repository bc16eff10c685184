"""The list of forces in Deploy, which says where each unit is."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.model.records import Formation, Unit
from engine.model.words import titled
from studio.document.document import Document
from studio.widgets.parts import button, row
from studio.workspaces.shared.force_tree import Column, ForceTree


class UnitList(QWidget):
    """Every country's forces, or only those that are still to be placed."""

    def __init__(self, document: Document, suggest_orders: Callable[[], object]) -> None:
        super().__init__()
        self._document = document
        self.only_unplaced = QCheckBox("Only those not yet placed")
        self.tree = ForceTree(document, [Column("State", 78, self._unit_state, self._group_state)])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(row(self.only_unplaced, margin=6))
        layout.addWidget(self.tree)
        layout.addWidget(row(button("Suggest orders…", suggest_orders, "strategy"), margin=6))

    def refill(self) -> None:
        countries = list(self._document.scenario.countries.values())
        self.tree.fill(countries, only=self._needs_placing if self.only_unplaced.isChecked() else None)

    def _needs_placing(self, unit: Unit) -> bool:
        """Whether a unit is off the map, and is neither a reinforcement nor one that the rules keep in reserve."""
        if unit.at is not None or self._document.scenario.arriving_with(unit.formation):
            return False
        return not self._document.staff.waits_off_map(unit)

    def _unit_state(self, unit: Unit) -> str:
        if self._document.scenario.arriving_with(unit.formation):
            return "later"
        if unit.at:
            return self._document.board.number(unit.at)
        return "off map" if self._needs_placing(unit) else "reserve"

    def _group_state(self, formation: Formation | None, units: list[Unit]) -> str:
        if formation and formation.arrival:
            return f"Turn {formation.arrival.turn}" if formation.arrival.turn else "On call"
        unplaced = [unit for unit in units if self._needs_placing(unit)]
        if unplaced:
            return f"{len(unplaced)} to place"
        if formation and formation.fixed:
            return "Fixed"
        if formation and formation.hidden:
            return "Hidden"
        if formation and formation.orders.stance:
            return titled(formation.orders.stance)
        return ""
