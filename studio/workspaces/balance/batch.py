"""The lab's main job: a batch whose results are shown as they come."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from engine.balance.batch import Plan, Progress, play_batch
from engine.balance.kept_verdicts import remember
from engine.balance.matchup import Matchup
from engine.balance.study import Study, cross_check, other_level, probe_idleness
from engine.balance.summary import Summary
from engine.balance.tally import Tally
from engine.balance.worker_pools import WorkerPool

_SECONDS_BETWEEN_RESULTS = 0.7
_WAIT_PER_SUMMING_UP = 20
"""A long batch is slow to sum up, so the next result waits this many times as long as the last one took."""


@dataclass(frozen=True)
class Batch:
    """A batch to play, and what to do beside it."""

    matchup: Matchup
    plan: Plan
    earlier_revision: Summary | None
    """A batch to compare it with."""
    cross_checks: bool
    """Whether it is followed by a smaller one between other computer players."""

    def play(self, pool: WorkerPool, progress: Progress, hand_over: Callable[[Study], None]) -> None:
        """Play it, and hand over the study so far: as it goes, and when it ends or is cancelled."""
        latest = Tally()
        next_due = time.monotonic()

        def watch(tally: Tally) -> None:
            nonlocal latest, next_due
            latest = tally
            progress("Playing", len(tally.results), self.plan.most_needed)
            started = time.monotonic()
            if tally.results and started > next_due:
                hand_over(Study(Summary(self.matchup, tally), self.plan))
                took = time.monotonic() - started
                next_due = started + max(_SECONDS_BETWEEN_RESULTS, _WAIT_PER_SUMMING_UP * took)

        try:
            play_batch(self.matchup, self.plan, pool, watch)
        finally:
            summary = Summary(self.matchup, latest)
            study = Study(summary, self.plan, rival=self.earlier_revision, rival_name="the revision before")
            hand_over(study)
        study = probe_idleness(study, pool, progress)
        hand_over(study)
        remember(study)
        if self.cross_checks:
            study = cross_check(study, other_level(self.matchup), pool, progress)
            hand_over(study)
            remember(study)
