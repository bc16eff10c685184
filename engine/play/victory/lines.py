"""Whether a road or a supply line is open."""

from collections.abc import Collection

import numpy as np

from engine.grid.hexes import Grid, Ints, Mask
from engine.model.board import Board
from engine.model.terrain import WATER, WAYS
from engine.model.victory import Line

_DIRECTIONS = np.arange(6)
_LINKS = {"road": ("road", "track"), "rail": ("rail",), "any_ground": WAYS}


def _passable_steps(board: Board, line: Line, cells: Ints, directions: Ints) -> Mask:
    """Whether the line may run each way from each cell. A blown bridge stops it, as does a great river with none."""
    links = _LINKS[line.along]
    linked: Mask = np.any([board.has_edges(link, cells, directions) for link in links], axis=0)
    linked &= ~board.has_edges("blown_bridge", cells, directions)
    if line.along != "any_ground":
        return linked
    barred = board.codes_like("ground", (*WATER, "void"))[board.flat("ground")[board.grid.beside(cells, directions)]]
    barred |= board.has_edges("major_river", cells, directions) & ~board.has_edges("bridge", cells, directions)
    return linked | ~barred


def is_open(board: Board, line: Line, friends: Collection[int] = (), enemies: Collection[int] = ()) -> bool:
    """Whether the two ends are joined, given the cells of each side's units."""
    return bool(shortest_way(board, line, friends, enemies))


def _closed_cells(grid: Grid, friends: Collection[int], enemies: Collection[int]) -> Mask:
    """The enemy's own cells, and those beside him in which no friend stands."""
    held = np.array(list(enemies), np.int64)
    beside = grid.beside(np.repeat(held, 6), np.tile(_DIRECTIONS, len(held)))
    closed = np.zeros(grid.size, bool)
    closed[beside[beside >= 0]] = True
    closed[list(friends)] = False
    closed[held] = True
    return closed


def shortest_way(board: Board, line: Line, friends: Collection[int] = (), enemies: Collection[int] = ()) -> list[int]:
    """The cells of a shortest open way from one end to the other. There are none if it is cut."""
    grid = board.grid
    if line.start is None or line.end is None or line.start not in grid or line.end not in grid:
        return []
    start = grid.cell(line.start)
    goal = grid.cell(line.end)
    closed = _closed_cells(grid, friends, enemies)
    if closed[start]:
        return []
    came_from = np.full(grid.size, -1)
    came_from[start] = start
    frontier = np.array([start])
    while len(frontier) and came_from[goal] < 0:
        closed[frontier] = True
        cells = np.repeat(frontier, 6)
        directions = np.tile(_DIRECTIONS, len(frontier))
        onward = grid.beside(cells, directions)
        is_step = (onward >= 0) & ~closed[onward] & _passable_steps(board, line, cells, directions)
        came_from[onward[is_step]] = cells[is_step]
        frontier = np.unique(onward[is_step])
    if came_from[goal] < 0:
        return []
    way = [goal]
    while way[-1] != start:
        way.append(int(came_from[way[-1]]))
    return way[::-1]
