"""Goals and their standing, as one side may read them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from engine.model.scenario import Scenario
from engine.model.victory import Grade
from engine.model.victory_wording import goal_in_words, grade_title, may_read
from engine.play.victory.judge import Judge, Standing

Status = Literal["met", "failed", "on_course", "behind", "unknown"]
STATUS_WORDS: dict[Status, str] = {
    "met": "Met",
    "failed": "Failed",
    "on_course": "On course",
    "behind": "Not yet",
    "unknown": "Not known",
}

_MOST_DOUBTS = 8
"""With more goals in doubt than this, the ways in which they could stand are not gone through."""


@dataclass(frozen=True)
class GoalReport:
    """One goal, and how it stands."""

    id: str
    side: str
    text: str
    status: Status
    figures: str
    """Such as “2 of 3 held”. It may be empty."""
    progress: float
    """How near it is to being met, from 0 to 1."""


@dataclass(frozen=True)
class VictoryReport:
    """How the goals stand. It is empty under a scenario that has none."""

    goals: tuple[GoalReport, ...] = ()
    prospect: str = ""
    """The result that there would be if nothing changed, such as “Clear victory for Red”. Empty if it is not known."""
    possible: tuple[Grade, ...] = ()
    """Each result that there might then be, for all that the reader knows. Empty if too many goals are in doubt."""


def _status(standing: Standing, is_over: bool) -> Status:
    if not standing.known:
        return "unknown"
    if standing.settled or is_over:
        return "met" if standing.met else "failed"
    return "on_course" if standing.met else "behind"


def _result_if(
    scenario: Scenario, judge: Judge, standings: Mapping[str, Standing], guesses: Mapping[str, bool]
) -> Grade:
    """The result if some goals were met or failed as guessed."""
    guessed: dict[str, Standing] = {}

    def stand(id: str) -> None:
        goal = scenario.goals[id]
        if id in guesses:
            guessed[id] = replace(standings[id], met=guesses[id])
        elif goal.aim.combination:
            for part in goal.aim.combination.goals:
                stand(part)
            guessed[id] = judge.combined(goal.aim.combination, goal.side, guessed)
        else:
            guessed[id] = standings[id]

    for id in scenario.goals:
        stand(id)
    return judge.result(guessed)


def _possible_results(
    scenario: Scenario, judge: Judge, standings: Mapping[str, Standing], readable: Collection[str]
) -> tuple[Grade, ...]:
    """The result for every way in which the goals that a reader cannot read, or cannot judge, might stand."""
    doubts = [
        id
        for id, goal in scenario.goals.items()
        if id not in readable or not (standings[id].known or goal.aim.combination)
    ]
    if len(doubts) > _MOST_DOUBTS:
        return ()
    results = {}
    for guesses in product((False, True), repeat=len(doubts)):
        grade = _result_if(scenario, judge, standings, dict(zip(doubts, guesses, strict=True)))
        results[grade.id] = grade
    return tuple(results.values())


def victory_report(
    scenario: Scenario, judge: Judge, standings: Mapping[str, Standing], reader: str | None, is_over: bool
) -> VictoryReport:
    """`reader` is a side, "" for a neutral seat, or None for the umpire and for everybody once the game is over."""
    readable = {id for id, goal in scenario.goals.items() if may_read(goal, reader)}
    reports = []
    for id, goal in scenario.goals.items():
        text = goal_in_words(scenario, goal, reader)
        standing = standings[id]
        if readable.issuperset(scenario.goals_within(goal)):
            reports.append(
                GoalReport(id, goal.side, text, _status(standing, is_over), standing.words, standing.progress)
            )
        else:
            reports.append(GoalReport(id, goal.side, text, "unknown", "", 0))
    is_known = all(report.status != "unknown" for report in reports)
    prospect = grade_title(scenario, judge.result(standings)) if is_known else ""
    return VictoryReport(tuple(reports), prospect, _possible_results(scenario, judge, standings, readable))
