"""Intervals, against scipy and by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.balance.batch import Plan
from engine.balance.statistics import Share, is_narrow, paired, wilson


@given(st.integers(1, 5000), st.floats(0, 1))
def test_wilson_intervals_agree_with_scipy(games, share):
    wins = round(games * share)
    assert wilson(wins, games) == pytest.approx(stats.binomtest(wins, games).proportion_ci(method="wilson"), abs=1e-9)


def test_no_games_say_nothing():
    assert (wilson(0, 0), paired([]).is_clear, str(Share(54, 100))) == ((0, 1), False, "54% (44–63%)")


@pytest.mark.parametrize("odds", [(0.5, 0, 0.5), (0.3, 0.4, 0.3), (0.85, 0.1, 0.05)])
def test_a_share_with_draws_as_half_is_covered_at_least_as_often_as_stated(odds):
    batches = np.random.default_rng(1).multinomial(150, odds, 3000) @ (1, 0.5, 0)
    truth = odds[0] + odds[1] / 2
    assert np.mean([low <= truth <= high for low, high in (wilson(wins, 150) for wins in batches)]) >= 0.94


def coverage(stops, truths, most):
    """Exactly, by following every run of wins and losses until it stops."""
    alive, covered = np.ones((len(truths), 1)), np.zeros(len(truths))
    for games in range(1, most + 1):
        alive = np.pad(alive * (1 - truths[:, None]), ((0, 0), (0, 1))) + np.pad(
            alive * truths[:, None], ((0, 0), (1, 0))
        )
        for wins in (
            wins for wins in np.flatnonzero(alive.any(axis=0)).tolist() if games == most or stops(wins, games)
        ):
            low, high = wilson(wins, games)
            covered += alive[:, wins] * ((low <= truths) & (truths <= high))
            alive[:, wins] = 0
    return covered


@pytest.mark.parametrize("margin", [0.1, 0.05])
def test_stopping_early_keeps_the_stated_coverage_where_stopping_at_the_first_narrow_interval_would_not(margin):
    truths, most = np.linspace(0.02, 0.98, 97), Plan(9999, margin=margin).most_needed
    ours = coverage(lambda wins, games: is_narrow([Share(wins, games)], margin), truths, most)
    naive = coverage(lambda wins, games: np.diff(wilson(wins, games))[0] <= 2 * margin, truths, most)
    assert ours.mean() == pytest.approx(0.95, abs=0.006)
    assert ours.min() > max(0.925, naive.min())


@given(st.integers(1, 3000), st.floats(0, 1), st.sampled_from([0.1, 0.05, 0.02]))
def test_an_interval_that_is_called_narrow_is_within_the_margin(games, share, margin):
    one = Share(round(games * share), games)
    assert not is_narrow([one], margin) or np.diff(one.interval)[0] <= 2 * margin


def test_a_paired_difference_agrees_with_scipy_on_many_games():
    first, second = np.random.default_rng(1).choice((0, 0.5, 1), (2, 2000), p=(0.3, 0.2, 0.5))
    ours = paired((first - second).tolist())
    assert ours == pytest.approx(
        (np.mean(first - second), *stats.ttest_rel(first, second).confidence_interval()), abs=2e-4
    )


@pytest.mark.parametrize(("games", "odds"), [(20, (0.25, 0.5, 0.25)), (20, (0, 0.95, 0.05)), (200, (0.1, 0.6, 0.3))])
def test_a_paired_difference_is_covered_as_often_as_stated(games, odds):
    samples, truth = np.random.default_rng(1).choice((-1, 0, 1), (2000, games), p=odds), odds[2] - odds[0]
    assert np.mean([one.low <= truth <= one.high for one in map(paired, samples.tolist())]) >= 0.94
