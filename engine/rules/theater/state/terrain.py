"""The map as these rules read it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.grid.paths import Network
from engine.grid.regions import steps_from
from engine.grid.surroundings import Surroundings
from engine.model.board import Board
from engine.model.terrain import RIVERS
from engine.play.shelf import Shelf
from engine.rules.theater.schema.settings import STANDARD_TERRAIN, Settings, TerrainEffect
from engine.templates.catalogue import Edge

FAR = 10_000
_shelf = Shelf["Terrain"]()


class Crossing(NamedTuple):
    """A route, in one direction."""

    marker: str
    start: int
    entry: int
    end: int
    least: int


class Terrain(Surroundings):
    """Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings) -> None:
        super().__init__(board.grid)
        grounds = board.legend("ground")
        known = STANDARD_TERRAIN | settings.terrain
        self.board = board
        self.names = [*grounds, *board.legend("cover")]
        self.rows = [known.get(one) or known.get(board.built_in(one)) or TerrainEffect(cost=None) for one in self.names]
        firm = np.array([row.cost is not None for row in self.rows])
        covered = (board.flat("cover") > 0) & firm[board.flat("ground")]
        self.codes: Ints = np.where(covered, board.flat("cover").astype(np.int16) + len(grounds), board.flat("ground"))
        self.land: Mask = firm[self.codes]
        self.road: Mask = self.land & (board.flat("road") | board.flat("track") > 0)
        self.river: Mask = board.where("ground", ["river"]).reshape(-1)
        for layer in "stream", *RIVERS:
            self.river |= board.flat(layer) > 0
        self.urban: Mask = self.land & self.column("urban").astype(bool)
        self.jams: Mask = self.road & self.column("jams").astype(bool)
        self.costs: Ints = np.where(self.road, self.column("road"), self.column("cost"))
        self.coast: Mask = self.land & (steps_from(self.grid, board.where("ground", ["sea"]).reshape(-1), 1) == 1)
        self.marches = lru_cache(maxsize=max(8, 2_000_000 // self.grid.size))(self._marches)
        self._network = lru_cache(maxsize=4)(self._make_network)

    @classmethod
    def of(cls, board: Board, settings: Settings) -> "Terrain":
        return _shelf.get(board, settings.terrain, lambda: cls(board.copy(), settings))

    def column(self, name: str) -> Ints:
        """One figure of the terrain table, by cell."""
        return np.array([getattr(row, name) or 0 for row in self.rows], np.int16)[self.codes]

    def row(self, cell: int) -> TerrainEffect:
        return self.rows[self.codes.item(cell)]

    def name(self, cell: int) -> str:
        return self.names[self.codes.item(cell)]

    def depths(self, home: Edge) -> Ints:
        """How many hexes each cell is from an edge."""
        grid = self.grid
        cols, rows = grid.split(np.arange(grid.size))
        return {"west": cols, "east": grid.columns - 1 - cols, "north": rows, "south": grid.rows - 1 - rows}[home]

    def _make_network(self, closed: frozenset[int]) -> Network:
        beyond = self.grid.neighbour_table()
        costs = (self.costs + 1) * self.land
        costs[list(closed)] = 0
        return Network(beyond, costs[beyond] * (costs > 0)[:, None])

    def _marches(self, goal: int, closed: frozenset[int], crossings: tuple[Crossing, ...]) -> Floats:
        """Roughly every cell's MPs to a goal, unopposed, or `FAR`. It guides plans, and decides no move."""
        marches: Floats = np.minimum(self._network(closed).costs_to(goal), FAR).astype(np.float32)
        for crossing in crossings:
            marches = np.minimum(
                marches, self.marches(crossing.start, closed, ()) + (crossing.least + marches[crossing.end])
            )
        return marches
