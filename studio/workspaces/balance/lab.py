"""Running the balance lab's work off the window's thread, one job at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.balance.study import Progress
from engine.balance.tally import Tally
from engine.balance.worker_pools import ProcessPool, WorkerPool
from studio.widgets.background import Cancelled, in_background

T = TypeVar("T")


class Lab(QObject):
    progressed = Signal(str, int, int)
    """What is being played, and how many games of how many are done."""
    ended = Signal(object)
    """With whatever stopped the job, or None if it finished."""
    _called = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._job: Future[Any] | None = None
        self._stop = threading.Event()
        self._ticket = object()
        self._called.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def _answer(self, ticket: object, call: Callable[[], object]) -> None:
        if ticket is self._ticket:
            call()

    def start(
        self,
        work: Callable[[WorkerPool, Progress, Callable[[T], None]], object],
        take: Callable[[T], object],
        workers: int,
    ) -> None:
        """`work` is given its workers, where to report, and a function that hands a result to `take` in the window."""
        stop, ticket = self._stop, self._ticket = threading.Event(), object()
        told: list[object] = [None]

        def progress(doing: str, tally: Tally, games: int) -> None:
            if stop.is_set():
                raise Cancelled
            if told[0] != (news := (doing, len(tally.results), games)):
                told[0] = news
                self._called.emit(ticket, lambda: self.progressed.emit(*news))

        def run() -> None:
            with ProcessPool(workers) as pool:
                work(pool, progress, lambda result: self._called.emit(ticket, lambda: take(result)))

        self._job = in_background(run)
        self._job.add_done_callback(lambda job: self._called.emit(ticket, lambda: self._end(job)))

    def _end(self, job: "Future[Any]") -> None:
        self._job = None
        self.ended.emit(job.exception())

    def cancel(self) -> None:
        self._stop.set()

    def abandon(self) -> None:
        """Cancel, wait for the workers to stop, and hear no more of the job."""
        self.cancel()
        wait([self._job] if self._job else [])
        self._job = None
        self._ticket = object()
