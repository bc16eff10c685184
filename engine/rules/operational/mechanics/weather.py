"""Weather and the state of the ground."""

from engine.rules.operational.schema.schedules import WEATHERS, Weather, on_turn
from engine.rules.operational.state.game_state import OperationalState


def chance_of_change(state: OperationalState) -> int:
    """With random weather, the percentage chance that next turn's ground differs from this turn's."""
    rules = state.settings.climate
    now = state.now
    soaking = {"rain": rules.mud_after_rain, "storm": rules.mud_after_storm}
    return rules.drying * (now.weather not in soaking) if now.mud else soaking.get(now.weather, 0)


def _draw(state: OperationalState, turn: int) -> Weather:
    """With no odds at all, the schedule stands."""
    day = on_turn(state.calendar.days, turn)
    odds = {one: getattr(state.settings.climate if getattr(day, one) is None else day, one) for one in WEATHERS}
    return state.dice.pick([one for one, count in odds.items() for _ in range(count)] or [day.weather])


def advance(state: OperationalState) -> None:
    """To the turn that has just begun. The first is always as scheduled."""
    now = state.now
    days = state.calendar.days
    by_chance = state.settings.random_weather
    if by_chance and state.turn > 1:
        now.mud ^= state.dice.roll(100) <= chance_of_change(state)
        now.weather = now.coming
    else:
        now.weather = on_turn(days, state.turn).weather
        now.mud = on_turn(days, state.turn).ground == "bad"
    now.coming = _draw(state, state.turn + 1) if by_chance else on_turn(days, state.turn + 1).weather
    state.changed()
