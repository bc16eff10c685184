import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Fire, Move
from tests.support.arena import Arena, hand_to, is_likely, kit, next_turn, of_kind, state, weapon, where

rule = pytest.mark.rule
INFANTRY, ENGINEERS = kit(speed=3, traits=["infantry"]), kit(speed=3, traits=["infantry", "engineer"])


@pytest.mark.slow
@rule("TAC-39", "TAC-W13")
def test_mines_take_a_third_of_what_enters_and_each_loss_may_use_them_up():
    arena = Arena()
    arena.paint("mines", 3)
    order, results = Move(unit=arena.add("blue", 2, pieces=3), to=Hex(2, 4)), []
    arena.add("blue", 0)
    for game in arena.trials(1500):
        kills = of_kind(game.apply(order), "mines")[0]["kills"]
        results.append((kills, game.view("blue").map_changes().works))
        assert where(game, order.unit) == ((2, 4) if not kills else (2, 3) if kills < 3 else None)
    assert sum(kills for kills, _ in results) / 1500 == pytest.approx(0.99, abs=0.07)
    assert is_likely((not kills for kills, _ in results), 0.300763)
    assert is_likely((works for kills, works in results if kills == 1), 0.05)
    assert not any(works for kills, works in results if not kills)


@pytest.mark.slow
@rule("TAC-40")
@pytest.mark.parametrize(("armour", "chance"), [(None, 0), ((4, 1), 0.2), ((12, 1), 0.6), ((40, 1), 0.9)])
def test_armour_crushes_abatis_the_more_often_the_heavier_it_is(armour, chance):
    arena = Arena()
    arena.paint("abatis", 3)
    order = Move(unit=arena.add("blue", 2, kit(armour=armour)), to=Hex(2, 3))
    assert is_likely((of_kind(game.apply(order), "works") for game in arena.trials(300)), chance)


def test_a_road_is_a_road_again_once_its_abatis_is_gone():
    arena = Arena()
    arena.lay("road", 0, 9), arena.paint("abatis", 3)
    arena.rules("engineering", most_crushing=100)
    crusher, follower = arena.add("blue", 2, kit(armour=(40, 1))), arena.add("blue", 2)
    game = arena.start()
    game.apply(Move(unit=crusher, to=Hex(2, 4))), game.apply(Move(unit=follower, to=Hex(2, 4)))
    assert [state(game, unit)["points"] for unit in (crusher, follower)] == [12 - 4 - 1, 12 - 2]


def crowd(equipment, **more):
    arena = Arena()
    return arena, [arena.add("blue", place // 5, equipment, col=place % 5, **more) for place in range(50)]


@rule("TAC-78")
@pytest.mark.parametrize("works", ["mines", "abatis"])
@pytest.mark.parametrize(
    ("unit", "chance"),
    [
        ({"equipment": INFANTRY}, 0.1),
        ({"equipment": ENGINEERS}, 0.25),
        ({"equipment": kit()}, 0),
        ({"equipment": ENGINEERS, "transport": kit(), "transports": 1, "mounted": True}, 0),
    ],
)
def test_troops_on_foot_clear_the_obstacles_in_their_hex(works, unit, chance):
    arena, _ = crowd(**unit)
    for row in range(10):
        arena.across(works, row)
    cleared = [game.view("blue").map_changes().works for game in arena.trials(20)]
    assert is_likely((Hex(place % 5, place // 5) in one for one in cleared for place in range(50)), chance)


@rule("TAC-79")
@pytest.mark.parametrize(("equipment", "chance"), [(INFANTRY, 0.05), (ENGINEERS, 0.1), (kit(), 0)])
def test_idle_troops_dig_in_but_not_on_the_first_turn(equipment, chance):
    arena, units = crowd(equipment)
    assert not arena.start().view("blue").map_changes().works
    dug = [{one["unit"] for one in of_kind(next_turn(game).events, "works")} for game in arena.trials(40)]
    assert is_likely((unit in diggers for diggers in dug for unit in units), chance)


@rule("TAC-79")
def test_a_unit_that_moved_or_fired_digs_nothing_and_a_new_fort_protects():
    arena = Arena()
    arena.rules("engineering", infantry_dig=100)
    squad = kit(weapon(hit=1), speed=3, traits=["infantry"])
    _, mover, firer = (arena.add("blue", row, squad, pieces=20) for row in (4, 1, 3))
    enemy = arena.add("red", 8, kit(weapon(hit=90, soft=10)), pieces=20)
    game = arena.start()
    game.apply(Move(unit=mover, to=Hex(2, 0))), game.apply(Fire(unit=firer, at=Hex(2, 8)))
    assert next_turn(game, "red").view("red").map_changes().works == {(2, 4): {"fort"}}
    rolls = of_kind(game.apply(Fire(unit=enemy, at=Hex(2, 4))), "fire")[0]["shots"][0]["rolls"]
    assert {one[1] for one in rolls if len(one) > 1} == {0.5}


def test_the_enemy_learns_of_a_new_fort_only_when_he_sees_it():
    arena = Arena(lighting="night")
    arena.rules("engineering", infantry_dig=100)
    scout, _ = arena.add("red", 9), arena.add("blue", 2, INFANTRY)
    game = next_turn(arena.start(), "red")
    assert (game.view("red").map_changes().works, set(game.view("blue").map_changes().works)) == ({}, {(2, 2)})
    game.apply(Move(unit=scout, to=Hex(2, 6)))
    assert set(hand_to(next_turn(game), "red").view("red").map_changes().works) == {(2, 2)}


@rule("TAC-72")
@pytest.mark.parametrize(("dry", "won"), [("blue", False), ("red", True)])
def test_an_assault_goes_on_round_after_round_until_one_side_runs_dry(dry, won):
    arena = Arena()
    arena.rules("supply", depletion=100)
    arena.rules("direct_fire", armour_factor=100)
    arena.amend(dry, data={"morale": 10, "supply": 3})
    tank = kit(weapon(hit=1, soft=1, rate=6), armour=(60, 60))
    attacker, defender = arena.add("blue", 2, tank), arena.add("red", 3, tank)
    game = arena.start()
    events = game.apply(Move(unit=attacker, to=Hex(2, 3)))
    assert [[len(shots["rolls"]) for shots in one["shots"]] for one in of_kind(events, "melee")] == [[6, 6]] * 3
    assert (of_kind(events, "assault")[0]["won"], where(game, defender) != (2, 3)) == (won, won)
