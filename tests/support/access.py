"""Finding controls that a screen reader could not name, or a keyboard could not reach."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)

from studio.widgets.canvas import MapCanvas

_CONTROLS = (
    QAbstractButton
    | QAbstractItemView
    | QAbstractSpinBox
    | QComboBox
    | QLineEdit
    | QPlainTextEdit
    | QSlider
    | QTabBar
    | MapCanvas
)
_COMPOUND = QAbstractSpinBox | QComboBox | QLineEdit | QTabBar


def _is_qts_own(control):
    """A part of a larger control."""
    return (
        isinstance(control, QHeaderView)
        or isinstance(control.parent(), _COMPOUND)
        or control.objectName().startswith("qt_")
        or control.inherits("QTableCornerButton")
    )


def inaccessible(window):
    for control in window.findChildren(QWidget):
        if isinstance(control, _CONTROLS) and control.isVisible() and not _is_qts_own(control):
            words = (
                control.accessibleName()
                or control.toolTip()
                or (isinstance(control, QAbstractButton) and control.text())
            )
            is_command = isinstance(control, QToolButton) and control.defaultAction() in window.actions()
            owner = control
            while owner.parent() and type(owner).__module__.startswith("PySide6"):
                owner = owner.parent()
            place = f"{type(control).__name__} in {type(owner).__name__}"
            if not words and not isinstance(control, QTabBar):
                yield f"{place} has no name"
            if not control.focusPolicy() & Qt.FocusPolicy.TabFocus and not is_command:
                yield f"{place} ({words}) takes no focus"


def clipped_or_raw(window):
    """Words that do not fit their panel or their label, and names that were meant for a program."""
    for area in window.findChildren(QScrollArea):
        if area.isVisible() and area.horizontalScrollBar().maximum() > 0 and not area.widget().inherits("OrgChart"):
            parts = [
                one
                for one in area.findChildren(QWidget)
                if one.isVisible() and isinstance(one, QLabel | QAbstractButton)
            ]
            widest = max(parts, key=lambda one: one.minimumSizeHint().width(), default=None)
            yield f"“{widest and widest.text()}” is too wide for its panel"
    for one in window.findChildren(QWidget):
        if one.isVisible() and isinstance(one, QLabel | QAbstractButton | QComboBox):
            texts = map(one.itemText, range(one.count())) if isinstance(one, QComboBox) else [one.text()]
            yield from (
                f"“{text}” is raw" for text in texts if re.search(r"\b[a-z]+_[a-z_]+\b", text) and "/" not in text
            )
