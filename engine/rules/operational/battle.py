"""The whole state of a game. Sides are 0 and 1, in the scenario's order."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from engine.grid.paths import Steps
from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.model.terrain import works_bit
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.standing import StandingOrders
from engine.play.triggers import Triggers
from engine.rules.operational import dispositions
from engine.rules.operational.declared import (
    DETACHMENT,
    MINEFIELD,
    STRONGPOINT,
    Army,
    Division,
    Fortification,
    Minefield,
    Power,
    Stakes,
)
from engine.rules.operational.definitions import Definition
from engine.rules.operational.going import Hexside
from engine.rules.operational.regiments import Fort, Regiment
from engine.rules.operational.schedules import Allotment, Calendar, Weather, on_turn
from engine.rules.operational.settings import Settings
from engine.rules.operational.terrain import Terrain

T = TypeVar("T")
USUAL_TURNS = 12


@dataclass(slots=True)
class Marks:
    """What lies on the ground for a while, each kind by cell."""

    mines: dict[int, list[int]] = field(default_factory=dict)
    """Side and value."""
    detachments: dict[int, list[int]] = field(default_factory=dict)
    """Side, and the turn on which it goes."""
    residue: dict[int, list[int]] = field(default_factory=dict)
    """The side that made it, and 1 if light or 2 if heavy."""
    remnants: dict[int, list[int]] = field(default_factory=dict)
    """The side of the unit that was destroyed."""
    congestion: dict[int, list[int]] = field(default_factory=dict)
    """Its penalty, and its last turn."""


@dataclass(slots=True)
class Ledger:
    """The parts of the state that are plain JSON."""

    turn: int = 1
    side: int = 0
    seat: int = 0
    """The place, among its side's seats, of the one that is playing."""
    weather: Weather = "clear"
    coming: Weather = "clear"
    mud: bool = False
    aim: int = -1
    stocks: dict[str, dict[str, int]] = field(default_factory=dict)
    """What each country has left of its allotment. Replacements accumulate."""
    placed: list[list[Any]] = field(default_factory=list)
    """Each asset placed since its side's turn began: country, kind and cell. Shelling is among them."""
    stores: dict[str, int] = field(default_factory=dict)
    """Each source's stock, or -1 once it has ended for good."""
    working: list[str] = field(default_factory=list)
    traces: dict[str, list[int]] = field(default_factory=dict)
    alerts: dict[str, int] = field(default_factory=dict)
    captors: dict[str, list[int]] = field(default_factory=dict)
    """The sides that have captured each objective."""
    held: dict[str, list[int]] = field(default_factory=dict)
    earned: dict[str, list[int]] = field(default_factory=dict)
    kills: list[int] = field(default_factory=lambda: [0, 0])
    lost: list[int] = field(default_factory=lambda: [0, 0])
    """The value of the steps that each side has lost."""
    rolls: list[list[int]] = field(default_factory=lambda: [[], []])
    """Each side's attack dice in its latest turn."""
    rolled: list[list[int]] = field(default_factory=lambda: [[0, 0], [0, 0]])
    """How many it has rolled in all, and their sum."""
    standings: list[list[int]] = field(default_factory=list)
    ending: str = ""
    victor: str | None = None


_MARKS, _LEDGER = Marks.__slots__, Ledger.__slots__


class Battle:
    """It can be made from an unfinished scenario that has two sides."""

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self.chronicle = Chronicle()
        self.scenario, self.dice, self.grid, self.sides = scenario, dice, scenario.board.grid, list(scenario.sides)[:2]
        self.settings = read_or_default(Settings, scenario.settings)
        self.calendar = read_or_default(Calendar, scenario.environment)
        self.terrain, self.last_turn = Terrain.of(scenario.board, self.settings), scenario.about.turns or USUAL_TURNS
        self.armies = [read_or_default(Army, scenario.sides[id].data) for id in self.sides]
        self.countries = [[id for id, one in scenario.countries.items() if one.side == side] for side in self.sides]
        self.powers = {id: read_or_default(Power, one.data) for id, one in scenario.countries.items()}
        self.divisions = {id: read_or_default(Division, one.data) for id, one in scenario.formations.items()}
        self.seats = [list(dict.fromkeys(filter(None, map(scenario.seat_of, own)))) for own in self.countries]
        self.objectives = {
            id: (self.grid.cell(one.at), read_or_default(Stakes, one.data))
            for id, one in scenario.objectives.items()
            if one.at in self.grid
        }
        self.lanes = [dispositions.lanes(scenario, self.terrain, side) for side in self.sides]
        self.standing, self.triggers = StandingOrders(scenario), Triggers(scenario, dice)
        self.regiments = {one.id: one for one in dispositions.muster(scenario)}
        manned = {regiment.country for regiment in self.regiments.values()}
        self.taking_part = set(self.powers) if self.settings.empty_countries_act else manned
        """The countries that get assets and replacements."""
        self.members: dict[str, list[Regiment]] = {}
        for one in self.regiments.values():
            self.members.setdefault(one.division, []).append(one)
        self.first_owners = dispositions.first_owners(scenario, self.terrain, list(self.regiments.values()))
        self.owners, self.contested = self.first_owners.copy(), set[int]()
        self.depots = list(dispositions.depots(scenario, self.owners))
        self.marks, self.forts, self.bridges = Marks(), dict[int, Fort](), dict[Hexside, bool]()
        self.supply: dict[str, dict[int, int]] = {id: {} for own in self.countries for id in own}
        """For each country, the flags of each supplied cell."""
        self.now = Ledger(stores={one.id: one.rules.stock for one in self.depots})
        self.now.held, self.now.earned = ({id: [0, 0] for id in self.objectives} for _ in range(2))
        self.entered: set[int] = set()
        """The cells moved through under the order in hand."""
        self._fortify()
        self._index()

    def _fortify(self) -> None:
        """Mines and forts that are painted on the map belong to whoever starts with their hexes."""
        scenario, works = self.scenario, self.scenario.board.flat("works")
        owned = (self.owners != dispositions.NOBODY) & self.terrain.land
        for cell in np.flatnonzero(owned & (works & works_bit("mines") > 0)).tolist():
            self.marks.mines[cell] = [int(self.owners[cell]), Minefield().value]
        for cell in np.flatnonzero(owned & (works & works_bit("fort") > 0)).tolist():
            side = int(self.owners[cell])
            kind = next((self.powers[id].strongpoint for id in self.countries[side]), Fortification())
            self.forts[cell] = Fort(side, kind, kind.steps)
        for marker, cell, side in dispositions.markers(scenario, MINEFIELD, self.owners):
            self.marks.mines[cell] = [side, read_or_default(Minefield, marker.data).value]
        for _, cell, side in dispositions.markers(scenario, DETACHMENT, self.owners):
            self.marks.detachments[cell] = [side, 1 + self.armies[side].detachment_turns]
        for marker, cell, side in list(dispositions.markers(scenario, STRONGPOINT, self.owners)):
            kind = read_or_default(Fortification, marker.data)
            self.forts[cell], self.owners[cell], self.first_owners[cell] = (
                Fort(side, kind, kind.steps, marker.id),
                side,
                side,
            )

    def _index(self) -> None:
        self.forces = [
            [one for one in self.regiments.values() if one.side == side and one.state == "active"] for side in (0, 1)
        ]
        """The active units, in the order of battle."""
        self.stacks: dict[int, list[Regiment]] = {}
        for one in (one for one in self.regiments.values() if one.state == "active"):
            self.stacks.setdefault(one.cell, []).append(one)
        self._places = {id: place for place, id in enumerate(self.regiments)}
        self._worked_out: dict[tuple[object, ...], Any] = {}
        self._cohesion: dict[str, int] = {}
        self.bridged = frozenset(self.bridges.items())

    def snapshot(self) -> Data:
        changed = np.flatnonzero(self.owners != self.first_owners)
        return {
            "now": {name: deepcopy(getattr(self.now, name)) for name in _LEDGER},
            "regiments": {id: one.snapshot() for id, one in self.regiments.items()},
            "owners": [changed.tolist(), self.owners[changed].tolist()],
            "contested": sorted(self.contested),
            "marks": {name: [[cell, *mark] for cell, mark in getattr(self.marks, name).items()] for name in _MARKS},
            "forts": [[cell, *fort.snapshot()] for cell, fort in self.forts.items()],
            "bridges": [[*side, whole] for side, whole in self.bridges.items()],
            "supply": {id: [list(net), list(net.values())] for id, net in self.supply.items()},
            "orders": self.standing.snapshot(),
            "triggers": self.triggers.snapshot(),
        }

    def restore(self, state: Data) -> None:
        self.now = Ledger(**deepcopy(state["now"]))
        for id, one in self.regiments.items():
            one.restore(state["regiments"][id])
            one.kind = self.successor(one) if one.evolved else one.raised
        self.owners = self.first_owners.copy()
        self.owners[state["owners"][0]] = state["owners"][1]
        self.contested = set(state["contested"])
        self.marks = Marks(**{name: {cell: mark for cell, *mark in state["marks"][name]} for name in _MARKS})
        self.forts = {
            cell: Fort(side, Fortification(**kind), steps, marker, list(countdowns))
            for cell, side, kind, steps, marker, countdowns in state["forts"]
        }
        self.bridges = {(one, other): whole for one, other, whole in state["bridges"]}
        self.supply = {id: dict(zip(*net, strict=True)) for id, net in state["supply"].items()}
        self.standing.restore(state["orders"])
        self.triggers.restore(state["triggers"])
        self._index()

    def successor(self, regiment: Regiment) -> Definition:
        evolution = regiment.raised.evolution
        return Definition(**self.scenario.table("definitions")[evolution.into].data) if evolution else regiment.raised

    def recall(self, key: tuple[object, ...], work: Callable[[], T]) -> T:
        """Something that follows from the state, worked out once until that is `changed`."""
        if key not in self._worked_out:
            self._worked_out[key] = work()
        result: T = self._worked_out[key]
        return result

    def changed(self, *spared: tuple[object, ...]) -> None:
        self._worked_out = {key: self._worked_out[key] for key in spared if key in self._worked_out}

    @property
    def seat(self) -> str:
        return self.seats[self.now.side][self.now.seat]

    def commands(self, country: str) -> bool:
        """Whether the seat that is playing commands a country."""
        return country in self.countries[self.now.side] and self.scenario.seat_of(country) == self.seat

    @property
    def good_air(self) -> bool:
        air = on_turn(self.calendar.days, self.now.turn).air
        return air == "good" if air else self.now.weather in ("clear", "overcast")

    def has_units(self, side: int) -> bool:
        """Whether a side has any on the map, or yet to arrive."""
        return bool(self.forces[side]) or any(
            regiment.side == side and regiment.state == "waiting" for regiment in self.regiments.values()
        )

    def allotment(self, country: str) -> Allotment:
        """What a country gets this turn."""
        return on_turn(self.powers[country].schedule, self.now.turn)

    def steps(self, *goings: str) -> Steps:
        return self.terrain.steps(goings, self.now.mud, self.bridged)

    def holder(self, cell: int) -> int | None:
        """The side that has a unit or a strongpoint in a hex."""
        return (
            self.stacks[cell][0].side if cell in self.stacks else self.forts[cell].side if cell in self.forts else None
        )

    def meets_enemy(self, cell: int, side: int, forts: bool = True) -> bool:
        """Whether an enemy unit that is not out at sea, or perhaps a strongpoint, is next to a hex."""
        for one in self.terrain.beside(cell):
            if (
                (one in self.stacks or (forts and one in self.forts))
                and self.holder(one) != side
                and self.terrain.land[one]
            ):
                return True
        return False

    def _in_order(self, regiments: list[Regiment]) -> None:
        regiments.sort(key=lambda one: self._places[one.id])

    def put(self, regiment: Regiment, cell: int) -> None:
        """Move a unit, or bring it on. The caller says what has `changed`."""
        if regiment.state == "active":
            self._lift(regiment)
        else:
            self.forces[regiment.side].append(regiment)
            self._in_order(self.forces[regiment.side])
        regiment.state, regiment.cell = "active", cell
        self.stacks.setdefault(cell, []).append(regiment)
        self._in_order(self.stacks[cell])
        self._cohesion.pop(regiment.division, None)

    def _lift(self, regiment: Regiment) -> None:
        self.stacks[regiment.cell].remove(regiment)
        if not self.stacks[regiment.cell]:
            del self.stacks[regiment.cell]
        self._cohesion.pop(regiment.division, None)

    def take_off(self, regiment: Regiment, withdrawn: bool = False) -> None:
        if regiment.state == "active":
            self._lift(regiment)
            self.forces[regiment.side].remove(regiment)
        regiment.state = "withdrawn" if withdrawn else "lost"
        self.changed()

    def integrity(self, regiment: Regiment) -> int:
        """The percentage that its division adds now."""
        division = regiment.division
        if division and division not in self._cohesion:
            rules, cells = (
                self.divisions[division],
                {one.cell for one in self.members[division] if one.state == "active"},
            )
            together = all(self.terrain.distance(*pair) <= rules.radius for pair in combinations(cells, 2))
            self._cohesion[division] = rules.integrity * together
        return self._cohesion[division] if division else 0

    def attack(self, regiment: Regiment) -> int:
        return regiment.attack * (100 + self.integrity(regiment)) // 100

    def defence(self, regiment: Regiment, integrity: bool = True) -> int:
        """A unit's defence before isolation halves it, with or without its division's bonus."""
        if regiment.mode == "amphibious":
            return 1
        own = regiment.defence
        digging = max(own * regiment.kind.entrenchment // 100, 1) if regiment.entrenched else 0
        bonus = self.integrity(regiment) if integrity else 0
        return own * (100 + bonus) // 100 + digging

    def place(self, cell: int) -> list[int]:
        return self.terrain.place(cell)

    def event(self, kind: str, facts: Data) -> Event:
        return Event(kind, self.now.turn, facts)

    def veiled(self, kind: str, side: int, facts: Data, shown: Data | None = None) -> Event:
        """One that a side learns in full, and everybody else only as `shown`, if at all."""
        others: Iterable[str] = (id for id in self.scenario.seats if id not in self.seats[side])
        return Event(kind, self.now.turn, facts, dict.fromkeys(others, shown))
