"""Finding the cheapest ways to travel."""

from collections.abc import Collection

from engine.rules.theater.mechanics import mines, travel
from engine.rules.theater.state.game_state import TheaterState

_CLOSED = 1000
"""A cost that no unit can pay."""

Reach = dict[int, tuple[int, int]]
"""For each cell that a unit can get to, cheapest first: the MPs that it takes, and the cell before it on the way."""


class Pathfinder:
    """Finds the ways for a side's units, given where it believes the enemy to be. Its costs are `travel.step_cost`'s.

    It keeps no hold on the state, and takes from it only what the side knows.
    """

    def __init__(self, state: TheaterState, side: int, enemy_cells: Collection[int]) -> None:
        rules = state.settings.movement
        terrain = state.terrain
        hostile = state.owners != side
        costs = state.entry_costs.copy()
        if state.is_night:
            costs += rules.night
        costs[terrain.jams] += travel.jam_cost(state, side)
        costs[mines.known_to(state, side)] += state.settings.works.obstacle
        costs[hostile] += rules.hostile
        costs[~terrain.land | state.neutral_ground] = _CLOSED
        costs[list(enemy_cells)] = _CLOSED
        self._rules = rules
        self._terrain = terrain
        self._rivers = state.rivers
        self._hostile = hostile
        self._costs_if_empty = costs
        self._hard_to_ford_into = hostile & ~terrain.road
        self.entry_costs = costs.copy()
        """The MPs to enter each cell, whichever cell is left."""
        self.beside_enemy = {cell for enemy_cell in enemy_cells for cell in terrain.beside(enemy_cell)}
        for cell, stack in state.stacks.items():
            if stack[0].side == side:
                self.set_friends(cell, len(stack))

    def set_friends(self, cell: int, friends: int) -> None:
        """Reckon with so many of the side's units in a cell."""
        cost = self._costs_if_empty.item(cell)
        if friends >= self._rules.stacking:
            cost = _CLOSED
        elif friends:
            cost += self._rules.crowded
        self.entry_costs[cell] = cost

    def close(self, cell: int) -> None:
        """Let no way enter a cell."""
        self.entry_costs[cell] = _CLOSED

    def is_open(self, cell: int) -> bool:
        """Whether a unit could enter a cell, if it had the MPs."""
        return bool(self.entry_costs.item(cell) < _CLOSED)

    def reach(self, start: int, mps: int, detour: int = 0) -> Reach:
        """Every cell within some MPs of a start, which is the first of them and comes before itself.

        With a `detour`, a way may cost so many more MPs than the cheapest for each hex fewer of the side's own.
        """
        # This is the computer's innermost loop, and a memoryview is quicker to index than its array.
        entry_costs = self.entry_costs.data
        river = self._rivers.data
        hard_to_ford_into = self._hard_to_ford_into.data
        beside = self._terrain.beside
        found: Reach = {}
        hostile = self._hostile.data
        # A step is ranked by its MPs, and by the detour too if it takes no ground. Only the MPs are spent.
        steps_by_rank: list[list[tuple[int, int, int]]] = [[] for _ in range(mps * (detour + 1) + 1)]
        steps_by_rank[0].append((start, 0, start))
        for rank, steps in enumerate(steps_by_rank):
            for cell, spent, before in steps:
                if cell in found:
                    continue
                found[cell] = spent, before
                on_leaving = spent + self._rules.disengaging if cell in self.beside_enemy else spent
                if on_leaving >= mps:
                    continue
                from_river = river[cell]
                for onward in beside(cell):
                    if onward in found:
                        continue
                    total = on_leaving + entry_costs[onward]
                    if from_river and hard_to_ford_into[onward]:
                        total += self._rules.fording
                    if total <= mps:
                        onward_rank = rank + total - spent + (0 if hostile[onward] else detour)
                        steps_by_rank[onward_rank].append((onward, total, cell))
        return found


def path_to(reach: Reach, goal: int) -> list[int]:
    """The cells entered on the way to one that is within reach."""
    path = []
    cell = goal
    _, before = reach[cell]
    while before != cell:
        path.append(cell)
        cell = before
        _, before = reach[cell]
    path.reverse()
    return path
