"""Leaving the map, for a goal."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.schema.events import ExitFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def refusal(state: OperationalState, regiment: Regiment) -> str | None:
    """Why a unit may not leave the map from where it stands."""
    if reason := state.exits.refusal(regiment.id, regiment.cell, state.turn):
        return reason
    return state.special.fixed.refusal(regiment.formation)


def leave(state: OperationalState, regiment: Regiment) -> Iterator[Event]:
    """Take a unit off the map. It costs no OPs and no action, and is no loss."""
    state.exits.note(regiment.id, regiment.cell, state.turn, regiment.value)
    state.take_off(regiment, "exited")
    yield state.public("exit", ExitFacts(unit=regiment.id, at=state.coordinates(regiment.cell)))
