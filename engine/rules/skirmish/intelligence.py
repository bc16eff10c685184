"""What a seat may know of units and morale. Its view, previews and computer player all ask here."""

from engine.rules.skirmish.describing import class_name
from engine.rules.skirmish.settings import Band, UnitType
from engine.rules.skirmish.war import Vehicle, War


class Intelligence:
    """With no seat, it is the umpire's."""

    def __init__(self, war: War, seat: str | None) -> None:
        self._war = war
        self._umpire = seat is None
        self.side = war.sides[war.seat_sides[seat]] if seat in war.seat_sides else None

    def is_friend(self, side: str) -> bool:
        return self._umpire or side == self.side

    def knows(self, vehicle: Vehicle) -> bool:
        return vehicle.revealed or self.is_friend(vehicle.side)

    def types(self, vehicle: Vehicle) -> list[UnitType]:
        """Those that a unit may be."""
        types = self._war.types
        if self.knows(vehicle):
            return [types[vehicle.type]]
        return [kind for kind in types.values() if kind.car == types[vehicle.type].car]

    def morale(self, country: str) -> Band:
        """The enemy's is taken to be steady."""
        return self._war.band(country) if self.is_friend(self._war.realm.at_war[country]) else "steady"

    def name(self, vehicle: Vehicle) -> str:
        scenario = self._war.scenario
        if self.knows(vehicle):
            return scenario.units[vehicle.id].title
        kind = class_name(self._war.types[vehicle.type].car).capitalize()
        return f"{kind} of {scenario.countries[vehicle.country].title}"
