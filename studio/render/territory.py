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
from engine.play.overlays import Emblem, Site
from engine.play.staff import Staff
from engine.play.views import Region
from studio.render.badges import CORNERS, paint_small_site
from studio.render.counters import PAPER, deepened
from studio.render.fonts import SANS, SERIF, fitted, outline
from studio.render.geometry import cell_centres, distances, hex_centres
from studio.render.ink import path_of, pen, polyline, with_opacity
from studio.render.patch import Box
from studio.render.pieces import hex_outline, paint_badge
from studio.render.quick_marks import hexside_lines, paint_region
from studio.render.side_colours import SideColours

_FRONTIER = "#8c1f1a"
_RESTRICTED = "#f5d327"
_RUIN = "#55524e"
_UNKNOWN_SITE = "#5a3c8c"
_INSET = 0.89
"""A country's colour runs along its border at this share of the way out from the centres of its hexes."""
_LONGEST_NAME = 30
_NAME_ROOM = 90
"""A country's name gains nothing by being further than this from other things."""
_NAME_SHAPE = (0.45, 1)
"""A name is wide, so a distance across counts for less than one down."""
_PULL_TO_MIDDLE = 0.15
_MOST_NAME_PLACES = 2000
_MOST_OBSTACLES = 400
"""The search for a name's place tries every place against every obstacle, so both are limited."""
_BORDER_REACH = 40
_SITE_REACH = 60
_NAME_REACH = 400
"""How far outside the view each of these may be, and still show."""
_LEAST_SIGN_SCALE_ON_SCREEN = 0.6


class _Border(NamedTuple):
    """A region, as it is drawn."""

    region: Region
    sides: Floats
    """Its hexsides, but for those on the map's edge and a country's coast."""
    inset_sides: Floats
    """The same, drawn a little inside it."""
    name_at: tuple[float, float]


def _stride(count: int, most: int) -> int:
    """The step that takes at most so many things, evenly, from a count of them."""
    return count // most + 1


def _name_place(grid: Grid, region: Region, sides: Floats, landmarks: Floats) -> tuple[float, float]:
    """Where a region's name goes: near its middle, and clear of its border and of other names."""
    cells = np.flatnonzero(region.cells)
    places = cell_centres(grid, cells[:: _stride(len(cells), _MOST_NAME_PLACES)])
    border_points = sides[:: _stride(len(sides), _MOST_OBSTACLES), 0]
    # The map's corner counts as an obstacle, so that there is always one to measure from.
    obstacles = np.concatenate([landmarks, border_points, [(0, 0)]])
    gaps = (places[:, None] - obstacles) * _NAME_SHAPE
    room = np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=1)
    scores = np.minimum(room, _NAME_ROOM) - _PULL_TO_MIDDLE * distances(places, places.mean(axis=0))
    x, y = places[scores.argmax()].tolist()
    return x, y


def _border(grid: Grid, region: Region, open_water: Mask, landmarks: Floats) -> _Border:
    fringe = grid.fringe(region.cells)
    neighbours = grid.beside(fringe[:, None], np.arange(6))
    is_border = (neighbours >= 0) & ~region.cells[neighbours]
    if region.country:
        is_border &= ~open_water[neighbours]
    indices, directions = np.nonzero(is_border)
    cells = fringe[indices]
    sides = hexside_lines(grid, cells, directions)
    inward = cell_centres(grid, cells)[:, None] - sides.mean(axis=1, keepdims=True)
    return _Border(region, sides, sides + inward * (1 - _INSET), _name_place(grid, region, sides, landmarks))


def _open_water(board: Board, regions: list[Region]) -> Mask:
    """The sea, and any lake that is no country's."""
    claimed = np.any([region.cells for region in regions if region.country], axis=0)
    sea = board.where("ground", ["sea"]).reshape(-1)
    lakes = board.where("ground", ["lake"]).reshape(-1)
    water: Mask = sea | (lakes & ~claimed)
    return water


def _emblem_shape(emblem: Emblem) -> QPainterPath:
    """The picture on a large site: a factory, a flag or a spanner."""
    if emblem == "factory":
        return polyline(
            (-14, 9), (-14, -3), (-6, -9), (-6, -3), (2, -9), (2, -3), (7, -3), (8, -16), (13, -16), (14, 9)
        )
    if emblem == "flag":
        return polyline((-11, 10), (-11, -17), (14, -17), (8, -10), (14, -3), (-8, -3), (-8, 10))
    head = QPainterPath()
    head.addEllipse(QPointF(6, -9), 8, 8)
    handle = polyline((-13, 6), (2, -9), (6, -5), (-9, 10))
    jaws = polyline((3, -10), (13, -20), (17, -16), (7, -6))
    return head.united(handle).subtracted(jaws)


def _shrinkage(zoom: float) -> float:
    """What a size is divided by, so that on screen it shrinks no further below a zoom of one half."""
    return min(zoom * 2, 1)


class Territory:
    """A scenario's regions and sites, ready to paint."""

    def __init__(self, scenario: Scenario, staff: Staff) -> None:
        board = scenario.board
        self._grid = board.grid
        self._side_colours = SideColours(scenario)
        self.sites = staff.sites()
        self._borders: list[_Border] = []
        regions = [region for region in staff.regions() if region.cells.any()]
        if regions:
            marked = [site.at for site in self.sites] + [label.at for label in board.labels.values()]
            landmarks = hex_centres(self._grid, marked[:_MOST_OBSTACLES])
            open_water = _open_water(board, regions)
            self._borders = [_border(self._grid, region, open_water, landmarks) for region in regions]

    def _colour_of(self, owner: str | None) -> QColor:
        return deepened(self._side_colours.of(owner))

    def paint(self, painter: QPainter, view: Box, zoom: float, sites: Iterable[Site] | None = None) -> None:
        """Paint all that belongs under the counters. Any `sites` that are given replace the scenario's own."""
        self.paint_borders(painter, view, zoom)
        self._paint_country_names(painter, view, zoom)
        for site in self._sites_in(view, sites):
            if site.emblem not in CORNERS:
                self._paint_large_site(painter, site)

    def paint_small_sites(self, painter: QPainter, view: Box, zoom: float, sites: Iterable[Site] | None = None) -> None:
        """Paint the sites that are signs in the corners of their hexes. They belong over the counters."""
        size = max(1, _LEAST_SIGN_SCALE_ON_SCREEN / zoom)
        for site in self._sites_in(view, sites):
            if site.emblem in CORNERS:
                colour = QColor(_RUIN) if site.ruined else self._colour_of(site.owner).darker(135)
                paint_small_site(painter, plane.centre(self._grid, site.at), site.emblem, colour, site.figure, size)

    def _sites_in(self, view: Box, sites: Iterable[Site] | None) -> list[Site]:
        if sites is None:
            sites = self.sites
        on_map = [site for site in sites if site.at in self._grid]
        centres = hex_centres(self._grid, [site.at for site in on_map])
        return list(compress(on_map, view.grown(_SITE_REACH).holds(centres).tolist()))

    def paint_borders(self, painter: QPainter, view: Box, zoom: float) -> None:
        """Paint the restricted areas, and over them the countries' borders."""
        near_view = view.grown(_BORDER_REACH)
        thickening = 1 / _shrinkage(zoom)
        for border in sorted(self._borders, key=lambda border: border.region.country is not None):
            region = border.region
            shown = near_view.holds(border.sides[:, 0])
            line = path_of(border.sides[shown])
            if region.country is None:
                paint_region(painter, self._grid, view, region.cells, with_opacity(_RESTRICTED, 0.13))
                painter.strokePath(line, pen(with_opacity(_RESTRICTED, 0.9), 2.4 * thickening))
            else:
                band = path_of(border.inset_sides[shown])
                painter.strokePath(band, pen(with_opacity(self._colour_of(region.country), 0.55), 6))
                painter.strokePath(line, pen(_FRONTIER, 2.2 * thickening))

    def _paint_country_names(self, painter: QPainter, view: Box, zoom: float) -> None:
        size = 30 / _shrinkage(zoom)
        for border in self._borders:
            region = border.region
            if region.country and view.grown(_NAME_REACH).holds(np.array(border.name_at)):
                letters = outline(region.name[:_LONGEST_NAME].upper(), SERIF, size, bold=True, spacing=9)
                name = letters.translated(*border.name_at)
                painter.strokePath(name, pen(with_opacity(PAPER, 0.55), 5))
                painter.fillPath(name, with_opacity(self._colour_of(region.country).darker(125), 0.7))

    def _paint_large_site(self, painter: QPainter, site: Site) -> None:
        """Paint a site that fills its hex or, if it has no emblem, the first letters of its kind."""
        x, y = plane.centre(self._grid, site.at)
        if not site.emblem:
            paint_badge(painter, (x - 18, y - 16), site.kind[:2].capitalize(), _UNKNOWN_SITE, radius=11)
            return
        colour = QColor(_RUIN) if site.ruined else self._colour_of(site.owner)
        is_headquarters = site.emblem == "flag"
        hexagon = hex_outline(self._grid, site.at)
        painter.fillPath(hexagon, with_opacity(colour, 0.92 if is_headquarters else 0.3))
        painter.strokePath(hexagon, pen(PAPER if is_headquarters else colour, 2.4))
        painter.save()
        painter.translate(x, y)
        if is_headquarters:
            ink = QColor(PAPER)
            caption = fitted(outline("HQ", SANS, 15, bold=True), 38).translated(0, 23)
        else:
            ink = colour
            last_word = site.kind.split()[-1].upper()
            caption = fitted(outline(last_word, SANS, 10, bold=True), 38).translated(0, 19)
            painter.setPen(pen(colour, 1.6))
            painter.setBrush(QColor(PAPER))
            painter.drawRoundedRect(QRectF(-21, -22, 42, 44), 7, 7, Qt.SizeMode.AbsoluteSize)
        painter.fillPath(_emblem_shape(site.emblem), ink)
        painter.fillPath(caption, ink)
        if site.ruined:
            for slope in -1, 1:
                painter.strokePath(polyline((-19, -19 * slope), (19, 19 * slope)), pen("#c8281c", 3.5))
        painter.restore()
