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
    """Every line from the origin to a hex within a radius. The last four arrays have an entry for each crossing."""

    q: Ints
    r: Ints
    one_hand: Ints
    other_hand: Ints
    """Of each gate: a hex that some line crosses, twice over, or the two that it runs between."""
    target: Ints
    gate: Ints
    step: Ints
    length: Ints


@lru_cache(maxsize=32)
def _rays(radius: int) -> _Rays:
    span = range(-radius, radius + 1)
    targets = [(q, r) for q in span for r in span if axial_length(q, r) <= radius]
    slot = {target: index for index, target in enumerate(targets)}
    gates = dict[tuple[int, int], int]()
    crossed = [
        (index, gates.setdefault((slot[one_hand], slot[other_hand]), len(gates)), step, axial_length(*target))
        for index, target in enumerate(targets)
        for step, (one_hand, other_hand) in enumerate(ray(*target), start=1)
    ]
    q, r = np.array(targets).T.copy()
    one_hand, other_hand = np.array(list(gates), np.intp).reshape(-1, 2).T.copy()
    target, gate, step, length = np.array(crossed, np.intp).reshape(-1, 4).T.copy()
    small = np.int16 if radius < _LONGEST_SMALL else np.int32
    return _Rays(q, r, one_hand, other_hand, target, gate, step.astype(small), length.astype(small))


class _Margined:
    """A map's layers within a margin, so that no ray leaves them and each is the same step from anywhere."""

    def __init__(self, grid: Grid, levels: Ints, blocking: Ints, radius: int) -> None:
        self.rays = _rays(radius)
        self._radius = radius
        self._width = grid.columns + 2 * radius
        layers = (np.arange(grid.size, dtype=np.int32), -1), (levels[:-1], 0), (blocking[:-1], _OFF_MAP)
        self.cells, self.levels, self.blocking = (
            np.pad(layer.reshape(grid.shape), radius, constant_values=beyond).reshape(-1) for layer, beyond in layers
        )
        self.crossings = np.bincount(self.rays.target, minlength=len(self.rays.q))
        self._line = int(grid.orientation == "pointy")
        self._steps = []
        for parity in 0, 1:
            q, r = grid.axial(parity, parity)
            cols, rows = grid.offset(self.rays.q + q, self.rays.r + r)
            self._steps.append((rows - parity) * self._width + cols - parity)

    def around(self, origin: Hex) -> Ints:
        """The place in these layers of each ray's target."""
        return self._steps[origin[self._line] % 2] + (
            (origin[1] + self._radius) * self._width + origin[0] + self._radius
        )


class Sight:
    """Answers what can be seen from where.

    A line slopes evenly from the viewer's level to the target's. A hex between them blocks it if its blocking
    level is strictly above the line; the end hexes never block. Along a hexside, both hexes must block.
    """

    def __init__(self, grid: Grid, levels: Ints, blocking: Ints) -> None:
        self._grid = grid
        self._levels = np.append(levels.ravel().astype(np.int16), np.int16(0))
        self._blocking = np.append(blocking.ravel().astype(np.int16), np.int16(_OFF_MAP))
        self._margined = lru_cache(maxsize=2)(partial(_Margined, grid, self._levels, self._blocking))

    def field_of_view(self, origin: Hex, radius: int, eye_lift: int = 0, target_lift: int = 0) -> Ints:
        """The cells seen from `origin`, itself included. Either end of the lines may be lifted by some levels."""
        layers = self._margined(radius)
        eye = self._levels.item(self._grid.cell(origin)) + eye_lift
        rays = layers.rays
        places = layers.around(origin)
        rise = layers.levels.take(places) + (target_lift - eye)
        obstacle = layers.blocking.take(places) - eye
        lower = np.minimum(obstacle.take(rays.one_hand), obstacle.take(rays.other_hand)).take(rays.gate)
        cells = layers.cells.take(places)
        cells[rays.target.compress(lower * rays.length > rise.repeat(layers.crossings) * rays.step)] = -1
        return cells.compress(cells >= 0)

    def rises_above(self, between: Hex, start: Hex, end: Hex, eye_lift: int = 0, target_lift: int = 0) -> bool:
        """Whether a hex that a line passes is high enough to block it."""
        grid = self._grid
        eye = int(self._levels[grid.cell(start)]) + eye_lift
        rise = int(self._levels[grid.cell(end)]) + target_lift - eye
        height = int(self._blocking[grid.cell(between) if between in grid else -1]) - eye
        return height * grid.distance(start, end) > rise * grid.distance(start, between)

    def is_clear(self, start: Hex, end: Hex) -> bool:
        """Whether the line between two hexes is unobstructed, however long."""
        return not any(
            all(self.rises_above(self._grid.moved(start, *hand), start, end) for hand in pair)
            for pair in ray(*self._grid.between(start, end))
        )
