"""Weather, light and the state of the ground."""

from engine.model.calendar import light_of, season_of
from engine.play.events import Event
from engine.rules.operational.schema.events import TurnFacts
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.schedules import WEATHERS, Calendar, Darkness, Weather
from engine.rules.operational.state.game_state import OperationalState


def freezes(state: OperationalState, turn: int) -> bool:
    """Whether there is frost in a turn: as its row of the schedule says, or else in winter."""
    cold = state.day(turn).cold
    if cold:
        return cold == "freezing"
    return season_of(state.scenario, SCHEMA, turn) == "winter"


def darkness(state: OperationalState, turn: int) -> Darkness:
    """How dark a turn is: as its row of the schedule says, or else by the time of day."""
    light = state.day(turn).light or light_of(state.scenario, SCHEMA, turn)
    return "" if light is None or light == "daylight" else light


def chance_of_change(state: OperationalState) -> int:
    """With random weather, the percentage chance that good ground is bad next turn, or that bad ground is good."""
    rules = state.settings.climate
    now = state.now
    chances_of_worse = {"rain": rules.mud_after_rain, "storm": rules.mud_after_storm}
    if not now.is_bad_ground:
        return chances_of_worse.get(now.weather, 0)
    if now.weather in chances_of_worse:
        return 0
    return state.settings.winter.clearing if now.snow else rules.drying


def _usual_odds(state: OperationalState, turn: int) -> dict[Weather, int]:
    """The climate's share for each weather. Out of summer, some of the clear turns are wet."""
    climate = state.settings.climate
    odds: dict[Weather, int] = {weather: getattr(climate, weather) for weather in WEATHERS}
    if season_of(state.scenario, SCHEMA, turn) not in (None, "summer"):
        wet = climate.clear * climate.wet_season // 100
        odds["clear"] -= wet
        odds["rain"] += wet
    return odds


def _draw(state: OperationalState, turn: int) -> Weather:
    """A turn's random weather, by the day's own odds or else the climate's. With no odds, the schedule stands."""
    day = state.day(turn)
    lots: list[Weather] = []
    for weather, usual_share in _usual_odds(state, turn).items():
        share = getattr(day, weather)
        lots += [weather] * (usual_share if share is None else share)
    return state.dice.pick(lots or [day.weather])


def _set(state: OperationalState, weather: Weather, is_bad_ground: bool) -> None:
    """Make this the turn's weather, with the frost and light that are due, and settle the next turn's."""
    now = state.now
    now.weather = weather
    now.frost = freezes(state, state.turn)
    now.mud = is_bad_ground and not now.frost
    now.snow = is_bad_ground and now.frost
    now.darkness = darkness(state, state.turn)
    next_turn = state.turn + 1
    now.next_weather = _draw(state, next_turn) if state.settings.random_weather else state.day(next_turn).weather
    state.forget_sightings()
    state.changed()


def _set_as_scheduled(state: OperationalState) -> None:
    today = state.day(state.turn)
    _set(state, today.weather, is_bad_ground=today.ground == "bad")


def advance(state: OperationalState) -> None:
    """Bring the weather up to the turn that has just begun. The first is always as scheduled."""
    if state.settings.random_weather and state.turn > 1:
        ground_changes = state.dice.roll(100) <= chance_of_change(state)
        _set(state, state.now.next_weather, is_bad_ground=state.now.is_bad_ground != ground_changes)
    else:
        _set_as_scheduled(state)


def replace_schedule(state: OperationalState, schedule: Calendar) -> None:
    """Follow another schedule from now on. This turn's row holds at once, even with random weather."""
    state.now.new_schedule = schedule
    _set_as_scheduled(state)


def event(state: OperationalState, kind: str) -> Event:
    """Tell everybody of the weather as it is now."""
    now = state.now
    facts = TurnFacts(weather=now.weather, mud=now.mud)
    if now.frost:
        facts["frost"] = True
        facts["snow"] = now.snow
    if now.darkness:
        facts["darkness"] = now.darkness
    return state.public(kind, facts)
