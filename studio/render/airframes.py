"""Aircraft, seen from above."""

from PySide6.QtGui import QColor, QImage, QPainter

from engine.play.aids import Airframe
from studio.render.ink import clear_image, polyline

_NOSE = (24, 0), (19, 2), (10, 3)
_HALVES: dict[Airframe, tuple[tuple[float, float], ...]] = {
    "swept": (*_NOSE, (5, 4), (-8, 17), (-12, 17), (-9, 4), (-14, 4), (-20, 10), (-23, 10), (-21, 0)),
    "delta": (*_NOSE, (-15, 17), (-18, 17), (-18, 3), (-22, 2), (-22, 0)),
    "swing_wing": (*_NOSE, (3, 7), (-3, 21), (-7, 21), (-6, 5), (-12, 5), (-20, 11), (-23, 10), (-21, 0)),
    "straight": (*_NOSE, (6, 3), (4, 22), (-2, 22), (-4, 3), (-16, 2), (-17, 10), (-22, 10), (-22, 0)),
}
"""One half of each outline, with the nose to the right."""
_SIZE = 52


def airframe_image(airframe: Airframe, colour: QColor, sharpness: float) -> QImage:
    """An icon of an aircraft that flies towards the top right."""
    half = _HALVES[airframe]
    other_half = [(x, -y) for x, y in reversed(half)]
    side = round(_SIZE * sharpness)
    image = clear_image(side, side)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(sharpness, sharpness)
        painter.translate(_SIZE / 2, _SIZE / 2)
        painter.rotate(-45)
        painter.fillPath(polyline(*half, *other_half), colour)
    image.setDevicePixelRatio(sharpness)
    return image
