"""Giving orders and reading the game, in the window."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.formats import files
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.play.verification import divergence
from engine.rules.tactical.schema.orders import Fire
from studio.render.counters import Band, counter_image
from tests.support.arena import Arena, kit, of_kind, state, weapon, where
from tests.support.driver import LEFT, PLAIN, RIGHT, words_in
from tests.support.makers import battle, blank, saved

rule = pytest.mark.rule


def field(**environment):
    """Blue always acts first, and the computer's Red stands still."""
    arena = Arena(rows=12, **environment)
    arena.formation("blue", "blue", control=10), arena.formation("red", "red", control=1)
    return arena


def as_blue(studio, arena=None):
    if arena is None:
        arena = field(lighting="night")
        arena.add("blue", 2, kit(weapon(soft=1)), pieces=3)
        arena.add("red", 4, pieces=20), arena.add("red", 11, pieces=2)
    if not arena.scenario.units_of_side("red"):
        arena.add("red", 11, col=0)
    return studio.playtest(arena.scenario, "blue")


def pointing(studio, at):
    studio.hover(at)
    return studio.canvas.tool.caption(studio.canvas.pointer)


def colour(studio, at, dx=0, dy=0):
    x, y = plane.centre(studio.board.grid, Hex(*at))
    return studio.picture().pixelColor(studio.point((float(x + dx), float(y + dy))))


def pick(studio, at, words):
    """Choose from the menu of all that the unit could do at a hex."""
    studio.drag(at, button=RIGHT)
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(
        menu, LEFT, PLAIN, menu.actionGeometry(next(one for one in menu.actions() if words in one.text())).center()
    )


@rule("TAC-100")
def test_an_order_is_previewed_and_given_only_by_a_click_on_its_hex(studio):
    game = as_blue(studio)
    studio.drag((2, 2))
    bare = colour(studio, (2, 1), dy=20)
    assert pointing(studio, (2, 0)).startswith("Move 2 hexes for 6 of 12 points")
    assert colour(studio, (2, 1), dy=20) != bare
    assert pointing(studio, (2, 3)).startswith("Move 1 hex for 3 of 12 points")
    assert (colour(studio, (2, 1), dy=20), where(game, "u0")) == (bare, (2, 2))
    studio.drag((2, 3))
    assert where(game, "u0") == (2, 3)
    assert "chance of a kill" in pointing(studio, (2, 4))
    assert not of_kind(game.events, "fire")
    studio.drag((2, 4))
    assert len(of_kind(game.events, "fire")) == 1
    assert "5 of 12 points left" in words_in(studio.play)


def test_a_whole_game_is_played_by_mouse_to_its_result(studio):
    arena = field()
    arena.scenario.about = arena.scenario.about.but(turns=3)
    arena.formation("red", "red", control=1, stance="defend")
    tanks = arena.add("blue", 1, kit(weapon(soft=10, hit=90), armour=(20, 20)), pieces=5)
    arena.add("red", 6, kit(weapon(soft=1, reach=6), value=30), pieces=2), arena.add("red", 11, col=5)
    arena.objective(8, owner="red")
    game = as_blue(studio, arena)
    for turn in 1, 2, 3:
        studio.wait(
            lambda turn=turn: f"Turn {turn}" in studio.play.panel.turn.text() and studio.play.seating.human_to_act
        )
        studio.drag((0, 11), button=RIGHT), studio.press("Next unit")
        while state(game, "u1") and state(game, tanks)["points"]:
            studio.drag((2, 6))
        if state(game, tanks)["points"] and where(game, tanks) != (2, 8):
            studio.drag((2, 8))
        studio.press("End turn")
    studio.wait(studio.play.result.isVisible)
    lines = words_in(studio.play.result).split("\n")
    assert "Brilliant victory for Blue." in lines
    assert [lines[lines.index(source) + 1] for source in ("Kills", "Objectives", "Points in all")] == [
        "84",
        "100",
        "184",
    ]
    assert [curve.values for curve in studio.play.result.chart.curves] == [[84, 84, 184], [100, 100, 0]]
    assert {move.seat for move in game.moves} == {"blue", "red"}


def test_an_unseen_enemy_is_neither_drawn_nor_described_except_through_other_eyes(studio):
    as_blue(studio)
    for at, known in ((2, 4), "u1"), ((2, 11), "Hex 0312"):
        studio.drag(at)
        assert studio.play.unit_panel.name.text() == known
    assert pointing(studio, (2, 11)) == ""
    for viewing_seat, seen in ("The umpire", {2, 4, 11}), ("Red", {2, 4, 11}), ("Blue", {2, 4}):
        studio.choose(studio.play.panel.seats.viewpoint, viewing_seat)
        assert {at.row for at in studio.play.scene.pieces.stacks} == seen


@rule("TAC-101", "TAC-102")
def test_pointing_tells_what_the_unit_can_make_of_a_hex_and_who_is_there(studio):
    arena = field()
    arena.paint("woods", 1, col=3), arena.paint("town", 9)
    arena.add("blue", 2, kit(weapon(reach=3, soft=10, indirect=7), traits=["smoke_shells"]), pieces=2)
    (
        arena.add("red", 3, pieces=9),
        arena.add("red", 4, kit(armour=(3, 3))),
        arena.add("red", 5, kit(armour=(30, 30))),
        arena.add("red", 8),
    )
    as_blue(studio, arena)
    studio.drag((2, 2))
    assert [pointing(studio, (2, row)).split("\n")[0].split()[-1] for row in (3, 4, 5)] == [
        "(lethal)",
        "(effective)",
        "(weak)",
    ]
    assert "u1  ·  9 × e1  ·  Static" in pointing(studio, (2, 3))
    told = [pointing(studio, at).split("\n")[-1] for at in ((2, 3), (2, 8), (2, 7), (0, 10), (2, 11))]
    assert told == [
        "It can fire here directly.",
        "It can fire here only indirectly.",
        "It can fire only smoke here.",
        "It can see this hex, but not fire at it.",
        "It cannot see this hex.",
    ]


@rule("TAC-103", "TAC-26")
def test_one_undo_takes_back_an_order_to_a_whole_formation(studio):
    arena = field()
    units = [arena.add("blue", 1, col=col, pieces=2) for col in range(1, 5)]
    before = as_blue(studio, arena).position()
    studio.drag((2, 1))
    studio.choose(studio.play.unit_panel.scopes, "Its whole formation")
    studio.drag((2, 4))
    assert [studio.board.grid.distance(where(studio.game, unit), Hex(2, 4)) for unit in units] == [
        0,
        0,
        0,
        1,
    ]
    studio.keys("Ctrl+Z")
    assert studio.game.position() == before
    assert not studio.window.commands["take_back"].isEnabled()


@rule("TAC-104")
def test_a_counter_shows_its_formation_and_lamps_that_follow_the_game(studio):
    arena = field()
    arena.formation("second", "blue", control=6)
    arena.add("blue", 2), arena.add("second", 2, kit(weapon()), pieces=4)
    as_blue(studio, arena)

    def top():
        return studio.play.scene.pieces.stacks[where(studio.game, "u1")][-1]

    assert [(one.number, one.lamps) for one in studio.play.scene.pieces.stacks[2, 2]] == [
        ("1", (False, True, True)),
        ("2", (True, True, True)),
    ]
    assert (top().face.label, top().face.strength, top().facing) == ("e1", 4, 3)
    studio.drag((2, 2)), studio.drag((2, 3))
    studio.document.camera.zoom_to(1.5), studio.document.camera.look_at(*plane.centre(studio.board.grid, Hex(2, 4)))
    lit = colour(studio, (2, 3), 17, -12.5)
    studio.drag((2, 6))
    assert top().lamps == (False, True, False)
    assert lit.red() > 200 > colour(studio, (2, 6), 17, -12.5).red()
    assert (
        len({bytes(counter_image(top().face, "#7fa3c8", Band("#ffffff"), 2, number=number).bits()) for number in "12"})
        == 2
    )


@rule("TAC-105", "TAC-106")
def test_the_unit_panel_reports_and_orders_a_unit_and_lists_the_others_in_its_hex(studio):
    arena = field()
    arena.amend("blue", data={"supply": 2, "control": 10})
    arena.paint("woods", 5)
    arena.add("blue", 0, pieces=2), arena.add("blue", 5, kit(weapon(), traits=["concealable"]), pieces=2)
    riders = arena.add("blue", 0, kit(weapon(), speed=3), pieces=3, transport=kit(speed=20), transports=2)
    game, panel = as_blue(studio, arena), studio.play.unit_panel
    studio.drag((2, 0))
    for words in "Hold fire; can fire", "3 × e2", "2 × e3", "ammunition 20% (low)":
        assert words in words_in(panel)
    assert not panel.orders.buttons["Exit"].isEnabled()
    studio.press("Auto-fire", panel), studio.press("Mount", panel)
    studio.answer("Give the order", direction="NE")
    studio.press("Face", panel)
    assert [state(game, riders)[key] for key in ("hold_fire", "mounted", "facing")] == [False, True, 1]
    assert "Mounted" in words_in(panel)
    studio.press("u0", panel)
    assert panel.name.text() == "u0"
    studio.answer("Go ahead", saying="leave the map for good")
    studio.press("Flee", panel)
    studio.drag((2, 0)), studio.keys("[", "C")
    assert (state(game, "u0"), panel.name.text(), "Hidden" in words_in(panel)) == (None, "u1", True)
    assert (studio.document.camera.x, studio.document.camera.y) == plane.centre(studio.board.grid, Hex(2, 5))


@rule("TAC-107")
@pytest.mark.parametrize("advanced", [False, True])
def test_the_formation_panel_goes_on_to_the_next_formation(studio, advanced):
    arena = field()
    arena.rules(advanced_command=advanced)
    arena.formation("second", "blue", control=6)
    arena.add("blue", 2), arena.add("second", 4)
    game, panel = as_blue(studio, arena), studio.play.panel
    studio.drag((2, 2))
    assert (panel.formation_name.text(), "End turn" in panel.decisions.buttons) == ("blue", not advanced)
    studio.press("Next formation", panel)
    assert (panel.formation_name.text(), studio.play.order_tool.unit) == ("second", "u1")
    assert game.decision.formation == ("second" if advanced else None)


@rule("TAC-108", "TAC-109", "TAC-110")
def test_the_reports_list_formations_equipment_air_strikes_and_conditions(studio):
    arena = field(wind="strong", precipitation="light")
    arena.formation("late", "blue")
    arena.amend("late", arrival={"turn": 4, "entry": (2, 0)})
    arena.air("red", "light_jet", "some")
    arena.rules("air", lost_per_hex=100), arena.rules(simple_ammunition=True)
    arena.add("blue", 2, pieces=3), arena.add("late", 0, pieces=2), arena.add("red", 9, kit(value=7), pieces=5)
    arena.objective(5, owner="red")
    as_blue(studio, arena)

    def rows(item):
        return [
            [child.text(place) for place in range(child.columnCount())]
            for child in map(item.child, range(item.childCount()))
        ]

    def read(dialog):
        formations, equipment, air = (tree.invisibleRootItem() for tree in dialog.trees.values())
        assert [(row[0], row[1], row[2], row[6], row[7]) for row in rows(formations)] == [
            ("1  blue", "Taking orders", "On the map", "32.0", "30"),
            ("2  late", "None yet", "Due on turn 4", "28.0", "20"),
        ]
        assert rows(formations.child(0))[0][0] == "u0 (3 × e0)"
        assert [rows(equipment.child(side)) for side in (0, 1)] == [[["e0", "5", "5", "10"]], [["e1", "?", "?", "7"]]]
        assert rows(air)[1] == ["Red", "0 to 3", "Light jet", "None", "?"]
        studio.tab(dialog.tabs, "Conditions")
        conditions = dict(dialog.conditions.facts)
        assert conditions["Weather"] == "Daylight, light precipitation, firm ground, strong wind to the N"
        assert (conditions["Optional rules"], conditions["In the lead"]) == ("Simple ammunition", "Red")
        assert ("After 0 battles" in conditions["Campaign"], conditions["Version"][:8]) == (True, "Hexfront")
        studio.expect(lambda comparison: (comparison.sheets[1].facts.index(("Value", "7 points")), comparison.reject()))
        studio.press("Compare two types", dialog)
        studio.press("Close", dialog)

    studio.expect(read)
    studio.keys("R")


@rule("TAC-111")
def test_the_map_scrolls_by_a_hex_a_screen_or_from_its_edge_and_can_shade_low_ground_dark(studio):
    arena = Arena(rows=80)
    arena.level(2, 4, 5, 6), arena.add("blue", 5, col=0)
    as_blue(studio, arena)
    camera = studio.document.camera
    camera.zoom_to(1), camera.look_at(*plane.centre(studio.board.grid, Hex(2, 5)))
    studio.menu("View", "Shade what cannot be seen")
    before = [colour(studio, (3, row), 12, 12).lightness() for row in (5, 8)]
    studio.menu("View", "Shade low ground dark")
    assert [colour(studio, (3, row), 12, 12).lightness() < was for row, was in zip((5, 8), before, strict=True)] == [
        False,
        True,
    ]
    studio.canvas.setFocus()
    for keys, step in ("Down", plane.pitch(studio.board.grid)[1]), ("Shift+Down", studio.canvas.height()):
        before = camera.y
        studio.keys(keys)
        assert camera.y - before == pytest.approx(step)
    studio.menu("View", "Scroll at the map's edge")
    before = camera.y
    QTest.mouseMove(studio.window.windowHandle(), studio.canvas.mapTo(studio.window, QPoint(200, 4)))
    studio.wait(lambda: camera.y < before - 50)
    studio.menu("View", "Scroll at the map's edge")
    studio.click(studio.play.minimap)
    assert camera.y == pytest.approx(plane.extent(studio.board.grid)[1] / 2, rel=0.05)


@rule("TAC-112")
def test_temporary_views_show_silhouettes_bare_terrain_and_a_units_field_of_view(studio):
    arena = field()
    arena.paint("woods", 4)
    arena.add("blue", 2), arena.add("blue", 7)
    as_blue(studio, arena)
    studio.drag((2, 2))

    def looks():
        return [
            colour(studio, at, dx, dy).name() for at, dx, dy in (((2, 7), 0, -18), ((2, 7), -3, -8), ((2, 8), 12, 20))
        ]

    usual, found = looks(), {}
    for key in "STV":
        studio.keys(key)
        found[key] = looks()
        studio.canvas.setFocus(), studio.keys("Esc")
        assert looks() == usual
    assert usual[0] != found["T"][0]
    assert len({usual[1], found["S"][1], found["T"][1]}) == 3
    assert found["V"][2] != usual[2] == found["T"][2]


@rule("TAC-113", "TAC-114")
def test_kills_smoke_flags_and_tracers_are_drawn_and_each_switch_works(studio):
    arena = field(lighting="night")
    arena.rules("smoke", fire=0)
    arena.add("blue", 2, kit(weapon(soft=10, hit=90), traits=["smoke_shells"]), pieces=9), arena.add("red", 6)
    arena.add("red", 11, col=5), arena.objective(9, 250, owner="red")
    game = as_blue(studio, arena)
    clear = colour(studio, (3, 3))
    studio.drag((2, 2)), pick(studio, (3, 3), "Fire smoke"), studio.drag((2, 6)), studio.drag((0, 0), button=RIGHT)
    studio.keys("Esc")
    assert (of_kind(game.events, "fire")[0]["kills"], colour(studio, (2, 6)).name()) == (1, "#ffe27a")
    assert colour(studio, (3, 3)).saturation() < clear.saturation()
    for switch, place in (
        ("Shot tracers", ((2, 4),)),
        ("Objective flags", ((2, 9), 0, -12)),
        ("Shade what", ((4, 10), 12, 12)),
    ):
        before = colour(studio, *place)
        studio.menu("View", switch)
        assert colour(studio, *place) != before
    before = studio.picture()
    studio.menu("View", "Hex grid")
    studio.wait(lambda: studio.picture() != before)
    studio.canvas.setFocus(), studio.keys("Esc"), studio.drag((2, 9))
    assert "o9: 250 points, held by Red" in words_in(studio.play.unit_panel)
    studio.document.camera.zoom_to(3)
    for follows in False, True:
        studio.document.camera.look_at(0, 9999)
        studio.menu("View", "Follow the action"), studio.keys("N")
        assert (studio.document.camera.y < 400) == follows


def test_a_move_is_animated_and_can_be_skipped(studio):
    as_blue(studio)
    studio.choose(studio.play.pace, "Slow")
    studio.drag((2, 2)), studio.drag((5, 2))
    animation = studio.play.animation
    assert (animation.mover.id, (5, 2) in studio.play.scene.pieces.stacks) == ("u0", False)
    studio.press("Skip")
    assert (animation.mover, (5, 2) in studio.play.scene.pieces.stacks) == (None, True)


def test_a_line_of_the_log_opens_its_arithmetic_and_the_computers_reason(studio):
    arena = field()
    arena.formation("red", "red", control=1, stance="stay")
    arena.add("blue", 2, pieces=20), arena.add("red", 6, kit(weapon()), pieces=2)
    game = as_blue(studio, arena)
    studio.choose(studio.play.panel.seats.viewpoint, "The umpire"), studio.press("End turn")
    studio.wait(lambda: studio.play.seating.human_to_act)  # The log scrolls for as long as the computer plays.
    studio.row(studio.play.log.lines, "u1 fires at u0")
    shot = next(move.order for move in game.moves if isinstance(move.order, Fire))
    details = dict(studio.play.log.details.facts)
    assert (details["The order's reason"], details["Miss tests"]) == (shot.reason, "target static 10%")
    assert details["Gun"].startswith("2 shots; 80% at this range, 72.0% after the tests")
    assert studio.play.animation.marks[0].at == (2, 2)
    studio.press("List every order of the computer's")
    studio.row(studio.play.log.lines, "Red: Every unit has had its orders.")


def test_a_test_game_can_be_scrubbed_back_replayed_and_played_on_from_any_point(studio):
    first = studio.playtest(battle(turns=3))
    studio.wait(studio.play.result.isVisible)
    play = studio.play
    timeline = play.timeline
    lines = play.log.lines.count()
    studio.click(timeline.back), studio.click(timeline.back)
    assert (studio.play.panel.turn.text(), studio.play.result.isVisible()) == ("Turn 2 of 3", False)
    assert studio.play.log.lines.count() < lines
    studio.click(timeline.replay)
    studio.wait(studio.play.result.isVisible)
    assert (play.history.game, studio.play.log.lines.count()) == (first, lines)
    studio.choose(studio.play.panel.seats.boxes["blue"], "Computer, random")
    studio.click(timeline.slider, QPoint(10, timeline.slider.height() // 2))
    studio.wait(timeline.play_on.isVisible)
    studio.click(timeline.back), studio.click(timeline.back)
    kept = play.history.shown.moves[:]
    studio.click(timeline.play_on)
    studio.wait(studio.play.result.isVisible)
    assert (play.history.game.moves[: len(kept)], play.history.game.digest != first.digest) == (kept, True)


def test_a_unit_or_a_hex_of_the_game_is_found_in_the_editor(studio):
    as_blue(studio)
    studio.drag((2, 2)), studio.drag((2, 3)), studio.keys("E")
    assert (studio.workspace, studio.deploy.selection.refs) == (studio.deploy, [("units", "u0")])
    studio.press("Play"), studio.canvas.setFocus(), studio.keys("Esc"), studio.drag((4, 7)), studio.keys("E")
    assert studio.workspace is studio.map
    studio.wait(lambda: "Hex 0508" in words_in(studio.map.inspector))


@rule("OPT-01")
def test_orders_are_written_on_the_map_before_play_and_strikes_are_directed_by_a_click(studio):
    arena = field()
    arena.rules(written_orders=True, advanced_command=True), arena.rules("air", many=20, mistake=0)
    arena.air("blue", control="full")
    arena.add("blue", 1), arena.add("red", 9, kit(armour=(60, 60)), pieces=20)
    game = as_blue(studio, arena)
    studio.drag((2, 1)), studio.drag((4, 3)), pick(studio, (4, 7), "then move here")
    assert "Move to 0504, then 0508" in words_in(studio.play.unit_panel)
    studio.press("Ready")
    studio.wait(lambda: "Click a target" in words_in(studio.play.panel))
    studio.drag((2, 9))
    assert [strike["at"] for strike in of_kind(game.events, "strike")] == [[2, 9]]
    studio.press("Loiter")
    assert game.decision.kind == "orders"


def test_editing_and_playing_in_a_loop_never_changes_the_design(studio, tmp_path):
    studio.open(battle(turns=2))
    studio.press("Play")
    studio.choose(studio.play.pace, "Instant")
    for row in range(2):
        studio.keys("Ctrl+1")
        studio.drag(Hex(10, row))
        design = saved(studio.document.scenario)
        studio.keys("F5")
        studio.wait(studio.play.panel.result.isVisible)
        assert saved(studio.document.scenario) == saved(studio.game.scenario) == design
    studio.name_file(tmp_path / "a")
    studio.menu("Game", "Save the game")
    assert divergence(studio.document.ruleset, files.load(tmp_path / "a.game.json")) is None


@rule("TAC-96")
def test_a_game_can_be_paused_stepped_and_taken_over(studio):
    studio.open(battle())
    studio.keys("F5")
    studio.press("Pause")
    game, lines = studio.game, studio.play.log.lines.count()
    studio.press("Step")
    studio.wait(lambda: studio.play.log.lines.count() > lines)
    studio.choose(studio.play.panel.seats.boxes[game.decision.seat], "You")
    studio.keys("N")
    assert studio.play.order_tool.unit in game.scenario.units
    studio.press("End turn")
    studio.wait(lambda: game.view(None).turn == 2 and studio.play.seating.human_to_act)
    mine = game.decision.seat
    other = next(seat for seat in game.scenario.seats if seat != mine)
    studio.choose(studio.play.pace, "Instant")
    studio.press("Pause")
    (
        studio.choose(studio.play.panel.seats.boxes[mine], "Computer, strong"),
        studio.choose(studio.play.panel.seats.boxes[other], "You"),
    )
    studio.press("Pause")
    studio.wait(lambda: studio.play.seating.human_to_act == other)
    assert (game.moves[-1].seat, bool(game.moves[-1].order.reason)) == (mine, True)


def test_if_the_computers_process_dies_the_game_pauses_and_can_go_on(studio):
    game = as_blue(studio)
    studio.press("End turn")
    studio.wait(lambda: studio.play.seating.human_to_act)
    studio.play.controller._computer._process.stop()
    studio.answer("OK", saying="The computer player stopped")
    studio.press("End turn")
    studio.wait(lambda: studio.play.playback.paused and not QApplication.activeModalWidget())
    studio.press("Pause")
    studio.wait(lambda: studio.play.seating.human_to_act)
    assert game.view(None).turn == 3


def test_an_unfinished_scenario_will_not_start_and_says_why(studio):
    studio.open(blank())
    studio.answer("OK", saying="Blue has no units")
    studio.keys("F5")
    assert studio.workspace is studio.map
