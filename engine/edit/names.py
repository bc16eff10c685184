"""Numbered names for formations and units: 1st Rifle Platoon, 2nd Rifle Platoon."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from engine.edit.edits import Edit, put, together
from engine.edit.transfers import Detachment
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import ordinal

_NUMBERED = re.compile(r"(?P<number>\d{1,6})(?:st|nd|rd|th) (?P<name>.+)")


def unnumbered(name: str) -> str:
    """A name without its number, if it has one: “2nd Rifle Platoon” is “Rifle Platoon”."""
    numbered = _NUMBERED.fullmatch(name)
    return numbered["name"] if numbered else name


class NameCounter:
    """Hands out the next free number for each name, within each country."""

    def __init__(self, scenario: Scenario) -> None:
        self._highest = Counter[tuple[str, str]]()
        """The highest number in use, by country and unnumbered name."""
        for formation in scenario.formations.values():
            self._note(formation.country, formation.name)
        for unit in scenario.units.values():
            country = scenario.country_of(unit)
            if country is not None:
                self._note(country, unit.name)

    def _note(self, country: str, name: str) -> None:
        if numbered := _NUMBERED.fullmatch(name):
            key = country, numbered["name"]
            self._highest[key] = max(self._highest[key], int(numbered["number"]))

    def next(self, country: str, name: str) -> str:
        """An unnumbered name with its next free number, which is then taken."""
        self._highest[country, name] += 1
        return f"{ordinal(self._highest[country, name])} {name}"


def renumbered(scenario: Scenario, copies: Detachment, country: str) -> Edit:
    """Give copies the next free numbers. A name with no number is left as it is."""
    counter = NameCounter(scenario)

    def new_name(name: str) -> str:
        bare = unnumbered(name)
        return name if bare == name else counter.next(country, bare)

    formations = [formation.but(name=new_name(formation.name)) for formation in copies.formations]
    units = [unit.but(name=new_name(unit.name)) for unit in copies.units]
    return together([put("formations", *formations), put("units", *units)])


def automatic_names(scenario: Scenario, name_of: Callable[[Sequence[Unit]], str]) -> Edit:
    """Rename each formation that is named automatically, if its units now call for another name."""
    counter = None
    renamed = []
    for formation in scenario.formations.values():
        if not formation.auto_name:
            continue
        name = name_of(scenario.units_under(formation.id))
        if name != unnumbered(formation.name):
            # The counter reads every name in the scenario, so it is made only if it is needed.
            counter = counter or NameCounter(scenario)
            renamed.append(formation.but(name=counter.next(formation.country, name)))
    return put("formations", *renamed)
