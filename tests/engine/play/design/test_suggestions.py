"""The plans that the commander suggests for a side."""

import pytest

import engine
from engine.play.design.plan_orders import plans_as_orders
from engine.play.design.suggestions import suggest_orders
from engine.rules.registry import ruleset_named
from tests.support.cases import parley_scenario
from tests.support.makers import saved


@pytest.mark.slow
@pytest.mark.parametrize("example", ["sorelle-crossing", "maren-war", "aller-crossing", "ister-line"])
def test_every_suggestion_is_different_and_gives_legal_orders_to_its_own_side_alone(example):
    scenario = engine.load(f"example:{example}")
    ruleset = ruleset_named(scenario.ruleset)
    before = saved(scenario)
    for side in scenario.sides:
        suggestions = suggest_orders(ruleset, scenario, side)
        assert 1 <= len(suggestions) == len({repr(suggestion.formations) for suggestion in suggestions})
        for suggestion in suggestions:
            undo, _ = plans_as_orders(ruleset, scenario, suggestion.plans).apply(scenario)
            assert {scenario.side_of(formation) for formation in suggestion.formations} == {side}
            assert all(scenario.formations[formation.id] == formation for formation in suggestion.formations)
            assert [problem for problem in ruleset.problems(scenario, False) if problem.severity == "error"] == []
            undo.apply(scenario)
    assert saved(scenario) == before


def test_a_lone_formation_is_not_kept_at_home_by_a_plan_of_attack():
    scenario = engine.load("example:maren-war")
    suggestions = suggest_orders(ruleset_named("skirmish"), scenario, next(iter(scenario.sides)))
    attacks = [suggestion for suggestion in suggestions if all(plan.scheme.targets for plan in suggestion.plans)]
    assert {formation.orders.stance for attack in attacks for formation in attack.formations} == {"attack"}


def test_it_can_plan_for_only_the_formations_without_orders():
    scenario = engine.load("example:sorelle-crossing")
    ruleset = ruleset_named("tactical")
    assert suggest_orders(ruleset, scenario, "blue", keep_orders=True) == []
    first, second, *_ = scenario.formations_of_side("blue")
    scenario.formations[first.id] = first.but(orders={})
    scenario.formations[second.id] = second.but(orders={"stance": "attack"})
    suggestions = suggest_orders(ruleset, scenario, "blue", keep_orders=True)
    assert {formation.id for suggestion in suggestions for formation in suggestion.formations} == {first.id}


def test_rules_with_no_commander_suggest_nothing():
    scenario = parley_scenario(0)
    assert suggest_orders(ruleset_named("parley"), scenario, next(iter(scenario.sides))) == []
