"""A chart of what some files cover, on which the designer drags a box."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.formats.earth.boxes import Box, metres_a_degree
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.relief import measure
from engine.formats.earth.sources import Source
from studio.render.ink import image_of, path_of, pen, tint
from studio.widgets.parts import configured
from studio.widgets.theme import COLOURS

_SIDE = 700
_GRIP = 7
_FINE = 10_000
"""Lines are kept in these parts of a degree, since a path rounds its points."""
_INKS = {"road": "#7a2e1c", "water": "#2a6fb0", "lake": "#2a6fb0", "coast": "#14406b", "land": "#14406b"}


@dataclass(frozen=True)
class Sketch:
    outlines: list[tuple[str, Box]]
    relief: tuple[Box, QImage] | None
    lines: dict[str, QPainterPath]


def _shaded(sources: Sequence[Source], box: Box) -> QImage:
    places = np.meshgrid(np.linspace(box.west, box.east, _SIDE), np.linspace(box.north, box.south, _SIDE))
    rasters = [raster for source in sources for raster in source.rasters]
    metres = measure(rasters, np.stack(places, axis=-1), box, EarthOptions(), lambda done: None).metres
    known = ~np.isnan(metres)
    metres = np.nan_to_num(metres)
    slope = np.add(*np.gradient(metres))
    high = ((metres - metres.min()) / max(np.ptp(metres), 1))[..., None]
    colours = ((1 - high) * (176, 196, 150) + high * (226, 210, 186)) * (1 + 0.13 * slope / (slope.std() + 1e-6))[
        ..., None
    ]
    colours[np.abs(metres) < 0.5] = 150, 185, 210
    return image_of((np.dstack([colours.clip(0, 255), np.full(known.shape, 255)]) * known[..., None]).astype(np.uint8))


def sketch(sources: Sequence[Source], progress: Callable[[float], None]) -> Sketch:
    """This may run on any thread."""
    measured = [source.box for source in sources if source.rasters and source.box]
    relief = (
        (Box.around(measured), _shaded([source for source in sources if source.box], Box.around(measured)))
        if measured
        else None
    )
    lines = {kind: QPainterPath() for kind in _INKS}
    for store in (source.store for source in sources if source.store):
        progress(0)
        found = store.sketch(3000)
        for kind, path in lines.items():
            shapes = shapely.get_parts(found.of(kind).shapes)
            shapes = shapely.get_rings(shapes) if kind in ("lake", "land") else shapes
            path.addPath(path_of([shapely.get_coordinates(shape) * _FINE for shape in shapes]))
    return Sketch([(source.path.name, source.box) for source in sources if source.box], relief, lines)


class Coverage(QWidget):
    dragged = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, mouseTracking=True, accessibleName="What the files cover")
        self.setToolTip("Drag the box or its edges, or drag outside it for a new one. The wheel zooms.")
        self.setMinimumSize(300, 180)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.sketch = Sketch([], None, {})
        self.box = Box(-1, -1, 1, 1)
        self._view = self.box
        self._drag: tuple[QPointF, Box, tuple[bool, ...]] | None = None

    def show_box(self, box: Box) -> None:
        """With as much again around it."""
        self.box = box
        self._view = Box.about(*box.middle, *(side * 1.9 for side in box.metres))
        self.update()

    def _to_screen(self) -> QTransform:
        width, height = self._view.metres
        latitude, longitude = self._view.middle
        across, up = np.multiply(metres_a_degree(latitude), min(self.width() / width, self.height() / height))
        return (
            QTransform.fromTranslate(self.width() / 2, self.height() / 2)
            .scale(across, -up)
            .translate(-longitude, -latitude)
        )

    def rect_of(self, box: Box) -> QRectF:
        box = box.near(self._view)
        return self._to_screen().mapRect(QRectF(box.west, box.south, box.east - box.west, box.north - box.south))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), COLOURS["desk"])
            if not self.sketch.outlines:
                return
            for _, covered in self.sketch.outlines:
                painter.fillRect(self.rect_of(covered), "#c9c6b8")
            if self.sketch.relief:
                painter.drawImage(self.rect_of(self.sketch.relief[0]), self.sketch.relief[1])
            for kind, path in self.sketch.lines.items():
                painter.strokePath(self._to_screen().scale(1 / _FINE, 1 / _FINE).map(path), pen(_INKS[kind], 1, True))
            for place, (name, covered) in enumerate(self.sketch.outlines):
                painter.setPen(pen("#33383f", 1))
                painter.drawRect(outline := self.rect_of(covered))
                painter.drawText(outline.intersected(self.rect()).adjusted(4, 2 + 14 * (place % 3), 0, 0), name)
            outside = QPainterPath()
            outside.addRect(self.rect())
            outside.addRect(self.rect_of(self.box))
            painter.fillPath(outside, tint("#000000", 0.25))
            painter.setPen(pen("#f0b429", 2.5))
            painter.drawRect(self.rect_of(self.box))

    def _held(self, point: QPointF) -> tuple[bool, ...]:
        """Which of the box's sides a press would move: all from within it, and none from outside."""
        shown = self.rect_of(self.box)
        if not shown.adjusted(-_GRIP, -_GRIP, _GRIP, _GRIP).contains(point):
            return (False,) * 4
        gaps = point.x() - shown.left(), point.y() - shown.bottom(), point.x() - shown.right(), point.y() - shown.top()
        near = tuple(abs(gap) <= _GRIP for gap in gaps)
        return near if any(near) else (True,) * 4

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.sketch.outlines:
            self._drag = event.position(), self.box, self._held(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            held = self._held(event.position())
            shapes = Qt.CursorShape
            edge = shapes.SizeHorCursor if held[0] or held[2] else shapes.SizeVerCursor
            self.setCursor({0: shapes.CrossCursor, 1: edge}.get(sum(held), shapes.SizeAllCursor))
            return
        pressed, before, held = self._drag
        start, now = map(self._to_screen().inverted()[0].map, (pressed, event.position()))
        moved = np.add(before, np.multiply(held, ((now - start).x(), (now - start).y()) * 2))
        sides = np.sort(np.reshape(moved if any(held) else (start.x(), start.y(), now.x(), now.y()), (2, 2)), axis=0)
        box = Box(*sides.clip((-540, -89), (540, 89)).reshape(-1).tolist())
        if min(self.rect_of(box).width(), self.rect_of(box).height()) > _GRIP:
            self.box = box
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = None
        if drag and self.box != drag[1]:
            self.dragged.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = 0.8 ** (event.angleDelta().y() / 120)
        under = self._to_screen().inverted()[0].map(event.position())
        anchor = np.array((under.x(), under.y()) * 2)
        view = Box(*(anchor + (np.array(self._view) - anchor) * factor).tolist())
        if 1e-3 < view.east - view.west < 720 and abs(view.middle[0]) < 85:
            self._view = view
            self.update()
