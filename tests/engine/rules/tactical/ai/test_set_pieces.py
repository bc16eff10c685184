"""Each of the commander's tasks, carried out through real orders."""

import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import EndTurn, Fire, Move
from tests.support.arena import Arena, hand_to, kit, of_kind, state, weapon, where

TANK = kit(weapon(soft=8, hard=12, reach=6), armour=(10, 6), value=50)
RIFLES = kit(weapon(soft=3, reach=2), speed=3, traits=["infantry"])
GUNS = kit(weapon(reach=1, soft=7, indirect=40, rate=1), speed=1, traits=["smoke_shells"])
TRUCKS = kit(speed=18)


def let_blue_play(game, turns=99):
    """The other side gives no orders, but its auto-fire works."""
    while game.decision and game.view(None).turn <= turns:
        game.apply(game.computer_order("strong") if game.decision.seat == "blue" else EndTurn())
    return game


def holders(game):
    return [flag.holder for flag in game.view(None).flags()]


def tasks(game, unit):
    """A unit's task in each turn."""
    return [move.order.plan.of(unit).task for move in game.moves if move.is_plan and move.order.plan.of(unit)]


def moves(game, unit):
    return [event for event in game.events if event.kind == "move" and event.facts["unit"] == unit]


def test_a_company_takes_a_village_without_riding_into_it():
    arena = Arena(rows=30)
    arena.set_about(turns=16)
    arena.paint("town", 22)
    arena.objective(22, owner="red")
    arena.add("red", 22, RIFLES, pieces=2, hold_fire=False)
    arena.add("red", 29, col=5)
    company = [
        arena.add("blue", 1, RIFLES, pieces=4, col=col, transport=TRUCKS, transports=4, mounted=True)
        for col in (1, 2, 3)
    ]
    game = arena.start()
    while game.decision:
        game.apply(game.computer_order("strong") if game.decision.seat == "blue" else EndTurn())
        if holders(game) == ["blue"]:
            break
        riding = [unit for unit in company if state(game, unit) and state(game, unit)["mounted"]]
        assert all(arena.board.grid.distance(where(game, unit), Hex(2, 22)) > 2 for unit in riding)
    assert holders(game) == ["blue"]


def test_an_attack_waits_for_its_rear_and_goes_in_together():
    arena = Arena(rows=40)
    arena.set_about(turns=20)
    arena.across("woods", 28)
    arena.objective(32, 500, owner="red")
    arena.add("red", 32, TANK, pieces=12)
    arena.formation("rear", "blue")
    van = arena.add("blue", 22, TANK, pieces=4)
    rear = arena.add("rear", 4, TANK, pieces=4)
    game = let_blue_play(arena.start(), turns=10)
    assert "form_up" in tasks(game, van)
    assert tasks(game, van).index("assault") == tasks(game, rear).index("assault") > 2


def test_guns_blind_the_enemy_who_overlooks_an_assault():
    arena = Arena()
    arena.formation("blue", "blue", stance="attack", control=10, waypoints=[(2, 12)])
    arena.formation("guns", "blue", stance="support")
    arena.objective(12, neutral=True)
    arena.add("blue", 6, TANK, pieces=5)
    arena.add("guns", 0, GUNS, pieces=4)
    arena.add("red", 16, kit(weapon(hard=30, reach=9), armour=(60, 60)), pieces=4, hold_fire=False)
    game = let_blue_play(arena.start(), turns=1)
    (smoke,) = [move.order for move in game.moves if isinstance(move.order, Fire)]
    assert (smoke.at, smoke.reason) == ((2, 15), "It covers the assault with smoke.")


def test_a_tank_that_outranges_the_enemy_fights_from_beyond_his_reach():
    arena = Arena()
    arena.formation("blue", "blue", stance="attack")
    arena.objective(14, owner="red")
    tanks = arena.add("blue", 4, TANK, pieces=4)
    arena.add("red", 14, kit(weapon(hard=30, reach=3), armour=(8, 8), value=50), pieces=4, hold_fire=False)
    game = let_blue_play(arena.start())
    assert (state(game, tanks)["pieces"], holders(game)) == (4, ["blue"])


def test_a_side_counts_only_the_volleys_that_it_sees_fired_and_only_for_the_turn():
    arena = Arena()
    arena.add("blue", 4, pieces=20)
    enemy = arena.add("red", 8, TANK)
    game = arena.start(seat="red")
    turn = game.view(None).turn
    game.apply(Fire(unit=enemy, at=Hex(2, 4)))
    assert (game.view("blue").knowledge.volleys_seen, game.view("red").knowledge.volleys_seen) == ({enemy: 1}, {})
    while game.view(None).turn == turn:
        game.apply(EndTurn())
    assert game.view("blue").knowledge.volleys_seen == {}


def test_a_free_defence_counterattacks_when_it_loses_an_objective():
    arena = Arena()
    arena.objective(6, 300, owner="blue"), arena.objective(12, 300, owner="blue")
    for col in range(3):
        arena.formation(f"platoon{col}", "blue")
        arena.add(f"platoon{col}", 4, TANK, pieces=4, col=col)
    raider = arena.add("red", 13)
    arena.add("red", 23, col=5)
    game = hand_to(arena.start(seat=None), "red")
    game.apply(Move(unit=raider, to=Hex(2, 12)))
    assert holders(game) == ["blue", "red"]
    assert holders(let_blue_play(game, turns=6)) == ["blue", "blue"]


def test_a_defence_moves_to_where_it_covers_the_approach():
    arena = Arena()
    arena.formation("blue", "blue", stance="defend", waypoints=[(2, 6)])
    arena.objective(8, owner="blue")
    arena.across("woods", 6)
    tanks = arena.add("blue", 1, TANK, pieces=4)
    game = let_blue_play(arena.start(), turns=5)
    assert 6 <= where(game, tanks).row <= 8


def test_a_unit_that_is_to_stay_fires_but_never_moves():
    arena = Arena()
    arena.formation("blue", "blue", stance="stay")
    arena.objective(5, owner="red")
    tanks = arena.add("blue", 4, TANK, pieces=2)
    arena.add("red", 8, pieces=20)
    game = let_blue_play(arena.start())
    assert (bool(of_kind(game.events, "fire")), moves(game, tanks)) == (True, [])


@pytest.mark.parametrize(("is_guarded", "holder"), [(False, "blue"), (True, "red")])
def test_guns_make_a_last_dash_only_for_an_objective_that_lies_open(is_guarded, holder):
    arena = Arena()
    arena.formation("blue", "blue", stance="support", control=1)
    arena.objective(12, owner="red")
    guns = arena.add("blue", 1, GUNS, pieces=2, transport=TRUCKS, transports=2)
    arena.add("red", 12 if is_guarded else 23, kit(armour=(60, 60)), pieces=9)
    game = let_blue_play(arena.start())
    assert holders(game) == [holder]
    assert all(move.turn > 8 for move in moves(game, guns))
