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
from engine.play.game import seat_levels
from studio.cli.common import AsJson, Output, ScenarioName, Seed, answer, warn
from studio.cli.playing import USUAL_LEVELS, Levels, Rules, load
from studio.cli.qt import start_offscreen

Workers = Annotated[
    int | None, typer.Option(min=1, max=MOST_WORKERS, help="Processes. The default is one for each core.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")]


def _is_a_number(share: float | None) -> float | None:
    if share is not None and math.isnan(share):
        raise typer.BadParameter("It should be a number, such as 0.5.")
    return share


def _matchup(name: str, rules: list[str] | None, ai: str) -> Matchup:
    ruleset, scenario = load(name, rules)
    with errors_from(name):
        return Matchup(ruleset, scenario, ai.split(","))


def _pool(workers: int | None, scheduler: str | None) -> WorkerPool:
    if scheduler:
        from engine.balance.cluster import Cluster

        return Cluster(scheduler)
    return WorkerPool() if workers == 1 else ProcessPool(workers)


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar, if somebody is watching."""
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
            bar.update(task, description=f"{doing[:48]}: {tally.points}", completed=len(tally.results), total=games)

        yield show


def _figures(summary: Summary) -> Data:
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
    plan = Plan(games or (MOST_GAMES if margin else 100), seed, margin or 0)
    level = check or (report and other_level(matchup))
    seat_levels(matchup.scenario, [check or "weak"] * 2)
    if report:
        check_output(report, None)
        start_offscreen()
    with _pool(workers, scheduler) as pool, _progress() as progress:
        tally = play_batch(matchup, plan, pool, lambda tally: progress("Playing", tally, plan.most_needed))
        study = Study(Summary(matchup, tally), plan)
        study = cross_check(study, level, pool, progress) if level else study
        study = compare(study, rival, against or "", pool, progress) if rival else study
    remember(study)
    summary = study.main
    batches = [one for one in (study.main, study.check, study.rival) if one]
    for one in batches:
        for trouble in *one.mishaps, *(f"The game with seed {game.seed} failed. {game.failure}" for game in one.failed):
            warn(trouble)
    if report:
        from studio.publish.balance_report import save_report

        save_report(study, report)
    found = [problem for problem in findings(summary) if problem.table]
    facts = _figures(summary) | {
        "digest": tally.digest,
        "findings": [{"message": problem.message, "where": problem.where} for problem in found],
    }
    facts |= {"check": _figures(study.check)} if study.check else {}
    if study.rival:
        change = difference(summary, study.rival)
        facts["against"] = _figures(study.rival) | {"difference": change.mean, "interval": change[1:]}
    shares = (
        *(f"{side.title} {wins}" for side, wins in zip(summary.sides, summary.wins, strict=True)),
        f"draws {summary.draws}",
    )
    lines = f"{summary.scenario.about.title}: {headline(summary)}.", f"Wins: {', '.join(shares)}.", *account(study)
    answer(as_json, facts, [*lines, *(f"  {problem.message}" for problem in found)])
    raise typer.Exit(1 if any(one.failed for one in batches) else 0)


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
    with _pool(workers, scheduler) as pool, _progress() as progress, errors_from(name):
        tuning = find_tuning(matchup, target, lever or list(matchup.ruleset.levers), Plan(games, seed), pool, progress)
    if tuning.reached:
        files.save(tuning.scenario, output)
    facts = {
        "reached": tuning.reached,
        "changes": tuning.changes,
        "before": tuning.before.points.value,
        "after": tuning.after.points.value,
        "draws": {"before": tuning.before.draws.value, "after": tuning.after.draws.value},
    }
    lines = *tuning.account(), *(f"  {change}" for change in tuning.changes)
    answer(as_json, facts, [*lines, f"Wrote {output}." if tuning.reached else "Nothing was written."])
    raise typer.Exit(0 if tuning.reached else 1)
