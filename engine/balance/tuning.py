"""Finding a small change that brings a scenario to a target. Every trial has seeds that no other has used."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.balance.batch import Plan, play_batch
from engine.balance.matchup import Matchup
from engine.balance.statistics import Z
from engine.balance.study import MOST_DRAWS, Progress
from engine.balance.summary import Summary
from engine.balance.worker_pools import WorkerPool
from engine.edit.edits import Edit, together
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.levers import Dial, Need

USUAL_GAMES = 400
_CLOSE_ENOUGH = 0.05
_MORE_DRAWS = 0.1
_ROUNDS = 6
_REFINEMENTS = 3
_WORTH_TURNING = 0.1

Setting = dict[Dial, int]
"""The rung of each dial that is turned."""


@dataclass(frozen=True)
class Tuning:
    """Unless the target was `reached`, it is the nearest that was found."""

    target: float
    reached: bool
    edit: Edit
    changes: list[str]
    scenario: Scenario
    before: Summary
    after: Summary

    def account(self) -> Iterator[str]:
        first = self.before.sides[0].title
        before = self.before
        after = self.after
        if self.reached and not self.changes:
            yield "No change is needed."
        if not self.reached:
            undecided = " It stays undecided: most games are drawn." * (after.draws.value > MOST_DRAWS)
            yield f"The target of {self.target:.0%} cannot be reached with these levers.{undecided}"
        yield f"As it stands, the share for {first} is {before.points}, and {before.draws.value:.0%} are draws."
        if self.changes:
            yield (
                f"With {'these changes' if self.changes[1:] else 'this change'} it is {after.points}, and "
                f"{after.draws.value:.0%} are draws, in {after.games:,} games on fresh seeds."
            )


class _Reading(NamedTuple):
    rung: int
    summary: Summary


def _odds(share: float) -> float:
    share = min(max(share, 0.02), 0.98)
    return math.log(share / (1 - share))


class _Gauge:
    """What is known of one dial's effect. It is taken to push one way only."""

    def __init__(self, dial: Dial, start: Summary, target: float) -> None:
        self.dial = dial
        self.readings = [_Reading(0, start)]
        self._target = target
        self._sign = 1 if target > start.points.value else -1

    def rung(self) -> float:
        """Where the target lies, or infinity if it is beyond the dial."""
        from scipy.optimize import isotonic_regression

        rungs = sorted({reading.rung for reading in self.readings})
        points = [[reading.summary.points for reading in self.readings if reading.rung == rung] for rung in rungs]
        games = [sum(share.games for share in own) or 1 for own in points]
        shares = [
            self._sign * sum(share.wins for share in own) / count for own, count in zip(points, games, strict=True)
        ]
        odds = [self._sign * _odds(abs(share)) for share in isotonic_regression(shares, weights=games).x]
        wanted = self._sign * _odds(self._target)
        if (above := next((place for place, one in enumerate(odds) if one >= wanted), None)) is None:
            return math.inf
        return float(np.interp(wanted, odds[above - 1 : above + 1], rungs[above - 1 : above + 1])) if above else 0

    def nearest_rung(self) -> int:
        return round(min(self.rung(), self.dial.rungs))

    def gain(self) -> float:
        """At its largest. The lead still shows progress where one side wins every game."""
        start, top = (reading.summary for reading in self.readings[:2])
        lead = (top.leads[:, -1].mean() - start.leads[:, -1].mean()) / max(start.leads[:, -1].std(), 1)
        return self._sign * (top.points.value - start.points.value + min(max(float(lead), -2), 2) / 8)


class _Tuner:
    def __init__(
        self, matchup: Matchup, target: float, levers: Collection[str], plan: Plan, pool: WorkerPool, progress: Progress
    ) -> None:
        self._matchup = matchup
        self._target = target
        self._plan = plan
        self._pool = pool
        self._progress = progress
        self._levers = {id: lever for id, lever in matchup.ruleset.levers.items() if id in levers}
        self._played = 0
        self._setting = Setting()
        self._spent = set[tuple[str | None, str, int]]()
        self._tolerance = max(_CLOSE_ENOUGH, Z * math.sqrt(target * (1 - target) / plan.games))
        self._before = self._measure({}, plan.games, "Playing it as it stands")
        self._most_draws = min(self._before.draws.value + _MORE_DRAWS, MOST_DRAWS)
        self._gauge: _Gauge | None = None
        self._decider: Dial | None = None

    def _changed(self, setting: Setting) -> tuple[Scenario, Edit, list[str]]:
        scenario = self._matchup.scenario.copy()
        edits = []
        words = []
        for adjustment in (dial.turn(scenario, rung) for dial, rung in setting.items() if rung):
            adjustment.edit.apply(scenario)
            edits.append(adjustment.edit)
            words += adjustment.words
        return scenario, together(edits), words

    def _measure(self, setting: Setting, games: int, doing: str) -> Summary:
        matchup = Matchup(self._matchup.ruleset, self._changed(setting)[0], self._matchup.levels)
        plan = Plan(games, self._plan.seed, skipped=self._played)
        self._played = self._played + games
        tally = play_batch(matchup, plan, self._pool, lambda tally: self._progress(doing, tally, games))
        if failed := tally.failed:
            raise BadInput(
                f"Tuning has stopped, because the game with seed {failed[0].seed} failed. {failed[0].failure}"
            )
        return Summary(matchup, tally)

    def _try(self, dial: Dial, rung: int, share: int) -> Summary:
        """With one in `share` of the games."""
        words = dial.turn(
            self._changed({one: own for one, own in self._setting.items() if one is not dial})[0], rung
        ).words
        doing = f"Trying: {words[0] if words else 'no change.'}{' …' * (len(words) > 1)}"
        return self._measure(self._setting | {dial: rung}, max(self._plan.games // share, 10), doing)

    def _dials(self, now: Summary, side: int | None) -> dict[tuple[str | None, str, int], Dial]:
        """Those not yet turned, that would leave it playable."""
        sign = -1 if side else 1
        leads = now.leads[:, -1]
        id = None if side is None else now.sides[side].id
        holds = {stake.record.id: sign * float(np.subtract(*np.mean(stake.by_turn, axis=0))) for stake in now.stakes()}
        need = Need(id, sign * float(leads.mean()), float(leads.std()), holds, now.matchup.first.view(None).last_turn)
        ruleset = self._matchup.ruleset
        dials = {}
        for name, lever in self._levers.items():
            for place, dial in enumerate(lever.dials(ruleset.staff(now.scenario), need)):
                scenario = self._changed(self._setting | {dial: dial.rungs})[0]
                playable = all(problem.severity != "error" for problem in ruleset.problems(scenario, thorough=False))
                if playable and (id, name, place) not in self._spent:
                    dials[id, name, place] = dial
        return dials

    def _cut_draws(self, now: Summary) -> bool:
        """False if no lever can."""
        dial = self._decider = self._decider or next(iter(self._dials(now, None).values()), None)
        if dial is None or (low := self._setting.get(dial, 0)) == dial.rungs:
            return False
        high = dial.rungs
        wanted = min(self._most_draws - 0.04, 0.3)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._try(dial, middle, 4).draws.value <= wanted else (middle, high)
        self._setting[dial] = high
        return True

    def _choose(self, now: Summary) -> _Gauge | None:
        """The least drastic dial that would do by itself, or else the one that does most."""
        gauges = {
            key: _Gauge(dial, now, self._target)
            for key, dial in self._dials(now, int(now.points.value > self._target)).items()
        }
        for gauge in gauges.values():
            top = gauge.dial.rungs
            gauge.readings.append(_Reading(top, self._try(gauge.dial, top, 8)))
            if gauge.rung() < math.inf and top > 1:
                gauge.readings.append(_Reading(top // 2, self._try(gauge.dial, top // 2, 8)))

        def draws_too_many(gauge: _Gauge) -> bool:
            nearest = min(gauge.readings[1:], key=lambda reading: abs(reading.rung - gauge.nearest_rung()))
            return nearest.summary.draws.value > self._most_draws + 0.1 and not self._dials(now, None)

        fit = {key: one for key, one in gauges.items() if one.gain() > _WORTH_TURNING and not draws_too_many(one)}
        if not fit:
            return None
        key = min(fit, key=lambda key: (fit[key].rung() / fit[key].dial.rungs * fit[key].dial.size, -fit[key].gain()))
        self._spent.add(key)
        return fit[key]

    def _shift(self, now: Summary) -> bool:
        """False if no lever can."""
        gauge = self._gauge
        if gauge and self._setting[gauge.dial] != gauge.nearest_rung():
            self._setting[gauge.dial] = gauge.nearest_rung()
            return True
        if (gauge := self._choose(now)) is None:
            return False
        for _ in range(_REFINEMENTS):
            if (rung := gauge.nearest_rung()) > 0 and gauge.rung() < math.inf:
                gauge.readings.append(_Reading(rung, self._try(gauge.dial, rung, 4)))
        self._gauge = gauge
        self._setting[gauge.dial] = max(gauge.nearest_rung(), 1)
        return True

    def _miss(self, now: Summary) -> tuple[bool, float]:
        return now.draws.value > self._most_draws + 1e-9, abs(now.points.value - self._target)

    def _is_hit(self, now: Summary) -> bool:
        drawish, off = self._miss(now)
        return not drawish and off <= self._tolerance + 1e-9

    def tune(self) -> Tuning:
        now = self._before
        tried = [(Setting(), now)]
        for _ in range(_ROUNDS):
            if self._is_hit(now) or not (
                (self._miss(now)[0] and self._cut_draws(now))
                or (self._miss(now)[1] > self._tolerance and self._shift(now))
            ):
                break
            now = self._measure(self._setting, self._plan.games, "Confirming on fresh seeds")
            tried.append((dict(self._setting), now))
            if self._gauge:
                self._gauge.readings.append(_Reading(self._setting[self._gauge.dial], now))
        setting, after = min(tried, key=lambda one: self._miss(one[1]))
        scenario, edit, words = self._changed(setting)
        return Tuning(self._target, self._is_hit(after), edit, words, scenario, self._before, after)


def tune(
    matchup: Matchup, target: float, levers: Collection[str], plan: Plan, pool: WorkerPool, progress: Progress
) -> Tuning:
    """`target` is the first side's share of the points. The plan's games are those of each confirmation.

    It is met within 5 points, or within the margin of error if that is wider. Draws may not rise by more than 10
    points, nor be over half the games. Raises `BadInput` if a lever is unknown or a game fails.
    """
    if unknown := [one for one in levers if one not in matchup.ruleset.levers]:
        raise BadInput(f"These rules have no lever “{unknown[0]}”. They have: {', '.join(matchup.ruleset.levers)}.")
    return _Tuner(matchup, target, levers, plan, pool, progress).tune()
