"""Editors for single values."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QDate, QEvent, QLocale, QObject, Qt, QTime
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDateEdit,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTimeEdit,
)

from engine.grid.hexes import Hex
from engine.model.fields import Spec, is_hex, read_moment
from engine.model.scenario import Scenario
from engine.model.victory import Goal
from engine.model.victory_wording import goal_in_words
from engine.model.wording import name_of
from engine.model.words import titled
from studio.widgets.background import Cancelled
from studio.widgets.forms.base import Context, Editor
from studio.widgets.parts import button, configured, icon_button, literal, named

_HUGE = 999_999_999
"""The limit of a number that declares none."""
_DECIMALS = 5
_MIXED = "Mixed"
_EARLIEST_DATE = QDate(100, 1, 1)
"""Qt's date boxes go back no further."""


class Switch(Editor):
    """A tick box."""

    wide = True

    def build(self) -> None:
        self._box = QCheckBox(literal(self.spec.title))
        self._box.checkStateChanged.connect(lambda state: self.commit(state == Qt.CheckState.Checked))
        self.lay(self._box)

    def display(self, value: Any) -> None:
        self._box.setTristate(False)
        self._box.setCheckState(Qt.CheckState.Checked if value is True else Qt.CheckState.Unchecked)

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._box.setCheckState(Qt.CheckState.PartiallyChecked)


class _SpinBox(QDoubleSpinBox):
    """A spin box that shows no trailing zeros. While it is `mixed`, its least value stands for none, and is blank."""

    mixed = False

    def textFromValue(self, value: float) -> str:
        if self.mixed and value == self.minimum():
            return ""
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text


class Number(Editor):
    """A whole or decimal number. An optional one is unset one step below its range."""

    def build(self) -> None:
        spec = self.spec
        decimals = 0 if spec.kind == "whole" else _DECIMALS
        self._box = configured(_SpinBox(), keyboardTracking=False, decimals=decimals)
        self._least = -_HUGE if spec.low is None else spec.low
        if spec.unset is not None:
            self._least -= 1
        self._box.setRange(self._least, _HUGE if spec.high is None else spec.high)
        self._set_mixed(False)
        self._box.setMinimumWidth(70)
        self._box.valueChanged.connect(self._take)
        self.lay(self._box)

    def _take(self, value: float) -> None:
        if value < self._least:  # This stands for differing values, and is no entry.
            return
        if self.spec.unset is not None and value < self._least + 1:
            self.commit(None)
        else:
            self.commit(int(value) if self.spec.kind == "whole" else value)

    def _set_mixed(self, mixed: bool) -> None:
        self._box.mixed = mixed
        self._box.setMinimum(self._least - 1 if mixed else self._least)
        self._box.setSpecialValueText("" if mixed else self.spec.unset or "")
        self._box.lineEdit().setPlaceholderText(_MIXED if mixed else "")

    def display(self, value: Any) -> None:
        self._set_mixed(False)
        known = isinstance(value, int | float) and abs(value) <= _HUGE
        self._box.setValue(value if known else self._box.minimum())

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._set_mixed(True)
        self._box.setValue(self._box.minimum())


class Text(Editor):
    """One line of text."""

    def build(self) -> None:
        self._line = QLineEdit(placeholderText=self.spec.unset or "")
        if self.spec.kind == "text" and self.spec.most:
            self._line.setMaxLength(self.spec.most)
        self._line.editingFinished.connect(self._finished)
        self.lay(self._line)

    def _finished(self) -> None:
        if self._line.isModified():
            self._line.setModified(False)
            self.commit(self._read(self._line.text()))

    def _read(self, text: str) -> Any:
        """The value that some typed text stands for."""
        if not text and self.spec.unset:
            return None
        return text

    def display(self, value: Any) -> None:
        self._line.setText("" if value is None else str(value))
        self._line.setPlaceholderText(self.spec.unset or "")
        self._line.setCursorPosition(0)

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._line.clear()
        self._line.setPlaceholderText(_MIXED)


class Figures(Text):
    """A short list of whole numbers, on one line."""

    def _read(self, text: str) -> Any:
        return [int(figure) for figure in re.findall(r"-?\d{1,9}", text)]

    def display(self, value: Any) -> None:
        super().display(", ".join(map(str, value)) if isinstance(value, list) else value)


class Prose(Editor):
    """Several lines of text, which are taken when the designer leaves them."""

    def build(self) -> None:
        self._text = QPlainTextEdit(tabChangesFocus=True)
        self._text.setFixedHeight(84)
        self._text.setMinimumWidth(100)
        self.lay(self._text)
        self._text.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide) and self._text.document().isModified():
            self._text.document().setModified(False)
            self.commit(self._text.toPlainText())
        return False

    def display(self, value: Any) -> None:
        text = str(value or "")
        if text != self._text.toPlainText():  # Setting it again would move the cursor.
            self._text.setPlainText(text)
        self._text.setPlaceholderText("")

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._text.setPlainText("")
        self._text.setPlaceholderText(_MIXED)


class Moment(Editor):
    """A date, which can be picked from a calendar, and a time of day."""

    def build(self) -> None:
        self._date = configured(QDateEdit(), calendarPopup=True, displayFormat="d MMM yyyy", keyboardTracking=False)
        self._date.setLocale(QLocale(QLocale.Language.English))  # Dates are in English wherever else they are shown.
        self._date.setMinimumDate(_EARLIEST_DATE)
        self._time = configured(named(QTimeEdit(), "Time of day"), displayFormat="HH:mm", keyboardTracking=False)
        self._date.dateChanged.connect(self._take)
        self._time.timeChanged.connect(self._take)
        self.lay(self._date, self._time)

    def _take(self) -> None:
        self.commit(f"{self._date.date().toString('yyyy-MM-dd')} {self._time.time().toString('HH:mm')}")

    def display(self, value: Any) -> None:
        if moment := read_moment(str(value)) or read_moment(str(self.spec.default)):
            self._date.setDate(QDate(moment.year, moment.month, moment.day))
            self._time.setTime(QTime(moment.hour, moment.minute))


class _Picked(Editor):
    """A value that is picked by way of a button. An optional one has another button to clear it."""

    def _lay_button(self, picker: QPushButton) -> None:
        self._button = picker
        if self.spec.unset:
            self.lay(picker, icon_button("close", self.spec.unset, lambda: self._set(None)))
        else:
            self.lay(picker)

    def _set(self, value: Any) -> None:
        self.display(value)
        self.commit(value)


class Colour(_Picked):
    """A colour, which is picked in the system's dialog."""

    def build(self) -> None:
        self._lay_button(button("Choose…", self._pick))

    def _pick(self) -> None:
        colour = QColorDialog.getColor(QColor(str(self.value)), self, self.spec.title)
        if colour.isValid():
            self._set(colour.name())

    def display(self, value: Any) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(QColor(str(value)))
        self._button.setIcon(swatch if value else QPixmap())
        self._button.setText("Choose…" if value else self.spec.unset or "Choose…")


def _record_titles(scenario: Scenario, table: str) -> dict[str, str]:
    """The titles of a table's records.

    A goal's is its sentence. A formation's has its country, since two countries may use one name.
    """
    titles = {}
    for id, record in scenario.table(table).items():
        if isinstance(record, Goal):
            titles[id] = f"{name_of(scenario, 'sides', record.side)}: {goal_in_words(scenario, record)}"
        elif country := scenario.countries.get(getattr(record, "country", "")):
            titles[id] = f"{record.title} ({country.title})"
        else:
            titles[id] = record.title
    return titles


def options(spec: Spec, context: Context) -> dict[Any, str]:
    """The values that a field may be given, each with its title."""
    titles: dict[Any, str] = {}
    if spec.unset:
        titles[None] = spec.unset
    if spec.name in context.choices:
        titles.update(context.choices[spec.name])
    elif spec.kind == "direction":
        titles.update(enumerate(context.scenario().board.grid.compass))
    elif spec.kind == "reference":
        titles.update(_record_titles(context.scenario(), spec.table))
    else:
        for choice in spec.choices:
            titles[choice] = titled(choice) if str(choice).islower() else str(choice)
    return titles


class Choice(Editor):
    """One of a few values: fixed choices, a direction, or a record of one of the scenario's tables."""

    def build(self) -> None:
        self._box = QComboBox(minimumContentsLength=6)
        self._box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._box.activated.connect(lambda index: self.commit(self._values[index]))
        self._values: list[Any] = []
        self.lay(self._box)

    def display(self, value: Any) -> None:
        offered = options(self.spec, self.context)
        self._values = list(offered)
        self._box.clear()
        self._box.addItems(list(offered.values()))
        self._box.setPlaceholderText("Choose…" if value in (None, "") else f"{value} (unknown)")
        self._box.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._box.setPlaceholderText(_MIXED)
        self._box.setCurrentIndex(-1)


class Place(_Picked):
    """A hex, which is picked on the map."""

    def build(self) -> None:
        self._lay_button(button("", self._pick, "crosshairs-gps"))

    def _pick(self) -> None:
        with suppress(Cancelled):
            self._set(list(self.context.pick_hex(self, self.spec.title)))

    def display(self, value: Any) -> None:
        board = self.context.scenario().board
        self._button.setText(board.number(Hex(*value)) if is_hex(value) else self.spec.unset or "Pick a hex…")

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._button.setText(_MIXED)
