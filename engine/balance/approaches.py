"""The ways in which a side can be played, and one game between two of them."""

from typing import Literal, NamedTuple

from engine.play.commander.plan import Scheme
from engine.play.ruleset import Level

Probe = Literal["idle", "sit", "rush", "hide", "exit", "grab"]
"""A cheap trick, which a trivial player tries."""


class Approach(NamedTuple):
    """How one side is played."""

    follows_orders: bool = True
    """Whether the designer's orders bind its commander."""
    scheme: Scheme | None = None
    """The scheme with which he must open. With none he chooses."""
    probe: Probe | None = None
    """The trick that is played in his place."""
    level: Level | None = None
    """None is the matchup's own."""


AS_WRITTEN = Approach()

Pairing = tuple[Approach, Approach]
"""The first side's approach, and the second's."""


def pairing(side: int, own: Approach, enemy: Approach) -> Pairing:
    """Two approaches in the order of the sides, given which side's is `own`."""
    return (enemy, own) if side else (own, enemy)


class Fixture(NamedTuple):
    """One game that is to be played."""

    seed: int
    approaches: Pairing = AS_WRITTEN, AS_WRITTEN
    is_detailed: bool = True
    """Whether its moves and its fighting are noted, as well as its result."""
