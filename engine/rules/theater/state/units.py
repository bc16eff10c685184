"""Units, their sub-units and air wings, in play."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.model.records import Leader
from engine.play.kernel.saving import Each, Part, Saveable, Saved
from engine.rules.theater.schema.equipment import Aircraft, Equipment, Establishment, SubUnit
from engine.rules.theater.schema.orders import MISSIONS
from engine.rules.theater.schema.settings import Deployment

SIDES = 0, 1
NEUTRAL = -1
FULL_READINESS = 100
RATINGS_PER_POINT = 10
"""A unit's strength is a tenth of the sum of its items' ratings."""
TWENTIETHS_PER_POINT = 20
"""Values are kept in whole twentieths, so that games repeat exactly."""

Status = Literal["waiting", "reserve", "active", "sent", "lost", "withdrawn", "exited"]
"""Yet to arrive, in the theater reserve, on the map, in a campaign beyond it, destroyed, out of the war, or gone off
the map for a goal."""


def enemy_of(side: int) -> int:
    """The other side. For `NEUTRAL` it is a number that no side has."""
    return 1 - side


def _tired(readiness: int, points: int) -> int:
    return min(max(readiness - points, 0), FULL_READINESS)


class Ratings(NamedTuple):
    """The sums of the ratings of some items of equipment."""

    lethality: int
    artillery: int
    light_survivability: int
    heavy_survivability: int


class PaperStrength(NamedTuple):
    """A unit's figures with all its equipment, and at full readiness."""

    lethality: float
    light_survivability: float
    heavy_survivability: float


class SubUnitState(Saveable):
    """A sub-unit in play. `type_ids`, `types` and `counts` have an entry for each type of equipment that it holds."""

    __slots__ = (
        "_light_limit", "counts", "deployment", "full_count", "name", "ratings", "readiness", "type_ids", "types",
    )  # fmt: skip
    SAVED = (Saved("counts", list[int]), Saved("readiness", int), Saved("deployment", Deployment))

    def __init__(self, design: SubUnit, equipment: Mapping[str, Equipment], light_limit: int) -> None:
        """Equipment is light if its survivability is at most `light_limit`."""
        holdings = [holding for holding in design.equipment if holding.type in equipment]
        self.name = design.name
        self.readiness = design.readiness
        self.deployment: Deployment = design.deployment
        self.type_ids = [holding.type for holding in holdings]
        self.types = [equipment[holding.type] for holding in holdings]
        self.full_count = sum(holding.count for holding in holdings)
        self._light_limit = light_limit
        self.set_counts([holding.count for holding in holdings])

    def after_restore(self) -> None:
        self.set_counts(self.counts)

    def set_counts(self, counts: list[int]) -> None:
        """Change how many items it has of each type, and add up their ratings."""
        lethality = 0
        artillery = 0
        light = 0
        heavy = 0
        for equipment, count in zip(self.types, counts, strict=True):
            lethality += count * equipment.lethality
            artillery += count * equipment.artillery
            if equipment.survivability <= self._light_limit:
                light += count * equipment.survivability
            else:
                heavy += count * equipment.survivability
        self.counts = counts
        self.ratings = Ratings(lethality, artillery, light, heavy)

    @property
    def value(self) -> int:
        """What its equipment is worth, in twentieths of a point."""
        return sum(self.ratings)

    def tire(self, points: int) -> None:
        """Lower its readiness or, by a negative number, raise it."""
        self.readiness = _tired(self.readiness, points)


@dataclass(slots=True, eq=False)
class Division(Saveable):
    """Any unit, whatever its size. The fields up to `starts_hidden` come from the scenario."""

    SAVED = (
        "side", Saved("state", attribute="status"), "cell", "due", "campaign", "mps", "plot", "settled", "supplied",
        Saved("parts", Each(Part(as_row=True)), "sub_units"), Saved("revealed", unless_empty=True),
    )  # fmt: skip

    id: str
    country: str
    formation: str
    corps: str
    kind: Establishment
    sub_units: list[SubUnitState]
    leader: Leader | None = None
    starts_hidden: bool = False
    living: list[SubUnitState] = field(init=False)
    """The sub-units that have any equipment left."""
    paper_strength: PaperStrength = field(init=False)
    full_value: int = field(init=False)
    """What its equipment was worth at the start, in twentieths of a point."""
    side: int = NEUTRAL
    status: Status = "waiting"
    cell: int = -1
    due: int = 0
    """While it waits, the turn on which it arrives, or 0 until it is released."""
    campaign: str = ""
    """The one that it has been sent to, if any."""
    mps: int = 0
    """The MPs that it has, before any plot is paid for."""
    plot: tuple[int, ...] = ()
    """The cells that it will maneuver into."""
    settled: bool = False
    """Whether it began the turn ready enough to be static, and has not moved."""
    supplied: bool = True
    revealed: bool = False
    """Whether it started hidden, and is so no more."""

    def __post_init__(self) -> None:
        self.update_living()
        self.full_value = self.exact_value
        ratings = [sub_unit.ratings for sub_unit in self.sub_units]
        self.paper_strength = PaperStrength(
            sum(sums.lethality for sums in ratings) / RATINGS_PER_POINT,
            sum(sums.light_survivability for sums in ratings) / RATINGS_PER_POINT,
            sum(sums.heavy_survivability for sums in ratings) / RATINGS_PER_POINT,
        )

    def update_living(self) -> None:
        # A new list, since a sub-unit may be lost while a rule is going through the old one.
        self.living = [sub_unit for sub_unit in self.sub_units if any(sub_unit.counts)]

    def after_restore(self) -> None:
        self.update_living()

    @property
    def hidden(self) -> bool:
        """Whether no recce can find it."""
        return self.starts_hidden and not self.revealed

    def reveal(self) -> None:
        """End any hiding. From now on it is spotted as any other unit is."""
        self.revealed = self.starts_hidden

    @property
    def static(self) -> bool:
        """Whether it fights with the bonuses for standing still."""
        return self.settled and not self.plot

    @property
    def readiness(self) -> float:
        """The average of its living sub-units, or 0 if it has none."""
        return sum([sub_unit.readiness for sub_unit in self.living]) / (len(self.living) or 1)

    @property
    def deployments(self) -> tuple[Deployment, ...]:
        return tuple(sub_unit.deployment for sub_unit in self.sub_units)

    @property
    def exact_value(self) -> int:
        """What its equipment is worth, in twentieths of a point."""
        return sum(sub_unit.value for sub_unit in self.sub_units)

    @property
    def value(self) -> int:
        """What its equipment is worth, to the nearest point."""
        return (self.exact_value + TWENTIETHS_PER_POINT // 2) // TWENTIETHS_PER_POINT

    def tire(self, points: int) -> None:
        """Lower the readiness of every sub-unit."""
        for sub_unit in self.living:
            sub_unit.tire(points)


@dataclass(slots=True, eq=False)
class Wing(Saveable):
    """All the aircraft of a type."""

    SAVED = ("count", "readiness", "allotted")

    id: str
    side: int
    kind: Aircraft
    count: int
    readiness: int
    allotted: list[int] = field(default_factory=lambda: [0] * len(MISSIONS))
    """How many fly each of the `MISSIONS`."""

    def lose(self, aircraft: int) -> int:
        """Destroy some aircraft, and return how many there were to destroy. Each mission shrinks in proportion."""
        lost = min(aircraft, self.count)
        left = self.count - lost
        self.allotted = [number * left // (self.count or 1) for number in self.allotted]
        self.count = left
        return lost

    def tire(self, points: int) -> None:
        """Lower its readiness or, by a negative number, raise it."""
        self.readiness = _tired(self.readiness, points)
