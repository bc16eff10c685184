import pytest
from PySide6.QtCore import QPoint

from engine.formats import files
from engine.rules.registry import ruleset_named
from engine.templates.own import OWN_NATION
from tests.support.driver import CONTROL, words_in
from tests.support.makers import battle, blank, saved

rule = pytest.mark.rule


@pytest.fixture
def builder(painter):
    """In Forces, with an American tank company for Blue."""
    painter.document.scenario.settings["variation"] = 0
    painter.press("Forces")
    painter.enlist(0, "Late war", "United States", "Medium Tank Company")
    yield painter
    ruleset_named("tactical").reload_templates()


def names(builder, table):
    return [record.name for record in builder.document.scenario.table(table).values()]


@rule("ED-16", "ED-20", "ED-25")
def test_the_sides_may_come_from_different_periods_and_choose_afresh(builder):
    assert builder.forces.templates.periods.count() == 12
    builder.enlist(1, "October War", "Israel", "Magach 6 Company")
    scenario, nations = builder.document.scenario, builder.document.ruleset.catalogue.nations
    israel = nations[scenario.countries["red"].nation]
    assert (israel.name, scenario.countries["red"].data["strike_types"]) == ("Israel", israel.country["strike_types"])
    assert scenario.formations["f2"].data == {"equipment": 10, **israel.standard}
    builder.enter(builder.forces, "morale", 3)
    builder.row(builder.forces.panes[1].tree, "Israel")
    builder.enter(builder.forces, "air_support", "Many")
    builder.enter(builder.forces, "nation", "Germany · Mid-war")
    assert (scenario.formations["f2"].data["morale"], scenario.countries["red"].data["air_support"]) == (3, "many")
    assert scenario.countries["red"].data["strike_types"] == ["light_prop", "heavy_prop"]
    assert builder.forces.templates.periods.currentText().startswith("Mid-war")
    assert scenario.units_of_side("red")


@rule("ED-17")
def test_templates_are_searched_and_any_template_or_unit_has_a_report(builder):
    templates = builder.forces.templates
    builder.type_in(templates.search, "greyhound")
    builder.row(templates.tree, "Cavalry Section")
    assert "M8 Greyhound: speed 24" in words_in(builder.forces.report)
    builder.row(builder.forces.panes[0].tree, "76 mm")
    assert "5 × M4 (76)" in words_in(builder.forces.report)
    builder.press("Search every nation and period")
    builder.type_in(templates.search, "tiger")
    assert all(templates.tree.topLevelItem(place).text(0).startswith("Germany") for place in range(2))


@rule("ED-18", "ED-26", "ED-22", "ED-23")
def test_units_are_added_changed_and_deleted_and_the_totals_follow(builder):
    pane = builder.forces.panes[0]
    assert pane.totals.text() == "1 formation  ·  3 units  ·  795 points"
    builder.row(builder.forces.templates.tree, "Armored Rifle Platoon", double=True)
    assert pane.totals.text() == "1 formation  ·  4 units  ·  867 points"
    builder.row(pane.tree, "Armored Rifle")
    builder.enter(builder.forces, "transport", "None")
    builder.enter(builder.forces, "pieces", 5)
    assert pane.totals.text().endswith("825 points")
    builder.row(pane.tree, "Armored Rifle")
    builder.keys("Del")
    assert pane.totals.text() == "1 formation  ·  3 units  ·  795 points"


@rule("ED-27")
def test_a_new_formation_names_itself_until_the_designer_names_it(builder):
    builder.row(builder.forces.panes[0].tree, "United States")
    builder.press("New formation")
    builder.row(builder.forces.templates.tree, "Howitzer Battery", double=True)
    assert names(builder, "formations")[-1] == "1st Artillery Battalion"
    builder.enter(builder.forces, "name", "Long Toms")
    for _ in range(5):
        builder.click(builder.forces.templates.add)
    assert names(builder, "formations")[-1] == "Long Toms"


@rule("ED-19")
@pytest.mark.parametrize("workspace", ["Forces", "Deploy"])
def test_keys_step_through_the_formations_and_switch_sides(studio, workspace):
    studio.open(scenario := battle(units=24))
    studio.press(workspace)
    blue, red = (scenario.formations_of_side(side) for side in scenario.sides)
    for key, formation in ("Ctrl+Down", blue[0]), ("Ctrl+Down", blue[1]), ("Ctrl+Tab", red[0]), ("Ctrl+Up", red[-1]):
        studio.keys(key)
        selection = studio.workspace.selection
        assert getattr(selection, "refs", selection) == [("formations", formation.id)]
    assert "Morale" in words_in(studio.workspace.inspector)


def test_dragging_adds_a_template_and_rearranges_the_chain_of_command(builder):
    blue, red = (pane.tree for pane in builder.forces.panes[:2])
    scenario = builder.document.scenario
    builder.carry_onto(builder.forces.templates.tree, "Rifle Company", blue, "Tank Company")
    assert scenario.formations["f2"].parent == "f1"
    builder.carry_onto(blue, "76 mm", blue, "1st Rifle Platoon")
    assert scenario.units["u3"].formation == "f2"
    builder.answer("OK", saying="part of itself")
    builder.carry_onto(blue, "Tank Company", blue, "Rifle Company")
    builder.carry_onto(blue, "Rifle Company", red, "Red")
    assert [len(scenario.units_of_side(side)) for side in scenario.sides] == [2, 6]


def test_forces_are_duplicated_and_copied_to_another_scenario(builder):
    builder.keys("Ctrl+D")
    assert names(builder, "formations") == ["1st Medium Tank Company", "2nd Medium Tank Company"]
    builder.keys("Ctrl+C")
    builder.open(blank())
    builder.press("Forces")
    builder.row(builder.forces.panes[1].tree, "Red")
    builder.keys("Ctrl+V")
    assert builder.forces.panes[1].totals.text() == "1 formation  ·  3 units  ·  795 points"
    assert names(builder, "formations") == ["1st Medium Tank Company"]


def test_the_table_sorts_and_many_units_are_edited_at_once(builder):
    builder.tab(builder.forces.views, "Table")
    table = builder.forces.table
    for _ in range(2):
        builder.click(table.horizontalHeader().viewport(), QPoint(table.columnViewportPosition(3) + 20, 8))
    assert [table.model().index(row, 3).data() for row in range(3)] == ["285", "255", "255"]
    for row in 0, 2:
        builder.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center(), keys=CONTROL)
    builder.enter(builder.forces, "pieces", 2)
    units = builder.document.scenario.units.values()
    assert sorted((unit.data["equipment"], unit.data["pieces"]) for unit in units) == [
        ("m4_sherman", 2),
        ("m4_sherman", 5),
        ("m4a3_76", 2),
    ]
    assert builder.steps[-1] == "Edit 2 units"


def test_the_chart_shows_the_chain_of_command_and_selects(builder):
    builder.enlist(1, "Late war", "United States", "Task Force")
    builder.tab(builder.forces.views, "Chart")
    nodes = {node.ref: node for node in builder.forces.chart.chart.nodes}
    assert len(nodes) == 4 + 13
    assert [(nodes["formations", id].face.symbol, nodes["formations", id].face.echelon) for id in ("f1", "f4")] == [
        ("armour", "I"),
        ("mechanised", "I"),
    ]
    assert nodes["formations", "f2"].face.echelon == "II"
    assert not any(
        one.box.intersects(other.box) for one in nodes.values() for other in nodes.values() if one is not other
    )
    builder.click(builder.forces.chart, nodes["units", "u2"].box.center().toPoint())
    assert builder.forces.selection == [("units", "u2")]


def test_equipment_is_borrowed_edited_and_compared(builder):
    def compare(dialog):
        builder.choose(dialog.boxes[1], "M4 Sherman (75")
        assert "front 17, side 15" in words_in(dialog)
        curves = {caption: chances[1] for caption, _, _, chances in dialog.chart.curves}
        assert curves["M4 Sherman (75 mm), at the side"] == pytest.approx(1 - (1 - 0.71 * 0.4) * (1 - 0.5 * 2 / 120))
        assert not dialog.chart.grab().isNull()
        builder.keys("Esc")

    def edit(dialog):
        builder.enter(dialog, "speed", 3)
        builder.choose(dialog.library, "Tiger I")
        builder.expect(compare)
        builder.press("Compare", dialog)
        builder.press("Close", dialog)

    builder.expect(edit)
    builder.press("Equipment")
    equipment = builder.document.scenario.lists["equipment"]
    assert (equipment["m4_sherman"].data["speed"], "tiger_i" in equipment) == (3, True)


def test_a_formation_saved_as_a_template_is_on_offer_at_once(builder):
    builder.answer("Save", name="My Tanks")
    builder.menu("Edit", "Save as a template")
    assert builder.forces.templates.nations.currentData() == OWN_NATION
    builder.row(builder.forces.templates.tree, "My Tanks", double=True)
    assert names(builder, "formations")[-1] == "1st My Tanks"


@rule("ED-24")
def test_random_forces_are_raised_to_a_budget(builder):
    builder.answer("Raise them", budget0=0, budget1=2000)
    builder.press("Random forces")
    scenario = builder.document.scenario
    values = [sum(map(builder.document.staff.value, scenario.units_of_side(side))) for side in scenario.sides]
    assert values == pytest.approx([795, 2000], rel=0.1)


@rule("ED-02")
def test_any_map_combines_with_any_order_of_battle(studio, tmp_path):
    studio.open(first := battle(1))
    for entry, name in ("Save the map alone", "a.map.json"), ("Save the order of battle alone", "a.oob.json"):
        studio.name_file(tmp_path / name)
        studio.menu("File", entry)
    files.save(second := battle(2, (16, 22), 6), tmp_path / "b.scenario.json")
    studio.open(blank())
    for map_file, forces_file, board, units in (
        ("a.map.json", "b.scenario.json", first.board, 6),
        ("b.scenario.json", "a.oob.json", second.board, 12),
    ):
        studio.name_file(tmp_path / map_file)
        studio.menu("File", "Use another map")
        studio.name_file(tmp_path / forces_file)
        if studio.document.scenario.units:
            studio.answer("Replace")
        studio.menu("File", "Use another order of battle")
        assert (saved(studio.board), len(studio.document.scenario.units)) == (saved(board), units)
        assert studio.document.scenario.on_map() == []
