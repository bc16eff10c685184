"""The terrain that Play shows: the scenario's map, with what the game has done to it."""

import numpy as np

from engine.edit.edits import Change
from engine.model.board import Board
from engine.model.terrain import LAYERS
from engine.play.views import MapChanges
from studio.render.changed_ground import changed_ground
from studio.render.patch import Style
from studio.render.terrain_cache import TerrainCache


class GameMap:
    """Draws a copy of a map, and keeps its terrain, bridges and works as a seat knows them to be."""

    def __init__(self, board: Board, style: Style) -> None:
        self.terrain_cache = TerrainCache(board.copy(), style)
        self._drawn_from: tuple[object, ...] = ()
        """The map and the changes to it that were last followed."""

    def show(self, board: Board, style: Style) -> None:
        """Start again from a map with no changes."""
        self._drawn_from = ()
        self.terrain_cache.show(board.copy(), style)

    def follow(self, board: Board, changes: MapChanges) -> None:
        """Redraw whichever hexes now differ from what is drawn. `board` is the game's map as triggers have left it."""
        drawn = self.terrain_cache.board
        drawn_from = (board, dict(changes.works), dict(changes.bridges))
        # A game is announced just before its map is shown.
        if board.grid != drawn.grid or drawn_from == self._drawn_from:
            return
        self._drawn_from = drawn_from
        wanted = changed_ground(board, changes)
        for layer in LAYERS:
            cells = np.flatnonzero(wanted.flat(layer) != drawn.flat(layer))
            if len(cells):
                drawn.flat(layer)[cells] = wanted.flat(layer)[cells]
                self.terrain_cache.repaint(Change(frozenset([layer]), cells))
