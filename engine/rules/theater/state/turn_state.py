"""Everything that changes in a game, but for its units, aircraft and hexes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.model.fields import Data
from engine.play.kernel.saving import Saveable, Saved
from engine.rules.theater.schema.settings import Sky, Temperature


class Weather(NamedTuple):
    sky: Sky
    temperature: Temperature


class Territory(NamedTuple):
    """A count of hexes."""

    rural: int
    urban: int


class Ghost(NamedTuple):
    """A false unit, and the id of the real one that it looks like."""

    cell: int
    resembles: str


class Minefield(NamedTuple):
    """A hidden minefield, and the side that laid it."""

    side: int
    cell: int


class Headline(NamedTuple):
    """An event that everybody has heard of."""

    turn: int
    kind: str
    facts: Data


@dataclass(slots=True)
class TurnState(Saveable):
    """Who is giving orders, the weather, and the running accounts. A list of two has an entry for each side."""

    SAVED = (
        "side", "seat", Saved("given", attribute="orders_given"), "competence", "weather", "forecasts", "stockpiles",
        "attacks", "teams", "missiles", "special", "support", "recce", "air_reports", "ghosts", "campaigns",
        "alignments", "at_peace", "morale", "setbacks", Saved("broken", attribute="sub_units_lost"), "homeland",
        Saved("lost", attribute="value_lost"), "news",
        *(
            Saved(key, unless_empty=True)
            for key in ("captures", "mines_found", "conditions", "frost", "snow", "morale_shifts", "unaided")
        ),
    )  # fmt: skip

    side: int = 0
    """The side that is giving orders."""
    seat: int = 0
    """The place, among its side's seats, of the one that is giving orders."""
    orders_given: list[str] = field(default_factory=list)
    """The kinds of order that the seat has given this turn, but for those to a single unit."""
    competence: str = ""
    weather: list[Weather] = field(default_factory=list)
    """The weather of this turn, and the true weather of those that are forecast."""
    forecasts: list[Weather] = field(default_factory=list)
    stockpiles: list[int] = field(default_factory=lambda: [0, 0])
    attacks: list[int] = field(default_factory=lambda: [0, 0])
    """The attacks made this turn, which have yet to be paid for in supplies."""
    teams: list[int] = field(default_factory=lambda: [0, 0])
    missiles: list[int] = field(default_factory=lambda: [0, 0])
    special: list[Data] = field(default_factory=lambda: [{}, {}])
    """The fields of this turn's order for special operations."""
    support: list[int] = field(default_factory=lambda: [0, 0])
    """This turn's points of close air support."""
    recce: list[list[int | float]] = field(default_factory=lambda: [[], []])
    """This turn's points of air recce, by region."""
    air_reports: list[Data] = field(default_factory=lambda: [{}, {}])
    """The facts of the last air phase, with the enemy units that were `hit`."""
    ghosts: list[list[Ghost]] = field(default_factory=lambda: [[], []])
    """The false units that each side sees."""
    campaigns: dict[str, str] = field(default_factory=dict)
    """How each campaign stands, as in `Campaign.state`."""
    alignments: dict[str, int] = field(default_factory=dict)
    """The side of each country."""
    at_peace: list[str] = field(default_factory=list)
    morale: dict[str, float] = field(default_factory=dict)
    setbacks: dict[str, int] = field(default_factory=dict)
    """The morale that each country has lost to campaigns and to its allies' peace."""
    sub_units_lost: dict[str, int] = field(default_factory=dict)
    """By country."""
    homeland: list[Territory] = field(default_factory=lambda: [Territory(0, 0), Territory(0, 0)])
    """The hexes that each side started with, or was brought by a neutral."""
    value_lost: list[int] = field(default_factory=lambda: [0, 0])
    """In twentieths of a point."""
    news: list[Headline] = field(default_factory=list)
    captures: dict[str, int] = field(default_factory=dict)
    """The side that holds each objective that has been entered."""
    mines_found: list[Minefield] = field(default_factory=list)
    """The hidden minefields that their enemy has run into."""
    conditions: Data = field(default_factory=dict)
    """The fields of the environment that triggers have set."""
    frost: int = 0
    """How hard the ground is frozen, where it follows the weather."""
    snow: bool = False
    """Whether snow lies on it or, in a thaw, has left mud."""
    morale_shifts: dict[str, int] = field(default_factory=dict)
    """What triggers have added to each country's morale."""
    unaided: list[str] = field(default_factory=list)
    """The countries that have been invaded, and have yet to ask for help."""

    def add_setback(self, country: str, morale: int) -> None:
        self.setbacks[country] = self.setbacks.get(country, 0) + morale
