"""Leaving the map for a goal: the order, what forbids it, and its event."""

from typing import Protocol

from typing_extensions import TypedDict

from engine.model.fields import UnitId
from engine.play.events import Event
from engine.play.kernel.state import GameState
from engine.play.orders import Order

ONLY_BY_EXIT = "A unit leaves the map only by an exit."
"""The refusal of a `Leave` that is not `by_exit`."""


class Leave(Order):
    """Take a unit off the map, where and when one of its side's goals allows."""

    kind = "leave"
    unit: UnitId
    by_exit: bool = True


class ExitFacts(TypedDict):
    """A unit leaves the map for one of its side's goals."""

    unit: str
    at: list[int]


class UnitOnMap(Protocol):
    """Any ruleset's unit."""

    @property
    def id(self) -> str: ...

    @property
    def formation(self) -> str: ...

    @property
    def cell(self) -> int: ...


def exit_refusal(state: GameState, unit: UnitOnMap) -> str | None:
    """Why the scenario does not let a unit leave the map from where it stands, or None if it does."""
    return state.exits.refusal(unit.id, unit.cell, state.turn) or state.special.fixed.refusal(unit.formation)


def record_exit(state: GameState, unit: UnitOnMap, value: float) -> Event:
    """Count a unit towards its side's goals, and return the event of its leaving. Its ruleset then takes it off."""
    state.exits.note(unit.id, unit.cell, state.turn, value)
    return state.public("exit", ExitFacts(unit=unit.id, at=state.coordinates(unit.cell)))
