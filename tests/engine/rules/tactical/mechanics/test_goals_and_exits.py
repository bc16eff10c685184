"""Goals under the tactical rules: leaving the map for them, and how the computer plays for them."""

import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import EndTurn, Leave, Mount, Move
from tests.support.arena import Arena, altered, kit, next_turn, of_kind, play_out, state
from tests.support.makers import true_state


def test_a_goals_zone_inside_the_map_is_a_way_out_for_unmoved_units_and_scores_no_points():
    arena = Arena()
    there, coming = arena.add("blue", 5), arena.add("blue", 4)
    goal = arena.add_goal("blue", "exit", share=50, zone=arena.zone(5))
    game = arena.start()
    game.apply(Move(unit=coming, to=Hex(2, 5)))
    assert game.refusal(Leave(unit=coming, by_exit=True)) == "Only a unit that has not moved this turn can leave."
    assert "edge" in game.refusal(Leave(unit=there))
    (left,) = game.apply(Leave(unit=there, by_exit=True))
    assert left.seen_by("red").facts == {"unit": there, "at": [2, 5]}
    outcome = play_out(game)
    assert (outcome.goals[goal], outcome.sources["blue"]["Exits"], outcome.losses["blue"]) == (True, 0, 0)


def test_an_exit_objective_scores_its_points_and_counts_for_a_goal_too():
    arena = Arena()
    arena.formation("blue", "blue", stance="attack", waypoints=[Hex(2, 0)])
    arena.objective(0, owner="blue")
    unit = arena.add("blue", 0, pieces=5)
    goal = arena.add_goal("blue", "exit", share=100, edge="north")
    game = arena.start()
    game.apply(Leave(unit=unit, by_exit=True))
    assert (game.outcome.goals[goal], game.outcome.sources["blue"]["Exits"]) == (True, 10)


def delaying_action(turns=8):
    arena = Arena()
    arena.set_about(turns=turns)
    arena.objective(4, owner="blue")
    arena.add_goal("blue", "hold", objectives=["o4"], when="until_turn", turn=3)
    arena.add_goal("blue", "withdraw", share=100, edge="north", after_turn=3)
    return arena


def test_a_side_that_leaves_wholly_keeps_a_goal_that_it_has_already_met():
    arena = delaying_action()
    unit = arena.add("blue", 0)
    game = next_turn(next_turn(next_turn(arena.start())))
    game.apply(Leave(unit=unit, by_exit=True))
    assert (game.outcome.goals, game.outcome.winner) == ({"g0": True, "g1": True}, "blue")
    assert game.outcome.sources["red"]["Objectives"] == 0


@pytest.mark.parametrize("level", ["weak", "moderate", "strong"])
@pytest.mark.parametrize("written", [False, True])
def test_the_computer_holds_until_its_turn_and_then_withdraws(level, written):
    arena = delaying_action()
    arena.rules(written_orders=written)
    arena.rules("order_tests", static=20, halted=20, die=20)
    arena.formation("blue", "blue", stance="defend")
    unit = arena.add("blue", 4)
    game = arena.start(seat=None)
    game.auto_play({"blue": level, "red": level})
    assert game.outcome.goals == {"g0": True, "g1": True}
    assert min(event.turn for event in game.events if event.kind == "move" and event.facts["unit"] == unit) >= 4


def test_the_computer_takes_off_no_more_than_its_goal_asks():
    arena = Arena()
    for col in range(4):
        arena.add("blue", 0, col=col)
    arena.add_goal("blue", "exit", share=50, edge="north")
    game = arena.start()
    game.auto_play({"blue": "strong", "red": "strong"})
    assert len(of_kind(game.events, "exit")) == 2


@pytest.mark.parametrize(
    ("owner", "secret", "goes"), [("blue", True, True), ("red", False, True), ("red", True, False)]
)
def test_without_waypoints_the_computer_makes_for_the_objective_of_a_goal_that_it_knows(owner, secret, goes):
    arena = Arena()
    arena.objective(3, neutral=True), arena.objective(12, value=0, neutral=True)
    arena.add("blue", 6)
    goal = arena.add_goal(owner, "hold", objectives=["o12"])
    arena.scenario.goals[goal] = arena.scenario.goals[goal].but(secret=secret)
    game = arena.start()
    while game.decision:
        game.apply(game.computer_order("strong") if game.decision.seat == "blue" else EndTurn())
    assert (game.view(None).flags()[1].holder == "blue") == goes


def test_helicopters_that_fly_home_are_no_loss_to_a_goal():
    arena = Arena()
    unit = arena.add(
        "blue", 5, kit(speed=1), transport=kit(speed=40, traits=["helicopter"]), transports=3, mounted=True
    )
    goal = arena.add_goal("blue", "preserve", unit=unit, share=100)
    game = arena.start()
    game.apply(Mount(unit=unit, mounted=False))
    assert play_out(game).goals[goal]


@pytest.mark.parametrize("named", [False, True])
def test_a_remnant_merges_at_no_loss_unless_a_goal_names_it(named):
    arena = Arena()
    remnant, _ = arena.add("blue", 5, pieces=2), arena.add("blue", 5, pieces=2)
    goal = arena.add_goal("blue", "preserve", **({"unit": remnant, "share": 50} if named else {"share": 75}))
    game = next_turn(altered(arena.start(), remnant, pieces=1))
    assert (state(game, remnant) is not None, play_out(game).goals[goal]) == (named, True)


@pytest.mark.rule("TAC-16")
@pytest.mark.parametrize(
    ("across", "obstacle", "pieces"),
    [(False, "", 2), (True, "", 3), (True, "goal", 2), (True, "fixed", 2), (True, "own formation", 2)],
)
def test_a_remnant_joins_another_formation_only_if_the_settings_allow(across, obstacle, pieces):
    arena = Arena()
    arena.scenario.settings["merge_across_formations"] = across
    arena.formation("other", "blue")
    host, remnant = arena.add("other", 5, pieces=2), arena.add("blue", 5, pieces=2)
    if obstacle == "goal":
        arena.add_goal("blue", "preserve", formation="blue")
    elif obstacle == "fixed":
        arena.amend("blue", fixed={"until_turn": 9})
    elif obstacle == "own formation":
        arena.add("blue", 5, pieces=2)
    game = next_turn(altered(arena.start(), remnant, pieces=1))
    assert true_state(game).units[host].pieces == pieces
    assert (state(game, remnant) is None) == (pieces == 3 or obstacle == "own formation")


def test_a_side_is_not_told_of_losses_that_it_has_not_seen_in_its_goals_progress():
    arena = Arena()
    arena.add("blue", 2), arena.add("red", 20, pieces=10)
    arena.add_goal("blue", "destroy", share=100)
    game = altered(arena.start(), lost=[0, 50])
    true_state(game).lost_unseen[1] = 30
    assert game.victory("blue").goals[0].progress == pytest.approx(0.2)


@pytest.mark.parametrize(("owner", "row", "fires"), [("blue", 8, True), ("red", 8, False), ("blue", 9, False)])
def test_a_side_holds_an_empty_place_by_the_objective_in_it(owner, row, fires):
    arena = Arena()
    arena.objective(8, owner=owner)
    arena.trigger([{"holds": {"side": "blue", "zone": arena.zone(row)}}])
    assert bool(of_kind(next_turn(arena.start()).events, "trigger")) == fires
