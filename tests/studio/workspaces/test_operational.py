"""Designing and playing an operational battle in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QListWidget, QPushButton, QTabWidget, QWidget

from engine.formats import files
from engine.formats.autosaves import autosaves
from engine.model.records import Label
from engine.play.events import Event
from engine.rules.registry import ruleset_named
from studio.widgets.forms.sheet import SheetEditor
from studio.widgets.line_chart import LineChart
from studio.workspaces.play.correspondence import profiles
from tests.support.arena import of_kind
from tests.support.driver import CONTROL, SHIFT, words_in
from tests.support.sector import DE, GUNS, RING, TARGET, TRUCK, UK, US, Sector, at, steps, unit, where

rule = pytest.mark.rule


def contact():
    """Two regiments and two batteries against one regiment."""
    sector = Sector().always("D1R")
    units = [sector.add(US, place) for place in RING[:2]]
    units += [sector.add(US, 10, **GUNS, guns={"attack": shifts}) for shifts in (1, 3)]
    return sector, *units, sector.add(DE, 13)


def sit_down(studio, sector):
    sector.start()
    studio.playtest(sector.scenario, "allies")
    studio.wait(lambda: studio.play.seating.human_to_act)
    return studio.play


def match(studio, sector, **options):
    sector.start()
    studio.open(sector.scenario)
    studio.answer("Start", **options)
    studio.keys("Ctrl+F5")
    studio.choose(studio.play.pace, "Instant")
    return studio.play


def take_seat(studio, side):
    studio.press(f"I play {side}")
    studio.document.camera.fit()


def type_in_cell(studio, sheet, row, column, text):
    grid = sheet.grid
    grid.scrollToItem(grid.item(row, column))
    studio.click(grid.viewport(), grid.visualItemRect(grid.item(row, column)).center())
    QTest.keyClick(grid, text[0])
    QTest.keyClicks(editor := QApplication.focusWidget(), text[1:])
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()


def shown_sheet(within):
    return next(one for one in within.findChildren(SheetEditor) if one.isVisible())


def test_a_small_scenario_is_built_and_a_combat_is_fought_by_mouse(studio):
    studio.answer("Create", ruleset="Operational", columns=14, rows=10)
    studio.keys("Ctrl+N")
    studio.document.camera.fit()
    studio.tile("bocage"), studio.drag((8, 4))
    studio.press("Forces")
    (
        studio.enlist(0, "1943", "United States", "Airborne Division"),
        studio.enlist(1, "1943", "Germany", "Static Division"),
    )
    studio.press("Deploy")
    studio.row(studio.deploy.tree, "Airborne Division"), studio.drag((7, 2), (7, 5))
    studio.row(studio.deploy.tree, "Static Division"), studio.drag((8, 4), (12, 4))
    assert "United States has no supply source." in [problem.message for problem in studio.problems()]
    studio.choose(studio.deploy.overlay, "Supply"), studio.press("Markers"), studio.drag((4, 4)), studio.drag((11, 5))
    studio.row(studio.deploy.tree, "Airborne Division")
    studio.wait(lambda: (shown := studio.deploy.overlays.shading()) and shown.areas[0].cells[4 * 14 + 5])
    studio.press("Objectives"), studio.drag((8, 4))
    assert not [problem for problem in studio.problems() if problem.severity == "error"]

    studio.press("Play"), studio.choose(studio.play.pace, "Instant")
    studio.choose(studio.play.panel.seats.boxes["allies"], "You"), studio.keys("F5")
    play = studio.play
    panel = play.combat
    studio.wait(lambda: play.seating.human_to_act)
    studio.drag((7, 3)), studio.drag((8, 4)), studio.drag((7, 4))
    assert (len(panel.engagement.chosen), "Tactical\n+4" in words_in(panel)) == (2, True)
    odds, results = panel.odds.text(), panel.engagement.results
    studio.press("Attack", panel)
    (combat,) = of_kind(play.history.game.events, "combat")
    assert (f"{combat['column']}:1", combat["table"]) == (odds, "bocage")
    assert combat["results"] == [results[combat["rolls"][0] - 1]]
    assert f"{odds} on the bocage table" in words_in(studio.play.log)


def test_results_tables_terrain_and_schedules_are_edited_as_sheets(studio):
    studio.open(Sector().scenario)

    def edit(dialog):
        studio.row(dialog.findChild(QListWidget), "Results tables")
        type_in_cell(studio, shown_sheet(dialog), 0, 1, "D2R")
        studio.row(dialog.findChild(QListWidget), "Terrain")
        type_in_cell(studio, shown_sheet(dialog), 0, 0, "x"), type_in_cell(studio, shown_sheet(dialog), 0, 2, "lots")
        assert "“lots” is not a whole number from 0 to 99" in words_in(dialog)
        studio.press("OK", dialog)

    studio.expect(edit), studio.menu("Scenario", "Rule settings")
    settings = studio.document.scenario.settings
    assert settings["tables"]["clear"]["cells"][0][:2] == ["A2", "D2R"]
    assert (settings["terrain"]["open"]["tracked"], settings["terrain"]["open"]["wheeled"]) == (None, 3)
    studio.press("Forces"), studio.row(studio.forces.panes[1].tree, "Germany")
    sheet = shown_sheet(studio.forces)
    studio.press("Add a turn", sheet), studio.press("Add a turn", sheet)
    QApplication.clipboard().setText("75\t2\n50\t3")
    (
        studio.click(sheet.grid.viewport(), sheet.grid.visualItemRect(sheet.grid.item(1, 0)).center()),
        studio.keys("Ctrl+V"),
    )
    rows = studio.document.scenario.countries[DE].data["schedule"]
    assert [(row["supply"], row["infantry"]) for row in rows] == [(100, 1), (75, 2), (50, 3)]
    studio.keys("Ctrl+Z")
    assert sheet.grid.item(1, 0).text() == "100"


@rule("OPR-101", "OPR-100")
def test_an_attack_is_assembled_piece_by_piece_or_all_at_once(studio):
    sector, first, second, light, heavy, enemy = contact()
    sector.add(US, 11)
    play = sit_down(studio, sector)
    panel = studio.play.combat
    studio.drag(RING[0]), studio.drag(TARGET)
    assert (panel.engagement.chosen, panel.odds.text()) == ({first}, "2:1")
    studio.press("Artillery", panel), studio.press("Leader (1)", panel)
    assert (panel.engagement.chosen, panel.odds.text()) == ({first, heavy, "+leader"}, "6:1")
    assert "Tactical\n+2\nArtillery\n+3\nLeader\n+1" in words_in(panel)
    studio.press("Reset", panel)
    assert not panel.attack.isEnabled()
    for _ in range(2):
        studio.click(next(one for one in panel.findChildren(QWidget) if "next unit" in one.toolTip()))
    assert studio.play.order_tool.pointed_out == RING[1]
    studio.press("Cancel", panel)
    assert not panel.isVisible()
    studio.drag(TARGET), studio.press("Maximum", panel)
    assert panel.engagement.chosen == {first, second, light, heavy, "+leader"}
    studio.press("Attack", panel)
    assert (unit(play.history.game, enemy).steps, of_kind(play.history.game.events, "move")) == (2, [])
    assert f"{enemy}\nLoses 1 step" in words_in(studio.play.log)


@rule("OPR-99", "OPR-06", "OPR-98")
def test_the_advisor_brings_units_up_and_clears_after_the_combat(studio):
    sector = Sector().always("D1")
    id, enemy = sector.add(US, 9), sector.add(DE, 13)
    play = sit_down(studio, sector)
    order_tool = studio.play.order_tool
    studio.drag(at(9)), studio.drag(at(10))
    assert studio.window.commands["take_back"].text() == "Undo: move"
    studio.keys("Ctrl+Z", "O"), studio.drag(TARGET)
    assert f"Good: 3:1, with {id}." in words_in(studio.play.staff)
    studio.press("Bring them up"), studio.press("Attack", studio.play.combat)
    assert (where(play.history.game, id) in RING, unit(play.history.game, enemy).steps, order_tool.advice) == (
        True,
        2,
        None,
    )


@rule("OPR-103", "OPR-06", "OPR-48")
def test_the_staff_panel_finds_units_switches_country_and_places_assets(studio):
    sector = Sector()
    stack = [sector.add(US, 5, steps=count) for count in (3, 3, 2)]
    scout, briton = sector.add(US, 8, abilities=["recon"]), sector.add(UK, 9)
    play = sit_down(studio, sector)
    studio.drag(at(5)), studio.click(play.unit_panel.findChild(QCheckBox, stack[0])), studio.drag(at(6))
    assert [where(play.history.game, id).row for id in stack] == [6, 5, 6]
    studio.drag(at(5), keys=SHIFT), studio.keys("A"), studio.drag(at(3))
    assert [where(play.history.game, id).row for id in stack] == [3, 3, 3]
    studio.choose(play.staff.searches, "Can take infantry steps (1 left): 1")
    assert play.order_tool.unit == stack[2]
    studio.keys("]")
    assert play.order_tool.unit == scout
    studio.choose(play.staff.searches, "Combat: recon: 1"), studio.press("Skip it")
    assert play.staff.searches.itemText(0) == "Not yet moved: 0"
    studio.choose(play.staff.countries, "Britain"), studio.choose(play.staff.searches, "Not yet moved: 1")
    assert play.order_tool.unit == briton
    studio.document.camera.fit()
    studio.press("Partisans (1)"), studio.drag(at(15))
    assert [(site.kind, site.at) for site in play.scene.sites if site.owner == UK] == [("Partisans", at(15))]
    studio.click(next(one for one in play.staff.findChildren(QWidget) if "Take it back" in one.toolTip()))
    assert play.seating.view.assets(UK)[0].left == 1


@rule("OPR-108", "OPR-107", "OPR-104", "OPR-06")
def test_every_switch_changes_the_map_and_changes_it_back(studio):
    sector, *_ = contact()
    (
        sector.mark("strongpoint", (7, 14)),
        sector.mark("minefield", (2, 14)),
        sector.objective(15),
        sector.add(US, (7, 10), **TRUCK, truck={}),
    )
    sector.paint("town", (2, 9), (1, 12))
    sector.board.labels |= {
        style: Label(id=style, name=style, at=at(place), style=style)
        for style, place in (("town", (2, 9)), ("village", (1, 12)))
    }
    sit_down(studio, sector)
    (
        studio.wheel(at(12), 3, CONTROL),
        studio.drag((7, 10)),
        studio.drag((7, 9)),
        studio.drag(at(10)),
        studio.hover((8, 8)),
    )
    studio.menu("View", "Units"), studio.menu("View", "Units")
    plain = studio.picture()
    for key in "LUYGM":
        studio.keys(key)
        assert studio.picture() != plain, key
        studio.keys(key)
    for entry in (
        "Strongpoints",
        "Units",
        "Objective flags",
        "Shade units",
        "Outline the",
        "Place names",
        "Names of villages",
        "Hex grid",
    ):
        studio.menu("View", entry)
        assert studio.picture() != plain, entry
        studio.menu("View", entry)
        assert studio.picture() == plain, entry
    for entry in "Units on the overview", "Front line on the overview":
        before = studio.play.minimap.grab().toImage()
        studio.menu("View", entry)
        assert studio.play.minimap.grab().toImage() != before, entry


@rule("OPR-108")
def test_penalties_show_only_where_a_hidden_enemy_would(studio):
    sector = Sector()
    sector.side("axis", hidden=True), sector.add(US, 12)
    sit_down(studio, sector), studio.keys("Y")
    assert max(place.row for place in studio.play.scene.shadings["penalties"].figures) == 15


@rule("OPR-06")
def test_the_start_page_sorts_and_briefs_the_examples_and_offers_the_tutorial(studio):
    page = studio.window.start_page
    studio.row(page.examples, "Crossing the Aller")
    studio.click(
        page.folders,
        page.folders.tabRect([page.folders.tabText(one) for one in range(4)].index("Operational")).center(),
    )
    assert "game to learn on" in page.briefing.text()
    assert page.examples.item(1).isHidden()
    studio.press("Edit", page)
    assert (studio.document.scenario.ruleset, studio.workspace) == ("operational", studio.map)
    studio.press("HEXFRONT"), studio.answer("Start"), studio.press("Play", page)
    assert "Over to Allies" in words_in(studio.play)
    studio.press("HEXFRONT"), studio.press("Continue the last match", page)
    assert studio.play.seating.sitting.kind == "match"
    studio.press("HEXFRONT"), studio.press("Learn to play", page)
    studio.wait(lambda: "In the combat panel press Maximum" in words_in(studio.play.panel))


@rule("OPR-04", "OPR-07", "OPR-110", "OPR-97")
def test_a_solo_match_announces_each_turn_and_replays_the_opponents(studio):
    sector = Sector().always("D1")
    id = sector.add(US, 12, **steps(4, defence=2))
    sector.add(DE, 14, **steps(3, 20)), sector.add(US, 0)

    def set_up(dialog):
        studio.enter(dialog.findChild(QWidget, "side_axis"), "handicap", "Double plus")
        (
            studio.enter(dialog, "unknown_units", True),
            studio.enter(dialog, "advisor", False),
            studio.press("Start", dialog),
        )

    studio.open(sector.scenario), studio.press("Play"), studio.type_in(studio.play.panel.seed, 1)
    studio.expect(set_up), studio.keys("Ctrl+F5")
    play = studio.play
    studio.choose(studio.play.pace, "Instant"), take_seat(studio, "Allies")
    assert (play.history.game.scenario.sides["axis"].data["handicap"], studio.play.staff.advisor.isVisible()) == (
        "double_plus",
        False,
    )
    studio.press("End the turn")
    assert "Over to Axis" in words_in(studio.play)
    studio.press("Go on"), studio.wait(lambda: play.seating.awaited == "allies"), take_seat(studio, "Allies")
    assert unit(play.history.game, id).steps < 4
    studio.choose(studio.play.pace, "Slow"), studio.keys("B", "P")
    orders_shown = [move for move in play.history.shown.moves if not move.is_plan]
    assert (len(orders_shown) <= 2, unit(play.history.shown, id).steps) == (True, 4)
    studio.keys(",")
    studio.wait(lambda: of_kind(play.history.shown.events, "combat"))
    assert (play.playback.paused, "on the clear table" in words_in(studio.play.log)) == (True, True)
    studio.keys("B", "P")
    assert not of_kind(play.history.shown.events, "combat")

    def read(dialog):
        studio.tab(dialog.findChild(QTabWidget), "The whole map")
        assert dialog.findChild(LineChart).isVisible()
        studio.press("Close", dialog)

    studio.expect(read), studio.keys("R")


@rule("OPR-07", "OPR-110")
@pytest.mark.parametrize("on", [True, False])
def test_hot_seat_saves_after_each_turn_and_replays_only_if_asked(studio, on):
    sector, *_ = contact()
    play = match(studio, sector, seat_axis="Human", autosave=on, replay=on)
    take_seat(studio, "Allies"), studio.drag(at(10)), studio.drag(at(9)), studio.press("End the turn")
    studio.choose(studio.play.pace, "Slow"), studio.play.saver.flush()
    assert [len(files.load(autosave.path).moves) for autosave in autosaves()] == ([2] if on else [])
    studio.press("I play Axis")
    assert (play.playback.replaying, studio.window.commands["replay_turn"].isEnabled()) == (on, on)


@rule("OPR-08", "OPR-09")
def test_a_bid_is_sent_by_file_and_the_opponent_chooses_his_side(studio, tmp_path):
    sector, *_ = contact()

    def bid(dialog):
        studio.enter(dialog, "kind", "A match, by sending"), studio.enter(dialog, "bid", True)
        studio.enter(dialog.findChild(QWidget, "side_axis"), "points", 150), studio.press("Start", dialog)

    def name_players(dialog):
        studio.enter(dialog, "stem", "Club night " + "x" * 50)
        for place, name in enumerate(("Proposer", "Opponent")):
            studio.enter(dialog.findChild(QWidget, f"player_{place}"), "name", name)
        studio.press("Next", dialog)

    studio.open(sector.scenario), studio.expect(bid), studio.expect(name_players), studio.name_file(tmp_path)
    studio.keys("Ctrl+F5")
    (offer,), stem = tmp_path.glob("*bid.game.json"), "Club night " + "x" * 34
    assert (offer.name.replace("-", " ").startswith(stem), set(profiles())) == (True, {"Proposer", "Opponent"})
    studio.name_file(offer), studio.answer("He plays here"), studio.menu("Game", "Open a saved game")
    play = studio.play
    handover = play.handover
    assert "150" in words_in(handover)
    studio.press("I take Allies"), studio.type_in(handover.password, "secret"), take_seat(studio, "Allies")
    assert {seat: one.name for seat, one in play.seating.sitting.people.items()} == {
        "allies": "Opponent",
        "axis": "Proposer",
    }
    assert [player for _, player in play.panel.seats.players.facts] == ["You", "Proposer"]
    studio.press("End the turn")
    (sent,) = tmp_path.glob("*turn*1*Axis.game.json")
    assert "Send this file to Proposer" in words_in(handover)
    assert not files.load(sent).sitting.admits("allies", "guess")
    studio.press("Go back to my turn instead")
    assert (sent.exists(), play.seating.human_to_act) == (False, "allies")


def test_carpet_bombing_is_depicted_as_an_air_strike():
    bombing = Event("carpet", 1, {"at": [4, 9], "flight": [4, 3], "rolls": [6], "hits_on": 5, "kills": 1})
    depiction = ruleset_named("operational").depict(bombing)
    assert (depiction.style, depiction.origin, depiction.at, depiction.kills) == ("air_strike", (4, 3), (4, 9), 1)


@pytest.mark.fault("W10")
def test_an_action_goes_to_every_unit_that_is_ticked(studio):
    sector = Sector(supplied=False)
    sector.across("sea", *range(12)), sector.across("beach", 12), sector.own("allies", range(12), "sea_lane")
    selected, ticked, left = (sector.add(US, 12, mode="amphibious") for _ in range(3))
    play = sit_down(studio, sector)
    studio.play.order_tool.select(selected)
    studio.click(studio.play.unit_panel.findChild(QCheckBox, ticked))
    buttons = studio.play.unit_panel.findChildren(QPushButton)
    studio.click(next(one for one in buttons if one.isVisible() and one.text().startswith("Land")))
    assert [unit(play.history.game, id).mode for id in (selected, ticked, left)] == ["land", "land", "amphibious"]


def test_units_go_by_sea_at_a_click_on_the_other_port_or_on_a_button(studio):
    sector = Sector()
    sector.across("sea", *range(3, 10))
    sector.allot(US, ships=2)
    for row in 2, 10:
        sector.mark("supply_source", row, kind="port")
    first, second = sector.add(US, 2), sector.add(US, (5, 2))
    sector.mark("supply_source", (5, 2), kind="port")
    play = sit_down(studio, sector)
    studio.document.camera.fit()
    studio.drag(at(2)), studio.drag(at(10))
    studio.wait(lambda: play.seating.human_to_act)
    studio.keys("Esc"), studio.drag((5, 2)), studio.press("Go by sea to m3, at 0511", play)
    assert [where(studio.game, id) for id in (first, second)] == [at(10), at(10)]
