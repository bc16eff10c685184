"""Drawing each day's weather."""

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.skirmish.schema.events import TurnFacts
from engine.rules.skirmish.schema.settings import WEATHERS, Climate, Weather
from engine.rules.skirmish.state.game_state import SkirmishState


def _chances(state: SkirmishState, day: int) -> dict[Weather, int]:
    """The shares of each kind of weather: a trigger's, or else the season's, or else the scenario's."""
    source = state.season_effect(day) or state.climate
    shares = {weather: state.new_climate.get(weather, getattr(source, weather)) for weather in WEATHERS}
    if any(shares.values()):
        return shares
    return {weather: getattr(state.climate, weather) for weather in WEATHERS}


def draw(state: SkirmishState, day: int) -> Weather:
    """Roll for the weather of some day."""
    lots = [weather for weather, share in _chances(state, day).items() for _ in range(share)]
    return state.dice.pick(lots)


def change(state: SkirmishState, to: Data) -> Event:
    """Take a trigger's chances for the days to come. Today has the weather that it names, or else one drawn anew."""
    climate = Climate(**to)
    state.new_climate |= {weather: getattr(climate, weather) for weather in WEATHERS if weather in to}
    state.weather = climate.first_day or draw(state, state.turn)
    return state.public("weather", TurnFacts(weather=state.weather))
