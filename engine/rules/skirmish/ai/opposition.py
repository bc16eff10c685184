"""The enemies near some units: where each can be fired on, and what ground he threatens."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import Floats, Grid, Ints, axial_length
from engine.rules.skirmish.ai.survey import Survey, Zone, survey_of
from engine.rules.skirmish.mechanics.knowledge import Contact, SkirmishKnowledge
from engine.rules.skirmish.schema.settings import MovementOrders
from engine.rules.skirmish.state.routes import distinct

HORIZON = 30
"""The spaces beyond which a unit is left out of account."""
MOST_UNITS = 24
"""Only so many of each side's nearest are weighed, so that an order costs no more in a larger war."""
_BONUS_MOVES = 2
"""The most that weather and morale usually add to a division's moves."""
_NEVER = 127
"""The moves to a cell that an enemy cannot strike."""
_WORTH_THE_DRIVE = 1.5
"""The turns' moves at which a duel would no longer be worth driving to."""
_ON_A_GOOD_ROLL = 0.6
"""The part of a threat that fades with the chance of rolling enough moves."""


def usual_moves(rules: MovementOrders) -> float:
    return rules.base + (rules.die + 1) / 2


def most_moves(rules: MovementOrders) -> int:
    """Always searching for the same number of moves lets one search from a cell serve every turn."""
    return rules.base + rules.die + _BONUS_MOVES


def survey_for(knowledge: SkirmishKnowledge) -> Survey:
    return survey_of(knowledge.ground, knowledge.longest_range, knowledge.settings.fire_from_cover)


def distances(grid: Grid, cells: Ints, others: Ints) -> Ints:
    """The spaces from each of some cells, in rows, to each of some others."""
    q, r = grid.axial(*grid.split(cells[:, None]))
    other_q, other_r = grid.axial(*grid.split(others))
    spaces: Ints = axial_length(q - other_q, r - other_r)
    return spaces


@lru_cache(maxsize=2)
def as_array(cells: frozenset[int]) -> Ints:
    return np.fromiter(cells, np.int32, len(cells))


@lru_cache(maxsize=8)
def _likelihoods(rules: MovementOrders) -> Floats:
    """By the moves that it would take, how likely the enemy is to come for a duel."""
    moves = np.arange(_NEVER + 1)
    on_roll = np.clip((rules.base + rules.die + 1 - moves) / rules.die, 0, 1)
    worth_it = np.maximum(1 - moves / (_WORTH_THE_DRIVE * usual_moves(rules)), 0)
    return np.where(on_roll > 0, worth_it * (1 - _ON_A_GOOD_ROLL + _ON_A_GOOD_ROLL * on_roll), 0)


def nearest_cells(grid: Grid, cells: Ints, near: Ints, most: int) -> list[int]:
    """Those of some cells that are nearest to any of some others, the nearest first, and none beyond the horizon."""
    # In a large war this spares measuring the way to most of them.
    columns, rows = grid.split(cells)
    near_columns, near_rows = grid.split(near)
    is_about = (columns >= near_columns.min() - HORIZON) & (columns <= near_columns.max() + HORIZON)
    cells = cells[is_about & (rows >= near_rows.min() - HORIZON) & (rows <= near_rows.max() + HORIZON)]
    gaps = distances(grid, near, cells).min(axis=0)
    in_sight = np.flatnonzero(gaps <= HORIZON)
    nearest: list[int] = cells[in_sight[np.lexsort((cells[in_sight], gaps[in_sight]))[:most]]].tolist()
    return nearest


def _nearest_enemies(knowledge: SkirmishKnowledge, near: Ints) -> list[Contact]:
    cells = nearest_cells(knowledge.grid, as_array(knowledge.enemy_cells), near, MOST_UNITS)
    return [contact for contact in map(knowledge.contact_at, cells) if not contact.sheltered]


class Opposition:
    """The nearest enemies that can fight. Its tables have a column for each, in the order of `enemies`."""

    def __init__(self, knowledge: SkirmishKnowledge, near: Sequence[int]) -> None:
        self._knowledge = knowledge
        self._survey = survey_for(knowledge)
        self.enemies = _nearest_enemies(knowledge, np.array(near, np.int32))
        self.cells = np.array([enemy.cell for enemy in self.enemies], np.int32)
        self.are_tanks = np.array([not enemy.car for enemy in self.enemies], bool)
        self.firing_ranges = np.minimum(knowledge.ground.fire_range[self.cells], knowledge.longest_range)
        """The longest range at which each can be fired on."""

    @cached_property
    def firing_positions(self) -> list[Zone]:
        """For each, the cells from which he can be fired on."""
        return [self._survey.firing_positions(enemy.cell) for enemy in self.enemies]

    def _table(self, zones: list[Zone], cells: Ints, elsewhere: int) -> Ints:
        """The figure that each enemy's zone gives to each of some distinct cells."""
        # The first row takes all the cells that were not asked for.
        table = np.full((len(cells) + 1, len(zones)), elsewhere, np.int8)
        rows = np.zeros(self._knowledge.grid.size, np.int32)
        rows[cells] = np.arange(1, len(cells) + 1)
        for column, zone in enumerate(zones):
            table[rows.take(zone.cells), column] = zone.figures
        return table[1:]

    def ranges(self, cells: Ints) -> Ints:
        """The range from some distinct cells to each enemy, or 0 if the ground allows no fire."""
        return self._table(self.firing_positions, cells, 0)

    @cached_property
    def _striking_zones(self) -> list[Zone]:
        moves = most_moves(self._knowledge.settings.moves)
        return [self._survey.striking_zone((enemy.car, enemy.spaces), enemy.cell, moves) for enemy in self.enemies]

    def likelihoods(self, cells: Ints) -> Floats:
        """How likely each enemy is to fire on some distinct cells in his next turn, if that would pay."""
        by_moves = _likelihoods(self._knowledge.settings.moves)
        likelihoods: Floats = by_moves.take(self._table(self._striking_zones, cells, _NEVER))
        return likelihoods

    def drives_to_fire(self, cells: Ints) -> Floats:
        """The moves that each would need to fire on a table of cells: by its rows, by enemy and by its columns."""
        different = distinct(cells.ravel())
        moves = self._table(self._striking_zones, different, _NEVER).T.astype(np.float32)
        drives: Floats = moves.take(different.searchsorted(cells), axis=1).swapaxes(0, 1)
        return drives

    def moves_through(self, gate: int) -> Floats:
        """The moves that each would need to drive through a gate, into its headquarters."""
        ground = self._knowledge.ground
        moves = []
        for enemy in self.enemies:
            to_gate = ground.mobility(enemy.car, enemy.spaces).moves_to(gate).from_cell(enemy.cell)
            moves.append(to_gate + 1 / enemy.spaces)
        return np.array(moves)
