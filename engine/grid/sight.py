"""Fields of view over uneven ground, from precomputed rays."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints, Mask, axial_length
from engine.grid.shapes import ray

_OFF_MAP = 1000
"""The blocking level off the map, so that a line along the edge is judged by the hex that is on it."""


@dataclass(frozen=True)
class _Rays:
    """Every line from the origin to a hex within a radius. The last five arrays have an entry per hex crossed."""

    q: Ints
    r: Ints
    target: Ints
    one_hand: Ints
    other_hand: Ints
    step: Ints
    length: Ints


@lru_cache(maxsize=32)
def _rays(radius: int) -> _Rays:
    span = range(-radius, radius + 1)
    targets = [(q, r) for q in span for r in span if axial_length(q, r) <= radius]
    slot = {target: index for index, target in enumerate(targets)}
    crossed = [
        (index, slot[one_hand], slot[other_hand], step, axial_length(*target))
        for index, target in enumerate(targets)
        for step, (one_hand, other_hand) in enumerate(ray(*target), start=1)
    ]
    columns = (*np.array(targets).T, *np.array(crossed, dtype=np.int64).reshape(-1, 5).T)
    return _Rays(*(np.ascontiguousarray(column) for column in columns))


class Sight:
    """Answers what can be seen from where.

    A line slopes evenly from the viewer's level to the target's. A hex between them blocks it if its blocking
    level is strictly above the line; the end hexes never block. Along a hexside, both hexes must block.
    """

    def __init__(self, grid: Grid, levels: Ints, blocking: Ints) -> None:
        self._grid = grid
        self._levels = np.append(levels.ravel().astype(np.int16), np.int16(0))
        self._blocking = np.append(blocking.ravel().astype(np.int16), np.int16(_OFF_MAP))

    def field_of_view(self, origin: Hex, radius: int, eye_lift: int = 0, target_lift: int = 0) -> Ints:
        """The cells seen from `origin`, itself included. Either end of the lines may be lifted by some levels."""
        rays, grid = _rays(radius), self._grid
        q, r = grid.axial(origin[0], origin[1])
        cells = grid.join(*grid.offset(rays.q + q, rays.r + r))
        eye = self._levels[grid.cell(origin)] + eye_lift
        rise, obstacle = self._levels[cells] + target_lift - eye, self._blocking[cells] - eye
        lower = np.minimum(obstacle[rays.one_hand], obstacle[rays.other_hand])
        seen: Mask = cells >= 0
        seen[rays.target[lower * rays.length > rise[rays.target] * rays.step]] = False
        return cells[seen]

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
