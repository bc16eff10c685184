"""The true state of a game."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.saving import Converted, Each, Part, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.kernel.state import EventFacts, GameState
from engine.play.referee import WITHHELD
from engine.rules.tactical.schema.events import UnitFacts
from engine.rules.tactical.schema.record_fields import Air, Ratings
from engine.rules.tactical.schema.settings import Environment, Settings
from engine.rules.tactical.state.activation import Activation, ActiveUnits
from engine.rules.tactical.state.battlefield import Battlefield, shared_map_cache
from engine.rules.tactical.state.contacts import ContactTracker
from engine.rules.tactical.state.intelligence import SAVED_WORKS, Intelligence
from engine.rules.tactical.state.leadership import Leadership
from engine.rules.tactical.state.minefields import HiddenMines
from engine.rules.tactical.state.sectors import Roster
from engine.rules.tactical.state.setup import TacticalSetup
from engine.rules.tactical.state.units import SAVED_UNITS, TacticalUnit
from engine.rules.tactical.state.weather import weather_in_turn

SIDES = (0, 1)

_FIRES = Converted(list[tuple[int, int]], lambda fires: sorted(fires.items()), lambda rows, _: dict(rows))


class Sortie(NamedTuple):
    """One air strike."""

    country: str
    aircraft: str


class TacticalState(GameState):
    """A tactical game. Neutral units take no part.

    What each side knows of the other is kept up to date change by change. So move, remove and refit units only by the
    methods here, and call `note_change` after turning, revealing or halting one.
    """

    SAVED = (
        "turn",
        "ending",
        "victor",
        "standings",
        Saved("opening", bool),
        Saved("early", bool, "ended_early"),
        Saved("due", dict[str, int | None]),
        Saved("exited", list[int]),
        Saved("starts", dict[str, int]),
        Saved("holders", dict[str, int | None]),
        Saved("lost", list[int]),
        Saved("morale", dict[str, int]),
        Saved("reorganising", list[str]),
        Saved("changes", list[int], "order_changes"),
        Saved("relays", list[str]),
        Saved("departed", dict[str, list[int]]),
        Saved("merged", dict[str, list[int]]),
        Saved(f"{WITHHELD}.lost_unseen", list[int], "lost_unseen"),
        Saved("waiting", list[Activation]),
        Saved("sorties", list[Sortie]),
        Saved("loitering", list[Sortie]),
        Saved("weather", Environment),
        Saved("smoke", list[int], "_smoke_cells"),
        Saved("fires", _FIRES),
        Saved("works", SAVED_WORKS, "field.saved_works"),
        Saved("weather_set", list[str], unless_empty=True),
        Saved("supply", dict[str, int], "_changed_supply", unless_empty=True),
        Saved("mines", Part(), "hidden_mines", unless_empty=True),
        Saved("standing", Part()),
        Saved("triggers", Part()),
        Saved("intelligence", Each(Part())),
        Saved(f"{WITHHELD}.observations", Each(Part()), "_observations"),
        Saved("reserve", SAVED_UNITS),
        Saved("troops", SAVED_UNITS, "_on_map"),
        Saved("stacks", list[list[str]], "_stacking_orders"),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        super().__init__(scenario, dice)
        setup = TacticalSetup(scenario)
        self.unit_types = setup.unit_types
        self.longest_range = max((unit_type.direct_range for unit_type in self.unit_types.values()), default=0)
        self.settings = Settings.model_validate(scenario.settings)
        self.literal_scoring = self.settings.literal_scoring
        self.turn = 0
        self.last_turn = setup.turns()
        self._set_up_ground()
        self._set_up_command()
        self._set_up_scoring(setup)
        self._set_up_units(setup)

    def _set_up_ground(self) -> None:
        weather = weather_in_turn(self.scenario, Environment.model_validate(self.scenario.environment), turn=1)
        map_cache = shared_map_cache(self.board, self.settings, weather)
        self.field = Battlefield(map_cache, weather)
        self.intelligence = [Intelligence(Battlefield(map_cache, weather, self.field.smoke)) for _ in SIDES]
        self._observations = [intelligence.observations for intelligence in self.intelligence]
        self.fires: dict[int, int] = {}
        """The turns for which each burning hex has yet to burn."""
        self.weather_set: list[str] = []
        """The parts of the weather that triggers have set, and that follow the calendar no more."""
        self.hidden_mines = HiddenMines(self.scenario, self.sides)

    def _set_up_command(self) -> None:
        scenario = self.scenario
        self.seat_of_country: dict[str, str] = {}
        for seat in self.seat_sides:
            for country in scenario.seats[seat].countries:
                self.seat_of_country.setdefault(country, seat)
        self.seat_of = {
            id: self.seat_of_country[formation.country]
            for id, formation in scenario.formations.items()
            if scenario.side_of(formation)
        }
        """The seat of each formation that takes part."""
        self.ratings = {id: Ratings.model_validate(formation.data) for id, formation in scenario.formations.items()}
        self.morale = {id: ratings.morale for id, ratings in self.ratings.items()}
        self._changed_supply: dict[str, int] = {}
        self.reorganising: list[str] = []
        self.opening = False
        """Whether the turn has begun, but not yet its orders."""
        self.waiting: list[Activation] = []
        """The activations that are left in this turn. The first is under way."""
        self.active: ActiveUnits | None = None
        """The units of the last activation that was asked about."""
        self.order_changes = [0, 0]
        """How many written orders each side has tried to change this turn."""
        self.relays: list[str] = []
        """The units to which a leader may still pass orders this turn."""
        self.air = {
            id: Air.model_validate(country.data)
            for id, country in scenario.countries.items()
            if id in self.seat_of_country
        }
        self.sorties: list[Sortie] = []
        """The air strikes that are still to be flown this turn."""
        self.loitering: list[Sortie] = []

    def _set_up_scoring(self, setup: TacticalSetup) -> None:
        flags = setup.flags()
        self.objective_values = {flag.id: flag.value for flag in flags}
        self._varying = {id for id, objective in self.scenario.objectives.items() if objective.worth}
        self.objective_cells = {flag.id: self.grid.cell(flag.at) for flag in flags}
        self.objectives_at: dict[int, list[str]] = {}
        for id, cell in self.objective_cells.items():
            self.objectives_at.setdefault(cell, []).append(id)
        self.holders = {flag.id: self.sides.index(flag.holder) if flag.holder else None for flag in flags}
        self.first_holders = dict(self.holders)
        self.exit_objectives = [[self.grid.cell(at) for at in setup.exits(side)] for side in self.sides]
        """The cells of the objectives by which each side can leave for points."""
        self.exited = [0, 0]
        """The value of each side's units that have left by one of them."""
        self.lost = [0, 0]
        """The value that each side has lost."""
        self.lost_unseen = [0, 0]
        """How much of that was lost out of the enemy's sight."""
        self.ended_early = False
        """Whether the players stopped before the end."""

    def _set_up_units(self, setup: TacticalSetup) -> None:
        scenario = self.scenario
        reinforcements = {id for id in scenario.formations if scenario.arriving_with(id)}
        units = []
        for record in scenario.units.values():
            formation = record.formation
            if formation in self.seat_of and (record.at is not None or formation in reinforcements):
                side = self.seat_sides[self.seat_of[formation]]
                cell = self.grid.cell(record.at or Hex(0, 0))
                units.append(TacticalUnit.of(record, self.unit_types, side, cell, self.ratings[formation].supply))
        self.totals = [sum(unit.value for unit in units if unit.side == side) for side in SIDES]
        """The value that each side starts with, reinforcements included."""
        self.usual_values = [self.totals[side] / max(sum(unit.side == side for unit in units), 1) for side in SIDES]
        self.top_speeds = {unit.id: (unit.carrier or unit.unit_type).speed for unit in units}
        self.has_helicopters = any(unit.flying for unit in units)
        self.hidden_formations = setup.hidden_formations()
        for unit in units:
            unit.hidden = unit.formation in self.hidden_formations and not unit.flying
        self.may_have_hidden_units = True
        self.named_units = setup.named_units()
        """The units that must stay themselves, and so never merge."""
        self.named_formations = setup.named_formations()
        """Those that must keep their own pieces, and so never merge with another formation's units."""
        leaders = {id: record.leader for id, record in scenario.units.items() if record.leader}
        self._leadership = Leadership(leaders, self.settings.leaders) if leaders else None
        self.reserve = [unit for unit in units if unit.formation in reinforcements]
        """The units that have yet to arrive."""
        self.due = {id: formation.arrival.turn for id, formation in scenario.formations.items() if formation.arrival}
        """The turn in which each reinforcement arrives, or None while it waits to be released."""
        self.departed: dict[str, list[int]] = {}
        """The pieces and transports of each unit that have left the map alive."""
        self.merged: dict[str, list[int]] = {}
        """Likewise those that it has handed to another unit, less any that it has been handed."""
        self.entered: list[set[int]] = [set(), set()]
        """The cells that each side has entered since the triggers were last looked at."""
        self._set_units(unit for unit in units if unit.formation not in reinforcements)
        self.starts = {unit.id: unit.cell for unit in self.units.values()}
        """The cell in which each unit was set up or arrived."""
        self.restart_tracking()

    def _set_units(self, units: Iterable[TacticalUnit]) -> None:
        self.units = {unit.id: unit for unit in units}
        """The units on the map."""
        self.stacks = Stacks(self.units.values())
        self.forces = [Roster(self.field.map_cache.ruler) for _ in SIDES]
        self.members: dict[str, list[TacticalUnit]] = {id: [] for id in self.seat_of}
        """The units that each formation has on the map. The first is its leader."""
        for unit in self.units.values():
            self.forces[unit.side].append(unit)
            self.members[unit.formation].append(unit)
        if self._leadership:
            self._leadership.update(self.units, self.forces)

    def restart_tracking(self) -> None:
        """Have each side's contacts worked out afresh, after a change to many units or to all that is seen."""
        full: list[list[int]] = [[], []]
        for cell, stack in self.stacks.items():
            if len(stack) >= self.settings.movement.stacking:
                full[stack[0].side].append(cell)
        self.trackers = [
            ContactTracker(self.intelligence[side], self.forces[1 - side], self.stacks, full[side]) for side in SIDES
        ]

    def after_restore(self) -> None:
        self.restart_tracking()
        for formation, supply in self._changed_supply.items():
            self.set_supply(formation, supply)
        for intelligence in self.intelligence:
            known = intelligence.field.works
            intelligence.unseen_works.replace(
                cell for cell, works in self.field.works.items() if known.get(cell) != works
            )

    @property
    def weather(self) -> Environment:
        return self.field.environment

    @weather.setter
    def weather(self, weather: Environment) -> None:
        if weather != self.field.environment:
            self._take_ground(weather)

    def take_board(self) -> None:
        self._take_ground(self.weather)

    def _take_ground(self, weather: Environment) -> None:
        map_cache = shared_map_cache(self.board, self.settings, weather)
        for field in self.battlefields:
            field.set_weather(map_cache, weather)

    @property
    def battlefields(self) -> list[Battlefield]:
        """The true one, and each side's."""
        return [self.field, *(intelligence.field for intelligence in self.intelligence)]

    def set_supply(self, formation: str, supply: int) -> None:
        """Change a formation's supply rating."""
        self._changed_supply[formation] = supply
        self.ratings[formation] = self.ratings[formation].model_copy(update={"supply": supply})

    @property
    def _smoke_cells(self) -> list[int]:
        return sorted(self.field.smoke.cells)

    @_smoke_cells.setter
    def _smoke_cells(self, cells: list[int]) -> None:
        self.field.smoke.replace(cells)

    @property
    def _on_map(self) -> list[TacticalUnit]:
        return list(self.units.values())

    @_on_map.setter
    def _on_map(self, units: list[TacticalUnit]) -> None:
        self._set_units(units)

    @property
    def _stacking_orders(self) -> list[list[str]]:
        """The units of each stack that has several, from the bottom up."""
        return [[unit.id for unit in stack] for _, stack in sorted(self.stacks.items()) if len(stack) > 1]

    @_stacking_orders.setter
    def _stacking_orders(self, stacks: list[list[str]]) -> None:
        for ids in stacks:
            stack = [self.units[id] for id in ids]
            self.stacks[stack[0].cell] = stack

    def note_change(self, unit: TacticalUnit) -> None:
        """Note that a unit has changed in a way that the enemy could see."""
        self.trackers[1 - unit.side].changed_cells.add(unit.cell)

    def _take_from_stack(self, unit: TacticalUnit) -> None:
        if len(self.stacks[unit.cell]) == self.settings.movement.stacking:
            self.trackers[unit.side].note_room(unit.cell)
        self.stacks.remove(unit)
        self.note_change(unit)

    def _add_to_stack(self, unit: TacticalUnit) -> None:
        self.stacks.put(unit)
        if len(self.stacks[unit.cell]) == self.settings.movement.stacking:
            self.trackers[unit.side].note_full(unit.cell)
        self.note_change(unit)
        if self._leadership:
            self._leadership.update(self.units, self.forces)

    def has_room(self, unit: TacticalUnit, cell: int) -> bool:
        """Whether a hex is neither full nor held by a unit's enemy."""
        stack = self.stacks.at(cell)
        return len(stack) < self.settings.movement.stacking and all(other.side == unit.side for other in stack)

    def place(self, unit: TacticalUnit, cell: int) -> None:
        """Put a unit on top of the stack in another hex."""
        self._take_from_stack(unit)
        self.forces[unit.side].move(unit, cell)
        self._add_to_stack(unit)

    def bring_on(self, unit: TacticalUnit, cell: int) -> None:
        """Move a unit from the reserve to the map."""
        self.reserve.remove(unit)
        unit.cell = cell
        self.units[unit.id] = unit
        self.starts[unit.id] = cell
        self.forces[unit.side].append(unit)
        self.members[unit.formation].append(unit)
        self._add_to_stack(unit)

    def remove(self, unit: TacticalUnit) -> None:
        """Take a unit off the map. It keeps its last cell."""
        self._take_from_stack(unit)
        del self.units[unit.id]
        self.forces[unit.side].remove(unit)
        self.members[unit.formation].remove(unit)
        if self.active:
            self.active.remove(unit)
        if self._leadership:
            self._leadership.update(self.units, self.forces)

    def depart(self, unit: TacticalUnit) -> None:
        """Take a unit off the map alive."""
        _, helicopters_gone = self.departed.get(unit.id, [0, 0])
        self.departed[unit.id] = [unit.pieces, unit.carriers + helicopters_gone]
        self.remove(unit)

    def refit(self, unit: TacticalUnit) -> None:
        """Follow up a change to a unit's pieces, its transport or whether it is mounted."""
        unit.refit()
        self.note_change(unit)
        if self.active:
            self.active.reconsider(unit)

    def count_loss(self, unit: TacticalUnit, value: int) -> None:
        """Add the value that a unit has just lost to its side's losses."""
        self.lost[unit.side] += value
        if not self.is_seen(unit):
            self.lost_unseen[unit.side] += value
        self.chronicle.lose(unit, value)

    def formations(self) -> dict[str, list[TacticalUnit]]:
        """The members of each formation that is on the map, in the order of their leaders."""
        return {unit.formation: self.members[unit.formation] for unit in self.units.values()}

    def is_seen(self, unit: TacticalUnit) -> bool:
        """Whether a unit's enemy knows where it is."""
        return self.intelligence[1 - unit.side].knows(unit)

    @cached_property
    def at_start(self) -> dict[str, TacticalUnit]:
        """What each of the scenario's units was made of as the game began."""
        return {id: TacticalUnit.of(record, self.unit_types) for id, record in self.scenario.units.items()}

    def value_departed(self, unit: str) -> int:
        """The value of whatever a unit has that has left the map alive."""
        if unit not in self.departed:
            return 0
        pieces, carriers = self.departed[unit]
        start = self.at_start[unit]
        return pieces * start.unit_type.value + (carriers * start.carrier.value if start.carrier else 0)

    def has_departed(self, unit: str) -> bool:
        """Whether a unit has left the map alive. It is not enough that the helicopters which landed it have."""
        pieces, carriers = self.departed.get(unit, [0, 0])
        carrier = self.at_start[unit].carrier
        return pieces > 0 or (carriers > 0 and not (carrier and carrier.mobility.flying))

    def worth(self, objective: str, side: int) -> int:
        """What an objective is worth to a side in this turn."""
        usual = self.objective_values[objective]
        # The computer asks for the scores at every move, and most objectives never change.
        may_differ = objective in self._varying or objective in self.special.new_worth
        return self.objective_value(objective, side, usual) if may_differ else usual

    def has_units(self, side: int, to_come: bool = True) -> bool:
        return bool(self.forces[side].units) or (to_come and any(unit.side == side for unit in self.reserve))

    def is_wiped_out(self, side: int) -> bool:
        """Whether a side has no units left. One that has left by an exit has survived."""
        return not self.exited[side] and super().is_wiped_out(side)

    def end(self, cause: str, victor: str | None = None) -> None:
        super().end(cause, victor)
        self.waiting = []
        self.sorties = []

    def end_if_destroyed(self) -> None:
        """End the game once a side has no units on the map or to come, even under literal scoring.

        A side that is alone on the field holds every objective, unless the other has left by an exit.
        """
        first, second = self.forces
        if self.ending or (first.units and second.units):
            return
        gone = [side for side in SIDES if not self.has_units(side)]
        if len(gone) == 1 and not self.exited[gone[0]] and not self.exits.has_left(self.sides[gone[0]]):
            self.holders = dict.fromkeys(self.holders, 1 - gone[0])
        if gone:
            self.end(self.why_empty(gone))

    def secret(self, kind: str, facts: EventFacts, side: int, enemy_sees: EventFacts | None = None) -> Event:
        """An event of which a side's enemy learns only what `enemy_sees`, or nothing at all.

        A neutral seat takes no part, so nothing is kept from it.
        """
        # Most events are made here, and going through `by_seat` would take twice as long.
        glimpse = None if enemy_sees is None else dict(enemy_sees)
        return Event(kind, self.turn, dict(facts), dict.fromkeys(self.side_seats[1 - side], glimpse))

    def unit_facts(self, unit: TacticalUnit) -> UnitFacts:
        return UnitFacts(unit=unit.id, at=self.coordinates(unit.cell))

    def local(self, kind: str, facts: UnitFacts, unit: TacticalUnit) -> Event:
        """Something that a unit did or suffered in its hex, which the enemy learns only if he can see it."""
        if self.is_seen(unit):
            return self.public(kind, facts)
        return self.secret(kind, facts, unit.side)
