"""Estimating, from a few trial batches, how far a dial must be turned to bring a scenario to a target."""

import math
from typing import NamedTuple

import numpy as np

from engine.balance.summary import Summary
from engine.play.levers import Dial

_LEAST_SHARE = 0.02
_GREATEST_SHARE = 0.98
"""Shares are held between these two, since the odds of a certainty are infinite."""
_MOST_DEVIATIONS = 2
"""The most that a shift of the lead counts for, in standard deviations."""
_DEVIATIONS_PER_SHARE = 8
"""How many standard deviations of the lead count as much as a shift from losing every game to winning them all."""


class Reading(NamedTuple):
    """A batch that was played with a dial at some rung."""

    rung: int
    summary: Summary


def _log_odds(share: float) -> float:
    """A share on a scale along which a dial's effect is nearly a straight line."""
    share = min(max(share, _LEAST_SHARE), _GREATEST_SHARE)
    return math.log(share / (1 - share))


class Gauge:
    """What is known of one dial's effect. The dial is taken to push one way only."""

    def __init__(self, dial: Dial, start: Summary, target: float) -> None:
        self.dial = dial
        self._start = start
        self._trials: list[Reading] = []
        self._target = target
        self._sign = 1 if target > start.points.value else -1
        """Figures are multiplied by this, so that they always rise towards the target."""

    def add(self, rung: int, summary: Summary) -> None:
        """Note a trial. The first must be of the dial's top rung."""
        self._trials.append(Reading(rung, summary))

    def nearest_trial(self) -> Reading:
        """The trial that was made nearest to the best rung."""
        best = self.best_rung()
        return min(self._trials, key=lambda trial: abs(trial.rung - best))

    def _curve(self) -> tuple[list[int], list[float]]:
        """The rungs that have been tried, in order, and the signed log odds at each, smoothed so as never to fall."""
        from scipy.optimize import isotonic_regression

        readings = [Reading(0, self._start), *self._trials]
        rungs = sorted({reading.rung for reading in readings})
        shares = []
        weights = []
        for rung in rungs:
            points = [reading.summary.points for reading in readings if reading.rung == rung]
            games = sum(share.games for share in points) or 1
            shares.append(self._sign * sum(share.wins for share in points) / games)
            weights.append(games)
        smoothed = isotonic_regression(shares, weights=weights).x
        return rungs, [self._sign * _log_odds(abs(share)) for share in smoothed]

    def target_rung(self) -> float:
        """Where on the dial the target lies, or infinity if it is beyond the dial."""
        rungs, odds = self._curve()
        wanted = self._sign * _log_odds(self._target)
        if odds[0] >= wanted:
            return 0
        for above in range(1, len(odds)):
            if odds[above] >= wanted:
                either_side = slice(above - 1, above + 1)
                return float(np.interp(wanted, odds[either_side], rungs[either_side]))
        return math.inf

    def reaches_target(self) -> bool:
        return self.target_rung() < math.inf

    def best_rung(self) -> int:
        """The dial's whole rung that comes nearest to the target."""
        return round(min(self.target_rung(), self.dial.rungs))

    def change_needed(self) -> float:
        """How drastic a change it takes to reach the target by this dial alone. It is infinite if none does."""
        return self.target_rung() / self.dial.rungs * self.dial.size

    def gain(self) -> float:
        """How far the dial's top rung moves the share towards the target.

        The final lead counts a little too, since it still shows progress where one side wins every game.
        """
        start = self._start
        top = self._trials[0].summary
        start_leads = start.leads[:, -1]
        deviations = float((top.leads[:, -1].mean() - start_leads.mean()) / max(start_leads.std(), 1))
        deviations = min(max(deviations, -_MOST_DEVIATIONS), _MOST_DEVIATIONS)
        return self._sign * (top.points.value - start.points.value + deviations / _DEVIATIONS_PER_SHARE)
