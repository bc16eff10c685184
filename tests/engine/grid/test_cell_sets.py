"""Sets of cells as bits agree with the grid's own geometry."""

from itertools import product

import numpy as np
import pytest

from engine.grid.cell_sets import CellSets
from engine.grid.hexes import Grid
from engine.grid.regions import flood, steps_from


@pytest.mark.parametrize("layout", list(product(["flat", "pointy"], ["odd", "even"])))
@pytest.mark.parametrize("seed", range(5))
def test_spreading_and_flooding_match_the_grid_within_any_part_of_it(layout, seed):
    grid = Grid(11, 9, *layout)
    dice = np.random.default_rng(seed)
    part = dice.random(grid.size) < 0.9
    member = dice.random(grid.size) < 0.5
    sets = CellSets(grid, np.flatnonzero(part))
    assert sets.spread(sets.where(member)) == sets.where(steps_from(grid, member & part, 1) <= 1)
    start = int((member & part).argmax())
    joined = flood(grid, (member & part).reshape(grid.shape), grid.hex(start))
    assert sets.flood(sets.only(start), sets.where(member)) == sets.of(joined.tolist())
