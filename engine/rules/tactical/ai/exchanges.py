"""Judging hexes: what fire they draw, and what shots they offer.

A unit weighs hundreds of hexes against every enemy nearby, so it is all done by looking up the tables of `duels`.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import DIRECTIONS, Floats, Ints, axial_length
from engine.rules.tactical.ai.duels import CODES, ON_HIS_FLANK, OUT_OF_SIGHT, RANGES, TABLE_ROWS, duel
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.state.battlefield import Battlefield, MapCache
from engine.rules.tactical.state.units import THERMAL, Fighting, TacticalUnit

_MANY = 0.4
"""The share of a place's hexes that must see a hex, for it to count in full."""
_OUTSIDE = OUT_OF_SIGHT * RANGES + RANGES - 1
"""The code of a hex beyond the horizon."""


class Viewpoint(NamedTuple):
    """How the hexes around one cell look from it."""

    codes: bytes
    """The code of each slot in its window."""
    origin: int
    """What is taken from a hex's mark, to look its slot up."""


class _WindowTables:
    """What turns the step from a viewpoint to a hex into a code."""

    def __init__(self, map_cache: MapCache) -> None:
        ruler = map_cache.ruler
        self.middle = (ruler.horizon + 1) * ruler.stride
        self.slots = np.zeros(2 * self.middle + 1, np.intp)
        """The window's slot for each step plus `middle`. Any outside it gets slot 0, a corner never in sight."""
        for step, slot in ruler.window_slots.items():
            self.slots[step + self.middle] = slot
        steps = map_cache.lines.window.steps
        distances = np.array([axial_length(*step) for step in steps])
        within = distances <= ruler.horizon
        self.blind = np.where(within, distances + OUT_OF_SIGHT * RANGES, _OUTSIDE).astype(np.uint8)
        """The code of each slot that cannot be seen."""
        self.distances = np.where(within, distances, RANGES - 1).astype(np.uint8)
        behind = [[ruler.grid.alignment(facing, *step) < 0 for step in steps] for facing in DIRECTIONS]
        self.clear = np.where(behind, self.distances + ON_HIS_FLANK * RANGES, self.distances).astype(np.uint8)
        """For each facing, the code of each slot that can."""


def _tables(map_cache: MapCache) -> _WindowTables:
    return map_cache.memo.get(_WindowTables) or map_cache.remember(_WindowTables, _WindowTables(map_cache))


def _viewpoint_of(field: Battlefield, enemy: TacticalUnit, at_aircraft: bool) -> Viewpoint:
    """What an enemy sees, through the smoke as it lies."""
    map_cache = field.map_cache
    smoke = () if enemy.vision == THERMAL else field.smoke.around(enemy.cell, field.horizon)
    clear = field.lines.clear_slots(enemy.cell, enemy.flying, at_aircraft, smoke)
    key = _viewpoint_of, enemy.cell, enemy.facing, clear
    known: Viewpoint | None = map_cache.memo.get(key)
    if known:
        return known
    tables = _tables(map_cache)
    bits = np.frombuffer(clear.to_bytes(len(tables.blind) // 8 + 1, "little"), np.uint8)
    is_clear = np.unpackbits(bits, count=len(tables.blind), bitorder="little")
    codes = np.where(is_clear, tables.clear[enemy.facing], tables.blind).tobytes()
    return map_cache.remember(key, Viewpoint(codes, map_cache.ruler.marks[enemy.cell] - tables.middle))


def viewpoint_of_place(map_cache: MapCache, middle: int, cells: tuple[int, ...]) -> Viewpoint:
    """What some hexes near one cell see between them. The second band is for what only a few of them do."""
    key = viewpoint_of_place, middle, cells
    known: Viewpoint | None = map_cache.memo.get(key)
    if known:
        return known
    tables = _tables(map_cache)
    origin = map_cache.ruler.marks[middle] - tables.middle
    viewers = np.zeros(len(tables.blind), np.intp)
    for cell in cells:
        marks = map_cache.ruler.mark_array.take(map_cache.lines.outlook(cell, False, False).cells)
        viewers[tables.slots.take(marks - origin, mode="clip")] += 1
    codes = np.where(viewers >= _MANY * len(cells), tables.distances, tables.distances + ON_HIS_FLANK * RANGES)
    codes = np.where(viewers, codes, tables.blind).astype(np.uint8)
    return map_cache.remember(key, Viewpoint(codes.tobytes(), origin))


@lru_cache(maxsize=1024)
def _row_starts(count: int, length: int) -> Ints:
    """Where each of some rows begins, when they are laid end to end."""
    return np.arange(count)[:, None] * length


class Exchanges:
    """The figures of a unit's duels: a row for each enemy and then for each place, and a column for each hex.

    Hexes are given by their marks, and `places` as their viewpoints with the unit's table for each. `suspicion`
    multiplies the figures of the places.
    """

    __slots__ = ("_duels", "_positions")

    def __init__(
        self,
        knowledge: TacticalKnowledge,
        unit: TacticalUnit,
        enemies: Sequence[TacticalUnit],
        places: Sequence[tuple[Viewpoint, bytes]],
        suspicion: float,
        marks: Ints,
    ) -> None:
        field = knowledge.field
        map_cache = field.map_cache
        # A contact is replaced when he changes, and within a turn smoke only grows.
        viewpoints: dict[TacticalUnit, Viewpoint] = knowledge.notes((Viewpoint, unit.flying, len(field.smoke.cells)))
        key = duel, unit.fighting, unit.mounted, field.radii
        tables: dict[Fighting, bytes] = map_cache.memo.get(key) or map_cache.remember(key, {})
        windows = []
        origins = []
        duels = []
        for enemy in enemies:
            if enemy not in viewpoints:
                viewpoints[enemy] = _viewpoint_of(field, enemy, unit.flying)
            window, origin = viewpoints[enemy]
            windows.append(window)
            origins.append(origin)
            duels.append(tables.get(enemy.fighting) or tables.setdefault(enemy.fighting, duel(field, unit, enemy)))
        for (window, origin), table in places:
            windows.append(window)
            origins.append(origin)
            duels.append(table)
        slots = _tables(map_cache).slots.take(marks - np.array(origins)[:, None], mode="clip")
        slots += _row_starts(len(windows), len(windows[0]))
        codes = np.frombuffer(b"".join(windows), np.uint8).take(slots)
        self._positions: Ints = codes + _row_starts(len(windows), TABLE_ROWS * CODES)
        self._duels: Floats = np.frombuffer(bytearray().join(duels))
        if places:
            self._duels[len(enemies) * TABLE_ROWS * CODES :] *= suspicion

    def figures(self, table_row: int) -> Floats:
        """One kind of figure, such as `REPLY`, in an array of its own."""
        return self._duels[table_row * CODES :].take(self._positions)
