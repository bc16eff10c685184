"""What a ruleset marks on the ground itself: borders, restricted areas, and sites such as depots."""

from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Mask
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.overlays import Site
from engine.play.staff import Staff
from engine.play.views import Region
from studio.render.badges import CORNERS, paint_small_site
from studio.render.counters import PAPER, strong
from studio.render.fonts import SANS, SERIF, fitted, outline
from studio.render.ink import path_of, pen, polyline, tint
from studio.render.patch import Box
from studio.render.pieces import hex_outline, paint_badge
from studio.render.quick_marks import hexside_lines, paint_region
from studio.render.side_colours import SideColours

_FRONTIER = "#8c1f1a"
_RESTRICTED = "#f5d327"
_RUIN = "#55524e"
_INSET = 0.89
_NAME_ROOM = 90


class _Outline(NamedTuple):
    region: Region
    sides: Floats
    """Its hexsides, but for those on the map's edge and a country's coast."""
    inset: Floats
    """The same, drawn a little inside it."""
    heart: tuple[float, float]
    """Where its name goes: near the middle, and clear of other names."""


def _outline(grid: Grid, region: Region, sea: Mask, busy: Floats) -> _Outline:
    fringe = grid.fringe(region.cells)
    cells = np.flatnonzero(region.cells)
    beyond = grid.beside(fringe[:, None], np.arange(6))
    which, directions = np.nonzero((beyond >= 0) & ~region.cells[beyond] & ~(sea[beyond] & bool(region.country)))
    sides = hexside_lines(grid, fringe[which], directions)
    inward = plane.centres(grid, *grid.split(fringe[which]))[:, None] - sides.mean(axis=1, keepdims=True)
    centres = plane.centres(grid, *grid.split(cells[:: len(cells) // 2000 + 1]))
    crowd = np.concatenate([busy, sides[:: len(sides) // 400 + 1, 0], [(0, 0)]])
    room = np.hypot(*((centres[:, None] - crowd) * (0.45, 1)).T).min(axis=0)
    x, y = centres[
        (np.minimum(room, _NAME_ROOM) - 0.15 * np.hypot(*(centres - centres.mean(axis=0)).T)).argmax()
    ].tolist()
    return _Outline(region, sides, sides + inward * (1 - _INSET), (x, y))


def _open_water(board: Board, regions: list[Region]) -> Mask:
    """The sea, and any lake that is no country's."""
    claimed = np.any([region.cells for region in regions if region.country], axis=0)
    water: Mask = board.where("ground", ["sea"]).reshape(-1) | (board.where("ground", ["lake"]).reshape(-1) & ~claimed)
    return water


def _emblem(site: Site) -> QPainterPath:
    if site.emblem == "factory":
        return polyline(
            (-14, 9), (-14, -3), (-6, -9), (-6, -3), (2, -9), (2, -3), (7, -3), (8, -16), (13, -16), (14, 9)
        )
    if site.emblem == "flag":
        return polyline((-11, 10), (-11, -17), (14, -17), (8, -10), (14, -3), (-8, -3), (-8, 10))
    head = QPainterPath()
    head.addEllipse(QPointF(6, -9), 8, 8)
    spanner = head.united(polyline((-13, 6), (2, -9), (6, -5), (-9, 10)))
    return spanner.subtracted(polyline((3, -10), (13, -20), (17, -16), (7, -6)))


class Territory:
    def __init__(self, scenario: Scenario, staff: Staff) -> None:
        self._grid = scenario.board.grid
        self._side_colours = SideColours(scenario)
        self.sites = staff.sites()
        marked = [*(site.at for site in self.sites), *(label.at for label in scenario.board.labels.values())][:400]
        busy = plane.centres(self._grid, *np.array(marked, np.int64).reshape(-1, 2).T)
        regions = [region for region in staff.regions() if region.cells.any()]
        sea = _open_water(scenario.board, regions) if regions else np.zeros(0, bool)
        self._outlines = [_outline(self._grid, region, sea, busy) for region in regions]

    def paint(self, painter: QPainter, view: Box, zoom: float, sites: Iterable[Site] | None = None) -> None:
        """It belongs under the counters. `sites` replace its own."""
        self.paint_borders(painter, view, zoom)
        for region, _, _, heart in self._outlines:
            if region.country and view.grown(400).holds(np.array(heart)):
                name = outline(region.name[:30].upper(), SERIF, 30 / min(zoom * 2, 1), bold=True, spacing=9)
                painter.strokePath(name.translated(*heart), pen(tint(PAPER, 0.55), 5))
                painter.fillPath(
                    name.translated(*heart), tint(strong(self._side_colours.of(region.country)).darker(125), 0.7)
                )
        for site in self._in_view(view, sites):
            if site.emblem not in CORNERS:
                self._paint_site(painter, site)

    def paint_small_sites(self, painter: QPainter, view: Box, zoom: float, sites: Iterable[Site] | None = None) -> None:
        """These belong over the counters."""
        for site in (one for one in self._in_view(view, sites) if one.emblem in CORNERS):
            colour = QColor(_RUIN) if site.ruined else strong(self._side_colours.of(site.owner)).darker(135)
            paint_small_site(
                painter, plane.centre(self._grid, site.at), site.emblem, colour, site.figure, max(1, 0.6 / zoom)
            )

    def _in_view(self, view: Box, sites: Iterable[Site] | None) -> list[Site]:
        shown = [site for site in (self.sites if sites is None else sites) if site.at in self._grid]
        centres = plane.centres(self._grid, *np.array([site.at for site in shown], np.int64).reshape(-1, 2).T)
        return list(compress(shown, view.grown(60).holds(centres).tolist()))

    def paint_borders(self, painter: QPainter, view: Box, zoom: float) -> None:
        grown = view.grown(40)
        bold = 1 / min(zoom * 2, 1)
        for region, sides, inset, _ in sorted(self._outlines, key=lambda one: one.region.country is not None):
            shown = grown.holds(sides[:, 0])
            if region.country is None:
                paint_region(painter, self._grid, view, region.cells, tint(_RESTRICTED, 0.13))
                painter.strokePath(path_of(sides[shown]), pen(tint(_RESTRICTED, 0.9), 2.4 * bold))
            else:
                painter.strokePath(
                    path_of(inset[shown]), pen(tint(strong(self._side_colours.of(region.country)), 0.55), 6)
                )
                painter.strokePath(path_of(sides[shown]), pen(_FRONTIER, 2.2 * bold))

    def _paint_site(self, painter: QPainter, site: Site) -> None:
        x, y = plane.centre(self._grid, site.at)
        if not site.emblem:
            paint_badge(painter, (x - 18, y - 16), site.kind[:2].capitalize(), "#5a3c8c", 11)
            return
        colour = QColor(_RUIN) if site.ruined else strong(self._side_colours.of(site.owner))
        chief = site.emblem == "flag"
        hexagon = hex_outline(self._grid, site.at)
        painter.fillPath(hexagon, tint(colour, 0.92 if chief else 0.3))
        painter.strokePath(hexagon, pen(PAPER if chief else colour, 2.4))
        painter.save()
        painter.translate(x, y)
        if not chief:
            painter.setPen(pen(colour, 1.6))
            painter.setBrush(QColor(PAPER))
            painter.drawRoundedRect(QRectF(-21, -22, 42, 44), 7, 7, Qt.SizeMode.AbsoluteSize)
        word = "HQ" if chief else site.kind.split()[-1].upper()
        for shape in (
            _emblem(site),
            fitted(outline(word, SANS, 15 if chief else 10, bold=True), 38).translated(0, 19 + 4 * chief),
        ):
            painter.fillPath(shape, QColor(PAPER) if chief else colour)
        if site.ruined:
            for slope in -1, 1:
                painter.strokePath(polyline((-19, -19 * slope), (19, 19 * slope)), pen("#c8281c", 3.5))
        painter.restore()
