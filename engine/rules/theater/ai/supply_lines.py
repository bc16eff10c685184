"""Whose supply a move would cut or open, on either side, and what ground it would cover or threaten."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.cell_sets import CellSet, CellSets
from engine.grid.hexes import Grid
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.moves import Move

_BLOCK = 32
_MARGIN = 12
"""Supply is traced within a square block of the map and a margin around it, so that a large map costs no more."""

_TOWN = 3
"""How many more hexes of open country an urban one counts for."""

Block = tuple[int, int]


class Supply(NamedTuple):
    """How a move leaves a unit's supply."""

    is_open: bool
    is_secure: bool = False
    """Whether it would stay open if every enemy came a hex nearer."""
    relieved: float = 0
    """The size of the friends whose supply it opens."""


SECURE = Supply(is_open=True, is_secure=True)
_OPEN = Supply(is_open=True)
_CUT = Supply(is_open=False)


class _Region(NamedTuple):
    sets: CellSets
    rim: CellSet
    """Its cells that touch the rest of the map."""


def block_of(grid: Grid, cell: int) -> Block:
    row, column = divmod(cell, grid.columns)
    return row // _BLOCK, column // _BLOCK


def _span(block: int, size: int) -> range:
    return range(max(block * _BLOCK - _MARGIN, 0), min((block + 1) * _BLOCK + _MARGIN, size))


@lru_cache(maxsize=64)
def _region(grid: Grid, block: Block) -> _Region:
    rows = np.array(_span(block[0], grid.rows))
    columns = np.array(_span(block[1], grid.columns))
    cells = (rows[:, None] * grid.columns + columns).reshape(-1)
    neighbours = grid.beside(cells[:, None], np.arange(6))
    is_outside = (neighbours >= 0) & ~np.isin(neighbours, cells)
    sets = CellSets(grid, cells)
    return _Region(sets, sets.of(cells[is_outside.any(axis=1)].tolist()))


class SupplyLines:
    """Traces supply around one block as the rules do, over the ground as the moves planned so far will leave it."""

    def __init__(self, assessment: Assessment, block: Block, friends: Mapping[int, float]) -> None:
        """`friends` has the size of the side's units, by cell."""
        knowledge = assessment.knowledge
        sets, rim = _region(knowledge.grid, block)
        self._sets = sets
        self._own_ground = sets.where(knowledge.owners == knowledge.side)
        self._enemy_ground = sets.where(knowledge.owners == knowledge.enemy_side)
        self._urban = sets.where(knowledge.terrain.urban)

        def sources(side: int, other: int) -> CellSet:
            marked = sets.of(source.cell for source in knowledge.sources if source.side != other)
            return marked | rim & sets.where(knowledge.supply_nets[side])

        self._own_sources = sources(knowledge.side, knowledge.enemy_side)
        self._enemy_sources = sources(knowledge.enemy_side, knowledge.side)
        self._beside_enemy = sets.spread(sets.of(assessment.enemies))
        sizes = dict.fromkeys(assessment.unseen_garrisons, 1.0)
        sizes |= {cell: enemy.size for cell, enemy in assessment.enemies.items()}
        self._enemy_sizes = {sets.only(cell): size for cell, size in sizes.items() if sets.only(cell)}
        self._enemy_cells = sets.of(sizes)
        self._friend_sizes = {sets.only(cell): size for cell, size in friends.items() if sets.only(cell)}
        self._friends = sets.of(friends)
        self._last_nets: dict[str, tuple[CellSet, CellSet]] = {}

    def set_friends(self, cell: int, size: float) -> None:
        """Reckon with so much of the side's force in a cell."""
        only = self._sets.only(cell)
        self._friend_sizes[only] = size
        self._friends = self._friends | only if size else self._friends & ~only

    def take(self, move: Move) -> None:
        """Count the cells of a move as the side's own."""
        taken = self._sets.of(move.path)
        self._own_ground |= taken
        self._enemy_ground &= ~taken

    def _net(self, name: str, sources: CellSet, passable: CellSet) -> CellSet:
        """The passable cells that a side's sources reach. Most units leave that as it was, so the last is kept."""
        last = self._last_nets.get(name)
        if last is None or last[0] != passable:
            last = passable, self._sets.flood(sources, passable)
            self._last_nets[name] = last
        return last[1]

    def own_supply(self, moves: Sequence[Move]) -> list[Supply]:
        """How each of a unit's moves leaves its own side's supply."""
        sets = self._sets
        clear = ~self._beside_enemy | self._friends
        passable = self._own_ground & clear
        net = self._net("own", self._own_sources, passable)
        beside_net = sets.spread(net) | self._own_sources
        well_clear = self._own_ground & (~sets.spread(self._beside_enemy) | self._friends)
        secure = sets.spread(self._net("secure", self._own_sources, well_clear))
        starving = self._friends & ~net
        to_starving = sets.spread(sets.flood(starving, passable))
        supplies = []
        for move in moves:
            end = sets.only(move.end)
            opened = sets.of(move.path) & clear | end
            if end & beside_net and not opened & to_starving:
                supplies.append(SECURE if end & secure else _OPEN)
            elif not opened & beside_net:
                supplies.append(_CUT)
            else:
                reached = sets.flood(beside_net, passable & ~net | opened)
                relieved = self._size_in(self._friend_sizes, starving & reached)
                supplies.append(Supply(bool(reached & end), bool(end & secure), relieved))
        return supplies

    @staticmethod
    def _size_in(sizes: Mapping[CellSet, float], cells: CellSet) -> float:
        """The size of the units in some cells, each of which has any."""
        total = 0.0
        while cells:
            lowest = cells & -cells
            total += sizes[lowest]
            cells ^= lowest
        return total

    def enemies_cut_off(self, moves: Sequence[Move]) -> list[float]:
        """For each of a unit's moves, the size of the enemies whose supply it cuts."""
        sets = self._sets
        net = self._net(
            "enemy", self._enemy_sources, self._enemy_ground & ~sets.spread(self._friends) | self._enemy_cells
        )
        closable = net & ~self._enemy_cells
        closed_by_move = [closable & (sets.of(move.path) | sets.spread(sets.only(move.end))) for move in moves]
        closed_by_any = 0
        for closed in closed_by_move:
            closed_by_any |= closed
        # What stays supplied whichever move is made needs tracing only once.
        safe = sets.flood(self._enemy_sources, net & ~closed_by_any) if closed_by_any else net
        doubtful = net & ~safe
        if not doubtful & self._enemy_cells:
            return [0.0] * len(moves)
        entries = sets.spread(safe) | self._enemy_sources
        cut_off = {0: 0.0}
        for closed in closed_by_move:
            if closed not in cut_off:
                reached = sets.flood(entries, doubtful & ~closed)
                cut_off[closed] = self._size_in(self._enemy_sizes, self._enemy_cells & doubtful & ~reached)
        return [cut_off[closed] for closed in closed_by_move]

    def frontier_covered(self, moves: Sequence[Move]) -> list[int]:
        """For each move, the side's cells next to the enemy's ground that the unit alone would be in or beside."""
        sets = self._sets
        facing = sets.spread(self._enemy_ground & self._net("joined", self._enemy_sources, self._enemy_ground))
        uncovered = self._own_ground & facing & ~sets.spread(self._friends)
        return [(sets.spread(sets.only(move.end)) & uncovered).bit_count() for move in moves]

    def ground_ahead(self, moves: Sequence[Move]) -> list[int]:
        """For each move, the enemy's unguarded cells within two hexes of its end. A town counts for several."""
        sets = self._sets
        unguarded = self._enemy_ground & ~sets.spread(self._beside_enemy)
        towns = unguarded & self._urban
        counts = []
        for move in moves:
            near = sets.spread(sets.spread(sets.only(move.end)))
            counts.append((near & unguarded).bit_count() + _TOWN * (sets.spread(near) & towns).bit_count())
        return counts
