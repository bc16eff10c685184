"""Designing and playing a theater war in the window."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QListWidget, QPushButton, QTabWidget

from engine.grid import plane
from studio.widgets.canvas import MapCanvas
from studio.widgets.forms.base import Editor
from studio.workspaces.play.desk import DeskForm
from tests.support.arena import of_kind
from tests.support.driver import words_in
from tests.support.front import BLUE, GRID, RED, Front, at, part, unit, where
from tests.support.makers import true_state

rule = pytest.mark.rule


def contact():
    front = Front()
    units = front.add(RED, 12, part(plain=900), part()), front.add(RED, 8), front.add(BLUE, 13)
    front.add(RED, (8, 4), corps="II"), front.add(BLUE, 22)
    return front, *units


def sit_down(studio, front):
    studio.playtest(front.start().scenario, RED)
    studio.wait(lambda: studio.play.seating.human_to_act)
    return studio.play


def test_a_small_scenario_is_built_and_a_turn_is_plotted_and_resolved_by_mouse(studio):
    studio.answer("Create", ruleset="Theater", columns=14, rows=10)
    studio.keys("Ctrl+N")
    studio.document.camera.fit()
    studio.tile("woods"), studio.drag((6, 4))
    studio.press("Forces")
    studio.enlist(0, "1990", "Soviet Union", "Tank Army"), studio.enlist(1, "1990", "Netherlands", "Corps")
    studio.press("Deploy")
    studio.row(studio.deploy.tree, "Tank Army"), studio.drag((7, 3), (7, 7))
    studio.row(studio.deploy.tree, "1st Corps"), studio.drag((6, 4), (3, 4))
    assert "Red has no supply source." in [problem.message for problem in studio.problems()]
    for assistant in "Lay out the front", "Raise air forces":
        studio.answer("OK"), studio.menu("Scenario", assistant)
    assert [problem.message for problem in studio.problems()] == []

    studio.press("Play"), studio.choose(studio.play.pace, "Instant")
    for seat in RED, BLUE:
        studio.choose(studio.play.panel.seats.boxes[seat], "You")
    studio.keys("F5"), studio.press("I play Red"), studio.document.camera.fit()
    play = studio.play
    studio.wait(lambda: play.seating.human_to_act)
    for place in (7, 3), (7, 4):
        studio.drag(place), studio.drag((6, 4)), studio.press("Deploy to attack")
    assert [path for _, path in studio.play.scene.shadings["plots"].arrows] == [((7, 3), (6, 4)), ((7, 4), (6, 4))]
    studio.press("End your orders"), studio.press("I play Blue")
    studio.wait(lambda: play.seating.human_to_act == BLUE)
    assert studio.play.scene.shadings["plots"].arrows == ()
    studio.press("End your orders"), studio.wait(lambda: play.seating.awaited == RED), studio.press("I play Red")
    studio.wait(lambda: play.seating.human_to_act == RED)
    (combat,) = of_kind(play.history.game.events, "combat")
    assert (len(combat["attackers"]), combat["at"], play.seating.view.turn) == (2, [6, 4], 2)
    assert len(of_kind(play.history.game.events, "air")) == 2


@rule("THR-83")
def test_the_map_shows_symbols_arrows_ownership_and_the_selected_units_corps(studio):
    front, first, second, _ = contact()
    play = sit_down(studio, front)
    scene = studio.play.scene
    assert [(one.face.symbol, one.face.label) for one in scene.pieces.stacks[at(13)]] == [("mechanised", "")]
    assert at(22) not in scene.pieces.stacks
    studio.drag(at(13))
    assert "Its strength is not known" in words_in(studio.play.unit_panel)
    studio.drag(at(12))
    assert "900 × Plain" in words_in(studio.play.unit_panel)
    assert scene.shadings["corps"].areas[0].cells.nonzero()[0].tolist() == [GRID.cell(at(8)), GRID.cell(at(12))]
    studio.drag(at(13)), studio.drag(at(14)), studio.keys("Esc")
    assert [GRID.hex(cell) for cell in unit(play.history.game, first).plot] == [at(13), at(14)]
    pictures = [studio.picture()]
    for switch in lambda: studio.keys("X"), lambda: studio.keys("Y"), lambda: studio.menu("View", "Units"):
        switch()
        assert studio.picture() not in pictures
        pictures.append(studio.picture())
    studio.menu("View", "Units"), studio.drag(at(8)), studio.drag(at(6))
    assert where(play.history.game, second) == at(6)


@rule("THR-84")
def test_deployments_are_set_in_the_unit_panel_and_the_staff_steps_through_every_unit(studio):
    front, first, second, _ = contact()
    sit_down(studio, front), studio.drag(at(12))
    assert "400 lethality, 400 survivability" in words_in(studio.play.unit_panel)
    studio.press("Rest", studio.play.unit_panel)
    assert "148 lethality, 148 survivability" in words_in(studio.play.unit_panel)
    visited = []
    for button in [studio.play.staff.next] * 3 + [studio.play.staff.previous]:
        studio.click(button), visited.append(studio.play.order_tool.unit)
    assert visited == [second, "u3", first, "u3"]


@rule("THR-28")
def test_aircraft_are_allotted_at_a_desk_that_never_takes_more_than_there_are(studio):
    (front := Front()).aircraft("jet", RED), front.aircraft("hog", RED, count=40)
    play = sit_down(studio, front)

    def allot(dialog):
        form = dialog.findChild(DeskForm)
        studio.press("Rest them all", dialog)
        studio.type_in(form.boxes["jet"][0], 70), studio.type_in(form.boxes["hog"][1], 9)
        studio.type_in(form.boxes["jet"][4], 30)
        assert form.boxes["jet"][1].maximum() == 0
        studio.click(dialog.findChild(QPushButton, "hog")), studio.press("Give the order", dialog)

    studio.expect(allot), studio.press("Air operations")
    assert [one.allotted[:5] for one in true_state(play.history.game).air_force(0)] == [[70, 0, 0, 0, 30], [0] * 5]


@rule("THR-54", "THR-83")
def test_a_drop_is_planned_at_a_desk_with_its_hex_picked_on_the_map(studio):
    front = Front()
    id = front.add(RED, None, role="airborne")
    play = sit_down(studio, front)

    def pick(dialog):
        canvas = dialog.findChild(MapCanvas)
        studio.click(canvas, canvas.to_screen(*plane.centre(GRID, at(15))).toPoint())

    def plan(dialog):
        studio.type_in(dialog.findChild(DeskForm).boxes["teams"][2], 3), studio.enter(dialog, "reserve", id)
        assert "Choose its landing hex." in words_in(dialog)
        assert not dialog.findChild(QPushButton, "primary").isEnabled()
        studio.expect(pick), studio.click(dialog.findChild(Editor, "at").findChild(QAbstractButton))
        studio.press("Give the order", dialog)

    studio.expect(plan), studio.press("Special operations")
    assert [site.at for site in studio.play.scene.shadings["plots"].sites] == [at(15)]
    studio.press("End your orders")
    studio.wait(lambda: play.seating.human_to_act and play.seating.view.turn == 2)
    assert (where(play.history.game, id), true_state(play.history.game).now.teams[0]) == (at(15), 37)


@rule("THR-85", "THR-86")
def test_every_report_opens_in_the_window(studio):
    sit_down(studio, contact()[0])

    def read(dialog):
        tabs = dialog.findChild(QTabWidget)
        titles = {tabs.tabText(place) for place in range(tabs.count())}
        assert {"Strategic", "Political", "Weather", "Forces", "Air", "Reserves"} <= titles
        studio.press("Close", dialog)

    studio.expect(read), studio.keys("R")


@rule("THR-87", "THR-04", "THR-88")
def test_a_match_for_two_hides_the_screen_between_players_and_confirms_quitting_and_ending(studio):
    front, first, _, _ = contact()
    studio.open(front.start().scenario)

    studio.answer("Start", season="Winter", competence="Hairy", chemical=True, seat_blue="Human")
    studio.keys("Ctrl+F5")
    play = studio.play
    assert (true_state(play.history.game).settings.season, true_state(play.history.game).now.competence) == (
        "winter",
        "hairy",
    )
    studio.choose(play.pace, "Instant"), studio.press("I play Red"), studio.document.camera.fit()
    studio.drag(at(12)), studio.drag(at(13)), studio.keys("H")
    assert (play.canvas.isVisible(), "Plain" in words_in(play)) == (False, False)
    studio.press("Show it again"), studio.press("End your orders")
    assert (play.canvas.isVisible(), "Plain" in words_in(play), "Over to Blue" in words_in(play)) == (
        False,
        False,
        True,
    )
    studio.press("I play Blue")
    studio.wait(lambda: play.seating.human_to_act == BLUE)
    assert (play.scene.shadings["plots"].arrows, at(8) in play.scene.pieces.stacks) == ((), False)
    studio.answer("Cancel", saying="A match is under way."), studio.window.close()
    assert studio.window.isVisible()
    studio.answer("Propose to stop"), studio.press("End the game"), studio.press("I play Red")
    studio.wait(lambda: play.seating.human_to_act == RED)
    studio.answer("Go ahead"), studio.press("Agree to end it")
    studio.wait(lambda: play.result.isVisible())
    assert ("The victory level is 0" in words_in(play.result), len(play.scene.pieces.stacks)) == (
        True,
        len(true_state(play.history.game).stacks),
    )
    assert where(play.history.game, first) == at(12)


def test_a_campaign_is_added_and_its_odds_are_edited(studio):
    studio.open(Front().scenario), studio.press("Forces")

    def edit(dialog):
        studio.press("New", dialog), studio.enter(dialog, "name", "The Arctic"), studio.enter(dialog, "chance", "3.25")
        assert dialog.findChild(Editor, "chance").focusProxy().text() == "3.25"
        assert dialog.findChild(QListWidget).currentItem().text() == "The Arctic"
        studio.press("Close", dialog)

    studio.expect(edit), studio.press("Campaigns")
    (campaign,) = studio.document.scenario.lists["campaigns"].values()
    assert (campaign.name, campaign.data["first"]["chance"]) == ("The Arctic", 3.25)
