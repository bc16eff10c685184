"""What the balance lab's commands share: their workers, their progress and their findings."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from engine.balance.batch import Progress
from engine.balance.matchup import Matchup
from engine.balance.tally import Result
from engine.balance.worker_pools import MOST_WORKERS, ProcessPool, WorkerPool
from engine.disk.reading import errors_from
from engine.model.fields import Data
from engine.model.problems import Problem
from studio.cli.common import warn
from studio.cli.playing import load_with_rules

Workers = Annotated[
    int | None, typer.Option(min=1, max=MOST_WORKERS, help="Processes. The default is one for each core.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")]

_LONGEST_LABEL = 60
"""How many characters of what is being played fit beside the progress bar."""


def is_a_number(share: float | None) -> float | None:
    """Refuse “nan”, which passes every check of a range."""
    if share is not None and math.isnan(share):
        raise typer.BadParameter("It should be a number, such as 0.5.")
    return share


def load_matchup(name: str, rules: list[str] | None, ai: str) -> Matchup:
    ruleset, scenario = load_with_rules(name, rules)
    with errors_from(name):
        return Matchup(ruleset, scenario, ai.split(","))


def worker_pool(workers: int | None, scheduler: str | None) -> WorkerPool:
    if scheduler:
        from engine.balance.cluster import Cluster

        return Cluster(scheduler)
    return WorkerPool() if workers == 1 else ProcessPool(workers)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show the progress of batches as a bar, if somebody is watching."""
    if not sys.stderr.isatty():
        yield lambda doing, done, games: None
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")

        def show(doing: str, done: int, games: int) -> None:
            bar.update(task, description=doing[:_LONGEST_LABEL], completed=done, total=games or None)

        yield show


def finding_facts(problems: Iterable[Problem]) -> list[Data]:
    return [
        {"code": problem.code, "message": problem.message, "remedy": problem.remedy, "where": problem.where}
        for problem in problems
    ]


def warn_of_failures(failed: Sequence[Result], mishaps: Sequence[str]) -> None:
    for mishap in mishaps:
        warn(mishap)
    for game in failed:
        warn(f"The game with seed {game.seed} failed. {game.failure}")
