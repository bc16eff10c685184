"""Who fought whom and what it cost, for the balance lab. It is no part of a game's state, and no rule may read it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol


class Fighter(Protocol):
    """Any ruleset's unit."""

    @property
    def id(self) -> str: ...

    @property
    def cell(self) -> int:
        """Where it stands, or a negative number while it is off the map."""


class Loss(NamedTuple):
    unit: str
    cell: int
    value: float
    foes: tuple[str, ...]
    """The units that share the credit."""


class Chronicle:
    """A record of fire and losses. A loss is put down to whoever its unit last fought."""

    def __init__(self) -> None:
        self.fire: list[tuple[str, int]] = []
        """A unit and its cell, for each attack that it made."""
        self.losses: list[Loss] = []
        self.foes: dict[str, tuple[str, ...]] = {}
        self.fought: set[str] = set()
        """Every unit that has attacked, or been attacked by another."""

    def engage(self, attackers: Iterable[Fighter], defenders: Iterable[Fighter]) -> None:
        """Note an attack. With no attackers, the harm comes from mines, aircraft or the like."""
        fire = [(attacker.id, attacker.cell) for attacker in attackers]
        firers = tuple([id for id, _ in fire])
        targets = tuple([defender.id for defender in defenders])
        self.fire += fire
        if firers:
            self.fought.update(firers + targets)
        self.foes.update(dict.fromkeys(firers, targets))
        self.foes.update(dict.fromkeys(targets, firers))

    def lose(self, victim: Fighter, value: float) -> None:
        """Note what a unit has just lost."""
        self.losses.append(Loss(victim.id, victim.cell, value, self.foes.get(victim.id, ())))
