"""The terrain that Play shows: the scenario's map, with what the game has done to it."""

from collections.abc import Mapping

import numpy as np

from engine.edit.edits import Change
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.terrain import BRIDGES, works_bit
from engine.play.views import MapChanges
from studio.render.patch import Style
from studio.render.terrain_cache import TerrainCache


class GameMap:
    """Draws a copy of a map, and keeps its bridges and works as a seat knows them to be."""

    def __init__(self, board: Board, style: Style) -> None:
        self.terrain_cache = TerrainCache(board.copy(), style)
        self._bridges: Mapping[tuple[Hex, int], bool] = {}
        """The changes to bridges that have been drawn."""

    def show(self, board: Board, style: Style) -> None:
        """Start again from a map with no changes."""
        self._bridges = {}
        self.terrain_cache.show(board.copy(), style)

    def follow(self, board: Board, changes: MapChanges) -> None:
        """Redraw whichever hexes now differ from what is drawn. `board` is the game's map as it began."""
        # A game is announced just before its map is shown.
        if board.grid == self.terrain_cache.board.grid:
            self._follow_bridges(board, changes.bridges)
            self._follow_works(board, changes.works)

    def _follow_bridges(self, board: Board, bridges: Mapping[tuple[Hex, int], bool]) -> None:
        if bridges == self._bridges:
            return
        grid = board.grid
        drawn = self.terrain_cache.board
        banks = []
        for at, direction in (*bridges, *self._bridges):
            banks += [at, grid.neighbour(at, direction)]
        self._bridges = bridges
        for layer in BRIDGES:
            drawn.layers[layer][:] = board.layers[layer]
            for (at, direction), is_whole in bridges.items():
                belongs_in_layer = is_whole == (layer == "bridge")
                drawn.set_edges(layer, grid.cells([at]), np.array([direction]), belongs_in_layer)
        self.terrain_cache.repaint(Change(frozenset(BRIDGES), grid.cells(banks)))

    def _follow_works(self, board: Board, changed_works: Mapping[Hex, frozenset[str]]) -> None:
        works = board.flat("works").copy()
        for at, entries in changed_works.items():
            works[board.grid.cell(at)] = sum(works_bit(entry) for entry in entries)
        drawn = self.terrain_cache.board.flat("works")
        cells = np.flatnonzero(works != drawn)
        if len(cells):
            drawn[cells] = works[cells]
            self.terrain_cache.repaint(Change(frozenset(["works"]), cells))
