"""An assessment as the window and the report both set it out: its answers, its plans and its tricks."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.balance.answers import Answer, answers
from engine.balance.approaches import Fixture
from engine.balance.assessment import Assessment
from engine.balance.history import Likeness
from engine.balance.playtests import Playtest, playtests_account
from engine.balance.probes import TRICKS
from engine.balance.repertoire import Candidate
from engine.balance.tuning import Fix, Tuning
from engine.model.scenario import Scenario
from engine.play.design.plan_sketch import PlanSketch, sketch_plan
from engine.play.design.suggestions import starting_places
from studio.publish.charts import Chart, Scales

TOPICS = (
    "favoured", "best_plans", "good_plans", "orders", "tricks", "history", "playtests", "skill", "open", "level",
)  # fmt: skip
"""The order of the answers. The plans come early, since they are known first and are shown on the map."""
PLANS_NOTE = "The figures are what each plan takes against the enemy's best."


class ShareRow(NamedTuple):
    """One way for a side to play, and what it takes."""

    name: str
    share: float
    remark: str = ""
    is_alarming: bool = False
    game: Fixture | None = None
    """One that shows it."""


class Offered(NamedTuple):
    """One of the tuner's fixes, or else its nearest miss."""

    title: str
    fix: Fix
    warning: str
    """What is wrong with it, if a cheap trick breaks it."""


def all_answers(assessment: Assessment, history: Likeness | None, playtests: Sequence[Playtest]) -> list[Answer]:
    """The answers that can be given so far, with those about history and playtests, in the order of `TOPICS`."""
    given = answers(assessment)
    if history:
        given.append(Answer("history", "How near does it come to history?", list(history.account())))
    if playtests and assessment.best_play.games:
        # The lines after the first are of single games, which have a table.
        overall = next(playtests_account(playtests, assessment.best_play))
        given.append(Answer("playtests", "How did people do?", [overall]))
    return sorted(given, key=lambda answer: TOPICS.index(answer.topic))


def scales(assessment: Assessment) -> Chart:
    """The picture of the share, against the fair band."""
    sides = [(side.title, side.colour) for side in assessment.best_play.sides]
    note = "The line shows where the true share lies, 19 times in 20."
    return Scales("The share against the fair band", note, assessment.estimate, sides)


def plan_rows(assessment: Assessment, side: int) -> list[ShareRow]:
    """A row for each of a side's plans, the best first."""
    rows = []
    for plan in assessment.plans[side]:
        remark = ""
        if plan.weight == 1:
            remark = "best"
        elif plan.weight:
            remark = f"used {plan.weight:.0%}"
        rows.append(ShareRow(plan.candidate.name, plan.share, remark))
    return rows


def trick_rows(assessment: Assessment, side: int) -> list[ShareRow]:
    """A row for real play, and one for each trick that a side has tried. There are none until it has tried one."""
    probes = [probe for probe in assessment.probes if probe.side == side]
    rows = [ShareRow("Playing properly", probes[0].real_share)] if probes else []
    for probe in sorted(probes, key=lambda probe: -probe.share.value):
        remark = "breaks it" if probe.breaks else ""
        rows.append(ShareRow(TRICKS[probe.probe].capitalize(), probe.share.value, remark, probe.breaks, probe.game))
    return rows


def sketch_of(scenario: Scenario, side: int, candidate: Candidate) -> PlanSketch | None:
    """What to draw of one of a side's plans. None under rules that have no commander."""
    if candidate.plan is None:
        return None
    return sketch_plan(candidate.plan, scenario.board.grid, list(scenario.sides)[side], starting_places(scenario))


def offers(tuning: Tuning) -> list[Offered]:
    """The fixes that change anything or, if the target is out of reach, the nearest."""
    offered = []
    for number, fix in enumerate(tuning.fixes or [tuning.nearest], start=1):
        warning = ""
        if fix.after.exploits:
            trick = fix.after.exploits[0]
            side = fix.after.best_play.sides[trick.side]
            warning = f"It would be broken: {side.title} takes {trick.share.value:.0%} by {TRICKS[trick.probe]}."
        if fix.changes:
            offered.append(Offered(f"Fix {number}" if tuning.reached else "The nearest", fix, warning))
    return offered
