"""Choosing plans and stating an interval, in simulated scenarios whose true table is known."""

from concurrent.futures import Future

import numpy as np
import pytest

from engine.balance.approaches import Approach
from engine.balance.assessing import Assessor, Effort
from engine.balance.game_runner import GameRunner
from engine.balance.mixes import Mix, Mixes
from engine.balance.plan_table import best_mix, share_out
from engine.balance.repertoire import Candidate, Repertoire
from engine.balance.tally import Played, Result
from engine.balance.worker_pools import WorkerPool
from engine.play.commander.plan import Scheme
from tests.support.wagers import wager


class Simulated(WorkerPool):
    """Each game is won by the first side with the chance that a table gives its two plans."""

    capacity = 50

    def __init__(self, table, dice):
        self.table = table
        self.dice = dice
        self.fixtures = []

    def play(self, matchup, fixture):
        self.fixtures.append(fixture)
        row, column = (approach.scheme.targets[0] for approach in fixture.approaches)
        winner = int(self.dice.random() >= self.table[row, column])
        future = Future()
        future.set_result(Played(Result(fixture.seed, winner, leads=(1 - 2 * winner,)), {}))
        return future


def numbered_plans(count):
    approaches = [Approach(scheme=Scheme("direct", (number,))) for number in range(count)]
    return Repertoire(tuple(Candidate(str(n), "", approach) for n, approach in enumerate(approaches)), (), False)


def assessed(table, dice, matchup=None):
    pool = Simulated(np.asarray(table), dice)
    tried = tuple(map(numbered_plans, pool.table.shape))
    assessor = Assessor(GameRunner(matchup or wager(), pool, "simulated"), 0, Effort(), tried)
    assessor.choose_plans()
    assessor.measure()
    return assessor.assessment(), pool


def weights(assessment, side):
    return np.array([plan.weight for plan in sorted(assessment.plans[side], key=lambda plan: plan.candidate.name)])


def test_the_linear_programme_finds_a_saddle_and_a_mix():
    assert best_mix(np.array([[0.2, 0.3], [0.5, 0.6]])) == pytest.approx([0, 1])
    assert best_mix(np.array([[0.9, 0.3], [0.1, 0.5]])) == pytest.approx([0.4, 0.6])


def test_games_are_shared_out_in_proportion():
    cells = share_out(np.array([[0.5, 0.3], [0.2, 0]]), 10)
    assert [cells.count(cell) for cell in ((0, 0), (0, 1), (1, 0), (1, 1))] == [5, 3, 2, 0]


def test_a_run_of_games_uses_each_pair_of_plans_as_often_as_is_due():
    first, second = Approach(), Approach(follows_orders=False)
    mixes = Mixes(Mix((first, second), (0.7, 0.3)), Mix((first, second), (0.5, 0.5)))
    pairings = [fixture.approaches for fixture in mixes.fixtures(0, 200)]
    assert pairings.count((first, first)) == pytest.approx(70, abs=4)
    assert pairings.count((second, first)) == pytest.approx(30, abs=4)


def test_each_sides_best_plan_is_found_and_hopeless_ones_get_few_games():
    table = np.clip(0.5 + np.array([[-0.45], [-0.45], [0], [-0.25]]) + np.array([0.3, 0, 0.45]), 0, 1)
    assessment, pool = assessed(table, np.random.default_rng(1))
    assert [plans[0].candidate.name for plans in assessment.plans] == ["2", "1"]
    assert assessment.estimate.low < 0.5 < assessment.estimate.high
    assert [plan.candidate.name for plan in assessment.good_plans(0)] == ["2"]
    rows = [fixture.approaches[0].scheme.targets[0] for fixture in pool.fixtures if not fixture.is_detailed]
    assert rows.count(0) + rows.count(1) < rows.count(2)


def test_plans_that_each_have_an_answer_are_mixed():
    assessment, _ = assessed([[0.95, 0.05], [0.05, 0.95]], np.random.default_rng(1))
    assert [*weights(assessment, 0), *weights(assessment, 1)] == pytest.approx([0.5] * 4, abs=0.15)
    assert assessment.estimate.value == pytest.approx(0.5, abs=0.07)


def test_no_game_that_chose_the_plans_has_a_seed_that_measures_them():
    assessment, pool = assessed(np.full((3, 3), 0.5), np.random.default_rng(1))
    choosing = {fixture.seed for fixture in pool.fixtures if not fixture.is_detailed}
    assert choosing.isdisjoint(result.seed for result in assessment.best_play.results)
    assert assessment.estimate.high - assessment.estimate.low <= 0.14


@pytest.mark.slow
def test_the_intervals_hold_the_truth_although_the_plans_were_chosen_by_luck_as_well_as_merit():
    """The stated one is for the plans that were found. With the doubt about those, it is for the very best."""
    dice = np.random.default_rng(1)
    matchup = wager()
    holds_found = holds_best = 0
    scenarios = 150
    for spread in [0, 0.3, 0.6] * (scenarios // 3):
        log_odds = sum(dice.normal(0, spread, shape) for shape in ((6, 1), (1, 6)))
        table = 1 / (1 + np.exp(-log_odds - dice.normal(0, 0.5) - dice.normal(0, 0.4 * spread, (6, 6))))
        assessment, _ = assessed(table, dice, matchup)
        _, low, high = assessment.estimate
        holds_found += low <= weights(assessment, 0) @ table @ weights(assessment, 1) <= high
        _, low, high = assessment.estimate.widened(assessment.choice_error)
        holds_best += low <= (best_mix(table) @ table).min() <= high
    # A true 95% falls below this once in a hundred runs.
    assert min(holds_found, holds_best) >= 136
