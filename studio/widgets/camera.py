"""Which part of the map is looked at, and how closely. Workspaces share one, so that the view stays put."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QSize, Signal

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from studio.render.geometry import hex_centres
from studio.render.patch import Box

ZOOMS = (
    0.005, 0.008, 0.012, 0.018, 0.025, 0.035, 0.05, 0.08, 0.12, 0.18, 0.25, 0.33, 0.45, 0.55, 0.7, 0.85,
    1, 1.25, 1.5, 2, 3,
)  # fmt: skip
"""The zooms that stepping in and out stops at."""
_LEAST_STEP = 1.05
"""A step changes the zoom by at least this factor, even from one that is not in the list."""
_FURTHEST_OUT = 0.7
_ALWAYS_ALLOWED_ZOOM = 0.45
"""Stepping out stops at that share of the zoom that fits the map, or at this zoom if that is further."""
_REVEAL_MARGIN = 50
_MARGIN_AROUND_ALL = 90
_FIT_MARGIN = 24
_LEAST_ROOM = 50


def _kept_on_map(middle: float, span: float, map_length: float) -> float:
    """The nearest middle for a view, along one axis, at which it shows no more beyond the map than it must."""
    half = min(span, map_length) / 2
    return min(max(middle, half), map_length - half)


class Camera(QObject):
    """The point of the plane that is in the middle of the view, and the zoom."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid(1, 1)
        self.zoom = 1.0
        self.x = 0.0
        self.y = 0.0
        self.size = QSize(900, 640)
        """The size of the canvas that was last shown."""

    def view(self, size: QSize) -> Box:
        """The part of the plane that a canvas of some size shows."""
        across = size.width() / 2 / self.zoom
        down = size.height() / 2 / self.zoom
        return Box(self.x - across, self.y - down, self.x + across, self.y + down)

    def look_at(self, x: float, y: float) -> None:
        """Centre the view on a point, or on the nearest that is on the map."""
        width, height = plane.extent(self.grid)
        self.x = min(max(x, 0), width)
        self.y = min(max(y, 0), height)
        self.moved.emit()

    def pan(self, dx: float, dy: float) -> None:
        """Move the view by some pixels on screen."""
        self.look_at(self.x + dx / self.zoom, self.y + dy / self.zoom)

    def reveal(self, at: Hex) -> None:
        """Centre on a hex unless it is well within the view."""
        x, y = plane.centre(self.grid, at)
        view = self.view(self.size).grown(-_REVEAL_MARGIN)
        if not (view.left < x < view.right and view.top < y < view.bottom):
            self.look_at(x, y)

    def reveal_all(self, hexes: Sequence[Hex]) -> None:
        """Bring some hexes into view, zooming out if need be, unless they are all in view."""
        if not hexes:
            return
        centres = hex_centres(self.grid, hexes)
        if self.view(self.size).holds(centres).all():
            return
        least = centres.min(axis=0)
        greatest = centres.max(axis=0)
        width, height = (greatest - least + 2 * _MARGIN_AROUND_ALL).tolist()
        self.zoom_to(min(self.zoom, self.size.width() / width, self.size.height() / height))
        x, y = ((least + greatest) / 2).tolist()
        map_width, map_height = plane.extent(self.grid)
        across = (self.size.width() - _FIT_MARGIN) / self.zoom
        down = (self.size.height() - _FIT_MARGIN) / self.zoom
        self.look_at(_kept_on_map(x, across, map_width), _kept_on_map(y, down, map_height))

    def shows_whole_map(self) -> bool:
        width, height = plane.extent(self.grid)
        view = self.view(self.size)
        return view.left <= 0 and view.top <= 0 and view.right >= width and view.bottom >= height

    def zoom_to(self, zoom: float, around: tuple[float, float] | None = None) -> None:
        """Zoom so that one point of the plane, by default the middle, stays where it is on screen."""
        x, y = around or (self.x, self.y)
        ratio = self.zoom / zoom
        self.zoom = zoom
        self.look_at(x + (self.x - x) * ratio, y + (self.y - y) * ratio)

    def step(self, closer: bool, around: tuple[float, float] | None = None) -> None:
        """Go to the next zoom in or out, if there is one."""
        if closer:
            choices = [zoom for zoom in ZOOMS if zoom > self.zoom * _LEAST_STEP]
        else:
            furthest = min(self._fitting_zoom() * _FURTHEST_OUT, _ALWAYS_ALLOWED_ZOOM)
            choices = [zoom for zoom in reversed(ZOOMS) if furthest <= zoom < self.zoom / _LEAST_STEP]
        if choices:
            self.zoom_to(choices[0], around)

    def _fitting_zoom(self) -> float:
        """The zoom, up to 100%, at which the whole map is in view."""
        width, height = plane.extent(self.grid)
        room_across = max(self.size.width() - _FIT_MARGIN, _LEAST_ROOM)
        room_down = max(self.size.height() - _FIT_MARGIN, _LEAST_ROOM)
        return min(room_across / width, room_down / height, 1)

    def fit(self, least: float = 0) -> None:
        """Show the whole map, or its middle if that would take a zoom below `least`."""
        to_two_figures = float(f"{self._fitting_zoom():.2g}")
        self.zoom = max(to_two_figures, least)
        width, height = plane.extent(self.grid)
        self.look_at(width / 2, height / 2)
