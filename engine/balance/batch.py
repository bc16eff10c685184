"""Playing a batch of games. The results depend on the seed alone, never on how many workers share them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from engine.balance.approaches import Fixture
from engine.balance.dispatching import Dispatcher
from engine.balance.journal import Journal
from engine.balance.matchup import Matchup
from engine.balance.statistics import Z, is_narrow
from engine.balance.tally import Played, Tally
from engine.balance.worker_pools import WorkerPool

MOST_GAMES = 1_000_000

Watch = Callable[[Tally], None]
"""Shown the tally as it grows, several times a second. It may raise, to cancel."""

Progress = Callable[[str, int, int], None]
"""Told what is being played, and how many games of about how many are done. It may raise, to cancel."""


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


def play_batch(matchup: Matchup, plan: Plan, pool: WorkerPool, watch: Watch = lambda tally: None) -> Tally:
    """Play a plan's games. If it is interrupted in any way, the same call later goes on from about where it stopped."""
    journal = Journal(matchup, plan.first_seed)
    tally = journal.read()
    if any(result.seed != seed for seed, result in enumerate(tally.results, start=plan.first_seed)):
        tally = Tally()
    # The journal of a longer batch is left for that batch to go on from.
    keeps_journal = not _overshoots(plan, tally)
    if not keeps_journal:
        tally = Tally()
    seeds = range(plan.first_seed + len(tally.results), plan.first_seed + plan.games)
    dispatcher = Dispatcher(matchup, map(Fixture, seeds), pool, tally.mishaps)
    try:
        watch(tally)
        while not plan.is_met(tally):
            for played in dispatcher.step():
                if not plan.is_met(tally):
                    tally.add(played)
            watch(tally)
            if keeps_journal:
                journal.write_if_due(tally)
    except BaseException:
        if keeps_journal:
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
