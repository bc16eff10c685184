"""The map as triggers have changed it. Everybody knows of these changes."""

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.board import Board
from engine.model.bridges import has_bridge
from engine.model.terrain import COVERS, GROUNDS, WATER, WAYS, WORKS, works_bit
from engine.model.triggers import BridgeWork, Effect, NewTerrain
from engine.play.kernel.saving import Saveable, Saved


def _hexsides(board: Board, at: Hex, layer: str) -> tuple[Ints, Ints]:
    directions = np.array(board.directions(layer, at), np.int64)
    return np.full(len(directions), board.grid.cell(at)), directions


class Ground(Saveable):
    """The changes are stored, and made again on loading. The scenario's own map is never touched."""

    SAVED = (Saved("changes", list[Effect], unless_empty=True),)

    def __init__(self, board: Board) -> None:
        self._original = board
        self.board = board
        self.changes: list[Effect] = []

    def after_restore(self) -> None:
        for effect in self.changes:
            self._make(effect)

    def change(self, effect: Effect) -> list[int]:
        """Carry out an effect on terrain or on a bridge, and give the cells that it touches."""
        self.changes.append(effect)
        return self._make(effect)

    def is_blown(self, at: Hex) -> bool:
        """Whether a bridge in a hex, or on one of its sides, is down."""
        return bool(self.board.directions("blown_bridge", at)) or (
            has_bridge(self._original, at) and not has_bridge(self.board, at)
        )

    def _make(self, effect: Effect) -> list[int]:
        # A new copy each time, since whatever was worked out from the last one may be shared with other games.
        self.board = self.board.copy()
        if effect.terrain:
            return self._repaint(effect.terrain)
        return self._bridge(effect.bridge) if effect.bridge else []

    def _repaint(self, new: NewTerrain) -> list[int]:
        board = self.board
        cells = board.grid.cells(new.hexes(board))
        if new.to in GROUNDS:
            board.flat("ground")[cells] = GROUNDS.index(new.to)
        elif new.to in COVERS:
            board.flat("cover")[cells] = COVERS.index(new.to)
        elif new.to in WORKS:
            board.flat("works")[cells] |= works_bit(new.to)
        else:
            board.flat("works")[cells] &= works_bit("escarpment")
        touched: list[int] = cells.tolist()
        return touched

    def _bridge(self, work: BridgeWork) -> list[int]:
        """Blow or mend every bridge of a hex. Where there never was one, build new ones."""
        board = self.board
        at = work.at
        if at is None:
            return []
        if board.built_in(board.entry("ground", at)) in WATER:
            for way in WAYS:
                board.set_edges(way, *_hexsides(self._original, at, way), work.to == "whole")
        was, becomes = ("blown_bridge", "bridge") if work.to == "whole" else ("bridge", "blown_bridge")
        hexsides = _hexsides(board, at, was)
        if work.to == "whole" and not has_bridge(self._original, at):
            hexsides = _river_crossings(board, at)
        board.set_edges(was, *hexsides, False)
        board.set_edges(becomes, *hexsides, True)
        return [board.grid.cell(near) for near in (at, *board.grid.neighbours(at))]


def _river_crossings(board: Board, at: Hex) -> tuple[Ints, Ints]:
    """The river sides of a hex that a way crosses or, if none does, all its river sides."""
    rivers = sorted({*board.directions("minor_river", at), *board.directions("major_river", at)})
    ways = {direction for way in WAYS for direction in board.directions(way, at)}
    directions = np.array([direction for direction in rivers if direction in ways] or rivers, np.int64)
    return np.full(len(directions), board.grid.cell(at)), directions
