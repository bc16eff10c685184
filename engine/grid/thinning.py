"""Thinning a tangle of steps between hexes, or between corners, while all that was connected stays so."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


class Web(Generic[Node]):
    """Steps between nodes, each with a rank. The lowest rank matters most."""

    def __init__(self) -> None:
        self._steps: defaultdict[Node, dict[Node, int]] = defaultdict(dict)

    def join(self, start: Node, end: Node, rank: int = 0) -> None:
        self._steps[start][end] = self._steps[end][start] = rank

    def offer(self, start: Node, end: Node, rank: int, detour: int) -> None:
        """Join two nodes, unless a way of `detour` steps or fewer joins them already."""
        if self._around(start, (detour + 1) // 2).isdisjoint(self._around(end, detour // 2)):
            self.join(start, end, rank)

    def _around(self, node: Node, reach: int) -> set[Node]:
        found = {node}
        frontier = {node}
        for _ in range(reach):
            frontier = {beyond for near in frontier for beyond in self._steps[near]} - found
            found |= frontier
        return found

    def _remove(self, node: Node) -> None:
        for beside in self._steps.pop(node):
            del self._steps[beside][node]

    def trim(self, may_go: Callable[[Node], bool]) -> None:
        """Take off dead ends that are one step from a junction."""
        for node in list(self._steps):
            beside = list(self._steps[node])
            if len(beside) == 1 and len(self._steps[beside[0]]) > 2 and may_go(node):
                self._remove(node)

    def straighten(self, may_go: Callable[[Node], bool], adjacent: Callable[[Node, Node], bool]) -> None:
        """Cut out each bend through a node whose two neighbours touch, unless that would close a triangle."""
        for node in list(self._steps):
            if len(self._steps[node]) == 2 and may_go(node):
                (start, first), (end, second) = self._steps[node].items()
                if adjacent(start, end) and len(self._steps[start].keys() & self._steps[end].keys()) == 1:
                    self._remove(node)
                    self.join(start, end, min(first, second))

    def __iter__(self) -> Iterator[tuple[Node, Node, int]]:
        """Every step, from both its ends."""
        return ((start, end, rank) for start, steps in self._steps.items() for end, rank in steps.items())
