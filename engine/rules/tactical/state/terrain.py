"""What the map does under these rules: the effects in each hex and the cost of each step."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import prod
from typing import get_args

import numpy as np

from engine.grid.hexes import DIRECTIONS, Ints, Mask, opposite
from engine.grid.paths import CLOSED, Network, PathTree, bound, spread
from engine.model.board import Board
from engine.model.terrain import RIVERS, WAYS, WORKS, works_bit
from engine.rules.tactical.schema.equipment import Mobility
from engine.rules.tactical.schema.settings import STANDARD_TERRAIN, Environment, Passage, Settings, TerrainEffect

DEPTHS: dict[str, int] = {passage: depth for depth, passage in enumerate(get_args(Passage))}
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


@dataclass(frozen=True, slots=True)
class HexEffects:
    """The effects of everything in one hex, taken together."""

    depth: int
    """The wading that it takes to stand here. A road, track or railway makes it 0."""
    afloat: bool
    cover: int
    front_cover: int
    direct_save: int
    exposure: float
    """The share of shelling that gets through to unarmoured equipment."""
    landmark: bool
    """Whether it can be shelled unspotted."""
    conceals: bool
    works: frozenset[str]


_MINE_DETOUR = 20
"""The movement points that it is worth to go round a minefield."""
_COLUMNS = ("base_cost", "blocks_road", "height", "cover", "depth", "extra_cost")


def _figure(effect: TerrainEffect, column: str) -> int:
    return DEPTHS[effect.passage] if column == "depth" else getattr(effect, column) or 0


class Terrain:
    """Where a method takes `works`, they stand in for those that the map has in that hex."""

    def __init__(self, board: Board, settings: Settings, environment: Environment) -> None:
        self.board = board
        self.grid = board.grid
        self._settings = settings
        self._soft = environment.ground == "soft"
        self.footing = lru_cache(bound(self.grid.size, 50_000))(self._footing)
        self.beside = lru_cache(bound(self.grid.size, 50_000))(self._beside)
        self.network = cache(self._network)
        self.spread = lru_cache(maxsize=30_000)(self._spread)
        self.entry_costs = lru_cache(maxsize=4096)(self._entry_costs)
        self.costs_to = lru_cache(maxsize=max(4, min(128, 20_000_000 // board.grid.size)))(self._costs_to)

    def effect(self, entry: str) -> TerrainEffect:
        """An entry's row, read through the climate. A designer's own type without a row acts as the one it is like."""
        table = self._settings.terrain
        if entry not in table:
            entry = self.board.built_in(entry)
        entry = _BY_CLIMATE[self.board.survey.climate].get(entry, entry)
        return _FIXED.get(entry) or table.get(entry) or STANDARD_TERRAIN[entry]

    def entries(self, cell: int, works: frozenset[str] | None = None) -> list[str]:
        entries = self.board.features_at(self.grid.hex(cell))
        return entries if works is None else [*(entry for entry in entries if entry not in WORKS), *sorted(works)]

    def _footing(self, cell: int, works: frozenset[str] | None = None) -> HexEffects:
        board = self.board
        entries = self.entries(cell, works)
        effects = [self.effect(entry) for entry in entries]
        depth = max(DEPTHS[effect.passage] for effect in effects)
        if depth < DEPTHS["closed"] and any(board.flat(way)[cell] for way in WAYS):
            depth = 0
        roads = int(board.flat("road")[cell] | board.flat("track")[cell]).bit_count()
        return HexEffects(
            depth,
            depth == DEPTHS["swim"],
            max(effect.cover for effect in effects),
            max(effect.front_cover for effect in effects),
            max(effect.direct_save for effect in effects),
            prod(1 - shelter / 100 for shelter in sorted({effect.shelter for effect in effects})),
            board.built_in(entries[1]) in ("town", "city") or roads >= self._settings.indirect_fire.intersection,
            any(effect.conceals for effect in effects),
            frozenset(entries).intersection(WORKS),
        )

    @cached_property
    def columns(self) -> dict[str, Ints]:
        """For every cell, the sum of its extra costs and the greatest of each other figure."""
        columns: dict[str, Ints] = {name: np.zeros(self.grid.size, np.int16) for name in _COLUMNS}
        for entry, where in self.board.features():
            effect = self.effect(entry)
            for name, column in columns.items():
                if figure := _figure(effect, name):
                    column[where] = column[where] + figure if name == "extra_cost" else column[where].clip(figure)
        return columns

    @cached_property
    def neighbours(self) -> Ints:
        return self.grid.neighbour_table()

    def _beside(self, cell: int) -> tuple[int, ...]:
        return tuple(one for one in self.neighbours[cell].tolist() if one >= 0)

    def _network(self, mobility: Mobility) -> Network:
        costs = []
        for direction in DIRECTIONS:
            end = {name: column[self.neighbours[:, direction]] for name, column in self.columns.items()}
            costs.append(self._step_costs(mobility, slice(None), direction, end))
        return Network(self.neighbours, np.stack(costs, axis=1))

    def _spread(self, mobility: Mobility, cell: int, points: int) -> PathTree:
        return spread(self.network(mobility).steps, cell, points)

    def _entry_costs(self, mobility: Mobility, cell: int, works: frozenset[str]) -> dict[int, int]:
        """What it costs to enter a hex from each of its neighbours."""
        effects = [self.effect(entry) for entry in self.entries(cell, works)]
        around = self.neighbours[cell]
        end = {
            name: np.array([(sum if name == "extra_cost" else max)([_figure(effect, name) for effect in effects])])
            for name in _COLUMNS
        }
        starts = around[around >= 0]
        directions = opposite(np.flatnonzero(around >= 0))
        return dict(zip(starts.tolist(), self._step_costs(mobility, starts, directions, end).tolist(), strict=True))

    def _step_costs(
        self, mobility: Mobility, starts: Ints | slice, direction: Ints | int, end: dict[str, Ints]
    ) -> Ints:
        """What it costs to leave some cells in a direction. `end` has the columns of the cells entered."""
        board = self.board
        rules = self._settings.movement
        ends = self.neighbours[starts, direction]
        rise = board.flat("level")[ends].astype(np.int16) - board.flat("level")[starts]
        closed = (end["depth"] == DEPTHS["closed"]) | (self.columns["depth"][starts] == DEPTHS["closed"])
        if mobility.flying:
            return np.where(closed, CLOSED, rules.flying_cost * np.where(rise, rules.slope_factor, 1)).astype(np.int16)

        def crossed(layer: str) -> Mask:
            return (board.flat(layer)[starts] >> direction & 1).astype(bool)

        base = np.where(end["base_cost"], end["base_cost"], rules.soft_cost if self._soft else rules.firm_cost)
        overland = base + end["extra_cost"] + mobility.road_bound * rules.road_bound_cost
        costs = np.where(end["depth"] == DEPTHS["swim"], base, overland)
        cut: Mask = np.zeros(len(ends), bool)
        too_deep = cut.copy()
        for river in RIVERS:
            effect = self.effect(river)
            unbridged = crossed(river) & ~crossed("bridge")
            costs = costs + unbridged * effect.extra_cost
            cut |= unbridged & (effect.passage != "clear")
            too_deep |= unbridged & (DEPTHS[effect.passage] > mobility.wading)
        paved = crossed("road") & ~cut
        track = crossed("track") & ~cut
        muddy = rules.muddy_track_cost if self._soft and mobility.road_bound else rules.road_cost
        costs = np.where((paved | track) & (end["blocks_road"] == 0), np.where(paved, rules.road_cost, muddy), costs)
        cliff = board.flat("works") & works_bit("escarpment") > 0
        barred = (end["depth"] > mobility.wading) | (cliff[ends] & (rise > 0)) | (cliff[starts] & (rise < 0))
        barred &= ~(paved | track | crossed("rail"))
        barred |= too_deep | closed
        return np.where(barred, CLOSED, np.where(rise, costs * rules.slope_factor, costs)).astype(np.int16)

    @cached_property
    def has_works(self) -> bool:
        return bool(self.board.flat("works").any())

    @cached_property
    def has_mines(self) -> bool:
        return bool((self.board.flat("works") & works_bit("mines")).any())

    def _costs_to(self, mobility: Mobility, goal: int, shun_mines: bool = False) -> Ints:
        network = self.network(mobility)
        if shun_mines and self.has_mines and not mobility.flying:
            mined = (self.board.flat("works") & works_bit("mines") > 0)[self.neighbours]
            network = Network(self.neighbours, network.costs + _MINE_DETOUR * (mined & (network.costs != CLOSED)))
        return network.costs_to(goal)
