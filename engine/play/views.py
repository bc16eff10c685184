"""What one seat knows of a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.play.aids import Advice, Asset, Desk, Engagement, Toggle
from engine.play.commander.plan import Plan
from engine.play.orders import Order
from engine.play.overlays import Shading, Site

Symbol = Literal[
    "unknown", "infantry", "mechanised", "motorised", "armour", "tank_destroyer", "recon", "anti_tank", "artillery",
    "mortar", "anti_air", "engineer", "transport", "headquarters", "helicopter", "armoured_car",
    "airborne", "ship", "supply",
]  # fmt: skip

Readiness = Literal["", "ready", "acted", "unsupplied", "unsupplied_acted", "isolated"]

Facts = list[tuple[str, str]]
"""Lines of a report, each a heading and its text."""


@dataclass(frozen=True, slots=True)
class CounterFace:
    """What is printed on a counter."""

    symbol: Symbol = "unknown"
    label: str = "?"
    echelon: str = ""
    """`•••` for a platoon, `I` a company, `II` a battalion, `III` a regiment, `X` a brigade and so on."""
    strength: int = 0
    full_strength: int = 0
    pieces: bool = True
    """Whether its strength is a number of vehicles or squads, rather than a rating."""
    quality: int = 0
    """1 for elite, and -1 for substandard."""
    badge: str | None = None
    """A few letters to show before its label or, if empty, its silhouette."""
    dug_in: bool = False


@dataclass(frozen=True, slots=True)
class Counter:
    """A unit on the map, as one seat sees it. An enemy's has no `formation`."""

    id: str
    side: str | None
    formation: str | None
    at: Hex
    face: CounterFace
    facing: int | None = None
    spent: bool = False
    """Whether it has finished for the turn."""
    number: str = ""
    """Its formation's."""
    lamps: tuple[bool, ...] = ()
    """For the seat's own units: whether it can fire, is in communication, and can spot."""
    country: str | None = None
    alias: str = ""
    """What the seat calls it, if its name would give away too much."""
    readiness: Readiness = ""
    """It is shown as a bar on the top counter of its stack."""


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """A part of the map that the rules care about: a country's land or, with none, a restricted area."""

    name: str
    cells: Mask
    country: str | None = None


@dataclass(frozen=True, slots=True)
class Flag:
    """An objective, with the side that holds it."""

    id: str
    at: Hex
    value: int
    holder: str | None
    exit: bool = False


@dataclass(frozen=True, slots=True)
class Preview:
    """An order that a unit could be given at a hex, and what to expect of it."""

    order: Order
    text: str
    path: tuple[Hex, ...] = ()
    hostile: bool = False
    warning: str = ""
    """What the player is asked to confirm first."""
    beyond: tuple[Hex, ...] = ()
    """The rest of the way, which is too far for now."""
    casual: bool = True
    """Whether a plain click may give it. Otherwise it is only in the menu."""
    engages: bool = False
    """Whether the player first assembles the order in the combat panel."""


@dataclass(frozen=True, slots=True)
class Line:
    """A row of a report."""

    cells: tuple[str, ...]
    parts: tuple["Line", ...] = ()
    at: Hex | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """A table for the Reports panel."""

    title: str
    headings: tuple[str, ...]
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class MapChanges:
    """What a game has done to the map."""

    smoke: Sequence[Hex] = ()
    fires: Sequence[Hex] = ()
    """The hexes whose smoke comes from something burning."""
    works: Mapping[Hex, frozenset[str]] = field(default_factory=dict)
    """All the works of each hex where any may have changed."""
    bridges: Mapping[tuple[Hex, int], bool] = field(default_factory=dict)
    """Whether each changed hexside has a whole bridge or a blown one."""
    mud: bool = False
    snow: bool = False


class View(ABC):
    """All that a player, human or computer, may use. It holds good until the next order."""

    turn: int
    last_turn: int
    """The turn after which the game ends, or 0 if there is no limit."""
    scores: Mapping[str, int]
    plan: Plan | None = None
    """The last plan that the computer made for the seat, if it has made any."""

    @abstractmethod
    def counters(self) -> list[Counter]:
        """The units that the seat knows of."""

    def flags(self) -> list[Flag]:
        """The objectives, as the seat knows them."""
        return []

    def stakes(self) -> list[Flag]:
        """The objectives or markers whose holders the balance lab follows."""
        return self.flags()

    def sites(self) -> list[Site] | None:
        """The markers as they stand now, or None if they are just as they started."""
        return None

    def in_sight(self) -> Mask | None:
        """The cells that the seat can see, or None if it sees them all."""
        return None

    def scouted(self) -> Ints | None:
        """For each cell, how closely the seat has looked for hidden enemies there, from 0 for not at all.

        A match allows no undo of an order that raises any figure. None if looking can find nothing new.
        """
        seen = self.in_sight()
        return None if seen is None else seen.astype(np.int64)

    def situation(self) -> Facts:
        """Anything else that the seat should have before it."""
        return []

    def report(self, unit: str) -> Facts:
        """What the seat knows of one unit."""
        return []

    def reach(self, unit: str) -> list[Hex]:
        """Where one of the seat's units can go now."""
        return []

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        """What pointing a unit at a hex could mean, likeliest first. `unit` is empty if none is selected."""
        return []

    def aim(self, unit: str, at: Hex) -> str:
        """A line that says whether one of the seat's units can see a hex or fire at it."""
        return ""

    def field_of_view(self, unit: str) -> Ints | None:
        """The cells that one of the seat's units sees."""
        return None

    def route(self, unit: str) -> tuple[Hex, ...]:
        """The hexes to which one of the seat's units stands ordered."""
        return ()

    def formation_report(self, formation: str) -> Facts:
        """A few lines on one of the seat's formations, for beside the map."""
        return []

    def reports(self) -> list[Report]:
        """The tables for the Reports panel."""
        return []

    def map_changes(self) -> MapChanges:
        """How the seat knows the ground to differ from the scenario's map."""
        return MapChanges()

    def hex_report(self, at: Hex) -> Facts | None:
        """What the seat knows of a hex, or None if the staff's account of the terrain says all."""
        return None

    def standings(self) -> Mapping[str, Sequence[int]]:
        """Each side's points at the end of each turn so far, if players may know them."""
        return {}

    def shading(self, overlay: str, unit: str, country: str) -> Shading:
        """One of the ruleset's overlays, for the selected unit, if any, and the country in hand."""
        return Shading()

    def together(self, units: Sequence[str]) -> "View":
        """This view, with its reach and previews for a unit that moves in company with others of its stack."""
        return self

    def actions(self, unit: str) -> list[Preview]:
        """What one of the seat's units could do where it stands, beside the decision's listed options."""
        return []

    def toggles(self, unit: str) -> list[Toggle]:
        """The switches of one of the seat's units."""
        return []

    def desks(self) -> list[Desk]:
        """The panels at which the seat can draw up an order now."""
        return []

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        """Lists of a country's units for a player to step through, by title."""
        return {}

    def assets(self, country: str) -> list[Asset]:
        """What a country may still place on the map this turn."""
        return []

    def has_advisor(self) -> bool:
        """Whether these rules have a combat advisor, so that `advice` is worth asking for."""
        return False

    def advice(self, country: str) -> list[Advice]:
        """The best attack that a country could make on each enemy hex."""
        return []

    def engagement(self, at: Hex, country: str, chosen: frozenset[str]) -> Engagement | None:
        """An attack on a hex with some of its picks chosen, or None if the country cannot attack there."""
        return None
