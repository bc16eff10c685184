"""Seeded dice that roll the same on every machine."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Everything comes from `Random.random()`, the one stream that Python promises to keep.

    The seed, the stream's name and the count of draws are the whole state.
    """

    def __init__(self, seed: int, stream: str = "game", draws: int = 0) -> None:
        self._random = random.Random(f"{seed}/{stream}").random
        self.draws = draws
        for _ in range(draws):
            self._random()

    def share(self) -> float:
        """A number from 0 up to 1."""
        self.draws += 1
        return self._random()

    def roll(self, sides: int) -> int:
        """A whole number from 1 to `sides`."""
        return int(self.share() * sides) + 1

    def chance(self, probability: float) -> bool:
        return self.share() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.roll(len(options)) - 1]
