"""A workspace with the map in its middle."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QListView, QToolBar

from engine.grid.hexes import Hex
from engine.model.globe import globe_of, worded
from engine.model.words import titled
from studio.render.pieces import Pieces
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.canvas import MapCanvas, Tool
from studio.widgets.minimap import Minimap
from studio.widgets.parts import configured, spring
from studio.workspaces.shared.workspace import RIGHT, Workspace

_OFFERED = (0.25, 0.45, 0.7, 1, 1.5, 2, 3)


class _ZoomBox(QComboBox):
    def __init__(self, camera: Camera) -> None:
        super().__init__()
        configured(self, toolTip="Zoom")
        self._camera = camera
        self.setFixedWidth(74)
        self.setView(listing := QListView())
        self.addItems([*(f"{zoom:.0%}" for zoom in _OFFERED), "Any other zoom"])
        listing.setRowHidden(len(_OFFERED), True)
        self.activated.connect(lambda index: camera.zoom_to([*_OFFERED, camera.zoom][index]))
        camera.moved.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        zoom = self._camera.zoom
        self.setItemText(len(_OFFERED), f"{zoom:.0%}" if zoom >= 0.1 else f"{zoom:.1%}")
        self.setCurrentIndex(_OFFERED.index(zoom) if zoom in _OFFERED else len(_OFFERED))


class MapView(Workspace):
    def add_map(self, terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces | None]) -> None:
        self.canvas = MapCanvas(terrain_cache, camera)
        self.minimap = Minimap(terrain_cache, camera, pieces)
        self.setCentralWidget(self.canvas)
        self.setFocusProxy(self.canvas)
        self.dock("Overview", self.minimap, RIGHT, 290, 170)
        self.canvas.pointed.connect(self._describe)
        self.document.interrupted.connect(self.canvas.interrupt)

    def add_view_buttons(self, toolbar: QToolBar) -> None:
        toolbar.addWidget(spring())
        toolbar.addActions([self.commands[id] for id in ("grid", "numbers", "zoom_out")])
        toolbar.addWidget(_ZoomBox(self.canvas.camera))
        toolbar.addActions([self.commands[id] for id in ("zoom_in", "zoom_fit")])

    def use(self, tool: Tool) -> None:
        self.canvas.use(tool)
        self.set_hint(tool.hint)
        self.commands.refresh()

    def _describe(self, at: Hex | None) -> None:
        board = self.canvas.terrain_cache.board
        if at is None or at not in board.grid:
            self.pointed.emit("")
            return
        entries = [board.entry("ground", at), board.entry("cover", at), *board.works(at)]
        names = [board.terrain_types[one].title if one in board.terrain_types else titled(one) for one in entries]
        terrain = ", ".join(name for name in names if name != "None")
        facts = [f"Hex {board.number(at)}", terrain, f"level {board.level(at)}, {board.metres(at):,} m"]
        if globe := globe_of(board):
            facts.append(worded(*globe.place_of(at), places=4 if board.survey.hex_metres < 1000 else 2))
        self.pointed.emit("  ·  ".join(facts))
