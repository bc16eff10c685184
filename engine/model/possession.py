"""Which side each hex belongs to before the game begins."""

import numpy as np

from engine.grid.hexes import Grid, Ints
from engine.grid.paths import cell_batches
from engine.model.scenario import Scenario


def _cubes(grid: Grid, cells: Ints) -> Ints:
    """Coordinates in which the distance between hexes is the greatest difference on any axis."""
    q, r = grid.axial(*grid.split(cells))
    return np.stack([q, r, q + r], axis=1)


def possession(scenario: Scenario) -> Ints:
    """For each cell, the place in `scenario.sides` of the side with the nearest foothold, or -1 on a tie."""
    from scipy.spatial import KDTree

    grid = scenario.board.grid
    start_hexes = [grid.cells(hexes) for hexes in scenario.start_hexes().values()]
    trees = {side: KDTree(_cubes(grid, cells)) for side, cells in enumerate(start_hexes) if len(cells)}
    owners = np.empty(grid.size, np.int16)
    for cells in cell_batches(grid.size):
        places = _cubes(grid, cells)
        # The spare row of infinities leaves something to compare with, even in a scenario with no sides.
        distances = np.full((len(start_hexes) + 1, len(cells)), np.inf)
        for side, tree in trees.items():
            distances[side], _ = tree.query(places, p=np.inf)
        least = distances.min(axis=0)
        has_one_nearest = (distances == least).sum(axis=0) == 1
        owners[cells] = np.where(has_one_nearest & np.isfinite(least), distances.argmin(axis=0), -1)
    return owners
