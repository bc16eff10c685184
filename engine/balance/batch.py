"""Playing a batch of games. The results depend on the seed alone, never on how many workers share them."""

import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from engine.balance.journal import Journal
from engine.balance.matchup import Matchup
from engine.balance.statistics import Z, is_narrow
from engine.balance.tally import Played, Result, Tally
from engine.balance.worker_pools import WorkerPool

MOST_GAMES = 1_000_000
_WATCH_SECONDS = 0.1
"""The longest that a batch waits for a game before it shows its tally again."""
_SAVE_SECONDS = 5.0
_GAMES_THAT_DOUBLE_THE_WAIT = 5000
"""A long journal takes longer to write, so it is written less often."""
_LOOK_AHEAD = 20
"""How many games a worker may finish beyond one that is slow."""

Watch = Callable[[Tally], None]
"""Shown the tally as it grows, several times a second. It may raise, to cancel."""


@dataclass(frozen=True)
class Plan:
    """Which games a batch plays, and when it stops."""

    games: int
    seed: int = 1
    margin: float = 0
    """If it is not 0, the batch stops as soon as each side's share of wins is known to within this."""
    skipped: int = 0
    """How many of the seed's games to pass over."""

    @property
    def first_seed(self) -> int:
        """The seed of its first game. Batches with different seeds share no game."""
        return self.seed * MOST_GAMES + self.skipped

    @property
    def most_needed(self) -> int:
        """How many games it will play at most. An even scenario needs the most to reach a margin."""
        if not self.margin:
            return self.games
        return min(self.games, math.ceil((Z / self.margin / 2) ** 2))

    def is_met(self, tally: Tally) -> bool:
        """Whether enough games have been played."""
        if len(tally.results) >= self.games:
            return True
        if not self.margin or not tally.points.games:
            return False
        return is_narrow([tally.wins(0), tally.wins(1)], self.margin)


class _Dispatcher:
    """Hands out seeds, and takes their results back in order. A game whose worker dies gets one more try."""

    def __init__(self, matchup: Matchup, plan: Plan, pool: WorkerPool, tally: Tally) -> None:
        self._matchup = matchup
        self._plan = plan
        self._pool = pool
        self._tally = tally
        self._next_seed = plan.first_seed + len(tally.results)
        self._running: dict[Future[Played], int] = {}
        """The seed of each game that a worker has."""
        self._finished: dict[int, Played] = {}
        """By seed, the games that wait for earlier ones before they join the tally."""
        self._to_retry = deque[int]()
        self._retried = set[int]()

    def step(self) -> None:
        """Keep the workers busy, wait a moment for their games, and add to the tally those whose turn has come."""
        self._hand_out()
        for future in wait(self._running, _WATCH_SECONDS, FIRST_COMPLETED).done:
            self._take_back(future)
        while not self._plan.is_met(self._tally):
            due_seed = self._plan.first_seed + len(self._tally.results)
            if due_seed not in self._finished:
                break
            self._tally.add(self._finished.pop(due_seed))

    def _hand_out(self) -> None:
        capacity = self._pool.capacity
        games_allowed = min(self._plan.games, len(self._tally.results) + _LOOK_AHEAD * capacity)
        while len(self._running) < capacity:
            if self._to_retry:
                seed = self._to_retry.popleft()
            elif self._next_seed < self._plan.first_seed + games_allowed:
                seed = self._next_seed
                self._next_seed += 1
            else:
                break
            future = self._pool.play(self._matchup, seed)
            self._running[future] = seed

    def _take_back(self, future: "Future[Played]") -> None:
        seed = self._running.pop(future)
        if future.exception() is None:
            self._finished[seed] = future.result()
        elif seed in self._retried:
            self._finished[seed] = Played(Result(seed, failure=f"Its worker died twice: {future.exception()}"), {})
        else:
            self._retried.add(seed)
            self._to_retry.append(seed)
            self._tally.mishaps.append(f"A worker died with seed {seed} in hand. That game was played again.")


def play_batch(matchup: Matchup, plan: Plan, pool: WorkerPool, watch: Watch = lambda tally: None) -> Tally:
    """Play a plan's games. If it is interrupted in any way, the same call later goes on from about where it stopped."""
    journal = Journal(matchup, plan.first_seed)
    tally = journal.read()
    # The journal of a longer batch is left for that batch to go on from.
    keeps_journal = not _overshoots(plan, tally)
    if not keeps_journal:
        tally = Tally()
    dispatcher = _Dispatcher(matchup, plan, pool, tally)
    last_saved = time.monotonic()
    try:
        watch(tally)
        while not plan.is_met(tally):
            dispatcher.step()
            watch(tally)
            save_seconds = _SAVE_SECONDS * (1 + len(tally.results) / _GAMES_THAT_DOUBLE_THE_WAIT)
            if keeps_journal and time.monotonic() - last_saved > save_seconds:
                journal.write(tally)
                last_saved = time.monotonic()
    except BaseException:
        if keeps_journal and tally.results and tally.is_whole:
            journal.write(tally)
        raise
    tally.mishaps += pool.mishaps()
    if keeps_journal:
        journal.delete()
    return tally


def _overshoots(plan: Plan, kept: Tally) -> bool:
    """Whether a batch that was interrupted had already played more games than this plan would."""
    so_far = Tally()
    for result in kept.results:
        if plan.is_met(so_far):
            return True
        so_far.add(Played(result, {}))
    return False
