"""Travel: moves that happen at once. Plots are here too, since they share the MPs."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from engine.play.events import Event
from engine.rules.theater.mechanics import spotting, weather
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import Crossing
from engine.rules.theater.state.units import Division

CLOSED = 1000


def _jams(state: TheaterState, side: int) -> int:
    return state.settings.movement.jam * (weather.jams_roads(state) + (state.turn <= state.alliances[side].congestion))


def cost(state: TheaterState, side: int, start: int, end: int) -> int:
    """Of one step into passable ground. The enemy beside the start is always known."""
    rules = state.settings.movement
    terrain = state.terrain
    friendly = state.owners.item(end) == side
    total = terrain.costs.item(end) + rules.night * state.is_pm + _jams(state, side) * terrain.jams.item(end)
    total += rules.crowded * (end in state.stacks) if friendly else rules.hostile
    total += rules.fording * (terrain.river.item(start) and not friendly and not terrain.road.item(end))
    engaged = any(cell in state.stacks and state.stacks[cell][0].side == 1 - side for cell in terrain.beside(start))
    return int(total + rules.disengaging * engaged)


class Planner:
    """Finds the cheapest ways for a side's units, as far as it can tell. Its costs are those of `cost`."""

    def __init__(self, state: TheaterState, side: int, enemies: Collection[int]) -> None:
        rules = state.settings.movement
        terrain = state.terrain
        friendly = state.owners == side
        self._rules = rules
        self._beside = terrain.beside
        self._river = terrain.river.data
        self._bare = (
            terrain.costs + rules.night * state.is_pm + _jams(state, side) * terrain.jams + rules.hostile * ~friendly
        )
        self._bare[~terrain.land] = self._bare[[*state.neutral_cells, *enemies]] = CLOSED
        self.entering = self._bare.copy()
        self._fording = (rules.fording * (~friendly & ~terrain.road)).astype(np.int16).data
        self.engaged = {cell for enemy in enemies for cell in terrain.beside(enemy)}
        for cell, stack in state.stacks.items():
            if stack[0].side == side:
                self.occupy(cell, len(stack))

    def occupy(self, cell: int, friends: int) -> None:
        full = friends >= self._rules.stacking
        self.entering[cell] = CLOSED if full else self._bare.item(cell) + self._rules.crowded * bool(friends)

    def reach(self, start: int, mps: int) -> dict[int, tuple[int, int]]:
        """Each cell within reach, cheapest first, with its cost and the cell before it."""
        found: dict[int, tuple[int, int]] = {}
        queues: list[list[tuple[int, int]]] = [[] for _ in range(mps + 1)]
        queues[0].append((start, start))
        entering = self.entering.data
        fording = self._fording
        leaving = self._rules.disengaging
        for spent, queue in enumerate(queues):
            for cell, before in queue:
                if cell not in found:
                    found[cell] = spent, before
                    if (base := spent + leaving * (cell in self.engaged)) < mps:
                        wet = self._river[cell]
                        for onward in self._beside(cell):
                            if (
                                onward not in found
                                and (total := base + entering[onward] + (wet and fording[onward])) <= mps
                            ):
                                queues[total].append((onward, cell))
        return found


def way(reach: dict[int, tuple[int, int]], goal: int) -> list[int]:
    """The cells entered on the way to one."""
    cells = []
    while reach[goal][1] != goal:
        cells.append(goal)
        goal = reach[goal][1]
    return cells[::-1]


def crossing(state: TheaterState, start: int, entry: int) -> Crossing | None:
    return next((one for one in state.crossings if (one.start, one.entry) == (start, entry)), None)


def _ground_refusal(state: TheaterState, start: int, cell: int) -> str | None:
    if cell not in state.terrain.beside(start):
        return "Each hex must be next to the one before."
    if not state.terrain.land[cell]:
        return "That hex is impassable."
    return "That hex is neutral." if cell in state.neutral_cells else None


def refusal(state: TheaterState, division: Division, cell: int) -> str | None:
    """Of one step, or of the route that it enters."""
    side = division.side
    if route := crossing(state, division.cell, cell):
        if state.owners[route.end] != side or route.end in state.stacks:
            return "The far end of the route must be friendly and empty."
        return f"The route needs {route.least} MPs." if division.mps < route.least else None
    if reason := _ground_refusal(state, division.cell, cell):
        return reason
    if state.holder(cell) == 1 - side:
        return "The enemy is there. Only a maneuver can attack him."
    if not state.has_room(cell):
        return f"A hex holds at most {state.settings.movement.stacking} units."
    needed = cost(state, side, division.cell, cell)
    return f"It needs {needed} MPs, and has {division.mps}." if needed > division.mps else None


def travel(state: TheaterState, division: Division, path: Sequence[int]) -> Iterator[Event]:
    """It stops where it can go no further, and wherever it learns something new of the enemy."""
    cells = [division.cell]
    before = division.mps
    seen_from = 0 if spotting.is_shown(state, division) else None
    for cell in path:
        if refusal(state, division, cell):
            break
        route = crossing(state, division.cell, cell)
        division.mps -= division.mps if route else cost(state, division.side, division.cell, cell)
        state.put(division, route.end if route else cell)
        cells.append(division.cell)
        learned = spotting.look_around(state, division)
        seen_from = len(cells) - 1 if seen_from is None and spotting.is_shown(state, division) else seen_from
        if learned and state.settings.limited_intelligence:
            break
    if cells[1:]:
        division.plot = ()
        state.follow_waypoints(division, cells)
        division.tire((before - division.mps) * state.settings.movement.fatigue)
        yield spotting.moving(
            state, "travel", division, cells, seen_from, {"mps": before - division.mps, "irrevocable": True}
        )


def mps_left(state: TheaterState, division: Division) -> int:
    return division.mps - len(division.plot) * state.settings.movement.maneuver


def plot_refusal(state: TheaterState, division: Division, path: Sequence[int]) -> str | None:
    rules = state.settings.movement
    if len(path) > rules.longest_plot:
        return f"A plot has at most {rules.longest_plot} hexes."
    if len(path) * rules.maneuver > division.mps:
        return f"It needs {len(path) * rules.maneuver} MPs, and has {division.mps}."
    refusals = (_ground_refusal(state, start, cell) for start, cell in zip([division.cell, *path], path, strict=False))
    return next(filter(None, refusals), None)
