"""Judging hexes: how much nearer the goal they are, what fire they draw and what shots they offer."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.grid.paths import UNREACHABLE
from engine.rules.tactical.battlefield import Battlefield
from engine.rules.tactical.computer.tasks import Task
from engine.rules.tactical.equipment import Kit
from engine.rules.tactical.gunnery import kill_chance
from engine.rules.tactical.settings import DirectFire
from engine.rules.tactical.troops import Troop

_OPEN_HEX = 3
_RANGES = 32


@lru_cache(maxsize=4096)
def _kills_by_range(rules: DirectFire, firer: Kit, victim: Kit, front: bool) -> Floats:
    """What one piece should kill with one volley, at each range. Range 0 stands for out of sight."""
    kills = np.zeros(_RANGES)
    for weapon in firer.weapons:
        for distance, hit in enumerate(weapon.hit, start=1):
            kills[distance] += hit / 100 * kill_chance(rules, weapon, distance, victim, front)
    return kills


def toll_by_range(rules: DirectFire, firer: Troop, target: Troop, front: bool = True) -> Floats:
    """About how many points one volley would destroy."""
    victim, pieces = target.fighting()[0]
    kills: Floats = np.zeros(_RANGES)
    for kit, count in firer.fighting():
        kills = kills + count * _kills_by_range(rules, kit, victim, front)
    toll: Floats = np.minimum(kills * 0.7, pieces) * (target.value / sum(count for _, count in target.fighting()))
    return toll


def remaining(field: Battlefield, troop: Troop, task: Task, cells: Ints) -> Floats:
    """The movement points from each cell to the goal, as the crow flies if no route leads there."""
    crow = axial_length(*(axis[cells] - axis[task.goal] for axis in field.axial))
    costs = field.terrain.costs_to(troop.mover.mobility, task.goal)[cells]
    if costs[0] >= UNREACHABLE:
        costs = crow * _OPEN_HEX
    return np.where(crow <= task.slack, 0.0, np.maximum(costs - task.slack, 1.0))


def exchange(field: Battlefield, troop: Troop, enemies: list[Troop], cells: Ints) -> tuple[Floats, Floats]:
    """For each cell, the points that one volley from every enemy would cost, and the best that one shot would win."""
    rules = field.settings.direct_fire
    ranges = field.clear_ranges([enemy.cell for enemy in enemies], cells)
    rows = np.arange(len(enemies))[:, None]
    incoming = np.array([toll_by_range(rules, enemy, troop) for enemy in enemies])[rows, ranges]
    steps = np.array([field.grid.steps[enemy.facing] for enemy in enemies])
    dq, dr = (axis[cells] - axis[[enemy.cell for enemy in enemies]][:, None] for axis in field.axial)
    front = steps[:, :1] * dq + steps[:, 1:] * dr + steps.sum(axis=1, keepdims=True) * (dq + dr) >= 0
    outgoing = np.array([[toll_by_range(rules, troop, enemy, aspect) for aspect in (False, True)] for enemy in enemies])
    danger = np.minimum(incoming.sum(axis=0), troop.value) * (1 - field.terrain.columns["cover"][cells] / 100)
    return danger, outgoing[rows, front.astype(np.int8), ranges].max(axis=0)
