"""The facts of each kind of event. Units, countries and the like are given by their ids."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from engine.play.kernel.leaving import ExitFacts
from engine.rules.skirmish.schema.settings import Band, Weather

Coordinates = list[int]
"""A hex's column and row."""
Result = Literal["unharmed", "damaged", "destroyed"]
"""What a duel did to a unit."""


class _Dispatch(TypedDict):
    addressed: NotRequired[str]
    """The seat that it is a message to. Other seats are not told this."""


class _UnitAction(TypedDict):
    unit: str
    unit_guise: NotRequired[list[str | bool]]
    """For an enemy who does not know the unit's type: its country, and whether it is a car."""


class DeclarationFacts(TypedDict):
    """The war begins, with the country that has each turn of a day."""

    order: list[str]


class TurnFacts(TypedDict):
    """A day begins, or a trigger changes its weather."""

    weather: Weather


class CountryFacts(TypedDict):
    """A country confirms its set-up, or begins its turn."""

    country: str


class IdleFacts(_Dispatch):
    """A country is passed over, since it has no unit in the field."""

    country: str


class PlaceFacts(_UnitAction):
    """A unit is set up, comes out of a depot or yard, or is displaced. Its path is where it was, and where it is."""

    path: list[Coordinates]


class MoveFacts(_UnitAction):
    """A unit drives along a path, for some moves."""

    path: list[Coordinates]
    moves: int
    irrevocable: NotRequired[bool]
    """It has searched ground in which the enemy might have hidden something."""


class UnitAtFacts(_UnitAction):
    """A unit arrives, or is sighted."""

    at: Coordinates


class WithdrawFacts(TypedDict):
    """A trigger takes a unit out of the game."""

    unit: str


class MinesFacts(_UnitAction):
    """A unit drives into a minefield."""

    at: Coordinates
    result: Result
    kills: int
    hit: int
    destroy: int
    rolls: list[int]


class ObjectiveFacts(TypedDict):
    """An objective changes hands."""

    objective: str
    side: str


class LeaderFacts(TypedDict):
    """A named leader or ace is lost with his unit."""

    unit: str
    name: str


class MoraleFacts(_Dispatch):
    """A trigger changes a country's morale."""

    country: str
    change: int


class SupplyFacts(_Dispatch):
    """A trigger changes the moves that a division gets each day."""

    division: str
    change: int


class OrdersFacts(_Dispatch):
    """A division gets its moves. Only its commander learns what they are made of."""

    country: str
    division: str
    moves: int
    base: NotRequired[int]
    roll: NotRequired[int]
    weather: NotRequired[int]
    morale: NotRequired[int]
    season: NotRequired[int]
    supply: NotRequired[int]
    die: NotRequired[int]
    """How many sides the die had."""


class AnnounceFacts(TypedDict):
    """A country ends its movement, and names the hexes from which it may fire. The enemy is not told of hidden ones."""

    country: str
    hexes: list[Coordinates]


class FireFacts(TypedDict):
    """One unit's shot in a duel. Only its own side learns the chances and the rolls."""

    unit: str
    target: str
    origin: Coordinates
    at: Coordinates
    range: int
    result: Result
    kills: int
    """How many explosions to show."""
    parts: NotRequired[dict[str, int]]
    """What the chance to hit is made of."""
    hit: NotRequired[int]
    destroy: NotRequired[int]
    rolls: NotRequired[list[int]]
    """The roll to hit and, if it did, the roll to destroy."""


class ReportFacts(_Dispatch):
    """A commander is told what a duel did to his unit."""

    unit: str
    result: Result


class ConsentFacts(_Dispatch):
    """An ally answers a request for the yard."""

    country: str
    unit: str
    agree: bool


class RepairFacts(TypedDict):
    """A unit goes to a depot or a yard."""

    unit: str
    marker: str
    at: Coordinates
    days: NotRequired[int]
    """For the umpire: how long the work will take."""


class FinishedFacts(_Dispatch):
    """A unit is ready to leave a depot or a yard. Its `work` was `repair` or `rebuild`."""

    unit: str
    marker: str
    work: str


class DestroyedFacts(TypedDict):
    """A unit is lost for good, because it was `damaged`, `destroyed`, `scrapped`, `captured` or `surrendered`."""

    unit: str
    cause: str


class CaptureFacts(_UnitAction):
    """A unit captures a country's headquarters."""

    country: str
    at: Coordinates
    kills: int


class Deed(TypedDict):
    """A duel or a capture, for the newspaper. Each list has the attacker first. Only a duel has types and results."""

    at: Coordinates
    countries: list[str]
    types: NotRequired[list[str]]
    results: NotRequired[list[Result]]


class NewsFacts(TypedDict):
    """An edition of the newspaper. Only the umpire learns what in it is false."""

    day: int
    wording: int
    """The seed from which its phrases are chosen."""
    losses: dict[str, int]
    """By side, the units put out of action that day."""
    moods: dict[str, Band]
    """Each country's morale."""
    deeds: list[Deed]
    strengths: dict[str, list[int]]
    """By country, the units that are active, in depots and yards, and lost."""
    fallen: list[str]
    """The countries whose headquarters have been captured."""
    forecast: Weather | None
    """None in the last edition."""
    victor: str
    true_losses: NotRequired[dict[str, int]]
    true_moods: NotRequired[dict[str, Band]]
    flattered: NotRequired[str | None]
    """The side, if any, whose propaganda the losses are."""


EVENT_FACTS: dict[str, type] = {
    "declaration": DeclarationFacts,
    "turn": TurnFacts,
    "ready": CountryFacts,
    "go": CountryFacts,
    "idle": IdleFacts,
    "place": PlaceFacts,
    "return": PlaceFacts,
    "move": MoveFacts,
    "displace": PlaceFacts,
    "arrive": UnitAtFacts,
    "sighted": UnitAtFacts,
    "exit": ExitFacts,
    "withdraw": WithdrawFacts,
    "mines": MinesFacts,
    "objective": ObjectiveFacts,
    "leader_lost": LeaderFacts,
    "morale": MoraleFacts,
    "supply": SupplyFacts,
    "weather": TurnFacts,
    "orders": OrdersFacts,
    "announce": AnnounceFacts,
    "fire": FireFacts,
    "return_fire": FireFacts,
    "report": ReportFacts,
    "consent": ConsentFacts,
    "repair": RepairFacts,
    "rebuild": RepairFacts,
    "finished": FinishedFacts,
    "destroyed": DestroyedFacts,
    "capture": CaptureFacts,
    "news": NewsFacts,
}
