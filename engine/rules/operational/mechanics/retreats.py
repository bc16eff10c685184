"""Falling back from a lost combat."""

from collections.abc import Iterator

import numpy as np

from engine.play.events import Event
from engine.rules.operational.mechanics import entry_penalties, exposure, losses
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_ORDER = {"leg": 0, "motorised_leg": 0, "horse": 1, "wheeled": 2, "tracked": 3}


def _open_hexes(state: OperationalState, regiment: Regiment) -> list[int]:
    """Clockwise from north. Landing craft have nowhere to go."""
    room = state.settings.movement.stacking
    return [
        cell
        for cell, _ in ([] if regiment.afloat else state.steps(regiment.kind.movement)(regiment.cell))
        if state.holder(cell) != 1 - regiment.side and len(state.stacks.get(cell, ())) < room
    ]


def _best(state: OperationalState, regiment: Regiment, cells: list[int]) -> int:
    terrain = state.terrain
    zones = entry_penalties.zones(state, regiment.side)[0]
    start = regiment.cell

    def rank(cell: int) -> tuple[bool, bool, bool]:
        direction = terrain.around(start).index(cell)
        wading = bool(terrain.river(start, direction)) and not terrain.bridge(start, direction, state.bridges)
        return bool(zones[cell]), cell in state.stacks, wading

    best = min(map(rank, cells))
    cells = [cell for cell in cells if rank(cell) == best]
    towns = terrain.towns[state.owners[terrain.towns] == regiment.side]
    return (
        cells[int(terrain.gaps(np.array(cells), towns).min(axis=1).argmin())] if cells[1:] and len(towns) else cells[0]
    )


def _is_exposed(state: OperationalState, regiment: Regiment) -> bool:
    near = (one for cell in (regiment.cell, *state.terrain.beside(regiment.cell)) for one in state.stacks.get(cell, ()))
    return {one.side for one in near if one is not regiment and state.terrain.land[one.cell]} == {1 - regiment.side}


def retreat(state: OperationalState, stack: list[Regiment]) -> Iterator[Event]:
    rules = state.settings.combat
    for regiment in sorted(
        stack, key=lambda one: (-one.steps, 4 if one.kind.role == "supply" else _ORDER[one.kind.movement])
    ):
        start = regiment.cell
        cells = _open_hexes(state, regiment)
        regiment.entrenched &= not cells
        if cells:
            state.put(regiment, cell := _best(state, regiment, cells))
            state.owners[cell] = regiment.side
            state.contested.discard(cell)
            state.changed(("zones", regiment.side, False))
            exposure.prove(state, regiment, [cell])
            yield exposure.moving(state, "retreat", regiment, [start, cell], {})
        if not cells or _is_exposed(state, regiment):
            chance = getattr(rules, "substandard_loss" if regiment.isolated else f"{regiment.kind.quality}_loss")
            roll = state.dice.roll(100)
            facts = {"unit": regiment.id, "trapped": not cells, "chance": chance, "roll": roll, "lost": roll <= chance}
            yield state.public("harried", facts)
            yield from losses.lose_step(state, regiment) if roll <= chance else ()
