"""The verdict that a share leads to."""

from typing import Literal

from engine.balance.statistics import Estimate
from engine.model.scenario import Scenario

Verdict = Literal["undecided", "first", "balanced", "second", "broken"]
"""First and second are the side that it favours."""
FAIR_LOW = 0.35
FAIR_HIGH = 0.65
"""A scenario is balanced if the first side's share lies between these two."""
MOST_DRAWS = 0.5
"""With a greater share of draws, a scenario is undecided."""


def verdict_of(share: float, draws: float, is_broken: bool = False) -> Verdict:
    if is_broken:
        return "broken"
    if draws > MOST_DRAWS:
        return "undecided"
    if share > FAIR_HIGH:
        return "first"
    return "second" if share < FAIR_LOW else "balanced"


def verdict_in_words(verdict: Verdict, share: Estimate, scenario: Scenario) -> str:
    """A verdict in a few words, hedged unless the share's whole interval agrees."""
    if verdict == "broken":
        return "Broken: a cheap trick does as well as real play"
    if verdict == "undecided":
        return "Undecided: most games are drawn"
    if verdict == "balanced":
        return "Balanced" if share.low >= FAIR_LOW and share.high <= FAIR_HIGH else "Probably balanced"
    first, second = scenario.sides.values()
    side = first if verdict == "first" else second
    is_sure = share.low > FAIR_HIGH or share.high < FAIR_LOW
    return f"Favours {side.title}" if is_sure else f"Probably favours {side.title}"
