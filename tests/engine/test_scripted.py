"""Playing from a script, through `engine.start`."""

import json

import pytest

import engine
from engine.formats import files
from engine.play.verification import divergence
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena, kit, weapon
from tests.support.cases import CASES, every_ruleset


@pytest.mark.slow
@every_ruleset
def test_the_computers_orders_given_as_dictionaries_make_the_game_that_auto_play_does(name, tmp_path):
    scenario = CASES[name].scenario(1)
    game = engine.start(scenario, seed=5)
    while not game.outcome:
        order = json.loads(json.dumps(game.computer_order("weak")))
        assert game.refusal(order) is None
        assert game.side in scenario.sides
        assert order["kind"] in [option["order"]["kind"] for option in game.decision["options"]]
        game.give(order)
    assert game.outcome == engine.auto_play(scenario, 5, ("weak", "weak"))
    assert (game.side, game.decision, game.refusal(order)) == (None, None, "The game is over.")
    game.save(tmp_path / "bot.game.json")
    assert divergence(ruleset_named(name), files.load(tmp_path / "bot.game.json")) is None


@every_ruleset
def test_all_that_a_bot_is_shown_is_plain_json(name):
    game = engine.start(CASES[name].scenario(1))
    unit = game.units()[0]
    shown = [game.decision, game.units(), game.enemies(), game.objectives(), game.events(), game.reach(unit["id"])]
    assert json.loads(json.dumps(shown)) == shown


@pytest.fixture
def screened():
    """Woods lie between a blue unit, which sees one red unit before them, and another red unit."""
    (arena := Arena()).across("woods", 5)
    units = arena.add("blue", 1, kit(weapon())), arena.add("red", 3), arena.add("red", 9)
    return engine.start(arena.scenario), *units


def test_a_bot_knows_only_the_enemies_and_events_that_its_seat_does(screened):
    game, own, seen, unseen = screened
    assert [[unit["id"] for unit in units] for units in (game.units(), game.enemies())] == [[own], [seen]]
    assert game.enemies()[0]["formation"] is None
    game.give({"kind": "end_turn"})
    game.give({"kind": "move", "unit": unseen, "to": [2, 10]})
    assert game.events()[-1]["kind"] == "move"
    assert "move" not in [event["kind"] for event in game.events("blue")]


def test_pointing_at_an_enemy_offers_orders_that_can_be_given(screened):
    game, own, seen, _ = screened
    offered = game.orders_at(own, game.enemies()[0]["at"])
    game.give(next(order for order in offered if order["kind"] == "fire"))
    assert seen in [event["facts"]["target"] for event in game.events() if event["kind"] == "fire"]


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ({"kind": "dance"}, "These rules have no order “dance”"),
        ({"unit": "u1"}, "no order “None”"),
        ("end_turn", "An order is a dictionary"),
        ({"kind": "move", "unit": "u1"}, "In the order “move”, “to” will not do: field required"),
        ({"kind": "move", "unit": "u1", "to": [1, 1], "fast": True}, "has no field “fast”"),
        ({"kind": "move", "unit": "nobody", "to": [1, 1]}, "You command no such unit"),
    ],
)
def test_a_bad_order_is_refused_in_words_and_changes_nothing(screened, order, reason):
    game = screened[0]
    before = game.events(), game.units()
    assert reason in game.refusal(order)
    with pytest.raises(engine.BadInput, match=reason):
        game.give(order)
    assert (game.events(), game.units()) == before


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tactical", "skirmish", "operational", "theater"])
def test_a_computer_that_is_told_not_to_follow_orders_plays_the_same_whatever_they_are(name):
    def opening(scenario, **options):
        game = engine.start(scenario)
        orders = []
        while game.turn < 2 and not game.outcome:
            orders.append(game.computer_order("strong", **options))
            game.give(orders[-1])
        return orders

    scenario = CASES[name].scenario(1)
    held = scenario.copy()
    held.formations = {
        id: formation.but(orders=formation.orders.but(hold_until=3)) for id, formation in scenario.formations.items()
    }
    assert opening(scenario) != opening(held)
    assert opening(scenario, follow_orders=False) == opening(held, follow_orders=False)
