"""Flowing text and tables over pages."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEventLoop, QRectF, QSizeF, QUrl
from PySide6.QtGui import QImage, QPainter, QTextDocument, QTextFormat, QTextOption, QTextTable

from studio.publish.printing.pages import INK, Page, body
from studio.render.fonts import SANS, font

PIXELS_A_MM = 4
_INSET = 4
"""Text keeps this much further from the paper's sides than a map does."""
_MOST_TIDIED = 20
"""Pages of one table. Tidying each lays the whole table out again."""

Pictures = Mapping[str, Callable[[], QImage]]
"""By the name that an `img` gives as its source. Each is drawn only if its page is."""


class _Text(QTextDocument):
    pictures: Pictures

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        self.addResource(type, name, image := self.pictures[QUrl(name).toString()]())
        return image


def text_room(paper: tuple[float, float]) -> QRectF:
    return body(paper).adjusted(_INSET, 2, -_INSET, 0)


def _keep_rows_whole(text: QTextDocument, table: QTextTable) -> None:
    """Qt breaks a page between any two lines, so a row that would be cut is padded down to the next page."""
    page = text.pageSize().height()
    layout = text.documentLayout()
    for row in range(table.rows()):
        cells = [table.cellAt(row, column) for column in range(table.columns())]
        places = [layout.blockBoundingRect(cell.lastCursorPosition().block()) for cell in cells]
        top = min(rect.top() for rect in places)
        bottom = max(rect.bottom() for rect in places)
        for cell in cells if top // page != bottom // page and bottom - top < page / 4 else ():
            (format := cell.format().toTableCellFormat()).setTopPadding(page - top % page)
            cell.setFormat(format)


def _keep_tables_whole(text: QTextDocument) -> None:
    """A short table that would be cut by the end of a page starts the next."""
    page = text.pageSize().height()
    for table in text.rootFrame().childFrames():
        place = text.documentLayout().frameBoundingRect(table)
        format = table.frameFormat()
        if place.top() // page != (place.bottom() - 1) // page and place.height() < page / 2:
            format.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            table.setFrameFormat(format)
        elif isinstance(table, QTextTable) and place.height() < page * _MOST_TIDIED:
            _keep_rows_whole(text, table)


def typeset(title: str, markup: str, paper: tuple[float, float], pictures: Pictures) -> list[Page]:
    QEventLoop()  # A text starts timers, and on a worker's thread that needs the dispatcher that this makes.
    text = _Text()
    room = text_room(paper)
    text.pictures = pictures
    size = QSizeF(room.width(), room.height()) * PIXELS_A_MM
    text.setDefaultFont(font(SANS, 13))
    (wrapping := QTextOption()).setWrapMode(QTextOption.WrapMode.WordWrap)
    text.setDefaultTextOption(wrapping)
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setHtml(f'<body style="color: {INK}">{markup}</body>')
    text.setPageSize(size)
    _keep_tables_whole(text)

    def paint(number: int, painter: QPainter) -> None:
        painter.translate(room.topLeft())
        painter.scale(1 / PIXELS_A_MM, 1 / PIXELS_A_MM)
        painter.translate(0, -number * size.height())
        text.drawContents(painter, QRectF(-2, number * size.height(), size.width() + 4, size.height()))

    return [Page(title, paper, partial(paint, number)) for number in range(text.pageCount())]
