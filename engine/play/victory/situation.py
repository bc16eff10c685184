"""The facts on which goals are judged."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.model.board import Board
from engine.play.victory.exits import Exits


class UnitStatus(NamedTuple):
    """What every ruleset can say of a unit."""

    condition: Literal["waiting", "active", "destroyed", "gone"]
    """One that is `gone` has left the map alive. One in a depot or a reserve is `waiting`."""
    cell: int
    """Where it stands, if it is active."""
    value: float
    """What is left of it, on any scale that all the ruleset's units share."""
    full_value: float
    """What it started with."""
    supplied: bool = True


ABSENT = UnitStatus("waiting", -1, 0, 0)
"""The status of a unit that takes no part in a game, and so counts in no goal."""


def share_lost(statuses: Sequence[UnitStatus]) -> float:
    """How much of what some units started with is gone, from 0 to 1."""
    full = sum(status.full_value for status in statuses)
    return max(1 - sum(status.value for status in statuses) / full, 0) if full else 0


@dataclass(frozen=True)
class Situation:
    """A game as it truly stands, or as one side believes it to."""

    turn: int
    board: Board
    status: Callable[[str], UnitStatus]
    """Of a unit, by its id."""
    holder: Callable[[str], str | None]
    """The side that holds an objective, by its id."""
    scores: Mapping[str, int]
    fired: Collection[str]
    """The triggers that have fired."""
    exits: Exits
    cells_of: Callable[[str], Collection[int]]
    """Where a side's units stand."""
    viewer: str | None = None
    """The side that believes it, or None for the truth. Of enemy units it knows only which were seen destroyed."""
    seen_lost: float | None = None
    """The share of the enemy's whole force that the viewer knows to be lost, if the rules tell it that."""
