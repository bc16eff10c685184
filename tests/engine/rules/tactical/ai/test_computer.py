import pytest

from engine import auto_play
from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import EndTurn, Fire, Loiter, Move, Strike
from tests.support.arena import Arena, hand_to, kit, of_kind, state, weapon, where
from tests.support.makers import battle

rule = pytest.mark.rule
TANK = kit(weapon(soft=8, reach=4), armour=(10, 10))


def let_blue_play(game, turns=99, level="moderate"):
    """The other side does nothing."""
    while game.decision and game.view(None).turn <= turns:
        game.apply(game.computer_order(level) if game.decision.seat == "blue" else EndTurn())
    return game


def visited(game, unit):
    return [Hex(*at) for move in of_kind(game.events, "move") if move["unit"] == unit for at in move["path"]]


def holders(game):
    return [flag.holder for flag in game.view(None).flags()]


@rule("TAC-97")
def test_an_attack_follows_its_waypoints_and_then_seizes_the_objectives():
    arena = Arena(rows=40)
    arena.formation("blue", "blue", stance="attack", waypoints=[(5, 0), (0, 12)])
    unit = arena.add("blue", 6, TANK)
    arena.objective(14, owner="red"), arena.objective(18, owner="red")
    game = let_blue_play(arena.start())
    gaps = [
        [arena.board.grid.distance(at, Hex(*waypoint)) for at in visited(game, unit)] for waypoint in ((5, 0), (0, 12))
    ]
    assert gaps[0].index(1) < gaps[1].index(1) < visited(game, unit).index(Hex(2, 14))
    assert holders(game) == ["blue", "blue"]


@rule("TAC-97")
def test_a_defence_keeps_to_its_position_until_it_must_retake_an_objective():
    arena = Arena()
    arena.formation("blue", "blue", stance="defend")
    unit, raider = arena.add("blue", 2, TANK, pieces=5), arena.add("red", 11)
    arena.add("red", 23)
    arena.objective(7, owner="blue"), arena.objective(20, owner="red")
    game = let_blue_play(arena.start(), turns=2)
    assert all(arena.board.grid.distance(at, Hex(2, 2)) <= 2 for at in visited(game, unit))
    hand_to(game, "red").apply(Move(unit=raider, to=Hex(2, 7)))
    assert holders(game) == ["red", "red"]
    assert holders(let_blue_play(game)) == ["blue", "red"]


def test_a_formation_holds_until_its_turn_and_one_that_is_to_stay_for_ever():
    arena = Arena()
    arena.formation("blue", "blue", stance="stay")
    arena.formation("late", "blue", stance="attack", hold_until=3)
    late, idle = arena.add("late", 2, TANK), arena.add("blue", 1, TANK)
    arena.objective(15, owner="red")
    game = let_blue_play(arena.start())
    assert min(event.turn for event in game.events if event.kind == "move" and event.facts["unit"] == late) == 3
    assert visited(game, idle) == []


@rule("TAC-98")
@pytest.mark.parametrize("row", [8, 14])
def test_support_stays_where_it_is_and_shells_near_its_objective_first(row):
    arena = Arena()
    arena.formation("blue", "blue", stance="support", waypoints=[(2, row)])
    guns = arena.add("blue", 0, kit(weapon(reach=1, indirect=30)), pieces=2)
    arena.add("red", 8, pieces=20), arena.add("red", 14, pieces=20)
    game = let_blue_play(arena.start(), turns=3, level="strong")
    assert of_kind(game.events, "bombard")[0]["aimed"] == [2, row]
    assert where(game, guns) == (2, 0)


@rule("TAC-99")
def test_a_hunt_ignores_objectives_and_finds_an_unseen_enemy():
    arena = Arena(lighting="night")
    arena.formation("blue", "blue", stance="hunt")
    unit, _ = arena.add("blue", 4, TANK, pieces=5), arena.add("red", 20)
    arena.objective(1, owner="red")
    game = let_blue_play(arena.start())
    assert game.outcome.cause == "No units are left to Red."
    assert Hex(2, 1) not in visited(game, unit)


def test_a_column_gets_over_a_single_bridge():
    arena = Arena(rows=40)
    arena.across("river", 8)
    arena.lay("road", 7, 9)
    arena.formation("blue", "blue", stance="attack")
    units = [arena.add("blue", row, TANK, pieces=2, col=col) for row in (3, 4) for col in range(5)]
    arena.objective(16, owner="red")
    game = let_blue_play(arena.start())
    assert all(where(game, unit).row > 8 for unit in units)


def test_infantry_mounts_for_a_long_march_and_dismounts_at_its_end():
    arena = Arena(rows=40)
    arena.formation("blue", "blue", stance="attack")
    unit = arena.add("blue", 0, kit(weapon(reach=2), speed=3), transport=kit(speed=18), transports=1)
    arena.objective(20, owner="red")
    game = let_blue_play(arena.start())
    assert [one["mounted"] for one in of_kind(game.events, "mount")] == [True, False]
    assert (where(game, unit), state(game, unit)["mounted"]) == ((2, 20), False)
    assert all(move.order.reason for move in game.moves if move.seat == "blue")


def attack(rows=24, objective=16, **environment):
    arena = Arena(rows, **environment)
    arena.formation("blue", "blue", stance="attack", control=10)
    arena.objective(objective, owner="red")
    return arena


def test_an_attack_goes_round_a_minefield():
    arena = attack()
    for col in range(5):
        arena.paint("mines", 8, col=col)
    unit = arena.add("blue", 2, TANK, pieces=5)
    game = let_blue_play(arena.start())
    assert ({at for at in visited(game, unit) if at.row == 8}, holders(game)) == ({(5, 8)}, ["blue"])


def test_an_attack_takes_the_road_when_that_is_quicker():
    arena = attack(40, 36)
    arena.lay("road", 3, 35)
    unit = arena.add("blue", 2, TANK, col=4)
    game = let_blue_play(arena.start())
    assert {at.col for at in visited(game, unit) if 6 < at.row < 34} == {2}


def test_a_tank_that_cannot_pierce_the_front_works_round_to_the_flank():
    arena = Arena()
    arena.formation("blue", "blue", stance="hunt")
    arena.add("blue", 4, kit(weapon(hard=10, reach=4), armour=(10, 10), value=100), pieces=4)
    arena.add("red", 9, kit(weapon(hard=30, reach=1), armour=(30, 5), value=40), pieces=12)
    game = let_blue_play(arena.start(), level="strong")
    shots = [move.order.reason for move in game.moves if isinstance(move.order, Fire)]
    assert shots
    assert all("on the flank" in reason for reason in shots)


def test_guns_blind_an_enemy_whom_the_troops_cannot_answer():
    arena = Arena()
    arena.formation("blue", "blue", stance="defend", control=10), arena.formation("red", "red", control=1)
    arena.formation("guns", "blue", stance="support")
    arena.add("blue", 6, kit(weapon(reach=1), speed=3, value=30), pieces=20)
    arena.add("guns", 0, kit(weapon(reach=1, soft=5, indirect=30), traits=["smoke_shells"]), pieces=6)
    tanks = arena.add("red", 12, kit(weapon(soft=6), armour=(60, 60)), pieces=5)
    game = arena.start(seat="red")
    game.apply(Fire(unit=tanks, at=Hex(2, 6)))
    let_blue_play(game, turns=2, level="strong")
    assert of_kind(game.events, "smoke")[0]["at"] == [2, 11]


def test_aircraft_loiter_until_there_is_a_target_and_then_strike_the_richest():
    arena = Arena(rows=40)
    arena.rules(advanced_command=True), arena.rules("air", many=20, mistake=0)
    arena.air("blue", control="full")
    arena.formation("blue", "blue", stance="attack", control=10, waypoints=[(2, 14)])
    arena.add("blue", 0, TANK), arena.add("red", 21, pieces=2), arena.add("red", 20, kit(value=50), pieces=20)
    game = let_blue_play(arena.start(), turns=4)
    calls = [move.order for move in game.moves if isinstance(move.order, Loiter | Strike)]
    assert isinstance(calls[0], Loiter)
    assert next(call.at for call in calls if isinstance(call, Strike)) == (2, 20)


def test_infantry_storms_an_objective_that_a_weak_enemy_holds():
    arena = attack(objective=6, lighting="night")
    arena.paint("town", 6)
    arena.add("blue", 4, kit(weapon(soft=2, hit=30, reach=1), speed=3), pieces=20)
    arena.add("red", 6, kit(speed=3), pieces=12), arena.add("red", 23)
    game = let_blue_play(arena.start())
    assert (bool(of_kind(game.events, "assault")), holders(game)) == (True, ["blue"])


def test_an_attack_that_holds_every_objective_leaves_by_its_exit():
    arena = attack(objective=23)
    arena.formation("blue", "blue", stance="attack", waypoints=[(2, 23)])
    units = {arena.add("blue", 14, TANK, pieces=2, col=col) for col in (1, 2, 3)}
    arena.add("red", 0)
    game = let_blue_play(arena.start())
    assert {one["unit"] for one in of_kind(game.events, "exit")} == units


@pytest.mark.slow
@pytest.mark.parametrize("level", ["weak", "moderate", "strong"])
def test_every_level_beats_random_play_from_either_seat(level):
    scenarios = [battle(seed, (24, 18), 16, mirror=True, turns=8) for seed in range(8)]
    wins = sum(auto_play(one, 1, (level, "random")).winner == "blue" for one in scenarios)
    assert wins + sum(auto_play(one, 1, ("random", level)).winner == "red" for one in scenarios) >= 12
