"""A designer with no plan, who clicks, drags, types and answers dialogs at random."""

import random
from collections import Counter, deque

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from studio.widgets.canvas import MapCanvas
from tests.support.access import inaccessible
from tests.support.driver import CONTROL, LEFT, PLAIN, RIGHT, SHIFT, Driver
from tests.support.makers import AWKWARD_NAMES

_CONTROLS = QAbstractButton | QComboBox | QTabBar | QAbstractItemView | QLineEdit | QPlainTextEdit | QAbstractSlider
_KEYS = [getattr(Qt.Key, f"Key_{name}") for name in ("Escape", "Return", "Delete", "Down", "Right", "Tab", "Insert")]
LEAVING = (
    "quit", "new", "random_scenario", "new_game", "tutorial", "resume_match", "resume_test", "resume_file",
    "next_battle", "campaign_editor", "start_page",
)  # fmt: skip
"""Commands that would put the scenario, and so its history, away."""
_OUTSIDE = ("own_folder", "light_theme", "key_bindings", "find_command")
"""And those that start another program, or would change every other command."""


class Wanderer(Driver):
    """Takes one random `step` at a time, and keeps a `trail` of the last few for when one fails."""

    def __init__(self, qtbot, seed):
        super().__init__(qtbot)
        self.dice = random.Random(seed)
        self.trail = deque(maxlen=12)
        self.visits = Counter()
        self._depth = 0
        self.unusable = set()
        self._watch.timeout.connect(self._answer_menu)
        self._barred = {*LEAVING, *_OUTSIDE}
        for id in self._barred & self.window.commands.declared.keys():
            self.window.commands[id].triggered.disconnect()
        run = self.window.commands.run
        self.window.commands.run = lambda id: id in self._barred or run(id)

    def close(self):
        self.balance.stop_background_work()
        self.play.controller.put_away()
        self.document.interrupted.emit()
        super().close()

    def _answer_menu(self):
        if popup := QApplication.activePopupWidget():
            for _ in range(self.dice.randrange(4)):
                QTest.keyClick(popup, Qt.Key.Key_Down)
            QTest.keyClick(popup, Qt.Key.Key_Return)
            popup.close()

    def _handle(self, dialog, handler):
        if handler:
            return super()._handle(dialog, handler)
        self._depth += 1
        try:
            self.trail.append(f"dialog {dialog.windowTitle()}")
            if not isinstance(dialog, QFileDialog | QColorDialog):
                self.unusable.update(inaccessible(dialog))
            if self._depth < 3 and not isinstance(dialog, QFileDialog):
                for _ in range(self.dice.randrange(4)):
                    self._use_a_control(dialog)
                if dialog.isVisible() and self.dice.random() < 0.7:
                    QTest.keyClick(dialog, Qt.Key.Key_Return)
        except BaseException as failure:
            self.surprises.append(failure)
        self._depth -= 1
        while dialog.isVisible():
            dialog.reject()

    def _within(self, widget):
        return QPoint(self.dice.randrange(max(widget.width(), 1)), self.dice.randrange(max(widget.height(), 1)))

    def _use_a_control(self, within):
        dice = self.dice
        usable = [widget for widget in within.findChildren(QWidget) if widget.isVisible() and widget.isEnabled()]
        controls = [
            widget
            for widget in usable
            if isinstance(widget, _CONTROLS | MapCanvas) and widget.window() is within.window()
        ]
        if not controls:
            return
        control = dice.choice(controls)
        self.trail.append(f"{type(control).__name__} {control.accessibleName()} {getattr(control, 'text', str)()}")
        if isinstance(control, QLineEdit | QPlainTextEdit):
            figure = isinstance(control.parent(), QAbstractSpinBox)
            control.setFocus()
            control.selectAll()
            for letter in dice.choice(["0", "1", "3", "12"] if figure else [*AWKWARD_NAMES, "", "2", "-1, x"]):
                QTest.sendKeyEvent(QTest.KeyAction.Click, control, Qt.Key.Key_A, letter, PLAIN)
            control.clearFocus()
        elif isinstance(control, QAbstractItemView):
            point = self._within(control.viewport())
            point.setY(point.y() // dice.choice([1, 3, 8]))
            self._click(control.viewport(), point, dice.choice([PLAIN, PLAIN, CONTROL]), dice.random() < 0.3)
        else:
            self._click(control, self._within(control) if not isinstance(control, QAbstractButton) else QPoint(8, 8))

    def _click(self, widget, point, keys=PLAIN, double=False):
        QTest.mouseClick(widget, LEFT, keys, point)
        if double and widget.isVisible():
            QTest.mouseDClick(widget, LEFT, keys, point)
        self._answer_menu()

    def _gesture(self, canvas):
        dice = self.dice
        grid = self.board.grid
        units = [unit.at for unit in self.document.scenario.on_map()]
        if self.workspace is self.play and self.play.seating.view:
            units = [counter.at for counter in self.play.seating.view.counters()]

        def somewhere():
            at = dice.choice(units) if units and dice.random() < 0.4 else grid.hex(dice.randrange(grid.size))
            point = canvas.to_screen(*self.corner(at, 0)).toPoint() + QPoint(6, 10)
            return point if canvas.rect().contains(point) and dice.random() < 0.9 else self._within(canvas)

        button = dice.choice([LEFT] * 5 + [RIGHT])
        keys = dice.choice([PLAIN] * 4 + [SHIFT, CONTROL])
        self.trail.append(f"gesture {button} {keys} {type(canvas.tool).__name__}")
        point = somewhere()
        QTest.mousePress(canvas, button, keys, point)
        for _ in range(dice.choice([0, 0, 1, 3])):
            point = somewhere()
            QTest.mouseMove(canvas, point)
        if dice.random() < 0.1:
            self._command()
        QTest.mouseRelease(canvas, button, keys, point)

    def _command(self):
        commands = self.window.commands
        commands.refresh()
        ids = [id for id in commands.declared if commands[id].isEnabled() and id not in self._barred]
        id = self.dice.choice([id for id in ids if not id.startswith("go_")])
        self.trail.append(id)
        commands[id].trigger()

    def step(self):
        dice = self.dice
        luck = dice.random()
        canvas = next((canvas for canvas in self.workspace.findChildren(MapCanvas) if canvas.isVisible()), None)
        self.visits[self.workspace.id] += 1
        if luck < 0.2:
            self.unusable.update(inaccessible(self.window))
        if luck < 0.05:
            self.click(self.window.tabs[dice.choice([*self.window.tabs, "map", "forces", "deploy", "play"])])
        elif luck < 0.3:
            self._command()
        elif luck < 0.6 and canvas:
            self._gesture(canvas)
        elif luck < 0.66:
            key = dice.choice(_KEYS)
            self.trail.append(key)
            QTest.keyClick(QApplication.focusWidget() or self.window, key)
        else:
            self._use_a_control(self.workspace)
        QApplication.processEvents()
        self._answer_menu()
        self.wait(lambda: not QApplication.activeModalWidget())
