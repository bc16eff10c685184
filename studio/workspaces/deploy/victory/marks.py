"""Showing on the map what some goals are about: their objectives, exits, units and lines."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath

from engine.grid import plane
from engine.grid.hexes import Hex, Ints
from engine.model.scenario import Scenario
from engine.model.victory import Goal, Line
from engine.play.victory.exits import exit_cells
from engine.play.victory.lines import shortest_way
from studio.render.geometry import cell_centres
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box
from studio.render.pieces import SELECTED
from studio.render.quick_marks import paint_cells, paint_path
from studio.widgets.camera import Camera
from studio.workspaces.shared.map_tool import REFUSED_COLOUR, SHADE_COLOUR

_RING_RADIUS = 52
_LEAST_RING_PIXELS = 22


class GoalMarks:
    """The marks for some goals, and for all that they combine. Make new ones after an edit."""

    def __init__(self, scenario: Scenario, goals: Iterable[Goal] = ()) -> None:
        self._scenario = scenario
        self._grid = scenario.board.grid
        self.cells: set[int] = set()
        """The objectives, exits and ends of lines."""
        self._ringed: set[int] = set()
        """Those that stand alone, and so could be hidden by a counter."""
        self.unit_ids: set[str] = set()
        self.ways: list[Ints] = []
        self._broken_ways: list[Ints] = []
        """The two ends of each line that nothing joins."""
        for goal in goals:
            self._mark(goal)
            for id in scenario.goals_within(goal)[1:]:
                self._mark(scenario.goals[id])

    def _mark_hexes(self, hexes: Iterable[Hex | None]) -> list[int]:
        cells = [self._grid.cell(at) for at in hexes if at and at in self._grid]
        self.cells.update(cells)
        self._ringed.update(cells)
        return cells

    def _mark(self, goal: Goal) -> None:
        scenario = self._scenario
        aim = goal.aim
        if aim.hold:
            self._mark_hexes(scenario.objectives[id].at for id in aim.hold.objectives if id in scenario.objectives)
        elif aim.leaving:
            self.cells |= exit_cells(scenario, aim.leaving)
        elif aim.line:
            self._mark_line(aim.line)
        self.unit_ids.update(unit.id for unit in scenario.units_in(aim.force, None))

    def _mark_line(self, line: Line) -> None:
        ends = self._mark_hexes([line.start, line.end])
        if way := shortest_way(self._scenario.board, line):
            self.ways.append(np.array(way))
        elif len(ends) == 2:
            self._broken_ways.append(np.array(ends))

    def paint(self, painter: QPainter, view: Box) -> None:
        """Paint the places and the lines. The counters of `unit_ids` are left to whatever paints counters."""
        if self.cells:
            paint_cells(painter, self._grid, view, np.array(list(self.cells)), with_opacity(SELECTED, 0.55), SELECTED)
        for way in self.ways:
            paint_path(painter, cell_centres(self._grid, way), SELECTED)
        for ends in self._broken_ways:
            paint_path(painter, cell_centres(self._grid, ends), REFUSED_COLOUR, dashed=True)

    def paint_rings(self, painter: QPainter, zoom: float) -> None:
        """Ring the objectives and the ends of lines, over the counters. A ring shows however small the map is."""
        radius = max(_RING_RADIUS, _LEAST_RING_PIXELS / zoom)
        rings = QPainterPath()
        for cell in self._ringed:
            rings.addEllipse(QPointF(*plane.centre(self._grid, self._grid.hex(cell))), radius, radius)
        painter.strokePath(rings, pen(SHADE_COLOUR, 6 / zoom))
        painter.strokePath(rings, pen(SELECTED, 3 / zoom))

    def reveal(self, camera: Camera) -> None:
        """Bring all the marks into view, unless they are."""
        units = (self._scenario.units[id] for id in self.unit_ids)
        cells = [*self.cells, *self._grid.cells(unit.at for unit in units if unit.at and unit.at in self._grid)]
        camera.reveal_all([self._grid.hex(cell) for cell in cells])
