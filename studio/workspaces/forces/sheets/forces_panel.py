"""The panel that shows the order of battle that a sheet would give."""

from collections import Counter
from itertools import islice

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.model.fields import Spec
from engine.model.scenario import Scenario
from engine.model.words import counted
from studio.widgets.parts import configured, tip
from studio.widgets.theme import COLOURS

_MOST_SHOWN = 2_000
"""Of formations, and of units."""
_NOTE_COLUMN = 1

_ItemsById = dict[str, QTreeWidgetItem]


class ForcesPanel(QTreeWidget):
    """A tree of countries, formations and units, which is only to be read."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Forces")
        configured(self, uniformRowHeights=True, headerHidden=True, columnCount=2, indentation=14)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_forces(self, forces: Scenario, essential: Spec | None) -> None:
        """Show some forces. `essential` is the field, if any, that a unit cannot do without, such as its equipment."""
        self.clear()
        countries = self._add_countries(forces)
        formations = self._add_formations(forces, countries)
        self._add_units(forces, formations, essential)
        self.expandAll()

    def _add_countries(self, forces: Scenario) -> _ItemsById:
        unit_counts = Counter(forces.country_of(unit) for unit in forces.units.values())
        items = {}
        for country in forces.countries.values():
            side = forces.sides[country.side].title if country.side in forces.sides else "Neutral"
            note = counted(unit_counts[country.id], "unit")
            if side != country.title:
                note += f" · {side}"
            item = QTreeWidgetItem(self, [country.title, note])
            item.setForeground(_NOTE_COLUMN, COLOURS["muted"])
            items[country.id] = item
        return items

    def _add_formations(self, forces: Scenario, countries: _ItemsById) -> _ItemsById:
        items: _ItemsById = {}
        for formation in islice(forces.formations.values(), _MOST_SHOWN):
            parent = countries.get(formation.country) or self.invisibleRootItem()
            # A formation may be listed before its superiors, so its whole chain is made from the top.
            for link in reversed(forces.chain_of_command(formation.id)):
                if link.id not in items:
                    items[link.id] = QTreeWidgetItem(parent, [link.title])
                parent = items[link.id]
        return items

    def _add_units(self, forces: Scenario, formations: _ItemsById, essential: Spec | None) -> None:
        for unit in islice(forces.units.values(), _MOST_SHOWN):
            parent = formations.get(unit.formation) or self.invisibleRootItem()
            item = QTreeWidgetItem(parent, [unit.title])
            item.setToolTip(0, tip(unit.notes))
            if essential:
                entry = forces.table(essential.table).get(str(unit.data.get(essential.name)))
                item.setText(_NOTE_COLUMN, entry.title if entry else "No template")
                item.setForeground(_NOTE_COLUMN, COLOURS["muted" if entry else "warning"])
