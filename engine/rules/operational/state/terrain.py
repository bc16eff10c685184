"""The map as these rules read it."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.grid.surroundings import Surroundings
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER
from engine.play.shelf import Shelf
from engine.rules.operational.schema.settings import STANDARD_TERRAIN, Settings, TerrainEffect
from engine.rules.operational.state.routes import ReachCache
from engine.rules.operational.state.step_costs import ALL_DIRECTIONS, AS_MAPPED, Bridges, Hexside, StepCosts, hexside
from engine.rules.operational.state.survey import OperationalSurvey
from engine.rules.operational.state.travel_costs import OnDemandCosts, TravelCosts, WholeMapCosts

_HUGE_MAP = 250_000
"""Above this many cells, travel costs are worked out only as far as they are needed."""
_TRAVEL_CELLS_KEPT = 4_000_000
_FEWEST_TRAVEL_COSTS_KEPT = 24
_LARGEST_TABLE = 200_000
"""With more pairs of cells than this, a tree finds the nearest sooner than a table of them all."""
_EDGE_LAYERS = "road", "track", "rail", *RIVERS, "bridge", "blown_bridge"

_shelf = Shelf["Terrain"]()


class Terrain(Surroundings):
    """A map with its effects. Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings) -> None:
        super().__init__(board.grid)
        self.board = board
        self.void = board.where("ground", ["void"]).reshape(-1)
        self.sea = board.where("ground", ["sea"]).reshape(-1)
        self.water = board.where("ground", WATER).reshape(-1)
        self.beach = board.where("ground", ["beach"]).reshape(-1)
        self.road = (board.flat("road") | board.flat("track")) > 0
        self.land = ~self.void & (~self.water | self.road | (board.flat("rail") > 0))
        """Whatever is not open water. A road or railway over water is a bridge."""
        self.river_bank = (board.flat("minor_river") | board.flat("major_river")) > 0
        self.towns = np.flatnonzero(board.where("cover", ["village", "town", "city"]))
        self._edges = {layer: board.flat(layer).data for layer in _EDGE_LAYERS}

        grounds = board.legend("ground")
        self._entries = [*grounds, *board.legend("cover")]
        self.effects = [self._effect_of(entry, settings) for entry in self._entries]
        covered = (board.flat("cover") > 0) & ~self.water
        cover_numbers = board.flat("cover").astype(np.int16) + len(grounds)
        self.effect_numbers: Ints = np.where(covered, cover_numbers, board.flat("ground"))
        """Each cell's place in `effects`: that of its cover, or else of its ground."""
        penalties = np.array([effect.enemy_hex for effect in self.effects], np.int16)
        self.enemy_hex_penalties: Ints = penalties[self.effect_numbers]

        is_marsh = [board.built_in(entry) == "marsh" for entry in self._entries]
        self.marsh: Mask = np.array(is_marsh)[self.effect_numbers]
        open_ground = self._effect_of("open", settings)
        icy_effects = [open_ground if marsh else effect for marsh, effect in zip(is_marsh, self.effects, strict=True)]

        self.approaches = lru_cache(maxsize=100_000)(self._approaches)
        self.two_rings = lru_cache(maxsize=20_000)(self._two_rings)
        self.reach_cache = ReachCache(self.grid)
        self._step_costs = StepCosts(board, settings, self.effects, icy_effects, self.effect_numbers)
        self.steps = self._step_costs.steps
        self.network = self._step_costs.network
        self.survey = OperationalSurvey(self.grid, self._step_costs, self.river_bank, self.effects, self.effect_numbers)
        most_kept = max(_FEWEST_TRAVEL_COSTS_KEPT, _TRAVEL_CELLS_KEPT // self.grid.size)
        self._kept_travel_costs = lru_cache(maxsize=most_kept)(self._travel_costs)

    @classmethod
    def of(cls, board: Board, settings: Settings) -> "Terrain":
        """The terrain of a map, shared with any recent game on the same one."""
        rules = settings.terrain, settings.crossings, settings.movement.rail, settings.winter
        return _shelf.get(board, rules, lambda: cls(board.copy(), settings))

    def _effect_of(self, entry: str, settings: Settings) -> TerrainEffect:
        """A map entry's own row of the terrain table, or else that of the built-in type that it is like."""
        if entry in settings.terrain:
            return settings.terrain[entry]
        like = self.board.built_in(entry)
        return settings.terrain.get(like) or STANDARD_TERRAIN.get(like) or STANDARD_TERRAIN["sea"]

    def effect(self, cell: int) -> TerrainEffect:
        return self.effects[self.effect_numbers.item(cell)]

    def name(self, cell: int) -> str:
        """The map entry that decides a cell's effect."""
        return self._entries[self.effect_numbers.item(cell)]

    def neighbours(self, cells: Ints) -> Ints:
        """The six neighbours of each of some cells, with -1 for any off the map."""
        return self.grid.beside(cells[:, None], ALL_DIRECTIONS)

    def gaps_to_nearest(self, some: Ints, others: Ints) -> Ints:
        """The distance from each of some cells to the nearest of the others, of which there must be one."""
        if len(some) * len(others) <= _LARGEST_TABLE:
            nearest: Ints = self.gaps(others, some).min(axis=0)
            return nearest
        from scipy.spatial import KDTree

        # The distance between two hexes is the greatest difference between their cube coordinates.
        distances, _ = KDTree(self._cubes(others)).query(self._cubes(some), p=np.inf)
        return np.asarray(distances, np.int32)

    def _cubes(self, cells: Ints) -> Ints:
        q = self._q[cells]
        r = self._r[cells]
        return np.column_stack([q, r, -q - r])

    def has(self, layer: str, cell: int, direction: int) -> bool:
        """Whether the map has a link or a hexside of some layer on one side of a cell."""
        return bool(self._edges[layer][cell] >> direction & 1)

    def river(self, cell: int, direction: int) -> str | None:
        """The kind of river on one side of a cell, if any."""
        for river in RIVERS:
            if self.has(river, cell, direction):
                return river
        return None

    def _approaches(self, cell: int) -> tuple[tuple[int, bool], ...]:
        """The land beside a cell, each hex with whether a river lies between."""
        return tuple(
            (neighbour, self.river(cell, direction) is not None)
            for direction, neighbour in enumerate(self.around(cell))
            if neighbour >= 0 and self.land[neighbour]
        )

    def _two_rings(self, cell: int) -> tuple[int, ...]:
        """The cells that are one or two hexes from a cell."""
        cells, _ = self.within(cell, 2)
        return tuple(cells[1:].tolist())

    def bridge(self, cell: int, direction: int, changed: dict[Hexside, bool]) -> bool | None:
        """Whether a hexside's bridge is whole or blown, or None if it has none."""
        side = hexside(cell, self.around(cell)[direction])
        if side in changed:
            return changed[side]
        if self.has("bridge", cell, direction):
            return True
        return False if self.has("blown_bridge", cell, direction) else None

    def can_stand(self, movement_type: str, cell: int) -> bool:
        """Whether a unit could be in a cell, on good ground."""
        if self.void[cell]:
            return False
        movement_types = ("wheeled", "leg") if movement_type == "motorised_leg" else (movement_type,)
        effect = self.effect(cell)
        return bool(self.road[cell]) or any(effect.cost(way, mud=False) is not None for way in movement_types)

    def travel_costs(self, movement_type: str, *goals: int, bridges: Bridges = AS_MAPPED) -> TravelCosts:
        """The OPs from every cell to the nearest of some goals, unopposed."""
        return self._kept_travel_costs(movement_type, goals, bridges)

    def _travel_costs(self, movement_type: str, goals: tuple[int, ...], bridges: Bridges) -> TravelCosts:
        if self.grid.size > _HUGE_MAP:
            return OnDemandCosts(self.grid, self._step_costs, movement_type, goals, bridges)
        return WholeMapCosts(self.network(movement_type, bridges), goals)
