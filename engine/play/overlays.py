"""What a ruleset draws over the map, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.grid.hexes import Hex, Mask
from engine.model.fields import Colour

Emblem = Literal[
    "", "flag", "spanner", "factory", "crate", "fort", "mines", "picket", "aircraft", "partisan", "cross", "star",
    "ferry",
]  # fmt: skip
Tone = Literal["best", "good", "fair", "poor", "bad", "dark", "plain"]
"""The theme gives each its colour."""


@dataclass(frozen=True, slots=True)
class Site:
    """Something that stands on the ground. Its id is a marker's, or else empty."""

    id: str
    at: Hex
    emblem: Emblem
    """With none, the first letters of its kind are shown."""
    kind: str
    owner: str | None = None
    """A country or, failing that, a side."""
    ruined: bool = False
    note: str = ""
    figure: str = ""
    """A digit or two to show on it."""


class Overlay(NamedTuple):
    """Something that a player can switch on."""

    title: str
    key: str = ""
    icon: str = ""
    """With the name of one of the Material Design icons, it gets a button."""
    on: bool = False
    in_deploy: bool = False
    in_overview: bool = False
    """Whether the overview shows its `front`, even while it is switched off on the map."""


class Area(NamedTuple):
    """Some hexes that are tinted alike. Its name goes in the key."""

    name: str
    cells: Mask
    tone: Tone | Colour


@dataclass(frozen=True)
class Shading:
    """All that one overlay draws."""

    areas: tuple[Area, ...] = ()
    figures: Mapping[Hex, tuple[str, Tone]] = field(default_factory=dict)
    paths: tuple[tuple[Hex, ...], ...] = ()
    sites: tuple[Site, ...] = ()
    arrows: tuple[tuple[str, tuple[Hex, ...]], ...] = ()
    """Each with its side. They are drawn over the counters."""
    front: tuple[Mask, Mask] | None = None
    """A line is drawn where these two meet."""
