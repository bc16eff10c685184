"""The penalties that a side pays to enter each hex.

With `as_known` they are those that the side expects, from the enemies that it sees. Otherwise they are the true ones.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.rules.operational.state.game_state import CacheKey, OperationalState
from engine.rules.operational.state.marks import LIGHT_RESIDUE
from engine.rules.operational.state.routes import BARRED
from engine.rules.operational.state.sightings import FULL

GUESSED_STEPS = 2
"""For a unit that shows only its nationality."""


class Zones(NamedTuple):
    """The enemy's zones of control."""

    penalties: Ints
    """In OPs, for every cell."""
    held: list[int]
    """The cells that the enemy is in."""


class Hindrance(NamedTuple):
    name: str
    cell: int
    ops: int


class _Suppressor(NamedTuple):
    """Flak, or a unit that hunts partisans."""

    cell: int
    range: int


def _enemy_steps(state: OperationalState, side: int, as_known: bool) -> Counter[int]:
    """The cells of the enemy's units, each with the steps that exert a zone of control from it, which may be none."""
    enemies = state.sightings(side).exposed if as_known else dict.fromkeys(state.forces[1 - side], FULL)
    steps = Counter[int]()
    for enemy, level in enemies.items():
        if level == FULL:
            steps[enemy.cell] += enemy.steps if enemy.fights else 0
        else:
            steps[enemy.cell] += GUESSED_STEPS if state.terrain.land[enemy.cell] else 0
    return steps


def _work_out_zones(state: OperationalState, side: int, as_known: bool) -> Zones:
    rules = state.settings.movement
    exerted = {cell: rules.zone + steps if steps else 0 for cell, steps in _enemy_steps(state, side, as_known).items()}
    for cell, fort in state.forts.items():
        if fort.side != side:
            exerted[cell] = exerted.get(cell, 0) + rules.strongpoint_zone
    penalties = np.zeros(state.grid.size, np.int16)
    # Single cells are several times as quick to change through a memoryview.
    by_cell = penalties.data
    beside = state.terrain.beside
    for cell, penalty in exerted.items():
        for neighbour in beside(cell):
            by_cell[neighbour] += penalty
    return Zones(penalties, list(exerted))


def zones(state: OperationalState, side: int, as_known: bool = False) -> Zones:
    """The zones of control that hinder a side."""
    as_known = as_known and state.may_be_unseen(1 - side)
    return state.cached(("zones", side, as_known), lambda: _work_out_zones(state, side, as_known))


def _suppressors(state: OperationalState, side: int, kind: str) -> list[_Suppressor]:
    """All that protects a side from one kind of interdiction, `air` or `partisans`."""
    suppressors = []
    for regiment in state.forces[side]:
        reach = regiment.kind.flak if kind == "air" else regiment.kind.anti_partisan
        if reach is not None and regiment.mode != "amphibious":
            suppressors.append(_Suppressor(regiment.cell, reach))
    if kind == "air":
        for id, (cell, rules) in state.objectives.items():
            if rules.flak and state.ownership.initial[cell] == side and not state.now.captors.get(id):
                suppressors.append(_Suppressor(cell, state.settings.movement.objective_flak))
    return suppressors


def _interdicted_cells(state: OperationalState, side: int) -> Iterator[tuple[int, int]]:
    """Each cell that one of the enemy's aircraft, partisans or guns interdicts, with what that one costs a side."""
    terrain = state.terrain
    suppressors: dict[str, list[_Suppressor]] = {}
    for country, kind, centre in state.now.placed:
        if country in state.countries[side]:
            continue
        if kind == "shelling":
            yield centre, state.settings.movement.shelling
        elif kind in ("air", "partisans"):
            if kind not in suppressors:
                suppressors[kind] = _suppressors(state, side, kind)
            rules = getattr(state.country_rules[country], kind)
            cells, _ = terrain.within(centre, rules.radius)
            for cell in cells[terrain.road[cells]].tolist():
                suppressed = any(terrain.distance(guard.cell, cell) <= guard.range for guard in suppressors[kind])
                yield cell, min(rules.reduced, rules.penalty) if suppressed else rules.penalty


def _interdiction(state: OperationalState, side: int) -> dict[int, int]:
    """What interdiction costs a side, by cell. Where several overlap, the highest counts."""
    penalties: dict[int, int] = {}
    for cell, penalty in _interdicted_cells(state, side):
        penalties[cell] = max(penalty, penalties.get(cell, 0))
    return penalties


def hindrances(state: OperationalState, side: int) -> Iterator[Hindrance]:
    """Every penalty but those of ownership and zones of control."""
    marks = state.marks
    enemy_rules = state.side_rules[1 - side]
    for cell, mines in marks.mines.items():
        if mines.side != side:
            yield Hindrance("Mines", cell, enemy_rules.minefield)
    for cell, detachment in marks.detachments.items():
        if detachment.side != side:
            yield Hindrance("Detachment", cell, enemy_rules.detachment)
    for cell, remnant in marks.remnants.items():
        yield Hindrance("Remnant", cell, state.side_rules[remnant.side].remnant)
    for cell, residue in marks.residue.items():
        effect = state.terrain.effect(cell)
        if residue.level == LIGHT_RESIDUE:
            yield Hindrance("Light residue", cell, effect.light_residue)
        else:
            yield Hindrance("Heavy residue", cell, effect.heavy_residue)
    for cell, congestion in marks.congestion.items():
        yield Hindrance("Congestion", cell, congestion.penalty)
    for cell, penalty in _interdiction(state, side).items():
        yield Hindrance("Interdiction", cell, penalty)


def _ground_penalties(state: OperationalState, side: int) -> Ints:
    """In OPs, all but the zones of control."""
    penalties: Ints = np.where(state.owners == 1 - side, state.terrain.enemy_hex_penalties, 0)
    by_cell = penalties.data
    for hindrance in hindrances(state, side):
        by_cell[hindrance.cell] += hindrance.ops
    return penalties


def _total(state: OperationalState, side: int, enemy_zones: Zones) -> Ints:
    ground = state.cached(("ground", side), lambda: _ground_penalties(state, side))
    half_ops: Ints = 2 * np.minimum(ground + enemy_zones.penalties, state.settings.movement.penalty_cap)
    half_ops[enemy_zones.held] = BARRED
    return half_ops


def for_movement(state: OperationalState, side: int, as_known: bool = False) -> Ints:
    """What a side's units pay to enter each cell, in half OPs."""
    as_known = as_known and state.may_be_unseen(1 - side)
    return state.cached(("penalties", side, as_known), lambda: _total(state, side, zones(state, side, as_known)))


def for_supply(state: OperationalState, side: int, as_known: bool = False) -> Ints:
    """What a side's supply pays to enter each cell, in half OPs."""
    enemy_zones = zones(state, side, as_known)
    if state.settings.logistics.through_friends:
        penalties = enemy_zones.penalties.copy()
        penalties[[regiment.cell for regiment in state.forces[side]]] = 0
        enemy_zones = Zones(penalties, enemy_zones.held)
    return _total(state, side, enemy_zones)


def still_valid(side: int, same_sightings: bool = True, same_ground: bool = True) -> list[CacheKey]:
    """What stays cached of a side's penalties after something that has left the enemy's units as they were.

    Working it all out again after every order would make a turn's time grow with the square of its units.
    """
    versions = (False, True) if same_sightings else (False,)
    keys: list[CacheKey] = [("zones", side, as_known) for as_known in versions]
    if same_ground:
        keys.append(("ground", side))
        keys += [("penalties", side, as_known) for as_known in versions]
    return keys
