"""One of the tuner's searches: turning dials until a scenario is on target under best play."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.balance.assessment import Assessment
from engine.balance.gauges import Gauge
from engine.balance.summary import Summary
from engine.balance.trials import Setting, Trials
from engine.model.problems import errors
from engine.play.levers import Dial, Lever, Need

_ROUNDS = 5
"""How many changes may be made and confirmed before a search gives up."""
_REFINEMENTS = 3
"""How many more trials a chosen dial gets, to find its best rung."""

# These are shares of the games.
_TRIAL_DRAWS_ALLOWED = 0.1
"""A small trial may overstate the draws by this much."""
_DRAWS_SAFETY = 0.04
_DRAWS_AIMED_AT = 0.3
"""When draws are cut, they are brought down to this, and to at least `_DRAWS_SAFETY` below what is allowed."""
_WORTH_TURNING = 0.1
"""The least that a dial must gain at its top rung."""
_OFTEN = 0.2
_ROUNDING = 1e-9

# A trial plays the games of a confirmation divided by one of these.
_ROUGH_TRIAL = 10
_FINE_TRIAL = 4
_FEWEST_TRIAL_GAMES = 10


class DialKey(NamedTuple):
    """What identifies a dial from round to round, since a lever makes its dials afresh each time."""

    side: str | None
    lever: str
    place: int


class Miss(NamedTuple):
    """How far a variant is from what is wanted. Misses sort from best to worst."""

    is_broken: bool
    too_many_draws: bool
    distance: float


class Attempt(NamedTuple):
    """A setting that has been assessed."""

    setting: Setting
    assessment: Assessment


def _need(summary: Summary, side: int | None) -> Need:
    """What a lever is told of some games, in order to help a side or, given None, to cut the draws."""
    sign = -1 if side == 1 else 1
    holds = {}
    for stake in summary.stakes():
        first_holds, second_holds = np.mean(stake.by_turn, axis=0)
        holds[stake.record.id] = sign * float(first_holds - second_holds)
    last_turn = summary.matchup.first.view(None).last_turn
    if side is None:
        return Need(None, holds, last_turn)
    not_won = [result for result in summary.results if result.winner != side]
    wipe_outs = sum(result.losses[side] == 100 for result in not_won)
    return Need(
        summary.sides[side].id,
        holds,
        last_turn,
        enemy_losses=[result.losses[1 - side] for result in not_won],
        is_wiped_out=wipe_outs > _OFTEN * summary.games,
    )


class DialSearch:
    """Searches for a setting that meets the target.

    Each round turns one dial, on the evidence of small trials with the plans last chosen, and then assesses it.
    """

    def __init__(self, trials: Trials, levers: Mapping[str, Lever], start: Attempt, most_draws: float) -> None:
        self._trials = trials
        self._levers = levers
        self._most_draws = most_draws
        self._setting = dict(start.setting)
        self._now = start.assessment
        self.attempts = [start]
        self._used_dials: set[DialKey] = set()
        self._gauge: Gauge | None = None
        """The gauge of the dial that was last turned to shift the share."""
        self._draws_dial: Dial | None = None
        """The dial that is turned to cut the draws, once one has been."""

    def miss(self, attempt: Attempt) -> Miss:
        games = attempt.assessment.best_play
        too_many_draws = games.draws.value > self._most_draws + _ROUNDING
        return Miss(bool(attempt.assessment.exploits), too_many_draws, abs(games.points.value - self._trials.target))

    def is_on_target(self, attempt: Attempt) -> bool:
        """Whether its share and its draws will do, even if a trick breaks it."""
        miss = self.miss(attempt)
        return not miss.too_many_draws and miss.distance <= self._trials.tolerance + _ROUNDING

    def run(self, first: tuple[DialKey, Gauge] | None = None) -> Attempt:
        """The best attempt that it makes, beginning with the `first` dial if it is given one."""
        for round_number in range(_ROUNDS):
            if first and round_number == 0:
                self._turn(*first)
            elif self.is_on_target(self.attempts[-1]) or not self._turn_a_dial():
                break
            self._now = self._trials.assess(self._setting, "Confirming on fresh seeds")
            self.attempts.append(Attempt(dict(self._setting), self._now))
            if self._gauge:
                self._gauge.add(self._setting[self._gauge.dial], self._now.best_play)
        return min(self.attempts, key=self.miss)

    def _trial(self, dial: Dial, rung: int, divisor: int) -> Summary:
        """Play a few games with one dial at some rung, and the others as they stand."""
        others = {other: other_rung for other, other_rung in self._setting.items() if other is not dial}
        words = dial.turn(self._trials.variant(others).scenario, rung).words
        doing = f"Trying: {words[-1]}" if words else "Trying: no change."
        games = max(self._trials.games // divisor, _FEWEST_TRIAL_GAMES)
        return self._trials.play(self._setting | {dial: rung}, self._now.mixes, games, doing)

    def _dials(self, side: int | None) -> dict[DialKey, Dial]:
        """The unused dials that might help a side or, given None, cut the draws, and leave the scenario playable."""
        ruleset = self._trials.matchup.ruleset
        need = _need(self._now.best_play, side)
        dials = {}
        for name, lever in self._levers.items():
            for place, dial in enumerate(lever.dials(ruleset.staff(self._now.matchup.scenario), need)):
                key = DialKey(need.side, name, place)
                if key in self._used_dials:
                    continue
                at_top_rung = self._trials.variant(self._setting | {dial: dial.rungs}).scenario
                if not errors(ruleset.problems(at_top_rung, thorough=False)):
                    dials[key] = dial
        return dials

    def _turn_a_dial(self) -> bool:
        """Change the setting to cut the draws if need be, or else to shift the share. False if no lever can help."""
        miss = self.miss(self.attempts[-1])
        if miss.too_many_draws and self._cut_draws():
            return True
        return miss.distance > self._trials.tolerance and self._shift_share()

    def _cut_draws(self) -> bool:
        """Turn the dial for draws to the lowest rung that leaves few enough. False if it is missing or at its top."""
        if self._draws_dial is None:
            self._draws_dial = next(iter(self._dials(None).values()), None)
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

    def _shift_share(self) -> bool:
        """Correct the dial last turned or, if that is at its best, turn another. False if none is worth turning."""
        gauge = self._gauge
        if gauge and self._setting[gauge.dial] != max(gauge.best_rung(), 1):
            self._setting[gauge.dial] = max(gauge.best_rung(), 1)
            return True
        promising = self.promising_dials()
        if promising:
            self._turn(*promising[0])
        return bool(promising)

    def _turn(self, key: DialKey, gauge: Gauge) -> None:
        """Find a dial's best rung by a few more trials, and set it there."""
        self._used_dials.add(key)
        for _ in range(_REFINEMENTS):
            rung = gauge.best_rung()
            if rung > 0 and gauge.reaches_target():
                gauge.add(rung, self._trial(gauge.dial, rung, _FINE_TRIAL))
        self._gauge = gauge
        self._setting[gauge.dial] = max(gauge.best_rung(), 1)

    def promising_dials(self) -> list[tuple[DialKey, Gauge]]:
        """The dials that help: first those that would do by themselves, the least drastic first, and then by gain."""
        side_to_help = 1 if self._now.best_play.points.value > self._trials.target else 0
        useful = []
        for key, dial in self._dials(side_to_help).items():
            gauge = self._rough_gauge(dial)
            is_worth_turning = gauge.gain() > _WORTH_TURNING or gauge.reaches_target()
            if is_worth_turning and not self._brings_lasting_draws(gauge):
                useful.append((key, gauge))
        return sorted(useful, key=lambda pair: (pair[1].change_needed(), -pair[1].gain()))

    def _rough_gauge(self, dial: Dial) -> Gauge:
        """Try a dial at its top rung and, if that reaches the target, half way."""
        gauge = Gauge(dial, self._now.best_play, self._trials.target)
        gauge.add(dial.rungs, self._trial(dial, dial.rungs, _ROUGH_TRIAL))
        if gauge.reaches_target() and dial.rungs > 1:
            half_way = dial.rungs // 2
            gauge.add(half_way, self._trial(dial, half_way, _ROUGH_TRIAL))
        return gauge

    def _brings_lasting_draws(self, gauge: Gauge) -> bool:
        """Whether a dial at its best rung would bring too many draws, which no other dial could cut."""
        draws = gauge.nearest_trial().summary.draws.value
        return draws > self._most_draws + _TRIAL_DRAWS_ALLOWED and not self._dials(None)
