from collections import Counter

import pytest

from engine.grid.hexes import Hex
from engine.rules.registry import ruleset_named
from engine.rules.tactical.schema.orders import EndTurn, Face, Fire, Leave, Move, Redeploy
from tests.support.arena import Arena, kit, next_turn, of_kind, play_out, state, weapon, where

rule = pytest.mark.rule
TACTICAL = ruleset_named("tactical")


@rule("TAC-17", "TAC-W15", "ED-33")
def test_reinforcements_enter_on_their_turn_along_the_edge_and_the_rest_try_again():
    arena = Arena()
    arena.amend("blue", arrival={"turn": 3, "entry": (0, 9)})
    units = [arena.add("blue", 0, pieces=2) for _ in range(23)]
    game = arena.start(seat="red")
    assert where(next_turn(game, "red"), units[0]) is None
    places = [where(next_turn(game) if unit == units[0] else game, unit) for unit in units]
    assert places[:3] == [(0, 9)] * 3
    assert Counter(places) == {**{(0, row): 3 for row in range(6, 13)}, None: 2}
    assert not state(game, units[0])["static"]
    game.apply(Move(unit=units[0], to=Hex(2, 9)))
    assert where(next_turn(game), units[21]) == (0, 9)


def test_a_side_whose_reinforcements_are_still_to_come_is_not_beaten():
    arena = Arena()
    arena.formation("late", "red")
    arena.amend("late", arrival={"turn": 5, "entry": (0, 9)})
    firer, _, _ = (
        arena.add("blue", 2, kit(weapon(hit=90, soft=10)), pieces=20),
        arena.add("red", 6),
        arena.add("late", 0),
    )
    game = arena.start()
    game.apply(Fire(unit=firer, at=Hex(2, 6)))
    assert play_out(game).turns == 12


def breakout(**exit):
    arena = Arena(rows=12)
    arena.formation("blue", "blue", stance="attack", waypoints=[(2, 11)])
    arena.objective(11, 0, owner="blue", data=exit), arena.objective(3, 0, owner="red")
    arena.add("red", 0, col=5)
    return arena


@rule("TAC-89", "TAC-W15")
def test_a_unit_exits_for_a_fifth_of_its_value_once_its_side_holds_every_objective():
    arena = breakout()
    near, far, mover = (arena.add("blue", row, kit(value=150), col=col) for col, row in ((4, 11), (5, 11), (2, 10)))
    taker = arena.add("blue", 2)
    game = arena.start()
    assert "holds every objective" in game.refusal(Leave(unit=near, by_exit=True))
    game.apply(Move(unit=taker, to=Hex(2, 3)))
    game.apply(Move(unit=mover, to=Hex(2, 11)))
    assert "not near an exit" in game.refusal(Leave(unit=far, by_exit=True))
    assert "has not moved" in game.refusal(Leave(unit=mover, by_exit=True))
    game.apply(Leave(unit=near, by_exit=True))
    assert (game.view(None).scores, where(game, near)) == ({"blue": 30, "red": 0}, None)


@pytest.mark.parametrize("is_exit", [True, False])
def test_the_computer_uses_an_exit_unless_it_is_switched_off_and_keeps_what_it_won(is_exit):
    arena = breakout(exit=is_exit)
    arena.objective(3, 40, owner="red")
    arena.add("blue", 2, kit(value=150))
    arena.scenario.environment["lighting"] = "night"
    game = arena.start()
    while game.decision:
        game.apply(game.computer_order("moderate") if game.decision.seat == "blue" else EndTurn())
    assert game.outcome.scores["blue"] == 40 + 30 * is_exit
    assert [flag.exit for flag in TACTICAL.staff(arena.scenario).flags()] == [is_exit, False]


@rule("TAC-41", "TAC-91")
def test_a_unit_on_the_edge_may_flee_for_nothing_and_a_side_that_has_fled_loses_the_field():
    arena = breakout()
    inland, edge = arena.add("red", 6), "u0"
    arena.objective(11, 9, owner="blue")
    blue = arena.add("blue", 0)
    game = arena.start(seat="red")
    assert game.refusal(Leave(unit=inland))
    game.apply(Leave(unit=edge))
    next_turn(game).apply(Leave(unit=blue))
    assert (game.outcome.scores, game.outcome.losses) == ({"blue": 0, "red": 9}, {"blue": 0, "red": 0})


def test_a_player_rearranges_units_in_their_set_up_zone_before_the_first_turn():
    arena = Arena()
    arena.formation("fixed", "blue")
    arena.amend("blue", setup_zone=arena.zone(1, 2, 3, 4))
    arena.paint("lake", 4)
    unit, fixed = arena.add("blue", 2), arena.add("fixed", 1)
    arena.add("red", 6)
    game = arena.start()
    assert (game.decision.kind, len(game.view("blue").counters())) == ("setup", 2)
    assert game.view("blue").reach(unit) == [(2, 1), (2, 3)]
    for order in (
        Redeploy(unit=unit, to=Hex(2, 5)),
        Redeploy(unit=fixed, to=Hex(2, 3)),
        Face(unit=fixed, direction=1),
        Move(unit=unit, to=Hex(2, 3)),
    ):
        assert game.refusal(order)
    game.apply(Redeploy(unit=unit, to=Hex(2, 3)))
    game.apply(EndTurn())
    assert (game.view(None).turn, where(game, unit), state(game, unit)["static"]) == (1, (2, 3), True)


def test_a_game_of_variable_length_runs_over_by_chance():
    arena = Arena()
    arena.scenario.about = arena.scenario.about.but(turns=2, overtime=2)
    lengths = Counter(play_out(game).turns for game in arena.trials(200))
    assert [lengths[turns] / 200 for turns in (2, 3, 4)] == pytest.approx([0.5, 0.25, 0.25], abs=0.08)


@rule("ED-25", "ED-W08")
@pytest.mark.parametrize(("support", "most", "mean"), [("none", 0, 0), ("some", 3, 1.5), ("many", 6, 3)])
def test_air_support_sends_its_strikes_each_turn(support, most, mean):
    arena, country = Arena(), "blue"
    arena.scenario.countries[country] = arena.scenario.countries[country].with_data(
        air_support=support, strike_types=["heavy_prop"]
    )
    arena.add("red", 20, kit(armour=(60, 60)), pieces=20)
    counts = []
    for game in arena.trials(25):
        assert play_out(game).turns == 12
        counts += [sum(event.kind == "strike" and event.turn == turn for event in game.events) for turn in range(1, 13)]
        assert {strike["victims"][0]["tests"][0]["chance"] for strike in of_kind(game.events, "strike")} <= {0.0031}
    assert (min(counts), max(counts)) == (0, most)
    assert sum(counts) / 300 == pytest.approx(mean, abs=0.25)


@rule("TAC-76", "ED-21", "ED-W04")
@pytest.mark.parametrize("simple", [False, True])
def test_a_unit_starts_with_its_formations_supply_and_can_fire_it_all_away(simple):
    arena = Arena()
    arena.scenario.settings["simple_ammunition"] = simple
    arena.amend("blue", data={"supply": 6})
    firer, _ = arena.add("blue", 2, kit(weapon(hit=1, rate=6))), arena.add("red", 6, pieces=20)
    game = arena.start()
    assert ("ammunition 60%" in dict(game.view("blue").report(firer))["Gun"]) != simple
    for _ in range(8):
        while not game.refusal(Fire(unit=firer, at=Hex(2, 6))):
            game.apply(Fire(unit=firer, at=Hex(2, 6)))
        if state(game, firer)["points"]:
            break
        next_turn(game)
    assert (game.refusal(Fire(unit=firer, at=Hex(2, 6))) == "The unit is out of ammunition.") != simple


@rule("TAC-77", "TAC-W02")
@pytest.mark.parametrize(("lighting", "chance"), [("daylight", 7 / 25), ("twilight", 14 / 75), ("night", 7 / 75)])
def test_a_quiet_static_unit_is_resupplied_by_chance(lighting, chance):
    arena = Arena(lighting=lighting)
    arena.amend("blue", data={"morale": 5, "control": 7, "supply": 8})
    for place in range(100):
        arena.add("blue", place // 5, col=place % 5)
    loads = [
        saved["ammunition"][2]
        for game in arena.trials(12)
        for saved in next_turn(game).position().state["troops"][:100]
    ]
    assert set(loads) == {8, 10}
    assert loads.count(10) / 1200 == pytest.approx(chance, abs=0.03)


def test_the_overlay_of_reach_is_what_a_unit_can_really_do():
    arena = Arena()
    arena.paint("marsh", 3, 6), arena.paint("woods", 4, 5, col=3), arena.lay("road", 7, 14), arena.level(1, 5)
    unit = arena.add("blue", 2, kit(speed=7))
    by_turn, game = TACTICAL.staff(arena.scenario).reach_by_turn(arena.scenario.units[unit], 3), arena.start()
    grid, first = arena.board.grid, game.view("blue").reach(unit)
    assert set(first) == {grid.hex(cell) for cell, turn in by_turn.items() if turn == 1}
    second = set()
    for at in first:
        game = arena.start()
        game.apply(Move(unit=unit, to=at))
        second |= set(next_turn(game).view("blue").reach(unit))
    assert second - {*first, (2, 2)} == {grid.hex(cell) for cell, turn in by_turn.items() if turn == 2}
