"""The balance lab's commands."""

from pathlib import Path

import pytest

import engine
from engine.balance.assessing import Assessor
from tests.support.assessed import bridgehead

EXAMPLE = "example:forest-road"


def test_assess_gives_the_verdict_the_plans_the_tricks_and_the_comparisons(hexfront):
    engine.save(bridgehead().scenario, "a.scenario.json")
    hexfront("play a.scenario.json --record a.game.json")
    Path("history.toml").write_text('[held]\n"The bridge" = "Blue"', encoding="utf-8")
    options = "--margin 0.25 --workers 1 --history history.toml --playtest a.game.json --report r.html"
    said = hexfront(f"assess a.scenario.json {options}")
    low, high = said["interval"]
    assert low <= said["share"] <= high
    assert said["history"]["near"] == pytest.approx(said["share"], abs=0.1)
    assert sum(plan["weight"] for plan in said["plans"]["blue"]) == pytest.approx(1)
    assert (said["probes"]["blue"]["idle"], said["playtests"][0]["file"]) == (0, "a.game.json")
    assert said["plans"]["blue"][0]["name"] in Path("r.html").read_text(encoding="utf-8")


def test_balance_never_calls_a_scenario_balanced_that_is_won_by_doing_nothing(hexfront):
    arena = bridgehead(has_goals=False)
    arena.trigger([{"turn": {"turn": 1}}, {"chance": {"percent": 80}}], {"points": {"side": "blue", "points": 9000}})
    arena.formation("garrison", "red", stance="stay")
    arena.add("garrison", 11, col=0)
    engine.save(arena.scenario, "a.scenario.json")
    said = hexfront("balance a.scenario.json --games 10 --workers 1")
    assert said["verdict"] == "broken"
    assert {"idle_wins", "never_acts"} <= {finding["code"] for finding in said["findings"]}


def test_balance_reports_and_compares(hexfront):
    engine.save(bridgehead(attackers=9).scenario, "a.scenario.json")
    Path("elsewhere").mkdir()
    engine.save(bridgehead(attackers=1).scenario, "elsewhere/b.scenario.json")
    batch = hexfront(
        "balance a.scenario.json --games 30 --workers 1 --against elsewhere/b.scenario.json --report r.html"
    )
    assert (sum(batch["wins"].values()) + batch["draws"], batch["verdict"]) == (30, "first")
    assert batch["check"]["levels"] == ["moderate"] * 2
    assert batch["against"]["difference"] == pytest.approx(batch["share"] - batch["against"]["share"])
    assert batch["against"]["interval"][0] > 0
    report = Path("r.html").read_text(encoding="utf-8")
    assert ("favours blue" in report.lower(), "In b.scenario.json" in report, "elsewhere/" in report) == (
        True,
        True,
        False,
    )
    assert hexfront("balance a.scenario.json --margin 0.2 --workers 1")["games"] <= 25


def test_tune_writes_only_what_reaches_its_target_and_leaves_alone_what_is_locked(hexfront, monkeypatch):
    # In so small a battle a rush is as good as a plan, and every fix would be rejected for that.
    monkeypatch.setattr(Assessor, "try_probes", lambda assessor: None)
    engine.save(before := bridgehead(attackers=3).scenario, "a.scenario.json")
    tune = "tune a.scenario.json -o b.scenario.json --target 0.7 --games 20 --workers 1"
    missed = hexfront(f"{tune} --lever strength --lock forces", 1)
    assert (missed["reached"], Path("b.scenario.json").exists()) == (False, False)
    tuned = hexfront(f"{tune} --lever strength --fixes 1")
    assert (tuned["reached"], tuned["after"] > tuned["before"]) == (True, True)
    assert tuned["changes"] == tuned["fixes"][0]["changes"]
    assert engine.load("b.scenario.json").units != before.units


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"balance {EXAMPLE} --report nowhere/r.html", "Its folder does not exist"),
        (f"balance {EXAMPLE} --against absent.scenario.json", "absent.scenario.json"),
        (f"balance {EXAMPLE} --check genius", "genius"),
        (f"balance {EXAMPLE} --margin nan", "--margin"),
        (f"assess {EXAMPLE} --report nowhere/r.html", "Its folder does not exist"),
        (f"assess {EXAMPLE} --history absent.toml", "absent.toml"),
        (f"assess {EXAMPLE} --playtest absent.game.json", "absent.game.json"),
        (f"assess {EXAMPLE} --margin nan", "--margin"),
        (f"tune {EXAMPLE} -o t.scenario.json --lock weather", "no lock “weather”"),
        (f"tune {EXAMPLE} -o t.scenario.json --target nan", "--target"),
        (f"tune {EXAMPLE} -o t.scenario.json --lever luck", "no lever “luck”"),
    ],
)
def test_the_balance_lab_refuses_bad_input_before_it_plays(hexfront, line, cause):
    assert cause in hexfront(line, 2)
