"""What a seat may know. With no seat, or once the game is over, that is everything."""

from functools import cached_property

from engine.rules.theater import spotting
from engine.rules.theater.divisions import NEUTRAL, Division
from engine.rules.theater.spotting import Sighting
from engine.rules.theater.war import War


class Intelligence:
    def __init__(self, war: War, seat: str | None) -> None:
        self.war, self.seat, self.umpire = war, seat, seat is None or bool(war.ending)
        self.side = next((side for side in (0, 1) if seat in war.side_seats[side]), war.now.side)
        """For the umpire, the side in turn."""
        self._partisan = seat in war.side_seats[self.side]

    @property
    def deciding(self) -> bool:
        return not self.war.ending and self.seat == self.war.seat

    @property
    def sides(self) -> list[int]:
        """Those whose secrets it knows, its own first."""
        return [self.side, 1 - self.side] if self.umpire else [self.side] * self._partisan

    @cached_property
    def known(self) -> list[Division]:
        """The units on the map that it knows in full."""
        return [one for side in (*self.sides, NEUTRAL) for one in self.war.forces(side)]

    @cached_property
    def sightings(self) -> list[Sighting]:
        """All the others that it believes to be there."""
        limited = self.war.settings.limited_intelligence
        return spotting.sightings(self.war, self.side, limited) if len(self.sides) == 1 else []

    def friend(self, unit: str) -> Division | None:
        division = self.war.divisions.get(unit)
        return division if division in self.known else None

    def commanded(self, unit: str) -> Division | None:
        """One that the seat can give orders to now."""
        division = self.friend(unit) if self.deciding else None
        return division if division and self.war.commands(division.country) else None

    def alias(self, sighting: Sighting) -> str:
        kind, country = sighting.resembles.kind, self.war.scenario.countries[sighting.resembles.country]
        arm = f"{kind.symbol.replace('_', ' ')} " * (kind.symbol != kind.size)
        return f"{arm}{kind.size}".capitalize() + f" of {country.title}"
