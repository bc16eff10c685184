"""The tool that paints a whole area of like hexes."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.edit.paint import fill_area
from engine.grid.hexes import Hex, Mask
from engine.grid.hexsides import boundary
from engine.model.words import counted
from studio.render.patch import Box
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import Shape
from studio.workspaces.map.tools.base import PaintTool


class Fill(PaintTool):
    """Paints the area that is like the hex clicked. A river goes round its edge."""

    hint = "Click to fill the area that is like the hex under the pointer  ·  right click picks a tile up"
    options = ("matching", "contiguous", "level", "auto_contour", "symmetry")

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__(paintbox)
        self._area = Shape()
        self._is_in_area: Mask | None = None
        """Which cells `_area` holds, or None if it is out of date."""
        paintbox.changed.connect(self.cancel)
        self.document.changed.connect(self.cancel)

    def _area_at(self, at: Hex) -> Shape:
        """What a click on a hex would fill. It is slow to find, so it is kept while the pointer stays inside it."""
        if self._is_in_area is None or not self._is_in_area[self.grid.cell(at)]:
            self._area = self._find_area(at)
            self._is_in_area = np.zeros(self.grid.size, bool)
            self._is_in_area[self._area.cells] = True
        return self._area

    def _find_area(self, at: Hex) -> Shape:
        paintbox = self.paintbox
        if paintbox.tile.floods:
            return paintbox.basin_at(at)
        cells = fill_area(self.document.board, at, paintbox.matching, paintbox.contiguous)
        if paintbox.tile.kind == "hexside":
            return Shape(cells, hexsides=boundary(self.grid, cells))
        return Shape(cells)

    def press(self, pointer: Pointer) -> None:
        if self.paintbox.tile.kind == "link" and not pointer.control:
            self.document.said.emit("A road, railway or stream cannot fill an area. Drag it with the brush.")
        elif pointer.on_map:
            self.draw(pointer.at, self._area_at(pointer.at), erasing=pointer.control)

    def cancel(self) -> None:
        self._is_in_area = None

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and pointer.on_map:
            self.preview(painter, view, self._area_at(pointer.at), erasing=pointer.control)

    def caption(self, pointer: Pointer) -> str:
        if not pointer.on_map:
            return ""
        return counted(len(self._area_at(pointer.at).cells), "hex", "hexes")
