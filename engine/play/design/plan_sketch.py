"""A plan as a staff officer would draw it: its axes, its front, its positions and its reserves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from engine.grid.hexes import Grid, Hex
from engine.play.commander.plan import Assignment, Plan

Weight = Literal["move", "supporting", "main"]

_ADVANCING = "attack", "pin", "march", "exit", "hunt"
_TOGETHER = 7
"""Units within this many hexes of each other, on the same way, share an arrow."""
_THERE = 2
"""Units within this many hexes of a place need no arrow to it."""
_MOST_MOVES = 6
"""Only so many thin arrows are drawn, for the largest bodies of units."""
_WIDEST_GAP = 2
"""A front is drawn unbroken between hexes that are this far apart."""


class Axis(NamedTuple):
    """The way by which some units advance, from where they are."""

    hexes: tuple[Hex, ...]
    weight: Weight


class Post(NamedTuple):
    """A place that is to be held."""

    at: Hex
    threat: Hex
    """Where the enemy is expected from."""


@dataclass(frozen=True)
class PlanSketch:
    """All that is drawn of one seat's plan."""

    side: str | None
    axes: tuple[Axis, ...]
    """The heaviest come last."""
    front: tuple[tuple[Hex, Hex], ...]
    """The pairs of hexes that are joined to make the line."""
    posts: tuple[Post, ...]
    reserves: tuple[Hex, ...]
    exits: tuple[Hex, ...]
    """Where units are to leave the map."""

    @property
    def hexes(self) -> list[Hex]:
        """Every place in it."""
        lines = [*(axis.hexes for axis in self.axes), *self.front, self.reserves]
        return [*(at for line in lines for at in line), *(post.at for post in self.posts)]


def _is_advancing(part: Assignment) -> bool:
    return part.task == "counterattack" or (part.job in _ADVANCING and part.task != "hold")


def _weight(part: Assignment, plan: Plan) -> Weight:
    if not _is_advancing(part):
        return "move"
    is_main = part.main or (part.job == "exit" and not plan.scheme.targets)
    return "main" if is_main else "supporting"


def _way(part: Assignment) -> tuple[int, ...]:
    """The cells that some units have still to pass, and last of all the one for which they make."""
    return *part.route, part.goal if _is_advancing(part) else part.post


def _middle(grid: Grid, hexes: Sequence[Hex]) -> Hex:
    """The one of some hexes that is nearest to all the others."""
    return min(hexes, key=lambda at: sum(grid.distance(at, other) for other in hexes))


def _clusters(grid: Grid, hexes: Iterable[Hex], within: int) -> list[list[Hex]]:
    """Some hexes in groups, each of which lies within a distance of its first."""
    clusters: list[list[Hex]] = []
    for at in hexes:
        near = next((cluster for cluster in clusters if grid.distance(cluster[0], at) <= within), None)
        if near is None:
            clusters.append([at])
        else:
            near.append(at)
    return clusters


def _line(grid: Grid, start: Hex, way: Sequence[int]) -> tuple[Hex, ...]:
    """A line along a way, without the places that are so near to others as to put a kink in it."""
    *passed, end = map(grid.hex, way)
    line = [start]
    for at in passed:
        if grid.distance(at, line[-1]) > _THERE and grid.distance(at, end) > 1:
            line.append(at)
    return *line, end


def _axes(plan: Plan, grid: Grid, places: Mapping[str, Hex]) -> list[Axis]:
    sharing: dict[tuple[Weight, tuple[int, ...]], list[Assignment]] = {}
    for part in plan.assignments:
        if part.job not in ("stay", "support", "front"):
            sharing.setdefault((_weight(part, plan), _way(part)), []).append(part)
    units_on: dict[Axis, int] = {}
    for (weight, way), parts in sharing.items():
        starts = [places[id] for part in parts for id in part.units if id in places]
        forms_up = len(way) == 1 and all(part.job == "attack" and part.task == "march" for part in parts)
        for number, cluster in enumerate(sorted(_clusters(grid, starts, _TOGETHER), key=len, reverse=True)):
            line = _line(grid, _middle(grid, cluster), (parts[0].post, *way) if forms_up else way)
            # Several broad arrows at one place would be a blot, so all but the first are thin.
            axis = Axis(line, "move" if number else weight)
            shortest = _THERE + 1 if axis.weight == "move" else 1
            if len(line) > 2 or grid.distance(*line) >= shortest:
                units_on[axis] = len(cluster)
    moves = sorted((axis for axis in units_on if axis.weight == "move"), key=units_on.__getitem__, reverse=True)
    advances = [axis for axis in units_on if axis.weight != "move"]
    return moves[:_MOST_MOVES] + sorted(advances, key=lambda axis: axis.weight == "main")


def _front(grid: Grid, cells: Sequence[int]) -> list[tuple[Hex, Hex]]:
    """The shortest links that join the hexes of a front. It stays broken where they are far apart."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    if not cells:
        return []
    hexes = list(map(grid.hex, cells))
    gaps = np.array([grid.distances(at, np.array(cells)) for at in hexes])
    starts, ends = minimum_spanning_tree(np.where(gaps <= _WIDEST_GAP, gaps, 0)).nonzero()
    return [(hexes[start], hexes[end]) for start, end in zip(starts, ends, strict=True)]


def sketch_plan(plan: Plan, grid: Grid, side: str | None, places: Mapping[str, Hex]) -> PlanSketch:
    """What to draw of a plan. `places` has the hex of each of its units that is on the map, by id."""
    manned = [part for part in plan.assignments if any(id in places for id in part.units)]
    holding = [part for part in manned if part.job in ("guard", "screen", "attack") and not _is_advancing(part)]
    posts = {part.goal if part.job == "attack" else part.post: part.threat for part in holding}
    reserves = [grid.hex(part.post) for part in manned if part.job == "reserve"]
    exits = [grid.hex(part.goal) for part in manned if part.job == "exit"]
    return PlanSketch(
        side,
        tuple(_axes(plan, grid, places)),
        tuple(_front(grid, plan.front)),
        tuple(Post(grid.hex(cell), grid.hex(threat)) for cell, threat in posts.items()),
        tuple(cluster[0] for cluster in _clusters(grid, reserves, _THERE)),
        tuple(cluster[0] for cluster in _clusters(grid, exits, _TOGETHER)),
    )
