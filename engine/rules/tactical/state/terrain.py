"""What the map does under these rules: the effects in each hex and the cost of each step."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import prod
from typing import get_args

import numpy as np

from engine.grid.hexes import DIRECTIONS, Ints, Mask, opposite
from engine.grid.paths import CLOSED, Flood, Neighbours, Network, PathTree, bound, cell_batches, neighbours_of, spread
from engine.model.board import Board
from engine.model.terrain import RIVERS, WAYS, WORKS, works_bit
from engine.rules.tactical.schema.equipment import Mobility
from engine.rules.tactical.schema.settings import STANDARD_TERRAIN, Environment, Passage, Settings, TerrainEffect

DEPTHS: dict[str, int] = {passage: depth for depth, passage in enumerate(get_args(Passage))}
"""For each kind of passage, the wading that it takes to enter. No equipment has enough for "closed"."""

_FIXED = {"none": TerrainEffect(), "void": TerrainEffect(passage="closed")}
_BY_CLIMATE = {
    "temperate": {},
    "arid": {"stream": "dry_stream"},
    "frozen": {
        "stream": "dry_stream",
        "minor_river": "dry_stream",
        "major_river": "ice",
        "river": "ice",
        "lake": "ice",
    },
}
_MINE_DETOUR = 20
"""The movement points that it is worth to go round a minefield."""
_COST_COLUMNS = ("base_cost", "blocks_road", "depth", "extra_cost")
_COLUMNS = (*_COST_COLUMNS, "height", "cover", "front_cover", "direct_save", "shelter")
_MOST_CELLS_KEPT = 50_000
_MOST_COSTS_KEPT = 24_000_000
"""The cells in all the fields of `costs_to` that are kept, at four bytes each."""


@dataclass(frozen=True, slots=True)
class HexEffects:
    """The effects of everything in one hex, taken together."""

    depth: int
    """The wading that it takes to stand here. A road, track or railway makes it 0."""
    afloat: bool
    """Whether a unit here is swimming."""
    cover: int
    front_cover: int
    direct_save: int
    exposure: float
    """The share of shelling that gets through to unarmoured equipment."""
    landmark: bool
    """Whether it can be shelled unspotted."""
    conceals: bool
    works: frozenset[str]


def _figure(effect: TerrainEffect, column: str) -> int:
    """One figure of a terrain's row, as a number."""
    if column == "depth":
        return DEPTHS[effect.passage]
    return int(getattr(effect, column) or 0)


def _narrowed(costs: Ints) -> Ints:
    """Costs in as few bytes as will hold them, which is usually one."""
    return costs.astype(np.min_scalar_type(int(costs.max())))


class Terrain:
    """A map with the effects table applied. Where a method takes `works`, they stand in for the map's in that hex."""

    def __init__(self, board: Board, settings: Settings, environment: Environment) -> None:
        self.board = board
        self.grid = board.grid
        self._settings = settings
        self._is_soft = environment.ground == "soft"
        self.hex_effects = lru_cache(bound(self.grid.size, _MOST_CELLS_KEPT))(self._hex_effects)
        self.beside = lru_cache(bound(self.grid.size, _MOST_CELLS_KEPT))(self._beside)
        self.network = cache(self._network)
        self.marching_network = cache(self._marching_network)
        self.spread = lru_cache(maxsize=30_000)(self._spread)
        self.entry_costs = lru_cache(maxsize=4096)(self._entry_costs)
        self.costs_to = lru_cache(maxsize=min(1024, _MOST_COSTS_KEPT // self.grid.size))(self._costs_to)

    def effect(self, entry: str) -> TerrainEffect:
        """An entry's row, read through the climate. A designer's own type without a row acts as the one it is like."""
        table = self._settings.terrain
        if entry not in table:
            entry = self.board.built_in(entry)
        entry = _BY_CLIMATE[self.board.survey.climate].get(entry, entry)
        return _FIXED.get(entry) or table.get(entry) or STANDARD_TERRAIN[entry]

    def entries(self, cell: int, works: frozenset[str] | None = None) -> list[str]:
        """All that fills a hex, starting with its ground and its cover."""
        entries = self.board.features_at(self.grid.hex(cell))
        if works is None:
            return entries
        return [entry for entry in entries if entry not in WORKS] + sorted(works)

    def _hex_effects(self, cell: int, works: frozenset[str] | None = None) -> HexEffects:
        board = self.board
        entries = self.entries(cell, works)
        _, cover, *_ = entries
        effects = [self.effect(entry) for entry in entries]
        depth = max(DEPTHS[effect.passage] for effect in effects)
        if depth < DEPTHS["closed"] and any(board.flat(way)[cell] for way in WAYS):
            depth = 0
        roads = int(board.flat("road")[cell] | board.flat("track")[cell]).bit_count()
        shelters = sorted({effect.shelter for effect in effects})
        return HexEffects(
            depth=depth,
            afloat=depth == DEPTHS["swim"],
            cover=max(effect.cover for effect in effects),
            front_cover=max(effect.front_cover for effect in effects),
            direct_save=max(effect.direct_save for effect in effects),
            exposure=prod(1 - shelter / 100 for shelter in shelters),
            landmark=board.built_in(cover) in ("town", "city") or roads >= self._settings.indirect_fire.intersection,
            conceals=any(effect.conceals for effect in effects),
            works=frozenset(entries).intersection(WORKS),
        )

    @cached_property
    def columns(self) -> dict[str, Ints]:
        """For every cell, the sum of its extra costs and the greatest of each other figure."""
        # Only the sum can outgrow a byte.
        columns: dict[str, Ints] = {
            name: np.zeros(self.grid.size, np.int16 if name == "extra_cost" else np.uint8) for name in _COLUMNS
        }
        for entry, where in self.board.features():
            effect = self.effect(entry)
            for name, column in columns.items():
                figure = _figure(effect, name)
                if figure and name == "extra_cost":
                    column[where] += figure
                elif figure:
                    column[where] = np.maximum(column[where], figure)
        return columns

    @cached_property
    def has_mines(self) -> bool:
        return bool((self.board.flat("works") & works_bit("mines")).any())

    @cached_property
    def _neighbours(self) -> Neighbours:
        return neighbours_of(self.grid)

    def neighbour(self, cell: int, direction: int) -> int:
        """The next cell in a direction, or -1 if that is off the map."""
        return int(self._neighbours[cell][direction])

    def _beside(self, cell: int) -> tuple[int, ...]:
        return tuple(neighbour for neighbour in self._neighbours[cell].tolist() if neighbour >= 0)

    def _holds_works(self, entry: str, cells: Ints) -> Mask:
        return self.board.flat("works")[cells] & works_bit(entry) > 0

    def _network(self, mobility: Mobility) -> Network:
        batches = []
        for starts in cell_batches(self.grid.size):
            neighbours = self._neighbours[starts]
            by_direction = []
            for direction in DIRECTIONS:
                ends = neighbours[:, direction].astype(np.intp)
                entered = {name: self.columns[name][ends] for name in _COST_COLUMNS}
                by_direction.append(self._step_costs(mobility, starts, direction, ends, entered))
            batches.append(_narrowed(np.stack(by_direction, axis=1)))
        return Network(self._neighbours, np.concatenate(batches))

    def _marching_network(self, mobility: Mobility, shun_mines: bool, dearest: int) -> Network:
        """The same steps as a march weighs them: none above `dearest`, unless it is 0, and perhaps mines dearer."""
        shun_mines = shun_mines and self.has_mines and not mobility.flying
        if not shun_mines and not dearest:
            return self.network(mobility)
        batches = []
        for starts in cell_batches(self.grid.size):
            costs = self.network(mobility).costs[starts]
            if dearest:
                costs = np.minimum(costs, dearest)
            if shun_mines:
                into_mines = self._holds_works("mines", self._neighbours[starts]) & (costs != CLOSED)
                costs = costs + np.where(into_mines, _MINE_DETOUR, 0)
            batches.append(_narrowed(costs))
        return Network(self._neighbours, np.concatenate(batches))

    def _spread(self, mobility: Mobility, cell: int, points: int) -> PathTree:
        """The ways from a cell over the bare map."""
        return spread(self.network(mobility).steps, cell, points)

    def _costs_to(self, mobility: Mobility, goal: int, shun_mines: bool = False, dearest: int = 0) -> Ints | Flood:
        """Each cell's cost to a goal over the bare map, by a `marching_network`."""
        return self.marching_network(mobility, shun_mines, dearest).costs_on_demand(goal)

    def _entry_costs(self, mobility: Mobility, cell: int, works: frozenset[str]) -> dict[int, int]:
        """What it costs to enter a hex from each of its neighbours."""
        effects = [self.effect(entry) for entry in self.entries(cell, works)]
        entered: dict[str, Ints] = {}
        for name in _COST_COLUMNS:
            figures = [_figure(effect, name) for effect in effects]
            entered[name] = np.array([sum(figures) if name == "extra_cost" else max(figures)])
        around = self._neighbours[cell]
        starts = around[around >= 0]
        directions = opposite(np.flatnonzero(around >= 0))
        costs = self._step_costs(mobility, starts, directions, np.full_like(starts, cell), entered)
        return dict(zip(starts.tolist(), costs.tolist(), strict=True))

    def _overland_costs(self, mobility: Mobility, entered: dict[str, Ints]) -> Ints:
        """What it costs to enter some hexes off the road. Swimming costs only the water's base."""
        rules = self._settings.movement
        ground_cost = rules.soft_cost if self._is_soft else rules.firm_cost
        base = np.where(entered["base_cost"], entered["base_cost"], ground_cost)
        on_land = base + entered["extra_cost"]
        if mobility.road_bound:
            on_land += rules.road_bound_cost
        return np.where(entered["depth"] == DEPTHS["swim"], base, on_land)

    def _step_costs(
        self, mobility: Mobility, starts: Ints, direction: Ints | int, ends: Ints, entered: dict[str, Ints]
    ) -> Ints:
        """What it costs to step from some cells in a direction. `entered` has the columns of the `ends`."""
        board = self.board
        rules = self._settings.movement
        rise = board.flat("level")[ends].astype(np.int16) - board.flat("level")[starts]
        slope_factor = np.where(rise, rules.slope_factor, 1)
        closed = (entered["depth"] == DEPTHS["closed"]) | (self.columns["depth"][starts] == DEPTHS["closed"])
        if mobility.flying:
            return np.where(closed, CLOSED, rules.flying_cost * slope_factor)

        costs = self._overland_costs(mobility, entered)
        bridged = board.has_edges("bridge", starts, direction)
        road_is_cut = np.zeros(len(ends), bool)
        for river in RIVERS:
            effect = self.effect(river)
            unbridged = board.has_edges(river, starts, direction) & ~bridged
            costs = np.where(unbridged, costs + effect.extra_cost, costs)
            if effect.passage != "clear":
                road_is_cut |= unbridged
            if DEPTHS[effect.passage] > mobility.wading:
                closed |= unbridged

        by_road = board.has_edges("road", starts, direction) & ~road_is_cut
        by_track = board.has_edges("track", starts, direction) & ~road_is_cut
        track_cost = rules.muddy_track_cost if self._is_soft and mobility.road_bound else rules.road_cost
        way_costs = np.where(by_road, rules.road_cost, track_cost)
        costs = np.where((by_road | by_track) & (entered["blocks_road"] == 0), way_costs, costs)

        # Any way carries a unit over deep water, and up or down an escarpment.
        too_deep = entered["depth"] > mobility.wading
        up_a_cliff = self._holds_works("escarpment", ends) & (rise > 0)
        down_a_cliff = self._holds_works("escarpment", starts) & (rise < 0)
        has_way = by_road | by_track | board.has_edges("rail", starts, direction)
        closed |= (too_deep | up_a_cliff | down_a_cliff) & ~has_way
        return np.where(closed, CLOSED, costs * slope_factor)
