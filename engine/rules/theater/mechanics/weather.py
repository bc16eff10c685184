"""The weather, its forecasts and its effects."""

from itertools import accumulate, product
from typing import TypeVar

from engine.rules.theater.mechanics import frost
from engine.rules.theater.schema.settings import (
    SKIES,
    STANDARD_CHEMISTRY,
    STANDARD_FLYING,
    STANDARD_SEASONS,
    TEMPERATURES,
    Chemistry,
    Flying,
    Season,
)
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.turn_state import Weather

Kind = TypeVar("Kind", bound=str)

_NO_CHEMICALS = Chemistry()


def _draw(state: TheaterState, season: Season, kinds: tuple[Kind, ...]) -> Kind:
    """Roll for one of the skies, or one of the temperatures, by a season's chances."""
    roll = state.dice.roll(100)
    totals = accumulate(getattr(season, kind) for kind in kinds)
    return next(kind for kind, total in zip(kinds, totals, strict=True) if roll <= total)


def _forecast(state: TheaterState, season: Season, coming: Weather, accuracy: int) -> Weather:
    """Roll for a forecast. A wrong one shows any other weather that the season could have."""
    if state.dice.roll(100) <= accuracy:
        return coming
    possible = [
        Weather(sky, temperature)
        for sky, temperature in product(SKIES, TEMPERATURES)
        if getattr(season, sky) and getattr(season, temperature)
    ]
    wrong = [weather for weather in possible if weather != coming]
    return state.dice.pick(wrong or [coming])


def _season_name(state: TheaterState, turn: int) -> str:
    return state.time(turn).season or state.settings.season


def _season(state: TheaterState, turn: int) -> Season:
    return (STANDARD_SEASONS | state.settings.seasons)[_season_name(state, turn)]


def advance(state: TheaterState, turn: int) -> None:
    """Move the weather and the ground on to a turn that is about to begin, and make new forecasts."""
    now = state.now
    accuracies = state.settings.forecasts
    now.weather = now.weather[1:]
    while len(now.weather) <= len(accuracies):
        season = _season(state, turn + len(now.weather))
        sky = _draw(state, season, SKIES)
        temperature = _draw(state, season, TEMPERATURES)
        now.weather.append(Weather(sky, temperature))
    now.forecasts = [
        _forecast(state, _season(state, turn + ahead), now.weather[ahead], accuracy)
        for ahead, accuracy in enumerate(accuracies, start=1)
    ]
    if turn == 1:
        frost.begin(state, is_winter=_season_name(state, turn) == "winter")
    else:
        frost.advance(state, current(state))


def _as_set(state: TheaterState, drawn: Weather) -> Weather:
    """Weather that was drawn, but for any sky or temperature that the designer or a trigger has set."""
    environment = state.environment
    if environment.sky is None and environment.temperature is None:
        return drawn
    return Weather(environment.sky or drawn.sky, environment.temperature or drawn.temperature)


def current(state: TheaterState) -> Weather:
    return _as_set(state, state.now.weather[0])


def forecasts(state: TheaterState) -> list[Weather]:
    """What players are told to expect of the next turns."""
    return [_as_set(state, forecast) for forecast in state.now.forecasts]


def flying(state: TheaterState) -> Flying:
    """This turn's flying conditions."""
    visibility = (STANDARD_FLYING | state.settings.flying)[current(state).sky]
    return visibility.pm if state.is_night else visibility.am


def chemistry(state: TheaterState) -> Chemistry:
    """What chemical weapons do in this turn's weather, which is nothing unless they are in use."""
    if not state.settings.chemical:
        return _NO_CHEMICALS
    sky, temperature = current(state)
    return (STANDARD_CHEMISTRY | state.settings.chemistry)[f"{sky}_{temperature}"]


def jams_roads(state: TheaterState) -> bool:
    return current(state) == Weather("storms", "cold")
