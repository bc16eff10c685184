"""What one seat knows of a tactical game."""

from functools import cached_property

from engine.grid.hexes import Hex, Mask
from engine.model.records import Formation
from engine.model.words import counted, titled
from engine.play.views import Counter, Facts, Flag, Preview, View
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.planning import Planner
from engine.rules.tactical.previews import previews
from engine.rules.tactical.troops import FULL_LOAD, Troop


class TacticalView(View):
    """Allies share what they see. An enemy is known while he stands in a hex that has been seen this turn."""

    def __init__(self, battle: Battle, seat: str | None) -> None:
        self._battle, self._seat = battle, seat
        self.side = battle.seats.get(seat or "")
        self.field = battle.field
        self.turn, self.last_turn = battle.turn, battle.last_turn
        self.scores = dict(zip(battle.sides, battle.scores(), strict=True))

    @cached_property
    def commanded(self) -> list[Troop]:
        """The units that take this seat's orders."""
        battle = self._battle
        friends = [] if self.side is None else battle.forces[self.side]
        return [troop for troop in friends if battle.seat_of[troop.formation] == self._seat]

    @cached_property
    def contacts(self) -> list[Troop]:
        if self.side is None:
            return []
        seen = self._battle.seen[self.side]
        return [enemy.as_contact() for enemy in self._battle.forces[1 - self.side] if seen[enemy.cell]]

    def stack(self, cell: int) -> list[Troop]:
        """The known units in a hex, the top one last."""
        stack = self._battle.stacks.get(cell, [])
        if self._seat is None or not stack or stack[0].side == self.side:
            return stack
        visible = self.side is not None and self._battle.seen[self.side][cell]
        return [enemy.as_contact() for enemy in stack] if visible else []

    @cached_property
    def barred(self) -> set[int]:
        """The hexes known to be full or held by the enemy."""
        room = self.field.settings.movement.stacking
        full = {
            cell for cell, stack in self._battle.stacks.items() if len(stack) >= room and stack[0].side == self.side
        }
        return full | {contact.cell for contact in self.contacts}

    def is_spotted(self, cell: int) -> bool:
        return self.side is not None and bool(self._battle.spotted[self.side][cell])

    def own(self, unit: str) -> Troop | None:
        troop = self._battle.troops.get(unit)
        return troop if troop and self._battle.seat_of[troop.formation] == self._seat else None

    def control(self, own: Troop) -> int:
        return self._battle.ratings[own.formation].control

    def commander(self, own: Troop) -> tuple[Formation | None, int]:
        """The formation whose orders a unit follows, and how many of its waypoints it has reached."""
        commander = self._battle.commanders[own.formation]
        return commander, self._battle.legs.get(commander.id, 0) if commander else 0

    def zone(self, own: Troop) -> tuple[Hex, ...]:
        zone = self._battle.scenario.setup_zone(own.formation)
        return zone.hexes if zone else ()

    @property
    def exits(self) -> list[int]:
        return [] if self.side is None else self._battle.exits[self.side]

    def start(self, own: Troop) -> int:
        return self._battle.starts[own.id]

    @cached_property
    def objectives(self) -> dict[int, bool]:
        """The cell of each objective, and whether this side holds it."""
        return {cell: self._battle.holders[id] == self.side for id, (cell, _) in self._battle.objectives.items()}

    @cached_property
    def planner(self) -> Planner:
        return Planner(self)

    def _known(self) -> list[Troop]:
        return [troop for cell in sorted(self._battle.stacks) for troop in self.stack(cell)]

    def counters(self) -> list[Counter]:
        sides, grid, acting = self._battle.sides, self.field.grid, self._battle.waiting[:1] == [self._seat]
        return [
            Counter(
                troop.id,
                sides[troop.side],
                troop.formation or None,
                grid.hex(troop.cell),
                troop.face(),
                troop.facing,
                spent=acting and self.turn > 0 and troop.side == self.side and (troop.resting or not troop.points),
            )
            for troop in self._known()
        ]

    def flags(self) -> list[Flag]:
        battle, grid = self._battle, self.field.grid
        holders = {id: None if side is None else battle.sides[side] for id, side in battle.holders.items()}
        exits = self.exits if self._seat else [*battle.exits[0], *battle.exits[1]]
        return [
            Flag(id, grid.hex(cell), value, holders[id], cell in exits)
            for id, (cell, value) in battle.objectives.items()
        ]

    def in_sight(self) -> Mask | None:
        return None if self.side is None else self._battle.seen[self.side].copy()

    def situation(self) -> Facts:
        weather = self.field.environment
        rain = "dry" if weather.precipitation == "none" else f"{weather.precipitation} precipitation"
        wind = (
            "calm"
            if weather.wind == "calm"
            else f"{weather.wind} wind to the {self.field.grid.compass[weather.wind_direction]}"
        )
        coming = sum(self._seat is None or troop.side == self.side for troop in self._battle.reserve)
        facts = [("Weather", f"{titled(weather.lighting)}, {rain}, {weather.ground} ground, {wind}")]
        return facts + [("To come", counted(coming, "unit"))] * bool(coming)

    def report(self, unit: str) -> Facts:
        troop = next((troop for troop in self._known() if troop.id == unit), None)
        if troop is None:
            return []
        states = {
            "mounted": troop.mounted,
            "static": troop.static,
            "moving": troop.moving,
            "holding fire": troop.hold_fire,
        }
        facts = [("Status", ", ".join(state for state, holds in states.items() if holds).capitalize() or "Halted")]
        if troop.formation:
            facts.append(("Movement", f"{troop.points} of {troop.mover.speed} points left"))
            loads = [
                troop.ammunition[rack]
                for kit, at in ((troop.kit, 2), (troop.carrier, 0))
                if kit
                for rack in range(at, at + len(kit.weapons))
            ]
            if loads and not self.field.settings.simple_ammunition:
                facts.append(("Ammunition", ", ".join(f"{load / FULL_LOAD:.0%}" for load in loads)))
        elif not self.is_spotted(troop.cell):
            facts.append(("Spotting", "Seen, but not reported to the artillery"))
        return facts + troop.report()

    def reach(self, unit: str) -> list[Hex]:
        troop = self.own(unit)
        if troop and not self.turn:
            return [at for at in self.zone(troop) if self.previews(unit, at)]
        return [self.field.grid.hex(cell) for cell in self.planner.reach(troop) if cell != troop.cell] if troop else []

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        troop = self.own(unit)
        return previews(self.planner, troop, at, not self.turn) if troop and at in self.field.grid else []
