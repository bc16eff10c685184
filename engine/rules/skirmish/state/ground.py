"""The map as these rules read it: where units can drive, how fast, and where they can fire."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import Floats, Hex, Ints, Mask
from engine.grid.paths import Network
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
from engine.rules.skirmish.state.routes import Way, explore
from engine.rules.skirmish.state.territories import Installation

MOVE = 60
"""The cost of a whole move in a network. Every number of spaces divides it."""

_FIXED = {"void": TerrainEffect(passage="closed"), "none": TerrainEffect()}
_shelf = Shelf["Ground"]()


class Going:
    """The ground as one kind of unit finds it. Other units are no part of it."""

    def __init__(self, network: Network, spaces: int, stops: frozenset[int]) -> None:
        self.network = network
        self.spaces = spaces
        self._stops = stops
        self.reach = lru_cache(maxsize=2048)(self._reach)
        self.moves_to = lru_cache(maxsize=max(8, 2_000_000 // len(network.costs)))(self._moves_to)
        self._ways = lru_cache(maxsize=8)(self._explore)
        self.steps = lru_cache(maxsize=100_000)(self._steps)

    def _steps(self, cell: int) -> tuple[tuple[int, int], ...]:
        """The cells one step away, each with the spaces a move at which that step is taken."""
        return tuple((onward, MOVE // cost) for onward, cost in self.network.steps(cell))

    def ways(self, start: int, moves: int, barred: Iterable[int] = (), goal: int = -1) -> dict[int, Way]:
        """The last few answers are kept, since an order is chosen, checked and carried out by the same way."""
        return self._ways(start, moves, frozenset(barred), goal)

    def _explore(self, start: int, moves: int, barred: frozenset[int], goal: int) -> dict[int, Way]:
        return explore(self.steps, self.spaces, start, moves, barred, self._stops, goal)

    def _reach(self, start: int, moves: int) -> tuple[Ints, Ints]:
        """The cells within some moves, nearest first, and the moves to each."""
        ways = self.ways(start, moves)
        return np.array(list(ways)), np.array([way.moves for way in ways.values()])

    def _moves_to(self, goal: int) -> Floats:
        """From every cell, as if no part of a move were ever lost."""
        return (self.network.costs_to(goal) / MOVE).astype(np.float32)


class Ground:
    """Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings, posts: list[tuple[str, int]]) -> None:
        self.board = board
        self.grid = board.grid
        self._terrain = settings.terrain
        self._from_cover = settings.fire_from_cover
        size = board.grid.size
        self.headquarters = frozenset(cell for kind, cell in posts if kind == HEADQUARTERS)
        self.workshops = [cell for kind, cell in posts if kind != HEADQUARTERS]
        self._closed, self._bridged, self._blocks = np.zeros((3, size), bool)
        self._spaces = np.full((2, size), MOST_SPACES, np.int8)
        self._leaving = self._spaces.copy()
        self.fire_range = np.full(size, LONGEST_RANGE + 1, np.int8)
        for entry, cells in board.features():
            self._take(self.effect(entry), cells)
        self._ways = np.bitwise_or.reduce([board.flat(way) for way in WAYS])
        self.passable: Mask = ~self._closed & ~(self._bridged & (self._ways == 0))
        """Whatever stands there."""
        self._blocks[self.workshops] = True
        self._goings: dict[tuple[bool, int], Going] = {}
        self.ranges = lru_cache(maxsize=8192)(self._ranges)
        self.fields = lru_cache(maxsize=8192)(self._fields)

    @classmethod
    def of(cls, board: Board, settings: Settings, posts: Iterable[Installation]) -> "Ground":
        places = sorted((post.kind, post.cell) for post in posts)
        rules = settings.terrain, settings.fire_from_cover, places
        return _shelf.get(board, rules, lambda: cls(board.copy(), settings, places))

    def effect(self, entry: str) -> TerrainEffect:
        """A designer's own type without a row acts as the one that it is like."""
        entry = entry if entry in self._terrain else self.board.built_in(entry)
        return _FIXED.get(entry) or self._terrain.get(entry) or STANDARD_TERRAIN.get(entry, _FIXED["none"])

    def _take(self, effect: TerrainEffect, cells: Mask) -> None:
        """The worst of a hex's features counts."""
        self._closed[cells] |= effect.passage == "closed"
        self._bridged[cells] |= effect.passage == "bridged"
        self._blocks[cells] |= effect.blocks_fire
        self.fire_range[cells] = np.minimum(self.fire_range[cells], effect.fire_range or LONGEST_RANGE + 1)
        for car, spaces in enumerate((effect.tank_spaces, effect.car_spaces)):
            for table in (self._spaces[car], self._leaving[car])[: bool(spaces) * (1 + effect.slow_to_leave)]:
                table[cells] = np.minimum(table[cells], spaces or MOST_SPACES)

    def obstacle(self, at: Hex) -> str:
        """What makes an impassable hex so."""
        return next(entry for entry in self.board.features_at(at) if self.effect(entry).passage != "open")

    def spaces(self, cell: int, kind: UnitType) -> int:
        return min(kind.spaces, int(self._spaces[int(kind.car), cell]))

    def blocks_fire(self, cell: int) -> bool:
        return bool(self._blocks[cell])

    @cached_property
    def _neighbours(self) -> Ints:
        return self.grid.neighbour_table()

    def going(self, kind: UnitType) -> Going:
        if (key := (kind.car, kind.spaces)) not in self._goings:
            network = Network(self._neighbours, self._costs(*key))
            self._goings[key] = Going(network, kind.spaces, self.headquarters)
        return self._goings[key]

    def _costs(self, car: bool, spaces: int) -> Ints:
        """A bridge over a hex is entered and left only along its road."""
        beyond = self._neighbours
        board = self.board
        standing = self.passable.copy()
        standing[self.workshops] = False

        def sides(bits: Ints) -> Mask:
            present: Mask = bits[:, None] >> np.arange(6, dtype=np.uint8) & 1 > 0
            return present

        allowed = standing[:, None] & standing[beyond]
        allowed &= sides(self._ways) | ~(self._bridged[:, None] | self._bridged[beyond])
        rates = np.minimum(np.minimum(self._spaces[int(car)][beyond], self._leaving[int(car)][:, None]), spaces)
        for river in RIVERS:
            effect = self.effect(river)
            crossing = sides(board.flat(river))
            wet = crossing & ~sides(board.flat("bridge"))
            allowed &= ~{"open": wet & False, "bridged": wet, "closed": crossing}[effect.passage]
            rates[wet] = np.minimum(rates[wet], (effect.car_spaces if car else effect.tank_spaces) or MOST_SPACES)
        costs: Ints = np.where(allowed, MOVE // rates, 0)
        return costs

    @cached_property
    def roads(self) -> Going:
        """Where any unit can go, at one space a move."""
        return self.going(UnitType())

    @cached_property
    def main(self) -> Mask:
        """The largest set of cells that units can cross from end to end."""
        areas = self.roads.network.areas
        main: Mask = self.passable & (areas == np.bincount(areas[self.passable], minlength=1).argmax())
        return main

    def gates(self, cell: int) -> list[int]:
        """The cells from which a headquarters can be entered."""
        return [beside for beside, _ in self.roads.steps(cell) if beside not in self.headquarters]

    def fire_refusal(self, start: int, end: int) -> str | None:
        """Why the ground allows no fire from one cell at another, whatever the firer's own range."""
        grid = self.grid
        origin = self.grid.hex(start)
        distance = grid.distance(origin, grid.hex(end))

        def blocks(at: Hex) -> bool:
            return at not in grid or self._blocks[grid.cell(at)] or self.fire_range[grid.cell(at)] < distance

        if self.fire_range[end] < distance:
            return f"Fire into that cover is allowed only at range {self.fire_range[end]}."
        if self.fire_range[start] < distance and not self._from_cover:
            return f"Fire from this cover is allowed only at range {self.fire_range[start]}."
        if any(
            all(blocks(grid.moved(origin, *hand)) for hand in pair)
            for pair in ray(*grid.between(origin, grid.hex(end)))
        ):
            return "The line of fire is blocked."
        return None

    def _ranges(self, target: int, radius: int) -> dict[int, int]:
        """The cells within a radius from which the ground allows fire at one, each with its range."""
        grid = self.grid
        at = self.grid.hex(target)
        near = {grid.cell(other): grid.distance(at, other) for other in disc(grid, at, radius)[1:]}
        return {cell: distance for cell, distance in near.items() if not self.fire_refusal(cell, target)}

    def _fields(self, target: int, radius: int) -> tuple[Ints, Ints]:
        """The same as arrays."""
        ranges = self.ranges(target, radius)
        return np.array(list(ranges), np.int64), np.array(list(ranges.values()), np.int64)

    def field_of_fire(self, start: int, radius: int) -> list[int]:
        grid = self.grid
        near = (grid.cell(at) for at in disc(grid, grid.hex(start), radius))
        return [cell for cell in near if cell == start or not self.fire_refusal(start, cell)]
