"""A batch of a scenario as it is written, with those that go with it: idle, at another level, of another revision."""

from dataclasses import dataclass, replace

from engine.balance.batch import Plan, Progress, play_batch
from engine.balance.exploits import ProbeResult, RealPlay, try_probe
from engine.balance.game_runner import GameRunner
from engine.balance.matchup import Matchup
from engine.balance.mixes import Mixes
from engine.balance.probes import can_idle
from engine.balance.repertoire import is_defender
from engine.balance.statistics import Difference, paired
from engine.balance.summary import Summary
from engine.balance.verdict import Verdict, verdict_of
from engine.balance.worker_pools import WorkerPool
from engine.play.ruleset import DEFAULT_LEVEL

_FEWEST_CHECK_GAMES = 40


def verdict(summary: Summary) -> Verdict:
    """Which side a batch favours, if either."""
    return verdict_of(summary.points.value, summary.draws.value)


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
    idle: tuple[ProbeResult, ...] = ()
    """How each side does by giving no orders, once that has been tried."""

    @property
    def verdict(self) -> Verdict:
        return "broken" if any(probe.breaks for probe in self.idle) else verdict(self.main)

    @property
    def seeds_played(self) -> int:
        """How many games the main batch had, with any that failed."""
        return self.main.games + len(self.main.failed)


def probe_idleness(study: Study, pool: WorkerPool, progress: Progress) -> Study:
    """A study with the do-nothing probe added. The enemy follows his orders, at the default level."""
    main = study.main
    if not main.games or not can_idle(main.matchup.ruleset):
        return study
    runner = GameRunner(main.matchup, pool, f"idle-{study.plan.first_seed}-{study.seeds_played}")
    runner.tick = lambda: progress("Trying each side with no orders given", 0, 0)
    mixes = Mixes().at_levels(DEFAULT_LEVEL, DEFAULT_LEVEL)
    idle = []
    with runner.resumable():
        for number, side in enumerate(main.sides):
            real_play = RealPlay.of(number, main.points, main.draws, is_defender(main.matchup, side.id))
            idle.append(try_probe(runner, mixes, study.plan.first_seed, "idle", real_play))
    return replace(study, idle=tuple(idle))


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
    tally = play_batch(matchup, plan, pool, lambda tally: progress(doing, len(tally.results), games))
    return replace(study, check=Summary(matchup, tally))


def compare(study: Study, rival: Matchup, name: str, pool: WorkerPool, progress: Progress) -> Study:
    """A study with a rival added: another revision of the scenario, played on the same seeds."""
    plan = replace(study.plan, games=study.seeds_played, margin=0)
    tally = play_batch(rival, plan, pool, lambda tally: progress(f"Playing {name}", len(tally.results), plan.games))
    return replace(study, rival=Summary(rival, tally), rival_name=name)
