import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Fire, Move
from tests.support.arena import SOUTH, Arena, hand_to, kit, next_turn, of_kind, weapon

rule = pytest.mark.rule


def seen_rows(game, seat="blue"):
    """Those of column 2."""
    return game.view(seat).in_sight().reshape(-1, 6)[:, 2].nonzero()[0].tolist()


@rule("TAC-42", "TAC-43", "TAC-W01")
@pytest.mark.parametrize(
    ("environment", "traits", "stationary", "moving"),
    [
        ({}, [], 16, 8),
        ({"lighting": "twilight"}, ["thermal"], 12, 6),
        ({"lighting": "night"}, [], 4, 1),
        ({"lighting": "night"}, ["night_vision"], 8, 2),
        ({"lighting": "night"}, ["thermal"], 12, 6),
        ({"lighting": "twilight", "precipitation": "light"}, [], 10, 4),
        ({"precipitation": "heavy"}, [], 10, 2),
        ({"lighting": "night", "precipitation": "heavy"}, [], 1, 1),
    ],
)
def test_the_view_radius_follows_light_weather_and_movement(environment, traits, stationary, moving):
    arena = Arena(rows=40, **environment)
    arena.lay("road", 0, 20)
    unit = arena.add("blue", 0, kit(speed=20, traits=traits))
    game = arena.start()
    assert seen_rows(game)[-1] == stationary
    game.apply(Move(unit=unit, to=Hex(2, 20)))
    assert seen_rows(game)[-1] == 20 + moving


@rule("TAC-44")
@pytest.mark.parametrize("entry", ["woods", "light_woods", "village", "town", "berm"])
def test_cover_hides_what_is_behind_it_but_is_itself_seen(entry):
    arena = Arena()
    arena.paint(entry, 0, 4)
    arena.add("blue", 0)
    assert seen_rows(arena.start()) == [0, 1, 2, 3, 4]


@rule("TAC-44")
def test_from_a_hill_the_line_slopes_and_leaves_dead_ground_behind_a_wood():
    arena = Arena()
    arena.level(2, 0)
    arena.paint("woods", 4)
    arena.add("blue", 0)
    assert set(range(17)) - set(seen_rows(arena.start())) == {5, 6, 7}


@rule("TAC-44")
@pytest.mark.parametrize(("rows", "seen"), [([4], True), ([5], True), ([4, 5], False)])
def test_a_line_along_a_hexside_is_blocked_only_by_both_hexes(rows, seen):
    arena = Arena()
    arena.paint("woods", *rows, col=3)
    arena.add("blue", 5)
    enemy = arena.add("red", 5, col=4)
    assert (enemy in [counter.id for counter in arena.start().view("blue").counters()]) == seen


def observed(control):
    """A gun behind a wood, an observer in front of it, and an enemy at row 12."""
    arena = Arena()
    arena.across("woods", 2)
    arena.formation("observers", "blue", control=control)
    return arena, arena.add("blue", 0, kit(weapon(indirect=30))), arena.add("red", 12)


@rule("TAC-47")
@pytest.mark.parametrize(
    ("control", "static", "spotted"), [(4, True, True), (3, True, False), (6, False, True), (5, False, False)]
)
def test_a_halted_unit_reports_at_control_six_or_at_four_if_static(control, static, spotted):
    arena, gun, enemy = observed(control)
    observer = arena.add("observers", 4)
    game = arena.start()
    if not static:
        game.apply(Move(unit=observer, to=Hex(2, 5)))
        next_turn(game)
    assert enemy in [counter.id for counter in game.view("blue").counters()]
    assert game.refusal(Fire(unit=gun, at=Hex(2, 12))) == (
        None if spotted else "Nobody has spotted that hex for the guns."
    )


@rule("TAC-48")
@pytest.mark.parametrize(("control", "spotted"), [(7, True), (6, False)])
def test_what_is_seen_on_the_move_is_spotted_only_at_control_seven(control, spotted):
    arena, gun, enemy = observed(control)
    observer = arena.add("observers", 1, kit(speed=24))
    game = arena.start()
    assert game.refusal(Fire(unit=gun, at=Hex(2, 12))) == "No enemy is known to be there."
    game.apply(Move(unit=observer, to=Hex(2, 5)))
    assert enemy in [counter.id for counter in game.view("blue").counters()]
    assert (game.refusal(Fire(unit=gun, at=Hex(2, 12))) is None) == spotted


def test_simple_spotting_shows_everything_but_obstructions_still_block_fire():
    arena, gun, _ = observed(1)
    arena.scenario.settings["simple_spotting"] = True
    tank = arena.add("blue", 1, kit(weapon(reach=16)))
    game = arena.start()
    assert game.view("blue").in_sight().all()
    assert game.refusal(Fire(unit=gun, at=Hex(2, 12))) is None
    assert game.refusal(Fire(unit=tank, at=Hex(2, 12))) == "The unit cannot see that hex."


@rule("TAC-52")
def test_moving_ends_static_status_and_a_quiet_turn_regains_it_one_time_in_ten():
    arena = Arena()
    units = [arena.add("blue", row, col=col) for row in range(10) for col in range(5)]
    regained = 0
    for game in arena.trials(12):
        assert all(saved["static"] for saved in game.position().state["troops"])
        for unit in units:
            game.apply(Move(unit=unit, to=arena.board.grid.neighbour(arena.scenario.units[unit].at, SOUTH)))
        assert sum(saved["static"] for saved in next_turn(game).position().state["troops"]) == 1
        regained += sum(saved["static"] for saved in next_turn(game).position().state["troops"]) - 1
    assert regained / 600 == pytest.approx(0.1, abs=0.035)


def test_the_enemy_learns_only_the_part_of_a_move_that_he_can_see():
    arena = Arena(lighting="night")
    unit, _ = arena.add("blue", 2), arena.add("red", 9)
    game = arena.start()
    (unseen,), (glimpsed,) = game.apply(Move(unit=unit, to=Hex(2, 3))), game.apply(Move(unit=unit, to=Hex(2, 6)))
    assert unseen.seen_by("red") is None
    assert glimpsed.seen_by("red").facts["path"] == [[2, 5], [2, 6]]


def test_fire_from_an_unseen_unit_does_not_give_it_away():
    arena = Arena(lighting="night")
    arena.add("blue", 2, pieces=20)
    firer = arena.add("red", 9, kit(weapon(), traits=["thermal"]))
    game = hand_to(arena.start(), "red")
    events = game.apply(Fire(unit=firer, at=Hex(2, 2)))
    assert of_kind([event.seen_by("blue") for event in events], "fire")[0].keys() == {"target", "at", "kills"}
    assert firer not in [counter.id for counter in game.view("blue").counters()]
