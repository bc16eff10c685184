"""What a seat may know of units and morale. Its view, previews and computer player all ask here."""

from engine.rules.skirmish.schema.settings import Band, UnitType
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle
from engine.rules.skirmish.view.unit_text import class_name


class Intelligence:
    """With no seat, it is the umpire's."""

    def __init__(self, state: SkirmishState, seat: str | None) -> None:
        self._state = state
        self._umpire = seat is None
        self.side = state.sides[state.seat_sides[seat]] if seat in state.seat_sides else None

    def is_friend(self, side: str) -> bool:
        return self._umpire or side == self.side

    def knows(self, vehicle: Vehicle) -> bool:
        return vehicle.revealed or self.is_friend(vehicle.side)

    def types(self, vehicle: Vehicle) -> list[UnitType]:
        """Those that a unit may be."""
        types = self._state.types
        if self.knows(vehicle):
            return [types[vehicle.type]]
        return [kind for kind in types.values() if kind.car == types[vehicle.type].car]

    def morale(self, country: str) -> Band:
        """The enemy's is taken to be steady."""
        return self._state.band(country) if self.is_friend(self._state.territories.at_war[country]) else "steady"

    def name(self, vehicle: Vehicle) -> str:
        scenario = self._state.scenario
        if self.knows(vehicle):
            return scenario.units[vehicle.id].title
        kind = class_name(self._state.types[vehicle.type].car).capitalize()
        return f"{kind} of {scenario.countries[vehicle.country].title}"
