"""The balance lab's commands: balance and tune."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine.balance.batch import MOST_GAMES, Plan, play_batch
from engine.balance.findings import account, findings, headline
from engine.balance.matchup import Matchup
from engine.balance.study import Progress, Study, compare, cross_check, difference, other_level, verdict
from engine.balance.summary import Summary
from engine.balance.tally import Tally
from engine.balance.tuning import USUAL_GAMES
from engine.balance.tuning import tune as find_tuning
from engine.balance.verdicts import remember
from engine.balance.worker_pools import MOST_WORKERS, ProcessPool, WorkerPool
from engine.disk.reading import errors_from
from engine.disk.saving import check_output
from engine.formats import files
from engine.model.fields import Data
from engine.model.problems import Problem
from engine.play.game import seat_levels
from studio.cli.common import AsJson, Output, ScenarioName, Seed, answer, warn
from studio.cli.playing import USUAL_LEVELS, Levels, Rules, load_with_rules
from studio.cli.qt import start_offscreen

Workers = Annotated[
    int | None, typer.Option(min=1, max=MOST_WORKERS, help="Processes. The default is one for each core.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")]

_USUAL_BATCH = 100
_LONGEST_LABEL = 48
"""How many characters of what is being played fit beside the progress bar."""


def _is_a_number(share: float | None) -> float | None:
    """Refuse “nan”, which passes every check of a range."""
    if share is not None and math.isnan(share):
        raise typer.BadParameter("It should be a number, such as 0.5.")
    return share


def _matchup(name: str, rules: list[str] | None, ai: str) -> Matchup:
    ruleset, scenario = load_with_rules(name, rules)
    with errors_from(name):
        return Matchup(ruleset, scenario, ai.split(","))


def _pool(workers: int | None, scheduler: str | None) -> WorkerPool:
    if scheduler:
        from engine.balance.cluster import Cluster

        return Cluster(scheduler)
    return WorkerPool() if workers == 1 else ProcessPool(workers)


@contextmanager
def _progress() -> Iterator[Progress]:
    """Show the progress of batches as a bar, if somebody is watching."""
    if not sys.stderr.isatty():
        yield lambda doing, tally, games: None
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")

        def show(doing: str, tally: Tally, games: int) -> None:
            label = f"{doing[:_LONGEST_LABEL]}: {tally.points}"
            bar.update(task, description=label, completed=len(tally.results), total=games)

        yield show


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
    facts["digest"] = digest
    facts["findings"] = [{"message": problem.message, "where": problem.where} for problem in problems]
    if study.check:
        facts["check"] = _batch_facts(study.check)
    if study.rival:
        change = difference(study.main, study.rival)
        comparison = {"difference": change.mean, "interval": (change.low, change.high)}
        facts["against"] = _batch_facts(study.rival) | comparison
    return facts


def _study_lines(study: Study, problems: list[Problem]) -> Iterator[str]:
    summary = study.main
    yield f"{summary.scenario.about.title}: {headline(summary)}."
    wins = ", ".join(f"{side.title} {share}" for side, share in zip(summary.sides, summary.wins, strict=True))
    yield f"Wins: {wins}, draws {summary.draws}."
    yield from account(study)
    for problem in problems:
        yield f"  {problem.message}"


def _warn_of_failures(batch: Summary) -> None:
    for mishap in batch.mishaps:
        warn(mishap)
    for game in batch.failed:
        warn(f"The game with seed {game.seed} failed. {game.failure}")


def balance(
    name: ScenarioName,
    games: Annotated[
        int | None, typer.Option(min=1, max=MOST_GAMES, help="How many games to play: 100, or with --margin the most.")
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(
            min=0.001, max=0.5, callback=_is_a_number, help="Stop once the shares are known to within this, as in 0.05."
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
    """Let the computer play many games, and say how they went. The exit status is 1 if any game fails.

    If it is interrupted, the same command goes on from where it stopped.
    """
    matchup = _matchup(name, rule, ai)
    rival = _matchup(against, rule, ai) if against else None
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
    with _pool(workers, scheduler) as pool, _progress() as progress:
        tally = play_batch(matchup, plan, pool, lambda tally: progress("Playing", tally, plan.most_needed))
        study = Study(Summary(matchup, tally), plan)
        if check:
            study = cross_check(study, check, pool, progress)
        if against and rival:
            study = compare(study, rival, against, pool, progress)
    remember(study)
    batches = [batch for batch in (study.main, study.check, study.rival) if batch]
    for batch in batches:
        _warn_of_failures(batch)
    if report:
        from studio.publish.balance_report import save_report

        save_report(study, report)
    # The findings that have no place in the scenario are the failures, which have been told already.
    problems = [problem for problem in findings(study.main) if problem.table]
    answer(as_json, _study_facts(study, tally.digest, problems), _study_lines(study, problems))
    raise typer.Exit(1 if any(batch.failed for batch in batches) else 0)


def tune(
    name: ScenarioName,
    output: Output,
    target: Annotated[
        float,
        typer.Option(min=0.05, max=0.95, callback=_is_a_number, help="The first side's share, with a draw as half."),
    ] = 0.5,
    lever: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Change only this: objectives, victory, length, arrivals or strength."),
    ] = None,
    games: Annotated[int, typer.Option(min=20, max=10_000, help="How many games confirm a change.")] = USUAL_GAMES,
    seed: Seed = 1,
    ai: Levels = USUAL_LEVELS,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Find a small change that balances a scenario. If there is none, nothing is written and the exit status is 1."""
    matchup = _matchup(name, None, ai)
    check_output(output, "scenario")
    levers = lever or list(matchup.ruleset.levers)
    with _pool(workers, scheduler) as pool, _progress() as progress, errors_from(name):
        tuning = find_tuning(matchup, target, levers, Plan(games, seed), pool, progress)
    if tuning.reached:
        files.save(tuning.scenario, output)
    facts = {
        "reached": tuning.reached,
        "changes": tuning.changes,
        "before": tuning.before.points.value,
        "after": tuning.after.points.value,
        "draws": {"before": tuning.before.draws.value, "after": tuning.after.draws.value},
    }
    lines = list(tuning.account())
    lines += [f"  {change}" for change in tuning.changes]
    lines.append(f"Wrote {output}." if tuning.reached else "Nothing was written.")
    answer(as_json, facts, lines)
    raise typer.Exit(0 if tuning.reached else 1)
