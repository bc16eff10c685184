"""What the commands say of goals and results."""

from dataclasses import replace
from pathlib import Path

import pytest

from engine.formats import files
from engine.play.sitting import Sitting
from studio.cli.main import main
from tests.support.goals import SECRET, rearguard
from tests.support.makers import battle


def printed(capsys, line):
    with pytest.raises(SystemExit):
        main(line.split())
    return capsys.readouterr().out


def test_info_lists_each_sides_goals(hexfront, capsys):
    scenario = rearguard().scenario
    files.save(scenario, Path("a.scenario.json"))
    info = hexfront("info a.scenario.json")
    assert info["victory"]["red"] == ["Lose no more than a third of the force.", "Hold Quillford at the end."]
    assert (len(info["victory"]["blue"]), info["date"]) == (3, "6 June 1944, 01:00")
    assert "  red: Hold Quillford at the end.\n" in printed(capsys, "info a.scenario.json")
    scenario.grades = {}
    scenario.goals = {"hold": scenario.goals["hold"]}
    files.save(scenario, Path("a.scenario.json"))
    assert hexfront("info a.scenario.json")["victory"]["red"] == ["Keep Blue from meeting its goals."]


@pytest.mark.parametrize(
    ("ruleset", "victory", "sentences"),
    [
        ("tactical", {}, ["Lead on points when the game ends."] * 2),
        ("operational", {"marginal": 7}, ["Lead by 7 points when the game ends."] * 2),
        (
            "theater",
            {"lower": 5, "upper": 20},
            ["Lead by 21 points when the game ends.", "Trail by no more than 4 points when the game ends."],
        ),
        ("skirmish", {}, ["Capture every enemy headquarters or destroy every enemy unit, whatever the points."] * 2),
    ],
)
def test_with_no_goals_info_says_how_the_rules_decide(hexfront, ruleset, victory, sentences):
    scenario = battle(ruleset=ruleset)
    scenario.goals, scenario.grades = {}, {}
    if victory:
        scenario.settings["victory"] = scenario.settings["victory"] | victory
    files.save(scenario, Path("a.scenario.json"))
    assert list(hexfront("info a.scenario.json")["victory"].values()) == [[sentence] for sentence in sentences]


def test_play_prints_the_grade_and_every_goal(hexfront, capsys):
    arena = rearguard(turns=2)
    for side in "blue", "red":
        arena.amend(side, fixed={"until_turn": None})
    files.save(arena.scenario, Path("a.scenario.json"))
    played = hexfront("play a.scenario.json")
    assert (played["grade"], [goal["id"] for goal in played["goals"] if not goal["met"]]) == (
        "Time bought",
        ["leave", "ford"],
    )
    words = printed(capsys, "play a.scenario.json")
    assert words.startswith("Rearguard: Time bought for Blue after 2 turns (6 June 1944, 01:10).")
    assert "    Failed: Hold Quillford at the end.\n" in words


def test_an_unfinished_match_keeps_its_secret_goals(hexfront, capsys):
    record = replace(rearguard().start().record(), sitting=Sitting(kind="match"))
    files.save(record, Path("a.game.json"))
    assert hexfront("info a.game.json")["victory"]["red"][1] == "A secret goal."
    for line in "info a.game.json", "replay a.game.json", "replay a.game.json --json":
        assert SECRET not in printed(capsys, line)
