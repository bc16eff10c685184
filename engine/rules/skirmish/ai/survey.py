"""What the computer works out from the map alone, and keeps for every game on it."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask, axial_length
from engine.grid.shapes import ray
from engine.play.commander.ground import MapSurvey
from engine.rules.skirmish.schema.settings import MOST_SPACES
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.routes import distinct

Gait = tuple[bool, int]
"""How a unit moves: whether it is a car, and its spaces a move."""

_BLOCK = 128
"""Fields of fire are worked out for this many cells at a time."""
FAR = 24
"""The moves beyond which it makes no difference how far a headquarters is."""
_TANK: Gait = False, 1
_COVER = 1.1
"""Cover spoils no shot. It only makes the enemy spend moves on coming close."""


class Zone(NamedTuple):
    """Some cells, with a figure for each."""

    cells: Ints
    figures: Ints


class Approaches:
    """The moves to some headquarters and to their gates, for each gait, from the cells that are not `FAR` from them."""

    def __init__(self, ground: Ground, headquarters: tuple[int, ...], gaits: tuple[Gait, ...]) -> None:
        gates = [ground.gates(cell) for cell in headquarters]
        self.gates = np.full((len(gates), max(map(len, gates))), -1)
        """A row for each headquarters, made up with -1."""
        for row, its_gates in enumerate(gates):
            self.gates[row, : len(its_gates)] = its_gates
        mobilities = {gait: ground.mobility(*gait) for gait in (_TANK, *gaits)}
        near = {
            (gait, cell): mobility.reach(cell, FAR).cells
            for gait, mobility in mobilities.items()
            for cell in headquarters
        }
        # The last stands for every other cell.
        self._cells = np.append(distinct(np.concatenate(list(near.values()))), ground.grid.size)
        self._gait_places = np.zeros((2, MOST_SPACES + 1), int)
        shape = len(gates), 1 + self.gates.shape[1], len(mobilities), len(self._cells)
        self._moves = np.full(shape, FAR, np.float32)
        for place, (gait, mobility) in enumerate(mobilities.items()):
            is_car, spaces = gait
            self._gait_places[int(is_car), spaces] = place
            for row, cell in enumerate(headquarters):
                cells = near[gait, cell]
                for column, goal in enumerate((cell, *gates[row])):
                    moves = np.minimum(mobility.moves_to(goal).from_cells(cells), FAR)
                    self._moves[row, column, place, self._cells.searchsorted(cells)] = moves

    def moves(self, cells: Ints, are_cars: Mask, spaces: Ints) -> tuple[Floats, Floats, Floats]:
        """By headquarters: some units' moves to it, their moves to each of its gates, and a tank's moves to it."""
        places = self._cells.searchsorted(cells)
        places[self._cells[places] != cells] = len(self._cells) - 1
        gaits = self._gait_places[are_cars.astype(int), spaces]
        moves = self._moves.reshape(*self._moves.shape[:2], -1).take(gaits * len(self._cells) + places, axis=2)
        return moves[:, 0], moves[:, 1:], self._moves[:, 0, 0].take(places, axis=1)


class Survey(MapSurvey):
    """Fields of fire, and what the commander asks about the map."""

    def __init__(self, ground: Ground, longest_range: int, fire_from_cover: bool) -> None:
        super().__init__(ground.grid, usual_kind=_TANK)
        self._terrain = ground
        self._longest_range = longest_range
        self._fire_from_cover = fire_from_cover
        span = range(-longest_range, longest_range + 1)
        self._steps = [(q, r) for q in span for r in span if 0 < axial_length(q, r) <= longest_range]
        self._ranges = np.array([axial_length(q, r) for q, r in self._steps])
        self._between = self._hexes_between()
        self._block = lru_cache(maxsize=2048)(self._fields_of_block)
        self.firing_positions = lru_cache(maxsize=8192)(self._firing_positions)
        self.striking_zone = lru_cache(maxsize=4096)(self._striking_zone)
        self.approaches = lru_cache(maxsize=2)(partial(Approaches, ground))

    def step_costs(self, kind: Gait, cells: Ints) -> Ints:
        costs: Ints = self._terrain.mobility(*kind).network.costs[cells]
        return costs

    def cover(self, cells: Ints) -> Floats:
        return np.where(self.is_cover(cells), _COVER, 1.0)

    def seen_from(self, cell: int) -> Ints:
        (field,) = self.fields_of_fire(np.array([cell]))
        seen: Ints = field[field >= 0]
        return seen

    def is_cover(self, cells: Ints) -> Mask:
        """Whether each of some cells shortens the range at which it can be fired on."""
        covered: Mask = self._terrain.fire_range[cells] < self._longest_range
        return covered

    def _hexes_between(self) -> Ints:
        """For each step, the pairs of steps that its line passes. Short lines are made up with -1."""
        places = {step: place for place, step in enumerate(self._steps)}
        between = np.full((len(self._steps), self._longest_range, 2), -1)
        for place, step in enumerate(self._steps):
            for number, (one_side, other_side) in enumerate(ray(*step)):
                between[place, number] = places[one_side], places[other_side]
        return between

    def _fields_of_block(self, block: int) -> Ints:
        """What `Ground.fire_refusal` allows, for a block of cells at once."""
        grid = self.grid
        ground = self._terrain
        cells = np.arange(block * _BLOCK, min((block + 1) * _BLOCK, grid.size))
        q, r = grid.axial(*grid.split(cells[:, None]))
        step_q, step_r = np.array(self._steps).T
        around = grid.join(*grid.offset(q + step_q, r + step_r))
        into = np.where(around >= 0, ground.fire_range[around], 0)
        through = np.where(ground.fire_blockers[around], 0, into)
        # A line along a hexside is blocked only if the hexes on both sides of it are.
        passing = np.maximum(through[:, self._between[..., 0]], through[:, self._between[..., 1]])
        passing[:, self._between[..., 0] < 0] = self._longest_range
        longest = np.minimum(into, passing.min(axis=2))
        if not self._fire_from_cover:
            longest = np.minimum(longest, ground.fire_range[cells, None])
        return np.where(longest >= self._ranges, around, -1).astype(np.int32)

    def fields_of_fire(self, cells: Ints) -> Ints:
        """For each of some cells, a row of those that can be fired on from it, made up with -1."""
        blocks, rows = np.divmod(cells, _BLOCK)
        fields = np.empty((len(cells), len(self._steps)), np.int32)
        for block in set(blocks.tolist()):
            is_in_block = blocks == block
            fields[is_in_block] = self._block(block)[rows[is_in_block]]
        return fields

    def _firing_positions(self, target: int) -> Zone:
        """The cells from which one can be fired on, each with its range."""
        ranges = self._terrain.firing_positions(target, self._longest_range)
        return Zone(np.array(list(ranges), np.int32), np.array(list(ranges.values()), np.int8))

    def _striking_zone(self, gait: Gait, start: int, moves: int) -> Zone:
        """The cells that a unit could fire on after some moves, each with the fewest that it would need."""
        reach = self._terrain.mobility(*gait).reach(start, moves)
        fields = self.fields_of_fire(reach.cells)
        struck = fields[fields >= 0]
        drives = np.repeat(reach.moves, (fields >= 0).sum(axis=1))
        is_struck = np.zeros(self.grid.size, bool)
        is_struck[struck] = True
        fewest = np.empty(self.grid.size, drives.dtype)
        fewest[struck] = moves
        np.minimum.at(fewest, struck, drives)
        cells = np.flatnonzero(is_struck).astype(np.int32)
        return Zone(cells, fewest[cells])


survey_of = lru_cache(maxsize=2)(Survey)
