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
    """A plain text. `role` picks a style: muted, strong, error, section, title, headline, caption or banner."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(role)
    widget.setWordWrap(wrap)
    widget.setText(text)
    if wrap:
        widget.setMinimumWidth(40)  # Otherwise its longest word would widen the panel.
    return widget


def tip(text: str) -> str:
    """Text for a tooltip, which would otherwise be read as HTML if it looked like it."""
    escaped = html.escape(text).replace("\n", "<br>")
    return f"<qt>{escaped}</qt>" if text else ""


def literal(text: str) -> str:
    """Text for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], icon_name: str = "", primary: bool = False) -> QPushButton:
    """A push button. A primary one is the main thing to do, and has the accent colour."""
    widget = QPushButton(literal(text))
    widget.setAutoDefault(False)
    widget.setObjectName("primary" if primary else "")
    if icon_name:
        widget.setIcon(icon(icon_name, "#1b1e23" if primary else "text"))
    widget.clicked.connect(lambda: clicked())  # Qt would pass it an argument.
    return widget


def icon_button(icon_name: str, help: str, clicked: Callable[[], object]) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(icon_name))
    widget.setToolTip(tip(help))
    widget.setAccessibleName(help)
    widget.clicked.connect(lambda: clicked())  # Qt would pass it an argument.
    return widget


def search_box(prompt: str, typed: Callable[[str], object]) -> QLineEdit:
    box = named(QLineEdit(placeholderText=prompt, clearButtonEnabled=True), prompt)
    box.addAction(icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    box.textChanged.connect(typed)
    return box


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
    """Whether a text has every word of a query, in any order and any case."""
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
    """Some widgets side by side. None stands for a stretch."""
    return _boxed(QHBoxLayout(), parts, margin, spacing)


def column(*parts: QWidget | None, margin: int = 0, spacing: int = 6) -> QWidget:
    """Some widgets one under another. None stands for a stretch."""
    return _boxed(QVBoxLayout(), parts, margin, spacing)


def tight(widget: W) -> W:
    """A widget that takes no more width than it needs."""
    widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
    return widget


def spacer() -> QWidget:
    """An empty widget that takes up any spare width, as in a toolbar."""
    widget = QWidget()
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    return area


def clear_layout(layout: QLayout) -> None:
    """Remove and delete all that a layout holds."""
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def picture_icon(image: QImage) -> QIcon:
    """An icon that keeps its colours when its row is selected."""
    both_modes = QIcon()
    pixmap = QPixmap.fromImage(image)
    for mode in QIcon.Mode.Normal, QIcon.Mode.Selected:
        both_modes.addPixmap(pixmap, mode)
    return both_modes


class WidgetHolder(QWidget):
    """Holds one widget at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def hold(self, widget: QWidget | None) -> None:
        """Show a widget, or none, and delete the one that was there."""
        clear_layout(self._layout)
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
