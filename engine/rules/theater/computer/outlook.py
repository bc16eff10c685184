"""What the side in turn knows of the enemy, and where its orders send each unit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.regions import steps_from
from engine.rules.theater import postures, spotting
from engine.rules.theater.computer.estimates import Estimates
from engine.rules.theater.computer.skills import Skill
from engine.rules.theater.divisions import Division
from engine.rules.theater.strengths import Strength, strength
from engine.rules.theater.terrain import FAR
from engine.rules.theater.war import War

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


class Outlook:
    """It always has limited intelligence, and takes false units for real ones."""

    def __init__(self, war: War, skill: Skill) -> None:
        self.war, self.side, self._skill = war, war.now.side, skill
        self.countries = [id for id in war.members(self.side) if war.commands(id)]
        self.forces = war.forces(self.side)
        self.units = [one for one in self.forces if one.country in self.countries]
        self._tasks: dict[str, Task] = {}

    @cached_property
    def enemies(self) -> dict[int, Enemy]:
        """By cell, judged from what they seem to be."""
        war, found = self.war, dict[int, Enemy]()
        estimates = Estimates(war, self.side)
        for one in spotting.sightings(war, self.side):
            row, known = war.terrain.row(one.cell), found.get(one.cell, Enemy(0, 0))
            lethality, light, other = estimates.of(one.resembles.kind.symbol, one.resembles.kind.size)
            survivability = (light * row.light / 100 + other) * row.survivability / 100
            left = _WORN * (1 if war.nets[1 - self.side, one.cell] else self._skill.starved)
            found[one.cell] = Enemy(known.lethality + lethality * left, known.survivability + survivability * left)
        return found

    @cached_property
    def gaps(self) -> dict[Division, int]:
        return dict(zip(self.units, postures.gaps(self.war, self.units, self.enemies), strict=True))

    @cached_property
    def strengths(self) -> dict[Division, Strength]:
        """Mobile, and with every sub-unit forward."""
        return {one: strength(self.war, one, False, False) for one in self.forces}

    @cached_property
    def threat(self) -> Floats:
        """The lethality that could bear on each cell. Any ground next to the enemy's may hide some more."""
        war = self.war
        lethalities = [war.paper_strengths[one.id][0] for one in self.forces]
        unseen = self._skill.suspicion * sum(lethalities) / (len(lethalities) or 1)
        threat = ((steps_from(war.grid, war.owners == 1 - self.side, 1) <= 1) * unseen).astype(np.float32)
        for cell, enemy in self.enemies.items():
            cells, gaps = self.war.terrain.within(cell, len(_PRESSURE) - 1)
            threat[cells] += _PRESSURE[gaps] * enemy.lethality
        return threat

    @cached_property
    def prizes(self) -> Floats:
        """What each hex is worth to whoever has it. A key city counts for its share of its side's average morale."""
        war, rules = self.war, self.war.settings.politics
        prizes = np.where(war.terrain.urban, rules.country_hexes / rules.urban_hexes, 1).astype(np.float32)
        for city in war.cities:
            prizes[city.cell] += (
                city.morale * rules.country_hexes / 2 / len(war.members(war.now.alignments[city.country]))
            )
        return prizes

    def is_free(self, division: Division) -> bool:
        """One that has no orders, or is being held, stays where it is."""
        commander = self.war.standing.commanders[division.formation]
        return commander is not None and commander.orders.hold_until <= self.war.turn

    def marches(self, goal: int) -> Floats:
        return self.war.terrain.marches(goal, self.war.neutral_cells, self.war.crossings)

    def _assault(self, start: int) -> Task:
        """The nearest key city that it lacks, or else supply source, or else town. With none it stays."""
        war = self.war
        towns = np.flatnonzero(war.terrain.urban & (war.owners == 1 - self.side)).tolist()
        for cells in [one.cell for one in war.cities], [cell for cell, _ in war.sources.values()], towns:
            wanted = sorted(
                (cell for cell in cells if war.owners[cell] == 1 - self.side),
                key=lambda cell: war.terrain.distance(cell, start),
            )
            if goal := [cell for cell in wanted[:3] if self.marches(cell)[start] < FAR][:1]:
                return Task(goal[0], True)
        return Task(start, False)

    def _formation_task(self, division: Division) -> Task | None:
        """None if each of its units holds the hex that it started in."""
        war = self.war
        commander, leg = war.standing.of(division.formation)
        waypoints, attacking = (
            (commander.orders.waypoints, commander.orders.stance == "attack") if commander else ((), False)
        )
        if leg < len(waypoints):
            return Task(war.grid.cell(waypoints[leg]), attacking)
        if attacking:
            return self._assault(division.cell)
        return Task(war.grid.cell(waypoints[-1]), False) if waypoints else None

    def _fall_back(self, post: int) -> Task:
        """If its post is lost or cut off, a defender holds the nearest ground that is in supply."""
        net = self.war.nets[self.side]
        near = self.war.terrain.within(post, 0 if net[post] else _FALLING_BACK)[0]
        return Task(int(near[net[near].argmax()]), False)

    @cached_property
    def _duties(self) -> dict[Division, Task]:
        """The nearest unit holds each key city that the enemy's ground is near, and a few retake one that is lost."""
        war, duties = self.war, dict[Division, Task]()
        for city in (one for one in war.cities if war.now.alignments[one.country] == self.side):
            held, around = war.owners[city.cell] == self.side, war.terrain.within(city.cell, self._skill.watch)[0]
            if self._skill.watch and (war.owners[around] == 1 - self.side).any():
                marches = self.marches(city.cell).data
                near = (one for one in self.units if marches[one.cell] < _DUTY and not one.kind.supports)
                free = sorted(
                    (one for one in near if one not in duties and self.is_free(one)), key=lambda one: marches[one.cell]
                )
                duties |= dict.fromkeys(free[: 1 if held else self._skill.relief], Task(city.cell, not held, held))
        return duties

    def task(self, division: Division) -> Task:
        if duty := self._duties.get(division):
            return duty
        war, start = self.war, self.war.scenario.units[division.id].at
        if (task := self._tasks.get(division.formation) or self._formation_task(division)) is None:
            return self._fall_back(war.grid.cell(start) if start and start in war.grid else division.cell)
        task = task if task.attacking else self._fall_back(task.goal)
        self._tasks[division.formation] = task
        return task
