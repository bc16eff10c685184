"""How an event is acted out on the map. The studio draws only this, and never reads an event's facts for it."""

from dataclasses import dataclass
from typing import Literal

from engine.grid.hexes import Hex
from engine.play.events import Event

Style = Literal["plain", "shell", "air_strike", "combat", "smoke", "fire", "destroyed"]
"""`plain` is a move along `path`, or a straight shot from `origin`. A `shell` is lobbed, and an `air_strike` is flown.
A `combat` is lingered over with its odds. `smoke` billows at `at`, lobbed from any `origin`, and `fire` is black smoke.
With `destroyed` the unit's counter goes."""


@dataclass(frozen=True, slots=True)
class Depiction:
    """What there is to see of an event. An empty one shows nothing."""

    unit: str = ""
    """The unit that acts, if the seat knows it."""
    target: str = ""
    path: tuple[Hex, ...] = ()
    origin: Hex | None = None
    at: Hex | None = None
    kills: int | None = None
    """How many explosions there are at `at`: 0 for a miss, or None if nothing was aimed to kill."""
    style: Style = "plain"


_STYLES: dict[str, Style] = {"combat": "combat", "destroyed": "destroyed"}


def standard_depiction(event: Event) -> Depiction:
    """From the facts that have the names of a `Depiction`'s fields, and from the kinds `combat` and `destroyed`.

    An event with the fact `flight` is an air strike that comes from that hex.
    """
    facts = event.facts
    origin = facts.get("flight") or facts.get("origin")
    return Depiction(
        unit=facts.get("unit") or "",
        target=facts.get("target") or "",
        path=tuple(Hex(*at) for at in facts.get("path", ())),
        origin=Hex(*origin) if origin else None,
        at=Hex(*facts["at"]) if facts.get("at") else None,
        kills=facts.get("kills"),
        style="air_strike" if "flight" in facts else _STYLES.get(event.kind, "plain"),
    )
