"""The search that a huge map uses gives the same travel costs as that of an ordinary one."""

import numpy as np
import pytest

from engine.grid.hexes import Grid
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state import terrain as terrain_module
from engine.rules.operational.state.step_costs import hexside
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.state.travel_costs import OnDemandCosts, WholeMapCosts
from tests.support.makers import LAYOUTS, jumbled_board


@pytest.mark.parametrize(("seed", "movement_type"), list(enumerate(["leg", "tracked", "motorised_leg", "supply"])))
def test_costs_on_demand_are_those_of_the_whole_map_in_any_order_of_asking(seed, movement_type, monkeypatch):
    board = jumbled_board(Grid(18, 14, *LAYOUTS[seed]), seed)
    dice = np.random.default_rng(seed)
    terrain = Terrain(board, Settings())
    goals = dice.choice(np.flatnonzero(terrain.land), 1 + seed).tolist()
    bridges = frozenset({(hexside(goals[0], terrain.beside(goals[0])[0]), False)})
    whole_map = terrain.travel_costs(movement_type, *goals, bridges=bridges)
    monkeypatch.setattr(terrain_module, "_HUGE_MAP", 0)
    on_demand = Terrain(board, Settings()).travel_costs(movement_type, *goals, bridges=bridges)
    assert (type(whole_map), type(on_demand)) == (WholeMapCosts, OnDemandCosts)

    cells = dice.permutation(board.grid.size)
    expected = whole_map.at(cells)
    limit = 12
    assert np.minimum(on_demand.at(cells, limit), limit).tolist() == np.minimum(expected, limit).tolist()
    assert [on_demand.from_cell(cell) for cell in cells.tolist()] == expected.tolist()
