"""The selection, and what can be done with it: cut, copy, paste, turn, mirror and keep as a stamp."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.disk.folders import user_folder
from engine.disk.names import file_name
from engine.disk.reading import errors_from
from engine.edit.clips import Clip, cleared, middle_of
from engine.formats import files
from engine.grid.hexes import Hex, Ints
from engine.grid.motions import Motion
from engine.model.board import Board
from studio.workspaces.map.paintbox import Paintbox


def saved_stamps() -> dict[str, Path]:
    """A stamp is an ordinary map file, with void around its shape."""
    return {files.stem(path): path for path in sorted((user_folder() / "stamps").glob("*.map.json"))}


def stamp_path(name: str) -> Path:
    return user_folder() / "stamps" / f"{file_name(name)}.map.json"


class Clipboard(QObject):
    taken_up = Signal()
    """A clip is now in hand, ready to stamp."""

    def __init__(self, box: Paintbox) -> None:
        super().__init__()
        self._box = box
        self._document = box.document
        self.copied: Clip | None = None
        self.in_hand: Clip | None = None

    @property
    def selected(self) -> Ints:
        return np.zeros(0, np.int64) if self._box.selection is None else np.flatnonzero(self._box.selection)

    def select(self, cells: Ints, add: bool = False, subtract: bool = False) -> None:
        before = self._box.selection
        member = (
            before.copy()
            if before is not None and (add or subtract)
            else np.zeros(self._document.board.grid.size, bool)
        )
        member[cells[cells >= 0]] = not subtract
        self._box.set(selection=member if member.any() else None)

    def select_all(self) -> None:
        self.select(np.arange(self._document.board.grid.size))

    def invert(self) -> None:
        self.select(np.setdiff1d(np.arange(self._document.board.grid.size), self.selected, assume_unique=True))

    def drop(self) -> None:
        self._box.set(selection=None)

    def copy(self) -> None:
        self.copied = Clip.copied(self._document.board, self.selected)
        self._document.said.emit("Copied. Paste it in this map or any other.")

    def delete(self, name: str = "Clear the selection") -> None:
        self._box.do(name, cleared(self._document.board, self.selected))

    def cut(self) -> None:
        self.copy()
        self.delete("Cut")
        self.drop()

    def take_up(self, clip: Clip | None) -> None:
        self.in_hand = clip
        self.drop()
        self.taken_up.emit()

    def move(self, name: str, clip: Clip, to: Hex) -> None:
        """Lift the selection and put a clip of it down elsewhere, as one step."""
        board = self._document.board
        self._box.extend(cleared(board, self.selected))
        self._box.do(name, clip.stamped(board, to))
        self.select(clip.cells(board.grid, to))

    def transform(self, name: str, motion: Motion) -> None:
        """Turn or mirror the clip in hand or, with none, the selection where it lies."""
        if self.in_hand:
            self.take_up(self.in_hand.moved(motion))
        else:
            middle = middle_of(self._document.board.grid, self.selected)
            self.move(name, Clip.copied(self._document.board, self.selected, middle).moved(motion), middle)

    def save_stamp(self, name: str) -> None:
        board = self._document.board
        path = stamp_path(name)
        with errors_from(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        files.save((self.in_hand or Clip.copied(board, self.selected)).as_map(board.grid)[0], path)

    def load_stamp(self, path: Path) -> None:
        self.take_up(Clip.of_map(files.load_as(Board, path)))
