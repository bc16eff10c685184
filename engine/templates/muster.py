"""Raising formations and units from templates."""

import re
from collections import Counter

from engine.edit.edits import Edit, put, together
from engine.model.fields import references
from engine.model.limits import FORMATION_DEPTH, BadInput
from engine.model.records import Entry, Formation, Unit, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.words import ordinal
from engine.templates.catalogue import Catalogue, Nation, UnitTemplate


class Muster:
    """Gathers new formations and units into one edit, with the list entries that they need.

    Each is numbered within its country: 1st Rifle Platoon, 2nd Rifle Platoon.
    """

    def __init__(self, scenario: Scenario, schema: Schema, catalogue: Catalogue) -> None:
        self._scenario, self._schema, self._catalogue = scenario, schema, catalogue
        self.formations: list[Formation] = []
        self.units: list[Unit] = []
        self._entries: dict[str, dict[str, Entry]] = {}
        self._formation_ids = fresh_ids(scenario.formations, "f")
        self._unit_ids = fresh_ids(scenario.units, "u")
        self._highest = Counter[tuple[str, str]]()
        named = [(formation.country, formation.name) for formation in scenario.formations.values()]
        for unit in scenario.units.values():
            if unit.formation in scenario.formations:
                named.append((scenario.formations[unit.formation].country, unit.name))
        for country, name in named:
            if numbered := re.fullmatch(r"(\d{1,6})(?:st|nd|rd|th) (.+)", name):
                key = country, numbered[2]
                self._highest[key] = max(self._highest[key], int(numbered[1]))

    def _numbered(self, country: str, name: str) -> str:
        self._highest[country, name] += 1
        return f"{ordinal(self._highest[country, name])} {name}"

    def formation(self, country: str, name: str, nation: Nation | None, parent: str | None = None) -> Formation:
        """An empty formation with its nation's standard ratings."""
        if parent and len(self._scenario.chain_of_command(parent)) >= FORMATION_DEPTH:
            raise BadInput(f"Formations can be nested at most {FORMATION_DEPTH} deep.")
        data = self._schema.blank("formations") | (nation.standard if nation else {})
        id, name = next(self._formation_ids), self._numbered(country, name)
        self.formations.append(Formation(id=id, name=name, country=country, parent=parent, data=data))
        return self.formations[-1]

    def unit(self, formation: Formation, template: UnitTemplate) -> Unit:
        data = self._schema.blank("units") | template.data
        for table, id in references(self._schema.model("units"), data):
            if id not in self._scenario.table(table) and id in self._catalogue.lists.get(table, ()):
                self._entries.setdefault(table, {})[id] = self._catalogue.lists[table][id]
        name = self._numbered(formation.country, template.name)
        self.units.append(Unit(id=next(self._unit_ids), name=name, formation=formation.id, data=data))
        return self.units[-1]

    def whole_formation(self, country: str, nation: Nation, key: str, parent: str | None = None) -> Formation:
        template = nation.formations[key]
        formation = self.formation(country, template.name, nation, parent)
        for unit in template.units:
            self.unit(formation, nation.units[unit])
        for part in template.formations:
            self.whole_formation(country, nation, part, formation.id)
        return formation

    def edit(self) -> Edit:
        entries = [put(table, *rows.values()) for table, rows in self._entries.items()]
        return together([*entries, put("formations", *self.formations), put("units", *self.units)])
