"""The verdict under best play, of real games."""

import pytest

from engine.balance.answers import answers, assessment_findings, headline, overturned
from engine.balance.approaches import AS_WRITTEN
from engine.balance.assessing import assess
from engine.balance.batch import Plan, play_batch
from engine.balance.exploits import ProbeResult, RealPlay
from engine.balance.findings import study_findings
from engine.balance.kept_verdicts import recall, remember, remember_assessment
from engine.balance.repertoire import MOST_PLANS, repertoires
from engine.balance.statistics import Share
from engine.balance.study import Study, probe_idleness
from engine.balance.summary import Summary
from engine.balance.tally import Result
from engine.balance.worker_pools import ProcessPool, WorkerPool
from engine.examples import examples
from engine.formats import files
from engine.rules.registry import ruleset_named
from tests.support.assessed import WIDE, assessed, bridgehead, matchup_of, quiet
from tests.support.wagers import Croupier, wager


class Stop(Exception):
    pass


def told(assessment):
    return {answer.topic: " ".join(answer.lines) for answer in answers(assessment)}


@pytest.mark.parametrize("name", ["forest-road", "winter-quarrel", "aller-crossing", "ister-line"])
def test_each_side_has_several_plans_that_differ_and_the_designers_come_first(name):
    scenario = files.load(examples()[name])
    for side, repertoire in zip(scenario.sides, repertoires(matchup_of(scenario)), strict=True):
        names = [candidate.name for candidate in repertoire.candidates]
        has_orders = any(formation.orders.stance for formation in scenario.formations_of_side(side))
        assert 2 <= len(set(names)) == len(names) <= MOST_PLANS
        assert (repertoire.candidates[0].approach == AS_WRITTEN) == has_orders
        assert {"idle", "sit", "rush", "hide"} <= set(repertoire.probes)


@pytest.mark.slow
def test_the_verdict_is_that_of_the_best_plan_and_not_of_the_designers_orders():
    arena = bridgehead()
    arena.amend("blue", orders={"stance": "stay"})
    assessment = assessed(arena.scenario)
    assert (assessment.share_of(0) > 0.65, assessment.written[0].value) == (True, 0)
    assert assessment.better_plan(0) == assessment.plans[0][0].candidate
    assert "Your orders for Blue take 0%, where the best plan takes" in told(assessment)["orders"]
    game = assessment.best_play.results[3]
    assert tuple(assessment.matchup.replayed(assessment.fixture(game.seed)).outcome.scores.values()) == game.scores


def with_free_points():
    arena = bridgehead(has_goals=False)
    arena.trigger([{"turn": {"turn": 1}}], {"points": {"side": "blue", "points": 5000}}, name="Handicap")
    return arena.scenario


@pytest.mark.slow
def test_a_side_that_wins_by_doing_nothing_breaks_it_with_the_reason_a_remedy_and_a_game_to_watch():
    assessment = assessed(with_free_points())
    finding = next(assessment_findings(assessment))
    assert (assessment.verdict, headline(assessment)[:6], finding.code) == ("broken", "Broken", "idle_wins")
    assert finding.message.startswith("Blue takes 100% by giving no orders")
    assert "the 5,000 points that it gets for nothing" in finding.remedy
    game = assessment.matchup.replayed(assessment.exploits[0].game)
    assert (game.outcome.winner, {move.order.kind for move in game.moves if move.seat == "blue"}) == (
        "blue",
        {"end_turn"},
    )


def test_a_batch_tries_doing_nothing_too_and_is_then_broken():
    matchup = matchup_of(with_free_points())
    study = Study(Summary(matchup, play_batch(matchup, Plan(4), WorkerPool())), Plan(4))
    probed = probe_idleness(study, WorkerPool(), quiet)
    assert (study.verdict, probed.verdict, next(study_findings(probed)).code) == ("first", "broken", "idle_wins")


@pytest.mark.parametrize(
    ("probe", "points", "wins", "real_share", "is_defender", "breaks"),
    [
        ("rush", 45, 45, 0.5, False, True),
        ("rush", 39, 39, 0.5, False, False),
        ("rush", 34, 34, 0.3, False, False),
        ("sit", 60, 60, 0.5, False, True),
        ("sit", 60, 60, 0.5, True, False),
        ("hide", 60, 60, 0.5, True, True),
        ("idle", 50, 50, 0.9, True, True),
        ("idle", 55, 45, 0.9, True, False),
    ],
)
def test_when_a_trick_breaks_a_scenario(probe, points, wins, real_share, is_defender, breaks):
    assert ProbeResult(RealPlay(0, real_share, is_defender), probe, Share(points, 100), wins, None).breaks == breaks


def test_a_trick_that_draws_pays_only_if_real_games_are_not_drawn_too():
    decided, drawn = RealPlay(0, 0.5), RealPlay(0, 0.5, is_mostly_drawn=True)
    assert [ProbeResult(real, "hide", Share(50, 100), 0, None).breaks for real in (decided, drawn)] == [True, False]


def test_with_every_game_failed_there_is_no_verdict(monkeypatch):
    matchup = wager()
    monkeypatch.setattr(Croupier, "outcome", lambda referee: 1 / 0)
    monkeypatch.setattr("engine.balance.repertoire.openings", lambda game, side: iter(()))
    assessment = assess(matchup, 1, WorkerPool(), quiet, margin=WIDE)
    remember_assessment(assessment)
    assert (headline(assessment), answers(assessment)) == ("No game has been finished", [])
    assert recall(matchup.ruleset, matchup.scenario) == ""


@pytest.mark.slow
def test_it_is_the_same_on_two_workers_and_after_being_cancelled_twice():
    matchup = matchup_of(bridgehead().scenario)
    whole = assessed(matchup.scenario)
    shown = []
    for games in 30, whole.games_played - 50:

        def cancel(doing, done, expected, games=games):
            if done >= games:
                raise Stop

        with pytest.raises(Stop):
            assess(matchup, 1, WorkerPool(), cancel, shown.append, WIDE)
        assert (shown[-1].games_played, shown[-1].stage == "done") == (games, False)
    assert headline(shown[0]).startswith("So far")
    counts = []
    with ProcessPool(2) as pool:
        resumed = assess(matchup, 1, pool, lambda doing, done, expected: counts.append(done), margin=WIDE)
    assert (counts[0], told(resumed), resumed.best_play.results) == (games, told(whole), whole.best_play.results)
    assert (resumed.best_play.heat("traffic") == whole.best_play.heat("traffic")).all()


def test_a_game_is_open_late_if_the_side_that_looks_beaten_often_wins():
    def results(*pairs):
        return [Result(0, winner, late_standing=(0, lead)) for lead, winner in pairs]

    # The first side is always behind, as an attacker may be, but the less so the more it wins.
    assert overturned(results((-10, 0), (-20, 0), (-80, 1), (-90, 1))) == 0
    assert overturned(results((-10, 0), (-20, 1), (-80, 0), (-90, 1))) == 0.25
    assert overturned([*results((-10, 0), (-20, 1), (-80, 0), (-90, 1)), *[Result(0, 0)] * 4]) == 0.125


@pytest.mark.slow
def test_the_kept_verdict_is_the_assessments_with_its_method_and_outlives_only_rewording():
    scenario = bridgehead().scenario
    rules = ruleset_named("tactical")
    assessment = assessed(scenario)
    remember_assessment(assessment)
    remember(Study(assessment.best_play, Plan(60)))
    verdict = recall(rules, scenario)
    assert ("With the best plans on both sides" in verdict, "cheap tricks" in verdict) == (True, True)
    assert assessment.plans[0][0].candidate.reason not in verdict
    scenario.about = scenario.about.but(title="Renamed")
    scenario.sides["red"] = scenario.sides["red"].but(lost_in_history=40)
    assert recall(rules, scenario) == verdict
    scenario.about = scenario.about.but(first="red")
    assert recall(rules, scenario) == ""


def test_rules_without_a_commander_are_assessed_as_they_are_written():
    assessment = assess(wager(edge=30), 1, WorkerPool(), quiet)
    assert (assessment.verdict, assessment.probes, assessment.choice_error) == ("first", (), 0)
    assert assessment.estimate.low < 0.8 < assessment.estimate.high
