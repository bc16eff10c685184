"""The map as these rules read it."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import DIRECTIONS, Ints, Mask
from engine.grid.paths import CLOSED, Network, cell_batches, neighbours_of
from engine.grid.regions import steps_from
from engine.grid.surroundings import Surroundings
from engine.model.board import Board
from engine.model.terrain import RIVERS, works_bit
from engine.play.shelf import Shelf
from engine.rules.theater.schema.settings import STANDARD_TERRAIN, Settings, TerrainEffect
from engine.rules.theater.schema.winter import Going
from engine.templates.catalogue import Edge

FAR = 10_000
"""The MPs to a goal that cannot be reached."""
_CELLS_CACHED = 2_000_000
_FEWEST_GOALS_CACHED = 8
_IMPASSABLE = TerrainEffect(cost=None)
_shelf = Shelf["Terrain"]()


class Crossing(NamedTuple):
    """A route, in one direction."""

    marker: str
    start: int
    entry: int
    """The cell that a unit at the start travels towards, in order to take it."""
    end: int
    mps_needed: int


def packed(mask: Mask) -> bytes:
    """A mask in a form that is small, and that can be the key of a cache."""
    return np.packbits(mask).tobytes()


class Terrain(Surroundings):
    """The effects of every hex. Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings, original: Board) -> None:
        """`original` is the map as the designer drew it, before any trigger changed it."""
        super().__init__(board.grid)

        def added(layer: str) -> Ints:
            return board.flat(layer) & ~original.flat(layer)

        def counted(layer: str) -> Ints:
            return board.flat(layer) if settings.works.from_map else added(layer)

        grounds = board.legend("ground")
        table = STANDARD_TERRAIN | settings.terrain
        self._names = [*grounds, *board.legend("cover")]
        self._effects = [table.get(name) or table.get(board.built_in(name)) or _IMPASSABLE for name in self._names]
        passable = np.array([effect.cost is not None for effect in self._effects])
        ground = board.flat("ground")
        cover = board.flat("cover")
        cover_counts = (cover > 0) & passable[ground]
        self._codes: Ints = np.where(cover_counts, cover.astype(np.int16) + len(grounds), ground)
        """For each cell, the place in `_names` and `_effects` of the terrain that counts."""
        self.land: Mask = passable[self._codes]
        """The cells that units can enter."""
        self.fortified: Mask = (counted("works") & (works_bit("fort") | works_bit("berm"))) > 0
        self._fortify(settings.works.fort)
        self.obstructed: Mask = (counted("works") & (works_bit("mines") | works_bit("abatis"))) > 0
        ways = board.flat("road") | board.flat("track") | added("bridge")
        self.road: Mask = self.land & (ways > 0) & (counted("blown_bridge") == 0)
        self.river: Mask = board.where("ground", ["river"]).reshape(-1)
        for layer in "stream", *RIVERS:
            self.river |= board.flat(layer) > 0
        self.urban: Mask = self.land & self.figures("urban").astype(bool)
        self.jams: Mask = self.road & self.figures("jams").astype(bool)
        """The roads that can jam."""
        self.costs: Ints = np.where(self.road, self.figures("road"), self.figures("cost"))
        self.costs[self.obstructed] += settings.works.obstacle
        self._marsh = board.where("ground", ["marsh"]).reshape(-1) & ~cover_counts & ~self.road
        self._ice_saves = max((table["marsh"].cost or 0) - (table["open"].cost or 0), 0)
        """The MPs by which a frozen marsh is cheaper, since it is then as good as open ground."""
        self.costs_over = cache(self._costs_over)
        sea = board.where("ground", ["sea"]).reshape(-1)
        self.coast: Mask = self.land & (steps_from(self.grid, sea, 1) == 1)
        goals_cached = max(_FEWEST_GOALS_CACHED, _CELLS_CACHED // self.grid.size)
        self.mps_to = lru_cache(maxsize=goals_cached)(self._mps_to)
        self.network = lru_cache(maxsize=4)(self._make_network)

    def _fortify(self, percent: int) -> None:
        """Give the fortified cells a second set of effects, with more survivability."""
        self._codes[self.fortified] += len(self._effects)
        self._names = self._names + self._names
        for effect in list(self._effects):
            survivability = max(effect.survivability * percent // 100, 1)
            self._effects.append(effect.model_copy(update={"survivability": survivability}))

    @classmethod
    def of(cls, board: Board, settings: Settings) -> "Terrain":
        """The terrain of a map, made afresh only if no recent game had the same."""
        return _shelf.get(board, (settings.terrain, settings.works), lambda: cls(board, settings, board))

    def _costs_over(self, going: Going) -> Ints:
        """Every cell's MPs, in one state of the ground."""
        costs = self.costs.copy()
        costs[self.road] += going.road
        costs[~self.road] += going.off_road
        if going.ice:
            frozen = self._marsh & self.land
            costs[frozen] = np.maximum(costs[frozen] - self._ice_saves, 1)
        return costs

    def figures(self, name: str) -> Ints:
        """One field of `TerrainEffect`, for every cell."""
        return np.array([getattr(effect, name) or 0 for effect in self._effects], np.int16)[self._codes]

    def effect(self, cell: int) -> TerrainEffect:
        return self._effects[self._codes.item(cell)]

    def name(self, cell: int) -> str:
        return self._names[self._codes.item(cell)]

    def depths(self, home: Edge) -> Ints:
        """How many hexes each cell is from an edge."""
        grid = self.grid
        columns, rows = grid.split(np.arange(grid.size, dtype=np.int32))
        match home:
            case "west":
                return columns
            case "east":
                return grid.columns - 1 - columns
            case "north":
                return rows
            case "south":
                return grid.rows - 1 - rows

    def _make_network(self, closed: bytes) -> Network:
        """The steps that plans reckon with. Each costs one MP extra, for hostile ground or the night."""
        is_closed = np.unpackbits(np.frombuffer(closed, np.uint8), count=self.grid.size).astype(bool)
        entry_costs = np.where(self.land & ~is_closed, self.costs + 1, CLOSED)
        neighbours = neighbours_of(self.grid)
        steps = np.empty((self.grid.size, len(DIRECTIONS)), np.int8)
        for cells in cell_batches(self.grid.size):
            steps[cells] = entry_costs[neighbours[cells]]
        steps[entry_costs == CLOSED] = CLOSED
        return Network(neighbours, steps)

    def _mps_to(self, goal: int, closed: bytes, crossings: tuple[Crossing, ...]) -> Ints:
        """Roughly every cell's MPs to a goal, unopposed, or `FAR`. It guides plans, and decides no move.

        `closed` is the `packed` mask of any further cells that cannot be entered.
        """
        mps: Ints = np.minimum(self.network(closed).costs_to(goal), FAR).astype(np.int16)
        for crossing in crossings:
            onward = crossing.mps_needed + mps[crossing.end]
            mps = np.minimum(mps, self.mps_to(crossing.start, closed, ()) + onward)
        return mps
