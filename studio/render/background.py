"""Drawing terrain in the background: in a helper process or, until that has started, on a thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication, QImage

from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.templates.tilesets import find_tilesets
from studio.render.patch import Style
from studio.render.terrain import Drawing
from studio.render.worker_process import HelperFailed, WorkerProcess

_THREAD = ThreadPoolExecutor(1, "map drawing")


@cache
def _prepare() -> QGuiApplication:
    """Start Qt there, and draw something, so that no stroke waits for an import or a font."""
    application = QGuiApplication(["hexfront", "-platform", "offscreen"])
    board = random_board(Grid(9, 9), Landscape())
    Drawing(board, Style(find_tilesets().of(board)), QRect(0, 0, 400, 400), 1).draw()
    return application


@cache
def _helper() -> WorkerProcess:
    return WorkerProcess(_prepare)


def _pixels(drawing: Drawing) -> bytes:
    image = drawing.draw()
    return bytes(image.constBits())


def _draw(drawing: Drawing) -> QImage:
    if _helper().ready:
        with suppress(HelperFailed):
            pixels = _helper().call(_pixels, drawing)
            size = drawing.pixels.size()
            return QImage(pixels, size.width(), size.height(), QImage.Format.Format_RGB32).copy()
    return drawing.draw()


def start_helper() -> None:
    _THREAD.submit(_helper)


def draw_soon(drawing: Drawing) -> "Future[QImage]":
    return _THREAD.submit(_draw, drawing)
