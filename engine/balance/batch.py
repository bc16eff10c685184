"""Playing a batch of games. The results depend on the seed alone, never on how many workers share them."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

from engine.model.scenario import Scenario
from engine.play.game import Game
from engine.play.ruleset import Level, Ruleset

_Z = 1.959964
"""For intervals of 95%."""
_SEEDS_PER_BATCH = 1_000_000


@dataclass(frozen=True, slots=True)
class Result:
    seed: int
    """`hexfront play` with this seed plays the same game."""
    winner: str | None = None
    digest: str = ""
    failure: str = ""


class Player:
    """Plays one game after another of a scenario, which is checked once."""

    def __init__(self, ruleset: type[Ruleset], scenario: Scenario, levels: Mapping[str, Level]) -> None:
        self._first, self._levels = Game(ruleset(), scenario, 0), levels

    def play(self, seed: int) -> Result:
        try:
            game = self._first.again(seed)
            game.auto_play(self._levels)
            assert game.outcome is not None
            return Result(seed, game.outcome.winner, game.digest)
        except Exception as failure:
            return Result(seed, failure=repr(failure))


_in_this_worker: list[Player] = []


def _start_worker(ruleset: type[Ruleset], scenario: Scenario, levels: Mapping[str, Level]) -> None:
    _in_this_worker.append(Player(ruleset, scenario, levels))


def _play(seed: int) -> Result:
    return _in_this_worker[0].play(seed)


def play_batch(
    ruleset: Ruleset, scenario: Scenario, levels: Mapping[str, Level], games: int, seed: int, workers: int
) -> Iterator[Result]:
    """The results, in order. Raises `BadInput` if the scenario cannot be played."""
    setting = type(ruleset), scenario, levels
    player, seeds = Player(*setting), range(seed * _SEEDS_PER_BATCH, seed * _SEEDS_PER_BATCH + games)
    if min(workers, games) <= 1:
        yield from map(player.play, seeds)
        return
    pool = ProcessPoolExecutor(min(workers, games), get_context("spawn"), _start_worker, setting)
    try:
        yield from pool.map(_play, seeds, chunksize=2)
    finally:
        pool.shutdown(cancel_futures=True)


def wilson(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    middle = wins + _Z**2 / 2
    half = _Z * math.sqrt((wins * (games - wins) / games if games else 0) + _Z**2 / 4)
    return max((middle - half) / (games + _Z**2), 0), min((middle + half) / (games + _Z**2), 1)


@dataclass(frozen=True)
class Tally:
    results: Sequence[Result]

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.failure]

    def wins(self, side: str | None) -> int:
        """None counts the draws."""
        return sum(result.winner == side and not result.failure for result in self.results)

    def interval(self, side: str) -> tuple[float, float]:
        return wilson(self.wins(side), len(self.results) - len(self.failed))

    @property
    def digest(self) -> str:
        return hashlib.sha256(" ".join(result.digest for result in self.results).encode()).hexdigest()
