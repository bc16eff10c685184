"""Which units are helped by a named leader or ace."""

from collections.abc import Mapping, Sequence

from engine.model.records import Leader
from engine.rules.tactical.schema.settings import Leaders
from engine.rules.tactical.state.sectors import Roster
from engine.rules.tactical.state.units import Leading, TacticalUnit


class Leadership:
    """Keeps each unit's `leading` up to date. None of it is saved, since it follows from where the units stand."""

    def __init__(self, leaders: Mapping[str, Leader], rules: Leaders) -> None:
        self._leaders = leaders
        self._rules = rules
        self._helped: list[TacticalUnit] = []

    def update(self, units: Mapping[str, TacticalUnit], forces: Sequence[Roster]) -> None:
        """Work it out afresh for the units on the map. Of several leaders in reach, only the best counts."""
        rules = self._rules
        aces: dict[TacticalUnit, int] = {}
        led: dict[TacticalUnit, int] = {}
        for id, leader in self._leaders.items():
            unit = units.get(id)
            if unit is None:
                continue
            if leader.role == "ace":
                aces[unit] = leader.rating
                continue
            for friend in forces[unit.side].near(unit.cell, rules.reach):
                led[friend] = max(led.get(friend, 0), leader.rating)
        for unit in self._helped:
            unit.leading = None
        self._helped = list(aces | led)
        for unit in self._helped:
            ace_rating = aces.get(unit, 0)
            leader_rating = led.get(unit, 0)
            unit.leading = Leading(
                ace_hits=ace_rating * rules.ace_hits,
                leader_hits=leader_rating * rules.leader_hits,
                control=ace_rating * rules.ace_control,
                morale=leader_rating * rules.leader_morale,
            )
