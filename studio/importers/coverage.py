"""A chart of what some files cover, on which the designer drags a box."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.formats.earth.boxes import Box, metres_a_degree
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.relief import measure
from engine.formats.earth.sources import Source
from engine.grid.hexes import Floats
from studio.publish.drawing import Progress, ignore_progress
from studio.render.ink import image_of, path_of, pen, with_opacity
from studio.widgets.parts import configured
from studio.widgets.theme import COLOURS

_RELIEF_PIXELS = 700
_LOW_COLOUR = (176, 196, 150)
_HIGH_COLOUR = (226, 210, 186)
_SEA_COLOUR = (150, 185, 210)
_SEA_LEVEL_METRES = 0.5
_MOST_FEATURES = 3000
_PARTS_OF_A_DEGREE = 10_000
"""Lines are kept in these units, since a path rounds its points."""
_INKS = {"road": "#7a2e1c", "water": "#2a6fb0", "lake": "#2a6fb0", "coast": "#14406b", "land": "#14406b"}
_GRIP = 7
"""How near to a side of the box, in pixels, a press takes hold of it."""
_VIEW_TO_BOX = 1.9
_BOX_LIMITS = (540, 89)
"""The greatest longitude and latitude of a dragged box. One may cross the date line."""
_ZOOM_PER_NOTCH = 0.8
_WHEEL_NOTCH = 120
_NARROWEST_VIEW = 1e-3
_WIDEST_VIEW = 720
_HIGHEST_VIEW_LATITUDE = 85
"""All in degrees."""


@dataclass(frozen=True)
class Sketch:
    """A rough picture of some files."""

    outlines: list[tuple[str, Box]]
    """Each file's name, with what it covers."""
    relief: tuple[Box, QImage] | None
    lines: dict[str, QPainterPath]
    """By kind of feature."""


EMPTY_SKETCH = Sketch([], None, {})


def _relief_colours(metres: Floats) -> Floats:
    """The red, green and blue for some heights: tinted by height, and lit from the north-west."""
    highness = ((metres - metres.min()) / max(np.ptp(metres), 1))[..., None]
    tints = (1 - highness) * _LOW_COLOUR + highness * _HIGH_COLOUR
    rise_to_south, rise_to_east = np.gradient(metres)
    slope = rise_to_south + rise_to_east
    light = 1 + 0.13 * slope / (slope.std() + 1e-6)
    colours: Floats = (tints * light[..., None]).clip(0, 255)
    colours[np.abs(metres) < _SEA_LEVEL_METRES] = _SEA_COLOUR
    return colours


def _relief(sources: Sequence[Source]) -> tuple[Box, QImage] | None:
    """A shaded picture of the files that have heights, with its box. It is clear where the height is unknown."""
    boxes = [source.box for source in sources if source.rasters and source.box]
    if not boxes:
        return None
    box = Box.around(boxes)
    rasters = [raster for source in sources if source.box for raster in source.rasters]
    longitudes = np.linspace(box.west, box.east, _RELIEF_PIXELS)
    latitudes = np.linspace(box.north, box.south, _RELIEF_PIXELS)
    places = np.stack(np.meshgrid(longitudes, latitudes), axis=-1)
    metres = measure(rasters, places, box, EarthOptions(), ignore_progress).metres
    opaque = np.full(metres.shape, 255)
    pixels = np.dstack([_relief_colours(np.nan_to_num(metres)), opaque]).astype(np.uint8)
    pixels[np.isnan(metres)] = 0
    return box, image_of(pixels)


def sketch(sources: Sequence[Source], progress: Progress) -> Sketch:
    """Sketch what some files hold. This may run on any thread."""
    relief = _relief(sources)
    lines = {kind: QPainterPath() for kind in _INKS}
    for source in sources:
        if not source.store:
            continue
        progress(0)  # This is a chance to cancel.
        features = source.store.sketch(_MOST_FEATURES)
        for kind, path in lines.items():
            shapes = shapely.get_parts(features.of(kind).shapes)
            if kind in ("lake", "land"):
                shapes = shapely.get_rings(shapes)
            path.addPath(path_of([shapely.get_coordinates(shape) * _PARTS_OF_A_DEGREE for shape in shapes]))
    outlines = [(source.path.name, source.box) for source in sources if source.box]
    return Sketch(outlines, relief, lines)


class _Sides(NamedTuple):
    """Which sides of a box are held."""

    west: bool = False
    south: bool = False
    east: bool = False
    north: bool = False

    @property
    def cursor(self) -> Qt.CursorShape:
        if not any(self):
            return Qt.CursorShape.CrossCursor
        if self.count(True) > 1:
            return Qt.CursorShape.SizeAllCursor
        return Qt.CursorShape.SizeHorCursor if self.west or self.east else Qt.CursorShape.SizeVerCursor


class _Drag(NamedTuple):
    """How things stood when the button went down."""

    pressed_at: QPointF
    box: Box
    held: _Sides

    def box_after(self, start: QPointF, end: QPointF) -> Box:
        """The box once the pointer has gone between two points, in degrees. With no side held, it is a new one."""
        if any(self.held):
            step = end - start
            moves = np.where(self.held, (step.x(), step.y(), step.x(), step.y()), 0)
            corners = np.add(self.box, moves).reshape(2, 2)
        else:
            corners = np.array([(start.x(), start.y()), (end.x(), end.y())])
        # A side may have been dragged past the opposite one.
        ordered = np.sort(corners, axis=0).clip(np.negative(_BOX_LIMITS), _BOX_LIMITS)
        return Box(*ordered.ravel().tolist())


class Coverage(QWidget):
    """Shows a sketch, with the box that is to become the map."""

    dragged = Signal()
    """The designer has changed the box."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, mouseTracking=True, accessibleName="What the files cover")
        self.setToolTip("Drag the box or its edges, or drag outside it for a new one. The wheel zooms.")
        self.setMinimumSize(300, 180)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.sketch = EMPTY_SKETCH
        self.box = Box(-1, -1, 1, 1)
        self._view = self.box
        self._drag: _Drag | None = None

    def show_box(self, box: Box) -> None:
        """Set the box, and show it with about as much again around it."""
        self.box = box
        width, height = box.metres
        self._view = Box.about(*box.middle, width * _VIEW_TO_BOX, height * _VIEW_TO_BOX)
        self.update()

    def _to_screen(self) -> QTransform:
        """The mapping from longitude and latitude to the widget's pixels."""
        width, height = self._view.metres
        latitude, longitude = self._view.middle
        pixels_per_metre = min(self.width() / width, self.height() / height)
        across, up = np.multiply(metres_a_degree(latitude), pixels_per_metre)
        transform = QTransform.fromTranslate(self.width() / 2, self.height() / 2)
        return transform.scale(across, -up).translate(-longitude, -latitude)

    def _to_degrees(self, point: QPointF) -> QPointF:
        inverse, _ = self._to_screen().inverted()
        degrees: QPointF = inverse.map(point)
        return degrees

    def rect_of(self, box: Box) -> QRectF:
        """Where a box is in the widget."""
        box = box.near(self._view)
        return self._to_screen().mapRect(QRectF(box.west, box.south, box.east - box.west, box.north - box.south))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), COLOURS["desk"])
            if self.sketch.outlines:
                self._paint_sketch(painter)
                self._paint_box(painter)

    def _paint_sketch(self, painter: QPainter) -> None:
        for _, covered in self.sketch.outlines:
            painter.fillRect(self.rect_of(covered), "#c9c6b8")
        if self.sketch.relief:
            covered, image = self.sketch.relief
            painter.drawImage(self.rect_of(covered), image)
        lines_to_screen = self._to_screen().scale(1 / _PARTS_OF_A_DEGREE, 1 / _PARTS_OF_A_DEGREE)
        for kind, path in self.sketch.lines.items():
            painter.strokePath(lines_to_screen.map(path), pen(_INKS[kind], 1, flat=True))
        painter.setPen(pen("#33383f", 1))
        for index, (name, covered) in enumerate(self.sketch.outlines):
            outline = self.rect_of(covered)
            painter.drawRect(outline)
            drop = 2 + 14 * (index % 3)  # Files often share a corner, so their names take turns on three lines.
            painter.drawText(outline.intersected(self.rect()).adjusted(4, drop, 0, 0), name)

    def _paint_box(self, painter: QPainter) -> None:
        outside = QPainterPath()
        outside.addRect(self.rect())
        outside.addRect(self.rect_of(self.box))
        painter.fillPath(outside, with_opacity("#000000", 0.25))
        painter.setPen(pen("#f0b429", 2.5))
        painter.drawRect(self.rect_of(self.box))

    def _sides_at(self, point: QPointF) -> _Sides:
        """Which of the box's sides a press would move: all from within it, and none from outside."""
        shown = self.rect_of(self.box)
        if not shown.adjusted(-_GRIP, -_GRIP, _GRIP, _GRIP).contains(point):
            return _Sides()
        near = _Sides(
            west=abs(point.x() - shown.left()) <= _GRIP,
            south=abs(point.y() - shown.bottom()) <= _GRIP,
            east=abs(point.x() - shown.right()) <= _GRIP,
            north=abs(point.y() - shown.top()) <= _GRIP,
        )
        return near if any(near) else _Sides(west=True, south=True, east=True, north=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.sketch.outlines:
            self._drag = _Drag(event.position(), self.box, self._sides_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            self.setCursor(self._sides_at(event.position()).cursor)
            return
        box = self._drag.box_after(self._to_degrees(self._drag.pressed_at), self._to_degrees(event.position()))
        shown = self.rect_of(box)
        if min(shown.width(), shown.height()) > _GRIP:
            self.box = box
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = None
        if drag and self.box != drag.box:
            self.dragged.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the point that is under the pointer."""
        factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _WHEEL_NOTCH)
        under_pointer = self._to_degrees(event.position())
        anchor = np.array([under_pointer.x(), under_pointer.y()])
        corners = anchor + (np.reshape(self._view, (2, 2)) - anchor) * factor
        view = Box(*corners.ravel().tolist())
        latitude, _ = view.middle
        if _NARROWEST_VIEW < view.east - view.west < _WIDEST_VIEW and abs(latitude) < _HIGHEST_VIEW_LATITUDE:
            self._view = view
            self.update()
