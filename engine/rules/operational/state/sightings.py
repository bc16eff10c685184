"""How much one side sees of the other's units, kept up to date as units move."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.rules.operational.schema.record_fields import Exposure
from engine.rules.operational.schema.schedules import Darkness, Weather
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.state.units import Regiment

# The levels of exposure.
HIDDEN = 0
NATIONALITY = 1
FULL = 2

_LARGEST_TABLE = 2000
"""With more pairs of a cell and an observer than this, it pays not to work out the distance of every pair."""
_FEW_CELLS = 64


def _levels_by_distance(seen_at: int, known_at: int) -> Ints:
    """The level of exposure at each distance from 0, up to the first at which nothing shows."""
    return np.array([FULL] * (known_at + 1) + [NATIONALITY] * max(seen_at - known_at, 0) + [HIDDEN])


class Sightings:
    """What some observers see of some enemies in one weather.

    It must be told of every move, and then looks again only at the enemies whom that can affect. Any other change,
    such as a unit's arrival, discovery or loss, needs a new one.
    """

    def __init__(
        self,
        terrain: Terrain,
        rules: Exposure,
        weather: Weather,
        darkness: Darkness,
        observers: Sequence[Regiment],
        enemies: Sequence[Regiment],
        enemies_hide: bool,
    ) -> None:
        self._terrain = terrain
        self._rules = rules
        self._enemies_hide = enemies_hide
        self._observer_numbers = {observer: number for number, observer in enumerate(observers)}
        self._observer_cells = np.array([observer.cell for observer in observers], np.int64)
        weather_penalty = 0 if weather == "clear" else getattr(rules, weather)
        if darkness:
            weather_penalty += getattr(rules, darkness)
        is_recon = np.array(["recon" in observer.kind.abilities for observer in observers], bool)
        self._extra_ranges = np.where(is_recon, rules.recon, 0) - weather_penalty
        self._combat_levels = _levels_by_distance(rules.combat_seen, rules.combat_known)
        self._other_levels = _levels_by_distance(rules.other_seen, rules.other_known)
        self._longest_range = max(rules.combat_seen, rules.combat_known, rules.other_seen, rules.other_known)
        """For an observer that is no recon unit, in clear weather."""

        self._enemies = list(enemies)
        self._enemy_numbers = {enemy: number for number, enemy in enumerate(enemies)}
        self._enemy_cells = np.array([enemy.cell for enemy in enemies], np.int64)
        self._enemy_is_combat = np.array([enemy.kind.role == "combat" for enemy in enemies], bool)
        self._enemy_is_concealed = np.array([enemy.concealed for enemy in enemies], bool)
        self._enemy_levels = np.where(self._enemy_is_concealed, HIDDEN, HIDDEN if enemies_hide else FULL)
        self._list_exposed()
        self._changed_cells: list[int] = []
        """Where a unit has come or gone since the levels were last worked out."""
        self._has_looked = False

    def _level(self, distances: Ints, is_combat: Mask | bool) -> Ints:
        """The level of exposure at some distances, from which any extra range has been taken off."""
        # Clipping gives a distance below 0 the first level, and any that is out of range the last.
        of_combat_unit = self._combat_levels.take(distances, mode="clip")
        of_other_unit = self._other_levels.take(distances, mode="clip")
        return np.where(is_combat, of_combat_unit, of_other_unit)

    @staticmethod
    def _allowing_for(extra_ranges: Ints | int, distances: Ints) -> Ints:
        """Distances less their observers' extra ranges. No weather hides an adjacent unit."""
        return np.where(distances > 1, distances - extra_ranges, 0)

    def levels_at(self, cells: Ints, is_combat: Mask | bool) -> Ints:
        """How much would show of hidden enemies in some cells, each a combat unit or not."""
        if len(cells) > _FEW_CELLS:
            return self._levels_from_nearest(cells, is_combat)
        observers = self._observer_cells
        extra_ranges = self._extra_ranges
        if len(cells) * len(observers) > _LARGEST_TABLE:
            farthest = self._terrain.gaps(cells, cells[:1]).max() + max(self._longest_range + extra_ranges.max(), 1)
            is_near = self._terrain.gaps(cells[:1], observers)[0] <= farthest
            observers = observers[is_near]
            extra_ranges = extra_ranges[is_near]
        if not len(observers):
            return np.full(len(cells), HIDDEN)
        distances = self._allowing_for(extra_ranges, self._terrain.gaps(cells, observers))
        return self._level(distances.min(axis=1), is_combat)

    def _levels_from_nearest(self, cells: Ints, is_combat: Mask | bool) -> Ints:
        """The same for many cells. Of the observers that have one range, only the nearest to each cell matters."""
        levels = np.full(len(cells), HIDDEN)
        for extra_range in np.unique(self._extra_ranges).tolist():
            distances = self._terrain.gaps_to_nearest(cells, self._observer_cells[self._extra_ranges == extra_range])
            levels = np.maximum(levels, self._level(self._allowing_for(extra_range, distances), is_combat))
        return levels

    def levels_everywhere(self, is_combat: bool) -> Ints:
        """The same for every cell of the map. Only the hexes around each observer are looked at."""
        levels = np.zeros(self._terrain.grid.size, np.int8)
        for cell, extra_range in zip(self._observer_cells.tolist(), self._extra_ranges.tolist(), strict=True):
            cells, distances = self._terrain.within(cell, max(self._longest_range + extra_range, 1))
            seen = self._level(self._allowing_for(extra_range, distances), is_combat)
            levels[cells] = np.maximum(levels[cells], seen)
        return levels

    def follow(self, regiment: Regiment, start: int) -> None:
        """Take note that a unit of either side has moved from `start` to where it is now."""
        if regiment in self._observer_numbers:
            self._observer_cells[self._observer_numbers[regiment]] = regiment.cell
        else:
            self._enemy_cells[self._enemy_numbers[regiment]] = regiment.cell
        if self._enemies_hide:
            self._changed_cells += start, regiment.cell

    @property
    def exposed(self) -> dict[Regiment, int]:
        """The enemies that show at all, in the order of battle, each with its level."""
        self._look()
        return self._exposed

    @property
    def fully_exposed(self) -> set[Regiment]:
        self._look()
        return self._fully_exposed

    def _look(self) -> None:
        """Bring the enemies' levels up to date."""
        if not self._enemies_hide or (self._has_looked and not self._changed_cells):
            return
        if self._has_looked:
            distances = self._terrain.gaps_to_nearest(self._enemy_cells, np.array(self._changed_cells))
            affected = np.flatnonzero(distances <= self._longest_range + self._rules.recon)
        else:
            affected = np.arange(len(self._enemies))
        self._has_looked = True
        self._changed_cells = []
        if not len(affected):
            return
        levels = self.levels_at(self._enemy_cells[affected], self._enemy_is_combat[affected])
        levels[self._enemy_is_concealed[affected]] = HIDDEN
        if (levels != self._enemy_levels[affected]).any():
            self._enemy_levels[affected] = levels
            self._list_exposed()

    def _list_exposed(self) -> None:
        # These are made anew rather than changed, so that a caller can compare before with after.
        numbers = np.flatnonzero(self._enemy_levels)
        levels = self._enemy_levels[numbers].tolist()
        self._exposed = {self._enemies[number]: level for number, level in zip(numbers.tolist(), levels, strict=True)}
        self._fully_exposed = {enemy for enemy, level in self._exposed.items() if level == FULL}
