"""Units and minefields that start hidden, and which of them the enemy has found."""

from engine.model.scenario import Scenario
from engine.play.kernel.saving import Saveable, Saved


class Concealment(Saveable):
    """What each side has hidden. Only what has been found is stored."""

    SAVED = (
        Saved("sighted", list[str], "_sighted", unless_empty=True),
        Saved("mines_met", dict[str, list[int]], "_mines_met", unless_empty=True),
    )

    def __init__(self, scenario: Scenario) -> None:
        grid = scenario.board.grid
        formations = [formation for formation in scenario.formations.values() if formation.hidden]
        self._at_start = {unit.id for formation in formations for unit in scenario.units_under(formation.id)}
        self.mines = {id: frozenset(map(grid.cell, side.minefields)) for id, side in scenario.sides.items()}
        """The cells that each side has mined."""
        self.hiding_sides = {side for side, cells in self.mines.items() if cells}
        """The sides that began with anything hidden."""
        self.hiding_sides.update(scenario.side_of(formation) or "" for formation in formations)
        self._sighted: list[str] = []
        self._mines_met: dict[str, list[int]] = {}
        self.after_restore()

    def after_restore(self) -> None:
        self.units = self._at_start.difference(self._sighted)
        """The ids of the units that are still hidden."""

    def sight(self, unit: str) -> None:
        self._sighted.append(unit)
        self.units.remove(unit)

    def known_mines(self, owner: str) -> frozenset[int]:
        """Those of a side's mined cells that its enemy has met."""
        return frozenset(self._mines_met.get(owner, ()))

    def meet_mines(self, owner: str, cell: int) -> None:
        if cell not in self.known_mines(owner):
            self._mines_met.setdefault(owner, []).append(cell)
