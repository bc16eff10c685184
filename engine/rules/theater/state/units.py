"""Units, their sub-units and air wings, in play."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine.play.kernel import saving
from engine.play.kernel.saving import Each, Saveable, Saved
from engine.rules.theater.schema.equipment import Aircraft, Equipment, Establishment, SubUnit
from engine.rules.theater.schema.orders import MISSIONS
from engine.rules.theater.schema.settings import Deployment

NEUTRAL = -1
TWENTIETHS_PER_POINT = 20
"""Values are kept in whole twentieths, so that games repeat exactly."""


class Part(Saveable):
    """A sub-unit. `sums` are of its lethality, artillery, light survivability and other survivability."""

    __slots__ = ("_light", "counts", "deployment", "full", "kinds", "name", "readiness", "sums", "types")
    SAVED = (Saved("counts", list[int]), Saved("readiness", int), Saved("deployment", Deployment))

    def __init__(self, raised: SubUnit, equipment: Mapping[str, Equipment], light: int) -> None:
        held = [holding for holding in raised.equipment if holding.type in equipment]
        self.name = raised.name
        self.readiness = raised.readiness
        self._light = light
        self.deployment: Deployment = raised.deployment
        self.types = [holding.type for holding in held]
        self.kinds = [equipment[holding.type] for holding in held]
        self.full = sum(holding.count for holding in held)
        self.recount([holding.count for holding in held])

    def after_restore(self) -> None:
        self.recount(self.counts)

    def recount(self, counts: list[int]) -> None:
        self.counts = counts
        lethality = 0
        artillery = 0
        survivability = [0, 0]
        for kind, count in zip(self.kinds, counts, strict=True):
            lethality += count * kind.lethality
            artillery += count * kind.artillery
            survivability[kind.survivability > self._light] += count * kind.survivability
        self.sums = lethality, artillery, *survivability

    @property
    def value(self) -> int:
        """In twentieths of a point."""
        return sum(self.sums)

    def tire(self, points: int) -> None:
        self.readiness = min(max(self.readiness - points, 0), 100)


@dataclass(slots=True, eq=False)
class Division(Saveable):
    """Any unit, whatever its size. The fields up to `parts` come from the scenario."""

    SAVED = (
        "side", "state", "cell", "due", "campaign", "mps", "plot", "settled", "supplied",
        Saved("parts", Each(saving.Part(as_row=True))),
    )  # fmt: skip

    id: str
    country: str
    formation: str
    corps: str
    kind: Establishment
    parts: list[Part]
    living: list[Part] = field(default_factory=list)
    side: int = NEUTRAL
    state: Literal["waiting", "reserve", "active", "sent", "lost", "withdrawn"] = "waiting"
    cell: int = -1
    due: int = 0
    """While it waits, the turn on which it arrives, or 0 until it is released."""
    campaign: str = ""
    mps: int = 0
    """Before any plot is paid for."""
    plot: tuple[int, ...] = ()
    settled: bool = False
    """Whether it began the turn ready enough to be static, and has not stirred."""
    supplied: bool = True

    def muster(self) -> None:
        self.living = [part for part in self.parts if any(part.counts)]

    def after_restore(self) -> None:
        self.muster()

    @property
    def static(self) -> bool:
        return self.settled and not self.plot

    @property
    def readiness(self) -> float:
        return sum([part.readiness for part in self.living]) / (len(self.living) or 1)

    @property
    def value(self) -> int:
        return (sum(part.value for part in self.parts) + 10) // 20

    def tire(self, points: int) -> None:
        for part in self.living:
            part.tire(points)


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

    def lose(self, aircraft: int) -> int:
        """Each mission shrinks in proportion. It gives the number that there were to lose."""
        lost = min(aircraft, self.count)
        self.allotted = [number * (self.count - lost) // (self.count or 1) for number in self.allotted]
        self.count -= lost
        return lost

    def tire(self, points: int) -> None:
        self.readiness = min(max(self.readiness - points, 0), 100)
