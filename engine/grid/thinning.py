"""Thinning a tangle of steps between hexes, or between corners, while all that was connected stays so."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


class StepGraph(Generic[Node]):
    """Steps between nodes, each with a rank. The lowest rank matters most."""

    def __init__(self) -> None:
        self._steps: defaultdict[Node, dict[Node, int]] = defaultdict(dict)

    def join(self, start: Node, end: Node, rank: int = 0) -> None:
        self._steps[start][end] = rank
        self._steps[end][start] = rank

    def offer(self, start: Node, end: Node, rank: int, detour: int) -> None:
        """Join two nodes, unless a way of `detour` steps or fewer joins them already."""
        # Searching half the way from each end visits far fewer nodes.
        near_start = self._around(start, (detour + 1) // 2)
        near_end = self._around(end, detour // 2)
        if near_start.isdisjoint(near_end):
            self.join(start, end, rank)

    def _around(self, node: Node, reach: int) -> set[Node]:
        """The nodes within some steps of a node."""
        found = {node}
        frontier = {node}
        for _ in range(reach):
            frontier = {neighbour for reached in frontier for neighbour in self._steps[reached]} - found
            found |= frontier
        return found

    def _remove(self, node: Node) -> None:
        for neighbour in self._steps.pop(node):
            del self._steps[neighbour][node]

    def trim(self, may_go: Callable[[Node], bool]) -> None:
        """Take off dead ends that are one step from a junction."""
        for node in list(self._steps):
            if len(self._steps[node]) != 1:
                continue
            (neighbour,) = self._steps[node]
            if len(self._steps[neighbour]) > 2 and may_go(node):
                self._remove(node)

    def straighten(self, may_go: Callable[[Node], bool], adjacent: Callable[[Node, Node], bool]) -> None:
        """Cut out each bend through a node whose two neighbours touch, unless that would close a triangle."""
        for node in list(self._steps):
            if len(self._steps[node]) != 2 or not may_go(node):
                continue
            (start, start_rank), (end, end_rank) = self._steps[node].items()
            shared_neighbours = self._steps[start].keys() & self._steps[end].keys()
            if adjacent(start, end) and len(shared_neighbours) == 1:
                self._remove(node)
                self.join(start, end, min(start_rank, end_rank))

    def __iter__(self) -> Iterator[tuple[Node, Node, int]]:
        """The start, end and rank of every step, from both its ends."""
        for start, steps in self._steps.items():
            for end, rank in steps.items():
                yield start, end, rank
