"""Making a map the same for both sides."""

import numpy as np

from engine.grid.hexes import DIRECTIONS, Grid, Mask
from engine.grid.symmetry import faces_east, twin_cells, twin_direction
from engine.model.board import Board, Layer
from engine.model.terrain import EDGE_LAYERS, HEX_LAYERS


def first_half(grid: Grid) -> Mask:
    """The cells of the west or north half, with those that are their own twins."""
    cols, rows = grid.split(np.arange(grid.size))
    # The cells are counted from the west column by column, or from the north row by row.
    order = cols * grid.rows + rows if faces_east(grid) else rows * grid.columns + cols
    half: Mask = order <= order[twin_cells(grid)]
    return half


def _twinned(board: Board, layer: str) -> Layer:
    """An edge layer as seen from the other side of the table."""
    bits = board.flat(layer)[twin_cells(board.grid)]
    turned = [(bits >> direction & 1) << twin_direction(board.grid, direction) for direction in DIRECTIONS]
    twinned: Layer = np.bitwise_or.reduce(turned)
    return twinned


def add_twin_edges(board: Board) -> None:
    """Give every link and hexside its twin."""
    for layer in EDGE_LAYERS:
        board.flat(layer)[:] |= _twinned(board, layer)
    board.mend_edges()


def mirror_hexes(board: Board) -> None:
    """Give each hex of a map's second half the ground, cover, level and works of its twin."""
    second = ~first_half(board.grid)
    twins = twin_cells(board.grid)
    for layer in HEX_LAYERS:
        board.flat(layer)[second] = board.flat(layer)[twins[second]]


def mirror_board(board: Board) -> None:
    """Replace the second half of a map with the twin of the first. Labels there go, with the places they named."""
    grid = board.grid
    first = first_half(grid)
    mirror_hexes(board)
    for layer in EDGE_LAYERS:
        board.flat(layer)[~first] = 0
    add_twin_edges(board)
    board.labels = {id: label for id, label in board.labels.items() if label.at in grid and first[grid.cell(label.at)]}
