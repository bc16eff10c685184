"""The campaign editor's diagram, editing a chapter in the studio, and what players see between battles."""

import random
from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtTest import QTest

from engine.formats import files
from engine.model.scenario import Scenario
from engine.play.campaign.model import RESULTS, Campaign, Chapter, Preface
from studio.document.journal import lost_work
from studio.workspaces.play.campaign.layout import Layout, port
from tests.support.driver import LEFT, PLAIN, words_in
from tests.support.front import BLUE, RED, Front
from tests.support.makers import saved
from tests.support.matches import duel


def three():
    """The Ford leads to the Ridge whatever happens, and nothing leads to the Town."""
    chapters = {id: Chapter(duel(title)) for id, title in (("a", "Ford"), ("b", "Ridge"), ("c", "Town"))}
    chapters["a"] = replace(chapters["a"], following=dict.fromkeys(RESULTS, "b"), carried=("blue", "red"))
    return Campaign(Preface(title="East"), chapters)


@pytest.fixture
def path(tmp_path):
    files.save(three(), tmp_path / "east.campaign.json")
    return tmp_path / "east.campaign.json"


def on_picture(editor, id):
    return (editor.diagram.places.cards[id].topLeft() + QPointF(120, 40)).toPoint()


def drag(editor, id, result, end, cancel=False):
    window = editor.windowHandle()
    start = editor.diagram.mapTo(editor, port(editor.diagram.places.cards[id], result).toPoint())
    end = editor.diagram.mapTo(editor, end)
    QTest.mousePress(window, LEFT, PLAIN, start)
    QTest.mouseMove(window, start + QPoint(15, 15))
    QTest.mouseMove(window, end)
    editor.diagram.repaint()
    if cancel:
        QTest.keyClick(window, Qt.Key.Key_Escape)
    QTest.mouseRelease(window, LEFT, PLAIN, end)


def titles(path):
    return [chapter.scenario.about.title for chapter in files.load(path).chapters.values()]


def edit_ridge(studio, path):
    """Open the second chapter in the studio, and rename it there."""
    studio.expect(lambda editor: studio.click(editor.diagram, on_picture(editor, "b"), double=True))
    studio.window.open_path(path)
    assert (studio.workspace, studio.document.scenario.about.title) == (studio.map, "Ridge")
    assert not studio.document.modified
    rename(studio, "Crest")


def rename(studio, title):
    def fill_in(dialog):
        studio.enter(dialog, "title", title)
        dialog.accept()

    studio.expect(fill_in)
    studio.menu("Scenario", "Title, length")
    assert studio.document.scenario.about.title == title


def back(studio, handle):
    studio.expect(handle)
    studio.activate(studio.window)
    studio.press("Back to the campaign")


def test_results_are_linked_by_dragging_and_by_keys(studio, path):
    def link(editor):
        cards = editor.diagram.cards
        assert [(card.is_first, card.is_reachable) for card in cards.values()] == [
            (True, True), (False, True), (False, False)
        ]  # fmt: skip
        assert "No run of results leads to “Town”." in words_in(editor)
        studio.wait(lambda: all(card.picture for card in editor.diagram.cards.values()))
        drag(editor, "a", "second", on_picture(editor, "c"))
        assert (editor.form.links["second"].currentText(), editor.problems.isVisible()) == ("3. Town", False)
        drag(editor, "a", "draw", on_picture(editor, "a"))
        drag(editor, "b", "first", on_picture(editor, "a"))
        drag(editor, "b", "first", QPoint(10, 300), cancel=True)
        drag(editor, "c", "draw", on_picture(editor, "b"))
        drag(editor, "c", "draw", QPoint(10, 300))
        drag(editor, "c", "first", port(editor.diagram.places.cards["c"], "draw").toPoint() - QPoint(30, 0))
        studio.click(editor.diagram, on_picture(editor, "a"))
        studio.keys("Right", "Down")
        assert editor.chapters.currentText() == "3. Town"
        editor.form.links["second"].setFocus()
        studio.keys("Down", "Down")
        studio.choose(editor.form.replacements, "25%")
        studio.press("Save", editor), studio.press("Close", editor)

    studio.expect(link), studio.window.open_path(path)
    chapters = files.load(path).chapters
    assert [chapter.following for chapter in chapters.values()] == [
        {"first": "b", "second": "c", "draw": "a"}, {"first": "a"}, {"second": "b"}
    ]  # fmt: skip
    assert [chapter.replacements for chapter in chapters.values()] == [None, None, 25]


def test_a_scenario_that_cannot_be_played_and_a_loop_with_no_end_are_marked(studio, path):
    plan = three()
    plan.chapters["b"].scenario.units.clear()
    plan = plan.with_chapter("b", replace(plan.chapters["b"], following=dict.fromkeys(RESULTS, "a")))
    plan.chapters["c"].scenario.ruleset = "missing"
    files.save(plan, path)

    def look(editor):
        studio.wait(lambda: editor.diagram.cards["b"].errors)
        assert "“Ridge” cannot be played yet: Blue has no units." in words_in(editor)
        assert editor.diagram.cards["a"].warnings == ["From “Ford” the campaign can never end."]
        studio.answer("OK", "cannot be played yet"), studio.press("Play", editor)
        studio.click(editor.diagram, on_picture(editor, "c"))
        studio.answer("OK", "missing"), studio.press("Edit it", editor)
        studio.press("Close", editor)

    studio.expect(look), studio.window.open_path(path)
    assert studio.document.container is None


@pytest.mark.parametrize("seed", range(20))
def test_no_arrow_crosses_a_card_however_a_dozen_scenarios_are_linked(seed):
    dice, scenario = random.Random(seed), duel()
    ids = [f"c{number}" for number in range(12)]
    links = {id: {result: dice.choice(ids) for result in RESULTS if dice.random() < 0.8} for id in ids}
    layout = Layout(Campaign(chapters={id: Chapter(scenario, links[id]) for id in ids}), dice.randint(2, 6))
    whole = QRectF(QPointF(), layout.size)
    assert all(whole.contains(card) for card in layout.cards.values())
    assert not any(card.intersects(other) for card, other in combinations(layout.cards.values(), 2))
    assert {(arrow.source, arrow.result): arrow.target for arrow in layout.arrows} == {
        (id, result): target for id in ids for result, target in links[id].items()
    }
    for arrow in layout.arrows:
        assert arrow.points[-1].x() == layout.cards[arrow.target].left()
        assert all(map(whole.contains, arrow.points))
        for start, end in pairwise(arrow.points):
            leg = QRectF(start, end).normalized().adjusted(-0.1, -0.1, 0.1, 0.1)
            assert not any(card.adjusted(1, 1, -1, -1).intersects(leg) for card in layout.cards.values())


def test_an_edit_in_the_studio_comes_back_into_the_campaign_and_is_saved_with_it(studio, path, tmp_path):
    def save_out(editor):
        assert (editor.diagram.selected, editor.diagram.cards["b"].title) == ("b", "2. Crest")
        studio.name_file(tmp_path / "out"), studio.press("Save it as a file", editor)
        studio.press("Close", editor)

    def edit_ford(editor):
        studio.click(editor.diagram, on_picture(editor, "a"))
        studio.keys("Return")

    edit_ridge(studio, path)
    back(studio, save_out)
    assert saved(files.load_as(Scenario, tmp_path / "out.scenario.json")) == saved(studio.document.scenario)
    assert (titles(path), studio.window.windowTitle()) == (["Ford", "Ridge", "Town"], "Crest – East * – Hexfront")
    back(studio, edit_ford)
    rename(studio, "Bridge")
    studio.keys("Ctrl+S")
    assert (titles(path), studio.document.modified) == (["Bridge", "Crest", "Town"], False)
    studio.keys("Ctrl+Z")
    studio.name_file(tmp_path / "copy"), studio.keys("Ctrl+Shift+S")
    assert (files.load(tmp_path / "copy.scenario.json").about.title, studio.document.modified) == ("Ford", True)
    studio.keys("Ctrl+S")
    assert titles(path) == ["Ford", "Crest", "Town"]


def test_unsaved_work_in_the_studio_is_asked_about_before_a_chapter_takes_its_place(studio, path):
    def back_out(editor):
        studio.answer("Cancel", "“Mine” has changes"), studio.press("Edit it", editor)
        studio.press("Close", editor)

    studio.open(duel())
    rename(studio, "Mine")
    studio.expect(back_out), studio.window.open_path(path)
    assert (studio.document.scenario.about.title, studio.document.modified) == ("Mine", True)


def test_quitting_or_opening_anything_else_asks_about_the_whole_campaign(studio, path, tmp_path, home):
    files.save(duel("Other"), tmp_path / "other.scenario.json")
    files.save(Campaign(), tmp_path / "other.campaign.json")
    edit_ridge(studio, path)
    back(studio, lambda editor: studio.press("Close", editor))
    studio.answer("Cancel", "“East” has changes"), studio.keys("Ctrl+Q")
    studio.answer("Cancel", "“East” has changes"), studio.window.open_path(tmp_path / "other.campaign.json")
    studio.answer("Discard them"), studio.expect(lambda dialog: dialog.reject()), studio.keys("Ctrl+N")
    studio.expect(lambda editor: studio.press("Close", editor)), studio.window.open_path(path)
    assert (studio.document.scenario.about.title, studio.document.modified) == ("Crest", True)
    studio.answer("Save", "“East” has changes"), studio.window.open_path(tmp_path / "other.scenario.json")
    assert (titles(path), studio.document.scenario.about.title) == (["Ford", "Crest", "Town"], "Other")
    assert (studio.document.container, list(home.glob("recovery/*.json"))) == (None, [])


def test_after_a_crash_the_campaign_is_offered_with_the_edit_that_was_in_the_studio(studio, path, home):
    edit_ridge(studio, path)
    studio.document.flush_journal()
    studio.document.journal.flush()
    (journal,) = home.glob("recovery/*.json")
    (home / "recovery/dead.json").write_bytes(journal.read_bytes())
    (work,) = lost_work([])
    assert (work.path, work.content.chapters["b"].scenario.about.title) == (path, "Crest")


def test_removing_the_chapter_in_the_studio_asks_first_and_puts_it_away(studio, path):
    def remove(editor):
        studio.answer("Cancel", "only copy"), studio.press("Remove", editor)
        assert studio.document.scenario.about.title == "Crest"
        studio.answer("Remove it"), studio.press("Remove", editor)
        studio.answer("Save"), studio.press("Close", editor)

    edit_ridge(studio, path)
    back(studio, remove)
    assert (titles(path), studio.document.container, studio.document.scenario.units) == (["Ford", "Town"], None, {})


def test_backing_out_of_playing_returns_to_the_editor_with_its_changes(studio, path):
    def play(editor):
        studio.answer("Remove it"), studio.press("Remove", editor)
        studio.answer("Discard them"), studio.answer("Cancel"), studio.expect(close)
        studio.press("Play", editor)

    def close(editor):
        studio.answer("Save"), studio.press("Close", editor)

    studio.expect(play), studio.window.open_path(path)
    assert titles(path) == ["Ridge", "Town"]


def test_each_player_is_shown_only_his_own_veterans(studio, path):
    def play(editor):
        studio.answer("Start", seat_blue="Human", seat_red="Human")
        studio.press("Play", editor)

    def shown():
        tree = card.tree
        return [tree.topLevelItem(line).text(0) for line in range(tree.topLevelItemCount())] if card.isVisible() else []

    def take_seat():
        studio.wait(studio.play.handover.isVisible)
        studio.click(studio.play.handover.ready)
        studio.wait(lambda: studio.play.seating.human_to_act)
        return studio.play.seating.human_to_act

    def read_report(reports):
        assert reports.trees["Veterans"].topLevelItem(0).text(0) == first
        assert reports.trees["Veterans"].topLevelItemCount() == 2
        reports.reject()

    card = studio.play.veterans
    studio.expect(play), studio.window.open_path(path)
    studio.choose(studio.play.pace, "Instant")
    take_seat()
    assert shown() == []
    studio.answer("Resign"), studio.press("End the game")
    studio.press("Next battle")
    assert shown() == []
    first = take_seat()
    assert (shown(), "“Ford”" in words_in(card)) == ([first, "In all, in points"], True)
    studio.press("To battle")
    assert shown() == []
    studio.expect(read_report), studio.window.commands.run("game_reports")
    studio.press("End turn")
    second = take_seat()
    assert (shown(), second != first) == ([second, "In all, in points"], True)


def test_namesakes_go_on_unasked_and_a_side_and_its_aircraft_are_each_one_tick(studio):
    def design(editor):
        studio.press("Add the open scenario", editor), studio.press("Add the open scenario", editor)
        studio.click(editor.diagram, on_picture(editor, "c1"))
        seen.append(editor.campaign.chapters["c1"].carried)
        tree = editor.form.formations
        for _ in range(2):
            tree.setCurrentItem(tree.topLevelItem(0))
            QTest.keyClick(tree, Qt.Key.Key_Space)
            seen.append(set(editor.campaign.chapters["c1"].carried))
        studio.press("Aircraft and supplies go on too", editor)
        seen.append(editor.campaign.chapters["c1"].stocks)
        editor.done(0)

    seen = []
    front = Front()
    front.add(RED, 2), front.add(RED, 3, corps="second"), front.add(BLUE, 20)
    studio.open(front.scenario)
    studio.expect(design)
    studio.menu("Game", "Campaign editor")
    assert seen == [("red", "redsecond", "blue"), {"blue"}, {"red", "redsecond", "blue"}, False]
