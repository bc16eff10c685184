"""A short list of the ways in which one side can play, each with a bar for what it takes."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from studio.publish.balance_verdict import ShareRow
from studio.render.fonts import one_line
from studio.widgets.parts import tip
from studio.widgets.theme import COLOURS

_Index = QModelIndex | QPersistentModelIndex
_ROW_HEIGHT = 22
_PADDING = 6
_BAR = QSize(70, 10)
_FIGURE_WIDTH = 40


class _ShareDelegate(QStyledItemDelegate):
    def __init__(self, view: "ShareList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(1, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row = self._view.rows[index.row()]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, COLOURS["chosen"])
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, COLOURS["hover"])
        box = option.rect.adjusted(_PADDING, 0, -_PADDING, 0)
        bar = QRect(box.right() - _FIGURE_WIDTH - _BAR.width(), box.center().y() - 4, _BAR.width(), _BAR.height())
        words = QRect(box.left(), box.top(), bar.left() - box.left() - _PADDING, box.height())
        painter.fillRect(bar, COLOURS["line"])
        bar.setWidth(round(_BAR.width() * row.share))
        painter.fillRect(bar, self._view.colour)
        on_the_right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        metrics = painter.fontMetrics()
        room = words.width() - metrics.horizontalAdvance(f" {row.remark}")
        painter.save()
        painter.setPen(COLOURS["error" if row.is_alarming else "muted"])
        painter.drawText(words, on_the_right, row.remark)
        painter.setPen(COLOURS["error" if row.is_alarming else "text"])
        name = metrics.elidedText(one_line(row.name), Qt.TextElideMode.ElideRight, room)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(box, on_the_right, f"{row.share:.0%}")
        painter.restore()


class ShareList(QListWidget):
    """It is as tall as its rows, so that it never scrolls by itself."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ShareRow] = []
        self.colour = QColor()
        self.setItemDelegate(_ShareDelegate(self))
        self.setMouseTracking(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_rows(self, rows: list[ShareRow], colour: str, selected: int = -1) -> None:
        """Show some rows. The items are kept, so that live figures do not disturb a click."""
        self.rows = rows
        self.colour = QColor(colour)
        with QSignalBlocker(self):
            while self.count() > len(rows):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(rows) - self.count()))
            for place, row in enumerate(rows):
                text = f"{row.name}: {row.share:.0%}"
                self.item(place).setText(text)
                self.item(place).setToolTip(tip(text))
            self.setCurrentRow(selected)
        self.setFixedHeight(_ROW_HEIGHT * len(rows) + 2)
        self.viewport().update()
