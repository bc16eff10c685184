"""Which side each hex belongs to before the game begins."""

import numpy as np

from engine.grid.hexes import Grid, Ints
from engine.model.scenario import Scenario

_NEIGHBOURS = np.array([[0, 1, 1], [1, 1, 1], [1, 1, 0]], bool)
"""A hex and the six around it, in axial coordinates."""


def _distances(grid: Grid, footholds: Ints) -> Ints:
    """The distance from every cell to the nearest of some, of which there must be one."""
    from scipy.ndimage import distance_transform_cdt

    columns = np.arange(grid.columns, dtype=np.int32)
    rows = np.arange(grid.rows, dtype=np.int32)
    q, r = np.broadcast_arrays(*grid.axial(columns[None, :], rows[:, None]))
    q = (q - q.min()).reshape(-1)
    r = (r - r.min()).reshape(-1)
    is_empty = np.ones((q.max() + 1, r.max() + 1), bool)
    is_empty[q[footholds], r[footholds]] = False
    distances: Ints = distance_transform_cdt(is_empty, _NEIGHBOURS)[q, r]
    return distances


def possession(scenario: Scenario) -> Ints:
    """For each cell, the place in `scenario.sides` of the side with the nearest foothold, or -1 on a tie."""
    grid = scenario.board.grid
    owners = np.full(grid.size, -1, np.int16)
    least = np.full(grid.size, grid.columns + grid.rows, np.int32)
    for side, hexes in enumerate(scenario.start_hexes().values()):
        footholds = grid.cells(hexes)
        if len(footholds):
            distances = _distances(grid, footholds)
            owners[distances == least] = -1
            owners[distances < least] = side
            np.minimum(least, distances, out=least)
    return owners
