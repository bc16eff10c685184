"""What terrain is called in the window."""

from engine.model.board import Board
from engine.model.words import titled


def terrain_title(board: Board, entry: str) -> str:
    """The title of a built-in terrain, or of one of the designer's own types."""
    if entry in board.terrain_types:
        return board.terrain_types[entry].title
    return titled(entry)
