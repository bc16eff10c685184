"""Units and strongpoints in play. OPs are counted in halves."""

from dataclasses import dataclass, field
from typing import Literal

from engine.model.words import half_up
from engine.play.kernel.saving import Saveable
from engine.rules.operational.schema.definitions import Definition, Establishment, Mode
from engine.rules.operational.schema.record_fields import Fortification

DEMOLITION = 4


@dataclass(slots=True, eq=False)
class Regiment(Saveable):
    """Any unit, whatever its size. The fields up to `kind` come from the scenario."""

    SAVED = (
        "state", "cell", "due", "steps", "mode", "bullets", "supplied", "action", "entrenched", "reserve", "received",
        "spent", "share", "lift", "extended", "moved", "skipped", "attacked", "timed", "countdowns", "fresh_losses",
        "factor", "shock_change", "proven", "crates", "level", "evolved",
    )  # fmt: skip

    id: str
    side: int
    country: str
    formation: str
    division: str
    """The formation whose integrity it shares, if any."""
    raised: Establishment
    kind: Definition
    state: Literal["waiting", "active", "lost", "withdrawn"] = "waiting"
    cell: int = -1
    due: int = 0
    """While it waits, the turn on which it arrives, or 0 until it is released."""
    steps: int = 1
    mode: Mode = "land"
    bullets: int = 1
    supplied: bool = True
    action: bool = True
    entrenched: bool = False
    reserve: int = 0
    received: int = 0
    spent: int = 0
    share: int = 100
    """The percentage of its movement that it may use this turn."""
    lift: int = 0
    """What is left of its transport's OPs."""
    extended: bool = False
    moved: bool = False
    skipped: bool = False
    attacked: bool = False
    timed: int = 0
    countdowns: list[int] = field(default_factory=list)
    fresh_losses: int = 0
    factor: int = 100
    shock_change: int = 0
    proven: bool = True
    """Whether the two figures that it drew as an unknown unit are known. They never count until they are."""
    crates: int = 0
    level: int = 0
    """A truck's burst this turn, from 0 for none to 3."""
    evolved: bool = False

    @property
    def full_steps(self) -> int:
        return len(self.kind.defence)

    @property
    def afloat(self) -> bool:
        return self.mode == "amphibious" or self.kind.role == "ship"

    @property
    def fights(self) -> bool:
        """Whether it is a combat unit, and ashore."""
        return self.kind.role == "combat" and self.mode != "amphibious"

    @property
    def isolated(self) -> bool:
        return not self.bullets and not self.supplied

    @property
    def going(self) -> str:
        return self.kind.movement if self.mode == "land" else self.mode

    @property
    def demolition(self) -> int | None:
        return self.kind.demolition or (DEMOLITION if self.kind.role == "combat" else None)

    @property
    def shock(self) -> int:
        return min(max(self.kind.shock + self.shock_change * self.proven, 0), 4)

    def drawn(self, strength: int) -> int:
        return (
            max(half_up(strength * self.factor / 100), 1)
            if self.proven and self.factor != 100 and strength
            else strength
        )

    @property
    def attack(self) -> int:
        """Before any bonus."""
        return self.drawn(self.kind.attack[self.steps - 1]) if self.fights else 0

    @property
    def defence(self) -> int:
        return self.drawn(self.kind.defence[self.steps - 1])

    def allowance(self, extended: bool) -> int:
        kind = self.kind
        capacity = max(kind.extended, kind.capacity) if extended else kind.capacity
        return (2 * kind.basic + min(2 * capacity, self.received + self.reserve)) * self.share // 100

    @property
    def ops(self) -> int:
        """What it can still spend this turn."""
        return (
            self.lift if self.mode != "land" or self.kind.role == "ship" else self.allowance(self.extended) - self.spent
        )

    @property
    def banked(self) -> int:
        """Its reserve, if the turn ended now."""
        regular = max(self.spent - 2 * self.kind.basic, 0)
        return min(self.reserve + self.received - regular, 2 * self.kind.most_reserve)

    def act(self) -> None:
        self.action, self.bullets = False, max(self.bullets - 1, 0)


@dataclass(slots=True, eq=False)
class Fort:
    side: int
    kind: Fortification
    steps: int
    marker: str = ""
    countdowns: list[int] = field(default_factory=list)

    @property
    def strength(self) -> int:
        return self.steps * self.kind.strength
