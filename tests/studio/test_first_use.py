"""What a stranger meets."""

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QListWidget

import engine
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.play.design.fixes import fix_for
from engine.rules.registry import ruleset_named
from studio.render.counters import counter_image
from studio.shell.manual import Manual
from tests.support.access import clipped_or_raw, inaccessible
from tests.support.makers import blank, having
from tests.support.tutorial import follow

EXAMPLES = "orfeld", "maren-war", "aller-crossing", "ister-line"


def test_the_tutorial_can_be_followed(studio, tmp_path):
    follow(studio, tmp_path, is_patient=False)
    assert (tmp_path / "The Bridge at Aue.hexpack").exists()


@pytest.mark.parametrize("ruleset", ["tactical", "skirmish", "operational", "theater"])
def test_two_templates_and_the_remedies_in_turn_make_a_playable_scenario(studio, ruleset):
    rules = ruleset_named(ruleset)
    studio.open(blank())
    studio.press("Forces")
    studio.press("Map")
    studio.tile("woods")
    studio.drag((1, 1))
    studio.open(scenario := rules.new_scenario(random_board(Grid(20, 14), Landscape(seed=3))))
    studio.press("Forces")
    templates, first = studio.forces.templates, next(iter(scenario.countries.values()))
    assert studio.forces.selection == [("countries", first.id)]
    assert first.nation in ("", templates.nations.currentData())
    for pane in studio.forces.panes[:2]:
        studio.row(pane.tree, pane.tree.topLevelItem(0).text(0))
        templates.tree.setCurrentItem(templates.tree.topLevelItem(0).child(0))
        studio.click(templates.add)
    listed = studio.forces.findChild(type(studio.map.notices)).problems
    for _ in range(12):
        if mendable := [place for place, one in enumerate(studio.problems()) if fix_for(one, rules)]:
            listed.scrollToItem(item := listed.topLevelItem(mendable[0]))
            studio.click(listed.viewport(), listed.visualRect(listed.indexFromItem(item, 2)).center())
    assert [str(one) for one in studio.problems() if "at war with no units" not in one.message] == []
    assert engine.auto_play(scenario, ai=("weak", "weak")).turns


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_panel_fits_its_words_and_every_control_is_named_and_takes_the_keyboard(studio, example):
    found, scenario = set(), engine.load(f"example:{example}")

    def look(window=studio.window):
        studio.wait(lambda: True)
        found.update(inaccessible(window), clipped_or_raw(window))

    def each_page(dialog):
        pages = dialog.findChild(QListWidget)
        for place in range(pages.count() if pages else 1):
            pages and pages.setCurrentRow(place)
            look(dialog)
        dialog.reject()

    look()
    studio.open(scenario)
    kinds = {one.kind: id for id, one in scenario.markers.items()}
    refs = [
        (table, id)
        for table in ("countries", "formations", "units", "objectives")
        for id in list(scenario.table(table))[:1]
    ]
    for name in studio.window.tabs:
        studio.window.go_to(name)
        look()
        for ref in (
            [*refs, *(("markers", id) for id in kinds.values())] if name == "deploy" else refs[:3] * (name == "forces")
        ):
            studio.deploy.selection.set([ref]) if name == "deploy" else studio.forces.select([ref])
            look()
    for place in range(studio.publish.tabs.count()):
        studio.publish.tabs.setCurrentIndex(place)
        look()
    for command in (
        "details",
        "environment",
        "settings",
        "seats",
        "report",
        "new",
        "tune",
        "real_history",
        "key_bindings",
        "find_command",
    ):
        studio.expect(each_page)
        studio.window.commands.run(command)
    studio.playtest(scenario, next(iter(scenario.seats)))
    studio.wait(lambda: studio.play.seating.view)
    for counter in studio.play.seating.view.counters()[::4]:
        studio.play.navigator.go_to(counter)
        look()
    assert not found, "\n".join(sorted(found))


def test_a_map_is_painted_with_the_keyboard_alone(painter):
    painter.tile("woods")
    painter.hover((2, 2))
    painter.canvas.setFocus()
    painter.keys("Alt+Right", "Alt+Return", "Alt+Down", "Alt+Down", "Alt+Shift+Return", "Alt+Down", "Alt+Shift+Return")
    assert (having(painter.board, "woods"), len(painter.steps)) == ({(3, 2), (3, 4), (3, 5)}, 2)


def test_two_sides_of_one_colour_can_still_be_told_apart(studio):
    scenario = engine.load("example:orfeld")
    scenario.sides = {id: side.but(colour="#88aa66") for id, side in scenario.sides.items()}
    studio.open(scenario)
    pieces = studio.document.pieces
    tops = {stack[0].side: stack[0] for stack in pieces.stacks.values()}
    corners = [
        counter_image(one.face, "#88aa66", pieces.side_colours.band_of(one), 1).pixelColor(9, 9)
        for one in tops.values()
    ]
    assert abs(corners[0].lightness() - corners[1].lightness()) > 80


def test_help_opens_the_manual_at_the_workspace_and_lists_the_shortcuts_as_they_are_set(painter):
    painter.press("Deploy")
    painter.keys("F1")
    manual = painter.window.findChild(Manual)
    assert manual.text.toPlainText().strip().startswith("Deploy")
    manual.text.anchorClicked.emit(QUrl("rules/skirmish.md#designing-a-scenario"))
    assert (manual.contents.currentItem().text(), manual.text.verticalScrollBar().value() > 0) == (
        "Skirmish rules",
        True,
    )
    painter.type_in(manual.search, "swallowtail")
    assert [item.text() for item in manual._items if not item.isHidden()] == ["The studio"]
    painter.window.commands.rebind("save", "Ctrl+K")
    painter.menu("Help", "List of shortcuts")
    assert "Save\nCtrl+K" in manual.text.toPlainText()
