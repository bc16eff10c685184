"""The whole state of a game. Sides are 0 and 1, in the scenario's order."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.standing import StandingOrders
from engine.play.triggers import Triggers
from engine.rules.theater import dispositions
from engine.rules.theater.declared import COUNTRY, Alliance, Calendar, Corps, Nation
from engine.rules.theater.dispositions import entries
from engine.rules.theater.divisions import NEUTRAL, Division, Wing
from engine.rules.theater.equipment import Aircraft
from engine.rules.theater.overseas import Campaign, Convoy
from engine.rules.theater.settings import STANDARD_POSTURES, Settings
from engine.rules.theater.terrain import Terrain

USUAL_TURNS = 20


def _pair(first: Any) -> Callable[[], list[Any]]:
    return lambda: [deepcopy(first), deepcopy(first)]


@dataclass(slots=True)
class Ledger:
    """The parts of the state that are plain JSON. A list of two has an entry for each side."""

    turn: int = 1
    side: int = 0
    seat: int = 0
    """The place, among its side's seats, of the one that is giving orders."""
    given: list[str] = field(default_factory=list)
    """The kinds of order that it has given this turn."""
    competence: str = ""
    weather: list[list[str]] = field(default_factory=list)
    """The sky and temperature of this turn, and of those to come."""
    forecasts: list[list[str]] = field(default_factory=list)
    stockpiles: list[int] = field(default_factory=_pair(0))
    attacks: list[int] = field(default_factory=_pair(0))
    teams: list[int] = field(default_factory=_pair(0))
    missiles: list[int] = field(default_factory=_pair(0))
    special: list[Data] = field(default_factory=_pair({}))
    """This turn's order for special operations."""
    support: list[int] = field(default_factory=_pair(0))
    recce: list[list[float]] = field(default_factory=_pair([]))
    """This turn's points, by region."""
    air_reports: list[Data] = field(default_factory=_pair({}))
    spotted: list[list[str]] = field(default_factory=_pair([]))
    ghosts: list[list[list[Any]]] = field(default_factory=_pair([]))
    """The false units that each side sees: a cell, and the unit that it looks like."""
    campaigns: dict[str, str] = field(default_factory=dict)
    alignments: dict[str, int] = field(default_factory=dict)
    at_peace: list[str] = field(default_factory=list)
    morale: dict[str, float] = field(default_factory=dict)
    setbacks: dict[str, int] = field(default_factory=dict)
    """The morale that each country has lost to campaigns and to its allies' peace."""
    broken: dict[str, int] = field(default_factory=dict)
    """The sub-units that it has lost."""
    homeland: list[list[int]] = field(default_factory=_pair([0, 0]))
    """The hexes that each side started with, or was brought by a neutral: not urban, and urban."""
    lost: list[int] = field(default_factory=_pair(0))
    """In twentieths of a point."""
    news: list[list[Any]] = field(default_factory=list)
    """The turn, kind and facts of each event that everybody has heard of."""
    standings: list[list[int]] = field(default_factory=list)
    ending: str = ""
    victor: str | None = None


def last_turn(scenario: Scenario, settings: Settings) -> int:
    return settings.victory.long_turns if settings.long_game else scenario.about.turns or USUAL_TURNS


class War:
    """It can be made from an unfinished scenario that has two sides."""

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self.chronicle = Chronicle()
        self.scenario, self.dice, self.grid, self.sides = scenario, dice, scenario.board.grid, list(scenario.sides)[:2]
        self.settings = settings = read_or_default(Settings, scenario.settings)
        self.calendar, self.terrain = (
            read_or_default(Calendar, scenario.environment),
            Terrain.of(scenario.board, settings),
        )
        self.last_turn = last_turn(scenario, settings)
        self.postures = STANDARD_POSTURES | settings.postures
        self.alliances, self.nations = (
            list(entries(scenario, "sides", Alliance).values()),
            entries(scenario, "countries", Nation),
        )
        self.corps, self.campaigns = entries(scenario, "formations", Corps), entries(scenario, "campaigns", Campaign)
        self.convoys = entries(scenario, "convoys", Convoy)
        self.seats = [
            [id for id, seat in scenario.seats.items() if scenario.side_of(seat) == side] for side in self.sides
        ]
        self.standing, self.triggers = StandingOrders(scenario), Triggers(scenario, dice)
        self.divisions = {one.id: one for one in dispositions.muster(scenario, self.corps, settings.combat.light)}
        self.sub_units = dict.fromkeys(scenario.countries, 0)
        for one in self.divisions.values():
            self.sub_units[one.country] += len(one.living)
        self.paper_strengths = {
            id: tuple(sum(part.sums[place] for part in one.parts) / 10 for place in (0, 2, 3))
            for id, one in self.divisions.items()
        }
        """Each unit's full lethality, and its light and other survivability. Only its own side knows them."""
        self.wings = {
            id: Wing(id, side, kind, kind.count, kind.readiness)
            for id, kind in entries(scenario, "aircraft", Aircraft).items()
            if (side := dispositions.side_number(scenario, kind.side)) != NEUTRAL
        }
        self.first_owners = dispositions.first_owners(scenario, self.terrain, list(self.divisions.values()))
        self.owners, self.nets = self.first_owners.copy(), np.zeros((2, self.grid.size), bool)
        self.cities, self.sources = (
            list(dispositions.cities(scenario, self.owners)),
            dispositions.sources(scenario, self.owners),
        )
        self.crossings = tuple(dispositions.crossings(scenario, self.terrain))
        self.now = Ledger(
            stockpiles=[min(one.stockpile, settings.logistics.most) for one in self.alliances],
            teams=[one.teams for one in self.alliances],
            missiles=[one.missiles for one in self.alliances],
            campaigns={id: one.state for id, one in self.campaigns.items()},
            alignments={id: dispositions.side_number(scenario, one.side) for id, one in scenario.countries.items()},
            morale={id: float(one.morale) for id, one in self.nations.items()},
            homeland=[self.territory(side) for side in (0, 1)],
        )
        self.entered: list[set[int]] = [set(), set()]
        """The cells that each side has moved through since the triggers were last looked at."""
        self._index()

    def _index(self) -> None:
        self._places = {id: place for place, id in enumerate(self.divisions)}
        self.stacks: dict[int, list[Division]] = {}
        for one in (one for one in self.divisions.values() if one.state == "active"):
            self.stacks.setdefault(one.cell, []).append(one)
        self.spotted = [set(ids) for ids in self.now.spotted]
        self.close_borders()

    def close_borders(self) -> None:
        self.neutral_cells = frozenset(np.flatnonzero(self.terrain.land & (self.owners == NEUTRAL)).tolist())

    def snapshot(self) -> Data:
        changed = np.flatnonzero(self.owners != self.first_owners)
        self.now.spotted = [sorted(ids) for ids in self.spotted]
        return {
            "now": {name: deepcopy(getattr(self.now, name)) for name in Ledger.__slots__},
            "divisions": {id: one.snapshot() for id, one in self.divisions.items()},
            "wings": {id: one.snapshot() for id, one in self.wings.items()},
            "owners": [changed.tolist(), self.owners[changed].tolist()],
            "unsupplied": [np.flatnonzero((self.owners == side) != self.nets[side]).tolist() for side in (0, 1)],
            "orders": self.standing.snapshot(),
            "triggers": self.triggers.snapshot(),
        }

    def restore(self, state: Data) -> None:
        self.now = Ledger(**deepcopy(state["now"]))
        for id, one in self.divisions.items():
            one.restore(state["divisions"][id])
        for id, wing in self.wings.items():
            wing.count, wing.readiness, wing.allotted = deepcopy(state["wings"][id])
        self.owners = self.first_owners.copy()
        self.owners[state["owners"][0]] = state["owners"][1]
        for side, exceptions in enumerate(state["unsupplied"]):
            self.nets[side] = self.owners == side
            self.nets[side, exceptions] ^= True
        self.standing.restore(state["orders"])
        self.triggers.restore(state["triggers"])
        self._index()

    @property
    def seat(self) -> str:
        return self.seats[self.now.side][self.now.seat]

    def commands(self, country: str) -> bool:
        """Whether the seat that is giving orders commands a country. A neutral that joins goes to its side's first."""
        if self.now.alignments[country] != self.now.side:
            return False
        own = self.scenario.seat_of(country)
        return (own if own in self.seats[self.now.side] else self.seats[self.now.side][0]) == self.seat

    def forces(self, side: int) -> list[Division]:
        """The units on the map, in the order of battle."""
        return [one for one in self.divisions.values() if one.side == side and one.state == "active"]

    def has_units(self, side: int, to_come: bool = True) -> bool:
        """Whether a side has any on the map or, if those `to_come` count, in its reserve or yet to arrive."""
        states = ("active", "reserve", "waiting") if to_come else ("active",)
        return any(division.side == side and division.state in states for division in self.divisions.values())

    def air_force(self, side: int) -> list[Wing]:
        return [one for one in self.wings.values() if one.side == side]

    def members(self, side: int) -> list[str]:
        """With any that have made peace."""
        return [id for id, own in self.now.alignments.items() if own == side]

    def territory(self, side: int) -> list[int]:
        """How many hexes a side has that are not urban, and that are."""
        own = self.owners == side
        return [int(own.sum()) - (urban := int((own & self.terrain.urban).sum())), urban]

    def soil(self, country: str) -> list[int]:
        """The cells of a country that are still neutral."""
        cells = np.flatnonzero(self.scenario.painted_with(COUNTRY, country)).tolist()
        posts = [one.cell for one in self.divisions.values() if one.country == country and one.state == "active"]
        return sorted(self.neutral_cells.intersection(cells + posts))

    def time(self, turn: int) -> tuple[int, bool]:
        """The day of a turn, and whether it is PM."""
        days, pm = divmod(turn - 1 + (self.calendar.half == "PM"), 2)
        return self.calendar.day + days, bool(pm)

    @property
    def is_pm(self) -> bool:
        return self.time(self.now.turn)[1]

    def holder(self, cell: int) -> int | None:
        return self.stacks[cell][0].side if cell in self.stacks else None

    def has_room(self, cell: int) -> bool:
        return len(self.stacks.get(cell, ())) < self.settings.movement.stacking

    def put(self, division: Division, cell: int) -> None:
        """Move a unit, or bring it on. The hex becomes its side's."""
        self.lift(division)
        division.state, division.cell, division.settled = "active", cell, False
        self.stacks.setdefault(cell, []).append(division)
        self.stacks[cell].sort(key=lambda one: self._places[one.id])
        self.owners[cell] = division.side
        self.entered[division.side].add(cell)

    def follow_waypoints(self, division: Division, cells: list[int]) -> None:
        if not division.kind.supports:
            self.standing.pass_by(division.formation, cells, self.terrain)

    def lift(self, division: Division) -> None:
        """Take a unit off its hex. The caller says what becomes of it."""
        if division.state == "active":
            self.stacks[division.cell].remove(division)
            if not self.stacks[division.cell]:
                del self.stacks[division.cell]

    def event(self, kind: str, facts: Data) -> Event:
        return Event(kind, self.now.turn, facts)

    def headline(self, kind: str, facts: Data) -> Event:
        self.now.news = [*self.now.news[-19:], [self.now.turn, kind, facts]]
        return self.event(kind, facts)

    def veiled(self, kind: str, side: int, facts: Data, shown: Data | None = None) -> Event:
        """One that a side learns in full, and everybody else only as `shown`, if at all."""
        return Event(
            kind, self.now.turn, facts, {id: shown for id in self.scenario.seats if id not in self.seats[side]}
        )
