"""History's constraints: fixed and hidden formations, hidden mines, who moves first, arrivals and the date."""

import pytest

from engine.grid.hexes import Hex
from engine.play.special_rules.choices import Choose
from engine.play.undo import undo_refusal
from engine.rules.tactical.schema.orders import Face, Fire, Leave, Move
from tests.support.arena import Arena, altered, kit, known, next_turn, of_kind, state, weapon, where

TANK = kit(weapon(), traits=["vehicle"])


def test_a_fixed_unit_fires_and_turns_but_does_not_move_assault_or_flee():
    arena = Arena()
    arena.amend("blue", fixed={"until_turn": 2})
    unit, _ = arena.add("blue", 0, TANK), arena.add("red", 1, pieces=20)
    game = arena.start()
    for order in Move(unit=unit, to=Hex(1, 0)), Move(unit=unit, to=Hex(2, 1)), Leave(unit=unit):
        assert game.refusal(order) == "blue is fixed until turn 2."
    assert not game.refusal(Fire(unit=unit, at=Hex(2, 1)))
    assert not game.refusal(Face(unit=unit, direction=0))
    view = game.view("blue")
    assert (view.reach(unit), dict(view.formation_report("blue"))["Orders"]) == ([], "Fixed")
    assert dict(view.report(unit))["Fixed"] == "blue is fixed until turn 2."
    assert Hex(1, 0) in next_turn(game).view("blue").reach(unit)


@pytest.mark.parametrize(("row", "freed"), [(4, True), (5, False)])
def test_an_enemy_in_sight_at_the_start_frees_a_formation_at_once(row, freed):
    arena = Arena()
    arena.amend("blue", fixed={"until_turn": None, "sighting": 4})
    unit, _ = arena.add("blue", 0), arena.add("red", row)
    assert bool(arena.start().view("blue").reach(unit)) is freed


@pytest.mark.parametrize("advanced", [False, True])
def test_the_side_that_is_named_moves_first_in_every_turn_however_slow(advanced):
    arena = Arena()
    arena.rules(advanced_command=advanced)
    arena.set_about(first="red")
    arena.add("blue", 0, kit(speed=30)), arena.add("red", 20, kit(speed=1))
    game = arena.start(seat=None)
    assert game.decision.seat == "red"
    while game.view(None).turn < 2:
        game.apply(game.computer_order("weak"))
    assert game.decision.seat == "red"


@pytest.mark.parametrize("simple", [False, True])
@pytest.mark.parametrize("giveaway", ["move", "fire", "meeting"])
def test_hidden_tanks_in_the_open_are_unseen_until_they_move_or_fire_or_are_met(simple, giveaway):
    arena = Arena()
    arena.rules(simple_spotting=simple)
    arena.amend("red", hidden=True)
    scout, tank = arena.add("blue", 2, pieces=20), arena.add("red", 6, TANK)
    game = next_turn(arena.start(), "blue" if giveaway == "meeting" else "red")
    assert game.ruleset.staff(game.scenario).is_setup_secret("red")
    assert known(game, "blue") == {scout}
    orders = {
        "move": Move(unit=tank, to=Hex(2, 7)),
        "fire": Fire(unit=tank, at=Hex(2, 2)),
        "meeting": Move(unit=scout, to=Hex(2, 5)),
    }
    game.apply(orders[giveaway])
    assert tank in known(game, "blue")


def test_hidden_infantry_digs_no_fort_to_give_it_away():
    arena = Arena()
    arena.rules("engineering", infantry_dig=100)
    arena.amend("red", hidden=True)
    digger, _ = arena.add("blue", 2, kit(traits=["infantry"])), arena.add("red", 6, kit(traits=["infantry"]))
    assert [facts["unit"] for facts in of_kind(next_turn(arena.start()).events, "works")] == [digger]


def test_a_hidden_reinforcement_comes_on_inside_the_map_unseen_and_spreads_round_its_entry():
    arena = Arena()
    arena.amend("red", hidden=True, arrival={"turn": 2, "entry": (2, 6)})
    scout = arena.add("blue", 1)
    partisans = [arena.add("red", 10 + number, pieces=2) for number in range(4)]
    game = next_turn(arena.start())
    assert [arena.board.grid.distance(where(game, unit), Hex(2, 6)) for unit in partisans] == [0, 0, 0, 1]
    assert known(game, "blue") == {scout}
    assert not [event for event in game.events if event.kind == "arrive" and event.seen_by("blue")]


def test_the_report_says_how_a_reinforcement_stands():
    def place(game):
        report = game.view("blue").reports()[0]
        return report.lines[-1].cells[report.headings.index("Place")]

    arena = Arena()
    arena.set_about(calendar={"start": "1944-06-06 12:00"})
    arena.formation("late", "blue")
    arena.amend("late", arrival={"turn": 2, "entry": (2, 0), "other_entries": [(3, 0)], "delay_chance": 95})
    arena.add("blue", 5), arena.add("late", 1)
    game = arena.start()
    assert place(game) == "Awaiting a choice of entry"
    game.apply(Choose(option=1))
    assert place(game) == "Due on turn 2 (6 June, 12:05), if not delayed"
    assert place(next_turn(game)) == "Delayed"


def test_a_question_is_put_even_when_nobody_is_on_the_map_to_have_a_go():
    arena = Arena()
    arena.amend("blue", arrival={"turn": 2, "entry": (2, 0), "other_entries": [(3, 0)]})
    arena.amend("red", arrival={"turn": 3, "entry": (2, 23)})
    unit = arena.add("blue", 1)
    game = arena.start()
    game.apply(Choose(option=1))
    assert (game.view(None).turn, where(game, unit)) == (2, Hex(3, 0))


def mined(game, seat):
    return [at for at, works in game.view(seat).map_changes().works.items() if "mines" in works]


def minefield(kill):
    arena = Arena()
    arena.rules("engineering", mine_kill=kill, mine_spent=0)
    arena.hide_mines("red", 4)
    return arena


@pytest.mark.parametrize("kill", [0, 100])
def test_hidden_mines_halt_and_attack_the_first_enemy_and_are_then_known_to_both(kill):
    arena = minefield(kill)
    unit, _ = arena.add("blue", 2), arena.add("blue", 0)
    game = arena.start()
    assert (mined(game, "blue"), mined(game, "red")) == ([], [Hex(2, 4)])
    assert "mines" not in game.view("blue").previews(unit, Hex(2, 6))[0].text
    events = game.apply(Move(unit=unit, to=Hex(2, 6)))
    assert where(game, unit) == (None if kill else Hex(2, 4))
    assert [facts["kills"] for facts in of_kind(events, "mines")] == [kill // 100]
    (found,) = [event for event in events if event.kind == "minefield"]
    assert found.seen_by("red").facts == {"at": [2, 4]}
    for same in game, altered(game):
        assert mined(same, "blue") == mined(same, "red") == [Hex(2, 4)]
        assert "Mines still hidden" not in dict(same.view("red").situation())


def test_their_owner_and_helicopters_pass_hidden_mines_and_leave_them_hidden():
    arena = minefield(kill=100)
    flier, owner = arena.add("blue", 3, kit(traits=["helicopter"])), arena.add("red", 7)
    game = arena.start()
    game.apply(Move(unit=flier, to=Hex(2, 4))), game.apply(Move(unit=flier, to=Hex(2, 0)))
    next_turn(game, "red").apply(Move(unit=owner, to=Hex(2, 4)))
    assert (where(game, flier), where(game, owner), mined(game, "blue")) == (Hex(2, 0), Hex(2, 4), [])


def test_a_match_allows_no_undo_of_a_move_that_could_have_found_mines():
    arena = minefield(kill=0)
    arena.rules(simple_spotting=True)
    unit = arena.add("blue", 1)
    game = arena.start()
    game.apply(Move(unit=unit, to=Hex(2, 2)))
    assert undo_refusal(game, len(game.moves) - 1, strict=True)


def weather(game):
    return dict(game.view("blue").situation())["Weather"]


def test_night_falls_by_the_clock_and_shortens_sight():
    arena = Arena()
    arena.set_about(calendar={"start": "1944-09-21 17:10", "minutes": 45})
    arena.add("blue", 0)
    enemy = arena.add("red", 10)
    game = arena.start()
    lights = []
    for _ in range(3):
        lights.append((weather(game).split(",")[0], enemy in known(game, "blue")))
        next_turn(game)
    assert lights == [("Daylight", True), ("Twilight", True), ("Night", False)]


def test_what_a_trigger_has_set_follows_the_clock_no_more():
    arena = Arena()
    arena.set_about(calendar={"start": "1944-06-06 00:30"})
    arena.trigger([], {"weather": {"to": {"lighting": "twilight"}}})
    assert weather(next_turn(altered(arena.start()))).startswith("Twilight")


def test_rain_that_is_written_as_a_whole_weather_leaves_the_night_to_the_clock():
    arena = Arena()
    arena.set_about(calendar={"start": "1944-06-06 00:30"})
    arena.trigger([], {"weather": {"to": arena.scenario.environment | {"precipitation": "heavy"}}})
    game = arena.start()
    assert weather(game) == weather(next_turn(game)) == "Night, heavy precipitation, firm ground, calm"


@pytest.mark.parametrize(
    ("month", "words", "points_left"),
    [
        (1, "light precipitation, firm", 9),
        (4, "dry, soft", 8),
        (5, "dry, firm", 9),
        (9, "dry, firm", 9),
        (11, "dry, soft", 8),
    ],
)
def test_the_season_brings_mud_or_snow(month, words, points_left):
    arena = Arena()
    arena.set_about(calendar={"start": f"1943-{month:02}-10 12:00"})
    unit = arena.add("blue", 0)
    game = arena.start()
    game.apply(Move(unit=unit, to=Hex(2, 1)))
    assert (words in weather(game), state(game, unit)["points"]) == (True, points_left)
