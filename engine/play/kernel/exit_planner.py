"""Which units a computer player sends to the exits that its goals give, and when."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from engine.play.kernel.knowledge import SeatKnowledge
from engine.play.kernel.leaving import UnitOnMap
from engine.play.victory.exits import Way

EXITS_TRIED = 3
"""How many of the nearest hexes of a way out to look for a path to. Each costs a search of the map."""
_MARGIN = 1.25
"""How much more than it needs it sends towards an exit, since some will be lost on the way."""

Knowledge = TypeVar("Knowledge", bound=SeatKnowledge[Any, Any])
Unit = TypeVar("Unit", bound=UnitOnMap)


class Departure(NamedTuple):
    """Where a unit is to leave the map."""

    cell: int
    """The nearest hex of its way out."""
    way: Way
    turns: int
    """About how many turns after this one it could leave."""
    is_there: bool


class ExitPlanner(ABC, Generic[Knowledge, Unit]):
    """A ruleset says how far its units are from an exit and what they are worth, and asks `departures`."""

    turns_to_spare: ClassVar[int]
    """How long before its deadline a unit aims to get to its exit."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    @abstractmethod
    def departure(self, unit: Unit, way: Way) -> Departure | None:
        """The nearest hex by which a unit could leave, or None if it can get to none."""

    @abstractmethod
    def value(self, unit: Unit) -> float:
        """What a unit would count for if it left now."""

    @abstractmethod
    def starting_value(self, way: Way) -> float:
        """What all the units that may leave by a way were worth at the start."""

    @abstractmethod
    def has_waypoints(self, unit: Unit) -> bool:
        """Whether a unit's orders have waypoints that it has yet to reach."""

    def departures(self, units: Sequence[Unit]) -> dict[Unit, Departure]:
        """Which of some units should now make for an exit."""
        open_goals = {goal.id for goal in self.knowledge.open_goals}
        going: dict[Unit, Departure] = {}
        for way in self.knowledge.own_ways:
            if way.goal in open_goals:
                for unit, departure in self._enough_for(way, units).items():
                    if self._is_time_to_go(unit, departure):
                        going.setdefault(unit, departure)
        return going

    def _enough_for(self, way: Way, units: Sequence[Unit]) -> dict[Unit, Departure]:
        """Enough units to meet one goal. The nearest go, but one on an objective goes last."""
        wanted = self.knowledge.value_to_exit(way, self.starting_value(way)) * _MARGIN
        if wanted <= 0:
            return {}
        able = {}
        for unit in units:
            if unit.id in way.units and (departure := self.departure(unit, way)):
                able[unit] = departure
        posts = set(self.knowledge.named_cells(only_own=True))
        chosen = {}
        for unit in sorted(able, key=lambda unit: (unit.cell in posts, able[unit].turns, not able[unit].is_there)):
            if wanted <= 0:
                break
            wanted -= self.value(unit)
            chosen[unit] = able[unit]
        return chosen

    def _is_time_to_go(self, unit: Unit, departure: Departure) -> bool:
        """A unit sets out as soon as it could leave if it has nothing else to do, or else just in time."""
        knowledge = self.knowledge
        terms = departure.way.terms
        arrival = knowledge.turn + departure.turns
        deadline = min(terms.by_turn or knowledge.last_turn, knowledge.last_turn)
        if arrival + self.turns_to_spare >= deadline:
            return True
        if (self.has_waypoints(unit) and not departure.is_there) or knowledge.named_objectives(only_own=True):
            return False
        return arrival >= terms.first_turn
