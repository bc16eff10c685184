"""Sightings that follow each move agree with those that are worked out afresh."""

import numpy as np
import pytest

from engine.play.dice import Dice
from engine.play.game import Game
from engine.rules.operational.state.game_state import OperationalState
from tests.support.makers import LAYOUTS, battle, true_state
from tests.support.sector import RULES


def exposed_ids(state, side):
    return [(enemy.id, level) for enemy, level in state.sightings(side).exposed.items()]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_what_a_side_sees_does_not_depend_on_how_the_units_got_there(seed):
    scenario = battle(seed, (24, 12), 16, LAYOUTS[seed], turns=4, ruleset="operational")
    scenario.environment = {"days": [{"weather": weather} for weather in ("clear", "storm", "rain", "clear")]}
    for id in list(scenario.units)[::3]:
        scenario.units[id] = scenario.units[id].with_data(abilities=["recon"])
    game = Game(RULES, scenario, seed)
    state = true_state(game)
    every_cell = np.arange(state.grid.size)
    while game.decision:
        game.apply(game.computer_order("weak"))
        fresh = OperationalState(scenario, Dice(0))
        fresh.restore(game.position().state)
        for side in 0, 1:
            assert exposed_ids(state, side) == exposed_ids(fresh, side)
            everywhere = state.sightings(side).levels_everywhere(is_combat=True)
            assert everywhere.tolist() == fresh.sightings(side).levels_at(every_cell, is_combat=True).tolist()
