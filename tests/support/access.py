"""Finding controls that a screen reader could not name, or a keyboard could not reach."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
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
