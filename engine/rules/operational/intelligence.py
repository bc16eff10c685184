"""What a seat may know. With no seat, it is the umpire's knowledge."""

from functools import cached_property

from engine.rules.operational import exposure
from engine.rules.operational.battle import Battle
from engine.rules.operational.regiments import Regiment


class Intelligence:
    def __init__(self, battle: Battle, seat: str | None) -> None:
        self.battle, self.seat, self.umpire = battle, seat, seat is None
        self.side = next((side for side in (0, 1) if seat in battle.side_seats[side]), battle.now.side)
        """For the umpire, the side in turn."""
        self.neutral = not self.umpire and seat not in battle.side_seats[self.side]

    @property
    def deciding(self) -> bool:
        return not self.battle.ending and self.seat == self.battle.seat

    def is_friend(self, side: int) -> bool:
        return self.umpire or (side == self.side and not self.neutral)

    @cached_property
    def levels(self) -> dict[Regiment, int]:
        """The units that it knows to be on the map, each with how fully."""
        battle, levels = self.battle, dict[Regiment, int]()
        for side in 0, 1:
            if self.is_friend(side) or not battle.armies[side].hidden:
                levels |= dict.fromkeys(battle.forces[side], exposure.FULL)
            elif not self.neutral:
                levels |= exposure.exposed(battle, self.side)
        return levels

    def knows(self, regiment: Regiment) -> bool:
        return self.levels.get(regiment) == exposure.FULL

    def friend(self, unit: str) -> Regiment | None:
        regiment = self.battle.regiments.get(unit)
        return regiment if regiment and regiment.state == "active" and self.is_friend(regiment.side) else None

    def commanded(self, unit: str) -> Regiment | None:
        """One that the seat can give orders to now."""
        regiment = self.friend(unit) if self.deciding else None
        return regiment if regiment and self.battle.commands(regiment.country) else None

    def country(self, wanted: str) -> str:
        """The one wanted, if the seat may know its affairs, or else its own first."""
        own = [id for side in (self.side, 1 - self.side) if self.is_friend(side) for id in self.battle.countries[side]]
        return wanted if wanted in own else next(iter(own), "")

    def name(self, regiment: Regiment) -> str:
        scenario = self.battle.scenario
        return (
            scenario.units[regiment.id].title
            if self.knows(regiment)
            else f"A unit of {scenario.countries[regiment.country].title}"
        )
