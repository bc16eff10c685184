"""Filling in the studio's forms with clicks alone."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QListWidget

from engine.grid import plane
from engine.grid.hexes import Hex
from studio.widgets.forms.base import Editor
from tests.support.driver import LEFT, PLAIN


class KeyWatch(QObject):
    """Counts the key presses that reach any widget."""

    presses = 0

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.KeyPress:
            self.presses += 1
        return False


class Mouse:
    def __init__(self, studio):
        self.studio = studio

    def choose(self, box, text):
        """Open a drop-down list, and click an entry."""
        self.studio._spot(box)  # scrolls it into view
        self.studio.click(box, QPoint(box.width() - 8, box.height() // 2))
        view = box.view()
        index = box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0)
        assert index.isValid(), f"{text} is not on offer"
        view.scrollTo(index)
        point = QPoint(10, view.visualRect(index).center().y())
        popup = view.window()
        spot = view.viewport().mapTo(popup, point)
        for near in spot + QPoint(20, 0), spot:  # Until the pointer has moved, Qt takes a click for the opening one.
            QTest.mouseMove(popup.windowHandle(), near)
        QTest.mouseClick(popup.windowHandle(), LEFT, PLAIN, spot)
        QApplication.processEvents()
        assert not view.isVisible()

    def editor(self, within, name):
        QApplication.processEvents()
        return [editor for editor in within.findChildren(Editor, name) if editor.isVisible()][-1]

    def shows(self, within, name):
        QApplication.processEvents()
        return any(editor.isVisible() for editor in within.findChildren(Editor, name))

    def pick(self, within, **entries):
        """Choose from the drop-down lists of some fields."""
        for name, text in entries.items():
            self.choose(self.editor(within, name).findChild(QComboBox), text)

    def spin(self, within, name, value):
        """Click a number's arrows until it has a value."""
        box = self.editor(within, name).findChild(QAbstractSpinBox)
        self.studio._spot(box)
        for _ in range(abs(round(value - box.value()))):
            quarter = 1 if value > box.value() else 3
            self.studio.click(box, QPoint(box.width() - 6, quarter * box.height() // 4))
        assert box.value() == value

    def tick(self, within, name, *texts):
        for text in texts:
            self.studio.row(self.editor(within, name).findChild(QListWidget), text)

    def icon(self, within, name):
        """Click a button that has only an icon."""
        buttons = within.findChildren(QAbstractButton)
        self.studio.click(next(button for button in buttons if button.isVisible() and button.accessibleName() == name))

    def on_map(self, canvas, at):
        """Click a hex of a map in a dialog."""
        self.studio.click(canvas, canvas.to_screen(*plane.centre(self.studio.board.grid, Hex(*at))).toPoint())

    def slide(self, timeline, title, *turns):
        """Press in the timeline's row with a title, and drag through some turns. With one, this is a click."""
        QApplication.processEvents()
        row = next(row for row in range(timeline.rowCount()) if title in timeline.verticalHeaderItem(row).text())
        window = self.studio.window

        def spot(turn):
            index = timeline.model().index(row, timeline.turns.index(turn))
            timeline.scrollTo(index)
            return timeline.viewport().mapTo(window, timeline.visualRect(index).center())

        QTest.mousePress(window.windowHandle(), LEFT, PLAIN, spot(turns[0]))
        for turn in turns[1:]:
            QTest.mouseMove(window.windowHandle(), spot(turn))
        QTest.mouseRelease(window.windowHandle(), LEFT, PLAIN, spot(turns[-1]))
        QApplication.processEvents()

    def remedy(self, words):
        """Click the remedy of the first problem whose message has some words."""
        self.studio.problems()
        problems = self.studio.deploy.notices.problems
        item = problems.findItems(words, Qt.MatchFlag.MatchContains)[0]
        problems.scrollToItem(item)
        point = QPoint(problems.columnViewportPosition(2) + 40, problems.visualItemRect(item).center().y())
        self.studio.click(problems.viewport(), point)

    def press(self, text, within=None):
        """Scroll a button or a tick box into view, and click it."""
        QApplication.processEvents()
        buttons = (within or self.studio.window).findChildren(QAbstractButton)
        self.studio._spot(next(button for button in buttons if button.isVisible() and button.text() == text))
        self.studio.press(text, within)
