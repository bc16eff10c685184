"""What `Surroundings` answers, against the plain shapes."""

import pytest

from engine.grid.hexes import Grid
from engine.grid.shapes import disc
from engine.grid.surroundings import Surroundings


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("shifted", ["odd", "even"])
def test_the_cells_within_a_radius_are_those_of_the_disc_in_its_order(orientation, shifted):
    grid = Grid(7, 6, orientation, shifted)
    for cell in range(grid.size):
        hexes = disc(grid, grid.hex(cell), cell % 5)
        cells, distances = Surroundings(grid).within(cell, cell % 5)
        assert cells.tolist() == grid.cells(hexes).tolist()
        assert distances.tolist() == [grid.distance(grid.hex(cell), at) for at in hexes]
