"""What a view may offer to help a player with an order that has many parts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.grid.hexes import Hex, Mask
from engine.model.fields import Data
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


class Toggle(NamedTuple):
    """Something about a unit that is set one of a few ways."""

    title: str
    current: str
    choices: Mapping[str, Order]
    settable: bool


Airframe = Literal["swept", "delta", "swing_wing", "straight"]
Amounts = Mapping[str, tuple[int, ...]]
"""By a share's id, the number that goes to each column."""


class Share(NamedTuple):
    """A stock that a player divides among some columns."""

    id: str
    title: str
    note: str
    total: int
    amounts: tuple[int, ...]
    barred: frozenset[int] = frozenset()
    """The columns that it cannot go to."""
    picture: Airframe | None = None


@dataclass(frozen=True)
class Desk:
    """A panel at which a player draws up one order."""

    title: str
    note: str
    columns: tuple[str, ...]
    shares: tuple[Share, ...]
    remainder: str
    """What becomes of any that go to no column."""
    order: Callable[[Amounts, Data], Order]
    plans: Mapping[str, Amounts]
    """By the label of a button, the amounts that it fills in. Any share that it leaves out gets none."""
    form: type[Order] = Order
    fields: Data = field(default_factory=dict)
    """The fields of `form` that are asked for too, with their values."""
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
