"""Keeps the list of problems up to date, on another thread, once the designer pauses."""

from concurrent.futures import Future

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.rules.registry import check
from studio.render.legibility import font_problems
from studio.widgets.background import in_background

_PAUSE_MS = 350


class Checker(QObject):
    checked = Signal()
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.problems: list[Problem] = []
        self._waiting: Scenario | None = None
        self._running = False
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._start)
        self._finished.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def current(self) -> bool:
        return self._waiting is None and not self._running

    def check_soon(self, scenario: Scenario, another: bool) -> None:
        """`another` means that it is a different scenario, to which the old problems do not apply."""
        self._waiting = scenario
        self._timer.start()
        if another:
            self.problems = []
            self.checked.emit()

    def stop(self) -> None:
        self._waiting = None

    def _start(self) -> None:
        if self._waiting is not None and not self._running:
            copy = self._waiting.copy()
            self._waiting = None
            self._running = True
            in_background(lambda: check(copy) + font_problems(copy)).add_done_callback(self._finished.emit)

    def _take(self, future: "Future[list[Problem]]") -> None:
        self._running = False
        if self._waiting is not None:
            self._timer.start()
        else:
            self.problems = future.result()
            self.checked.emit()
