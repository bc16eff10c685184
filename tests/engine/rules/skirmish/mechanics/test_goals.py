"""Objectives, exits, and how goals decide a skirmish."""

import pytest

from engine.play.design.random_scenarios import chosen_battle
from engine.play.game import Game
from engine.play.testing.case import finish
from engine.rules.registry import check
from engine.rules.skirmish.schema.orders import Capture, Leave
from tests.support.arena import of_kind
from tests.support.frontier import (
    RULES,
    Frontier,
    announced,
    drive,
    editions,
    moving,
    next_turn,
    storm,
)
from tests.support.makers import battle


def holders(game):
    return {flag.id: flag.holder for flag in game.view("corvany").flags()}


def test_an_objective_is_taken_by_driving_through_and_adds_its_value_to_the_score():
    frontier = Frontier()
    unit = frontier.add("aldria", 11)
    frontier.objective("ford", (4, 12), owner="pact", value=7, worth=[{"side": "league", "points": 9}])
    frontier.objective("mill", (4, 13), owner="pact")
    game = frontier.start()
    assert game.view(None).scores == {"league": 0, "pact": 7}
    drive(game, unit, 14)
    assert holders(game) == {"ford": "league", "mill": "league"}
    assert game.view(None).scores == {"league": 9, "pact": 0}


def test_an_objective_on_a_headquarters_changes_hands_only_with_its_capture():
    frontier = Frontier("aldria", "corvany", "dravik")
    unit = frontier.add("aldria", 22, col=10)
    frontier.objective("citadel", (10, 23), owner="pact")
    game = frontier.start()
    drive(game, unit, 23, col=10)
    assert holders(game) == {"citadel": "pact"}
    announced(game, unit).apply(Capture(unit=unit))
    assert holders(game) == {"citadel": "league"}


def test_goals_decide_when_time_runs_out_and_the_last_paper_knows_it():
    frontier = Frontier()
    frontier.about(turns=1)
    frontier.objective("ford", (4, 12), owner="pact", value=50)
    assert finish(frontier.start()).outcome.winner is None
    frontier.goal("pact", hold={"objectives": ["ford"]})
    game = finish(frontier.start(), "weak")
    assert (game.outcome.winner, editions(game)[-1].facts["victor"]) == ("pact", "pact")


@pytest.mark.rule("SKI-33")
def test_taking_every_headquarters_wins_whatever_the_goals_and_triggers_say():
    frontier = Frontier()
    unit = frontier.add("aldria", 22, col=10)
    frontier.objective("ford", (4, 12), owner="pact")
    frontier.goal("pact", hold={"objectives": ["ford"]})
    frontier.trigger({"destroyed": {"unit": unit}}, {"end": {"winner": "pact"}})
    game = frontier.start()
    storm(game, unit, "corvany")
    assert game.outcome.winner == "league"


def test_a_unit_leaves_only_where_and_when_its_goal_allows_and_is_no_loss():
    frontier = Frontier()
    unit = frontier.add("aldria", 1)
    frontier.goal("league", withdraw={"edge": "north", "after_turn": 1})
    game = moving(frontier.start())
    assert "only by" in game.refusal(Leave(unit=unit))
    drive(game, unit, 0)
    assert "until turn 2" in game.refusal(Leave(unit=unit))
    assert game.view("aldria").actions(unit) == []
    (action,) = moving(next_turn(game)).view("aldria").actions(unit)
    assert of_kind(game.apply(action.order), "exit") == [{"unit": unit, "at": [4, 0]}]
    assert (game.outcome.winner, game.outcome.losses["league"]) == ("league", 0)


def test_a_way_out_in_the_enemys_land_is_no_problem_unless_it_is_too_far():
    frontier = Frontier()
    frontier.add("aldria", 3)
    frontier.add("corvany", 20)
    frontier.goal("league", exit={"edge": "south"})
    for days, is_too_far in (4, False), (3, True):
        frontier.about(turns=days)
        assert any("can never be met" in problem.message for problem in check(frontier.scenario)) == is_too_far


def test_the_computer_holds_an_objective_and_then_brings_out_only_as_much_as_it_must():
    frontier = Frontier()
    frontier.about(turns=8)
    for row in 5, 6, 7, 8:
        frontier.add("aldria", row, stance="defend")
    frontier.objective("ford", (4, 10), owner="pact")
    frontier.goal("league", hold={"objectives": ["ford"], "when": "at_turn", "turn": 3})
    frontier.goal("league", withdraw={"edge": "north", "after_turn": 3, "share": 50})
    game = finish(frontier.start(), "strong")
    assert game.outcome.goals == {"g0": True, "g1": True}
    assert len(of_kind(game.events, "exit")) == 2


@pytest.mark.parametrize(("secret", "knows"), [(False, True), (True, False)])
def test_the_computer_contests_the_enemys_objective_unless_his_goal_is_secret(secret, knows):
    frontier = Frontier()
    frontier.about(turns=2)
    frontier.add("aldria", 8, col=8)
    frontier.objective("ford", (2, 6), owner="pact")
    frontier.goal("pact", secret=secret, hold={"objectives": ["ford"]})
    assert (finish(frontier.start(), "strong").outcome.winner == "league") == knows


@pytest.mark.slow
def test_a_generated_attack_has_objectives_on_the_defenders_land_and_a_meeting_has_none():
    meeting = battle(1, (24, 20), 16, ruleset="skirmish")
    assert not meeting.objectives
    attack = chosen_battle(RULES, meeting.board, ["armoured_corps"] * 2, [24, 8], 0, 1)
    lands = [attack.painted["country"].at(objective.at) for objective in attack.objectives.values()]
    assert [attack.countries[land].side for land in lands] == ["pact"] * 3
    game = finish(Game(RULES, attack, 1), "strong")
    assert of_kind(game.events, "objective")
    assert game.outcome.winner == "league"
