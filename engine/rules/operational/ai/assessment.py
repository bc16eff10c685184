"""How the computer sees the position: where the enemy is, how hard he presses, and where its orders send each unit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.kernel.exit_planner import Departure
from engine.rules.operational.ai import goals
from engine.rules.operational.mechanics.advisor import GUESSED_STRENGTH
from engine.rules.operational.mechanics.knowledge import KnownObjective, OperationalKnowledge
from engine.rules.operational.state.travel_costs import UNREACHABLE, TravelCosts
from engine.rules.operational.state.units import Regiment

FAR = 6
"""From this many hexes away, an enemy is no threat."""
NEAR = 3
"""Within this many hexes, he is expected to attack."""
_NO_ENEMY = 99
"""The distance to the enemy when none is known."""
_PRESSURE = np.array([0, 1, 0.8, 0.5, 0.25, 0.1], np.float32)
"""By distance, the share of an enemy's strength that bears on a hex."""
_RETAKING_RANGE = 4
"""A defender counterattacks an objective that is lost within this many hexes of its post."""
_TURNS_AHEAD = 3
_GOAL_WORTH = 60
"""What an objective is taken to be worth for being named in a goal, on top of its points."""


class Task(NamedTuple):
    """The cell that a unit is to take or to hold."""

    goal: int
    attacking: bool


class Strengths(NamedTuple):
    """Those of all the enemy in a hex, as seen or guessed, before any bonus."""

    attack: int
    defence: int


class Assessment:
    """What the seat in turn makes of the position. Each part is worked out when it is first needed.

    One assessment serves for a run of orders in which units only act where they stand.
    """

    def __init__(self, knowledge: OperationalKnowledge) -> None:
        self.knowledge = knowledge
        self.countries = knowledge.commanded_countries()
        self.units = [regiment for regiment in knowledge.friends() if regiment.country in self.countries]
        """The units that the seat commands."""
        self._tasks: dict[Regiment, Task] = {}
        self._formation_tasks: dict[tuple[str, bool], Task] = {}

    @cached_property
    def afloat(self) -> list[Regiment]:
        return [regiment for regiment in self.units if regiment.afloat]

    @cached_property
    def enemies(self) -> dict[int, Strengths]:
        """The cells on land that the enemy is known to hold."""
        forts = self.knowledge.forts
        attacks = dict.fromkeys(self.knowledge.targets(), 0)
        defences = {cell: forts[cell].strength if cell in forts else 0 for cell in attacks}
        for enemy in self.knowledge.enemies():
            if enemy.cell in attacks:
                attacks[enemy.cell] += enemy.details.attack if enemy.details else GUESSED_STRENGTH
                defences[enemy.cell] += enemy.details.defence if enemy.details else GUESSED_STRENGTH
        return {cell: Strengths(attacks[cell], defences[cell]) for cell in attacks}

    @cached_property
    def distance_to_enemy(self) -> dict[Regiment, int]:
        """How far each unit is from the nearest known enemy."""
        if not self.enemies or not self.units:
            return dict.fromkeys(self.units, _NO_ENEMY)
        cells = np.array([regiment.cell for regiment in self.units])
        distances = self.knowledge.terrain.gaps(cells, np.array(list(self.enemies)))
        return dict(zip(self.units, distances.min(axis=1).tolist(), strict=True))

    @cached_property
    def threat(self) -> Floats:
        """The strength that could be brought against each cell."""
        threat = np.zeros(self.knowledge.grid.size, np.float32)
        for cell, strengths in self.enemies.items():
            cells, distances = self.knowledge.terrain.within(cell, FAR - 1)
            threat[cells] += _PRESSURE[distances] * strengths.attack
        return threat

    @cached_property
    def depth(self) -> Ints:
        """Each cell's distance from the enemy, up to `FAR`."""
        depth = np.full(self.knowledge.grid.size, FAR, np.int8)
        for cell in self.enemies:
            cells, distances = self.knowledge.terrain.within(cell, FAR - 1)
            depth[cells] = np.minimum(depth[cells], distances)
        return depth

    @cached_property
    def objective_values(self) -> dict[int, float]:
        """By cell, what having each objective, rather than the enemy, is worth over the next few turns."""
        knowledge = self.knowledge
        horizon = max(min(knowledge.turn + _TURNS_AHEAD, knowledge.last_turn), knowledge.turn)
        turns = range(knowledge.turn, horizon + 1)
        values = {}
        named = knowledge.named_objectives()
        for id, cell, holder, _ in knowledge.objectives():
            holding = sum(knowledge.points_for_holding(id, side, turn) for side in (0, 1) for turn in turns)
            capture = sum(knowledge.points_for_capture(id, side) for side in (0, 1) if side != holder)
            values[cell] = holding / 2 + capture
            if id in named:
                values[cell] += _GOAL_WORTH
        return values

    @cached_property
    def _goals_to_take(self) -> list[KnownObjective]:
        """The objectives that its own goals name, and that its side does not hold."""
        knowledge = self.knowledge
        named = knowledge.named_objectives(only_own=True)
        return [
            objective
            for objective in knowledge.objectives()
            if objective.id in named and objective.holder != knowledge.side
        ]

    @property
    def _is_called_to_attack(self) -> bool:
        """Whether its goals name an objective that it lacks, and did not start with."""
        return any(objective.first_holder != self.knowledge.side for objective in self._goals_to_take)

    def _is_held_back(self, regiment: Regiment) -> bool:
        """Whether a unit is fixed, or its orders hold it until a later turn."""
        standing = self.knowledge.standing_order(regiment)
        if standing and standing.orders.hold_until > self.knowledge.turn:
            return True
        return self.knowledge.is_fixed(regiment)

    @cached_property
    def departures(self) -> dict[Regiment, Departure]:
        """The seat's units that are making for an exit."""
        if not self.knowledge.goals:
            return {}
        units = [regiment for regiment in self.units if not regiment.afloat and not self._is_held_back(regiment)]
        return goals.OperationalExitPlanner(self.knowledge).departures(units)

    def is_withdrawing(self, regiment: Regiment) -> bool:
        """Whether a unit is making for an exit over its own side's ground, and so need not fight its way there."""
        departure = self.departures.get(regiment)
        return departure is not None and self.knowledge.owners[departure.cell] == self.knowledge.side

    def may_move(self, regiment: Regiment) -> bool:
        """Whether a unit may move. One that has no orders stays where it is, until it must make for an exit."""
        if self._is_held_back(regiment):
            return False
        return self.knowledge.standing_order(regiment) is not None or regiment in self.departures

    def _nearest(self, cells: list[int], start: int) -> int | None:
        """The one of some cells that is the shortest march from a start or, from the sea, the shortest line."""
        terrain = self.knowledge.terrain
        lengths: dict[int, float]
        if terrain.land[start]:
            lengths = {cell: terrain.travel_costs("leg", cell).from_cell(start) for cell in cells}
        else:
            lengths = {cell: terrain.distance(cell, start) for cell in cells}
        reachable = [cell for cell in cells if lengths[cell] < UNREACHABLE]
        return min(reachable, key=lengths.__getitem__, default=None)

    def _lost_objectives(self) -> list[int]:
        return [cell for cell in self.objective_values if self.knowledge.owners[cell] != self.knowledge.side]

    def _task_from(self, start: int) -> Task:
        """Take the nearest objective that the side lacks, and first of all one that its goals name.

        With all in hand, the task is to defend one. With no objectives, it is to seek the enemy.
        """
        knowledge = self.knowledge
        wanted = self._nearest([objective.cell for objective in self._goals_to_take], start)
        if wanted is None:
            wanted = self._nearest(self._lost_objectives(), start)
        if wanted is not None:
            return Task(wanted, attacking=True)
        held = self._nearest(list(self.objective_values), start)
        if held is not None:
            return Task(held, attacking=False)
        sought = list(self.enemies) or [depot.cell for depot in knowledge.depots if depot.side != knowledge.side]
        goal = min(sought, key=lambda cell: knowledge.terrain.distance(cell, start), default=start)
        return Task(goal, attacking=True)

    @cached_property
    def _leaders(self) -> dict[tuple[str, bool], Regiment]:
        """The first unit of each formation that is ashore, and the first that is afloat."""
        return {(regiment.formation, regiment.afloat): regiment for regiment in reversed(self.units)}

    def _attacker_task(self, regiment: Regiment) -> Task:
        """The task of a unit with no waypoint left. It shares its formation's, so that they stay together."""
        group = regiment.formation, regiment.afloat
        if group not in self._formation_tasks:
            self._formation_tasks[group] = self._task_from(self._leaders[group].cell)
        return self._formation_tasks[group]

    def _defender_task(self, regiment: Regiment, post: int | None) -> Task:
        if post is None:
            return Task(self._task_from(regiment.cell).goal, attacking=False)
        for cell in self._lost_objectives():
            if self.knowledge.terrain.distance(cell, post) <= _RETAKING_RANGE:
                return Task(cell, attacking=True)
        return Task(post, attacking=False)

    def _work_out_task(self, regiment: Regiment) -> Task:
        knowledge = self.knowledge
        if departure := self.departures.get(regiment):
            return Task(departure.cell, attacking=not self.is_withdrawing(regiment))
        standing = knowledge.standing_order(regiment)
        if standing is None:
            return Task(regiment.cell, attacking=False)
        waypoints = standing.orders.waypoints
        attacking = standing.orders.stance == "attack"
        if standing.waypoints_reached < len(waypoints):
            return Task(knowledge.grid.cell(waypoints[standing.waypoints_reached]), attacking)
        if attacking or (not waypoints and self._is_called_to_attack):
            return self._attacker_task(regiment)
        post = knowledge.grid.cell(waypoints[-1]) if waypoints else knowledge.starting_cell(regiment)
        return self._defender_task(regiment, post)

    def task(self, regiment: Regiment) -> Task:
        """Where a unit's standing orders, or its side's goals, send it."""
        if regiment not in self._tasks:
            self._tasks[regiment] = self._work_out_task(regiment)
        return self._tasks[regiment]

    def costs_to_goal(self, regiment: Regiment) -> TravelCosts:
        """Every cell's OPs to a unit's goal, as the unit would go or, if it cannot get there, on foot."""
        goal = self.task(regiment).goal
        costs = self.knowledge.travel_costs(regiment.kind.movement, goal)
        if costs.from_cell(regiment.cell) < UNREACHABLE:
            return costs
        return self.knowledge.terrain.travel_costs("leg", goal)
