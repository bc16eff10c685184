"""Ranges, bearings and lines of sight on one map, worked out once and kept."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Grid, Ints, axial_length
from engine.grid.shapes import ray
from engine.grid.sight import Sight
from engine.rules.tactical.state.terrain import Terrain
from engine.rules.tactical.state.units import TacticalUnit

_STRIDE = (1 << 16) + 67
"""More than twice any axial step on a map, so that one number can stand for a step. A power of two would make such
numbers collide as keys."""
_MOST_LISTED = 100_000


def _quickest(figures: Ints) -> Sequence[int]:
    """A list is the quicker to index, and a view takes far less memory."""
    return figures.tolist() if len(figures) <= _MOST_LISTED else figures.data


class _Ruler:
    """`lengths[marks[end] - marks[start] + zero]` is a distance. The difference of two `places` names a step."""

    def __init__(self, grid: Grid) -> None:
        self.axial: tuple[Ints, Ints] = grid.axial(*grid.split(np.arange(grid.size, dtype=np.int32)))
        q, r = self.axial
        across, down = (np.arange(-np.ptp(axis), np.ptp(axis) + 1, dtype=np.int16) for axis in self.axial)
        self.lengths = _quickest(axial_length(across[:, None], down).reshape(-1))
        self.marks = _quickest(q * len(down) + r)
        self.zero = len(self.lengths) // 2
        self.axes = (_quickest(q), _quickest(r))
        self.places = _quickest(q * _STRIDE + r)


_ruler = lru_cache(maxsize=2)(_Ruler)


@dataclass(frozen=True, slots=True)
class Outlook:
    """Everything with a clear line from one hex, whatever the light."""

    cells: Ints
    """Nearest first."""
    slots: Ints
    """The place of each in the window."""
    within: list[int]
    """How many of the cells lie within each radius."""
    ranges: bytes
    """The window, holding the range of each hex that is in the clear and 0 for the rest."""
    clear: int
    """The slots of its cells, as bits."""


class Shadow(NamedTuple):
    """What one smoked hex hides from a viewer, as bits for the slots of his window."""

    hidden: int
    grazed: tuple[tuple[int, int], ...]
    """The lines along its sides, by the cell on their other hand. They are hidden if that is smoked too."""


class Window:
    """A square of axial steps around a viewer, with a numbered slot for each."""

    def __init__(self, horizon: int) -> None:
        span = range(-horizon, horizon + 1)
        self.steps = [(q, r) for q in span for r in span]
        self.slots = {q * _STRIDE + r: slot for slot, (q, r) in enumerate(self.steps)}
        self.shades = [0] * len(self.steps)
        """For smoke in a slot, as bits, the slots whose lines pass through it."""
        self.grazes: list[list[tuple[int, int]]] = [[] for _ in self.steps]
        """For smoke in a slot, the slots whose lines run along its sides, each with the slot on the other hand."""
        for slot, step in enumerate(self.steps):
            for hands in ray(*step) if 1 < axial_length(*step) <= horizon else ():
                one, other = (self.slots[q * _STRIDE + r] for q, r in hands)
                for own, partner in (one, other), (other, one):
                    self.shades[own] |= (own == partner) << slot
                    self.grazes[own] += [(slot, partner)] * (own != partner)


window = lru_cache(maxsize=2)(Window)


class Sightlines:
    """A helicopter, at either end of a line, counts as one level above its hex."""

    def __init__(self, terrain: Terrain, horizon: int) -> None:
        self._terrain = terrain
        self.grid = terrain.grid
        self.horizon = horizon
        self.outlook = lru_cache(maxsize=8192)(self._outlook)
        self._shadow = lru_cache(maxsize=32_768)(self._shadow_of)
        self._bearings: dict[int, int] = {}
        ruler = _ruler(self.grid)
        self.axial = ruler.axial
        self.places = ruler.places
        self._axes = ruler.axes
        self._marks = ruler.marks
        self._lengths = ruler.lengths
        self._zero = ruler.zero

    @cached_property
    def window(self) -> Window:
        return window(self.horizon)

    @cached_property
    def sight(self) -> Sight:
        levels = self._terrain.board.flat("level")
        return Sight(self.grid, levels, levels + self._terrain.columns["height"])

    def between(self, start: int, end: int) -> tuple[int, int]:
        q, r = self._axes
        return q[end] - q[start], r[end] - r[start]

    def distance(self, start: int, end: int) -> int:
        return self._lengths[self._marks[end] - self._marks[start] + self._zero]

    def distances(self, start: int, units: Iterable[TacticalUnit]) -> dict[TacticalUnit, int]:
        marks = self._marks
        lengths = self._lengths
        origin = self._marks[start] - self._zero
        return {unit: lengths[marks[unit.cell] - origin] for unit in units}

    def near(self, start: int, units: Iterable[TacticalUnit], radius: int) -> list[tuple[TacticalUnit, int]]:
        """Those within a radius, each with its distance."""
        marks = self._marks
        lengths = self._lengths
        origin = self._marks[start] - self._zero
        band = (radius + 1) * self.grid.columns
        first = start - band
        last = start + band
        return [
            (unit, gap)
            for unit in units
            if first < (cell := unit.cell) < last and (gap := lengths[marks[cell] - origin]) <= radius
        ]

    def bearing(self, start: int, end: int) -> int:
        step = self.places[end] - self.places[start]
        if (bearing := self._bearings.get(step)) is None:
            bearing = self.grid.bearing(self.grid.hex(start), self.grid.hex(end))
            if step in self.window.slots:
                self._bearings[step] = bearing
        return bearing

    def _outlook(self, cell: int, aloft: bool, at_aircraft: bool) -> Outlook:
        horizon = self.horizon
        cells = self.sight.field_of_view(self.grid.hex(cell), horizon, aloft, at_aircraft)
        dq, dr = (axis[cells] - axis[cell] for axis in self.axial)
        distances = axial_length(dq, dr)
        slots = (dq + horizon) * (2 * horizon + 1) + dr + horizon
        ranges = np.zeros((2 * horizon + 1) ** 2, np.uint8)
        ranges[slots] = distances
        within = np.bincount(distances, minlength=horizon + 1).cumsum().tolist()
        order = np.argsort(distances, kind="stable")
        clear = int.from_bytes(np.packbits(ranges, bitorder="little").tobytes(), "little") | 1 << len(ranges) // 2
        return Outlook(cells[order].astype(np.intp), slots[order].astype(np.intp), within, ranges.tobytes(), clear)

    def _rises(self, start: int, slot: int, partner: int, lifts: tuple[bool, bool]) -> int:
        """The cell on the other hand of a line that grazes a hex, or -1 if it is high enough to block the line."""
        grid = self.grid
        origin = self.grid.hex(start)
        end, beside = (grid.moved(origin, *self.window.steps[one]) for one in (slot, partner))
        return -1 if beside not in grid or self.sight.rises_above(beside, origin, end, *lifts) else grid.cell(beside)

    def _shadow_of(self, start: int, cloud: int, aloft: bool, at_aircraft: bool) -> Shadow:
        outlook = self.outlook(start, aloft, at_aircraft)
        window = self.window
        screen = window.slots[self.places[cloud] - self.places[start]]
        shaded = window.shades[screen]
        grazed = dict[int, int]()
        for slot, partner in window.grazes[screen]:
            if outlook.ranges[slot]:
                beside = self._rises(start, slot, partner, (aloft, at_aircraft))
                grazed[beside] = grazed.get(beside, 0) | 1 << slot
        return Shadow(shaded & outlook.clear | grazed.pop(-1, 0), tuple(grazed.items()))

    def _shade(self, start: int, radius: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> int:
        """The slots, as bits, that smoke within less than a radius hides from a hex."""
        marks = self._marks
        lengths = self._lengths
        origin = self._marks[start] - self._zero
        shade = 0
        for cloud in smoke:
            if radius > lengths[marks[cloud] - origin] > 0:
                hidden, grazed = self._shadow(start, cloud, aloft, at_aircraft)
                shade |= hidden
                for beside, slots in grazed:
                    shade |= slots if beside in smoke else 0
        return shade

    def clear_range(self, start: int, end: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> int:
        """The range between two hexes if the line is clear and within the horizon, otherwise 0."""
        if (slot := self.window.slots.get(self.places[end] - self.places[start])) is None:
            return 0
        distance = self.outlook(start, aloft, at_aircraft).ranges[slot]
        smoked = distance > 1 and smoke and self._shade(start, distance, aloft, at_aircraft, smoke) >> slot & 1
        return 0 if smoked else distance

    def in_view(self, start: int, radius: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> Ints:
        outlook = self.outlook(start, aloft, at_aircraft)
        count = outlook.within[radius]
        if smoke and (shade := self._shade(start, radius, aloft, at_aircraft, smoke)):
            bits = (outlook.clear & ~shade).to_bytes(len(outlook.ranges) // 8 + 1, "little")
            clear = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little").take(outlook.slots[:count])
            return outlook.cells.compress(clear)
        return outlook.cells[:count]
