"""The tools that select hexes, move them, and stamp copies down."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QPainter

from engine.edit.clips import Clip
from engine.edit.paint import fill_area
from engine.grid.areas import block, enclosed
from engine.grid.hexes import Hex, Ints
from engine.grid.motions import about_middle
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import paint_border, paint_cells
from studio.widgets.canvas import Pointer
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import no_cells
from studio.workspaces.map.tools.base import PaintTool, point_of
from studio.workspaces.map.tools.clip_preview import SELECTION_COLOUR, ClipPreview

_MODIFIERS_HINT = "Shift adds  ·  Ctrl subtracts  ·  drag the selection to move it"


class Selector(PaintTool):
    """Selects the hexes that a drag picks out. A plain press inside the selection drags that instead."""

    options: tuple[str, ...] = ("selection",)

    def __init__(self, paintbox: Paintbox, clipboard: Clipboard) -> None:
        super().__init__(paintbox)
        self._clipboard = clipboard
        self._trail: list[Pointer] = []
        """Everywhere that the pointer has been since the button was pressed."""
        self._pressed_on_selection = False
        self._dragged: ClipPreview | None = None

    def cells(self, trail: list[Pointer]) -> Ints:
        """The cells that a drag along a trail selects."""
        raise NotImplementedError

    def _would_drag_selection(self, pointer: Pointer) -> bool:
        selection = self.paintbox.selection
        if selection is None or not pointer.on_map or pointer.shift or pointer.control:
            return False
        return bool(selection[self.grid.cell(pointer.at)])

    def press(self, pointer: Pointer) -> None:
        self._trail = [pointer]
        self._pressed_on_selection = self._would_drag_selection(pointer)

    def drag(self, pointer: Pointer) -> None:
        self._trail.append(pointer)
        start = self._trail[0]
        if self._pressed_on_selection and self._dragged is None and pointer.at != start.at:
            clip = Clip.copied(self.document.board, self._clipboard.selected, start.at)
            self._dragged = ClipPreview(self.document, clip)

    def release(self, pointer: Pointer) -> None:
        if self._trail:
            self.drag(pointer)
            start = self._trail[0]
            if self._dragged:
                self._clipboard.move("Move the selection", self._dragged.clip, pointer.at)
            else:
                self._clipboard.select(self.cells(self._trail), add=start.shift, subtract=start.control)
        self.cancel()

    def cancel(self) -> None:
        self._trail = []
        self._dragged = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if self._dragged:
            self._dragged.paint(painter, view, self._trail[-1].at)
        elif pointer and (self._trail or not self._would_drag_selection(pointer)):
            cells = self.cells(self._trail or [pointer])
            paint_cells(painter, self.grid, view, cells, with_opacity(SELECTION_COLOUR, 0.25))


class BlockSelector(Selector):
    """Selects a rectangle."""

    hint = f"Drag to select a rectangle  ·  {_MODIFIERS_HINT}"

    def cells(self, trail: list[Pointer]) -> Ints:
        return block(self.grid, trail[0].at, trail[-1].at)


class Lasso(Selector):
    """Selects whatever the pointer goes round or, failing that, the hex where it began."""

    hint = f"Draw round the hexes to select  ·  {_MODIFIERS_HINT}"

    def cells(self, trail: list[Pointer]) -> Ints:
        inside = enclosed(self.grid, [point_of(pointer) for pointer in trail])
        return inside if len(inside) else self.grid.cells([trail[0].at])

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        super().paint(painter, view, pointer)
        if len(self._trail) > 1 and not self._pressed_on_selection:
            loop = [point_of(step) for step in self._trail]
            paint_border(painter, np.array([loop]), SELECTION_COLOUR)


class Wand(Selector):
    """Selects the connected hexes that are like the one clicked."""

    hint = f"Click to select the connected hexes that are alike  ·  {_MODIFIERS_HINT}"
    options = ("matching", "selection")
    contiguous = True

    def __init__(self, paintbox: Paintbox, clipboard: Clipboard) -> None:
        super().__init__(paintbox, clipboard)
        self._area = no_cells()
        """The last area found. That is slow, so it is kept while the pointer stays inside it."""
        self._area_found_at: Hex | None = None
        paintbox.changed.connect(self._forget_area)
        self.document.changed.connect(self._forget_area)

    def _forget_area(self) -> None:
        self._area = no_cells()
        self._area_found_at = None

    def cells(self, trail: list[Pointer]) -> Ints:
        at = trail[-1].at
        if at not in self.grid:
            return no_cells()
        if at != self._area_found_at and self.grid.cell(at) not in self._area:
            self._area = fill_area(self.document.board, at, self.paintbox.matching, self.contiguous)
            self._area_found_at = at
        return self._area


class SameSelector(Wand):
    """Selects every hex on the map that is like the one clicked."""

    hint = f"Click to select every hex that is alike, anywhere  ·  {_MODIFIERS_HINT}"
    contiguous = False


class Stamp(PaintTool):
    """Puts down the clip in hand, as often as it is clicked."""

    hint = "Click to put it down  ·  Z turns it  ·  X and Y mirror it  ·  Esc puts it away"
    options = ("selection", "symmetry")

    def __init__(self, paintbox: Paintbox, clipboard: Clipboard, done: Callable[[], None]) -> None:
        super().__init__(paintbox)
        self._clipboard = clipboard
        self._done = done
        self._clip_preview: ClipPreview | None = None

    def press(self, pointer: Pointer) -> None:
        clip = self._clipboard.in_hand
        if clip is None:
            return
        self.paintbox.extend(clip.stamped(self.document.board, pointer.at))
        if self.paintbox.symmetry:
            motion = about_middle(self.grid, self.paintbox.symmetry)
            twin_at = motion.hex(self.grid, pointer.at)
            self.paintbox.extend(clip.moved(motion).stamped(self.document.board, twin_at))
        self.document.finish("Stamp")

    def right_click(self, pointer: Pointer) -> None:
        self._done()

    def escape(self) -> None:
        self._done()

    def cancel(self) -> None:
        self._clip_preview = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        clip = self._clipboard.in_hand
        if pointer is None or clip is None:
            return
        if self._clip_preview is None or self._clip_preview.clip is not clip:
            self._clip_preview = ClipPreview(self.document, clip)
        self._clip_preview.paint(painter, view, pointer.at)
