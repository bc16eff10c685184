"""Drives the real window with the mouse and the keyboard, as a designer would."""

from collections import deque

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressDialog,
    QScrollArea,
    QWidget,
)

from engine.grid import plane
from engine.grid.hexes import Hex
from studio.shell.window import MainWindow
from studio.widgets.forms.base import Editor

LEFT = Qt.MouseButton.LeftButton
RIGHT = Qt.MouseButton.RightButton
MIDDLE = Qt.MouseButton.MiddleButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


def words_in(widget):
    QApplication.processEvents()
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def _caption(control):
    return control.text().replace("&", "").rstrip("…")


class Driver:
    """A dialog is handled by the next function given to `expect`. One that nobody expected fails the test."""

    def __init__(self, qtbot, size=(1400, 900)):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.document = self.window.document
        self.map, self.forces, self.deploy, self.play, self.balance, self.publish = self.window.workspaces.values()
        self.surprises = []
        self._expected = deque()
        self._handled = []
        self._watch = QTimer(interval=5, timeout=self._notice_dialog)
        self._watch.start()
        self.window.resize(*size)
        self.window.show()
        self.activate(self.window)

    def close(self):
        unmet = len(self._expected)
        self._expected.clear()
        if self.window.isVisible():
            self.document.interrupted.emit()
            if self.document.modified:
                self.answer("Discard them")
            self.window.close()
        self._watch.stop()
        self.window.deleteLater()
        if self.surprises:
            raise self.surprises[0]
        assert not unmet, "a dialog that was expected never opened"

    def _notice_dialog(self):
        dialog = QApplication.activeModalWidget()
        if (
            dialog
            and self.window.isVisible()
            and not isinstance(dialog, QProgressDialog)
            and dialog not in self._handled
        ):
            self._handled.append(dialog)
            handler = self._expected.popleft() if self._expected else None
            QTimer.singleShot(0, lambda: self._handle(dialog, handler))

    def _handle(self, dialog, handler):
        try:
            assert handler, f"unexpected dialog: {words_in(dialog)}"
            self.activate(dialog)
            handler(dialog)
            assert not dialog.isVisible(), f"the dialog stayed open: {words_in(dialog)}"
        except BaseException as failure:
            self.surprises.append(failure)
            dialog.reject()

    def expect(self, handler):
        self._expected.append(handler)

    def answer(self, button, saying="", **fields):
        """Expect a dialog, fill in its fields and press a button."""

        def handle(dialog):
            assert saying in words_in(dialog)
            for name, value in fields.items():
                self.enter(dialog, name, value)
            self.press(button, dialog)

        self.expect(handle)

    def name_file(self, path):
        def handle(dialog):
            line = dialog.findChild(QLineEdit, "fileNameEdit")
            line.setText(str(path))
            QTest.keyClick(line, Qt.Key.Key_Return)

        self.expect(handle)

    def activate(self, window):
        window.activateWindow()
        self.qtbot.waitUntil(window.isActiveWindow)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def open(self, scenario):
        self.document.open(scenario)
        QApplication.processEvents()
        self.document.camera.fit()

    @property
    def board(self):
        return self.document.board

    @property
    def game(self):
        """The game in Play."""
        return self.play.history.game

    @property
    def steps(self):
        return [step.name for step in self.document.history.done]

    @property
    def workspace(self):
        return self.window.workspaces[self.window.commands.scope]

    @property
    def canvas(self):
        return self.workspace.canvas

    def keys(self, *sequences):
        for sequence in sequences:
            top = QApplication.activeModalWidget() or self.window
            self.activate(top)
            key = QKeySequence(sequence)[0]
            QTest.keyClick(top.windowHandle(), key.key(), key.keyboardModifiers())
            QApplication.processEvents()

    def _spot(self, widget, point=None):
        QApplication.processEvents()
        assert widget.isVisible(), f"{widget} cannot be seen"
        area = widget
        while point is None and (area := area.parentWidget()):
            if isinstance(area, QScrollArea):
                area.ensureWidgetVisible(widget)
        point = widget.rect().center() if point is None else point
        return widget.window().windowHandle(), widget.mapTo(widget.window(), point)

    def click(self, widget, point=None, button=LEFT, keys=PLAIN, double=False):
        handle, spot = self._spot(widget, point)
        click = QTest.mouseDClick if double else QTest.mouseClick
        click(handle, button, keys, spot)
        QApplication.processEvents()

    def press(self, text, within=None):
        """Click the visible button with some text."""
        QApplication.processEvents()
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(button for button in buttons if button.isVisible() and _caption(button) == text)
        self.click(button, QPoint(8, button.height() // 2) if button.inherits("QCheckBox") else None)

    def choose(self, box, text):
        self._spot(box)  # scrolls it into view
        self.click(box, QPoint(box.width() - 8, box.height() // 2))
        index = box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0)
        assert index.isValid(), f"{text} is not on offer"
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        QApplication.processEvents()

    def type_in(self, box, text):
        self.activate(box.window())
        self.click(box)
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        for letter in str(text):
            QTest.sendKeyEvent(QTest.KeyAction.Click, box, Qt.Key.Key_A, letter, PLAIN)
        QTest.keyClick(box, Qt.Key.Key_Tab)

    def enter(self, within, name, value):
        """Set a field of a generated form."""
        editor = next(editor for editor in within.findChildren(Editor, name) if editor.isVisible())
        box = editor.focusProxy()
        if isinstance(box, QComboBox):
            self.choose(box, value)
        elif isinstance(box, QAbstractSpinBox | QLineEdit | QPlainTextEdit):
            self.type_in(box, value)
        elif box.isChecked() != value:
            self.press(box.text(), editor)

    def tab(self, tabs, title):
        index = next(index for index in range(tabs.count()) if tabs.tabText(index).startswith(title))
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())

    def carry(self, view, text, target, point):
        """Drag a row, with whatever else is selected, to a point of another widget.

        Qt's own drag loop needs a window system, so the events that it would send are sent from here.
        """
        item = view.findItems(text, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)[0]
        if not item.isSelected():
            self.row(view, text)
        assert view.dragEnabled()
        assert target.acceptDrops()
        load = view.mimeData(view.selectedItems())
        for kind in QDragEnterEvent, QDragMoveEvent, QDropEvent:
            QApplication.sendEvent(target, kind(QPointF(point), Qt.DropAction.CopyAction, load, LEFT, PLAIN))
        QApplication.processEvents()

    def carry_onto(self, view, text, tree, onto):
        item = tree.findItems(onto, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)[0]
        self.carry(view, text, tree.viewport(), tree.visualItemRect(item).center())

    def enlist(self, side, period, nation, template):
        """In Forces, add a template to the first country of a side."""
        tree = self.forces.panes[side].tree
        templates = self.forces.templates
        self.row(tree, tree.topLevelItem(0).text(0))
        self.choose(templates.periods, period)
        self.choose(templates.nations, nation)
        self.row(templates.tree, template, double=True)

    def playtest(self, scenario, *humans):
        """Start a test game with seed 1 and no animation."""
        self.open(scenario)
        self.press("Play")
        self.choose(self.play.pace, "Instant")
        self.type_in(self.play.panel.seed, 1)
        for seat in humans:
            self.choose(self.play.panel.seats.boxes[seat], "You")
        self.keys("F5")
        self.document.camera.fit()
        return self.play.history.game

    def option(self, name):
        return self.map.findChild(QWidget, name)

    def menu(self, name, entry):
        bar = self.window.menuBar()
        self.activate(self.window)
        title = next(action for action in bar.actions() if _caption(action) == name)
        self.click(bar, bar.actionGeometry(title).center())
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        action = next(action for action in menu.actions() if action.text().startswith(entry))
        assert action.isEnabled()
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        QApplication.processEvents()

    def row(self, view, text, keys=PLAIN, double=False):
        """Click the first row of a list or tree that holds some text."""
        self.wait(lambda: view.findItems(text, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive))
        item = view.findItems(text, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)[0]
        view.scrollToItem(item)
        self.click(view.viewport(), view.visualItemRect(item).center(), keys=keys, double=double)

    def tile(self, entry):
        self.click(next(button for tile, button in self.map.tiles.buttons.items() if entry in (tile.entry, tile.title)))

    def point(self, place):
        """A hex, as a pair of whole numbers, or a point on the plane."""
        x, y = plane.centre(self.board.grid, Hex(*place)) if isinstance(place[0], int) else place
        point = self.canvas.to_screen(x, y).toPoint()
        assert self.canvas.rect().contains(point), f"{place} is out of view"
        return point

    def corner(self, at, corner):
        return tuple((plane.corners(self.board.grid)[corner] + plane.centre(self.board.grid, Hex(*at))).tolist())

    def hexside(self, at, direction):
        return tuple(
            (plane.strides(self.board.grid)[direction] * 0.45 + plane.centre(self.board.grid, Hex(*at))).tolist()
        )

    def _mouse(self, action, place, button, keys):
        handle, spot = self._spot(self.canvas, self.point(place))
        QTest.mouseEvent(action, handle, button, keys, spot)
        self.canvas.repaint()

    def hover(self, place, keys=PLAIN):
        self._mouse(QTest.MouseAction.MouseMove, place, Qt.MouseButton.NoButton, keys)

    def down(self, place, button=LEFT, keys=PLAIN):
        self.hover(place, keys)
        self._mouse(QTest.MouseAction.MousePress, place, button, keys)

    def up(self, place, button=LEFT, keys=PLAIN):
        self._mouse(QTest.MouseAction.MouseRelease, place, button, keys)

    def drag(self, *places, button=LEFT, keys=PLAIN):
        """Drag through some places on the map. With one, this is a click."""
        self.down(places[0], button, keys)
        for place in places[1:]:
            self.hover(place, keys)
        self.up(places[-1], button, keys)

    def wheel(self, place, notches, keys=PLAIN):
        spot = QPointF(self.point(place))
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(
            spot, spot, QPoint(), turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.canvas, event)

    def picture(self):
        """The canvas once it is drawn in full."""
        self.canvas.repaint()
        self.wait(lambda: self.canvas.terrain_cache.settled)
        return self.canvas.grab().toImage()

    def problems(self):
        self.wait(lambda: self.document.checker.current)
        return self.document.checker.problems
