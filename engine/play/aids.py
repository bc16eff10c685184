"""What a view may offer to help a player with an order that has many parts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.grid.hexes import Hex, Mask
from engine.play.orders import Order
from engine.play.overlays import Tone


class Pick(NamedTuple):
    """A unit or an asset that could join an attack."""

    id: str
    label: str
    group: str
    at: Hex | None = None


class Approach(NamedTuple):
    """What attacking from one direction does for the odds."""

    state: Literal["gives", "would_give", "not_now", "never"]
    text: str


@dataclass(frozen=True)
class Engagement:
    """An attack as it stands with some of its picks chosen."""

    at: Hex
    title: str
    picks: tuple[Pick, ...]
    chosen: frozenset[str]
    shortcuts: Mapping[str, frozenset[str]]
    """By the label of a button, what would be chosen after pressing it."""
    strengths: tuple[str, str]
    """The attacker's and the defender's."""
    raw_odds: str
    shifts: tuple[tuple[str, int], ...]
    odds: str
    results: tuple[str, ...]
    """For each face of the die."""
    notes: tuple[tuple[str, str], ...]
    approaches: tuple[Approach, ...]
    """For each direction from the target."""
    order: Order
    refusal: str | None


@dataclass(frozen=True)
class Advice:
    """The best attack that could be made on a hex."""

    at: Hex
    odds: str
    grade: str
    tone: Tone
    units: tuple[str, ...]
    paths: tuple[tuple[Hex, ...], ...]
    approach: Order | None
    """What brings the units up, if any must move."""


@dataclass(frozen=True)
class Asset:
    """Something of which a country may place a few on the map each turn."""

    title: str
    help: str
    left: int
    legal: Callable[[], Mask]
    place: Callable[[Hex], Order]
    placed: tuple[tuple[Hex, Order], ...]
    """Those placed this turn, each with the order that takes it back."""
