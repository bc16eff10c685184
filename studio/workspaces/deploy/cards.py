"""A list whose rows are cards: a heading above a sentence, which wraps."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.model.problems import Problem
from studio.widgets.parts import configured, named, tip
from studio.widgets.theme import COLOURS, icon

_Index = QModelIndex | QPersistentModelIndex
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_GAP = 4
"""Between one card and the next."""
_PADDING = 5
_TEXT_LEFT = 13
_BAR_WIDTH = 4
_ICON_SIZE = 16
_TALLEST = 9999


class Card(NamedTuple):
    """How a record is listed. Its heading and its remark may be empty."""

    id: str
    heading: str
    sentence: str
    remark: str = ""
    colour: str = ""
    """Its side's colour, if it has a side."""
    problem: Problem | None = None


class _Paragraph(NamedTuple):
    text: str
    font: QFont
    colour: QColor
    height: int


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, view: "CardList") -> None:
        super().__init__(view)
        self._view = view

    def _text_width(self, card: Card) -> int:
        right_margin = 2 * _PADDING + _ICON_SIZE if card.problem else _PADDING
        return self._view.viewport().width() - _TEXT_LEFT - right_margin

    def _paragraphs(self, card: Card) -> list[_Paragraph]:
        plain = self._view.font()
        bold = QFont(plain)
        bold.setBold(True)
        room = QRect(0, 0, self._text_width(card), _TALLEST)
        parts = (card.heading, bold, "text"), (card.sentence, plain, "text"), (card.remark, plain, "muted")
        return [
            _Paragraph(text, font, COLOURS[colour], QFontMetrics(font).boundingRect(room, _WRAPPED, text).height())
            for text, font, colour in parts
            if text
        ]

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        text_height = sum(paragraph.height for paragraph in self._paragraphs(self._view.cards[index.row()]))
        return QSize(self._view.viewport().width(), text_height + 2 * _PADDING + _GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        card = self._view.cards[index.row()]
        box = option.rect.adjusted(0, 0, 0, -_GAP)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.fillRect(box, COLOURS["chosen" if is_selected else "heading"])
        bar = QRect(box.topLeft(), QSize(_BAR_WIDTH, box.height()))
        painter.fillRect(bar, QColor(card.colour) if card.colour else COLOURS["faint"])
        top = box.top() + _PADDING
        if card.problem:
            is_error = card.problem.severity == "error"
            sign = icon("close-circle", "error") if is_error else icon("alert", "warning")
            sign.paint(painter, QRect(box.right() - _PADDING - _ICON_SIZE, top + 2, _ICON_SIZE, _ICON_SIZE))
        for text, font, colour, height in self._paragraphs(card):
            painter.setFont(font)
            painter.setPen(colour)
            painter.drawText(QRect(box.left() + _TEXT_LEFT, top, self._text_width(card), height), _WRAPPED, text)
            top += height
        painter.restore()


class CardList(QListWidget):
    """Shows some cards or, while there are none, its `placeholder`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(named(self, name), wordWrap=True, minimumHeight=60)
        self.cards: list[Card] = []
        self.placeholder = ""
        self.setItemDelegate(_CardDelegate(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def selected_id(self) -> str | None:
        indexes = self.selectedIndexes()
        return self.cards[indexes[0].row()].id if indexes else None

    def select(self, id: str | None) -> None:
        """Select the card with an id or, if there is none such, no card."""
        ids = [card.id for card in self.cards]
        if id in ids:
            self.setCurrentRow(ids.index(id))
        else:
            self.clearSelection()

    def show_cards(self, cards: list[Card]) -> None:
        """Replace the cards. What is selected, and how far the list is scrolled, stay as they were."""
        self.viewport().update()
        if cards == self.cards:
            return
        selected_id = self.selected_id
        scroll_position = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self.cards = cards
            for card in cards:
                item = QListWidgetItem("\n".join(filter(None, (card.heading, card.sentence, card.remark))), self)
                item.setToolTip(tip(str(card.problem or "")))
            self.select(selected_id)
        self.doItemsLayout()  # Until then, the scroll bar has no range.
        self.verticalScrollBar().setValue(scroll_position)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cards:
            with QPainter(self.viewport()) as painter:
                painter.setPen(COLOURS["muted"])
                painter.drawText(self.viewport().rect(), _WRAPPED, self.placeholder)
