"""Finding the verdict under best play: choose each side's plans, measure those afresh, and try cheap tricks."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from engine.balance.approaches import AS_WRITTEN, Fixture
from engine.balance.assessment import Assessment, PlanResult, Stage
from engine.balance.batch import MOST_GAMES, Progress
from engine.balance.exploits import USUAL_MOST_GAMES, ProbeResult, RealPlay, try_probe
from engine.balance.game_runner import GameRunner
from engine.balance.matchup import Matchup
from engine.balance.mixes import Mix, Mixes
from engine.balance.plan_table import Cell, PlanTable, Solution, share_out
from engine.balance.repertoire import Repertoire, repertoires
from engine.balance.statistics import Estimate, Share, Z, is_narrow
from engine.balance.summary import Summary
from engine.balance.tally import Played, Tally
from engine.balance.worker_pools import WorkerPool
from engine.play.ruleset import LEVELS, Level

USUAL_MARGIN = 0.07
TABLE_SEEDS = 10_000
"""An assessment's first seeds choose the plans, and those after them measure."""
_FIRST_GAMES_A_CELL = 2
_ROUND = 40
"""How many games are shared out among the cells at a time."""
_FEWEST_MEASURED = 60
_FEWEST_GAMES = 12
_USUAL_LATER_GAMES = 300
"""About how many the tricks and the questions take, for the progress bar."""
_SECONDS_BETWEEN_SNAPSHOTS = 0.7

_DOING: dict[Stage, str] = {
    "plans": "Trying each side's plans",
    "measuring": "Playing the best plans",
    "probes": "Trying cheap tricks",
    "questions": "Trying other players",
    "done": "Done",
}


@dataclass(frozen=True)
class Effort:
    """How sure an assessment is to be. Margins are half the width of a 95% interval."""

    margin: float = USUAL_MARGIN
    """That of the share, with the plans that it has found."""
    choice_margin: float = 0.05
    """It looks for better plans until they could move the share by no more than this, or its games run out."""
    most_table_games: int = 360
    most_measured: int = 400
    most_probe_games: int = USUAL_MOST_GAMES
    question_games: int = 40

    @classmethod
    def for_margin(cls, margin: float) -> "Effort":
        """The usual effort, scaled to another margin."""
        usual = cls()

        def scaled(games: int) -> int:
            return max(round(games * (usual.margin / margin) ** 2), _FEWEST_GAMES)

        return cls(
            margin,
            usual.choice_margin * margin / usual.margin,
            scaled(usual.most_table_games),
            scaled(usual.most_measured),
            scaled(usual.most_probe_games),
            scaled(usual.question_games),
        )


def level_below(matchup: Matchup) -> Level | None:
    """The next level down from a matchup's players, unless they differ or that would be `random`."""
    first, second = matchup.levels
    for lower, level in pairwise(LEVELS):
        if level == first == second and lower != "random":
            return lower
    return None


class Assessor:
    """One assessment, in steps that are taken in the order in which they are written. It can be read at any time."""

    def __init__(
        self, runner: GameRunner, first_seed: int, effort: Effort, tried: tuple[Repertoire, Repertoire]
    ) -> None:
        self._runner = runner
        self._table_seed = first_seed
        self._fresh_seed = first_seed + TABLE_SEEDS
        self._effort = effort
        self._tried = tried
        self.stage: Stage = "plans"
        self._table = PlanTable(len(tried[0].candidates), len(tried[1].candidates))
        self._asked_for = np.zeros(self._table.shape, int)
        """How many games each cell has been given. Its next has the seed after so many, so cells share their dice."""
        self._solution = self._table.solve()
        self._measured = Tally()
        self._probes: list[ProbeResult] = []
        self._written: dict[int, Share] = {}
        self._skill: Share | None = None
        self._lower_level: Share | None = None

    def choose_plans(self) -> None:
        """Play every pair of plans a little, and then the pairs that leave most doubt as to which plans are best."""
        rows, columns = self._table.shape
        if rows * columns == 1:
            return
        # The likeliest plans meet first, which gives a first answer soonest.
        self._play_cells(sorted(product(range(rows), range(columns)), key=max) * _FIRST_GAMES_A_CELL)
        while self._is_choice_in_doubt() and self._asked_for.sum() < self._effort.most_table_games:
            self._play_cells(share_out(self._solution.priorities, _ROUND))

    def _is_choice_in_doubt(self) -> bool:
        return Z * self._solution.choice_error > self._effort.choice_margin

    def _play_cells(self, cells: Iterable[Cell]) -> None:
        first, second = self._tried
        fixtures = {}
        for row, column in cells:
            approaches = first.candidates[row].approach, second.candidates[column].approach
            seed = self._table_seed + int(self._asked_for[row, column])
            fixtures[Fixture(seed, approaches, is_detailed=False)] = row, column
            self._asked_for[row, column] += 1
        for fixture, result in self._runner.play(list(fixtures)):
            self._table.add(fixtures[fixture], result)
        self._solution = self._table.solve()

    @property
    def mixes(self) -> Mixes:
        """Each side's best plans so far, in their proportions."""
        mixes = []
        for repertoire, weights in zip(self._tried, self._solution.mixes, strict=True):
            used = np.flatnonzero(weights).tolist()
            approaches = tuple(repertoire.candidates[number].approach for number in used)
            mixes.append(Mix(approaches, tuple(weights[used].tolist())))
        return Mixes(*mixes)

    def measure(self, is_enough: Callable[[Tally], bool] | None = None) -> None:
        """Play the two mixes on fresh seeds: by default, until the share is known to within the margin."""
        self.stage = "measuring"
        is_enough = is_enough or self._is_narrow
        fixtures = self.mixes.fixtures(self._fresh_seed, self._effort.most_measured, is_detailed=True)
        for _, result in self._runner.play(fixtures):
            self._measured.add(Played(result, {}))
            if len(self._measured.results) >= _FEWEST_MEASURED and is_enough(self._measured):
                break

    def _is_narrow(self, tally: Tally) -> bool:
        return is_narrow([tally.points], self._effort.margin)

    def _real_play(self, side: int) -> RealPlay:
        return RealPlay.of(side, self._measured.points, self._measured.wins(None), self._tried[side].is_defender)

    def try_probes(self) -> None:
        """Play each side's cheap tricks against the other's best plans."""
        self.stage = "probes"
        mixes = self.mixes
        most_games = self._effort.most_probe_games
        for side, repertoire in enumerate(self._tried):
            for probe in repertoire.probes:
                result = try_probe(self._runner, mixes, self._fresh_seed, probe, self._real_play(side), most_games)
                self._probes.append(result)

    def _share(self, side: int, mixes: Mixes, games: int) -> Share:
        """Play some games on the fresh seeds, and return what a side takes from them."""
        played = self._runner.play(mixes.fixtures(self._fresh_seed, games))
        points = [result.points_for(side) for _, result in played]
        return Share(sum(points), len(points))

    def answer_questions(self) -> None:
        """Play the designer's own orders, players of unequal skill, and those of the next level down."""
        self.stage = "questions"
        games = self._effort.question_games
        mixes = self.mixes
        for side, repertoire in enumerate(self._tried):
            if repertoire.has_orders and mixes[side].approaches == (AS_WRITTEN,):
                measured = len(self._measured.results)
                self._written[side] = Share(self._real_play(side).share * measured, measured)
            elif repertoire.has_orders:
                as_written = mixes.with_approach(side, AS_WRITTEN)
                self._written[side] = self._share(side, as_written, games)
        below = level_below(self._runner.matchup)
        if below:
            as_first = self._share(0, mixes.at_levels(None, "weak"), games // 2)
            as_second = self._share(1, mixes.at_levels("weak", None), games // 2)
            self._skill = Share(as_first.wins + as_second.wins, as_first.games + as_second.games)
            self._lower_level = self._share(0, mixes.at_levels(below, below), games)
        self.stage = "done"

    @property
    def games_expected(self) -> int:
        """About how many games it will have played at the end."""
        effort = self._effort
        to_come = _USUAL_LATER_GAMES
        if self.stage == "plans":
            to_come += effort.most_table_games - int(self._table.games.sum()) + effort.most_measured // 2
        elif self.stage == "measuring":
            to_come += max(effort.most_measured // 2 - len(self._measured.results), 0)
        elif self.stage == "probes":
            to_come -= min(sum(probe.share.games for probe in self._probes), _USUAL_LATER_GAMES // 2)
        else:
            to_come = effort.question_games
        return self._runner.games_given + max(to_come, 1)

    def _plans(self, side: int, solution: Solution, share: float) -> list[PlanResult]:
        """A side's plans, the best first. The table tells how they differ, and `share` how the mixes really do."""
        first, second = solution.mixes
        against_best = first @ solution.cells if side else solution.cells @ second
        shares = np.clip(against_best + share - solution.value, 0, 1)
        plans = []
        for number, candidate in enumerate(self._tried[side].candidates):
            own_share = float(1 - shares[number] if side else shares[number])
            if candidate.approach == AS_WRITTEN and side in self._written:
                own_share = self._written[side].value
            plans.append(PlanResult(candidate, own_share, float(solution.mixes[side][number])))
        return sorted(plans, key=lambda plan: (-plan.weight, -plan.share))

    def assessment(self) -> Assessment:
        """What is known so far. Until enough fresh games have been played, the share is the table's."""
        solution = self._table.solve() if self.stage == "plans" else self._solution
        measured = self._measured
        is_measured = len(measured.results) >= _FEWEST_MEASURED or self.stage not in ("plans", "measuring")
        if is_measured or solution.cells.size == 1:
            estimate = measured.points.estimate
        else:
            estimate = Estimate(solution.value, solution.value, solution.value).widened(solution.value_error)
        all_games = self._runner.tally
        return Assessment(
            self._runner.matchup,
            self.stage,
            self._runner.games_given,
            estimate,
            solution.choice_error,
            (self._plans(0, solution, estimate.value), self._plans(1, solution, estimate.value)),
            self.mixes,
            self._fresh_seed,
            Summary(self._runner.matchup, Tally(list(measured.results), all_games.totals)),
            tuple(self._probes),
            dict(self._written),
            self._skill,
            self._lower_level,
            all_games.failed,
            list(all_games.mishaps),
        )


def assess(
    matchup: Matchup,
    seed: int,
    pool: WorkerPool,
    progress: Progress,
    show: Callable[[Assessment], None] | None = None,
    margin: float = USUAL_MARGIN,
) -> Assessment:
    """The verdict under best play. `show` is given it as it sharpens, and once more if it is cancelled.

    If it is interrupted in any way, the same call later goes on from about where it stopped.
    """
    runner = GameRunner(matchup, pool, f"assess-{seed}-{margin}")
    assessor = Assessor(runner, seed * MOST_GAMES, Effort.for_margin(margin), repertoires(matchup))
    next_due = time.monotonic()

    def tick() -> None:
        nonlocal next_due
        progress(_DOING[assessor.stage], runner.games_given, assessor.games_expected)
        if show and runner.games_given and time.monotonic() > next_due:
            show(assessor.assessment())
            next_due = time.monotonic() + _SECONDS_BETWEEN_SNAPSHOTS

    runner.tick = tick
    try:
        with runner.resumable():
            assessor.choose_plans()
            assessor.measure()
            assessor.try_probes()
            assessor.answer_questions()
    finally:
        if show and runner.games_given:
            show(assessor.assessment())
    return assessor.assessment()
