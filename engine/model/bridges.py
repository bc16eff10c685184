"""What counts as a bridge."""

from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.terrain import WATER, WAYS


def has_bridge(board: Board, at: Hex) -> bool:
    """Whether a hex has a bridge on one of its sides, whole or blown, or is water that a road or railway crosses."""
    if board.directions("bridge", at) or board.directions("blown_bridge", at):
        return True
    return board.built_in(board.entry("ground", at)) in WATER and any(board.directions(way, at) for way in WAYS)
