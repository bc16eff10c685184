"""A delaying action, built with the mouse alone and then played to each of its grades."""

import pytest
from PySide6.QtWidgets import QApplication

from engine.grid.hexes import Hex
from tests.support.mouse import KeyWatch, Mouse

BRIDGE = 4, 2
MAIN_BODY = (2, 1), (2, 3)
ATTACKERS = (6, 2), (8, 1), (8, 3)


@pytest.fixture
def mouse(studio):
    """Fails the test if any key is pressed."""
    keys = KeyWatch()
    QApplication.instance().installEventFilter(keys)
    yield Mouse(studio)
    QApplication.instance().removeEventFilter(keys)
    assert keys.presses == 0


def paint_a_river_and_its_bridge(studio, mouse):
    def small_map(dialog):
        mouse.spin(dialog, "columns", 10), mouse.spin(dialog, "rows", 6)
        studio.press("Create", dialog)

    studio.expect(small_map), studio.press("New scenario")
    studio.tile("road"), studio.drag((0, 2), (9, 2))
    studio.tile("minor_river"), studio.drag(studio.corner((4, 0), 1), studio.corner((4, 5), 2))
    assert studio.board.directions("bridge", Hex(*BRIDGE))


def raise_and_deploy_the_forces(studio, mouse):
    studio.press("Forces")
    templates = studio.forces.templates
    for pane in studio.forces.panes[:2]:
        studio.row(pane.tree, pane.tree.topLevelItem(0).text(0))
        mouse.choose(templates.periods, "Late war"), mouse.choose(templates.nations, "United States")
        studio.row(templates.tree, "Medium Tank Company", double=True)
    studio.press("Deploy")
    deploy, scenario = studio.deploy, studio.document.scenario
    for side, task, hexes in ("blue", "Defend", (BRIDGE, *MAIN_BODY)), ("red", "Attack", ATTACKERS):
        for unit, at in zip(scenario.units_of_side(side), hexes, strict=True):
            item = deploy.tree.items_by_ref["units", unit.id]
            studio.click(deploy.tree.viewport(), deploy.tree.visualItemRect(item).center())
            studio.drag(at)
            mouse.press("Hold fire", deploy)  # So that the players' moves decide the result, and not the dice.
        mouse.pick(deploy, stance=task)
    studio.press("Objectives"), studio.drag(BRIDGE)
    studio.tab(deploy.tabs, "Environment")
    mouse.spin(deploy, "turns", 10)


def say_how_it_is_won(studio, mouse):
    def hold(dialog):
        mouse.pick(dialog, when="all the time until turn"), mouse.spin(dialog, "turn", 8)
        studio.press("OK", dialog)

    def withdraw(dialog):
        mouse.pick(dialog, kind="withdraw after a turn")
        mouse.pick(dialog, share="half", edge="the west edge"), mouse.spin(dialog, "after_turn", 8)
        studio.press("OK", dialog)

    def grade(rank, side, *goals):
        def fill_in(dialog):
            mouse.pick(dialog, rank=rank, side=side), mouse.tick(dialog, "goals", *goals)
            studio.press("OK", dialog)

        studio.expect(fill_in), studio.press("Add", page.grades)

    page = studio.deploy.victory
    studio.tab(studio.deploy.list_tabs, "Victory")
    for fill_in in hold, withdraw:
        studio.expect(fill_in), studio.press("Add", page.goals[0])
    for side in "Blue", "Red":
        grade("A decisive", side, "hold", "withdraw")
        grade("A marginal", side, "hold")
    assert [f"{card.heading}: {card.sentence}" for card in page.grades.list.cards] == [
        "Decisive victory for Blue: Hold the bridge until the end of turn 8, and withdraw half of the force by the "
        "west edge after turn 8.",
        "Decisive victory for Red: Do not let Blue hold the bridge until the end of turn 8, and do not let Blue "
        "withdraw half of the force by the west edge after turn 8.",
        "Marginal victory for Blue: Hold the bridge until the end of turn 8.",
        "Marginal victory for Red: Do not let Blue hold the bridge until the end of turn 8.",
    ]
    assert studio.problems() == []


def play(studio, holds, withdraws):
    """Play both sides to the end, and return the result's headline."""
    moves = {}
    if not holds:
        moves[1, "blue"] = [(BRIDGE, (3, 2))]
        moves[2, "red"] = [(ATTACKERS[0], BRIDGE)]
    edge = [(0, row) for _, row in MAIN_BODY]
    if withdraws:
        moves[8, "blue"] = list(zip(MAIN_BODY, edge, strict=True))
    studio.press("Playtest")
    game = studio.game
    while not game.outcome:
        studio.wait(lambda: studio.play.seating.human_to_act or studio.play.handover.isVisible())
        if studio.play.handover.isVisible():
            studio.press(f"I play {game.decision.seat.title()}")
        now = game.view(None).turn, game.decision.seat
        for start, end in moves.pop(now, []):
            studio.drag(start), studio.drag(end)
        if withdraws and now == (9, "blue"):
            for at in edge:
                studio.drag(at), studio.press("Exit", studio.play)
        studio.press("End turn")
    studio.wait(studio.play.result.isVisible)
    return studio.play.result.headline.text()


def test_a_delaying_action_is_built_by_mouse_and_played_to_each_grade(studio, mouse):
    paint_a_river_and_its_bridge(studio, mouse)
    raise_and_deploy_the_forces(studio, mouse)
    say_how_it_is_won(studio, mouse)
    studio.press("Play")
    mouse.choose(studio.play.pace, "Instant")
    for seat in "blue", "red":
        mouse.choose(studio.play.panel.seats.boxes[seat], "You")
    assert play(studio, holds=True, withdraws=True) == "Decisive victory for Blue."
    assert play(studio, holds=True, withdraws=False) == "Marginal victory for Blue."
    assert play(studio, holds=False, withdraws=True) == "Marginal victory for Red."
    assert play(studio, holds=False, withdraws=False) == "Decisive victory for Red."
