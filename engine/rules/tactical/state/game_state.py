"""The true state of a game."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play.dice import Dice
from engine.play.endings import nothing_left
from engine.play.events import Event
from engine.play.kernel.saving import Converted, Each, Part, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.kernel.state import EventFacts, GameState
from engine.play.referee import WITHHELD
from engine.rules.tactical.design.staff import TacticalStaff
from engine.rules.tactical.schema.record_fields import Air, Ratings
from engine.rules.tactical.schema.settings import Environment, Settings
from engine.rules.tactical.state.battlefield import Battlefield, shared_map_cache
from engine.rules.tactical.state.intelligence import SAVED_WORKS, Intelligence
from engine.rules.tactical.state.units import SAVED_UNITS, TacticalUnit


class Activation(NamedTuple):
    """A seat's chance to give orders: to one formation under advanced command, and otherwise to all."""

    seat: str
    formation: str = ""


class Sortie(NamedTuple):
    country: str
    aircraft: str


class RollCall(NamedTuple):
    """The units that can be given orders at some moment."""

    moment: tuple[object, ...]
    units: list[TacticalUnit]
    by_pace: list[TacticalUnit]
    """Those that are not resting, with those that started with the fastest equipment first."""
    gunners: list[TacticalUnit]
    """Those of them that have indirect fire, mounted or not."""


class TacticalState(GameState):
    """A tactical game. Neutral units take no part."""

    SAVED = (
        "turn",
        "ending",
        "victor",
        "standings",
        Saved("opening", bool),
        Saved("early", bool),
        Saved("due", dict[str, int | None]),
        Saved("exited", list[int]),
        Saved("starts", dict[str, int]),
        Saved("holders", dict[str, int | None]),
        Saved("lost", list[int]),
        Saved("morale", dict[str, int]),
        Saved("reorganising", list[str]),
        Saved("changes", list[int]),
        Saved("relays", list[str]),
        Saved("departed", dict[str, list[int]]),
        Saved("merged", dict[str, list[int]]),
        Saved(f"{WITHHELD}.lost_unseen", list[int], "lost_unseen"),
        Saved("waiting", list[Activation]),
        Saved("sorties", list[Sortie]),
        Saved("loitering", list[Sortie]),
        Saved("weather", Environment),
        Saved("smoke", list[int], "_smoke_cells"),
        Saved(
            "fires", Converted(list[tuple[int, int]], lambda fires: sorted(fires.items()), lambda rows, _: dict(rows))
        ),
        Saved("works", SAVED_WORKS, "field.works"),
        Saved("standing", Part()),
        Saved("triggers", Part()),
        Saved("intelligence", Each(Part())),
        Saved("reserve", SAVED_UNITS),
        Saved("troops", SAVED_UNITS, "_on_map"),
        Saved("stacks", list[list[str]], "_stacking_orders"),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        super().__init__(scenario, dice)
        staff = TacticalStaff(scenario)
        self.kits = staff.kits
        self.settings = Settings.model_validate(scenario.settings)
        self.literal_scoring = self.settings.literal_scoring
        weather = Environment.model_validate(scenario.environment)
        map_cache = shared_map_cache(scenario.board, self.settings, weather)
        self.field = Battlefield(map_cache, weather)
        self.intelligence = [Intelligence(Battlefield(map_cache, weather, self.field.smoke)) for _ in range(2)]
        self._audiences = [
            {seat for seat in scenario.seats if seat not in enemies} for enemies in self.side_seats[::-1]
        ]
        self.seat_of_country = {
            country: id for id in reversed(self.seat_sides) for country in scenario.seats[id].countries
        }
        self.seat_of = {
            id: self.seat_of_country[formation.country]
            for id, formation in scenario.formations.items()
            if scenario.side_of(formation)
        }
        self.ratings = {id: Ratings.model_validate(formation.data) for id, formation in scenario.formations.items()}
        self.air = {
            id: Air.model_validate(scenario.countries[id].data)
            for id in scenario.countries
            if id in self.seat_of_country
        }
        self.last_turn = staff.turns()
        flags = staff.flags()
        self.objectives = {flag.id: (self.grid.cell(flag.at), flag.value) for flag in flags}
        self.objective_cells = {cell for cell, _ in self.objectives.values()}
        self.exits = [[self.grid.cell(at) for at in staff.exits(side)] for side in self.sides]

        self.turn = 0
        self.opening = False
        """Whether the turn has begun, but not yet its orders."""
        self.waiting: list[Activation] = []
        """The goes that are left in this turn. The first is being taken."""
        self.sorties: list[Sortie] = []
        """The air strikes that are still to be flown this turn."""
        self.loitering: list[Sortie] = []
        self.early = False
        """Whether the players stopped before the end."""
        self.due = {id: formation.arrival.turn for id, formation in scenario.formations.items() if formation.arrival}
        """The turn in which each reinforcement arrives, or None while it waits to be released."""
        self.exited = [0, 0]
        """The value of each side's units that have left by an exit."""
        self.departed: dict[str, list[int]] = {}
        """The pieces and transports of each unit that have left the map alive."""
        self.merged: dict[str, list[int]] = {}
        """Likewise those that it has handed to another unit, less any that it has been handed."""
        self.entered: list[set[int]] = [set(), set()]
        """The cells that each side has entered since the triggers were last looked at."""
        self.holders = {flag.id: self.sides.index(flag.holder) if flag.holder else None for flag in flags}
        self.first_holders = dict(self.holders)
        self.lost = [0, 0]
        self.lost_unseen = [0, 0]
        """How much of that was lost out of the enemy's sight."""
        self.morale = {id: ratings.morale for id, ratings in self.ratings.items()}
        self.reorganising: list[str] = []
        self.changes = [0, 0]
        """How many written orders each side has tried to change this turn."""
        self.relays: list[str] = []
        """The units to which a leader may still pass orders this turn."""
        self.fires: dict[int, int] = {}
        """The turns for which each burning hex has yet to burn."""
        self.units: dict[str, TacticalUnit] = {}
        self.forces: list[list[TacticalUnit]] = []
        self.stacks = Stacks[TacticalUnit]()
        self.full: tuple[set[int], set[int]] = set(), set()
        """For each side, the cells that have no room for more of its units."""
        later = {id for id in scenario.formations if scenario.arriving_with(id)}
        units = [
            TacticalUnit.of(
                unit,
                self.kits,
                self.seat_sides[self.seat_of[unit.formation]],
                self.grid.cell(unit.at or Hex(0, 0)),
                self.ratings[unit.formation].supply,
            )
            for unit in scenario.units.values()
            if unit.formation in self.seat_of and (unit.at is not None or unit.formation in later)
        ]
        self.reserve = [troop for troop in units if troop.formation in later]
        """The units that have yet to arrive."""
        self._muster(troop for troop in units if troop.formation not in later)
        self.totals = [sum(troop.value for troop in units if troop.side == side) for side in (0, 1)]
        self.starts = {troop.id: troop.cell for troop in self.units.values()}
        self.longest_range = max((kit.direct_range for kit in self.kits.values()), default=0)
        self.roll_call = RollCall((), [], [], [])
        self.paces = {troop.id: (troop.carrier or troop.kit).speed for troop in units}
        self.ambushes = True
        """False once no unit can be hidden."""
        self._has_helicopters = any(troop.flying for troop in units)

    @property
    def weather(self) -> Environment:
        return self.field.environment

    @weather.setter
    def weather(self, weather: Environment) -> None:
        if weather != self.field.environment:
            map_cache = shared_map_cache(self.scenario.board, self.settings, weather)
            self.field.set_weather(map_cache, weather)
            for side in self.intelligence:
                side.field.set_weather(map_cache, weather)

    def _muster(self, units: Iterable[TacticalUnit]) -> None:
        self.units = {unit.id: unit for unit in units}
        self.forces = [[unit for unit in self.units.values() if unit.side == side] for side in (0, 1)]
        self.stacks = Stacks()
        self.full = set(), set()
        for unit in self.units.values():
            self._land(unit)

    @property
    def _smoke_cells(self) -> list[int]:
        return sorted(self.field.smoke)

    @_smoke_cells.setter
    def _smoke_cells(self, cells: list[int]) -> None:
        # Each side's battlefield has this same set.
        self.field.smoke.update(cells)

    @property
    def _on_map(self) -> list[TacticalUnit]:
        return list(self.units.values())

    @_on_map.setter
    def _on_map(self, units: list[TacticalUnit]) -> None:
        self._muster(units)

    @property
    def _stacking_orders(self) -> list[list[str]]:
        """The units of each stack that has several, from the bottom up."""
        return [[unit.id for unit in stack] for _, stack in sorted(self.stacks.items()) if len(stack) > 1]

    @_stacking_orders.setter
    def _stacking_orders(self, stacks: list[list[str]]) -> None:
        for ids in stacks:
            self.stacks[self.units[ids[0]].cell] = [self.units[id] for id in ids]

    def _lift(self, unit: TacticalUnit) -> None:
        self.stacks.remove(unit)
        if len(self.stacks.at(unit.cell)) < self.settings.movement.stacking:
            self.full[unit.side].discard(unit.cell)

    def _land(self, unit: TacticalUnit) -> None:
        self.stacks.put(unit)
        if len(self.stacks[unit.cell]) >= self.settings.movement.stacking:
            self.full[unit.side].add(unit.cell)

    def place(self, unit: TacticalUnit, cell: int) -> None:
        """Put a unit on top of the stack in another hex."""
        self._lift(unit)
        unit.cell = cell
        self._land(unit)

    def bring_on(self, unit: TacticalUnit, cell: int) -> None:
        self.reserve.remove(unit)
        self.units[unit.id] = unit
        unit.cell = cell
        self.starts[unit.id] = cell
        self.forces[unit.side].append(unit)
        self._land(unit)

    def remove(self, unit: TacticalUnit) -> None:
        self._lift(unit)
        self.forces[unit.side].remove(unit)
        del self.units[unit.id]

    def charge(self, unit: TacticalUnit, value: int) -> None:
        """Count what a unit has lost."""
        self.lost[unit.side] += value
        if not self.is_seen(unit):
            self.lost_unseen[unit.side] += value
        self.chronicle.lose(unit, value)

    def depart(self, unit: TacticalUnit) -> None:
        """Take a unit off the map alive."""
        self.departed[unit.id] = [unit.pieces, unit.carriers + self.departed.get(unit.id, [0, 0])[1]]
        self.remove(unit)

    def formations(self) -> dict[str, list[TacticalUnit]]:
        """The units of each formation that is on the map. The first of each is its leader."""
        members: dict[str, list[TacticalUnit]] = {}
        for unit in self.units.values():
            members.setdefault(unit.formation, []).append(unit)
        return members

    def reports(self, unit: TacticalUnit) -> bool:
        """Whether what a unit sees becomes spotted."""
        rules = self.settings.seeing
        bonus = 0 if unit.moved else rules.halted_bonus + unit.static * rules.static_bonus
        return self.ratings[unit.formation].control + bonus >= rules.reporting

    def look(self, unit: TacticalUnit) -> None:
        """Add a unit's view to what its side has seen this turn and, if it reports, to what is spotted."""
        known = self.intelligence[unit.side]
        field = self.field
        reports = self.reports(unit)
        if (glance := (unit.cell, field.view_radius(unit), unit.vision, unit.flying, reports)) in known.glances:
            return
        known.glances.add(glance)
        known.seen[cells := field.in_view(unit)] = True
        if reports:
            known.spotted[cells] = True
        if self._has_helicopters:
            known.airspace[field.in_view(unit, at_aircraft=True)] = True
        if field.works:
            known.learn_works(field.works)

    def is_seen(self, unit: TacticalUnit) -> bool:
        """By its enemy."""
        return self.intelligence[1 - unit.side].knows(unit)

    def has_units(self, side: int, to_come: bool = True) -> bool:
        return bool(self.forces[side]) or (to_come and any(unit.side == side for unit in self.reserve))

    def is_wiped_out(self, side: int) -> bool:
        """A side that has left by an exit has survived."""
        return not self.exited[side] and super().is_wiped_out(side)

    def end(self, cause: str, victor: str | None = None) -> None:
        super().end(cause, victor)
        self.waiting = []
        self.sorties = []

    def end_if_destroyed(self) -> None:
        """A side that is alone on the field holds every objective, unless the other has left by an exit.

        The game ends even under literal scoring. Reinforcements that have yet to arrive keep a side in it.
        """
        if self.ending or all(self.forces):
            return
        gone = [side for side in (0, 1) if not self.has_units(side)]
        if len(gone) == 1 and not self.exited[gone[0]]:
            self.holders = dict.fromkeys(self.holders, 1 - gone[0])
        if gone:
            self.end(nothing_left([self.scenario.sides[self.sides[side]].title for side in gone]))

    def sources(self, side: int, only_seen: bool = False) -> dict[str, int]:
        """A side's points, perhaps for only the kills that it saw. Kills are scaled so that the weaker earns more."""
        killed = self.lost[1 - side] - (self.lost_unseen[1 - side] if only_seen else 0)
        return {
            "Kills": half_up(killed * self.totals[1 - side] / self.totals[side]),
            "Objectives": sum(value for id, (_, value) in self.objectives.items() if self.holders[id] == side),
            "Exits": half_up(self.exited[side] * self.settings.edges.exit_share / 100),
            "Awards": self.triggers.awards[self.sides[side]],
        }

    def scores(self) -> list[int]:
        return [sum(self.sources(side).values()) for side in (0, 1)]

    def scores_known_to(self, viewer: int | None) -> list[int]:
        """Until the game is over, a side cannot count the kills that it did not see. With None, neither's count."""
        if self.ending:
            return self.scores()
        return [sum(self.sources(side, only_seen=viewer in (None, side)).values()) for side in (0, 1)]

    def audience(self, side: int) -> Collection[str]:
        """A neutral seat takes no part, so nothing is kept from it."""
        return self._audiences[side]

    def local(self, kind: str, facts: EventFacts, unit: TacticalUnit) -> Event:
        """Something that a unit did or suffered in its hex, which the enemy learns only if he can see it."""
        whole = {"unit": unit.id, "at": self.coordinates(unit.cell), **facts}
        if self.is_seen(unit):
            return self.public(kind, whole)
        return self.private(kind, whole, to=self.audience(unit.side))
