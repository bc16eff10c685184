"""Units in play."""

from dataclasses import dataclass
from typing import Literal

from engine.model.records import Leader
from engine.play.kernel.saving import Saveable

Status = Literal["waiting", "active", "repair", "rebuild", "gone", "lost"]
"""Yet to arrive, in the field, in a depot, in a yard, off the map alive, or destroyed."""
_ON_MAP = frozenset({"active", "repair", "rebuild"})
NOWHERE = -1
"""The cell of a unit that has never been on the map."""


@dataclass(slots=True, eq=False)
class Vehicle(Saveable):
    """A unit in play. Whatever is not saved comes from the scenario."""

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
    leader: Leader | None = None
    experience: int = 0

    @property
    def is_on_map(self) -> bool:
        """Whether it is in the field, a depot or a yard."""
        return self.status in _ON_MAP
