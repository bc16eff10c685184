"""The Map workspace, which puts its tools, commands and docks together."""

from functools import partial

from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QTabWidget

from engine.edit.edits import WHOLE_BOARD, Change
from engine.model.problems import Problem
from engine.model.scenario import BOARD_TABLES, SCENARIO_TABLES
from studio.document.document import MAP_PARTS, Document
from studio.document.file_actions import FileActions
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline
from studio.render.quick_marks import paint_region
from studio.render.regions import Regions
from studio.widgets.canvas import Pointer
from studio.widgets.commands import Command, Commands
from studio.widgets.parts import scrolling
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.commands.editing import brush_commands, selection_commands
from studio.workspaces.map.commands.tracing import TracingCommands
from studio.workspaces.map.commands.whole_map import WholeMapCommands
from studio.workspaces.map.commands.zones import ZoneCommands
from studio.workspaces.map.inspector import Inspector
from studio.workspaces.map.layers import Layers
from studio.workspaces.map.options import OptionsBar
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.palette import Palette
from studio.workspaces.map.stamps import Stamps
from studio.workspaces.map.tilesets import TilesetBox
from studio.workspaces.map.tools.catalogue import TOOL_GROUPS, make_tools
from studio.workspaces.map.tools.clip_preview import SELECTION_COLOUR
from studio.workspaces.map.tracing import TracingLayer
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.notices import ProblemsPanel
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT


class MapWorkspace(MapView):
    """Where the map is painted."""

    id = "map"
    title = "Map"
    icon_name = "map-outline"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.box = Paintbox(document)
        self.clipboard = Clipboard(self.box)
        self._tracing = TracingLayer(document)
        self._regions = Regions()
        self.add_map(document.terrain_cache, document.camera, lambda: document.pieces)
        self.tiles = Palette(self.box)
        self.inspector = Inspector(self.box)
        self.layers = Layers(self.box)
        self.stamps = Stamps(document, self.clipboard)
        self.tileset = TilesetBox(document)
        self.notices = ProblemsPanel(document)
        self.tools = make_tools(self, self.box, self.clipboard, self._tracing, done=self._resume_painting)
        self.tool_id = "brush"
        self._last_painting_tool = "brush"
        self._declare_commands()
        self._add_toolbars()
        self._add_docks()
        self._connect()
        self.choose_tool("brush")

    def _declare_commands(self) -> None:
        for group_number, buttons in enumerate(TOOL_GROUPS, start=1):
            for button in buttons:
                choose = Command(
                    button.id,
                    button.title,
                    partial(self.choose_tool, button.id),
                    button.key,
                    icon=button.icon,
                    menu=f"Tools/{group_number}",
                    help=self.tools[button.id].hint,
                    checked=partial(self._is_in_hand, button.id),
                )
                self.declare(choose)
        # These work from any workspace.
        self.commands.add(
            *WholeMapCommands(self, self.box, self.clipboard, self.file_actions).commands(),
            *ZoneCommands(self, self.box, self.clipboard).commands(),
            *TracingCommands(self, self.document, self._tracing).commands(),
            *self.tileset.commands(),
        )
        align = partial(self.choose_tool, "align")
        self.declare(
            *selection_commands(self.clipboard, self._save_stamp),
            *brush_commands(self.box),
            Command("align", "Align the tracing image", align, menu="Map/4", enabled=self._tracing.has_image),
        )

    def _add_toolbars(self) -> None:
        for buttons in TOOL_GROUPS:
            self.add_buttons(*(button.id for button in buttons), "|")
        self.add_buttons("generate_map", "fill_heights", "new_zone", "resize")
        self.add_view_buttons(self.toolbar)
        self.addToolBarBreak()
        self._options = OptionsBar(self.add_toolbar("options"), self.box, self.commands, self.tileset)

    def _add_docks(self) -> None:
        self._palette_tabs = QTabWidget()
        self._palette_tabs.addTab(self.tiles, "Tiles")
        self._palette_tabs.addTab(self.stamps, "Stamps")
        self.dock("Tiles", self._palette_tabs, LEFT, width=290, height=2000, caption=False)
        self.dock("Layers", self.layers, LEFT, width=290, height=100)
        self.dock("Inspector", scrolling(self.inspector), RIGHT, width=290, height=640)
        self.dock("Problems and history", self.notices, BOTTOM, width=0, height=126, caption=False)

    def _connect(self) -> None:
        self.canvas.overlays += [self._tracing.paint, self._paint_over]
        self.canvas.clicked.connect(self._inspect)
        self.canvas.escaped.connect(self.clipboard.select_none)
        self.tiles.chosen.connect(self._resume_painting)
        self.clipboard.taken_up.connect(lambda: self.choose_tool("stamp"))
        self.box.changed.connect(self._follow_paintbox)
        self.document.changed.connect(self._follow_change)
        self.watch([WHOLE_BOARD, "survey", *BOARD_TABLES, *SCENARIO_TABLES], self._refill)
        self.watch([WHOLE_BOARD, *MAP_PARTS, "settings", "environment"], self.inspector.refresh_soon)
        self.watch(None, self.minimap.refresh_pieces)

    def _is_in_hand(self, id: str) -> bool:
        return self.tool_id == id

    def choose_tool(self, id: str) -> None:
        tool = self.tools[id]
        self.tool_id = id
        paints_any_tile = "auto_contour" in tool.options and id != "route"
        if paints_any_tile:
            self._last_painting_tool = id
        if id == "stamp":
            title = "Stamp"  # It has no command to take a title from.
        else:
            title = self.commands.declared[id].title
            self.clipboard.in_hand = None
        self._options.show_tool(title, tool.options)
        self.use(tool)
        self._follow_paintbox()

    def _resume_painting(self) -> None:
        """Go back to the tool that last painted, unless the one in hand can use the tile."""
        routes_tile = self.tool_id == "route" and self.box.tile.kind == "link"
        erases_tile = self.tool_id == "eraser" and not self.box.erase_all
        self.choose_tool(self.tool_id if routes_tile or erases_tile else self._last_painting_tool)

    def _follow_paintbox(self) -> None:
        # Levels are written on the hexes while heights are being painted.
        self.document.restyle(heights=self.box.tile.kind == "height" and self.isVisible())
        self.commands.refresh()
        self.canvas.update()

    def _follow_change(self, change: Change) -> None:
        """Keep the selection and the tile in hand from outliving what they refer to."""
        if change.touches(WHOLE_BOARD):
            self.clipboard.select_none()
        if change.touches(WHOLE_BOARD, *BOARD_TABLES, *SCENARIO_TABLES):
            self.box.renew_tile()
        self._regions.notice(change)

    def _refill(self) -> None:
        self.tileset.refill()
        self.tiles.refill()

    def _save_stamp(self) -> None:
        self.stamps.save_new()
        self._palette_tabs.setCurrentWidget(self.stamps)

    def _inspect(self, pointer: Pointer) -> None:
        if pointer.on_map:
            self.inspector.inspect(pointer.at)

    def _paint_over(self, painter: QPainter, view: Box) -> None:
        """Paint all that lies over the terrain, from the bottom up."""
        document = self.document
        grid = document.board.grid
        zoom = document.camera.zoom
        hidden = document.terrain_cache.style.hidden
        if "zones" not in hidden:
            self._regions.paint_zones(painter, view, document.scenario, zoom)
        if self.box.tile.kind == "painted":
            self._regions.paint_layer(painter, view, document.scenario, self.box.tile.layer)
        if "zones" not in hidden:
            document.territory.paint(painter, view, zoom)
        if "units" not in hidden:
            document.pieces.paint_counters(painter, view, zoom)
            document.pieces.paint_flags(painter, view, zoom)
            document.territory.paint_small_sites(painter, view, zoom)
        if self.box.selection is not None:
            paint_region(painter, grid, view, self.box.selection, with_opacity(SELECTION_COLOUR, 0.25), "#ffffff")
        if self.tool_id == "inspect":
            painter.strokePath(hex_outline(grid, self.inspector.at), pen(SELECTED, 3))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_paintbox()

    def hideEvent(self, event: QHideEvent) -> None:
        self.document.restyle(heights=False)

    def takes(self, problem: Problem) -> bool:
        return problem.table in (*BOARD_TABLES, "survey", "painted", "road", "rail")

    def show_problem(self, problem: Problem) -> None:
        if problem.at:
            self.choose_tool("inspect")
            self.inspector.inspect(problem.at)
