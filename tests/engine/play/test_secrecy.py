"""What is kept from a seat under any rules. The conformance suite hunts for leaks."""

import pytest

import engine
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena
from tests.support.cases import CASES
from tests.support.makers import battle

fault = pytest.mark.fault


def test_a_trigger_is_named_only_to_those_who_learn_all_that_it_does():
    (arena := Arena()).trigger([], {"message": {"text": "Now!", "side": "red"}}, id="ambush")
    arena.trigger([], {"message": {"text": "Dawn"}}, id="dawn")
    fired = [event for event in arena.start().events if event.kind == "trigger"]
    assert [[event.facts["trigger"] for event in fired if event.seen_by(seat)] for seat in ("blue", "red")] == [
        ["dawn"],
        ["ambush", "dawn"],
    ]


@fault("K13")
@pytest.mark.parametrize("name", ["normandy", "aller-crossing", "ister-line", "orfeld", "operational", "theater"])
def test_examples_and_new_scenarios_hide_units_from_the_enemy(name):
    new = name in CASES
    scenario = battle(size=(30, 24), ruleset=name) if new else engine.load(f"example:{name}")
    game = Game(ruleset_named(scenario.ruleset), scenario, 1)
    for seat in scenario.seats:
        present = {counter.id for counter in game.view(None).counters() if counter.side != seat}
        shown = {counter.id for counter in game.view(seat).counters()}
        assert present - shown
