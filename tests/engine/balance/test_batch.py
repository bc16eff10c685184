import pytest

from engine import auto_play
from engine.balance.batch import Tally, play_batch, wilson
from engine.rules.tactical.ruleset import Tactical
from tests.support.makers import battle

LEVELS = {"blue": "moderate", "red": "weak"}


def test_a_batch_is_the_same_on_any_number_of_workers_and_each_game_can_be_played_again():
    scenario = battle(turns=3)
    alone, shared = (Tally(list(play_batch(Tactical(), scenario, LEVELS, 6, 1, workers))) for workers in (1, 2))
    assert alone == shared
    assert len({result.digest for result in alone.results}) == 6
    assert alone.wins("blue") + alone.wins("red") + alone.wins(None) == 6
    assert [auto_play(scenario, one.seed, ("moderate", "weak")).winner for one in alone.results] == [
        one.winner for one in alone.results
    ]


class Faulty(Tactical):
    def computer_order(self, view, decision, level, dice):
        if dice.chance(0.01):
            raise RuntimeError("Stuck")
        return super().computer_order(view, decision, level, dice)


def test_a_game_that_fails_is_counted_apart_and_spoils_no_other():
    tally = Tally(list(play_batch(Faulty(), battle(turns=3), LEVELS, 12, 1, 1)))
    assert 0 < len(tally.failed) < 12
    assert "Stuck" in tally.failed[0].failure
    assert tally.wins("blue") + tally.wins("red") + tally.wins(None) + len(tally.failed) == 12


@pytest.mark.parametrize(
    ("wins", "games", "interval"), [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (0, 0, (0, 1))]
)
def test_wilson_intervals(wins, games, interval):
    assert wilson(wins, games) == pytest.approx(interval, abs=1e-4)
