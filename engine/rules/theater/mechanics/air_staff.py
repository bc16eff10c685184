"""A sound allotment of aircraft. The rules use it with the air campaign off, and offer it to any player."""

from engine.rules.theater.mechanics import air
from engine.rules.theater.schema.orders import MISSIONS, Mission
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Wing, enemy_of

_SHARES: dict[str, dict[Mission, float]] = {
    "superiority": {"superiority": 1},
    "support": {"support": 1},
    "strike": {"troops": 0.6, "airbases": 0.4},
    "recce": {"tactical": 0.7, "deep": 0.3},
}
"""How a type is divided among missions, by the rating that it is best at."""
_FRESH = 85
"""The readiness below which only half of a type flies."""
_TIRED = 55
"""The readiness below which it all rests."""
_WORTH_FLYING = 40
_WORTH_FLYING_ALL = 75
"""The effectiveness, in percent, at which any of a type flies, and at which none is held back for better weather."""


def suggest(state: TheaterState, wing: Wing) -> tuple[int, ...]:
    """How many of a type should fly each mission.

    It does what it is best at. It flies hard while fresh, and rests while tired or when it would do little.
    """
    effectiveness = air.effectiveness(state, wing)
    if air.is_grounded(state, wing) or wing.readiness < _TIRED or effectiveness < _WORTH_FLYING:
        return (0,) * len(MISSIONS)
    best = "recce" if wing.kind.recce else max(_SHARES, key=lambda rating: getattr(wing.kind, rating))
    shares = _SHARES[best]
    if best == "strike" and not state.air_force(enemy_of(wing.side)):
        shares = {"troops": 1}
    available = wing.count if wing.readiness >= _FRESH else wing.count / 2
    flying = available * min(effectiveness / _WORTH_FLYING_ALL, 1)
    return tuple(int(flying * shares.get(mission, 0)) for mission in MISSIONS)


def allot_all(state: TheaterState) -> None:
    """Give both sides' aircraft the suggested missions."""
    for wing in state.wings.values():
        wing.allotted = list(suggest(state, wing))
