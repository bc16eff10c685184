"""Matches, saved games, play by file and campaigns, in the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QTreeWidget

from engine.formats import files
from engine.formats.autosaves import autosaves
from engine.play.campaign.model import Campaign
from tests.support.arena import where
from tests.support.driver import Driver, words_in
from tests.support.makers import battle
from tests.support.matches import duel, start

rule = pytest.mark.rule


def autosaved(studio):
    """The latest."""
    studio.play.saver.flush()
    return files.load(autosaves()[0].path)


def resign(studio):
    studio.wait(lambda: studio.play.seating.human_to_act)
    studio.answer("Resign")
    studio.press("End the game")


@rule("TAC-02", "TAC-03")
def test_a_new_game_is_chosen_from_a_list_with_four_independent_options(studio):
    page = studio.window.start_page
    assert [id for id, made in page.game_buttons.items() if made.isVisible()] == ["new_game", "tutorial", "open_game"]
    studio.expect(
        lambda dialog: (studio.row(dialog.findChild(QListWidget), "The Forest Road"), studio.press("Choose", dialog))
    )
    studio.answer("Start", seat_red="Computer, strong", advanced_command=True, simple_ammunition=True)
    studio.press("New game", page)
    play = studio.play
    options = [
        play.history.game.scenario.settings[name]
        for name in ("advanced_command", "simple_spotting", "simple_ammunition")
    ]
    assert (studio.workspace, options, play.seating.sitting.level("red")) == (
        studio.play,
        [True, False, True],
        "strong",
    )
    assert all(
        studio.window.commands[id].isEnabled() for id in ("new_game", "open_game", "save_game", "edit_again", "quit")
    )


def test_a_match_allows_no_rewinding_no_other_eyes_and_no_undo_past_a_roll(studio):
    scenario = duel()
    play = start(studio, scenario, vehicle_damage=True)
    assert not scenario.settings["vehicle_damage"]
    assert (studio.play.panel.seats.boxes, "Seen by" in words_in(studio.play.panel)) == ({}, False)
    assert "Seed" not in words_in(studio.play.panel)
    studio.drag((2, 2)), studio.drag((1, 1)), studio.keys("Ctrl+Z")
    assert where(play.history.game, "u0") == (2, 2)
    studio.drag((2, 6)), studio.keys("Ctrl+Z")
    assert "roll of the dice" in studio.window.hint.text()
    studio.click(studio.play.timeline.back)
    assert (
        studio.play.timeline.now.isVisible(),
        studio.play.timeline.play_on.isVisible(),
        play.seating.human_to_act,
    ) == (
        True,
        False,
        None,
    )


def test_hot_seat_hides_everything_until_the_next_player_sits_down_and_replays_what_he_missed(studio):
    play = start(studio, duel(), seat_red="Human")
    studio.press("I play Blue")
    studio.document.camera.fit()
    studio.drag((2, 2)), studio.drag((2, 3)), studio.press("End turn")
    assert "Over to Red" in words_in(studio.play)
    assert (studio.canvas.isVisible(), studio.play.log.lines.count(), studio.play.scene.pieces) == (False, 0, None)
    assert "u0" not in words_in(studio.play)
    studio.press("I play Red")
    assert (play.playback.replaying, play.seating.viewing_seat, play.seating.human_to_act) == (True, "red", None)
    studio.wait(lambda: play.seating.human_to_act == "red" and not play.animation.is_running)
    assert {at.row for at in studio.play.scene.pieces.stacks} == {3, 6, 13}


@rule("TAC-18")
def test_a_game_is_saved_by_hand_at_each_turn_and_on_leaving_and_resumes_where_it_was(studio, qtbot, tmp_path):
    play = start(studio, duel())
    studio.choose(studio.play.pace, "Instant"), studio.press("End turn")
    studio.wait(lambda: play.seating.human_to_act and play.seating.view.turn == 2)
    assert autosaved(studio).position == play.history.game.position()
    studio.drag((2, 2)), studio.drag((1, 1))
    studio.name_file(tmp_path / "mine"), studio.menu("Game", "Save the game")
    assert files.load(tmp_path / "mine.game.json").position == play.history.game.position()
    studio.drag((0, 1))
    left = play.history.game.position()
    studio.window.close()
    again = Driver(qtbot)
    again.press("Continue the last match")
    assert (again.game.position(), again.play.seating.human_to_act, again.play.seating.is_test) == (
        left,
        "blue",
        False,
    )
    again.close()


@rule("TAC-02", "TAC-18", "TAC-93")
def test_the_automatic_save_continues_the_campaign_whatever_is_played_meanwhile(studio):
    play = start(studio, battle(turns=4))
    studio.choose(studio.play.pace, "Instant")
    resign(studio)
    assert "goes on to a random campaign" in words_in(studio.play.result)
    studio.keys("F5")
    studio.answer("Start"), studio.keys("Ctrl+F5")
    studio.press("HEXFRONT"), studio.press("Next campaign scenario")
    assert (len(play.controller.campaign.battles), play.history.game.outcome, play.seating.sitting.kind) == (
        1,
        None,
        "match",
    )
    assert max(len(files.load(one.path).campaign.battles) for one in autosaves()) == 1
    assert not studio.window.commands["next_battle"].isEnabled()


def test_a_designer_links_scenarios_into_a_campaign_saves_it_and_plays_through_it(studio, tmp_path):
    for title in "Won", "Lost":
        files.save(duel(title), tmp_path / f"{title}.scenario.json")

    def design(editor):
        studio.enter(editor, "title", "Long <b>Road")
        studio.press("Add the open scenario", editor)
        for title in "Won", "Lost":
            studio.name_file(tmp_path / f"{title}.scenario.json"), studio.press("Add a file", editor)
        studio.choose(editor.chapters, "1. Duel")
        studio.choose(next(box for box in editor.findChildren(QComboBox, "second") if box.isVisible()), "3. Lost")
        tree = next(tree for tree in editor.findChildren(QTreeWidget) if tree.isVisible())
        box = tree.visualItemRect(
            tree.findItems("blue", Qt.MatchFlag.MatchRecursive | Qt.MatchFlag.MatchCaseSensitive)[0]
        )
        # Both have namesakes in the next scenario, and so start ticked.
        studio.click(tree.viewport(), QPoint(box.left() + 10, box.center().y()))
        studio.answer("Save"), studio.name_file(tmp_path / "road"), studio.answer("Start")
        studio.press("Play", editor)

    studio.open(duel())
    studio.expect(design), studio.menu("Game", "Campaign editor")
    plan = files.load_as(Campaign, tmp_path / "road.campaign.json")
    assert (plan.about.title, plan.chapters["c1"].carried) == ("Long <b>Road", ("red",))
    assert plan.chapters["c1"].following == {"first": "c2", "second": "c3", "draw": "c2"}
    resign(studio), studio.press("Next battle")
    assert studio.game.scenario.about.title == "Lost"
    resign(studio)
    assert "The campaign is won by Red: Blue 0, Red 10." in words_in(studio.play.result)
    assert not studio.play.result.onward.isVisible()


@rule("TAC-05")
def test_a_random_battle_asks_for_a_period_real_opponents_sizes_and_a_mission(studio):
    def choose(dialog):
        boxes = {box.objectName(): box for box in dialog.findChildren(QComboBox)}
        studio.choose(boxes["period"], "Blitzkrieg"), studio.choose(boxes["first"], "Poland")
        assert [boxes["second"].itemText(line) for line in range(boxes["second"].count())] == [
            "Germany",
            "Soviet Union",
        ]
        assert not boxes["kind_of_attack"].isEnabled()
        studio.choose(boxes["second_size"], "Medium"), studio.choose(boxes["mission"], "The second side")
        studio.choose(boxes["kind_of_attack"], "Breakthrough")
        studio.press("Generate", dialog)

    studio.answer("Create"), studio.expect(choose)
    studio.press("Generate a battle")
    scenario = studio.document.scenario
    assert [(one.name, len(scenario.units_of_side(one.side))) for one in scenario.countries.values()] == [
        ("Poland", 10),
        ("Germany", 25),
    ]
    assert {objective.owner for objective in scenario.objectives.values()} == {"blue"}
    assert {(goal.side, goal.aim.kind) for goal in scenario.goals.values()} == {("red", "exit"), ("blue", "destroy")}
