"""The games of an assessment or of a batch, in the one form that the pages and the report show."""

from collections.abc import Callable
from typing import NamedTuple

from engine.balance import answers, findings
from engine.balance.approaches import Fixture
from engine.balance.assessment import Assessment
from engine.balance.exploits import ProbeResult
from engine.balance.study import Study
from engine.balance.summary import Summary
from engine.model.problems import Problem
from engine.model.words import counted


class GameSet(NamedTuple):
    """Some games that the computer has played, and what is said of them."""

    summary: Summary
    headline: str
    account: list[str]
    findings: list[Problem]
    exploits: list[ProbeResult]
    """The tricks that break the scenario."""
    fixture: Callable[[int], Fixture]
    """Gives the game that has a seed, to watch."""


def best_play_games(assessment: Assessment) -> GameSet:
    games = assessment.best_play
    account = "No game has yet been played to its end with the best plans, so there are no charts."
    if games.games:
        account = f"These are the {counted(games.games, 'game')} in which both sides used their best plans."
    found = list(answers.assessment_findings(assessment))
    return GameSet(games, answers.headline(assessment), [account], found, assessment.exploits, assessment.fixture)


def games_as_written(study: Study) -> GameSet:
    headline = findings.headline(study)
    headline = f"As written: {headline[0].lower()}{headline[1:]}"
    exploits = [probe for probe in study.idle if probe.breaks]
    found = list(findings.study_findings(study))
    return GameSet(study.main, headline, list(findings.account(study)), found, exploits, Fixture)
