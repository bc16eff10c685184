"""The ground cut into a few dozen areas, which are joined at their chokepoints. An axis is a path through them."""

from collections.abc import Mapping
from functools import lru_cache
from heapq import heappop, heappush
from math import isqrt
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.play.commander.ground import Ground

_USUAL_AREAS = 70
_NARROWEST_AREA = 3
_CHOKEPOINT = 2
"""A border that no more than this many steps cross is a chokepoint."""
_LEAST_DETOUR = 2
"""An axis that strays fewer hexes than this from the straight way needs no waypoint."""


class Link(NamedTuple):
    """The way from the middle of one area to that of the next."""

    area: int
    cost: float
    gate: int
    """The cell by which it enters."""
    width: int
    """How many steps cross the border."""


def _middles(ground: Ground) -> Ints:
    """The place of a well-connected cell near the middle of each block of the window that has any."""
    spacing = max(_NARROWEST_AREA, isqrt(ground.size // _USUAL_AREAS))
    down, across = np.divmod(np.arange(ground.size), ground.width)
    blocks = down // spacing * ground.width + across // spacing
    off_middle = abs(down % spacing - spacing // 2) + abs(across % spacing - spacing // 2)
    best_first = np.lexsort((off_middle - ground.exits, blocks))
    best_first = best_first[ground.passable[best_first]]
    _, firsts = np.unique(blocks[best_first], return_index=True)
    return best_first[firsts] if len(firsts) else np.array([ground.size // 2])


class Areas:
    """Each cell belongs to the middle that it is quickest to reach from, so rivers and ridges become borders."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        middles = _middles(ground)
        self.middles: list[int] = ground.cells[middles].tolist()
        """The cell in the middle of each area."""
        self._numbers, self._from_middle = self._divide(middles)
        self.links = self._join()
        """The ways out of each area."""

    def _divide(self, middles: Ints) -> tuple[Ints, Ints]:
        """Each place's area and its cost from that area's middle. One that no unit could get to joins the nearest."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        ground = self.ground
        starts, ends, costs = ground.steps(ground.survey.usual_kind)
        # One search serves them all. It starts outside the map, and its first step adds the area's number to costs that
        # are scaled up to leave room for that. So ties break the same way everywhere.
        scale = len(middles) + 1
        outside = np.full(len(middles), ground.size)
        weights = np.concatenate([costs.astype(float) * scale, np.arange(1, scale)])
        ends_of_steps = np.concatenate([starts, outside]).astype(np.int32), np.append(ends, middles).astype(np.int32)
        graph = csr_array((weights, ends_of_steps), (ground.size + 1, ground.size + 1))
        totals = dijkstra(graph, indices=ground.size)[:-1]
        is_cut_off = np.isinf(totals)
        from_middle, numbers = np.divmod(np.where(is_cut_off, 1, totals).astype(np.int64) - 1, scale)
        if is_cut_off.any():
            gaps = [ground.distances_from(middle)[is_cut_off] for middle in self.middles]
            numbers[is_cut_off] = np.argmin(gaps, axis=0)
        return numbers, from_middle

    def _join(self) -> list[list[Link]]:
        ground = self.ground
        starts, ends, costs = ground.steps(ground.survey.usual_kind)
        crosses = self._numbers[starts] != self._numbers[ends]
        starts = starts[crosses]
        ends = ends[crosses]
        totals = self._from_middle[starts] + costs[crosses] + self._from_middle[ends]
        pairs = self._numbers[starts] * len(self.middles) + self._numbers[ends]
        cheapest_first = np.lexsort((totals, pairs))
        _, firsts, widths = np.unique(pairs[cheapest_first], return_index=True, return_counts=True)
        links: list[list[Link]] = [[] for _ in self.middles]
        for step, width in zip(cheapest_first[firsts].tolist(), widths.tolist(), strict=True):
            start, end = divmod(int(pairs[step]), len(self.middles))
            links[start].append(Link(end, float(totals[step]), int(ground.cells[ends[step]]), width))
        return links

    def of(self, cell: int) -> int:
        """The number of a cell's area."""
        return self._numbers.item(self.ground.place(cell))

    def middle_of(self, cell: int) -> int:
        """The cell in the middle of a cell's area."""
        return self.middles[self.of(cell)]

    def _path(self, start: int, end: int, tolls: Mapping[int, float]) -> list[Link]:
        """The cheapest links from one area to another, when entering some costs extra."""
        best = {start: 0.0}
        came_by: dict[int, tuple[int, Link]] = {}
        queue = [(0.0, start)]
        while queue:
            spent, area = heappop(queue)
            if area == end:
                break
            if spent > best[area]:
                continue
            for link in self.links[area]:
                total = spent + link.cost + tolls.get(link.area, 0)
                if total < best.get(link.area, total + 1):
                    best[link.area] = total
                    came_by[link.area] = area, link
                    heappush(queue, (total, link.area))
        path = []
        while end in came_by:
            end, link = came_by[end]
            path.append(link)
        return path[::-1]

    def axis(self, start: int, end: int, shunned: Mapping[int, float]) -> tuple[int, ...]:
        """The cell to go by between two others, so as to keep out of some areas, or none if the straight way will do.

        `shunned` has the detour, in hexes, that avoiding each area is worth.
        """
        ground = self.ground
        tolls = {area: hexes * ground.usual_step for area, hexes in shunned.items()}
        path = self._path(self.of(start), self.of(end), tolls)[:-1]
        if path == self._path(self.of(start), self.of(end), {})[:-1]:
            return ()
        stops = [link.gate if link.width <= _CHOKEPOINT else self.middles[link.area] for link in path]
        straight = ground.distance(start, end)
        detours = {stop: ground.distance(start, stop) + ground.distance(stop, end) - straight for stop in stops}
        widest = max(detours, key=detours.__getitem__, default=None)
        return () if widest is None or detours[widest] < _LEAST_DETOUR else (widest,)


@lru_cache(maxsize=8)
def areas_of(ground: Ground) -> Areas:
    return Areas(ground)
