"""Work that is done on another thread, so that the window never waits."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Cancelled(Exception):
    """The designer backed out. Nothing needs saying."""


def in_background(work: Callable[[], T]) -> "Future[T]":
    """Start work on a thread of its own, which does not keep the program from quitting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as failure:
            future.set_exception(failure)

    threading.Thread(target=run, daemon=True).start()
    return future


class BackgroundJob(QObject):
    """Does one piece of work at a time. Work that has been overtaken or dropped is stale, and is never reported."""

    finished = Signal(object)
    """In the window's thread, with the `Future` of the latest work. Its `result` returns or raises as the work did."""
    _returned = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: Future[Any] | None = None
        self._next: Callable[[], object] | None = None
        self._is_stale = False
        self._returned.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        """Whether a result is still to come."""
        return self._next is not None or (self._running is not None and not self._is_stale)

    def start(self, work: Callable[[], object]) -> None:
        """Do some work, as soon as any that it overtakes has returned."""
        self.drop()
        self._next = work
        if self._running is None:
            self._run_next()

    def drop(self) -> None:
        """Want no result from any work that has been started."""
        self._next = None
        self._is_stale = True

    def give_up_if_stale(self) -> None:
        """For long work to call as it goes. Raises `Cancelled` once its result is no longer wanted."""
        if self._is_stale:
            raise Cancelled

    def abandon(self) -> None:
        """Drop the work, and wait for it to return."""
        self.drop()
        if self._running is not None:
            wait([self._running])

    def _run_next(self) -> None:
        work = self._next
        if work is not None:
            self._next = None
            self._is_stale = False
            self._running = in_background(work)
            self._running.add_done_callback(self._report)

    def _report(self, future: "Future[Any]") -> None:
        # A dialog that owns the job may have been closed while the work ran, and Qt has then deleted the job.
        with suppress(RuntimeError):
            self._returned.emit(future)

    def _take(self, future: "Future[Any]") -> None:
        self._running = None
        if self._is_stale:
            self._run_next()
        else:
            self.finished.emit(future)
