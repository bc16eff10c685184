import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QListWidget

from engine.grid.hexes import Hex
from engine.grid.shapes import line
from engine.model.records import Zone
from studio.widgets.forms.base import Editor
from studio.widgets.forms.nested import OneOf
from tests.support.arena import Arena, kit, of_kind
from tests.support.driver import CONTROL, RIGHT, SHIFT, words_in
from tests.support.makers import battle, blank, having, saved
from tests.support.mouse import Mouse

rule = pytest.mark.rule


@pytest.fixture
def deployer(studio):
    """In Deploy, with Blue's four units off the map, Red's one at 2,9 and a lake at 2,5."""
    arena = Arena(rows=10)
    arena.paint("lake", 5)
    for _ in range(4):
        unit = arena.add("blue", 0, kit(speed=3), transport=kit(speed=9), transports=1)
        arena.scenario.units[unit] = arena.scenario.units[unit].but(at=None)
    arena.add("red", 9)
    arena.board.zones["z"] = Zone(id="z", name="Wood", hexes=[(4, 1), (5, 1)])
    studio.open(arena.scenario)
    studio.press("Deploy")
    studio.document.camera.fit()
    return studio


def places(studio):
    return [unit.at for unit in studio.document.scenario.units_of_side("blue")]


@rule("ED-28")
def test_a_unit_goes_only_where_the_rules_allow_and_a_refusal_is_explained(deployer):
    for unit in "u0", "u1", "u2":
        deployer.row(deployer.deploy.tree, unit)
        deployer.drag((1, 1))
    deployer.row(deployer.deploy.tree, "u3")
    for at, reason in ((1, 1), "at most 3 units"), ((2, 5), "cannot enter lake"), ((2, 9), "The enemy is in that hex"):
        deployer.drag(at)
        assert reason in deployer.window.hint.text()
        assert reason in deployer.canvas.tool.caption(deployer.canvas.pointer)
    assert set(map(deployer.board.grid.hex, deployer.canvas.tool.illegal().nonzero()[0])) == {(1, 1), (2, 5), (2, 9)}
    assert places(deployer) == [(1, 1)] * 3 + [None]


@rule("ED-28")
def test_a_stack_is_moved_faced_and_mounted_as_one(deployer):
    for unit in "u0", "u1":
        deployer.row(deployer.deploy.tree, unit)
        deployer.drag((1, 1))
    deployer.drag((1, 1), (3, 3), keys=SHIFT)
    deployer.drag((3, 0), button=RIGHT)
    deployer.enter(deployer.deploy, "mounted", True)
    units = deployer.document.scenario.units_of_side("blue")[:2]
    assert [(unit.at, unit.facing, unit.data["mounted"]) for unit in units] == [((3, 3), 0, True)] * 2


def test_a_formation_is_spread_along_a_line_put_in_a_zone_or_dragged_from_the_tray(deployer):
    tree, grid = deployer.deploy.tree, deployer.board.grid
    deployer.press("Only those not yet placed")
    assert ("units", "u4") not in tree.items_by_ref
    deployer.carry(tree, "blue", deployer.canvas, deployer.point((3, 3)))
    assert max(grid.distance(at, Hex(3, 3)) for at in places(deployer)) == 1
    assert not tree.topLevelItem(0).childCount()
    deployer.keys("L")
    deployer.drag((0, 1), (0, 7))
    assert places(deployer) == line(grid, Hex(0, 1), Hex(0, 7))[::2]
    deployer.answer("Place", zone="Wood")
    deployer.keys("Z")
    assert set(places(deployer)) == {(4, 1), (5, 1)}


@rule("ED-29", "ED-30", "ED-13")
def test_units_are_lifted_and_put_down_with_a_shortcut_for_the_opposite(deployer):
    deployer.row(deployer.deploy.tree, "blue")
    deployer.keys("A")
    before, at = places(deployer), places(deployer)[0]
    deployer.drag(at, keys=CONTROL)
    assert places(deployer) == [None, *before[1:]]
    deployer.keys("G")
    steps = deployer.steps
    deployer.drag((5, 8))
    assert deployer.steps == steps
    deployer.drag((5, 8), keys=CONTROL)
    deployer.drag(before[1])
    assert places(deployer) == [(5, 8), None, *before[2:]]
    deployer.menu("Edit", "Take every unit off")
    assert deployer.document.scenario.on_map() == []
    deployer.keys("Ctrl+Z")
    assert len(deployer.document.scenario.on_map()) == 4


@rule("ED-33", "ED-30")
def test_an_off_map_formation_becomes_a_reinforcement_and_slides_along_the_timeline(deployer):
    deployer.keys("R")
    deployer.deploy.selection.set([("formations", "red")])
    deployer.drag((0, 4))
    assert "Lift it first" in deployer.window.hint.text()
    deployer.deploy.selection.set([("formations", "blue")])
    deployer.drag((0, 4))
    deployer.tab(deployer.deploy.notices, "Timeline")
    timeline = deployer.deploy.timeline
    Mouse(deployer).slide(timeline, "blue", 2, 4, 6)
    arrival = deployer.document.scenario.formations["blue"].arrival
    assert (arrival.turn, arrival.entry, deployer.steps) == (6, (0, 4), ["Make a reinforcement", "Change an arrival"])
    assert not any(problem.severity == "error" for problem in deployer.problems())


@rule("ED-31", "ED-32", "ED-39")
def test_a_formation_gets_numbered_waypoints_orders_and_an_objective_with_a_fixed_value(deployer):
    deployer.row(deployer.deploy.tree, "red")
    deployer.keys("W")
    for at in (2, 7), (4, 4), (1, 2):
        deployer.drag(at)
    deployer.drag((4, 4), button=RIGHT)
    scenario = deployer.document.scenario
    for task in "Support", "Hunt", "Attack", "Defend":
        deployer.enter(deployer.deploy, "stance", task)
        assert scenario.formations["red"].orders.stance == task.lower()
    assert scenario.formations["red"].orders.waypoints == ((2, 7), (1, 2))
    deployer.menu("Edit", "Add objectives where orders end")
    deployer.keys("O")
    deployer.drag((1, 2))
    deployer.enter(deployer.deploy, "value", 77)
    assert [(flag.at, flag.value) for flag in deployer.document.pieces.flags] == [((1, 2), 77)]


@rule("ED-35", "ED-36")
def test_overlays_show_possession_sight_and_reach_by_the_rules(studio):
    arena = Arena(rows=12)
    arena.across("woods", 4)
    arena.add("blue", 0, kit(speed=3)), arena.add("blue", 7, col=0), arena.add("red", 11)
    studio.open(arena.scenario)
    studio.press("Deploy")
    studio.drag((2, 0))
    plain = studio.picture()

    def rows(title):
        studio.choose(studio.deploy.overlay, title)
        studio.wait(lambda: studio.deploy.overlays.shading() is not None)
        assert studio.picture() != plain
        return [member.reshape(-1, 6)[:, 2].nonzero()[0].tolist() for member, _, _ in studio.deploy.overlays.shading()]

    assert rows("Possession") == [list(range(9)), [9, 10, 11]]
    assert rows("What the selected") == [list(range(5, 12))]
    assert rows("What their whole side") == [[]]
    assert rows("Reach") == [[1], [2], [3]]
    studio.choose(studio.deploy.overlay, "Possession")
    studio.choose(studio.deploy.overlay, "No overlay")
    assert studio.deploy.overlays.shading() == []


@rule("ED-37")
def test_the_environment_starts_mild_and_can_be_set(deployer):
    scenario = deployer.document.scenario
    assert scenario.environment == {
        "lighting": "daylight",
        "precipitation": "none",
        "ground": "firm",
        "wind": "calm",
        "wind_direction": 0,
    }
    deployer.tab(deployer.deploy.tabs, "Environment")
    for name, value in zip(list(scenario.environment), ("Night", "Heavy", "Soft", "Strong", "SW"), strict=True):
        deployer.enter(deployer.deploy, name, value)
    assert list(scenario.environment.values()) == ["night", "heavy", "soft", "strong", 4]
    deployer.press("Map")
    deployer.answer("OK", lighting="Twilight")
    deployer.menu("Scenario", "Environment")
    assert scenario.environment["lighting"] == "twilight"


@rule("ED-38", "ED-15")
def test_the_report_sums_up_the_work_and_a_selected_unit_shows_its_details(deployer):
    def read(dialog):
        for words in (
            "0 on the map, 0 arriving later, 4 to place",
            "air support: none",
            "e0 (4), e1 (4)",
            "4 units, left to the commander",
        ):
            assert words in words_in(dialog)
        deployer.keys("Esc")

    deployer.expect(read)
    deployer.keys("Ctrl+R")
    deployer.drag((2, 9))
    assert "speed 12" in words_in(deployer.deploy.report)
    assert deployer.deploy.minimap.isVisible()


@rule("ED-41")
def test_saving_warns_of_what_is_unfinished_and_one_click_mends_it(deployer, tmp_path):
    deployer.name_file(tmp_path / "a")
    deployer.keys("Ctrl+S")
    assert "but it is unfinished: blue has 4 units off the map" in deployer.window.hint.text()
    problems = deployer.deploy.notices.problems
    while mendable := [one for one in deployer.problems() if one.code == "unplaced"]:
        item = problems.topLevelItem(deployer.problems().index(mendable[0]))
        problems.scrollToItem(item)
        deployer.click(
            problems.viewport(),
            QPoint(problems.columnViewportPosition(2) + 40, problems.visualItemRect(item).center().y()),
        )
    deployer.keys("O")
    deployer.drag((2, 7))
    deployer.keys("Ctrl+S")
    assert deployer.window.hint.text() == "Saved a.scenario.json."


def test_changed_rule_settings_are_marked_and_can_be_put_back(painter):
    def change(dialog):
        pages = dialog.findChild(QListWidget)
        painter.row(pages, "Movement")
        painter.enter(dialog, "stacking", 5)
        painter.row(pages, "Victory levels")
        painter.enter(dialog, "notable", 15)
        assert [pages.item(row).text() for row in range(pages.count()) if "●" in pages.item(row).text()] == [
            "Movement  ●",
            "Victory levels  ●",
        ]
        marked = [label for label in dialog.findChildren(QLabel) if label.isVisible() and label.styleSheet()]
        assert ["The default is 10." in label.toolTip() for label in marked] == [True]
        painter.press("Restore this page's defaults", dialog)
        painter.press("OK", dialog)

    painter.expect(change)
    painter.menu("Scenario", "Rule settings")
    settings = painter.document.scenario.settings
    assert (settings["movement"]["stacking"], settings["victory"]["notable"]) == (5, 10)


def test_changing_the_rules_first_lists_what_would_be_lost_and_then_offers_only_its_triggers(studio):
    def look(dialog):
        studio.press("Add", dialog)
        box = dialog.findChild(OneOf).box
        assert [box.itemText(place) for place in range(box.count())][:2] == [
            "A turn has come",
            "A side's losses reach a share",
        ]
        studio.press("Cancel", dialog)

    studio.open(battle())
    studio.answer("OK", ruleset="Parley")
    studio.answer("Change", saying="12 units")
    studio.menu("Scenario", "Change the rules")
    studio.press("Deploy")
    studio.tab(studio.deploy.list_tabs, "Triggers")
    studio.expect(look)
    studio.press("Add", studio.deploy.triggers)
    studio.keys("Ctrl+Z")
    assert saved(studio.document.scenario) == saved(battle())


def build_the_counter_attack(studio, dialog):
    def add(section, kind, **fields):
        studio.press("Add", dialog.findChild(Editor, section))
        clause = dialog.findChildren(OneOf, section)[-1]
        studio.choose(clause.box, kind)
        for name, value in fields.items():
            studio.enter(clause, name, value)

    studio.enter(dialog, "name", "Counter-attack")
    add("when", "A side enters", side="Blue", zone="Village")
    add("then", "Release", formation="1st Panzer Company")
    studio.press("OK", dialog)


def test_a_battalion_attack_with_a_triggered_counter_attack_is_built_deployed_and_played(studio):
    studio.open(blank(20, 12))
    studio.tile("village")
    studio.drag((13, 6))
    studio.keys("R")
    studio.drag((11, 3), (15, 9))
    studio.answer("OK", name="Village")
    studio.menu("Map", "New zone")

    studio.press("Forces")
    studio.enlist(0, "Late war", "United States", "Tank Battalion")
    studio.enlist(1, "Late war", "Germany", "Grenadier Company")
    studio.row(studio.forces.templates.tree, "Panzer Company", double=True)

    studio.press("Deploy")
    studio.document.camera.fit()
    tree, scenario = studio.deploy.tree, studio.document.scenario
    studio.row(tree, "Tank Battalion")
    studio.drag((1, 0), (1, 11))
    studio.keys("W")
    studio.drag((13, 6))
    studio.carry(tree, "Grenadier Company", studio.canvas, studio.point((13, 6)))
    studio.enter(studio.deploy, "stance", "Defend")
    studio.row(tree, "Panzer Company")
    studio.keys("R")
    studio.drag((19, 6))
    studio.enter(studio.deploy, "turn", 1)
    studio.keys("W")
    studio.drag((13, 6))
    studio.menu("Edit", "Add objectives where orders end")
    assert ["no trigger releases it" in problem.message for problem in studio.problems()] == [True]
    studio.tab(studio.deploy.list_tabs, "Triggers")
    studio.expect(lambda dialog: build_the_counter_attack(studio, dialog))
    studio.press("Add", studio.deploy.triggers)
    assert "When Blue enters Village: release 1st Panzer Company." in studio.deploy.triggers.list.item(0).text()
    assert studio.problems() == []
    assert len(scenario.units_of_side("blue")) >= 9
    assert having(studio.board, "village") == {objective.at for objective in scenario.objectives.values()}

    studio.press("Play")
    studio.choose(studio.play.pace, "Instant")
    studio.type_in(studio.play.panel.seed, 1)
    studio.keys("F5")
    studio.wait(studio.play.panel.result.isVisible)
    events = studio.game.events
    (fired,) = (event for event in events if event.kind == "trigger")
    arrivals = [event for event in events if event.kind == "arrive"]
    assert {event.turn for event in arrivals} == {fired.turn + 1}
    assert {event.facts["unit"] for event in arrivals} & {volley["unit"] for volley in of_kind(events, "fire")}
    studio.row(studio.play.log.lines, "Trigger: Counter-attack.")
