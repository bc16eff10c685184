"""The map as these rules read it: where units can drive, how fast, and where they can fire."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import DIRECTIONS, Hex, Ints, Mask
from engine.grid.paths import CLOSED, Neighbours, Network, cell_batches, neighbours_of
from engine.grid.shapes import disc, ray
from engine.model.board import Board
from engine.model.terrain import RIVERS, WAYS
from engine.play.shelf import Shelf
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS
from engine.rules.skirmish.schema.settings import (
    LONGEST_RANGE,
    MOST_SPACES,
    STANDARD_TERRAIN,
    Settings,
    TerrainEffect,
    UnitType,
)
from engine.rules.skirmish.state.routes import MOVE, Mobility
from engine.rules.skirmish.state.territories import Installation

_NO_EFFECT = TerrainEffect()
_FIXED_EFFECTS = {"void": TerrainEffect(passage="closed"), "none": _NO_EFFECT}
_ANY_RANGE = LONGEST_RANGE + 1
_shelf = Shelf["Ground"]()


def _speed_limit(effect: TerrainEffect, car: bool) -> int:
    """The most spaces a move at which a car, or else a tank, enters some terrain."""
    return (effect.car_spaces if car else effect.tank_spaces) or MOST_SPACES


def _by_direction(bits: Ints) -> Mask:
    """Some cells of a layer of links or hexsides, with a column for each direction."""
    present: Mask = ((bits[:, None] >> np.array(DIRECTIONS, np.uint8)) & 1) > 0
    return present


class Ground:
    """The effects of every hex. Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings, installations: list[tuple[str, int]]) -> None:
        """`installations` are the kind and cell of each."""
        self._board = board
        self.grid = board.grid
        self._effects = settings.terrain
        self._fire_from_cover = settings.fire_from_cover
        self._headquarters = frozenset(cell for kind, cell in installations if kind == HEADQUARTERS)
        self._depots_and_yards = [cell for kind, cell in installations if kind != HEADQUARTERS]
        size = board.grid.size
        self._closed = np.zeros(size, bool)
        self._needs_bridge = np.zeros(size, bool)
        self.fire_blockers = np.zeros(size, bool)
        """The cells that no fire passes through."""
        self._entering_speeds = {car: np.full(size, MOST_SPACES, np.int8) for car in (False, True)}
        self._leaving_speeds = {car: np.full(size, MOST_SPACES, np.int8) for car in (False, True)}
        """In spaces a move, for tanks and for cars."""
        self.fire_range = np.full(size, _ANY_RANGE, np.int8)
        """The longest range of fire into, out of or through each cell."""
        for entry, cells in board.features():
            self._add_effect(self._effect(entry), cells)
        self.fire_blockers[self._depots_and_yards] = True
        self._roads = np.bitwise_or.reduce([board.flat(way) for way in WAYS])
        self.passable: Mask = ~self._closed & (~self._needs_bridge | (self._roads > 0))
        """The cells whose terrain a unit can enter, whatever stands there."""
        self._mobilities: dict[tuple[bool, int], Mobility] = {}
        self.firing_positions = lru_cache(maxsize=8192)(self._firing_positions)

    @classmethod
    def of(cls, board: Board, settings: Settings, installations: Iterable[Installation]) -> "Ground":
        """The ground of a map, made afresh only if no recent game had the same."""
        places = sorted((installation.kind, installation.cell) for installation in installations)
        rules = settings.terrain, settings.fire_from_cover, places
        return _shelf.get(board, rules, lambda: cls(board.copy(), settings, places))

    def _effect(self, entry: str) -> TerrainEffect:
        """What a kind of terrain does. A designer's own type without a row acts as the one that it is like."""
        if entry not in self._effects:
            entry = self._board.built_in(entry)
        return _FIXED_EFFECTS.get(entry) or self._effects.get(entry) or STANDARD_TERRAIN.get(entry, _NO_EFFECT)

    def _add_effect(self, effect: TerrainEffect, cells: Mask) -> None:
        """Give some cells a feature's effect. The worst of a hex's features counts."""

        def limit(figures: Ints, most: int) -> None:
            figures[cells] = np.minimum(figures[cells], most)

        if effect.passage == "closed":
            self._closed |= cells
        elif effect.passage == "bridged":
            self._needs_bridge |= cells
        if effect.blocks_fire:
            self.fire_blockers |= cells
        if effect.fire_range:
            limit(self.fire_range, effect.fire_range)
        for car in False, True:
            speed = _speed_limit(effect, car)
            if speed < MOST_SPACES:
                limit(self._entering_speeds[car], speed)
                if effect.slow_to_leave:
                    limit(self._leaving_speeds[car], speed)

    # Driving

    def obstacle(self, at: Hex) -> str:
        """The terrain that makes an impassable hex so."""
        return next(entry for entry in self._board.features_at(at) if self._effect(entry).passage != "open")

    def spaces(self, cell: int, unit_type: UnitType) -> int:
        """The spaces a move at which a type enters a cell."""
        return min(unit_type.spaces, int(self._entering_speeds[unit_type.car][cell]))

    @cached_property
    def _neighbours(self) -> Neighbours:
        return neighbours_of(self.grid)

    def mobility(self, car: bool, spaces: int) -> Mobility:
        """The ground as a car, or else a tank, finds it that makes so many spaces a move in the open."""
        if (car, spaces) not in self._mobilities:
            drivable = self.passable.copy()
            drivable[self._depots_and_yards] = False
            costs = np.empty((self.grid.size, len(DIRECTIONS)), np.int8)
            for cells in cell_batches(self.grid.size):
                costs[cells] = self._step_costs(cells, drivable, car, spaces)
            network = Network(self._neighbours, costs)
            self._mobilities[car, spaces] = Mobility(network, self._neighbours, spaces, self._headquarters)
        return self._mobilities[car, spaces]

    def _step_costs(self, cells: Ints, drivable: Mask, car: bool, spaces: int) -> Ints:
        """The cost of leaving each of some cells in each direction."""
        beyond = self._neighbours[cells]
        allowed = drivable[cells, None] & drivable[beyond]
        # A bridge over a hex is entered and left only along its road.
        on_bridge = self._needs_bridge[cells, None] | self._needs_bridge[beyond]
        allowed &= ~on_bridge | _by_direction(self._roads[cells])
        speeds = np.minimum(self._entering_speeds[car][beyond], self._leaving_speeds[car][cells, None])
        speeds = np.minimum(speeds, spaces)
        bridges = _by_direction(self._board.flat("bridge")[cells])
        for river in RIVERS:
            effect = self._effect(river)
            crossings = _by_direction(self._board.flat(river)[cells])
            fords = crossings & ~bridges
            if effect.passage == "closed":
                allowed &= ~crossings
            elif effect.passage == "bridged":
                allowed &= ~fords
            speeds[fords] = np.minimum(speeds[fords], _speed_limit(effect, car))
        return np.where(allowed, MOVE // speeds, CLOSED)

    @property
    def any_unit(self) -> Mobility:
        """Where any unit can go, at one space a move."""
        return self.mobility(car=False, spaces=1)

    @cached_property
    def mainland(self) -> Mask:
        """The largest set of cells that units can cross from end to end."""
        areas = self.any_unit.network.areas
        largest = np.bincount(areas[self.passable], minlength=1).argmax()
        mainland: Mask = self.passable & (areas == largest)
        return mainland

    def gates(self, cell: int) -> list[int]:
        """The cells from which a headquarters can be entered."""
        return [beside for beside, _ in self.any_unit.steps(cell) if beside not in self._headquarters]

    # Firing

    def blocks_fire(self, cell: int) -> bool:
        return bool(self.fire_blockers[cell])

    def _stops_shot(self, at: Hex, distance: int) -> bool:
        """Whether a hex stops a shot at some range from passing through it."""
        if at not in self.grid:
            return True
        cell = self.grid.cell(at)
        return bool(self.fire_blockers[cell] or self.fire_range[cell] < distance)

    def fire_refusal(self, start: int, end: int) -> str | None:
        """Why the ground allows no fire from one cell at another, whatever the firer's own range."""
        grid = self.grid
        origin = grid.hex(start)
        target = grid.hex(end)
        distance = grid.distance(origin, target)
        if self.fire_range[end] < distance:
            return f"Fire into that cover is allowed only at range {self.fire_range[end]}."
        if self.fire_range[start] < distance and not self._fire_from_cover:
            return f"Fire from this cover is allowed only at range {self.fire_range[start]}."
        for either_side in ray(*grid.between(origin, target)):
            # A line along a hexside is blocked only if the hexes on both sides of it are.
            if all(self._stops_shot(grid.moved(origin, *step), distance) for step in either_side):
                return "The line of fire is blocked."
        return None

    def _firing_positions(self, target: int, radius: int) -> dict[int, int]:
        """The cells within a radius from which the ground allows fire at one, each with its range."""
        grid = self.grid
        at = grid.hex(target)
        ranges = {grid.cell(other): grid.distance(at, other) for other in disc(grid, at, radius) if other != at}
        return {cell: distance for cell, distance in ranges.items() if not self.fire_refusal(cell, target)}

    def field_of_fire(self, start: int, radius: int) -> list[int]:
        """A cell, and those within a radius at which the ground allows fire from it."""
        grid = self.grid
        near = [grid.cell(at) for at in disc(grid, grid.hex(start), radius)]
        return [cell for cell in near if cell == start or not self.fire_refusal(start, cell)]
