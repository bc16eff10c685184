"""What a batch shows: its totals under each ruleset, and the findings."""

from collections import Counter

import pytest

from engine.balance.approaches import Fixture
from engine.balance.batch import Plan, play_batch
from engine.balance.findings import account, findings, headline
from engine.balance.matchup import Matchup
from engine.balance.study import Study, compare, cross_check
from engine.balance.summary import Summary
from engine.balance.tally import Result, Tally
from engine.balance.worker_pools import WorkerPool
from engine.model.records import Arrival
from engine.model.triggers import Trigger
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena, kit, of_kind, weapon
from tests.support.makers import battle
from tests.support.wagers import wager


def summarised(matchup, games):
    return Summary(matchup, play_batch(matchup, Plan(games), WorkerPool()))


def quiet(doing, tally, games):
    pass


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tactical", "skirmish", "operational", "theater"])
def test_the_totals_agree_with_the_game_that_was_played(name):
    scenario = battle(2, (14, 12), 16, turns=10, ruleset=name)
    summary = summarised(matchup := Matchup(ruleset_named(name), scenario, ("strong", "strong")), 1)
    game, formation_stats = matchup.replayed(Fixture(summary.results[0].seed)), summary.formation_stats()
    lost = list(game.outcome.losses.values())
    assert min(lost) > 0
    assert [sum(one.lost for one in formation_stats if one.side == side) for side in (0, 1)] == pytest.approx(
        lost, abs=1.5
    )
    assert summary.heat("losses").sum(axis=1).tolist() == pytest.approx(lost, abs=1.5)
    for side in 0, 1:
        assert 0 < sum(one.destroyed for one in formation_stats if one.side == side) <= lost[1 - side] + 1
    steps = sum(len(event.facts["path"]) - 1 for event in game.events if "path" in event.facts)
    assert (summary.heat("traffic").sum(), summary.heat("fire").any(axis=1).all()) == (steps, True)
    holders = {flag.id: flag.holder for flag in game.view(None).stakes()}
    assert holders
    for one in summary.stakes():
        assert one.at_end == one.by_turn[-1] == tuple(holders[one.record.id] == side for side in scenario.sides)
    assert summary.leads[0, -1] == summary.results[0].scores[0] - summary.results[0].scores[1]


@pytest.fixture(scope="module")
def ambush():
    """Blue's gun shoots Red's column from row 2. Blue's other formations never get to the fighting."""
    arena = Arena()
    arena.scenario.about = arena.scenario.about.but(turns=5)
    arena.add("blue", 2, kit(weapon(hit=90, reach=5)), pieces=6)
    arena.formation("idle", "blue", stance="stay"), arena.add("idle", 0)
    arena.formation("late", "blue", stance="stay"), arena.add("late", 0)
    arena.formation("red", "red", stance="attack"), arena.add("red", 6, pieces=20)
    arena.formation("rear", "red", stance="defend"), arena.add("rear", 22)
    arena.objective(5, 10, owner="blue"), arena.objective(23, 10, owner="red")
    scenario = arena.scenario
    scenario.formations["blue"] = scenario.formations["blue"].but(orders={"stance": "stay"})
    scenario.formations["late"] = scenario.formations["late"].but(arrival=Arrival(turn=4, entry=(0, 0)))
    for id, when in ("dawn", {"turn": {"turn": 2}}), ("never", {"enters": {"side": "blue", "at": (2, 20)}}):
        scenario.triggers[id] = Trigger(id=id, name=id, when=[when], then=[{"message": {"text": "."}}], repeats=True)
    return summarised(Matchup(ruleset_named("tactical"), scenario, ("strong", "strong")), 10)


@pytest.mark.slow
def test_fire_losses_and_credit_are_put_down_to_the_right_hexes_and_formations(ambush):
    grid, games = ambush.scenario.board.grid, [ambush.matchup.replayed(Fixture(one.seed)) for one in ambush.results]
    shots = Counter(tuple(one["origin"]) for game in games for one in of_kind(game.events, "fire"))
    fire = ambush.heat("fire").sum(axis=0)
    assert {grid.hex(cell): round(10 * fire[cell]) for cell in fire.nonzero()[0]} == shots
    formation_stats = {one.formation.id: one for one in ambush.formation_stats()}
    assert formation_stats["blue"].destroyed == formation_stats["red"].lost > 0
    assert (formation_stats["late"].arrival, formation_stats["late"].arrived, formation_stats["blue"].fought) == (
        4,
        1,
        1,
    )
    assert [(one.share.value, one.turn, one.times) for one in ambush.firings()] == [(1, 2, 4), (0, 0, 0)]


def test_findings_name_their_places(ambush):
    found = {(one.table, one.id): one for one in findings(ambush)}
    assert (found["deployment", "idle"].at, "never acts" in found["deployment", "idle"].message) == ((2, 0), True)
    assert "comes too late to matter: it arrives on turn 4" in found["deployment", "late"].message
    far = next(id for id, one in ambush.scenario.objectives.items() if one.at.row == 23)
    assert (found["objectives", far].at, "never changes hands" in found["objectives", far].message) == ((2, 23), True)
    assert ("triggers", "never") in found
    assert found.keys().isdisjoint([("deployment", "blue"), ("deployment", "red"), ("triggers", "dawn")])


def of_leads(*games):
    results = [Result(seed, int(leads[-1] < 0), "Victory", (leads[-1], 0), leads) for seed, leads in enumerate(games)]
    return Summary(wager(), Tally(results))


def test_a_game_is_decided_once_its_lead_is_one_that_is_not_lost():
    """The first side always starts behind, which decides nothing."""
    early = of_leads(*[(-9, -9, -9, -5, 1, 2, 3, 4, 5, 6)] * 6, *[(-9,) * 10] * 6)
    assert set(early.decided) == {(0, 4), (1, 4)}
    assert "Three games in four are decided by turn 4, of about 10." in [one.message for one in findings(early)]
    late = of_leads(*[(lead,) * 9 + (end,) for lead in (-5, 5) for end in (-1, 1)] * 3)
    assert (late.decided_by, list(findings(late))) == (10, [])


def test_the_notable_games_are_the_typical_and_the_extremes():
    notable = of_leads((0, 1), (0, 50), (0, 7), (0, 8), (0, 9), (0, -3)).notable()
    assert [one.leads[-1] for one in notable.values()] == [7, 50, 1, -3, -3]


@pytest.mark.parametrize(
    ("terms", "games", "verdict"),
    [
        ({}, 400, "Balanced"),
        ({}, 12, "Probably"),
        ({"edge": 35}, 100, "Favours Blue"),
        ({"edge": -35}, 100, "Favours Red"),
        ({"band": 35}, 100, "Undecided"),
    ],
)
def test_the_verdict(terms, games, verdict):
    assert headline(Study(summarised(wager(**terms), games), Plan(games))).startswith(verdict)


def test_an_account_names_the_players_and_says_whether_another_level_agrees():
    study = Study(summarised(wager(levels=("weak", "strong")), 200), Plan(200))
    assert "a weak computer player for Blue and a strong one for Red" in (told := " ".join(account(study)))
    assert "not been checked at another level" in told
    checked = cross_check(study, "moderate", WorkerPool(), quiet)
    assert (checked.check.games, "holds between moderate computer players" in " ".join(account(checked))) == (50, True)
    disputed = Study(study.main, study.plan, summarised(wager(edge=40), 50))
    assert "The verdict does not hold" in " ".join(account(disputed))


def test_two_revisions_are_compared_on_the_same_seeds():
    study = Study(summarised(wager(edge=8), 200), Plan(200))
    compared = compare(study, wager(), "old", WorkerPool(), quiet)
    assert [one.seed for one in compared.rival.results] == [one.seed for one in study.main.results]
    assert "This revision is better for Blue." in list(account(compared))[-1]
    assert (
        "+0 points (-1 to +1). That could be chance."
        in list(account(compare(study, wager(edge=8), "", WorkerPool(), quiet)))[-1]
    )
