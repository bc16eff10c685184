"""What one seat may know of a game's true state."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Generic, TypeVar

from engine.model.victory import Goal
from engine.model.victory_wording import may_read
from engine.play.kernel.state import State
from engine.play.victory.exits import Way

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
        self._side_id = "" if self.own_side is None else state.sides[self.own_side]
        self.grid = state.grid
        self.turn = state.turn
        self.last_turn = state.last_turn

    def is_friend(self, side: int) -> bool:
        """Whether the seat knows a side's secrets."""
        return self.is_umpire or side == self.own_side

    @abstractmethod
    def friend(self, unit: str) -> Unit | None:
        """A unit on the map, if the seat knows its secrets."""

    @abstractmethod
    def commanded(self, unit: str) -> Unit | None:
        """A unit on the map, if the seat can give it orders now."""

    # Goals

    @cached_property
    def goals(self) -> list[Goal]:
        """Its side's goals, and those of the enemy that are not secret."""
        reader = None if self.is_umpire else self._side_id
        return [goal for goal in self._state.scenario.goals.values() if may_read(goal, reader)]

    @cached_property
    def open_goals(self) -> list[Goal]:
        """Those of the `goals` that were not met or failed for good as some turn ended."""
        settled = self._state.special.history.settled
        return [goal for goal in self.goals if goal.id not in settled]

    def is_own(self, goal: Goal) -> bool:
        return goal.side == self._side_id

    def named_objectives(self, only_own: bool = False) -> list[str]:
        """The objectives that its side must still hold or, unless `only_own`, keep from the enemy."""
        return [
            id
            for goal in self.open_goals
            if goal.aim.hold and (not only_own or self.is_own(goal))
            for id in goal.aim.hold.objectives
        ]

    def named_cells(self, only_own: bool = False) -> list[int]:
        """The cells of the `named_objectives`."""
        objectives = self._state.scenario.objectives
        return [self.grid.cell(objectives[id].at) for id in self.named_objectives(only_own)]

    @property
    def own_ways(self) -> list[Way]:
        """The ways off the map that its side's goals give, whether or not those are settled."""
        return [way for way in self._state.exits.ways.values() if way.side == self._side_id]

    def value_to_exit(self, way: Way, full_value: float) -> float:
        """How much more must leave by one of its side's ways, given what the way's units were worth at the start."""
        return full_value * way.terms.share / 100 - self._state.exits.value_gone(way.goal)
