"""A sound allotment of aircraft. The rules use it with the air campaign off, and offer it to any player."""

from engine.rules.theater.mechanics import air
from engine.rules.theater.schema.orders import MISSIONS, Mission
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Wing

_SHARES: dict[str, dict[Mission, float]] = {
    "superiority": {"superiority": 1},
    "support": {"support": 1},
    "strike": {"troops": 0.6, "airbases": 0.4},
    "recce": {"tactical": 0.7, "deep": 0.3},
}
_FRESH = 85
_TIRED = 55
_WORTH_FLYING = 40
"""In percent of effectiveness."""


def suggest(state: TheaterState, wing: Wing) -> tuple[int, ...]:
    """A type does what it is best at. It flies hard while fresh, and rests while tired or when it would do little."""
    kind = wing.kind
    effective = air.effectiveness(state, wing)
    if air.is_grounded(state, wing) or wing.readiness < _TIRED or effective < _WORTH_FLYING:
        return (0,) * len(MISSIONS)
    best = "recce" if kind.recce else max(_SHARES, key=lambda rating: getattr(kind, rating))
    shares = _SHARES[best]
    if best == "strike" and not any(one.side != wing.side for one in state.wings.values()):
        shares = {"troops": 1}
    flying = wing.count * (1 if wing.readiness >= _FRESH else 0.5) * min(effective / 75, 1)
    return tuple(int(flying * shares.get(mission, 0)) for mission in MISSIONS)


def allot_all(state: TheaterState) -> None:
    for wing in state.wings.values():
        wing.allotted = list(suggest(state, wing))
