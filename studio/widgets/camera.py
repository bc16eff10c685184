"""Which part of the map is looked at, and how closely. Workspaces share one, so that the view stays put."""

from PySide6.QtCore import QObject, QSize, Signal

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from studio.render.patch import Box

ZOOMS = (
    0.005,
    0.008,
    0.012,
    0.018,
    0.025,
    0.035,
    0.05,
    0.08,
    0.12,
    0.18,
    0.25,
    0.33,
    0.45,
    0.55,
    0.7,
    0.85,
    1,
    1.25,
    1.5,
    2,
    3,
)


class Camera(QObject):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid(1, 1)
        self.zoom = 1.0
        self.x = 0.0
        self.y = 0.0
        self.size = QSize(900, 640)
        """That of the canvas that was last shown."""

    def view(self, size: QSize) -> Box:
        across = size.width() / 2 / self.zoom
        down = size.height() / 2 / self.zoom
        return Box(self.x - across, self.y - down, self.x + across, self.y + down)

    def look_at(self, x: float, y: float) -> None:
        """The middle of the view never leaves the map."""
        width, height = plane.extent(self.grid)
        self.x, self.y = min(max(x, 0), width), min(max(y, 0), height)
        self.moved.emit()

    def pan(self, dx: float, dy: float) -> None:
        """By some pixels on screen."""
        self.look_at(self.x + dx / self.zoom, self.y + dy / self.zoom)

    def reveal(self, at: Hex) -> None:
        """Centre on a hex unless it is well within the view."""
        x, y = plane.centre(self.grid, at)
        view = self.view(self.size).grown(-50)
        if not (view.left < x < view.right and view.top < y < view.bottom):
            self.look_at(x, y)

    def zoom_to(self, zoom: float, around: tuple[float, float] | None = None) -> None:
        """Keep one point of the plane where it is on screen."""
        x, y = around or (self.x, self.y)
        ratio = self.zoom / zoom
        self.zoom = zoom
        self.look_at(x + (self.x - x) * ratio, y + (self.y - y) * ratio)

    def step(self, closer: bool, around: tuple[float, float] | None = None) -> None:
        floor = min(self._fitting() * 0.7, 0.45)
        choices = [zoom for zoom in ZOOMS if (zoom > self.zoom * 1.05 if closer else floor <= zoom < self.zoom / 1.05)]
        if choices:
            self.zoom_to(choices[0 if closer else -1], around)

    def _fitting(self) -> float:
        width, height = plane.extent(self.grid)
        return min(max(self.size.width() - 24, 50) / width, max(self.size.height() - 24, 50) / height, 1)

    def fit(self, least: float = 0) -> None:
        """Show the whole map, or its middle if that would take a zoom below `least`."""
        self.zoom = max(float(f"{self._fitting():.2g}"), least)
        self.look_at(*(side / 2 for side in plane.extent(self.grid)))
