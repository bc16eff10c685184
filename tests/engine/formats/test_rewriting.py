import random

import pytest

from engine.formats import files
from engine.formats.rewriting import Rewriter
from tests.support.makers import battle


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_rewritten_scenario_has_the_bytes_of_a_saved_one_whatever_becomes_of_its_units(seed):
    dice, scenario, rewriter = random.Random(seed), battle(seed), Rewriter()
    rewriter.cache_units(battle(seed + 1).units)
    while scenario.units:
        units = scenario.units
        unit = units[dice.choice(list(units))]
        units[unit.id] = unit.but(name=f'"Übung" {dice.random()}')
        assert rewriter.to_bytes(scenario) == files.to_bytes(scenario)
        scenario.units = dict(dice.sample(list(units.items()), len(units) - 1))
        assert rewriter.to_bytes(scenario) == files.to_bytes(scenario)
