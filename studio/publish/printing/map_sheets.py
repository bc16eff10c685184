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
from studio.publish.drawing import MapDrawing, MapOptions
from studio.publish.printing.pages import FOOT, INK, MARGIN, PAPERS, SMALLEST_HEX_MM, Page, PrintOptions, body, write
from studio.render.geometry import closed_corners
from studio.render.ink import path_of, pen, with_opacity
from studio.render.patch import Box, Patch
from studio.render.terrain import Drawing

MOST_SHEETS = 200
LONGEST_MM = 5000
"""PDF readers refuse a page of over 200 inches."""
_MOST_AREA = MOST_SHEETS * 190 * 270
"""In square millimetres: one large sheet may hold as much as the most sheets of A4."""
_NARROWEST_SHEET = 150
_DOTS_PER_MM = 8
_MOST_SHARPNESS = 3
_TILE_PIXELS = 1200
_TILE_OVERLAP = 2
_MARK_START = 0.8
_MARK_END = 4
"""How far from the map a crop mark starts and ends."""
_JOINING_INK = "#d0281c"
_RULER_MM = 50


def mm_per_unit(grid: Grid, hex_mm: float) -> tuple[float, float]:
    """The printed size of one unit of the plane, across and down.

    The two differ a little, because the plane's hexes are not quite regular.
    """
    between_lines = hex_mm * math.sqrt(3) / 2
    across, down = plane.pitch(grid)
    if grid.orientation == "flat":
        return between_lines / across, hex_mm / down
    return hex_mm / across, between_lines / down


class Tiling(NamedTuple):
    """How a map is divided among sheets. Lengths are in millimetres."""

    paper: tuple[float, float]
    columns: int
    rows: int
    overlap: float
    extent: tuple[float, float]
    """The size of the whole map."""

    @property
    def sheets(self) -> list[tuple[int, int]]:
        """The column and row of each sheet, in the order of printing."""
        return [(column, row) for row in range(self.rows) for column in range(self.columns)]

    @property
    def sheet_count(self) -> int:
        return self.columns * self.rows

    def window(self, column: int, row: int) -> QRectF:
        """The part of the map that a sheet shows."""
        room = body(self.paper)
        left = column * (room.width() - self.overlap)
        top = row * (room.height() - self.overlap)
        return QRectF(left, top, room.width(), room.height()).intersected(QRectF(0, 0, *self.extent))


def _one_sheet(width: float, height: float) -> Tiling | None:
    """A sheet that is cut to fit a map, or None if it would be too large."""
    paper = (math.ceil(max(width, _NARROWEST_SHEET) + 2 * MARGIN), math.ceil(height + 2 * MARGIN + FOOT))
    if max(paper) > LONGEST_MM or width * height > _MOST_AREA:
        return None
    return Tiling(paper, columns=1, rows=1, overlap=0, extent=(width, height))


def _tiled_over(paper: tuple[float, float], overlap: float, width: float, height: float) -> Tiling:
    room = body(paper)
    columns = math.ceil((width - overlap) / (room.width() - overlap))
    rows = math.ceil((height - overlap) / (room.height() - overlap))
    return Tiling(paper, max(columns, 1), max(rows, 1), overlap, (width, height))


def _best_tiling(grid: Grid, options: PrintOptions, hex_mm: float) -> Tiling | None:
    """The tiling that takes the fewest sheets, or None if the map would be too large."""
    width, height = np.multiply(plane.extent(grid), mm_per_unit(grid, hex_mm)).tolist()
    if options.one_sheet:
        return _one_sheet(width, height)
    short_side, long_side = PAPERS[options.paper]
    portrait = _tiled_over((short_side, long_side), options.overlap, width, height)
    landscape = _tiled_over((long_side, short_side), options.overlap, width, height)
    best = landscape if landscape.sheet_count < portrait.sheet_count else portrait
    return best if best.sheet_count <= MOST_SHEETS else None


def _size_advice(grid: Grid, options: PrintOptions) -> str:
    for hex_mm in reversed(range(SMALLEST_HEX_MM, int(options.hex_mm) + 1)):
        if _best_tiling(grid, options, hex_mm):
            return f"The largest hex size that fits is {hex_mm} mm."
    return "No hex size fits: crop the map."


def tiling_for(grid: Grid, options: PrintOptions) -> Tiling:
    """The best way to divide a map among sheets. Raises `BadInput` if it would be too large."""
    if tiling := _best_tiling(grid, options, options.hex_mm):
        return tiling
    limit = "be too large for one sheet" if options.one_sheet else f"take over {MOST_SHEETS} sheets"
    raise BadInput(f"With hexes of {options.hex_mm:g} mm, the map would {limit}. {_size_advice(grid, options)}")


def sheet_name(column: int, row: int) -> str:
    return f"{row + 1}-{column + 1}"


class MapSheets:
    """The pages of a map. The terrain is an image; the grid, its numbers and the names are shapes and text."""

    def __init__(self, scenario: Scenario, options: PrintOptions) -> None:
        self._board = scenario.board
        self.tiling = tiling_for(scenario.board.grid, options)
        self._drawing = MapDrawing(scenario, MapOptions(units=False, grid=False, numbers=False), 1)
        self._mm_per_unit = mm_per_unit(self._board.grid, options.hex_mm)

    def pages(self) -> list[Page]:
        pages = []
        for column, row in self.tiling.sheets:
            title = f"Map sheet {sheet_name(column, row)}" if self.tiling.sheet_count > 1 else "Map"
            pages.append(Page(title, self.tiling.paper, partial(self._paint_sheet, column, row)))
        return pages

    def _paint_sheet(self, column: int, row: int, painter: QPainter) -> None:
        window = self.tiling.window(column, row)
        across, down = self._mm_per_unit
        on_page = QRectF(MARGIN, MARGIN, window.width(), window.height())
        view = Box(window.left() / across, window.top() / down, window.right() / across, window.bottom() / down)
        dots_per_mm = min(painter.transform().m11(), _DOTS_PER_MM)
        painter.save()
        painter.setClipRect(on_page)
        painter.translate(on_page.topLeft() - window.topLeft())
        painter.scale(across, down)
        self._paint_terrain(painter, view, sharpness=min(dots_per_mm * down, _MOST_SHARPNESS))
        self._paint_hexes(painter, view)
        self._drawing.paint_over(painter, view)
        painter.restore()
        self._paint_marks(painter, on_page, column, row)
        _paint_ruler(painter, MARGIN + 12, on_page.top() - 1.6)

    def _paint_terrain(self, painter: QPainter, view: Box, sharpness: float) -> None:
        """Paint the terrain as tiles. They overlap, so that no PDF reader shows a seam."""
        left, top, right, bottom = (int(edge * sharpness) for edge in view)
        painter.save()
        painter.scale(1 / sharpness, 1 / sharpness)
        for y in range(top, bottom + 1, _TILE_PIXELS):
            for x in range(left, right + 1, _TILE_PIXELS):
                width = min(right - x, _TILE_PIXELS) + _TILE_OVERLAP
                height = min(bottom - y, _TILE_PIXELS) + _TILE_OVERLAP
                tile = Drawing(self._board, self._drawing.style, QRect(x, y, width, height), 1, sharpness)
                painter.drawImage(x, y, tile.draw())
        painter.restore()

    def _paint_hexes(self, painter: QPainter, view: Box) -> None:
        """Paint the grid and the hex numbers. Over buildings and woods, a number has a plate behind it."""
        patch = Patch(self._board, view)
        colours = self._drawing.style.tileset.colours
        shown = patch.real & ~patch.where("ground", ["void"]) & patch.near_box(plane.RADIUS)
        centres = patch.centres[shown]
        crowded = patch.where("cover", (*BUILT_UP, "woods"))[shown]
        outlines = centres[:, None] + closed_corners(patch.grid)
        painter.strokePath(path_of(outlines), pen(with_opacity(colours.grid, 0.55), 0.7, flat=True))
        for at, (x, y), is_crowded in zip(patch.hexes(shown), centres.tolist(), crowded.tolist(), strict=True):
            number = self._board.number(at)
            if is_crowded:
                plate = QRectF(x - 2.2 * len(number) - 1, y - 27, 4.4 * len(number) + 2, 8.4)
                painter.fillRect(plate, with_opacity(colours.halo, 0.7))
            if view.grown(20).holds(np.array([x, y - 23])):
                write(painter, number, (x, y - 20), 8.5, anchor=0.5, colour=colours.ink)

    def _paint_marks(self, painter: QPainter, on_page: QRectF, column: int, row: int) -> None:
        """Paint crop marks at the corners, and red ones where the next sheet's cut edge goes."""
        tiling = self.tiling
        inks_by_x = {on_page.left(): INK, on_page.right(): INK}
        inks_by_y = {on_page.top(): INK, on_page.bottom(): INK}
        if column < tiling.columns - 1:
            inks_by_x[on_page.right() - tiling.overlap] = _JOINING_INK
        if row < tiling.rows - 1:
            inks_by_y[on_page.bottom() - tiling.overlap] = _JOINING_INK
        inner = on_page.adjusted(-_MARK_START, -_MARK_START, _MARK_START, _MARK_START)
        outer = on_page.adjusted(-_MARK_END, -_MARK_END, _MARK_END, _MARK_END)
        for x, ink in inks_by_x.items():
            painter.setPen(pen(ink, 0.15, flat=True))
            painter.drawLines([QLineF(x, outer.top(), x, inner.top()), QLineF(x, inner.bottom(), x, outer.bottom())])
        for y, ink in inks_by_y.items():
            painter.setPen(pen(ink, 0.15, flat=True))
            painter.drawLines([QLineF(outer.left(), y, inner.left(), y), QLineF(inner.right(), y, outer.right(), y)])


def _paint_ruler(painter: QPainter, x: float, y: float) -> None:
    """Paint a short ruler, by which to check that the printer has not scaled the page."""
    painter.setPen(pen(INK, 0.15, flat=True))
    painter.drawLines([QLineF(x + mm, y - 1.6, x + mm, y) for mm in range(0, _RULER_MM + 1, 10)])
    painter.drawLine(QLineF(x, y, x + _RULER_MM, y))
    write(painter, f"{_RULER_MM} mm, if printed at actual size", (x + _RULER_MM + 2, y), 2.6)
