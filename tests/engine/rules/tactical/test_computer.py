import pytest

from engine import auto_play
from engine.grid.hexes import Hex
from engine.rules.tactical.orders import EndTurn, Move
from tests.support.arena import Arena, hand_to, kit, of_kind, state, weapon, where
from tests.support.makers import battle

rule = pytest.mark.rule
TANK = kit(weapon(soft=8, reach=4), armour=(10, 10))


def let_blue_play(game, turns=99):
    """The other side does nothing."""
    while game.decision and game.view(None).turn <= turns:
        game.apply(game.computer_order("moderate") if game.decision.seat == "blue" else EndTurn())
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
def test_a_defence_stays_put_until_it_must_retake_an_objective():
    arena = Arena()
    arena.formation("blue", "blue", stance="defend")
    unit, raider = arena.add("blue", 2, TANK, pieces=5), arena.add("red", 11)
    arena.add("red", 23)
    arena.objective(7, owner="blue"), arena.objective(20, owner="red")
    game = let_blue_play(arena.start(), turns=2)
    assert visited(game, unit) == []
    hand_to(game, "red").apply(Move(unit=raider, to=Hex(2, 7)))
    assert holders(game) == ["red", "red"]
    assert holders(let_blue_play(game)) == ["blue", "red"]


def test_a_formation_holds_until_its_turn_and_one_without_orders_for_ever():
    arena = Arena()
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
    game = let_blue_play(arena.start(), turns=3)
    assert of_kind(game.events, "bombard")[0]["aimed"] == [2, row]
    assert where(game, guns) == (2, 0)


@rule("TAC-99")
def test_a_hunt_ignores_objectives_and_finds_an_unseen_enemy():
    arena = Arena(lighting="night")
    arena.formation("blue", "blue", stance="hunt")
    unit, _ = arena.add("blue", 4, TANK, pieces=5), arena.add("red", 20)
    arena.objective(1, owner="red")
    game = let_blue_play(arena.start())
    assert game.outcome.cause == "Red has no units left."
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


@pytest.mark.parametrize("level", ["weak", "moderate", "strong"])
def test_every_level_beats_random_play_from_either_seat(level):
    scenarios = [battle(seed, (24, 18), 16, mirror=True, turns=8) for seed in range(4)]
    wins = sum(auto_play(one, 1, (level, "random")).winner == "blue" for one in scenarios)
    assert wins + sum(auto_play(one, 1, ("random", level)).winner == "red" for one in scenarios) >= 6
