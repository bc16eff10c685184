"""Judging hexes: what fire they draw, and what shots they offer.

A unit weighs hundreds of hexes against every enemy nearby for each move, so it is all done by looking up tables.
What matters about a hex to one enemy is its *code*: the range, or 0 if he has no line to it, plus `_RANGES` if it lies
on his flank.
"""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import DIRECTIONS, Floats, Ints
from engine.rules.tactical.mechanics.gunnery import can_engage, kill_chance
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.state.battlefield import Battlefield, MapCache
from engine.rules.tactical.state.units import TacticalUnit

_RANGES = 32
"""More than the longest range at which anything can see."""
_CODES = 2 * _RANGES
_LOSSES = 0
_GAINS = 1
_SEEN = 2
_DUEL_ROWS = 3
"""A duel's table has those three rows."""
_USUAL_HITS = 0.72
"""About the share of shots that pass the miss tests."""
_ON_THE_FRONT = 0.8
_ON_THE_FLANK = 0.2
"""The shares of the enemy's fire that strike a unit that means to show him its front."""


def _losses_to_one_piece(
    field: Battlefield, firer: UnitType, victims: tuple[UnitType, ...], front: bool, radius: int
) -> Floats:
    """About how many points one piece would destroy in a turn, at each range, if there were no end of victims."""
    key = _losses_to_one_piece, firer, victims, front, radius
    known: Floats | None = field.map_cache.memo.get(key)
    if known is not None:
        return known
    rules = field.settings.direct_fire
    rate = min((weapon.rate for weapon in firer.weapons), default=0)
    hits_per_percent = rate * _USUAL_HITS / 100
    losses = [0.0] * _RANGES
    for weapon in firer.weapons:
        targets = [victim for victim in victims if can_engage(firer, weapon, victim)]
        for distance, percent in enumerate(weapon.hit[:radius], start=1):
            for victim in targets:
                chance = kill_chance(rules, weapon, distance, victim, front)
                if chance:
                    losses[distance] += hits_per_percent * percent * chance * victim.value
                    break
    return field.map_cache.remember(key, np.array(losses))


def losses_by_range(field: Battlefield, firer: TacticalUnit, target: TacticalUnit, front: bool) -> Floats:
    """About how many points a turn's fire would destroy, at each range."""
    radius = field.halted_radius(firer)
    key = losses_by_range, firer.fighting, target.fighting, front, radius
    known: Floats | None = field.map_cache.memo.get(key)
    if known is not None:
        return known
    victims = tuple([unit_type for unit_type, _ in target.fighting])
    whole_value = sum([unit_type.value * count for unit_type, count in target.fighting])
    unlimited = np.zeros(_RANGES)
    for unit_type, pieces in firer.fighting:
        unlimited += _losses_to_one_piece(field, unit_type, victims, front, radius) * pieces
    # It levels off smoothly at all that the target has to lose.
    losses: Floats = unlimited / np.sqrt(1 + np.square(unlimited / whole_value))
    return field.map_cache.remember(key, losses)


def _duel(field: Battlefield, unit: TacticalUnit, enemy: TacticalUnit) -> bytes:
    """For each code, the points that a unit would lose and win in a turn, and 1 if it would be seen."""
    duel = np.zeros((_DUEL_ROWS, 2, _RANGES))
    from_front = losses_by_range(field, enemy, unit, front=True)
    from_flank = losses_by_range(field, enemy, unit, front=False)
    duel[_LOSSES] = _ON_THE_FRONT * from_front + _ON_THE_FLANK * from_flank
    duel[_GAINS] = losses_by_range(field, unit, enemy, front=True), losses_by_range(field, unit, enemy, front=False)
    duel[_SEEN, :, 1 : field.halted_radius(enemy) + 1] = 1
    return duel.tobytes()


class _WindowTables:
    """What turns the step from an enemy to a hex into a code."""

    def __init__(self, map_cache: MapCache) -> None:
        ruler = map_cache.ruler
        self.middle = (ruler.horizon + 1) * ruler.stride
        self.slots = np.zeros(2 * self.middle + 1, np.intp)
        """The window's slot for each step plus `middle`. Any outside it gets slot 0, a corner never in sight."""
        for step, slot in ruler.window_slots.items():
            self.slots[step + self.middle] = slot
        steps = map_cache.lines.window.steps
        behind = [[ruler.grid.alignment(facing, *step) < 0 for step in steps] for facing in DIRECTIONS]
        self.flanks = np.where(behind, _RANGES, 0).astype(np.uint8)
        """For each facing, what each slot adds to a code."""


def _codes(field: Battlefield, tables: _WindowTables, enemy: TacticalUnit, at_aircraft: bool) -> bytes:
    """The code of each slot in an enemy's window."""
    ranges = np.frombuffer(field.lines.outlook(enemy.cell, enemy.flying, at_aircraft).ranges, np.uint8)
    return bytes(ranges + tables.flanks[enemy.facing])


@lru_cache(maxsize=1024)
def _row_starts(count: int, length: int) -> Ints:
    """Where each of some rows begins, when they are laid end to end."""
    return np.arange(count)[:, None] * length


class Exchanges:
    """The figures of a unit's duels, each for every enemy (rows) and hex (columns). Hexes are given by their marks."""

    __slots__ = ("_duels", "_places")

    def __init__(self, field: Battlefield, unit: TacticalUnit, enemies: list[TacticalUnit], marks: Ints) -> None:
        map_cache = field.map_cache
        memo = map_cache.memo
        tables: _WindowTables = memo.get(_WindowTables) or map_cache.remember(_WindowTables, _WindowTables(map_cache))
        # Tables are kept as bytes, since joining those is far quicker than stacking arrays.
        windows = []
        duels = []
        origins = []
        for enemy in enemies:
            window_key = _codes, enemy.cell, enemy.facing, enemy.flying, unit.flying
            windows.append(
                memo.get(window_key) or map_cache.remember(window_key, _codes(field, tables, enemy, unit.flying))
            )
            duel_key = _duel, unit.fighting, enemy.fighting, field.unaided_radius
            duels.append(memo.get(duel_key) or map_cache.remember(duel_key, _duel(field, unit, enemy)))
            origins.append(map_cache.ruler.marks[enemy.cell] - tables.middle)
        slots = tables.slots.take(marks - np.array(origins)[:, None], mode="clip")
        slots += _row_starts(len(enemies), len(windows[0]))
        codes = np.frombuffer(b"".join(windows), np.uint8).take(slots)
        self._places: Ints = codes + _row_starts(len(enemies), _DUEL_ROWS * _CODES)
        self._duels: Floats = np.frombuffer(b"".join(duels))

    def losses(self) -> Floats:
        """The points that the unit would lose in a turn."""
        return self._duels[_LOSSES * _CODES :].take(self._places)

    def gains(self) -> Floats:
        """The points that it would destroy."""
        return self._duels[_GAINS * _CODES :].take(self._places)

    def seen(self) -> Floats:
        """1 where it would be seen."""
        return self._duels[_SEEN * _CODES :].take(self._places)
