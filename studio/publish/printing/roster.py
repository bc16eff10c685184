"""Each side's units in the order of battle, numbered so that a counter can be matched to its line."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.model.records import Formation, Side, Unit
from engine.model.scenario import Scenario


class Command(NamedTuple):
    formation: Formation
    depth: int
    units: list[tuple[Unit, int]]


class Roster(NamedTuple):
    side: Side | None
    """None for the neutrals."""
    commands: list[Command]

    @property
    def page_title(self) -> str:
        return f"{self.side.title[:32]} only" if self.side else "Neutrals"

    def numbered(self) -> list[tuple[Unit, int]]:
        return [one for command in self.commands for one in command.units]


def rosters(scenario: Scenario) -> list[Roster]:
    own = defaultdict[str, list[Unit]](list)
    below = defaultdict[str | None, list[Formation]](list)
    for unit in scenario.units.values():
        own[unit.formation].append(unit)
    for formation in scenario.formations.values():
        head = scenario.chain_of_command(formation.id)[-1]
        looped = head.parent in scenario.formations
        below[None if head is formation or looped else formation.parent].append(formation)

    def descend(formation: Formation, depth: int) -> Iterator[tuple[Formation, int]]:
        yield formation, depth
        for part in below[formation.id]:
            yield from descend(part, depth + 1)

    found = []
    serial = 0
    for side in *scenario.sides.values(), None:
        heads = [one for one in below[None] if scenario.side_of(one) == (side.id if side else None)]
        commands = []
        for formation, depth in (line for head in heads for line in descend(head, 0)):
            commands.append(Command(formation, depth, [(one, serial := serial + 1) for one in own[formation.id]]))
        found += [Roster(side, commands)] if side or commands else []
    return found
