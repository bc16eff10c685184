"""What a seat may know. With no seat, it is the umpire's knowledge."""

from functools import cached_property

from engine.rules.operational.mechanics import exposure
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


class Intelligence:
    def __init__(self, state: OperationalState, seat: str | None) -> None:
        self.state = state
        self.seat = seat
        self.umpire = seat is None
        self.side = next((side for side in (0, 1) if seat in state.side_seats[side]), state.now.side)
        """For the umpire, the side in turn."""
        self.neutral = not self.umpire and seat not in state.side_seats[self.side]

    @property
    def deciding(self) -> bool:
        return not self.state.ending and self.seat == self.state.seat

    def is_friend(self, side: int) -> bool:
        return self.umpire or (side == self.side and not self.neutral)

    @cached_property
    def levels(self) -> dict[Regiment, int]:
        """The units that it knows to be on the map, each with how fully."""
        state = self.state
        levels = dict[Regiment, int]()
        for side in 0, 1:
            if self.is_friend(side) or not state.armies[side].hidden:
                levels |= dict.fromkeys(state.forces[side], exposure.FULL)
            elif not self.neutral:
                levels |= exposure.exposed(state, self.side)
        return levels

    def knows(self, regiment: Regiment) -> bool:
        return self.levels.get(regiment) == exposure.FULL

    def friend(self, unit: str) -> Regiment | None:
        regiment = self.state.regiments.get(unit)
        return regiment if regiment and regiment.state == "active" and self.is_friend(regiment.side) else None

    def commanded(self, unit: str) -> Regiment | None:
        """One that the seat can give orders to now."""
        regiment = self.friend(unit) if self.deciding else None
        return regiment if regiment and self.state.commands(regiment.country) else None

    def country(self, wanted: str) -> str:
        """The one wanted, if the seat may know its affairs, or else its own first."""
        own = [id for side in (self.side, 1 - self.side) if self.is_friend(side) for id in self.state.countries[side]]
        return wanted if wanted in own else next(iter(own), "")

    def name(self, regiment: Regiment) -> str:
        scenario = self.state.scenario
        return (
            scenario.units[regiment.id].title
            if self.knows(regiment)
            else f"A unit of {scenario.countries[regiment.country].title}"
        )
