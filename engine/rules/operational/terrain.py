"""The map as these rules read it. Costs are in half OPs."""

from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import DIRECTIONS, Floats, Ints, Mask, axial_length
from engine.grid.paths import Network, Steps
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.terrain import RIVERS, WATER
from engine.play.shelf import Shelf
from engine.rules.operational.routes import Atlas
from engine.rules.operational.settings import (
    GOINGS,
    STANDARD_CROSSINGS,
    STANDARD_TERRAIN,
    Costs,
    Crossing,
    Settings,
    TerrainEffect,
)

Hexside = tuple[int, int]
"""The two cells that share it, lower first."""
Bridges = frozenset[tuple[Hexside, bool]]
"""The hexsides whose bridges have changed, each with whether it is now whole."""

_NEEDS_A_BRIDGE = ("supply", "truck", "rail")
_OBSTACLES = ("stream", "abatis", "berm", "escarpment")
_shelf = Shelf["Terrain"]()


def hexside(one: int, other: int) -> Hexside:
    return (one, other) if one < other else (other, one)


class Terrain:
    """Games on the same map share one, so it holds nothing that a game changes."""

    def __init__(self, board: Board, settings: Settings) -> None:
        self.board, self.grid, self._rows, self._rail = board, board.grid, settings.terrain, settings.movement.rail
        self._crossings: dict[str, Crossing] = STANDARD_CROSSINGS | settings.crossings
        grounds, covers = board.legend("ground"), board.legend("cover")
        self.void, self.sea = (board.where("ground", [one]).reshape(-1) for one in ("void", "sea"))
        self.water, self.beach = board.where("ground", WATER).reshape(-1), board.where("ground", ["beach"]).reshape(-1)
        self.road = (board.flat("road") | board.flat("track")) > 0
        self.land = ~self.void & (~self.water | self.road | (board.flat("rail") > 0))
        self.banks = (board.flat(RIVERS[0]) | board.flat(RIVERS[1])) > 0
        self.towns = np.flatnonzero(board.where("cover", ["village", "town", "city"]))
        self.names = [*grounds, *covers]
        self.rows = [self._rows.get(one) or self._row_like(one) for one in self.names]
        covered = (board.flat("cover") > 0) & ~self.water
        self.codes: Ints = np.where(covered, board.flat("cover").astype(np.int16) + len(grounds), board.flat("ground"))
        self.enemy_hex: Ints = np.array([row.enemy_hex for row in self.rows], np.int16)[self.codes]
        self._q, self._r = (
            axis.astype(np.int32) for axis in self.grid.axial(*self.grid.split(np.arange(self.grid.size)))
        )
        self._bits = {
            name: board.flat(name).data for name in ("road", "track", "rail", *RIVERS, "bridge", "blown_bridge")
        }
        self.atlas = Atlas()
        self.around = lru_cache(maxsize=100_000)(self._around)
        self.beside = lru_cache(maxsize=100_000)(self._beside)
        self.within = lru_cache(maxsize=20_000)(self._within)
        self.steps = lru_cache(maxsize=64)(self._steps)
        self.distance = lru_cache(maxsize=200_000)(self._distance)
        self.marches = lru_cache(maxsize=max(8, 2_000_000 // self.grid.size))(self._marches)
        self._network = lru_cache(maxsize=8)(self._make_network)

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

    def _around(self, cell: int) -> tuple[int, ...]:
        """By direction, with -1 for any off the map."""
        grid, at = self.grid, self.grid.hex(cell)
        return tuple(
            grid.cell(one) if (one := grid.neighbour(at, direction)) in grid else -1 for direction in DIRECTIONS
        )

    def _beside(self, cell: int) -> tuple[int, ...]:
        return tuple(one for one in self.around(cell) if one >= 0)

    def _within(self, cell: int, radius: int) -> tuple[Ints, Ints]:
        """The cells within a radius, nearest first, and their distances."""
        cells = self.grid.cells(disc(self.grid, self.grid.hex(cell), radius))
        return cells, self.gaps(cells, np.array([cell]))[:, 0]

    def _distance(self, one: int, other: int) -> int:
        return axial_length(self._q.item(one) - self._q.item(other), self._r.item(one) - self._r.item(other))

    def gaps(self, some: Ints, others: Ints) -> Ints:
        """The distance from each of some cells to each of others."""
        return axial_length(self._q[some][:, None] - self._q[others], self._r[some][:, None] - self._r[others])

    def has(self, layer: str, cell: int, direction: int) -> bool:
        return bool(self._bits[layer][cell] >> direction & 1)

    def river(self, cell: int, direction: int) -> str | None:
        return next((river for river in RIVERS if self._bits[river][cell] >> direction & 1), None)

    def bridge(self, cell: int, direction: int, changed: dict[Hexside, bool]) -> bool | None:
        """Whether a hexside's bridge is whole or blown, or None if it has none."""
        first = (
            True
            if self.has("bridge", cell, direction)
            else False
            if self.has("blown_bridge", cell, direction)
            else None
        )
        return changed.get(hexside(cell, self.around(cell)[direction]), first)

    def _obstacles(self, cell: int) -> list[Crossing]:
        return [self._crossings[one] for one in self.board.features_at(self.grid.hex(cell))[2:] if one in _OBSTACLES]

    def cost(self, going: str, mud: bool, cell: int, direction: int, changed: dict[Hexside, bool]) -> int | None:
        """Of one step, before penalties. Beside the movement types, a going may be `truck` or `rail`."""
        if going == "motorised_leg":
            costs = (self.cost(one, mud, cell, direction, changed) for one in ("wheeled", "leg"))
            return min((cost for cost in costs if cost is not None), default=None)
        onward, river = self.around(cell)[direction], self.river(cell, direction)
        bridge = self.bridge(cell, direction, changed) if river and onward >= 0 else True
        if onward < 0 or self.void[onward] or (bridge is False and going in _NEEDS_A_BRIDGE):
            return None
        if going == "rail":
            return 2 * self._rail if bridge and self.has("rail", cell, direction) else None
        going = "wheeled" if going == "truck" else going
        way = next((self._crossings[way] for way in ("road", "track") if self.has(way, cell, direction)), None)
        parts = (
            [way, way] if way else [self.row(cell), self.row(onward), *self._obstacles(cell), *self._obstacles(onward)]
        )
        parts += [self._crossings[river]] * 2 if river and not bridge else []
        halves = [part.cost(going, mud) for part in parts]
        return None if None in halves else max(sum(filter(None, halves)), 1)

    def _steps(self, goings: tuple[str, ...], mud: bool, bridges: Bridges) -> Steps:
        """For units that move together, and so pay the highest of their costs."""
        changed, touched = dict(bridges), {cell for side, _ in bridges for cell in side}
        unchanged: Steps | None = self.steps(goings, mud, frozenset()) if bridges else None

        @lru_cache(maxsize=100_000)
        def steps(cell: int) -> tuple[tuple[int, int], ...]:
            if unchanged and cell not in touched:
                return tuple(unchanged(cell))
            costs = ([self.cost(one, mud, cell, direction, changed) for one in goings] for direction in DIRECTIONS)
            pairs = zip(self.around(cell), costs, strict=True)
            return tuple((onward, max(filter(None, each))) for onward, each in pairs if None not in each)

        return steps

    def can_stand(self, going: str, cell: int, mud: bool = False) -> bool:
        goings = ("wheeled", "leg") if going == "motorised_leg" else (going,)
        firm = any(self.row(cell).cost(one, mud) is not None for one in goings)
        return not self.void[cell] and (firm or bool(self.road[cell]))

    @cached_property
    def _neighbours(self) -> Ints:
        return self.grid.neighbour_table()

    def _make_network(self, going: str) -> Network:
        """On good ground, with the bridges as they start and no obstacles. It guides plans, and decides no move."""
        board, beyond, closed = self.board, self._neighbours, 10_000

        def sides(layer: str) -> Mask:
            return board.flat(layer)[:, None] >> np.arange(6, dtype=np.uint8) & 1 > 0

        def price(costs: Costs) -> int:
            return closed if (cost := costs.cost(going, False)) is None else cost

        each = np.where(self.void, closed, np.array([price(row) for row in self.rows], np.int32)[self.codes])
        costs = each[:, None] + each[beyond]
        for way in "track", "road":
            costs[sides(way)] = 2 * price(self._crossings[way])
        for river in RIVERS:
            costs[sides(river) & ~sides("bridge")] += 2 * price(self._crossings[river])
        return Network(beyond, np.where(costs < closed, np.maximum(costs, 1), 0))

    def network(self, going: str) -> Network:
        return self._network(going if going in GOINGS else "leg")

    def _marches(self, going: str, goal: int) -> Floats:
        """Every cell's cost in OPs to a goal, unopposed."""
        return (self.network(going).costs_to(goal) / 2).astype(np.float32)
