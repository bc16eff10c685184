"""Minefields that the enemy knows nothing of, and that have no effect, until he runs into them."""

from collections.abc import Iterator, Sequence

from engine.play.events import Event
from engine.rules.operational.schema.events import MinesFoundFacts
from engine.rules.operational.state.game_state import SIDES, OperationalState


def first_on(state: OperationalState, side: int, route: Sequence[int]) -> int | None:
    """The place in a side's route of the first cell with hidden enemy mines, if there is one."""
    mined = state.hidden_mines[1 - side]
    for place, cell in enumerate(route):
        if cell in mined:
            return place
    return None


def find(state: OperationalState, cell: int, owner: int) -> Event:
    """Make a hidden minefield an ordinary one, which both sides see."""
    state.unhide_mines(cell, owner)
    state.lay_mines(cell, owner)
    state.changed()
    return state.public("mines_found", MinesFoundFacts(side=state.sides[owner], at=state.coordinates(cell)))


def find_under_units(state: OperationalState) -> Iterator[Event]:
    """Find those that an enemy has got into by arriving, landing or retreating."""
    for owner in SIDES:
        for cell in sorted(state.hidden_mines[owner]):
            if any(regiment.side != owner and not regiment.afloat for regiment in state.stacks.at(cell)):
                yield find(state, cell, owner)
