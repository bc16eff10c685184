"""The command `tune`."""

from collections.abc import Iterator
from typing import Annotated, get_args

import typer

from engine.balance.batch import Plan
from engine.balance.tuning import MOST_FIXES, USUAL_GAMES, Fix, Tuning, unlocked_levers
from engine.balance.tuning import tune as find_tuning
from engine.disk.reading import errors_from
from engine.disk.saving import check_output
from engine.formats import files
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.play.levers import Lock
from studio.cli.common import AsJson, Output, ScenarioName, Seed, answer
from studio.cli.lab_options import (
    Scheduler,
    Workers,
    is_a_number,
    load_matchup,
    progress_bar,
    worker_pool,
)
from studio.cli.playing import USUAL_LEVELS, Levels


def _locks(names: list[str]) -> list[Lock]:
    known: tuple[Lock, ...] = get_args(Lock)
    for name in names:
        if name not in known:
            raise BadInput(f"There is no lock “{name}”. Choose from: {', '.join(known)}.")
    return [lock for lock in known if lock in names]


def _fix_facts(fix: Fix) -> Data:
    return {"changes": fix.changes, "after": fix.after.estimate.value, "draws": fix.after.best_play.draws.value}


def _facts(tuning: Tuning, chosen: Fix) -> Data:
    return {
        "reached": tuning.reached,
        "changes": chosen.changes,
        "before": tuning.before.estimate.value,
        "after": chosen.after.estimate.value,
        "draws": {"before": tuning.before.best_play.draws.value, "after": chosen.after.best_play.draws.value},
        "fixes": [_fix_facts(fix) for fix in tuning.fixes],
        "rejected": [_fix_facts(fix) for fix in tuning.rejected],
    }


def _lines(tuning: Tuning) -> Iterator[str]:
    yield from tuning.account()
    for number, fix in enumerate(tuning.fixes or [tuning.nearest], start=1):
        if fix.changes:
            yield f"{f'Fix {number}' if tuning.reached else 'The nearest'}. {fix.account()}"
            yield from (f"  {change}" for change in fix.changes)


def tune(
    name: ScenarioName,
    output: Output,
    target: Annotated[
        float,
        typer.Option(min=0.05, max=0.95, callback=is_a_number, help="The first side's share, with a draw as half."),
    ] = 0.5,
    lever: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Change only this: objectives, victory, length, arrivals or strength."),
    ] = None,
    lock: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Leave this as history has it: forces, arrivals or length.")
    ] = None,
    fixes: Annotated[
        int, typer.Option(min=1, max=MOST_FIXES, help="How many different fixes to look for.")
    ] = MOST_FIXES,
    take: Annotated[int, typer.Option(min=1, max=MOST_FIXES, help="Which of them to write.")] = 1,
    games: Annotated[int, typer.Option(min=20, max=10_000, help="How many games confirm a change.")] = USUAL_GAMES,
    seed: Seed = 1,
    ai: Levels = USUAL_LEVELS,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Find small changes to the battle that balance it under best play.

    If there is none, nothing is written and the exit status is 1.
    """
    matchup = load_matchup(name, None, ai)
    check_output(output, "scenario")
    known = matchup.ruleset.levers
    unlocked = unlocked_levers(matchup.ruleset, _locks(lock or []))
    # The tuner itself refuses a lever that it does not know.
    levers = [id for id in lever or known if id in unlocked or id not in known]
    with worker_pool(workers, scheduler) as pool, progress_bar() as progress, errors_from(name):
        tuning = find_tuning(matchup, target, levers, Plan(games, seed), pool, progress, max(fixes, take))
    lines = list(_lines(tuning))
    is_found = take <= len(tuning.fixes)
    chosen = tuning.fixes[take - 1] if is_found else tuning.nearest
    if is_found:
        files.save(chosen.scenario, output)
        lines.append(f"Wrote {output}, with fix {take}." if len(tuning.fixes) > 1 else f"Wrote {output}.")
    else:
        lines.append(f"There is no fix {take}. Nothing was written." if tuning.reached else "Nothing was written.")
    answer(as_json, _facts(tuning, chosen), lines)
    raise typer.Exit(0 if is_found else 1)
