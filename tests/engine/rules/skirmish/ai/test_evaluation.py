"""What the fitted evaluation makes of plain differences between positions."""

import numpy as np

from engine.rules.skirmish.ai.division import Division
from engine.rules.skirmish.ai.evaluation import FEATURE_STEPS, GREATEST_FEATURE, evaluate, networks
from engine.rules.skirmish.ai.skills import SKILLS
from tests.support.frontier import COUNTRIES, Frontier


def four_countries():
    """Each has a light and a medium tank in midfield."""
    frontier = Frontier(*COUNTRIES)
    for country, row, col in ("aldria", 8, 10), ("brevia", 8, 2), ("corvany", 17, 10), ("dravik", 17, 2):
        frontier.add(country, row, 3, col=col)
        frontier.add(country, row, 4, col=col + 1)
    return frontier


def features_of(frontier):
    knowledge = frontier.start().view("aldria").knowledge
    division = Division(knowledge, SKILLS["strong"], None, knowledge.commanded_units)
    idle = division.fire_plan(firers=())
    return division.features_after(idle.chosen(np.arange(len(idle.unit))[None]))


def worth_with(country, type):
    frontier = four_countries()
    frontier.add(country, 7 if country == "aldria" else 18, type, col=10)
    return evaluate(features_of(frontier)).item()


def test_a_tank_counts_for_its_side_and_a_heavier_one_for_more():
    even = evaluate(features_of(four_countries())).item()
    assert worth_with("aldria", 5) > worth_with("aldria", 3) > even > worth_with("corvany", 3)


def test_a_concealed_type_changes_nothing():
    assert worth_with("corvany", 3) == worth_with("corvany", 5)


def test_every_feature_has_weights():
    for whose, side in zip(("own", "enemy"), features_of(four_countries()), strict=True):
        assert set(networks()[f"{whose} units"].features) == set(side.units)
        assert set(networks()[f"{whose} countries"].features) == set(side.countries)


def test_the_weights_are_small_enough_for_their_sums_to_be_exact_on_any_machine():
    greatest_exact = 2 ** (np.finfo(np.float32).nmant + 1)
    for network in networks().values():
        assert np.abs(network.hidden).sum(axis=1).max() * GREATEST_FEATURE * FEATURE_STEPS < greatest_exact
