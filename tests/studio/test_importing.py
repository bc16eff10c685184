"""Real ground and Tiled maps, brought in through their dialogs."""

import json
import threading

import pytest
from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QProgressDialog, QPushButton

from engine.formats.account import ImportedMap
from engine.formats.tiled.importing import import_tiled
from engine.formats.tiled.mapping import TileMapping
from engine.formats.tiled.reading import read_tiled
from engine.grid.hexes import Hex
from engine.model.records import Label
from engine.templates.tilesets import find_tilesets
from studio.importers import earth_dialog
from studio.importers.earth_dialog import EarthDialog
from studio.importers.tiled_dialog import TiledDialog
from studio.importers.wesnoth_dialog import WesnothDialog
from studio.render.fonts import SERIF, can_draw, outline
from studio.widgets.preview import MapPreview
from tests.support.driver import LEFT, PLAIN, words_in
from tests.support.ground import hex_at, valley, write_tile
from tests.support.makers import CASES, blank
from tests.support.modules import write_module
from tests.support.tiled import layer, write_tmx


def previewed(studio, content):
    studio.wait(lambda: content.preview.made or content.preview.refusal)
    return content.preview.made and content.preview.made[0]


def test_a_real_place_becomes_a_map_that_knows_where_it_is(studio, tmp_path):
    files = write_tile(tmp_path / "N50E010.hgt", lambda east, north: 9000 * east), valley().save(tmp_path)

    def choose(dialog):
        earth = dialog.findChild(EarthDialog)
        assert not dialog.findChild(QPushButton, "primary").isEnabled()
        studio.answer("OK", "OpenTopography")
        studio.press("Where from?", dialog)
        for count, path in enumerate(files, start=1):
            studio.name_file(path)
            studio.press("Add files", dialog)
            studio.wait(lambda count=count: earth.files.count() == count)
        for name, value in {"latitude": 50.5, "longitude": 10.5, "width": 6, "height": 5, "hex_metres": 500}.items():
            studio.enter(dialog, name, value)
        assert previewed(studio, earth).grid.shape == (10, 14)
        studio.enter(dialog, "hex_metres", 250)
        studio.enter(dialog, "levels", 4)
        studio.enter(dialog, "rivers", "Along hexsides")
        previewed(studio, earth)
        assert "28 × 20 hexes of 250 m" in words_in(dialog)
        studio.press("Make the map", dialog)

    studio.expect(choose)
    studio.press("Map a real place")
    studio.wait(lambda: studio.board.survey.earth)
    board = studio.board
    assert (board.layers["level"].max(), board.entry("cover", hex_at(board, 1, 4))) == (3, "woods")
    assert board.layers["bridge"].any()
    studio.document.camera.fit()
    studio.hover(tuple(hex_at(board, 3, 2.5)))
    assert "50.50" in words_in(studio.window.statusBar()) or "50.49" in words_in(studio.window.statusBar())
    assert "° N, 10." in words_in(studio.window.statusBar())


def test_dragging_the_box_changes_the_map_and_a_box_off_the_data_is_named(studio, tmp_path):
    def choose(dialog):
        earth = dialog.findChild(EarthDialog)
        studio.wait(lambda: earth.sources)
        before = previewed(studio, earth).survey.earth
        box = earth.coverage.rect_of(earth.coverage.box).center().toPoint()
        for action, point in (QTest.mousePress, box), (None, box + QPoint(30, 0)), (QTest.mouseRelease, box):
            action(earth.coverage, LEFT, PLAIN, point) if action else QTest.mouseMove(earth.coverage, point)
        after = previewed(studio, earth).survey.earth
        assert (after.longitude > before.longitude, after.latitude) == (True, pytest.approx(before.latitude))
        studio.enter(dialog, "latitude", 12)
        assert not previewed(studio, earth)
        assert ("outside" in earth.preview.refusal, "here.osm" in earth.preview.refusal) == (True, True)
        assert not dialog.findChild(QPushButton, "primary").isEnabled()
        studio.press("Cancel", dialog)

    studio.expect(choose)
    studio.window.open_path(valley().save(tmp_path))
    assert studio.board.survey.earth is None


def test_cancelling_a_slow_map_stops_the_work_and_changes_nothing(painter, tmp_path, monkeypatch):
    stopped, studio = threading.Event(), painter

    def endless(sources, box, options, progress, can_draw):
        try:
            while not stopped.wait(0.01):
                progress(0.5)
        finally:
            stopped.set()

    def cancel():
        for waiting in studio.window.findChildren(QProgressDialog):
            if waiting.isVisible() and "Making" in words_in(waiting):
                studio.press("Cancel", waiting)

    def choose(dialog):
        studio.wait(lambda: dialog.findChild(EarthDialog).preview.progress == 0.5)
        studio._watch.timeout.connect(cancel)
        studio.press("Make the map", dialog)

    monkeypatch.setattr(earth_dialog, "make_map", endless)
    studio.expect(choose)
    studio.window.open_path(valley().save(tmp_path))
    studio.wait(stopped.is_set)
    assert (studio.board.grid.shape, studio.steps) == ((10, 14), [])


def test_a_preview_gives_up_an_overtaken_map_and_finishes_the_wanted_one_without_starting_again(qtbot):
    preview = MapPreview(find_tilesets(), QSize(100, 100))
    qtbot.addWidget(preview)
    may_finish = threading.Event()
    started = []
    finished = []
    announced = []
    preview.changed.connect(lambda: announced.append(preview.progress))

    def maker(columns):
        def make(progress):
            started.append(columns)
            while not may_finish.wait(0.01):
                progress(columns / 10)
            finished.append(columns)
            return ImportedMap(blank(columns, 2).board, [])

        return make

    try:
        preview.want(maker(3))
        qtbot.waitUntil(lambda: 0.3 in announced)
        preview.want(maker(4))
        qtbot.waitUntil(lambda: preview.progress == 0.4)
        QTimer.singleShot(0, may_finish.set)
        assert preview.result(preview, "Making…").board.grid.columns == 4
    finally:
        may_finish.set()
    assert (started, finished) == ([3, 4], [4])


def test_tiles_are_guessed_corrected_and_remembered(studio, tmp_path):
    source = write_tmx(tmp_path, layer([[1, 1, 1], [3, 3, 2]]), layer([[4, 0, 0], [0, 0, 0]], "Draft"))

    def first(dialog):
        tiled = dialog.findChild(TiledDialog)
        table = tiled.table
        assert previewed(studio, tiled).entry("ground", Hex(0, 0)) == "sand"
        tiled.layers.setCurrentRow(1)
        QTest.keyClick(tiled.layers, Qt.Key.Key_Space)
        assert [table.item(place, 2).text() for place in range(table.rowCount())] == ["Open", "Sea", "Open"]
        assert table.item(1, 0).icon().pixmap(20).toImage().pixelColor(10, 10).name() == "#1d3fbf"
        studio.click(table.viewport(), table.visualItemRect(table.item(1, 2)).center())
        studio.choose(table.findChild(QComboBox), "Marsh")
        studio.name_file(tmp_path / "mine")
        studio.press("Save this mapping", dialog)
        studio.press("Import", dialog)

    def second(dialog):
        studio.name_file(tmp_path / "mine.tiles.json")
        studio.press("Use a saved mapping", dialog)
        studio.answer("Discard them", "not saved")
        studio.press("Import", dialog)

    for handler, corner in (first, "open"), (second, "sand"):
        studio.expect(handler)
        studio.window.open_path(source)
        assert [studio.board.entry("ground", Hex(0, row)) for row in (0, 1)] == [corner, "marsh"]
    assert ["marsh"] in json.loads((tmp_path / "mine.tiles.json").read_text())["tiles"].values()


def test_a_square_map_is_refused_by_name(studio, tmp_path):
    studio.answer("OK", "orthogonal")
    studio.window.open_path(write_tmx(tmp_path, layer([[1] * 3] * 2), orientation="orthogonal"))


def test_a_map_exported_for_tiled_has_its_tiles_and_reads_back(painter, tmp_path):
    painter.tile("lake")
    painter.drag((2, 2), (5, 2))
    painter.name_file(tmp_path / "out.tmx")
    painter.menu("File", "Export for Tiled")
    tiled = read_tiled(tmp_path / "out.tmx")
    assert import_tiled(tiled, TileMapping())[0].terrain_counts() == painter.board.terrain_counts()
    (lake,) = (tile.picture for tile in tiled.tiles.values() if tile.stated == "lake")
    red, _, blue, alpha = lake.getpixel((lake.width // 2, lake.height // 2))
    assert (blue > red + 40, alpha, lake.getpixel((0, 0))[3]) == (True, 255, 0)
    assert not QImage(str(next(tmp_path.glob("*.png")))).isNull()


def lines_of(view):
    return [item.text(0) for item in view.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)]


def test_the_preview_accounts_for_a_file_and_its_doubt_is_then_a_problem(studio):
    def look(dialog):
        earth = dialog.findChild(EarthDialog)
        studio.wait(lambda: earth.sources), previewed(studio, earth)
        assert "seems to run backwards" in lines_of(earth.account)[0]
        assert any(line.startswith("island-clockwise.osm: Read 1 ") for line in lines_of(earth.account))
        studio.press("Make the map", dialog)

    studio.name_file(CASES / "terrain" / "island-clockwise.osm"), studio.expect(look), studio.keys("Ctrl+O")
    studio.wait(lambda: studio.board.survey.earth)
    assert any("seems to run backwards" in problem.message for problem in studio.problems())


def test_xml_that_is_not_what_it_declares_is_read_once_its_encoding_is_chosen(studio, tmp_path):
    path = write_tmx(tmp_path, layer([[1] * 3] * 2), '<objectgroup><object name="Орёл" x="16" y="16"/></objectgroup>')
    path.write_bytes(path.read_text("utf-8").encode("cp1251"))

    def choose(dialog):
        assert "is not valid XML" in words_in(dialog)
        studio.press("Try this one", dialog)

    def correct(dialog):
        tiles = dialog.findChild(TiledDialog)
        assert previewed(studio, tiles).labels["l1"].name == "Îð¸ë"
        studio.choose(tiles.encoding, "Cyrillic (Windows")
        studio.wait(lambda: previewed(studio, tiles).labels["l1"].name == "Орёл")
        studio.press("Import", dialog)

    studio.name_file(path), studio.expect(choose), studio.expect(correct), studio.keys("Ctrl+O")
    assert [label.name for label in studio.board.labels.values()] == ["Орёл"]


def test_a_wesnoth_scenario_is_previewed_with_its_account(studio):
    def look(dialog):
        content = dialog.findChild(WesnothDialog)
        previewed(studio, content)
        assert {"2 sides: only a scenario's map is read", "line 13"} <= set(lines_of(content.account))
        studio.press("Import", dialog)

    studio.name_file(CASES / "maps" / "scenario-with-map-data.cfg"), studio.expect(look), studio.keys("Ctrl+O")
    assert studio.board.terrain_counts()["village"] == 2


def test_a_vassal_board_is_laid_under_a_map_of_its_own_hexes(painter, tmp_path):
    grid = {"dx": 54, "dy": 62, "x0": 36, "y0": 31}
    painter.name_file(write_module(tmp_path / "a.vmod", (640, 480), grid, {"hOff": 7, "vOff": 3, "stagger": False}))
    painter.answer("Import", "11 × 7 hexes")
    painter.menu("Map", "Choose a tracing image")
    tracing = painter.board.survey.tracing
    assert (painter.board.number((0, 0)), tracing.x, tracing.y, tracing.scale) == ("0703", 0, 0, 1)
    assert QImage(tracing.file).size().toTuple() == (640, 480)
    assert painter.steps == ["Trace a VASSAL board"]


def test_a_name_that_no_font_can_draw_is_a_problem(studio):
    scenario = blank()
    for id, name in {"l1": "Ιερός Łódź", "l2": "\U00030a00\u0378"}.items():
        scenario.board.labels[id] = Label(id=id, name=name, at=(2, 2))
    studio.open(scenario)
    assert [problem.id for problem in studio.problems() if "No font" in problem.message] == ["l2"]


@pytest.mark.parametrize("name", ["القاهرة", "หนองหมอกทอง", "서울특별시"])
def test_a_name_in_any_script_is_drawn_in_every_style_if_the_system_has_its_letters(qapp, name):
    if not can_draw(name):
        pytest.skip("this machine has no font for it")
    plain = outline(name, SERIF, 21, True)
    assert outline(name, SERIF, 21, True, True, 5) == plain
    assert outline(name[::-1], SERIF, 21, True) != plain
