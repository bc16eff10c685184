"""A scenario: a map, two sides' forces, their deployment and the rules that they play by."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from engine.grid.hexes import Hex, Mask
from engine.model.board import Board, Layer
from engine.model.fields import Data
from engine.model.records import About, Country, Entry, Formation, Marker, Objective, Seat, Side, Unit, Zone
from engine.model.triggers import Force, Happening, Trigger, Variant
from engine.model.victory import RANKS, Goal, Grade, implied_grades

BOARD_TABLES = ("terrain_types", "labels", "zones", "doubts")
FORCE_TABLES = ("sides", "countries", "seats", "formations", "units")
SCENARIO_TABLES = (*FORCE_TABLES, "objectives", "markers", "triggers", "variants", "goals", "grades")


@dataclass(eq=False)
class Painted:
    """A layer that a ruleset has the designer paint with ids, such as each hex's country. Code 0 is unpainted."""

    codes: Layer
    legend: list[str] = field(default_factory=lambda: [""])

    def mask(self, id: str) -> Mask:
        """The cells that are painted with an id."""
        by_code = np.array([entry == id for entry in self.legend])
        painted: Mask = by_code[self.codes.reshape(-1)]
        return painted

    def copy(self) -> "Painted":
        return Painted(self.codes.copy(), list(self.legend))

    def at(self, at: Hex) -> str:
        """The id that a hex is painted with, or nothing."""
        return self.legend[int(self.codes[at.row, at.col])]


@dataclass(eq=False)
class Scenario:
    """Everything that a designer makes for one game.

    Tables keep the designer's order. Nothing here is checked: see `engine.model.checks`.
    """

    ruleset: str
    board: Board
    about: About = field(default_factory=About)
    environment: Data = field(default_factory=dict)
    settings: Data = field(default_factory=dict)
    sides: dict[str, Side] = field(default_factory=dict)
    countries: dict[str, Country] = field(default_factory=dict)
    seats: dict[str, Seat] = field(default_factory=dict)
    formations: dict[str, Formation] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    objectives: dict[str, Objective] = field(default_factory=dict)
    markers: dict[str, Marker] = field(default_factory=dict)
    triggers: dict[str, Trigger] = field(default_factory=dict)
    variants: dict[str, Variant] = field(default_factory=dict)
    goals: dict[str, Goal] = field(default_factory=dict)
    grades: dict[str, Grade] = field(default_factory=dict)
    lists: dict[str, dict[str, Entry]] = field(default_factory=dict)
    """The ruleset's own tables, such as equipment, by name."""
    painted: dict[str, Painted] = field(default_factory=dict)
    unknown: Data = field(default_factory=dict)
    """Keys of its file that this version does not know, kept to be written out again."""

    def copy(self) -> Self:
        """A copy that later edits to this one leave alone."""
        return replace(
            self,
            board=self.board.copy(),
            lists={name: dict(entries) for name, entries in self.lists.items()},
            painted={name: layer.copy() for name, layer in self.painted.items()},
            **{name: dict(self.table(name)) for name in SCENARIO_TABLES},  # type: ignore[arg-type]
        )

    @property
    def credits(self) -> list[str]:
        """The lines of credit that everything published of it must carry."""
        return [line for line in (self.about.credits.strip(), self.board.survey.credit) if line]

    def table(self, name: str) -> dict[str, Any]:
        """The records of a table by id. Any name that is not built in is one of the ruleset's lists."""
        if name in BOARD_TABLES or name in SCENARIO_TABLES:
            owner = self.board if name in BOARD_TABLES else self
            records: dict[str, Any] = getattr(owner, name)
            return records
        return self.lists.setdefault(name, {})

    def painted_layer(self, name: str) -> Painted:
        """A painted layer, which is added blank if the scenario lacks it."""
        if name not in self.painted:
            self.painted[name] = Painted(np.zeros(self.board.grid.shape, np.uint8))
        return self.painted[name]

    def painted_with(self, layer: str, id: str) -> Mask:
        """The cells of a painted layer that hold an id."""
        if layer not in self.painted:
            return np.zeros(self.board.grid.size, bool)
        return self.painted[layer].mask(id)

    def side_of(self, owned: Unit | Formation | Seat) -> str | None:
        """The side of a unit, formation or seat; None if it is neutral or its owner is missing."""
        if isinstance(owned, Unit):
            formation = self.formations.get(owned.formation)
            return self.side_of(formation) if formation else None
        if isinstance(owned, Formation):
            country = self.countries.get(owned.country)
        else:
            # A seat's countries are all on one side, so its first will tell.
            country = self.countries.get(owned.countries[0]) if owned.countries else None
        return country.side if country and country.side in self.sides else None

    def country_of(self, unit: Unit) -> str | None:
        """The country that owns a unit, or None if its formation is missing."""
        formation = self.formations.get(unit.formation)
        return formation.country if formation else None

    def seat_of(self, country: str) -> str | None:
        """The first seat that commands a country."""
        return next((id for id, seat in self.seats.items() if country in seat.countries), None)

    def units_of_side(self, side: str) -> list[Unit]:
        return [unit for unit in self.units.values() if self.side_of(unit) == side]

    def formations_of_side(self, side: str) -> list[Formation]:
        return [formation for formation in self.formations.values() if self.side_of(formation) == side]

    def chain_of_command(self, formation_id: str) -> list[Formation]:
        """A formation and those above it, nearest first. A loop or a missing parent ends the chain."""
        chain: dict[str, Formation] = {}
        above: str | None = formation_id
        while above is not None and above in self.formations and above not in chain:
            chain[above] = self.formations[above]
            above = chain[above].parent
        return list(chain.values())

    def formations_under(self, formation_id: str) -> list[Formation]:
        """A formation and all that are part of it, at any depth."""
        return [
            formation
            for formation in self.formations.values()
            if any(above.id == formation_id for above in self.chain_of_command(formation.id))
        ]

    def units_under(self, formation_id: str) -> list[Unit]:
        """The units of a formation and of all that are part of it."""
        formations = {formation.id for formation in self.formations_under(formation_id)}
        return [unit for unit in self.units.values() if unit.formation in formations]

    def units_in(self, force: Force, side: str | None) -> list[Unit]:
        """The units that a goal or a trigger names or, if it names none, all of a side's."""
        if force.unit:
            return [self.units[force.unit]] if force.unit in self.units else []
        if force.formation:
            return self.units_under(force.formation)
        return self.units_of_side(side) if side else []

    def enemy_of(self, side: str) -> str:
        """The other side, or nothing if there is none."""
        return next((id for id in self.sides if id != side), "")

    def happenings(self) -> list[Happening]:
        """The triggers and the variants."""
        return [*self.triggers.values(), *self.variants.values()]

    @property
    def points_count(self) -> bool:
        """Whether points have any say in who wins."""
        return not self.goals or any(goal.aim.lead for goal in self.goals.values())

    def ranked_grades(self) -> list[Grade]:
        """The grades that the goals earn, greatest first. With no goals there are none, and points decide."""
        if not self.goals:
            return []
        grades = self.grades.values() or implied_grades(self.goals, list(self.sides))
        return sorted(grades, key=lambda grade: -RANKS.index(grade.rank))

    def goals_within(self, goal: Goal) -> list[str]:
        """The ids of a goal and of all that it combines, at any depth. A circle or a missing goal ends the search."""
        found = [goal.id]
        for id in found:
            combination = self.goals.get(id, goal).aim.combination
            parts = dict.fromkeys(combination.goals) if combination else {}
            found += [part for part in parts if part in self.goals and part not in found]
        return found

    def commander(self, formation_id: str) -> Formation | None:
        """The formation whose orders this one follows: the nearest in its chain of command that has any."""
        return next((above for above in self.chain_of_command(formation_id) if above.orders.stance), None)

    def arriving_with(self, formation_id: str) -> Formation | None:
        """The reinforcement that a formation is, or is part of."""
        return next((above for above in self.chain_of_command(formation_id) if above.arrival), None)

    def setup_zone(self, formation_id: str) -> Zone | None:
        """The zone that a formation sets up in: the nearest in its chain of command, if there is one."""
        for above in self.chain_of_command(formation_id):
            if above.setup_zone:
                return self.board.zones.get(above.setup_zone)
        return None

    def on_map(self) -> list[Unit]:
        """The units that start on the map. A reinforcement does not, whatever hex its units were given."""
        reinforcements = {id for id in self.formations if self.arriving_with(id)}
        return [unit for unit in self.units.values() if unit.at is not None and unit.formation not in reinforcements]

    def start_hexes(self) -> dict[str, list[Hex]]:
        """Where each side's units start or, if it has none on the map, where they enter."""
        sides = {id: self.side_of(formation) for id, formation in self.formations.items()}
        starts: defaultdict[str | None, list[Hex]] = defaultdict(list)
        for unit in self.on_map():
            if unit.at:
                starts[sides.get(unit.formation)].append(unit.at)
        entries: defaultdict[str | None, list[Hex]] = defaultdict(list)
        for id, formation in self.formations.items():
            if formation.arrival and formation.arrival.entry:
                entries[sides[id]].append(formation.arrival.entry)
        return {side: starts[side] or entries[side] for side in self.sides}

    def stacks(self) -> dict[Hex, list[Unit]]:
        """The units that start on the map, by hex."""
        stacks: dict[Hex, list[Unit]] = {}
        for unit in self.on_map():
            if unit.at is not None:
                stacks.setdefault(unit.at, []).append(unit)
        return stacks

    def first_owner(self, objective: Objective) -> str | None:
        """Who holds an objective at the start: the side named, else the one with the nearest unit. A tie is nobody."""
        if objective.neutral:
            return None
        if objective.owner is not None:
            return objective.owner
        distances = {
            side: min(self.board.grid.distance(at, objective.at) for at in hexes)
            for side, hexes in self.start_hexes().items()
            if hexes
        }
        least = min(distances.values(), default=0)
        nearest = [side for side, distance in distances.items() if distance == least]
        return nearest[0] if len(nearest) == 1 else None
