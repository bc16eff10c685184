"""The tools that follow the pointer freehand, and the eyedropper that loads them."""

import math
from collections.abc import Callable

from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.areas import swept
from engine.grid.hexsides import nearest_corner, nearest_hexside
from engine.grid.shapes import line
from engine.model.terrain import BRIDGES
from studio.render.patch import Box
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import Shape
from studio.workspaces.map.tools.base import LEAST_DRAG, PaintTool, point_of

_SNAP = 26
"""A link or river moves on only when the pointer is this near the next centre or corner, so that it does not zigzag."""


class _FreehandTool(PaintTool):
    """A stroke is a series of straight pieces. With Shift, a new one starts where the last ended."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox)
        self._first: Pointer | None = None
        """Where the stroke under way began, or None between strokes."""
        self._last: Pointer | None = None
        """How far the latest stroke has been painted."""

    def _stroke_start(self, pointer: Pointer) -> Pointer:
        """Where a stroke would begin if the button were pressed here."""
        if pointer.shift and self._last and self._last.at in self.grid:
            return self._last
        return pointer

    def _next_shape(self, pointer: Pointer) -> Shape:
        """What to preview: the brush itself, or the line that Shift would draw."""
        start = pointer if self._first else self._stroke_start(pointer)
        return self.straight_shape(start, pointer)

    def cancel(self) -> None:
        if self._first:
            self.document.cancel()
        self._first = None
        self._last = None


class Brush(_FreehandTool):
    """Paints the tile in hand wherever it is dragged."""

    hint = "Drag to paint  ·  Shift+click draws a line  ·  Ctrl takes the tile off  ·  right click picks a tile up"

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox)
        self._erasing = False
        self._has_moved = False

    def _paint_piece(self, start: Pointer, end: Pointer) -> None:
        self.paintbox.apply(self.straight_shape(start, end), self._erasing, finished=False)

    def press(self, pointer: Pointer) -> None:
        self._first = self._stroke_start(pointer)
        self._erasing = pointer.control
        self._has_moved = self._first is not pointer
        self.paintbox.begin_stroke(self._first.at)
        # A press on a hexside waits, since it may be a click on that one or the start of a drag from a corner.
        if self._has_moved or self.paintbox.tile.kind != "hexside":
            self._paint_piece(self._first, pointer)
        self._last = pointer

    def drag(self, pointer: Pointer) -> None:
        tile = self.paintbox.tile
        if self._last is None or tile.floods:
            return
        has_reached_next = self._has_reached_corner if tile.kind == "hexside" else self._has_reached_hex
        if has_reached_next(self._last, pointer):
            self._paint_piece(self._last, pointer)
            self._last = pointer
            self._has_moved = True

    def _has_reached_corner(self, last: Pointer, pointer: Pointer) -> bool:
        """Whether the pointer is clearly at another corner than the one that the stroke has got to."""
        point = point_of(pointer)
        corner = nearest_corner(self.grid, pointer.x, pointer.y)
        last_corner = nearest_corner(self.grid, last.x, last.y)
        if corner == last_corner or math.dist(point_of(last), point) < LEAST_DRAG:
            return False
        return math.dist(corner, point) < _SNAP / 2 or math.dist(last_corner, point) > 2 * _SNAP

    def _has_reached_hex(self, last: Pointer, pointer: Pointer) -> bool:
        """Whether the pointer is clearly in another hex than the one that the stroke has got to."""
        hexes = self.grid.distance(last.at, pointer.at)
        if hexes == 1 and self.paintbox.tile.kind == "link":
            return math.dist(plane.centre(self.grid, pointer.at), point_of(pointer)) < _SNAP
        return hexes > 0

    def release(self, pointer: Pointer) -> None:
        first = self._first
        last = self._last
        if first is None or last is None:
            return
        tile = self.paintbox.tile
        if tile.kind == "hexside" and not self._has_moved:
            self._paint_piece(first, first)
            self._explain_missed_bridge(first)
        elif self._has_last_piece(last, pointer):
            self._paint_piece(last, pointer)
            last = pointer
            self._last = pointer
        if tile.kind == "link":
            self._finish_link(first, last)
        self._first = None
        self.paintbox.finish_stroke(self._erasing)

    def _has_last_piece(self, last: Pointer, pointer: Pointer) -> bool:
        """Whether the stroke has yet to be painted as far as where the button was let go."""
        tile = self.paintbox.tile
        if tile.floods or pointer.at == last.at:
            return False
        return tile.kind != "hexside" or self._has_reached_corner(last, pointer)

    def _finish_link(self, first: Pointer, last: Pointer) -> None:
        """Join a new link's ends to their neighbours. An erasing stroke that ends where it began clears that hex."""
        if not self._erasing:
            self.paintbox.apply(Shape(chain=[first.at]))
            if last.at != first.at:
                self.paintbox.apply(Shape(chain=[last.at]))
        elif first.at == last.at:
            self.paintbox.apply(Shape(self.grid.cells([last.at])), erasing=True)

    def _explain_missed_bridge(self, pointer: Pointer) -> None:
        entry = self.paintbox.tile.entry
        if entry not in BRIDGES or self._erasing:
            return
        at, direction = nearest_hexside(self.grid, pointer.x, pointer.y)
        if at in self.grid and direction not in self.document.board.directions(entry, at):
            self.document.said.emit("A bridge goes on a hexside that has a river. Over a water hex, lay a road.")

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            self.preview(painter, view, self._next_shape(pointer), erasing=pointer.control)


class Eraser(_FreehandTool):
    """Clears everything on the ground, or only the tile in hand, wherever it is dragged."""

    hint = "Drag to clear what lies on the ground: cover, works, roads and rivers  ·  Shift+click erases a line"
    options = ("size", "erase_all", "symmetry")

    def straight_shape(self, start: Pointer, end: Pointer) -> Shape:
        """The area swept by a straight stroke, whatever the tile in hand."""
        chain = line(self.grid, start.at, end.at)
        return Shape(swept(self.grid, chain, self.paintbox.radius))

    def _erase_piece(self, start: Pointer, end: Pointer) -> None:
        shape = self.straight_shape(start, end)
        if self.paintbox.erase_all:
            self.paintbox.erase_everything(shape)
        else:
            self.paintbox.apply(shape, erasing=True)
        self._last = end

    def press(self, pointer: Pointer) -> None:
        self._first = self._stroke_start(pointer)
        self._erase_piece(self._first, pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._last and self._last.at != pointer.at:
            self._erase_piece(self._last, pointer)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        self._first = None
        self.document.finish("Erase")

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            self.preview(painter, view, self._next_shape(pointer), erasing=True)


class Eyedropper(PaintTool):
    """Picks up one tile, and then gives way to the tool that paints with it."""

    hint = "Click to pick up what is there  ·  with a height tile in hand, it picks up the level"
    options = ()

    def __init__(self, paintbox: Paintbox, done: Callable[[], None]) -> None:
        super().__init__(paintbox)
        self._done = done

    def release(self, pointer: Pointer) -> None:
        self.pick_up(pointer)
        self._done()
