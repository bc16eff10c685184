import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import EndTurn, Fire, Move
from tests.support.arena import Arena, hand_to, kit, next_turn, of_kind, play_out, state, weapon

rule = pytest.mark.rule


@rule("TAC-19")
@pytest.mark.parametrize(
    ("ratings", "speed", "first"),
    [({"morale": 9}, 12, "blue"), ({"control": 7}, 12, "red"), ({"morale": 5}, 18, "red")],
)
def test_the_more_agile_side_goes_first_and_then_hands_over(ratings, speed, first):
    arena = Arena()
    arena.formation("red", "red", **ratings)
    units = {"blue": arena.add("blue", 2), "red": arena.add("red", 9, kit(speed=speed))}
    game = arena.start(seat=None)
    second = "red" if first == "blue" else "blue"
    assert game.decision.seat == first
    assert game.refusal(Move(unit=units[second], to=Hex(2, 5))) == "You command no such unit."
    game.apply(EndTurn())
    assert (game.decision.seat, game.view(None).turn) == (second, 1)


@rule("TAC-19")
def test_a_die_breaks_a_tie_for_going_first():
    assert {Arena().start(seed, seat=None).decision.seat for seed in range(12)} == {"blue", "red"}


@rule("TAC-16")
def test_a_last_piece_joins_a_like_unit_of_its_formation_in_its_hex():
    arena = Arena()
    arena.formation("others", "blue")
    remnant, host = arena.add("blue", 2), arena.add("blue", 3, pieces=2)
    staying = [arena.add("others", 3), arena.add("blue", 5, kit(speed=9)), arena.add("blue", 5, pieces=2)]
    staying += [arena.add("blue", 7), arena.add("blue", 7, pieces=20)]
    game = arena.start()
    game.apply(Move(unit=remnant, to=Hex(2, 3)))
    assert state(game, remnant)
    next_turn(game)
    assert (state(game, remnant), state(game, host)["pieces"]) == (None, 3)
    assert all(state(game, unit) for unit in staying)


@pytest.mark.parametrize(
    ("units", "stance", "turns"), [(2, "attack", 10), (2, "defend", 12), (30, "attack", 13), (110, "defend", 20)]
)
def test_the_length_follows_the_forces_and_their_missions(units, stance, turns):
    arena = Arena()
    arena.formation("blue", "blue", stance="attack")
    arena.formation("red", "red", stance=stance)
    for number in range(units):
        arena.add("red" if number else "blue", number // 6, col=number % 6)
    assert play_out(arena.start()).turns == turns


@rule("TAC-87")
def test_the_weaker_side_earns_more_for_a_kill():
    arena, gun = Arena(), weapon(hit=90, soft=10)
    blue, red = arena.add("blue", 2, kit(gun), pieces=5), arena.add("red", 6, kit(gun), pieces=20)
    arena.add("blue", 22, pieces=5)
    game = arena.start()
    kills = of_kind(game.apply(Fire(unit=blue, at=Hex(2, 6))), "fire")[0]["kills"]
    hand_to(game, "red").apply(Fire(unit=red, at=Hex(2, 2)))
    assert kills > 0
    assert play_out(game).scores == {"blue": kills * 10 * 2, "red": 50 / 2}


@rule("TAC-88")
def test_an_objective_scores_for_the_last_side_to_enter_it():
    arena = Arena()
    arena.objective(3, 70, owner="red"), arena.objective(9, 20, neutral=True), arena.objective(20, 5)
    unit = arena.add("blue", 2)
    game = arena.start()
    assert game.view(None).scores == {"blue": 0, "red": 75}
    game.apply(Move(unit=unit, to=Hex(2, 5)))
    assert play_out(game).scores == {"blue": 70, "red": 5}


@rule("TAC-90")
@pytest.mark.parametrize(
    ("points", "grade"),
    [
        (0, "Draw"),
        (19, "Debatable victory"),
        (20, "Notable victory"),
        (59, "Notable victory"),
        (60, "Brilliant victory"),
    ],
)
def test_the_margin_grades_the_victory(points, grade):
    arena = Arena()
    arena.add("blue", 2, pieces=10), arena.add("red", 9, pieces=10)
    arena.objective(3, points)
    outcome = play_out(arena.start())
    assert (outcome.grade, outcome.winner) == (grade, "blue" if points else None)


@rule("TAC-90")
def test_a_narrow_win_that_cost_half_the_force_is_pyrrhic():
    arena = Arena()
    arena.add("blue", 2, kit(value=100)), arena.add("blue", 22, kit(value=100))
    firer = arena.add("red", 6, kit(weapon(hit=90, soft=10)), pieces=20)
    arena.objective(21, 110)
    game = arena.start(seat="red")
    game.apply(Fire(unit=firer, at=Hex(2, 2)))
    outcome = play_out(game)
    assert (outcome.grade, outcome.winner) == ("Pyrrhic victory", "blue")


def test_the_game_ends_when_a_side_is_destroyed_and_the_survivor_holds_everything():
    arena = Arena()
    firer, _ = arena.add("blue", 2, kit(weapon(hit=90, soft=10)), pieces=20), arena.add("red", 6, kit(value=200))
    arena.objective(20, 500, owner="red")
    game = arena.start()
    game.apply(Fire(unit=firer, at=Hex(2, 6)))
    assert (game.decision, game.outcome.turns, game.outcome.scores) == (None, 1, {"blue": 700, "red": 0})
