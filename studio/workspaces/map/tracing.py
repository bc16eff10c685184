"""An image laid over the map to trace from, and the tool that aligns it by two points."""

import cmath
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage, QImageReader, QPainter

from engine.edit.edits import SetPart
from engine.grid import plane
from engine.model.board import Tracing
from engine.model.limits import BadInput
from studio.document.document import Document
from studio.render.patch import Box
from studio.render.pieces import paint_badge
from studio.render.quick_marks import paint_path
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.painting_tools import PaintTool

_STEPS = (
    "Click a landmark in the image",
    "Click the hex where it belongs (Shift for an exact point)",
    "Click a second landmark, far from the first",
    "Click the hex where that belongs (Shift for an exact point)",
)


def _read(path: str) -> QImage:
    reader = QImageReader(path)
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    image = reader.read()
    if image.isNull():
        raise BadInput(f"{path}: The image could not be read: {reader.errorString()}.")
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class TracingLayer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._loaded: tuple[str, QImage | None] = "", None

    @property
    def tracing(self) -> Tracing | None:
        return self._document.board.survey.tracing

    def edit(self, tracing: Tracing | None) -> SetPart:
        return SetPart("survey", self._document.board.survey.but(tracing=tracing))

    def load(self, path: Path) -> None:
        """At first the image is fitted to the map."""
        self._loaded = str(path), (image := _read(str(path)))
        width, height = plane.extent(self._document.board.grid)
        scale = min(width / image.width(), height / image.height())
        self._document.do("Add a tracing image", self.edit(Tracing(file=str(path), scale=scale)))

    def paint(self, painter: QPainter, view: Box) -> None:
        tracing = self.tracing
        if tracing is None or "tracing" in self._document.terrain_cache.style.hidden:
            return
        if self._loaded[0] != tracing.file:
            try:
                self._loaded = tracing.file, _read(tracing.file)
            except BadInput as failure:
                self._loaded = tracing.file, None
                self._document.said.emit(str(failure))
        if image := self._loaded[1]:
            painter.save()
            painter.setOpacity(tracing.opacity / 100)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.translate(tracing.x, tracing.y)
            painter.rotate(tracing.degrees)
            painter.scale(tracing.scale, tracing.scale * tracing.stretch)
            painter.drawImage(0, 0, image)
            painter.restore()


class Aligner(PaintTool):
    """The first pair of clicks slides the image. The second turns and scales it about the first."""

    hint = (
        "Align the tracing image: click a landmark and where it belongs, then do the same with a second  ·  Esc cancels"
    )
    options = ()

    def __init__(self, box: Paintbox, layer: TracingLayer, done: Callable[[], None]) -> None:
        super().__init__(box)
        self._layer = layer
        self._done = done
        self._clicks: list[complex] = []

    def _point(self, pointer: Pointer) -> complex:
        snaps = len(self._clicks) % 2 and not pointer.shift
        return complex(*plane.centre(self.grid, pointer.at)) if snaps else complex(pointer.x, pointer.y)

    def press(self, pointer: Pointer) -> None:
        tracing = self._layer.tracing
        point = self._point(pointer)
        if (
            tracing is None
            or not self.box.may_change("tracing")
            or (self._clicks[1:] and abs(point - self._clicks[1]) < 1)
        ):
            return
        self._clicks.append(point)
        corner = complex(tracing.x, tracing.y)
        clicks = self._clicks
        if len(clicks) == 2:
            corner += clicks[1] - clicks[0]
            self.document.extend(self._layer.edit(tracing.but(x=corner.real, y=corner.imag)))
        elif len(clicks) == 4:
            twist = (clicks[3] - clicks[1]) / (clicks[2] - clicks[1])
            corner = clicks[1] + (corner - clicks[1]) * twist
            turned = {
                "scale": tracing.scale * abs(twist),
                "degrees": tracing.degrees + math.degrees(cmath.phase(twist)),
            }
            self._clicks = []
            self.document.do(
                "Align the tracing image", self._layer.edit(tracing.but(x=corner.real, y=corner.imag, **turned))
            )
            self._done()

    def cancel(self) -> None:
        clicks = self._clicks
        self._clicks = []
        if len(clicks) > 1:
            self.document.cancel()

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and len(self._clicks) % 2:
            ends = self._clicks[-1], self._point(pointer)
            paint_path(painter, np.array([(end.real, end.imag) for end in ends]), "#ffd54a", dashed=True)
        if len(self._clicks) > 1:
            paint_badge(
                painter, (self._clicks[1].real, self._clicks[1].imag), "1", "#b8342a", 9 / self.document.camera.zoom
            )

    def caption(self, pointer: Pointer) -> str:
        return _STEPS[len(self._clicks)]
