"""The Map workspace: its tools, its commands and its docks."""

from functools import partial

from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QTabWidget

from engine.edit.edits import WHOLE_BOARD, Change
from engine.grid.motions import Mirror, Motion, mirror
from engine.model.problems import Problem
from engine.model.scenario import BOARD_TABLES, SCENARIO_TABLES
from studio.document.document import MAP_PARTS, Document
from studio.document.file_actions import FileActions
from studio.render.ink import pen, tint
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline
from studio.render.quick_marks import paint_region
from studio.render.regions import Regions
from studio.widgets.canvas import Pointer
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import reporting
from studio.widgets.parts import configured, named, scrolling
from studio.workspaces.map import painting_tools as painting
from studio.workspaces.map import selecting_tools as selecting
from studio.workspaces.map import survey_tools as surveying
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.inspector import Inspector
from studio.workspaces.map.layers import Layers
from studio.workspaces.map.operations import Operations
from studio.workspaces.map.options import LARGEST_RADIUS, Options
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.palette import Palette
from studio.workspaces.map.stamps import Stamps
from studio.workspaces.map.tracing import Aligner
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.notices import Notices
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT

_TOOLS = (
    ("brush", "Brush", "B", "brush", 1),
    ("line", "Line", "L", "vector-line", 1),
    ("ring", "Ring", "C", "hexagon-outline", 1),
    ("rectangle", "Rectangle", "P", "rectangle-outline", 1),
    ("polygon", "Polygon", "G", "vector-polygon", 1),
    ("fill", "Fill", "F", "format-color-fill", 1),
    ("route", "Two-click road", "O", "map-marker-path", 1),
    ("eraser", "Eraser", "E", "eraser", 1),
    ("eyedropper", "Eyedropper", "I", "eyedropper", 1),
    ("select", "Select", "R", "selection", 2),
    ("lasso", "Lasso", "A", "lasso", 2),
    ("wand", "Magic wand", "W", "auto-fix", 2),
    ("same", "Select the same terrain", "S", "select-color", 2),
    ("inspect", "Inspect", "Q", "cursor-default-outline", 3),
    ("label", "Label", "T", "format-text", 3),
    ("ruler", "Ruler", "M", "ruler", 3),
    ("sight", "Line of sight", "V", "binoculars", 3),
)
"""Each tool's id, title, key, icon and group."""


class MapWorkspace(MapView):
    id = "map"
    title = "Map"
    icon_name = "map-outline"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.box = box = Paintbox(document)
        self.clipboard = Clipboard(box)
        self.operations = Operations(self, box, self.clipboard, file_actions)
        self.add_map(document.terrain_cache, document.camera, lambda: document.pieces)
        self.tiles = Palette(box)
        self.inspector = Inspector(box)
        self.layers = Layers(box)
        self.stamps = Stamps(document, self.clipboard)
        self.notices = Notices(document)
        self._regions = Regions()
        self.tools = self._make_tools()
        self.tool_id = "brush"
        self._painting_tool = "brush"
        self._declare_commands()
        self._lay_out()
        self.canvas.overlays += [self.operations.tracing.paint, self._paint_over]
        self.canvas.clicked.connect(self._inspect)
        self.canvas.escaped.connect(self.clipboard.drop)
        self.tiles.chosen.connect(self._resume_painting)
        self.clipboard.taken_up.connect(lambda: self.choose_tool("stamp") if self.clipboard.in_hand else None)
        box.changed.connect(self._follow_box)
        document.changed.connect(self._keep_in_step)
        self.watch([WHOLE_BOARD, "survey", *BOARD_TABLES, *SCENARIO_TABLES], self._refill)
        self.watch([WHOLE_BOARD, *MAP_PARTS, "settings", "environment"], self.inspector.refresh_soon)
        self.watch(None, self.minimap.refresh_pieces)
        self.choose_tool("brush")

    def _make_tools(self) -> dict[str, painting.PaintTool]:
        box = self.box
        clipboard = self.clipboard
        resume = self._resume_painting
        return {
            "brush": painting.Brush(box),
            "line": painting.Line(box),
            "ring": painting.Ring(box),
            "rectangle": painting.Rectangle(box),
            "polygon": painting.Polygon(box),
            "fill": painting.Fill(box),
            "route": painting.Route(box),
            "eraser": painting.Eraser(box),
            "eyedropper": painting.Eyedropper(box, resume),
            "select": selecting.BlockSelector(box, clipboard),
            "lasso": selecting.Lasso(box, clipboard),
            "wand": selecting.Wand(box, clipboard),
            "same": selecting.SameSelector(box, clipboard),
            "stamp": selecting.Stamp(box, clipboard, resume),
            "inspect": surveying.Inspect(box),
            "label": surveying.Labeller(box, self),
            "ruler": surveying.Ruler(box),
            "sight": surveying.SightProbe(box),
            "align": Aligner(box, self.operations.tracing, resume),
        }

    def _declare_commands(self) -> None:
        box = self.box
        clipboard = self.clipboard

        def selected() -> bool:
            return box.selection is not None

        def holding() -> bool:
            return selected() or clipboard.in_hand is not None

        def flip(axis: Mirror) -> None:
            clipboard.transform("Mirror the selection", mirror(self.document.board.grid, axis))

        def resize_brush(step: int) -> None:
            box.set(radius=min(max(box.radius + step, 0), LARGEST_RADIUS))

        for id, title, key, icon, group in _TOOLS:
            run = partial(self.choose_tool, id)
            checked = partial(self._is_in_hand, id)
            self.declare(Command(id, title, run, key, icon, f"Tools/{group}", self.tools[id].hint, checked=checked))
        turn, turn_back = (partial(clipboard.transform, "Turn the selection", Motion(turns)) for turns in (1, -1))
        self.commands.add(*self.operations.commands())
        self.declare(
            Command("cut", "Cut", clipboard.cut, "Ctrl+X", "content-cut", "Edit/2", enabled=selected),
            Command("copy", "Copy", clipboard.copy, "Ctrl+C", "content-copy", "Edit/2", enabled=selected),
            Command(
                "paste",
                "Paste",
                lambda: clipboard.take_up(clipboard.copied),
                "Ctrl+V",
                "content-paste",
                "Edit/2",
                enabled=lambda: clipboard.copied,
            ),
            Command("clear", "Clear the selection's hexes", clipboard.delete, "Del", menu="Edit/2", enabled=selected),
            Command("select_all", "Select all", clipboard.select_all, "Ctrl+A", menu="Edit/3"),
            Command("select_none", "Select none", clipboard.drop, "Ctrl+Shift+A", menu="Edit/3", enabled=selected),
            Command("invert", "Invert the selection", clipboard.invert, "Ctrl+I", menu="Edit/3", enabled=selected),
            Command("turn", "Turn right", turn, "Z", "rotate-right", "Edit/4", enabled=holding),
            Command("turn_back", "Turn left", turn_back, "Shift+Z", "rotate-left", "Edit/4", enabled=holding),
            Command(
                "flip_x",
                "Mirror left to right",
                partial(flip, "left_right"),
                "X",
                "flip-horizontal",
                "Edit/4",
                enabled=holding,
            ),
            Command(
                "flip_y",
                "Mirror top to bottom",
                partial(flip, "top_bottom"),
                "Y",
                "flip-vertical",
                "Edit/4",
                enabled=holding,
            ),
            Command("save_stamp", "Save as a stamp…", self._save_stamp, "", "stamper", "Edit/4", enabled=holding),
            Command("larger", "Larger brush", partial(resize_brush, 1), "]", menu="Tools/4"),
            Command("smaller", "Smaller brush", partial(resize_brush, -1), "[", menu="Tools/4"),
            Command(
                "auto_contour",
                "Auto-contour",
                lambda: box.set(auto_contour=not box.auto_contour),
                "U",
                menu="Tools/4",
                checked=lambda: box.auto_contour,
            ),
            Command(
                "align",
                "Align the tracing image",
                partial(self.choose_tool, "align"),
                menu="Map/4",
                enabled=lambda: self.operations.tracing.tracing,
            ),
        )

    def _lay_out(self) -> None:
        for group in 1, 2, 3:
            self.add_buttons(*(tool[0] for tool in _TOOLS if tool[4] == group), "|")
        self.add_buttons("generate_map", "fill_heights", "new_zone", "resize")
        self.add_view_buttons(self.toolbar)
        self.addToolBarBreak()
        self.tileset = configured(named(QComboBox(), "Tileset"), objectName="tileset")
        self.tileset.activated.connect(self._use_tileset)
        self._options = Options(self.add_toolbar("options"), self.box, self.commands, self.tileset)
        self.shelves = QTabWidget()
        self.shelves.addTab(self.tiles, "Tiles")
        self.shelves.addTab(self.stamps, "Stamps")
        self.dock("Tiles", self.shelves, LEFT, 290, 2000, caption=False)
        self.dock("Layers", self.layers, LEFT, 290, 100)
        self.dock("Inspector", scrolling(self.inspector), RIGHT, 290, 640)
        self.dock("Problems and history", self.notices, BOTTOM, 0, 126, caption=False)

    def _is_in_hand(self, id: str) -> bool:
        return self.tool_id == id

    def choose_tool(self, id: str) -> None:
        self.tool_id = id
        tool = self.tools[id]
        if "auto_contour" in tool.options and id != "route":
            self._painting_tool = id
        if id != "stamp":
            self.clipboard.in_hand = None
        self._options.offer(self.commands.declared[id].title if id != "stamp" else "Stamp", tool.options)
        self.use(tool)
        self._follow_box()

    def _resume_painting(self) -> None:
        """Go back to the tool that last painted, unless the one in hand can use the tile."""
        suits = (self.tool_id == "route" and self.box.tile.kind == "link") or (
            self.tool_id == "eraser" and not self.box.erase_all
        )
        self.choose_tool(self.tool_id if suits else self._painting_tool)

    def _follow_box(self) -> None:
        """Levels are written on the hexes while heights are being painted."""
        self.document.restyle(heights=self.box.tile.kind == "height" and self.isVisible())
        self.commands.refresh()
        self.canvas.update()

    def _keep_in_step(self, change: Change) -> None:
        """The selection and the tile in hand must not outlive what they refer to."""
        box = self.box
        if change.touches(WHOLE_BOARD):
            box.set(selection=None)
        if change.touches(WHOLE_BOARD, *BOARD_TABLES, *SCENARIO_TABLES) and box.tile not in (tiles := box.tiles()):
            same = (
                tile
                for tile in tiles
                if (tile.kind, tile.entry, tile.layer) == (box.tile.kind, box.tile.entry, box.tile.layer)
            )
            box.set(tile=next(same, box.tile_for("woods")))
        self._regions.notice(change)

    def _refill(self) -> None:
        found = self.document.tilesets.found
        survey = self.document.board.survey
        self.tileset.clear()
        for key, tileset in found.items():
            self.tileset.addItem(tileset.name, key)
        self.tileset.setPlaceholderText(f"{survey.tileset} (not installed)")
        self.tileset.setCurrentIndex(self.tileset.findData(survey.tileset))
        self.tiles.refill()

    def _use_tileset(self) -> None:
        with reporting(self):
            self.operations.use_tileset(self.tileset.currentData())

    def _save_stamp(self) -> None:
        self.operations.save_stamp()
        self.stamps.refill()
        self.shelves.setCurrentWidget(self.stamps)

    def _inspect(self, pointer: Pointer) -> None:
        if pointer.on_map:
            self.inspector.inspect(pointer.at)

    def _paint_over(self, painter: QPainter, view: Box) -> None:
        document = self.document
        grid = self.document.board.grid
        hidden = self.document.terrain_cache.style.hidden
        if "zones" not in hidden:
            self._regions.paint_zones(painter, view, document.scenario, document.camera.zoom)
        if self.box.tile.kind == "painted":
            self._regions.paint_layer(painter, view, document.scenario, self.box.tile.layer)
        if "zones" not in hidden:
            document.territory.paint(painter, view, document.camera.zoom)
        if "units" not in hidden:
            document.pieces.paint_counters(painter, view, document.camera.zoom)
            document.pieces.paint_flags(painter, view, document.camera.zoom)
            document.territory.paint_small_sites(painter, view, document.camera.zoom)
        if self.box.selection is not None:
            paint_region(painter, grid, view, self.box.selection, tint(selecting.SELECTION, 0.25), "#ffffff")
        if self.tool_id == "inspect":
            painter.strokePath(hex_outline(grid, self.inspector.at), pen(SELECTED, 3))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_box()

    def hideEvent(self, event: QHideEvent) -> None:
        self.document.restyle(heights=False)

    def takes(self, problem: Problem) -> bool:
        return problem.table in (*BOARD_TABLES, "survey", "painted", "road", "rail")

    def show_problem(self, problem: Problem) -> None:
        if problem.at:
            self.choose_tool("inspect")
            self.inspector.inspect(problem.at)
