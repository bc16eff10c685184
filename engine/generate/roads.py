"""Finding sensible routes for roads."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Hex, Ints, axial_length
from engine.grid.noise import scatter
from engine.grid.paths import cheapest_route
from engine.model.board import Board
from engine.model.terrain import BUILT_UP

_OPEN = 8
_EXTRA = {"rough": 3, "hills": 5, "sand": 2, "marsh": 24, "mountain": 40, "river": 50, "lake": 160, "sea": 400}
_WOODED = 5
_STREAM = 8
_RIVER = 40
_CLIMB = 9
_SHARED = 4


class Surveyor:
    """Routes a link round water, marsh and steep ground, and along any that is already laid."""

    def __init__(self, board: Board, shared: Sequence[str], neighbours: Ints | None = None) -> None:
        self._board = board
        self._neighbours = neighbours
        extra = np.array([_EXTRA.get(board.built_in(entry), 0) for entry in board.legend("ground")])
        costs = _OPEN + extra[board.layers["ground"]] + _STREAM * (board.layers["stream"] > 0)
        costs += _WOODED * board.where("cover", ("woods", "light_woods")) - 2 * board.where("cover", BUILT_UP)
        costs += (scatter(np.arange(board.grid.columns)[None], np.arange(board.grid.rows)[:, None], 5) * 3).astype(int)
        self._costs = (np.where(board.where("ground", ["void"]), 0, costs).astype(np.int32).reshape(-1)).data
        self._levels = (board.flat("level")).data
        self._rivers = ((board.flat("minor_river") | board.flat("major_river")) & ~board.flat("bridge")).data
        self._laid = [board.flat(link).data for link in shared]

    def _steps(self, cell: int) -> list[tuple[int, int]]:
        grid = self._board.grid
        around = grid.beside(np.array(cell), np.arange(6)) if self._neighbours is None else self._neighbours[cell]
        laid = 0
        level = self._levels[cell]
        rivers = self._rivers[cell]
        for layer in self._laid:
            laid |= layer[cell]
        steps = []
        for direction, onward in enumerate(around.tolist()):
            if onward >= 0 and (cost := self._costs[onward]):
                cost += _CLIMB * (self._levels[onward] - level) ** 2 + _RIVER * (rivers >> direction & 1)
                steps.append((onward, _SHARED if laid >> direction & 1 else cost))
        return steps

    def route(self, start: Hex, end: Hex) -> list[Hex]:
        """A chain of hexes with both its ends, or none if the void parts them."""
        grid = self._board.grid
        goal_q, goal_r = grid.axial(end.col, end.row)

        def estimate(cell: int) -> int:
            q, r = grid.axial(cell % grid.columns, cell // grid.columns)
            return axial_length(q - goal_q, r - goal_r) * (_OPEN - 1)

        cells = cheapest_route(self._steps, grid.cell(start), grid.cell(end), estimate)
        return [start, *map(grid.hex, cells)] if cells else []
