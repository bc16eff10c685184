"""Playing each side's plans in their proportions."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from engine.balance.approaches import AS_WRITTEN, Approach, Fixture, Pairing
from engine.play.ruleset import Level

_STEPS = 0.7548776662466927, 0.5698402909980532
"""The multiples of these fall evenly, alone and in pairs. So even a few games use each plan as often as is due."""


class Mix(NamedTuple):
    """Some approaches of one side, each with the share of its games in which it is used."""

    approaches: tuple[Approach, ...] = (AS_WRITTEN,)
    weights: tuple[float, ...] = (1,)

    def in_game(self, side: int, number: int) -> Approach:
        """The approach that a side uses in one of a run of games."""
        draw = (0.5 + number * _STEPS[side]) % 1
        return self.approaches[bisect_right(list(accumulate(self.weights[:-1])), draw)]

    def at_level(self, level: Level | None) -> "Mix":
        return Mix(tuple(approach._replace(level=level) for approach in self.approaches), self.weights)


class Mixes(NamedTuple):
    """How both sides are played: a mix for each."""

    first: Mix = Mix()
    second: Mix = Mix()

    def pairing(self, number: int) -> Pairing:
        """The approaches in one of a run of games."""
        return self.first.in_game(0, number), self.second.in_game(1, number)

    def with_approach(self, side: int, approach: Approach) -> "Mixes":
        """The same, with one side always played in one way."""
        only = Mix((approach,))
        return Mixes(self.first, only) if side else Mixes(only, self.second)

    def at_levels(self, first: Level | None, second: Level | None) -> "Mixes":
        """The same plans, in the hands of other computer players."""
        return Mixes(self.first.at_level(first), self.second.at_level(second))

    def fixtures(self, first_seed: int, games: int, is_detailed: bool = False) -> list[Fixture]:
        """A run of games."""
        return [Fixture(first_seed + number, self.pairing(number), is_detailed) for number in range(games)]
