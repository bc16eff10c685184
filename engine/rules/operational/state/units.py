"""Units and strongpoints in play. OPs are counted in halves, since a step costs half of each of its two hexes."""

from dataclasses import dataclass, field
from typing import Literal

from engine.model.records import Leader
from engine.model.words import half_up
from engine.play.kernel.saving import Saveable, Saved
from engine.rules.operational.schema.definitions import Definition, Evolution, Mode, UnitSetup
from engine.rules.operational.schema.record_fields import Fortification

_USUAL_DEMOLITION = 4
_MOST_SHOCK = 4

Status = Literal["waiting", "active", "lost", "withdrawn", "exited"]


@dataclass(slots=True, eq=False)
class Regiment(Saveable):
    """Any unit, whatever its size. The fields up to `kind` come from the scenario."""

    SAVED = (
        Saved("state", attribute="status"),
        "cell",
        Saved("due", attribute="arrival_turn"),
        "steps",
        "mode",
        "bullets",
        "supplied",
        Saved("action", attribute="has_action"),
        "entrenched",
        "reserve",
        "received",
        "spent",
        Saved("share", attribute="movement_percent"),
        Saved("lift", attribute="transport_ops"),
        "extended",
        "moved",
        "skipped",
        Saved("attacked", attribute="was_attacked"),
        Saved("timed", attribute="timed_replacements"),
        "countdowns",
        "fresh_losses",
        Saved("factor", attribute="_strength_percent"),
        Saved("shock_change", attribute="_shock_change"),
        Saved("proven", attribute="revealed"),
        "crates",
        Saved("level", attribute="burst_level"),
        "evolved",
        *(Saved(key, unless_empty=True) for key in ("later_evolutions", "discovered", "morale", "supply_change")),
    )

    id: str
    side: int
    country: str
    formation: str
    division: str
    """The formation whose integrity it shares, if any."""
    setup: UnitSetup
    """The unit as the scenario has it."""
    leader: Leader | None
    starts_hidden: bool
    kind: Definition
    """Its type now, which is its `setup` until it evolves."""
    status: Status = "waiting"
    cell: int = -1
    arrival_turn: int = 0
    """While it waits, the turn on which it arrives, or 0 until it is released."""
    steps: int = 1
    mode: Mode = "land"
    bullets: int = 1
    supplied: bool = True
    has_action: bool = True
    entrenched: bool = False
    reserve: int = 0
    """The OPs that it has saved from earlier turns."""
    received: int = 0
    """The OPs that supply has brought it this turn."""
    spent: int = 0
    movement_percent: int = 100
    """How much of its movement it may use this turn."""
    transport_ops: int = 0
    """What is left of the OPs of whatever carries it."""
    extended: bool = False
    moved: bool = False
    skipped: bool = False
    was_attacked: bool = False
    timed_replacements: int = 0
    """How many more of its lost steps will come back by themselves."""
    countdowns: list[int] = field(default_factory=list)
    """For each step that is on its way back, the turns left."""
    fresh_losses: int = 0
    """The steps that it has lost since its side's last turn ended."""
    # What an unknown unit has drawn is private, since even its owner may not know it.
    _strength_percent: int = 100
    _shock_change: int = 0
    revealed: bool = True
    """Whether the figures that it drew as an unknown unit are known. They never count until they are."""
    crates: int = 0
    burst_level: int = 0
    """A truck's burst this turn, from 0 for none to 3."""
    evolved: bool = False
    later_evolutions: int = 0
    """How many times it has changed its type since the first."""
    discovered: bool = False
    """Whether a unit that started hidden has since moved, fired or been met."""
    morale: int = 0
    """The percentage by which triggers have changed its strengths."""
    supply_change: int = 0
    """What triggers have added to its supply level, beyond that of its country."""

    @property
    def concealed(self) -> bool:
        """Whether it started hidden and still is, so that the enemy cannot see it at any distance."""
        return self.starts_hidden and not self.discovered

    @property
    def evolutions_made(self) -> int:
        return 1 + self.later_evolutions if self.evolved else 0

    @property
    def next_evolution(self) -> Evolution | None:
        """The change of type that it is waiting for, if any."""
        evolutions = self.setup.evolutions
        return evolutions[self.evolutions_made] if self.evolutions_made < len(evolutions) else None

    @property
    def full_steps(self) -> int:
        return len(self.kind.defence)

    @property
    def regular_losses(self) -> int:
        """The steps that it lacks, and that will not come back by themselves."""
        return self.full_steps - self.steps - len(self.countdowns)

    def _value_at(self, steps: int) -> float:
        # A unit of no points must still count for a goal that names it.
        return max(self.setup.points, 1) * steps / len(self.setup.defence)

    @property
    def starting_value(self) -> float:
        """The points that it began with, as goals count them."""
        return self._value_at(self.setup.starting_steps)

    @property
    def value(self) -> float:
        """What is left of its `starting_value`. Neither a change of type nor replacements take it above that."""
        if not self.steps:
            return 0
        steps_lost = self.full_steps - self.steps
        steps = max(len(self.setup.defence) - steps_lost, 1)
        return self._value_at(min(steps, self.setup.starting_steps))

    @property
    def is_ship(self) -> bool:
        return self.kind.role == "ship"

    @property
    def afloat(self) -> bool:
        return self.mode == "amphibious" or self.kind.role == "ship"

    @property
    def is_carried(self) -> bool:
        """Whether it moves with the OPs of a vessel, trucks or a train, rather than its own."""
        return self.mode != "land" or self.kind.role == "ship"

    @property
    def fights(self) -> bool:
        """Whether it is a combat unit, and ashore."""
        return self.kind.role == "combat" and self.mode != "amphibious"

    @property
    def isolated(self) -> bool:
        return not self.bullets and not self.supplied

    @property
    def can_attack(self) -> bool:
        return self.has_action and self.fights and not self.isolated

    @property
    def movement_type(self) -> str:
        """How it moves now: in its own way, or by its transport."""
        return self.kind.movement if self.mode == "land" else self.mode

    @property
    def demolition(self) -> int | None:
        """The roll that it needs to blow a bridge, or None if it cannot try."""
        if self.kind.demolition:
            return self.kind.demolition
        return _USUAL_DEMOLITION if self.kind.role == "combat" else None

    @property
    def shock(self) -> int:
        if not self.revealed:
            return self.kind.shock
        return min(max(self.kind.shock + self._shock_change, 0), _MOST_SHOCK)

    def make_unknown(self, strength_percent: int, shock_change: int) -> None:
        """Give it the figures that it has drawn, to count once it is revealed."""
        self._strength_percent = strength_percent
        self._shock_change = shock_change
        self.revealed = False

    def actual_strength(self, printed: int) -> int:
        """One of its type's strengths, as changed by its morale and by what it drew as an unknown unit."""
        percent = self._strength_percent if self.revealed else 100
        if self.morale:
            percent = percent * (100 + self.morale) // 100
        if percent == 100 or not printed:
            return printed
        return max(half_up(printed * percent / 100), 1)

    @property
    def attack(self) -> int:
        """Its attack strength before any bonus."""
        return self.actual_strength(self.kind.attack[self.steps - 1]) if self.fights else 0

    @property
    def defence(self) -> int:
        """Its defence strength before any bonus."""
        return self.actual_strength(self.kind.defence[self.steps - 1])

    def allowance(self, extended: bool) -> int:
        """All the OPs that it has for a normal or an extended move this turn."""
        kind = self.kind
        capacity = max(kind.extended, kind.capacity) if extended else kind.capacity
        regular = min(2 * capacity, self.received + self.reserve)
        return (2 * kind.basic + regular) * self.movement_percent // 100

    @property
    def ops(self) -> int:
        """What it can still spend this turn."""
        if self.is_carried:
            return self.transport_ops
        return self.allowance(self.extended) - self.spent

    @property
    def closing_reserve(self) -> int:
        """Its reserve, if the turn ended now. Basic OPs are spent first, and are never saved."""
        regular_spent = max(self.spent - 2 * self.kind.basic, 0)
        return min(self.reserve + self.received - regular_spent, 2 * self.kind.most_reserve)

    def use_bullet(self) -> None:
        self.bullets = max(self.bullets - 1, 0)

    def use_action(self) -> None:
        """Spend its one action of the turn, which costs a bullet."""
        self.has_action = False
        self.use_bullet()


@dataclass(slots=True, eq=False)
class Fort:
    """A strongpoint on the map."""

    side: int
    kind: Fortification
    steps: int
    marker: str = ""
    """The id of its marker, unless it was painted or built."""
    countdowns: list[int] = field(default_factory=list)
    """For each step that is on its way back, the turns left."""

    @property
    def strength(self) -> int:
        return self.steps * self.kind.strength
