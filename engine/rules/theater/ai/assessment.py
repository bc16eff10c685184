"""What the side in turn knows of the enemy, and where its orders send each unit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.regions import steps_from
from engine.rules.theater.ai.estimates import Estimates
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics import postures, spotting
from engine.rules.theater.mechanics.strengths import Strength, strength
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_PRESSURE = np.array([0, 1, 0.7, 0.3], np.float32)
"""By distance, the share of an enemy's lethality that bears on a hex."""
_FALLING_BACK = 6
_DUTY = 36
"""The MPs from within which a unit is called to a key city."""
_WORN = 0.85
"""The share of its paper strength that an enemy is taken to have."""


class Task(NamedTuple):
    goal: int
    attacking: bool
    garrison: bool = False


class Enemy(NamedTuple):
    lethality: float
    survivability: float


class Assessment:
    """It always has limited intelligence, and takes false units for real ones."""

    def __init__(self, state: TheaterState, skill: Skill) -> None:
        self.state = state
        self.side = state.now.side
        self._skill = skill
        self.countries = [id for id in state.members(self.side) if state.commands(id)]
        self.forces = state.forces(self.side)
        self.units = [division for division in self.forces if division.country in self.countries]
        self._tasks: dict[str, Task] = {}

    @cached_property
    def enemies(self) -> dict[int, Enemy]:
        """By cell, judged from what they seem to be."""
        state = self.state
        found = dict[int, Enemy]()
        estimates = Estimates(state, self.side)
        for sighting in spotting.sightings(state, self.side):
            row = state.terrain.row(sighting.cell)
            known = found.get(sighting.cell, Enemy(0, 0))
            lethality, light, other = estimates.of(sighting.resembles.kind.symbol, sighting.resembles.kind.size)
            survivability = (light * row.light / 100 + other) * row.survivability / 100
            left = _WORN * (1 if state.nets[1 - self.side, sighting.cell] else self._skill.starved)
            found[sighting.cell] = Enemy(known.lethality + lethality * left, known.survivability + survivability * left)
        return found

    @cached_property
    def gaps(self) -> dict[Division, int]:
        return dict(zip(self.units, postures.gaps(self.state, self.units, self.enemies), strict=True))

    @cached_property
    def strengths(self) -> dict[Division, Strength]:
        """Mobile, and with every sub-unit forward."""
        return {division: strength(self.state, division, False, False) for division in self.forces}

    @cached_property
    def threat(self) -> Floats:
        """The lethality that could bear on each cell. Any ground next to the enemy's may hide some more."""
        state = self.state
        lethalities = [state.paper_strengths[division.id][0] for division in self.forces]
        unseen = self._skill.suspicion * sum(lethalities) / (len(lethalities) or 1)
        threat = ((steps_from(state.grid, state.owners == 1 - self.side, 1) <= 1) * unseen).astype(np.float32)
        for cell, enemy in self.enemies.items():
            cells, gaps = self.state.terrain.within(cell, len(_PRESSURE) - 1)
            threat[cells] += _PRESSURE[gaps] * enemy.lethality
        return threat

    @cached_property
    def prizes(self) -> Floats:
        """What each hex is worth to whoever has it. A key city counts for its share of its side's average morale."""
        state = self.state
        rules = self.state.settings.politics
        prizes = np.where(state.terrain.urban, rules.country_hexes / rules.urban_hexes, 1).astype(np.float32)
        for city in state.cities:
            prizes[city.cell] += (
                city.morale * rules.country_hexes / 2 / len(state.members(state.now.alignments[city.country]))
            )
        return prizes

    def is_free(self, division: Division) -> bool:
        """One that has no orders, or is being held, stays where it is."""
        commander = self.state.standing.commanders[division.formation]
        return commander is not None and commander.orders.hold_until <= self.state.turn

    def marches(self, goal: int) -> Floats:
        return self.state.terrain.marches(goal, self.state.neutral_cells, self.state.crossings)

    def _assault(self, start: int) -> Task:
        """The nearest key city that it lacks, or else supply source, or else town. With none it stays."""
        state = self.state
        towns = np.flatnonzero(state.terrain.urban & (state.owners == 1 - self.side)).tolist()
        for cells in [city.cell for city in state.cities], [cell for cell, _ in state.sources.values()], towns:
            wanted = sorted(
                (cell for cell in cells if state.owners[cell] == 1 - self.side),
                key=lambda cell: state.terrain.distance(cell, start),
            )
            if goal := [cell for cell in wanted[:3] if self.marches(cell)[start] < FAR][:1]:
                return Task(goal[0], True)
        return Task(start, False)

    def _formation_task(self, division: Division) -> Task | None:
        """None if each of its units holds the hex that it started in."""
        state = self.state
        commander, leg = state.standing.of(division.formation)
        waypoints, attacking = (
            (commander.orders.waypoints, commander.orders.stance == "attack") if commander else ((), False)
        )
        if leg < len(waypoints):
            return Task(state.grid.cell(waypoints[leg]), attacking)
        if attacking:
            return self._assault(division.cell)
        return Task(state.grid.cell(waypoints[-1]), False) if waypoints else None

    def _fall_back(self, post: int) -> Task:
        """If its post is lost or cut off, a defender holds the nearest ground that is in supply."""
        net = self.state.nets[self.side]
        near = self.state.terrain.within(post, 0 if net[post] else _FALLING_BACK)[0]
        return Task(int(near[net[near].argmax()]), False)

    @cached_property
    def _duties(self) -> dict[Division, Task]:
        """The nearest unit holds each key city that the enemy's ground is near, and a few retake one that is lost."""
        state = self.state
        duties = dict[Division, Task]()
        for city in (one for one in state.cities if state.now.alignments[one.country] == self.side):
            held = state.owners[city.cell] == self.side
            around = state.terrain.within(city.cell, self._skill.watch)[0]
            if self._skill.watch and (state.owners[around] == 1 - self.side).any():
                marches = self.marches(city.cell).data
                near = (
                    division for division in self.units if marches[division.cell] < _DUTY and not division.kind.supports
                )
                free = sorted(
                    (division for division in near if division not in duties and self.is_free(division)),
                    key=lambda division: marches[division.cell],
                )
                duties |= dict.fromkeys(free[: 1 if held else self._skill.relief], Task(city.cell, not held, held))
        return duties

    def task(self, division: Division) -> Task:
        if duty := self._duties.get(division):
            return duty
        state = self.state
        start = self.state.scenario.units[division.id].at
        if (task := self._tasks.get(division.formation) or self._formation_task(division)) is None:
            return self._fall_back(state.grid.cell(start) if start and start in state.grid else division.cell)
        task = task if task.attacking else self._fall_back(task.goal)
        self._tasks[division.formation] = task
        return task
