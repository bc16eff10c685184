"""Streams through hexes, and the rivers that they swell into along hexsides."""

import numpy as np

from engine.generate.landform import Drainage
from engine.grid.hexes import Ints, Mask, opposite
from engine.model.board import Board


def lay_watercourses(board: Board, drainage: Drainage, neighbours: Ints, water: Mask, stream_flow: int) -> None:
    """A stream rises where `stream_flow` hexes have drained together; at several times that it is a river."""
    spills = (drainage.downstream >= 0) & ~water[drainage.downstream]
    cells = np.flatnonzero((drainage.flow >= stream_flow) & (~water | spills))
    directions = np.argmax(neighbours[cells] == drainage.downstream[cells, None], axis=1)
    is_river = drainage.flow[cells] >= stream_flow * 7
    board.set_edges("stream", cells[~is_river], directions[~is_river], True)
    outflow = dict(zip(cells[is_river].tolist(), directions[is_river].tolist(), strict=True))
    inflows: dict[int, list[int]] = {}
    for cell, direction in outflow.items():
        inflows.setdefault(int(drainage.downstream[cell]), []).append(opposite(direction))
    for cell, leaving in ((cell, leaving) for cell, leaving in outflow.items() if not water[cell]):
        entry = "major_river" if drainage.flow[cell] >= stream_flow * 40 else "minor_river"
        sides = _bank(inflows.get(cell, []), leaving)
        board.set_edges(entry, np.full(len(sides), cell), np.array(sides, dtype=np.int64), True)
    board.flat("minor_river")[:] &= ~board.flat("major_river")


def _bank(arriving: list[int], leaving: int) -> list[int]:
    """The hexsides that carry a river round a hex, from each side where it arrives to the side where it leaves.

    A river passes from hex to hex at the corner on its left hand: corner `d` on leaving by side `d`, which is corner
    `d + 1` on arriving by side `d`. Sides arrived by run clockwise from there to the way out.
    """
    sides: set[int] = set()
    for direction in arriving or [opposite(leaving)]:
        sides.update((direction + 1 + step) % 6 for step in range((leaving - direction - 1) % 6))
    return sorted(sides)
