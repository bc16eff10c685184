"""The weather, its forecasts and its effects."""

from itertools import accumulate, product

from engine.rules.theater.settings import (
    SKIES,
    STANDARD_CHEMISTRY,
    STANDARD_FLYING,
    STANDARD_SEASONS,
    TEMPERATURES,
    Chemistry,
    Flying,
)
from engine.rules.theater.war import War


def advance(war: War) -> None:
    """To the turn that is about to begin. A wrong forecast shows any other weather that the season could have."""
    now, accuracies = war.now, war.settings.forecasts
    season = (STANDARD_SEASONS | war.settings.seasons)[war.settings.season]

    def draw(kinds: tuple[str, ...]) -> str:
        roll = war.dice.roll(100)
        totals = accumulate(getattr(season, kind) for kind in kinds)
        return next(kind for kind, total in zip(kinds, totals, strict=True) if roll <= total)

    now.weather = now.weather[1:]
    while len(now.weather) <= len(accuracies):
        now.weather.append([draw(SKIES), draw(TEMPERATURES)])
    possible = [list(pair) for pair in product(SKIES, TEMPERATURES) if all(getattr(season, kind) for kind in pair)]
    now.forecasts = [
        list(
            true
            if war.dice.roll(100) <= accuracy
            else war.dice.pick([one for one in possible if one != true] or [true])
        )
        for true, accuracy in zip(now.weather[1:], accuracies, strict=True)
    ]


def sky(war: War) -> str:
    return war.now.weather[0][0]


def flying(war: War) -> Flying:
    row = (STANDARD_FLYING | war.settings.flying)[sky(war)]
    return row.pm if war.is_pm else row.am


def chemistry(war: War) -> Chemistry:
    effects = STANDARD_CHEMISTRY | war.settings.chemistry
    return effects["_".join(war.now.weather[0])] if war.settings.chemical else Chemistry()


def jams_roads(war: War) -> bool:
    return war.now.weather[0] == ["storms", "cold"]
