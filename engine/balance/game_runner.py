"""Playing whatever games some work asks for, so that it can be cancelled and resumed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from engine.balance.approaches import Fixture
from engine.balance.dispatching import Dispatcher
from engine.balance.journal import Journal
from engine.balance.matchup import Matchup
from engine.balance.tally import Result
from engine.balance.worker_pools import WorkerPool
from engine.model.limits import BadInput


class GameRunner:
    """Plays the games of an assessment or a trial, and keeps a journal of them.

    Such work asks for the same games, given the same results, so it is resumed by handing it the journal's again.
    `tick` is called several times a second while games are played. It may raise, to cancel.
    """

    def __init__(self, matchup: Matchup, pool: WorkerPool, name: str) -> None:
        self.matchup = matchup
        self.tick: Callable[[], None] = lambda: None
        self._pool = pool
        self._journal = Journal(matchup, name)
        self.tally = self._journal.read()
        """Every game so far, in the order in which it was asked for. The totals are those of the detailed ones."""
        self.games_given = 0

    def play(self, fixtures: Sequence[Fixture]) -> Iterator[tuple[Fixture, Result]]:
        """Each fixture with its result, in order, leaving out any that fails. The caller may stop at any point."""
        for number, result in enumerate(self._results(fixtures)):
            self.games_given += 1
            if not result.failure:
                yield fixtures[number], result

    def _results(self, fixtures: Sequence[Fixture]) -> Iterator[Result]:
        kept = self.tally.results[self.games_given : self.games_given + len(fixtures)]
        for fixture, result in zip(fixtures, kept, strict=False):
            if result.seed != fixture.seed:
                self._journal.delete()
                raise BadInput("The games that were kept from last time do not fit, and are dropped. Start it again.")
            yield result
        to_play = len(fixtures) - len(kept)
        dispatcher = Dispatcher(self.matchup, fixtures[len(kept) :], self._pool, self.tally.mishaps)
        while to_play:
            self.tick()
            for played in dispatcher.step():
                to_play -= 1
                self.tally.add(played)
                yield played.result
            self._journal.write_if_due(self.tally)

    @contextmanager
    def resumable(self) -> Iterator[None]:
        """Keep the games if the work is interrupted in any way, and forget them once it is done."""
        try:
            yield
        except BadInput:
            raise
        except BaseException:
            self._journal.write(self.tally)
            raise
        self.tally.mishaps += self._pool.mishaps()
        self._journal.delete()
