"""The commander in the window: orders to stay, suggested orders, and showing the plan."""

import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import engine
from engine.play.game import Game
from studio.workspaces.deploy import plans
from tests.support import matches
from tests.support.driver import words_in
from tests.support.makers import battle, saved


def unordered(ruleset="tactical"):
    scenario = battle(1, (20, 14), 10, turns=3, ruleset=ruleset)
    scenario.formations = {id: formation.but(orders={}) for id, formation in scenario.formations.items()}
    return scenario


def deploy(studio, scenario):
    studio.open(scenario)
    studio.press("Deploy")
    studio.document.camera.fit()
    return studio.deploy.plans


def test_a_formation_is_told_to_stay_or_left_to_the_commander(studio):
    scenario = unordered("theater")
    first = next(iter(scenario.formations.values()))
    deploy(studio, scenario)
    inspector = studio.deploy.inspector
    studio.row(studio.deploy.tree, first.title)
    assert "commander will use it" in words_in(inspector)
    studio.enter(inspector, "stance", "Stay where you are")
    assert (scenario.formations[first.id].orders.stance, "fight from there" in words_in(inspector)) == ("stay", True)
    studio.enter(inspector, "stance", "Left to the commander")
    assert scenario.formations[first.id].orders.stance is None
    studio.enter(inspector, "stance", "Stay where you are")
    studio.keys("W")
    studio.drag((9, 7))
    assert scenario.formations[first.id].orders.stance == "attack"


def test_a_suggested_plan_is_drawn_and_taken_as_orders_in_one_step(studio):
    scenario = engine.load("example:sorelle-crossing")
    page = deploy(studio, scenario)
    before = saved(scenario)
    pictures = [studio.picture()]
    studio.press("Suggest orders")
    studio.wait(lambda: page.suggestions)
    pictures.append(studio.picture())
    last = page.suggestions[-1]
    studio.row(page.list, last.name)
    assert last.reason in page.list.currentItem().text()
    assert studio.picture() not in pictures
    assert (pictures[0] != pictures[1], saved(scenario)) == (True, before)

    studio.press("Take this plan")
    assert all(scenario.formations[formation.id] == formation for formation in last.formations)
    assert (studio.steps, studio.deploy.tree.isVisible()) == (["Take suggested orders"], True)
    assert saved(scenario) != before
    studio.keys("Ctrl+Z")
    assert saved(scenario) == before


def test_suggestions_follow_the_side_and_the_scenario(studio):
    scenario = unordered()
    page = deploy(studio, scenario)
    red = scenario.formations_of_side("red")[0]
    studio.row(studio.deploy.tree, red.title)
    studio.menu("Generate", "Suggest orders")
    studio.wait(lambda: page.suggestions)
    assert page.suggestion.sketches[0].side == "red"
    studio.choose(page.side, "Blue")
    studio.wait(lambda: page.suggestions)
    assert page.suggestion.sketches[0].side == "blue"
    studio.menu("Edit", "Take every unit off")
    assert page.suggestion is None
    studio.wait(lambda: "Mend the errors" in page.list.placeholder)
    studio.keys("Ctrl+Z")
    studio.wait(lambda: page.suggestions)


def test_the_window_answers_while_the_commander_thinks(studio, monkeypatch):
    may_finish = threading.Event()
    suggest_orders = plans.suggest_orders
    monkeypatch.setattr(plans, "suggest_orders", lambda *terms: may_finish.wait(60) and suggest_orders(*terms))
    page = deploy(studio, unordered())
    studio.press("Suggest orders")
    studio.choose(page.side, "Red")
    studio.press("Take this plan")
    assert ("weighing" in page.list.placeholder, studio.steps) == (True, [])
    may_finish.set()
    studio.wait(lambda: page.suggestions)
    assert page.suggestion.sketches[0].side == "red"


def watched(studio, ruleset="tactical"):
    game = studio.playtest(unordered(ruleset))
    studio.wait(lambda: game.outcome)
    studio.play.result.hide()
    return game


def sides_drawn(studio):
    return [sketch.side for sketch in studio.play.scene.plan_overlay.sketches]


def test_the_plan_is_shown_for_either_seat_and_follows_the_timeline(studio):
    game = watched(studio)
    panel = studio.play.plan_panel
    timeline = studio.play.timeline
    studio.click(timeline.back)
    bare = studio.picture()
    studio.press("Show the plan")
    assert (sides_drawn(studio), studio.picture() != bare) == (["blue", "red"], True)
    studio.choose(panel.whose, "Only for Red")
    assert sides_drawn(studio) == ["red"]

    studio.click(timeline.back)
    studio.click(timeline.back)
    seen = set()
    for _ in range(len(game.checkpoints)):
        if plan := studio.play.scene.plans.plans()["red"]:
            assert plan.reason in words_in(panel)
            seen.add(plan.turn)
        studio.click(timeline.onward)
    assert len(seen) > 1
    assert studio.play.scene.plans.plans() == {"red": game.plan("red")}
    studio.keys("Shift+P")
    assert (sides_drawn(studio), game.plan("red").reason in words_in(panel)) == ([], False)


def test_a_plan_is_no_step_of_the_timeline_or_line_of_the_log(studio):
    game = watched(studio, "operational")
    alone = Game(game.ruleset, game.scenario, game.seed)
    alone.auto_play(dict.fromkeys(game.scenario.seats, "strong"))
    assert game.moves == alone.moves, "the computer's process lost a plan"
    reasons = [move.order.reason for move in game.moves if move.is_plan]
    slider = studio.play.timeline.slider
    assert slider.maximum() == len(game.moves) - len(reasons) < len(game.moves)
    studio.press("List every order of the computer's")
    lines = studio.play.log.lines
    assert not any(lines.findItems(reason, Qt.MatchFlag.MatchContains) for reason in reasons)

    QTest.keyClick(slider, Qt.Key.Key_Home)
    studio.wait(lambda: not studio.play.history.shown.moves)
    QTest.keyClick(slider, Qt.Key.Key_Right)
    studio.wait(lambda: studio.play.history.shown.moves)
    assert [move.is_plan for move in studio.play.history.shown.moves] == [True, False]


def test_one_undo_takes_back_the_players_order_and_leaves_the_computers_plan(studio):
    scenario = unordered()
    scenario.about = scenario.about.but(first="red")
    game = studio.playtest(scenario, "blue")
    studio.wait(lambda: studio.play.seating.human_to_act)
    plan = game.plan("red")
    moves = list(game.moves)
    assert (plan is not None, studio.window.commands["take_back"].isEnabled()) == (True, False)
    studio.keys("N")
    unit = studio.play.scene.selected_counter()
    reach = game.view("blue").reach(unit.id)
    studio.document.camera.fit()
    studio.drag(next(at for at in reach if not studio.play.scene.stack_at(at)))
    assert len(game.moves) == len(moves) + 1
    studio.keys("Ctrl+Z")
    assert (studio.game.moves, studio.game.plan("red")) == (moves, plan)


def test_a_match_keeps_the_plan_secret_until_it_is_over(studio):
    watched(studio)
    studio.keys("Shift+P")
    assert sides_drawn(studio)
    scenario = unordered()
    scenario.about = scenario.about.but(first="red")
    matches.start(studio, scenario)
    game = studio.game
    studio.wait(lambda: game.plan("red") and studio.play.seating.human_to_act)
    for _ in range(2):
        assert (sides_drawn(studio), game.plan("red").reason in words_in(studio.window)) == ([], False)
        assert not studio.play.plan_panel.isVisible()
        assert not studio.window.commands["show_plan"].isVisible()
        studio.keys("Shift+P")
    studio.answer("Resign")
    studio.menu("Game", "End the game")
    assert sides_drawn(studio) == ["red"]
