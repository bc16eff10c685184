"""What a study shows, in plain words."""

from collections.abc import Iterator

from engine.balance.study import FAIR, Study, difference, verdict
from engine.balance.summary import FormationStats, Summary
from engine.model.problems import Problem
from engine.model.records import Objective
from engine.model.words import counted

FEWEST_GAMES = 10
"""Fewer show nothing."""
_NEVER = 0.05
_SELDOM = 0.25
_CARRIES = 0.6
_MOST_FAILURES = 10


def headline(summary: Summary) -> str:
    if not summary.games:
        return "No game has been finished"
    kind = verdict(summary)
    low, high = summary.points.interval
    if kind == "undecided":
        return "Undecided: most games are drawn"
    if kind == "balanced":
        return "Balanced" if FAIR[0] <= low and high <= FAIR[1] else "Probably balanced"
    sure = low > FAIR[1] or high < FAIR[0]
    return f"{'Favours' if sure else 'Probably favours'} {summary.sides[kind == 'second'].title}"


def _players(summary: Summary) -> str:
    first, second = summary.matchup.levels
    if first == second:
        return f"{first} computer players"
    return f"a {first} computer player for {summary.sides[0].title} and a {second} one for {summary.sides[1].title}"


def account(study: Study) -> Iterator[str]:
    """The verdict, who was measured, and any comparison."""
    main = study.main
    first = study.main.sides[0].title
    if not main.games:
        return
    yield f"The share for {first} is {main.points} over {counted(main.games, 'game')}, with a draw as half a win."
    measured = f"This measures {_players(main)}. People may play it differently."
    if (check := study.check) and check.games:
        if verdict(check) == verdict(main):
            holds = "The verdict holds"
        else:
            holds = "The verdict does not hold" if difference(main, check).is_clear else "The verdict may not hold"
        yield measured
        yield f"{holds} between {_players(check)}: it is {check.points} over {counted(check.games, 'game')}."
    else:
        yield f"{measured} It has not been checked at another level."
    if (rival := study.rival) and rival.games:
        change = difference(main, rival)
        meaning = (
            f"This revision is better for {main.sides[change.mean < 0].title}."
            if change.is_clear
            else "That could be chance."
        )
        theirs = f"In {study.rival_name}, the share is {rival.points}."
        yield f"{theirs} On the same seeds the difference is {change}. {meaning}"


def _seldom(share: float, never: str, seldom: str) -> str:
    return f"{seldom} in only {share:.0%} of games" if share > 0.005 else never


def _lateness(summary: Summary, stats: FormationStats) -> str:
    if stats.arrived < 0.5:
        return _seldom(stats.arrived, "never arrives", "arrives")
    if stats.fought < _SELDOM * stats.arrived:
        fights = _seldom(stats.fought, "never fights", "fights")
        return f"comes too late to matter: it arrives on turn {stats.arrival:.0f}, and {fights}"
    late = stats.arrival > summary.decided_by > 0 and min(share.value for share in summary.wins) > 0
    return f"arrives on turn {stats.arrival:.0f}, when most games are already decided" if late else ""


def _formations(summary: Summary) -> Iterator[Problem]:
    services = summary.services()
    scenario = summary.scenario
    for stats in services:
        name = stats.formation.title
        where = ("deployment", stats.formation.id, stats.at)
        own = [other.destroyed for other in services if other.side == stats.side]
        if late := scenario.arriving_with(stats.formation.id):
            meant_for_longer = (
                late.arrival and (late.arrival.turn or 0) > summary.matchup.first.view(None).last_turn > 0
            )
            if (fault := _lateness(summary, stats)) and not meant_for_longer:
                yield Problem("warning", f"{name} {fault}.", "Bring it in sooner, or nearer.", *where)
        elif stats.fought < _NEVER:
            message = f"{name} {_seldom(stats.fought, 'never fights', 'fights')}."
            yield Problem("warning", message, "Give it other orders, start it nearer, or leave it out.", *where)
        if len(own) > 3 and stats.destroyed > _CARRIES * sum(own):
            message = f"{name} does {stats.destroyed / sum(own):.0%} of its side's damage."
            yield Problem("warning", message, "The game may hang on it alone.", *where)


def _stakes(summary: Summary) -> Iterator[Problem]:
    for record, _, at_end, contested in summary.stakes():
        if contested < _NEVER:
            holder = summary.sides[at_end[1] > at_end[0]].title if max(at_end) >= 0.5 else "nobody"
            message = (
                f"{record.title} {_seldom(contested, 'never changes hands', 'changes hands')}. It ends with {holder}."
            )
            table = "objectives" if isinstance(record, Objective) else "markers"
            yield Problem(
                "warning",
                message,
                "Move it nearer the fighting, or order an attack on it.",
                table,
                record.id,
                record.at,
            )


def findings(summary: Summary) -> Iterator[Problem]:
    """The gravest first."""
    for result in summary.failed[:_MOST_FAILURES]:
        yield Problem("error", f"The game with seed {result.seed} failed. {result.failure}", "It is not counted.")
    if len(summary.failed) > _MOST_FAILURES:
        yield Problem("error", f"{len(summary.failed) - _MOST_FAILURES:,} more games failed.", "They are not counted.")
    yield from (Problem("warning", mishap, "No result was lost.") for mishap in summary.mishaps)
    if summary.games < FEWEST_GAMES:
        return
    turn_name = summary.matchup.ruleset.turn_name.lower()
    kind = verdict(summary)
    if kind == "undecided":
        message = f"{summary.draws.value:.0%} of games are drawn."
        yield Problem("warning", message, "Tune it, or make a victory easier to reach.", "settings")
    elif kind != "balanced":
        side = int(kind == "second")
        message = f"{summary.wins[side].value:.0%} of games are won by {summary.sides[side].title}."
        yield Problem("warning", message, "Tune it, or say in the briefing that it is meant to be uneven.", "about")
    if 0 < summary.decided_by <= summary.length * 0.4 and min(share.value for share in summary.wins) >= 0.1:
        message = (
            f"Three games in four are decided by {turn_name} {summary.decided_by:.0f}, of about {summary.length:.0f}."
        )
        yield Problem("warning", message, "Shorten it, or give the loser a second chance.", "about")
    yield from _stakes(summary)
    yield from _formations(summary)
    for trigger in (firing.trigger for firing in summary.firings() if not firing.share.wins):
        yield Problem(
            "warning", f"The trigger “{trigger.title}” never fires.", "Check its conditions.", "triggers", trigger.id
        )
