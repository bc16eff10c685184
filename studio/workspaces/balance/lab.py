"""Running the balance lab's work off the window's thread, one job at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.balance.batch import Progress
from engine.balance.worker_pools import ProcessPool, WorkerPool
from studio.widgets.background import BackgroundJob, Cancelled

T = TypeVar("T")

Work = Callable[[WorkerPool, Progress, Callable[[T], None]], object]
"""It is given its workers, where to report progress, and a function that hands a result over to the window."""


class Lab(QObject):
    """Plays games in the background. Unlike other such work, a job may hand over many results as it goes."""

    progressed = Signal(str, int, int)
    """What is being played, and how many games of how many are done."""
    ended = Signal(object)
    """The exception that stopped the job, which is `Cancelled` if the designer did, or None if it finished."""
    _posted = Signal(int, object)
    """From a job's thread: its number, and a function to call in the window's thread."""

    def __init__(self) -> None:
        super().__init__()
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._end)
        self._job_number = 0
        self._cancelled = threading.Event()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._job.is_busy

    def start(self, work: Work[T], take: Callable[[T], object], workers: int) -> None:
        """Start a job. Each result that it hands over is given to `take`, in the window's thread."""
        self._job_number += 1
        post = partial(self._posted.emit, self._job_number)
        cancelled = threading.Event()
        self._cancelled = cancelled
        last_report: tuple[str, int, int] | None = None

        def report_progress(doing: str, done: int, games: int) -> None:
            nonlocal last_report
            if cancelled.is_set():
                raise Cancelled
            report = doing, done, games
            if report != last_report:
                last_report = report
                post(partial(self.progressed.emit, *report))

        def hand_over(result: T) -> None:
            post(partial(take, result))

        def run() -> None:
            with ProcessPool(workers) as pool:
                work(pool, report_progress, hand_over)

        self._job.start(run)

    def _deliver(self, job_number: int, call: Callable[[], object]) -> None:
        if job_number == self._job_number:
            call()

    def _end(self, future: "Future[None]") -> None:
        self.ended.emit(future.exception())

    def cancel(self) -> None:
        """Stop at the next report of progress. What the job has found so far is still handed over."""
        self._cancelled.set()

    def abandon(self) -> None:
        """Cancel, wait for the workers to stop, and hear no more of the job."""
        self.cancel()
        self._job.abandon()
        self._job_number += 1  # Whatever it has posted is still in the queue.
