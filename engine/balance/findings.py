"""What a study shows, in plain words."""

from collections.abc import Iterator, Sequence

from engine.balance.exploits import exploit_finding
from engine.balance.study import Study, difference, verdict
from engine.balance.summary import FormationStats, Summary
from engine.balance.tally import Result
from engine.balance.verdict import Verdict, verdict_in_words
from engine.model.problems import Problem
from engine.model.records import Formation, Objective
from engine.model.words import counted

FEWEST_GAMES = 10
"""A batch of fewer games gives no findings about the scenario."""
_MOST_FAILURES = 10
"""How many failed games are listed one by one."""

# These are shares of the games.
_ROUNDS_TO_ZERO = 0.005
_ALMOST_NEVER = 0.05
_SELDOM = 0.25
_REAL_CHANCE = 0.1

_DOMINANT = 0.6
"""A formation that does more than this share of its side's damage carries the side."""
_FEW_FORMATIONS = 3
"""In a side with no more than this, one formation may well dominate."""
_EARLY = 0.4
"""A game that is decided within this share of its length goes on too long."""


def _favoured_side(kind: Verdict) -> int:
    return 1 if kind == "second" else 0


def headline(study: Study) -> str:
    """The verdict in a few words."""
    main = study.main
    if not main.games:
        return "No game has been finished"
    return verdict_in_words(study.verdict, main.points.estimate, main.scenario)


def _players(summary: Summary) -> str:
    first, second = summary.matchup.levels
    if first == second:
        return f"{first} computer players"
    return f"a {first} computer player for {summary.sides[0].title} and a {second} one for {summary.sides[1].title}"


def account(study: Study) -> Iterator[str]:
    """Paragraphs that give the first side's share, who was measured, and any comparison."""
    main = study.main
    if not main.games:
        return
    first_side = main.sides[0].title
    yield f"The share for {first_side} is {main.points} over {counted(main.games, 'game')}, with a draw as half a win."
    measured = (
        f"This measures the scenario as it is written: {_players(main)}, following your orders. "
        "People will look for better plans, as an assessment does."
    )
    if study.check and study.check.games:
        yield measured
        yield _check_in_words(main, study.check)
    else:
        yield f"{measured} It has not been checked at another level."
    if study.rival and study.rival.games:
        yield _comparison_in_words(main, study.rival, study.rival_name)


def _check_in_words(main: Summary, check: Summary) -> str:
    if verdict(check) == verdict(main):
        holds = "holds"
    elif difference(main, check).is_clear:
        holds = "does not hold"
    else:
        holds = "may not hold"
    return f"The verdict {holds} between {_players(check)}: it is {check.points} over {counted(check.games, 'game')}."


def _comparison_in_words(main: Summary, rival: Summary, rival_name: str) -> str:
    change = difference(main, rival)
    if change.is_clear:
        gainer = main.sides[1] if change.mean < 0 else main.sides[0]
        meaning = f"This revision is better for {gainer.title}."
    else:
        meaning = "That could be chance."
    return f"In {rival_name}, the share is {rival.points}. On the same seeds the difference is {change}. {meaning}"


def study_findings(study: Study) -> Iterator[Problem]:
    """What a study shows to be wrong, the gravest first."""
    yield from filter(None, [exploit_finding(study.main.scenario, probe) for probe in study.idle])
    yield from failure_findings(study.main.failed, study.main.mishaps)
    yield from findings(study.main)


def findings(summary: Summary) -> Iterator[Problem]:
    """What a batch's finished games show to be wrong."""
    if summary.games < FEWEST_GAMES:
        return
    yield from _result_findings(summary)
    yield from _stake_findings(summary)
    yield from _formation_findings(summary)
    for firing in summary.firings():
        if not firing.share.wins:
            message = f"The trigger “{firing.trigger.title}” never fires."
            yield Problem(
                "warning", message, "Check its conditions.", "triggers", firing.trigger.id, code="never_fires"
            )


def failure_findings(failed: Sequence[Result], mishaps: Sequence[str]) -> Iterator[Problem]:
    for result in failed[:_MOST_FAILURES]:
        message = f"The game with seed {result.seed} failed. {result.failure}"
        yield Problem("error", message, "It is not counted.", code="game_failed")
    if len(failed) > _MOST_FAILURES:
        message = f"{len(failed) - _MOST_FAILURES:,} more games failed."
        yield Problem("error", message, "They are not counted.", code="game_failed")
    for mishap in mishaps:
        yield Problem("warning", mishap, "No result was lost.", code="worker_died")


def _underdog_share(summary: Summary) -> float:
    """The share of games won by the side that wins fewer."""
    return min(share.value for share in summary.wins)


def _result_findings(summary: Summary) -> Iterator[Problem]:
    """Too many draws, too many wins for one side, or games that are decided long before they end."""
    kind = verdict(summary)
    if kind == "undecided":
        message = f"{summary.draws.value:.0%} of games are drawn."
        yield Problem("warning", message, "Tune it, or make a victory easier to reach.", "settings", code="many_draws")
    elif kind != "balanced":
        side = _favoured_side(kind)
        message = f"{summary.wins[side].value:.0%} of games are won by {summary.sides[side].title}."
        yield Problem(
            "warning", message, "Tune it, or say in the briefing that it is meant to be uneven.", "about", code="uneven"
        )
    turn = summary.decided_by
    if 0 < turn <= summary.length * _EARLY and _underdog_share(summary) >= _REAL_CHANCE:
        turn_name = summary.matchup.ruleset.turn_name.lower()
        message = f"Three games in four are decided by {turn_name} {turn:.0f}, of about {summary.length:.0f}."
        yield Problem(
            "warning", message, "Shorten it, or give the loser a second chance.", "about", code="decided_early"
        )


def _rarely(verb: str, share: float) -> str:
    """That something happens in a small share of games: “never fights”, “fights in only 3% of games”."""
    return f"{verb} in only {share:.0%} of games" if share > _ROUNDS_TO_ZERO else f"never {verb}"


def _stake_findings(summary: Summary) -> Iterator[Problem]:
    """The objectives that are hardly ever fought over."""
    for stake in summary.stakes():
        if stake.contested >= _ALMOST_NEVER:
            continue
        first_holds, second_holds = stake.at_end
        if max(first_holds, second_holds) < 0.5:
            holder = "nobody"
        elif second_holds > first_holds:
            holder = summary.sides[1].title
        else:
            holder = summary.sides[0].title
        record = stake.record
        message = f"{record.title} {_rarely('changes hands', stake.contested)}. It ends with {holder}."
        remedy = "Move it nearer the fighting, or order an attack on it."
        table = "objectives" if isinstance(record, Objective) else "markers"
        yield Problem("warning", message, remedy, table, record.id, record.at, code="uncontested")


def _formation_findings(summary: Summary) -> Iterator[Problem]:
    """The formations that come too late, hardly fight, or do most of their side's work."""
    all_stats = summary.formation_stats()
    for stats in all_stats:
        name = stats.formation.title
        where = "deployment", stats.formation.id, stats.at
        if reinforcement := summary.scenario.arriving_with(stats.formation.id):
            lateness = _lateness(summary, stats)
            if lateness and not _is_due_after_the_end(summary, reinforcement):
                yield Problem(
                    "warning", f"{name} {lateness}.", "Bring it in sooner, or nearer.", *where, code="comes_late"
                )
        elif not stats.moved and not stats.fought:
            message = f"{name} never acts: it neither moves nor fights."
            yield Problem("warning", message, "Give it other orders, or leave it out.", *where, code="never_acts")
        elif stats.fought < _ALMOST_NEVER:
            message = f"{name} {_rarely('fights', stats.fought)}."
            yield Problem(
                "warning",
                message,
                "Give it other orders, start it nearer, or leave it out.",
                *where,
                code="never_fights",
            )
        side_damage = [other.destroyed for other in all_stats if other.side == stats.side]
        if len(side_damage) > _FEW_FORMATIONS and stats.destroyed > _DOMINANT * sum(side_damage):
            message = f"{name} does {stats.destroyed / sum(side_damage):.0%} of its side's damage."
            yield Problem("warning", message, "The game may hang on it alone.", *where, code="dominant")


def _is_due_after_the_end(summary: Summary, reinforcement: Formation) -> bool:
    """Whether a reinforcement's turn is past the last, as when it is meant for a longer game."""
    arrival = reinforcement.arrival
    if arrival is None or arrival.turn is None:
        return False
    last_turn = summary.matchup.first.view(None).last_turn
    return 0 < last_turn < arrival.turn


def _lateness(summary: Summary, stats: FormationStats) -> str:
    """How a reinforcement comes too late, or nothing if it does not."""
    if stats.arrived < 0.5:
        return _rarely("arrives", stats.arrived)
    if stats.fought < _SELDOM * stats.arrived:
        return (
            f"comes too late to matter: it arrives on turn {stats.arrival:.0f}, and {_rarely('fights', stats.fought)}"
        )
    if 0 < summary.decided_by < stats.arrival and _underdog_share(summary) > 0:
        return f"arrives on turn {stats.arrival:.0f}, when most games are already decided"
    return ""
