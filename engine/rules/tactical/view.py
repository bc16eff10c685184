"""What one seat knows of a tactical game."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.model.records import Formation
from engine.play.views import Counter, Facts, Flag, Preview, Report, View
from engine.rules.tactical import command, dispatches, previews, reports
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.describing import face
from engine.rules.tactical.intelligence import Picture
from engine.rules.tactical.planning import Planner
from engine.rules.tactical.troops import Troop


class TacticalView(View):
    """Allies share what they see. An enemy is known while he stands unhidden in a hex that has been seen this turn."""

    def __init__(self, battle: Battle, seat: str | None) -> None:
        self._battle, self.seat = battle, seat
        self.side = side = battle.seat_sides.get(seat or "")
        self.field = battle.field if seat is None else battle.intelligence[side or 0].field
        self.turn, self.last_turn = battle.turn, battle.last_turn
        self.friends = [] if side is None else battle.forces[side]
        self.objectives = {cell: battle.holders[id] == side for id, (cell, _) in battle.objectives.items()}
        """The cell of each objective, and whether this side holds it."""
        self._picture: Picture | None = None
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
        battle = self._battle
        points = battle.scores() if self.seat is None else battle.scores_known_to(self.side)
        return dict(zip(battle.sides, points, strict=True))

    @property
    def lead(self) -> int:
        """By how many points this side is ahead, as far as it knows."""
        first, second = self._battle.scores_known_to(self.side)
        return second - first if self.side else first - second

    @property
    def commanded(self) -> list[Troop]:
        """The units that take this seat's orders."""
        return [troop for troop in self.friends if self._battle.seat_of[troop.formation] == self.seat]

    @property
    def active(self) -> list[Troop]:
        """Those that can be given orders now."""
        battle = self._battle
        return command.in_communication(battle) if battle.waiting and battle.waiting[0].seat == self.seat else []

    @property
    def by_pace(self) -> tuple[list[Troop], list[Troop]]:
        """In the seat's go, the active units that are not resting, fastest first, and those with indirect fire."""
        call = command.roll_call(self._battle)
        return call.by_pace, call.gunners

    def is_active(self, own: Troop) -> bool:
        battle = self._battle
        goes = (self.seat, own.formation), (self.seat, "")
        return bool(battle.waiting) and battle.waiting[0] in goes and own.formation not in battle.reorganising

    @property
    def is_directing_air(self) -> bool:
        battle = self._battle
        return bool(battle.sorties) and battle.seat_of_country[battle.sorties[0].country] == self.seat

    @property
    def picture(self) -> Picture:
        if self._picture is None:
            battle, side = self._battle, self.side
            self._picture = (
                Picture({}, []) if side is None else battle.intelligence[side].picture(battle.forces[1 - side])
            )
        return self._picture

    @property
    def contacts(self) -> list[Troop]:
        return list(self.picture.contacts.values())

    def stack(self, cell: int) -> list[Troop]:
        """The known units in a hex, the top one last."""
        stack = self._battle.stacks.get(cell, [])
        if self.seat is None or not stack or stack[0].side == self.side:
            return stack
        contacts = self.picture.contacts
        return [contacts[enemy.id] for enemy in stack if enemy.id in contacts]

    @property
    def barred(self) -> set[int]:
        """The hexes known to be full or held by the enemy."""
        if self._barred is None:
            self._barred = set(() if self.side is None else self._battle.full[self.side])
            self._barred.update([contact.cell for contact in self.picture.contacts.values()])
        return self._barred

    def is_spotted(self, cell: int) -> bool:
        return self.side is not None and bool(self._battle.intelligence[self.side].spots[cell])

    @property
    def has_spotted_enemy(self) -> bool:
        spots = self._battle.intelligence[self.side or 0].spots
        return any(spots[enemy.cell] for enemy in self.picture.contacts.values())

    def own(self, unit: str) -> Troop | None:
        troop = self._battle.troops.get(unit)
        return troop if troop and self._battle.seat_of[troop.formation] == self.seat else None

    def control(self, own: Troop) -> int:
        return self._battle.ratings[own.formation].control

    def morale(self, own: Troop) -> int:
        return self._battle.morale[own.formation]

    def commander(self, own: Troop) -> tuple[Formation | None, int]:
        return self._battle.standing.of(own.formation)

    def waypoints(self, commander: Formation) -> list[int]:
        return self._battle.standing.waypoints[commander.id]

    def zone(self, own: Troop) -> tuple[Hex, ...]:
        zone = self._battle.scenario.setup_zone(own.formation)
        return zone.hexes if zone else ()

    @property
    def exits(self) -> list[int]:
        return [] if self.side is None else self._battle.exits[self.side]

    def start(self, own: Troop) -> int:
        return self._battle.starts[own.id]

    def worth_of(self, kit: str) -> int:
        return self._battle.kits[kit].value

    @property
    def strongholds(self) -> list[int]:
        """The objectives that the enemy started with, and holds now."""
        battle = self._battle
        if self._strongholds is None:
            self._strongholds = [
                cell
                for id, (cell, _) in battle.objectives.items()
                if battle.first_holders[id] == battle.holders[id] and battle.holders[id] not in (None, self.side)
            ]
        return self._strongholds

    def prize(self, cell: int) -> int:
        """What the objectives in a hex are worth."""
        return sum(value for its, value in self._battle.objectives.values() if its == cell)

    def written_goal(self, own: Troop) -> int | None:
        """A unit whose leader is gone holds."""
        leader = self._battle.troops.get(own.written.leader)
        return leader.cell if leader else next(iter(own.written.cells), None)

    def may_write(self, own: Troop) -> bool:
        battle = self._battle
        return not self.turn or self.is_relayed(own) or battle.changes[own.side] < battle.settings.order_tests.changes

    def is_relayed(self, own: Troop) -> bool:
        return own.id in self._battle.relays

    def adoption(self, own: Troop) -> float:
        """The chance that a unit would adopt a new written order."""
        return dispatches.needs(self._battle, own) / self.field.settings.order_tests.die if self.turn else 1

    def known(self) -> list[Troop]:
        return [troop for cell in sorted(self._battle.stacks) for troop in self.stack(cell)]

    def counters(self) -> list[Counter]:
        battle, counters, acting = self._battle, [], bool(self.turn and self.active)
        numbers = reports.formation_numbers(battle)
        for troop in self.known():
            own, ready = bool(troop.formation), bool(troop.formation) and self.is_active(troop)
            in_touch = ready if acting else troop.formation not in battle.reorganising
            counters.append(
                Counter(
                    troop.id,
                    battle.sides[troop.side],
                    troop.formation or None,
                    battle.grid.hex(troop.cell),
                    face(troop),
                    troop.facing,
                    spent=acting and own and (troop.resting or not troop.points or not ready),
                    country=battle.scenario.country_of(battle.scenario.units[troop.id]),
                    number=numbers.get(troop.formation, ""),
                    lamps=(bool(troop.armed()) and (troop.points > 0 or not self.turn), in_touch, battle.reports(troop))
                    if own
                    else (),
                )
            )
        return counters

    def flags(self) -> list[Flag]:
        battle, grid = self._battle, self.field.grid
        holders = {id: None if side is None else battle.sides[side] for id, side in battle.holders.items()}
        exits = self.exits if self.seat else [*battle.exits[0], *battle.exits[1]]
        return [
            Flag(id, grid.hex(cell), value, holders[id], cell in exits)
            for id, (cell, value) in battle.objectives.items()
        ]

    def in_sight(self) -> Mask | None:
        return None if self.side is None else self._battle.intelligence[self.side].seen.copy()

    def scouted(self) -> Ints | None:
        """A hex counts once if it is seen, and once more if helicopters would be. Cover is searched from beside it."""
        battle = self._battle
        if self.side is None or battle.settings.simple_spotting:
            return None
        known = battle.intelligence[self.side]
        closeness: Ints = known.seen.astype(np.int64) + known.airspace
        beside = {cell for troop in self.friends for cell in (troop.cell, *self.field.terrain.beside(troop.cell))}
        closeness[[cell for cell in beside if self.field.footing(cell).conceals]] += 1
        return closeness

    def smoke(self) -> list[Hex]:
        return [self.field.grid.hex(cell) for cell in sorted(self.field.smoke)]

    def fires(self) -> list[Hex]:
        return [self.field.grid.hex(cell) for cell in sorted(self._battle.fires)]

    def works(self) -> Mapping[Hex, frozenset[str]]:
        return {self.field.grid.hex(cell): there for cell, there in self.field.works.items()}

    def situation(self) -> Facts:
        return reports.situation(self._battle, self)

    def report(self, unit: str) -> Facts:
        troop = next((troop for troop in self.known() if troop.id == unit), None)
        return reports.unit_report(self._battle, self, troop) if troop else []

    def formation_report(self, formation: str) -> Facts:
        return reports.formation_report(self._battle, self, formation)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._battle, self)

    def _friend(self, unit: str) -> Troop | None:
        troop = self._battle.troops.get(unit)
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
