"""What one seat may know of a game's true state."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from engine.play.kernel.state import State

Unit = TypeVar("Unit")


class SeatKnowledge(ABC, Generic[State, Unit]):
    """The one way from a seat to the state. A ruleset's view and its computer player ask here, and nowhere else.

    The state itself stays private, so every method that a subclass adds must give only what the seat may know.
    """

    def __init__(self, state: State, seat: str | None) -> None:
        self._state = state
        self.seat = seat
        self.is_umpire = seat is None
        self.own_side = state.seat_sides.get(seat or "")
        """The number of the seat's side, or None for the umpire and for a neutral seat."""
        self.grid = state.grid

    def is_friend(self, side: int) -> bool:
        """Whether the seat knows a side's secrets."""
        return self.is_umpire or side == self.own_side

    @abstractmethod
    def friend(self, unit: str) -> Unit | None:
        """A unit on the map, if the seat knows its secrets."""

    @abstractmethod
    def commanded(self, unit: str) -> Unit | None:
        """A unit on the map, if the seat can give it orders now."""
