"""What is selected in Deploy."""

from PySide6.QtCore import QObject, Signal

from engine.model.records import Formation, Unit
from studio.document.document import Document
from studio.workspaces.shared.refs import Ref, ids_in, still_existing


class Selection(QObject):
    """The selected records, and the units and formations that they stand for."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._refs: list[Ref] = []
        self._unit_ids: frozenset[str] | None = None
        """Kept until something changes, since every repaint asks for it."""
        document.changed.connect(self._forget_units)

    def _forget_units(self) -> None:
        self._unit_ids = None

    @property
    def refs(self) -> list[Ref]:
        """The selected records, less any that have been deleted."""
        return still_existing(self._document.scenario, self._refs)

    def set(self, refs: list[Ref]) -> None:
        self._refs = refs
        self._forget_units()
        self.changed.emit()

    def ids(self, table: str) -> list[str]:
        """The ids of the records of one table that are themselves selected."""
        return ids_in(self.refs, table)

    @property
    def unit_ids(self) -> frozenset[str]:
        """The ids of the selected units, and of all under the selected formations and countries."""
        if self._unit_ids is None:
            scenario = self._document.scenario
            countries = self.ids("countries")
            formations = {under.id for id in self.ids("formations") for under in scenario.formations_under(id)}
            formations |= {formation.id for formation in scenario.formations.values() if formation.country in countries}
            members = [unit.id for unit in scenario.units.values() if unit.formation in formations]
            self._unit_ids = frozenset(self.ids("units") + members)
        return self._unit_ids

    @property
    def units(self) -> list[Unit]:
        """The units of `unit_ids`, in the scenario's order."""
        ids = self.unit_ids
        if not ids:
            return []
        return [unit for unit in self._document.scenario.units.values() if unit.id in ids]

    @property
    def placeable_units(self) -> list[Unit]:
        """The selected units that may start on the map, which reinforcements may not."""
        return [unit for unit in self.units if not self._document.scenario.arriving_with(unit.formation)]

    @property
    def formations(self) -> list[Formation]:
        """The formations that orders would go to: those selected, a country's topmost, and the units' commanders."""
        scenario = self._document.scenario
        countries = self.ids("countries")
        ids = self.ids("formations")
        for formation in scenario.formations.values():
            if formation.country in countries and not formation.parent:
                ids.append(formation.id)
        for unit_id in self.ids("units"):
            own_formation = scenario.units[unit_id].formation
            commander = scenario.commander(own_formation)
            ids.append(commander.id if commander else own_formation)
        return [scenario.formations[id] for id in dict.fromkeys(ids) if id in scenario.formations]

    def reveal(self) -> None:
        """Bring into view the first selected unit that is on the map, if any is."""
        for unit in self.units:
            if unit.at:
                self._document.camera.reveal(unit.at)
                return
