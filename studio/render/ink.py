"""Colours, pens and paths, made from numpy arrays."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, QDataStream, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen

from engine.grid.hexes import Floats
from engine.model.limits import BadInput

Lines = Floats | Sequence[Floats]
"""Polylines: an array of shape (lines, points, 2), or a list of arrays of any lengths."""

Paint = str | QColor

_ELEMENT = np.dtype([("draws", ">i4"), ("x", ">f8"), ("y", ">f8")])


def tint(colour: Paint, opacity: float = 1) -> QColor:
    made = QColor(colour)
    made.setAlphaF(made.alphaF() * opacity)
    return made


def rgb(colour: Paint) -> Floats:
    made = QColor(colour)
    return np.array([made.red(), made.green(), made.blue()], np.float32)


def blend(one: Paint, other: Paint, share: float) -> QColor:
    """`share` of the way from one colour to the other."""
    return QColor(*np.rint(rgb(one) * (1 - share) + rgb(other) * share).astype(int).tolist())


def pen(colour: Paint, width: float, flat: bool = False) -> QPen:
    """A flat pen has no round ends or corners, and strokes several times faster."""
    cap = Qt.PenCapStyle.FlatCap if flat else Qt.PenCapStyle.RoundCap
    join = Qt.PenJoinStyle.BevelJoin if flat else Qt.PenJoinStyle.RoundJoin
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, cap, join)


def path_of(lines: Lines, winding: bool = False) -> QPainterPath:
    """Qt reads a path from a stream several times faster than it takes one point by point."""
    path = QPainterPath()
    if len(lines):
        if isinstance(lines, np.ndarray):
            points = lines.reshape(-1, 2)
            starts = np.arange(len(lines)) * lines.shape[1]
        else:
            points = np.concatenate(lines)
            starts = np.cumsum([0, *map(len, lines[:-1])])
        elements = np.ones(len(points), _ELEMENT)
        elements["draws"][starts] = 0
        elements["x"], elements["y"] = np.rint(points.T * 64) / 64
        trailer = int(starts[-1]).to_bytes(4) + int(winding).to_bytes(4)
        stream = QByteArray(len(points).to_bytes(4) + elements.tobytes() + trailer)
        QDataStream(stream) >> path
    return path


def polyline(*points: tuple[float, float]) -> QPainterPath:
    return path_of(np.array([points], float))


def image_of(pixels: np.ndarray[tuple[int, ...], np.dtype[np.uint8]]) -> QImage:
    """An image from rows of premultiplied red, green, blue and alpha."""
    pixels = np.ascontiguousarray(pixels)
    shared = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888_Premultiplied)
    return shared.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def clear_image(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image


def pixels_of(image: QImage) -> np.ndarray[tuple[int, ...], np.dtype[np.uint8]]:
    """The rows of a 32-bit image as blue, green, red and alpha. They share its memory."""
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)


def encoded(image: QImage, kind: str) -> bytes:
    """As a PNG or JPEG file."""
    if not image.save(buffer := QBuffer(), kind, 92 if kind == "JPEG" else -1):  # type: ignore[call-overload]
        raise BadInput("The picture is too large for this machine's memory. Choose a smaller size.")
    return bytes(buffer.data().data())


def is_vector(painter: QPainter) -> bool:
    """Whether it keeps shapes as shapes, so that images of them would be a loss."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster
