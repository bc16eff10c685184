"""The penalties that a side pays to enter each hex, in half OPs."""

from collections.abc import Iterator

import numpy as np

from engine.grid.hexes import Ints
from engine.rules.operational.mechanics.exposure import FULL, exposed
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED

GUESSED_STEPS = 2
"""For a unit that shows only its nationality."""


def _zones(state: OperationalState, side: int, as_known: bool) -> tuple[Ints, list[int]]:
    """The enemy's zones of control, and the cells that he holds."""
    rules = state.settings.movement
    steps = dict[int, int]()
    enemies = exposed(state, side) if as_known else dict.fromkeys(state.forces[1 - side], FULL)
    for regiment, level in enemies.items():
        fighting = (
            regiment.steps * regiment.fights
            if level == FULL
            else GUESSED_STEPS * int(state.terrain.land[regiment.cell])
        )
        steps[regiment.cell] = steps.get(regiment.cell, 0) + fighting
    sources = {cell: count and rules.zone + count for cell, count in steps.items()}
    for cell, fort in state.forts.items():
        if fort.side != side:
            sources[cell] = sources.get(cell, 0) + rules.strongpoint_zone
    zones = np.zeros(state.grid.size, np.int16)
    each = zones.data
    beside = state.terrain.beside
    for cell, penalty in sources.items():
        for near in beside(cell):
            each[near] += penalty
    return zones, list(sources)


def zones(state: OperationalState, side: int, as_known: bool = False) -> tuple[Ints, list[int]]:
    as_known &= state.armies[1 - side].hidden
    return state.recall(("zones", side, as_known), lambda: _zones(state, side, as_known))


def _is_suppressed(state: OperationalState, side: int, kind: str, cell: int) -> bool:
    distance = state.terrain.distance
    for regiment in state.forces[side]:
        reach = regiment.kind.flak if kind == "air" else regiment.kind.anti_partisan
        if reach is not None and regiment.mode != "amphibious" and distance(regiment.cell, cell) <= reach:
            return True
    return kind == "air" and any(
        stakes.flak and state.ownership.initial[at] == side and not state.now.captors.get(id)
        and distance(at, cell) <= state.settings.movement.objective_flak
        for id, (at, stakes) in state.objectives.items()
    )  # fmt: skip


def interdiction(state: OperationalState, side: int) -> dict[int, int]:
    """What the enemy's aircraft, partisans and guns cost a side. Where they overlap, the highest counts."""
    penalties: dict[int, int] = {}
    for country, kind, at in state.now.placed:
        if country in state.countries[side] or kind not in ("air", "partisans", "shelling"):
            continue
        hit = {at: state.settings.movement.shelling}
        if kind != "shelling":
            rules = getattr(state.powers[country], kind)
            roads = (cell for cell in state.terrain.within(at, rules.radius)[0].tolist() if state.terrain.road[cell])
            hit = {
                cell: min(rules.reduced, rules.penalty) if _is_suppressed(state, side, kind, cell) else rules.penalty
                for cell in roads
            }
        penalties |= {cell: max(penalty, penalties.get(cell, 0)) for cell, penalty in hit.items()}
    return penalties


def hindrances(state: OperationalState, side: int) -> Iterator[tuple[str, int, int]]:
    """Every penalty but those of ownership and zones of control: its name, cell and OPs."""
    marks = state.marks
    enemy = state.armies[1 - side]
    for name, marked, penalty in (
        ("Mines", marks.mines, enemy.minefield),
        ("Detachment", marks.detachments, enemy.detachment),
    ):
        yield from ((name, cell, penalty) for cell, (owner, _) in marked.items() if owner != side)
    yield from (("Remnant", cell, state.armies[owner].remnant) for cell, (owner,) in marks.remnants.items())
    for cell, (_, level) in marks.residue.items():
        row = state.terrain.row(cell)
        yield ("Light residue", cell, row.light_residue) if level == 1 else ("Heavy residue", cell, row.heavy_residue)
    yield from (("Congestion", cell, penalty) for cell, (penalty, _) in marks.congestion.items())
    yield from (("Interdiction", cell, penalty) for cell, penalty in interdiction(state, side).items())


def _ground(state: OperationalState, side: int) -> Ints:
    penalties: Ints = state.terrain.enemy_hex * (state.owners == 1 - side)
    for _, cell, penalty in hindrances(state, side):
        penalties.data[cell] += penalty
    return penalties


def _summed(state: OperationalState, side: int, zoned: Ints, held: list[int]) -> Ints:
    ground = state.recall(("ground", side), lambda: _ground(state, side))
    tolls: Ints = 2 * np.minimum(ground + zoned, state.settings.movement.penalty_cap)
    tolls[held] = BARRED
    return tolls


def tolls(state: OperationalState, side: int, as_known: bool = False) -> Ints:
    """Those that a side will pay or, `as_known`, those that it expects to."""
    as_known &= state.armies[1 - side].hidden
    return state.recall(("tolls", side, as_known), lambda: _summed(state, side, *zones(state, side, as_known)))


def supply_tolls(state: OperationalState, side: int, as_known: bool = False) -> Ints:
    zoned, held = zones(state, side, as_known)
    if state.settings.logistics.through_friends:
        zoned = zoned.copy()
        zoned[[regiment.cell for regiment in state.forces[side]]] = 0
    return _summed(state, side, zoned, held)


def after_move(state: OperationalState, side: int, suppresses: bool) -> None:
    """A side's own moves leave its true tolls as they were, unless a unit that `suppresses` interdiction has moved."""
    kept = [("ground", side), ("tolls", side, False)] * (not suppresses)
    state.changed(("zones", side, False), ("observers", 1 - side), *kept)
