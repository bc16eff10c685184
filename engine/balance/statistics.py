"""Shares, and how sure they are. Every interval is of 95%."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Z = 1.959963984540054


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Where draws count as half a win, it is a little wider than it need be."""
    middle = wins + Z**2 / 2
    half = Z * math.sqrt((wins * (games - wins) / games if games else 0) + Z**2 / 4)
    return max((middle - half) / (games + Z**2), 0), min((middle + half) / (games + Z**2), 1)


class Share(NamedTuple):
    wins: float
    games: int

    @property
    def value(self) -> float:
        return self.wins / self.games if self.games else 0

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wins, self.games)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.0%} ({100 * low:.0f}–{high:.0%})"


def is_narrow(shares: Iterable[Share], margin: float) -> bool:
    """Whether every share is known to within a margin.

    Each is judged by the value in its interval that is nearest to a half. Stopping as soon as the interval itself is
    narrow would favour lucky runs of one result, and it would hold the truth too seldom.
    """
    worst = ((min(max(0.5, share.interval[0]), share.interval[1]), share.games) for share in shares)
    return all(Z**2 * share * (1 - share) <= margin**2 * games for share, games in worst)


class Difference(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        return "{:+.0f} points ({:+.0f} to {:+.0f})".format(*(round(100 * one) for one in self))


def paired(differences: Sequence[float]) -> Difference:
    """Of figures from -1 to 1. As in Bonett and Price's method, one of each extreme is added, to widen a few."""
    count = len(differences) + 2
    total = sum(differences)
    middle = total / count
    half = Z * math.sqrt(((sum(one * one for one in differences) + 2) / count - middle**2) / count)
    return Difference(total / (len(differences) or 1), max(middle - half, -1), min(middle + half, 1))
