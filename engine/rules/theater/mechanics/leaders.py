"""Named leaders and aces."""

from collections.abc import Iterable

from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


def bonus(state: TheaterState, led: Division) -> int:
    """The percentage that a unit's leader or ace adds, to the units that he helps."""
    if led.leader is None:
        return 0
    rules = state.settings.leaders
    return led.leader.rating * (rules.ace if led.leader.role == "ace" else rules.leader)


def _commands(state: TheaterState, led: Division, division: Division) -> bool:
    """Whether one unit has a leader, and another is that unit or a near one of its corps."""
    if led.leader is None or led.leader.role != "leader" or led.corps != division.corps:
        return False
    if led is division:
        return True
    both_on_map = led.status == "active" and division.status == "active"
    return both_on_map and state.terrain.distance(led.cell, division.cell) <= state.settings.leaders.reach


def helping(state: TheaterState, division: Division) -> dict[str, int]:
    """The units whose people help a unit, each with its `bonus`: the best leader in reach, and its own ace."""
    found = {}
    commanders = [led for led in state.led_units if _commands(state, led, division)]
    if commanders:
        best = max(commanders, key=lambda led: bonus(state, led))
        found[best.id] = bonus(state, best)
    if division.leader and division.leader.role == "ace":
        found[division.id] = bonus(state, division)
    return found


def of_party(state: TheaterState, units: Iterable[Division]) -> dict[str, int]:
    """The same, for all who help any of some units."""
    return {id: percent for division in units for id, percent in helping(state, division).items()}
