"""What is known of a scenario under best play."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.balance.approaches import AS_WRITTEN, Fixture
from engine.balance.exploits import ProbeResult
from engine.balance.matchup import Matchup
from engine.balance.mixes import Mixes
from engine.balance.repertoire import Candidate
from engine.balance.statistics import Estimate, Share
from engine.balance.summary import Summary
from engine.balance.tally import Result
from engine.balance.verdict import Verdict, verdict_of

GOOD_PLAN = 0.1
"""A plan is a good one if it comes within this of its side's best."""

Stage = Literal["plans", "measuring", "probes", "questions", "done"]


class PlanResult(NamedTuple):
    """How one of a side's plans does against the enemy's best."""

    candidate: Candidate
    share: float
    """The side's own."""
    weight: float
    """The share of its games in which best play uses it."""


@dataclass(frozen=True)
class Assessment:
    """The verdict under best play, and all that it rests on. Shares are the first side's, with a draw as half.

    It is a snapshot: an assessment that goes on does not alter it.
    """

    matchup: Matchup
    stage: Stage
    games_played: int
    """How many it has played in all: to choose plans, to measure them, and to try tricks."""
    estimate: Estimate
    """The share with the best plans that were found."""
    choice_error: float
    """The standard error that comes on top of that, since better plans may have been passed over."""
    plans: tuple[list[PlanResult], list[PlanResult]]
    """Each side's, the best first."""
    mixes: Mixes
    first_seed: int
    best_play: Summary
    """The games between the two mixes, on seeds from `first_seed` that had no part in choosing them."""
    probes: tuple[ProbeResult, ...]
    written: dict[int, Share]
    """For each side that has orders, its own share with those against the enemy's best."""
    skill: Share | None
    """What the better player takes from a `weak` one, over both seats."""
    lower_level: Share | None
    """The share when the same plans are played one level down."""
    failed: list[Result]
    mishaps: list[str]

    @property
    def has_verdict(self) -> bool:
        """Whether any game has been played to its end."""
        return self.games_played > len(self.failed)

    @property
    def exploits(self) -> list[ProbeResult]:
        """The tricks that break the scenario, the one that takes most first."""
        return sorted([probe for probe in self.probes if probe.breaks], key=lambda probe: -probe.share.value)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.estimate.value, self.best_play.draws.value, is_broken=bool(self.exploits))

    def share_of(self, side: int) -> float:
        return 1 - self.estimate.value if side else self.estimate.value

    def good_plans(self, side: int) -> list[PlanResult]:
        best = self.plans[side][0]
        return [plan for plan in self.plans[side] if plan.share >= best.share - GOOD_PLAN]

    def better_plan(self, side: int) -> Candidate | None:
        """A side's best plan, if the designer's orders for it fall clearly short of that."""
        best = self.plans[side][0].candidate
        falls_short = side in self.written and self.written[side].value < self.share_of(side) - GOOD_PLAN
        return best if falls_short and best.approach != AS_WRITTEN else None

    def fixture(self, seed: int) -> Fixture:
        """One of the games of `best_play`, to watch."""
        return Fixture(seed, self.mixes.pairing(seed - self.first_seed))
