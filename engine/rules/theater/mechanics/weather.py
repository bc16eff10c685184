"""The weather, its forecasts and its effects."""

from itertools import accumulate, product

from engine.rules.theater.schema.settings import (
    SKIES,
    STANDARD_CHEMISTRY,
    STANDARD_FLYING,
    STANDARD_SEASONS,
    TEMPERATURES,
    Chemistry,
    Flying,
)
from engine.rules.theater.state.game_state import TheaterState


def advance(state: TheaterState) -> None:
    """To the turn that is about to begin. A wrong forecast shows any other weather that the season could have."""
    now = state.now
    accuracies = state.settings.forecasts
    season = (STANDARD_SEASONS | state.settings.seasons)[state.settings.season]

    def draw(kinds: tuple[str, ...]) -> str:
        roll = state.dice.roll(100)
        totals = accumulate(getattr(season, kind) for kind in kinds)
        return next(kind for kind, total in zip(kinds, totals, strict=True) if roll <= total)

    now.weather = now.weather[1:]
    while len(now.weather) <= len(accuracies):
        now.weather.append([draw(SKIES), draw(TEMPERATURES)])
    possible = [list(pair) for pair in product(SKIES, TEMPERATURES) if all(getattr(season, kind) for kind in pair)]
    now.forecasts = [
        list(
            true
            if state.dice.roll(100) <= accuracy
            else state.dice.pick([one for one in possible if one != true] or [true])
        )
        for true, accuracy in zip(now.weather[1:], accuracies, strict=True)
    ]


def sky(state: TheaterState) -> str:
    return state.now.weather[0][0]


def flying(state: TheaterState) -> Flying:
    row = (STANDARD_FLYING | state.settings.flying)[sky(state)]
    return row.pm if state.is_pm else row.am


def chemistry(state: TheaterState) -> Chemistry:
    effects = STANDARD_CHEMISTRY | state.settings.chemistry
    return effects["_".join(state.now.weather[0])] if state.settings.chemical else Chemistry()


def jams_roads(state: TheaterState) -> bool:
    return state.now.weather[0] == ["storms", "cold"]
