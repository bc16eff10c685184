"""The computer's orders, thought out in another process a few at a time."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future

from PySide6.QtCore import QObject, Qt, Signal

from engine.play.game import Game
from engine.play.orders import Order
from engine.play.ruleset import Level
from studio.render.worker_process import HelperFailed, WorkerProcess
from studio.widgets.background import in_background
from studio.workspaces.play.ai_process import Briefing, think


class Computer(QObject):
    answered = Signal()
    failed = Signal(str)
    _finished = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.orders = deque[Order]()
        self._thinker: WorkerProcess | None = None
        self._asking = self._in_step = False
        self._finished.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def forget(self) -> None:
        """Whatever it has planned no longer applies."""
        self.orders.clear()
        self._in_step = False

    def ask(self, game: Game, levels: Mapping[str, Level]) -> None:
        if not self._asking:
            thinker = self._thinker = self._thinker or WorkerProcess()
            briefing = (
                None if self._in_step else Briefing(type(game.ruleset), game.scenario, game.seed, game.position())
            )
            self._asking = self._in_step = True
            in_background(lambda: thinker.call(think, briefing, levels)).add_done_callback(self._finished.emit)

    def _take(self, future: "Future[list[Order]]") -> None:
        self._asking = False
        try:
            orders = future.result()
        except HelperFailed as failure:
            if self._thinker:
                self.stop()
                self.failed.emit(f"The computer player stopped. Your scenario is unharmed.\n{failure}")
            return
        self.orders.extend(orders if self._in_step else ())
        self.answered.emit()

    def stop(self) -> None:
        self.forget()
        if self._thinker:
            self._thinker.stop()
            self._thinker = None
