"""What one seat may know of a game's true state."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.victory import Goal
from engine.model.victory_wording import may_read
from engine.play.kernel.state import Reinforcement, State
from engine.play.victory.exits import Way

Unit = TypeVar("Unit")


class DesignersOrders(NamedTuple):
    """The orders that a formation follows, as they stand."""

    stance: str | None
    ahead: tuple[int, ...]
    """The cells of the waypoints that it has yet to reach."""
    last: tuple[int, ...]
    """The cell of its last waypoint, if it has any."""
    is_held: bool
    """Whether it is fixed, or must wait for a later turn."""
    passed: tuple[int, ...] = ()
    """The cells of the waypoints that it has reached."""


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

    def exit_cells(self, goal: Goal) -> frozenset[int]:
        """The cells by which units leave for one of the `goals`."""
        return self._state.exits.ways[goal.id].cells

    # Its side's place in the scenario

    @property
    def board(self) -> Board:
        """The map, with any changes that triggers have made."""
        return self._state.board

    @property
    def start_cells(self) -> list[int]:
        """Where its side's units started or, if none did on the map, where they enter."""
        return self._state.start_cells.get(self._side_id, [])

    def start_cell(self, unit: str, otherwise: int) -> int:
        """Where the designer put one of its side's units, if he put it on the map."""
        scenario = self._state.scenario
        placed = scenario.units.get(unit)
        if placed is None or placed.at is None or scenario.arriving_with(placed.formation):
            return otherwise
        return self.grid.cell(placed.at)

    def landmarks(self) -> Iterator[Hex]:
        """The places between which its side's battle is fought."""
        scenario = self._state.scenario
        yield from map(self.grid.hex, self.start_cells)
        yield from (objective.at for objective in scenario.objectives.values())
        yield from (marker.at for marker in scenario.markers.values())

    def designers_orders(self, formation: str) -> DesignersOrders:
        """The orders of one of its side's formations."""
        state = self._state
        is_fixed = state.special.fixed.refusal(formation) is not None
        commander, reached = state.standing.of(formation)
        if commander is None:
            waits = state.standing.hold_until(formation) > self.turn
            return DesignersOrders(None, (), (), bool(self.turn) and (is_fixed or waits))
        waypoints = tuple(state.standing.waypoints[commander.id])
        # While the players set up, those who must wait are planned for too, since written orders are free only then.
        is_held = bool(self.turn) and (is_fixed or commander.orders.hold_until > self.turn)
        return DesignersOrders(
            commander.orders.stance, waypoints[reached:], waypoints[-1:], is_held, waypoints[:reached]
        )

    def reinforcements_due(self) -> list[Reinforcement]:
        """Its side's reinforcements that have a turn still to come, the earliest first."""
        return [due for due in self._state.reinforcements_of(self._side_id) if due.turn > self.turn]
