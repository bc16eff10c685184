"""The command `balance`: a batch of a scenario as it is written."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from engine.balance.batch import MOST_GAMES, Plan, play_batch
from engine.balance.findings import account, headline, study_findings
from engine.balance.kept_verdicts import remember
from engine.balance.study import Study, compare, cross_check, difference, other_level, probe_idleness, verdict
from engine.balance.summary import Summary
from engine.disk.saving import check_output
from engine.model.fields import Data
from engine.model.problems import Problem
from engine.play.game import seat_levels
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
from studio.cli.playing import USUAL_LEVELS, Levels, Rules
from studio.cli.qt import start_offscreen

_USUAL_BATCH = 100


def _batch_facts(summary: Summary) -> Data:
    wins = dict(zip(summary.scenario.sides, summary.wins, strict=True))
    return {
        "games": summary.games + len(summary.failed),
        "levels": summary.matchup.levels,
        "wins": {side: share.wins for side, share in wins.items()},
        "draws": summary.draws.wins,
        "failed": len(summary.failed),
        "intervals": {side: share.interval for side, share in wins.items()},
        "share": summary.points.value,
        "verdict": verdict(summary) if summary.games else None,
    }


def _study_facts(study: Study, digest: str, problems: list[Problem]) -> Data:
    facts = _batch_facts(study.main)
    facts["verdict"] = study.verdict if study.main.games else None
    facts["digest"] = digest
    facts["findings"] = finding_facts(problems)
    if study.check:
        facts["check"] = _batch_facts(study.check)
    if study.rival:
        change = difference(study.main, study.rival)
        comparison = {"difference": change.mean, "interval": (change.low, change.high)}
        facts["against"] = _batch_facts(study.rival) | comparison
    return facts


def _study_lines(study: Study, problems: list[Problem]) -> Iterator[str]:
    summary = study.main
    yield f"{summary.scenario.about.title}: {headline(study)}."
    wins = ", ".join(f"{side.title} {share}" for side, share in zip(summary.sides, summary.wins, strict=True))
    yield f"Wins: {wins}, draws {summary.draws}."
    yield from account(study)
    for problem in problems:
        yield f"  {problem.message}"


def balance(
    name: ScenarioName,
    games: Annotated[
        int | None, typer.Option(min=1, max=MOST_GAMES, help="How many games to play: 100, or with --margin the most.")
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(
            min=0.001, max=0.5, callback=is_a_number, help="Stop once the shares are known to within this, as in 0.05."
        ),
    ] = None,
    seed: Seed = 1,
    ai: Levels = USUAL_LEVELS,
    rule: Rules = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    check: Annotated[
        str | None,
        typer.Option(metavar="LEVEL", help="See whether the verdict holds at this level. A report always does."),
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="OTHER", help="Compare with another revision.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="OUT.html", help="Write the full report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Let the computer play the scenario many times as it is written. The exit status is 1 if any game fails.

    For the verdict under best play, use `assess`. If it is interrupted, the same command goes on from where it stopped.
    """
    matchup = load_matchup(name, rule, ai)
    rival = load_matchup(against, rule, ai) if against else None
    if games is None:
        games = MOST_GAMES if margin else _USUAL_BATCH
    plan = Plan(games, seed, margin or 0)
    # Whatever can be refused is refused now, and not after a long batch.
    if check:
        seat_levels(matchup.scenario, [check, check])
    if report:
        check_output(report, None)
        start_offscreen()
        check = check or other_level(matchup)
    with worker_pool(workers, scheduler) as pool, progress_bar() as progress:
        tally = play_batch(matchup, plan, pool, lambda tally: progress("Playing", len(tally.results), plan.most_needed))
        study = probe_idleness(Study(Summary(matchup, tally), plan), pool, progress)
        if check:
            study = cross_check(study, check, pool, progress)
        if against and rival:
            # The report may be passed on, so it gets no folder of this computer's.
            study = compare(study, rival, Path(against).name, pool, progress)
    remember(study)
    batches = [batch for batch in (study.main, study.check, study.rival) if batch]
    for batch in batches:
        warn_of_failures(batch.failed, batch.mishaps)
    if report:
        from studio.publish.balance_report import save_report

        save_report(study, report)
    # The findings that have no place in the scenario are the failures, which have been told already.
    problems = [problem for problem in study_findings(study) if problem.table]
    answer(as_json, _study_facts(study, tally.digest, problems), _study_lines(study, problems))
    raise typer.Exit(1 if any(batch.failed for batch in batches) else 0)
