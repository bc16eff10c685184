"""Lines of sight on one map, worked out once and kept, and what smoke does to them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints, axial_length
from engine.grid.shapes import Step, ray
from engine.grid.sight import Sight
from engine.rules.tactical.state.ruler import Ruler
from engine.rules.tactical.state.terrain import Terrain
from engine.rules.tactical.state.units import TacticalUnit


@dataclass(frozen=True, slots=True)
class Outlook:
    """Everything with a clear line from one hex, whatever the light."""

    cells: Ints
    """The cells in the clear, nearest first."""
    slots: Ints
    """The slot of each in the window."""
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
        self.steps: list[Step] = [(q, r) for q in span for r in span]
        self.shades = [0] * len(self.steps)
        """For smoke in a slot, as bits, the slots whose lines pass through it."""
        self.grazes: list[list[tuple[int, int]]] = [[] for _ in self.steps]
        """For smoke in a slot, the slots whose lines run along its sides, each with the slot on the other hand."""
        slots = {step: slot for slot, step in enumerate(self.steps)}
        for target, step in enumerate(self.steps):
            if axial_length(*step) > horizon:
                continue
            for left_step, right_step in ray(*step):
                left = slots[left_step]
                right = slots[right_step]
                if left == right:
                    self.shades[left] |= 1 << target
                else:
                    self.grazes[left].append((target, right))
                    self.grazes[right].append((target, left))


_window = lru_cache(maxsize=2)(Window)


class Sightlines:
    """What can be seen from where. A helicopter, at either end of a line, counts as one level above its hex.

    `aloft` says that the viewer is one, and `at_aircraft` that the target is. `smoke` may leave out any smoked cells
    that are further off than the lines reach.
    """

    def __init__(self, terrain: Terrain, ruler: Ruler) -> None:
        self._terrain = terrain
        self._ruler = ruler
        self._grid = terrain.grid
        # About 4 KB each, and enough for a turn of several thousand units.
        self.outlook = lru_cache(maxsize=16_384)(self._outlook)
        self._shadow = lru_cache(maxsize=32_768)(self._shadow_of)
        self._unhidden = lru_cache(maxsize=8192)(self._unhidden_cells)

    @cached_property
    def window(self) -> Window:
        return _window(self._ruler.horizon)

    @cached_property
    def sight(self) -> Sight:
        levels = self._terrain.board.flat("level")
        return Sight(self._grid, levels, levels + self._terrain.columns["height"])

    def _outlook(self, cell: int, aloft: bool, at_aircraft: bool) -> Outlook:
        ruler = self._ruler
        horizon = ruler.horizon
        width = 2 * horizon + 1
        cells = self.sight.field_of_view(self._grid.hex(cell), horizon, aloft, at_aircraft).astype(np.intp)
        dq = ruler.q.take(cells) - ruler.q[cell]
        dr = ruler.r.take(cells) - ruler.r[cell]
        distances = axial_length(dq, dr)
        slots = (dq + horizon) * width + dr + horizon
        ranges = np.zeros(width * width, np.uint8)
        ranges[slots] = distances
        within = np.bincount(distances, minlength=horizon + 1).cumsum().tolist()
        clear = int.from_bytes(np.packbits(ranges, bitorder="little").tobytes(), "little")
        own_slot = len(ranges) // 2
        clear |= 1 << own_slot
        nearest_first = np.argsort(distances, kind="stable")
        return Outlook(cells.take(nearest_first), slots.take(nearest_first), within, ranges.tobytes(), clear)

    def _shadow_of(self, start: int, cloud: int, aloft: bool, at_aircraft: bool) -> Shadow:
        grid = self._grid
        ruler = self._ruler
        window = self.window
        outlook = self.outlook(start, aloft, at_aircraft)
        cloud_slot = ruler.window_slots[ruler.marks[cloud] - ruler.marks[start]]
        hidden = window.shades[cloud_slot] & outlook.clear
        grazed: dict[int, int] = {}
        origin = grid.hex(start)
        for target, other_hand in window.grazes[cloud_slot]:
            if not outlook.ranges[target]:
                continue
            end = grid.moved(origin, *window.steps[target])
            beside = grid.moved(origin, *window.steps[other_hand])
            if beside not in grid or self.sight.rises_above(beside, origin, end, aloft, at_aircraft):
                hidden |= 1 << target
            else:
                cell = grid.cell(beside)
                grazed[cell] = grazed.get(cell, 0) | 1 << target
        return Shadow(hidden, tuple(grazed.items()))

    def _hidden_by(self, start: int, clouds: list[int], aloft: bool, at_aircraft: bool) -> int:
        """The slots, as bits, that some smoked cells hide from a hex."""
        all_hidden = 0
        for cloud in clouds:
            hidden, grazed = self._shadow(start, cloud, aloft, at_aircraft)
            all_hidden |= hidden
            for beside, slots in grazed:
                if beside in clouds:
                    all_hidden |= slots
        return all_hidden

    def clear_range(self, start: int, end: int, aloft: bool, at_aircraft: bool) -> int:
        """The range between two hexes if the ground leaves the line clear and it is within the horizon, otherwise 0."""
        ruler = self._ruler
        slot = ruler.window_slots.get(ruler.marks[end] - ruler.marks[start])
        if slot is None:
            return 0
        return self.outlook(start, aloft, at_aircraft).ranges[slot]

    def in_the_clear(self, start: int, aloft: bool, units: Iterable[TacticalUnit]) -> list[TacticalUnit]:
        """Those of some units that have a `clear_range` from a hex."""
        marks = self._ruler.marks
        origin = marks[start]
        slots = self._ruler.window_slots
        ranges = self.outlook(start, aloft, False).ranges
        return [
            unit
            for unit in units
            # Slot 0 is a corner of the window, which is never in sight.
            if ranges[slots.get(marks[unit.cell] - origin, 0)]
            or (unit.flying and self.clear_range(start, unit.cell, aloft, True))
        ]

    def clear_slots(self, start: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> int:
        """The slots, as bits, that neither the ground nor smoke hides from a hex."""
        clear = self.outlook(start, aloft, at_aircraft).clear
        clouds = self._ruler.cells_between(start, self._ruler.horizon, smoke)
        return clear & ~self._hidden_by(start, clouds, aloft, at_aircraft)

    def is_smoked(self, start: int, end: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> bool:
        """Whether smoke blocks a line that has a `clear_range`."""
        ruler = self._ruler
        clouds = ruler.cells_along(start, end, smoke)
        if not clouds:
            return False
        slot = ruler.window_slots[ruler.marks[end] - ruler.marks[start]]
        return bool(self._hidden_by(start, clouds, aloft, at_aircraft) >> slot & 1)

    def in_view(self, start: int, radius: int, aloft: bool, at_aircraft: bool, smoke: Collection[int]) -> Ints:
        """The cells within a radius that have a clear line from a hex."""
        clouds = self._ruler.cells_between(start, radius, smoke) if smoke else ()
        hidden = self._hidden_by(start, clouds, aloft, at_aircraft) if clouds else 0
        if hidden:
            return self._unhidden(start, radius, aloft, at_aircraft, hidden)
        outlook = self.outlook(start, aloft, at_aircraft)
        return outlook.cells[: outlook.within[radius]]

    def _unhidden_cells(self, start: int, radius: int, aloft: bool, at_aircraft: bool, hidden: int) -> Ints:
        """The cells in the clear within a radius, less those whose slots are `hidden`."""
        outlook = self.outlook(start, aloft, at_aircraft)
        count = outlook.within[radius]
        bits = (outlook.clear & ~hidden).to_bytes(len(outlook.ranges) // 8 + 1, "little")
        clear_slots = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little")
        return outlook.cells.compress(clear_slots.take(outlook.slots[:count]))
