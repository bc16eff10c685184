"""Each side's units in the order of battle, numbered so that a counter can be matched to its line."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from engine.model.records import Formation, Side, Unit
from engine.model.scenario import Scenario

_LONGEST_SIDE_TITLE = 32


class NumberedUnit(NamedTuple):
    unit: Unit
    serial: int


class Section(NamedTuple):
    """A formation's part of a roster: its heading and its own units."""

    formation: Formation
    depth: int
    """How many formations are above it."""
    units: list[NumberedUnit]


class Roster(NamedTuple):
    """One side's order of battle, with each formation before its subordinates."""

    side: Side | None
    """None for the neutrals."""
    sections: list[Section]

    @property
    def page_title(self) -> str:
        return f"{self.side.title[:_LONGEST_SIDE_TITLE]} only" if self.side else "Neutrals"

    def numbered(self) -> list[NumberedUnit]:
        """All its units, in order."""
        return [unit for section in self.sections for unit in section.units]


def _subordinates(scenario: Scenario) -> dict[str | None, list[Formation]]:
    """Formations by their parent's id. Those at the top are under None, as is any whose chain of command is a loop."""
    subordinates = defaultdict[str | None, list[Formation]](list)
    for formation in scenario.formations.values():
        highest = scenario.chain_of_command(formation.id)[-1]
        is_looped = highest.parent in scenario.formations
        parent = None if highest is formation or is_looped else formation.parent
        subordinates[parent].append(formation)
    return subordinates


def rosters(scenario: Scenario) -> list[Roster]:
    """A roster for each side, and one for any neutrals. The units are numbered straight through them all."""
    own_units = defaultdict[str, list[Unit]](list)
    for unit in scenario.units.values():
        own_units[unit.formation].append(unit)
    subordinates = _subordinates(scenario)
    serials = count(1)

    def sections_from(formation: Formation, depth: int) -> Iterator[Section]:
        yield Section(formation, depth, [NumberedUnit(unit, next(serials)) for unit in own_units[formation.id]])
        for subordinate in subordinates[formation.id]:
            yield from sections_from(subordinate, depth + 1)

    def sections_of(side: str | None) -> list[Section]:
        sections: list[Section] = []
        for formation in subordinates[None]:
            if scenario.side_of(formation) == side:
                sections += sections_from(formation, 0)
        return sections

    found = [Roster(side, sections_of(side.id)) for side in scenario.sides.values()]
    if neutrals := sections_of(None):
        found.append(Roster(None, neutrals))
    return found
