"""The facts of each kind of event. Units, sides and the like are given by their ids."""

from typing import NotRequired

from typing_extensions import TypedDict

from engine.play.kernel.leaving import ExitFacts

Coordinates = list[int]
"""A hex's column and row."""


class TurnFacts(TypedDict):
    """A turn begins."""

    day: int
    pm: bool
    weather: list[str]
    """The sky and the temperature."""
    ground: NotRequired[str]
    """Its state, unless it is firm."""


class WeatherFacts(TypedDict):
    """A trigger changes the conditions."""

    weather: list[str]
    ground: str
    night: bool


class ShiftFacts(TypedDict):
    """A trigger changes a side's supply or morale, or a formation's."""

    side: str
    by: int
    """In supplies, points of national morale or, for a formation, points of readiness."""
    formation: NotRequired[str]


class MinesFacts(TypedDict):
    """A unit runs into a hidden minefield. Whoever laid it learns only where."""

    unit: str
    at: Coordinates
    items: int


class GoFacts(TypedDict):
    """The second side to play begins its orders."""

    side: str


class ScoreFacts(TypedDict):
    """A turn ends, with each side's score and the victory level."""

    scores: list[int]
    level: int


class UnitFacts(TypedDict):
    """A unit is destroyed or withdrawn, or its leader is lost with it."""

    unit: str


class MoveFacts(TypedDict):
    """A unit maneuvers, advances or retreats."""

    unit: str
    path: list[Coordinates]
    """The hex that it left, and those that it entered. The enemy learns only the part that he saw."""
    guise: NotRequired[str]
    """For the enemy: the country that the unit is seen to belong to, in place of its name."""


class TravelFacts(MoveFacts):
    """A unit travels."""

    mps: int
    irrevocable: bool


class CombatFacts(TypedDict):
    """A combat. Each pair of figures is the attackers' and the defenders', with None for what a seat does not learn."""

    at: Coordinates
    origin: Coordinates
    assault: bool
    """Whether any defender was static."""
    attackers: list[str | None]
    defenders: list[str | None]
    artillery: list[float | None]
    artillery_ratios: list[int | None]
    """The percentage of each party's equipment that the other's artillery tested."""
    lethality: list[float | None]
    ratios: list[int]
    """The same for the ground fire."""
    items: list[int | None]
    """The items of equipment lost."""
    kills: int
    """How many explosions to show."""
    holding: int
    """How many defenders are left that need not retreat."""
    guise: NotRequired[str]
    """For all but the attackers: the country of the first of them."""
    attack_leaders: NotRequired[dict[str, int]]
    defence_leaders: NotRequired[dict[str, int]]
    """The units whose leaders and aces help a party, if any do, each with the percentage that he adds."""


class TrappedFacts(TypedDict):
    """A unit has nowhere to retreat, and loses some items of equipment."""

    unit: str
    items: NotRequired[int]
    guise: NotRequired[str]
    """For the enemy, in place of `items`: the unit's country."""


class AirFacts(TypedDict):
    """One side's air phase. Only that side learns its losses and strikes."""

    side: str
    claimed: int
    support: int
    lost: NotRequired[int]
    strikes: NotRequired[list[int]]
    """How many were made on airbases, on supply lines and on troops."""


class StrikeFacts(TypedDict):
    """Air strikes hit a unit. The enemy learns only which."""

    unit: str
    at: Coordinates
    hits: int
    items: int


class LandingFacts(TypedDict):
    """A unit lands from the theater reserve."""

    unit: str
    at: Coordinates
    flight: NotRequired[Coordinates]
    """Where the aircraft of an airborne unit are shown to come from."""
    share: NotRequired[int]
    """For its own side: the percentage of its equipment that it lost."""


class AbortFacts(TypedDict):
    """A landing is called off, because marines were aimed `inland` or else because the hex is full."""

    unit: str
    at: Coordinates
    inland: bool


class RaidsFacts(TypedDict):
    """A side's raids on airfields and rear areas, and what they destroyed."""

    side: str
    raids: int
    aircraft: int
    supplies: int


class SentFacts(TypedDict):
    """A reserve unit is sent to a campaign."""

    unit: str
    campaign: str


class CampaignFacts(TypedDict):
    """A side opens a campaign, or wins it."""

    campaign: str
    side: str


class ConvoyFacts(TypedDict):
    """A convoy arrives, having lost a percentage of what it carried."""

    convoy: str
    side: str
    share: int


class ArriveFacts(TypedDict):
    """A reinforcement enters the map."""

    unit: str
    at: Coordinates
    raided: bool


class InvasionFacts(TypedDict):
    """A side invades a neutral country."""

    country: str
    side: str
    irrevocable: bool
    alone: NotRequired[bool]
    """It is there if the country does not yet ask for help."""


class CountryFacts(TypedDict):
    """A country asks for help, or makes a separate peace."""

    country: str


EVENT_FACTS: dict[str, type] = {
    "turn": TurnFacts,
    "go": GoFacts,
    "score": ScoreFacts,
    "destroyed": UnitFacts,
    "withdraw": UnitFacts,
    "exit": ExitFacts,
    "maneuver": MoveFacts,
    "advance": MoveFacts,
    "retreat": MoveFacts,
    "travel": TravelFacts,
    "combat": CombatFacts,
    "trapped": TrappedFacts,
    "air": AirFacts,
    "strike": StrikeFacts,
    "landing": LandingFacts,
    "abort": AbortFacts,
    "raids": RaidsFacts,
    "sent": SentFacts,
    "assault": CampaignFacts,
    "campaign": CampaignFacts,
    "convoy": ConvoyFacts,
    "arrive": ArriveFacts,
    "invasion": InvasionFacts,
    "appeal": CountryFacts,
    "peace": CountryFacts,
    "weather": WeatherFacts,
    "supply": ShiftFacts,
    "morale": ShiftFacts,
    "mines": MinesFacts,
    "leader_lost": UnitFacts,
}
