"""Named leaders and aces."""

import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Fire, Move
from tests.support.arena import Arena, altered, hand_to, kit, of_kind, play_out, weapon

GUN = kit(weapon(hit=50, soft=10))


def volley(game, unit):
    """A shot at the target in row 8, which is static and so is missed one time in ten."""
    return next(event for event in game.apply(Fire(unit=unit, at=Hex(2, 8))) if event.kind == "fire")


def test_an_ace_raises_only_his_own_units_hit_chance_and_his_side_is_told_why():
    arena = Arena()
    ace, wingman = arena.lead(arena.add("blue", 2, GUN), "ace", 2), arena.add("blue", 3, GUN)
    arena.add("red", 8, pieces=20)
    game = arena.start()
    assert game.view("blue").previews(ace, Hex(2, 8))[0].text.endswith("54% chance of a kill (effective), ace +20%")
    fire = volley(game, ace)
    assert [shot.facts["shots"][0]["hit"] for shot in (fire, volley(game, wingman))] == [0.54, 0.45]
    assert ("Ace", "Hit chances are 20% higher") in game.ruleset.explain(fire.seen_by("blue"), game.scenario)
    assert "bonuses" not in fire.seen_by("red").facts


def test_a_leader_helps_friends_within_his_reach_as_he_moves_and_only_the_best_counts():
    arena = Arena()
    gun = arena.add("blue", 4, GUN)
    leader = arena.lead(arena.add("blue", 1), rating=3)
    arena.lead(arena.add("blue", 5), rating=1)
    arena.lead(arena.add("red", 6), rating=2), arena.add("red", 8, pieces=20)
    game = arena.start()
    assert volley(game, gun).facts["bonuses"] == {"leader": 3}
    game.apply(Move(unit=leader, to=Hex(2, 2)))
    assert volley(altered(game), gun).facts["shots"][0]["hit"] == volley(game, gun).facts["shots"][0]["hit"] == 0.4905


def test_an_ace_steadies_the_aim_of_his_guns():
    arena = Arena()
    howitzer = kit(weapon(reach=1, indirect=20))
    guns = arena.lead(arena.add("blue", 0, howitzer), "ace", 1), arena.add("blue", 0, howitzer, pieces=2)
    arena.add("red", 10, pieces=20)
    game = arena.start()
    fired = [of_kind(game.apply(Fire(unit=unit, at=Hex(2, 10))), "bombard")[0]["scatter"] for unit in guns]
    assert fired == [0.09, 0.12]


def test_a_leader_adds_to_morale_in_an_assault():
    arena = Arena()
    arena.formation("blue", "blue", morale=5)
    unit = arena.lead(arena.add("blue", 3, GUN), rating=2)
    arena.add("red", 4)
    game = arena.start()
    assert "Assault, at +2 morale for a leader" in [way.text for way in game.view("blue").previews(unit, Hex(2, 4))]
    check = of_kind(game.apply(Move(unit=unit, to=Hex(2, 4))), "melee")[0]["checks"][0]
    assert (check["needs"], check["led"]) == (9, 2)


def test_only_his_own_side_sees_a_leader_on_the_counter_and_in_the_report():
    arena = Arena()
    unit = arena.lead(arena.add("blue", 2), "ace", 3)
    arena.add("red", 5)
    game = arena.start()
    for seat, badge, line in ("blue", "A3", "Keller, rating 3"), ("red", None, None):
        view = game.view(seat)
        (counter,) = [counter for counter in view.counters() if counter.id == unit]
        assert (counter.face.badge, dict(view.report(unit)).get("Ace")) == (badge, line)


@pytest.mark.parametrize("killed", [False, True])
def test_a_leader_is_lost_with_his_unit_and_otherwise_goes_on_to_the_next_battle(killed):
    arena = Arena()
    arena.rules("carry_over", replacement=100)
    unit, friend = arena.lead(arena.add("blue", 2), name="Major {Keller}"), arena.add("blue", 0, pieces=2)
    gun = arena.add("red", 5, GUN, pieces=20)
    game = hand_to(arena.start(), "red")
    if killed:
        (lost,) = [event for event in game.apply(Fire(unit=gun, at=Hex(2, 2))) if event.kind == "leader_lost"]
        assert game.ruleset.narrate(lost, game.scenario) == f"Major {{Keller}} is lost with {unit}."
    assert ("Bonuses" in dict(game.view("blue").report(friend))) is not killed
    play_out(game)
    _, units = game.veterans()
    (veteran,) = [record for record in units if record.id == unit]
    assert (veteran.leader is None) is killed
