import os
import random

import pytest

from tests.support.makers import battle, saved
from tests.support.wanderer import Wanderer

RULESETS = ["tactical", "skirmish", "operational", "theater"]


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("HEXFRONT_WALKS", "4").split(","))))
def test_random_gestures_and_commands_raise_nothing_and_undo_to_the_first_bytes(qtbot, seed):
    """Four walks make 2,000 steps. `HEXFRONT_WALKS=4,40` takes others."""
    random.seed(seed)
    studio, scenario = Wanderer(qtbot, seed), battle(seed, (14, 12), 12, ruleset=RULESETS[seed % 4])
    try:
        first = saved(scenario)
        studio.open(scenario)
        for _ in range(500):
            with qtbot.captureExceptions() as faults:
                studio.step()
            if faults or studio.surprises:
                raise AssertionError(list(studio.trail)) from (faults[0][1] if faults else studio.surprises.pop())
        studio.window.go_to("map")
        history, last = studio.document.history, saved(studio.document.scenario)
        steps = len(history.done)
        assert (studio.document.scenario is scenario, len(studio.visits) > 4, steps > 5) == (True, True, True)
        studio.document.go_to_step(0)
        assert saved(scenario) == first
        studio.document.go_to_step(steps)
        assert saved(scenario) == last
        assert not studio.unusable, "\n".join(sorted(studio.unusable))
    finally:
        studio.close()
