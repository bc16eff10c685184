"""A form that reads as a sentence, with editors for its blanks, and the editors that suit one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QSpinBox, QVBoxLayout, QWidget

from engine.model.fields import Data, Spec
from studio.widgets.forms.base import Context, Editor
from studio.widgets.forms.nested import editor_for
from studio.widgets.parts import configured, label, named, row

_ID_ROLE = Qt.ItemDataRole.UserRole
_LONGEST_DROP_DOWN = 300
"""In pixels. A longer entry is cut short until the list is opened."""


def _always(values: Data) -> bool:
    return True


@dataclass(frozen=True)
class Words:
    """Some of a sentence's own words."""

    text: str
    shown_if: Callable[[Data], object] = _always


@dataclass(frozen=True)
class Blank:
    """The place of a field in a sentence."""

    name: str
    """The field's name. If the group has no such field, the editor is given all the values."""
    make_editor: Callable[[Spec, Context], Editor] = editor_for
    shown_if: Callable[[Data], object] = _always
    unset: str | None = None
    """Words for leaving it empty that fit the sentence better than the field's own."""


Line = Sequence[Words | Blank]


class SentenceForm(Editor):
    """Edits a group as some lines of words and blanks, each of which is shown only while it matters."""

    wide = True

    def __init__(self, spec: Spec, context: Context, lines: Sequence[Line]) -> None:
        self._lines = lines
        super().__init__(spec, context)

    def build(self) -> None:
        self._fields = {field.name: field for field in self.spec.fields}
        self._editors: dict[str, Editor] = {}
        self._widgets: list[tuple[Words | Blank, QWidget]] = []
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        for line in self._lines:
            widgets = [self._make_widget(part) for part in line]
            self._widgets += zip(line, widgets, strict=True)
            if any(isinstance(widget, Checklist) for widget in widgets):
                layout.addWidget(row(*widgets), 1)
            else:
                layout.addWidget(row(*widgets, None))
        layout.addStretch(0)

    def _make_widget(self, part: Words | Blank) -> QWidget:
        if isinstance(part, Words):
            return label(part.text)
        spec = self._fields.get(part.name) or replace(self.spec, name=part.name)
        editor = part.make_editor(replace(spec, unset=part.unset or spec.unset), self.context)
        for box in editor.findChildren(QComboBox):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(_LONGEST_DROP_DOWN)
        editor.edited.connect(partial(self._take, part.name))
        self._editors[part.name] = editor
        return editor

    def _take(self, name: str) -> None:
        entered = self._editors[name].value
        self.commit(self.value | ({name: entered} if name in self._fields else entered))
        self.set_value(self.value)

    def display(self, value: Any) -> None:
        for name, editor in self._editors.items():
            editor.set_value(value.get(name) if name in self._fields else value)
        for part, widget in self._widgets:
            widget.setVisible(bool(part.shown_if(value)))


class NamedNumber(Editor):
    """A whole number whose usual values are chosen by name, as “half” is. Any other has a box of its own.

    `other` is the entry that shows the box, which starts at `suggested`.
    """

    def __init__(
        self, spec: Spec, context: Context, names: Mapping[Any, str], other: str, suggested: int, suffix: str = ""
    ) -> None:
        self._names = names
        self._other = other
        super().__init__(spec, context)
        with QSignalBlocker(self.number):
            self.number.setSuffix(suffix)
            self.number.setValue(suggested)

    def build(self) -> None:
        self._box = QComboBox()
        self._box.addItems([*self._names.values(), self._other])
        self._box.activated.connect(self._choose)
        self.number = configured(named(QSpinBox(), self.spec.title), keyboardTracking=False)
        self.number.setRange(int(self.spec.low or 0), int(self.spec.high or 0))
        self.number.valueChanged.connect(self.commit)
        self.lay(self._box, self.number)

    def _is_other_chosen(self) -> bool:
        return self._box.currentIndex() == len(self._names)

    def _choose(self, index: int) -> None:
        self.number.setVisible(self._is_other_chosen())
        self.commit(self.number.value() if self._is_other_chosen() else list(self._names)[index])

    def display(self, value: Any) -> None:
        # The box must stay while it is stepped through a value that has a name.
        is_being_stepped = self._is_other_chosen() and value == self.number.value()
        if value in self._names and not is_being_stepped:
            self._box.setCurrentIndex(list(self._names).index(value))
        else:
            self._box.setCurrentIndex(len(self._names))
            self.number.setValue(value)
        self.number.setVisible(self._is_other_chosen())


class Checklist(Editor):
    """Some of a table's records, whose titles may be whole sentences. A click anywhere on a row ticks it."""

    wide = True

    def __init__(self, spec: Spec, context: Context, titles: Mapping[str, str]) -> None:
        self._titles = titles
        super().__init__(spec, context)

    def build(self) -> None:
        self.list = configured(QListWidget(), wordWrap=True, minimumHeight=90)
        self.list.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setStyleSheet("QListWidget { background: palette(base); border-radius: 4px; padding: 3px; }")
        self._items = [QListWidgetItem(title, self.list) for title in self._titles.values()]
        for id, item in zip(self._titles, self._items, strict=True):
            item.setData(_ID_ROLE, id)
            # The tick only shows the selection, so that a click on it counts once.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        self.list.itemSelectionChanged.connect(self._take_selection)
        self.lay(self.list)

    def _take_selection(self) -> None:
        self.commit([item.data(_ID_ROLE) for item in self._items if item.isSelected()])

    def display(self, value: Any) -> None:
        for item in self._items:
            is_ticked = item.data(_ID_ROLE) in value
            item.setSelected(is_ticked)
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
