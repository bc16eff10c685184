"""The tuner's dialog, and the page on which its fixes are offered."""

from dataclasses import replace

import pytest

from engine.balance.tuning import Fix, Tuning
from engine.edit.edits import SetPart
from studio.publish.balance_report import save_assessment_report
from tests.support.access import clipped_or_raw, inaccessible
from tests.support.driver import words_in
from tests.support.lab import assessment_of, finish, race, use_one_process, walkover
from tests.support.makers import saved
from tests.support.sector import RULES


def broken():
    return assessment_of(walkover())


def lasting(turns, is_broken=False):
    after = broken() if is_broken else replace(broken(), probes=())
    edit = SetPart("about", race().about.but(turns=turns))
    return Fix([f"It lasts <b>{turns} turns."], edit, race(), after)


@pytest.fixture
def tuner(studio, monkeypatch):
    """Has the tuner find some fixes at once, and gives the levers that it was allowed."""
    studio.open(race())
    studio.press("Balance")

    def find(fixes, nearest, rejected=(), **answers):
        allowed = []

        def tune(matchup, target, levers, *_):
            allowed.extend(levers)
            return Tuning(target, broken(), fixes, nearest, list(rejected))

        monkeypatch.setattr("studio.workspaces.balance.workspace.tune", tune)
        studio.answer("Tune", saying="several thousand games", **answers)
        studio.press("Tune it")
        finish(studio)
        return set(allowed)

    return find


def test_what_history_fixes_is_kept_from_the_tuner_and_stays_locked(tuner):
    fix = lasting(3)
    assert tuner([fix], fix) == set(RULES.levers)
    assert tuner([fix], fix, length=True) == set(RULES.levers) - {"length"}
    assert tuner([fix], fix, forces=True, arrivals=True) == {"objectives", "victory"}
    assert tuner([fix], fix, objectives=False) == {"victory"}


def test_each_fix_is_one_undoable_edit_but_is_not_made_over_later_ones(studio, tuner, tmp_path):
    before = saved(studio.document.scenario)
    fixes = [lasting(3), lasting(4), lasting(5)]
    tuner(fixes, fixes[0], [lasting(9, is_broken=True)])
    page = studio.balance.tabs.offer
    told = words_in(page)
    assert all(words in told for words in ("3 fixes", "<b>4 turns", "Rejected, since Allies takes 100% by", "9 turns"))
    assert told.count("is then") == 3
    assert not [*inaccessible(studio.window), *clipped_or_raw(studio.window)]
    assert saved(studio.document.scenario) == before

    studio.press("Make fix 2")
    studio.press("Make fix 3")
    assert (studio.steps, studio.document.scenario.about.turns) == (["Tune the balance"], 4)
    assert "It is done." in words_in(page)
    studio.keys("Ctrl+Z")
    assert saved(studio.document.scenario) == before
    studio.press("Make fix 3")
    assert studio.document.scenario.about.turns == 5

    studio.keys("Ctrl+Z")
    studio.press("Map")
    studio.tile("woods")
    studio.drag((2, 12))
    studio.press("Balance")
    studio.press("Make fix 1")
    assert (studio.document.scenario.about.turns, "Undo that, or tune it again." in words_in(page)) == (1, True)

    save_assessment_report(broken(), tmp_path / "a.html", tuning=studio.balance.knowledge.tuning)
    report = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(words in report for words in ("Fix 3", "&lt;b&gt;5 turns", "Rejected, since"))


def test_with_no_fix_the_nearest_is_shown_with_what_is_wrong_with_it(studio, tuner):
    tuner([], lasting(7, is_broken=True))
    told = words_in(studio.balance.tabs.offer)
    assert all(words in told for words in ("Out of reach", "The nearest", "It would be broken: Allies takes 100%"))
    studio.press("Make this change anyway")
    assert studio.document.scenario.about.turns == 7


def test_the_real_tuner_with_no_lever_left_says_that_it_is_out_of_reach(studio):
    studio.open(walkover())
    use_one_process(studio)
    studio.answer("Tune", games=20, forces=True, arrivals=True, length=True, objectives=False, victory=False)
    studio.press("Tune it")
    told = words_in(finish(studio).tabs.offer)
    assert all(words in told for words in ("Out of reach", "the share for Allies is 100%", "It is broken"))
    assert studio.steps == []
