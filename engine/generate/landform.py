"""The shape of the land and where its water goes."""

from dataclasses import dataclass
from heapq import heapify, heappop, heappush

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Ints, Mask
from engine.grid.noise import noise


class Patterns:
    """Smooth random fields over a grid's cells."""

    def __init__(self, grid: Grid, seed: int) -> None:
        self._seed = seed
        points = plane.centres(grid, *grid.split(np.arange(grid.size))) / plane.FLAT_TO_FLAT
        self.x, self.y = points[:, 0], points[:, 1]

    def field(self, wavelength: float, stream: int, octaves: int = 3) -> Floats:
        """Features about `wavelength` hexes across, with finer ones on top."""
        total = np.zeros(len(self.x))
        for octave in range(octaves):
            seed = self._seed * 1009 + stream * 7 + octave
            total += noise(self.x + 91.7, self.y + 53.3, wavelength / 2.1**octave, seed) * 0.48**octave
        return total


def ranked(values: Floats) -> Floats:
    """Each value's place among them all, from 0 up to 1, so that a threshold picks an exact share."""
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values)) / len(values)
    return ranks


@dataclass(frozen=True)
class Drainage:
    surface: Floats
    """The land with its hollows filled until they spill. It falls at every step downstream."""
    downstream: Ints
    """The cell that each drains into, or -1 at an outlet."""
    flow: Ints
    """How many cells drain through each."""


def drain(neighbours: Ints, heights: Floats, outlets: Mask, wander: Floats) -> Drainage:
    """Flood the land upwards from its outlets. Across a filled hollow water falls by `wander` a step."""
    surface = heights.tolist()
    rise = wander.tolist()
    downstream = [-1] * len(surface)
    order = []
    reached = [*outlets.tolist(), True]
    queue = [(surface[cell], cell) for cell in np.flatnonzero(outlets).tolist()]
    heapify(queue)
    table = (np.ascontiguousarray(neighbours).reshape(-1)).data
    while queue:
        height, cell = heappop(queue)
        order.append(cell)
        for beside in table[cell * 6 : cell * 6 + 6]:
            if not reached[beside]:
                reached[beside] = True
                downstream[beside] = cell
                surface[beside] = max(surface[beside], height + rise[beside])
                heappush(queue, (surface[beside], beside))
    flow = [1] * (len(surface) + 1)
    for cell in reversed(order):
        flow[downstream[cell]] += flow[cell]
    return Drainage(np.array(surface), np.array(downstream), np.array(flow[:-1]))
