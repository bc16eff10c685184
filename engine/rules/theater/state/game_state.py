"""The whole state of a game. Sides are 0 and 1, in the scenario's order."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.fields import read_or_default
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.ownership import SAVED_OWNERS, Ownership
from engine.play.kernel.saving import Converted, Each, Part, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.kernel.state import EventFacts, GameState
from engine.rules.theater.schema.orders import Special
from engine.rules.theater.schema.overseas import Campaign, Convoy
from engine.rules.theater.schema.record_fields import COUNTRY, Alliance, Calendar, Corps, Nation
from engine.rules.theater.schema.settings import STANDARD_POSTURES, Settings
from engine.rules.theater.schema.winter import STANDARD_GOINGS, Ground
from engine.rules.theater.state import setup
from engine.rules.theater.state.clock import Clock, Time
from engine.rules.theater.state.setup import Objective, read_table
from engine.rules.theater.state.terrain import Terrain, packed
from engine.rules.theater.state.turn_state import Headline, Territory, TurnState
from engine.rules.theater.state.units import NEUTRAL, SIDES, Division, Status, Wing

_HEADLINES_KEPT = 20
_ID_SET = Converted(list[str], sorted, lambda ids, _: set(ids))


class TheaterState(GameState):
    """A theater game. It can be made from an unfinished scenario that has two sides."""

    SAVED = (
        Saved("now", Part()),
        Saved("now.turn", attribute="turn"),
        Saved("now.ending", attribute="ending"),
        Saved("now.victor", attribute="victor"),
        Saved("now.standings", attribute="standings"),
        Saved("now.spotted", Each(_ID_SET), "spotted"),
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
        self._calendar = read_or_default(Calendar, scenario.environment)
        self._clock = Clock(scenario, self._calendar)
        self.terrain = Terrain.of(scenario.board, settings)
        self.last_turn = setup.last_turn(scenario, settings)
        self.postures = STANDARD_POSTURES | settings.postures
        self.alliances = list(read_table(scenario, "sides", Alliance).values())
        self.nations = read_table(scenario, "countries", Nation)
        self.corps = read_table(scenario, "formations", Corps)
        self.campaigns = read_table(scenario, "campaigns", Campaign)
        self.convoys = read_table(scenario, "convoys", Convoy)
        divisions = list(setup.divisions(scenario, self.corps, settings.combat.light))
        self.divisions = {division.id: division for division in divisions}
        setup.hide(scenario, self.terrain, divisions)
        self.hiders = [division for division in divisions if division.starts_hidden]
        """The units that started hidden."""
        self.led_units = [division for division in divisions if division.leader]
        """Those that have a named leader or ace."""
        self.minefields = setup.minefields(scenario)
        self.starting_sub_units = dict.fromkeys(scenario.countries, 0)
        """How many sub-units each country started with."""
        for division in divisions:
            self.starting_sub_units[division.country] += len(division.living)
        self.wings = {wing.id: wing for wing in setup.wings(scenario)}
        self.ownership = Ownership(setup.first_owners(scenario, self.terrain, divisions))
        self.owners = self.ownership.current
        self.supply_nets = np.zeros((len(SIDES), self.grid.size), bool)
        """For each side, the cells that its supply reaches."""
        self.cities = list(setup.cities(scenario, self.owners))
        self.sources = list(setup.sources(scenario, self.owners))
        self.crossings = tuple(setup.crossings(scenario, self.terrain))
        self.objectives = {objective.id: objective for objective in setup.objectives(scenario)}
        self._schedule_convoy_arrivals()
        self.now = TurnState(
            stockpiles=[min(alliance.stockpile, settings.logistics.most) for alliance in self.alliances],
            teams=[alliance.teams for alliance in self.alliances],
            missiles=[alliance.missiles for alliance in self.alliances],
            campaigns={id: campaign.state for id, campaign in self.campaigns.items()},
            alignments={id: setup.side_number(scenario, country.side) for id, country in scenario.countries.items()},
            morale={id: float(nation.morale) for id, nation in self.nations.items()},
            homeland=[self.territory(side) for side in SIDES],
        )
        self.spotted: list[set[str]] = [set(), set()]
        """The enemy units that each side has spotted."""
        self.entered: list[set[int]] = [set(), set()]
        """The cells that each side has moved through since the triggers were last looked at."""
        self._index()
        self.take_conditions()

    def _schedule_convoy_arrivals(self) -> None:
        """Have a reinforcement that comes by convoy roll for its delay, and choose its entry, by the convoy's turn."""
        uncertain = self.special.arrivals.uncertain
        for id, arrival in uncertain.items():
            if convoy := self.convoys.get(self.corps[id].convoy or ""):
                uncertain[id] = arrival.but(turn=convoy.turn)

    def after_restore(self) -> None:
        self._index()
        self.take_conditions()

    def take_board(self) -> None:
        # This one is not shared, since other games have the map as it was drawn.
        self.terrain = Terrain(self.board, self.settings, self.scenario.board)
        self.take_conditions()

    def take_conditions(self) -> None:
        """Work out what the environment and the frost do. Call it when either changes."""
        self.environment = Calendar.model_validate(self._calendar.model_dump() | self.now.conditions)
        self.ground = self._ground()
        self.going = (STANDARD_GOINGS | self.settings.winter.goings)[self.ground]
        self.entry_costs = self.terrain.costs_over(self.going)
        self.rivers: Mask = np.zeros(self.grid.size, bool) if self.going.ice else self.terrain.river
        """The river hexes, unless they are frozen."""

    def _ground(self) -> Ground:
        chosen = self.environment.ground
        if chosen is not None and chosen != "follows_the_weather":
            return chosen
        if self.now.frost >= self.settings.winter.freezes_at:
            return "snow" if self.now.snow else "frozen"
        return "mud" if self.now.snow else "firm"

    def _index(self) -> None:
        places = {id: place for place, id in enumerate(self.divisions)}
        active = [division for division in self.divisions.values() if division.status == "active"]
        self.stacks = Stacks(active, lambda division: places[division.id])
        self.index_sides()

    def index_sides(self) -> None:
        """Note which units are each side's, and which ground is neutral. Call it when either changes."""
        self._armies: dict[int, list[Division]] = {side: [] for side in (*SIDES, NEUTRAL)}
        for division in self.divisions.values():
            self._armies[division.side].append(division)
        self.starting_values = [self._value_left(side) + self.now.value_lost[side] for side in SIDES]
        """What each side's units were worth before any losses, in twentieths of a point."""
        self.neutral_ground: Mask = self.terrain.land & (self.owners == NEUTRAL)
        self._packed_neutral_ground = packed(self.neutral_ground)

    def _value_left(self, side: int) -> int:
        return sum(division.exact_value for division in self.army(side))

    @property
    def _supply_exceptions(self) -> tuple[list[int], ...]:
        """For each side, the cells where its supply net differs from its ground. These few are all that is stored."""
        return tuple(np.flatnonzero((self.owners == side) != self.supply_nets[side]).tolist() for side in SIDES)

    @_supply_exceptions.setter
    def _supply_exceptions(self, exceptions: tuple[list[int], ...]) -> None:
        for side, cells in enumerate(exceptions):
            self.supply_nets[side] = self.owners == side
            self.supply_nets[side, cells] ^= True

    @property
    def seat(self) -> str:
        """The seat that is giving orders."""
        return self.side_seats[self.now.side][self.now.seat]

    @property
    def opening_side(self) -> int:
        """The side that gives its orders first in each turn."""
        if self.first_side is not None:
            return self.first_side
        return 1 if self.settings.second_side_first else 0

    def side_id(self, side: int) -> str | None:
        """The scenario's id for a side, or None for `NEUTRAL`."""
        return None if side == NEUTRAL else self.sides[side]

    def commands(self, country: str) -> bool:
        """Whether the seat that is giving orders commands a country. A neutral that joins goes to its side's first."""
        if self.now.alignments[country] != self.now.side:
            return False
        seats = self.side_seats[self.now.side]
        commander = self.scenario.seat_of(country)
        if commander not in seats:
            commander = seats[0]
        return commander == self.seat

    def army(self, side: int) -> Sequence[Division]:
        """All of a side's units, whatever their status, in the order of battle."""
        return self._armies[side]

    def forces(self, side: int) -> list[Division]:
        """A side's units on the map, in the order of battle."""
        return [division for division in self._armies[side] if division.status == "active"]

    def reserve(self, side: int) -> list[Division]:
        """The units in a side's theater reserve."""
        return [division for division in self._armies[side] if division.status == "reserve"]

    def has_units(self, side: int, to_come: bool = True) -> bool:
        """Whether a side has any on the map or, if those `to_come` count, in its reserve or yet to arrive."""
        statuses = ("active", "reserve", "waiting") if to_come else ("active",)
        return any(division.status in statuses for division in self._armies[side])

    def air_force(self, side: int) -> list[Wing]:
        return [wing for wing in self.wings.values() if wing.side == side]

    def special_order(self, side: int) -> Special:
        """A side's special operations for this turn. The order is empty if it has given none."""
        return Special.model_validate(self.now.special[side])

    def members(self, side: int) -> list[str]:
        """A side's countries, with any that have made peace."""
        return [country for country, alignment in self.now.alignments.items() if alignment == side]

    def territory(self, side: int) -> Territory:
        """How many hexes a side owns."""
        owned = self.owners == side
        urban = int(np.count_nonzero(owned & self.terrain.urban))
        return Territory(int(np.count_nonzero(owned)) - urban, urban)

    @contextmanager
    def territory_unearned(self) -> Iterator[None]:
        """While this lasts, any change in a side's hexes is one in its homeland too, and so leaves its morale alone."""
        earlier = [self.territory(side) for side in SIDES]
        yield
        for side, before in enumerate(earlier):
            after = self.territory(side)
            homeland = self.now.homeland[side]
            self.now.homeland[side] = Territory(
                homeland.rural + after.rural - before.rural, homeland.urban + after.urban - before.urban
            )

    def holder(self, objective: Objective) -> int:
        """The side that holds an objective, or `NEUTRAL`."""
        return self.now.captures.get(objective.id, objective.first_holder)

    def worth(self, objective: Objective, side: int) -> int:
        """What an objective is worth to a side in this turn."""
        return self.objective_value(objective.id, side, objective.value)

    def is_fixed(self, division: Division) -> bool:
        """Whether the scenario does not yet let a unit move."""
        return self.special.fixed.is_fixed(division.formation)

    def neutral_land(self, country: str) -> Mask:
        """The cells that are still neutral, among those of a country and those that its units stand in."""
        land = self.scenario.painted_with(COUNTRY, country)
        for division in self.forces(self.now.alignments[country]):
            if division.country == country:
                land[division.cell] = True
        return land & self.neutral_ground

    def mps_to(self, goal: int) -> Ints:
        """Roughly every cell's MPs to a goal, unopposed, by any routes and around neutral countries."""
        return self.terrain.mps_to(goal, self._packed_neutral_ground, self.crossings)

    def time(self, turn: int) -> Time:
        return self._clock.time(turn)

    @property
    def is_night(self) -> bool:
        """Whether this turn is fought in the dark, as a PM turn is unless a date or the designer says otherwise."""
        light = self.environment.light
        return light == "night" if light else self.time(self.turn).is_dark

    def is_barred(self, division: Division, cell: int) -> bool:
        """Whether a cell lies in an invaded country that has not yet asked a unit's country for help."""
        for country in self.now.unaided:
            is_ally = self.now.alignments[country] == division.side and division.country != country
            if is_ally and self.scenario.painted_with(COUNTRY, country)[cell]:
                return True
        return False

    def occupier(self, cell: int) -> int | None:
        """The side whose units stand in a cell, or None if it is empty."""
        stack = self.stacks.get(cell)
        return stack[0].side if stack else None

    def has_room(self, cell: int) -> bool:
        return len(self.stacks.at(cell)) < self.settings.movement.stacking

    def may_stop_in(self, division: Division, cell: int) -> bool:
        """Whether a unit could retreat into a cell, or arrive there: it is friendly, open to it and not full."""
        is_friendly = self.owners[cell] == division.side and self.terrain.land[cell]
        return bool(is_friendly) and self.has_room(cell) and not self.is_barred(division, cell)

    def put(self, division: Division, cell: int) -> None:
        """Move a unit, or bring it on. The hex becomes its side's, with any objective there.

        A hidden reinforcement stays hidden as it arrives.
        """
        if division.status != "waiting":
            division.reveal()
        self.unstack(division)
        division.status = "active"
        division.cell = cell
        division.settled = False
        self.stacks.put(division)
        self.owners[cell] = division.side
        self.entered[division.side].add(cell)
        for objective in self.objectives.values():
            if objective.cell == cell:
                self.now.captures[objective.id] = division.side

    def remove(self, division: Division, status: Status) -> None:
        """Take a unit out of play, wherever it is."""
        self.unstack(division)
        division.status = status
        division.plot = ()

    def unstack(self, division: Division) -> None:
        """Take a unit from its hex, if it is on the map. The caller says what becomes of it."""
        if division.status == "active":
            self.stacks.remove(division)

    def follow_waypoints(self, division: Division, cells: list[int]) -> None:
        """Tick off any waypoints that a unit has passed. Headquarters and artillery do not count."""
        if not division.kind.supports:
            self.standing.pass_by(division.formation, cells, self.terrain)

    def headline(self, kind: str, facts: EventFacts) -> Event:
        """A public event that is also kept for the news report."""
        news = [*self.now.news, Headline(self.turn, kind, dict(facts))]
        self.now.news = news[-_HEADLINES_KEPT:]
        return self.public(kind, facts)
