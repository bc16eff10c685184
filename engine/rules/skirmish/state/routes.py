"""The cheapest ways to drive, counted in whole moves."""

from collections.abc import Container
from typing import NamedTuple

from engine.grid.paths import Steps


class Way(NamedTuple):
    moves: int
    cells: tuple[int, ...]
    """Those entered on the way."""


def explore(
    steps: Steps, spaces: int, start: int, moves: int, barred: Container[int], stops: Container[int], goal: int = -1
) -> dict[int, Way]:
    """The way to each cell within some moves, nearest first. The search ends early once it finds a `goal`.

    `steps` gives each step's rate in spaces a move. One move buys k steps if each has a rate of k or more, so a slow
    step takes a whole move and any spare part is lost. No way enters a `barred` cell or goes on from one of `stops`.
    """
    ways = {start: Way(0, ())}
    frontier = [start]
    for move in range(1, moves + 1):
        driving = {cell: (spaces, ways[cell].cells) for cell in frontier}
        fresh: dict[int, Way] = {}
        for taken in range(1, spaces + 1):
            onward: dict[int, tuple[int, tuple[int, ...]]] = {}
            for cell, (slowest, cells) in driving.items():
                for beside, rate in steps(cell):
                    rate = min(rate, slowest)
                    if rate >= taken and beside not in ways and beside not in barred:
                        if beside not in fresh:
                            fresh[beside] = Way(move, (*cells, beside))
                        if rate > taken and beside not in stops and rate > onward.get(beside, (0,))[0]:
                            onward[beside] = rate, (*cells, beside)
            driving = onward
        ways |= fresh
        if goal in fresh or not fresh:
            break
        frontier = [cell for cell in fresh if cell not in stops]
    return ways
