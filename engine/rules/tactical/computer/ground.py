"""Judging hexes: how much nearer the goal they are, what fire they draw and what shots they offer."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Floats, Grid, Ints, axial_length
from engine.grid.paths import UNREACHABLE
from engine.rules.tactical.battlefield import Battlefield
from engine.rules.tactical.computer.tasks import Task
from engine.rules.tactical.gunnery import can_engage, kill_chance
from engine.rules.tactical.sightlines import window
from engine.rules.tactical.troops import Troop

_OPEN_HEX = 3
_RANGES = 32
"""A code is a range, with 0 for out of sight, plus this if the hex is on the viewer's flank."""
_USUAL_HITS = 0.72
"""About the share of shots that pass the miss tests."""
_STRIDE = 512
FURTHEST = _STRIDE // 2 - 1
"""The greatest distance between a hex and an enemy that `exchange` can judge."""


def toll_by_range(field: Battlefield, firer: Troop, target: Troop, front: bool) -> Floats:
    """About how many points a turn's fire would destroy, at each range."""
    radius = field.halted_radius(firer)
    key = toll_by_range, firer.fighting, target.fighting, front, radius
    if (toll := field.groundwork.memo.get(key)) is None:
        rules, toll = field.settings.direct_fire, np.zeros(_RANGES)
        for kit, pieces, weapon, _ in firer.weapons:
            for distance, hit in enumerate(weapon.hit[:radius], start=1):
                kills = (
                    (kill_chance(rules, weapon, distance, one, front), one)
                    for one, _ in target.fighting
                    if can_engage(kit, weapon, one)
                )
                chance, victim = next((kill for kill in kills if kill[0]), (0, target.kit))
                toll[distance] += (
                    pieces * min(one.rate for one in kit.weapons) * hit / 100 * _USUAL_HITS * chance * victim.value
                )
        whole = sum(kit.value * count for kit, count in target.fighting)
        toll = field.groundwork.remember(key, toll / np.sqrt(1 + np.square(toll / whole)))
    found: Floats = toll
    return found


def _duel(field: Battlefield, troop: Troop, enemy: Troop) -> Floats:
    """For each code, the points that the unit would lose and win in a turn, and 1 if it would be seen.

    It means to show its front."""
    key = _duel, troop.fighting, enemy.fighting, field.unaided_radius
    if (duel := field.groundwork.memo.get(key)) is None:
        lost = 0.8 * toll_by_range(field, enemy, troop, True) + 0.2 * toll_by_range(field, enemy, troop, False)
        watched = (np.arange(_RANGES) > 0) & (np.arange(_RANGES) <= field.halted_radius(enemy))
        won = np.concatenate([toll_by_range(field, troop, enemy, front) for front in (True, False)])
        duel = field.groundwork.remember(key, np.stack([np.tile(lost, 2), won, np.tile(watched, 2)]))
    found: Floats = duel
    return found


@lru_cache(maxsize=4)
def _tables(horizon: int, grid: Grid) -> tuple[Ints, Ints]:
    """The window's slot for each step, with a corner that is never in sight for those outside it; and for each facing
    what each slot adds to a code."""
    q, r = np.array(window(horizon).steps).T
    slots = np.zeros(_STRIDE * _STRIDE, np.intp)
    slots[q * _STRIDE + r] = np.arange(len(q))
    flanks = [[_RANGES * (grid.alignment(facing, *step) < 0) for step in window(horizon).steps] for facing in range(6)]
    return slots, np.array(flanks, np.uint8)


def _codes(field: Battlefield, enemy: Troop, aloft: bool) -> bytes:
    key = _codes, enemy.cell, enemy.facing, enemy.flying, aloft
    if (codes := field.groundwork.memo.get(key)) is None:
        ranges = np.frombuffer(field.lines.outlook(enemy.cell, enemy.flying, aloft).ranges, np.uint8)
        codes = field.groundwork.remember(
            key, (ranges + _tables(field.lines.horizon, field.grid)[1][enemy.facing]).tobytes()
        )
    return bytes(codes)


def exchange(field: Battlefield, troop: Troop, enemies: list[Troop], cells: Ints) -> Floats:
    """The three figures of a duel, each for every enemy (rows) and cell (columns)."""
    memo = field.groundwork.memo
    if (known := memo.get(exchange)) is None:
        known = memo[exchange] = (
            field.lines.axial[0] * _STRIDE + field.lines.axial[1],
            _tables(field.lines.horizon, field.grid)[0],
        )
    places, slots = known
    rows = np.arange(len(enemies))[:, None]
    squares = np.frombuffer(b"".join([_codes(field, enemy, troop.flying) for enemy in enemies]), np.uint8)
    steps = places.take(cells) - places.take([enemy.cell for enemy in enemies])[:, None]
    codes = squares.take(slots.take(steps) + rows * (len(squares) // len(enemies))) + rows * (2 * _RANGES)
    duels = np.concatenate([_duel(field, troop, enemy) for enemy in enemies], axis=1)
    figures: Floats = duels.take(codes, axis=1)
    return figures


def remaining(field: Battlefield, troop: Troop, task: Task, cells: Ints) -> Ints:
    """The movement points from each cell to the goal, as the crow flies if no route leads there."""
    costs: Ints = field.terrain.costs_to(troop.mover.mobility, task.goal, not field.settings.written_orders).take(cells)
    if not task.slack and costs[0] < UNREACHABLE:
        return costs
    crow = axial_length(*(axis.take(cells) - axis[task.goal] for axis in field.lines.axial))
    return np.where(
        crow <= task.slack, 0, np.maximum((costs if costs[0] < UNREACHABLE else crow * _OPEN_HEX) - task.slack, 1)
    )
