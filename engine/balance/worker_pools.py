"""The workers that play a batch's games on this machine."""

import os
import signal
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context, parent_process
from types import TracebackType
from typing import Self

from engine.balance.matchup import Matchup
from engine.balance.observing import observe, observe_parcel
from engine.balance.tally import Played

MOST_WORKERS = 60


class WorkerPool:
    """This one plays in the caller's own process."""

    hands = 1
    """How many games it may be given at once."""

    def play(self, matchup: Matchup, seed: int) -> "Future[Played]":
        """The future fails if its worker dies."""
        future: Future[Played] = Future()
        future.set_result(observe(matchup, seed))
        return future

    def mishaps(self) -> list[str]:
        """Any deaths of workers, since it was last asked, that it has made good by itself."""
        return []

    def dismiss(self) -> None:
        """At once, abandoning any games in hand."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: BaseException | TracebackType | None) -> None:
        self.dismiss()


def _settle_in() -> None:
    """A worker gives way to the window, leaves Ctrl+C to its parent, and does not outlive it."""

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(AttributeError, OSError):
        os.nice(5)


class _Worker:
    """It has a pool to itself, since a death breaks a whole pool."""

    def __init__(self) -> None:
        self.pool = ProcessPoolExecutor(1, get_context("spawn"), _settle_in)
        self.pid = self.pool.submit(os.getpid)
        self.game: Future[Played] | None = None

    @property
    def is_busy(self) -> bool:
        return self.game is not None and not self.game.done()

    def stop(self) -> None:
        with suppress(BrokenExecutor, OSError):
            pid = self.pid.result()
            if self.is_busy:
                os.kill(pid, signal.SIGTERM)
        self.pool.shutdown(cancel_futures=True)


class ProcessPool(WorkerPool):
    """They start when first needed."""

    def __init__(self, hands: int | None = None) -> None:
        self.hands = hands or min(os.cpu_count() or 1, MOST_WORKERS)
        self._workers = list[_Worker]()

    def play(self, matchup: Matchup, seed: int) -> "Future[Played]":
        if len(self._workers) < self.hands and all(one.is_busy for one in self._workers):
            self._workers.append(_Worker())
        worker = min(self._workers, key=lambda one: one.is_busy)
        try:
            worker.game = worker.pool.submit(observe_parcel, matchup.packed, seed)
        except BrokenExecutor:
            self._workers.remove(worker)
            worker.stop()
            self._workers.append(worker := _Worker())
            worker.game = worker.pool.submit(observe_parcel, matchup.packed, seed)
        return worker.game

    def dismiss(self) -> None:
        while self._workers:
            self._workers.pop().stop()
