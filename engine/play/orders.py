"""Orders, and the decisions that ask for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from engine.grid.hexes import Hex
from engine.model.fields import Data, Declared

END_TURN = "end_turn"
"""The kind of the order, under any rules that have one, with which a seat hands the game on."""


class Order(Declared):
    """Something that a seat tells its forces to do.

    A ruleset declares a subclass for each kind. Its fields are the form that a player fills in.
    """

    kind: ClassVar[str]
    reason: str = ""
    """Why a computer player gave it."""

    @property
    def name(self) -> str:
        return self.kind.replace("_", " ")


class IllegalOrder(Exception):
    """An order that was refused, and so changed nothing. The message is the reason."""


@dataclass(frozen=True, slots=True)
class Option:
    """One way to answer a decision."""

    label: str
    form: type[Order]
    given: Data = field(default_factory=dict)
    """Fields that are already filled in. With none left, the option is a plain choice."""
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For fields that refer to records, the ids that may be chosen. With none for a field, it cannot be used."""
    warning: str = ""
    """What a player is asked to confirm, if the choice is a grave one."""
    listed: bool = True
    """Whether it gets a button. Otherwise the view offers it, through previews, actions or aids."""


@dataclass(frozen=True, slots=True)
class Decision:
    """What the game is waiting for. It may fall to any seat, in turn or out of it."""

    seat: str
    kind: str
    prompt: str
    options: tuple[Option, ...]
    formation: str | None = None
    """The formation that it is about, if just one."""
    hexes: tuple[Hex, ...] = ()
    """The hexes among which it is a choice, if it is one."""
