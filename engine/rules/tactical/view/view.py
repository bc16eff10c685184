"""What one seat knows of a tactical game."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.model.records import Formation
from engine.play.views import Counter, Facts, Flag, MapChanges, Preview, Report, View
from engine.rules.tactical.mechanics import command, written_orders
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.intelligence import KnownEnemies
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view import previews, reports
from engine.rules.tactical.view.unit_text import face


class TacticalView(View):
    """Allies share what they see. An enemy is known while he stands unhidden in a hex that has been seen this turn."""

    def __init__(self, state: TacticalState, seat: str | None) -> None:
        self._state = state
        self.seat = seat
        self.side = side = state.seat_sides.get(seat or "")
        self.field = state.field if seat is None else state.intelligence[side or 0].field
        self.turn = state.turn
        self.last_turn = state.last_turn
        self.friends = [] if side is None else state.forces[side]
        self.objectives = {cell: state.holders[id] == side for id, (cell, _) in state.objectives.items()}
        """The cell of each objective, and whether this side holds it."""
        self._picture: KnownEnemies | None = None
        self._barred: set[int] | None = None
        self._strongholds: list[int] | None = None
        self._planner: Planner | None = None

    @property
    def planner(self) -> Planner:
        if self._planner is None:
            self._planner = Planner(self)
        return self._planner

    def lapse(self) -> None:
        """It and its planner refer to each other. Parting them frees both at once, which is far the cheapest way."""
        self._planner = None

    @cached_property
    def scores(self) -> Mapping[str, int]:  # type: ignore[override]
        state = self._state
        points = state.scores() if self.seat is None else state.scores_known_to(self.side)
        return dict(zip(state.sides, points, strict=True))

    @property
    def lead(self) -> int:
        """By how many points this side is ahead, as far as it knows."""
        first, second = self._state.scores_known_to(self.side)
        return second - first if self.side else first - second

    @property
    def commanded(self) -> list[TacticalUnit]:
        """The units that take this seat's orders."""
        return [unit for unit in self.friends if self._state.seat_of[unit.formation] == self.seat]

    @property
    def active(self) -> list[TacticalUnit]:
        """Those that can be given orders now."""
        state = self._state
        return command.in_communication(state) if state.waiting and state.waiting[0].seat == self.seat else []

    @property
    def by_pace(self) -> tuple[list[TacticalUnit], list[TacticalUnit]]:
        """In the seat's go, the active units that are not resting, fastest first, and those with indirect fire."""
        call = command.roll_call(self._state)
        return call.by_pace, call.gunners

    def is_active(self, own: TacticalUnit) -> bool:
        state = self._state
        goes = (self.seat, own.formation), (self.seat, "")
        return bool(state.waiting) and state.waiting[0] in goes and own.formation not in state.reorganising

    @property
    def is_directing_air(self) -> bool:
        state = self._state
        return bool(state.sorties) and state.seat_of_country[state.sorties[0].country] == self.seat

    @property
    def picture(self) -> KnownEnemies:
        if self._picture is None:
            state = self._state
            side = self.side
            self._picture = (
                KnownEnemies({}, []) if side is None else state.intelligence[side].picture(state.forces[1 - side])
            )
        return self._picture

    @property
    def contacts(self) -> list[TacticalUnit]:
        return list(self.picture.contacts.values())

    def stack(self, cell: int) -> list[TacticalUnit]:
        """The known units in a hex, the top one last."""
        stack = self._state.stacks.get(cell, [])
        if self.seat is None or not stack or stack[0].side == self.side:
            return stack
        contacts = self.picture.contacts
        return [contacts[enemy.id] for enemy in stack if enemy.id in contacts]

    @property
    def barred(self) -> set[int]:
        """The hexes known to be full or held by the enemy."""
        if self._barred is None:
            self._barred = set(() if self.side is None else self._state.full[self.side])
            self._barred.update([contact.cell for contact in self.picture.contacts.values()])
        return self._barred

    def is_spotted(self, cell: int) -> bool:
        return self.side is not None and bool(self._state.intelligence[self.side].spots[cell])

    @property
    def has_spotted_enemy(self) -> bool:
        spots = self._state.intelligence[self.side or 0].spots
        return any(spots[enemy.cell] for enemy in self.picture.contacts.values())

    def own(self, unit: str) -> TacticalUnit | None:
        troop = self._state.units.get(unit)
        return troop if troop and self._state.seat_of[troop.formation] == self.seat else None

    def control(self, own: TacticalUnit) -> int:
        return self._state.ratings[own.formation].control

    def morale(self, own: TacticalUnit) -> int:
        return self._state.morale[own.formation]

    def commander(self, own: TacticalUnit) -> tuple[Formation | None, int]:
        return self._state.standing.of(own.formation)

    def waypoints(self, commander: Formation) -> list[int]:
        return self._state.standing.waypoints[commander.id]

    def zone(self, own: TacticalUnit) -> tuple[Hex, ...]:
        zone = self._state.scenario.setup_zone(own.formation)
        return zone.hexes if zone else ()

    @property
    def exits(self) -> list[int]:
        return [] if self.side is None else self._state.exits[self.side]

    def start(self, own: TacticalUnit) -> int:
        return self._state.starts[own.id]

    def worth_of(self, kit: str) -> int:
        return self._state.kits[kit].value

    @property
    def strongholds(self) -> list[int]:
        """The objectives that the enemy started with, and holds now."""
        state = self._state
        if self._strongholds is None:
            self._strongholds = [
                cell
                for id, (cell, _) in state.objectives.items()
                if state.first_holders[id] == state.holders[id] and state.holders[id] not in (None, self.side)
            ]
        return self._strongholds

    def prize(self, cell: int) -> int:
        """What the objectives in a hex are worth."""
        return sum(value for its, value in self._state.objectives.values() if its == cell)

    def written_goal(self, own: TacticalUnit) -> int | None:
        """A unit whose leader is gone holds."""
        leader = self._state.units.get(own.written.leader)
        return leader.cell if leader else next(iter(own.written.cells), None)

    def may_write(self, own: TacticalUnit) -> bool:
        state = self._state
        return not self.turn or self.is_relayed(own) or state.changes[own.side] < state.settings.order_tests.changes

    def is_relayed(self, own: TacticalUnit) -> bool:
        return own.id in self._state.relays

    def adoption(self, own: TacticalUnit) -> float:
        """The chance that a unit would adopt a new written order."""
        return written_orders.needs(self._state, own) / self.field.settings.order_tests.die if self.turn else 1

    def known(self) -> list[TacticalUnit]:
        return [unit for cell in sorted(self._state.stacks) for unit in self.stack(cell)]

    def counters(self) -> list[Counter]:
        state = self._state
        counters = []
        acting = bool(self.turn and self.active)
        numbers = reports.formation_numbers(state)
        for unit in self.known():
            own = bool(unit.formation)
            ready = bool(unit.formation) and self.is_active(unit)
            in_touch = ready if acting else unit.formation not in state.reorganising
            counters.append(
                Counter(
                    unit.id,
                    state.sides[unit.side],
                    unit.formation or None,
                    state.grid.hex(unit.cell),
                    face(unit),
                    unit.facing,
                    spent=acting and own and (unit.resting or not unit.points or not ready),
                    country=state.scenario.country_of(state.scenario.units[unit.id]),
                    number=numbers.get(unit.formation, ""),
                    lamps=(bool(unit.armed()) and (unit.points > 0 or not self.turn), in_touch, state.reports(unit))
                    if own
                    else (),
                )
            )
        return counters

    def flags(self) -> list[Flag]:
        state = self._state
        grid = self.field.grid
        holders = {id: None if side is None else state.sides[side] for id, side in state.holders.items()}
        exits = self.exits if self.seat else [*state.exits[0], *state.exits[1]]
        return [
            Flag(id, grid.hex(cell), value, holders[id], cell in exits)
            for id, (cell, value) in state.objectives.items()
        ]

    def in_sight(self) -> Mask | None:
        return None if self.side is None else self._state.intelligence[self.side].seen.copy()

    def scouted(self) -> Ints | None:
        """A hex counts once if it is seen, and once more if helicopters would be. Cover is searched from beside it."""
        state = self._state
        if self.side is None or state.settings.simple_spotting:
            return None
        known = state.intelligence[self.side]
        closeness: Ints = known.seen.astype(np.int64) + known.airspace
        beside = {cell for unit in self.friends for cell in (unit.cell, *self.field.terrain.beside(unit.cell))}
        closeness[[cell for cell in beside if self.field.footing(cell).conceals]] += 1
        return closeness

    def map_changes(self) -> MapChanges:
        hex_of = self.field.grid.hex
        return MapChanges(
            smoke=[hex_of(cell) for cell in sorted(self.field.smoke)],
            fires=[hex_of(cell) for cell in sorted(self._state.fires)],
            works={hex_of(cell): works for cell, works in self.field.works.items()},
        )

    def situation(self) -> Facts:
        return reports.situation(self._state, self)

    def report(self, unit: str) -> Facts:
        troop = next((troop for troop in self.known() if troop.id == unit), None)
        return reports.unit_report(self._state, self, troop) if troop else []

    def formation_report(self, formation: str) -> Facts:
        whole = reports.formation_report(self._state, self, formation)
        return [(heading, text) for heading, text in whole if heading not in ("Place", "Value")]

    def reports(self) -> list[Report]:
        return reports.all_reports(self._state, self)

    def _friend(self, unit: str) -> TacticalUnit | None:
        troop = self._state.units.get(unit)
        return troop if troop and (self.seat is None or troop.side == self.side) else None

    def field_of_view(self, unit: str) -> Ints | None:
        return self.field.in_view(troop) if (troop := self._friend(unit)) else None

    def route(self, unit: str) -> tuple[Hex, ...]:
        troop = self._friend(unit)
        goal = self.written_goal(troop) if troop else None
        return tuple(map(self.field.grid.hex, troop.written.cells or (goal,))) if troop and goal is not None else ()

    def reach(self, unit: str) -> list[Hex]:
        troop = self.own(unit)
        if troop is None or not self.is_active(troop):
            return []
        if not self.turn:
            return [at for at in self.zone(troop) if previews.placing(self, troop, at)]
        return [self.field.grid.hex(cell) for cell in self.planner.reach(troop) if cell != troop.cell]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        if at not in self.field.grid:
            return []
        if self.is_directing_air:
            return previews.strike(self, at)
        troop = self.own(unit)
        return previews.previews(self, troop, at) if troop and self.is_active(troop) else []

    def aim(self, unit: str, at: Hex) -> str:
        troop = self.own(unit)
        return previews.aim(self, troop, at) if troop and self.turn and at in self.field.grid else ""
