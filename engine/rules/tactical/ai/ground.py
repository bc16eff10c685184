"""Judging hexes: what fire they draw, and what shots they offer."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.tactical.mechanics.gunnery import can_engage, kill_chance
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.state.battlefield import Battlefield, MapCache
from engine.rules.tactical.state.units import TacticalUnit

_RANGES = 32
"""A code is a range, with 0 for out of sight, plus this if the hex is on the viewer's flank."""
_USUAL_HITS = 0.72
"""About the share of shots that pass the miss tests."""
_STRIDE = 520
"""A power of two would put a whole column of steps into one line of the processor's cache."""
FURTHEST = 255
"""The greatest distance between a hex and an enemy that an `Exchange` can judge."""


def _toll_of_one(field: Battlefield, kit: UnitType, victims: tuple[UnitType, ...], front: bool, radius: int) -> Floats:
    key = _toll_of_one, kit, victims, front, radius
    if (toll := field.map_cache.memo.get(key)) is None:
        rules = field.settings.direct_fire
        tolls = [0.0] * _RANGES
        for weapon in kit.weapons:
            shots = min(one.rate for one in kit.weapons) * _USUAL_HITS / 100
            for distance, hit in enumerate(weapon.hit[:radius], start=1):
                for victim in victims:
                    if can_engage(kit, weapon, victim) and (
                        chance := kill_chance(rules, weapon, distance, victim, front)
                    ):
                        tolls[distance] += shots * hit * chance * victim.value
                        break
        toll = field.map_cache.remember(key, np.array(tolls))
    found: Floats = toll
    return found


def toll_by_range(field: Battlefield, firer: TacticalUnit, target: TacticalUnit, front: bool) -> Floats:
    """About how many points a turn's fire would destroy, at each range."""
    radius = field.halted_radius(firer)
    key = toll_by_range, firer.fighting, target.fighting, front, radius
    if (toll := field.map_cache.memo.get(key)) is None:
        victims = tuple([kit for kit, _ in target.fighting])
        whole = sum([kit.value * n for kit, n in target.fighting])
        toll = sum([_toll_of_one(field, kit, victims, front, radius) * pieces for kit, pieces in firer.fighting])
        toll = field.map_cache.remember(key, toll / np.sqrt(1 + np.square(toll / whole)))
    found: Floats = toll
    return found


def _duel(field: Battlefield, unit: TacticalUnit, enemy: TacticalUnit) -> bytes:
    """For each code, the points that the unit would lose and win in a turn, and 1 if it would be seen.

    It means to show its front."""
    duel = np.zeros((3, 2, _RANGES))
    duel[0] = 0.8 * toll_by_range(field, enemy, unit, True) + 0.2 * toll_by_range(field, enemy, unit, False)
    duel[1] = toll_by_range(field, unit, enemy, True), toll_by_range(field, unit, enemy, False)
    duel[2, :, 1 : field.halted_radius(enemy) + 1] = 1
    return duel.tobytes()


def _tables(ground: MapCache) -> tuple[Ints, Ints]:
    """The window's slot for each step, with a corner that is never in sight for those outside it; and for each facing
    what each slot adds to a code."""
    if (tables := ground.memo.get(_tables)) is None:
        steps = ground.lines.window.steps
        grid = ground.lines.grid
        slots = np.zeros(_STRIDE * _STRIDE, np.intp)
        slots[np.array(steps) @ (_STRIDE, 1)] = np.arange(len(steps))
        flanks = [[_RANGES * (grid.alignment(facing, *step) < 0) for step in steps] for facing in range(6)]
        tables = ground.memo[_tables] = slots, np.array(flanks, np.uint8)
    found: tuple[Ints, Ints] = tables
    return found


def _codes(field: Battlefield, enemy: TacticalUnit, aloft: bool) -> bytes:
    ranges = np.frombuffer(field.lines.outlook(enemy.cell, enemy.flying, aloft).ranges, np.uint8)
    return bytes(ranges + _tables(field.map_cache)[1][enemy.facing])


def squares(ground: MapCache) -> Ints:
    """A number for each cell, such that the difference of two is the place in `_tables` of the step between them."""
    if (numbers := ground.memo.get(squares)) is None:
        numbers = ground.memo[squares] = ground.lines.axial[0].astype(np.intp) * _STRIDE + ground.lines.axial[1]
    found: Ints = numbers
    return found


@lru_cache(maxsize=256)
def _rows(count: int, length: int) -> Ints:
    """Where each of some rows begins, when they are laid end to end."""
    return np.arange(count)[:, None] * length


class Exchange:
    """The figures of a unit's duels, each for every enemy (rows) and hex (columns). Hexes are given as `squares`."""

    __slots__ = ("_codes", "_duels")

    def __init__(self, field: Battlefield, unit: TacticalUnit, enemies: list[TacticalUnit], hexes: Ints) -> None:
        ground = field.map_cache
        aloft = unit.flying
        radius = field.unaided_radius
        windows = []
        duels = []
        for enemy in enemies:
            sight = _codes, enemy.cell, enemy.facing, enemy.flying, aloft
            windows.append(ground.memo.get(sight) or ground.remember(sight, _codes(field, enemy, aloft)))
            pair = _duel, unit.fighting, enemy.fighting, radius
            duels.append(ground.memo.get(pair) or ground.remember(pair, _duel(field, unit, enemy)))
        steps = hexes - squares(ground).take([enemy.cell for enemy in enemies])[:, None]
        slots = _tables(ground)[0].take(steps) + _rows(len(enemies), len(windows[0]))
        self._codes = np.frombuffer(b"".join(windows), np.uint8).take(slots) + _rows(len(enemies), 6 * _RANGES)
        self._duels = np.frombuffer(b"".join(duels))

    def losses(self) -> Floats:
        return self._duels.take(self._codes)

    def gains(self) -> Floats:
        return self._duels[2 * _RANGES :].take(self._codes)

    def watched(self) -> Floats:
        return self._duels[4 * _RANGES :].take(self._codes)
