"""A large map is searched in parts, which must give what searching the whole does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.grid import paths
from engine.grid.paths import ComputedNeighbours, Flood, Network
from tests.support.makers import grids


@given(grids(least=1))
def test_computed_neighbours_are_those_of_the_table(grid):
    table = grid.neighbour_table().tolist()
    computed = ComputedNeighbours(grid)
    assert computed[np.arange(grid.size)].tolist() == table
    assert [computed[cell].tolist() for cell in range(grid.size)] == table


@given(grids(least=3), st.integers(0, 10_000), st.sampled_from([0.2, 0.5, 0.9]))
def test_areas_and_costs_are_the_same_when_found_in_parts(grid, seed, open_share):
    dice = np.random.default_rng(seed)
    step_costs = dice.integers(1, 30, (grid.size, 6)) * (dice.random((grid.size, 6)) < open_share)
    goal = int(dice.integers(grid.size))
    whole = Network(grid.neighbour_table(), step_costs)
    areas = whole.areas.tolist()
    costs = whole.costs_to(goal)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paths, "LARGEST_SMALL_MAP", 7)
        patch.setattr(paths, "_LARGEST_TABLE", 7)
        in_parts = Network(ComputedNeighbours(grid), step_costs)
        assert in_parts.areas.tolist() == areas
        assert in_parts.costs_to(goal).tolist() == costs.tolist()
        flood = in_parts.costs_on_demand(goal)
    assert isinstance(flood, Flood)
    nearest_first = np.argsort(costs)
    assert flood.take(nearest_first[:4]).tolist() == costs[nearest_first[:4]].tolist()
    assert [flood.item(cell) for cell in nearest_first] == costs[nearest_first].tolist()
