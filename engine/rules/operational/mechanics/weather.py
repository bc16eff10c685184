"""Weather and the state of the ground."""

from engine.rules.operational.schema.schedules import WEATHERS, Weather, on_turn
from engine.rules.operational.state.game_state import OperationalState


def chance_of_change(state: OperationalState) -> int:
    """With random weather, the percentage chance that next turn's ground differs from this turn's."""
    rules = state.settings.climate
    weather = state.now.weather
    chances_of_mud = {"rain": rules.mud_after_rain, "storm": rules.mud_after_storm}
    if not state.now.mud:
        return chances_of_mud.get(weather, 0)
    return 0 if weather in chances_of_mud else rules.drying


def _draw(state: OperationalState, turn: int) -> Weather:
    """A turn's random weather, by the day's own odds or else the climate's. With no odds, the schedule stands."""
    day = on_turn(state.calendar.days, turn)
    lots: list[Weather] = []
    for weather in WEATHERS:
        share = getattr(day, weather)
        if share is None:
            share = getattr(state.settings.climate, weather)
        lots += [weather] * share
    return state.dice.pick(lots or [day.weather])


def advance(state: OperationalState) -> None:
    """Bring the weather up to the turn that has just begun. The first is always as scheduled."""
    now = state.now
    days = state.calendar.days
    by_chance = state.settings.random_weather
    if by_chance and state.turn > 1:
        if state.dice.roll(100) <= chance_of_change(state):
            now.mud = not now.mud
        now.weather = now.next_weather
    else:
        today = on_turn(days, state.turn)
        now.weather = today.weather
        now.mud = today.ground == "bad"
    now.next_weather = _draw(state, state.turn + 1) if by_chance else on_turn(days, state.turn + 1).weather
    state.forget_sightings()
    state.changed()
