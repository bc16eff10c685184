"""Streams through hexes, and the rivers that they swell into along hexsides."""

import numpy as np

from engine.generate.drainage import Drainage
from engine.grid.hexes import Ints, Mask, opposite
from engine.model.board import Board

_MINOR_RIVER = 7
_MAJOR_RIVER = 40
"""Both are how many times a stream's least flow it takes to make one."""


def lay_watercourses(board: Board, drainage: Drainage, neighbours: Ints, water: Mask, stream_flow: int) -> None:
    """Lay a stream wherever `stream_flow` hexes have drained together, and a river where several times that have."""
    drains_to_land = (drainage.downstream >= 0) & ~water[drainage.downstream]
    cells = np.flatnonzero((drainage.flow >= stream_flow) & (~water | drains_to_land))
    directions = np.argmax(neighbours[cells] == drainage.downstream[cells, None], axis=1)
    is_river = drainage.flow[cells] >= stream_flow * _MINOR_RIVER
    board.set_edges("stream", cells[~is_river], directions[~is_river], present=True)
    outflows = dict(zip(cells[is_river].tolist(), directions[is_river].tolist(), strict=True))
    inflows: dict[int, list[int]] = {}
    for cell, direction in outflows.items():
        inflows.setdefault(int(drainage.downstream[cell]), []).append(opposite(direction))
    for cell, leaving in outflows.items():
        if water[cell]:
            continue
        entry = "major_river" if drainage.flow[cell] >= stream_flow * _MAJOR_RIVER else "minor_river"
        sides = _bank(inflows.get(cell, []), leaving)
        board.set_edges(entry, np.full(len(sides), cell), np.array(sides, dtype=np.int64), present=True)
    # Where a minor river meets a major one on the same hexside, only the major is kept.
    board.flat("minor_river")[:] &= ~board.flat("major_river")


def _bank(arriving: list[int], leaving: int) -> list[int]:
    """The hexsides that carry a river round a hex, from each side where it arrives to the side where it leaves.

    A river passes from hex to hex at the corner on its left hand: corner `d` on leaving by side `d`, which is corner
    `d + 1` on arriving by side `d`. Sides arrived by run clockwise from there to the way out.
    """
    sides: set[int] = set()
    for direction in arriving or [opposite(leaving)]:
        first = direction + 1
        count = (leaving - first) % 6
        sides.update((first + step) % 6 for step in range(count))
    return sorted(sides)
