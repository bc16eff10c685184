"""What the enemy learns of a hidden unit's doings, and unknown or concealed units meeting the enemy."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Ints
from engine.play.events import Event
from engine.play.kernel.state import EventFacts
from engine.rules.operational.schema.events import PathFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.sightings import FULL, HIDDEN
from engine.rules.operational.state.units import Regiment


def scouted(state: OperationalState, side: int) -> Ints:
    """For each cell in which an enemy could be, how much the side would see of one, combat unit and other together."""
    sightings = state.sightings(side)
    closeness = sightings.levels_everywhere(is_combat=True) + sightings.levels_everywhere(is_combat=False)
    closeness[state.owners == side] = HIDDEN
    return closeness


def unit_event(
    state: OperationalState, kind: str, regiment: Regiment, facts: EventFacts, others_see: EventFacts | None = None
) -> Event:
    """An event about a unit. Unless the unit is fully exposed, the enemy learns only what `others_see`."""
    if regiment in state.sightings(1 - regiment.side).fully_exposed:
        return state.public(kind, facts)
    return state.private(kind, facts, to=state.audience(regiment.side), others_see=others_see)


def _path_as_seen(state: OperationalState, regiment: Regiment, cells: Sequence[int]) -> PathFacts | None:
    """The part of a unit's path on which the enemy sees it, or None if he never does."""
    if state.is_hidden(regiment.side):
        is_combat = regiment.kind.role == "combat"
        levels = state.sightings(1 - regiment.side).levels_at(np.array(cells), is_combat).tolist()
    else:
        levels = [FULL] * len(cells)
    path = [state.coordinates(cell) for cell, level in zip(cells, levels, strict=True) if level != HIDDEN]
    if not path:
        return None
    seen = PathFacts(unit=regiment.id, path=path)
    if FULL not in levels:
        seen["guise"] = regiment.country
    return seen


def path_event(state: OperationalState, kind: str, regiment: Regiment, cells: Sequence[int], facts: PathFacts) -> Event:
    """An event about a unit that has gone through some cells. The enemy learns only where on them it showed."""
    seen = _path_as_seen(state, regiment, cells)
    return state.private(kind, facts, to=state.audience(regiment.side), others_see=seen)


def break_cover(state: OperationalState, regiment: Regiment) -> None:
    """End the concealment of a unit that started hidden. It is seen from now on as any other of its side."""
    if regiment.concealed:
        regiment.discovered = True
        state.forget_sightings()
        state.changed()


def flush_out(state: OperationalState, side: int, cell: int) -> None:
    """Discover the concealed enemies in and beside a cell that a side's unit has failed to enter."""
    for near in cell, *state.terrain.beside(cell):
        for regiment in state.stacks.at(near):
            if regiment.side != side:
                break_cover(state, regiment)


def reveal(state: OperationalState, regiment: Regiment, cells: Sequence[int]) -> bool:
    """Make known a unit that has passed next to the enemy, and any enemy that it passed.

    True if any of them was unknown or concealed.
    """
    if not state.settings.unknown_units and not any(state.has_hidden_formations):
        return False
    in_contact = []
    for cell in cells:
        enemies = [
            other
            for neighbour in state.terrain.beside(cell)
            for other in state.stacks.at(neighbour)
            if other.side != regiment.side
        ]
        # A strongpoint reveals a unit too.
        if enemies or state.meets_enemy(cell, regiment.side):
            in_contact += [*enemies, regiment]
    any_unknown = any(unit.concealed or not unit.revealed for unit in in_contact)
    for unit in in_contact:
        unit.revealed = True
        break_cover(state, unit)
    return any_unknown
