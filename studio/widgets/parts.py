"""Small building blocks for panels. A designer's text always goes in as plain text."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QCompleter,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.play.views import Facts
from studio.widgets.theme import icon

W = TypeVar("W", bound=QWidget)


def configured(widget: W, **properties: object) -> W:
    """A widget with some of its Qt properties set."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name}")
    return widget


def named(widget: W, name: str) -> W:
    """A control with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` picks a style: muted, strong, error, section, title, headline, caption or banner."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(role)
    made.setWordWrap(wrap)
    made.setText(text)
    if wrap:
        made.setMinimumWidth(40)
    return made


def tip(text: str) -> str:
    """Text for a tooltip, which would otherwise be read as HTML if it looked like it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Text for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], icon_name: str = "", primary: bool = False) -> QPushButton:
    made = QPushButton(literal(text))
    made.setAutoDefault(False)
    made.setObjectName("primary" if primary else "")
    if icon_name:
        made.setIcon(icon(icon_name, "#1b1e23" if primary else "text"))
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon_name: str, help: str, clicked: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setToolTip(tip(help))
    made.setAccessibleName(help)
    made.clicked.connect(lambda: clicked())
    return made


def search_box(prompt: str, typed: Callable[[str], object]) -> QLineEdit:
    made = named(QLineEdit(placeholderText=prompt, clearButtonEnabled=True), prompt)
    made.addAction(icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    made.textChanged.connect(typed)
    return made


def searchable(box: QComboBox, titles: list[str]) -> QComboBox:
    """Fill a long drop-down list, and let any part of a title be typed to find it."""
    box.addItems(titles)
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    if completer := box.completer():
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    return box


def matches(query: str, text: str) -> bool:
    return all(word in text.casefold() for word in query.casefold().split())


def _boxed(layout: QBoxLayout, parts: tuple[QWidget | None, ...], margin: int, spacing: int) -> QWidget:
    box = QWidget()
    box.setLayout(layout)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part)
    return box


def row(*parts: QWidget | None, margin: int = 0, spacing: int = 6) -> QWidget:
    """None stands for a stretch."""
    return _boxed(QHBoxLayout(), parts, margin, spacing)


def column(*parts: QWidget | None, margin: int = 0, spacing: int = 6) -> QWidget:
    return _boxed(QVBoxLayout(), parts, margin, spacing)


def tight(widget: W) -> W:
    """A widget that takes no more width than it needs."""
    widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
    return widget


def spring() -> QWidget:
    made = QWidget()
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    return area


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def picture_icon(image: QImage) -> QIcon:
    """An icon that keeps its colours when its row is selected."""
    made = QIcon()
    pixmap = QPixmap.fromImage(image)
    for mode in QIcon.Mode.Normal, QIcon.Mode.Selected:
        made.addPixmap(pixmap, mode)
    return made


class WidgetHolder(QWidget):
    """Holds one widget at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def hold(self, widget: QWidget | None) -> None:
        empty(self._layout)
        if widget:
            self._layout.addWidget(widget)


class FactSheet(QWidget):
    """Headings, each with its text."""

    def __init__(self) -> None:
        super().__init__()
        self.facts: Facts = []
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(3)
        self._layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)

    def show_facts(self, facts: Facts) -> None:
        if facts != self.facts:
            self.facts = facts
            while self._layout.rowCount():
                self._layout.removeRow(0)
            for heading, text in facts:
                self._layout.addRow(label(heading, "muted"), label(text, wrap=True))
