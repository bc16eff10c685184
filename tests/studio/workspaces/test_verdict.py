"""Assessing a scenario in the Balance workspace, comparing it with history and playtests, and its report."""

import re
from dataclasses import replace
from html import escape

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication

from engine.balance.kept_verdicts import recall
from engine.formats import files
from engine.play.game import Game
from engine.play.sitting import Sitting
from tests.support.access import clipped_or_raw, inaccessible
from tests.support.driver import LEFT, PLAIN, words_in
from tests.support.lab import (
    activate,
    assess,
    assess_from_memory,
    finish,
    race,
    start_assessing,
    start_batch,
    walkover,
    workers,
)
from tests.support.makers import battle, saved
from tests.support.sector import RULES, at

STALE = "You have edited the scenario since"


def buttons(widget):
    QApplication.processEvents()
    return [button.text() for button in widget.findChildren(QAbstractButton) if button.isVisible()]


def tabs(studio):
    pages = studio.balance.tabs
    return [pages.tabText(place) for place in range(pages.count()) if pages.isTabVisible(place)]


def pick(studio, shares, text):
    """Click a row of a list that does not scroll by itself."""
    studio.click(shares)
    studio.row(shares, text)


def arrow_heads(page):
    return [[axis.hexes[-1] for axis in sketch.axes] for _, sketch in page.map.plans]


def holders(game):
    return [flag.holder for flag in game.view(None).flags()]


def test_the_verdict_shows_the_plans_and_tricks_and_its_games_can_be_watched(studio):
    studio.window.resize(1366, 738)
    studio.open(race())
    assessment = assess(studio)
    balance = studio.balance
    page = balance.tabs.verdict
    assert assessment.stage == "done"
    assert not workers()
    assert recall(RULES, studio.document.scenario).startswith(page.headline.text())
    assert page.scales.chart.share == assessment.estimate
    assert "With the best plans on both sides" in words_in(page)
    assert not [*inaccessible(studio.window), *clipped_or_raw(studio.window)]

    assert arrow_heads(page) == [[at(6)], [at(19)]]
    with_best = page.map.grab().toImage()
    pick(studio, page.plans[0].list, "Your orders: 0%")
    assert arrow_heads(page) == [[], [at(19)]]
    assert page.map.grab().toImage() != with_best

    for title in tabs(studio):
        studio.tab(balance.tabs, title)
        assert not [*inaccessible(studio.window), *clipped_or_raw(studio.window)]
    assert balance.tabs.objectives.tree.topLevelItem(0).text(1) == "100%"
    activate(studio, balance.tabs.games.tree, "The typical game")
    assert holders(studio.game) == ["allies", "axis"]  # As it is written, nobody would have moved.

    studio.press("Balance")
    studio.tab(balance.tabs, "Verdict")
    assert {row.name: row.share for row in page.tricks[0].rows}["Giving no orders"] == 0


def test_a_broken_verdict_gives_the_reason_a_remedy_and_a_game(studio):
    studio.open(walkover())
    assess_from_memory(studio)
    page = studio.balance.tabs.verdict
    assert page.headline.text().startswith("Broken")
    assert "Allies takes 100% by giving no orders" in words_in(page)
    assert "Give it a goal that it has to fight for" in words_in(page)
    studio.row(studio.balance.findings, "by giving no orders")
    studio.press("Balance")
    studio.press("Watch such a game")
    assert (studio.workspace, studio.game.outcome.winner) == (studio.play, "allies")
    assert {move.order.kind for move in studio.game.moves if move.seat == "allies"} == {"end_turn"}

    watched = studio.game
    studio.press("Balance")
    studio.click(page.tricks[0])
    activate(studio, page.tricks[0], "Never moving: 100%")
    assert (studio.workspace, studio.game is watched) == (studio.play, False)


def test_each_sides_better_orders_are_taken_in_one_step_but_not_over_other_edits(studio):
    studio.open(race())
    before = saved(studio.document.scenario)
    assess_from_memory(studio)
    page = studio.balance.tabs.verdict

    def on_offer():
        return [text.split()[-1] for text in buttons(page) if text.startswith("Take the better orders")]

    assert on_offer() == ["Allies", "Axis"]
    studio.press("Take the better orders for Allies")
    assert (studio.steps, on_offer()) == (["Take the better orders"], ["Axis"])
    assert STALE in words_in(studio.balance)
    studio.press("Take the better orders for Axis")
    orders = [formation.orders for formation in studio.document.scenario.formations.values()]
    assert [(order.stance, order.waypoints[-1]) for order in orders] == [("attack", at(6)), ("attack", at(19))]
    studio.keys("Ctrl+Z", "Ctrl+Z")
    assert (saved(studio.document.scenario), on_offer()) == (before, ["Allies", "Axis"])
    assert STALE not in words_in(studio.balance)

    studio.press("Map")
    studio.tile("woods")
    studio.document.camera.fit()
    studio.drag((2, 12))
    studio.press("Balance")
    assert (on_offer(), STALE in words_in(studio.balance)) == ([], True)


def test_a_first_answer_comes_early_and_a_cancelled_assessment_is_resumed(studio):
    studio.open(race())
    balance = start_assessing(studio, "Very close")
    knowledge = balance.knowledge
    studio.wait(lambda: knowledge.assessment and knowledge.assessment.games_played > 20)
    assert balance.tabs.verdict.headline.text().startswith("So far")
    studio.press("Cancel")
    finish(studio)
    played = knowledge.assessment.games_played
    assert (f"Cancelled. {played} games played." in words_in(balance), workers()) == (True, [])
    assert not recall(RULES, studio.document.scenario)

    counts = []
    balance.lab.progressed.connect(lambda doing, done, games: counts.append(done))
    studio.press("Resume the assessment")
    studio.wait(lambda: counts)
    studio.keys("Shift+F6")
    finish(studio)
    assert counts[0] == played
    studio.choose(balance.controls.sureness, "Rough")
    assert balance.controls.go.text() == "Assess it"

    studio.keys("F6")
    studio.open(race())
    studio.press("Balance")
    assert (balance.lab.is_busy, workers(), tabs(studio)) == (False, [], ["Verdict"])


def write_game(path, scenario, follows_orders=True, is_finished=True):
    game = Game(RULES, scenario, 5)
    while game.decision and is_finished:
        game.apply(game.computer_order("weak", follows_orders or game.decision.seat == "axis"))
    record = game.record()
    files.save(replace(record, sitting=Sitting(players={"allies": "human"})), path)
    return path


def drop(studio, *paths):
    load = QMimeData()
    load.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in QDragEnterEvent, QDropEvent:
        QApplication.sendEvent(studio.window, kind(QPointF(600, 300), Qt.DropAction.CopyAction, load, LEFT, PLAIN))


def test_playtests_are_added_watched_and_removed_and_a_bad_file_loses_no_other(studio, tmp_path):
    studio.open(race())
    studio.press("Balance")
    won = write_game(tmp_path / "won.game (1).json", race(), follows_orders=False)
    drawn = write_game(tmp_path / "drawn.game.json", race())
    begun = write_game(tmp_path / "begun.game.json", race(), is_finished=False)
    other = write_game(tmp_path / "other.game.json", battle(1, (12, 10), 4, turns=1, ruleset="operational"))
    (tmp_path / "torn.game.json").write_text("{")

    def refusals(dialog):
        told = words_in(dialog)
        assert all(
            words in told for words in ("Added 1 game", "torn.game", "to its end", "another scenario", "gone.game")
        )
        studio.press("OK", dialog)

    studio.expect(refusals)
    drop(studio, tmp_path / "torn.game.json", begun, won, other, tmp_path / "gone.game.json")
    page = studio.balance.tabs.playtests
    studio.wait(lambda: page.isVisible() and not QApplication.activeModalWidget())
    assert (studio.workspace, "Assess the scenario to see" in words_in(page)) == (studio.balance, True)
    for path in drawn, won:
        studio.name_file(path)
        studio.press("Add playtesters' games")
    assert [playtest.path for playtest in studio.balance.knowledge.playtests] == [won, drawn]

    start_batch(studio, 4)
    finish(studio)
    studio.tab(studio.balance.tabs, "Playtests")
    results, scores = [figure.drawing.chart for figure in page.figures]
    assert [bar.title for bar in results.bars if "Playtests" in bar.title] == [
        f"Playtests: {wins} of 2" for wins in "110"
    ]
    assert scores.span[0] <= scores.pins[1] < scores.pins[0] <= scores.span[1]
    assert "In 2 saved games, Allies takes 75%" in words_in(page)
    assert not [*inaccessible(studio.window), *clipped_or_raw(studio.window)]

    studio.row(page.listing.tree, "1")
    studio.press("Watch", page)
    assert (studio.workspace, studio.game.outcome.winner) == (studio.play, "allies")
    studio.press("Balance")
    won.unlink()
    studio.answer("OK", saying="won.game")
    studio.press("Watch", page)
    studio.press("Remove", page)
    assert [playtest.path for playtest in studio.balance.knowledge.playtests] == [drawn]
    studio.row(page.listing.tree, "1")
    studio.press("Remove", page)
    assert "Playtests" not in tabs(studio)


def test_history_leaves_the_verdict_standing_and_the_report_has_it_all_as_text(studio, tmp_path):
    scenario = race()
    nasty = '<script>"&</script>'
    scenario.about = scenario.about.but(title=nasty)
    for table in scenario.sides, scenario.formations, scenario.objectives:
        table |= {id: record.but(name=record.title + nasty) for id, record in table.items()}
    studio.open(scenario)
    before = saved(scenario)
    assess_from_memory(studio)
    balance = studio.balance
    studio.answer("OK", o0="Allies", o1="Allies", axis=60)
    studio.press("What really happened")
    assert [objective.held_in_history for objective in scenario.objectives.values()] == ["allies", "allies"]
    assert [side.lost_in_history for side in scenario.sides.values()] == [None, 60]
    told = words_in(balance)
    assert (studio.steps, STALE in told) == (["Note what really happened"], False)
    assert f"held Northam{nasty}, as in 100% of games" in told
    assert f"held Southam{nasty}, as in only 0% of games" in told
    studio.press("Watch the nearest game")
    assert studio.game.seed == balance.knowledge.history.nearest.seed

    studio.press("Balance")
    studio.name_file(write_game(tmp_path / "a&b.game.json", scenario))
    studio.press("Add playtesters' games")
    start_batch(studio, 2)
    finish(studio)
    assert balance.tabs.results.headline.text().startswith("As written")
    studio.choose(balance.tabs.choice, "With the best plans")
    assert "both sides used their best plans" in words_in(balance.tabs.results)

    studio.name_file(tmp_path / "report")
    studio.press("Save the report")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for words in "The best plans", "Giving no orders", "lost about 60%", "How did people do?", escape("a&b.game.json"):
        assert words in page
    plans = sum(map(len, balance.knowledge.assessment.plans))
    assert ("<script" in page, page.count("It takes "), "Northam&lt;script&gt;" in page) == (False, plans, True)
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', page))

    studio.tab(balance.tabs, "Verdict")
    studio.keys("Ctrl+Z")
    assert (saved(scenario), "come near" in words_in(balance)) == (before, False)


def test_an_assessment_whose_games_all_fail_gives_no_verdict_but_says_why(studio, tmp_path, monkeypatch):
    def fail(*_):
        raise RuntimeError("Stuck")

    monkeypatch.setattr("engine.balance.observing._Observer.observe", fail)
    scenario = race()
    scenario.about = scenario.about.but(title="Doomed")
    studio.open(scenario)
    assess_from_memory(studio)
    assert studio.balance.tabs.verdict.headline.text() == "No game has been finished"
    assert "Stuck" in studio.balance.findings.topLevelItem(0).text(0)
    studio.tab(studio.balance.tabs, "Results")
    studio.name_file(tmp_path / "report")
    studio.press("Save the report")
    assert "Stuck" in (tmp_path / "report.html").read_text(encoding="utf-8")
