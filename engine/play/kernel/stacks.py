"""Which units stand in which hex."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar


class Placed(Protocol):
    @property
    def cell(self) -> int: ...


Unit = TypeVar("Unit", bound=Placed)


class Stacks(dict[int, list[Unit]]):
    """The units in each occupied cell, in the order of `sort_key` or, with none, in the order in which they came.

    It is a dictionary because the rules ask `cell in stacks` in their innermost loops.
    """

    def __init__(self, units: Iterable[Unit] = (), sort_key: Callable[[Unit], int] | None = None) -> None:
        self._sort_key = sort_key
        for unit in units:
            self.put(unit)

    def at(self, cell: int) -> Sequence[Unit]:
        """The units in a cell, which may be empty."""
        return self.get(cell, ())

    def put(self, unit: Unit) -> None:
        """Add a unit to the stack in its cell."""
        stack = self.setdefault(unit.cell, [])
        stack.append(unit)
        if self._sort_key:
            stack.sort(key=self._sort_key)

    def remove(self, unit: Unit) -> None:
        """Take a unit from its stack. Do this before changing its cell."""
        stack = self[unit.cell]
        stack.remove(unit)
        if not stack:
            del self[unit.cell]
