"""How long units take to get somewhere, for a designer's overlays and checks."""

import math
from collections.abc import Callable, Container, Sequence
from heapq import heappop, heappush

from engine.grid.hexes import Mask
from engine.grid.paths import UNREACHABLE
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import TacticalUnit

LARGEST_SEARCHED = 100_000
"""On a map of more hexes than this, the checks go by straight lines and by which land is joined."""


def reach_by_turn(
    field: Battlefield, unit: TacticalUnit, start: int, turns: int, barred: Container[int]
) -> dict[int, int]:
    """The first turn in which each cell can be reached. Points do not carry over, but one step is always allowed."""
    steps = field.terrain.network(unit.mover.mobility).steps
    speed = unit.mover.speed
    best = {start: (0, speed)}
    queue = [((0, speed), start)]
    while queue:
        (turn, spent), cell = heappop(queue)
        for onward, cost in steps(cell) if (turn, spent) == best[cell] else ():
            arrival = (turn, spent + cost) if spent + cost <= speed else (turn + 1, min(cost, speed))
            if arrival[0] <= turns and onward not in barred and arrival < best.get(onward, (turns + 1, 0)):
                best[onward] = arrival
                heappush(queue, (arrival, onward))
    return {cell: turn for cell, (turn, _) in best.items() if turn}


def earliest(
    field: Battlefield, goal: int, units: Sequence[tuple[TacticalUnit, int, int]], mainland: Callable[[], Mask]
) -> int | None:
    """Each unit comes with its cell and its wait, and travels as whichever of its types gets there sooner."""
    searched = field.grid.size <= LARGEST_SEARCHED
    times = list[int]()
    joined = None if searched else mainland()
    for unit, cell, delay in units:
        for kit in filter(None, (unit.kit, unit.carrier)):
            if joined is None:
                cost = int(field.terrain.costs_to(kit.mobility, goal)[cell])
            else:
                cost = (
                    field.distance(cell, goal)
                    if joined[cell] == joined[goal] or kit.mobility.wading > 1
                    else UNREACHABLE
                )
            if cost < UNREACHABLE:
                times.append(delay + min(math.ceil(cost / kit.speed), field.distance(cell, goal)))
    return min(times, default=None)
