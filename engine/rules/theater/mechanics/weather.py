"""The weather, its forecasts and its effects."""

from itertools import accumulate, product
from typing import TypeVar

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


def advance(state: TheaterState) -> None:
    """Move the weather on to the turn that is about to begin, and make new forecasts."""
    now = state.now
    accuracies = state.settings.forecasts
    season = (STANDARD_SEASONS | state.settings.seasons)[state.settings.season]
    now.weather = now.weather[1:]
    while len(now.weather) <= len(accuracies):
        sky = _draw(state, season, SKIES)
        temperature = _draw(state, season, TEMPERATURES)
        now.weather.append(Weather(sky, temperature))
    now.forecasts = [
        _forecast(state, season, coming, accuracy) for coming, accuracy in zip(now.weather[1:], accuracies, strict=True)
    ]


def current(state: TheaterState) -> Weather:
    return state.now.weather[0]


def flying(state: TheaterState) -> Flying:
    """This turn's flying conditions."""
    visibility = (STANDARD_FLYING | state.settings.flying)[current(state).sky]
    return visibility.pm if state.is_pm else visibility.am


def chemistry(state: TheaterState) -> Chemistry:
    """What chemical weapons do in this turn's weather, which is nothing unless they are in use."""
    if not state.settings.chemical:
        return _NO_CHEMICALS
    sky, temperature = current(state)
    return (STANDARD_CHEMISTRY | state.settings.chemistry)[f"{sky}_{temperature}"]


def jams_roads(state: TheaterState) -> bool:
    return current(state) == Weather("storms", "cold")
