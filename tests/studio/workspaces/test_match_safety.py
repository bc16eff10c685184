"""In a match, nothing is lost, shown or won that should not be."""

import shutil

import pytest
from PySide6.QtWidgets import QComboBox, QListWidget, QTreeWidget

import engine
from engine.formats import files
from engine.play.campaign.model import Campaign
from tests.support.arena import where
from tests.support.driver import Driver, words_in
from tests.support.makers import RELEASED, battle
from tests.support.matches import duel, start
from tests.support.sector import US, Sector, at
from tests.support.sector import where as place_of

fault = pytest.mark.fault


def games_listed(studio):
    studio.press("HEXFRONT")
    trees = [tree for tree in studio.window.start_page.findChildren(QTreeWidget) if tree.isVisible()]
    rows = [tree.topLevelItem(line) for tree in trees for line in range(tree.topLevelItemCount())]
    return [[row.text(column) for column in range(3)] for row in rows]


def play_a_turn(studio, title):
    play = start(studio, duel(title))
    studio.choose(studio.play.pace, "Instant"), studio.press("End turn")
    studio.wait(lambda: play.seating.human_to_act and play.seating.view.turn == 2)
    return play.history.game.position()


@fault("L6")
def test_every_unfinished_game_is_listed_on_the_start_page_and_goes_on_from_there(studio):
    positions = {title: play_a_turn(studio, title) for title in ("First", "Second", "Third")}
    assert games_listed(studio) == [[title, "A match", "Turn 2"] for title in ("Third", "Second", "First")]
    games = studio.window.start_page.game_list
    studio.row(games.tree, "First"), studio.press("Continue", games)
    assert studio.game.position() == positions["First"]
    assert len(games_listed(studio)) == 3
    studio.row(games.tree, "Second"), studio.answer("Delete"), studio.press("Remove", games)
    assert sorted(title for title, *_ in games_listed(studio)) == ["First", "Third"]


def test_playing_on_from_an_earlier_save_leaves_the_later_automatic_one_alone(studio, tmp_path):
    play = start(studio, duel())
    studio.choose(studio.play.pace, "Instant")
    studio.name_file(tmp_path / "early"), studio.menu("Game", "Save the game"), studio.press("End turn")
    studio.wait(lambda: play.seating.human_to_act and play.seating.view.turn == 2)
    studio.window.open_path(tmp_path / "early.game.json")
    assert sorted(moment for *_, moment in games_listed(studio)) == ["Turn 1", "Turn 2"]


def test_two_windows_that_continue_one_game_each_keep_their_own(studio, qtbot):
    play_a_turn(studio, "Duel"), studio.play.saver.flush()
    other = Driver(qtbot)
    other.press("Continue the last match"), other.document.camera.fit()
    other.drag((2, 2)), other.drag((1, 1))
    other.close()
    assert len(games_listed(studio)) == 2


def test_the_automatic_saves_of_version_1_are_listed(studio, home):
    (home / "autosaves").mkdir()
    shutil.copy(RELEASED / "v1/tactical.game.json", home / "autosaves/match.game.json")
    studio.press("Map")
    assert len(games_listed(studio)) == 1
    studio.press("Continue", studio.window.start_page.game_list)
    assert studio.game.position().draws == files.load(RELEASED / "v1/tactical.game.json").position.draws


@fault("K7")
def test_a_match_closes_the_editor_until_it_is_over(studio):
    play = start(studio, duel())
    for name in "Deploy", "Forces", "Balance", "Publish", "Playtest":
        studio.press(name)
        assert (studio.workspace, play.seating.is_test) == (studio.play, False)
    studio.keys("Ctrl+3", "F5", "Ctrl+R", "Ctrl+Shift+S", "E")
    assert (studio.workspace, play.seating.is_test) == (studio.play, False)
    commands = studio.window.commands
    usable = {id for id in commands.declared if not commands.scopes[id] and commands[id].isEnabled()}
    assert not [id for id in usable if id.startswith(("export", "save", "assistant", "go_d")) or id == "details"]

    def find(dialog):
        studio.type_in(dialog.search, "Take every unit off")
        studio.answer("OK", saying="Leave the match first"), dialog.accept()

    studio.expect(find), studio.keys("Ctrl+Shift+P")
    assert (studio.workspace, studio.steps) == (studio.play, [])
    studio.answer("Resign"), studio.press("End the game"), studio.press("Deploy")
    assert studio.workspace == studio.deploy


@fault("K7")
def test_leaving_a_match_keeps_the_designers_own_scenario_and_takes_any_other_away(studio, tmp_path):
    scenario = duel()
    start(studio, scenario)
    studio.name_file(tmp_path / "a"), studio.menu("Game", "Save the game")
    assert b'"units"' not in (tmp_path / "a.game.json").read_bytes()
    studio.press("Leave the match")
    assert (studio.workspace, studio.document.scenario) == (studio.map, scenario)
    studio.window.open_path(tmp_path / "a.game.json")

    def no_open_scenario(dialog):
        titles = dialog.findChild(QListWidget)
        assert "open in the editor" not in titles.item(0).text()
        dialog.reject()

    studio.expect(no_open_scenario), studio.menu("Game", "New game")
    studio.keys("Shift+F5")
    assert (studio.window.start_page.isVisible(), studio.document.scenario.units) == (True, {})
    studio.window.open_path(tmp_path / "a.game.json")
    files.save(Campaign(), tmp_path / "a.campaign.json")
    studio.expect(lambda editor: editor.reject()), studio.window.open_path(tmp_path / "a.campaign.json")
    assert studio.document.scenario.units == {}


def test_the_timeline_of_a_match_does_not_count_the_enemys_unseen_orders(studio):
    play = start(studio, duel(), seat_red="Human")
    studio.choose(studio.play.pace, "Instant"), studio.press("I play Blue"), studio.press("End turn")
    studio.press("I play Red"), studio.document.camera.fit()
    studio.drag((2, 13)), studio.drag((1, 13)), studio.drag((0, 13)), studio.press("End turn")
    studio.press("I play Blue")
    assert (where(play.history.game, "u2"), len(play.history.game.moves), studio.play.timeline.slider.maximum()) == (
        (0, 13),
        4,
        2,
    )


@fault("W3")
def test_ending_a_match_against_the_computer_is_a_resignation(studio):
    play = start(studio, engine.load("example:sorelle-crossing"), seat_blue="Computer, weak", seat_red="Human")
    studio.choose(studio.play.pace, "Instant")
    studio.press("Close the briefing")
    studio.wait(lambda: play.seating.human_to_act)
    while play.history.game.decision.kind != "orders":
        studio.press("Ready"), studio.wait(lambda: play.seating.human_to_act)
    studio.expect(lambda box: studio.click(box.defaultButton())), studio.press("End the game")
    assert play.history.game.outcome.winner == "blue"


@fault("W3")
@pytest.mark.parametrize("agrees", [True, False])
def test_two_humans_end_a_match_as_it_stands_only_if_both_agree(studio, agrees):
    play = start(studio, duel(), seat_red="Human")
    studio.choose(studio.play.pace, "Instant"), studio.press("I play Blue")
    studio.expect(lambda box: studio.click(box.defaultButton())), studio.press("End the game")
    assert play.history.game.outcome is None
    studio.press("I play Red")
    assert "proposes to end the game" in words_in(studio.play.panel)
    if agrees:
        studio.answer("Go ahead"), studio.press("Agree to end it")
        assert play.history.game.outcome.winner == "blue"
    else:
        studio.press("Play on"), studio.press("I play Blue")
        assert (play.history.game.outcome, play.seating.human_to_act) == (None, "blue")


def test_a_match_under_any_rules_can_be_resigned_from_the_menu(studio):
    studio.answer("Next")
    play = start(studio, battle(size=(12, 10), ruleset="skirmish"))
    play.news.takes_paper = False
    play.news.put_paper_down()
    studio.choose(studio.play.pace, "Instant"), studio.wait(lambda: play.seating.human_to_act)
    studio.answer("Resign"), studio.menu("Game", "End the game")
    assert "has resigned" in play.history.game.outcome.cause


@fault("W14")
def test_a_match_by_file_with_one_human_is_refused_and_no_seat_changes_unseen(studio):
    def again(dialog):
        boxes = [box.currentText() for box in dialog.findChildren(QComboBox)]
        assert boxes[1:3] == ["Human", "Computer, strong"]
        dialog.reject()

    studio.open(duel())
    studio.answer("Start", kind="A match, by sending", seat_red="Computer, strong")
    studio.answer("OK", saying="needs two people"), studio.expect(again)
    studio.keys("Ctrl+F5")
    assert studio.game is None


@fault("W15")
def test_whom_orders_go_to_is_not_carried_into_another_game(studio):
    studio.playtest(duel(), "blue"), studio.wait(lambda: studio.play.seating.human_to_act), studio.drag((2, 2))
    studio.choose(studio.play.unit_panel.scopes, "Its whole formation")
    sector = Sector()
    mover, other = sector.add(US, 5), sector.add(US, 7)
    sector.start()
    play = start(studio, sector.scenario)
    studio.press("I play Allies"), studio.document.camera.fit(), studio.drag(at(5)), studio.drag(at(4))
    assert (place_of(play.history.game, mover), place_of(play.history.game, other)) == (at(4), at(7))


@fault("W16")
def test_opening_another_scenario_during_a_match_lists_its_own_seats(studio, tmp_path):
    files.save(battle(ruleset="operational"), tmp_path / "a.scenario.json")
    start(studio, duel())
    studio.window.open_path(tmp_path / "a.scenario.json"), studio.press("Play")
    assert (list(studio.play.panel.seats.boxes), studio.play.panel.seats.isEnabled()) == (["allies", "axis"], True)
