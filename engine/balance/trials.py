"""Playing the tuner's variants of a scenario. Every trial has seeds that no other has used."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from engine.balance.assessing import TABLE_SEEDS, Assessor, Effort
from engine.balance.assessment import Assessment
from engine.balance.batch import Plan, Progress
from engine.balance.game_runner import GameRunner
from engine.balance.matchup import Matchup
from engine.balance.mixes import Mixes
from engine.balance.repertoire import repertoires
from engine.balance.statistics import Z
from engine.balance.summary import Summary
from engine.balance.tally import Tally
from engine.balance.worker_pools import WorkerPool
from engine.edit.edits import Edit, together
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.levers import Dial

_CLOSE_ENOUGH = 0.05

Setting = dict[Dial, int]
"""The rung of each dial that is turned."""


class Variant(NamedTuple):
    """The scenario with some dials turned, the edit that makes it so, and the changes in words."""

    scenario: Scenario
    edit: Edit
    words: list[str]


class Trials:
    """Makes variants of a scenario, and plays them. The plan's games are those that confirm a change."""

    def __init__(self, matchup: Matchup, target: float, plan: Plan, pool: WorkerPool, progress: Progress) -> None:
        self.matchup = matchup
        self.target = target
        self.games = plan.games
        self.tolerance = max(_CLOSE_ENOUGH, Z * math.sqrt(target * (1 - target) / plan.games))
        """How near to the target a share must be."""
        self._pool = pool
        self._progress = progress
        self._next_seed = plan.first_seed

    def variant(self, setting: Setting) -> Variant:
        scenario = self.matchup.scenario.copy()
        edits = []
        words = []
        for dial, rung in setting.items():
            if rung:
                adjustment = dial.turn(scenario, rung)
                adjustment.edit.apply(scenario)
                edits.append(adjustment.edit)
                words += adjustment.words
        return Variant(scenario, together(edits), words)

    @contextmanager
    def _runner(self, setting: Setting, seeds: int) -> Iterator[tuple[GameRunner, int]]:
        """What plays a variant, and the first of some seeds that are its own."""
        first_seed = self._next_seed
        self._next_seed += seeds
        matchup = Matchup(self.matchup.ruleset, self.variant(setting).scenario, self.matchup.levels)
        runner = GameRunner(matchup, self._pool, f"tune-{first_seed}-{self.games}-{self.target}")
        with runner.resumable():
            yield runner, first_seed
        if runner.tally.failed:
            game = runner.tally.failed[0]
            raise BadInput(f"Tuning has stopped, because the game with seed {game.seed} failed. {game.failure}")

    def play(self, setting: Setting, mixes: Mixes, games: int, doing: str) -> Summary:
        """A few games of a variant, with plans that were chosen before."""
        with self._runner(setting, games) as (runner, first_seed):
            runner.tick = lambda: self._progress(doing, runner.games_given, games)
            results = [result for _, result in runner.play(mixes.fixtures(first_seed, games))]
        return Summary(runner.matchup, Tally(results))

    def _is_far_off(self, tally: Tally) -> bool:
        low, high = tally.points.interval
        return low > self.target + self.tolerance or high < self.target - self.tolerance

    def assess(self, setting: Setting, doing: str, always_probes: bool = False) -> Assessment:
        """A variant under best play. It stops early, and tries no tricks, if the share is clearly off the target."""
        effort = Effort(most_table_games=min(Effort().most_table_games, self.games), most_measured=self.games)
        with self._runner(setting, TABLE_SEEDS + self.games) as (runner, first_seed):
            assessor = Assessor(runner, first_seed, effort, repertoires(runner.matchup))
            runner.tick = lambda: self._progress(doing, runner.games_given, assessor.games_expected)
            assessor.choose_plans()
            assessor.measure(self._is_far_off)
            if always_probes or assessor.assessment().best_play.games == self.games:
                assessor.try_probes()
        return assessor.assessment()
