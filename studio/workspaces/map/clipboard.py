"""The selection, and what can be done with it: cut, copy, paste, move, turn and mirror."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.edit.clips import Clip, cleared, middle_of
from engine.grid.hexes import Hex, Ints
from engine.grid.motions import Mirror, Motion, mirror
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import no_cells


class Clipboard(QObject):
    """Works on the paintbox's selection. What is copied outlives the scenario, so it can go into another."""

    taken_up = Signal()
    """A clip is now in hand, ready to stamp."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__()
        self._paintbox = paintbox
        self._document = paintbox.document
        self.copied: Clip | None = None
        self.in_hand: Clip | None = None
        """The clip that the stamp tool puts down."""

    @property
    def selected(self) -> Ints:
        """The selected cells."""
        selection = self._paintbox.selection
        return no_cells() if selection is None else np.flatnonzero(selection)

    def has_selection(self) -> bool:
        return self._paintbox.selection is not None

    def has_selection_or_clip(self) -> bool:
        return self.has_selection() or self.in_hand is not None

    def select(self, cells: Ints, add: bool = False, subtract: bool = False) -> None:
        """Select some cells, in place of the selection unless told otherwise. Any off the map are passed over."""
        before = self._paintbox.selection
        if before is not None and (add or subtract):
            selection = before.copy()
        else:
            selection = np.zeros(self._document.board.grid.size, bool)
        selection[cells[cells >= 0]] = not subtract
        self._paintbox.set(selection=selection if selection.any() else None)

    def select_all(self) -> None:
        self.select(np.arange(self._document.board.grid.size))

    def select_none(self) -> None:
        self._paintbox.set(selection=None)

    def invert(self) -> None:
        every_cell = np.arange(self._document.board.grid.size)
        self.select(np.setdiff1d(every_cell, self.selected, assume_unique=True))

    def copy(self) -> None:
        self.copied = Clip.copied(self._document.board, self.selected)
        self._document.said.emit("Copied. Paste it in this map or any other.")

    def clear(self, step_name: str = "Clear the selection") -> None:
        """Leave the selected hexes as open ground."""
        self._paintbox.do(step_name, cleared(self._document.board, self.selected))

    def cut(self) -> None:
        self.copy()
        self.clear("Cut")
        self.select_none()

    def paste(self) -> None:
        if self.copied:
            self.take_up(self.copied)

    def take_up(self, clip: Clip) -> None:
        """Take a clip in hand, ready to stamp."""
        self.in_hand = clip
        self.select_none()
        self.taken_up.emit()

    def move(self, step_name: str, clip: Clip, to: Hex) -> None:
        """Lift the selection and put a clip of it down elsewhere, as one step."""
        board = self._document.board
        self._paintbox.extend(cleared(board, self.selected))
        self._paintbox.do(step_name, clip.stamped(board, to))
        self.select(clip.cells(board.grid, to))

    def turn(self, sixths: int) -> None:
        """Turn the clip in hand, or else the selection, clockwise."""
        self._transform("Turn the selection", Motion(sixths))

    def mirror(self, axis: Mirror) -> None:
        """Mirror the clip in hand, or else the selection."""
        self._transform("Mirror the selection", mirror(self._document.board.grid, axis))

    def _transform(self, step_name: str, motion: Motion) -> None:
        if self.in_hand:
            self.take_up(self.in_hand.moved(motion))
        else:
            board = self._document.board
            middle = middle_of(board.grid, self.selected)
            clip = Clip.copied(board, self.selected, middle)
            self.move(step_name, clip.moved(motion), middle)
