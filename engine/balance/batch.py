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
_PULSE = 0.1
_SAVE_EVERY = 5.0
"""In seconds."""
_LOOK_AHEAD = 20
"""How many games a worker may finish beyond one that is slow."""

Watch = Callable[[Tally], None]
"""Shown the tally as it grows, several times a second. It may raise, to cancel."""


@dataclass(frozen=True)
class Plan:
    games: int
    seed: int = 1
    margin: float = 0
    """With one, it stops as soon as each side's share of wins is known to within that."""
    skipped: int = 0
    """How many of the seed's games to pass over."""

    @property
    def first_seed(self) -> int:
        return self.seed * MOST_GAMES + self.skipped

    @property
    def most_needed(self) -> int:
        return min(self.games, math.ceil((Z / self.margin / 2) ** 2)) if self.margin else self.games

    def is_met(self, tally: Tally) -> bool:
        narrow = self.margin and tally.points.games and is_narrow(map(tally.wins, (0, 1)), self.margin)
        return bool(narrow) or len(tally.results) >= self.games


class _Dispatcher:
    """Hands out seeds, and takes their results back in order. A game whose worker dies gets one more try."""

    def __init__(self, matchup: Matchup, plan: Plan, pool: WorkerPool, tally: Tally) -> None:
        self._matchup = matchup
        self._plan = plan
        self._pool = pool
        self._tally = tally
        self._next = plan.first_seed + len(tally.results)
        self._in_hand: dict[Future[Played], int] = {}
        self._early: dict[int, Played] = {}
        self._again = deque[int]()
        self._retried = set[int]()

    def _hand_out(self) -> None:
        plan = self._plan
        hands = self._pool.hands
        end = plan.first_seed + min(plan.games, len(self._tally.results) + _LOOK_AHEAD * hands)
        while len(self._in_hand) < hands and (self._again or self._next < end):
            seed, self._next = (self._again.popleft(), self._next) if self._again else (self._next, self._next + 1)
            self._in_hand[self._pool.play(self._matchup, seed)] = seed

    def _take(self, future: "Future[Played]") -> None:
        seed = self._in_hand.pop(future)
        if future.exception() is None:
            self._early[seed] = future.result()
        elif seed in self._retried:
            self._early[seed] = Played(Result(seed, failure=f"Its worker died twice: {future.exception()}"), {})
        else:
            self._retried.add(seed)
            self._again.append(seed)
            self._tally.mishaps.append(f"A worker died with seed {seed} in hand. That game was played again.")

    def step(self) -> None:
        self._hand_out()
        for future in wait(self._in_hand, _PULSE, FIRST_COMPLETED).done:
            self._take(future)
        plan = self._plan
        tally = self._tally
        while not plan.is_met(tally) and (played := self._early.pop(plan.first_seed + len(tally.results), None)):
            tally.add(played)


def play_batch(matchup: Matchup, plan: Plan, pool: WorkerPool, watch: Watch = lambda tally: None) -> Tally:
    """If it is interrupted in any way, the same call later goes on from about where it stopped."""
    journal = Journal(matchup, plan.first_seed)
    tally = journal.read()
    if overshoots := _overshoots(plan, tally):
        tally = Tally()
    dispatcher = _Dispatcher(matchup, plan, pool, tally)
    saved = time.monotonic()
    try:
        watch(tally)
        while not plan.is_met(tally):
            dispatcher.step()
            watch(tally)
            if time.monotonic() - saved > _SAVE_EVERY * (1 + len(tally.results) / 5000) and not overshoots:
                journal.write(tally)
                saved = time.monotonic()
    except BaseException:
        if tally.results and tally.is_whole and not overshoots:
            journal.write(tally)
        raise
    tally.mishaps += pool.mishaps()
    if not overshoots:
        journal.close()
    return tally


def _overshoots(plan: Plan, kept: Tally) -> bool:
    """Whether a batch that was interrupted had already played more games than this plan would."""
    so_far = Tally()
    for result in kept.results:
        if plan.is_met(so_far):
            return True
        so_far.add(Played(result, {}))
    return False
