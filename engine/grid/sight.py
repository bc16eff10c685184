"""Fields of view over uneven ground, from precomputed rays."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints, axial_length
from engine.grid.shapes import ray

_OFF_MAP = 1000
"""The blocking level off the map, so that a line along the edge is judged by the hex that is on it."""
_LONGEST_SMALL = 30
"""Below this radius, that level times a line's length fits in 16 bits."""


@dataclass(frozen=True)
class _Rays:
    """Every line from the origin to a hex within a radius.

    A line passes through *gates*. A gate is the two hexes that it runs between, or one hex that it crosses, twice over.
    """

    q: Ints
    r: Ints
    """The axial step to each target."""
    one_hand: Ints
    other_hand: Ints
    """The two hexes of each gate, by their places among the targets."""
    target: Ints
    gate: Ints
    step: Ints
    length: Ints
    """For each passing of a gate: the line's target, the gate, how far along the line it is, and the line's length."""


@lru_cache(maxsize=32)
def _rays(radius: int) -> _Rays:
    span = range(-radius, radius + 1)
    targets = [(q, r) for q in span for r in span if axial_length(q, r) <= radius]
    places = {target: place for place, target in enumerate(targets)}
    gates: dict[tuple[int, int], int] = {}
    crossings = []
    for place, end in enumerate(targets):
        for steps_along, (left, right) in enumerate(ray(*end), start=1):
            gate_number = gates.setdefault((places[left], places[right]), len(gates))
            crossings.append((place, gate_number, steps_along, axial_length(*end)))
    # The copies make each column contiguous, which is quicker to read.
    q, r = np.array(targets).T.copy()
    one_hand, other_hand = np.array(list(gates), np.intp).reshape(-1, 2).T.copy()
    target, gate, step, length = np.array(crossings, np.intp).reshape(-1, 4).T.copy()
    small = np.int16 if radius < _LONGEST_SMALL else np.int32
    return _Rays(q, r, one_hand, other_hand, target, gate, step.astype(small), length.astype(small))


class _Margined:
    """A map's layers within a margin, so that no ray leaves them and each is the same step from anywhere."""

    def __init__(self, grid: Grid, levels: Ints, blocking: Ints, radius: int) -> None:
        def padded(layer: Ints, off_map: int) -> Ints:
            return np.pad(layer.reshape(grid.shape), radius, constant_values=off_map).reshape(-1)

        self.rays = _rays(radius)
        self._radius = radius
        self._width = grid.columns + 2 * radius
        self.cells = padded(np.arange(grid.size, dtype=np.int32), -1)
        self.levels = padded(levels.astype(np.int16), 0)
        self.blocking = padded(blocking.astype(np.int16), _OFF_MAP)
        self.crossings = np.bincount(self.rays.target, minlength=len(self.rays.q))
        """How many gates lie on the way to each target."""
        self._is_pointy = grid.orientation == "pointy"
        self._steps = []
        """From an origin in an even line of hexes, and from one in an odd line."""
        for parity in 0, 1:
            q, r = grid.axial(parity, parity)
            cols, rows = grid.offset(self.rays.q + q, self.rays.r + r)
            self._steps.append((rows - parity) * self._width + cols - parity)

    def around(self, origin: Hex) -> Ints:
        """The place in these layers of each ray's target."""
        col, row = origin
        line = row if self._is_pointy else col
        centre = (row + self._radius) * self._width + col + self._radius
        return self._steps[line % 2] + centre


class Sight:
    """Answers what can be seen from where.

    A line slopes evenly from the viewer's level to the target's. A hex between them blocks it if its blocking
    level is strictly above the line; the end hexes never block. Along a hexside, both hexes must block.
    """

    def __init__(self, grid: Grid, levels: Ints, blocking: Ints) -> None:
        self._grid = grid
        self._levels = levels.ravel()
        self._blocking = blocking.ravel()
        self._margined = lru_cache(maxsize=2)(partial(_Margined, grid, self._levels, self._blocking))

    def field_of_view(self, origin: Hex, radius: int, eye_lift: int = 0, target_lift: int = 0) -> Ints:
        """The cells seen from `origin`, itself included. Either end of the lines may be lifted by some levels."""
        layers = self._margined(radius)
        eye = self._levels.item(self._grid.cell(origin)) + eye_lift
        rays = layers.rays
        places = layers.around(origin)
        rise = layers.levels.take(places) + (target_lift - eye)
        obstacle = layers.blocking.take(places) - eye
        # A gate is only as high as the lower of its hexes.
        gate_height = np.minimum(obstacle.take(rays.one_hand), obstacle.take(rays.other_hand)).take(rays.gate)
        # Slopes are compared by cross-multiplying, which keeps to whole numbers.
        blocked = gate_height * rays.length > rise.repeat(layers.crossings) * rays.step
        cells = layers.cells.take(places)
        cells[rays.target.compress(blocked)] = -1
        return cells.compress(cells >= 0)

    def rises_above(self, between: Hex, start: Hex, end: Hex, eye_lift: int = 0, target_lift: int = 0) -> bool:
        """Whether a hex that a line passes is high enough to block it."""
        grid = self._grid
        eye = int(self._levels[grid.cell(start)]) + eye_lift
        rise = int(self._levels[grid.cell(end)]) + target_lift - eye
        blocking = int(self._blocking[grid.cell(between)]) if between in grid else _OFF_MAP
        height = blocking - eye
        return height * grid.distance(start, end) > rise * grid.distance(start, between)

    def is_clear(self, start: Hex, end: Hex) -> bool:
        """Whether the line between two hexes is unobstructed, however long."""
        grid = self._grid
        for gate in ray(*grid.between(start, end)):
            if all(self.rises_above(grid.moved(start, *hand), start, end) for hand in gate):
                return False
        return True
