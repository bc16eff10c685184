"""Which side owns each hex."""

from collections.abc import Collection

import numpy as np

from engine.grid.hexes import Ints
from engine.play.kernel.saving import Saved

NOBODY = -1

Changes = tuple[list[int], list[int]]
"""The cells that have changed hands, and their owners."""

SAVED_OWNERS = Saved("owners", Changes, "ownership.changes")
"""For the `SAVED` of a state that has an `ownership`."""


class Ownership:
    """For each cell, the number of its side or `NOBODY`. Only the changes are stored, since a map can be huge."""

    def __init__(self, initial: Ints) -> None:
        self.initial = initial
        self.current = initial.copy()
        """It is only ever changed in place, so a state may keep it under a shorter name."""

    @property
    def changes(self) -> Changes:
        changed = np.flatnonzero(self.current != self.initial)
        return changed.tolist(), self.current[changed].tolist()

    @changes.setter
    def changes(self, changes: Changes) -> None:
        cells, owners = changes
        self.current[:] = self.initial
        self.current[cells] = owners

    def holds(self, side: int, cells: Collection[int]) -> bool:
        """Whether a side owns some of a place, and the other side none of it."""
        return set(self.current[list(cells)].tolist()) - {NOBODY} == {side}
