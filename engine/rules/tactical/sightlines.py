"""Ranges, bearings and lines of sight on one map, worked out once and kept."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import Ints, Mask, axial_length
from engine.grid.shapes import ray
from engine.grid.sight import Sight
from engine.rules.tactical.terrain import Terrain
from engine.rules.tactical.troops import Troop

_STRIDE = 1 << 13
"""More than twice any axial step on a map, so that one number can stand for a step."""
_LONGEST_KEPT = 150


class _Lengths(dict[int, int]):
    """The hexes in each step. Only the shorter ones are kept."""

    def __missing__(self, step: int) -> int:
        dq, dr = divmod(step + _STRIDE // 2, _STRIDE)
        length = axial_length(dq, dr - _STRIDE // 2)
        if length <= _LONGEST_KEPT:
            self[step] = length
        return length


_LENGTHS = _Lengths()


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


class Window:
    """A square of axial steps around a viewer, with a numbered slot for each."""

    def __init__(self, horizon: int) -> None:
        span = range(-horizon, horizon + 1)
        self.steps = [(q, r) for q in span for r in span]
        self.slots = {q * _STRIDE + r: slot for slot, (q, r) in enumerate(self.steps)}
        self.shades = np.zeros((len(self.steps),) * 2, bool)
        """For smoke in a slot, the slots whose lines pass through it."""
        self.grazes: list[list[tuple[int, int]]] = [[] for _ in self.steps]
        """For smoke in a slot, the slots whose lines run along its sides, each with the slot on the other hand."""
        self.crossed: list[dict[int, int | None]] = [{} for _ in self.steps]
        """For the line to a slot, each step that it passes, with the slot on the other hand if it only grazes it."""
        for slot, step in enumerate(self.steps):
            for hands in ray(*step) if 1 < axial_length(*step) <= horizon else ():
                one, other = (self.slots[q * _STRIDE + r] for q, r in hands)
                for (q, r), own, partner in (hands[0], one, other), (hands[1], other, one):
                    self.crossed[slot][q * _STRIDE + r] = None if own == partner else partner
                    self.shades[own, slot] = own == partner
                    self.grazes[own] += [(slot, partner)] * (own != partner)


window = lru_cache(maxsize=2)(Window)


class Sightlines:
    """A helicopter, at either end of a line, counts as one level above its hex."""

    def __init__(self, terrain: Terrain, horizon: int) -> None:
        self._terrain, self.grid, self.horizon = terrain, terrain.grid, horizon
        self.outlook = lru_cache(maxsize=8192)(self._outlook)
        self._through_smoke = lru_cache(maxsize=1024)(self._in_view_through)
        self._bearings: dict[int, int] = {}

    @cached_property
    def window(self) -> Window:
        return window(self.horizon)

    @cached_property
    def axial(self) -> tuple[Ints, Ints]:
        return self.grid.axial(*self.grid.split(np.arange(self.grid.size, dtype=np.int32)))

    @cached_property
    def places(self) -> memoryview:
        """A number for each cell, such that the difference of two names the step between them."""
        return (self.axial[0] * _STRIDE + self.axial[1]).data

    @cached_property
    def _axes(self) -> tuple[memoryview, memoryview]:
        return self.axial[0].data, self.axial[1].data

    @cached_property
    def sight(self) -> Sight:
        levels = self._terrain.board.flat("level")
        return Sight(self.grid, levels, levels + self._terrain.columns["height"])

    def between(self, start: int, end: int) -> tuple[int, int]:
        q, r = self._axes
        return q[end] - q[start], r[end] - r[start]

    def distance(self, start: int, end: int) -> int:
        return _LENGTHS[self.places[end] - self.places[start]]

    def distances(self, start: int, troops: Iterable[Troop]) -> dict[Troop, int]:
        places, origin = self.places, self.places[start]
        return {troop: _LENGTHS[places[troop.cell] - origin] for troop in troops}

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
        distances, slots = axial_length(dq, dr), (dq + horizon) * (2 * horizon + 1) + dr + horizon
        ranges = np.zeros((2 * horizon + 1) ** 2, np.uint8)
        ranges[slots] = distances
        within = np.bincount(distances, minlength=horizon + 1).cumsum().tolist()
        order = np.argsort(distances, kind="stable")
        return Outlook(cells[order].astype(np.intp), slots[order].astype(np.int16), within, ranges.tobytes())

    def _is_walled(self, start: int, slot: int, partner: int, lifts: tuple[bool, bool], smoke: Collection[int]) -> bool:
        """Whether a line that runs along the side of a smoked hex is blocked by the hex on its other hand."""
        grid, origin = self.grid, self.grid.hex(start)
        end, beside = (grid.moved(origin, *self.window.steps[one]) for one in (slot, partner))
        return beside not in grid or grid.cell(beside) in smoke or self.sight.rises_above(beside, origin, end, *lifts)

    def clear_range(self, start: int, end: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> int:
        """The range between two hexes if the line is clear and within the horizon, otherwise 0."""
        window, places = self.window, self.places
        origin = places[start]
        if (slot := window.slots.get(places[end] - origin)) is None:
            return 0
        distance, crossed = self.outlook(start, aloft, at_aircraft).ranges[slot], window.crossed[slot]
        for cloud in smoke if distance > 1 else ():
            if (step := places[cloud] - origin) in crossed:
                partner = crossed[step]
                if partner is None or self._is_walled(start, slot, partner, (aloft, at_aircraft), smoke):
                    return 0
        return distance

    def in_view(self, start: int, radius: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> Ints:
        if smoke:
            places, origin = self.places, self.places[start]
            if near := [cloud for cloud in smoke if 0 < _LENGTHS[places[cloud] - origin] < radius]:
                return self._through_smoke(start, radius, aloft, at_aircraft, frozenset(near))
        outlook = self.outlook(start, aloft, at_aircraft)
        return outlook.cells[: outlook.within[radius]]

    def _in_view_through(self, start: int, radius: int, aloft: bool, at_aircraft: bool, smoke: frozenset[int]) -> Ints:
        outlook, window = self.outlook(start, aloft, at_aircraft), self.window
        screens = [window.slots[self.places[cloud] - self.places[start]] for cloud in smoke]
        shaded: Mask = np.logical_or.reduce(window.shades.take(screens, axis=0))
        for screen in screens:
            for slot, partner in window.grazes[screen]:
                if 0 < outlook.ranges[slot] <= radius and not shaded[slot]:
                    shaded[slot] = self._is_walled(start, slot, partner, (aloft, at_aircraft), smoke)
        count = outlook.within[radius]
        return outlook.cells[:count][~shaded.take(outlook.slots[:count])]
