"""A scenario as one picture: PNG, JPEG or SVG."""

import math
from pathlib import Path
from typing import Annotated

from pydantic import Field
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from engine.disk.saving import write_whole
from engine.grid import plane
from engine.model.fields import optional
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from studio.publish.drawing import SMOOTH, MapDrawing, MapOptions, Progress, ignore_progress
from studio.publish.frame import Frame
from studio.render.ink import encoded

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".svg": "SVG"}
MOST_PIXELS = 64_000_000
_LONGEST_SIDE = 30_000


class PictureOptions(MapOptions):
    frame: bool = Field(default=True, title="Title, key and scale")
    size: Annotated[int | None, optional("Automatic", 1, 800)] = Field(
        default=None, title="Size (%)", description="At 100% a hex is 72 pixels wide. Automatic is that, if it fits."
    )


def largest_size(scenario: Scenario) -> int:
    """The largest size at which a picture of the map can be made, as a percentage."""
    width, height = plane.extent(scenario.board.grid)
    zoom_for_area = math.sqrt(MOST_PIXELS / (width * height))
    zoom_for_side = _LONGEST_SIDE / max(width, height)
    return int(100 * min(zoom_for_area, zoom_for_side))


def picture_zoom(scenario: Scenario, options: PictureOptions) -> float:
    """The zoom for a picture. Raises `BadInput` if the size asked for is too large."""
    largest = largest_size(scenario)
    if options.size and options.size > largest:
        width, height = (round(side * largest / 100) for side in plane.extent(scenario.board.grid))
        raise BadInput(
            f"At {options.size}% the picture would be too large to make. The largest size that fits is {largest}%,"
            f" at which the map is {width:,} × {height:,} pixels."
        )
    return (options.size or min(largest, 100)) / 100


def framed(scenario: Scenario, options: PictureOptions, zoom: float) -> Frame:
    return Frame(MapDrawing(scenario, options, zoom), options.frame)


def draw_picture(frame: Frame, progress: Progress = ignore_progress) -> QImage:
    image = QImage(frame.size, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        frame.paint(painter, progress)
    return image


def save_picture(
    scenario: Scenario, path: Path, options: PictureOptions, progress: Progress = ignore_progress
) -> QSize:
    """Save a picture in the format that the path's suffix names, and return its size."""
    kind = FORMATS[path.suffix.lower()]
    if kind == "SVG":
        from studio.publish.vector import draw_svg  # Qt's SVG library is loaded only if it is needed.

        zoom = (options.size or 100) / 100
        content, size = draw_svg(scenario, options, options.frame, zoom, progress)
    else:
        frame = framed(scenario, options, picture_zoom(scenario, options))
        image = draw_picture(frame, progress)
        image.setText("Title", scenario.about.title)
        image.setText("Copyright", "\n".join(scenario.credits))
        content = encoded(image, kind)
        size = image.size()
    write_whole(path, content)
    return size
