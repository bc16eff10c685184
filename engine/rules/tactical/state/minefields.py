"""Minefields that the enemy has yet to find."""

from collections.abc import Sequence

from engine.model.scenario import Scenario
from engine.play.kernel.saving import Saveable, Saved


class HiddenMines(Saveable):
    """They are not among the map's works, and their owner's units pass through by lanes, until they are found."""

    SAVED = (Saved("gone", list[tuple[int, int]], unless_empty=True),)

    def __init__(self, scenario: Scenario, sides: Sequence[str]) -> None:
        self.cells = [set(map(scenario.board.grid.cell, scenario.sides[side].minefields)) for side in sides]
        """The cells of each side's."""
        self.gone: list[tuple[int, int]] = []
        """The side and cell of each that has been found, or cleared by a trigger."""

    def after_restore(self) -> None:
        for side, cell in self.gone:
            self.cells[side].discard(cell)

    def remove(self, cell: int) -> None:
        """Take away whatever is hidden in a hex."""
        for side, cells in enumerate(self.cells):
            if cell in cells:
                cells.remove(cell)
                self.gone.append((side, cell))
