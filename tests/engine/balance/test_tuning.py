"""The tuner's search, on games whose odds are known, and each ruleset's levers."""

import re

import pytest

from engine.balance.batch import Plan
from engine.balance.tuning import tune, unlocked_levers
from engine.balance.worker_pools import WorkerPool
from engine.edit.edits import put
from engine.examples import examples
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.triggers import Trigger
from engine.play.game import Game
from engine.play.levers import Adjustment, Dial, Lever, Need
from engine.play.victory_levers import give_goals
from engine.rules.registry import check, ruleset_named
from engine.rules.tactical.ruleset import Tactical
from tests.support.assessed import bridgehead, matchup_of, quiet
from tests.support.makers import battle, saved
from tests.support.wagers import wager


class Noting(WorkerPool):
    def __init__(self):
        self.seeds = []

    def play(self, matchup, fixture):
        self.seeds.append(fixture.seed)
        return super().play(matchup, fixture)


def tuned(levers, target=0.5, seed=1, pool=None, **terms):
    return tune(wager(**terms), target, levers, Plan(400, seed), pool or WorkerPool(), quiet)


def draws(assessment):
    return assessment.best_play.draws.value


@pytest.mark.slow
@pytest.mark.parametrize(("edge", "target", "seed"), [(-35, 0.5, 1), (30, 0.5, 2), (-60, 0.5, 3), (0, 0.75, 4)])
def test_it_offers_a_fix_by_each_lever_that_can_reach_the_target_the_least_drastic_first(edge, target, seed):
    tuning = tuned(["useless", "drastic", "gentle"], target, seed, pool := Noting(), edge=edge)
    gentle, drastic = [int(fix.changes[0].removeprefix("edge ")) for fix in tuning.fixes]
    assert (tuning.nearest.changes, (gentle - edge) % 2, (drastic - edge) % 5) == ([f"edge {gentle}"], 0, 0)
    assert [fix.scenario.settings["edge"] for fix in tuning.fixes] == pytest.approx([100 * target - 50] * 2, abs=8)
    assert len(pool.seeds) == len(set(pool.seeds))


def test_it_combines_levers_that_are_too_feeble_alone():
    (fix,) = tuned(["feeble", "feeble too"], edge=-33).fixes
    assert (len(fix.changes), abs(fix.scenario.settings["edge"]) <= 8) == (2, True)


def test_a_scenario_that_is_on_target_is_left_alone():
    tuning = tuned(["gentle"], edge=1)
    assert (tuning.reached, tuning.nearest.changes, next(tuning.account())) == (True, [], "No change is needed.")


@pytest.mark.parametrize("levers", [["useless"], ["feeble"], ["draws"], []])
def test_it_says_when_the_target_is_out_of_reach_and_never_buys_it_with_draws(levers):
    tuning = tuned(levers, edge=-40)
    assert (tuning.reached, draws(tuning.nearest.after)) == (False, 0)
    assert next(tuning.account()) == "The target of 50% cannot be reached with these levers."


def test_a_shift_that_would_raise_the_draws_is_made_only_with_a_lever_that_cuts_them():
    assert not tuned(["gentle"], edge=-65, band=20).reached
    tuning = tuned(["gentle", "decisive"], edge=-65, band=20)
    assert (tuning.reached, draws(tuning.nearest.after) <= draws(tuning.before) + 0.1) == (True, True)


def test_a_scenario_that_is_mostly_drawn_is_undecided_until_a_lever_decides_it():
    assert "It stays undecided" in next(tuned(["gentle"], band=35).account())
    tuning = tuned(["gentle", "decisive"], band=35)
    assert (tuning.reached, draws(tuning.nearest.after) < 0.5) == (True, True)


def test_an_unknown_lever_is_refused_by_name():
    with pytest.raises(BadInput, match="no lever “luck”"):
        tuned(["luck"])


def dials(scenario, lever, side):
    rules = ruleset_named(scenario.ruleset)
    need = Need(side, dict.fromkeys(scenario.objectives, 1), scenario.about.turns, range(10, 60))
    return list(rules.levers[lever].dials(rules.staff(scenario), need))


def turned(scenario, dial, rung):
    dial.turn(scenario, rung).edit.apply(changed := scenario.copy())
    return changed


@pytest.mark.slow
@pytest.mark.parametrize("name", ["forest-road", "winter-quarrel", "aller-crossing", "ister-line"])
def test_every_lever_keeps_a_scenario_playable_says_what_it_did_and_can_be_undone(name):
    scenario = files.load(examples()[name])
    before = saved(scenario)
    for lever in ruleset_named(scenario.ruleset).levers:
        for dial in (dial for side in (*scenario.sides, None) for dial in dials(scenario, lever, side)):
            for rung in 1, dial.rungs:
                edit, words = dial.turn(scenario, rung)
                undo, _ = edit.apply(scenario)
                assert (errors(check(scenario)), bool(words)) == ([], saved(scenario) != before)
                undo.apply(scenario)
            assert words
    assert saved(scenario) == before


@pytest.mark.parametrize("name", ["tactical", "skirmish", "operational", "theater"])
def test_strength_helps_the_side_named_by_either_means(name):
    scenario = battle(ruleset=name, units=16)
    first, second = scenario.sides

    def might(changed, side):
        staff, units = ruleset_named(name).staff(changed), changed.units_of_side(side)
        return sum(staff.value(one) + sum(one.data.get("defence", ())) for one in units)

    up, down = (turned(scenario, dial, dial.rungs) for dial in dials(scenario, "strength", first))
    assert (might(up, first) > might(scenario, first), might(up, second)) == (True, might(scenario, second))
    assert (might(down, second) < might(scenario, second), might(down, first)) == (True, might(scenario, first))


@pytest.mark.parametrize("name", ["tactical", "skirmish", "operational", "theater"])
def test_no_lever_changes_the_score_at_the_start_or_lets_a_side_trail(name):
    scenario = battle(ruleset=name)
    rules = ruleset_named(name)
    scores = Game(rules, scenario, 1).view(None).scores
    for side in scenario.sides:
        for dial in dials(scenario, "victory", side):
            changed = turned(scenario, dial, dial.rungs)
            assert (Game(rules, changed, 1).view(None).scores, changed.triggers) == (scores, scenario.triggers)
            assert all(goal.aim.lead.margin > 0 for goal in changed.goals.values() if goal.aim.lead)


def test_history_can_be_locked_so_that_only_the_victory_conditions_are_left():
    assert unlocked_levers(ruleset_named("theater"), ["forces", "arrivals", "length"]) == ["victory"]
    assert unlocked_levers(ruleset_named("theater"), ["forces"]) == ["victory", "length", "arrivals"]


def test_a_deciding_goal_is_eased_for_its_own_side_and_stiffened_for_the_enemy():
    arena = bridgehead(has_goals=False)
    arena.objective(6), arena.objective(10)
    goal = arena.add_goal("blue", "hold", objectives=["o6", "o8", "o10"], count=2)
    eased, stiffened = (
        turned(arena.scenario, dials(arena.scenario, "victory", side)[0], 1) for side in ("blue", "red")
    )
    assert (eased.goals[goal].aim.hold.needed, stiffened.goals[goal].aim.hold.needed) == (1, 3)


@pytest.mark.slow
def test_fitted_grades_make_an_even_game_of_a_hopeless_defence():
    scenario = bridgehead(attackers=9).scenario
    tuning = tune(matchup_of(scenario), 0.5, ["victory"], Plan(60), WorkerPool(), quiet)
    (fix, *_) = [*tuning.fixes, *tuning.rejected]
    assert (tuning.before.estimate.value > 0.8, fix.after.estimate.value) == (True, pytest.approx(0.5, abs=0.13))
    assert fix.changes[-1].startswith("Red also wins by destroying")
    assert (fix.scenario.units, fix.scenario.about) == (scenario.units, scenario.about)


@pytest.mark.slow
def test_a_change_that_lets_a_side_win_by_doing_nothing_is_rejected(monkeypatch):
    """This lever gives the attacker the game on the toss of a coin."""

    def give_points(scenario, rung):
        when = [{"turn": {"turn": 1}}, {"chance": {"percent": 50}}]
        gift = Trigger(id="gift", when=when, then=[{"points": {"side": "blue", "points": 9000}}])
        return Adjustment(put("triggers", gift), ["Blue gets points."])

    monkeypatch.setattr(Tactical, "levers", {"gift": Lever("", lambda staff, need: [Dial(1, 1, give_points)])})
    arena = bridgehead(attackers=1, has_goals=False)
    arena.set_about(turns=1)
    tuning = tune(matchup_of(arena.scenario), 0.5, ["gift"], Plan(60), WorkerPool(), quiet)
    assert (tuning.reached, [fix.changes for fix in tuning.rejected]) == (False, [["Blue gets points."]])
    assert re.match(r"Rejected, since \w+ takes \d+% by giving no orders", list(tuning.account())[-1])


def test_a_scenario_that_points_decide_loses_its_free_points_as_it_gets_goals():
    arena = bridgehead(has_goals=False)
    arena.trigger([{"turn": {"turn": 1}}], name="Handicap")
    arena.trigger([{"holds": {"side": "blue", "zone": arena.zone(8)}}], id="earned")
    edit, words = give_goals(4, arena.scenario)
    edit.apply(arena.scenario)
    assert list(arena.scenario.triggers) == ["earned"]
    assert words == [
        "The trigger “Handicap”, which gave points for nothing, is taken out.",
        "It is won by taking ground, not on points. Blue: Hold the bridge at the end.",
    ]


def test_arrivals_come_sooner_for_the_side_that_is_helped_and_later_for_its_enemy():
    scenario = files.load(examples()["forest-road"])
    late = next(one for one in scenario.formations.values() if one.arrival and one.arrival.turn)
    own = scenario.side_of(late)
    for side, step in (own, -1), (next(id for id in scenario.sides if id != own), 1):
        assert (
            turned(scenario, dials(scenario, "arrivals", side)[0], 1).formations[late.id].arrival.turn
            == late.arrival.turn + step
        )
