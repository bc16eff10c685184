"""Where a unit can go and by what way, from one seat's knowledge alone."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from engine.grid.paths import UNREACHABLE, PathTree, Steps, cheapest_route, spread
from engine.play.orders import IllegalOrder
from engine.rules.tactical.state.units import TacticalUnit

if TYPE_CHECKING:
    from engine.rules.tactical.view.view import TacticalView


class Route(NamedTuple):
    steps: list[tuple[int, int]]
    """The cells that can be entered this turn, each with its cost."""
    assault: bool = False


class Router:
    def __init__(self, known: "TacticalView", unit: TacticalUnit) -> None:
        self._known = known
        self._field = known.field
        self._troop = unit
        self._bound = known.field.settings.written_orders
        self._free_steps = known.field.steps(unit.mover.mobility)
        self._exact: PathTree | None = None
        self._nearby: dict[int, list[tuple[int, int]]] = {}
        self._steps: Steps = self._as_written if self._bound else self._free_steps

    def _as_written(self, cell: int) -> Sequence[tuple[int, int]]:
        """Only steps that bring the unit nearer to its written goal. Fire support stops once it can reach."""
        unit = self._troop
        field = self._field
        goal = self._known.written_goal(self._troop)
        if goal is None:
            return ()
        if unit.written.duty == "support":
            direct = field.lines.clear_range(cell, goal, unit.flying, False, ())
            if 0 < direct <= unit.direct_range or field.distance(cell, goal) <= unit.indirect_range:
                return ()
        to_go = field.terrain.costs_to(unit.mover.mobility, goal).data
        return [step for step in self._free_steps(cell) if to_go[step[0]] < to_go[cell]]

    def first_steps(self) -> dict[int, int]:
        """Under written orders, a unit that is under fire may instead take one step into cover."""
        unit = self._troop
        steps = dict(self._steps(self._troop.cell))
        for cell, cost in self._free_steps(unit.cell) if self._bound and unit.under_fire and not unit.moved else ():
            footing = self._field.footing(cell)
            if footing.cover or footing.front_cover or footing.direct_save:
                steps[cell] = cost
        return steps

    def exact_spread(self) -> PathTree:
        if self._exact is None:
            unit = self._troop
            self._exact = spread(self._steps, unit.cell, 0 if unit.is_stuck else unit.points, self._known.barred)
        return self._exact

    def reach(self) -> dict[int, int]:
        """The cost of every hex that the unit can get to now. One that has spent nothing can always take one step."""
        unit = self._troop
        reach = self.exact_spread().by_cell()
        for cell, cost in () if unit.is_stuck else self.first_steps().items():
            if cell not in self._known.barred and (unit.fresh or cost <= unit.points):
                reach.setdefault(cell, min(cost, unit.points))
        return reach

    def _over_bare_map(self, goal: int) -> list[tuple[int, int]]:
        """The way that is kept for a nearby hex, if nothing stands in it and no obstacle has been cleared."""
        unit = self._troop
        field = self._field
        works = self._field.works
        cleared = field.terrain.has_works and any(
            not there >= field.terrain.footing(cell).works for cell, there in works.items()
        )
        steps = (
            []
            if self._bound or cleared
            else field.terrain.spread(unit.mover.mobility, unit.cell, unit.mover.speed).steps(goal)
        )
        barred = self._known.barred
        for cell, _ in steps:
            if cell in works or (cell in barred and cell != goal):
                return []
        return steps

    def _search(self, goal: int, most: int) -> list[tuple[int, int]]:
        start = self._troop.cell
        field = self._field
        mobility = self._troop.mover.mobility
        cells = cheapest_route(self._steps, start, goal, partial(field.distance, goal), self._known.barred, most)
        return [(cell, field.step_cost(mobility, here, cell) or 0) for here, cell in pairwise([start, *cells])]

    def within_reach(self, goal: int) -> list[tuple[int, int]]:
        """The cheapest way to a nearby hex, or empty if it takes a longer search."""
        if goal not in self._nearby:
            self._nearby[goal] = self._over_bare_map(goal) or self._search(goal, self._troop.points)
        return self._nearby[goal]

    def _cheapest(self, goal: int) -> list[tuple[int, int]]:
        if steps := self.within_reach(goal):
            return steps
        areas = self._field.terrain.network(self._troop.mover.mobility).areas
        return self._search(goal, UNREACHABLE) if areas[self._troop.cell] == areas[goal] else []

    def _assault(self, goal: int, cost: int | None) -> Route:
        unit = self._troop
        if unit.flying:
            raise IllegalOrder("Helicopters cannot assault.")
        if cost is None:
            forbidden = goal in dict(self._free_steps(unit.cell))
            raise IllegalOrder(
                "Its written order does not allow that."
                if forbidden
                else "The unit cannot enter that hex from here, so it cannot assault it."
            )
        if cost > unit.points and not unit.fresh:
            raise IllegalOrder(f"An assault needs {cost} movement points, and the unit has {unit.points}.")
        return Route([(goal, cost)], assault=True)

    def route(self, goal: int) -> Route:
        """A move to a distant hex that is full or held by the enemy stops next to it. Raises `IllegalOrder`."""
        unit = self._troop
        field = self._field
        if goal == unit.cell:
            raise IllegalOrder("The unit is already there.")
        if not unit.points or unit.is_stuck:
            raise IllegalOrder(
                "None of its vehicles can move." if unit.points else "The unit has no movement points left."
            )
        blocked = goal in self._known.barred
        if blocked and field.distance(unit.cell, goal) == 1:
            if self._known.stack(goal)[0].side == unit.side:
                raise IllegalOrder("That hex is full.")
            return self._assault(goal, dict(self._steps(unit.cell)).get(goal))
        direct = self.first_steps().get(goal) if field.distance(unit.cell, goal) == 1 else None
        way = self._cheapest(goal) or ([] if direct is None else [(goal, direct)])
        if not way:
            raise IllegalOrder(
                "Its written order does not take it that way." if self._bound else "The unit has no way to that hex."
            )
        steps = []
        points = unit.points
        for step in way[:-1] if blocked else way:
            if (points := points - step[1]) < 0:
                break
            steps.append(step)
        if unit.fresh and (not steps or (direct and steps[-1][0] != goal)):
            return Route([(goal if direct else way[0][0], unit.points)])
        if not steps:
            raise IllegalOrder(f"The first step costs more than the {unit.points} left to the unit.")
        return Route(steps)
