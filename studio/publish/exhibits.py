"""A batch's figures as charts, tables and captions, for the window and the report alike."""

from typing import NamedTuple

import numpy as np

from engine.balance.summary import Heat, Summary
from engine.grid.hexes import Floats
from engine.model.problems import Problem
from engine.model.records import Objective
from studio.publish.charts import NEUTRAL, Bands, Bar, Chart, Histogram, Holders, Shares
from studio.render.heat import hottest

HEAT_TITLES: dict[Heat, tuple[str, str]] = {
    "traffic": ("Traffic", "entries"),
    "losses": ("Losses", "points lost"),
    "fire": ("Where fire came from", "attacks"),
}
"""Each with what it counts."""


class Row(NamedTuple):
    cells: tuple[str, ...]
    colour: str = ""
    place: Problem | None = None
    seed: int | None = None


class Table(NamedTuple):
    title: str
    note: str
    headings: tuple[str, ...]
    rows: list[Row]


def figure(mean: float) -> str:
    return f"{mean:,.0f}" if mean >= 10 else f"{mean:.1f}" if mean >= 1 else f"{mean:.2f}" if mean else "0"


def heat_note(kind: Heat, heat: Floats) -> str:
    darkest = f"The darkest hexes see {figure(hottest(heat))} {HEAT_TITLES[kind][1]} in an average game."
    return darkest if heat.any() else "There was none."


def _colours(summary: Summary) -> dict[int | None, str]:
    return {0: summary.sides[0].colour, None: NEUTRAL, 1: summary.sides[1].colour}


def _results(summary: Summary) -> Chart:
    bars, grades = [], summary.grades()
    for winner, colour in _colours(summary).items():
        title, share = (
            ("Draws", summary.draws)
            if winner is None
            else (f"Wins for {summary.sides[winner].title}", summary.wins[winner])
        )
        own = [one for one in grades if one.winner == winner and one.title not in ("Victory", "Draw")]
        bars += [Bar(title, share, colour, True), *(Bar(one.title, one.share, colour, False) for one in own)]
    return Shares("Results", "Each line shows where the true share lies, 19 times in 20.", bars)


def _scores(summary: Summary) -> Chart:
    leads, spans = summary.leads[:, -1], np.percentile([one.scores for one in summary.results], (10, 90), axis=0).T
    groups = [
        (colour, [one.leads[-1] for one in summary.results if one.winner == winner])
        for winner, colour in _colours(summary).items()
    ]
    scores = (
        f"{low:,.0f} to {high:,.0f} for {side.title}" for side, (low, high) in zip(summary.sides, spans, strict=True)
    )
    note, axis = (
        "Eight scores in ten are from {}, and from {}.".format(*scores),
        f"Games by the final lead of {summary.sides[0].title}",
    )
    return Histogram("The spread of scores", note, axis, groups, (float(leads.min()), float(leads.max())))


def overview(summary: Summary) -> list[Chart]:
    """It needs at least one game."""
    turn, sides = summary.matchup.ruleset.turn_name, summary.sides
    decided = [
        (one.colour, [when for winner, when in summary.decided if winner == side]) for side, one in enumerate(sides)
    ]
    return [
        _results(summary),
        _scores(summary),
        Bands(
            f"The lead by {turn.lower()}",
            "The line is the middle game. The bands hold half the games, and eight in ten.",
            turn,
            summary.leads,
            [(f"{one.title} ahead", one.colour) for one in sides],
        ),
        Histogram(
            "When games were decided",
            "From then on, the winner held a lead that is hardly ever lost.",
            f"Wins by {turn.lower()}",
            decided,
            (1, summary.leads.shape[1]),
        ),
    ]


def holders(summary: Summary) -> Chart | None:
    first, second = summary.sides
    note = f"Each column divides the games between {first.title}, from the top, and {second.title}, from below."
    rows, turn = [(one.record.title, one.by_turn) for one in summary.stakes()], summary.matchup.ruleset.turn_name
    return Holders("Who holds each objective", note, turn, rows, (first.colour, second.colour)) if rows else None


def _objectives(summary: Summary) -> Table:
    rows = [
        Row(
            (one.title, *(f"{share:.0%}" for share in (*at_end, contested))),
            place=Problem("warning", "", "", "objectives" if isinstance(one, Objective) else "markers", one.id, one.at),
        )
        for one, _, at_end, contested in summary.stakes()
    ]
    return Table(
        "Objectives", "", ("Objective", *(f"Ends with {one.title}" for one in summary.sides), "Changes hands"), rows
    )


def _formations(summary: Summary) -> Table:
    rows = [
        Row(
            (
                one.formation.title,
                summary.sides[one.side].title,
                f"{one.value:,}",
                figure(one.destroyed),
                figure(one.lost),
                f"{one.lost / (one.value or 1):.0%}",
                f"{one.fought:.0%}",
                f"{one.arrival:.0f}" if one.arrival else "",
            ),
            summary.sides[one.side].colour,
            Problem("warning", "", "", "deployment", one.formation.id, one.at),
        )
        for one in summary.services()
    ]
    note = "Points in an average game. Units that fight together share the credit. Aircraft and mines earn none."
    return Table(
        "Formations",
        note,
        ("Formation", "Side", "Worth", "Destroyed", "Lost", "Share lost", "Fights in", "Arrives"),
        rows,
    )


def _triggers(summary: Summary) -> Table:
    rows = [
        Row(
            (trigger.title, str(share), *((f"{turn:.1f}", f"{times:.1f}") if share.wins else ("", ""))),
            place=Problem("warning", "", "", "triggers", trigger.id),
        )
        for trigger, share, times, turn in summary.firings()
    ]
    first = f"First on {summary.matchup.ruleset.turn_name.lower()}"
    return Table(
        "Triggers",
        "The last two are averages over the games in which it fires.",
        ("Trigger", "Fires in", first, "Times"),
        rows,
    )


def games(summary: Summary, every: int = 0) -> Table:
    """The notable ones, and then up to `every` of the others."""
    numbered = {f"Game {place + 1:,}": one for place, one in enumerate(summary.results[:every])}
    rows = [
        Row(
            (
                title,
                one.grade + (f" for {summary.sides[one.winner].title}" if one.winner is not None else ""),
                "{:,} to {:,}".format(*one.scores),
                str(len(one.leads)),
                str(one.seed),
            ),
            _colours(summary)[one.winner],
            seed=one.seed,
        )
        for title, one in (summary.notable() | numbered).items()
    ]
    headings = "Game", "Result", "Score", f"{summary.matchup.ruleset.turn_name}s", "Seed"
    return Table("Games", "The same seed and players always play the same game.", headings, rows)


def tables(summary: Summary) -> list[Table]:
    return [_objectives(summary), _formations(summary), _triggers(summary)]
