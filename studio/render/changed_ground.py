"""The map as a game has left it, for drawing."""

import numpy as np

from engine.model.board import Board
from engine.model.terrain import BRIDGES, works_bit
from engine.play.views import MapChanges


def changed_ground(board: Board, changes: MapChanges) -> Board:
    """A copy of a game's map, with its works and bridges as a seat knows them to be."""
    changed = board.copy()
    grid = board.grid
    for at, entries in changes.works.items():
        changed.flat("works")[grid.cell(at)] = sum(works_bit(entry) for entry in entries)
    for layer in BRIDGES:
        for (at, direction), is_whole in changes.bridges.items():
            belongs_in_layer = is_whole == (layer == "bridge")
            changed.set_edges(layer, grid.cells([at]), np.array([direction]), belongs_in_layer)
    return changed
