"""What units are worth to the computer, and what it expects of a roll on a results table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.schema.results import Result, read

_LEAST_POINTS = 10
"""A unit that scores less than this is still of use."""
_USEFUL_TURNS = 4
"""With fewer turns than this to go, what a unit could still do counts for less and less."""
_POINTS_IN_STEPS = 0.3
"""The share of a unit's points that is put down to its steps. They score nothing, but bring its end nearer."""
_REPLACEABLE = 0.7
"""How much an infantry step counts, since it can be replaced."""
_SERVICE = {"combat": 1.0, "artillery": 1.3, "ship": 1.0, "support": 0.6, "supply": 2.2}
"""What a unit of each class can still do, as a multiple of its points."""


class Forecast(NamedTuple):
    """What an attack is expected to do."""

    own_losses: float
    """The attacker's, in steps."""
    results: tuple[tuple[float, int, bool], ...]
    """The chance of each result, with the steps that the defender loses and whether he retreats."""


def step_worths(kind: Definition, steps: int, turns_left: int) -> list[float]:
    """What each of a unit's steps is worth, in points and in the order in which they would be lost."""
    points = max(kind.points, _LEAST_POINTS)
    future = min(turns_left / _USEFUL_TURNS, 1)
    in_steps = _POINTS_IN_STEPS * points
    step = (in_steps + future * _SERVICE[kind.role] * points) / len(kind.defence)
    if kind.replacements == "infantry" and kind.role == "combat":
        step *= _REPLACEABLE
    return [step] * (steps - 1) + [step + points - in_steps]


def stack_losses(units: Iterable[Sequence[float]]) -> list[float]:
    """What it costs a stack to lose 0, 1, 2… steps, given its units' `step_worths`. Losses go round the units."""
    longest_first = sorted(units, key=len, reverse=True)
    rounds = range(len(longest_first[0])) if longest_first else ()
    in_order = [worths[number] for number in rounds for worths in longest_first if number < len(worths)]
    return [0.0, *accumulate(in_order)]


@lru_cache(maxsize=8192)
def forecast(column: tuple[str, ...], overrun: bool, isolated: bool, two_dice: int) -> Forecast:
    """What comes of an attack on a column of a table. `two_dice` is the percentage chance of a second die."""
    faces = [read(written, overrun) for written in column]
    ways = Counter[Result]()
    for first, second in product(faces, faces):
        ways[first] += 100 - two_dice
        ways[Result(first.attacker + second.attacker, first.defender + second.defender, first.retreat)] += two_dice
    total = ways.total()
    own_losses = 0
    effects = Counter[tuple[int, bool]]()
    for rolled, count in ways.items():
        result = rolled.against_isolated() if isolated else rolled
        own_losses += count * result.attacker
        effects[result.defender, result.retreat] += count
    results = tuple((count / total, steps, retreat) for (steps, retreat), count in effects.items() if count)
    return Forecast(own_losses / total, results)


def harm(expected: Forecast, losses: Sequence[float], ground: float, retreat_losses: float = 0) -> float:
    """What an attack is expected to cost the defender.

    `losses` is from `stack_losses`, and `ground` is what his hex is worth. `retreat_losses` is the chance that a
    retreat costs him another step.
    """
    all_steps = len(losses) - 1
    total = 0.0
    for chance, steps, retreat in expected.results:
        if steps >= all_steps:
            total += chance * (losses[all_steps] + ground)
        elif retreat:
            total += chance * (losses[steps] + ground + retreat_losses * (losses[steps + 1] - losses[steps]))
        else:
            total += chance * losses[steps]
    return total
