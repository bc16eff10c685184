"""What the side in turn makes of the enemy, and where its orders send each unit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.regions import steps_from
from engine.model.records import Orders
from engine.play.kernel.exit_planner import Departure
from engine.rules.theater.ai import goals
from engine.rules.theater.ai.estimates import Estimates
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics import postures
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.mechanics.strengths import Strength
from engine.rules.theater.state.setup import Objective
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_PRESSURE = np.array([0, 1, 0.7, 0.3], np.float32)
"""By distance, the share of an enemy's lethality that bears on a hex."""
_FALLING_BACK = 6
"""The hexes from its position within which a defender looks for supply."""
_CALL_TO_CITY = 36
"""The MPs from within which a unit is called to a key city."""
_WORN = 0.85
"""The share of its paper strength that an enemy is taken to have."""
_OBJECTIVE_POINTS = 10
"""The points of victory level that an objective is taken to be worth, on top of its own."""
_GOALS_TRIED = 3
"""How many of the nearest goals of a kind it looks for a way to. Each costs a search of the map."""


class Task(NamedTuple):
    """Where a unit should go, and what for."""

    goal: int
    attacking: bool
    garrison: bool = False
    """Whether it must stand in the goal itself."""


class EnemyStack(NamedTuple):
    """The estimated strength of all the enemy units in a hex."""

    lethality: float
    survivability: float


class Assessment:
    """The computer's picture of the game, for one order. It takes false units for real ones."""

    def __init__(self, knowledge: TheaterKnowledge, skill: Skill) -> None:
        self.knowledge = knowledge
        self._skill = skill
        self._formation_tasks: dict[str, Task] = {}

    @cached_property
    def enemies(self) -> dict[int, EnemyStack]:
        """The enemy in each cell, judged from what he seems to be."""
        knowledge = self.knowledge
        estimates = Estimates(knowledge.army)
        stacks: dict[int, EnemyStack] = {}
        for sighting in knowledge.limited_sightings:
            paper = estimates.of(sighting.symbol, sighting.size)
            terrain = knowledge.terrain.effect(sighting.cell)
            light = paper.light_survivability * terrain.light / 100
            survivability = (light + paper.heavy_survivability) * terrain.survivability / 100
            share = _WORN
            if not knowledge.supply_nets[knowledge.enemy_side, sighting.cell]:
                share *= self._skill.starved
            others = stacks.get(sighting.cell, EnemyStack(0, 0))
            stacks[sighting.cell] = EnemyStack(
                others.lethality + paper.lethality * share, others.survivability + survivability * share
            )
        return stacks

    @cached_property
    def enemy_distances(self) -> dict[Division, int]:
        """How far each of the seat's units is from the nearest enemy."""
        return postures.enemy_distances(self.knowledge.terrain, self.knowledge.commanded_units, self.enemies)

    @cached_property
    def strengths(self) -> dict[Division, Strength]:
        """The strengths of the side's units, mobile and with every sub-unit forward."""
        return {division: self.knowledge.attack_strength(division) for division in self.knowledge.forces}

    @cached_property
    def threat(self) -> Floats:
        """The lethality that could bear on each cell. Any ground next to the enemy's may hide some more."""
        knowledge = self.knowledge
        lethalities = [division.paper_strength.lethality for division in knowledge.forces]
        unseen = self._skill.suspicion * sum(lethalities) / (len(lethalities) or 1)
        exposed = steps_from(knowledge.grid, knowledge.owners == knowledge.enemy_side, 1) <= 1
        threat = np.zeros(knowledge.grid.size, np.float32)
        threat[exposed] = unseen
        for cell, enemy in self.enemies.items():
            cells, distances = knowledge.terrain.within(cell, len(_PRESSURE) - 1)
            threat[cells] += _PRESSURE[distances] * enemy.lethality
        return threat

    @cached_property
    def hex_values(self) -> Floats:
        """What each hex is worth to whoever has it. A key city counts for its share of its side's average morale."""
        knowledge = self.knowledge
        rules = knowledge.settings.politics
        values = np.ones(knowledge.grid.size, np.float32)
        values[knowledge.terrain.urban] = rules.country_hexes / rules.urban_hexes
        for city in knowledge.cities:
            allies = knowledge.members(knowledge.alignments[city.country])
            # A hex changes the morale of both sides, and a key city of only one.
            values[city.cell] += city.morale * rules.country_hexes / 2 / len(allies)
        for objective in self._prizes:
            points = _OBJECTIVE_POINTS + goals.points_for(knowledge, objective)
            values[objective.cell] += points * rules.country_hexes / 2
        return values

    @cached_property
    def _prizes(self) -> list[Objective]:
        return goals.prizes(self.knowledge)

    @cached_property
    def objectives_to_take(self) -> list[int]:
        """The cells of the objectives that matter, and that its side does not hold."""
        knowledge = self.knowledge
        return [objective.cell for objective in self._prizes if knowledge.holder(objective) != knowledge.side]

    @cached_property
    def _called_to_attack(self) -> bool:
        """Whether its own goals name an objective that it lacks, and did not start with."""
        knowledge = self.knowledge
        named = knowledge.named_objectives(only_own=True)
        return any(
            objective.id in named and knowledge.side not in (objective.first_holder, knowledge.holder(objective))
            for objective in knowledge.objectives
        )

    def _is_held_back(self, division: Division) -> bool:
        """Whether a unit is fixed, or its orders hold it until a later turn."""
        orders = self.knowledge.standing_orders(division)
        return self.knowledge.is_fixed(division) or (orders is not None and orders.hold_until > self.knowledge.turn)

    @cached_property
    def departures(self) -> dict[Division, Departure]:
        """The seat's units that are making for an exit."""
        if not self.knowledge.goals:
            return {}
        units = [division for division in self.knowledge.commanded_units if not self._is_held_back(division)]
        return goals.TheaterExitPlanner(self.knowledge).departures(units)

    def is_free(self, division: Division) -> bool:
        """Whether a unit may move. One that has no orders stays where it is, until it must make for an exit."""
        if self._is_held_back(division):
            return False
        return self.knowledge.standing_orders(division) is not None or division in self.departures

    @cached_property
    def _attack_goals(self) -> list[list[int]]:
        """The cells of the objectives, key cities, supply sources and towns that are to be taken, in that order."""
        knowledge = self.knowledge
        hostile = knowledge.owners == knowledge.enemy_side
        return [
            self.objectives_to_take,
            [city.cell for city in knowledge.cities if hostile[city.cell]],
            [source.cell for source in knowledge.sources if hostile[source.cell]],
            np.flatnonzero(knowledge.terrain.urban & hostile).tolist(),
        ]

    def _attack_from(self, start: int) -> Task:
        """The task of taking the nearest of the first kind of `_attack_goals` in reach. With none it is to stay."""
        for cells in self._attack_goals:
            nearest_first = sorted(cells, key=lambda goal: self.knowledge.terrain.distance(goal, start))
            for goal in nearest_first[:_GOALS_TRIED]:
                if self.knowledge.mps_to(goal)[start] < FAR:
                    return Task(goal, attacking=True)
        return Task(start, attacking=False)

    def _ordered_task(self, division: Division) -> Task | None:
        """What the designer's orders ask of a unit's formation, or None if each unit holds the hex that it began in."""
        grid = self.knowledge.grid
        orders = self.knowledge.standing_orders(division) or Orders()
        attacking = orders.stance == "attack"
        reached = self.knowledge.waypoints_reached(division)
        if reached < len(orders.waypoints):
            return Task(grid.cell(orders.waypoints[reached]), attacking)
        if attacking or (not orders.waypoints and self._called_to_attack):
            return self._attack_from(division.cell)
        if orders.waypoints:
            return Task(grid.cell(orders.waypoints[-1]), attacking=False)
        return None

    def _defend(self, position: int) -> Task:
        """The task of holding a position or, if it is lost or cut off, the nearest ground that is in supply."""
        supplied = self.knowledge.supply_nets[self.knowledge.side]
        if supplied[position]:
            return Task(position, attacking=False)
        near, _ = self.knowledge.terrain.within(position, _FALLING_BACK)
        return Task(int(near[supplied[near].argmax()]), attacking=False)

    def _is_threatened(self, cell: int) -> bool:
        """Whether the enemy's ground is near enough to a cell for this level to notice."""
        if not self._skill.watch:
            return False
        near, _ = self.knowledge.terrain.within(cell, self._skill.watch)
        return bool((self.knowledge.owners[near] == self.knowledge.enemy_side).any())

    def _line_units_near(self, cell: int) -> list[Division]:
        """The seat's free line units that could be called to a cell, nearest first."""
        mps = self.knowledge.mps_to(cell).data
        near = [division for division in self.knowledge.commanded_units if mps[division.cell] < _CALL_TO_CITY]
        free = [division for division in near if not division.kind.supports and self.is_free(division)]
        free = [division for division in free if division not in self.departures]
        return sorted(free, key=lambda division: mps[division.cell])

    def _posts(self) -> list[tuple[int, bool]]:
        """The cells of the objectives and key cities that are its side's to guard, and whether it holds each."""
        knowledge = self.knowledge
        posts = []
        for objective in self._prizes:
            held = knowledge.holder(objective) == knowledge.side
            if held or objective.first_holder == knowledge.side:
                posts.append((objective.cell, held))
        objective_cells = {cell for cell, _ in posts}
        for city in knowledge.cities:
            if knowledge.alignments[city.country] == knowledge.side and city.cell not in objective_cells:
                posts.append((city.cell, bool(knowledge.owners[city.cell] == knowledge.side)))
        return posts

    @cached_property
    def _guard_tasks(self) -> dict[Division, Task]:
        """The tasks that its posts need: the nearest unit holds one that is threatened, and a few retake one lost."""
        tasks: dict[Division, Task] = {}
        for cell, held in self._posts():
            if not self._is_threatened(cell):
                continue
            wanted = 1 if held else self._skill.relief
            available = [division for division in self._line_units_near(cell) if division not in tasks]
            for division in available[:wanted]:
                tasks[division] = Task(cell, attacking=not held, garrison=held)
        return tasks

    def _is_blocked(self, division: Division, goal: int) -> bool:
        """Whether the enemy stands in every hex by which a unit could get nearer to a goal."""
        mps = self.knowledge.mps_to(goal).data
        nearer = [cell for cell in self.knowledge.terrain.beside(division.cell) if mps[cell] < mps[division.cell]]
        return bool(nearer) and all(cell in self.enemies for cell in nearer)

    def task(self, division: Division) -> Task:
        """What a unit should do. The first of a formation to be asked about settles the task for them all."""
        if departure := self.departures.get(division):
            must_fight = self._is_blocked(division, departure.cell)
            return Task(departure.cell, attacking=must_fight, garrison=not must_fight)
        if guard_task := self._guard_tasks.get(division):
            return guard_task
        task = self._formation_tasks.get(division.formation) or self._ordered_task(division)
        if task is None:
            start = self.knowledge.starting_cell(division)
            return self._defend(division.cell if start is None else start)
        if not task.attacking:
            task = self._defend(task.goal)
        self._formation_tasks[division.formation] = task
        return task
