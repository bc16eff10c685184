"""Units in play."""

from dataclasses import dataclass
from typing import Literal

from engine.play.kernel.saving import Saveable

Status = Literal["active", "repair", "rebuild", "lost"]
"""In the field, in a depot, in a yard, or out of the game."""


@dataclass(slots=True, eq=False)
class Vehicle(Saveable):
    """A unit in play. The first five fields come from the scenario."""

    SAVED = ("type", "cell", "status", "revealed", "day")

    id: str
    side: str
    country: str
    division: str
    """The formation at the top of its chain of command, whose moves it shares."""
    formation: str
    type: str
    cell: int
    status: Status = "active"
    revealed: bool = False
    """Whether the enemy knows its type."""
    day: int = 0
    """In a depot or yard, the day on which it will be ready; otherwise the day on which it came to its hex."""
