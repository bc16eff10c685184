"""The command `assess`: the verdict under best play."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from engine.balance import assessing
from engine.balance.answers import answers, assessment_findings, headline, method
from engine.balance.assessment import Assessment
from engine.balance.history import Likeness, history_of, likeness, read_history
from engine.balance.kept_verdicts import remember_assessment
from engine.balance.playtests import Playtest, playtests_account, read_playtest, without_copies
from engine.balance.statistics import Z
from engine.disk.saving import check_output
from engine.model.fields import Data
from engine.model.problems import Problem
from studio.cli.common import AsJson, ScenarioName, Seed, answer
from studio.cli.lab_options import (
    Scheduler,
    Workers,
    finding_facts,
    is_a_number,
    load_matchup,
    progress_bar,
    warn_of_failures,
    worker_pool,
)
from studio.cli.playing import USUAL_LEVELS, Rules
from studio.cli.qt import start_offscreen


def _facts(assessment: Assessment, problems: list[Problem]) -> Data:
    sides = list(assessment.matchup.scenario.sides)
    games = assessment.best_play
    plans = {
        id: [
            {"name": plan.candidate.name, "share": plan.share, "weight": plan.weight, "reason": plan.candidate.reason}
            for plan in side_plans
        ]
        for id, side_plans in zip(sides, assessment.plans, strict=True)
    }
    probes: dict[str, Data] = {id: {} for id in sides}
    for probe in assessment.probes:
        probes[sides[probe.side]][probe.probe] = probe.share.value
    return {
        "verdict": assessment.verdict if assessment.has_verdict else None,
        "share": assessment.estimate.value,
        "interval": (assessment.estimate.low, assessment.estimate.high),
        "choice_margin": Z * assessment.choice_error,
        "games": games.games,
        "draws": games.draws.wins,
        "games_in_all": assessment.games_played,
        "failed": len(assessment.failed),
        "plans": plans,
        "probes": probes,
        "answers": {answer.topic: answer.lines for answer in answers(assessment)},
        "findings": finding_facts(problems),
    }


def _comparison_facts(history: Likeness | None, playtests: Sequence[Playtest], assessment: Assessment) -> Data:
    facts: Data = {}
    if history:
        shares = {fact.words: fact.share.value for fact in history.facts}
        facts["history"] = {"near": history.near.value, "facts": shares}
    if playtests:
        games = assessment.best_play
        facts["playtests"] = [
            {"file": str(playtest.path), "result": playtest.verdict, "alike": playtest.share_alike(games)}
            for playtest in playtests
        ]
    return facts


def _lines(
    assessment: Assessment, problems: list[Problem], history: Likeness | None, playtests: Sequence[Playtest]
) -> Iterator[str]:
    yield f"{assessment.matchup.scenario.about.title}: {headline(assessment)}."
    parts = {answer.question: answer.lines for answer in answers(assessment)}
    if history:
        parts["How near does it come to history?"] = list(history.account())
    if playtests:
        parts["How did people do?"] = list(playtests_account(playtests, assessment.best_play))
    if problems:
        parts["Findings"] = [str(problem) for problem in problems]
    for heading, lines in parts.items():
        yield heading
        yield from (f"  {line}" for line in lines)
    yield method(assessment)


def assess(
    name: ScenarioName,
    seed: Seed = 1,
    margin: Annotated[
        float, typer.Option(min=0.02, max=0.25, callback=is_a_number, help="Know the share to within this.")
    ] = assessing.USUAL_MARGIN,
    rule: Rules = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    history: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with what really happened, from a TOML file.")
    ] = None,
    playtest: Annotated[
        list[Path] | None, typer.Option(metavar="GAME", help="Show a saved game beside the computer's.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="OUT.html", help="Write the full report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find each side's best plans, try cheap tricks, and give the verdict. The exit status is 1 if any game fails.

    If it is interrupted, the same command goes on from where it stopped.
    """
    matchup = load_matchup(name, rule, USUAL_LEVELS)
    # Whatever can be refused is refused now, and not after a long wait.
    stakes = [flag.id for flag in matchup.first.view(None).stakes()]
    really = read_history(history, matchup.scenario, stakes) if history else history_of(matchup.scenario)
    playtests = without_copies(read_playtest(path, matchup) for path in playtest or [])
    if report:
        check_output(report, None)
        start_offscreen()
    with worker_pool(workers, scheduler) as pool, progress_bar() as progress:
        assessment = assessing.assess(matchup, seed, pool, progress, margin=margin)
    remember_assessment(assessment)
    warn_of_failures(assessment.failed, assessment.mishaps)
    compared = likeness(really, assessment.best_play)
    if report:
        from studio.publish.balance_report import save_assessment_report

        save_assessment_report(assessment, report, compared, playtests)
    # The findings that have no place in the scenario are the failures, which have been told already.
    problems = [problem for problem in assessment_findings(assessment) if problem.table]
    facts = _facts(assessment, problems) | _comparison_facts(compared, playtests, assessment)
    answer(as_json, facts, _lines(assessment, problems, compared, playtests))
    raise typer.Exit(1 if assessment.failed else 0)
