"""The whole state of a game. Sides are 0 and 1, in the scenario's order."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from engine.grid.paths import Steps
from engine.model.fields import read_or_default
from engine.model.scenario import Scenario
from engine.model.terrain import works_bit
from engine.play.dice import Dice
from engine.play.kernel.ownership import SAVED_OWNERS, Ownership
from engine.play.kernel.saving import CELL_SET, Converted, Each, Part, Saveable, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.kernel.state import GameState
from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.schema.record_fields import (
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
from engine.rules.operational.schema.schedules import Allotment, Calendar, Weather, on_turn
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state import dispositions
from engine.rules.operational.state.step_costs import Hexside
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.state.units import Fort, Regiment

T = TypeVar("T")
USUAL_TURNS = 12


_MARK_ROWS = Converted(
    list[list[int]],
    lambda marks: [[cell, *mark] for cell, mark in marks.items()],
    lambda rows, _: {cell: mark for cell, *mark in rows},
)
_FORT_ROWS = Converted(
    list[tuple[int, int, Fortification, int, str, list[int]]],
    lambda forts: [
        (cell, fort.side, fort.kind, fort.steps, fort.marker, fort.countdowns) for cell, fort in forts.items()
    ],
    lambda rows, _: {cell: Fort(*fort) for cell, *fort in rows},
)
_BRIDGE_ROWS = Converted(
    list[tuple[int, int, bool]],
    lambda bridges: [(*hexside, whole) for hexside, whole in bridges.items()],
    lambda rows, _: {(cell, other): whole for cell, other, whole in rows},
)
_CELLS_AND_FLAGS = Converted(
    tuple[list[int], list[int]],
    lambda net: (list(net), list(net.values())),
    lambda stored, _: dict(zip(*stored, strict=True)),
)


@dataclass(slots=True)
class Marks(Saveable):
    """What lies on the ground for a while, each kind by cell."""

    SAVED = tuple(Saved(key, _MARK_ROWS) for key in ("mines", "detachments", "residue", "remnants", "congestion"))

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
class TurnState(Saveable):
    """Who is playing, the weather, and the running accounts of stocks and points."""

    SAVED = (
        "side", "seat", "weather", "coming", "mud", "aim", "stocks", "placed", "stores", "working", "traces", "alerts",
        "captors", "held", "earned", "kills", "lost", "rolls", "rolled",
    )  # fmt: skip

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


class OperationalState(GameState):
    """An operational game. It can be made from an unfinished scenario that has two sides."""

    SAVED = (
        Saved("now", Part()),
        Saved("now.turn", attribute="turn"),
        Saved("now.ending", attribute="ending"),
        Saved("now.victor", attribute="victor"),
        Saved("now.standings", attribute="standings"),
        Saved("regiments", Each(Part())),
        SAVED_OWNERS,
        Saved("contested", CELL_SET),
        Saved("marks", Part()),
        Saved("forts", _FORT_ROWS),
        Saved("bridges", _BRIDGE_ROWS),
        Saved("supply", Each(_CELLS_AND_FLAGS)),
        Saved("orders", Part(), "standing"),
        Saved("triggers", Part()),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        super().__init__(scenario, dice)
        self.settings = read_or_default(Settings, scenario.settings)
        self.literal_scoring = self.settings.literal_scoring
        self.calendar = read_or_default(Calendar, scenario.environment)
        self.terrain = Terrain.of(scenario.board, self.settings)
        self.last_turn = scenario.about.turns or USUAL_TURNS
        self.armies = [read_or_default(Army, scenario.sides[id].data) for id in self.sides]
        self.countries = [self._countries_of(side) for side in self.sides]
        self.powers = {id: read_or_default(Power, country.data) for id, country in scenario.countries.items()}
        self.divisions = {
            id: read_or_default(Division, formation.data) for id, formation in scenario.formations.items()
        }
        self.objectives = {
            id: (self.grid.cell(objective.at), read_or_default(Stakes, objective.data))
            for id, objective in scenario.objectives.items()
            if objective.at in self.grid
        }
        self.lanes = [dispositions.lanes(scenario, self.terrain, side) for side in self.sides]
        self.regiments = {regiment.id: regiment for regiment in dispositions.muster(scenario)}
        manned = {regiment.country for regiment in self.regiments.values()}
        self.taking_part = set(self.powers) if self.settings.empty_countries_act else manned
        """The countries that get assets and replacements."""
        self.members: dict[str, list[Regiment]] = {}
        """The units of each division."""
        for regiment in self.regiments.values():
            self.members.setdefault(regiment.division, []).append(regiment)
        self.ownership = Ownership(dispositions.first_owners(scenario, self.terrain, list(self.regiments.values())))
        self.owners = self.ownership.current
        self.contested: set[int] = set()
        self.depots = list(dispositions.depots(scenario, self.owners))
        self.marks = Marks()
        self.forts: dict[int, Fort] = {}
        self.bridges: dict[Hexside, bool] = {}
        """Whether each hexside has a whole bridge or a blown one, where that differs from the map."""
        self.supply: dict[str, dict[int, int]] = {id: {} for own in self.countries for id in own}
        """For each country, the flags of each supplied cell."""
        self.now = TurnState(
            stores={depot.id: depot.rules.stock for depot in self.depots},
            held={id: [0, 0] for id in self.objectives},
            earned={id: [0, 0] for id in self.objectives},
        )
        self.entered: set[int] = set()
        """The cells moved through under the order in hand."""
        self._fortify()
        self._index()

    def _countries_of(self, side: str) -> list[str]:
        return [id for id, country in self.scenario.countries.items() if country.side == side]

    def seats_of(self, side: str) -> list[str]:
        """A side's seats play in the order of its countries."""
        seats = [self.scenario.seat_of(country) for country in self._countries_of(side)]
        return list(dict.fromkeys(seat for seat in seats if seat))

    def _fortify(self) -> None:
        """Mines and forts that are painted on the map belong to whoever starts with their hexes."""
        scenario = self.scenario
        works = self.scenario.board.flat("works")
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
            self.forts[cell] = Fort(side, kind, kind.steps, marker.id)
            self.owners[cell] = side
            self.ownership.initial[cell] = side

    def _index(self) -> None:
        places = {id: place for place, id in enumerate(self.regiments)}
        self._place_in_order: Callable[[Regiment], int] = lambda regiment: places[regiment.id]
        active = [regiment for regiment in self.regiments.values() if regiment.state == "active"]
        self.forces = [[regiment for regiment in active if regiment.side == side] for side in (0, 1)]
        """The active units, in the order of battle."""
        self.stacks = Stacks(active, self._place_in_order)
        self._worked_out: dict[tuple[object, ...], Any] = {}
        self._cohesion: dict[str, int] = {}
        self.bridged = frozenset(self.bridges.items())

    def after_restore(self) -> None:
        for regiment in self.regiments.values():
            regiment.kind = self.successor(regiment) if regiment.evolved else regiment.raised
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
        return self.side_seats[self.now.side][self.now.seat]

    def commands(self, country: str) -> bool:
        """Whether the seat that is playing commands a country."""
        return country in self.countries[self.now.side] and self.scenario.seat_of(country) == self.seat

    @property
    def good_air(self) -> bool:
        air = on_turn(self.calendar.days, self.turn).air
        return air == "good" if air else self.now.weather in ("clear", "overcast")

    def has_units(self, side: int, to_come: bool = True) -> bool:
        if self.forces[side]:
            return True
        return to_come and any(
            regiment.side == side and regiment.state == "waiting" for regiment in self.regiments.values()
        )

    def allotment(self, country: str) -> Allotment:
        """What a country gets this turn."""
        return on_turn(self.powers[country].schedule, self.turn)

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

    def put(self, regiment: Regiment, cell: int) -> None:
        """Move a unit, or bring it on. The caller says what has `changed`."""
        if regiment.state == "active":
            self.stacks.remove(regiment)
        else:
            insort(self.forces[regiment.side], regiment, key=self._place_in_order)
        regiment.state = "active"
        regiment.cell = cell
        self.stacks.put(regiment)
        self._cohesion.pop(regiment.division, None)

    def take_off(self, regiment: Regiment, withdrawn: bool = False) -> None:
        if regiment.state == "active":
            self.stacks.remove(regiment)
            self._cohesion.pop(regiment.division, None)
            self.forces[regiment.side].remove(regiment)
        regiment.state = "withdrawn" if withdrawn else "lost"
        self.changed()

    def integrity(self, regiment: Regiment) -> int:
        """The percentage that its division adds now."""
        division = regiment.division
        if division and division not in self._cohesion:
            rules = self.divisions[division]
            cells = {one.cell for one in self.members[division] if one.state == "active"}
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
