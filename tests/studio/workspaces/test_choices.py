"""Answering a scenario's questions in the window: in a test game, in a match, and by file."""

import pytest
from PySide6.QtTest import QTest

from engine.formats import files
from engine.grid.hexes import Hex
from tests.support.arena import Arena, of_kind, where
from tests.support.driver import LEFT, words_in
from tests.support.makers import battle
from tests.support.matches import start


def field():
    """Blue always acts first, and cannot see Red."""
    arena = Arena(rows=14, lighting="night")
    arena.scenario.about = arena.scenario.about.but(turns=3)
    arena.formation("blue", "blue", control=10), arena.formation("red", "red", control=1)
    arena.add("blue", 2), arena.add("red", 13)
    return arena


def offering(side="blue", when=(), times=1):
    arena = field()
    offer = {"side": side, "question": "Commit <b>the</b> reserve?", "then": [{"message": {"text": "It comes."}}]}
    arena.trigger(when, *[{"choice": offer}] * times)
    return arena.scenario


def with_two_entries():
    arena = field()
    arena.formation("late", "blue")
    arena.add("late", 0)
    arena.amend("late", name="The reserve", arrival={"turn": 2, "entry": (0, 0), "other_entries": [(5, 6)]})
    return arena.scenario


def answers(studio):
    return [facts["yes"] for facts in of_kind(studio.game.events, "chosen")]


def test_a_question_stops_all_orders_and_a_test_game_can_take_its_answer_back(studio):
    game = studio.playtest(offering(), "blue")
    play = studio.play
    assert "Commit <b>the</b> reserve?" in words_in(play.choice_bar)
    assert [button.text() for button in play.choice_bar.buttons] == ["No", "Yes, for 50 points"]
    studio.drag((2, 2)), studio.drag((2, 1))
    assert (game.moves, play.panel.decisions.isVisible()) == ([], False)
    studio.press("Yes, for 50 points")
    assert (play.choice_bar.isVisible(), "It comes." in words_in(play.panel)) == (False, True)
    studio.keys("Ctrl+Z")
    assert (answers(studio), play.choice_bar.isVisible()) == ([], True)
    studio.keys("1")
    assert answers(studio) == [False]
    studio.click(play.timeline.back)
    assert not play.choice_bar.isVisible()
    studio.press("Play on from here"), studio.keys("2")
    assert answers(studio) == [True]


@pytest.mark.parametrize("answer", ["No", "Yes, for 50 points"])
@pytest.mark.parametrize("times", [1, 2])
def test_in_a_match_an_answer_stands_even_if_the_same_question_follows(studio, answer, times):
    start(studio, offering(times=times))
    studio.press(answer), studio.keys("Ctrl+Z")
    assert answers(studio) == [answer != "No"]


def test_in_a_match_a_move_that_brings_a_question_stands(studio):
    play = start(studio, offering(when=[{"enters": {"side": "blue", "at": (2, 1)}}]))
    studio.drag((2, 2)), studio.drag((2, 1))
    studio.keys("Ctrl+Z")
    assert (play.choice_bar.isVisible(), where(studio.game, "u0")) == (True, (2, 1))


def test_an_entry_is_chosen_on_the_map_and_even_a_match_can_take_that_back(studio):
    play = start(studio, with_two_entries())
    assert "Where is The reserve to come in?" in words_in(play.choice_bar)
    assert [button.text() for button in play.choice_bar.buttons] == ["1. At hex 0101", "2. At hex 0607"]
    studio.drag((5, 6))
    assert [Hex(*facts["at"]) for facts in of_kind(studio.game.events, "entry")] == [(5, 6)]
    studio.document.camera.zoom_to(3)
    studio.keys("Ctrl+Z")
    studio.point((0, 0)), studio.point((5, 6))  # Each must have been brought into view.
    studio.press("1. At hex 0101")
    assert [Hex(*facts["at"]) for facts in of_kind(studio.game.events, "entry")] == [(0, 0)]


@pytest.mark.parametrize("ruleset", ["tactical", "theater"])
def test_the_computer_answers_its_own_question_unseen(studio, ruleset):
    scenario = offering("red")
    if ruleset != "tactical":
        trigger = scenario.triggers["t0"]
        scenario = battle(size=(16, 12), units=8, ruleset=ruleset)
        choice = trigger.then[0].choice.but(side=list(scenario.sides)[1], then=[])
        scenario.triggers["t0"] = trigger.but(then=[{"choice": choice}])
    play = start(studio, scenario)
    studio.wait(lambda: answers(studio))
    log = [play.log.lines.item(row).text() for row in range(play.log.lines.count())]
    assert "reserve" not in "".join([words_in(play), *log])
    studio.press("Leave the match")


def test_at_one_screen_a_question_waits_behind_the_hand_over(studio):
    play = start(studio, offering("red"), seat_red="Human")
    assert ("Over to Red" in words_in(play), "reserve" in words_in(play)) == (True, False)
    studio.press("I play Red"), studio.press("No"), studio.press("I play Blue")
    assert (answers(studio), play.seating.human_to_act, "reserve" in words_in(play)) == ([False], "blue", False)


def test_by_file_a_question_goes_to_its_player_and_his_answer_comes_back(studio, tmp_path, monkeypatch):
    play = studio.play

    def go_to(player, path):
        studio.open(field().scenario), play.saver.flush()
        monkeypatch.setenv("HEXFRONT_HOME", str(tmp_path / player))
        studio.window.open_path(path)

    monkeypatch.setenv("HEXFRONT_HOME", str(tmp_path / "blue"))
    studio.open(offering("red", when=[{"enters": {"side": "blue", "at": (2, 1)}}]))
    studio.answer("Start", kind="A match, by sending"), studio.answer("Next")
    studio.name_file(tmp_path), studio.keys("Ctrl+F5")
    studio.choose(play.pace, "Instant"), studio.press("I play Blue")
    studio.document.camera.fit()
    studio.drag((2, 2)), studio.down((2, 1))
    QTest.mouseRelease(studio.window.windowHandle(), LEFT)
    assert ("reserve" in words_in(play), play.seating.may_go_back) == (False, False)
    go_to("red", play.saver.written)
    studio.press("I play Red"), studio.press("Yes, for 50 points")
    reply = play.saver.written
    assert not play.seating.may_go_back
    assert [move.order.kind for move in files.load(reply).moves] == ["move", "choose"]
    go_to("blue", reply)
    studio.press("I play Blue")
    assert play.seating.human_to_act == "blue"
