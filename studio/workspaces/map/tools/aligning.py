"""The tool that aligns the tracing image by two landmarks.

Points are complex numbers here, so that one multiplication both turns and scales.
"""

import cmath
import math
from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.model.board import Tracing
from studio.render.patch import Box
from studio.render.pieces import SELECTED, paint_badge
from studio.render.quick_marks import paint_path
from studio.widgets.canvas import Pointer
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tools.base import PaintTool
from studio.workspaces.map.tracing import TracingLayer

_PROMPTS = (
    "Click a landmark in the image",
    "Click the hex where it belongs (Shift for an exact point)",
    "Click a second landmark, far from the first",
    "Click the hex where that belongs (Shift for an exact point)",
)


class Aligner(PaintTool):
    """The first pair of clicks slides the image. The second turns and scales it about the first."""

    hint = (
        "Align the tracing image: click a landmark and where it belongs, then do the same with a second  ·  Esc cancels"
    )
    options = ()

    def __init__(self, paintbox: Paintbox, layer: TracingLayer, done: Callable[[], None]) -> None:
        super().__init__(paintbox)
        self._layer = layer
        self._done = done
        self._clicks: list[complex] = []
        """The answers to `_PROMPTS` so far."""

    @property
    def _holds_landmark(self) -> bool:
        """Whether the next click says where a landmark belongs."""
        return len(self._clicks) % 2 == 1

    @property
    def _pivot(self) -> complex | None:
        """Where the first landmark has been put, or None until it has."""
        return self._clicks[1] if len(self._clicks) > 1 else None

    def _point(self, pointer: Pointer) -> complex:
        if self._holds_landmark and not pointer.shift:
            return complex(*plane.centre(self.grid, pointer.at))
        return complex(pointer.x, pointer.y)

    def press(self, pointer: Pointer) -> None:
        tracing = self._layer.tracing
        if tracing is None or not self.paintbox.may_change("tracing"):
            return
        point = self._point(pointer)
        if self._pivot is not None and abs(point - self._pivot) < 1:
            return  # A point on the pivot would scale the image to nothing, or without limit.
        self._clicks.append(point)
        match self._clicks:
            case [landmark, target]:
                self._slide(tracing, target - landmark)
            case [_, pivot, landmark, target]:
                self._turn_and_scale(tracing, pivot, (target - pivot) / (landmark - pivot))

    def _slide(self, tracing: Tracing, offset: complex) -> None:
        moved = tracing.but(x=tracing.x + offset.real, y=tracing.y + offset.imag)
        self.document.extend(self._layer.edit(moved))

    def _turn_and_scale(self, tracing: Tracing, pivot: complex, factor: complex) -> None:
        corner = pivot + (complex(tracing.x, tracing.y) - pivot) * factor
        aligned = tracing.but(
            x=corner.real,
            y=corner.imag,
            scale=tracing.scale * abs(factor),
            degrees=tracing.degrees + math.degrees(cmath.phase(factor)),
        )
        self._clicks = []
        self.document.do("Align the tracing image", self._layer.edit(aligned))
        self._done()

    def cancel(self) -> None:
        has_slid = self._pivot is not None
        self._clicks = []
        if has_slid:
            self.document.cancel()

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and self._holds_landmark:
            ends = self._clicks[-1], self._point(pointer)
            paint_path(painter, np.array([(end.real, end.imag) for end in ends]), SELECTED, dashed=True)
        pivot = self._pivot
        if pivot is not None:
            radius = 9 / self.document.camera.zoom  # The same size on screen at any zoom.
            paint_badge(painter, (pivot.real, pivot.imag), "1", "#b8342a", radius)

    def caption(self, pointer: Pointer) -> str:
        return _PROMPTS[len(self._clicks)]
