"""Every tool of the Map workspace, and its button."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tools.aligning import Aligner
from studio.workspaces.map.tools.base import PaintTool
from studio.workspaces.map.tools.brushes import Brush, Eraser, Eyedropper
from studio.workspaces.map.tools.fill import Fill
from studio.workspaces.map.tools.geometric import Line, Polygon, Rectangle, Ring
from studio.workspaces.map.tools.labelling import Labeller
from studio.workspaces.map.tools.measuring import Inspect, Ruler, SightProbe
from studio.workspaces.map.tools.route import Route
from studio.workspaces.map.tools.selecting import BlockSelector, Lasso, SameSelector, Stamp, Wand
from studio.workspaces.map.tracing import TracingLayer
from studio.workspaces.shared.map_tool import ToolButton

TOOL_GROUPS = (
    (
        ToolButton("brush", "Brush", "B", "brush"),
        ToolButton("line", "Line", "L", "vector-line"),
        ToolButton("ring", "Ring", "C", "hexagon-outline"),
        ToolButton("rectangle", "Rectangle", "P", "rectangle-outline"),
        ToolButton("polygon", "Polygon", "G", "vector-polygon"),
        ToolButton("fill", "Fill", "F", "format-color-fill"),
        ToolButton("route", "Two-click road", "O", "map-marker-path"),
        ToolButton("eraser", "Eraser", "E", "eraser"),
        ToolButton("eyedropper", "Eyedropper", "I", "eyedropper"),
    ),
    (
        ToolButton("select", "Select", "R", "selection"),
        ToolButton("lasso", "Lasso", "A", "lasso"),
        ToolButton("wand", "Magic wand", "W", "auto-fix"),
        ToolButton("same", "Select the same terrain", "S", "select-color"),
    ),
    (
        ToolButton("inspect", "Inspect", "Q", "cursor-default-outline"),
        ToolButton("label", "Label", "T", "format-text"),
        ToolButton("ruler", "Ruler", "M", "ruler"),
        ToolButton("sight", "Line of sight", "V", "binoculars"),
    ),
)
"""The toolbar's buttons. The stamp and the aligner have none: pasting and a menu take them up."""


def make_tools(
    window: QWidget, paintbox: Paintbox, clipboard: Clipboard, tracing: TracingLayer, done: Callable[[], None]
) -> dict[str, PaintTool]:
    """Every tool by its id. Those that serve only for a moment call `done` when it is over."""
    return {
        "brush": Brush(paintbox),
        "line": Line(paintbox),
        "ring": Ring(paintbox),
        "rectangle": Rectangle(paintbox),
        "polygon": Polygon(paintbox),
        "fill": Fill(paintbox),
        "route": Route(paintbox),
        "eraser": Eraser(paintbox),
        "eyedropper": Eyedropper(paintbox, done),
        "select": BlockSelector(paintbox, clipboard),
        "lasso": Lasso(paintbox, clipboard),
        "wand": Wand(paintbox, clipboard),
        "same": SameSelector(paintbox, clipboard),
        "stamp": Stamp(paintbox, clipboard, done),
        "inspect": Inspect(paintbox),
        "label": Labeller(paintbox, window),
        "ruler": Ruler(paintbox),
        "sight": SightProbe(paintbox),
        "align": Aligner(paintbox, tracing, done),
    }
