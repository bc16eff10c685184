"""What is kept of a batch: a line for each game, and totals of everything else."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.balance.statistics import Share

Key = tuple[str | int, ...]
"""What a total is of: `observing` names them all."""
NOBODY = 2
"""In a key, the side of what neither side holds."""
AT_END = 0
"""In a key, the turn that stands for the end of the game."""
HUNDREDTHS = 100
"""Values are totalled in hundredths of a point, to keep them whole."""


class Result(NamedTuple):
    """How one game ended. Sides are 0 and 1, in the scenario's order."""

    seed: int
    """`hexfront play` with this seed plays the same game."""
    winner: int | None = None
    grade: str = ""
    scores: tuple[int, ...] = ()
    leads: tuple[int, ...] = ()
    """The first side's points less the second's, at the end of each turn."""
    digest: str = ""
    failure: str = ""
    """Why the game could not be finished, or nothing if it was."""
    losses: tuple[int, ...] = ()
    """The percentage of its force that each side lost."""
    holders: tuple[int, ...] = ()
    """The side that held each of the view's stakes at the end, or `NOBODY`."""
    late_standing: tuple[int, ...] = ()
    """As the last third began, how far the first side was ahead in its goals and in points. Empty if it was over."""

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Result":
        """One that was written as JSON."""
        return cls._make([tuple(map(int, part)) if isinstance(part, list) else part for part in row])

    @property
    def points(self) -> float:
        """What the game is worth to the first side: 1 for a win, a half for a draw and 0 for a loss."""
        return 0.5 if self.winner is None else 1 - self.winner

    def points_for(self, side: int) -> float:
        return 1 - self.points if side else self.points


class Played(NamedTuple):
    """What a worker sends back from one game."""

    result: Result
    totals: dict[Key, int]


@dataclass
class Tally:
    """A batch's games so far. Its totals are whole numbers, so the order in which games finish cannot alter them."""

    results: list[Result] = field(default_factory=list)
    """In the order of their seeds, with any that failed."""
    totals: Counter[Key] = field(default_factory=Counter)
    mishaps: list[str] = field(default_factory=list, compare=False)
    """What went wrong with the workers, without costing a result."""

    def __post_init__(self) -> None:
        self._winners = Counter(result.winner for result in self.finished)

    def add(self, played: Played) -> None:
        self.results.append(played.result)
        self.totals.update(played.totals)
        if not played.result.failure:
            self._winners[played.result.winner] += 1

    @property
    def is_whole(self) -> bool:
        """Whether its results and its counts agree. They do unless `add` was cut short, as Ctrl+C could do."""
        return len(self.finished) == self._winners.total()

    @property
    def finished(self) -> list[Result]:
        return [result for result in self.results if not result.failure]

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.failure]

    def wins(self, side: int | None) -> Share:
        """The share of the games that a side has won or, given None, that were drawn."""
        return Share(self._winners[side], self._winners.total())

    @property
    def points(self) -> Share:
        """The first side's share of the games, with a draw as half a win."""
        return Share(self._winners[0] + self._winners[None] / 2, self._winners.total())

    @property
    def digest(self) -> str:
        """A hash that is the same for batches whose games all went the same way."""
        digests = " ".join(result.digest for result in self.results)
        return hashlib.sha256(digests.encode()).hexdigest()
