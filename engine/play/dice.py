"""Seeded dice that roll the same on every machine."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
_BATCH = 500
"""So few trials that the chance of no hit cannot underflow."""


class Dice:
    """Everything comes from `Random.random()`, the one stream that Python promises to keep.

    The seed, the stream's name and the count of draws are the whole state.
    """

    def __init__(self, seed: int, stream: str = "game", draws: int = 0) -> None:
        self._name, self.draws = f"{seed}/{stream}", draws
        self._random: Callable[[], float] = self._first_draw

    def _first_draw(self) -> float:
        """Seeding takes time, and many dice are never rolled."""
        self._random = random.Random(self._name).random
        for _ in range(self.draws - 1):
            self._random()
        return self._random()

    def share(self) -> float:
        """A number from 0 up to 1."""
        self.draws += 1
        return self._random()

    def roll(self, sides: int) -> int:
        """A whole number from 1 to `sides`."""
        return int(self.share() * sides) + 1

    def chance(self, probability: float) -> bool:
        return self.share() < probability

    def hits(self, trials: int, probability: float) -> int:
        """How many of some trials succeed. It takes few draws, and only arithmetic that every machine does alike."""
        if probability > 0.5:
            return trials - self.hits(trials, 1 - probability)
        hits, miss = 0, 1 - probability
        while trials > 0 and probability > 0:
            batch, trials, term, power = min(trials, _BATCH), trials - _BATCH, 1.0, miss
            for bit in range(batch.bit_length()):
                term, power = term * power if batch >> bit & 1 else term, power * power
            left, count, odds = self.share() - term, 0, probability / miss
            while left >= 0 and count < batch:
                term *= odds * (batch - count) / (count + 1)
                left, count = left - term, count + 1
            hits += count
        return hits

    def pick(self, options: Sequence[T]) -> T:
        return options[self.roll(len(options)) - 1]
