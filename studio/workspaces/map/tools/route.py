"""The tool that lays a road or railway by the easiest way between two places."""

from PySide6.QtGui import QPainter

from engine.generate.roads import RouteFinder
from engine.grid.hexes import Hex
from engine.model.terrain import WAYS
from studio.render.patch import Box
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import Shape
from studio.workspaces.map.tools.geometric import TwoPointTool

_LONGEST_PREVIEW = 60
"""In hexes. A longer route is previewed as a straight line, since finding it takes a moment."""


class Route(TwoPointTool):
    """Finds a way between two hexes. Unless a road, track or railway is in hand, it takes up the road."""

    hint = "Click two places, and a road finds its own way round water, marsh and steep ground  ·  Esc cancels"
    options = ("auto_contour", "symmetry")

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox)
        self._surveyor: RouteFinder | None = None
        self._route: list[Hex] = []
        self._route_ends: tuple[Hex, Hex] | None = None
        paintbox.changed.connect(self._forget_route)
        self.document.changed.connect(self._forget_route)

    def _forget_route(self) -> None:
        self._surveyor = None
        self._route_ends = None

    def _find_route(self, start: Hex, end: Hex) -> list[Hex]:
        """The easiest way between two hexes. The last is kept, since every repaint asks for it."""
        if self._surveyor is None:
            entry = self.paintbox.tile.entry
            usable_ways = ("road", "track") if entry == "track" else (entry,)
            self._surveyor = RouteFinder(self.document.board, usable_ways)
        if self._route_ends != (start, end):
            self._route = self._surveyor.route(start, end)
            self._route_ends = start, end
        return self._route

    def shape(self, start: Pointer, end: Pointer) -> Shape:
        if not end.on_map:
            return Shape()
        return Shape(chain=self._find_route(start.at, end.at))

    def press(self, pointer: Pointer) -> None:
        tile = self.paintbox.tile
        if tile.kind != "link" or tile.entry not in WAYS:
            self.paintbox.set(tile=self.paintbox.tile_for("road", "link"))
        if pointer.on_map or self.anchor:
            super().press(pointer)

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer is None:
            return
        if self.anchor is None:
            self.highlight(painter, view, pointer.at, opacity=0.2)
        elif self.grid.distance(self.anchor.at, pointer.at) > _LONGEST_PREVIEW:
            self.preview(painter, view, self.straight_shape(self.anchor, pointer), erasing=pointer.control)
        else:
            self.preview(painter, view, self.shape(self.anchor, pointer), erasing=pointer.control)
