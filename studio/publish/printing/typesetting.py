"""Flowing text and tables over pages."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, QUrl
from PySide6.QtGui import QImage, QPainter, QTextDocument

from studio.publish.printing.pages import INK, Page, body
from studio.render.fonts import SANS, font

PIXELS_A_MM = 4
_INSET = 4
"""Text keeps this much further from the paper's sides than a map does."""

Pictures = Mapping[str, Callable[[], QImage]]
"""By the name that an `img` gives as its source. Each is drawn only if its page is."""


class _Text(QTextDocument):
    pictures: Pictures

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        self.addResource(type, name, image := self.pictures[QUrl(name).toString()]())
        return image


def text_room(paper: tuple[float, float]) -> QRectF:
    return body(paper).adjusted(_INSET, 2, -_INSET, 0)


def typeset(title: str, markup: str, paper: tuple[float, float], pictures: Pictures) -> list[Page]:
    text, room = _Text(), text_room(paper)
    text.pictures, size = pictures, QSizeF(room.width(), room.height()) * PIXELS_A_MM
    text.setDefaultFont(font(SANS, 13))
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setHtml(f'<body style="color: {INK}">{markup}</body>')
    text.setPageSize(size)

    def paint(number: int, painter: QPainter) -> None:
        painter.translate(room.topLeft())
        painter.scale(1 / PIXELS_A_MM, 1 / PIXELS_A_MM)
        painter.translate(0, -number * size.height())
        text.drawContents(painter, QRectF(-2, number * size.height(), size.width() + 4, size.height()))

    return [Page(title, paper, partial(paint, number)) for number in range(text.pageCount())]
