"""What a step from one hex to the next costs, in half OPs and before any penalty."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.grid.paths import Network, Steps
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER, works_bit
from engine.rules.operational.schema.settings import STANDARD_CROSSINGS, Costs, Settings

Hexside = tuple[int, int]
"""The two cells that share it, lower first."""
Bridges = frozenset[tuple[Hexside, bool]]
"""The hexsides whose bridges have changed, each with whether it is now whole."""

_NEEDS_A_BRIDGE = ("supply", "truck", "rail")
_OBSTACLES = ("abatis", "berm", "escarpment")
_CLOSED = 10_000
_BLOCK = 256
"""How many cells' steps are worked out together."""


def hexside(one: int, other: int) -> Hexside:
    return (one, other) if one < other else (other, one)


class StepCosts:
    """Beside the movement types, a going may be `truck` or `rail`. `codes` gives each cell's place in `rows`."""

    def __init__(self, board: Board, settings: Settings, rows: Sequence[Costs], codes: Ints) -> None:
        self._board = board
        self._rows = rows
        self._codes = codes
        self._rail = settings.movement.rail
        self._crossings = STANDARD_CROSSINGS | settings.crossings
        self._void = board.where("ground", ["void"]).reshape(-1)
        self._streams = (board.flat("stream") > 0) & ~board.where("ground", WATER).reshape(-1)
        self.steps = lru_cache(maxsize=64)(self._steps)
        self.network = lru_cache(maxsize=max(8, 100_000 // board.grid.size))(self._network)

    def _sides(self, layer: str, cells: Ints) -> Mask:
        return self._board.flat(layer)[cells, None] >> np.arange(6, dtype=np.uint8) & 1 > 0

    def _bridging(self, cells: Ints, beyond: Ints, bridges: Bridges) -> tuple[Mask, Mask]:
        """The hexsides with whole bridges, and those with blown ones."""
        whole = self._sides("bridge", cells)
        blown = self._sides("blown_bridge", cells)
        for (one, other), stands in bridges:
            side = (np.minimum(cells[:, None], beyond) == one) & (np.maximum(cells[:, None], beyond) == other)
            whole[side] = stands
            blown[side] = not stands
        return whole, blown

    def _costs(self, going: str, mud: bool, cells: Ints, beyond: Ints, bridges: Bridges) -> Ints:
        """By cell and direction. An impassable step costs at least `_CLOSED`."""
        if going == "motorised_leg":
            return np.minimum(*(self._costs(one, mud, cells, beyond, bridges) for one in ("wheeled", "leg")))

        def price(costs: Costs) -> int:
            cost = costs.cost("wheeled" if going in ("truck", "rail") else going, mud)
            return _CLOSED if cost is None else cost

        def of_hexes(hexes: Ints) -> Ints:
            costs: Ints = np.array([price(row) for row in self._rows], np.int32)[self._codes[hexes]]
            for name in _OBSTACLES:
                costs[self._board.flat("works")[hexes] & works_bit(name) > 0] += price(self._crossings[name])
            costs[self._streams[hexes]] += price(self._crossings["stream"])
            return costs

        whole, blown = self._bridging(cells, beyond, bridges)
        costs: Ints = of_hexes(cells)[:, None] + of_hexes(beyond)
        for way in "track", "road":
            costs[self._sides(way, cells)] = 2 * price(self._crossings[way])
        if going == "rail":
            costs = np.where(self._sides("rail", cells), 2 * self._rail, _CLOSED)
        for river in RIVERS:
            wading = _CLOSED if going == "rail" else 2 * price(self._crossings[river])
            costs[self._sides(river, cells) & ~whole] += wading
        costs[(beyond < 0) | self._void[beyond] | self._void[cells, None] | (blown & (going in _NEEDS_A_BRIDGE))] = (
            _CLOSED
        )
        np.maximum(costs, 1, out=costs)
        return costs

    def _steps(self, goings: tuple[str, ...], mud: bool, bridges: Bridges) -> Steps:
        """For units that move together, and so pay the highest of their costs."""
        grid = self._board.grid
        touched = {cell // _BLOCK for side, _ in bridges for cell in side}
        unchanged: Steps | None = self.steps(goings, mud, frozenset()) if bridges else None

        @lru_cache(maxsize=400)
        def block(number: int) -> list[list[tuple[int, int]]]:
            cells = np.arange(number * _BLOCK, min((number + 1) * _BLOCK, grid.size))
            beyond = grid.beside(cells[:, None], np.arange(6))
            costs = np.max([self._costs(one, mud, cells, beyond, bridges) for one in goings], axis=0)
            return [
                [step for step in zip(*row, strict=True) if step[1] < _CLOSED]
                for row in zip(beyond.tolist(), costs.tolist(), strict=True)
            ]

        @lru_cache(maxsize=100_000)
        def steps(cell: int) -> Sequence[tuple[int, int]]:
            return (
                unchanged(cell) if unchanged and cell // _BLOCK not in touched else block(cell // _BLOCK)[cell % _BLOCK]
            )

        return steps

    def _network(self, going: str, bridges: Bridges) -> Network:
        """On good ground. It guides plans, and decides no move."""
        beyond = self._board.grid.neighbour_table()
        costs = self._costs(going, False, np.arange(len(beyond)), beyond, bridges)
        return Network(beyond, np.where(costs < _CLOSED, costs, 0))
