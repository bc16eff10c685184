"""Falling back from a lost combat."""

from collections.abc import Iterator

import numpy as np

from engine.play.events import Event
from engine.rules.operational import exposure, losses, tolls
from engine.rules.operational.battle import Battle
from engine.rules.operational.regiments import Regiment

_ORDER = {"leg": 0, "motorised_leg": 0, "horse": 1, "wheeled": 2, "tracked": 3}


def _open_hexes(battle: Battle, regiment: Regiment) -> list[int]:
    """Clockwise from north. Landing craft have nowhere to go."""
    room = battle.settings.movement.stacking
    return [
        cell
        for cell, _ in ([] if regiment.afloat else battle.steps(regiment.kind.movement)(regiment.cell))
        if battle.holder(cell) != 1 - regiment.side and len(battle.stacks.get(cell, ())) < room
    ]


def _best(battle: Battle, regiment: Regiment, cells: list[int]) -> int:
    terrain, zones, start = battle.terrain, tolls.zones(battle, regiment.side)[0], regiment.cell

    def rank(cell: int) -> tuple[bool, bool, bool]:
        direction = terrain.around(start).index(cell)
        wading = bool(terrain.river(start, direction)) and not terrain.bridge(start, direction, battle.bridges)
        return bool(zones[cell]), cell in battle.stacks, wading

    best = min(map(rank, cells))
    cells = [cell for cell in cells if rank(cell) == best]
    towns = terrain.towns[battle.owners[terrain.towns] == regiment.side]
    return (
        cells[int(terrain.gaps(np.array(cells), towns).min(axis=1).argmin())] if cells[1:] and len(towns) else cells[0]
    )


def _is_exposed(battle: Battle, regiment: Regiment) -> bool:
    near = (
        one for cell in (regiment.cell, *battle.terrain.beside(regiment.cell)) for one in battle.stacks.get(cell, ())
    )
    return {one.side for one in near if one is not regiment and battle.terrain.land[one.cell]} == {1 - regiment.side}


def retreat(battle: Battle, stack: list[Regiment]) -> Iterator[Event]:
    rules = battle.settings.combat
    for regiment in sorted(
        stack, key=lambda one: (-one.steps, 4 if one.kind.role == "supply" else _ORDER[one.kind.movement])
    ):
        start, cells = regiment.cell, _open_hexes(battle, regiment)
        regiment.entrenched &= not cells
        if cells:
            battle.put(regiment, cell := _best(battle, regiment, cells))
            battle.owners[cell] = regiment.side
            battle.contested.discard(cell)
            battle.changed(("zones", regiment.side, False))
            exposure.prove(battle, regiment, [cell])
            yield exposure.moving(battle, "retreat", regiment, [start, cell], {})
        if not cells or _is_exposed(battle, regiment):
            chance = getattr(rules, "substandard_loss" if regiment.isolated else f"{regiment.kind.quality}_loss")
            roll = battle.dice.roll(100)
            facts = {"unit": regiment.id, "trapped": not cells, "chance": chance, "roll": roll, "lost": roll <= chance}
            yield battle.public("harried", facts)
            yield from losses.lose_step(battle, regiment) if roll <= chance else ()
