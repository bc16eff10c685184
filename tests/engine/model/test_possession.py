"""Who starts with each hex, against plain distances."""

import pytest

from engine.model.possession import possession
from tests.support.makers import battle

LAYOUTS = [(orientation, shifted) for orientation in ("flat", "pointy") for shifted in ("odd", "even")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_hex_goes_to_the_side_with_the_nearest_unit_and_to_nobody_on_a_tie(layout):
    scenario = battle(size=(15, 12), units=8, layout=layout)
    grid = scenario.board.grid
    for cell, owner in enumerate(possession(scenario)):
        first, second = (
            min(grid.distance(grid.hex(cell), at) for at in side) for side in scenario.start_hexes().values()
        )
        assert owner == (-1 if first == second else int(second < first))
