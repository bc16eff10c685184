"""What is selected in Deploy."""

from PySide6.QtCore import QObject, Signal

from engine.model.records import Formation, Unit
from studio.document.document import Document
from studio.workspaces.shared.force_tree import Ref


class Selection(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._refs: list[Ref] = []
        self._unit_ids: frozenset[str] | None = None
        document.changed.connect(self._forget)

    def _forget(self) -> None:
        self._unit_ids = None

    @property
    def refs(self) -> list[Ref]:
        """Less any that have been deleted."""
        return [(table, id) for table, id in self._refs if id in self._document.scenario.table(table)]

    def set(self, refs: list[Ref]) -> None:
        self._refs = refs
        self._unit_ids = None
        self.changed.emit()

    def ids(self, table: str) -> list[str]:
        return [id for other, id in self.refs if other == table]

    @property
    def unit_ids(self) -> frozenset[str]:
        """Those selected, and all under the selected formations and countries."""
        if self._unit_ids is None:
            scenario = self._document.scenario
            countries = self.ids("countries")
            formations = {under.id for id in self.ids("formations") for under in scenario.formations_under(id)}
            formations |= {formation.id for formation in scenario.formations.values() if formation.country in countries}
            under = (unit.id for unit in scenario.units.values() if unit.formation in formations)
            self._unit_ids = frozenset([*self.ids("units"), *under])
        return self._unit_ids

    @property
    def units(self) -> list[Unit]:
        chosen = self.unit_ids
        return [unit for unit in self._document.scenario.units.values() if unit.id in chosen] if chosen else []

    @property
    def formations(self) -> list[Formation]:
        """Those that orders would go to: the ones selected, a country's own, or those of the selected units."""
        scenario = self._document.scenario
        countries = self.ids("countries")
        ids = self.ids("formations") + [
            one.id for one in scenario.formations.values() if one.country in countries and not one.parent
        ]
        for formation in (scenario.units[id].formation for id in self.ids("units")):
            ids.append(commander.id if (commander := scenario.commander(formation)) else formation)
        return [scenario.formations[id] for id in dict.fromkeys(ids) if id in scenario.formations]
