"""How much of an enemy unit shows, and unknown units meeting the enemy."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Ints
from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.operational.battle import Battle
from engine.rules.operational.regiments import Regiment

HIDDEN, NATIONALITY, FULL = range(3)


def levels(battle: Battle, side: int, cells: Sequence[int], combat: Sequence[bool]) -> list[int]:
    """How much a side would see of hidden enemies in some cells, each a combat unit or not."""
    observers, rules = battle.forces[side], battle.armies[side].exposure
    if not observers or not cells:
        return [HIDDEN] * len(cells)
    places, reach = battle.recall(
        ("observers", side),
        lambda: (
            np.array([one.cell for one in observers]),
            np.array([rules.recon * ("recon" in one.kind.abilities) for one in observers])
            - getattr(rules, battle.now.weather, 0),
        ),
    )
    gaps = battle.terrain.gaps(np.array(cells), places)
    nearness = np.where(gaps > 1, gaps - reach, 0).min(axis=1).tolist()
    ranges = (rules.other_seen, rules.other_known), (rules.combat_seen, rules.combat_known)
    return [
        FULL if gap <= ranges[fights][1] else int(gap <= ranges[fights][0])
        for gap, fights in zip(nearness, combat, strict=True)
    ]


def exposed(battle: Battle, side: int) -> dict[Regiment, int]:
    """The enemy units that a side knows of, each with its level."""

    def look() -> dict[Regiment, int]:
        enemies = battle.forces[1 - side]
        if not battle.armies[1 - side].hidden:
            return dict.fromkeys(enemies, FULL)
        seen = levels(battle, side, [one.cell for one in enemies], [one.kind.role == "combat" for one in enemies])
        return {one: level for one, level in zip(enemies, seen, strict=True) if level}

    return battle.recall(("exposed", side), look)


def fully_exposed(battle: Battle, side: int) -> set[Regiment]:
    """The enemy units of which a side knows everything."""
    return battle.recall(
        ("fully exposed", side), lambda: {unit for unit, level in exposed(battle, side).items() if level == FULL}
    )


def scouted(battle: Battle, side: int) -> Ints:
    """For each cell in which an enemy could be, how much the side would see of one, combat unit and other together."""
    cells = np.flatnonzero(battle.owners != side).tolist()
    closeness = np.zeros(battle.grid.size, np.int64)
    for combat in False, True:
        closeness[cells] += np.array(levels(battle, side, cells, [combat] * len(cells)), np.int64)
    return closeness


def about(battle: Battle, kind: str, regiment: Regiment, facts: Data) -> Event:
    """Something that a unit does, which the enemy learns only if it is fully exposed."""
    facts = {"unit": regiment.id} | facts
    if battle.armies[regiment.side].hidden and exposed(battle, 1 - regiment.side).get(regiment) != FULL:
        return battle.private(kind, facts, to=battle.audience(regiment.side))
    return battle.public(kind, facts)


def moving(battle: Battle, kind: str, regiment: Regiment, cells: Sequence[int], facts: Data) -> Event:
    """The enemy sees only the part of a path on which the unit shows."""
    path = list(map(battle.coordinates, cells))
    seen = [FULL] * len(cells)
    if battle.armies[regiment.side].hidden:
        seen = levels(battle, 1 - regiment.side, cells, [regiment.kind.role == "combat"] * len(cells))
    shown = {"unit": regiment.id, "path": [at for at, level in zip(path, seen, strict=True) if level]}
    shown |= {} if FULL in seen else {"guise": regiment.country}
    whole = {"unit": regiment.id, "path": path} | facts
    return battle.private(kind, whole, to=battle.audience(regiment.side), others_see=shown if any(seen) else None)


def prove(battle: Battle, regiment: Regiment, cells: Sequence[int]) -> bool:
    """Make known an unknown unit that has passed next to the enemy, and any enemy that it passed. True if any was."""
    learned = False
    for cell in cells if battle.settings.unknown_units else ():
        met = [
            one
            for beside in battle.terrain.beside(cell)
            for one in battle.stacks.get(beside, ())
            if one.side != regiment.side
        ]
        for one in [*met, regiment] if met or battle.meets_enemy(cell, regiment.side) else ():
            learned, one.proven = learned or not one.proven, True
    return learned
