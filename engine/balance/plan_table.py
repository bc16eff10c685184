"""The table of plan against plan: what is known of each cell, its solution, and where more games would tell most.

Rows are the first side's plans, and every figure is the first side's share. A cell is estimated from its own games and
from those of its row and column, since a plan that does well against one answer usually does well against others.
"""

from typing import NamedTuple

import numpy as np

from engine.balance.tally import Result
from engine.grid.hexes import Floats, Ints

Cell = tuple[int, int]

# These are standard deviations of a share, before any game is played.
_SPREAD_OF_SCENARIOS = 0.4
_SPREADS_OF_PLANS = 0.04, 0.06, 0.09, 0.13, 0.2
"""The one that best explains the games is used."""
_PAIRS_TO_PLANS = 0.4
"""How much of that again comes of how one plan meets another."""

_LEAST_VARIANCE = 0.04
"""That of one game's result, even if all so far have ended alike."""
_TIE_BREAK = 0.01
"""What the final lead adds to a result at most. It ranks plans that win, or lose, every game."""
_LEAST_WEIGHT = 0.15
"""A plan with less weight in a mix is likely to be there by luck."""
_SAMPLES = 400
_ALWAYS = 0.1
"""The doubt that is kept for the plans in a mix, so that a side whose best is known still plays that one."""


class Solution(NamedTuple):
    """What follows from the games so far."""

    cells: Floats
    """The estimate of each."""
    mixes: tuple[Floats, Floats]
    """How often each side should use each of its plans."""
    value: float
    """The share when both do so. The mixes were partly lucky, so it is only a first answer."""
    value_error: float
    """Its standard error."""
    choice_error: float
    """The standard error that comes of perhaps not having found the best plans."""
    priorities: Floats
    """For each cell, its part of the next games."""


def best_mix(shares: Floats) -> Floats:
    """The weights of a table's rows that make the most of the worst column, by a linear programme."""
    from scipy.optimize import linprog

    rows, columns = shares.shape
    # The unknowns are the weights, and the share that they make sure of.
    solved = linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-shares.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * rows + [(None, None)],
    )
    weights: Floats = solved.x[:rows]
    return weights


def _without_lucky_plans(mix: Floats) -> Floats:
    kept = np.where(mix >= min(_LEAST_WEIGHT, mix.max()), mix.round(2), 0)
    weights: Floats = kept / kept.sum()
    return weights


def _doubts(best_answers: Ints, plans: int) -> Floats:
    """For each plan, how unsure it is whether it is the best, given which was in each sample."""
    chances = np.bincount(best_answers, minlength=plans) / len(best_answers)
    return np.sqrt(chances * (1 - chances))


def _surprise(figures: Floats, covariance: Floats) -> float:
    """How unlikely some figures are under a normal distribution about 0, as a logarithm."""
    return float(figures @ np.linalg.solve(covariance, figures) + np.linalg.slogdet(covariance).logabsdet)


class PlanTable:
    """The results of every pair of plans."""

    def __init__(self, rows: int, columns: int) -> None:
        self.shape = rows, columns
        self.games = np.zeros(self.shape, int)
        self._points = np.zeros(self.shape)
        self._leads = np.zeros(self.shape)
        self._squares = 0.0
        row, column = np.divmod(np.arange(rows * columns), columns)
        shared_plans = (row[:, None] == row).astype(int) + (column[:, None] == column)
        among_plans = shared_plans + _PAIRS_TO_PLANS**2 * np.eye(rows * columns)
        self._priors = [_SPREAD_OF_SCENARIOS**2 + spread**2 * among_plans for spread in _SPREADS_OF_PLANS]
        """What the covariance of the cells might be, before any game."""

    def add(self, cell: Cell, result: Result) -> None:
        self.games[cell] += 1
        self._points[cell] += result.points
        self._squares += result.points * result.points
        self._leads[cell] += result.leads[-1]

    def _belief(self) -> tuple[Floats, Floats]:
        """The mean and the covariance of the cells, by Bayes's rule for normal distributions."""
        games = self.games.ravel()
        played = games > 0
        total = max(games.sum(), 1)
        variance = max(self._squares / total - (self._points.sum() / total) ** 2, _LEAST_VARIANCE, 1 / (4 + total))
        leads = self._leads.ravel()[played] / games[played]
        tie_breaks = _TIE_BREAK * leads / max(np.abs(leads).max(initial=0), 1)
        means = self._points.ravel()[played] / games[played] + tie_breaks
        noise = np.diag(variance / games[played])
        prior = min(self._priors, key=lambda prior: _surprise(means - 0.5, prior[played][:, played] + noise))
        gain = np.linalg.solve(prior[played][:, played] + noise, prior[played]).T
        return 0.5 + gain @ (means - 0.5), prior - gain @ prior[played]

    def solve(self) -> Solution:
        mean, covariance = self._belief()
        # Rounding keeps a machine's last digits from deciding between two plans.
        cells = mean.reshape(self.shape).round(6)
        first = _without_lucky_plans(best_mix(cells))
        second = _without_lucky_plans(best_mix(-cells.T))
        noise = np.random.default_rng(0).standard_normal((_SAMPLES, len(mean)))
        samples = (mean + noise @ np.linalg.cholesky(covariance).T).reshape(_SAMPLES, *self.shape)
        by_row = samples @ second
        by_column = first @ samples
        values = by_row @ first
        # Best play would gain by the first side's best answer, and lose by the second's.
        misses = by_row.max(axis=1) + by_column.min(axis=1) - 2 * values
        # A game between two plans that are both in doubt tells of both.
        rows_in_doubt = _doubts(by_row.argmax(axis=1), len(first)) + _ALWAYS * first
        columns_in_doubt = _doubts(by_column.argmin(axis=1), len(second)) + _ALWAYS * second
        priorities = np.outer(rows_in_doubt, columns_in_doubt)
        return Solution(
            cells,
            (first, second),
            value=float(np.clip(first @ cells @ second, 0, 1)),
            value_error=float(values.std()),
            choice_error=float(np.sqrt(np.mean(misses * misses))),
            priorities=priorities / (priorities.sum() or 1),
        )


def share_out(priorities: Floats, games: int) -> list[Cell]:
    """The cell of each of some games, in proportion to the cells' priorities."""
    given = np.zeros(priorities.shape)
    cells = []
    for _ in range(games):
        row, column = divmod(int((priorities / (2 * given + 1)).argmax()), priorities.shape[1])
        given[row, column] += 1
        cells.append((row, column))
    return cells
