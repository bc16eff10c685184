"""Keeps the list of problems up to date, on another thread, once the designer pauses."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.rules.registry import check
from studio.render.legibility import font_problems
from studio.widgets.background import BackgroundJob

_PAUSE_MS = 350


def _find_problems(scenario: Scenario) -> list[Problem]:
    return check(scenario) + font_problems(scenario)


class Checker(QObject):
    """Holds the open scenario's problems, as they were when it was last checked."""

    checked = Signal()
    """`problems` has changed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.problems: list[Problem] = []
        self._waiting: Scenario | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._start)
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._take_problems)

    @property
    def current(self) -> bool:
        """Whether `problems` are those of the scenario as it now stands."""
        return self._waiting is None and not self._job.is_busy

    def check_soon(self, scenario: Scenario, is_another: bool) -> None:
        """Check a scenario once its edits pause. If it `is_another`, the old problems are dropped at once."""
        self._job.drop()
        self._waiting = scenario
        self._timer.start()
        if is_another:
            self.problems = []
            self.checked.emit()

    def stop(self) -> None:
        self._job.drop()
        self._waiting = None

    def _start(self) -> None:
        if self._waiting is not None:
            # The other thread gets a copy, since the designer may go on editing.
            self._job.start(partial(_find_problems, self._waiting.copy()))
            self._waiting = None

    def _take_problems(self, future: "Future[list[Problem]]") -> None:
        self.problems = future.result()
        self.checked.emit()
