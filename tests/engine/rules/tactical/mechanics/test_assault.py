import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Move
from tests.support.arena import Arena, kit, of_kind, state, weapon, where

rule = pytest.mark.rule
HELD = Hex(2, 3)


def assault(game, unit):
    return game.apply(Move(unit=unit, to=HELD))


def test_a_winning_attacker_takes_the_hex_with_all_its_points():
    arena = Arena()
    attacker, defenders = (
        arena.add("blue", 2, kit(weapon(soft=10)), pieces=9),
        [arena.add("red", 3, pieces=2) for _ in range(3)],
    )
    arena.add("red", 20)
    arena.objective(3)
    game = arena.start()
    assert of_kind(assault(game, attacker), "assault")[0]["won"]
    assert (where(game, attacker), state(game, attacker)["points"]) == (HELD, 0)
    assert [state(game, unit) for unit in defenders] == [None] * 3
    assert game.view(None).flags()[0].holder == "blue"


def test_a_stalemate_fails_after_ten_rounds():
    arena = Arena()
    attacker, _ = arena.add("blue", 2), arena.add("red", 3)
    game = arena.start()
    assert len(of_kind(assault(game, attacker), "melee")) == 10
    assert where(game, attacker) == (2, 2)


@rule("TAC-73")
def test_shots_follow_the_rate_of_fire_and_strike_side_armour():
    arena, armour = Arena(), (30, 14)
    attacker = arena.add("blue", 2, kit(weapon(rate=4, hard=10), armour=armour), pieces=20)
    arena.add("red", 3, kit(weapon(rate=3, hard=10), armour=armour), pieces=5)
    arena.add("red", 3, kit(weapon(rate=3, hit=1, hard=10), armour=armour, traits=["facing_critical"]), pieces=1)
    shots = of_kind(assault(arena.start(), attacker), "melee")[0]["shots"]
    assert [len(one["rolls"]) for one in shots if one["unit"] != attacker] == [2, 15]
    assert {roll[1] for one in shots for roll in one["rolls"] if roll[1:]} == {0.4}


@rule("TAC-74")
def test_a_unit_that_fails_its_formations_morale_check_is_destroyed_before_it_fires():
    arena = Arena()
    arena.formation("red", "red", morale=3)
    attacker, _ = arena.add("blue", 2, pieces=20), arena.add("red", 3, kit(weapon()))
    firsts = [of_kind(assault(game, attacker), "melee")[0] for game in arena.trials()]
    broken = [one for one in firsts if one["checks"][1]["roll"] > 5]
    assert len(broken) / 300 == pytest.approx(0.5, abs=0.08)
    assert all(bool(one["shots"]) == (one not in broken) for one in firsts)


@pytest.mark.parametrize("cut_off", [False, True])
def test_a_defender_who_panics_falls_back_from_the_attacker_or_is_lost(cut_off):
    arena = Arena()
    arena.formation("red", "red", morale=8)
    for col, row in [(1, 2), (1, 3), (2, 4), (3, 2), (3, 3)] if cut_off else []:
        arena.paint("lake", row, col=col)
    attacker, defender = arena.add("blue", 2, kit(weapon(soft=2)), pieces=2), arena.add("red", 3, pieces=20)
    games = ((game, assault(game, attacker)) for game in arena.trials())
    game, events = next(
        pair for pair in games if any(one["roll"] > 8 for one in of_kind(pair[1], "melee")[-1]["panics"])
    )
    assert where(game, attacker) == HELD
    if cut_off:
        assert of_kind(events, "destroyed")[0]["cause"] == "cut off"
    else:
        assert arena.board.grid.distance(where(game, defender), Hex(2, 2)) == 2


def test_an_assault_must_be_able_to_afford_the_hex():
    arena = Arena()
    attacker, _ = arena.add("blue", 1, kit(speed=5)), arena.add("red", 3)
    game = arena.start()
    game.apply(Move(unit=attacker, to=Hex(2, 2)))
    assert game.refusal(Move(unit=attacker, to=HELD)) == "An assault needs 3 movement points, and the unit has 2."
