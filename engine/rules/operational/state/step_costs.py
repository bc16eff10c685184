"""What a step from one hex to the next costs, in half OPs and before any penalty."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from engine.grid.hexes import DIRECTIONS, Ints, Mask
from engine.grid.paths import CLOSED, Network, Steps, cell_batches, neighbours_of
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER, works_bit
from engine.rules.operational.schema.schedules import Ground
from engine.rules.operational.schema.settings import STANDARD_CROSSINGS, Costs, Settings

Hexside = tuple[int, int]
"""The two cells that share it, lower first."""
Bridges = frozenset[tuple[Hexside, bool]]
"""The hexsides whose bridges have changed, each with whether it is now whole."""
AS_MAPPED: Bridges = frozenset()

_Amount = TypeVar("_Amount", int, Ints)

IMPASSABLE = 10_000
"""A step that cannot be made costs this, or more."""
ALL_DIRECTIONS = np.array(DIRECTIONS, np.uint8)
_NEEDS_A_BRIDGE = ("supply", "truck", "rail")
_OBSTACLES = ("abatis", "berm", "escarpment")
_BLOCK = 256
"""How many cells' steps are worked out together."""


def hexside(cell: int, other: int) -> Hexside:
    return (cell, other) if cell < other else (other, cell)


def _price(costs: Costs, movement_type: str, mud: bool) -> int:
    """What a row of a table costs, in OPs. Trucks and trains pay as wheels do."""
    cost = costs.cost("wheeled" if movement_type in ("truck", "rail") else movement_type, mud)
    return IMPASSABLE if cost is None else cost


def _scaled(half_ops: _Amount, percent: int) -> _Amount:
    """A percentage of some costs, rounded up."""
    return (half_ops * percent + 99) // 100


class StepCosts:
    """The costs of steps on one map. A movement type here may also be `motorised_leg`, `truck` or `rail`.

    `row_numbers` gives each cell's place in `rows`, and in the `icy_rows` that count when marshes are frozen.
    """

    def __init__(
        self, board: Board, settings: Settings, rows: Sequence[Costs], icy_rows: Sequence[Costs], row_numbers: Ints
    ) -> None:
        self._board = board
        self._rows = rows
        self._icy_rows = icy_rows
        self._winter = settings.winter
        self._row_numbers = row_numbers
        self._rail_cost = settings.movement.rail
        self._crossings = STANDARD_CROSSINGS | settings.crossings
        self._void = board.where("ground", ["void"]).reshape(-1)
        self._streams = (board.flat("stream") > 0) & ~board.where("ground", WATER).reshape(-1)
        self.steps = lru_cache(maxsize=64)(self._steps)
        self.network = lru_cache(maxsize=max(8, 100_000 // board.grid.size))(self._network)

    def _sides_with(self, layer: str, cells: Ints) -> Mask:
        """By cell and direction, whether a layer has a link or a hexside there."""
        bits = self._board.flat(layer)[cells, None]
        return (bits >> ALL_DIRECTIONS) & 1 > 0

    def _bridges_at(self, cells: Ints, neighbours: Ints, bridges: Bridges) -> tuple[Mask, Mask]:
        """The hexsides with whole bridges, and those with blown ones."""
        whole = self._sides_with("bridge", cells)
        blown = self._sides_with("blown_bridge", cells)
        lower = np.minimum(cells[:, None], neighbours)
        higher = np.maximum(cells[:, None], neighbours)
        for (first, second), is_whole in bridges:
            changed = (lower == first) & (higher == second)
            whole[changed] = is_whole
            blown[changed] = not is_whole
        return whole, blown

    def _has_ice(self, ground: Ground) -> bool:
        return self._winter.ice and ground in ("frozen", "snow")

    def _hex_costs(self, movement_type: str, ground: Ground, cells: Ints) -> Ints:
        """The OPs of some cells' terrain, with any obstacle or stream."""
        mud = ground == "mud"
        rows = self._icy_rows if self._has_ice(ground) else self._rows
        prices = np.array([_price(row, movement_type, mud) for row in rows], np.int32)
        costs: Ints = prices[self._row_numbers[cells]]
        works = self._board.flat("works")[cells]
        for obstacle in _OBSTACLES:
            costs[works & works_bit(obstacle) > 0] += _price(self._crossings[obstacle], movement_type, mud)
        if not self._has_ice(ground):
            costs[self._streams[cells]] += _price(self._crossings["stream"], movement_type, mud)
        return costs

    def _overland_costs(self, movement_type: str, ground: Ground, cells: Ints, neighbours: Ints) -> Ints:
        """The costs of steps across country or along a road, leaving aside any river."""
        # A step costs half of each of its hexes, so in half OPs it costs their sum.
        leaving = self._hex_costs(movement_type, ground, cells)
        costs: Ints = leaving[:, None] + self._hex_costs(movement_type, ground, neighbours)
        road_percent = 100
        if ground == "snow":
            costs = _scaled(costs, self._winter.off_road)
            road_percent = self._winter.road
        for link in "track", "road":
            along = 2 * _price(self._crossings[link], movement_type, ground == "mud")
            costs[self._sides_with(link, cells)] = _scaled(along, road_percent)
        return costs

    def _wading_cost(self, movement_type: str, ground: Ground, river: str) -> int:
        """What a river with no bridge adds to a step. Ice makes each kind as easy as the next smaller."""
        if movement_type == "rail":
            return IMPASSABLE
        if self._has_ice(ground):
            if river == "minor_river":
                return 0
            river = "minor_river"
        return 2 * _price(self._crossings[river], movement_type, ground == "mud")

    def table(self, movement_type: str, ground: Ground, cells: Ints, neighbours: Ints, bridges: Bridges) -> Ints:
        """The cost of the step from each of some cells to each of its six `neighbours`."""
        if movement_type == "motorised_leg":
            riding = self.table("wheeled", ground, cells, neighbours, bridges)
            walking = self.table("leg", ground, cells, neighbours, bridges)
            return np.minimum(riding, walking)

        costs: Ints
        if movement_type == "rail":
            costs = np.where(self._sides_with("rail", cells), 2 * self._rail_cost, IMPASSABLE)
        else:
            costs = self._overland_costs(movement_type, ground, cells, neighbours)

        whole, blown = self._bridges_at(cells, neighbours, bridges)
        for river in RIVERS:
            costs[self._sides_with(river, cells) & ~whole] += self._wading_cost(movement_type, ground, river)
        if movement_type in _NEEDS_A_BRIDGE:
            costs[blown] = IMPASSABLE
        costs[(neighbours < 0) | self._void[neighbours] | self._void[cells, None]] = IMPASSABLE
        # The searches need every step to cost something.
        np.maximum(costs, 1, out=costs)
        return costs

    def _steps(self, movement_types: tuple[str, ...], ground: Ground, bridges: Bridges) -> Steps:
        """The steps open to units that move together, and so pay the highest of their costs."""
        grid = self._board.grid
        changed_blocks = {cell // _BLOCK for side, _ in bridges for cell in side}
        steps_as_mapped: Steps | None = self.steps(movement_types, ground, AS_MAPPED) if bridges else None

        @lru_cache(maxsize=1500)
        def block(number: int) -> tuple[Ints, Ints]:
            """The neighbours and costs of a run of cells. They stay arrays, as most are never asked for."""
            cells = np.arange(number * _BLOCK, min((number + 1) * _BLOCK, grid.size))
            neighbours = grid.beside(cells[:, None], ALL_DIRECTIONS)
            tables = [self.table(movement_type, ground, cells, neighbours, bridges) for movement_type in movement_types]
            return neighbours.astype(np.int32), np.max(tables, axis=0)

        @lru_cache(maxsize=120_000)
        def steps(cell: int) -> Sequence[tuple[int, int]]:
            number, place = divmod(cell, _BLOCK)
            if steps_as_mapped and number not in changed_blocks:
                return steps_as_mapped(cell)
            neighbours, costs = block(number)
            every_step = zip(neighbours[place].tolist(), costs[place].tolist(), strict=True)
            return [(onward, cost) for onward, cost in every_step if cost < IMPASSABLE]

        return steps

    def _network(self, movement_type: str, bridges: Bridges) -> Network:
        """Every step of the map, on good ground. It guides plans, and decides no move."""
        grid = self._board.grid
        neighbours = neighbours_of(grid)
        costs = np.empty((grid.size, len(DIRECTIONS)), np.int16)
        for cells in cell_batches(grid.size):
            batch = self.table(movement_type, "good", cells, neighbours[cells], bridges)
            costs[cells] = np.where(batch < IMPASSABLE, batch, CLOSED)
        return Network(neighbours, costs)
