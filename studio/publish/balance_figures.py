"""Some games' figures as charts, tables and captions, for the window and the report alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.balance.kept_verdicts import fingerprint
from engine.balance.playtests import Playtest
from engine.balance.statistics import Share
from engine.balance.summary import FormationStats, Heat, Summary
from engine.balance.tally import Result
from engine.grid.hexes import Floats, Hex
from engine.model.problems import Problem
from engine.model.records import Objective, Side
from studio.publish.charts import NEUTRAL, PIN, Bands, Bar, Chart, Histogram, Holders, Shares
from studio.render.heat import hottest


class HeatTitle(NamedTuple):
    title: str
    counts: str
    """What the map counts."""


HEAT_TITLES: dict[Heat, HeatTitle] = {
    "traffic": HeatTitle("Traffic", "entries"),
    "losses": HeatTitle("Losses", "points lost"),
    "fire": HeatTitle("Where fire came from", "attacks"),
}
_PLAIN_GRADES = ("Victory", "Draw")
"""These say no more than who won, so they get no bar of their own."""


class Row(NamedTuple):
    cells: tuple[str, ...]
    colour: str = ""
    place: Problem | None = None
    """Where in the scenario the row leads, in the form that the window can go to."""
    seed: int | None = None
    """The seed of the game that the row stands for."""


class Table(NamedTuple):
    title: str
    note: str
    headings: tuple[str, ...]
    rows: list[Row]


def figure(mean: float) -> str:
    """An average, with more decimals the smaller it is."""
    if mean >= 10:
        return f"{mean:,.0f}"
    if mean >= 1:
        return f"{mean:.1f}"
    return f"{mean:.2f}" if mean else "0"


def heat_note(kind: Heat, heat: Floats) -> str:
    """The caption that gives a heat map its scale."""
    if not heat.any():
        return "There was none."
    return f"The darkest hexes see {figure(hottest(heat))} {HEAT_TITLES[kind].counts} in an average game."


def _colours_by_winner(summary: Summary) -> dict[int | None, str]:
    """The colour for each side's wins, with that for draws between them."""
    first, second = summary.sides
    return {0: first.colour, None: NEUTRAL, 1: second.colour}


def _link(table: str, id: str, at: Hex | None = None) -> Problem:
    return Problem("warning", "", "", table, id, at)


def _results_chart(summary: Summary, playtests: Sequence[Playtest]) -> Chart:
    bars = []
    grades = summary.grades()
    for winner, colour in _colours_by_winner(summary).items():
        if winner is None:
            bars.append(Bar("Draws", summary.draws, colour, strong=True))
        else:
            bars.append(Bar(f"Wins for {summary.sides[winner].title}", summary.wins[winner], colour, strong=True))
        for grade in grades:
            if grade.winner == winner and grade.title not in _PLAIN_GRADES:
                bars.append(Bar(grade.title, grade.share, colour, strong=False))
        if playtests:
            wins = sum(playtest.result.winner == winner for playtest in playtests)
            bars.append(Bar(f"Playtests: {wins} of {len(playtests)}", Share(wins, len(playtests)), PIN, strong=False))
    return Shares("Results", "Each line shows where the true share lies, 19 times in 20.", bars)


def _scores_chart(summary: Summary, playtests: Sequence[Playtest]) -> Chart:
    groups = []
    for winner, colour in _colours_by_winner(summary).items():
        groups.append((colour, [result.leads[-1] for result in summary.results if result.winner == winner]))
    lows, highs = np.percentile([result.scores for result in summary.results], (10, 90), axis=0)
    first_range, second_range = (
        f"{low:,.0f} to {high:,.0f} for {side.title}"
        for side, low, high in zip(summary.sides, lows, highs, strict=True)
    )
    note = f"Eight scores in ten are from {first_range}, and from {second_range}."
    axis = f"Games by the final lead of {summary.sides[0].title}"
    pins = [playtest.result.leads[-1] for playtest in playtests]
    if pins:
        note += " The pins are the playtests."
    final_leads = [*summary.leads[:, -1].tolist(), *pins]
    return Histogram("The spread of scores", note, axis, groups, (min(final_leads), max(final_leads)), pins)


def _lead_chart(summary: Summary) -> Chart:
    turn_name = summary.matchup.ruleset.turn_name
    note = "The line is the middle game. The bands hold half the games, and eight in ten."
    sides = [(f"{side.title} ahead", side.colour) for side in summary.sides]
    return Bands(f"The lead by {turn_name.lower()}", note, turn_name, summary.leads, sides)


def _deciding_turns_chart(summary: Summary) -> Chart:
    groups = []
    for number, side in enumerate(summary.sides):
        groups.append((side.colour, [turn for winner, turn in summary.decided if winner == number]))
    note = "From then on, the winner held a lead that is hardly ever lost."
    axis = f"Wins by {summary.matchup.ruleset.turn_name.lower()}"
    last_turn = summary.leads.shape[1]
    return Histogram("When games were decided", note, axis, groups, (1, last_turn))


def spreads(summary: Summary, playtests: Sequence[Playtest]) -> list[Chart]:
    """The charts of the results and scores of at least one game, with any playtests marked on them."""
    return [_results_chart(summary, playtests), _scores_chart(summary, playtests)]


def overview(summary: Summary, playtests: Sequence[Playtest] = ()) -> list[Chart]:
    """The main charts of at least one game."""
    return [*spreads(summary, playtests), _lead_chart(summary), _deciding_turns_chart(summary)]


def holders(summary: Summary) -> Chart | None:
    """The chart of who holds each objective turn by turn, or None if there are no objectives."""
    rows = [(stake.record.title, stake.by_turn) for stake in summary.stakes()]
    if not rows:
        return None
    first, second = summary.sides
    note = f"Each column divides the games between {first.title}, from the top, and {second.title}, from below."
    turn_name = summary.matchup.ruleset.turn_name
    return Holders("Who holds each objective", note, turn_name, rows, (first.colour, second.colour))


def _objectives_table(summary: Summary) -> Table:
    rows = []
    for stake in summary.stakes():
        record = stake.record
        shares = [f"{share:.0%}" for share in (*stake.at_end, stake.contested)]
        table = "objectives" if isinstance(record, Objective) else "markers"
        rows.append(Row((record.title, *shares), place=_link(table, record.id, record.at)))
    ends_with = [f"Ends with {side.title}" for side in summary.sides]
    return Table("Objectives", "", ("Objective", *ends_with, "Changes hands"), rows)


def _formation_row(summary: Summary, stats: FormationStats) -> Row:
    side = summary.sides[stats.side]
    cells = (
        stats.formation.title,
        side.title,
        f"{stats.value:,}",
        figure(stats.destroyed),
        figure(stats.lost),
        f"{stats.lost / (stats.value or 1):.0%}",
        f"{stats.fought:.0%}",
        f"{stats.arrival:.0f}" if stats.arrival else "",
    )
    return Row(cells, side.colour, _link("deployment", stats.formation.id, stats.at))


def _formations_table(summary: Summary) -> Table:
    rows = [_formation_row(summary, stats) for stats in summary.formation_stats()]
    note = "Points in an average game. Units that fight together share the credit. Aircraft and mines earn none."
    headings = ("Formation", "Side", "Worth", "Destroyed", "Lost", "Share lost", "Fights in", "Arrives")
    return Table("Formations", note, headings, rows)


def _triggers_table(summary: Summary) -> Table:
    rows = []
    for firing in summary.firings():
        ever_fires = firing.share.wins > 0
        first_turn = f"{firing.turn:.1f}" if ever_fires else ""
        times = f"{firing.times:.1f}" if ever_fires else ""
        cells = (firing.trigger.title, str(firing.share), first_turn, times)
        rows.append(Row(cells, place=_link("triggers", firing.trigger.id)))
    headings = ("Trigger", "Fires in", f"First on {summary.matchup.ruleset.turn_name.lower()}", "Times")
    return Table("Triggers", "The last two are averages over the games in which it fires.", headings, rows)


def _ending(sides: Sequence[Side], result: Result) -> tuple[str, str]:
    """A game's result and its score."""
    verdict = result.grade
    if result.winner is not None:
        verdict += f" for {sides[result.winner].title}"
    first_score, second_score = result.scores
    return verdict, f"{first_score:,} to {second_score:,}"


def games(summary: Summary, every: int = 0) -> Table:
    """A table of the notable games, and then of the batch's first games, up to `every` of them."""
    numbered = {f"Game {number:,}": result for number, result in enumerate(summary.results[:every], start=1)}
    colours = _colours_by_winner(summary)
    rows = []
    for title, result in (summary.notable() | numbered).items():
        cells = (title, *_ending(summary.sides, result), str(len(result.leads)), str(result.seed))
        rows.append(Row(cells, colours[result.winner], seed=result.seed))
    headings = ("Game", "Result", "Score", f"{summary.matchup.ruleset.turn_name}s", "Seed")
    return Table("Games", "The same seed, players and plans always play the same game.", headings, rows)


def playtests_table(playtests: Sequence[Playtest], sides: Sequence[Side], summary: Summary | None) -> Table:
    """A row for each playtest, which compares it with the computer's games if there are any."""
    headings = ["No.", "File", "Result", "Score", "People played"]
    played = ""
    if summary:
        headings += "Computer's games that end so", "Revision"
        played = fingerprint(summary.matchup.ruleset, summary.scenario)
    rows = []
    for number, playtest in enumerate(playtests, start=1):
        result = playtest.result
        cells = [str(number), playtest.path.name, *_ending(sides, result), ", ".join(playtest.people) or "Nobody"]
        if summary:
            cells += f"{playtest.share_alike(summary):.0%}", "The same" if playtest.scenario == played else "Another"
        rows.append(Row(tuple(cells), NEUTRAL if result.winner is None else sides[result.winner].colour))
    return Table("Playtests", "", tuple(headings), rows)


def tables(summary: Summary) -> list[Table]:
    """The tables of a batch's objectives, formations and triggers."""
    return [_objectives_table(summary), _formations_table(summary), _triggers_table(summary)]
