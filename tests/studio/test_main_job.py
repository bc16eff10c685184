"""The whole job, by mouse and keyboard alone."""

import pytest
from PySide6.QtGui import QImage

import parley
from engine.grid.hexes import Hex
from engine.grid.shapes import line
from tests.support.driver import RIGHT, words_in
from tests.support.makers import having, saved, steepest_step


def paint_the_map(studio):
    studio.answer("Create", title="Brücke <b>&", columns=18, rows=12)
    studio.press("New scenario")
    studio.keys("Ctrl+/")
    studio.tile("woods")
    studio.keys("L")
    studio.drag((0, 4), (6, 0))
    edge = set(line(studio.board.grid, Hex(0, 4), Hex(6, 0)))
    assert having(studio.board, "woods") == edge
    studio.tile("field")
    studio.keys("F")
    studio.drag((0, 0))
    assert Hex(0, 0) in having(studio.board, "field")
    assert len(having(studio.board, "field")) < 20
    studio.tile("level")
    studio.keys("B")
    studio.type_in(studio.option("level"), 3)
    studio.drag((12, 9))
    assert [studio.board.level(Hex(12, row)) for row in (9, 8, 7, 6)] == [3, 2, 1, 0]
    assert steepest_step(studio.board) == 1
    studio.tile("minor_river")
    studio.drag(studio.corner((8, 2), 1), studio.corner((8, 8), 3))
    studio.tile("road")
    studio.drag((0, 5), (7, 5))
    studio.drag((8, 5), (17, 5))
    assert len(studio.board.edges("road")[0]) == 2 * 17
    assert having(studio.board, "bridge")
    assert len(studio.steps) == 6


def raise_the_forces(studio):
    studio.press("Forces")
    templates = studio.forces.templates
    studio.enlist(0, "Late war", "United States", "Medium Tank Company")
    studio.enlist(1, "Late war", "Germany", "Panzer Company")
    studio.row(templates.tree, "Grenadier Platoon")
    studio.click(templates.add)
    assert [len(studio.document.scenario.units_of_side(side)) for side in ("blue", "red")] == [3, 4]
    assert "4 units" in words_in(studio.forces.panes[1])


def deploy(studio):
    studio.row(studio.forces.findChild(type(studio.map.notices)).problems, "Tank Company has 3 units off the map")
    assert studio.workspace is studio.deploy
    studio.drag((2, 6))
    studio.keys("W")
    studio.drag((9, 5))
    studio.row(studio.deploy.tree, "Panzer Company")
    studio.drag((15, 4))
    studio.enter(studio.deploy, "stance", "Attack")
    studio.keys("O")
    studio.drag((9, 5))
    studio.enter(studio.deploy, "value", 300)
    studio.drag((12, 9))
    studio.tab(studio.deploy.tabs, "Environment")
    studio.enter(studio.deploy, "lighting", "Twilight")
    scenario = studio.document.scenario
    assert [objective.value for objective in scenario.objectives.values()] == [300, None]
    assert scenario.environment["lighting"] == "twilight"
    assert studio.problems() == []


def auto_play(studio):
    studio.keys("F5")
    studio.choose(studio.play.pace, "Instant")
    studio.wait(studio.play.panel.result.isVisible)
    game = studio.game
    assert game.outcome.cause in studio.play.panel.result.text()
    assert studio.play.log.lines.count() == len(game.events)
    return game


@pytest.mark.rule("ED-01")
def test_a_designer_paints_raises_deploys_plays_and_publishes(studio, tmp_path):
    paint_the_map(studio)
    raise_the_forces(studio)
    deploy(studio)
    design = saved(studio.document.scenario)
    assert sum(auto_play(studio).outcome.losses.values()) > 0
    studio.press("Back to editing")
    assert studio.workspace is studio.deploy
    assert saved(studio.document.scenario) == design

    studio.press("Publish")
    studio.name_file(tmp_path / "bridge")
    studio.press("Export a pack")
    studio.name_file(tmp_path / "bridge")
    studio.keys("Ctrl+Shift+E")
    assert QImage(str(tmp_path / "bridge.png")).width() > 18 * 54
    studio.name_file(tmp_path / "bridge.hexpack")
    studio.answer("Install")
    studio.keys("Ctrl+O")
    studio.answer("Discard them", saying="“Brücke <b>&” has changes")
    studio.press("Edit")
    assert studio.steps == []
    assert saved(studio.document.scenario) == design


def test_a_plug_in_ruleset_is_edited_and_played_through_the_generic_forms(studio):
    studio.answer("Create", ruleset="Parley", columns=8, rows=6)
    studio.keys("Ctrl+N")
    studio.tile("North")
    studio.drag((1, 1), (2, 1))
    assert studio.document.scenario.painted["homeland"].at(Hex(2, 1)) == "north"

    studio.press("Forces")
    studio.expect(
        lambda dialog: [
            studio.press("New", dialog),
            studio.enter(dialog, "beast", "Raven"),
            studio.press("Close", dialog),
        ]
    )
    studio.press("Banners")
    for pane, country in (0, "North"), (1, "East"):
        studio.row(studio.forces.panes[pane].tree, country)
        studio.press("Blank unit")
    studio.enter(studio.forces, "spears", 6)
    studio.enter(studio.forces, "banner", "New entry")
    studio.expect(lambda dialog: studio.click(dialog.findChild(type(studio.map.canvas))))
    studio.press("None", studio.forces.inspector)
    scenario = studio.document.scenario
    assert parley.Band(**scenario.units["u2"].data) == parley.Band(
        spears=6, banner="own1", camp=scenario.units["u2"].data["camp"]
    )
    assert Hex(*scenario.units["u2"].data["camp"]) in studio.board.grid
    assert scenario.lists["banners"]["own1"].data == {"beast": "raven"}

    studio.press("Deploy")
    for country, at in ("North", (3, 2)), ("East", (3, 3)):
        studio.row(studio.deploy.tree, country)
        studio.drag(at)
    studio.press("Markers")
    studio.drag((5, 4))
    studio.enter(studio.deploy, "depth", 7)
    studio.drag((6, 4))
    studio.drag((6, 4), button=RIGHT)
    assert [(marker.at, marker.data) for marker in scenario.markers.values()] == [((5, 4), {"depth": 7})]
    studio.expect(
        lambda dialog: [studio.press("Add", dialog), studio.enter(dialog, "die", 2), studio.press("OK", dialog)]
    )
    studio.menu("Scenario", "Rule settings")
    assert (scenario.settings["die"], scenario.settings["tribute"]) == (2, [1, 1, 0])

    studio.press("Play")
    for seat in "north", "east":
        studio.choose(studio.play.panel.seats.boxes[seat], "You")
    studio.keys("F5")

    def plot(dialog):
        studio.enter(dialog, "unit", "1st Unit")
        studio.expect(
            lambda picker: studio.click(
                canvas := picker.findChild(type(studio.map.canvas)), canvas.to_screen(198, 248).toPoint()
            )
        )
        studio.press("Pick a hex", dialog)
        studio.press("Give the order", dialog)

    studio.expect(plot)
    studio.press("I play North")
    studio.press("Plot a march")
    studio.press("I play East")
    assert "East: Plot in secret." in words_in(studio.play)
    assert "u1" not in studio.play.log.lines.item(1).text()
    studio.press("Wait")
    studio.wait(lambda: "East: You are marched upon." in words_in(studio.play))
    studio.press("Stand")
    for seat in "north", "east":
        studio.choose(studio.play.panel.seats.boxes[seat], "Computer, weak")
    studio.choose(studio.play.pace, "Instant")
    studio.wait(studio.play.panel.result.isVisible)
    assert "Victory for Red" in studio.play.panel.result.text()
