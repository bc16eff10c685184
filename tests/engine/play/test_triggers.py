import pytest

import parley
from engine import check
from engine.formats import files
from engine.grid.hexes import Hex
from engine.model.triggers import CONDITIONS, EFFECTS, Trigger
from engine.model.wording import trigger_in_words
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.tactical.schema.orders import EndTurn, Fire, Move
from tests.support.arena import Arena, hand_to, kit, next_turn, of_kind, play_out, state, weapon, where
from tests.support.makers import blank, saved

TURN_3 = [{"turn": {"turn": 3}}]


def firings(game):
    return [(event.facts["trigger"], event.turn) for event in game.events if event.kind == "trigger"]


def let_red_play(game, turns):
    while game.decision and game.view(None).turn <= turns:
        game.apply(game.computer_order("moderate") if game.decision.seat == "red" else EndTurn())
    return game


def test_the_tactical_rules_offer_every_condition_and_effect():
    schema = ruleset_named("tactical").schema
    assert (schema.conditions, schema.effects) == (CONDITIONS, EFFECTS)


@pytest.mark.parametrize(("repeats", "turns"), [(False, [3]), (True, list(range(3, 13)))])
def test_a_trigger_fires_when_its_turn_comes_once_or_every_turn(repeats, turns):
    arena = Arena()
    arena.trigger(TURN_3, repeats=repeats)
    game = arena.start()
    assert play_out(game).scores["blue"] == 7 * len(turns)
    assert [turn for _, turn in firings(game)] == turns


@pytest.mark.parametrize("place", [{"at": (2, 4)}, {"zone": "z"}])
def test_passing_through_a_place_enters_it_but_only_staying_holds_it(place):
    arena = Arena()
    arena.zone(3, 4)
    unit = arena.add("blue", 2)
    for side, kind in ("blue", "enters"), ("blue", "holds"), ("red", "enters"):
        arena.trigger([{kind: {"side": side, **place}}], id=f"{side} {kind}")
    game = arena.start()
    game.apply(Move(unit=unit, to=Hex(2, 5)))
    assert firings(game) == [("blue enters", 1)]
    game.apply(Move(unit=unit, to=Hex(2, 4)))
    assert firings(game)[1:] == [("blue holds", 1)]


def test_a_zone_with_an_enemy_or_his_objective_in_it_is_not_held():
    arena = Arena()
    arena.objective(4, owner="red")
    unit = arena.add("blue", 2)
    arena.trigger([{"holds": {"side": "blue", "zone": arena.zone(2, 3, 4)}}])
    game = arena.start()
    assert firings(game) == []
    game.apply(Move(unit=unit, to=Hex(2, 6)))
    assert firings(game) == [("t0", 1)]


def test_losses_fire_a_trigger_as_they_pass_its_share():
    arena = Arena()
    firer, _ = arena.add("blue", 2, kit(weapon(hit=90, soft=10)), pieces=20), arena.add("red", 6, pieces=3)
    arena.add("red", 22, pieces=7)
    for share in 30, 31:
        arena.trigger([{"losses": {"side": "red", "share": share}}], id=str(share))
    game = arena.start()
    game.apply(Fire(unit=firer, at=Hex(2, 6)))
    assert firings(game) == [("30", 1)]


@pytest.mark.slow
def test_a_chance_is_rolled_once_a_turn_however_many_orders_are_given():
    arena = Arena()
    unit = arena.add("blue", 2)
    arena.trigger([{"chance": {"percent": 25}}])
    fired = 0
    for game in arena.trials():
        for row in 3, 4, 5:
            game.apply(Move(unit=unit, to=Hex(2, row)))
        fired += len(firings(game))
    assert fired / 300 == pytest.approx(0.25, abs=0.06)


def test_one_trigger_sets_off_another_and_all_conditions_must_hold():
    arena = Arena()
    arena.trigger([{"fired": {"trigger": "first"}}], id="at once")
    arena.trigger([{"fired": {"trigger": "first"}}, {"turn": {"turn": 5}}], id="later")
    arena.trigger(TURN_3, id="first")
    game = arena.start()
    play_out(game)
    assert firings(game) == [("first", 3), ("at once", 3), ("later", 5)]
    assert (
        game.ruleset.narrate(next(one for one in game.events if one.kind == "trigger"), game.scenario)
        == "Trigger: first."
    )


def test_a_release_brings_on_a_reinforcement_or_frees_a_held_formation():
    arena = Arena()
    arena.formation("red", "red", stance="attack", hold_until=99, waypoints=[(2, 2)])
    arena.formation("reserve", "red", stance="stay")
    arena.amend("reserve", arrival={"turn": None, "entry": (0, 9)})
    held, late = arena.add("red", 18), arena.add("reserve", 0)
    arena.trigger(TURN_3, {"release": {"formation": "red"}}, {"release": {"formation": "reserve"}})
    game = let_red_play(arena.start(), 2)
    assert (where(game, held), [one.turn for one in game.events if one.kind == "arrive"]) == ((2, 18), [3])
    assert where(let_red_play(game, 3), held).row < 18
    assert where(game, late) == (0, 9)


def test_a_withdrawal_costs_no_points():
    arena = Arena()
    arena.formation("guard", "red")
    unit, _ = arena.add("guard", 9), arena.add("red", 20)
    arena.trigger(TURN_3, {"withdraw": {"formation": "guard"}})
    game = arena.start()
    assert play_out(game).scores == {"blue": 0, "red": 0}
    assert state(game, unit) is None


def test_new_orders_send_a_formation_and_its_parts_to_a_new_objective():
    arena = Arena()
    arena.formation("part", "red", stance="defend")
    arena.amend("part", parent="red")
    unit = arena.add("part", 18)
    arena.objective(8, owner="red")
    arena.trigger(TURN_3, {"orders": {"formation": "red", "orders": {"stance": "defend", "waypoints": [(2, 8)]}}})
    game = let_red_play(arena.start(), 2)
    assert arena.board.grid.distance(where(game, unit), Hex(2, 18)) <= 2
    assert arena.board.grid.distance(where(let_red_play(game, 8), unit), Hex(2, 8)) <= 2


def test_a_change_of_weather_changes_sight_and_going():
    arena = Arena()
    unit = arena.add("blue", 0)
    arena.trigger([{"turn": {"turn": 2}}], {"weather": {"to": {"lighting": "night", "ground": "soft"}}})
    view = next_turn(arena.start()).view("blue")
    assert max(at.row for at in view.reach(unit)) == 3
    assert view.in_sight().reshape(-1, 6)[:, 2].sum() == 5


def test_a_message_goes_only_to_the_side_named():
    arena = Arena()
    arena.trigger([], {"message": {"text": "<b>Hold</b> on", "side": "red"}})
    (event,) = (event for event in arena.start().events if event.kind == "message")
    assert (event.seen_by("blue"), event.seen_by("red").facts["text"]) == (None, "<b>Hold</b> on")


@pytest.mark.parametrize(("named", "winner"), [(None, "blue"), ("red", "red")])
def test_a_trigger_ends_the_game_after_its_other_effects(named, winner):
    arena = Arena()
    arena.trigger(TURN_3, {"end": {"winner": named}}, {"points": {"side": "blue", "points": 5}})
    outcome = play_out(arena.start())
    assert (outcome.turns, outcome.winner, outcome.scores["blue"]) == (3, winner, 5)


def test_an_entry_is_forgotten_once_it_has_been_looked_at():
    arena = Arena()
    unit = arena.add("blue", 2)
    arena.trigger([{"enters": {"side": "blue", "at": (2, 3)}}, *TURN_3])
    game = arena.start()
    hand_to(game, "blue").apply(Move(unit=unit, to=Hex(2, 3)))
    play_out(game)
    assert not of_kind(game.events, "trigger")


def test_another_ruleset_fires_the_triggers_that_it_declares_and_refuses_the_rest():
    scenario = parley.muster(blank(5, 5, ruleset="parley"), {"north": [(2, 1)], "east": [(2, 2)], "south": [(0, 0)]})
    clauses = [{"turn": {"turn": 1}}, {"chance": {"percent": 100}}], [{"message": {"text": "Hail"}}]
    scenario.triggers["a"] = Trigger(id="a", when=clauses[0], then=clauses[1])
    then = [{"points": {"side": "red", "points": 50}}, {"end": {}}]
    scenario.triggers["b"] = Trigger(
        id="b", when=[{"fired": {"trigger": "a"}}, {"losses": {"side": "blue"}}], then=then
    )
    scenario.units["east0"] = scenario.units["east0"].with_data(spears=6)
    game = Game(ruleset_named("parley"), scenario, 1)
    game.auto_play(dict.fromkeys(scenario.seats, "weak"))
    assert [id for id, _ in firings(game)] == ["a", "b"]
    assert (game.events[-1].kind, game.outcome.scores["red"]) == ("peace", 52)
    scenario.triggers["c"] = Trigger(id="c", then=[{"weather": {}}])
    assert "uses “weather”, which these rules lack" in check(scenario)[0].message


def test_a_trigger_is_stored_as_plain_data_and_read_as_a_sentence():
    arena = Arena()
    arena.objective(4)
    arena.trigger([{"holds": {"side": "blue", "at": (2, 4)}}, *TURN_3], {"release": {"formation": "red"}}, {"end": {}})
    assert b'"when": [{"holds": {"side": "blue", "at": [2, 4], "zone": null}}, {"turn": {"turn": 3}}]' in saved(
        arena.scenario
    )
    loaded = files.from_bytes(saved(arena.scenario))
    assert (
        trigger_in_words(loaded, loaded.triggers["t0"])
        == "When Blue holds o4 and turn 3 has come: release red, then end the game."
    )
