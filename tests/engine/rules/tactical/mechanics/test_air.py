"""Air strikes, anti-aircraft fire and helicopters."""

from itertools import pairwise

import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import EndTurn, Fire, Loiter, Mount, Move, Strike
from tests.support.arena import Arena, is_likely, kit, known, next_turn, of_kind, state, weapon, where

rule = pytest.mark.rule
SQUAD = kit(weapon(), speed=3, traits=["infantry", "concealable"])


def helicopter(*weapons, speed=40):
    return kit(*weapons, speed=speed, traits=["vehicle", "helicopter"])


def raid(aircraft="heavy_jet", control="none", **environment):
    arena = Arena(**environment)
    arena.air("blue", aircraft, control=control)
    arena.rules(advanced_command=control != "none")
    arena.rules("air", mistake=0)
    arena.add("blue", 0)
    return arena


def first_events(arena, count=200):
    """Those up to and including the first strike of each game that has any."""
    for game in arena.trials(count, None):
        kinds = [event.kind for event in game.events]
        ends = [
            place
            for place, event in enumerate(game.events)
            if event.kind in ("strike", "no_target") or event.facts.get("result") == "shot down"
        ]
        assert not ends or "initiative" not in kinds[: ends[0]]
        if ends:
            yield game.events[: ends[0] + 1]


def first_strikes(arena, count=200):
    return [events[-1].facts for events in first_events(arena, count) if events[-1].kind == "strike"]


def overhead(arena, count=40):
    return (game for game in arena.trials(count, None) if game.decision.kind == "air")


@rule("TAC-80")
@pytest.mark.parametrize(
    ("aircraft", "soft"), [("light_prop", 4), ("heavy_prop", 6), ("light_jet", 8), ("heavy_jet", 10)]
)
def test_a_strike_comes_before_any_orders_and_attacks_as_four_shells(aircraft, soft):
    arena = raid(aircraft)
    arena.add("red", 20, pieces=20)
    strikes = first_strikes(arena, 60)
    assert {(test["shells"], test["chance"]) for one in strikes for test in one["victims"][0]["tests"]} == {
        (4, soft / 32)
    }
    assert is_likely((piece < one["kills"] for one in strikes for piece in range(20)), 1 - (1 - soft / 32) ** 4)


@pytest.mark.slow
@rule("TAC-81")
@pytest.mark.parametrize(
    ("environment", "radius"), [({}, 16), ({"lighting": "night"}, 4), ({"precipitation": "heavy"}, 10)]
)
def test_darkness_and_precipitation_weaken_a_strike_and_may_hide_its_target(environment, radius):
    arena = raid("light_jet", **environment)
    arena.add("red", 20, pieces=20)
    assert is_likely((events[-1].kind == "no_target" for events in first_events(arena, 300)), 0.03 * (16 - radius))
    assert first_strikes(arena, 9)[0]["victims"][0]["tests"][0]["chance"] == pytest.approx(0.25 * radius / 16, abs=1e-4)


@rule("TAC-50")
def test_a_strike_finds_a_hidden_unit_at_half_effect():
    arena = raid("light_jet")
    arena.paint("woods", 20)
    arena.add("red", 20, SQUAD, pieces=20)
    assert first_strikes(arena, 9)[0]["victims"][0]["tests"][0]["chance"] == 0.25 * 0.8 * 0.5


@rule("TAC-82")
@pytest.mark.parametrize(
    ("control", "advanced", "choices"),
    [("none", True, set()), ("partial", True, {Strike}), ("full", True, {Strike, Loiter}), ("full", False, set())],
)
def test_the_player_directs_strikes_only_with_control_of_them_under_advanced_command(control, advanced, choices):
    arena = raid(control=control)
    arena.rules(advanced_command=advanced)
    arena.add("red", 20, kit(armour=(60, 60)), pieces=20)
    assert {option.form for game in overhead(arena, 9) for option in game.decision.options} == choices


@rule("TAC-82")
def test_loitering_saves_all_the_remaining_strikes_for_the_next_turn():
    arena = raid(control="full")
    game = next(game for game in overhead(arena) if len(game.position().state["sorties"]) == 6)
    assert of_kind(game.apply(Loiter()), "loiter") == [{"strikes": 6}]
    while game.decision.kind == "orders":
        game.apply(EndTurn())
    assert not of_kind(game.events, "strike")
    assert (game.view(None).turn, len(game.position().state["sorties"]) >= 6) == (2, True)


@rule("TAC-83")
def test_an_automatic_strike_favours_the_richer_target_seen_or_not():
    arena = raid()
    arena.add("red", 5, kit(value=10)), arena.add("red", 22, kit(value=90))
    assert is_likely((strike["at"] == [2, 22] for strike in first_strikes(arena, 400)), 0.9)


@rule("TAC-83")
@pytest.mark.parametrize(("aimed", "struck"), [(5, 5), (12, 14), (14, 14), (8, 14), (19, 22)])
def test_a_directed_strike_hits_its_hex_or_a_much_richer_neighbour_or_else_the_nearest_rich_target(aimed, struck):
    arena = raid(control="partial")
    for row, value in (5, 10), (12, 10), (14, 50), (22, 60):
        arena.add("red", row, kit(value=value))
    game = next(overhead(arena))
    assert game.refusal(Strike(at=Hex(2, 0))) == "A strike is never ordered at friends."
    assert of_kind(game.apply(Strike(at=Hex(2, aimed))), "strike")[0]["at"] == [2, struck]


@pytest.mark.slow
@rule("TAC-84")
def test_one_strike_in_fifty_falls_on_a_nearby_hex_by_mistake_even_a_friendly_one():
    arena, bunker = Arena(), kit(armour=(60, 60))
    arena.air("blue")
    (
        arena.add("blue", 17, bunker, pieces=20),
        arena.add("blue", 10, bunker, pieces=20),
        arena.add("red", 20, bunker, pieces=20),
    )
    places = [tuple(strike["at"]) for game in arena.trials(1000) for strike in of_kind(game.events, "strike")]
    assert set(places) == {(2, 20), (2, 17)}
    assert is_likely((at == (2, 17) for at in places), 0.02)


@pytest.mark.slow
@rule("TAC-85")
def test_anti_aircraft_guns_on_the_run_in_may_disrupt_a_strike_or_shoot_it_down_even_on_hold_fire():
    arena = raid()
    arena.add("red", 20, kit(value=9999))
    flak = kit(weapon(hit=50, reach=2, soft=4), traits=["anti_aircraft"], value=1)
    gunner, _ = arena.add("red", 10, flak), arena.add("red", 9, flak)
    runs = [events for events in first_events(arena, 700) if events[-1].facts.get("at") in ([2, 20], [2, 12])]
    assert {tuple(one["unit"] for one in of_kind(events, "flak")) for events in runs} == {(gunner,)}
    results = [of_kind(events, "flak")[0]["result"] for events in runs]
    assert is_likely((result == "shot down" for result in results), 0.5 * 0.8 * 0.4)
    assert is_likely((result == "disrupted" for result in results), 0.5 * 0.8 * 0.6)
    shells = {
        (result, one["victims"][0]["tests"][0]["shells"])
        for result, events in zip(results, runs, strict=True)
        for one in of_kind(events, "strike")
    }
    assert shells == {("missed", 4), ("disrupted", 2)}
    downed = [game.events for game in arena.trials(200, None)]
    assert is_likely(
        (
            after.kind == "smoke"
            for events in downed
            for event, after in pairwise(events)
            if event.facts.get("result") == "shot down"
        ),
        0.5,
    )


@rule("TAC-86")
@pytest.mark.parametrize(("traits", "engages"), [(["anti_aircraft"], True), ([], False)])
def test_only_anti_aircraft_equipment_can_harm_helicopters(traits, engages):
    arena = Arena()
    order = Fire(unit=arena.add("blue", 2, kit(weapon(soft=10), traits=traits), pieces=9), at=Hex(2, 5))
    arena.add("red", 5, helicopter(), pieces=20)
    game = arena.start()
    assert game.refusal(order) == (None if engages else "None of its weapons can harm that enemy.")
    assert not engages or of_kind(game.apply(order), "fire")[0]["kills"]


def test_a_missile_that_is_only_for_aircraft_cannot_be_fired_at_the_ground():
    arena = Arena()
    team = arena.add("blue", 2, kit(weapon() | {"air_only": True}, traits=["anti_aircraft"]))
    arena.add("red", 4), arena.add("red", 5, helicopter())
    assert [arena.start().refusal(Fire(unit=team, at=Hex(2, row))) is None for row in (4, 5)] == [False, True]


@rule("TAC-34", "TAC-32")
def test_a_helicopter_pays_one_for_any_ground_two_for_a_slope_and_avoids_only_the_enemy_and_full_hexes():
    arena = Arena()
    for row, entry in enumerate(["marsh", "lake", "mines", "abatis", "woods", "escarpment"], start=3):
        arena.across(entry, row)
    arena.level(1, 8, 9, 10, 11)
    flight, _ = arena.add("blue", 2, helicopter(), pieces=20), arena.add("red", 10)
    for _ in range(3):
        arena.add("blue", 9, pieces=2, col=3)
    arena.objective(9, owner="red")
    game = arena.start()
    game.apply(Move(unit=flight, to=Hex(2, 9)))
    assert (state(game, flight)["points"], state(game, flight)["pieces"]) == (40 - 8, 20)
    assert game.refusal(Move(unit=flight, to=Hex(2, 10))) == "Helicopters cannot assault."
    assert game.refusal(Move(unit=flight, to=Hex(3, 9))) == "That hex is full."
    assert game.view(None).flags()[0].holder == "red"


@rule("TAC-46")
@pytest.mark.parametrize(
    ("flying", "sees"), [((), False), (("blue",), True), (("red",), False), (("blue", "red"), True)]
)
def test_a_helicopter_sees_and_is_seen_from_one_level_up(flying, sees):
    arena = Arena()
    arena.level(1, 8), arena.paint("woods", 3)
    blue, red = (
        arena.add(side, row, helicopter() if side in flying else kit()) for side, row in (("blue", 2), ("red", 8))
    )
    game = arena.start()
    assert (red in known(game, "blue"), blue in known(game, "red")) == (sees, sees)


@rule("TAC-14")
def test_helicopters_leave_for_good_when_their_passengers_land_and_are_no_loss():
    arena = Arena()
    unit = arena.add("blue", 2, SQUAD, pieces=3, transport=helicopter(), transports=3, mounted=True)
    game = arena.start()
    game.apply(Move(unit=unit, to=Hex(2, 12)))
    next_turn(game).apply(Mount(unit=unit, mounted=False))
    assert [state(game, unit)[key] for key in ("pieces", "carriers", "points")] == [3, 0, 3]
    assert "no transport" in next_turn(game).refusal(Mount(unit=unit))
    assert game.view(None).scores == {"blue": 0, "red": 0}


@rule("TAC-75")
def test_helicopters_in_an_assaulted_hex_withdraw_without_fighting():
    arena = Arena()
    attacker, flight = (
        arena.add("blue", 2, kit(weapon(), traits=["anti_aircraft"])),
        arena.add("red", 3, helicopter(weapon())),
    )
    game = arena.start()
    assert not of_kind(game.apply(Move(unit=attacker, to=Hex(2, 3))), "melee")
    assert where(game, attacker) == (2, 3)
    assert arena.board.grid.distance(where(game, flight), Hex(2, 2)) == 2
