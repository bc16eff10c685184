"""Travel: moves that happen at once. Plots are here too, since they share the MPs."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from engine.play.events import Event
from engine.rules.theater import spotting, weather
from engine.rules.theater.divisions import Division
from engine.rules.theater.terrain import Crossing
from engine.rules.theater.war import War

CLOSED = 1000


def _jams(war: War, side: int) -> int:
    return war.settings.movement.jam * (weather.jams_roads(war) + (war.turn <= war.alliances[side].congestion))


def cost(war: War, side: int, start: int, end: int) -> int:
    """Of one step into passable ground. The enemy beside the start is always known."""
    rules, terrain, friendly = war.settings.movement, war.terrain, war.owners.item(end) == side
    total = terrain.costs.item(end) + rules.night * war.is_pm + _jams(war, side) * terrain.jams.item(end)
    total += rules.crowded * (end in war.stacks) if friendly else rules.hostile
    total += rules.fording * (terrain.river.item(start) and not friendly and not terrain.road.item(end))
    engaged = any(cell in war.stacks and war.stacks[cell][0].side == 1 - side for cell in terrain.beside(start))
    return int(total + rules.disengaging * engaged)


class Planner:
    """Finds the cheapest ways for a side's units, as far as it can tell. Its costs are those of `cost`."""

    def __init__(self, war: War, side: int, enemies: Collection[int]) -> None:
        rules, terrain, friendly = war.settings.movement, war.terrain, war.owners == side
        self._rules, self._beside, self._river = rules, terrain.beside, terrain.river.data
        self._bare = (
            terrain.costs + rules.night * war.is_pm + _jams(war, side) * terrain.jams + rules.hostile * ~friendly
        )
        self._bare[~terrain.land] = self._bare[[*war.neutral_cells, *enemies]] = CLOSED
        self.entering, self._fording = (
            self._bare.copy(),
            (rules.fording * (~friendly & ~terrain.road)).astype(np.int16).data,
        )
        self.engaged = {cell for enemy in enemies for cell in terrain.beside(enemy)}
        for cell, stack in war.stacks.items():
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
        entering, fording, leaving = self.entering.data, self._fording, self._rules.disengaging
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


def crossing(war: War, start: int, entry: int) -> Crossing | None:
    return next((one for one in war.crossings if (one.start, one.entry) == (start, entry)), None)


def _ground_refusal(war: War, start: int, cell: int) -> str | None:
    if cell not in war.terrain.beside(start):
        return "Each hex must be next to the one before."
    if not war.terrain.land[cell]:
        return "That hex is impassable."
    return "That hex is neutral." if cell in war.neutral_cells else None


def refusal(war: War, division: Division, cell: int) -> str | None:
    """Of one step, or of the route that it enters."""
    side = division.side
    if route := crossing(war, division.cell, cell):
        if war.owners[route.end] != side or route.end in war.stacks:
            return "The far end of the route must be friendly and empty."
        return f"The route needs {route.least} MPs." if division.mps < route.least else None
    if reason := _ground_refusal(war, division.cell, cell):
        return reason
    if war.holder(cell) == 1 - side:
        return "The enemy is there. Only a maneuver can attack him."
    if not war.has_room(cell):
        return f"A hex holds at most {war.settings.movement.stacking} units."
    needed = cost(war, side, division.cell, cell)
    return f"It needs {needed} MPs, and has {division.mps}." if needed > division.mps else None


def travel(war: War, division: Division, path: Sequence[int]) -> Iterator[Event]:
    """It stops where it can go no further, and wherever it learns something new of the enemy."""
    cells, before, seen_from = [division.cell], division.mps, 0 if spotting.is_shown(war, division) else None
    for cell in path:
        if refusal(war, division, cell):
            break
        route = crossing(war, division.cell, cell)
        division.mps -= division.mps if route else cost(war, division.side, division.cell, cell)
        war.put(division, route.end if route else cell)
        cells.append(division.cell)
        learned = spotting.look_around(war, division)
        seen_from = len(cells) - 1 if seen_from is None and spotting.is_shown(war, division) else seen_from
        if learned and war.settings.limited_intelligence:
            break
    if cells[1:]:
        division.plot = ()
        war.follow_waypoints(division, cells)
        division.tire((before - division.mps) * war.settings.movement.fatigue)
        yield spotting.moving(
            war, "travel", division, cells, seen_from, {"mps": before - division.mps, "irrevocable": True}
        )


def mps_left(war: War, division: Division) -> int:
    return division.mps - len(division.plot) * war.settings.movement.maneuver


def plot_refusal(war: War, division: Division, path: Sequence[int]) -> str | None:
    rules = war.settings.movement
    if len(path) > rules.longest_plot:
        return f"A plot has at most {rules.longest_plot} hexes."
    if len(path) * rules.maneuver > division.mps:
        return f"It needs {len(path) * rules.maneuver} MPs, and has {division.mps}."
    refusals = (_ground_refusal(war, start, cell) for start, cell in zip([division.cell, *path], path, strict=False))
    return next(filter(None, refusals), None)
