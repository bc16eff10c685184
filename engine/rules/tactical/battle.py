"""The true state of a game."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from engine.grid.hexes import Hex, Mask
from engine.model.fields import Data
from engine.model.records import Formation, Orders
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.triggers import Triggers
from engine.rules.tactical.battlefield import Battlefield
from engine.rules.tactical.declared import Air, Ratings
from engine.rules.tactical.settings import Environment
from engine.rules.tactical.staff import TacticalStaff
from engine.rules.tactical.troops import Troop


def _runs(mask: Mask) -> list[int]:
    """The cells at which a mask turns on or off."""
    changes: list[int] = np.flatnonzero(np.diff(mask, prepend=False)).tolist()
    return changes


def _mask(runs: list[int], size: int) -> Mask:
    changes = np.zeros(size, bool)
    changes[runs] = True
    return np.logical_xor.accumulate(changes)


class Battle:
    """Sides are numbered 0 and 1, in the scenario's order. Neutral units take no part."""

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        staff, grid = TacticalStaff(scenario), scenario.board.grid
        self.scenario, self.field, self.kits = scenario, staff.field, staff.kits
        self.sides = list(scenario.sides)
        self.seats = {
            id: self.sides.index(side) for id, seat in scenario.seats.items() if (side := scenario.side_of(seat))
        }
        self.seat_of = {
            formation.id: next(id for id, seat in scenario.seats.items() if formation.country in seat.countries)
            for formation in scenario.formations.values()
            if scenario.side_of(formation)
        }
        self.ratings = {id: Ratings.model_validate(formation.data) for id, formation in scenario.formations.items()}
        self.air = [
            [Air.model_validate(one.data) for one in scenario.countries.values() if one.side == side]
            for side in self.sides
        ]
        self.triggers = Triggers(scenario, dice)
        self.last_turn = staff.turns()
        flags = staff.flags()
        self.objectives = {flag.id: (grid.cell(flag.at), flag.value) for flag in flags}
        self.exits = [[grid.cell(at) for at in staff.exits(side)] for side in self.sides]

        self.turn = 0
        """0 while the players set up."""
        self.victor: str | None = None
        """The side that a trigger has declared the winner."""
        self.orders: dict[str, Data] = {}
        """The orders that triggers have changed, by formation."""
        self.commanders = self._commanders()
        self.due = {id: one.arrival.turn for id, one in scenario.formations.items() if one.arrival}
        """The turn in which each reinforcement arrives, or None while it waits to be released."""
        self.exited = [0, 0]
        """The value of each side's units that have left by an exit."""
        self.entered: list[set[int]] = [set(), set()]
        """The cells that each side has entered since the triggers were last looked at."""
        self.waiting: list[str] = []
        """The seats that have yet to finish this turn. The first is acting."""
        self.ending = ""
        """Why the game is over, once it is."""
        self.holders = {flag.id: self.sides.index(flag.holder) if flag.holder else None for flag in flags}
        self.legs: dict[str, int] = {}
        """How many of its waypoints each commanding formation has reached."""
        self.lost = [0, 0]
        self.seen: list[Mask] = [np.zeros(grid.size, bool) for _ in self.sides]
        self.spotted: list[Mask] = [np.zeros(grid.size, bool) for _ in self.sides]
        self.troops: dict[str, Troop] = {}
        self.forces: list[list[Troop]] = []
        self.stacks: dict[int, list[Troop]] = {}
        later = {id for id in scenario.formations if scenario.arriving_with(id)}
        troops = [
            Troop.of(
                unit,
                self.kits,
                self.sides.index(side),
                grid.cell(unit.at or Hex(0, 0)),
                self.ratings[unit.formation].supply,
            )
            for unit in scenario.units.values()
            if (side := scenario.side_of(unit)) and (unit.at is not None or unit.formation in later)
        ]
        self.reserve = [troop for troop in troops if troop.formation in later]
        """The units that have yet to arrive."""
        self._muster(troop for troop in troops if troop.formation not in later)
        self.totals = [sum(troop.value for troop in troops if troop.side == side) for side in (0, 1)]
        self.starts = {troop.id: troop.cell for troop in self.troops.values()}

    def _commanders(self) -> dict[str, Formation | None]:
        formations = self.scenario.formations
        ordered = replace(
            self.scenario,
            formations=formations | {id: formations[id].but(orders=new) for id, new in self.orders.items()},
        )
        return {id: ordered.commander(id) for id in formations}

    def give_orders(self, formation: str, orders: Orders) -> None:
        self.orders[formation] = orders.model_dump(mode="json")
        self.commanders = self._commanders()

    def set_weather(self, environment: Data) -> None:
        weather = Environment.model_validate(environment)
        if weather != self.field.environment:
            self.field = Battlefield(self.scenario.board, self.field.settings, weather)

    def _muster(self, troops: Iterable[Troop]) -> None:
        self.troops = {troop.id: troop for troop in troops}
        self.forces = [[troop for troop in self.troops.values() if troop.side == side] for side in (0, 1)]
        self.stacks = {}
        for troop in self.troops.values():
            self.stacks.setdefault(troop.cell, []).append(troop)

    def snapshot(self) -> Data:
        return {
            "turn": self.turn,
            "waiting": list(self.waiting),
            "ending": self.ending,
            "victor": self.victor,
            "weather": self.field.environment.model_dump(mode="json"),
            "orders": dict(self.orders),
            "due": dict(self.due),
            "exited": list(self.exited),
            "starts": dict(self.starts),
            "reserve": [troop.snapshot() for troop in self.reserve],
            "triggers": self.triggers.snapshot(),
            "holders": dict(self.holders),
            "legs": dict(self.legs),
            "lost": list(self.lost),
            "seen": [_runs(mask) for mask in self.seen],
            "spotted": [_runs(mask) for mask in self.spotted],
            "troops": [troop.snapshot() for troop in self.troops.values()],
            "stacks": [[troop.id for troop in stack] for _, stack in sorted(self.stacks.items()) if len(stack) > 1],
        }

    def restore(self, snapshot: Data) -> None:
        size = self.field.grid.size
        self.turn, self.waiting, self.ending = snapshot["turn"], list(snapshot["waiting"]), snapshot["ending"]
        self.holders, self.legs, self.lost = dict(snapshot["holders"]), dict(snapshot["legs"]), list(snapshot["lost"])
        self.orders, self.due, self.starts = (dict(snapshot[key]) for key in ("orders", "due", "starts"))
        self.victor, self.exited, self.commanders = snapshot["victor"], list(snapshot["exited"]), self._commanders()
        self.reserve = [Troop.restored(state, self.kits) for state in snapshot["reserve"]]
        self.triggers.restore(snapshot["triggers"])
        self.set_weather(snapshot["weather"])
        self.seen = [_mask(runs, size) for runs in snapshot["seen"]]
        self.spotted = [_mask(runs, size) for runs in snapshot["spotted"]]
        self._muster(Troop.restored(state, self.kits) for state in snapshot["troops"])
        for ids in snapshot["stacks"]:
            self.stacks[self.troops[ids[0]].cell] = [self.troops[id] for id in ids]

    def _lift(self, troop: Troop) -> None:
        self.stacks[troop.cell].remove(troop)
        if not self.stacks[troop.cell]:
            del self.stacks[troop.cell]

    def place(self, troop: Troop, cell: int) -> None:
        """Put a unit on top of the stack in another hex."""
        self._lift(troop)
        troop.cell = cell
        self.stacks.setdefault(cell, []).append(troop)

    def bring_on(self, troop: Troop, cell: int) -> None:
        self.reserve.remove(troop)
        self.troops[troop.id], troop.cell, self.starts[troop.id] = troop, cell, cell
        self.forces[troop.side].append(troop)
        self.stacks.setdefault(cell, []).append(troop)

    def remove(self, troop: Troop) -> None:
        self._lift(troop)
        self.forces[troop.side].remove(troop)
        del self.troops[troop.id]

    def look(self, troop: Troop) -> None:
        """Add a unit's view to what its side has seen this turn and, if it reports, to what is spotted."""
        rules, cells = self.field.settings.seeing, self.field.in_view(troop)
        self.seen[troop.side][cells] = True
        bonus = 0 if troop.moved else rules.halted_bonus + troop.static * rules.static_bonus
        if self.ratings[troop.formation].control + bonus >= rules.reporting:
            self.spotted[troop.side][cells] = True

    def scores(self) -> list[int]:
        """Kills are scaled so that the weaker side earns more for them."""
        return [
            half_up(self.lost[1 - side] * self.totals[1 - side] / self.totals[side])
            + sum(value for id, (_, value) in self.objectives.items() if self.holders[id] == side)
            + half_up(self.exited[side] * self.field.settings.edges.exit_share / 100)
            + self.triggers.awards[self.sides[side]]
            for side in (0, 1)
        ]

    def where(self, cell: int) -> list[int]:
        return list(self.field.grid.hex(cell))

    def event(self, kind: str, facts: Data) -> Event:
        """Something that both sides learn."""
        return Event(kind, self.turn, facts)

    def veiled(self, kind: str, facts: Data, side: int, learns: Data | None) -> Event:
        """Something of which one side learns less, or nothing."""
        return Event(kind, self.turn, facts, {seat: learns for seat, its in self.seats.items() if its == side})

    def local(self, kind: str, facts: Data, troop: Troop) -> Event:
        """Something that the enemy learns only if he can see the unit."""
        enemy = 1 - troop.side
        return self.event(kind, facts) if self.seen[enemy][troop.cell] else self.veiled(kind, facts, enemy, None)
