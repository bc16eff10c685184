"""The tools that select hexes, move them, and stamp copies down."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from engine.edit.clips import Clip
from engine.edit.paint import fill_area
from engine.grid import plane
from engine.grid.areas import block, enclosed
from engine.grid.hexes import Hex, Ints
from engine.grid.motions import about_middle
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.quick_marks import hexagons, paint_border, paint_cells
from studio.render.terrain import Drawing
from studio.widgets.canvas import Pointer
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.painting_tools import PaintTool

SELECTION = "#6db8ff"
_MODIFIERS = "Shift adds  ·  Ctrl subtracts  ·  drag the selection to move it"
_MOST_PICTURED = 400


class Ghost:
    """A clip as it would look if it were put down. A large one is shown by its outline alone."""

    def __init__(self, box: Paintbox, clip: Clip) -> None:
        self.clip = clip
        self._document = box.document
        self._image: QImage | None = None
        if len(clip.q) <= _MOST_PICTURED and max(np.ptp(clip.q), np.ptp(clip.r)) < 40:
            self._board, self._handle = clip.as_map(box.document.board.grid)
            zoom = 0.7 if len(clip.q) < 120 else 0.4
            width, height = plane.extent(self._board.grid)
            style = replace(box.document.terrain_cache.style, numbers=False, hidden=frozenset())
            self._image = Drawing(
                self._board, style, QRect(0, 0, math.ceil(width * zoom), math.ceil(height * zoom)), zoom
            ).draw()

    def paint(self, painter: QPainter, view: Box, handle: Hex) -> None:
        grid = self._document.board.grid
        cells = self.clip.cells(grid, handle)
        cells = cells[cells >= 0]
        if self._image and len(cells):
            painter.save()
            painter.setClipPath(hexagons(grid, cells))
            painter.setOpacity(0.85)
            x, y = np.subtract(plane.centre(grid, handle), plane.centre(self._board.grid, self._handle)).tolist()
            painter.drawImage(QRectF(x, y, *plane.extent(self._board.grid)), self._image)
            painter.restore()
        paint_cells(painter, grid, view, cells, tint(SELECTION, 0 if self._image else 0.3))


class Selector(PaintTool):
    """A plain press inside the selection drags it."""

    options: tuple[str, ...] = ("selection",)

    def __init__(self, box: Paintbox, clipboard: Clipboard) -> None:
        super().__init__(box)
        self.clipboard = clipboard
        self.trail: list[Pointer] = []
        self._carrying = False
        self._ghost: Ghost | None = None

    def cells(self, trail: list[Pointer]) -> Ints:
        return block(self.grid, trail[0].at, trail[-1].at)

    def _grips(self, pointer: Pointer) -> bool:
        selection = self.box.selection
        plain = pointer.on_map and not pointer.shift and not pointer.control
        return bool(plain and selection is not None and selection[self.grid.cell(pointer.at)])

    def press(self, pointer: Pointer) -> None:
        self.trail, self._carrying = [pointer], self._grips(pointer)

    def drag(self, pointer: Pointer) -> None:
        self.trail.append(pointer)
        if self._carrying and self._ghost is None and pointer.at != self.trail[0].at:
            self._ghost = Ghost(self.box, Clip.copied(self.document.board, self.clipboard.selected, self.trail[0].at))

    def release(self, pointer: Pointer) -> None:
        if self.trail:
            self.drag(pointer)
            if self._ghost:
                self.clipboard.move("Move the selection", self._ghost.clip, pointer.at)
            else:
                self.clipboard.select(self.cells(self.trail), self.trail[0].shift, self.trail[0].control)
        self.cancel()

    def cancel(self) -> None:
        self.trail = []
        self._ghost = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if self._ghost:
            self._ghost.paint(painter, view, self.trail[-1].at)
        elif pointer and (self.trail or not self._grips(pointer)):
            paint_cells(painter, self.grid, view, self.cells(self.trail or [pointer]), tint(SELECTION, 0.25))


class BlockSelector(Selector):
    hint = f"Drag to select a rectangle  ·  {_MODIFIERS}"


class Lasso(Selector):
    hint = f"Draw round the hexes to select  ·  {_MODIFIERS}"

    def cells(self, trail: list[Pointer]) -> Ints:
        inside = enclosed(self.grid, [(pointer.x, pointer.y) for pointer in trail])
        return inside if len(inside) else self.grid.cells([trail[0].at])

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        super().paint(painter, view, pointer)
        if len(self.trail) > 1 and not self._carrying:
            paint_border(painter, np.array([[(step.x, step.y) for step in self.trail]]), SELECTION)


class Wand(Selector):
    hint = f"Click to select the connected hexes that are alike  ·  {_MODIFIERS}"
    options = ("matching", "selection")
    contiguous = True

    def __init__(self, box: Paintbox, clipboard: Clipboard) -> None:
        super().__init__(box, clipboard)
        self._found: tuple[Hex | None, Ints] = None, np.zeros(0, np.int64)
        box.changed.connect(self._forget)
        box.document.changed.connect(self._forget)

    def _forget(self) -> None:
        self._found = None, np.zeros(0, np.int64)

    def cells(self, trail: list[Pointer]) -> Ints:
        at = trail[-1].at
        if at not in self.grid:
            return np.zeros(0, np.int64)
        if self._found[0] != at and self.grid.cell(at) not in self._found[1]:
            self._found = at, fill_area(self.document.board, at, self.box.matching, self.contiguous)
        return self._found[1]


class SameSelector(Wand):
    hint = f"Click to select every hex that is alike, anywhere  ·  {_MODIFIERS}"
    contiguous = False


class Stamp(PaintTool):
    hint = "Click to put it down  ·  Z turns it  ·  X and Y mirror it  ·  Esc puts it away"
    options = ("selection", "symmetry")

    def __init__(self, box: Paintbox, clipboard: Clipboard, done: Callable[[], None]) -> None:
        super().__init__(box)
        self._clipboard = clipboard
        self._done = done
        self._ghost: Ghost | None = None

    def press(self, pointer: Pointer) -> None:
        if clip := self._clipboard.in_hand:
            self.box.extend(clip.stamped(self.document.board, pointer.at))
            if self.box.symmetry:
                motion = about_middle(self.grid, self.box.symmetry)
                self.box.extend(clip.moved(motion).stamped(self.document.board, motion.hex(self.grid, pointer.at)))
            self.document.finish("Stamp")

    def right_click(self, pointer: Pointer) -> None:
        self._done()

    def escape(self) -> None:
        self._done()

    def cancel(self) -> None:
        self._ghost = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and (clip := self._clipboard.in_hand):
            if self._ghost is None or self._ghost.clip is not clip:
                self._ghost = Ghost(self.box, clip)
            self._ghost.paint(painter, view, pointer.at)
