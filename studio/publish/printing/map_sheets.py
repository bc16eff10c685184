"""The map at its true size, on one sheet or tiled over many."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.hexes import Grid
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.terrain import BUILT_UP
from studio.publish.drawing import MapDrawing, Showing
from studio.publish.printing.pages import FOOT, INK, MARGIN, PAPERS, Page, PrintOptions, body, write
from studio.render.ink import path_of, pen, tint
from studio.render.patch import Box, Patch
from studio.render.terrain import Drawing

MOST_SHEETS = 200
LONGEST_MM = 5000
"""PDF readers refuse a page of over 200 inches."""
_MOST_AREA = MOST_SHEETS * 190 * 270
_DOTS_A_MM = 8
_MOST_SHARPNESS = 3
_TILE = 1200
_MARK = 4


def mm_a_unit(grid: Grid, hex_mm: float) -> tuple[float, float]:
    """Across and down. They differ a little, because the drawing plane's hexes are not quite regular."""
    spacing = (hex_mm * math.sqrt(3) / 2, hex_mm)[:: 1 if grid.orientation == "flat" else -1]
    across, down = plane.pitch(grid)
    return spacing[0] / across, spacing[1] / down


class Tiling(NamedTuple):
    paper: tuple[float, float]
    columns: int
    rows: int
    overlap: float
    extent: tuple[float, float]

    def window(self, column: int, row: int) -> QRectF:
        """The part of the map that a sheet shows."""
        room = body(self.paper)
        corner = column * (room.width() - self.overlap), row * (room.height() - self.overlap)
        return QRectF(*corner, room.width(), room.height()) & QRectF(0, 0, *self.extent)


def _best_tiling(grid: Grid, options: PrintOptions, hex_mm: float) -> Tiling | None:
    """None if it would be too large."""
    width, height = (np.array(plane.extent(grid)) * mm_a_unit(grid, hex_mm)).tolist()
    if options.one_sheet:
        sheet = math.ceil(max(width, 150) + 2 * MARGIN), math.ceil(height + 2 * MARGIN + FOOT)
        fits = max(sheet) <= LONGEST_MM and width * height <= _MOST_AREA
        return Tiling(sheet, 1, 1, 0, (width, height)) if fits else None

    def tiling(paper: tuple[float, float]) -> Tiling:
        lap = options.overlap
        room = body(paper)
        counts = ((width - lap) / (room.width() - lap), (height - lap) / (room.height() - lap))
        return Tiling(paper, max(math.ceil(counts[0]), 1), max(math.ceil(counts[1]), 1), lap, (width, height))

    best = min(
        tiling(PAPERS[options.paper]), tiling(PAPERS[options.paper][::-1]), key=lambda one: one.columns * one.rows
    )
    return best if best.columns * best.rows <= MOST_SHEETS else None


def tiling_for(grid: Grid, options: PrintOptions) -> Tiling:
    """Raises `BadInput` if it would be too large."""
    if tiling := _best_tiling(grid, options, options.hex_mm):
        return tiling
    fitting = next((size for size in range(int(options.hex_mm), 7, -1) if _best_tiling(grid, options, size)), None)
    limit = "be too large for one sheet" if options.one_sheet else f"take over {MOST_SHEETS} sheets"
    advice = f"The largest hex size that fits is {fitting} mm." if fitting else "No hex size fits: crop the map."
    raise BadInput(f"With hexes of {options.hex_mm:g} mm, the map would {limit}. {advice}")


def sheet_name(column: int, row: int) -> str:
    return f"{row + 1}-{column + 1}"


class MapSheets:
    """The terrain is an image. The grid, its numbers and the names are shapes and text."""

    def __init__(self, scenario: Scenario, options: PrintOptions) -> None:
        self._board = scenario.board
        self.tiling = tiling_for(scenario.board.grid, options)
        self._drawing = MapDrawing(scenario, Showing(units=False, grid=False, numbers=False), 1)
        self._scale = mm_a_unit(self._board.grid, options.hex_mm)

    def pages(self) -> list[Page]:
        tiling = self.tiling
        places = [(column, row) for row in range(tiling.rows) for column in range(tiling.columns)]
        titles = [f"Map sheet {sheet_name(*place)}" for place in places] if len(places) > 1 else ["Map"]
        return [
            Page(title, tiling.paper, partial(self._paint, *place)) for title, place in zip(titles, places, strict=True)
        ]

    def _paint(self, column: int, row: int, painter: QPainter) -> None:
        window = self.tiling.window(column, row)
        across, down = self._scale
        shown = QRectF(MARGIN, MARGIN, window.width(), window.height())
        view = Box(window.left() / across, window.top() / down, window.right() / across, window.bottom() / down)
        sharpness = min(min(painter.transform().m11(), _DOTS_A_MM) * down, _MOST_SHARPNESS)
        painter.save()
        painter.setClipRect(shown)
        painter.translate(shown.topLeft() - window.topLeft())
        painter.scale(across, down)
        self._paint_terrain(painter, view, sharpness)
        self._paint_hexes(painter, view)
        self._drawing.paint_over(painter, view)
        painter.restore()
        self._paint_marks(painter, shown, column, row)

    def _paint_terrain(self, painter: QPainter, view: Box, sharpness: float) -> None:
        """Its tiles overlap, so that no reader shows a seam."""
        left, top, right, bottom = (int(edge * sharpness) for edge in view)
        painter.save()
        painter.scale(1 / sharpness, 1 / sharpness)
        for y in range(top, bottom + 1, _TILE):
            for x in range(left, right + 1, _TILE):
                part = QRect(x, y, min(right - x, _TILE) + 2, min(bottom - y, _TILE) + 2)
                painter.drawImage(x, y, Drawing(self._board, self._drawing.style, part, 1, sharpness).draw())
        painter.restore()

    def _paint_hexes(self, painter: QPainter, view: Box) -> None:
        patch = Patch(self._board, view)
        colours = self._drawing.style.tileset.colours
        shown = patch.real & ~patch.where("ground", ["void"]) & view.grown(plane.RADIUS).holds(patch.centres)
        centres = patch.centres[shown]
        crowded = patch.where("cover", (*BUILT_UP, "woods"))[shown]
        outlines = centres[:, None] + plane.corners(patch.grid)[np.arange(7) % 6]
        painter.strokePath(path_of(outlines), pen(tint(colours.grid, 0.55), 0.7, flat=True))
        for at, (x, y), backed in zip(patch.hexes(shown), centres.tolist(), crowded.tolist(), strict=True):
            number = self._board.number(at)
            if backed:
                painter.fillRect(
                    QRectF(x - 2.2 * len(number) - 1, y - 27, 4.4 * len(number) + 2, 8.4), tint(colours.halo, 0.7)
                )
            if view.grown(20).holds(np.array([x, y - 23])):
                write(painter, number, (x, y - 20), 8.5, 0.5, colour=colours.ink)

    def _paint_marks(self, painter: QPainter, shown: QRectF, column: int, row: int) -> None:
        """Crop marks at the corners, and red ones where the next sheet's cut edge goes."""
        tiling = self.tiling
        left, top, right, bottom = (shown.left(), shown.top(), shown.right(), shown.bottom())
        uprights = {left: INK, right: INK}
        levels = {top: INK, bottom: INK}
        uprights |= {right - tiling.overlap: "#d0281c"} if column < tiling.columns - 1 else {}
        levels |= {bottom - tiling.overlap: "#d0281c"} if row < tiling.rows - 1 else {}
        for x, colour in uprights.items():
            painter.setPen(pen(colour, 0.15, flat=True))
            painter.drawLines([QLineF(x, top - _MARK, x, top - 0.8), QLineF(x, bottom + 0.8, x, bottom + _MARK)])
        for y, colour in levels.items():
            painter.setPen(pen(colour, 0.15, flat=True))
            painter.drawLines([QLineF(left - _MARK, y, left - 0.8, y), QLineF(right + 0.8, y, right + _MARK, y)])
        start = MARGIN + 12
        painter.setPen(pen(INK, 0.15, flat=True))
        painter.drawLines([QLineF(start + step, top - 3.2, start + step, top - 1.6) for step in range(0, 51, 10)])
        painter.drawLine(QLineF(start, top - 1.6, start + 50, top - 1.6))
        write(painter, "50 mm, if printed at actual size", (start + 52, top - 1.6), 2.6)
