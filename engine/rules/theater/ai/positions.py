"""Where a side's units will stand once the moves planned so far are made, and the ground that they will have taken."""

import numpy as np

from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.moves import Move
from engine.rules.theater.ai.supply_lines import Block, SupplyLines, block_of
from engine.rules.theater.state.units import Division

_COVERING = np.array([0.5, 0.35, 0.15])
"""By distance, the share of a friend's lethality that draws off a threat."""
_GARRISON_DOUBT = 0.03
"""The chance that an enemy's key point is empty."""
_LAST_RETREAT = 0.1
"""The share of a key point's worth that is lost by leaving its garrison nowhere to retreat to."""


class Positions:
    """The side's units as they will stand. It keeps a pathfinder and the supply lines up to date."""

    def __init__(self, assessment: Assessment) -> None:
        knowledge = assessment.knowledge
        self._assessment = assessment
        self._knowledge = knowledge
        self.pathfinder = knowledge.pathfinder(assessment.enemies)
        self.survivabilities: dict[int, float] = {}
        """That of the side's units in each cell, in the open."""
        self.cover = np.zeros(knowledge.grid.size)
        """The friendly lethality that draws off a threat to each cell."""
        self._lines: dict[Block, SupplyLines] = {}
        self._cells: dict[Division, int] = {}
        self._stacks: dict[int, list[Division]] = {}
        self._sizes: dict[int, float] = {}
        self._line_units: dict[str, list[Division]] = {division.corps: [] for division in knowledge.forces}
        for division in knowledge.forces:
            self.place(division, Move(division.cell))
            if not division.kind.supports:
                self._line_units[division.corps].append(division)
        self.gains = assessment.hex_values * (knowledge.owners != knowledge.side)
        """What it is worth to take each cell, unless it is the side's or an earlier unit will take it."""
        for objective in knowledge.objectives:
            # One on the side's own ground may still be another's, until somebody enters it.
            if knowledge.holder(objective) != knowledge.side:
                self.gains[objective.cell] = assessment.hex_values[objective.cell]
        self.gains[assessment.unseen_garrisons] *= _GARRISON_DOUBT
        garrisons = [cell for cell in assessment.key_cells if cell in assessment.enemies]
        self._retreats = {cell: knowledge.retreats_from(cell, knowledge.enemy_side) for cell in garrisons}
        self._spare_last_retreats()

    def _restack(self, division: Division, cell: int, change: int) -> None:
        """Bring the figures up to date with a unit that has come into a cell (1) or left it (-1)."""
        fighters = self._assessment.fighters
        stack = self._stacks[cell]
        self.pathfinder.set_friends(cell, len(stack))
        self.survivabilities[cell] = sum([fighters[friend].survivability for friend in stack])
        size = sum([fighters[friend].size for friend in stack])
        if stack:
            self._sizes[cell] = size
        else:
            del self._sizes[cell]
        if lines := self._lines.get(block_of(self._knowledge.grid, division.cell)):
            lines.set_friends(cell, size)
        if self._assessment.threat.item(cell):
            cells, distances = self._knowledge.terrain.within(cell, len(_COVERING) - 1)
            self.cover[cells] += _COVERING[distances] * (change * fighters[division].lethality)

    def lift(self, division: Division) -> None:
        """Leave a unit out of account while it chooses where to go."""
        cell = self._cells.pop(division)
        self._stacks[cell].remove(division)
        self._restack(division, cell, -1)

    def place(self, division: Division, move: Move) -> None:
        """Note where a lifted unit will stand, and the cells that it will take on the way."""
        self._cells[division] = move.end
        self._stacks.setdefault(move.end, []).append(division)
        self._restack(division, move.end, 1)
        if move.is_plotted:
            # It has not left while the others travel.
            self.pathfinder.set_friends(division.cell, len(self._stacks[division.cell]) + 1)
        if move.path:
            if lines := self._lines.get(block_of(self._knowledge.grid, division.cell)):
                lines.take(move)
            self.gains[list(move.path)] = 0
            self._spare_last_retreats()

    def _spare_last_retreats(self) -> None:
        """A garrison with nowhere to go cannot be driven out, so its last way out is better left open."""
        for cell, retreats in self._retreats.items():
            left = [retreat for retreat in retreats if self.gains.item(retreat)]
            if len(left) == 1:
                self.gains[left[0]] = -_LAST_RETREAT * self._assessment.hex_values.item(cell)

    def supply_lines(self, division: Division) -> SupplyLines:
        """Those around a unit."""
        block = block_of(self._knowledge.grid, division.cell)
        if block not in self._lines:
            self._lines[block] = SupplyLines(self._assessment, block, self._sizes)
        return self._lines[block]

    def corps_cells(self, division: Division) -> list[int]:
        """Where the other line units of a lifted unit's corps will be."""
        return [self._cells[friend] for friend in self._line_units[division.corps] if friend is not division]
