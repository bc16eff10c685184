"""The computer's orders, thought out in another process a few at a time."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.play.game import Game
from engine.play.orders import Order
from engine.play.ruleset import Level
from studio.render.worker_process import WorkerFailed, WorkerProcess
from studio.widgets.background import BackgroundJob
from studio.workspaces.play.ai_process import GameCopy, next_orders


class Computer(QObject):
    """Plays every seat that no human does. Its process starts when it is first asked."""

    answered = Signal()
    """There are more `orders`."""
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.orders = deque[Order]()
        """What it has planned, and the game has yet to be given."""
        self._process: WorkerProcess | None = None
        self._is_in_step = False
        """Whether the process's copy of the game is as this one will be, once `orders` have been given."""
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._take_orders)

    def ask(self, game: Game, levels: Mapping[str, Level]) -> None:
        """Start thinking of the next orders, unless it is already."""
        if self._job.is_busy:
            return
        if self._process is None:
            self._process = WorkerProcess()
        copy = None
        if not self._is_in_step:
            copy = GameCopy(type(game.ruleset), game.scenario, game.seed, game.position())
        self._is_in_step = True
        self._job.start(partial(self._process.call, next_orders, copy, levels))

    def forget(self) -> None:
        """Drop all that it has planned or is planning, since the game has changed."""
        self._job.drop()
        self.orders.clear()
        self._is_in_step = False

    def stop(self) -> None:
        """End its process."""
        self.forget()
        if self._process:
            self._process.stop()
            self._process = None

    def _take_orders(self, future: "Future[list[Order]]") -> None:
        try:
            self.orders.extend(future.result())
        except WorkerFailed as failure:
            self.stop()
            self.failed.emit(f"The computer player stopped. Your scenario is unharmed.\n{failure}")
        else:
            self.answered.emit()
