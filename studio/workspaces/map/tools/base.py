"""What the Map workspace's tools share. With any of them, a right click picks a tile up."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.areas import swept
from engine.grid.hexes import Hex, Ints
from engine.grid.hexsides import boundary, hexsides_between, nearest_corner, nearest_hexside
from engine.grid.shapes import line
from engine.model.board import Board
from engine.model.terrain import HEXSIDES, LINKS
from studio.render.patch import Box
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import Shape
from studio.workspaces.map.tools.preview import paint_preview
from studio.workspaces.shared.map_tool import MapTool

LEAST_DRAG = 6
"""A pointer that has moved less than this on the plane has only clicked."""
_MIDDLE_RADIUS = 20
"""Within this distance of a hex's centre the pointer means its links, and beyond it the nearest hexside."""


def point_of(pointer: Pointer) -> tuple[float, float]:
    """Where a pointer is on the plane."""
    return pointer.x, pointer.y


def _topmost_entry(board: Board, pointer: Pointer) -> str:
    """The terrain that is drawn uppermost under a pointer on the map."""
    at = pointer.at
    is_in_middle = math.dist(plane.centre(board.grid, at), point_of(pointer)) <= _MIDDLE_RADIUS
    if not is_in_middle:
        _, direction = nearest_hexside(board.grid, pointer.x, pointer.y)
        for entry in HEXSIDES[::-1]:  # Bridges lie over rivers.
            if direction in board.directions(entry, at):
                return entry
    if works := board.works(at):
        return works[0]
    if is_in_middle:
        for link in LINKS:
            if board.directions(link, at):
                return link
    cover = board.entry("cover", at)
    return board.entry("ground", at) if cover == "none" else cover


class PaintTool(MapTool):
    """A tool that works through the paintbox. With those that paint, holding Ctrl takes the tile off instead."""

    options: tuple[str, ...] = ("size", "level", "auto_contour", "symmetry")
    """The controls that the options bar shows for it."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox.document)
        self.paintbox = paintbox

    def right_click(self, pointer: Pointer) -> None:
        self.pick_up(pointer)

    def pick_up(self, pointer: Pointer) -> None:
        """Take the topmost thing under the pointer or, with a height tile in hand, its level."""
        if not pointer.on_map:
            return
        paintbox = self.paintbox
        board = self.document.board
        if paintbox.tile.floods:
            paintbox.set(level=board.level(pointer.at))
        elif paintbox.tile.kind == "height":
            paintbox.set(tile=paintbox.tile_for("level", "height"), level=board.level(pointer.at))
        else:
            paintbox.set(tile=paintbox.tile_for(_topmost_entry(board, pointer), "terrain", "link", "hexside"))

    def straight_shape(self, start: Pointer, end: Pointer) -> Shape:
        """A straight stroke. Only the form that the tile in hand takes is worked out."""
        tile = self.paintbox.tile
        if tile.kind == "hexside":
            return self._along_hexsides(start, end)
        if tile.floods:
            return self.paintbox.basin_at(end.at)
        chain = line(self.grid, start.at, end.at)
        if tile.kind == "link":
            return Shape(chain=chain)
        return Shape(swept(self.grid, chain, self.paintbox.radius))

    def _along_hexsides(self, start: Pointer, end: Pointer) -> Shape:
        """The hexsides from corner to corner or, for a click, the nearest one."""
        grid = self.grid
        if math.dist(point_of(start), point_of(end)) < LEAST_DRAG:
            return Shape(hexsides=[nearest_hexside(grid, end.x, end.y)])
        first_corner = nearest_corner(grid, start.x, start.y)
        last_corner = nearest_corner(grid, end.x, end.y)
        return Shape(hexsides=hexsides_between(grid, first_corner, last_corner))

    def closed_shape(self, outline: Sequence[Hex], inside: Callable[[], Ints]) -> Shape:
        """A closed shape. Links follow its outline, and rivers its outer edge.

        `inside` is a function because a large area is slow to find, and is not always needed.
        """
        paintbox = self.paintbox
        if paintbox.tile.kind == "link":
            return Shape(chain=outline)
        if paintbox.tile.kind == "hexside":
            return Shape(hexsides=boundary(self.grid, inside()))
        if paintbox.filled:
            return Shape(inside())
        return Shape(swept(self.grid, outline, paintbox.radius))

    def draw(self, start: Hex, shape: Shape, erasing: bool) -> None:
        """Paint a whole shape as one undo step."""
        self.paintbox.begin_stroke(start)
        self.paintbox.apply(shape, erasing)
        self.paintbox.finish_stroke(erasing)

    def preview(self, painter: QPainter, view: Box, shape: Shape, erasing: bool) -> None:
        paint_preview(painter, view, self.paintbox, shape, erasing)
