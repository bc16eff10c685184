"""A seat's chance to give orders, and the units that it may give them to."""

from collections.abc import Callable, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from engine.rules.tactical.state.units import TacticalUnit

UnitTest = Callable[[TacticalUnit], bool]


class Activation(NamedTuple):
    """A seat's chance to give orders: to one formation under advanced command, and otherwise to all."""

    seat: str
    formation: str = ""


class ActiveUnits:
    """The units that can be given orders in one activation. It is not saved, but made when it is first asked for."""

    def __init__(self, turn: int, activation: Activation, units: list[TacticalUnit], speeds: Mapping[str, int]) -> None:
        self.turn = turn
        self.activation = activation
        self.units = units
        self._by_speed = sorted(units, key=lambda unit: -speeds[unit.id])
        self._places = {unit: place for place, unit in enumerate(self._by_speed)}
        self._candidates: dict[UnitTest, list[int]] = {}
        """For each test, a heap of the places of the units that have not yet failed it."""

    def remove(self, unit: TacticalUnit) -> None:
        """Drop a unit that has left the map, if it is one of these."""
        if unit in self._places:
            del self._places[unit]
            self.units.remove(unit)

    def reconsider(self, unit: TacticalUnit) -> None:
        """Let a unit whose equipment has changed take every test again."""
        if unit in self._places:
            for candidates in self._candidates.values():
                heappush(candidates, self._places[unit])

    def fastest(self, test: UnitTest) -> TacticalUnit | None:
        """The unit that started with the fastest equipment, of those that are not resting and pass a test."""
        candidates = self._candidates.get(test)
        if candidates is None:
            candidates = list(range(len(self._by_speed)))
            self._candidates[test] = candidates
        while candidates:
            unit = self._by_speed[candidates[0]]
            if not unit.resting and unit in self._places and test(unit):
                return unit
            heappop(candidates)
        return None
