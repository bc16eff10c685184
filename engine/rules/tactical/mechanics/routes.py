"""Where a unit can go and by what way, from one seat's knowledge alone."""

from collections.abc import Container, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from engine.grid.paths import UNREACHABLE, PathTree, Steps, cheapest_route, spread
from engine.play.orders import IllegalOrder
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.contacts import KnownEnemies
from engine.rules.tactical.state.units import TacticalUnit

Way = list[tuple[int, int]]
"""The cells that are entered one after another, each with its cost."""


class Route(NamedTuple):
    """What a move order comes to."""

    steps: Way
    """As much of the way as can be gone this turn."""
    assault: bool = False


class Router:
    """Finds the ways of one unit as it stands now.

    `written_goal` is where its written order sends it, if anywhere, and `why_fixed` why it may not move at all, if so.
    """

    def __init__(
        self,
        field: Battlefield,
        unit: TacticalUnit,
        enemies: KnownEnemies,
        written_goal: int | None,
        why_fixed: str | None,
    ) -> None:
        self._why_fixed = why_fixed
        self._field = field
        self._unit = unit
        self._barred = enemies.barred
        self._enemy_cells: Container[int] = enemies.stacks
        self._written_goal = written_goal
        self._under_written_orders = field.settings.written_orders
        self._free_steps = field.steps(unit.mover.mobility)
        self._steps: Steps = self._free_steps
        if self._under_written_orders:
            self._steps = self._steps_as_written
        self._ways: PathTree | None = None
        self._nearby: dict[int, Way] = {}

    def _steps_as_written(self, cell: int) -> Sequence[tuple[int, int]]:
        """The steps that bring the unit nearer to its written goal. Fire support stops once it can reach."""
        unit = self._unit
        field = self._field
        goal = self._written_goal
        if goal is None:
            return ()
        if unit.written.duty == "support":
            clear_range = field.lines.clear_range(cell, goal, unit.flying, False)
            if 0 < clear_range <= unit.direct_range or field.distance(cell, goal) <= unit.indirect_range:
                return ()
        to_go = field.terrain.costs_to(unit.mover.mobility, goal)
        from_here = to_go.item(cell)
        return [(onward, cost) for onward, cost in self._free_steps(cell) if to_go.item(onward) < from_here]

    def first_steps(self) -> dict[int, int]:
        """The cost of each step from the unit's hex. Under fire, it may leave its written order to step into cover."""
        unit = self._unit
        steps = dict(self._steps(unit.cell))
        if self._under_written_orders and unit.under_fire and not unit.moved:
            for cell, cost in self._free_steps(unit.cell):
                effects = self._field.hex_effects(cell)
                if effects.cover or effects.front_cover or effects.direct_save:
                    steps[cell] = cost
        return steps

    def ways(self) -> PathTree:
        """The cheapest way to every hex that the unit has the points for."""
        if self._ways is None:
            unit = self._unit
            points = 0 if unit.is_stuck or self._why_fixed else unit.points
            self._ways = spread(self._steps, unit.cell, points, self._barred)
        return self._ways

    def reach(self) -> dict[int, int]:
        """The cost of every hex that the unit can get to now. One that has spent nothing can always take one step."""
        unit = self._unit
        reach = self.ways().by_cell()
        if unit.is_stuck or self._why_fixed:
            return reach
        for cell, cost in self.first_steps().items():
            if cell not in self._barred and (unit.fresh or cost <= unit.points):
                reach.setdefault(cell, min(cost, unit.points))
        return reach

    def _over_bare_map(self, goal: int) -> Way:
        """The way to a nearby hex that is kept for the map; or empty if anything in this game could make it wrong."""
        unit = self._unit
        field = self._field
        if self._under_written_orders or field.cleared:
            return []
        way = field.terrain.spread(unit.mover.mobility, unit.cell, unit.mover.speed).steps(goal)
        for cell, _ in way:
            if cell in field.works or (cell in self._barred and cell != goal):
                return []
        return way

    def _search(self, goal: int, most: int) -> Way:
        start = self._unit.cell
        field = self._field
        mobility = self._unit.mover.mobility
        cells = cheapest_route(self._steps, start, goal, partial(field.distance, goal), self._barred, most)
        return [(cell, field.step_cost(mobility, here, cell) or 0) for here, cell in pairwise([start, *cells])]

    def way_nearby(self, goal: int) -> Way:
        """The cheapest way to a nearby hex, or empty if it takes a longer search."""
        if goal not in self._nearby:
            self._nearby[goal] = self._over_bare_map(goal) or self._search(goal, self._unit.points)
        return self._nearby[goal]

    def _cheapest_way(self, goal: int) -> Way:
        way = self.way_nearby(goal)
        if way:
            return way
        return self._search(goal, UNREACHABLE) if self._may_lead_to(goal) else []

    def _may_lead_to(self, goal: int) -> bool:
        """Whether the map has any route to a cell. A search for one that is cut off would cover the whole map."""
        start = self._unit.cell
        network = self._field.terrain.network(self._unit.mover.mobility)
        # Most such goals are one dear step away, which saves dividing a large map into its areas.
        return network.step_cost(start, goal) is not None or bool(network.areas[start] == network.areas[goal])

    def _assault(self, goal: int) -> Route:
        unit = self._unit
        if unit.flying:
            raise IllegalOrder("Helicopters cannot assault.")
        cost = dict(self._steps(unit.cell)).get(goal)
        if cost is None and goal in dict(self._free_steps(unit.cell)):
            raise IllegalOrder("Its written order does not allow that.")
        if cost is None:
            raise IllegalOrder("The unit cannot enter that hex from here, so it cannot assault it.")
        if cost > unit.points and not unit.fresh:
            raise IllegalOrder(f"An assault needs {cost} movement points, and the unit has {unit.points}.")
        return Route([(goal, cost)], assault=True)

    def _affordable(self, way: Way) -> Way:
        """As much of a way as the unit has the points for."""
        points = self._unit.points
        for place, (_, cost) in enumerate(way):
            points -= cost
            if points < 0:
                return way[:place]
        return way

    def route(self, goal: int) -> Route:
        """Plan a move, or raise `IllegalOrder`. One to a distant hex that is full or the enemy's stops next to it."""
        unit = self._unit
        if self._why_fixed:
            raise IllegalOrder(self._why_fixed)
        if goal == unit.cell:
            raise IllegalOrder("The unit is already there.")
        if not unit.points:
            raise IllegalOrder("The unit has no movement points left.")
        if unit.is_stuck:
            raise IllegalOrder("None of its vehicles can move.")
        barred = goal in self._barred
        adjacent = self._field.distance(unit.cell, goal) == 1
        if barred and adjacent:
            if goal not in self._enemy_cells:
                raise IllegalOrder("That hex is full.")
            return self._assault(goal)

        direct_cost = self.first_steps().get(goal) if adjacent else None
        way = self._cheapest_way(goal)
        if not way and direct_cost:
            way = [(goal, direct_cost)]
        if not way and self._under_written_orders:
            raise IllegalOrder("Its written order does not take it that way.")
        if not way:
            raise IllegalOrder("The unit has no way to that hex.")

        steps = self._affordable(way[:-1] if barred else way)
        # A unit that has spent nothing can always take one step, for all its points.
        if unit.fresh and direct_cost and len(steps) < len(way):
            return Route([(goal, unit.points)])
        if unit.fresh and not steps:
            first_cell, _ = way[0]
            return Route([(first_cell, unit.points)])
        if not steps:
            raise IllegalOrder(f"The first step costs more than the {unit.points} left to the unit.")
        return Route(steps)
