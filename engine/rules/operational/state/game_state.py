"""The whole state of a game. Sides are 0 and 1, in the scenario's order."""

from bisect import insort
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from engine.grid.paths import Steps
from engine.model.fields import read_or_default
from engine.model.scenario import Scenario
from engine.model.terrain import works_bit
from engine.play.dice import Dice
from engine.play.kernel.ownership import NOBODY, SAVED_OWNERS, Ownership
from engine.play.kernel.saving import CELL_SET, Converted, Each, Part, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.kernel.state import GameState
from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.schema.record_fields import (
    DETACHMENT,
    MINEFIELD,
    STRONGPOINT,
    CountryRules,
    Division,
    Fortification,
    Minefield,
    SideRules,
)
from engine.rules.operational.schema.schedules import Allotment, Calendar, Day, on_turn
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state import dispositions
from engine.rules.operational.state.marks import DetachmentMark, Marks, Mines
from engine.rules.operational.state.sightings import Sightings
from engine.rules.operational.state.step_costs import Hexside
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.state.turn_state import TurnState
from engine.rules.operational.state.units import Fort, Regiment, Status

T = TypeVar("T")
CacheKey = tuple[object, ...]
SIDES = 0, 1
USUAL_TURNS = 12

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
    lambda flags: (list(flags), list(flags.values())),
    lambda stored, _: dict(zip(*stored, strict=True)),
)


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
        self._read_rules()
        self._read_board()
        self._raise_units()
        self.ownership = Ownership(dispositions.first_owners(scenario, self.terrain, list(self.regiments.values())))
        self.owners = self.ownership.current
        self.contested: set[int] = set()
        """The cells that the side in turn has moved through, and will own when its turn ends."""
        self.depots = list(dispositions.depots(scenario, self.owners))
        self.marks = Marks()
        self.forts: dict[int, Fort] = {}
        self.bridges: dict[Hexside, bool] = {}
        """Whether each hexside has a whole bridge or a blown one, where that differs from the map."""
        self.supply: dict[str, dict[int, int]] = {id: {} for countries in self.countries for id in countries}
        """For each country, the flags of each supplied cell."""
        self.now = TurnState(
            depot_stocks={depot.id: depot.rules.stock for depot in self.depots},
            turns_held={id: [0, 0] for id in self.objectives},
            objective_points={id: [0, 0] for id in self.objectives},
        )
        self.entered: set[int] = set()
        """The cells moved through under the order in hand."""
        self._place_painted_works()
        self._place_markers()
        self._index()

    def _read_rules(self) -> None:
        """Read all that the scenario fixes for the whole game."""
        scenario = self.scenario
        self.settings = read_or_default(Settings, scenario.settings)
        self.literal_scoring = self.settings.literal_scoring
        self.calendar = read_or_default(Calendar, scenario.environment)
        self.last_turn = scenario.about.turns or USUAL_TURNS
        self.side_rules = [read_or_default(SideRules, scenario.sides[id].data) for id in self.sides]
        self.countries = [self._countries_of(side) for side in self.sides]
        """The countries of each side."""
        self.country_seats = {id: scenario.seat_of(id) for id in scenario.countries}
        self.country_rules = {
            id: read_or_default(CountryRules, country.data) for id, country in scenario.countries.items()
        }
        self.divisions = {
            id: read_or_default(Division, formation.data) for id, formation in scenario.formations.items()
        }
        self.objectives = dispositions.objectives(scenario)

    def _read_board(self) -> None:
        self.terrain = Terrain.of(self.board, self.settings)
        self.sea_lanes = [dispositions.sea_lanes(self.scenario, self.terrain, side) for side in self.sides]

    def take_board(self) -> None:
        self._read_board()
        self.forget_sightings()
        self.changed()

    def _raise_units(self) -> None:
        regiments = dispositions.starting_regiments(self.scenario, self.terrain)
        self.regiments = {regiment.id: regiment for regiment in regiments}
        self._places_in_order = {regiment: place for place, regiment in enumerate(self.regiments.values())}
        self.division_members: dict[str, list[Regiment]] = {}
        self.starting_values = [0, 0]
        """The points of all of each side's units."""
        self.led_units: list[list[Regiment]] = [[], []]
        """Each side's units that have a named leader or ace."""
        self.has_hidden_formations = [False, False]
        for regiment in self.regiments.values():
            self.starting_values[regiment.side] += regiment.setup.points
            if regiment.leader:
                self.led_units[regiment.side].append(regiment)
            if regiment.starts_hidden:
                self.has_hidden_formations[regiment.side] = True
            if regiment.division:
                self.division_members.setdefault(regiment.division, []).append(regiment)
        with_units = {regiment.country for regiment in self.regiments.values()}
        self.taking_part = set(self.country_rules) if self.settings.empty_countries_act else with_units
        """The countries that get assets and replacements."""

    def _countries_of(self, side: str) -> list[str]:
        return [id for id, country in self.scenario.countries.items() if country.side == side]

    def seats_of(self, side: str) -> list[str]:
        """A side's seats play in the order of its countries."""
        seats = [self.scenario.seat_of(country) for country in self._countries_of(side)]
        return list(dict.fromkeys(seat for seat in seats if seat))

    def _place_painted_works(self) -> None:
        """Give the mines and forts that are painted on the map to whoever starts with their hexes."""
        works = self.scenario.board.flat("works")
        owned = (self.owners != NOBODY) & self.terrain.land
        for cell in np.flatnonzero(owned & (works & works_bit("mines") > 0)).tolist():
            self.lay_mines(cell, int(self.owners[cell]))
        for cell in np.flatnonzero(owned & (works & works_bit("fort") > 0)).tolist():
            self.build_fort(cell, int(self.owners[cell]))

    def lay_mines(self, cell: int, side: int) -> None:
        """Put a minefield of full value in a cell, in place of any other."""
        self._forget_placing("minefield", cell)
        self.marks.mines[cell] = Mines(side, Minefield().value)

    def build_fort(self, cell: int, side: int) -> None:
        """Put a strongpoint in a cell, of the kind that a side's first country builds."""
        countries = self.countries[side]
        kind = self.country_rules[countries[0]].strongpoint if countries else Fortification()
        self.forts[cell] = Fort(side, kind, kind.steps)

    def clear_works(self, cell: int) -> None:
        """Take away any mines and strongpoint in a cell. Nobody scores for them."""
        self._forget_placing("minefield", cell)
        self._forget_placing("strongpoint", cell)
        self.marks.mines.pop(cell, None)
        self.forts.pop(cell, None)
        for side in SIDES:
            if cell in self.hidden_mines[side]:
                self.unhide_mines(cell, side)

    def unhide_mines(self, cell: int, side: int) -> None:
        """Strike a minefield off the list of a side's hidden ones."""
        self.hidden_mines[side].remove(cell)
        self.now.mines_found.append((side, cell))

    def _mines_still_hidden(self, side: int) -> set[int]:
        hexes = self.scenario.sides[self.sides[side]].minefields
        laid = {self.grid.cell(at) for at in hexes if at in self.grid}
        return laid - {cell for owner, cell in self.now.mines_found if owner == side}

    def _forget_placing(self, asset: str, cell: int) -> None:
        """Make it impossible to take back an asset that is no longer there."""
        self.now.placed = [placed for placed in self.now.placed if (placed.kind, placed.cell) != (asset, cell)]

    def _place_markers(self) -> None:
        scenario = self.scenario
        for marker, cell, side in dispositions.markers(scenario, MINEFIELD, self.owners):
            self.marks.mines[cell] = Mines(side, read_or_default(Minefield, marker.data).value)
        for _, cell, side in dispositions.markers(scenario, DETACHMENT, self.owners):
            self.marks.detachments[cell] = DetachmentMark(side, 1 + self.side_rules[side].detachment_turns)
        for marker, cell, side in dispositions.markers(scenario, STRONGPOINT, self.owners):
            kind = read_or_default(Fortification, marker.data)
            self.forts[cell] = Fort(side, kind, kind.steps, marker.id)
            self.owners[cell] = side
            self.ownership.initial[cell] = side

    def _index(self) -> None:
        """Work out all that follows from the stored values."""
        active = [regiment for regiment in self.regiments.values() if regiment.status == "active"]
        self.forces = [[regiment for regiment in active if regiment.side == side] for side in SIDES]
        """Each side's active units, in the order of battle."""
        self.stacks = Stacks(active, self._places_in_order.__getitem__)
        self.bridge_changes = frozenset(self.bridges.items())
        """The same as `bridges`, in a form that can be the key of a cache."""
        self.hidden_mines = [self._mines_still_hidden(side) for side in SIDES]
        """The cells of each side's minefields that the enemy has yet to find."""
        self._cache: dict[CacheKey, Any] = {}
        self._integrity_bonuses: dict[str, int] = {}
        self._sightings: dict[int, Sightings] = {}

    def after_restore(self) -> None:
        for regiment in self.regiments.values():
            regiment.kind = self.present_kind(regiment)
        self._index()

    def present_kind(self, regiment: Regiment) -> Definition:
        """A unit's type, after as many changes as it has made."""
        if not regiment.evolved:
            return regiment.setup
        evolution = regiment.setup.evolutions[regiment.evolutions_made - 1]
        return Definition(**self.scenario.table("definitions")[evolution.into].data)

    def cached(self, key: CacheKey, work_out: Callable[[], T]) -> T:
        """Something that follows from the state, worked out once until that is `changed`."""
        if key not in self._cache:
            self._cache[key] = work_out()
        result: T = self._cache[key]
        return result

    def changed(self, keep: Iterable[CacheKey] = ()) -> None:
        """Forget all that is `cached`, except what the caller knows to hold still."""
        self._cache = {key: self._cache[key] for key in keep if key in self._cache}

    def sightings(self, side: int) -> Sightings:
        """What a side sees of the enemy."""
        if side not in self._sightings:
            self._sightings[side] = Sightings(
                self.terrain,
                self.side_rules[side].exposure,
                self.now.weather,
                self.now.darkness,
                observers=self.forces[side],
                enemies=self.forces[1 - side],
                enemies_hide=self.is_hidden(1 - side),
            )
        return self._sightings[side]

    def forget_sightings(self) -> None:
        """Look afresh next time. The weather or a unit's type has changed, or a unit has come or gone."""
        self._sightings = {}

    def is_hidden(self, side: int) -> bool:
        """Whether a side's units show only to an enemy who is near them."""
        return self.side_rules[side].hidden

    def may_be_unseen(self, side: int) -> bool:
        """Whether any of a side's units may be out of sight: because all are hidden, or because some started so."""
        return self.side_rules[side].hidden or self.has_hidden_formations[side]

    @property
    def seat(self) -> str:
        """The seat that is playing."""
        return self.side_seats[self.now.side][self.now.seat]

    @property
    def first_side(self) -> int:
        """The side that moves first in each turn."""
        named = super().first_side
        if named is not None:
            return named
        return 1 if self.settings.second_side_first else 0

    def is_fixed(self, regiment: Regiment) -> bool:
        """Whether the scenario forbids a unit to move yet."""
        return self.special.fixed.is_fixed(regiment.formation)

    def commands(self, country: str) -> bool:
        """Whether the seat that is playing commands a country."""
        return country in self.countries[self.now.side] and self.country_seats[country] == self.seat

    def day(self, turn: int) -> Day:
        """A turn's row of the weather schedule, which a trigger may have replaced."""
        return on_turn((self.now.new_schedule or self.calendar).days, turn)

    @property
    def good_air(self) -> bool:
        """Whether aircraft can fly this turn."""
        air = self.day(self.turn).air
        if air:
            return air == "good"
        return self.now.weather in ("clear", "overcast") and self.now.darkness != "night"

    @property
    def has_ice(self) -> bool:
        """Whether rivers and marshes are frozen."""
        return self.now.frost and self.settings.winter.ice

    def suffers_from_snow(self, side: int) -> bool:
        return self.now.snow and not self.side_rules[side].winter_trained

    def has_units(self, side: int, to_come: bool = True) -> bool:
        if self.forces[side]:
            return True
        return to_come and any(
            regiment.side == side and regiment.status == "waiting" for regiment in self.regiments.values()
        )

    def allotment(self, country: str) -> Allotment:
        """What a country gets this turn."""
        return on_turn(self.country_rules[country].schedule, self.turn)

    def steps(self, *movement_types: str) -> Steps:
        """The steps open to units of some movement types that go together, as the ground and the bridges are now."""
        return self.terrain.steps(movement_types, self.now.ground, self.bridge_changes)

    def set_bridge(self, hexside: Hexside, whole: bool) -> None:
        self.bridges[hexside] = whole
        self.bridge_changes = frozenset(self.bridges.items())

    def holder(self, cell: int) -> int | None:
        """The side that has a unit or a strongpoint in a hex."""
        if cell in self.stacks:
            return self.stacks[cell][0].side
        return self.forts[cell].side if cell in self.forts else None

    def meets_enemy(self, cell: int, side: int, forts: bool = True) -> bool:
        """Whether an enemy unit that is not out at sea, or perhaps a strongpoint, is next to a hex."""
        for neighbour in self.terrain.beside(cell):
            occupied = neighbour in self.stacks or (forts and neighbour in self.forts)
            if occupied and self.holder(neighbour) != side and self.terrain.land[neighbour]:
                return True
        return False

    def bring_on(self, regiment: Regiment, cell: int) -> None:
        """Put a reinforcement on the map."""
        regiment.status = "active"
        regiment.cell = cell
        insort(self.forces[regiment.side], regiment, key=self._places_in_order.__getitem__)
        self.stacks.put(regiment)
        self._integrity_bonuses.pop(regiment.division, None)
        self.forget_sightings()
        self.changed()

    def relocate(self, regiment: Regiment, cell: int) -> None:
        """Put a unit that is on the map in another cell. The caller says what has `changed`."""
        start = regiment.cell
        self.stacks.remove(regiment)
        regiment.cell = cell
        self.stacks.put(regiment)
        self._integrity_bonuses.pop(regiment.division, None)
        for sightings in self._sightings.values():
            sightings.follow(regiment, start)

    def take_off(self, regiment: Regiment, status: Status = "lost") -> None:
        """Take a unit out of the game."""
        if regiment.status == "active":
            self.stacks.remove(regiment)
            self.forces[regiment.side].remove(regiment)
            self._integrity_bonuses.pop(regiment.division, None)
            self.forget_sightings()
        regiment.status = status
        self.changed()

    def integrity(self, regiment: Regiment) -> int:
        """The percentage that a unit's division adds to its strengths now."""
        division = regiment.division
        if not division:
            return 0
        if division not in self._integrity_bonuses:
            rules = self.divisions[division]
            cells = {member.cell for member in self.division_members[division] if member.status == "active"}
            together = all(self.terrain.distance(*pair) <= rules.radius for pair in combinations(cells, 2))
            self._integrity_bonuses[division] = rules.integrity if together else 0
        bonus = self._integrity_bonuses[division]
        if bonus and regiment.kind.own_integrity is not None:
            return regiment.kind.own_integrity
        return bonus

    def attack(self, regiment: Regiment) -> int:
        """A unit's attack strength, with its division's bonus."""
        return regiment.attack * (100 + self.integrity(regiment)) // 100

    def defence(self, regiment: Regiment, integrity: bool = True) -> int:
        """A unit's defence before isolation halves it, with or without its division's bonus."""
        if regiment.mode == "amphibious":
            return 1
        strength = regiment.defence
        entrenchment = max(strength * regiment.kind.entrenchment // 100, 1) if regiment.entrenched else 0
        bonus = self.integrity(regiment) if integrity else 0
        return strength * (100 + bonus) // 100 + entrenchment
