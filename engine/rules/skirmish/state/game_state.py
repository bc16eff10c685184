"""The whole state of a game."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.saving import Each, Made, Part, Saveable, Saved
from engine.play.kernel.state import EventFacts, GameState
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS, Model
from engine.rules.skirmish.schema.settings import LONGEST_WAR, TYPES, Band, Climate, Settings, UnitType, Weather
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.territories import Installation, Territories

Status = Literal["active", "repair", "rebuild", "lost"]
Result = Literal["unharmed", "damaged", "destroyed"]
Phase = Literal["setup", "return", "orders", "move", "fire"]


@dataclass(slots=True, eq=False)
class Vehicle(Saveable):
    """A unit in play. The first five fields come from the scenario."""

    SAVED = ("type", "cell", "status", "revealed", "day")

    id: str
    side: str
    country: str
    division: str
    formation: str
    type: str
    cell: int
    status: Status = "active"
    revealed: bool = False
    """Whether the enemy knows its type."""
    day: int = 0
    """In a depot or yard, the day on which it will be ready; otherwise the day on which it came to its hex."""


class Slot(NamedTuple):
    """One turn of each day."""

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
    phase: Phase = "orders"
    moves: dict[str, int] = field(default_factory=dict)
    """What each division has left."""
    granted: dict[str, int] = field(default_factory=dict)
    announced: list[str] = field(default_factory=list)
    """Those that have yet to fire."""
    fired_on: list[str] = field(default_factory=list)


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
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self.settings = Settings(**scenario.settings)
        self.territories = Territories(scenario, self.settings)
        super().__init__(scenario, dice)
        self.last_turn = scenario.about.turns or LONGEST_WAR
        self.climate = Climate(**scenario.environment)
        self.ground = Ground.of(scenario.board, self.settings, self.territories.posts.values())
        self.types: dict[str, UnitType] = {id: self.settings.type(id) for id in TYPES}
        self.longest_range = max(kind.range for kind in self.types.values())
        at_war = self.territories.at_war
        self.country_seats = {country: scenario.seat_of(country) or "" for country in at_war}
        self.depots = {country: self.territories.depots(country) for country in at_war}
        self.vehicles = {vehicle.id: vehicle for vehicle in self._mustered()}
        self.occupants = {vehicle.cell: vehicle for vehicle in self.vehicles.values()}
        """The unit in each cell, including those in depots and yards."""
        self.now = TurnState()
        self.slots: list[Slot] = []
        self.weather: Weather = "fine"
        self.morale = dict.fromkeys(at_war, min(self.settings.morale.start, self.settings.morale.most))
        self.captured: dict[str, str] = {}
        """Each country whose headquarters has fallen, with its captor."""
        self.casualties: list[Casualty] = []
        self.deeds: list[Data] = []
        """The day's duels and captures, for the evening's paper."""
        self.entered: set[int] = set()
        """The cells driven through under the order in hand."""

    def seats_of(self, side: str) -> list[str]:
        """A seat is on the side of the first of its countries that is at war."""
        at_war = self.territories.at_war
        return [
            id
            for id, seat in self.scenario.seats.items()
            if next((at_war[country] for country in seat.countries if country in at_war), None) == side
        ]

    def _mustered(self) -> Iterable[Vehicle]:
        """A neutral country's units take no part."""
        scenario = self.scenario
        divisions = {id: scenario.chain_of_command(id)[-1] for id in scenario.formations}
        for unit in scenario.units.values():
            division = divisions[unit.formation]
            if unit.at and (side := self.territories.at_war.get(division.country)):
                kind = Model(**unit.data).type
                cell = self.grid.cell(unit.at)
                yield Vehicle(unit.id, side, division.country, division.id, unit.formation, kind, cell)

    @property
    def _ending_and_victor(self) -> tuple[str, str]:
        return self.ending, self.victor or ""

    @_ending_and_victor.setter
    def _ending_and_victor(self, stored: tuple[str, str]) -> None:
        ending, victor = stored
        self.end(ending, victor or None)

    def after_restore(self) -> None:
        self.occupants = {vehicle.cell: vehicle for vehicle in self.vehicles.values() if vehicle.status != "lost"}

    @property
    def country(self) -> str:
        """Whose turn it is."""
        return self.slots[self.now.slot].country

    @property
    def side(self) -> str:
        return self.territories.at_war[self.country]

    def in_turn(self) -> list[Vehicle]:
        """The units of the divisions whose turn it is, wherever they are."""
        divisions = self.slots[self.now.slot].divisions
        return [vehicle for vehicle in self.vehicles.values() if vehicle.division in divisions]

    def acting(self) -> list[Vehicle]:
        return [vehicle for vehicle in self.in_turn() if vehicle.status == "active"]

    def enemies(self, side: str) -> list[Vehicle]:
        """Those that are active."""
        return [vehicle for vehicle in self.vehicles.values() if vehicle.side != side and vehicle.status == "active"]

    def band(self, country: str) -> Band:
        return self.settings.morale.band(self.morale[country])

    def shift_morale(self, country: str, change: int) -> None:
        self.morale[country] = min(max(self.morale[country] + change, 1), self.settings.morale.most)

    def headquarters_at(self, cell: int) -> Installation | None:
        post = self.territories.post_at.get(cell)
        return post if post and post.kind == HEADQUARTERS else None

    def put(self, vehicle: Vehicle, cell: int, status: Status = "active", day: int | None = None) -> None:
        del self.occupants[vehicle.cell]
        vehicle.cell, vehicle.status, vehicle.day = cell, status, self.turn if day is None else day
        if status != "lost":
            self.occupants[cell] = vehicle

    def firepower(self, side: str, status: Status | None = None) -> int:
        own = (
            vehicle for vehicle in self.vehicles.values() if vehicle.side == side and status in (None, vehicle.status)
        )
        return sum(self.types[vehicle.type].firepower for vehicle in own)

    def sources(self, side: str) -> dict[str, int]:
        (other,) = self.scenario.sides.keys() - {side}
        taken = sum(self.territories.at_war[captor] == side for captor in self.captured.values())
        return {
            "Enemy firepower destroyed": self.firepower(other, "lost"),
            "Headquarters captured": taken * self.settings.hq_points,
        }

    def scores(self) -> dict[str, int]:
        return {side: sum(self.sources(side).values()) for side in self.scenario.sides}

    def known_as(self, vehicle: Vehicle, key: str = "unit") -> Data:
        """The facts that name a unit to an enemy who has not learned its type."""
        guise = {f"{key}_guise": [vehicle.country, self.types[vehicle.type].car]}
        return {key: vehicle.id} | ({} if vehicle.revealed else guise)

    def seats_with(self, side: str) -> Collection[str]:
        """The seats that learn the secrets of a side, given by its id."""
        return self.audience(self.sides.index(side))

    def about(self, kind: str, vehicle: Vehicle, facts: EventFacts) -> Event:
        """An event in which everybody sees a unit act, though the enemy may not know its type."""
        whole = {"unit": vehicle.id, **facts}
        if vehicle.revealed:
            return self.public(kind, whole)
        return self.private(
            kind, whole, to=self.seats_with(vehicle.side), others_see={**self.known_as(vehicle), **facts}
        )

    def dispatch(self, kind: str, country: str, facts: EventFacts, others_see: EventFacts | None) -> Event:
        """A message to one country's commander."""
        seat = self.country_seats[country]
        return self.private(kind, {**facts, "addressed": seat}, to=[seat], others_see=others_see)
