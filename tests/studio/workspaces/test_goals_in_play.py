"""Goals, dates and changed ground, as a player sees them in the window."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from engine.formats.autosaves import autosaves
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.victory import Goal
from studio.workspaces.play.goal_list import MARKS, GoalLine
from tests.support.access import clipped_or_raw, inaccessible
from tests.support.driver import words_in
from tests.support.goals import SECRET, rearguard
from tests.support.makers import battle
from tests.support.matches import start


def standings(studio):
    return {id: line.standing.text() for id, line in studio.play.panel.goals.lines.items()}


def end_turn(studio):
    turn = studio.game.view(None).turn
    studio.wait(lambda: studio.play.seating.human_to_act)
    studio.press("End turn")
    studio.wait(
        lambda: studio.game.outcome or (studio.game.view(None).turn > turn and studio.play.seating.human_to_act)
    )


def colour(studio, at, dx=0, dy=0):
    studio.document.camera.fit()
    x, y = plane.centre(studio.board.grid, Hex(*at))
    return studio.picture().pixelColor(studio.point((float(x + dx), float(y + dy))))


def log(studio):
    lines = studio.play.log.lines
    return [lines.item(row).text() for row in range(lines.count())]


def test_each_player_of_a_match_is_briefed_and_only_its_owner_reads_a_secret_goal(studio):
    studio.window.resize(1366, 735)
    play = start(studio, rearguard().scenario, seat_red="Human")
    assert (SECRET in words_in(play), "Turn 1  ·  6 June 1944, 01:00" in words_in(play.handover)) == (False, True)
    studio.press("I play Blue")
    briefing = words_in(play.briefing_card)
    for words in "Hold the line.", "6 June 1944, 01:00", "A clean break: Hold the bridge", "A secret goal.":
        assert words in briefing
    assert play.canvas.rect().contains(play.briefing_card.geometry())
    assert [*inaccessible(studio.window), *clipped_or_raw(studio.window)] == []
    studio.press("Goals of Red")
    assert (SECRET in words_in(play), standings(studio)["ford"]) == (False, "Not known")
    assert play.panel.goals.prospect.text() == "If nothing changes: Time bought for Blue or Clear victory for Red."
    assert play.scene.goals.places("ford") == []
    studio.press("Close the briefing")
    assert not play.briefing_card.isVisible()
    studio.press("End turn"), studio.press("I play Red")
    assert (SECRET in words_in(play.briefing_card), SECRET in words_in(play.panel)) == (True, True)
    assert (play.scene.goals.ways_out, play.scene.goals.lines) == ([], [])
    studio.press("End turn")
    assert SECRET not in words_in(play)
    studio.press("I play Blue")
    assert not play.briefing_card.isVisible()
    studio.press("Briefing")
    assert (play.briefing_card.isVisible(), SECRET in words_in(play)) == (True, False)

    def read_conditions(dialog):
        facts = json.dumps(dialog.conditions.facts)
        assert ("A clean break" in facts, "01:10" in facts, SECRET in facts) == (True, True, False)
        studio.press("Close", dialog)

    studio.expect(read_conditions), studio.keys("R")


def test_the_computer_waits_while_the_briefing_is_read(studio):
    play = start(studio, rearguard().scenario, seat_blue="Computer, weak", seat_red="Human")
    studio.qtbot.wait(50)
    assert (play.briefing_card.isVisible(), studio.game.moves) == (True, [])
    assert play.controller._computer._process is None, "it has not even been asked"
    studio.press("Close the briefing")
    studio.wait(lambda: studio.game.moves)


def test_goals_follow_the_game_and_the_result_names_the_grade_and_shows_every_goal(studio):
    studio.window.resize(1366, 735)
    arena = rearguard(turns=2)
    arena.amend("red", fixed={"until_turn": None})
    studio.playtest(arena.scenario, "blue")
    play = studio.play
    assert (play.briefing_card.isVisible(), play.panel.date.text()) == (False, "6 June 1944, 01:00")
    assert list(standings(studio).values())[:3] == [
        "On course  ·  Held",
        "On course  ·  Open",
        "Not yet  ·  0% has left",
    ]
    end_turn(studio)
    assert (standings(studio)["hold"], play.panel.date.text()) == ("Met", "6 June 1944, 01:10")
    assert "6 June 1944, 01:10. Turn 2." in log(studio)
    studio.click(play.timeline.back)
    assert (standings(studio)["hold"], play.timeline.moment.text()) == ("On course  ·  Held", "Turn 1\n6 June, 01:00")
    studio.press("Back to now")
    play.saver.save_now()
    assert autosaves()[0].summary.moment == "Turn 2 (6 June 1944, 01:10)"
    studio.choose(play.panel.seats.viewpoint, "The umpire")
    assert play.panel.goals.prospect.text() == "If nothing changes: Time bought for Blue."
    studio.choose(play.panel.seats.viewpoint, "Whoever")
    end_turn(studio)
    studio.wait(play.result.isVisible)
    assert play.result.headline.text() == "Time bought for Blue."
    assert play.result.cause.text().startswith("Turn 2, 6 June 1944, 01:10.")
    results = {line.report.id: line.report.status for line in play.result.findChildren(GoalLine) if line.isVisible()}
    assert results == {"hold": "met", "road": "met", "leave": "failed", "spare": "met", "ford": "failed"}
    assert (SECRET in words_in(play.result), play.canvas.rect().contains(play.result.geometry())) == (True, True)
    (earned,) = play.result.findChildren(QLabel, "banner")
    assert earned.text() == "Time bought for Blue: Hold the bridge until the end of turn 1."
    studio.tab(play.result.tabs, "Points")
    assert "Points in all" in words_in(play.result)


def test_no_two_statuses_share_a_shape():
    assert len({mark.icon for mark in MARKS.values()}) == len(MARKS)


def test_clicking_a_goal_goes_to_each_of_its_places_but_never_to_an_unseen_enemy(studio):
    scenario = rearguard().scenario
    scenario.goals["kill"] = Goal(id="kill", side="blue", aim={"destroy": {"unit": "u1"}})
    studio.playtest(scenario, "blue")
    play = studio.play
    lines = play.panel.goals.lines
    visited = []
    for id in "hold", "road", "road", "kill":
        studio.click(lines[id])
        visited.append(play.order_tool.selected_hex)
    assert visited == [(2, 4), (2, 0), (2, 6), (2, 6)]
    QTest.keyClick(lines["leave"], Qt.Key.Key_Space)
    camera = studio.document.camera
    assert (camera.x, camera.y) == plane.centre(camera.grid, Hex(3, 0))
    assert "Way out, from turn 2" in words_in(play.unit_panel)


def test_ways_out_and_lines_are_drawn_and_a_known_enemy_cuts_the_line(studio):
    arena = rearguard()
    studio.playtest(arena.scenario, "blue")
    marked = colour(studio, (4, 0), dy=22), colour(studio, (2, 1), dy=20)
    studio.menu("View", "Ways out")
    assert colour(studio, (4, 0), dy=22) != marked[0]
    assert colour(studio, (2, 1), dy=20) != marked[1]
    (line,) = studio.play.scene.goals.lines
    assert (line.is_open, line.hexes) == (True, tuple((2, row) for row in range(7)))
    arena.add("red", 3)
    studio.playtest(arena.scenario, "blue")
    assert [(line.name, len(line.hexes)) for line in studio.play.scene.goals.lines] == [("Road to keep open: cut", 7)]


def test_ground_that_a_trigger_changes_is_drawn_and_reported_until_one_looks_back(studio):
    arena = rearguard()
    arena.hexside("minor_river", 5), arena.hexside("bridge", 5)
    arena.trigger([{"turn": {"turn": 2}}], {"terrain": {"at": (4, 2), "to": "woods"}}, {"bridge": {"at": (2, 5)}})
    studio.playtest(arena.scenario, "blue")
    play = studio.play

    def seen():
        studio.document.camera.fit()
        studio.drag((2, 5))
        bridge = play.unit_panel.report.facts[0]
        studio.drag((4, 2))
        return bridge, play.unit_panel.report.facts, colour(studio, (4, 2), dy=8)

    before = seen()
    end_turn(studio)
    bridge, wood, painted = seen()
    assert (before[0][1], bridge[1], wood[0][1]) == ("Open, Road, Bridge", "Open, Road, Blown bridge", "Open, Woods")
    assert wood[2:] != before[1][2:], "the rules make something else of it"
    assert painted != before[2]
    studio.click(play.timeline.back)
    assert seen() == before
    assert studio.board.entry("cover", Hex(4, 2)) == "none"


@pytest.mark.parametrize("ruleset", ["skirmish", "operational", "theater"])
def test_goals_are_listed_under_every_ruleset(studio, ruleset):
    scenario = battle(size=(16, 12), units=8, ruleset=ruleset)
    side = next(iter(scenario.sides))
    scenario.goals = {"spare": Goal(id="spare", side=side, aim={"losses": {}})}
    scenario.grades = {}
    seat = next(id for id, seat in scenario.seats.items() if scenario.side_of(seat) == side)
    studio.playtest(scenario, seat)
    assert standings(studio) == {"spare": "On course  ·  0% lost"}


def test_the_scenarios_report_says_how_each_side_wins(studio):
    def read(dialog):
        assert (SECRET in words_in(dialog), "A clean break: " in words_in(dialog)) == (True, True)
        dialog.accept()

    studio.open(rearguard().scenario)
    studio.expect(read), studio.menu("Scenario", "Report")


@pytest.mark.parametrize("ruleset", ["operational", "theater"])
def test_the_date_is_given_once_in_the_panel_and_once_in_the_log(studio, ruleset):
    scenario = battle(1, (16, 12), 8, ruleset=ruleset)
    seat = next(iter(scenario.seats.values()))
    scenario.about = scenario.about.but(calendar={"start": "1944-06-06 06:00"}, first=scenario.side_of(seat))
    studio.playtest(scenario, seat.id)
    studio.wait(lambda: studio.play.seating.human_to_act)
    assert (words_in(studio.play.panel).count("6 June"), str(log(studio)).count("6 June")) == (1, 1)
