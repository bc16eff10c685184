"""The workers that play a batch's games on this machine."""

import os
import signal
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context, parent_process
from types import TracebackType
from typing import Self

from engine.balance.approaches import Fixture
from engine.balance.matchup import Matchup
from engine.balance.observing import observe, observe_packed
from engine.balance.tally import Played

MOST_WORKERS = 60
_NICENESS = 5


class WorkerPool:
    """Whatever plays a batch's games. This base class plays them in the caller's own process."""

    capacity = 1
    """How many games it may be given at once."""

    def play(self, matchup: Matchup, fixture: Fixture) -> "Future[Played]":
        """Start a game. The future fails if its worker dies."""
        future: Future[Played] = Future()
        future.set_result(observe(matchup, fixture))
        return future

    def mishaps(self) -> list[str]:
        """Any deaths of workers, since it was last asked, that it has made good by itself."""
        return []

    def close(self) -> None:
        """Stop the workers at once, abandoning any games in hand."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: BaseException | TracebackType | None) -> None:
        self.close()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _set_up_worker() -> None:
    """Make a new worker give way to the window, leave Ctrl+C to its parent, and not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Windows has no `nice`.
    with suppress(AttributeError, OSError):
        os.nice(_NICENESS)


class _Worker:
    """One process. It has an executor to itself, since a death breaks a whole executor."""

    def __init__(self) -> None:
        self._executor = ProcessPoolExecutor(1, get_context("spawn"), _set_up_worker)
        self._pid = self._executor.submit(os.getpid)
        self._game: Future[Played] | None = None

    @property
    def is_busy(self) -> bool:
        return self._game is not None and not self._game.done()

    def play(self, matchup: Matchup, fixture: Fixture) -> "Future[Played]":
        """Start a game. Raises `BrokenExecutor` if the process has died."""
        self._game = self._executor.submit(observe_packed, matchup.packed, fixture)
        return self._game

    def stop(self) -> None:
        """End the process, without waiting for its game."""
        with suppress(BrokenExecutor, OSError):
            pid = self._pid.result()
            if self.is_busy:
                os.kill(pid, signal.SIGTERM)
        self._executor.shutdown(cancel_futures=True)


class ProcessPool(WorkerPool):
    """Plays games in other processes, by default one for each core. Each starts when it is first needed."""

    def __init__(self, workers: int | None = None) -> None:
        self.capacity = workers or min(os.cpu_count() or 1, MOST_WORKERS)
        self._workers: list[_Worker] = []

    def play(self, matchup: Matchup, fixture: Fixture) -> "Future[Played]":
        worker = self._free_worker()
        try:
            return worker.play(matchup, fixture)
        except BrokenExecutor:
            self._workers.remove(worker)
            worker.stop()
            return self._start_worker().play(matchup, fixture)

    def _free_worker(self) -> _Worker:
        """An idle worker, or else a new one. If there can be no more, a game must queue for the first."""
        for worker in self._workers:
            if not worker.is_busy:
                return worker
        if len(self._workers) < self.capacity:
            return self._start_worker()
        return self._workers[0]

    def _start_worker(self) -> _Worker:
        worker = _Worker()
        self._workers.append(worker)
        return worker

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()
