"""Campaigns under each of the bundled rulesets."""

from collections import Counter
from functools import cache

import pytest

from engine.examples import examples
from engine.formats import files
from engine.model.problems import errors
from engine.play.campaign.model import RESULTS, Campaign, Chapter
from engine.play.campaign.progression import first_scenario, next_scenario, random_chain
from engine.play.endings import Resign
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from tests.support.makers import battle

NAMES = "tactical", "skirmish", "operational", "theater"
every_ruleset = pytest.mark.parametrize("name", NAMES)


@cache
def fought(name):
    """A small battle that the computer has played, until a few units have been destroyed or it is over."""
    scenario = battle(2, units=12, turns=12, ruleset=name)
    game = Game(ruleset_named(name), scenario, 1)
    destroyed = 0
    while game.decision and (destroyed < 2 or not game.may_end_early):
        destroyed += sum(event.kind == "destroyed" for event in game.apply(game.computer_order("strong")))
    if game.decision:
        game.apply(Resign())
    return game


def next_chapter(game, design, replacements):
    first = Chapter(game.scenario, dict.fromkeys(RESULTS, "b"), tuple(game.scenario.formations), {}, replacements)
    _, progress = first_scenario(Campaign(chapters={"a": first, "b": Chapter(design)}))
    return next_scenario(game, progress)


def strength(rules, scenario):
    return sum(map(rules.staff(scenario).strength, scenario.units.values()))


def plays_on(rules, scenario):
    assert errors(rules.problems(scenario)) == []
    game = Game(rules, scenario, 1)
    while game.decision and game.view(None).turn < 2:
        game.apply(game.computer_order("weak"))
    return game.view(None).turn == 2


@pytest.mark.slow
@every_ruleset
def test_losses_carry_over_and_are_made_good_as_far_as_the_chapter_says(name):
    game = fought(name)
    rules = game.ruleset
    strengths = []
    for replacements in 0, 100:
        following, progress = next_chapter(game, game.scenario, replacements)
        units = [unit for formation in progress.carried if not formation.is_stocks for unit in formation.units]
        assert not any(formation.relieved for formation in progress.carried)
        assert any(unit.lost for unit in units)
        assert any(unit.replaced for unit in units) == bool(replacements)
        assert sum(unit.goes_on for unit in units) == pytest.approx(strength(rules, following), abs=len(units) / 2)
        assert plays_on(rules, following)
        strengths.append(strength(rules, following))
    assert strengths[0] < strengths[1] <= strength(rules, game.scenario)


@pytest.mark.slow
@every_ruleset
def test_veterans_with_no_namesakes_join_their_sides_on_another_map(name):
    game = fought(name)
    design = battle(5, (24, 18), units=8, ruleset=name)
    design.formations = {id: formation.but(name=f"Local {id}") for id, formation in design.formations.items()}
    following, progress = next_chapter(game, design, None)
    assert not any(formation.relieved for formation in progress.carried)
    assert len(following.units) == len(design.units) + len(game.veterans()[1])
    assert plays_on(game.ruleset, following)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in NAMES if ruleset_named(name).campaigns])
def test_any_battle_goes_on_as_a_random_one_with_the_winners_veterans(name):
    game = fought(name)
    winner = game.outcome.winner
    following, _ = next_scenario(game, random_chain(game.ruleset, game.scenario))
    veterans = [unit.title for unit in game.veterans()[1] if game.scenario.side_of(unit) == winner]
    assert [unit.title for unit in following.units_of_side(winner)] == veterans
    assert plays_on(game.ruleset, following)


# The other two Central Front scenarios differ from the first only in how far each side has mobilised.
@pytest.mark.slow
@pytest.mark.parametrize("example", sorted(examples().keys() - {"central-front-partial", "central-front-mobilised"}))
def test_every_example_can_follow_itself_or_go_on_at_random(example):
    scenario = files.load(examples()[example])
    rules = ruleset_named(scenario.ruleset)
    game = Game(rules, scenario, 1)
    game.apply(Resign())
    following, progress = next_chapter(game, scenario, 0)
    assert not any(formation.relieved for formation in progress.carried)
    assert places(following) == places(scenario)
    if chain := random_chain(rules, scenario):
        following, _ = next_scenario(game, chain)
        assert Game(rules, following, 1).decision
        assert names(following) == names(scenario)
        assert not any(country.data.get("invader") for country in following.countries.values())


def places(scenario):
    return Counter((unit.title, unit.formation, unit.at) for unit in scenario.units.values())


def names(scenario):
    return [record.title for table in ("sides", "countries", "seats") for record in scenario.table(table).values()]
