"""Shares, and how sure they are. Every interval is of 95%."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Z = 1.959963984540054
"""How many standard deviations to either side of the mean hold 95% of a normal distribution."""


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Wilson's interval for a share. Where draws count as half a win, it is a little wider than it need be."""
    variance = wins * (games - wins) / games if games else 0
    middle = wins + Z**2 / 2
    half_width = Z * math.sqrt(variance + Z**2 / 4)
    low = (middle - half_width) / (games + Z**2)
    high = (middle + half_width) / (games + Z**2)
    return max(low, 0), min(high, 1)


class Estimate(NamedTuple):
    """A share, with its interval."""

    value: float
    low: float
    high: float

    def widened(self, error: float) -> "Estimate":
        """The same, allowing for a further, independent standard error."""
        below = math.hypot(self.value - self.low, Z * error)
        above = math.hypot(self.high - self.value, Z * error)
        return Estimate(self.value, max(self.value - below, 0), min(self.value + above, 1))

    def reversed(self) -> "Estimate":
        """The other side's."""
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)

    def __str__(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f}–{self.high:.0%})"


class Share(NamedTuple):
    """So many of so many games."""

    wins: float
    games: int

    @property
    def value(self) -> float:
        return self.wins / self.games if self.games else 0

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wins, self.games)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, *self.interval)

    def __str__(self) -> str:
        return str(self.estimate)


def is_narrow(shares: Iterable[Share], margin: float) -> bool:
    """Whether every share is known to within a margin.

    Each is judged by the value in its interval that is nearest to a half. Stopping as soon as the interval itself is
    narrow would favour lucky runs of one result, and it would hold the truth too seldom.
    """
    for share in shares:
        low, high = share.interval
        worst = min(max(0.5, low), high)
        if Z**2 * worst * (1 - worst) > margin**2 * share.games:
            return False
    return True


class Difference(NamedTuple):
    """The difference between two shares, with its interval."""

    mean: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Whether it is too large to be put down to chance."""
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        mean, low, high = [round(100 * figure) for figure in self]
        return f"{mean:+} points ({low:+} to {high:+})"


def paired(differences: Sequence[float]) -> Difference:
    """The mean of the differences within some pairs of games, each from -1 to 1.

    As in Bonett and Price's method, the interval counts one more of each extreme, which widens it when there are few.
    """
    total = sum(differences)
    mean = total / max(len(differences), 1)
    count = len(differences) + 2
    squares = sum(difference * difference for difference in differences) + 2
    middle = total / count
    half_width = Z * math.sqrt((squares / count - middle**2) / count)
    return Difference(mean, max(middle - half_width, -1), min(middle + half_width, 1))
