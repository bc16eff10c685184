"""A plan, as data. Its places are cells. It is recorded as an order, so that it survives saving, undo and replay."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from engine.grid.hexes import Grid
from engine.play.orders import Order

Task = Literal[
    "march", "form_up", "assault", "support_by_fire", "support", "screen", "hold", "reserve", "counterattack",
    "withdraw", "exit", "hunt", "stay",
]  # fmt: skip
"""What some units are to do in this turn. Each ruleset carries these out in its own way."""

Job = Literal["attack", "pin", "guard", "screen", "front", "reserve", "support", "march", "exit", "hunt", "stay"]
"""Their part in the plan, which lasts as long as it does."""

AttackManner = Literal["direct", "left_flank", "right_flank", "two_prongs", "broad", "wait"]
DefenceManner = Literal["on_the_objectives", "forward", "in_depth", "mobile", "delay"]
Manner = AttackManner | DefenceManner


class Scheme(NamedTuple):
    """The idea of a plan: how it fights, and for which places."""

    manner: Manner
    targets: tuple[int, ...] = ()
    """What it attacks, the main effort first. A defence has none."""

    @property
    def id(self) -> str:
        """What a caller names it by, to have it played."""
        return " ".join([self.manner, *map(str, self.targets)])


@dataclass(frozen=True, slots=True)
class Assignment:
    """What is asked of some units of one formation."""

    formation: str
    units: tuple[str, ...]
    job: Job
    goal: int
    """The place to take, to hold, to shell or to leave by."""
    post: int
    """Where they form up, or else their position."""
    route: tuple[int, ...] = ()
    """The places that they have still to pass on the way."""
    main: bool = False
    """Whether they are part of the main effort."""
    orders: str = ""
    """The designer's orders that bind them, in short, so that a change is noticed. Empty if they have none."""
    task: Task = "stay"
    place: int = 0
    """Where they are to make for, or stay, in this turn."""
    threat: int = 0
    """Where the enemy is expected from."""
    sector: tuple[int, ...] = ()
    """Their posts on the front, if they hold part of one."""
    reason: str = ""


@dataclass(frozen=True)
class Plan:
    """One seat's plan, as it stands in one turn."""

    turn: int
    scheme: Scheme
    name: str
    reason: str
    assignments: tuple[Assignment, ...]
    front: tuple[int, ...] = ()
    """The line that is to be held, under rules that have one."""
    caution: float = 1
    """How much the side's goals make its losses matter. 1 is the usual."""
    made: int = 0
    """The turn in which it was chosen."""
    insisted: bool = False
    """Whether it was asked for by name, so that it is given up only once it has been carried out or stopped."""
    not_before: int = 0
    """The turn for which its attack waits."""
    launched: tuple[tuple[int, int], ...] = ()
    """Each place whose attack has gone in, with the turn in which it did."""
    held: tuple[int, ...] = ()
    """The key points that the side held when it was chosen."""
    once_held: tuple[int, ...] = ()
    """Those that it has held at any time, to which an attack is a counterattack."""
    strength: int = 0
    """What the seat's units were worth then."""
    stopped: tuple[str, ...] = ()
    """The ids of the schemes that have been tried and stopped."""

    @cached_property
    def _by_unit(self) -> dict[str, Assignment]:
        return {unit: assignment for assignment in self.assignments for unit in assignment.units}

    def of(self, unit: str) -> Assignment | None:
        """A unit's assignment. One that has appeared since the turn's plan was made has none."""
        return self._by_unit.get(unit)

    def fits(self, grid: Grid) -> bool:
        """Whether all its places are on a map."""
        cells = [*self.scheme.targets, *self.front, *self.held]
        for part in self.assignments:
            cells += part.goal, part.post, part.place, part.threat, *part.route, *part.sector
        return not cells or (min(cells) >= 0 and max(cells) < grid.size)


class AdoptPlan(Order):
    """Record a computer player's plan for this turn. It changes nothing on the map, and no other seat learns of it."""

    kind = "plan"
    plan: Plan
