"""Numbered names for formations and units: 1st Rifle Platoon, 2nd Rifle Platoon."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from engine.edit.edits import Edit, put, together
from engine.edit.transfers import Detachment
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import ordinal

_NUMBERED = re.compile(r"(\d{1,6})(?:st|nd|rd|th) (.+)")


def unnumbered(name: str) -> str:
    return numbered[2] if (numbered := _NUMBERED.fullmatch(name)) else name


class NameCounter:
    """Hands out the next free number for each name, within each country."""

    def __init__(self, scenario: Scenario) -> None:
        self._highest = Counter[tuple[str, str]]()
        formations = scenario.formations
        named = [(formation.country, formation.name) for formation in formations.values()]
        named += [
            (formations[unit.formation].country, unit.name)
            for unit in scenario.units.values()
            if unit.formation in formations
        ]
        for country, name in named:
            if numbered := _NUMBERED.fullmatch(name):
                key = country, numbered[2]
                self._highest[key] = max(self._highest[key], int(numbered[1]))

    def next(self, country: str, name: str) -> str:
        self._highest[country, name] += 1
        return f"{ordinal(self._highest[country, name])} {name}"


def renumbered(scenario: Scenario, copies: Detachment, country: str) -> Edit:
    """Give copies the next free numbers. A name with no number is left as it is."""
    roll = NameCounter(scenario)

    def fresh(name: str) -> str:
        return name if name == unnumbered(name) else roll.next(country, unnumbered(name))

    formations = [formation.but(name=fresh(formation.name)) for formation in copies.formations]
    return together(
        [put("formations", *formations), put("units", *(unit.but(name=fresh(unit.name)) for unit in copies.units))]
    )


def automatic_names(scenario: Scenario, name_of: Callable[[Sequence[Unit]], str]) -> Edit:
    """Rename each formation that is named automatically, if its units now call for another name."""
    roll = None
    renamed = []
    for formation in scenario.formations.values():
        if formation.auto_name and (name := name_of(scenario.units_under(formation.id))) != unnumbered(formation.name):
            roll = roll or NameCounter(scenario)
            renamed.append(formation.but(name=roll.next(formation.country, name)))
    return put("formations", *renamed)
