"""What the side in turn knows of the enemy, and where its orders send each unit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.operational.mechanics import advisor, exposure, victory
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

FAR = 6
UNREACHABLE = 10_000
_PRESSURE = np.array([0, 1, 0.8, 0.5, 0.25, 0.1], np.float32)
"""By distance, the share of an enemy's strength that bears on a hex."""
_RETAKING = 4


class Task(NamedTuple):
    goal: int
    attacking: bool


class Assessment:
    def __init__(self, state: OperationalState) -> None:
        self.state = state
        self.side = state.now.side
        own = [country for country in state.countries[self.side] if state.commands(country)]
        self.units = [regiment for regiment in state.forces[self.side] if regiment.country in own]
        self.countries = own
        self._tasks: dict[tuple[str, int], Task] = {}

    @cached_property
    def enemies(self) -> dict[int, int]:
        """The cells that the enemy is known to hold, each with its attack strength."""
        state = self.state
        strengths = dict.fromkeys(advisor.targets(state), 0)
        for regiment, level in exposure.exposed(state, self.side).items():
            if regiment.cell in strengths:
                strengths[regiment.cell] += regiment.attack if level == exposure.FULL else advisor.GUESSED_STRENGTH
        return strengths

    @cached_property
    def defences(self) -> dict[int, int]:
        """The same cells, each with its defence before any bonus."""
        state = self.state
        strengths = {cell: state.forts[cell].strength if cell in state.forts else 0 for cell in self.enemies}
        for regiment, level in exposure.exposed(state, self.side).items():
            if regiment.cell in strengths:
                strengths[regiment.cell] += regiment.defence if level == exposure.FULL else advisor.GUESSED_STRENGTH
        return strengths

    @cached_property
    def gaps(self) -> dict[Regiment, int]:
        """How far each unit is from the nearest known enemy."""
        if not self.enemies or not self.units:
            return dict.fromkeys(self.units, 99)
        gaps = self.state.terrain.gaps(
            np.array([regiment.cell for regiment in self.units]), np.array(list(self.enemies))
        )
        return dict(zip(self.units, gaps.min(axis=1).tolist(), strict=True))

    @cached_property
    def _fields(self) -> tuple[Floats, Ints]:
        state = self.state
        threat = np.zeros(state.grid.size, np.float32)
        near = np.full(state.grid.size, FAR, np.int64)
        for cell, strength in self.enemies.items():
            cells, gaps = state.terrain.within(cell, FAR - 1)
            threat[cells] += _PRESSURE[gaps] * strength
            near[cells] = np.minimum(near[cells], gaps)
        return threat, near

    @property
    def threat(self) -> Floats:
        """The strength that could be brought against each cell."""
        return self._fields[0]

    @property
    def near(self) -> Ints:
        """Each cell's distance from the enemy, up to `FAR`."""
        return self._fields[1]

    @cached_property
    def prizes(self) -> dict[int, float]:
        """What having each objective, rather than the enemy, is worth over the next few turns."""
        state = self.state
        now = self.state.now
        turns = range(state.turn, max(min(state.turn + 3, state.last_turn), state.turn) + 1)
        return {
            cell: sum(victory.per_turn(state, id, side, turn) for side in (0, 1) for turn in turns) / 2
            + sum(
                victory.prize(state, id, side).capture
                for side in (0, 1)
                if side != state.owners[cell] and side not in now.captors.get(id, ())
            )
            for id, (cell, _) in state.objectives.items()
        }

    def is_free(self, regiment: Regiment) -> bool:
        """One that has no orders, or is being held, stays where it is."""
        commander = self.state.standing.commanders[regiment.formation]
        return commander is not None and commander.orders.hold_until <= self.state.turn

    def _nearest(self, cells: list[int], start: int) -> int | None:
        terrain = self.state.terrain
        marches = {
            cell: terrain.marches("leg", cell).item(start) if terrain.land[start] else terrain.distance(cell, start)
            for cell in cells
        }
        return min((cell for cell in cells if marches[cell] < UNREACHABLE), key=marches.__getitem__, default=None)

    def _assault(self, start: int) -> Task:
        """The nearest objective that it lacks. With all in hand it defends one, and with none it seeks the enemy."""
        state = self.state
        wanted = self._nearest([cell for cell in self.prizes if state.owners[cell] != self.side], start)
        if wanted is None and (held := self._nearest(list(self.prizes), start)) is not None:
            return Task(held, False)
        sought = list(self.enemies) or [depot.cell for depot in state.depots if depot.side != self.side] or [start]
        return Task(
            min(sought, key=lambda cell: state.terrain.distance(cell, start)) if wanted is None else wanted, True
        )

    def task(self, regiment: Regiment) -> Task:
        state = self.state
        commander, leg = state.standing.of(regiment.formation)
        if commander is None:
            return Task(regiment.cell, False)
        waypoints = commander.orders.waypoints
        attacking = commander.orders.stance == "attack"
        if leg < len(waypoints):
            return Task(state.grid.cell(waypoints[leg]), attacking)
        if attacking:
            if (key := (regiment.formation, regiment.afloat)) not in self._tasks:
                members = (one for one in self.units if one.formation == regiment.formation)
                self._tasks[key] = self._assault(next(one.cell for one in members if one.afloat == regiment.afloat))
            return self._tasks[key]
        start = None if state.scenario.arriving_with(regiment.formation) else state.scenario.units[regiment.id].at
        if (post := waypoints[-1] if waypoints else start) is None:
            return Task(self._assault(regiment.cell).goal, False)
        lost = [
            cell
            for cell in self.prizes
            if state.owners[cell] != self.side and state.terrain.distance(cell, state.grid.cell(post)) <= _RETAKING
        ]
        return Task(lost[0], True) if lost else Task(state.grid.cell(post), False)

    def marches(self, regiment: Regiment, goal: int, start: int | None = None) -> Floats:
        """Every cell's OPs to a goal, as the unit would go or, if it cannot get there, on foot."""
        field = self.state.terrain.marches(regiment.kind.movement, goal, self.state.bridged)
        return (
            field
            if field[regiment.cell if start is None else start] < UNREACHABLE
            else self.state.terrain.marches("leg", goal)
        )
