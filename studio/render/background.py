"""Drawing terrain in the background: in a worker process or, until that has started, on a thread."""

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
from studio.render.worker_process import WorkerFailed, WorkerProcess

_THREAD = ThreadPoolExecutor(1, "map drawing")


@cache  # This keeps the application alive.
def _prepare_worker() -> QGuiApplication:
    """Start Qt in the worker, and draw something, so that no brush stroke waits for an import or a font."""
    application = QGuiApplication(["hexfront", "-platform", "offscreen"])
    board = random_board(Grid(9, 9), Landscape())
    Drawing(board, Style(find_tilesets().of(board)), QRect(0, 0, 400, 400), 1).draw()
    return application


@cache
def _worker() -> WorkerProcess:
    return WorkerProcess(_prepare_worker)


def _draw_as_bytes(drawing: Drawing) -> bytes:
    """The pixels of a drawing, in a form that can be sent between processes."""
    image = drawing.draw()
    return bytes(image.constBits())


def _draw(drawing: Drawing) -> QImage:
    if _worker().ready:
        with suppress(WorkerFailed):
            pixels = _worker().call(_draw_as_bytes, drawing)
            size = drawing.pixels.size()
            return QImage(pixels, size.width(), size.height(), QImage.Format.Format_RGB32).copy()
    return drawing.draw()


def start_worker() -> None:
    """Start the worker process if it is not running, without waiting for it."""
    _THREAD.submit(_worker)


def draw_soon(drawing: Drawing) -> "Future[QImage]":
    """Queue a drawing behind any that are under way."""
    return _THREAD.submit(_draw, drawing)
