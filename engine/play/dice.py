"""Seeded dice that roll the same on every machine."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
_SLICE = 6
"""How many draws a computer player has for an order, before a stream must be seeded for it alone."""
_BATCH = 500
"""So few trials that the chance of no hit cannot underflow."""


def _stream(seed: int, name: str, skipped: int) -> Iterator[float]:
    """A named stream's numbers. Seeding takes time, and many dice are never rolled, so it waits for the first draw."""
    yield from islice(iter(random.Random(f"{seed}/{name}").random, None), skipped, None)


class Dice:
    """A stream of chance. Its seed, its name and the count of draws are its whole state.

    Everything comes from `Random.random()`, the one stream that Python promises to keep.
    """

    def __init__(self, seed: int, stream: str = "game", draws: int = 0) -> None:
        self.draws = draws
        self._random: Callable[[], float] = _stream(seed, stream, draws).__next__

    def share(self) -> float:
        """A number from 0 up to 1."""
        self.draws += 1
        return self._random()

    def roll(self, sides: int) -> int:
        """A whole number from 1 to `sides`."""
        return int(self.share() * sides) + 1

    def chance(self, probability: float) -> bool:
        """Whether something of some probability happens."""
        return self.share() < probability

    def hits(self, trials: int, probability: float) -> int:
        """How many of some trials succeed. It takes few draws, and only arithmetic that every machine does alike."""
        if probability > 0.5:
            return trials - self.hits(trials, 1 - probability)
        hits = 0
        while trials > 0 and probability > 0:
            hits += self._binomial(min(trials, _BATCH), probability)
            trials -= _BATCH
        return hits

    def _binomial(self, trials: int, probability: float) -> int:
        """One draw, read against the running total of the chances of 0, 1, 2… hits."""
        miss = 1 - probability
        # Raised by squaring, because `**` may round differently from one machine to another.
        chance = 1.0
        power = miss
        for bit in range(trials.bit_length()):
            if trials >> bit & 1:
                chance *= power
            power *= power
        left = self.share() - chance
        odds = probability / miss
        hits = 0
        while left >= 0 and hits < trials:
            chance *= odds * (trials - hits) / (hits + 1)
            left -= chance
            hits += 1
        return hits

    def pick(self, options: Sequence[T]) -> T:
        """One of some options, each as likely as another."""
        return options[self.roll(len(options)) - 1]


class AiDice(Dice):
    """The dice for a computer player's choices, which start afresh for each of its orders.

    Seeding is slow, so the first few draws of every order are a slice of one stream.
    """

    def __init__(self, seed: int, seat: str) -> None:
        self._seed = seed
        self._stream = f"player/{seat}"
        self._order = 0
        self.draws = 0
        self._slices = _stream(seed, self._stream, 0)
        self._drawn = list[float]()

    def for_order(self, number: int) -> Dice:
        """These dice, set for a seat's order of some number."""
        self._order = number
        self.draws = 0
        return self

    def share(self) -> float:
        draws = self.draws
        if draws < _SLICE:
            self.draws += 1
            while len(self._drawn) < (self._order + 1) * _SLICE:
                self._drawn += islice(self._slices, 64 * _SLICE)
            return self._drawn[self._order * _SLICE + draws]
        if draws == _SLICE:
            self._random = _stream(self._seed, f"{self._stream}/{self._order}", 0).__next__
        return super().share()
