"""What really happened, and how often a scenario's games come near it."""

import statistics
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, field_validator

from engine.balance.statistics import Share
from engine.balance.summary import Summary
from engine.balance.tally import Result
from engine.disk.reading import errors_from, read_toml
from engine.formats.sheets.words import folded
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.words import counted, listed

NEAR_LOSSES = 10
"""A game's losses are near the real ones within this many points of the side's force."""
_FACTS_FOR_A_MISS = 4
"""A game may miss one of so many facts, and still be near."""
_SELDOM = 0.1


class History(BaseModel):
    """What is known of the end of the real battle."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    held: dict[str, str] = {}
    """The side that held each place."""
    losses: dict[str, Annotated[float, Field(ge=0, le=100)]] = {}
    """The percentage of its force that each side lost."""

    def __bool__(self) -> bool:
        return bool(self.held or self.losses)


def history_of(scenario: Scenario) -> History:
    """What the designer has noted in a scenario."""
    holders = {id: objective.held_in_history for id, objective in scenario.objectives.items()}
    losses = {id: side.lost_in_history for id, side in scenario.sides.items()}
    # Whatever is out of range is left out. It is among the scenario's Problems.
    return History(
        held={id: side for id, side in holders.items() if side in scenario.sides},
        losses={id: percent for id, percent in losses.items() if percent is not None and 0 <= percent <= 100},
    )


class _HistoryFile(History):
    """A history as a designer types it, with names in the place of ids."""

    @field_validator("losses", mode="before")
    @classmethod
    def _read_percentages(cls, losses: object) -> object:
        if not isinstance(losses, dict):
            return losses
        return {side: _percentage(side, value) for side, value in losses.items()}


def _percentage(side: str, value: object) -> object:
    """A side's losses without any percent sign or decimal comma. A bare 0.45 is refused, as it may mean 45%."""
    if isinstance(value, str):
        return value.strip().removesuffix("%").replace(",", ".").strip()
    if isinstance(value, bool):
        raise ValueError(f"“{side}” needs a percentage, such as 45")
    if isinstance(value, float) and 0 < value < 1:
        raise ValueError(f'“{side}” has {value:g}. Write {100 * value:g} for {100 * value:g}%, or else "{value:g}%"')
    return value


def _id_of(name: str, titles: Mapping[str, str], codes: Mapping[str, str], noun: str) -> str:
    """The id of the one place or side that a name means. `titles` and `codes`, such as hex numbers, are by id.

    A title as it is written comes first, then one with other capitals, accents or punctuation, then a code or an id.
    """
    name = name.strip()
    readings = (
        [id for id, title in titles.items() if title == name],
        [id for id, title in titles.items() if folded(title) == folded(name)],
        [id for id in titles if name.casefold() in (id.casefold(), codes[id].casefold())],
    )
    meant = next(filter(None, readings), None)
    if meant is None:
        raise BadInput(f"The scenario has no {noun} “{name}”. It has: {', '.join(titles.values()) or 'none'}.")
    if len(meant) > 1:
        choices = listed([f"“{codes[id]}”" for id in meant], "or")
        raise BadInput(f"More than one {noun} is called “{name}”. Write {choices} instead.")
    return meant[0]


def read_history(path: Path, scenario: Scenario, stakes: Iterable[str]) -> History:
    """Read a TOML file that names sides and places as the designer does. `stakes` are the ids of the places."""
    places = [scenario.objectives.get(id) or scenario.markers[id] for id in stakes]
    place_titles = {place.id: place.title for place in places}
    hex_numbers = {place.id: scenario.board.number(place.at) for place in places}
    side_titles = {id: side.title for id, side in scenario.sides.items()}
    side_ids = {id: id for id in scenario.sides}
    held: dict[str, str] = {}
    losses: dict[str, float] = {}
    with errors_from(path):
        named = _HistoryFile.model_validate(read_toml(path))
        if not named:
            raise BadInput("It needs a table [held] of places and sides, or [losses] of sides and percentages.")
        for name, holder in named.held.items():
            place = _id_of(name, place_titles, hex_numbers, "place")
            if place in held:
                raise BadInput(f"{place_titles[place]} is named twice under [held].")
            held[place] = _id_of(holder, side_titles, side_ids, "side")
        for name, percent in named.losses.items():
            side = _id_of(name, side_titles, side_ids, "side")
            if side in losses:
                raise BadInput(f"{side_titles[side]} is named twice under [losses].")
            losses[side] = percent
    return History(held=held, losses=losses)


class Fact(NamedTuple):
    """One thing that really happened."""

    words: str
    agrees: list[bool]
    """For each game, whether it happened there too."""
    usually: str = ""

    @property
    def share(self) -> Share:
        return Share(sum(self.agrees), len(self.agrees))


class Likeness(NamedTuple):
    """How some games compare with history."""

    facts: list[Fact]
    near: Share
    """The games that agree with all of the facts, or miss no more than one in four."""
    nearest: Result
    """The game that agrees with most."""

    def account(self) -> Iterator[str]:
        yield f"{self.near.value:.0%} of {counted(self.near.games, 'game')} come near what really happened."
        for fact in self.facts:
            is_seldom = fact.share.value < _SELDOM
            yield f"{fact.words}, as in {'only ' if is_seldom else ''}{fact.share.value:.0%} of games.{fact.usually}"


def _facts(history: History, summary: Summary) -> Iterator[Fact]:
    sides = [side.id for side in summary.sides]
    for place, stake in enumerate(summary.stakes()):
        if holder := history.held.get(stake.record.id):
            side = sides.index(holder)
            agrees = [result.holders[place] == side for result in summary.results]
            yield Fact(f"{summary.sides[side].title} held {stake.record.title}", agrees)
    for id, percent in history.losses.items():
        side = sides.index(id)
        losses = [result.losses[side] for result in summary.results]
        agrees = [abs(lost - percent) <= NEAR_LOSSES for lost in losses]
        usually = f" It usually loses {statistics.median(losses):.0f}%."
        yield Fact(f"{summary.sides[side].title} lost about {percent:.0f}%", agrees, usually)


def likeness(history: History, summary: Summary) -> Likeness | None:
    """How a batch compares with history. None if there are no games, or no facts."""
    facts = list(_facts(history, summary)) if summary.games else []
    if not facts:
        return None
    misses = [agreements.count(False) for agreements in zip(*(fact.agrees for fact in facts), strict=True)]
    near = sum(missed <= len(facts) // _FACTS_FOR_A_MISS for missed in misses)
    return Likeness(facts, Share(near, summary.games), summary.results[misses.index(min(misses))])
