"""The natural front: the cheapest cut between the enemy and what must be held, and who holds each part of it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.play.commander.appreciation import Appreciation
from engine.play.commander.ground import Ground
from engine.play.commander.groups import Group
from engine.play.commander.plan import Manner

_BAND = 3
"""The depth, in hexes, of the ground within which the best line is looked for."""
_OPEN_HEXSIDE = 100
"""What it costs to hold a hexside in the open."""


@lru_cache(maxsize=8)
def _graph_of_steps(ground: Ground) -> Any:
    from scipy.sparse import csr_array

    starts, ends, _ = ground.steps(ground.survey.usual_kind)
    return csr_array((np.ones(len(starts)), (starts, ends)), (ground.size, ground.size))


def _steps_from(ground: Ground, cells: Sequence[int]) -> Floats:
    """The fewest steps from any of some cells to each place."""
    from scipy.sparse.csgraph import dijkstra

    steps: Floats = dijkstra(_graph_of_steps(ground), indices=[ground.place(cell) for cell in cells], min_only=True)
    return steps


def cheapest_line(ground: Ground, enemys: Mask, ours: Mask) -> Ints:
    """The places on our side of the cheapest cut between two parts of the ground. Cover and rivers make it cheap."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    starts, ends, costs = ground.steps(ground.survey.usual_kind)
    matters = ~ours[starts] & ~enemys[ends]
    starts = starts[matters]
    ends = ends[matters]
    if not len(starts):
        return ends
    slowness = np.maximum(costs[matters] / ground.usual_step, 1)
    capacities = np.maximum(_OPEN_HEXSIDE / (ground.cover[ends] * np.sqrt(slowness)), 1).astype(np.int32)
    # Each of the two parts is one node, and the ground between them keeps a node for each place.
    between = ~enemys & ~ours
    nodes = np.where(enemys, 0, np.where(ours, 1, between.cumsum() + 1)).astype(np.int32)
    count = int(between.sum()) + 2
    graph = csr_array((capacities, (nodes[starts], nodes[ends])), (count, count))
    spare = graph - maximum_flow(graph, 0, 1).flow
    spare.eliminate_zeros()
    # What the enemy can still reach is the same for every maximum flow, so the line is the same on every machine.
    is_his = np.zeros(count, bool)
    is_his[breadth_first_order(spare, 0, return_predecessors=False)] = True
    return np.unique(ends[is_his[nodes[starts]] & ~is_his[nodes[ends]]])


def front_line(appreciation: Appreciation, manner: Manner, groups: Sequence[Group]) -> list[int]:
    """The cells of the front, those that matter most first: the ones that stand between the enemy and a key point."""
    picture = appreciation.picture
    ground = appreciation.ground
    stakes = appreciation.stakes
    hostile = [*(unit.cell for unit in picture.enemies), *picture.enemy_ground]
    hostile = hostile or [cell for cell in stakes.wanted if stakes.points[cell].holder == "enemy"]
    depth = _steps_from(ground, hostile or [picture.enemy_home])
    covered = stakes.held or [appreciation.middle(groups)]
    fighters = [group for group in groups if group.role == "line"]
    if all(group.duty.job in ("guard", "stay") for group in fighters):
        # The designer has placed the whole defence, so the front runs no farther back than that does.
        covered = [*covered, *(group.cell for group in fighters)]
    nearest = min(depth[[ground.place(cell) for cell in covered]].min(), ground.width + ground.height)
    if manner in ("on_the_objectives", "mobile"):
        far = nearest
    elif manner in ("in_depth", "delay"):
        far = (nearest + _BAND) / 2
    else:
        far = min(nearest, _BAND)
    far = max(far, 2)
    ours = depth >= far
    ours[[ground.place(cell) for cell in stakes.held]] = True
    line = cheapest_line(ground, (depth <= max(far - _BAND, 0)) & ~ours, ours)
    to_covered = np.min([ground.distances_from(cell)[line] for cell in covered], axis=0)
    cells: list[int] = ground.cells[line[(depth[line] + to_covered).argsort(kind="stable")]].tolist()
    return cells


def sectors(
    appreciation: Appreciation, line: Sequence[int], holders: Sequence[Group], others: Sequence[int]
) -> Mapping[Group, tuple[int, ...]]:
    """Share the posts of a line among some groups, one for each unit, leaving out those near the `others`."""
    distance = appreciation.ground.distance
    frontage = appreciation.doctrine.frontage
    wanted = sum(len(group.units) for group in holders)
    posts: list[int] = []
    for cell in line:
        if len(posts) < wanted and all(distance(cell, taken) >= frontage for taken in (*posts, *others)):
            posts.append(cell)
    given: dict[Group, list[int]] = {group: [] for group in holders}
    # The nearest pairs are settled first, so that a group that is already on the line keeps its place.
    pairs = [(distance(group.cell, post), post, number) for post in posts for number, group in enumerate(holders)]
    untaken = set(posts)
    for _, post, number in sorted(pairs):
        group = holders[number]
        if post in untaken and len(given[group]) < len(group.units):
            untaken.remove(post)
            given[group].append(post)
    return {group: tuple(cells) for group, cells in given.items()}
