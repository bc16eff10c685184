"""All that the lab has found out about the open scenario, and which revision each finding is of."""

from collections.abc import Iterable
from typing import Literal

from engine.balance.assessment import Assessment
from engine.balance.batch import Plan
from engine.balance.history import Likeness
from engine.balance.kept_verdicts import fingerprint
from engine.balance.matchup import Matchup
from engine.balance.playtests import Playtest, without_copies
from engine.balance.study import Study
from engine.balance.summary import Summary
from engine.balance.tuning import Fix, Tuning
from engine.edit.edits import Edit
from studio.document.document import Document
from studio.publish.balance_games import GameSet, best_play_games, games_as_written
from studio.workspaces.balance.history import likeness_to_history

Play = Literal["best", "written"]
"""How some games were played: with the best plans in an assessment, or as written in a batch."""


class Knowledge:
    """The lab's results for the open scenario.

    Games hold for any revision that plays alike. A fix holds only for the very one, since it replaces records.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self.assessment: Assessment | None = None
        self.study: Study | None = None
        self.tuning: Tuning | None = None
        self.playtests: list[Playtest] = []
        self._present = ""
        """The open scenario's fingerprint, or nothing until it is next needed."""
        self._played: dict[Play, str] = {}
        """The fingerprint of the scenario that was played."""
        self._orders_taken: dict[str, frozenset[int]] = {}
        """By fingerprint, the revisions that differ from the assessed one only in some sides' better orders."""
        self._last_batch: tuple[Study, str] | None = None
        """The last that was complete, with its fingerprint."""
        self._tuned_state: int | None = None
        self._fixes_made: dict[int, Fix] = {}
        """By the state of the undo history to which each led."""

    def notice_edit(self) -> None:
        self._present = ""

    @property
    def _fingerprint(self) -> str:
        self._present = self._present or fingerprint(self._document.ruleset, self._document.scenario)
        return self._present

    def begin(self, play: Play) -> None:
        """Forget some games, since the scenario is about to be played again as it now stands."""
        self._played[play] = self._fingerprint
        if play == "best":
            self.assessment = None
            self._orders_taken = {self._fingerprint: frozenset()}
        else:
            self.study = None

    def games(self, play: Play) -> GameSet | None:
        if play == "best":
            return best_play_games(self.assessment) if self.assessment else None
        return games_as_written(self.study) if self.study else None

    def summary(self, play: Play) -> Summary | None:
        """The figures of some games, once there is at least one."""
        if play == "best":
            summary = self.assessment.best_play if self.assessment else None
        else:
            summary = self.study.main if self.study else None
        return summary if summary and summary.games else None

    def has(self, play: Play) -> bool:
        return (self.assessment if play == "best" else self.study) is not None

    def is_stale(self, play: Play) -> bool:
        """Whether the scenario has been edited since some games, in a way that could change them."""
        return self.has(play) and self._played[play] != self._fingerprint

    @property
    def history(self) -> Likeness | None:
        """How the assessment's games compare with what really happened."""
        return likeness_to_history(self._document.scenario, self.assessment.best_play) if self.assessment else None

    @property
    def sides_with_assessed_orders(self) -> set[int]:
        """The sides for which the better orders may be taken. Taking one side's leaves the other's on offer."""
        taken = self._orders_taken.get(self._fingerprint)
        return set() if taken is None else {0, 1} - taken

    def take_orders(self, side: int, edit: Edit) -> None:
        """Write a side's better orders into the scenario."""
        taken = self._orders_taken[self._fingerprint] | {side}
        self._document.do("Take the better orders", edit)
        self._orders_taken.setdefault(self._fingerprint, taken)

    def complete_batch(self) -> None:
        """Keep the study, to compare later revisions with."""
        assert self.study is not None
        self._last_batch = self.study, self._played["written"]

    def earlier_revision(self, matchup: Matchup, plan: Plan) -> Summary | None:
        """The last complete batch, if it differs from a new one only in that the scenario has been edited."""
        if self._last_batch is None:
            return None
        earlier, played = self._last_batch
        is_comparable = earlier.main.matchup.levels == matchup.levels and earlier.plan.seed == plan.seed
        return earlier.main if is_comparable and played != self._fingerprint else None

    def keep_tuning(self, tuning: Tuning, state: int) -> None:
        """Keep what the tuner has found for some state of the undo history."""
        self.tuning = tuning
        self._tuned_state = state
        self._fixes_made = {}

    @property
    def is_tuning_current(self) -> bool:
        return self._tuned_state == self._document.history.state

    @property
    def tuning_of_assessed(self) -> Tuning | None:
        """The tuning, if it is of the revision that was assessed."""
        if self.tuning is None:
            return None
        tuned = self.tuning.before.matchup
        return self.tuning if fingerprint(tuned.ruleset, tuned.scenario) == self._played.get("best") else None

    @property
    def fix_made(self) -> Fix | None:
        """The fix that was the last edit, if one was."""
        return self._fixes_made.get(self._document.history.state)

    def make_fix(self, fix: Fix) -> None:
        if self.is_tuning_current:
            self._document.do("Tune the balance", fix.edit)
            self._fixes_made[self._document.history.state] = fix

    def add_playtests(self, playtests: Iterable[Playtest]) -> None:
        """Add some playtests. One whose file or game is listed already takes the old one's place."""
        by_path = {playtest.path: playtest for playtest in (*self.playtests, *playtests)}
        self.playtests = without_copies(by_path.values())
