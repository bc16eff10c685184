"""Leaving the map, for a goal."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.schema.events import ExitFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


def refusal(state: TheaterState, division: Division) -> str | None:
    """Why a unit may not leave the map from where it stands."""
    return state.exits.refusal(division.id, division.cell, state.turn) or state.special.fixed.refusal(
        division.formation
    )


def leave(state: TheaterState, division: Division) -> Iterator[Event]:
    """Take a unit off the map. It costs no MPs, and is no loss."""
    state.exits.note(division.id, division.cell, state.turn, division.exact_value)
    state.remove(division, "exited")
    yield state.public("exit", ExitFacts(unit=division.id, at=state.coordinates(division.cell)))
