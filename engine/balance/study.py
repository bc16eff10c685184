"""A batch, with the two others that may go with it: at another level, and of another revision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from engine.balance.batch import Plan, play_batch
from engine.balance.matchup import Matchup
from engine.balance.statistics import Difference, paired
from engine.balance.summary import Summary
from engine.balance.tally import Tally
from engine.balance.worker_pools import WorkerPool

Verdict = Literal["undecided", "first", "balanced", "second"]
"""First and second are the side that it favours."""
FAIR = 0.35, 0.65
MOST_DRAWS = 0.5
_LEAST_CHECK = 40


def verdict(summary: Summary) -> Verdict:
    share = summary.points.value
    if summary.draws.value > MOST_DRAWS:
        return "undecided"
    return "first" if share > FAIR[1] else "second" if share < FAIR[0] else "balanced"


def difference(summary: Summary, other: Summary) -> Difference:
    """How much more the first side takes than in another batch, over the seeds that both finished."""
    theirs = {result.seed: result.points for result in other.results}
    return paired([result.points - theirs[result.seed] for result in summary.results if result.seed in theirs])


@dataclass(frozen=True)
class Study:
    main: Summary
    plan: Plan
    check: Summary | None = None
    """The same scenario, between other players."""
    rival: Summary | None = None
    rival_name: str = ""


Progress = Callable[[str, Tally, int], None]
"""Told what is being played, its tally so far and the most games that it will have. It may raise, to cancel."""


def other_level(matchup: Matchup) -> str:
    return "moderate" if set(matchup.levels) == {"strong"} else "strong"


def cross_check(study: Study, level: str, pool: WorkerPool, progress: Progress) -> Study:
    """On the first quarter of the same seeds."""
    main = study.main
    games = study.main.games + len(study.main.failed)
    matchup = Matchup(main.matchup.ruleset, main.scenario, (level, level))
    games = min(games, max(games // 4, _LEAST_CHECK))
    plan = replace(study.plan, games=games, margin=0)
    doing = f"Checking with {level} players"
    tally = play_batch(matchup, plan, pool, lambda tally: progress(doing, tally, games))
    return replace(study, check=Summary(matchup, tally))


def compare(study: Study, rival: Matchup, name: str, pool: WorkerPool, progress: Progress) -> Study:
    """On the same seeds."""
    plan = replace(study.plan, games=study.main.games + len(study.main.failed), margin=0)
    tally = play_batch(rival, plan, pool, lambda tally: progress(f"Playing {name}", tally, plan.games))
    return replace(study, rival=Summary(rival, tally), rival_name=name)
