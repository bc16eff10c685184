"""People's saved games, beside the computer's."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.balance.kept_verdicts import fingerprint
from engine.balance.matchup import Matchup
from engine.balance.observing import result_of
from engine.balance.statistics import Share
from engine.balance.summary import Summary
from engine.balance.tally import Result
from engine.disk.reading import errors_from
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.words import counted, listed
from engine.play.events import digest
from engine.play.game import Game, GameRecord

_RARE = 0.05
"""A result that the computer has in a smaller share of its games is pointed out."""


class Playtest(NamedTuple):
    """One finished game that somebody saved."""

    path: Path
    result: Result
    verdict: str
    """Its result, in a sentence."""
    people: list[str]
    """The titles of the seats that people played."""
    scenario: str
    """The fingerprint of the revision that was played."""
    digest: str
    """A hash of all that happened, which is the same in each player's copy of one game."""

    @property
    def players(self) -> str:
        return f"People played {listed(self.people)}" if self.people else "The computer played both sides"

    def share_alike(self, summary: Summary) -> float:
        """The share of the computer's games that have the same result."""
        kind = self.result.winner, self.result.grade
        return sum((result.winner, result.grade) == kind for result in summary.results) / (summary.games or 1)

    def share_below(self, summary: Summary) -> float:
        """The share of the computer's games in which the first side's final lead is smaller."""
        return float((summary.leads[:, -1] < self.result.leads[-1]).mean()) if summary.games else 0


def read_playtest(path: Path, matchup: Matchup) -> Playtest:
    """Raises `BadInput` unless it is a finished game of some revision of the matchup's scenario."""
    record = files.load_as(GameRecord, path)
    scenario = matchup.scenario
    played = record.scenario
    with errors_from(path):
        is_same_battle = played.ruleset == scenario.ruleset and list(played.sides) == list(scenario.sides)
        has_same_ground = played.board.grid == scenario.board.grid
        if not is_same_battle or not (has_same_ground or played.about.title == scenario.about.title):
            raise BadInput(f"It is a game of another scenario, “{played.about.title}”.")
        if record.outcome is None:
            raise BadInput("That game has not been played to its end.")
        game = Game.resume(matchup.ruleset, record)
    people = [played.seats[seat].title for seat in record.humans]
    revision = fingerprint(matchup.ruleset, played)
    return Playtest(path, result_of(game), record.outcome.verdict(played), people, revision, digest(record.events))


def without_copies(playtests: Iterable[Playtest]) -> list[Playtest]:
    """Each game once, by its last file. Both players of a match may well send theirs in."""
    by_game = {(playtest.scenario, playtest.result.seed, playtest.digest): playtest for playtest in playtests}
    return list(by_game.values())


def playtests_account(playtests: Sequence[Playtest], summary: Summary) -> Iterator[str]:
    """How some people's games compare with the computer's: all together, and then one by one."""
    share = Share(sum(playtest.result.points for playtest in playtests), len(playtests))
    low, high = share.interval
    agrees = "That agrees with" if low <= summary.points.value <= high else "That is unlike"
    yield (
        f"In {counted(len(playtests), 'saved game')}, {summary.sides[0].title} takes {share}. "
        f"{agrees} the computer's {summary.points.value:.0%}."
    )
    present = fingerprint(summary.matchup.ruleset, summary.scenario)
    for playtest in playtests:
        alike = playtest.share_alike(summary)
        line = f"{playtest.path.name}: {playtest.verdict} {playtest.players}. "
        line += f"{'Only ' if alike < _RARE else ''}{alike:.0%} of the computer's games end so."
        yield line if playtest.scenario == present else f"{line} It is of another revision, or had other rules."
