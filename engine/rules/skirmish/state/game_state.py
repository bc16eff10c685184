"""The whole state of a game."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from engine.model.calendar import Light, light_of, season_of
from engine.model.fields import Data
from engine.model.records import Objective
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.saving import CELL_SET, Each, Made, Part, Saveable, Saved
from engine.play.kernel.state import EventFacts, GameState
from engine.rules.skirmish.schema.events import Deed, Result
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS, SCHEMA, UnitFields
from engine.rules.skirmish.schema.settings import (
    LONGEST_WAR,
    TYPES,
    Band,
    Climate,
    SeasonEffect,
    Settings,
    UnitType,
    Weather,
)
from engine.rules.skirmish.state.concealment import Concealment
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.territories import Installation, Territories
from engine.rules.skirmish.state.vehicles import NOWHERE, Status, Vehicle

Phase = Literal["setup", "question", "return", "orders", "move", "fire"]
"""In `question`, a turn waits to begin until the scenario's questions have been answered."""


class Slot(NamedTuple):
    """One turn of each day: the country that has it, and the divisions that move in it."""

    country: str
    divisions: tuple[str, ...]


@dataclass(slots=True)
class Casualty(Saveable):
    """A unit that has been in a duel, whose commander has yet to finish with its report."""

    SAVED = ("unit", "result", "attacker", "asking")

    unit: str
    result: Result
    attacker: bool
    asking: list[str] = field(default_factory=list)
    """The allies who have yet to agree to its rebuilding."""


@dataclass(slots=True)
class TurnState(Saveable):
    """How far one country's turn has got."""

    SAVED = ("slot", "phase", "moves", "granted", "announced", "fired_on")

    slot: int = 0
    """The place of the turn among the day's."""
    phase: Phase = "orders"
    moves: dict[str, int] = field(default_factory=dict)
    """The moves that each division has left."""
    granted: dict[str, int] = field(default_factory=dict)
    """The moves that each division was given."""
    announced: list[str] = field(default_factory=list)
    """The announced units that have yet to fire."""
    fired_on: list[str] = field(default_factory=list)


@cache
def _offsets_within(columns: int, radius: int) -> frozenset[int]:
    """What to add to a cell to get every cell within so many rows and columns of it."""
    span = range(-radius, radius + 1)
    return frozenset(row * columns + column for row in span for column in span)


def hits_in(deed: Deed) -> Iterator[tuple[str, str]]:
    """For each unit that a deed put out of action: its country, and the country that did it."""
    countries = deed["countries"]
    for victim, firer, result in zip(countries, reversed(countries), deed.get("results", ()), strict=False):
        if result != "unharmed":
            yield victim, firer


class SkirmishState(GameState):
    """A skirmish. Its turns are days, in each of which every country moves. Its rules name sides by their ids."""

    SAVED = (
        Saved("day", attribute="turn"),
        Saved("turn", Part(), "now"),
        Saved("slots", list[Slot]),
        Saved("weather", Weather),
        Saved("morale", dict[str, int]),
        Saved("captured", dict[str, str]),
        Saved("vehicles", Each(Part(as_row=True))),
        Saved("casualties", Made(lambda stored, _: Casualty(stored["unit"], "unharmed", attacker=False))),
        Saved("deeds", list[Data]),
        "standings",
        Saved("ending", tuple[str, str], "_ending_and_victor"),
        Saved("orders", Part(), "standing"),
        Saved("triggers", Part()),
        Saved("holders", dict[str, str | None], unless_empty=True),
        Saved("concealment", Part(), unless_empty=True),
        Saved("released", list[str], unless_empty=True),
        Saved("supply", dict[str, int], unless_empty=True),
        Saved("new_climate", Data, unless_empty=True),
        Saved("entered", CELL_SET, unless_empty=True),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self.settings = Settings(**scenario.settings)
        self.territories = Territories(scenario, self.settings)
        super().__init__(scenario, dice)
        self.last_turn = scenario.about.turns or LONGEST_WAR
        self.climate = Climate(**scenario.environment)
        self.new_climate: Data = {}
        """The chances of each kind of weather, once a trigger has set them."""
        self.take_board()
        self.types: dict[str, UnitType] = {id: self.settings.type(id) for id in TYPES}
        self.longest_range = max(unit_type.range for unit_type in self.types.values())
        at_war = self.territories.at_war
        self.country_seats = {country: scenario.seat_of(country) or "" for country in at_war}
        self.depots = {country: self.territories.depots(country) for country in at_war}
        self.vehicles = {vehicle.id: vehicle for vehicle in self._starting_vehicles()}
        self._places = {vehicle: place for place, vehicle in enumerate(self.vehicles.values())}
        self.armies = {side: [unit for unit in self.vehicles.values() if unit.side == side] for side in self.sides}
        """Each side's units, whatever their status."""
        self.divisions: dict[str, list[Vehicle]] = {}
        """Each division's units, likewise."""
        for vehicle in self.vehicles.values():
            self.divisions.setdefault(vehicle.division, []).append(vehicle)
        self.leaders = [unit for unit in self.vehicles.values() if unit.leader and unit.leader.role == "leader"]
        """The units that carry a leader, rather than an ace."""
        self.concealment = Concealment(scenario)
        self.released: list[str] = []
        """The units yet to arrive that a trigger has called for."""
        self.supply: dict[str, int] = {}
        """The moves that triggers have added to each division's day, or taken from it."""
        self._slot_vehicles: dict[Slot, list[Vehicle]] = {}
        self.now = TurnState()
        self.slots: list[Slot] = []
        self.weather: Weather = "fine"
        self.morale = dict.fromkeys(at_war, min(self.settings.morale.start, self.settings.morale.most))
        self.captured: dict[str, str] = {}
        """Each country whose headquarters has fallen, with its captor."""
        self.holders = {id: scenario.first_owner(objective) for id, objective in scenario.objectives.items()}
        """The side that holds each objective."""
        self.casualties: list[Casualty] = []
        self.deeds: list[Deed] = []
        """The day's duels and captures, for the evening's paper."""
        self.entered: set[int] = set()
        """The cells driven through since the triggers were last looked at."""
        self._index()

    def _index(self) -> None:
        """Work out what the rules ask after every order, and `put` keeps up to date."""
        self.occupants = {vehicle.cell: vehicle for vehicle in self.vehicles.values() if vehicle.is_on_map}
        """The unit in each cell, including those in depots and yards."""
        self._sighted_cells: dict[str, frozenset[int]] = {}
        self._acting: dict[Slot, list[Vehicle]] = {}
        self._lines_of_fire: dict[Vehicle, list[Vehicle]] = {}
        self.balances = dict.fromkeys(self.territories.at_war, 0)
        """For each country, the enemy units that it has put out of action today less those that it has lost."""
        for deed in self.deeds:
            self._add_to_balances(deed)
        self.starting_firepower = dict.fromkeys(self.sides, 0)
        self.firepower_lost = dict.fromkeys(self.sides, 0)
        for vehicle in self.vehicles.values():
            self.starting_firepower[vehicle.side] += self.type_of(vehicle).firepower
            if vehicle.status == "lost":
                self.firepower_lost[vehicle.side] += self.type_of(vehicle).firepower

    def after_restore(self) -> None:
        self._index()

    def take_board(self) -> None:
        self.ground = Ground.of(self.board, self.settings, self.territories.installations.values())
        self._lines_of_fire = {}

    def _add_to_balances(self, deed: Deed) -> None:
        for victim, firer in hits_in(deed):
            self.balances[victim] -= 1
            self.balances[firer] += 1

    def record(self, deed: Deed) -> None:
        self.deeds.append(deed)
        self._add_to_balances(deed)

    def clear_deeds(self) -> None:
        self.deeds = []
        self.balances = dict.fromkeys(self.balances, 0)

    def has_units(self, side: int, to_come: bool = True) -> bool:
        army = self.armies[self.sides[side]]
        return any(vehicle.is_on_map or (to_come and vehicle.status == "waiting") for vehicle in army)

    def seats_of(self, side: str) -> list[str]:
        """The seats that play for a side. A seat is on the side of the first of its countries that is at war."""
        at_war = self.territories.at_war
        seats = []
        for id, seat in self.scenario.seats.items():
            sides = [at_war[country] for country in seat.countries if country in at_war]
            if sides and sides[0] == side:
                seats.append(id)
        return seats

    def _starting_vehicles(self) -> Iterator[Vehicle]:
        """Every unit that is placed or arrives later, but for those of neutral countries."""
        scenario = self.scenario
        divisions = {id: scenario.chain_of_command(id)[-1] for id in scenario.formations}
        reinforcements = {id for id in scenario.formations if scenario.arriving_with(id)}
        for unit in scenario.units.values():
            division = divisions[unit.formation]
            side = self.territories.at_war.get(division.country)
            if side is None:
                continue
            fields = UnitFields(**unit.data)
            vehicle = Vehicle(unit.id, side, division.country, division.id, unit.formation, fields.type, NOWHERE)
            vehicle.leader = unit.leader
            vehicle.experience = fields.experience
            if unit.formation in reinforcements:
                vehicle.status = "waiting"
                yield vehicle
            elif unit.at:
                vehicle.cell = self.grid.cell(unit.at)
                yield vehicle

    @property
    def _ending_and_victor(self) -> tuple[str, str]:
        return self.ending, self.victor or ""

    @_ending_and_victor.setter
    def _ending_and_victor(self, stored: tuple[str, str]) -> None:
        ending, victor = stored
        self.end(ending, victor or None)

    @property
    def slot(self) -> Slot:
        """The turn that is being played."""
        return self.slots[self.now.slot]

    @property
    def country(self) -> str:
        """The country whose turn it is."""
        return self.slot.country

    @property
    def side(self) -> str:
        """The side whose turn it is."""
        return self.territories.at_war[self.country]

    @property
    def day_limit(self) -> int | None:
        """The last day, or None if the scenario sets no limit."""
        return self.last_turn if self.scenario.about.turns else None

    @property
    def light(self) -> Light:
        return light_of(self.scenario, SCHEMA, self.turn) or "daylight"

    def season_effect(self, turn: int) -> SeasonEffect | None:
        """What the season does on some day, or None if the scenario has no seasons."""
        season = season_of(self.scenario, SCHEMA, turn)
        return getattr(self.settings.seasons, season) if season else None

    def enemy_of(self, side: str) -> str:
        first, second = self.sides
        return second if side == first else first

    def type_of(self, vehicle: Vehicle) -> UnitType:
        return self.types[vehicle.type]

    def in_turn(self) -> Sequence[Vehicle]:
        """The units of the divisions whose turn it is, wherever they are."""
        slot = self.slot
        if slot not in self._slot_vehicles:
            divisions = set(slot.divisions)
            self._slot_vehicles[slot] = [vehicle for vehicle in self.vehicles.values() if vehicle.division in divisions]
        return self._slot_vehicles[slot]

    def acting(self) -> list[Vehicle]:
        """Those of them that are in the field. The list must not be changed."""
        if self.slot not in self._acting:
            self._acting[self.slot] = [vehicle for vehicle in self.in_turn() if vehicle.status == "active"]
        return self._acting[self.slot]

    def moves_left(self, vehicle: Vehicle) -> int:
        """The moves that a unit's division has left this turn, or none if the unit is fixed."""
        if self.special.fixed.is_fixed(vehicle.formation):
            return 0
        return self.now.moves.get(vehicle.division, 0)

    def is_hidden(self, vehicle: Vehicle) -> bool:
        """Whether the enemy has yet to learn where a unit is."""
        return vehicle.id in self.concealment.units

    def sight(self, vehicle: Vehicle) -> None:
        """Let the enemy know where a hidden unit is."""
        self.concealment.sight(vehicle.id)
        self._lines_of_fire.clear()
        self._sighted_cells.pop(vehicle.side, None)

    def sighted_cells(self, side: str) -> frozenset[int]:
        """The cells of a side's units in the field, but for the hidden ones."""
        if side not in self._sighted_cells:
            hidden = self.concealment.units
            cells = [unit.cell for unit in self.armies[side] if unit.status == "active" and unit.id not in hidden]
            self._sighted_cells[side] = frozenset(cells)
        return self._sighted_cells[side]

    def known_occupant(self, cell: int, side: str | None) -> Vehicle | None:
        """The unit that a side knows to be in a cell."""
        vehicle = self.occupants.get(cell)
        return None if vehicle and vehicle.side != side and self.is_hidden(vehicle) else vehicle

    def enemies_near(self, vehicle: Vehicle, radius: int) -> list[Vehicle]:
        """The sighted enemies within a radius of a unit, and perhaps a few beyond it, in the order of battle."""
        enemy_cells = self.sighted_cells(self.enemy_of(vehicle.side))
        around = [vehicle.cell + offset for offset in _offsets_within(self.grid.columns, radius)]
        near = [self.occupants[cell] for cell in enemy_cells.intersection(around)]
        return sorted(near, key=self._places.__getitem__)

    def lines_of_fire(self, firer: Vehicle) -> list[Vehicle]:
        """The sighted enemies that the ground and its range let a unit fire on. Some may have left the field since.

        Every shot asks this of each announced unit, so it is kept until any unit comes to a hex or is sighted.
        """
        if firer not in self._lines_of_fire:
            longest = self.type_of(firer).range
            self._lines_of_fire[firer] = [
                enemy
                for enemy in self.enemies_near(firer, longest)
                if 0 < self.ground.firing_positions(enemy.cell, self.longest_range).get(firer.cell, 0) <= longest
            ]
        return self._lines_of_fire[firer]

    def band(self, country: str) -> Band:
        """Whether a country's morale is low, steady or high."""
        return self.settings.morale.band(self.morale[country])

    def shift_morale(self, country: str, change: int) -> None:
        self.morale[country] = min(max(self.morale[country] + change, 1), self.settings.morale.most)

    def headquarters_at(self, cell: int) -> Installation | None:
        installation = self.territories.installation_at.get(cell)
        return installation if installation and installation.kind == HEADQUARTERS else None

    def put(self, vehicle: Vehicle, cell: int, status: Status = "active", day: int | None = None) -> None:
        """Change a unit's cell and status. Its `day` becomes today, unless another is given."""
        if vehicle.is_on_map:
            del self.occupants[vehicle.cell]
        self._sighted_cells.pop(vehicle.side, None)
        if status != vehicle.status:
            self._acting.clear()
        if status == "active":
            self._lines_of_fire.clear()
        vehicle.cell = cell
        vehicle.status = status
        vehicle.day = self.turn if day is None else day
        if status == "lost":
            self.firepower_lost[vehicle.side] += self.type_of(vehicle).firepower
        elif vehicle.is_on_map:
            self.occupants[cell] = vehicle

    def worth_to(self, side: str, objective: Objective) -> int:
        """What an objective is worth to a side today."""
        return self.objective_value(objective.id, self.sides.index(side), objective.value or 0)

    def points(self, side: str) -> dict[str, int]:
        """A side's points, by where they came from."""
        captures = [captor for captor in self.captured.values() if self.territories.at_war[captor] == side]
        points = {
            "Enemy firepower destroyed": self.firepower_lost[self.enemy_of(side)],
            "Headquarters captured": len(captures) * self.settings.hq_points,
        }
        if self.holders:
            held = [self.scenario.objectives[id] for id, holder in self.holders.items() if holder == side]
            points["Objectives held"] = sum(self.worth_to(side, objective) for objective in held)
        if any(self.triggers.awards.values()):
            points["Awards"] = self.triggers.awards[side]
        return points

    def scores(self) -> dict[str, int]:
        return {side: sum(self.points(side).values()) for side in self.sides}

    def seats_with(self, side: str) -> Collection[str]:
        """The seats that learn the secrets of a side, given by its id."""
        return self.audience(self.sides.index(side))

    def unit_event(self, kind: str, vehicle: Vehicle, facts: EventFacts) -> Event:
        """An event in which everybody sees a unit act, though the enemy may not know its type.

        Of a hidden unit, he learns nothing.
        """
        if self.is_hidden(vehicle):
            return self.private(kind, facts, to=self.seats_with(vehicle.side))
        if vehicle.revealed:
            return self.public(kind, facts)
        seen = {"unit": vehicle.id, "unit_guise": [vehicle.country, self.type_of(vehicle).car], **facts}
        return self.private(kind, facts, to=self.seats_with(vehicle.side), others_see=seen)

    def dispatch(self, kind: str, country: str, facts: EventFacts, others_see: EventFacts | None = None) -> Event:
        """A message to one country's commander."""
        seat = self.country_seats[country]
        return self.private(kind, {**facts, "addressed": seat}, to=[seat], others_see=others_see)
