"""Seeded dice that roll the same on every machine."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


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

    def pick(self, options: Sequence[T]) -> T:
        return options[self.roll(len(options)) - 1]
