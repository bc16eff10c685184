"""How much of an enemy unit shows, and unknown units meeting the enemy."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Ints
from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

HIDDEN, NATIONALITY, FULL = range(3)


def levels(state: OperationalState, side: int, cells: Sequence[int], combat: Sequence[bool]) -> list[int]:
    """How much a side would see of hidden enemies in some cells, each a combat unit or not."""
    observers = state.forces[side]
    rules = state.armies[side].exposure
    if not observers or not cells:
        return [HIDDEN] * len(cells)
    places, reach = state.recall(
        ("observers", side),
        lambda: (
            np.array([regiment.cell for regiment in observers]),
            np.array([rules.recon * ("recon" in regiment.kind.abilities) for regiment in observers])
            - getattr(rules, state.now.weather, 0),
        ),
    )
    gaps = state.terrain.gaps(np.array(cells), places)
    nearness = np.where(gaps > 1, gaps - reach, 0).min(axis=1).tolist()
    ranges = (rules.other_seen, rules.other_known), (rules.combat_seen, rules.combat_known)
    return [
        FULL if gap <= ranges[fights][1] else int(gap <= ranges[fights][0])
        for gap, fights in zip(nearness, combat, strict=True)
    ]


def exposed(state: OperationalState, side: int) -> dict[Regiment, int]:
    """The enemy units that a side knows of, each with its level."""

    def look() -> dict[Regiment, int]:
        enemies = state.forces[1 - side]
        if not state.armies[1 - side].hidden:
            return dict.fromkeys(enemies, FULL)
        seen = levels(
            state,
            side,
            [regiment.cell for regiment in enemies],
            [regiment.kind.role == "combat" for regiment in enemies],
        )
        return {regiment: level for regiment, level in zip(enemies, seen, strict=True) if level}

    return state.recall(("exposed", side), look)


def fully_exposed(state: OperationalState, side: int) -> set[Regiment]:
    """The enemy units of which a side knows everything."""
    return state.recall(
        ("fully exposed", side), lambda: {unit for unit, level in exposed(state, side).items() if level == FULL}
    )


def scouted(state: OperationalState, side: int) -> Ints:
    """For each cell in which an enemy could be, how much the side would see of one, combat unit and other together."""
    cells = np.flatnonzero(state.owners != side).tolist()
    closeness = np.zeros(state.grid.size, np.int64)
    for combat in False, True:
        closeness[cells] += np.array(levels(state, side, cells, [combat] * len(cells)), np.int64)
    return closeness


def about(state: OperationalState, kind: str, regiment: Regiment, facts: Data) -> Event:
    """Something that a unit does, which the enemy learns only if it is fully exposed."""
    facts = {"unit": regiment.id} | facts
    if state.armies[regiment.side].hidden and exposed(state, 1 - regiment.side).get(regiment) != FULL:
        return state.private(kind, facts, to=state.audience(regiment.side))
    return state.public(kind, facts)


def moving(state: OperationalState, kind: str, regiment: Regiment, cells: Sequence[int], facts: Data) -> Event:
    """The enemy sees only the part of a path on which the unit shows."""
    path = list(map(state.coordinates, cells))
    seen = [FULL] * len(cells)
    if state.armies[regiment.side].hidden:
        seen = levels(state, 1 - regiment.side, cells, [regiment.kind.role == "combat"] * len(cells))
    shown = {"unit": regiment.id, "path": [at for at, level in zip(path, seen, strict=True) if level]}
    shown |= {} if FULL in seen else {"guise": regiment.country}
    whole = {"unit": regiment.id, "path": path} | facts
    return state.private(kind, whole, to=state.audience(regiment.side), others_see=shown if any(seen) else None)


def prove(state: OperationalState, regiment: Regiment, cells: Sequence[int]) -> bool:
    """Make known an unknown unit that has passed next to the enemy, and any enemy that it passed. True if any was."""
    learned = False
    for cell in cells if state.settings.unknown_units else ():
        met = [
            one
            for beside in state.terrain.beside(cell)
            for one in state.stacks.get(beside, ())
            if one.side != regiment.side
        ]
        for one in [*met, regiment] if met or state.meets_enemy(cell, regiment.side) else ():
            learned = learned or not one.proven
            one.proven = True
    return learned
