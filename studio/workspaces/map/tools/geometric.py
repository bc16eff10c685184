"""The tools that draw lines, rings, rectangles and polygons."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.areas import block, block_outline, chain_through, enclosed, swept
from engine.grid.hexes import Hex
from engine.grid.shapes import full_ring
from engine.model.words import counted
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.pieces import SELECTED
from studio.render.quick_marks import paint_cells
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import Shape
from studio.workspaces.map.tools.base import PaintTool

_CLOSED_SHAPE_OPTIONS = ("filled", *PaintTool.options)


class TwoPointTool(PaintTool):
    """Draws a shape between two hexes: drag from one to the other, or click each in turn."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox)
        self.anchor: Pointer | None = None
        """The first point, once it is chosen."""
        self._is_first_press = False

    def shape(self, start: Pointer, end: Pointer) -> Shape:
        """The shape that two points give."""
        return self.straight_shape(start, end)

    def press(self, pointer: Pointer) -> None:
        self._is_first_press = self.anchor is None
        if self._is_first_press:
            self.anchor = pointer

    def release(self, pointer: Pointer) -> None:
        anchor = self.anchor
        if anchor is None:
            return
        awaits_second_click = self._is_first_press and pointer.at == anchor.at
        if not awaits_second_click:
            self.anchor = None
            self.draw(anchor.at, self.shape(anchor, pointer), erasing=pointer.control)

    def right_click(self, pointer: Pointer) -> None:
        if self.anchor:
            self.cancel()
        else:
            super().right_click(pointer)

    def cancel(self) -> None:
        self.anchor = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            shape = self.shape(self.anchor, pointer) if self.anchor else self.straight_shape(pointer, pointer)
            self.preview(painter, view, shape, erasing=pointer.control)

    def caption(self, pointer: Pointer) -> str:
        if self.anchor is None:
            return ""
        return counted(self.grid.distance(self.anchor.at, pointer.at), "hex", "hexes")


class Line(TwoPointTool):
    """Draws a straight line."""

    hint = "Drag, or click each end, to draw a line  ·  Esc cancels"


class Ring(TwoPointTool):
    """Draws a hexagon from its centre to its rim."""

    hint = "Drag outwards from the centre, or click the centre and then the rim  ·  Esc cancels"
    options = _CLOSED_SHAPE_OPTIONS

    def shape(self, start: Pointer, end: Pointer) -> Shape:
        radius = self.grid.distance(start.at, end.at)
        rim = full_ring(self.grid, start.at, radius)
        return self.closed_shape([*rim, rim[0]], lambda: swept(self.grid, [start.at], radius))


class Rectangle(TwoPointTool):
    """Draws a block of columns and rows between opposite corners."""

    hint = "Drag, or click two opposite corners  ·  Esc cancels"
    options = _CLOSED_SHAPE_OPTIONS

    def shape(self, start: Pointer, end: Pointer) -> Shape:
        return self.closed_shape(block_outline(start.at, end.at), lambda: block(self.grid, start.at, end.at))

    def caption(self, pointer: Pointer) -> str:
        if self.anchor is None:
            return ""
        columns = abs(self.anchor.at.col - pointer.at.col) + 1
        rows = abs(self.anchor.at.row - pointer.at.row) + 1
        return f"{columns} × {rows}"


class Polygon(PaintTool):
    """Draws a closed shape through any number of corners. A right click takes the last corner back."""

    hint = "Click each corner  ·  click the first again, double-click or press Enter to finish  ·  Esc cancels"
    options = _CLOSED_SHAPE_OPTIONS

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox)
        self._corners: list[Hex] = []
        self._erasing = False

    def _shape(self, corners: list[Hex]) -> Shape:
        grid = self.grid
        outline = chain_through(grid, [*corners, corners[0]])
        points = [plane.centre(grid, at) for at in corners]
        return self.closed_shape(outline, lambda: np.union1d(enclosed(grid, points), grid.cells(outline)))

    def press(self, pointer: Pointer) -> None:
        corners = self._corners
        self._erasing = pointer.control
        if len(corners) > 2 and pointer.at == corners[0]:
            self.confirm()
        elif not corners or pointer.at != corners[-1]:
            corners.append(pointer.at)

    def double_click(self, pointer: Pointer) -> None:
        self.confirm()

    def right_click(self, pointer: Pointer) -> None:
        if self._corners:
            self._corners.pop()
        else:
            super().right_click(pointer)

    def confirm(self) -> None:
        corners = self._corners
        self._corners = []
        if corners:
            self.draw(corners[0], self._shape(corners), self._erasing)

    def cancel(self) -> None:
        self._corners = []

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            self.preview(painter, view, self._shape([*self._corners, pointer.at]), erasing=pointer.control)
        elif self._corners:
            self.preview(painter, view, self._shape(self._corners), erasing=False)
        if self._corners:
            first_corner = self.grid.cells([self._corners[0]])
            paint_cells(painter, self.grid, view, first_corner, fill=with_opacity(SELECTED, 0), edge=SELECTED)
