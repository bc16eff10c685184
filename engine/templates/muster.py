"""Raising formations and units from templates."""

from engine.edit.edits import Edit, put, together
from engine.edit.names import NameCounter
from engine.model.fields import references
from engine.model.limits import check_formation_depth
from engine.model.records import Entry, Formation, Unit, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue, Nation, UnitTemplate


class ForceBuilder:
    """Gathers new formations and units into one edit, with the list entries that they need.

    Each is numbered within its country: 1st Rifle Platoon, 2nd Rifle Platoon. Units are exactly their templates if
    raised `by_the_book`, and otherwise as the rules outfit them.
    """

    def __init__(self, scenario: Scenario, schema: Schema, catalogue: Catalogue, by_the_book: bool = True) -> None:
        self._scenario = scenario
        self._schema = schema
        self._catalogue = catalogue
        self.formations: list[Formation] = []
        self.units: list[Unit] = []
        self._entries: dict[str, dict[str, Entry]] = {}
        self._formation_ids = fresh_ids(scenario.formations, "f")
        self._unit_ids = fresh_ids(scenario.units, "u")
        self._names = NameCounter(scenario)
        self._by_the_book = by_the_book

    def formation(self, country: str, name: str, nation: Nation | None, parent: str | None = None) -> Formation:
        """Raise an empty formation with its nation's standard ratings."""
        if parent:
            check_formation_depth(len(self._scenario.chain_of_command(parent)) + 1)
        data = self._schema.blank("formations")
        if nation:
            data |= nation.standard
        numbered = self._names.next(country, name)
        formation = Formation(id=next(self._formation_ids), name=numbered, country=country, parent=parent, data=data)
        self.formations.append(formation)
        return formation

    def named_after_units(self, country: str, nation: Nation | None, parent: str | None = None) -> Formation:
        """Raise an empty formation that will take its name from the units that it is given."""
        formation = self.formation(country, "Formation", nation, parent).but(auto_name=True)
        self.formations[-1] = formation
        return formation

    def unit(self, formation: Formation, template: UnitTemplate) -> Unit:
        """Raise a unit into a formation, with any equipment that the scenario does not have yet."""
        data = self._schema.blank("units") | template.data
        for table, id in references(self._schema.model("units"), data):
            if id not in self._scenario.table(table) and id in self._catalogue.lists.get(table, ()):
                self._entries.setdefault(table, {})[id] = self._catalogue.lists[table][id]
        name = self._names.next(formation.country, template.name)
        unit = Unit(id=next(self._unit_ids), name=name, formation=formation.id, data=data)
        if not self._by_the_book:
            unit = self._catalogue.outfit(self._scenario, formation, unit)
        self.units.append(unit)
        return unit

    def whole_formation(self, country: str, nation: Nation, key: str, parent: str | None = None) -> Formation:
        """Raise one of a nation's formation templates, with all its units and subordinates."""
        template = nation.formations[key]
        formation = self.formation(country, template.name, nation, parent).with_data(**template.data)
        self.formations[-1] = formation
        for unit in template.units:
            self.unit(formation, nation.units[unit])
        for subordinate in template.formations:
            self.whole_formation(country, nation, subordinate, formation.id)
        return formation

    def edit(self) -> Edit:
        """The edit that adds all that has been raised."""
        entries = [put(table, *rows.values()) for table, rows in self._entries.items()]
        return together([*entries, put("formations", *self.formations), put("units", *self.units)])
