"""A workspace with the map in its middle."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QListView, QToolBar

from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.globe import globe_of, worded
from studio.render.pieces import Pieces
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.canvas import MapCanvas, Tool
from studio.widgets.minimap import Minimap
from studio.widgets.parts import configured, spacer
from studio.workspaces.shared.terrain_names import terrain_title
from studio.workspaces.shared.workspace import RIGHT, Workspace

_ZOOMS = (0.25, 0.45, 0.7, 1, 1.5, 2, 3)
_OTHER_ZOOM_ROW = len(_ZOOMS)
"""A last row, hidden from the list, shows any zoom that is not on offer."""


class _ZoomBox(QComboBox):
    """Shows the camera's zoom, and offers some others."""

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        configured(self, toolTip="Zoom")
        self._camera = camera
        self.setFixedWidth(74)
        drop_down = QListView()
        self.setView(drop_down)
        self.addItems([f"{zoom:.0%}" for zoom in _ZOOMS])
        self.addItem("Any other zoom")
        drop_down.setRowHidden(_OTHER_ZOOM_ROW, True)
        self.activated.connect(self._choose)
        camera.moved.connect(self._follow_camera)
        self._follow_camera()

    def _choose(self, row: int) -> None:
        self._camera.zoom_to(self._camera.zoom if row == _OTHER_ZOOM_ROW else _ZOOMS[row])

    def _follow_camera(self) -> None:
        zoom = self._camera.zoom
        self.setItemText(_OTHER_ZOOM_ROW, f"{zoom:.0%}" if zoom >= 0.1 else f"{zoom:.1%}")
        self.setCurrentIndex(_ZOOMS.index(zoom) if zoom in _ZOOMS else _OTHER_ZOOM_ROW)


def _hex_in_words(board: Board, at: Hex) -> str:
    """A hex's number, terrain and height and, on a map of a real place, its latitude and longitude."""
    entries = [board.entry("ground", at), board.entry("cover", at), *board.works(at)]
    terrain = ", ".join(terrain_title(board, entry) for entry in entries if entry != "none")
    facts = [f"Hex {board.number(at)}", terrain, f"level {board.level(at)}, {board.metres(at):,} m"]
    if globe := globe_of(board):
        # A hundredth of a degree is about a kilometre, which cannot tell smaller hexes apart.
        decimals = 4 if board.survey.hex_metres < 1000 else 2
        facts.append(worded(*globe.place_of(at), places=decimals))
    return "  ·  ".join(facts)


class MapView(Workspace):
    """A workspace with a canvas, an overview and the buttons that zoom them."""

    def add_map(self, terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces | None]) -> None:
        """Put the canvas in the middle, and the overview on the right."""
        self.canvas = MapCanvas(terrain_cache, camera)
        self.minimap = Minimap(terrain_cache, camera, pieces)
        self.setCentralWidget(self.canvas)
        self.setFocusProxy(self.canvas)
        self.dock("Overview", self.minimap, RIGHT, width=290, height=170)
        self.canvas.pointed.connect(self._describe_hex)
        self.document.interrupted.connect(self.canvas.interrupt)

    def add_view_buttons(self, toolbar: QToolBar) -> None:
        toolbar.addWidget(spacer())
        toolbar.addActions([self.commands[id] for id in ("grid", "numbers", "zoom_out")])
        toolbar.addWidget(_ZoomBox(self.canvas.camera))
        toolbar.addActions([self.commands[id] for id in ("zoom_in", "zoom_fit")])

    def use(self, tool: Tool) -> None:
        """Take a tool in hand, and show its hint."""
        self.canvas.use(tool)
        self.set_hint(tool.hint)
        self.commands.refresh()

    def _describe_hex(self, at: Hex | None) -> None:
        board = self.canvas.terrain_cache.board
        if at is not None and at in board.grid:
            self.pointed.emit(_hex_in_words(board, at))
        else:
            self.pointed.emit("")
