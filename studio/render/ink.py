"""Colours, pens and paths, made from numpy arrays."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, QDataStream, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen

from engine.grid.hexes import Floats
from engine.model.limits import BadInput

Lines = Floats | Sequence[Floats]
"""Polylines: an array of shape (lines, points, 2), or a list of arrays of any lengths."""

Paint = str | QColor

Pixels = np.ndarray[tuple[int, ...], np.dtype[np.uint8]]

_ELEMENT = np.dtype([("draws", ">i4"), ("x", ">f8"), ("y", ">f8")])
"""A point of a path as Qt streams it. `draws` is 0 to move there, and 1 to draw a line there."""
_PATH_PRECISION = 64
"""The points of a path are rounded to this many parts of a unit."""
_JPEG_QUALITY = 92
_DEFAULT_QUALITY = -1


def with_opacity(colour: Paint, opacity: float = 1) -> QColor:
    """A colour with its opacity multiplied by a share."""
    tinted = QColor(colour)
    tinted.setAlphaF(tinted.alphaF() * opacity)
    return tinted


def rgb(colour: Paint) -> Floats:
    """A colour's red, green and blue, from 0 to 255."""
    parsed = QColor(colour)
    return np.array([parsed.red(), parsed.green(), parsed.blue()], np.float32)


def blend(start: Paint, end: Paint, share: float) -> QColor:
    """The colour that is `share` of the way from one colour to another."""
    mixed = rgb(start) * (1 - share) + rgb(end) * share
    return QColor(*np.rint(mixed).astype(int).tolist())


def pen(colour: Paint, width: float, flat: bool = False) -> QPen:
    """A solid pen with round ends and corners. A flat pen has neither, and strokes several times faster."""
    cap = Qt.PenCapStyle.FlatCap if flat else Qt.PenCapStyle.RoundCap
    join = Qt.PenJoinStyle.BevelJoin if flat else Qt.PenJoinStyle.RoundJoin
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, cap, join)


def path_of(lines: Lines, winding: bool = False) -> QPainterPath:
    """A path of some polylines. When it is filled, shapes that overlap cut holes in each other, unless `winding`."""
    path = QPainterPath()
    if not len(lines):
        return path
    if isinstance(lines, np.ndarray):
        points = lines.reshape(-1, 2)
        starts = np.arange(len(lines)) * lines.shape[1]
    else:
        points = np.concatenate(lines)
        starts = np.cumsum([0, *map(len, lines[:-1])])
    elements = np.ones(len(points), _ELEMENT)
    elements["draws"][starts] = 0
    elements["x"], elements["y"] = np.rint(points.T * _PATH_PRECISION) / _PATH_PRECISION
    # Qt reads a path from a stream several times faster than it takes one point by point.
    count = len(points).to_bytes(4)
    last_start = int(starts[-1]).to_bytes(4)
    fill_rule = int(winding).to_bytes(4)
    stream = QByteArray(count + elements.tobytes() + last_start + fill_rule)
    QDataStream(stream) >> path
    return path


def polyline(*points: tuple[float, float]) -> QPainterPath:
    return path_of(np.array([points], float))


def star(points: int, outer_radius: float, inner_radius: float) -> QPainterPath:
    """A star around the origin, with one point straight up."""
    corners = []
    for corner in range(2 * points + 1):
        angle = corner * math.pi / points
        radius = inner_radius if corner % 2 else outer_radius
        corners.append((math.sin(angle) * radius, -math.cos(angle) * radius))
    return polyline(*corners)


def image_of(pixels: Pixels) -> QImage:
    """An image from rows of premultiplied red, green, blue and alpha."""
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape[:2]
    shared = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
    return shared.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def clear_image(width: int, height: int) -> QImage:
    """A transparent image."""
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image


def pixels_of(image: QImage) -> Pixels:
    """The rows of a 32-bit image as blue, green, red and alpha. They share its memory."""
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)


def encoded(image: QImage, kind: str) -> bytes:
    """An image as the bytes of a file, whose kind is "PNG" or "JPEG"."""
    buffer = QBuffer()
    quality = _JPEG_QUALITY if kind == "JPEG" else _DEFAULT_QUALITY
    if not image.save(buffer, kind, quality):  # type: ignore[call-overload]
        raise BadInput("The picture is too large for this machine's memory. Choose a smaller size.")
    return bytes(buffer.data().data())


def is_vector(painter: QPainter) -> bool:
    """Whether a painter keeps shapes as shapes, so that images of them would be a loss."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster
