import numpy as np
from PySide6.QtGui import QImage


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def difference(one, other, tolerance=12):
    """The share of pixels that can be told apart."""
    return float((np.abs(pixels(one) - pixels(other)).max(axis=2) > tolerance).mean())
