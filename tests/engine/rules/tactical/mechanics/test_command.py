"""Both command rules, morale, and the ways in which a game ends."""

import pytest

from engine.grid.hexes import Hex
from engine.play.group_orders import spread
from engine.play.undo import undo_refusal
from engine.rules.tactical.schema.orders import Defer, Discipline, EndGame, EndTurn, Face, Fire, Mount, Move
from tests.support.arena import Arena, altered, is_likely, kit, next_turn, of_kind, play_out, state, weapon, where

rule = pytest.mark.rule


def advanced(**controls):
    """A one-unit formation for each name; those that start with b are Blue's."""
    arena, units = Arena(), {}
    arena.rules(advanced_command=True)
    for place, (name, control) in enumerate(controls.items()):
        arena.formation(name, "blue" if name.startswith("b") else "red", control=control)
        units[name] = arena.add(name, 2 + 4 * place)
    return arena, units


def sequence(game):
    order, turn = [], game.view(None).turn
    while game.view(None).turn == turn:
        order.append(game.decision.formation)
        game.apply(EndTurn())
    return order


@rule("TAC-20")
def test_formations_of_both_sides_act_in_order_of_agility():
    arena, _ = advanced(b1=1, r1=4, b2=7, r2=10)
    assert {tuple(sequence(game)) for game in arena.trials(30, None)} == {("r2", "b2", "r1", "b1")}


@rule("TAC-20")
def test_a_small_random_amount_can_overturn_one_point_of_agility():
    arena, _ = advanced(b1=5, r1=6)
    assert is_likely((game.decision.formation == "b1" for game in arena.trials(600, None)), 1 / 9 + 2 / 9 / 2)


@rule("TAC-20", "TAC-W14", "TAC-09")
def test_agility_adds_the_three_ratings_and_the_mean_allowance_as_now_mounted():
    arena = Arena()
    arena.rules(advanced_command=True)
    arena.amend("blue", data={"morale": 6, "control": 7, "supply": 8})
    arena.add("blue", 1), arena.add("blue", 2)
    riders = arena.add("blue", 3, kit(speed=3), transport=kit(speed=18), transports=1)
    game = arena.start()
    report = dict(game.view("blue").formation_report("blue"))
    assert [report[key] for key in ("Morale", "Control", "Supply", "Agility")] == ["6 of 6", "7", "8", "30.0"]
    game.apply(Mount(unit=riders))
    assert dict(game.view("blue").formation_report("blue"))["Agility"] == "35.0"


@rule("TAC-21")
def test_only_the_active_formation_takes_orders_but_any_can_be_inspected():
    arena, units = advanced(b1=10, b2=5, r1=1)
    game = arena.start()
    assert game.refusal(Move(unit=units["b2"], to=Hex(2, 7))) == "It is not in the active formation."
    assert game.view("blue").report(units["b2"])
    assert {one.id: one.lamps[1] for one in game.view("blue").counters() if one.lamps} == {"u0": True, "u1": False}
    game.apply(Move(unit=units["b1"], to=Hex(2, 3)))
    assert where(game, units["b1"]) == (2, 3)


@rule("TAC-22")
def test_a_deferred_formation_comes_up_last_with_the_points_that_it_has_left():
    arena, units = advanced(b1=10, r1=5, b2=1)
    game = arena.start()
    game.apply(Move(unit=units["b1"], to=Hex(2, 3)))
    game.apply(Defer())
    assert [game.apply(EndTurn()) or game.decision.formation for _ in range(2)] == ["b2", "b1"]
    assert state(game, units["b1"])["points"] == 9
    assert game.refusal(Defer()) == "The last formation of a turn cannot defer."


@pytest.mark.slow
@rule("TAC-23")
@pytest.mark.parametrize(("control", "on_road", "chance"), [(5, 0, 0.4), (9, 0, 0.08), (5, 1, 0.4), (5, 2, 0)])
def test_a_deferred_formation_may_be_passed_over_unless_most_of_it_is_on_roads(control, on_road, chance):
    arena, _ = advanced(b1=control, r1=1)
    arena.add("b1", 4)
    if on_road:
        arena.lay("road", 0, 2 * on_road)

    def is_lost(game):
        game.apply(Defer())
        return sequence(game) == ["r1"]

    assert is_likely(map(is_lost, arena.trials(400)), chance)


@pytest.mark.slow
@rule("TAC-24")
@pytest.mark.parametrize("command", [False, True])
def test_a_shaken_formation_may_spend_the_turn_reorganising(command):
    arena = Arena()
    arena.rules(advanced_command=command)
    arena.formation("shaken", "blue", morale=6)
    unit, _ = arena.add("shaken", 2), arena.add("blue", 3, kit(speed=1))
    spells = []
    for game in arena.trials(300):
        game = next_turn(altered(game, morale={"shaken": 2, "blue": 10, "red": 10}))
        spells.append(next(iter(of_kind(game.events, "reorganise")), None))
        assert state(game, unit)["hold_fire"] != bool(spells[-1])
        if spells[-1]:
            assert game.refusal(Face(unit=unit, direction=1)) == "Its formation is reorganising this turn."
            assert game.position().state["morale"]["shaken"] == 2 + spells[-1]["rallied"]
    assert is_likely(spells, 0.6)
    assert is_likely((spell["rallied"] for spell in spells if spell), 0.5)


@rule("TAC-24")
def test_reorganising_never_raises_morale_above_where_it_began():
    arena = Arena()
    arena.formation("blue", "blue", morale=2)
    game = arena.start(seat=None)
    play_out(game)
    assert {spell["morale"] for spell in of_kind(game.events, "reorganise")} == {2}


@pytest.mark.slow
@rule("TAC-25")
def test_each_attack_that_causes_losses_may_cost_a_point_of_morale():
    arena = Arena()
    firer, _ = arena.add("blue", 2, kit(weapon(soft=10)), pieces=2), arena.add("red", 4, pieces=20)
    results = [
        (
            of_kind(game.apply(Fire(unit=firer, at=Hex(2, 4))), "fire")[0]["kills"],
            game.position().state["morale"]["red"],
        )
        for game in arena.trials(500)
    ]
    assert {morale for kills, morale in results if not kills} == {10}
    assert is_likely((morale == 9 for kills, morale in results if kills), 0.2)


@rule("TAC-92")
def test_both_sides_disengage_when_no_formation_can_take_orders():
    arena = Arena()
    arena.rules("command", reorganising=100)
    arena.formation("blue", "blue", morale=4), arena.formation("red", "red", morale=4)
    outcome = arena.start(seat=None).outcome
    assert (outcome.turns, outcome.cause) == (1, "Poor morale has made both sides disengage.")


@rule("TAC-92", "TAC-01")
def test_a_game_runs_to_its_last_turn_unless_a_player_calls_a_halt():
    arena = Arena()
    arena.objective(3, owner="red")
    assert play_out(arena.start()).turns == 12
    game = arena.start()
    game.apply(EndGame())
    assert (game.outcome.turns, game.outcome.winner, game.outcome.grade) == (
        1,
        "red",
        "Brilliant victory (ended early)",
    )
    assert game.outcome.sources["red"] == {"Kills": 0, "Objectives": 100, "Exits": 0, "Awards": 0}


@rule("TAC-01")
@pytest.mark.parametrize(
    ("units", "both_attack", "turns"), [(2, True, 10), (2, False, 12), (39, True, 13), (110, True, 20)]
)
def test_the_length_follows_the_forces_and_their_missions(units, both_attack, turns):
    arena = Arena(rows=30)
    (
        arena.formation("blue", "blue", stance="attack"),
        arena.formation("red", "red", stance="attack" if both_attack else "defend"),
    )
    for place in range(units):
        arena.add("red" if place else "blue", place // 5, col=place % 5)
    assert arena.start().view(None).last_turn == turns


@rule("TAC-15")
def test_arrivals_views_and_merging_all_come_before_any_order_and_then_both_sides_act():
    arena = Arena(rows=12)
    arena.formation("late", "red")
    arena.amend("late", arrival={"turn": 2, "entry": (2, 11)})
    late, remnant, _ = arena.add("late", 0), arena.add("blue", 2), arena.add("blue", 3, pieces=2)
    arena.add("red", 9, col=0)
    game = arena.start()
    game.apply(Move(unit=remnant, to=Hex(2, 3)))
    while game.view(None).turn == 1:
        opening = game.apply(EndTurn())
    assert [event.kind for event in opening] == ["turn", "arrive", "merge", "initiative"]
    assert late in {counter.id for counter in game.view("blue").counters()}
    first = game.decision.seat
    game.apply(EndTurn())
    assert (game.view(None).turn, {first, game.decision.seat}) == (2, {"blue", "red"})


@rule("TAC-08")
def test_a_unit_holds_at_most_twenty_pieces_and_no_order_splits_or_joins_units():
    arena = Arena()
    arena.add("red", 9, pieces=11, transport=kit(speed=20), transports=10)
    one, other = arena.add("blue", 2, pieces=20), arena.add("blue", 3, pieces=2)
    with pytest.raises(Exception, match="21 pieces"):
        arena.start()
    del arena.scenario.units["u0"]
    arena.scenario.units["red"] = arena.scenario.units[other].but(id="red", formation="red", at=(2, 20))
    game = arena.start()
    game.apply(Move(unit=one, to=Hex(2, 3)))
    assert [state(next_turn(game), unit)["pieces"] for unit in (one, other)] == [20, 2]


def company():
    arena = Arena()
    arena.formation("other", "blue")
    gun = kit(weapon(hit=1))
    units = [
        arena.add(formation, row, gun) for formation, row in (("blue", 2), ("other", 2), ("blue", 3), ("other", 1))
    ]
    arena.add("red", 9, pieces=20)
    return arena.start(), units


@rule("TAC-26")
@pytest.mark.parametrize(("scope", "obeying"), [("unit", {0}), ("stack", {0, 1}), ("formation", {0, 2})])
@pytest.mark.parametrize(
    ("order", "sign"),
    [
        (Move(unit="u0", to=Hex(2, 5)), {"moved": True}),
        (Fire(unit="u0", at=Hex(2, 9)), {"volleys": 1}),
        (Face(unit="u0", direction=1), {"facing": 1}),
        (Discipline(unit="u0", hold_fire=False), {"hold_fire": False}),
    ],
)
def test_an_order_goes_to_a_unit_its_stack_or_its_formation(scope, obeying, order, sign):
    game, units = company()
    for one in spread(game, order, scope):
        game.apply(one)
    assert {place for place, unit in enumerate(units) if sign.items() <= state(game, unit).items()} == obeying


@rule("TAC-103")
def test_undo_repeats_the_same_dice_and_in_a_match_stops_at_a_roll_a_sighting_or_a_hand_over():
    game, units = company()
    start = len(game.moves)
    game.apply(Move(unit=units[2], to=Hex(2, 4)))
    assert undo_refusal(game, start, strict=True) is None
    shot = game.apply(Fire(unit=units[0], at=Hex(2, 9)))
    assert "roll of the dice" in undo_refusal(game, start + 1, strict=True)
    assert undo_refusal(game, start + 1, strict=False) is None
    assert game.rewound_to(start + 1).apply(Fire(unit=units[0], at=Hex(2, 9))) == shot
    assert "hand-over" in undo_refusal(next_turn(game), start, strict=False)

    arena = Arena(lighting="night")
    scout, _ = arena.add("blue", 2), arena.add("red", 7)
    game = arena.start()
    start = len(game.moves)
    game.apply(Move(unit=scout, to=Hex(2, 6)))
    assert "sighting" in undo_refusal(game, start, strict=True)


@rule("TAC-23")
@pytest.mark.parametrize(("link", "chance"), [("road", 0), ("track", 0), ("rail", 0.4)])
def test_a_track_keeps_a_formation_from_being_passed_over_as_a_road_does(link, chance):
    arena, _ = advanced(b1=5, r1=1)
    arena.rules("command", agility_die=1)
    arena.lay(link, 0, 4)
    assert of_kind(arena.start().apply(Defer()), "defer")[0]["chance"] == chance


def test_the_buttons_for_fire_discipline_do_what_they_say():
    arena = Arena()
    unit = arena.add("blue", 2)
    game = arena.start()
    for label, holds_fire in ("Auto-fire", False), ("Hold fire", True):
        option = next(option for option in game.decision.options if option.label == label)
        game.apply(option.form(unit=unit, **option.given))
        assert state(game, unit)["hold_fire"] == holds_fire
