"""The map as the computer's commander reads it."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Floats, Grid, Ints, Mask
from engine.play.commander.ground import MapSurvey
from engine.rules.operational.schema.results import RESISTANCES
from engine.rules.operational.schema.settings import TerrainEffect
from engine.rules.operational.state.step_costs import ALL_DIRECTIONS, AS_MAPPED, IMPASSABLE, StepCosts

_COVER_PER_COLUMN = 0.15
"""What each point of a table's resistance adds to a defender's strength."""
_BRIDGING = 2
"""How many times as long as wading it is taken to need for a unit to wait for a bridge."""


class OperationalSurvey(MapSurvey):
    """Steps cost half OPs, on good ground and with the bridges as mapped. A kind of unit is a movement type."""

    def __init__(
        self, grid: Grid, costs: StepCosts, river_bank: Mask, effects: Sequence[TerrainEffect], effect_numbers: Ints
    ) -> None:
        super().__init__(grid, usual_kind="leg")
        self._costs = costs
        self._river_bank = river_bank
        self._covers = np.array([1 + _COVER_PER_COLUMN * RESISTANCES[effect.table] for effect in effects])
        self._effect_numbers = effect_numbers

    def step_costs(self, kind: str, cells: Ints) -> Ints:
        neighbours = self.grid.beside(cells[:, None], ALL_DIRECTIONS)
        costs = self._costs.table(kind, "good", cells, neighbours, AS_MAPPED)
        # Engineers may bridge a river that stops wheels and tracks, so a plan may count on crossing it, slowly.
        on_foot = self._costs.table("leg", "good", cells, neighbours, AS_MAPPED)
        costs = np.where((costs >= IMPASSABLE) & self._river_bank[cells, None], _BRIDGING * on_foot, costs)
        return np.where(costs < IMPASSABLE, costs, 0)

    def cover(self, cells: Ints) -> Floats:
        covers: Floats = self._covers[self._effect_numbers[cells]]
        return covers
