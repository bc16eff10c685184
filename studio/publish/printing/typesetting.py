"""Flowing text and tables over pages."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEventLoop, QRectF, QUrl
from PySide6.QtGui import QImage, QPainter, QTextDocument, QTextFormat, QTextOption, QTextTable

from studio.publish.printing.pages import INK, Page, body
from studio.render.fonts import SANS, font

PIXELS_PER_MM = 4
_INSET = 4
"""Text keeps this much further from the paper's sides than a map does."""
_MOST_PAGES_TIDIED = 20
"""The rows of a longer table are left as they fall, since moving each one lays the whole table out again."""
_TALLEST_WHOLE_ROW = 1 / 4
_TALLEST_WHOLE_TABLE = 1 / 2
"""As shares of a page. Anything taller may be cut, rather than leave a large gap."""

Pictures = Mapping[str, Callable[[], QImage]]
"""The way to draw each picture, by the name that an `img` gives as its source."""


class _IllustratedText(QTextDocument):
    """A document that draws each of its pictures only when the picture's page is painted."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        draw = self._pictures[QUrl(name).toString()]
        image = draw()
        self.addResource(type, name, image)
        return image


def text_room(paper: tuple[float, float]) -> QRectF:
    """The part of a page that text may fill, in millimetres."""
    return body(paper).adjusted(_INSET, 2, -_INSET, 0)


def _keep_rows_whole(text: QTextDocument, table: QTextTable) -> None:
    """Pad each row that would be cut down to the next page, since Qt breaks a page between any two lines."""
    page_height = text.pageSize().height()
    layout = text.documentLayout()
    for row in range(table.rows()):
        cells = [table.cellAt(row, column) for column in range(table.columns())]
        boxes = [layout.blockBoundingRect(cell.lastCursorPosition().block()) for cell in cells]
        top = min(box.top() for box in boxes)
        bottom = max(box.bottom() for box in boxes)
        is_cut = top // page_height != bottom // page_height
        if is_cut and bottom - top < page_height * _TALLEST_WHOLE_ROW:
            for cell in cells:
                cell_format = cell.format().toTableCellFormat()
                cell_format.setTopPadding(page_height - top % page_height)
                cell.setFormat(cell_format)


def _keep_tables_whole(text: QTextDocument) -> None:
    """Move each short table that would be cut to the next page. A longer one only keeps its rows whole."""
    page_height = text.pageSize().height()
    for table in text.rootFrame().childFrames():
        box = text.documentLayout().frameBoundingRect(table)
        is_cut = box.top() // page_height != (box.bottom() - 1) // page_height
        if is_cut and box.height() < page_height * _TALLEST_WHOLE_TABLE:
            table_format = table.frameFormat()
            table_format.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            table.setFrameFormat(table_format)
        elif isinstance(table, QTextTable) and box.height() < page_height * _MOST_PAGES_TIDIED:
            _keep_rows_whole(text, table)


def typeset(title: str, markup: str, paper: tuple[float, float], pictures: Pictures) -> list[Page]:
    """Flow some of Qt's rich text over as many pages as it needs."""
    QEventLoop()  # A text starts timers, and on a worker's thread that needs the dispatcher that this makes.
    room = text_room(paper)
    size = room.size() * PIXELS_PER_MM
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)
    text = _IllustratedText(pictures)
    text.setDefaultFont(font(SANS, 13))
    text.setDefaultTextOption(wrapping)
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setHtml(f'<body style="color: {INK}">{markup}</body>')
    text.setPageSize(size)
    _keep_tables_whole(text)

    def paint(number: int, painter: QPainter) -> None:
        top = number * size.height()
        painter.translate(room.topLeft())
        painter.scale(1 / PIXELS_PER_MM, 1 / PIXELS_PER_MM)
        painter.translate(0, -top)
        # A table's border lies just outside the text's width.
        text.drawContents(painter, QRectF(-2, top, size.width() + 4, size.height()))

    return [Page(title, paper, partial(paint, number)) for number in range(text.pageCount())]
