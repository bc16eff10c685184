"""What the tools of the Map and Deploy workspaces have in common."""

from typing import NamedTuple

from PySide6.QtGui import QPainter

from engine.grid.hexes import Grid, Hex
from studio.document.document import Document
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells
from studio.widgets.canvas import Pointer, Tool

ALLOWED_COLOUR = "#7be07b"
REFUSED_COLOUR = "#ff6a5a"
SHADE_COLOUR = "#1a2030"
"""Darkens the hexes that are out of sight or out of bounds."""


class ToolButton(NamedTuple):
    """How a tool appears in the toolbar and the menu. Its id is that of the command that chooses it."""

    id: str
    title: str
    key: str
    icon: str


class MapTool(Tool):
    """A tool that works on the open scenario. Unless it has a preview of its own, it highlights the pointer's hex."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def grid(self) -> Grid:
        return self.document.board.grid

    def highlight(self, painter: QPainter, view: Box, at: Hex, opacity: float = 0.15) -> None:
        paint_cells(painter, self.grid, view, self.grid.cells([at]), with_opacity("#ffffff", opacity))

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            self.highlight(painter, view, pointer.at)
