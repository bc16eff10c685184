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
    bars = []
    grades = summary.grades()
    for winner, colour in _colours(summary).items():
        title, share = (
            ("Draws", summary.draws)
            if winner is None
            else (f"Wins for {summary.sides[winner].title}", summary.wins[winner])
        )
        own = [grade for grade in grades if grade.winner == winner and grade.title not in ("Victory", "Draw")]
        bars += [Bar(title, share, colour, True), *(Bar(grade.title, grade.share, colour, False) for grade in own)]
    return Shares("Results", "Each line shows where the true share lies, 19 times in 20.", bars)


def _scores(summary: Summary) -> Chart:
    leads = summary.leads[:, -1]
    spans = np.percentile([result.scores for result in summary.results], (10, 90), axis=0).T
    groups = [
        (colour, [result.leads[-1] for result in summary.results if result.winner == winner])
        for winner, colour in _colours(summary).items()
    ]
    scores = (
        f"{low:,.0f} to {high:,.0f} for {side.title}" for side, (low, high) in zip(summary.sides, spans, strict=True)
    )
    note = "Eight scores in ten are from {}, and from {}.".format(*scores)
    axis = f"Games by the final lead of {summary.sides[0].title}"
    return Histogram("The spread of scores", note, axis, groups, (float(leads.min()), float(leads.max())))


def overview(summary: Summary) -> list[Chart]:
    """It needs at least one game."""
    turn = summary.matchup.ruleset.turn_name
    sides = summary.sides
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
            [(f"{side.title} ahead", side.colour) for side in sides],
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
    rows = [(stake.record.title, stake.by_turn) for stake in summary.stakes()]
    turn = summary.matchup.ruleset.turn_name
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
        "Objectives", "", ("Objective", *(f"Ends with {side.title}" for side in summary.sides), "Changes hands"), rows
    )


def _formations(summary: Summary) -> Table:
    rows = [
        Row(
            (
                stats.formation.title,
                summary.sides[stats.side].title,
                f"{stats.value:,}",
                figure(stats.destroyed),
                figure(stats.lost),
                f"{stats.lost / (stats.value or 1):.0%}",
                f"{stats.fought:.0%}",
                f"{stats.arrival:.0f}" if stats.arrival else "",
            ),
            summary.sides[stats.side].colour,
            Problem("warning", "", "", "deployment", stats.formation.id, stats.at),
        )
        for stats in summary.services()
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
    numbered = {f"Game {place + 1:,}": result for place, result in enumerate(summary.results[:every])}
    rows = [
        Row(
            (
                title,
                result.grade + (f" for {summary.sides[result.winner].title}" if result.winner is not None else ""),
                "{:,} to {:,}".format(*result.scores),
                str(len(result.leads)),
                str(result.seed),
            ),
            _colours(summary)[result.winner],
            seed=result.seed,
        )
        for title, result in (summary.notable() | numbered).items()
    ]
    headings = "Game", "Result", "Score", f"{summary.matchup.ruleset.turn_name}s", "Seed"
    return Table("Games", "The same seed and players always play the same game.", headings, rows)


def tables(summary: Summary) -> list[Table]:
    return [_objectives(summary), _formations(summary), _triggers(summary)]
