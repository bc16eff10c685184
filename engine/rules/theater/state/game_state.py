"""The whole state of a game. Sides are 0 and 1, in the scenario's order."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.ownership import SAVED_OWNERS, Ownership
from engine.play.kernel.saving import Converted, Each, Part, Saveable, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.kernel.state import EventFacts, GameState
from engine.rules.theater.schema.equipment import Aircraft
from engine.rules.theater.schema.overseas import Campaign, Convoy
from engine.rules.theater.schema.record_fields import COUNTRY, Alliance, Calendar, Corps, Nation
from engine.rules.theater.schema.settings import STANDARD_POSTURES, Settings
from engine.rules.theater.state import dispositions
from engine.rules.theater.state.dispositions import entries
from engine.rules.theater.state.terrain import Terrain
from engine.rules.theater.state.units import NEUTRAL, Division, Wing

USUAL_TURNS = 20
_HEADLINES_KEPT = 20


def _pair(first: Any) -> Callable[[], list[Any]]:
    return lambda: [deepcopy(first), deepcopy(first)]


@dataclass(slots=True)
class TurnState(Saveable):
    """Who is giving orders, the weather, and the running accounts. A list of two has an entry for each side."""

    SAVED = (
        "side", "seat", "given", "competence", "weather", "forecasts", "stockpiles", "attacks", "teams", "missiles",
        "special", "support", "recce", "air_reports", "ghosts", "campaigns", "alignments", "at_peace", "morale",
        "setbacks", "broken", "homeland", "lost", "news",
    )  # fmt: skip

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
    recce: list[list[int | float]] = field(default_factory=_pair([]))
    """This turn's points, by region."""
    air_reports: list[Data] = field(default_factory=_pair({}))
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


def last_turn(scenario: Scenario, settings: Settings) -> int:
    return settings.victory.long_turns if settings.long_game else scenario.about.turns or USUAL_TURNS


class TheaterState(GameState):
    """A theater game. It can be made from an unfinished scenario that has two sides."""

    SAVED = (
        Saved("now", Part()),
        Saved("now.turn", attribute="turn"),
        Saved("now.ending", attribute="ending"),
        Saved("now.victor", attribute="victor"),
        Saved("now.standings", attribute="standings"),
        Saved("now.spotted", Each(Converted(list[str], sorted, lambda ids, _: set(ids))), "spotted"),
        Saved("divisions", Each(Part())),
        Saved("wings", Each(Part(as_row=True))),
        SAVED_OWNERS,
        Saved("unsupplied", tuple[list[int], list[int]], "_supply_exceptions"),
        Saved("orders", Part(), "standing"),
        Saved("triggers", Part()),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        super().__init__(scenario, dice)
        settings = read_or_default(Settings, scenario.settings)
        self.settings = settings
        self.literal_scoring = settings.literal_scoring
        self.calendar = read_or_default(Calendar, scenario.environment)
        self.terrain = Terrain.of(scenario.board, settings)
        self.last_turn = last_turn(scenario, settings)
        self.postures = STANDARD_POSTURES | settings.postures
        self.alliances = list(entries(scenario, "sides", Alliance).values())
        self.nations = entries(scenario, "countries", Nation)
        self.corps = entries(scenario, "formations", Corps)
        self.campaigns = entries(scenario, "campaigns", Campaign)
        self.convoys = entries(scenario, "convoys", Convoy)
        self.divisions = {
            division.id: division for division in dispositions.muster(scenario, self.corps, settings.combat.light)
        }
        self.sub_units = dict.fromkeys(scenario.countries, 0)
        """How many each country started with."""
        for division in self.divisions.values():
            self.sub_units[division.country] += len(division.living)
        self.paper_strengths = {
            id: tuple(sum(part.sums[place] for part in division.parts) / 10 for place in (0, 2, 3))
            for id, division in self.divisions.items()
        }
        """Each unit's full lethality, and its light and other survivability. Only its own side knows them."""
        self.wings = {
            id: Wing(id, side, kind, kind.count, kind.readiness)
            for id, kind in entries(scenario, "aircraft", Aircraft).items()
            if (side := dispositions.side_number(scenario, kind.side)) != NEUTRAL
        }
        self.ownership = Ownership(dispositions.first_owners(scenario, self.terrain, list(self.divisions.values())))
        self.owners = self.ownership.current
        self.nets = np.zeros((2, self.grid.size), bool)
        """For each side, the cells that its supply reaches."""
        self.cities = list(dispositions.cities(scenario, self.owners))
        self.sources = dispositions.sources(scenario, self.owners)
        self.crossings = tuple(dispositions.crossings(scenario, self.terrain))
        self.now = TurnState(
            stockpiles=[min(alliance.stockpile, settings.logistics.most) for alliance in self.alliances],
            teams=[alliance.teams for alliance in self.alliances],
            missiles=[alliance.missiles for alliance in self.alliances],
            campaigns={id: campaign.state for id, campaign in self.campaigns.items()},
            alignments={
                id: dispositions.side_number(scenario, country.side) for id, country in scenario.countries.items()
            },
            morale={id: float(nation.morale) for id, nation in self.nations.items()},
            homeland=[self.territory(side) for side in (0, 1)],
        )
        self.spotted: list[set[str]] = [set(), set()]
        """The enemy units that each side has spotted."""
        self.entered: list[set[int]] = [set(), set()]
        """The cells that each side has moved through since the triggers were last looked at."""
        self._index()

    def _index(self) -> None:
        places = {id: place for place, id in enumerate(self.divisions)}
        active = [division for division in self.divisions.values() if division.state == "active"]
        self.stacks = Stacks(active, lambda division: places[division.id])
        self.close_borders()

    def after_restore(self) -> None:
        self._index()

    @property
    def _supply_exceptions(self) -> tuple[list[int], ...]:
        """For each side, the cells where its supply net differs from its ground. These few are all that is stored."""
        return tuple(np.flatnonzero((self.owners == side) != self.nets[side]).tolist() for side in (0, 1))

    @_supply_exceptions.setter
    def _supply_exceptions(self, exceptions: tuple[list[int], ...]) -> None:
        for side, cells in enumerate(exceptions):
            self.nets[side] = self.owners == side
            self.nets[side, cells] ^= True

    def close_borders(self) -> None:
        self.neutral_cells = frozenset(np.flatnonzero(self.terrain.land & (self.owners == NEUTRAL)).tolist())

    @property
    def seat(self) -> str:
        return self.side_seats[self.now.side][self.now.seat]

    def commands(self, country: str) -> bool:
        """Whether the seat that is giving orders commands a country. A neutral that joins goes to its side's first."""
        if self.now.alignments[country] != self.now.side:
            return False
        own = self.scenario.seat_of(country)
        return (own if own in self.side_seats[self.now.side] else self.side_seats[self.now.side][0]) == self.seat

    def forces(self, side: int) -> list[Division]:
        """The units on the map, in the order of battle."""
        return [
            division for division in self.divisions.values() if division.side == side and division.state == "active"
        ]

    def has_units(self, side: int, to_come: bool = True) -> bool:
        """Whether a side has any on the map or, if those `to_come` count, in its reserve or yet to arrive."""
        states = ("active", "reserve", "waiting") if to_come else ("active",)
        return any(division.side == side and division.state in states for division in self.divisions.values())

    def air_force(self, side: int) -> list[Wing]:
        return [wing for wing in self.wings.values() if wing.side == side]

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
        posts = [
            division.cell
            for division in self.divisions.values()
            if division.country == country and division.state == "active"
        ]
        return sorted(self.neutral_cells.intersection(cells + posts))

    def time(self, turn: int) -> tuple[int, bool]:
        """The day of a turn, and whether it is PM."""
        days, pm = divmod(turn - 1 + (self.calendar.half == "PM"), 2)
        return self.calendar.day + days, bool(pm)

    @property
    def is_pm(self) -> bool:
        return self.time(self.turn)[1]

    def holder(self, cell: int) -> int | None:
        return self.stacks[cell][0].side if cell in self.stacks else None

    def has_room(self, cell: int) -> bool:
        return len(self.stacks.get(cell, ())) < self.settings.movement.stacking

    def put(self, division: Division, cell: int) -> None:
        """Move a unit, or bring it on. The hex becomes its side's."""
        self.lift(division)
        division.state = "active"
        division.cell = cell
        division.settled = False
        self.stacks.put(division)
        self.owners[cell] = division.side
        self.entered[division.side].add(cell)

    def follow_waypoints(self, division: Division, cells: list[int]) -> None:
        if not division.kind.supports:
            self.standing.pass_by(division.formation, cells, self.terrain)

    def lift(self, division: Division) -> None:
        """Take a unit off its hex. The caller says what becomes of it."""
        if division.state == "active":
            self.stacks.remove(division)

    def headline(self, kind: str, facts: EventFacts) -> Event:
        """A public event that is also kept for the news report."""
        self.now.news = [*self.now.news[1 - _HEADLINES_KEPT :], [self.turn, kind, dict(facts)]]
        return self.public(kind, facts)
