"""Where the water on a landscape goes."""

from dataclasses import dataclass
from heapq import heapify, heappop, heappush

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask


@dataclass(frozen=True)
class Drainage:
    """How water runs off a map, by cell."""

    surface: Floats
    """The land with its hollows filled until they spill. It falls at every step downstream."""
    downstream: Ints
    """The cell that each drains into, or -1 at an outlet."""
    flow: Ints
    """How many cells drain through each."""


def drain(neighbours: Ints, heights: Floats, outlets: Mask, least_fall: Floats) -> Drainage:
    """Flood the land upwards from its outlets. Across a filled hollow, water falls by each cell's `least_fall`."""
    # Lists and a flat memory view are much quicker than arrays for one cell at a time.
    surface = heights.tolist()
    fall = least_fall.tolist()
    flat_neighbours = np.ascontiguousarray(neighbours).reshape(-1).data
    downstream = [-1] * len(surface)
    # `reached` and `flow` have one more entry at the end, for cell -1: off the map.
    reached = [*outlets.tolist(), True]
    lowest_first = []
    queue = [(surface[cell], cell) for cell in np.flatnonzero(outlets).tolist()]
    heapify(queue)
    while queue:
        height, cell = heappop(queue)
        lowest_first.append(cell)
        for neighbour in flat_neighbours[cell * 6 : cell * 6 + 6]:
            if not reached[neighbour]:
                reached[neighbour] = True
                downstream[neighbour] = cell
                surface[neighbour] = max(surface[neighbour], height + fall[neighbour])
                heappush(queue, (surface[neighbour], neighbour))
    flow = [1] * (len(surface) + 1)
    for cell in reversed(lowest_first):
        flow[downstream[cell]] += flow[cell]
    return Drainage(np.array(surface), np.array(downstream), np.array(flow[:-1]))
