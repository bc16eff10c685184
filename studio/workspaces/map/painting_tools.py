"""The tools that paint. Holding Ctrl takes the tile in hand off instead, and a right click picks one up."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from PySide6.QtGui import QPainter

from engine.edit.paint import fill_area
from engine.generate.roads import Surveyor
from engine.grid import plane
from engine.grid.areas import block, block_outline, chain_through, enclosed, swept
from engine.grid.hexes import Grid, Hex, Ints, Mask
from engine.grid.hexsides import boundary, hexsides_between, nearest_corner, nearest_hexside
from engine.grid.shapes import circuit, line
from engine.model.terrain import BRIDGES, HEXSIDES, LINKS, WAYS
from engine.model.words import counted
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells
from studio.widgets.canvas import Pointer, Tool
from studio.workspaces.map.paintbox import ERASING, Mark, Paintbox

_SNAP = 26
"""A link or river moves on only when the pointer is this near the next centre or corner, so that it does not zigzag."""
_LONGEST_ROUTE_PREVIEW = 60


class PaintTool(Tool):
    options: tuple[str, ...] = ("size", "level", "auto_contour", "symmetry")
    """The controls that the options bar shows for it."""

    def __init__(self, box: Paintbox) -> None:
        self.box = box
        self.document = box.document

    @property
    def grid(self) -> Grid:
        return self.document.board.grid

    def right_click(self, pointer: Pointer) -> None:
        pick_up(self.box, pointer)

    def between(self, start: Pointer, end: Pointer) -> Mark:
        """A straight stroke. Only the form that the tile in hand takes is worked out."""
        grid = self.grid
        kind = self.box.tile.kind
        if kind == "hexside":
            corners = nearest_corner(grid, start.x, start.y), nearest_corner(grid, end.x, end.y)
            clicked = math.dist((start.x, start.y), (end.x, end.y)) < 6
            return Mark(hexsides=[nearest_hexside(grid, end.x, end.y)] if clicked else hexsides_between(grid, *corners))
        if self.box.floods():
            return self.box.hollow_at(end.at)
        chain = line(grid, start.at, end.at)
        return Mark(chain=chain) if kind == "link" else Mark(swept(grid, chain, self.box.radius))

    def closed(self, outline: Sequence[Hex], inside: Callable[[], Ints]) -> Mark:
        """A closed shape. Links follow its outline, and rivers its outer edge."""
        grid = self.grid
        kind = self.box.tile.kind
        if kind == "link":
            return Mark(chain=outline)
        if kind == "hexside":
            return Mark(hexsides=boundary(grid, inside()))
        return Mark(inside() if self.box.filled else swept(grid, outline, self.box.radius))

    def stamp(self, start: Hex, mark: Mark, erasing: bool) -> None:
        self.box.begin(start)
        self.box.apply(mark, erasing)
        self.box.finish(erasing)


def pick_up(box: Paintbox, pointer: Pointer) -> None:
    """Take the topmost thing under the pointer or, with a height tile in hand, its level."""
    board = box.document.board
    at = pointer.at
    if not pointer.on_map:
        return
    if box.tile.kind == "height":
        box.set(tile=box.tile if box.floods() else box.tile_for("level", "height"), level=board.level(at))
        return
    side = nearest_hexside(board.grid, pointer.x, pointer.y)[1]
    outer = math.dist(plane.centre(board.grid, at), (pointer.x, pointer.y)) > 20
    entries = [entry for entry in reversed(HEXSIDES) if outer and side in board.directions(entry, at)]
    entries += [*board.works(at), *(link for link in LINKS if not outer and board.directions(link, at))]
    entries += [board.entry("cover", at), board.entry("ground", at)]
    box.set(tile=box.tile_for(next(entry for entry in entries if entry != "none"), "terrain", "link", "hexside"))


class Brush(PaintTool):
    hint = "Drag to paint  ·  Shift+click draws a line  ·  Ctrl takes the tile off  ·  right click picks a tile up"

    def __init__(self, box: Paintbox) -> None:
        super().__init__(box)
        self._first: Pointer | None = None
        self._last: Pointer | None = None
        self._erasing = self._moved = False

    def _lay(self, mark: Mark, finished: bool = False) -> None:
        self.box.apply(mark, self._erasing, finished)

    def _start(self, pointer: Pointer) -> Pointer:
        return self._last if pointer.shift and self._last and self._last.at in self.grid else pointer

    def press(self, pointer: Pointer) -> None:
        self._first = self._start(pointer)
        self._erasing = pointer.control
        self._moved = self._first is not pointer
        self.box.begin(self._first.at)
        if self._moved or self.box.tile.kind != "hexside":
            self._lay(self.between(self._first, pointer))
        self._last = pointer

    def _arrived(self, last: Pointer, pointer: Pointer) -> bool:
        grid = self.grid
        point = (pointer.x, pointer.y)
        kind = self.box.tile.kind
        if kind == "hexside":
            corner = nearest_corner(grid, *point)
            before = nearest_corner(grid, last.x, last.y)
            near = math.dist(corner, point) < _SNAP / 2 or math.dist(before, point) > 2 * _SNAP
            return corner != before and near and math.dist((last.x, last.y), point) >= 6
        far = grid.distance(last.at, pointer.at)
        return far > 1 or (far == 1 and (kind != "link" or math.dist(plane.centre(grid, pointer.at), point) < _SNAP))

    def drag(self, pointer: Pointer) -> None:
        if self._last and not self.box.floods() and self._arrived(self._last, pointer):
            self._lay(self.between(self._last, pointer))
            self._last = pointer
            self._moved = True

    def release(self, pointer: Pointer) -> None:
        first = self._first
        last = self._last
        tile = self.box.tile
        if first is None or last is None:
            return
        if tile.kind == "hexside" and not self._moved:
            self._lay(self.between(first, first))
            self._explain_bridge(first)
        elif (
            not self.box.floods() and (tile.kind != "hexside" or self._arrived(last, pointer)) and pointer.at != last.at
        ):
            self._lay(self.between(last, pointer))
            self._last = last = pointer
        if tile.kind == "link" and self._erasing and first.at == last.at:
            self._lay(Mark(self.grid.cells([last.at])))
        elif tile.kind == "link" and not self._erasing:
            for end in dict.fromkeys([first.at, last.at]):
                self._lay(Mark(chain=[end]), finished=True)
        self._first = None
        self.box.finish(self._erasing)

    def _explain_bridge(self, pointer: Pointer) -> None:
        entry = self.box.tile.entry
        at, direction = nearest_hexside(self.grid, pointer.x, pointer.y)
        missed = at in self.grid and direction not in self.document.board.directions(entry, at)
        if entry in BRIDGES and missed and not self._erasing:
            self.document.said.emit("A bridge goes on a hexside that has a river. Over a water hex, lay a road.")

    def cancel(self) -> None:
        if self._first:
            self.document.cancel()
        self._first = self._last = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            start = pointer if self._first else self._start(pointer)
            self.box.preview(painter, view, self.between(start, pointer), pointer.control)


class Eraser(Brush):
    hint = "Drag to clear what lies on the ground: cover, works, roads and rivers  ·  Shift+click erases a line"
    options = ("size", "erase_all", "symmetry")

    def between(self, start: Pointer, end: Pointer) -> Mark:
        return Mark(swept(self.grid, line(self.grid, start.at, end.at), self.box.radius))

    def _lay(self, mark: Mark, finished: bool = False) -> None:
        self.box.rub_out(mark) if self.box.erase_all else self.box.apply(mark, erasing=True)

    def press(self, pointer: Pointer) -> None:
        self._first = self._start(pointer)
        self._lay(self.between(self._first, pointer))
        self._last = pointer

    def drag(self, pointer: Pointer) -> None:
        if self._last and self._last.at != pointer.at:
            self._lay(self.between(self._last, pointer))
            self._last = pointer

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        self._first = None
        self.document.finish("Erase")

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            start = pointer if self._first else self._start(pointer)
            self.box.preview(painter, view, self.between(start, pointer), erasing=True)


class Fill(PaintTool):
    hint = "Click to fill the area that is like the hex under the pointer  ·  right click picks a tile up"
    options = ("matching", "contiguous", "level", "auto_contour", "symmetry")

    def __init__(self, box: Paintbox) -> None:
        super().__init__(box)
        self._member: Mask | None = None
        self._mark = Mark()
        box.changed.connect(self.cancel)
        box.document.changed.connect(self.cancel)

    def _area(self, at: Hex) -> Mark:
        """The last area is kept while the pointer stays inside it."""
        if self._member is None or not self._member[self.grid.cell(at)]:
            box = self.box
            board = self.document.board
            cells = box.hollow_at(at).cells if box.floods() else fill_area(board, at, box.matching, box.contiguous)
            self._member = np.zeros(self.grid.size, bool)
            self._member[cells] = True
            self._mark = Mark(cells, hexsides=boundary(self.grid, cells) if box.tile.kind == "hexside" else ())
        return self._mark

    def press(self, pointer: Pointer) -> None:
        if self.box.tile.kind == "link" and not pointer.control:
            self.document.said.emit("A road, railway or stream cannot fill an area. Drag it with the brush.")
        elif pointer.on_map:
            self.stamp(pointer.at, self._area(pointer.at), pointer.control)

    def cancel(self) -> None:
        self._member = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and pointer.on_map:
            self.box.preview(painter, view, self._area(pointer.at), pointer.control)

    def caption(self, pointer: Pointer) -> str:
        return counted(len(self._area(pointer.at).cells), "hex", "hexes") if pointer.on_map else ""


class TwoPointTool(PaintTool):
    """Drag from one hex to another, or click each in turn."""

    anchor: Pointer | None = None
    _dragging = False

    def mark(self, start: Pointer, end: Pointer) -> Mark:
        return self.between(start, end)

    def press(self, pointer: Pointer) -> None:
        self._dragging = self.anchor is None
        self.anchor = self.anchor or pointer

    def release(self, pointer: Pointer) -> None:
        if (anchor := self.anchor) and not (self._dragging and pointer.at == anchor.at):
            self.anchor = None
            self.stamp(anchor.at, self.mark(anchor, pointer), pointer.control)

    def right_click(self, pointer: Pointer) -> None:
        self.cancel() if self.anchor else super().right_click(pointer)

    def cancel(self) -> None:
        self.anchor = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            mark = self.mark(self.anchor, pointer) if self.anchor else self.between(pointer, pointer)
            self.box.preview(painter, view, mark, pointer.control)

    def caption(self, pointer: Pointer) -> str:
        return counted(self.grid.distance(self.anchor.at, pointer.at), "hex", "hexes") if self.anchor else ""


class Line(TwoPointTool):
    hint = "Drag, or click each end, to draw a line  ·  Esc cancels"


class Ring(TwoPointTool):
    hint = "Drag outwards from the centre, or click the centre and then the rim  ·  Esc cancels"
    options = ("filled", *PaintTool.options)

    def mark(self, start: Pointer, end: Pointer) -> Mark:
        radius = self.grid.distance(start.at, end.at)
        rim = circuit(self.grid, start.at, radius)
        return self.closed([*rim, rim[0]], lambda: swept(self.grid, [start.at], radius))


class Rectangle(TwoPointTool):
    hint = "Drag, or click two opposite corners  ·  Esc cancels"
    options = Ring.options

    def mark(self, start: Pointer, end: Pointer) -> Mark:
        return self.closed(block_outline(start.at, end.at), lambda: block(self.grid, start.at, end.at))

    def caption(self, pointer: Pointer) -> str:
        anchor = self.anchor
        return (
            f"{abs(anchor.at.col - pointer.at.col) + 1} × {abs(anchor.at.row - pointer.at.row) + 1}" if anchor else ""
        )


class Route(TwoPointTool):
    hint = "Click two places, and a road finds its own way round water, marsh and steep ground  ·  Esc cancels"
    options = ("auto_contour", "symmetry")

    def __init__(self, box: Paintbox) -> None:
        super().__init__(box)
        self._found: tuple[tuple[Hex, Hex] | None, list[Hex]] = None, []
        box.changed.connect(self._forget)
        box.document.changed.connect(self._forget)

    def _forget(self) -> None:
        self._found = None, []
        self.__dict__.pop("_surveyor", None)

    @cached_property
    def _surveyor(self) -> Surveyor:
        entry = self.box.tile.entry
        return Surveyor(self.document.board, ("road", "track") if entry == "track" else (entry,))

    def press(self, pointer: Pointer) -> None:
        if self.box.tile.kind != "link" or self.box.tile.entry not in WAYS:
            self.box.set(tile=self.box.tile_for("road", "link"))
        if pointer.on_map or self.anchor:
            super().press(pointer)

    def mark(self, start: Pointer, end: Pointer) -> Mark:
        if end.on_map and self._found[0] != (start.at, end.at):
            self._found = (start.at, end.at), self._surveyor.route(start.at, end.at)
        return Mark(chain=self._found[1] if end.on_map else ())

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        """A very long route is previewed as a straight line, since finding it takes a moment."""
        if pointer and self.anchor:
            far = self.grid.distance(self.anchor.at, pointer.at) > _LONGEST_ROUTE_PREVIEW
            self.box.preview(painter, view, (self.between if far else self.mark)(self.anchor, pointer), pointer.control)
        elif pointer:
            paint_cells(painter, self.grid, view, self.grid.cells([pointer.at]), tint("#ffffff", 0.2))


class Polygon(PaintTool):
    hint = "Click each corner  ·  click the first again, double-click or press Enter to finish  ·  Esc cancels"
    options = Ring.options

    def __init__(self, box: Paintbox) -> None:
        super().__init__(box)
        self._corners: list[Hex] = []
        self._erasing = False

    def _mark(self, corners: list[Hex]) -> Mark:
        grid = self.grid
        outline = chain_through(self.grid, [*corners, corners[0]])
        points = [plane.centre(grid, at) for at in corners]
        return self.closed(outline, lambda: np.union1d(enclosed(grid, points), grid.cells(outline)))

    def press(self, pointer: Pointer) -> None:
        self._erasing = pointer.control
        if len(self._corners) > 2 and pointer.at == self._corners[0]:
            self.confirm()
        elif pointer.at not in self._corners[-1:]:
            self._corners.append(pointer.at)

    def double_click(self, pointer: Pointer) -> None:
        self.confirm()

    def right_click(self, pointer: Pointer) -> None:
        self._corners.pop() if self._corners else super().right_click(pointer)

    def confirm(self) -> None:
        corners = self._corners
        self._corners = []
        if corners:
            self.stamp(corners[0], self._mark(corners), self._erasing)

    def cancel(self) -> None:
        self._corners = []

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if corners := self._corners + ([pointer.at] if pointer else []):
            self.box.preview(painter, view, self._mark(corners), bool(pointer and pointer.control))
            paint_cells(painter, self.grid, view, self.grid.cells(self._corners[:1]), tint(ERASING, 0), "#ffd54a")


class Eyedropper(PaintTool):
    hint = "Click to pick up what is there  ·  with a height tile in hand, it picks up the level"
    options = ()

    def __init__(self, box: Paintbox, done: Callable[[], None]) -> None:
        super().__init__(box)
        self._done = done

    def release(self, pointer: Pointer) -> None:
        pick_up(self.box, pointer)
        self._done()

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            paint_cells(painter, self.grid, view, self.grid.cells([pointer.at]), tint("#ffffff", 0.15))
