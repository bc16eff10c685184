"""The tuner's search, on games whose odds are known, and each ruleset's levers."""

import pytest

from engine.balance.batch import Plan
from engine.balance.tuning import tune
from engine.balance.worker_pools import WorkerPool
from engine.examples import examples
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.play.game import Game
from engine.play.levers import Need
from engine.rules.registry import check, ruleset_named
from tests.support.makers import battle, saved
from tests.support.wagers import wager


def tuned(levers, target=0.5, seed=1, seeds=None, **terms):
    def note(doing, tally, games):
        if seeds is not None and len(tally.results) == games:
            seeds.append([one.seed for one in tally.results])

    return tune(wager(**terms), target, levers, Plan(400, seed), WorkerPool(), note)


@pytest.mark.parametrize(("edge", "target", "seed"), [(-35, 0.5, 1), (30, 0.5, 2), (-60, 0.5, 3), (0, 0.75, 4)])
def test_it_reaches_the_target_with_the_least_drastic_lever_that_can(edge, target, seed):
    tuning = tuned(["useless", "drastic", "gentle"], target, seed, seeds := [], edge=edge)
    new = tuning.scenario.settings["edge"]
    assert (tuning.reached, tuning.changes, (new - edge) % 2) == (True, [f"edge {new}"], 0)
    assert new == pytest.approx(100 * target - 50, abs=8)
    played = [seed for trial in seeds for seed in trial]
    assert (len(played), [one.seed for one in tuning.after.results]) == (len(set(played)), seeds[-1])


def test_it_combines_levers_that_are_too_feeble_alone():
    tuning = tuned(["feeble", "feeble too"], edge=-33)
    assert (tuning.reached, len(tuning.changes), abs(tuning.scenario.settings["edge"]) <= 8) == (True, 2, True)


def test_a_scenario_that_is_on_target_is_left_alone():
    tuning = tuned(["gentle"], edge=1)
    assert (tuning.reached, tuning.changes, next(tuning.account())) == (True, [], "No change is needed.")


@pytest.mark.parametrize("levers", [["useless"], ["feeble"], ["draws"], []])
def test_it_says_when_the_target_is_out_of_reach_and_never_buys_it_with_draws(levers):
    tuning = tuned(levers, edge=-40)
    assert (tuning.reached, tuning.after.draws.value) == (False, 0)
    assert next(tuning.account()) == "The target of 50% cannot be reached with these levers."


def test_a_shift_that_would_raise_the_draws_is_made_only_with_a_lever_that_cuts_them():
    assert not tuned(["gentle"], edge=-65, band=20).reached
    tuning = tuned(["gentle", "decisive"], edge=-65, band=20)
    assert (tuning.reached, tuning.after.draws.value <= tuning.before.draws.value + 0.1) == (True, True)


def test_a_scenario_that_is_mostly_drawn_is_undecided_until_a_lever_decides_it():
    assert "It stays undecided" in next(tuned(["gentle"], band=35).account())
    tuning = tuned(["gentle", "decisive"], band=35)
    assert (tuning.reached, tuning.after.draws.value < 0.5) == (True, True)


def test_an_unknown_lever_is_refused_by_name():
    with pytest.raises(BadInput, match="no lever “luck”"):
        tuned(["luck"])


def dials(scenario, lever, side):
    rules = ruleset_named(scenario.ruleset)
    need = Need(side, -100, 50, dict.fromkeys(scenario.objectives, 1), scenario.about.turns)
    return list(rules.levers[lever].dials(rules.staff(scenario), need))


def turned(scenario, dial, rung):
    dial.turn(scenario, rung).edit.apply(changed := scenario.copy())
    return changed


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


@pytest.mark.parametrize("name", ["tactical", "operational"])
def test_a_head_start_counts_in_the_score_and_a_second_one_is_netted_off(name):
    def lead(scenario):
        game = Game(ruleset_named(name), scenario, 1)
        first, second = game.view(None).scores.values()
        return first - second

    scenario = battle(ruleset=name)
    first, second = scenario.sides
    ahead = turned(scenario, dials(scenario, "victory", first)[0], 4)
    level = turned(ahead, dials(ahead, "victory", second)[0], 4)
    assert (lead(ahead) > lead(scenario), saved(level)) == (True, saved(scenario))


def test_arrivals_come_sooner_for_the_side_that_is_helped_and_later_for_its_enemy():
    scenario = files.load(examples()["forest-road"])
    late = next(one for one in scenario.formations.values() if one.arrival and one.arrival.turn)
    own = scenario.side_of(late)
    for side, step in (own, -1), (next(id for id in scenario.sides if id != own), 1):
        assert (
            turned(scenario, dials(scenario, "arrivals", side)[0], 1).formations[late.id].arrival.turn
            == late.arrival.turn + step
        )
