"""The order that records the computer's plan is kept, and is never shown."""

from dataclasses import replace

import pytest

import engine
from engine.formats import files
from engine.play.game import Game
from engine.play.sitting import Sitting
from engine.play.verification import divergence
from engine.rules.registry import ruleset_named
from tests.support.makers import battle

every_ruleset = pytest.mark.parametrize("ruleset", ["tactical", "skirmish", "operational", "theater"])


def small(ruleset):
    return battle(1, (16, 12), 8, turns=3, ruleset=ruleset)


def played(scenario):
    game = Game(ruleset_named(scenario.ruleset), scenario, 1)
    game.auto_play(dict.fromkeys(scenario.seats, "strong"))
    return game


def plans(game):
    return {seat: game.plan(seat) for seat in game.scenario.seats}


@pytest.mark.slow
@every_ruleset
def test_a_plan_survives_saving_going_back_and_verifying(ruleset):
    game = played(small(ruleset))
    numbers = [number for number, move in enumerate(game.moves, start=1) if move.is_plan]
    assert len(numbers) > 2
    record = files.from_bytes(files.to_bytes(game.record()))
    resumed = Game.resume(game.ruleset, record)
    assert (divergence(game.ruleset, record), plans(resumed)) == (None, plans(game))
    for number in numbers:
        seat, order, _ = game.moves[number - 1]
        earlier = resumed.rewound_to(number)
        assert earlier.plan(seat) == order.plan != resumed.rewound_to(number - 1).plan(seat)
        assert earlier.computer_order("strong") == game.moves[number].order


@every_ruleset
def test_a_plan_makes_no_event_and_is_in_no_view_but_its_seats(ruleset, tmp_path):
    scenario = small(ruleset)
    game = Game(ruleset_named(ruleset), scenario, 1)
    while not any(plans(game).values()):
        planner = game.decision.seat
        events = game.apply(game.computer_order("strong"))
    assert events == []
    assert [seat for seat in (None, *scenario.seats) if game.view(seat).plan] == [planner]
    path = tmp_path / "turn.game.json"
    files.save(replace(game.record(), sitting=Sitting(kind="file")), path)
    assert game.plan(planner).name not in path.read_text(encoding="utf-8")


@pytest.mark.slow
@every_ruleset
def test_a_script_sees_no_plan_and_yet_plays_the_computers_own_game(ruleset, tmp_path):
    scenario = small(ruleset)
    script = engine.start(scenario, 1)
    while not script.outcome:
        order = script.computer_order()
        script.computer_order("weak", follow_orders=False)
        assert order["kind"] != "plan"
        assert script.computer_order() == order, "asking changed the game"
        script.give(order)
    script.save(tmp_path / "a.game.json")
    assert list(files.load(tmp_path / "a.game.json").moves) == played(scenario).moves


def test_a_script_cannot_give_a_plan_and_keeps_none_that_it_did_not_follow(tmp_path):
    script = engine.start(small("operational"), 1)
    assert "no order “plan”" in script.refusal({"kind": "plan"})
    assert script.computer_order()["kind"] != "end_turn"
    script.give({"kind": "end_turn"})
    script.save(tmp_path / "a.game.json")
    assert [move.order.kind for move in files.load(tmp_path / "a.game.json").moves] == ["end_turn"]
