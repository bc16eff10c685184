"""An assessment as the answers to a designer's questions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.balance.assessing import level_below
from engine.balance.assessment import GOOD_PLAN, Assessment
from engine.balance.exploits import exploit_finding
from engine.balance.findings import failure_findings, findings
from engine.balance.probes import TRICKS
from engine.balance.statistics import Z
from engine.balance.tally import Result
from engine.balance.verdict import verdict_in_words, verdict_of
from engine.model.problems import Problem
from engine.model.words import counted, listed

# These are shares of the games.
_OFTEN_OVERTURNED = 0.15
_SELDOM_OVERTURNED = 0.05
_MOSTLY_SKILL = 0.8
_MOSTLY_LUCK = 0.62
_NEXT_TO_NOTHING = 0.1

_FEWEST_GAMES = 30
_LEAST_DOUBT = 0.02
"""A smaller doubt about the choice of plans is not worth a sentence."""


class Answer(NamedTuple):
    """One of a designer's questions, with its answer. The `topic` is its key in `--json`."""

    topic: str
    question: str
    lines: list[str]


def _titles(assessment: Assessment) -> list[str]:
    return [side.title for side in assessment.matchup.scenario.sides.values()]


def headline(assessment: Assessment) -> str:
    """The verdict in a few words. Until the cheap tricks have been tried, it says that it is not final."""
    if not assessment.has_verdict:
        return "No game has been finished"
    estimate = assessment.estimate.widened(assessment.choice_error)
    words = verdict_in_words(assessment.verdict, estimate, assessment.matchup.scenario)
    is_final = assessment.stage in ("questions", "done") or assessment.verdict == "broken"
    return words if is_final else f"So far: {words[0].lower()}{words[1:]}"


def _who_is_favoured(assessment: Assessment) -> Iterator[str]:
    estimate = assessment.estimate
    side = 0 if estimate.value >= 0.5 else 1
    share = estimate.reversed() if side else estimate
    games = assessment.best_play
    line = f"With the best plans on both sides, {_titles(assessment)[side]} takes {share}, counting a draw as half."
    if assessment.stage == "plans" or games.games < _FEWEST_GAMES:
        yield f"{line} That is a first answer, from {counted(assessment.games_played, 'game')}."
        return
    yield f"{line} {games.draws.value:.0%} of games are drawn." if games.draws.wins else line
    if (doubt := Z * assessment.choice_error) >= _LEAST_DOUBT:
        yield f"A plan that it passed over may be better, which could move that by {100 * doubt:.0f} points more."


def _cheap_tricks(assessment: Assessment) -> Iterator[str]:
    for side, title in enumerate(_titles(assessment)):
        tried = [probe for probe in assessment.probes if probe.side == side]
        best = max(tried, key=lambda probe: (probe.breaks, probe.share.value), default=None)
        if best is None:
            continue
        taken = f"{best.share.value:.0%} by {TRICKS[best.probe]}"
        if best.breaks:
            yield f"Yes: {title} takes {taken}, and {best.real_share:.0%} by playing properly."
        elif best.pays:
            yield f"{title} takes {taken}, which is about as good as any plan. That may suit a defender."
        elif best.share.wins:
            yield f"Not for {title}: the best of {counted(len(tried), 'trick')} takes {taken}."
        else:
            yield f"Not for {title}: none of {counted(len(tried), 'trick')} won a game."


def _best_plans(assessment: Assessment) -> Iterator[str]:
    for title, plans in zip(_titles(assessment), assessment.plans, strict=True):
        best, *others = [plan.candidate for plan in plans if plan.weight]
        line = f"{title}: {best.name}. {best.reason}"
        if others:
            line += f" It keeps the enemy guessing by sometimes using {listed([f'“{plan.name}”' for plan in others])}."
        yield line


def _other_good_plans(assessment: Assessment) -> Iterator[str]:
    for side, title in enumerate(_titles(assessment)):
        tried = len(assessment.plans[side])
        good = assessment.good_plans(side)
        if tried == 1:
            continue
        if good[0].share < _NEXT_TO_NOTHING:
            yield f"None of the {tried} plans for {title} has a real chance."
        elif len(good) == 1:
            yield f"No: of {tried} plans for {title}, only “{good[0].candidate.name}” does so well."
        else:
            names = listed([f"“{plan.candidate.name}”" for plan in good])
            yield f"Yes: for {title}, {names} come within {100 * GOOD_PLAN:.0f} points of the best."


def _own_orders(assessment: Assessment) -> Iterator[str]:
    for side, share in assessment.written.items():
        title = _titles(assessment)[side]
        best = assessment.share_of(side)
        if assessment.better_plan(side):
            yield f"Your orders for {title} take {share.value:.0%}, where the best plan takes {best:.0%}."
        else:
            yield f"Your orders for {title} take {share.value:.0%}, and no plan does clearly better."


def _luck_and_skill(assessment: Assessment) -> Iterator[str]:
    skill = assessment.skill
    if skill is None or not skill.games:
        return
    if skill.value >= _MOSTLY_SKILL:
        judgement = "Skill decides it."
    elif skill.value >= _MOSTLY_LUCK:
        judgement = "Both count."
    elif assessment.verdict in ("first", "second"):
        judgement = "The choice of side counts for more than skill."
    else:
        judgement = "Luck counts for more than skill."
    yield f"{judgement} Playing each side in turn, a good player takes {skill.value:.0%} from a weak one."


def overturned(results: Sequence[Result]) -> float:
    """The share of won games that go to the side that stood worse as the last third began.

    Standing worse is judged against the other games, since an attacker may be meant to be behind until late.
    """
    won = [result for result in results if result.winner is not None]
    late = [result for result in won if result.late_standing]
    if not late:
        return 0
    standings = np.array([result.late_standing for result in late], float)
    scores = (standings / np.maximum(standings.std(axis=0), 1)).sum(axis=1)
    first_won = np.array([result.winner == 0 for result in late])
    # The fewest mistakes that any one line between “ahead” and “behind” makes.
    mistakes = [((scores >= line) != first_won).sum() for line in (*scores, np.inf)]
    return float(min(mistakes)) / len(won)


def _still_open(assessment: Assessment) -> Iterator[str]:
    games = assessment.best_play
    if games.games < _FEWEST_GAMES:
        return
    share = overturned(games.results)
    turn = f"{assessment.matchup.ruleset.turn_name.lower()} {assessment.matchup.late_turn}"
    if not share:
        yield f"No. The side that looks beaten after {turn} never won."
        return
    if share >= _OFTEN_OVERTURNED:
        judgement = "Yes."
    elif share >= _SELDOM_OVERTURNED:
        judgement = "Now and then."
    else:
        judgement = "Hardly ever."
    yield f"{judgement} In {share:.0%} of games, the side that looks beaten after {turn} goes on to win."


def _level_down(assessment: Assessment) -> Iterator[str]:
    share = assessment.lower_level
    if share is None or not share.games:
        return
    low, high = share.interval
    if verdict_of(share.value, 0) == verdict_of(assessment.estimate.value, 0):
        judgement = "Yes."
    elif low <= assessment.estimate.value <= high:
        judgement = "It may not."
    else:
        judgement = "No."
    level = level_below(assessment.matchup)
    yield f"{judgement} Between {level} computer players, {_titles(assessment)[0]} takes {share}."


_QUESTIONS = (
    ("favoured", "Who is favoured, and by how much?", _who_is_favoured),
    ("tricks", "Does any cheap trick work?", _cheap_tricks),
    ("best_plans", "Which plan is best for each side?", _best_plans),
    ("good_plans", "Is there more than one good plan?", _other_good_plans),
    ("orders", "How good are your own orders?", _own_orders),
    ("skill", "How much is luck, and how much skill?", _luck_and_skill),
    ("open", "Is it still open in the last third?", _still_open),
    ("level", "Does the verdict hold for weaker players?", _level_down),
)


def answers(assessment: Assessment) -> list[Answer]:
    """The answer to each question, leaving out any that cannot be given yet."""
    if not assessment.has_verdict:
        return []
    all_answers = [Answer(topic, question, list(answer(assessment))) for topic, question, answer in _QUESTIONS]
    return [answer for answer in all_answers if answer.lines]


def method(assessment: Assessment) -> str:
    """How the verdict was reached, in a sentence or two."""
    first, second = map(len, assessment.plans)
    levels = listed(list(dict.fromkeys(assessment.matchup.levels)))
    fresh_games = counted(assessment.best_play.games, "fresh game")
    tricks = counted(len(assessment.probes), "cheap trick")
    return (
        f"The computer, at the level {levels}, played {counted(assessment.games_played, 'game')}. "
        f"It tried {counted(first, 'plan')} against {second}, measured the best on {fresh_games}, and tried {tricks}. "
        "Figures in brackets are 95% intervals."
    )


def assessment_findings(assessment: Assessment) -> Iterator[Problem]:
    """What an assessment shows to be wrong, the gravest first."""
    gravest_first = sorted(assessment.probes, key=lambda probe: (not probe.breaks, -probe.share.value))
    yield from filter(None, [exploit_finding(assessment.matchup.scenario, probe) for probe in gravest_first])
    yield from failure_findings(assessment.failed, assessment.mishaps)
    yield from findings(assessment.best_play)
