"""What a seat may know. With no seat, or once the game is over, that is everything."""

from functools import cached_property

from engine.rules.theater.mechanics import spotting
from engine.rules.theater.mechanics.spotting import Sighting
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Division


class Intelligence:
    def __init__(self, state: TheaterState, seat: str | None) -> None:
        self.state = state
        self.seat = seat
        self.umpire = seat is None or bool(state.ending)
        self.side = next((side for side in (0, 1) if seat in state.side_seats[side]), state.now.side)
        """For the umpire, the side in turn."""
        self._partisan = seat in state.side_seats[self.side]

    @property
    def deciding(self) -> bool:
        return not self.state.ending and self.seat == self.state.seat

    @property
    def sides(self) -> list[int]:
        """Those whose secrets it knows, its own first."""
        return [self.side, 1 - self.side] if self.umpire else [self.side] * self._partisan

    @cached_property
    def known(self) -> list[Division]:
        """The units on the map that it knows in full."""
        return [division for side in (*self.sides, NEUTRAL) for division in self.state.forces(side)]

    @cached_property
    def sightings(self) -> list[Sighting]:
        """All the others that it believes to be there."""
        limited = self.state.settings.limited_intelligence
        return spotting.sightings(self.state, self.side, limited) if len(self.sides) == 1 else []

    def friend(self, unit: str) -> Division | None:
        division = self.state.divisions.get(unit)
        return division if division in self.known else None

    def commanded(self, unit: str) -> Division | None:
        """One that the seat can give orders to now."""
        division = self.friend(unit) if self.deciding else None
        return division if division and self.state.commands(division.country) else None

    def alias(self, sighting: Sighting) -> str:
        kind = sighting.resembles.kind
        country = self.state.scenario.countries[sighting.resembles.country]
        arm = f"{kind.symbol.replace('_', ' ')} " * (kind.symbol != kind.size)
        return f"{arm}{kind.size}".capitalize() + f" of {country.title}"
