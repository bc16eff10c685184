"""The facts of each kind of event. Units, sides, countries and objectives appear as their ids."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from engine.play.kernel.leaving import ExitFacts
from engine.rules.operational.schema.orders import AssetKind, BridgeWork
from engine.rules.operational.schema.schedules import Darkness, Weather

Coordinates = list[int]
"""A hex's column and row."""


class TurnFacts(TypedDict):
    """A turn begins in this weather, or a trigger brings it."""

    weather: Weather
    mud: bool
    frost: NotRequired[bool]
    snow: NotRequired[bool]
    """Whether snow lies on the ground."""
    darkness: NotRequired[Darkness]


class SideTurnFacts(TypedDict):
    """A side's half of the turn begins."""

    side: str


class SupplyFacts(TypedDict):
    """How many of a side's units begin its turn out of supply, and how many of those are isolated."""

    side: str
    unsupplied: int
    isolated: int


class SourceFacts(TypedDict):
    """A supply source starts or stops working, or reaches its next stage. Only its side is told."""

    source: str
    at: Coordinates
    change: Literal["opened", "shut", "grown"]


class ShiftFacts(TypedDict):
    """A trigger changes the supply level or the morale of a formation or, with none, of a whole side."""

    side: str
    formation: NotRequired[str]
    what: Literal["supply", "morale"]
    by: int


class UnitFacts(TypedDict):
    """A unit does, or undergoes, what the event's kind says."""

    unit: str


class ArrivalFacts(UnitFacts):
    """A reinforcement comes onto the map."""

    at: Coordinates


class EvolutionFacts(UnitFacts):
    """A unit turns into another type."""

    into: str


class PathFacts(UnitFacts):
    """A unit goes along a path. The enemy is told only the hexes in which it shows."""

    path: list[Coordinates]
    guise: NotRequired[str]
    """The unit's country, for an enemy who sees no more of it than that."""


class MoveFacts(PathFacts):
    """A unit moves by its own orders. The enemy is told none of these further facts."""

    ops: NotRequired[float]
    irrevocable: NotRequired[bool]
    halted: NotRequired[bool]
    """A hidden enemy, or his mines, have stopped it short."""


class LandingFacts(UnitFacts):
    """A unit comes ashore, and loses `kills` steps to the defenders."""

    at: Coordinates
    rolls: list[int]
    hits_on: int
    kills: int
    irrevocable: bool


class ShellingFacts(TypedDict):
    """Guns interdict a hex. The enemy learns whose, and from where, only if he sees them fully."""

    unit: NotRequired[str]
    origin: NotRequired[Coordinates]
    at: Coordinates


class BombardmentFacts(ShellingFacts):
    """Guns fire on a strongpoint."""

    rolls: list[int]
    hits_on: int
    kills: int


class CarpetFacts(TypedDict):
    """Bombers strike a hex before an attack, with a roll for each unit and then for any strongpoint."""

    at: Coordinates
    flight: Coordinates
    """Where the bombers are shown to come from."""
    rolls: list[int]
    hits_on: int
    kills: int


class CombatFacts(TypedDict):
    """An attack, with all its arithmetic."""

    at: Coordinates
    origin: Coordinates
    attackers: list[str]
    attack: float
    defence: float
    raw: int
    """The column before any shift."""
    shifts: list[list[str | int]]
    """Each as its name and its columns."""
    column: int
    table: str
    modifier: int
    overrun: bool
    isolated: bool
    rolls: list[int]
    results: list[str]
    hurt: dict[str, int]
    """The steps that each unit has lost."""
    kills: int
    """The defender's losses."""
    losses: int
    """The attacker's losses."""
    retreat: bool
    leaders: NotRequired[list[list[str | float]]]
    """Each as his name, `attack` or `defence`, and how much of that strength is his doing."""


class RetreatLossFacts(UnitFacts):
    """A unit that is trapped, or retreats with no friend near, rolls against a percentage chance of losing a step."""

    trapped: bool
    chance: int
    roll: int
    lost: bool


class DestroyedFacts(UnitFacts):
    """A unit loses its last step, and the enemy scores its points."""

    points: int


class LeaderFacts(UnitFacts):
    """A named leader or ace is lost with his unit."""

    leader: str


class RazedFacts(TypedDict):
    """A strongpoint loses its last step, and the enemy scores its points."""

    at: Coordinates
    points: int


class ClearedFacts(TypedDict):
    """The last mines in a hex are cleared."""

    at: Coordinates


class MinesFoundFacts(TypedDict):
    """The enemy runs into one of a side's hidden minefields."""

    side: str
    at: Coordinates


class BridgeFacts(TypedDict):
    """A unit works on the bridge between two hexes. The enemy learns only of success, and never which unit it was."""

    at: Coordinates
    to: Coordinates
    work: BridgeWork
    done: bool
    unit: NotRequired[str]
    rolls: NotRequired[list[int]]
    hits_on: NotRequired[int | None]
    irrevocable: NotRequired[bool]


class AssetFacts(TypedDict):
    """An asset is placed, or taken back."""

    country: str
    asset: AssetKind
    at: Coordinates


class ObjectiveFacts(TypedDict):
    """An objective changes hands, with any points for its capture."""

    objective: str
    side: str
    points: int
    at: Coordinates


class AlertFacts(TypedDict):
    """A country gets alert points, and the replacement steps and released units that they bring."""

    country: str
    points: int
    steps: int
    units: int


EVENT_FACTS: dict[str, type] = {
    "turn": TurnFacts,
    "weather": TurnFacts,
    "source": SourceFacts,
    "shift": ShiftFacts,
    "leader_lost": LeaderFacts,
    "mines_found": MinesFoundFacts,
    "go": SideTurnFacts,
    "supply": SupplyFacts,
    "arrive": ArrivalFacts,
    "evolve": EvolutionFacts,
    "recover": UnitFacts,
    "withdraw": UnitFacts,
    "exit": ExitFacts,
    "move": MoveFacts,
    "entrench": UnitFacts,
    "extend": UnitFacts,
    "replace": UnitFacts,
    "detach": UnitFacts,
    "truck": UnitFacts,
    "rail": UnitFacts,
    "sail": MoveFacts,
    "land": LandingFacts,
    "interdict": ShellingFacts,
    "bombard": BombardmentFacts,
    "carpet": CarpetFacts,
    "combat": CombatFacts,
    "retreat": PathFacts,
    "harried": RetreatLossFacts,
    "destroyed": DestroyedFacts,
    "razed": RazedFacts,
    "cleared": ClearedFacts,
    "bridge": BridgeFacts,
    "place": AssetFacts,
    "lift": AssetFacts,
    "objective": ObjectiveFacts,
    "alert": AlertFacts,
}
