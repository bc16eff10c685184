"""Handing games to workers, and taking their results back in order."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from engine.balance.approaches import Fixture
from engine.balance.matchup import Matchup
from engine.balance.tally import Played, Result
from engine.balance.worker_pools import WorkerPool

_WAIT_SECONDS = 0.1
"""The longest that a step waits for a game."""
_LOOK_AHEAD = 20
"""How many games a worker may finish beyond one that is slow."""


class _Job(NamedTuple):
    number: int
    fixture: Fixture
    is_retry: bool = False


class Dispatcher:
    """Plays some fixtures. A game whose worker dies gets one more try, which is noted in `mishaps`."""

    def __init__(self, matchup: Matchup, fixtures: Iterable[Fixture], pool: WorkerPool, mishaps: list[str]) -> None:
        self._matchup = matchup
        self._waiting = (_Job(number, fixture) for number, fixture in enumerate(fixtures))
        self._pool = pool
        self._mishaps = mishaps
        self._handed_out = 0
        self._taken = 0
        self._running: dict[Future[Played], _Job] = {}
        self._finished: dict[int, Played] = {}
        """By number, the games that wait for earlier ones."""
        self._to_retry = deque[_Job]()

    def step(self) -> list[Played]:
        """Keep the workers busy, wait a moment for their games, and return those whose turn has come."""
        self._hand_out()
        for future in wait(self._running, _WAIT_SECONDS, FIRST_COMPLETED).done:
            self._take_back(future)
        due = []
        while self._taken in self._finished:
            due.append(self._finished.pop(self._taken))
            self._taken += 1
        return due

    def _hand_out(self) -> None:
        while len(self._running) < self._pool.capacity and (job := self._next_job()):
            self._running[self._pool.play(self._matchup, job.fixture)] = job

    def _next_job(self) -> _Job | None:
        if self._to_retry:
            return self._to_retry.popleft()
        if self._handed_out >= self._taken + _LOOK_AHEAD * self._pool.capacity:
            return None
        self._handed_out += 1
        return next(self._waiting, None)

    def _take_back(self, future: "Future[Played]") -> None:
        job = self._running.pop(future)
        seed = job.fixture.seed
        if future.exception() is None:
            self._finished[job.number] = future.result()
        elif job.is_retry:
            failure = f"Its worker died twice: {future.exception()}"
            self._finished[job.number] = Played(Result(seed, failure=failure), {})
        else:
            self._to_retry.append(job._replace(is_retry=True))
            self._mishaps.append(f"A worker died with seed {seed} in hand. That game was played again.")
