"""Finding sensible routes for roads."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Hex, Ints, axial_length
from engine.grid.noise import scatter
from engine.grid.paths import CLOSED, cheapest_route
from engine.model.board import Board
from engine.model.terrain import BUILT_UP

_OPEN_COST = 8
"""Of a step into level, open ground. The costs below are added to it."""
_GROUND_COSTS = {"rough": 3, "hills": 5, "sand": 2, "marsh": 24, "mountain": 40, "river": 50, "lake": 160, "sea": 400}
_WOODS_COST = 5
_BUILT_UP_COST = -2
_STREAM_COST = 8
_RIVER_COST = 40
"""For crossing one that has no bridge."""
_CLIMB_COST = 9
"""For the square of the levels climbed or descended."""
_SHARED_COST = 4
"""The whole cost of a step along a link that is already laid."""


def _entry_costs(board: Board) -> Ints:
    """What it costs to lay a link into each cell, or `CLOSED` in the void."""
    cost_by_code = np.array([_GROUND_COSTS.get(board.built_in(entry), 0) for entry in board.legend("ground")])
    costs = _OPEN_COST + cost_by_code[board.layers["ground"]]
    costs[board.layers["stream"] > 0] += _STREAM_COST
    costs[board.where("cover", ("woods", "light_woods"))] += _WOODS_COST
    costs[board.where("cover", BUILT_UP)] += _BUILT_UP_COST
    # Up to two more, at random, makes roads bend a little on even ground.
    unevenness = scatter(np.arange(board.grid.columns)[None], np.arange(board.grid.rows)[:, None], seed=5)
    costs += (unevenness * 3).astype(int)
    costs[board.where("ground", ["void"])] = CLOSED
    by_cell: Ints = costs.astype(np.int32).reshape(-1)
    return by_cell


class RouteFinder:
    """Routes a link round water, marsh and steep ground, and along any of the `shared` links that is already laid.

    For many routes on one map, it is quicker if it is given the grid's table of `neighbours`.
    """

    def __init__(self, board: Board, shared: Sequence[str], neighbours: Ints | None = None) -> None:
        self._board = board
        self._neighbours = neighbours
        # Memory views are much quicker than arrays for one cell at a time.
        self._costs = _entry_costs(board).data
        self._levels = board.flat("level").data
        rivers = board.flat("minor_river") | board.flat("major_river")
        self._unbridged_rivers = (rivers & ~board.flat("bridge")).data
        self._shared_layers = [board.flat(link).data for link in shared]

    def _steps(self, cell: int) -> list[tuple[int, int]]:
        """The cells that are one step from a cell, each with its cost."""
        if self._neighbours is None:
            neighbours = self._board.grid.beside(np.array(cell), np.arange(6))
        else:
            neighbours = self._neighbours[cell]
        level = self._levels[cell]
        river_bits = self._unbridged_rivers[cell]
        shared_bits = 0
        for layer in self._shared_layers:
            shared_bits |= layer[cell]
        steps = []
        for direction, neighbour in enumerate(neighbours.tolist()):
            if neighbour < 0:
                continue
            cost = self._costs[neighbour]
            if cost == CLOSED:
                continue
            if shared_bits >> direction & 1:
                cost = _SHARED_COST
            else:
                cost += _CLIMB_COST * (self._levels[neighbour] - level) ** 2
                if river_bits >> direction & 1:
                    cost += _RIVER_COST
            steps.append((neighbour, cost))
        return steps

    def route(self, start: Hex, end: Hex) -> list[Hex]:
        """A chain of hexes with both its ends, or none if the void parts them."""
        grid = self._board.grid
        goal_q, goal_r = grid.axial(end.col, end.row)

        def estimate(cell: int) -> int:
            q, r = grid.axial(cell % grid.columns, cell // grid.columns)
            return axial_length(q - goal_q, r - goal_r) * (_OPEN_COST - 1)

        cells = cheapest_route(self._steps, grid.cell(start), grid.cell(end), estimate)
        return [start, *map(grid.hex, cells)] if cells else []
