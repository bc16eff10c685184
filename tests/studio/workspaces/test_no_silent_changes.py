"""An edit does just what it seems to, or says first what else it would do."""

import pytest
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox

import engine
from engine.formats import files
from engine.model.records import Zone
from studio.shell.faults import Faults
from tests.support.driver import CONTROL, words_in
from tests.support.makers import battle, blank, saved

fault = pytest.mark.fault


def two_units_selected(studio):
    scenario = battle()
    first, second = list(scenario.units.values())[:2]
    scenario.units[first.id] = first.but(name="Able").with_data(pieces=3, hold_fire=True, ammunition=1)
    scenario.units[second.id] = second.but(name="Baker").with_data(pieces=5, hold_fire=False, ammunition=2)
    studio.open(scenario), studio.press("Forces")
    tree = studio.forces.panes[0].tree
    tree.expandAll(), studio.row(tree, "Able"), studio.row(tree, "Baker", CONTROL)
    return lambda field: [scenario.units[unit.id].data[field] for unit in (first, second)]


@fault("W6")
def test_a_value_that_is_entered_for_several_units_goes_to_all_even_if_the_first_had_it(studio):
    values = two_units_selected(studio)
    studio.enter(studio.forces, "pieces", 3)
    assert (values("pieces"), values("ammunition"), values("hold_fire")) == ([3, 3], [1, 2], [True, False])
    studio.press("Hold fire", studio.forces)
    assert (values("hold_fire"), len(studio.steps)) == ([True, True], 2)


def test_a_field_in_which_units_differ_says_so_and_passing_through_it_changes_nothing(studio):
    two_units_selected(studio)
    boxes = [box for box in studio.forces.findChildren(QAbstractSpinBox) if box.isVisible()]
    (box,) = [box for box in boxes if box.accessibleName() == "Pieces"]
    assert (box.text(), box.lineEdit().placeholderText()) == ("", "Mixed")
    assert any(one.isTristate() for one in studio.forces.findChildren(QCheckBox))
    studio.click(box), studio.keys("Return", "Tab")
    assert studio.steps == []


@fault("W7")
def test_a_map_of_another_shape_is_used_only_after_saying_all_that_it_moves_or_drops(studio, tmp_path):
    files.save(blank(12, 16, ("flat", "even")).board, tmp_path / "small.map.json")
    scenario = battle(ruleset="theater")
    scenario.board.zones["z"] = Zone(id="z", hexes=[(1, 1), (19, 1)])
    before, outside = saved(scenario), [unit.id for unit in scenario.on_map() if unit.at.col >= 12]
    studio.open(scenario)

    def read(box):
        for phrase in "1 unit will be taken off", "1 zone will be cut", "painted layer", "other ground":
            assert phrase in words_in(box)
        assert "laid out differently" in words_in(box)
        box.reject()

    studio.name_file(tmp_path / "small.map.json"), studio.expect(read), studio.menu("File", "Use another map")
    assert saved(scenario) == before
    studio.name_file(tmp_path / "small.map.json"), studio.answer("Change the map")
    studio.menu("File", "Use another map")
    assert ({scenario.units[id].at for id in outside}, scenario.board.zones["z"].hexes) == ({None}, ((1, 1),))
    assert any(layer.codes.any() for layer in scenario.painted.values())
    studio.keys("Ctrl+Z")
    assert saved(scenario) == before


def test_moving_placed_units_to_another_country_says_that_they_leave_the_map(studio):
    studio.open(scenario := battle()), studio.press("Forces")
    blue, red = (studio.forces.panes[side].tree for side in (0, 1))
    formation = scenario.formations_of_side("blue")[0]
    studio.answer("Cancel", saying="will be taken off the map")
    studio.carry_onto(blue, formation.title, red, red.topLevelItem(0).text(0))
    assert studio.steps == []


@fault("W9")
def test_a_unit_has_just_the_pieces_of_its_template(painter):
    painter.press("Forces")
    for _ in range(5):
        painter.enlist(0, "Late war", "United States", "Medium Tank Company")
    made = {(unit.name.split(" ", 1)[1], unit.data["pieces"]) for unit in painter.document.scenario.units.values()}
    assert len(made) == len({name for name, _ in made})
    assert {unit.data["ammunition"] for unit in painter.document.scenario.units.values()} == {0}


@fault("W11")
@pytest.mark.parametrize(("rules", "scale"), [("Operational", "4 km"), ("Theater", "25 km")])
def test_changing_the_rules_keeps_who_is_fighting_and_offers_their_scale(studio, rules, scale):
    def players():
        return [
            (
                scenario.sides[scenario.side_of(seat)].name,
                seat.name,
                [scenario.countries[id].name for id in seat.countries],
            )
            for seat in scenario.seats.values()
        ]

    studio.open(scenario := engine.load("example:forest-road"))
    before = players()
    studio.answer("OK", ruleset=rules), studio.answer(f"Change, to {scale} a hex", saying="250 m across")
    studio.menu("Scenario", "Change the rules")
    assert (players(), scenario.board.survey.hex_metres) == (before, 1000 * int(scale.split()[0]))


@fault("L13")
def test_a_lack_of_memory_in_the_window_gives_a_message_and_no_log(painter):
    painter.answer("OK", saying="not enough memory")
    Faults(painter.window, painter.document).notice(MemoryError, MemoryError(), None)
    painter.wait(lambda: not painter._expected)
