"""The ways of looking that a large army uses must see what the plain one does."""

import numpy as np
import pytest

from engine.play.game import Game
from engine.rules.operational.state import sightings
from engine.rules.registry import ruleset_named
from tests.support.makers import battle, true_state


@pytest.mark.parametrize("limit", ["_LARGEST_TABLE", "_FEW_CELLS"])
def test_a_large_armys_short_cuts_see_the_same(monkeypatch, limit):
    state = true_state(Game(ruleset_named("operational"), battle(units=40, ruleset="operational"), 1))
    runs = np.arange(state.grid.size).reshape(-1, 4)

    def levels():
        return [state.sightings(0).levels_at(cells, cells % 2 == 0).tolist() for cells in runs]

    plain = levels()
    monkeypatch.setattr(sightings, limit, 0)
    assert levels() == plain
    assert np.unique(plain).tolist() == [sightings.HIDDEN, sightings.NATIONALITY, sightings.FULL]
