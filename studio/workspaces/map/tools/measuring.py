"""The tools that look and measure, and change nothing."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.grid.shapes import line
from engine.model.words import counted, distance
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.pieces import SELECTED
from studio.render.quick_marks import paint_cells, paint_path, paint_region
from studio.widgets.canvas import Pointer
from studio.workspaces.map.tools.base import PaintTool
from studio.workspaces.shared.map_tool import ALLOWED_COLOUR, REFUSED_COLOUR, SHADE_COLOUR


class Inspect(PaintTool):
    """Only points. The Inspector follows the clicks of every tool, so this one need do nothing more."""

    hint = "Click a hex to see it, and change it, in the Inspector"
    options = ()


class Ruler(PaintTool):
    """Measures the distance and the climb from the hex last clicked to the pointer."""

    hint = "Click a hex, and point at another to measure the distance  ·  Esc clears"
    options = ()
    anchor: Hex | None = None

    def press(self, pointer: Pointer) -> None:
        self.anchor = pointer.at if pointer.on_map else None

    def right_click(self, pointer: Pointer) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.anchor = None

    def line_colour(self, start: Hex, end: Hex) -> str:
        return SELECTED

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        super().paint(painter, view, pointer)
        if self.anchor is None or pointer is None or not pointer.on_map:
            return
        grid = self.grid
        colour = self.line_colour(self.anchor, pointer.at)
        crossed = grid.cells(line(grid, self.anchor, pointer.at))
        ends = [plane.centre(grid, self.anchor), plane.centre(grid, pointer.at)]
        paint_cells(painter, grid, view, crossed, with_opacity(colour, 0.22), edge=None)
        paint_path(painter, np.array(ends, float), colour)

    def caption(self, pointer: Pointer) -> str:
        if self.anchor is None or not pointer.on_map:
            return ""
        board = self.document.board
        hexes = self.grid.distance(self.anchor, pointer.at)
        facts = [counted(hexes, "hex", "hexes"), distance(hexes * board.survey.hex_metres)]
        rise = board.metres(pointer.at) - board.metres(self.anchor)
        if rise > 0:
            facts.append(f"{rise:,} m higher")
        elif rise < 0:
            facts.append(f"{-rise:,} m lower")
        return "  ·  ".join(facts)


class SightProbe(Ruler):
    """A ruler that also tests the line of sight by the rules, and shades all that cannot be seen."""

    hint = "Click a hex to shade all that cannot be seen from it, and point at another to test the line  ·  Esc clears"

    def line_colour(self, start: Hex, end: Hex) -> str:
        return REFUSED_COLOUR if self.document.staff.sight_refusal(start, end) else ALLOWED_COLOUR

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if self.anchor is not None:
            self._shade_unseen(painter, view, self.anchor)
        super().paint(painter, view, pointer)

    def _shade_unseen(self, painter: QPainter, view: Box, viewpoint: Hex) -> None:
        seen = self.document.staff.field_of_view(viewpoint)
        if seen is not None:
            unseen = np.ones(self.grid.size, bool)
            unseen[seen] = False
            paint_region(painter, self.grid, view, unseen, with_opacity(SHADE_COLOUR, 0.35))

    def caption(self, pointer: Pointer) -> str:
        if self.anchor is None or not pointer.on_map:
            return ""
        verdict = self.document.staff.sight_refusal(self.anchor, pointer.at) or "In sight."
        return f"{verdict}\n{super().caption(pointer)}"
