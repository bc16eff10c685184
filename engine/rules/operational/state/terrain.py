"""The map as these rules read it."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.grid.surroundings import Surroundings
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER
from engine.play.shelf import Shelf
from engine.rules.operational.schema.settings import STANDARD_TERRAIN, Settings, TerrainEffect
from engine.rules.operational.state.routes import ReachCache
from engine.rules.operational.state.step_costs import Bridges, Hexside, StepCosts, hexside

_shelf = Shelf["Terrain"]()


class Terrain(Surroundings):
    """Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings) -> None:
        super().__init__(board.grid)
        self.board = board
        self._rows = settings.terrain
        grounds = board.legend("ground")
        covers = board.legend("cover")
        self.void, self.sea = (board.where("ground", [one]).reshape(-1) for one in ("void", "sea"))
        self.water = board.where("ground", WATER).reshape(-1)
        self.beach = board.where("ground", ["beach"]).reshape(-1)
        self.road = (board.flat("road") | board.flat("track")) > 0
        self.land = ~self.void & (~self.water | self.road | (board.flat("rail") > 0))
        self.banks = (board.flat(RIVERS[0]) | board.flat(RIVERS[1])) > 0
        self.towns = np.flatnonzero(board.where("cover", ["village", "town", "city"]))
        self.names = [*grounds, *covers]
        self.rows = [self._rows.get(one) or self._row_like(one) for one in self.names]
        covered = (board.flat("cover") > 0) & ~self.water
        self.codes: Ints = np.where(covered, board.flat("cover").astype(np.int16) + len(grounds), board.flat("ground"))
        self.enemy_hex: Ints = np.array([row.enemy_hex for row in self.rows], np.int16)[self.codes]
        self._bits = {
            name: board.flat(name).data for name in ("road", "track", "rail", *RIVERS, "bridge", "blown_bridge")
        }
        self.atlas = ReachCache(self.grid.columns)
        self.marches = lru_cache(maxsize=max(8, 2_000_000 // self.grid.size))(self._marches)
        costs = StepCosts(board, settings, self.rows, self.codes)
        self.steps = costs.steps
        self.network = costs.network

    @classmethod
    def of(cls, board: Board, settings: Settings) -> "Terrain":
        rules = settings.terrain, settings.crossings, settings.movement.rail
        return _shelf.get(board, rules, lambda: cls(board.copy(), settings))

    def _row_like(self, entry: str) -> TerrainEffect:
        like = self.board.built_in(entry)
        return self._rows.get(like) or STANDARD_TERRAIN.get(like) or STANDARD_TERRAIN["sea"]

    def row(self, cell: int) -> TerrainEffect:
        return self.rows[self.codes.item(cell)]

    def name(self, cell: int) -> str:
        return self.names[self.codes.item(cell)]

    def has(self, layer: str, cell: int, direction: int) -> bool:
        return bool(self._bits[layer][cell] >> direction & 1)

    def river(self, cell: int, direction: int) -> str | None:
        return next((river for river in RIVERS if self._bits[river][cell] >> direction & 1), None)

    def bridge(self, cell: int, direction: int, changed: dict[Hexside, bool]) -> bool | None:
        """Whether a hexside's bridge is whole or blown, or None if it has none."""
        whole = self.has("bridge", cell, direction)
        blown = self.has("blown_bridge", cell, direction)
        return changed.get(hexside(cell, self.around(cell)[direction]), whole if whole or blown else None)

    def can_stand(self, going: str, cell: int, mud: bool = False) -> bool:
        goings = ("wheeled", "leg") if going == "motorised_leg" else (going,)
        firm = any(self.row(cell).cost(one, mud) is not None for one in goings)
        return not self.void[cell] and (firm or bool(self.road[cell]))

    def _marches(self, going: str, goal: int, bridges: Bridges = frozenset()) -> Floats:
        """Every cell's cost in OPs to a goal, unopposed."""
        return (self.network(going, bridges).costs_to(goal) / 2).astype(np.float32)
