from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolBar, QToolButton

from engine.formats import files
from studio.render.fonts import SANS
from tests.support.driver import LEFT, PLAIN, Driver, words_in
from tests.support.makers import battle, having, saved


def test_work_is_saved_reopened_and_listed_as_recent(painter, tmp_path):
    path = tmp_path / "Übung 1.scenario.json"
    painter.drag((3, 3))
    assert "not saved" in words_in(painter.window)
    painter.name_file(tmp_path / "Übung 1")
    painter.keys("Ctrl+S")
    painter.drag((5, 5))
    painter.keys("Ctrl+S")
    assert not painter.document.modified
    assert len(having(files.load(path).board, "woods")) == 2
    painter.press("HEXFRONT")
    painter.row(painter.window.start_page.examples, "Sorelle", double=True)
    assert (painter.document.scenario.about.title, painter.document.path) == ("The Sorelle Crossing", None)
    painter.press("HEXFRONT")
    painter.row(painter.window.start_page.recent, "Übung 1")
    assert painter.document.path == path


def test_a_failed_save_says_why_and_the_work_stays_unsaved(painter, tmp_path):
    (tmp_path / "gone").mkdir()
    painter.name_file(tmp_path / "gone" / "a")
    painter.keys("Ctrl+S")
    (tmp_path / "gone").rename(tmp_path / "moved")
    painter.drag((3, 3))
    painter.answer("OK", saying="Its folder does not exist")
    painter.keys("Ctrl+S")
    assert painter.document.modified
    painter.answer("Cancel", saying="not saved")
    painter.keys("Ctrl+Q")
    assert painter.window.isVisible()


def test_a_bad_file_is_named_and_the_open_scenario_stays(painter, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    before = painter.document.scenario
    painter.name_file(tmp_path / "bad.json")
    painter.answer("OK", saying="bad.json: Line 1")
    painter.keys("Ctrl+O")
    assert painter.document.scenario is before


def test_a_file_dropped_on_the_window_opens(studio, tmp_path):
    (tmp_path / "a.map").write_text("Gg, Gg, Gg\nGg, Gg^Vh, Gg\nGg, Gg, Gg\n")
    studio.answer("Import")
    load = QMimeData()
    load.setUrls([QUrl.fromLocalFile(tmp_path / "a.map")])
    for kind in QDragEnterEvent, QDropEvent:
        QApplication.sendEvent(studio.window, kind(QPointF(300, 300), Qt.DropAction.CopyAction, load, LEFT, PLAIN))
    studio.wait(lambda: studio.board.terrain_counts() == {"open": 1, "village": 1})
    assert studio.document.path is None


def test_a_command_is_found_by_name_from_any_workspace(painter):
    def find(dialog):
        painter.qtbot.keyClicks(dialog.search, "magic")
        painter.keys("Return")

    painter.keys("Ctrl+2")
    painter.expect(find)
    painter.keys("Ctrl+Shift+P")
    assert (painter.workspace, painter.map.tool_id) == (painter.map, "wand")


def test_keys_theme_and_docks_are_remembered(painter, qtbot):
    def rebind(dialog):
        painter.row(dialog.tree, "Eraser")
        painter.click(dialog.keys)
        painter.keys("F")
        assert "taken from: Fill" in words_in(dialog)
        painter.press("Close", dialog)

    painter.expect(rebind)
    painter.menu("Edit", "Keyboard shortcuts")
    painter.menu("View", "Light theme")
    painter.menu("Window", "Layers")
    painter.window.close()
    again = Driver(qtbot)
    again.keys("Ctrl+1", "F")
    assert again.map.tool_id == "eraser"
    assert QApplication.palette().window().color().lightness() > 200
    assert not again.map.layers.isVisible()
    again.menu("Window", "Put the panels back")
    assert again.map.layers.isVisible()
    again.close()


def test_the_window_is_lettered_in_the_bundled_font(studio):
    for key in "123456":
        studio.keys(f"Ctrl+{key}")
        assert {one.font().family() for one in studio.window.findChildren(QToolButton) if one.isVisible()} == {SANS}


def test_no_two_commands_in_a_workspace_share_a_key(studio):
    commands = studio.window.commands
    for scope in studio.window.workspaces:
        keys = [
            key.toString()
            for id, its in commands.scopes.items()
            if its in ("", scope)
            for key in commands[id].shortcuts()
        ]
        assert len(keys) == len(set(keys))


def test_every_workspace_fits_a_small_screen(studio):
    studio.open(battle())
    studio.window.resize(1366, 700)
    for number, workspace in enumerate(studio.window.workspaces.values(), start=1):
        studio.keys(f"Ctrl+{number}")
        for id in studio.map.tools.keys() - {"stamp"} if workspace is studio.map else [None]:
            if id:
                studio.map.choose_tool(id)
            QApplication.processEvents()
            overflowing = [
                bar
                for bar in workspace.findChildren(QToolBar)
                if bar.findChild(QToolButton, "qt_toolbar_ext_button").isVisible()
            ]
            assert not overflowing
        assert (studio.window.width(), studio.window.height()) == (1366, 700)
        assert workspace.centralWidget().width() >= 680


def test_a_name_that_looks_like_markup_is_shown_as_text_everywhere(studio):
    name = "<b>&"
    scenario = battle()
    scenario.about = scenario.about.but(title=name)
    for table in "sides", "countries", "seats", "formations", "units", "objectives", "labels":
        scenario.table(table).update({id: record.but(name=name) for id, record in scenario.table(table).items()})
    design = saved(scenario)
    studio.open(scenario)
    for keys in "Ctrl+2", "Ctrl+3", "F5", "Ctrl+5", "Ctrl+6":
        studio.keys(keys)
        labels = [label for label in studio.window.findChildren(QLabel) if name in label.text()]
        assert labels
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    assert saved(studio.document.scenario) == design
