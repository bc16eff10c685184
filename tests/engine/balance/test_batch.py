"""Batches: their seeds, their workers, and what goes wrong."""

import multiprocessing

import pytest

import engine
from engine.balance.approaches import Fixture
from engine.balance.batch import Plan, play_batch
from engine.balance.journal import Journal
from engine.balance.matchup import Matchup
from engine.balance.worker_pools import ProcessPool, WorkerPool
from engine.rules.registry import ruleset_named
from tests.support.makers import battle
from tests.support.wagers import Cursed, wager

FIFTH = 1_000_004


class Stop(Exception):
    pass


def stop_after(games):
    def watch(tally):
        if len(tally.results) >= games:
            raise Stop

    return watch


class Counting(WorkerPool):
    def __init__(self):
        self.seeds = []

    def play(self, matchup, fixture):
        self.seeds.append(fixture.seed)
        return super().play(matchup, fixture)


@pytest.mark.slow
def test_a_batch_is_the_same_on_any_number_of_workers_and_each_game_can_be_played_again():
    matchup = Matchup(ruleset_named("tactical"), battle(turns=3), ("moderate", "weak"))
    with ProcessPool(2) as pool:
        alone, shared = (play_batch(matchup, Plan(6), one) for one in (WorkerPool(), pool))
        assert play_batch(wager(edge=40), plan := Plan(9999, margin=0.1), pool) == play_batch(
            wager(edge=40), plan, WorkerPool()
        )
    assert (alone, alone.digest, len({one.digest for one in alone.results})) == (shared, shared.digest, 6)
    for one in alone.results:
        assert tuple(engine.auto_play(matchup.scenario, one.seed, matchup.levels).scores.values()) == one.scores
    assert tuple(matchup.replayed(Fixture(one.seed)).outcome.scores.values()) == one.scores
    public = engine.play_batch(matchup.scenario, 6, ai=matchup.levels)
    assert (public.wins["red"], public.intervals["red"]) == (alone.wins(1).wins, alone.wins(1).interval)


def test_a_lopsided_batch_stops_sooner_than_an_even_one():
    even, lopsided = (play_batch(wager(edge=edge), Plan(9999, margin=0.05), WorkerPool()) for edge in (0, 45))
    assert (len(even.results), len(lopsided.results) < 200) == (385, True)
    assert len(play_batch(wager(), Plan(50, margin=0.05), WorkerPool()).results) == 50


def test_a_game_that_fails_is_named_and_spoils_no_other():
    clean, tally = (
        play_batch(wager(Cursed, cursed=seed, curse="raise"), Plan(9), WorkerPool()) for seed in (-1, FIFTH)
    )
    assert [(one.seed, one.failure) for one in tally.failed] == [(FIFTH, "RuntimeError: Stuck")]
    assert (tally.finished, tally.points.games) == ([one for one in clean.results if one.seed != FIFTH], 8)


@pytest.mark.slow
def test_a_worker_that_dies_is_reported_with_its_seed_and_costs_no_other_result(tmp_path):
    clean = play_batch(wager(Cursed), Plan(9), WorkerPool())
    with ProcessPool(2) as pool:
        once, always = (
            play_batch(wager(Cursed, cursed=FIFTH, curse=one), Plan(9), pool) for one in (str(tmp_path / "x"), "die")
        )
    assert (once, [str(FIFTH) in one for one in once.mishaps]) == (clean, [True])
    assert [(one.seed, "died twice" in one.failure) for one in always.failed] == [(FIFTH, True)]
    assert always.finished == [one for one in clean.results if one.seed != FIFTH]
    assert all(one.daemon for one in multiprocessing.active_children())


def test_an_interrupted_batch_resumes_where_it_stopped_and_a_finished_one_is_forgotten():
    matchup = Matchup(ruleset_named("tactical"), battle(turns=2), ("weak", "weak"))
    whole = play_batch(matchup, Plan(6), WorkerPool())
    with pytest.raises(Stop):
        play_batch(matchup, Plan(6), WorkerPool(), stop_after(4))
    assert (play_batch(matchup, Plan(6), pool := Counting()), pool.seeds) == (whole, [FIFTH, FIFTH + 1])
    assert (play_batch(matchup, Plan(6), pool := Counting()), len(pool.seeds)) == (whole, 6)


@pytest.mark.parametrize(
    ("matchup", "plan"),
    [
        (wager(edge=1), Plan(9)),
        (wager(levels=("weak", "weak")), Plan(9)),
        (wager(), Plan(9, seed=2)),
        (wager(), Plan(3)),
    ],
)
def test_another_batch_neither_uses_nor_loses_an_interrupted_one(matchup, plan):
    with pytest.raises(Stop):
        play_batch(wager(), Plan(9), WorkerPool(), stop_after(5))
    play_batch(matchup, plan, other := Counting()), play_batch(wager(), Plan(9), again := Counting())
    assert (len(other.seeds), len(again.seeds)) == (plan.games, 4)


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff{", b'{"results": [[1]], "totals": 3}', b"[" * 100_000])
def test_a_damaged_journal_is_done_without(damage):
    (path := Journal(wager(), Plan(3).first_seed).path).parent.mkdir()
    path.write_bytes(damage)
    assert len(play_batch(wager(), Plan(3), WorkerPool()).results) == 3
