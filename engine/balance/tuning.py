"""Finding small changes to a battle that bring it to a target under best play, and that no cheap trick exploits."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from engine.balance.assessment import Assessment
from engine.balance.batch import Plan, Progress
from engine.balance.dial_search import Attempt, DialSearch
from engine.balance.matchup import Matchup
from engine.balance.probes import TRICKS
from engine.balance.trials import Trials
from engine.balance.verdict import MOST_DRAWS
from engine.balance.worker_pools import WorkerPool
from engine.edit.edits import Edit
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.levers import Dial, Lever, Lock
from engine.play.ruleset import Ruleset
from engine.play.victory_levers import can_be_given_goals, give_goals

USUAL_GAMES = 400
MOST_FIXES = 3
_MOST_SEARCHES = 4
_MORE_DRAWS_ALLOWED = 0.1


class Fix(NamedTuple):
    """Some changes, and how the scenario plays with them."""

    changes: list[str]
    edit: Edit
    scenario: Scenario
    after: Assessment

    def account(self) -> str:
        games = self.after.best_play
        return (
            f"The share for {games.sides[0].title} is then {games.points}, and {games.draws.value:.0%} are draws, "
            f"in {games.games:,} games on fresh seeds."
        )


def _trick_in_words(assessment: Assessment) -> str:
    trick = assessment.exploits[0]
    return f"{assessment.best_play.sides[trick.side].title} takes {trick.share.value:.0%} by {TRICKS[trick.probe]}"


@dataclass(frozen=True)
class Tuning:
    """What the tuner found."""

    target: float
    before: Assessment
    fixes: list[Fix]
    """Different ways to meet the target, the least drastic first. If it is met already, the one has no changes."""
    nearest: Fix
    """The first of those or, if there is none, what came nearest."""
    rejected: list[Fix]
    """Those that met the target, but that a cheap trick exploits."""

    @property
    def reached(self) -> bool:
        return bool(self.fixes)

    def account(self) -> Iterator[str]:
        """Paragraphs that say how the scenario stands, and what could not be done."""
        before = self.before.best_play
        if not self.reached:
            failure = f"The target of {self.target:.0%} cannot be reached with these levers."
            if self.nearest.after.best_play.draws.value > MOST_DRAWS:
                failure += " It stays undecided: most games are drawn."
            yield failure
        elif not self.nearest.changes:
            yield "No change is needed."
        yield (
            f"As it stands, with the best plans, the share for {before.sides[0].title} is {before.points}, "
            f"and {before.draws.value:.0%} are draws."
        )
        if self.before.exploits:
            yield f"It is broken: {_trick_in_words(self.before)}."
        for fix in self.rejected:
            yield f"Rejected, since {_trick_in_words(fix.after)}: {' '.join(fix.changes)}"


class _Tuner:
    """Runs several searches, each from another lever, and keeps what they find."""

    def __init__(self, trials: Trials, levers: dict[str, Lever]) -> None:
        self._trials = trials
        self._levers = levers
        self._before = Attempt({}, trials.assess({}, "Playing it as it stands", always_probes=True))
        self._most_draws = min(self._before.assessment.best_play.draws.value + _MORE_DRAWS_ALLOWED, MOST_DRAWS)
        self._start = self._mended()
        self._attempts = [self._before, self._start]
        self._on_target: list[Attempt] = []

    def _mended(self) -> Attempt:
        """Where every search starts. A broken scenario that points decide is first given goals, if that is allowed."""
        matchup = self._trials.matchup
        may_mend = "victory" in self._levers and can_be_given_goals(matchup.scenario)
        if not (may_mend and self._before.assessment.exploits):
            return self._before
        setting = {Dial(1, 1, partial(give_goals, matchup.first.view(None).last_turn)): 1}
        return Attempt(setting, self._trials.assess(setting, "Playing it with goals"))

    def _search(self) -> DialSearch:
        return DialSearch(self._trials, self._levers, self._start, self._most_draws)

    def _note(self, search: DialSearch, best: Attempt) -> bool:
        """Keep what a search has found, and return whether that is a fix."""
        self._attempts += search.attempts[1:]
        is_fix = search.is_on_target(best) and not best.assessment.exploits
        if is_fix:
            self._on_target.append(best)
        return is_fix

    def tune(self, most_fixes: int) -> Tuning:
        search = self._search()
        if search.miss(self._start).distance <= self._trials.tolerance:
            self._note(search, search.run())
        else:
            self._try_each_lever(most_fixes)
        nearest = self._on_target[0] if self._on_target else min(self._attempts, key=search.miss)
        rejected = [
            attempt
            for attempt in self._attempts[1:]
            if attempt.setting and search.is_on_target(attempt) and attempt.assessment.exploits
        ]
        fixes = [self._fix(attempt) for attempt in self._on_target]
        before = self._before.assessment
        return Tuning(
            self._trials.target, before, fixes, self._fix(nearest), [self._fix(attempt) for attempt in rejected]
        )

    def _try_each_lever(self, most_fixes: int) -> None:
        """Begin a search with each promising dial. After one fix, only other levers that do by themselves count."""
        levers_used = set()
        searches = 0
        for key, gauge in self._search().promising_dials():
            if key.lever in levers_used or (self._on_target and not gauge.reaches_target()):
                continue
            search = self._search()
            if self._note(search, search.run((key, gauge))):
                levers_used.add(key.lever)
            searches += 1
            if len(self._on_target) >= most_fixes or searches >= _MOST_SEARCHES:
                return

    def _fix(self, attempt: Attempt) -> Fix:
        variant = self._trials.variant(attempt.setting)
        return Fix(variant.words, variant.edit, variant.scenario, attempt.assessment)


def unlocked_levers(ruleset: Ruleset, locks: Collection[Lock]) -> list[str]:
    """The ids of the levers that leave alone what history fixes."""
    return [id for id, lever in ruleset.levers.items() if lever.lock not in locks]


def tune(
    matchup: Matchup,
    target: float,
    levers: Collection[str],
    plan: Plan,
    pool: WorkerPool,
    progress: Progress,
    most_fixes: int = MOST_FIXES,
) -> Tuning:
    """Find changes that bring the first side's share under best play to a `target`, using only some levers.

    The plan's games are those of each confirmation. The target is met within 5 points, or within the margin of error
    if that is wider. Draws may not rise by more than 10 points, nor be over half the games.

    Raises `BadInput` if a lever is unknown or a game fails.
    """
    known = matchup.ruleset.levers
    for lever in levers:
        if lever not in known:
            raise BadInput(f"These rules have no lever “{lever}”. They have: {', '.join(known)}.")
    allowed = {id: lever for id, lever in known.items() if id in levers}
    return _Tuner(Trials(matchup, target, plan, pool, progress), allowed).tune(most_fixes)
