"""The cheapest ways between places, over the bare map."""

from typing import NamedTuple

from engine.grid.paths import UNREACHABLE
from engine.rules.tactical.schema.equipment import FORDS, Mobility
from engine.rules.tactical.state.battlefield import MapCache

TRACKED = Mobility(road_bound=False, wading=FORDS)
"""How an enemy is taken to move."""
WALKING_PACE = 3


class Gait(NamedTuple):
    """How a unit gets over the ground in a march of many turns."""

    mobility: Mobility
    dearest: int = 0
    """The most that a step can cost it, or 0 for no limit."""


def gait(mobility: Mobility, speed: int) -> Gait:
    """Any unit can take one step in a turn, so for one on foot no ground is slower than that."""
    return Gait(mobility, WALKING_PACE if speed <= WALKING_PACE else 0)


def way(map_cache: MapCache, mobility: Mobility, start: int, goal: int, most: int) -> tuple[int, ...]:
    """Up to so many of the cells that are entered on the way from one to another. There are none if there is no way."""
    key = way, mobility, start, goal, most
    known: tuple[int, ...] | None = map_cache.memo.get(key)
    if known is not None:
        return known
    costs = map_cache.terrain.costs_to(mobility, goal)
    steps = map_cache.terrain.network(mobility).steps
    cells: list[int] = []
    cell = start
    while len(cells) < most and 0 < costs.item(cell) < UNREACHABLE:
        _, cell = min([(costs.item(onward) + cost, onward) for onward, cost in steps(cell)])
        cells.append(cell)
    return map_cache.remember(key, tuple(cells))
