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
FAIR_LOW = 0.35
FAIR_HIGH = 0.65
"""A scenario is balanced if the first side's share lies between these two."""
MOST_DRAWS = 0.5
"""With a greater share of draws, a scenario is undecided."""
_FEWEST_CHECK_GAMES = 40


def verdict(summary: Summary) -> Verdict:
    """Which side a batch favours, if either."""
    if summary.draws.value > MOST_DRAWS:
        return "undecided"
    share = summary.points.value
    if share > FAIR_HIGH:
        return "first"
    if share < FAIR_LOW:
        return "second"
    return "balanced"


def difference(summary: Summary, other: Summary) -> Difference:
    """How much more the first side takes than in another batch, over the seeds that both finished."""
    theirs = {result.seed: result.points for result in other.results}
    return paired([result.points - theirs[result.seed] for result in summary.results if result.seed in theirs])


@dataclass(frozen=True)
class Study:
    """A scenario's main batch, and any others that it is compared with."""

    main: Summary
    plan: Plan
    check: Summary | None = None
    """The same scenario, between other players."""
    rival: Summary | None = None
    """Another revision of the scenario, between the same players."""
    rival_name: str = ""

    @property
    def seeds_played(self) -> int:
        """How many games the main batch had, with any that failed."""
        return self.main.games + len(self.main.failed)


Progress = Callable[[str, Tally, int], None]
"""Told what is being played, its tally so far and the most games that it will have. It may raise, to cancel."""


def other_level(matchup: Matchup) -> str:
    """The level at which to check a matchup's verdict."""
    return "moderate" if set(matchup.levels) == {"strong"} else "strong"


def cross_check(study: Study, level: str, pool: WorkerPool, progress: Progress) -> Study:
    """A study with a check added: the first quarter of the same seeds, played at another level."""
    main = study.main
    matchup = Matchup(main.matchup.ruleset, main.scenario, (level, level))
    games = min(study.seeds_played, max(study.seeds_played // 4, _FEWEST_CHECK_GAMES))
    plan = replace(study.plan, games=games, margin=0)
    doing = f"Checking with {level} players"
    tally = play_batch(matchup, plan, pool, lambda tally: progress(doing, tally, games))
    return replace(study, check=Summary(matchup, tally))


def compare(study: Study, rival: Matchup, name: str, pool: WorkerPool, progress: Progress) -> Study:
    """A study with a rival added: another revision of the scenario, played on the same seeds."""
    plan = replace(study.plan, games=study.seeds_played, margin=0)
    tally = play_batch(rival, plan, pool, lambda tally: progress(f"Playing {name}", tally, plan.games))
    return replace(study, rival=Summary(rival, tally), rival_name=name)
