"""The computer's quick readings of the map agree with the rules."""

import random

import numpy as np
import pytest

from engine.rules.registry import ruleset_named
from engine.rules.skirmish.ai.survey import Survey
from engine.rules.skirmish.schema.settings import TerrainEffect
from tests.support.makers import battle

layouts = pytest.mark.parametrize("layout", [("flat", "odd"), ("pointy", "even")])


def ground_of(layout, **settings):
    scenario = battle(3, (24, 20), 8, layout, ruleset="skirmish")
    scenario.settings |= settings
    field = TerrainEffect(car_spaces=2, fire_range=3).model_dump(mode="json")
    scenario.settings["terrain"] = scenario.settings["terrain"] | {"field": field}
    return ruleset_named("skirmish").staff(scenario).ground


@layouts
@pytest.mark.parametrize(("longest_range", "fire_from_cover"), [(1, False), (4, False), (6, True)])
def test_a_field_of_fire_has_just_the_cells_that_the_rules_allow(layout, longest_range, fire_from_cover):
    ground = ground_of(layout, fire_from_cover=fire_from_cover)
    cells = random.Random(1).sample(range(ground.grid.size), 40)
    fields = Survey(ground, longest_range, fire_from_cover).fields_of_fire(np.array(cells))
    for cell, field in zip(cells, fields.tolist(), strict=True):
        assert set(field) - {-1} == set(ground.field_of_fire(cell, longest_range)) - {cell}


@layouts
@pytest.mark.parametrize(("car", "spaces"), [(False, 1), (True, 2), (True, 4)])
def test_a_reach_has_every_cell_at_the_moves_that_the_rules_would_charge(layout, car, spaces):
    ground = ground_of(layout)
    mobility = ground.mobility(car, spaces)
    for cell in random.Random(2).sample(np.flatnonzero(ground.passable).tolist(), 15):
        reach = mobility.reach(cell, 5)
        charged = {end: way.moves for end, way in mobility.ways(cell, 5).items()}
        assert dict(zip(reach.cells.tolist(), reach.moves.tolist(), strict=True)) == charged
