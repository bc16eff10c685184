"""An image laid over the map to trace from."""

from pathlib import Path

from PySide6.QtGui import QImage, QImageReader, QPainter

from engine.edit.edits import SetPart
from engine.grid import plane
from engine.model.board import Tracing
from engine.model.limits import BadInput
from studio.document.document import Document
from studio.render.patch import Box


def _read_image(path: str) -> QImage:
    reader = QImageReader(path)
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    image = reader.read()
    if image.isNull():
        raise BadInput(f"{path}: The image could not be read: {reader.errorString()}.")
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class TracingLayer:
    """Reads and paints the tracing image. The scenario holds only its file's name and where it lies."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._file = ""
        self._image: QImage | None = None
        """What `_file` holds, or None if it could not be read."""

    @property
    def tracing(self) -> Tracing | None:
        return self._document.board.survey.tracing

    def has_image(self) -> bool:
        return self.tracing is not None

    def edit(self, tracing: Tracing | None) -> SetPart:
        """An edit that gives the map this tracing, or none."""
        return SetPart("survey", self._document.board.survey.but(tracing=tracing))

    def load(self, path: Path) -> None:
        """Lay an image over the map, scaled to fit it."""
        image = _read_image(str(path))
        self._file = str(path)
        self._image = image
        width, height = plane.extent(self._document.board.grid)
        scale = min(width / image.width(), height / image.height())
        self._document.do("Add a tracing image", self.edit(Tracing(file=str(path), scale=scale)))

    def _image_in(self, file: str) -> QImage | None:
        """The image in a file. If it cannot be read, the status bar says so once."""
        if file != self._file:
            self._file = file
            try:
                self._image = _read_image(file)
            except BadInput as failure:
                self._image = None
                self._document.said.emit(str(failure))
        return self._image

    def paint(self, painter: QPainter, view: Box) -> None:
        tracing = self.tracing
        if tracing is None or "tracing" in self._document.terrain_cache.style.hidden:
            return
        image = self._image_in(tracing.file)
        if image is None:
            return
        painter.save()
        painter.setOpacity(tracing.opacity / 100)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.translate(tracing.x, tracing.y)
        painter.rotate(tracing.degrees)
        painter.scale(tracing.scale, tracing.scale * tracing.stretch)
        painter.drawImage(0, 0, image)
        painter.restore()
