"""Editors that hold other editors: groups, lists and tables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.model.fields import Data, Spec
from engine.model.words import titled
from studio.widgets.background import Cancelled
from studio.widgets.forms import plain
from studio.widgets.forms.base import Context, Editor
from studio.widgets.forms.sheet import SheetEditor
from studio.widgets.parts import WidgetHolder, button, column, empty, icon_button, label, literal, named, row, tip

_BY_KIND: dict[str, type[Editor]] = {
    "switch": plain.Switch,
    "whole": plain.Number,
    "decimal": plain.Number,
    "text": plain.Text,
    "prose": plain.Prose,
    "colour": plain.Colour,
    "hex": plain.Place,
}


def editor_for(spec: Spec, context: Context) -> Editor:
    if spec.kind == "environment":
        return Group(replace(spec, kind="group", fields=context.environment().fields), context)
    if spec.kind == "group":
        return (OneOf if spec.one_of else Group)(spec, context)
    if spec.item is None:
        return (plain.Choice if spec.name in context.choices else _BY_KIND.get(spec.kind, plain.Choice))(spec, context)
    if spec.sheet:
        return SheetEditor(spec, context)
    if spec.kind == "table":
        return Table(spec, context)
    if spec.kind == "list" and spec.item.kind in ("whole", "choice", "reference"):
        return (plain.Figures if spec.item.kind == "whole" else Ticks)(spec, context)
    return Rows(spec, context)


def blank(spec: Spec) -> Any:
    """A first value for a field."""
    if spec.one_of:
        return {}
    if spec.kind == "group":
        return {
            field.name: blank(field) if field.default is None and not field.unset else field.default
            for field in spec.fields
        }
    if spec.item:
        return {} if spec.kind == "table" else []
    firsts = {"switch": False, "whole": int(spec.low or 0), "decimal": spec.low or 0, "direction": 0, "hex": None}
    return firsts.get(spec.kind, spec.choices[0] if spec.choices else "")


class Group(Editor):
    """Keys that have no field are kept. An optional group has a tick box to switch it on."""

    wide = True

    def build(self) -> None:
        self._layout = layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(5)
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._present = QCheckBox(literal(self.spec.title)) if self.spec.unset else None
        if self._present:
            self._present.toggled.connect(self._switch)
            layout.addRow(self._present)
        self.editors = {field.name: editor_for(field, self.context) for field in self.spec.fields}
        self._headings: dict[str, QWidget] = {}
        for name, editor in self.editors.items():
            field = editor.spec
            editor.setToolTip(tip(field.help))
            editor.edited.connect(partial(self._take, name))
            if not editor.wide:
                heading = label(field.title, "muted")
                heading.setToolTip(tip(field.help))
                layout.addRow(heading, editor)
                self._headings[name] = heading
                continue
            if field.kind != "switch" and not field.unset:
                layout.addRow(label(field.title, "section"))
            layout.addRow(editor)
            self._headings |= {name: editor} if field.kind == "switch" else {}

    def changed_fields(self) -> list[str]:
        """Those that differ from the standard."""
        standard = self.standard or {}
        return [name for name, editor in self.editors.items() if name in standard and editor.value != standard[name]]

    def _mark(self) -> None:
        changed = self.changed_fields()
        for name, heading in self._headings.items() if self.standard else ():
            usual = f"The default is {self.standard[name]}." if name in changed else ""
            heading.setStyleSheet("color: palette(link); font-weight: bold" if usual else "")
            heading.setToolTip(tip(f"{self.editors[name].spec.help}\n{usual}".strip()))

    def _take(self, name: str) -> None:
        self.commit({**(self.value if isinstance(self.value, dict) else {}), name: self.editors[name].value})
        self._mark()

    def _switch(self, on: bool) -> None:
        self.commit(blank(self.spec) if on else None)
        self.display(self.value)

    def display(self, value: Any) -> None:
        if self._present:
            self._present.setChecked(value is not None)
            for index in range(1, self._layout.rowCount()):
                self._layout.setRowVisible(index, value is not None)
        given = value if isinstance(value, dict) else {}
        for name, editor in self.editors.items():
            editor.standard = (self.standard or {}).get(name)
            editor.set_value(given.get(name, editor.spec.default))
        self._mark()

    def display_mixed(self, values: Sequence[Any]) -> None:
        groups = [value for value in values if isinstance(value, dict)]
        if self.value is not None:
            for name, editor in self.editors.items():
                editor.set_values([group.get(name, editor.spec.default) for group in groups] or [editor.value])

    def overruled_fields(self) -> Data:
        return {name: value for editor in self.editors.values() for name, value in editor.overruled().items()}

    def overruled(self) -> Data:
        fields = self.overruled_fields()
        return {self.spec.name: fields} if fields else {}


class OneOf(Editor):
    """A choice of kinds, above the fields of the kind chosen. The context can narrow the kinds on offer."""

    wide = True

    def build(self) -> None:
        offered = self.context.choices.get(self.spec.name)
        self._kinds = [field for field in self.spec.fields if offered is None or field.name in offered]
        self.box = named(QComboBox(placeholderText="Choose…"), "Kind")
        self._slot = WidgetHolder()
        self.box.addItems([field.title for field in self._kinds])
        self.box.activated.connect(self._choose)
        self._form: Group | None = None
        self.lay(column(self.box, self._slot, spacing=4))
        self.setFocusProxy(self.box)

    def _choose(self, index: int) -> None:
        """New weather starts as the scenario's own."""
        kind = self._kinds[index]
        if self._form is None or self._form.spec.name != kind.name:
            weather = {
                field.name: self.context.scenario().environment for field in kind.fields if field.kind == "environment"
            }
            self.commit({kind.name: blank(kind) | weather})
            self.display(self.value)

    def display(self, value: Any) -> None:
        kind = next(
            (field for field in self._kinds if isinstance(value, dict) and value.get(field.name) is not None), None
        )
        self.box.setCurrentIndex(self._kinds.index(kind) if kind else -1)
        if kind is None:
            self._form = None
            self._slot.hold(None)
            return
        if self._form is None or self._form.spec.name != kind.name:
            self._form = form = Group(replace(kind, unset=None), self.context)
            form.edited.connect(lambda: self.commit({kind.name: form.value}))
            self._slot.hold(form)
        self._form.set_value(value[kind.name])


class Ticks(Editor):
    """Any of some fixed choices, or of a table's records."""

    wide = True

    def build(self) -> None:
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(1)
        self._options: dict[Any, str] = {}
        self.boxes: dict[Any, QCheckBox] = {}

    def display(self, value: Any) -> None:
        assert self.spec.item is not None
        if self._options != (options := plain.options(replace(self.spec.item, name=self.spec.name), self.context)):
            empty(self._layout)
            self._options = options
            self.boxes = {id: QCheckBox(literal(title[:48])) for id, title in options.items()}
            for place, box in enumerate(self.boxes.values()):
                self._layout.addWidget(box, place // 2, place % 2)
                box.toggled.connect(lambda: self.commit([id for id, one in self.boxes.items() if one.isChecked()]))
        for id, box in self.boxes.items():
            box.setChecked(isinstance(value, list) and id in value)


class Rows(Editor):
    """A list of anything, or a schedule with a value for each turn."""

    wide = True

    def build(self) -> None:
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(14 if self.spec.item and self.spec.item.kind == "group" else 4)
        self._editors: list[Editor] | None = None
        assert self.spec.item is not None
        self._item = replace(self.spec.item, name=self.spec.name, title=self.spec.title)

    @property
    def _items(self) -> list[Any]:
        return list(self.value) if isinstance(self.value, list) else []

    def _change(self, items: list[Any]) -> None:
        self.commit(items)
        self.display(self.value)

    def _add(self) -> None:
        with suppress(Cancelled):
            new = list(self.context.pick_hex(self, self.spec.title)) if self._item.kind == "hex" else blank(self._item)
            self._change([*self._items, new])

    def _remove(self, index: int) -> None:
        self._change(self._items[:index] + self._items[index + 1 :])

    def display(self, value: Any) -> None:
        items = self._items
        if self._editors is None or len(self._editors) != len(items):
            empty(self._layout)
            self._editors = editors = [editor_for(self._item, self.context) for _ in items]
            for index, editor in enumerate(editors):
                editor.edited.connect(lambda: self.commit([one.value for one in editors]))
                number = label(f"Turn {index + 1}" if self.spec.kind == "schedule" else str(index + 1), "muted")
                self._layout.addWidget(
                    row(number, editor, icon_button("close", "Remove", partial(self._remove, index)))
                )
                editor.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            if len(items) < (self.spec.most or 999):
                self._layout.addWidget(row(button("Add", self._add, "plus"), None))
        for editor, item in zip(self._editors, items, strict=True):
            editor.set_value(item)


class Table(Editor):
    """Named rows, edited one at a time. A record with no row of its own shows the row that it is like."""

    wide = True

    def build(self) -> None:
        assert self.spec.item is not None
        self._keys, self._row = named(QComboBox(), self.spec.title), editor_for(self.spec.item, self.context)
        self._keys.activated.connect(lambda: self._show_row())
        self._row.edited.connect(lambda: self.commit({**self._rows, self._keys.currentData(): self._row.value}))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._keys)
        layout.addWidget(self._row)

    @property
    def _rows(self) -> dict[str, Any]:
        return self.value if isinstance(self.value, dict) else {}

    def _records(self) -> dict[str, Any]:
        return self.context.scenario().table(self.spec.table) if self.spec.table else {}

    def _show_row(self) -> None:
        key = self._keys.currentData()
        rows = {**(self.spec.default or {}), **self._rows}
        self._row.standard = (self.standard or {}).get(key)
        self._row.set_value(rows.get(key, rows.get(getattr(self._records().get(key), "like", ""))))

    def display(self, value: Any) -> None:
        titles = {key: titled(key) for key in [*(self.spec.default or ()), *self._rows]}
        titles |= {id: record.title for id, record in self._records().items()}
        current = max(self._keys.currentIndex(), 0)
        self._keys.clear()
        for key, title in titles.items():
            changed = self.standard and self._rows.get(key, self.standard.get(key)) != self.standard.get(key)
            self._keys.addItem(f"{title}  (changed)" if changed else title, key)
        self._keys.setCurrentIndex(current)
        self._row.setVisible(bool(titles))
        self._show_row()
