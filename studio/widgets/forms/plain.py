"""Editors for single values."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QDoubleSpinBox, QLineEdit, QPlainTextEdit

from engine.grid.hexes import Hex
from engine.model.fields import Spec, is_hex
from engine.model.scenario import Scenario
from engine.model.words import titled
from studio.widgets.background import Cancelled
from studio.widgets.forms.base import Context, Editor
from studio.widgets.parts import button, configured, icon_button, literal

_HUGE = 999_999_999
_MIXED = "Mixed"


class Switch(Editor):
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


class _Figure(QDoubleSpinBox):
    """It shows no trailing zeros. While it is `mixed`, its least value stands for none, and shows as blank."""

    mixed = False

    def textFromValue(self, value: float) -> str:
        if self.mixed and value == self.minimum():
            return ""
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text


class Number(Editor):
    """An optional number is unset one step below its range."""

    def build(self) -> None:
        spec = self.spec
        whole = self.spec.kind == "whole"
        self._box = configured(_Figure(), keyboardTracking=False, decimals=0 if whole else 5)
        low = -_HUGE if spec.low is None else spec.low
        self._least = low - (spec.unset is not None)
        self._box.setRange(self._least, _HUGE if spec.high is None else spec.high)
        self._set_mixed(False)
        self._box.setMinimumWidth(70)
        self._box.valueChanged.connect(self._take)
        self.lay(self._box)

    def _take(self, value: float) -> None:
        if value < self._least:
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
        return text or (None if self.spec.unset else "")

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
        if (text := str(value or "")) != self._text.toPlainText():
            self._text.setPlainText(text)
        self._text.setPlaceholderText("")

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._text.setPlainText("")
        self._text.setPlaceholderText(_MIXED)


class Colour(Editor):
    def build(self) -> None:
        self._button = button("Choose…", self._choose)
        clear = [icon_button("close", self.spec.unset, lambda: self._set(None))] if self.spec.unset else []
        self.lay(self._button, *clear)

    def _set(self, value: str | None) -> None:
        self.display(value)
        self.commit(value)

    def _choose(self) -> None:
        if (colour := QColorDialog.getColor(QColor(str(self.value)), self, self.spec.title)).isValid():
            self._set(colour.name())

    def display(self, value: Any) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(QColor(str(value)))
        self._button.setIcon(swatch if value else QPixmap())
        self._button.setText("Choose…" if value else self.spec.unset or "Choose…")


def _records(scenario: Scenario, table: str) -> dict[str, str]:
    """A formation is shown with its country, since two countries may use one name."""
    countries = {id: f" ({country.title})" for id, country in scenario.countries.items()}
    return {id: one.title + countries.get(getattr(one, "country", ""), "") for id, one in scenario.table(table).items()}


def options(spec: Spec, context: Context) -> dict[Any, str]:
    """The values that a field may be given, each with its title."""
    first: dict[Any, str] = {None: spec.unset} if spec.unset else {}
    if spec.name in context.choices:
        return first | dict(context.choices[spec.name])
    if spec.kind == "direction":
        return first | dict(enumerate(context.scenario().board.grid.compass))
    if spec.kind == "reference":
        return first | _records(context.scenario(), spec.table)
    return first | {choice: titled(choice) if str(choice).islower() else str(choice) for choice in spec.choices}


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


class Place(Editor):
    """A hex, which is picked on the map."""

    def build(self) -> None:
        self._button = button("", self._pick, "crosshairs-gps")
        clear = [icon_button("close", self.spec.unset, lambda: self._set(None))] if self.spec.unset else []
        self.lay(self._button, *clear)

    def _set(self, value: list[int] | None) -> None:
        self.display(value)
        self.commit(value)

    def _pick(self) -> None:
        with suppress(Cancelled):
            self._set(list(self.context.pick_hex(self, self.spec.title)))

    def display(self, value: Any) -> None:
        board = self.context.scenario().board
        self._button.setText(board.number(Hex(*value)) if is_hex(value) else self.spec.unset or "Pick a hex…")

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._button.setText(_MIXED)
