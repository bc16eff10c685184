"""Finding a small change that brings a scenario to a target. Every trial has seeds that no other has used."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.balance.batch import Plan, play_batch
from engine.balance.gauges import Gauge
from engine.balance.matchup import Matchup
from engine.balance.statistics import Z
from engine.balance.study import MOST_DRAWS, Progress
from engine.balance.summary import Summary
from engine.balance.worker_pools import WorkerPool
from engine.edit.edits import Edit, together
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.scenario import Scenario
from engine.play.levers import Dial, Need

USUAL_GAMES = 400
_ROUNDS = 6
"""How many changes may be made and confirmed before the tuner gives up."""
_REFINEMENTS = 3
"""How many more trials a chosen dial gets, to find its best rung."""

# These are shares of the games.
_CLOSE_ENOUGH = 0.05
_MORE_DRAWS_ALLOWED = 0.1
_TRIAL_DRAWS_ALLOWED = 0.1
"""A small trial may overstate the draws by this much."""
_DRAWS_SAFETY = 0.04
_DRAWS_AIMED_AT = 0.3
"""When draws are cut, they are brought down to this, and to at least `_DRAWS_SAFETY` below what is allowed."""
_WORTH_TURNING = 0.1
"""The least that a dial must gain at its top rung."""
_ROUNDING = 1e-9

# A trial plays the games of a confirmation divided by one of these.
_ROUGH_TRIAL = 8
_FINE_TRIAL = 4
_FEWEST_TRIAL_GAMES = 10

Setting = dict[Dial, int]
"""The rung of each dial that is turned."""


@dataclass(frozen=True)
class Tuning:
    """The change that the tuner found. Unless the target was `reached`, it is the one that came nearest."""

    target: float
    reached: bool
    edit: Edit
    changes: list[str]
    scenario: Scenario
    before: Summary
    after: Summary

    def account(self) -> Iterator[str]:
        """Paragraphs that say how the scenario stands, with the changes and without them."""
        before = self.before
        after = self.after
        if not self.reached:
            failure = f"The target of {self.target:.0%} cannot be reached with these levers."
            if after.draws.value > MOST_DRAWS:
                failure += " It stays undecided: most games are drawn."
            yield failure
        elif not self.changes:
            yield "No change is needed."
        first_side = before.sides[0].title
        yield f"As it stands, the share for {first_side} is {before.points}, and {before.draws.value:.0%} are draws."
        if self.changes:
            changes = "these changes" if len(self.changes) > 1 else "this change"
            yield (
                f"With {changes} it is {after.points}, and {after.draws.value:.0%} are draws, "
                f"in {after.games:,} games on fresh seeds."
            )


class _DialKey(NamedTuple):
    """What identifies a dial from round to round, since a lever makes its dials afresh each time."""

    side: str | None
    lever: str
    place: int


class _Variant(NamedTuple):
    """The scenario with some dials turned, the edit that makes it so, and the changes in words."""

    scenario: Scenario
    edit: Edit
    words: list[str]


class _Miss(NamedTuple):
    """How far a batch is from the target. Misses sort from best to worst."""

    too_many_draws: bool
    distance: float


class _Attempt(NamedTuple):
    setting: Setting
    summary: Summary


class _Tuner:
    """One search. Each round turns one dial, on the evidence of small trials, and confirms it with a full batch."""

    def __init__(
        self, matchup: Matchup, target: float, levers: Collection[str], plan: Plan, pool: WorkerPool, progress: Progress
    ) -> None:
        self._matchup = matchup
        self._target = target
        self._plan = plan
        self._pool = pool
        self._progress = progress
        self._levers = {id: lever for id, lever in matchup.ruleset.levers.items() if id in levers}
        self._games_played = 0
        self._setting: Setting = {}
        self._used_dials: set[_DialKey] = set()
        self._gauge: Gauge | None = None
        """The gauge of the dial that was last turned to shift the share."""
        self._draws_dial: Dial | None = None
        """The dial that is turned to cut the draws, once one has been."""
        margin_of_error = Z * math.sqrt(target * (1 - target) / plan.games)
        self._tolerance = max(_CLOSE_ENOUGH, margin_of_error)
        self._before = self._measure({}, plan.games, "Playing it as it stands")
        self._most_draws = min(self._before.draws.value + _MORE_DRAWS_ALLOWED, MOST_DRAWS)

    def tune(self) -> Tuning:
        now = self._before
        attempts = [_Attempt({}, now)]
        for _ in range(_ROUNDS):
            if self._is_hit(now):
                break
            turned_a_dial = self._turn_a_dial(now)
            if not turned_a_dial:
                break
            now = self._measure(self._setting, self._plan.games, "Confirming on fresh seeds")
            attempts.append(_Attempt(dict(self._setting), now))
            if self._gauge:
                self._gauge.add(self._setting[self._gauge.dial], now)
        best = min(attempts, key=lambda attempt: self._miss(attempt.summary))
        variant = self._variant(best.setting)
        return Tuning(
            self._target,
            reached=self._is_hit(best.summary),
            edit=variant.edit,
            changes=variant.words,
            scenario=variant.scenario,
            before=self._before,
            after=best.summary,
        )

    def _miss(self, summary: Summary) -> _Miss:
        too_many_draws = summary.draws.value > self._most_draws + _ROUNDING
        return _Miss(too_many_draws, abs(summary.points.value - self._target))

    def _is_hit(self, summary: Summary) -> bool:
        miss = self._miss(summary)
        return not miss.too_many_draws and miss.distance <= self._tolerance + _ROUNDING

    def _variant(self, setting: Setting) -> _Variant:
        scenario = self._matchup.scenario.copy()
        edits = []
        words = []
        for dial, rung in setting.items():
            if rung:
                adjustment = dial.turn(scenario, rung)
                adjustment.edit.apply(scenario)
                edits.append(adjustment.edit)
                words += adjustment.words
        return _Variant(scenario, together(edits), words)

    def _measure(self, setting: Setting, games: int, doing: str) -> Summary:
        """Play a batch with some dials turned, on seeds that no other has used."""
        matchup = Matchup(self._matchup.ruleset, self._variant(setting).scenario, self._matchup.levels)
        plan = Plan(games, self._plan.seed, skipped=self._games_played)
        self._games_played += games
        tally = play_batch(matchup, plan, self._pool, lambda tally: self._progress(doing, tally, games))
        if tally.failed:
            game = tally.failed[0]
            raise BadInput(f"Tuning has stopped, because the game with seed {game.seed} failed. {game.failure}")
        return Summary(matchup, tally)

    def _trial(self, dial: Dial, rung: int, divisor: int) -> Summary:
        """Play a small batch with one dial at some rung, and the others as they stand."""
        others = {other: other_rung for other, other_rung in self._setting.items() if other is not dial}
        words = dial.turn(self._variant(others).scenario, rung).words
        doing = f"Trying: {words[0]}" if words else "Trying: no change."
        if len(words) > 1:
            doing += " …"
        games = max(self._plan.games // divisor, _FEWEST_TRIAL_GAMES)
        return self._measure(self._setting | {dial: rung}, games, doing)

    def _dials(self, now: Summary, side: int | None) -> dict[_DialKey, Dial]:
        """The unused dials that might help a side or, given None, cut the draws, and leave the scenario playable."""
        ruleset = self._matchup.ruleset
        need = _need(now, side)
        dials = {}
        for name, lever in self._levers.items():
            for place, dial in enumerate(lever.dials(ruleset.staff(now.scenario), need)):
                key = _DialKey(need.side, name, place)
                if key in self._used_dials:
                    continue
                at_top_rung = self._variant(self._setting | {dial: dial.rungs}).scenario
                if not errors(ruleset.problems(at_top_rung, thorough=False)):
                    dials[key] = dial
        return dials

    def _turn_a_dial(self, now: Summary) -> bool:
        """Change the setting to cut the draws if need be, or else to shift the share. False if no lever can help."""
        miss = self._miss(now)
        if miss.too_many_draws and self._cut_draws(now):
            return True
        if miss.distance > self._tolerance:
            return self._shift_share(now)
        return False

    def _cut_draws(self, now: Summary) -> bool:
        """Turn the dial for draws to the lowest rung that leaves few enough. False if it is missing or at its top."""
        if self._draws_dial is None:
            self._draws_dial = next(iter(self._dials(now, None).values()), None)
        dial = self._draws_dial
        if dial is None:
            return False
        too_low = self._setting.get(dial, 0)
        enough = dial.rungs
        if too_low == enough:
            return False
        wanted = min(self._most_draws - _DRAWS_SAFETY, _DRAWS_AIMED_AT)
        while enough - too_low > 1:
            middle = (too_low + enough) // 2
            if self._trial(dial, middle, _FINE_TRIAL).draws.value <= wanted:
                enough = middle
            else:
                too_low = middle
        self._setting[dial] = enough
        return True

    def _shift_share(self, now: Summary) -> bool:
        """Correct the dial last turned or, if that is at its best, turn another. False if none is worth turning."""
        gauge = self._gauge
        if gauge and self._setting[gauge.dial] != gauge.best_rung():
            self._setting[gauge.dial] = gauge.best_rung()
            return True
        gauge = self._choose_dial(now)
        if gauge is None:
            return False
        for _ in range(_REFINEMENTS):
            rung = gauge.best_rung()
            if rung > 0 and gauge.reaches_target():
                gauge.add(rung, self._trial(gauge.dial, rung, _FINE_TRIAL))
        self._gauge = gauge
        self._setting[gauge.dial] = max(gauge.best_rung(), 1)
        return True

    def _choose_dial(self, now: Summary) -> Gauge | None:
        """The gauge of the least drastic dial that would do by itself, or else of the one that does most."""
        side_to_help = 1 if now.points.value > self._target else 0
        useful = {}
        for key, dial in self._dials(now, side_to_help).items():
            gauge = self._rough_gauge(dial, now)
            if gauge.gain() > _WORTH_TURNING and not self._brings_lasting_draws(gauge, now):
                useful[key] = gauge
        if not useful:
            return None
        best = min(useful, key=lambda key: (useful[key].change_needed(), -useful[key].gain()))
        self._used_dials.add(best)
        return useful[best]

    def _rough_gauge(self, dial: Dial, now: Summary) -> Gauge:
        """Try a dial at its top rung and, if that reaches the target, half way."""
        gauge = Gauge(dial, now, self._target)
        gauge.add(dial.rungs, self._trial(dial, dial.rungs, _ROUGH_TRIAL))
        if gauge.reaches_target() and dial.rungs > 1:
            half_way = dial.rungs // 2
            gauge.add(half_way, self._trial(dial, half_way, _ROUGH_TRIAL))
        return gauge

    def _brings_lasting_draws(self, gauge: Gauge, now: Summary) -> bool:
        """Whether a dial at its best rung would bring too many draws, which no other dial could cut."""
        draws = gauge.nearest_trial().summary.draws.value
        return draws > self._most_draws + _TRIAL_DRAWS_ALLOWED and not self._dials(now, None)


def _need(summary: Summary, side: int | None) -> Need:
    """What a lever is told of a batch, in order to help a side or, given None, to cut the draws."""
    sign = -1 if side == 1 else 1
    final_leads = summary.leads[:, -1]
    holds = {}
    for stake in summary.stakes():
        first_holds, second_holds = np.mean(stake.by_turn, axis=0)
        holds[stake.record.id] = sign * float(first_holds - second_holds)
    return Need(
        side=None if side is None else summary.sides[side].id,
        lead=sign * float(final_leads.mean()),
        spread=float(final_leads.std()),
        holds=holds,
        last_turn=summary.matchup.first.view(None).last_turn,
    )


def tune(
    matchup: Matchup, target: float, levers: Collection[str], plan: Plan, pool: WorkerPool, progress: Progress
) -> Tuning:
    """Find a change that brings the first side's share of the points to a `target`, using only some levers.

    The plan's games are those of each confirmation. The target is met within 5 points, or within the margin of error
    if that is wider. Draws may not rise by more than 10 points, nor be over half the games.

    Raises `BadInput` if a lever is unknown or a game fails.
    """
    known = matchup.ruleset.levers
    for lever in levers:
        if lever not in known:
            raise BadInput(f"These rules have no lever “{lever}”. They have: {', '.join(known)}.")
    return _Tuner(matchup, target, levers, plan, pool, progress).tune()
