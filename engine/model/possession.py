"""Which side each hex belongs to before the game begins."""

import numpy as np

from engine.grid.hexes import Grid, Ints
from engine.model.scenario import Scenario


def _cubes(grid: Grid, cells: Ints) -> Ints:
    """Coordinates in which the distance between hexes is the greatest difference on any axis."""
    q, r = grid.axial(*grid.split(cells))
    return np.stack([q, r, q + r], axis=1)


def possession(scenario: Scenario) -> Ints:
    """For each cell, the place in `scenario.sides` of the side with the nearest foothold, or -1 on a tie."""
    from scipy.spatial import KDTree

    grid = scenario.board.grid
    footholds = scenario.footholds()
    everywhere = _cubes(grid, np.arange(grid.size))
    gaps = np.full((len(footholds) + 1, grid.size), np.inf)
    for place, hexes in enumerate(footholds.values()):
        if len(cells := grid.cells(hexes)):
            gaps[place] = KDTree(_cubes(grid, cells)).query(everywhere, p=np.inf)[0]
    alone = (gaps == gaps.min(axis=0)).sum(axis=0) == 1
    return np.where(alone & np.isfinite(gaps.min(axis=0)), gaps.argmin(axis=0), -1)
