"""Drawing on the map the ways out that goals open, and the lines that they ask to be kept open."""

from PySide6.QtGui import QColor, QPainter

from engine.grid import plane
from engine.grid.hexes import Grid
from studio.render.counters import deepened
from studio.render.geometry import hex_centres
from studio.render.ink import pen, polyline, with_opacity
from studio.render.patch import Box
from studio.render.pieces import hex_outline
from studio.render.quick_marks import paint_cells, paint_path
from studio.render.side_colours import SideColours
from studio.workspaces.play.game_goals import GameGoals, KeptLine, WayOut

_OPEN_LINE = "#35e0d0"
_CUT_LINE = "#ff6a5a"
_ARROW = (-17, -6), (0, -6), (0, -15), (19, 0), (0, 15), (0, 6), (-17, 6), (-17, -6)
"""It points east."""
_DEGREES = {"east": 0, "south": 90, "west": 180, "north": 270, None: 315}
"""An arrow in a zone that is on no edge points away aslant, as on an exit sign."""


def _line_colour(line: KeptLine) -> str:
    return _OPEN_LINE if line.is_open else _CUT_LINE


def _paint_way_out(painter: QPainter, grid: Grid, box: Box, way: WayOut, colour: QColor) -> None:
    """Tint its hexes, with an arrow in each. The arrows are hollow until it opens."""
    paint_cells(painter, grid, box, grid.cells(way.hexes), with_opacity(colour, 0.35 if way.is_open else 0.18), colour)
    arrow = polyline(*_ARROW)
    centres = hex_centres(grid, way.hexes)
    for x, y in centres[box.grown(plane.FLAT_TO_FLAT).holds(centres)].tolist():
        painter.save()
        painter.translate(x, y)
        painter.rotate(_DEGREES[way.edge])
        if way.is_open:
            painter.strokePath(arrow, pen("#ffffff", 4))
            painter.fillPath(arrow, colour)
        else:
            painter.strokePath(arrow, pen(colour, 6))
            painter.strokePath(arrow, pen("#ffffff", 3))
        painter.restore()


def _paint_line(painter: QPainter, grid: Grid, line: KeptLine) -> None:
    """Paint its way, dotted while it is cut, and outline its two ends."""
    colour = _line_colour(line)
    paint_path(painter, hex_centres(grid, line.hexes), colour, dashed=not line.is_open)
    for end in line.hexes[0], line.hexes[-1]:
        painter.strokePath(hex_outline(grid, end), pen(colour, 4))


def paint_goal_marks(painter: QPainter, grid: Grid, box: Box, goals: GameGoals, side_colours: SideColours) -> None:
    for way in goals.ways_out:
        _paint_way_out(painter, grid, box, way, deepened(side_colours.side(way.side)))
    for line in goals.lines:
        _paint_line(painter, grid, line)


def goal_key(goals: GameGoals, side_colours: SideColours) -> list[tuple[str, str]]:
    """The name and colour of each mark, for the map's key."""
    ways = [(way.name, deepened(side_colours.side(way.side)).name()) for way in goals.ways_out]
    return ways + [(line.name, _line_colour(line)) for line in goals.lines]
