"""A match by file between two computers, each with a user folder of its own."""

import json
import shutil
from dataclasses import replace

import pytest

from engine.formats import files
from engine.grid.hexes import Hex
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.tactical.schema.orders import EndGame, EndTurn, Move
from studio.cli.main import main
from tests.support.driver import words_in
from tests.support.makers import RELEASED
from tests.support.matches import duel

fault = pytest.mark.fault
RULES = ruleset_named("tactical")


class Correspondence:
    """One window, which moves between Blue's computer and Red's. Blue has played his first turn."""

    def __init__(self, studio, folder, monkeypatch):
        self.studio, self.folder, self._monkeypatch = studio, folder, monkeypatch
        self.play = studio.play
        self.handover = studio.play.handover
        for name in "blue", "red", "blue_out", "blue_in", "red_in":
            (folder / name).mkdir()
        self.go_to("blue")
        studio.open(duel())
        studio.answer("Start", kind="A match, by sending"), studio.answer("Next")
        studio.name_file(folder / "blue_out"), studio.keys("Ctrl+F5")
        studio.choose(studio.play.pace, "Instant")
        self.first = self.play_turn("Blue", "hunter2", (2, 2), (1, 1))

    def go_to(self, player):
        self.studio.open(duel("Something else"))
        self.studio.play.saver.flush()
        self._monkeypatch.setenv("HEXFRONT_HOME", str(self.folder / player))

    def play_turn(self, name, password="", *clicks):
        """Returns the file that is written."""
        if self.handover.password.isVisible():
            self.studio.type_in(self.handover.password, password)
        self.studio.press(f"I play {name}")
        self.studio.wait(lambda: self.play.seating.human_to_act)
        self.studio.document.camera.fit()
        for place in clicks:
            self.studio.drag(place)
        self.studio.press("End turn")
        return self.studio.play.saver.written

    def deliver(self, path, player):
        """Go to a player's computer, and put a file in his inbox."""
        self.go_to(player)
        return self.folder / shutil.copy(path, self.folder / f"{player}_in")

    def reply(self):
        """Red plays his first turn, and his file reaches Blue's inbox."""
        self.studio.window.open_path(self.deliver(self.first, "red"))
        return self.deliver(self.play_turn("Red", "", (2, 13), (1, 13)), "blue")


@pytest.fixture
def match(studio, tmp_path, monkeypatch):
    return Correspondence(studio, tmp_path, monkeypatch)


def test_each_player_gets_a_file_which_his_password_opens(match, studio):
    assert (match.first.name in words_in(match.handover), match.handover.ready.isVisible()) == (True, False)
    studio.window.open_path(match.reply())
    studio.type_in(match.handover.password, "guess"), studio.press("I play Blue")
    assert (match.play.seating.view, "not this seat's password" in words_in(match.handover)) == (None, True)
    studio.type_in(match.handover.password, "hunter2"), studio.press("I play Blue")
    assert (match.play.seating.human_to_act, match.play.seating.view.turn) == ("blue", 2)
    studio.answer("Resign"), studio.press("End the game")
    studio.window.open_path(match.deliver(studio.play.saver.written, "red")), studio.press("I play Red")
    assert "victory (ended early) for Red" in words_in(studio.play.result)


def test_the_players_panel_says_you_only_for_the_seat_that_has_the_screen(match, studio):
    def players():
        return {title.lower(): player for title, player in studio.play.panel.seats.players.facts}

    assert players() == {"blue": "You", "red": "Human"}
    studio.window.open_path(match.deliver(match.first, "red"))
    assert players() == {"blue": "Human", "red": "Human"}
    studio.press("I play Red")
    assert players() == {"blue": "Human", "red": "You"}


def test_whoever_begins_a_match_may_move_second(match, studio):
    match.go_to("red")
    studio.open(duel())
    studio.answer("Start", kind="A match, by sending"), studio.answer("Next")
    studio.name_file(match.folder / "red_in"), studio.keys("Ctrl+F5")
    studio.press("My opponent plays Blue: write his file")
    opening = match.play.saver.written
    assert ("for Blue" in opening.name, match.handover.ready.isVisible()) == (True, False)
    studio.window.open_path(match.deliver(opening, "blue"))
    assert not match.play.saver.may_send_first
    reply = match.play_turn("Blue", "hunter2")
    match.go_to("red")
    studio.press("HEXFRONT"), studio.press("Continue", studio.window.start_page.game_list)
    numbered_by_mail = reply.rename(reply.with_name("Duel.game (1).json"))
    studio.name_file(numbered_by_mail), studio.press("Open the reply"), studio.press("I play Red")
    studio.wait(lambda: match.play.seating.human_to_act == "red")


def test_opening_ones_own_file_by_mistake_does_not_offer_the_opponents_seat(match, studio):
    studio.name_file(match.first), studio.answer("Cancel", saying="not his reply"), studio.press("Open the reply")
    assert (match.play.saver.awaits_reply, match.handover.ready.isVisible()) == (True, False)
    studio.answer("He plays here"), studio.window.open_path(match.first), studio.press("I play Red")
    assert match.play.seating.present == "red"


@fault("K5")
def test_a_turn_file_cannot_be_read_as_text_and_the_commands_show_only_what_both_know(match, capsys):
    assert set(json.loads(match.first.read_bytes())) == {"format", "version", "sealed"}
    assert [word for word in (b'"troops"', b"Duel", b"hunter2") if word in match.first.read_bytes()] == []

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([*map(str, arguments), "--json"])
        said = capsys.readouterr().out
        return json.loads(said) if said else exit.value.code

    reply = match.reply()
    assert [event.kind for event in files.load(reply).events].count("move") == 2
    assert (run("replay", reply, "--verify")["events"]["move"], "sides" in run("info", reply)) == (1, False)
    assert [run("check", match.first), run("new", "--map", match.first, "-o", match.folder / "a")] == [2, 2]
    assert [run("export", match.first, "-o", match.folder / f"a.{kind}") for kind in ("gif", "png", "csv")] == [2] * 3


@fault("L10")
def test_a_turn_file_goes_where_the_player_last_sent_one(match, studio):
    studio.window.open_path(match.reply())
    match.go_to("blue")
    studio.press("HEXFRONT"), studio.press("Continue", studio.window.start_page.game_list)
    assert match.play_turn("Blue", "hunter2").parent == match.folder / "blue_out"
    studio.name_file(match.folder / "red_in"), studio.press("Put the file in another folder")
    match.go_to("blue")
    studio.menu("Game", "Continue the last match by file")
    assert (studio.play.saver.written.parent, match.handover.ready.isVisible()) == (match.folder / "red_in", False)


@fault("L10")
def test_a_match_that_is_left_in_mid_turn_still_writes_to_the_chosen_folder(studio, tmp_path):
    studio.open(duel())
    studio.answer("Start", kind="A match, by sending"), studio.answer("Next"), studio.name_file(tmp_path)
    studio.keys("Ctrl+F5"), studio.press("I play Blue"), studio.open(duel("Something else"))
    studio.play.saver.flush(), studio.window.commands.refresh()
    studio.wait(studio.window.commands["resume_file"].isEnabled)
    studio.menu("Game", "Continue the last match by file"), studio.press("I play Blue"), studio.press("End turn")
    assert len(list(tmp_path.glob("*for Red.game.json"))) == 1


def replayed(record, orders, **changes):
    """The record of another game, which keeps to the rules."""
    record = replace(record, **changes)
    game = Game(RULES, record.scenario, record.seed)
    for order in orders:
        game.apply(order)
    return replace(game.record(), sitting=record.sitting, campaign=record.campaign)


def orders_of(record):
    return [move.order for move in record.moves]


def with_pieces(record):
    record.position.state["troops"][1]["pieces"] = 20
    return record


def with_a_stronger_army(record):
    record.scenario.units["u1"] = record.scenario.units["u1"].with_data(pieces=20)
    return replayed(record, orders_of(record))


FORGERIES = {
    "last position": with_pieces,
    "scenario has been changed": with_a_stronger_army,
    "dice have been changed": lambda record: replayed(record, orders_of(record), seed=7),
    "Order 1 is not the one": lambda record: replayed(record, [Move(unit="u0", to=Hex(3, 1)), *orders_of(record)[1:]]),
    "not given on this computer": lambda record: replayed(record, [*orders_of(record), EndTurn(), EndTurn()]),
    "without asking": lambda record: replayed(record, [*orders_of(record)[:-1], EndGame()]),
    "password has been changed": lambda record: replace(record, sitting=record.sitting.with_password("blue", "")),
    "options of the match": lambda record: replace(record, sitting=record.sitting.but(undo=False)),
}


@fault("W2")
def test_a_file_that_has_been_altered_in_any_way_is_refused_by_name(match, studio):
    reply = match.reply()
    for cause, forge in FORGERIES.items():
        files.save(forge(files.load(reply)), forged := match.folder / "forged.game.json", backups=0)
        studio.expect(lambda box, cause=cause: (said_of(box, "forged.game.json: ", cause), box.accept()))
        studio.window.open_path(forged)
        assert match.play.history.game is None, cause
    lines = reply.read_text().split("\n")
    forged.write_text("\n".join([*lines[:5], lines[5].swapcase(), *lines[6:]]))
    studio.answer("OK", saying="Its seal is broken"), studio.window.open_path(forged)
    studio.window.open_path(reply)
    assert match.play.seating.awaited == "blue"


def said_of(box, *phrases):
    assert all(phrase in words_in(box) for phrase in phrases), words_in(box)


def test_opening_a_file_again_does_not_give_a_second_try_at_the_turn(match, studio):
    studio.window.open_path(reply := match.reply())
    studio.type_in(match.handover.password, "hunter2"), studio.press("I play Blue")
    studio.document.camera.fit(), studio.drag((1, 1)), studio.drag((1, 2))
    scouted = match.play.history.game.position()
    studio.answer("OK", saying="The match has gone on since"), studio.window.open_path(reply)
    assert match.play.history.game.position() == scouted


def test_a_computer_that_has_no_record_of_the_match_says_what_it_cannot_check(match, studio):
    reply = match.reply()
    match.go_to("elsewhere")
    studio.answer("Open it", saying="has no record of the match"), studio.window.open_path(reply)
    assert match.play.seating.awaited == "blue"


def version_1_turn_file(ruleset, tmp_path):
    content = json.loads((RELEASED / f"v1/{ruleset}.game.json").read_bytes())
    seats = [seat["id"] for seat in content["scenario"]["seats"]]
    content["sitting"] |= {"kind": "file", "players": dict.fromkeys(seats, "human"), "bid": None}
    (path := tmp_path / "old.game.json").write_text(json.dumps(content))
    return path


@pytest.mark.parametrize("ruleset", ["tactical", "skirmish", "operational", "theater"])
def test_a_turn_file_of_version_1_opens(studio, tmp_path, ruleset):
    path = version_1_turn_file(ruleset, tmp_path)
    studio.answer("Open it"), studio.window.open_path(path)
    assert studio.play.seating.awaited == studio.game.decision.seat
    studio.press("Leave the match")


@fault("W2")
def test_a_turn_file_of_version_1_is_checked_too(studio, tmp_path):
    content = json.loads((path := version_1_turn_file("tactical", tmp_path)).read_bytes())
    content["position"]["state"]["troops"][0]["pieces"] = 19
    path.write_text(json.dumps(content))
    studio.answer("OK", saying="old.game.json: It has been altered"), studio.window.open_path(path)
    assert studio.game is None
