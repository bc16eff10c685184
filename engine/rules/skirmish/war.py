"""The whole state of a game."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass, field
from typing import Literal, NamedTuple

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.standing import StandingOrders
from engine.play.triggers import Triggers
from engine.rules.skirmish.declared import HEADQUARTERS, Model
from engine.rules.skirmish.ground import Ground
from engine.rules.skirmish.realm import Post, Realm
from engine.rules.skirmish.settings import TYPES, Band, Climate, Settings, UnitType, Weather

Status = Literal["active", "repair", "rebuild", "lost"]
Result = Literal["unharmed", "damaged", "destroyed"]
Phase = Literal["setup", "return", "orders", "move", "fire"]


@dataclass(slots=True, eq=False)
class Vehicle:
    """A unit in play. The first five fields come from the scenario."""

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
class Casualty:
    """A unit that has been in a duel, whose commander has yet to finish with its report."""

    unit: str
    result: Result
    attacker: bool
    asking: list[str] = field(default_factory=list)
    """The allies who have yet to agree to its rebuilding."""


@dataclass(slots=True)
class Turn:
    slot: int = 0
    phase: Phase = "orders"
    moves: dict[str, int] = field(default_factory=dict)
    """What each division has left."""
    granted: dict[str, int] = field(default_factory=dict)
    announced: list[str] = field(default_factory=list)
    """Those that have yet to fire."""
    fired_on: list[str] = field(default_factory=list)


class War:
    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self.chronicle = Chronicle()
        self.scenario, self.dice, self.grid = scenario, dice, scenario.board.grid
        self.settings, self.climate = Settings(**scenario.settings), Climate(**scenario.environment)
        self.realm = realm = Realm(scenario, self.settings)
        self.ground = Ground.of(scenario.board, self.settings, realm.posts.values())
        self.types: dict[str, UnitType] = {id: self.settings.type(id) for id in TYPES}
        self.longest_range = max(kind.range for kind in self.types.values())
        self.standing, self.triggers = StandingOrders(scenario), Triggers(scenario, dice)
        self.seats = {country: scenario.seat_of(country) or "" for country in realm.at_war}
        self.depots = {country: realm.depots(country) for country in realm.at_war}
        self.seat_sides = {id: self._side_of_seat(id) for id in scenario.seats}
        self.vehicles = {one.id: one for one in self._mustered()}
        self.occupants = {one.cell: one for one in self.vehicles.values()}
        """Those in depots and yards too."""
        self.day, self.turn, self.slots = 1, Turn(), list[Slot]()
        self.weather: Weather = "fine"
        self.morale = dict.fromkeys(realm.at_war, min(self.settings.morale.start, self.settings.morale.most))
        self.captured: dict[str, str] = {}
        """Each country whose headquarters has fallen, with its captor."""
        self.casualties: list[Casualty] = []
        self.deeds: list[Data] = []
        """The day's duels and captures, for the evening's paper."""
        self.standings: list[list[int]] = []
        self.ending, self.victor = "", ""
        self.entered: set[int] = set()
        """The cells driven through under the order in hand."""

    def _side_of_seat(self, seat: str) -> str | None:
        sides = (self.realm.at_war.get(country) for country in self.scenario.seats[seat].countries)
        return next(filter(None, sides), None)

    def _mustered(self) -> Iterable[Vehicle]:
        """A neutral country's units take no part."""
        scenario = self.scenario
        divisions = {id: scenario.chain_of_command(id)[-1] for id in scenario.formations}
        for unit in scenario.units.values():
            division = divisions[unit.formation]
            if unit.at and (side := self.realm.at_war.get(division.country)):
                kind, cell = Model(**unit.data).type, self.grid.cell(unit.at)
                yield Vehicle(unit.id, side, division.country, division.id, unit.formation, kind, cell)

    def snapshot(self) -> Data:
        return {
            "day": self.day,
            "turn": asdict(self.turn),
            "slots": [[slot.country, list(slot.divisions)] for slot in self.slots],
            "weather": self.weather,
            "morale": dict(self.morale),
            "captured": dict(self.captured),
            "vehicles": {id: list(astuple(one)[5:]) for id, one in self.vehicles.items()},
            "casualties": [asdict(one) for one in self.casualties],
            "deeds": list(self.deeds),
            "standings": list(self.standings),
            "ending": [self.ending, self.victor],
            "orders": self.standing.snapshot(),
            "triggers": self.triggers.snapshot(),
        }

    def restore(self, state: Data) -> None:
        self.day, self.weather, (self.ending, self.victor) = state["day"], state["weather"], state["ending"]
        self.turn = Turn(**asdict(Turn(**state["turn"])))
        self.slots = [Slot(country, tuple(divisions)) for country, divisions in state["slots"]]
        self.morale, self.captured = dict(state["morale"]), dict(state["captured"])
        for id, one in self.vehicles.items():
            one.type, one.cell, one.status, one.revealed, one.day = state["vehicles"][id]
        self.occupants = {one.cell: one for one in self.vehicles.values() if one.status != "lost"}
        self.casualties = [Casualty(**asdict(Casualty(**one))) for one in state["casualties"]]
        self.deeds, self.standings = list(state["deeds"]), list(state["standings"])
        self.standing.restore(state["orders"])
        self.triggers.restore(state["triggers"])

    @property
    def country(self) -> str:
        """Whose turn it is."""
        return self.slots[self.turn.slot].country

    @property
    def side(self) -> str:
        return self.realm.at_war[self.country]

    def in_turn(self) -> list[Vehicle]:
        """The units of the divisions whose turn it is, wherever they are."""
        divisions = self.slots[self.turn.slot].divisions
        return [one for one in self.vehicles.values() if one.division in divisions]

    def acting(self) -> list[Vehicle]:
        return [one for one in self.in_turn() if one.status == "active"]

    def enemies(self, side: str) -> list[Vehicle]:
        """Those that are active."""
        return [one for one in self.vehicles.values() if one.side != side and one.status == "active"]

    def band(self, country: str) -> Band:
        return self.settings.morale.band(self.morale[country])

    def shift_morale(self, country: str, change: int) -> None:
        self.morale[country] = min(max(self.morale[country] + change, 1), self.settings.morale.most)

    def headquarters_at(self, cell: int) -> Post | None:
        post = self.realm.post_at.get(cell)
        return post if post and post.kind == HEADQUARTERS else None

    def put(self, vehicle: Vehicle, cell: int, status: Status = "active", day: int | None = None) -> None:
        del self.occupants[vehicle.cell]
        vehicle.cell, vehicle.status, vehicle.day = cell, status, self.day if day is None else day
        if status != "lost":
            self.occupants[cell] = vehicle

    def firepower(self, side: str, status: Status | None = None) -> int:
        own = (one for one in self.vehicles.values() if one.side == side and status in (None, one.status))
        return sum(self.types[one.type].firepower for one in own)

    def sources(self, side: str) -> dict[str, int]:
        (other,) = self.scenario.sides.keys() - {side}
        taken = sum(self.realm.at_war[captor] == side for captor in self.captured.values())
        return {
            "Enemy firepower destroyed": self.firepower(other, "lost"),
            "Headquarters captured": taken * self.settings.hq_points,
        }

    def scores(self) -> dict[str, int]:
        return {side: sum(self.sources(side).values()) for side in self.scenario.sides}

    def place(self, cell: int) -> list[int]:
        return list(self.grid.hex(cell))

    def known_as(self, vehicle: Vehicle, key: str = "unit") -> Data:
        """The facts that name a unit to an enemy who has not learned its type."""
        guise = {f"{key}_guise": [vehicle.country, self.types[vehicle.type].car]}
        return {key: vehicle.id} | ({} if vehicle.revealed else guise)

    def event(self, kind: str, facts: Data, seen: Mapping[str | None, Data | None] | None = None) -> Event:
        """`seen` has what a side learns, if that is not all. None stands for a seat with no side."""
        sides = self.seat_sides.items() if seen else ()
        return Event(kind, self.day, facts, {seat: seen[side] for seat, side in sides if seen and side in seen})

    def hidden_from_enemy(self, kind: str, side: str, facts: Data, shown: Data | None) -> Event:
        return self.event(kind, facts, dict.fromkeys({*self.scenario.sides, None} - {side}, shown))

    def about(self, kind: str, vehicle: Vehicle, facts: Data) -> Event:
        """Something that everybody sees a unit do."""
        if vehicle.revealed:
            return self.event(kind, {"unit": vehicle.id} | facts)
        return self.hidden_from_enemy(kind, vehicle.side, {"unit": vehicle.id} | facts, self.known_as(vehicle) | facts)

    def dispatch(self, kind: str, country: str, facts: Data, public: Data | None) -> Event:
        """A message to one commander. The others learn only what is `public`, if anything."""
        seat = self.seats[country]
        others = dict.fromkeys((id for id in self.seat_sides if id != seat), public)
        return Event(kind, self.day, facts | {"addressed": seat}, others)
