"""How long units take to get somewhere, for a designer's overlays and checks."""

import math
from collections.abc import Callable, Container, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from engine.grid.hexes import Mask
from engine.grid.paths import UNREACHABLE
from engine.rules.tactical.schema.equipment import SWIMS, Mobility
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import TacticalUnit

LARGEST_SEARCHED = 100_000
"""On a map of more hexes than this, the checks go by straight lines and by which land is joined."""


class Traveller(NamedTuple):
    """A unit, where it starts, and how many turns it must wait first."""

    unit: TacticalUnit
    cell: int
    delay: int


def reach_by_turn(
    field: Battlefield, unit: TacticalUnit, start: int, turns: int, barred: Container[int]
) -> dict[int, int]:
    """The first turn in which each cell can be reached. Points do not carry over, but one step is always allowed."""
    steps = field.terrain.network(unit.mover.mobility).steps
    speed = unit.mover.speed
    # A time is a turn and the points spent in it. The unit starts at the very end of turn 0.
    best = {start: (0, speed)}
    queue = [(best[start], start)]
    too_late = (turns + 1, 0)
    while queue:
        time, cell = heappop(queue)
        if time != best[cell]:
            continue
        turn, spent = time
        for onward, cost in steps(cell):
            arrival = (turn, spent + cost) if spent + cost <= speed else (turn + 1, min(cost, speed))
            if onward not in barred and arrival < best.get(onward, too_late):
                best[onward] = arrival
                heappush(queue, (arrival, onward))
    return {cell: turn for cell, (turn, _) in best.items() if turn}


def _least_cost(field: Battlefield, mobility: Mobility, start: int, goal: int, mainland: Mask | None) -> int:
    """The cost of the cheapest way or, given a `mainland` to go by instead, no more than that."""
    if mainland is None:
        return int(field.terrain.costs_to(mobility, goal).item(start))
    if mainland[start] == mainland[goal] or mobility.wading == SWIMS:
        return field.distance(start, goal)
    return UNREACHABLE


def earliest(
    field: Battlefield, goal: int, travellers: Sequence[Traveller], find_mainland: Callable[[], Mask]
) -> int | None:
    """The first turn in which any of some units could be in a cell, or None if none ever could.

    Each travels as whichever of its types gets there sooner.
    """
    mainland = find_mainland() if field.grid.size > LARGEST_SEARCHED else None
    arrivals = []
    for unit, start, delay in travellers:
        unit_types = [unit.unit_type, unit.carrier] if unit.carrier else [unit.unit_type]
        for unit_type in unit_types:
            cost = _least_cost(field, unit_type.mobility, start, goal, mainland)
            if cost < UNREACHABLE:
                # However dear the ground, a unit can take one step a turn.
                turns = min(math.ceil(cost / unit_type.speed), field.distance(start, goal))
                arrivals.append(delay + turns)
    return min(arrivals, default=None)
