"""The penalties that a side pays to enter each hex, in half OPs."""

from collections.abc import Iterator

import numpy as np

from engine.grid.hexes import Ints
from engine.rules.operational.battle import Battle
from engine.rules.operational.exposure import FULL, exposed
from engine.rules.operational.routes import BARRED

GUESSED_STEPS = 2
"""For a unit that shows only its nationality."""


def _zones(battle: Battle, side: int, as_known: bool) -> tuple[Ints, list[int]]:
    """The enemy's zones of control, and the cells that he holds."""
    rules, steps = battle.settings.movement, dict[int, int]()
    enemies = exposed(battle, side) if as_known else dict.fromkeys(battle.forces[1 - side], FULL)
    for one, level in enemies.items():
        fighting = one.steps * one.fights if level == FULL else GUESSED_STEPS * int(battle.terrain.land[one.cell])
        steps[one.cell] = steps.get(one.cell, 0) + fighting
    sources = {cell: count and rules.zone + count for cell, count in steps.items()}
    for cell, fort in battle.forts.items():
        if fort.side != side:
            sources[cell] = sources.get(cell, 0) + rules.strongpoint_zone
    zones = np.zeros(battle.grid.size, np.int16)
    each, beside = zones.data, battle.terrain.beside
    for cell, penalty in sources.items():
        for near in beside(cell):
            each[near] += penalty
    return zones, list(sources)


def zones(battle: Battle, side: int, as_known: bool = False) -> tuple[Ints, list[int]]:
    as_known &= battle.armies[1 - side].hidden
    return battle.recall(("zones", side, as_known), lambda: _zones(battle, side, as_known))


def _is_suppressed(battle: Battle, side: int, kind: str, cell: int) -> bool:
    distance = battle.terrain.distance
    for one in battle.forces[side]:
        reach = one.kind.flak if kind == "air" else one.kind.anti_partisan
        if reach is not None and one.mode != "amphibious" and distance(one.cell, cell) <= reach:
            return True
    return kind == "air" and any(
        stakes.flak and battle.ownership.initial[at] == side and not battle.now.captors.get(id)
        and distance(at, cell) <= battle.settings.movement.objective_flak
        for id, (at, stakes) in battle.objectives.items()
    )  # fmt: skip


def interdiction(battle: Battle, side: int) -> dict[int, int]:
    """What the enemy's aircraft, partisans and guns cost a side. Where they overlap, the highest counts."""
    penalties: dict[int, int] = {}
    for country, kind, at in battle.now.placed:
        if country in battle.countries[side] or kind not in ("air", "partisans", "shelling"):
            continue
        hit = {at: battle.settings.movement.shelling}
        if kind != "shelling":
            rules = getattr(battle.powers[country], kind)
            roads = (cell for cell in battle.terrain.within(at, rules.radius)[0].tolist() if battle.terrain.road[cell])
            hit = {
                cell: min(rules.reduced, rules.penalty) if _is_suppressed(battle, side, kind, cell) else rules.penalty
                for cell in roads
            }
        penalties |= {cell: max(penalty, penalties.get(cell, 0)) for cell, penalty in hit.items()}
    return penalties


def hindrances(battle: Battle, side: int) -> Iterator[tuple[str, int, int]]:
    """Every penalty but those of ownership and zones of control: its name, cell and OPs."""
    marks, enemy = battle.marks, battle.armies[1 - side]
    for name, marked, penalty in (
        ("Mines", marks.mines, enemy.minefield),
        ("Detachment", marks.detachments, enemy.detachment),
    ):
        yield from ((name, cell, penalty) for cell, (owner, _) in marked.items() if owner != side)
    yield from (("Remnant", cell, battle.armies[owner].remnant) for cell, (owner,) in marks.remnants.items())
    for cell, (_, level) in marks.residue.items():
        row = battle.terrain.row(cell)
        yield ("Light residue", cell, row.light_residue) if level == 1 else ("Heavy residue", cell, row.heavy_residue)
    yield from (("Congestion", cell, penalty) for cell, (penalty, _) in marks.congestion.items())
    yield from (("Interdiction", cell, penalty) for cell, penalty in interdiction(battle, side).items())


def _ground(battle: Battle, side: int) -> Ints:
    penalties: Ints = battle.terrain.enemy_hex * (battle.owners == 1 - side)
    for _, cell, penalty in hindrances(battle, side):
        penalties.data[cell] += penalty
    return penalties


def _summed(battle: Battle, side: int, zoned: Ints, held: list[int]) -> Ints:
    ground = battle.recall(("ground", side), lambda: _ground(battle, side))
    tolls: Ints = 2 * np.minimum(ground + zoned, battle.settings.movement.penalty_cap)
    tolls[held] = BARRED
    return tolls


def tolls(battle: Battle, side: int, as_known: bool = False) -> Ints:
    """Those that a side will pay or, `as_known`, those that it expects to."""
    as_known &= battle.armies[1 - side].hidden
    return battle.recall(("tolls", side, as_known), lambda: _summed(battle, side, *zones(battle, side, as_known)))


def supply_tolls(battle: Battle, side: int, as_known: bool = False) -> Ints:
    zoned, held = zones(battle, side, as_known)
    if battle.settings.logistics.through_friends:
        zoned = zoned.copy()
        zoned[[one.cell for one in battle.forces[side]]] = 0
    return _summed(battle, side, zoned, held)


def after_move(battle: Battle, side: int, suppresses: bool) -> None:
    """A side's own moves leave its true tolls as they were, unless a unit that `suppresses` interdiction has moved."""
    kept = [("ground", side), ("tolls", side, False)] * (not suppresses)
    battle.changed(("zones", side, False), ("observers", 1 - side), *kept)
