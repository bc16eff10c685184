"""Editors that hold other editors: groups, lists and tables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.model.fields import Data, Spec
from engine.model.words import titled
from studio.widgets.background import Cancelled
from studio.widgets.forms import plain
from studio.widgets.forms.base import Context, Editor
from studio.widgets.forms.forces import ForceEditor
from studio.widgets.forms.sheet import SheetEditor
from studio.widgets.parts import (
    WidgetHolder,
    button,
    clear_layout,
    column,
    icon_button,
    label,
    literal,
    named,
    row,
    tip,
)

_MOST_ROWS = 999
_LONGEST_TICK_TITLE = 48
_TICK_COLUMNS = 2
_FORCE_FIELDS = {"formation", "unit"}
_BY_KIND: dict[str, type[Editor]] = {
    "switch": plain.Switch,
    "whole": plain.Number,
    "decimal": plain.Number,
    "text": plain.Text,
    "prose": plain.Prose,
    "colour": plain.Colour,
    "hex": plain.Place,
    "moment": plain.Moment,
}


def _names_a_force(spec: Spec) -> bool:
    """Whether a group names one unit or else one formation."""
    return {field.name for field in spec.fields if field.kind == "reference" and field.unset} >= _FORCE_FIELDS


def _editor_class(spec: Spec, context: Context) -> type[Editor]:
    if spec.kind == "group":
        if spec.one_of:
            return OneOf
        return GroupWithForce if _names_a_force(spec) else Group
    if spec.item is None:
        return plain.Choice if spec.name in context.choices else _BY_KIND.get(spec.kind, plain.Choice)
    if spec.sheet:
        return SheetEditor
    if spec.kind == "table":
        return Table
    if spec.kind == "list" and spec.item.kind == "whole":
        return plain.Figures
    if spec.kind == "list" and spec.item.kind in ("choice", "reference"):
        return Ticks
    return Rows


def editor_for(spec: Spec, context: Context) -> Editor:
    """A new editor of the kind that suits a field."""
    if spec.kind == "environment":
        spec = replace(spec, kind="group", fields=context.environment().fields)
    editor_class = _editor_class(spec, context)
    return editor_class(spec, context)


def _default_or_blank(spec: Spec) -> Any:
    """A field's default or, if it has none and may not be unset, a first value."""
    return blank(spec) if spec.default is None and not spec.unset else spec.default


def blank(spec: Spec) -> Any:
    """A first value for a field."""
    if spec.one_of:
        return {}
    if spec.kind == "group":
        return {field.name: _default_or_blank(field) for field in spec.fields}
    if spec.item:
        return {} if spec.kind == "table" else []
    by_kind = {"switch": False, "whole": int(spec.low or 0), "decimal": spec.low or 0, "direction": 0, "hex": None}
    if spec.kind in by_kind:
        return by_kind[spec.kind]
    return spec.choices[0] if spec.choices else ""


def _as_dict(value: Any) -> dict[str, Any]:
    """A stored value that should be a dictionary, or an empty one if it is not."""
    return value if isinstance(value, dict) else {}


class Group(Editor):
    """A form with an editor for each field. Keys that have no field are kept. An optional group has a tick box."""

    wide = True

    def build(self) -> None:
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(5)
        self._layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._present = QCheckBox(literal(self.spec.title)) if self.spec.unset else None
        if self._present:
            self._present.clicked.connect(self._set_present)
            self._layout.addRow(self._present)
        self.editors = {field.name: editor_for(field, self.context) for field in self.spec.fields}
        self._headings: dict[str, QWidget] = {}
        """For each field that can be marked as changed, the widget that shows its title."""
        self._rows: dict[str, range] = {}
        """The rows of the layout that each field takes."""
        self._note_rows: dict[str, int] = {}
        self._others: Sequence[Any] = ()
        """The values of any records that it stands for besides the first."""
        for name, editor in self.editors.items():
            first_row = self._layout.rowCount()
            self._add_row(name, editor)
            self._rows[name] = range(first_row, self._layout.rowCount())
            if note := self.context.notes.get(name):
                self._note_rows[name] = self._layout.rowCount()
                self._layout.addRow(label(note, "muted", wrap=True))

    def _add_row(self, name: str, editor: Editor) -> None:
        field = editor.spec
        editor.setToolTip(tip(self.context.notes.get(name, field.help)))
        editor.edited.connect(partial(self._take_field, name))
        if not editor.wide:
            heading = label(field.title, "muted")
            heading.setToolTip(tip(field.help))
            self._headings[name] = heading
            self._layout.addRow(heading, editor)
            return
        # A switch and an optional group show their own titles.
        if field.kind == "switch":
            self._headings[name] = editor
        elif not field.unset:
            self._layout.addRow(label(field.title, "section"))
        self._layout.addRow(editor)

    def _is_present_in_some_only(self) -> bool:
        """Whether it is optional, and stands for records of which some have it and some do not."""
        return self._present is not None and any((other is None) != (self.value is None) for other in self._others)

    def _show_what_matters(self) -> None:
        """Show the fields, unless the group is absent from any of its records or the context rules them out."""
        values = [self.value, *self._others]
        is_present = self._present is None or None not in values
        for name, rows in self._rows.items():
            matters = self.context.shown_if.get(name)
            is_shown = is_present and (matters is None or any(matters(_as_dict(value)) for value in values))
            for index in rows:
                self._show_row(index, is_shown)
            if name in self._note_rows:
                self._show_row(self._note_rows[name], is_shown and self.editors[name].value is not None)

    def _show_row(self, index: int, is_shown: bool) -> None:
        if self._layout.isRowVisible(index) != is_shown:  # Showing a row lays the form out again.
            self._layout.setRowVisible(index, is_shown)

    def changed_fields(self) -> list[str]:
        """The names of the fields that differ from the standard."""
        standard = self.standard or {}
        return [name for name, editor in self.editors.items() if name in standard and editor.value != standard[name]]

    def _mark_changes(self) -> None:
        if not self.standard:
            return
        changed = self.changed_fields()
        for name, heading in self._headings.items():
            help = self.editors[name].spec.help
            if name in changed:
                help += f"\nThe default is {self.standard[name]}."
            heading.setStyleSheet("color: palette(link); font-weight: bold" if name in changed else "")
            heading.setToolTip(tip(help.strip()))

    def _take_field(self, name: str) -> None:
        self.commit(_as_dict(self.value) | {name: self.editors[name].value})
        self._mark_changes()
        self._show_what_matters()

    def _set_present(self) -> None:
        assert self._present is not None
        if self._is_present_in_some_only():
            # With no values of its own, it leaves alone the records that have the group already.
            self.commit({})
        else:
            self.commit(blank(self.spec) if self._present.isChecked() else None)
        self.set_values([self.value, *self._others])

    def set_values(self, values: Sequence[Any]) -> None:
        self._others = values[1:]
        super().set_values(values)

    def display(self, value: Any) -> None:
        if self._present:
            self._present.setTristate(False)
            self._present.setCheckState(Qt.CheckState.Unchecked if value is None else Qt.CheckState.Checked)
        given = _as_dict(value)
        for name, editor in self.editors.items():
            editor.standard = (self.standard or {}).get(name)
            editor.set_value(given.get(name, editor.spec.default))
        self._mark_changes()
        self._show_what_matters()

    def display_mixed(self, values: Sequence[Any]) -> None:
        if self._present and self._is_present_in_some_only():
            self._present.setCheckState(Qt.CheckState.PartiallyChecked)
        elif self.value is not None:
            groups = [value for value in values if isinstance(value, dict)]
            for name, editor in self.editors.items():
                editor.set_values([group.get(name, editor.spec.default) for group in groups] or [editor.value])

    def overruled_fields(self) -> Data:
        """What the designer has entered in place of differing values, by field."""
        return {name: value for editor in self.editors.values() for name, value in editor.overruled().items()}

    def overruled(self) -> Data:
        fields = self.overruled_fields()
        return {self.spec.name: fields} if fields else {}


class GroupWithForce(Editor):
    """A group that names one unit or else one formation. That is a single choice, above its other fields."""

    wide = True

    def build(self) -> None:
        other_fields = tuple(field for field in self.spec.fields if field.name not in _FORCE_FIELDS)
        self._parts = [
            ForceEditor(replace(self.spec, name="force"), self.context),
            Group(replace(self.spec, fields=other_fields), self.context),
        ]
        for part in self._parts:
            part.edited.connect(partial(self._take, part))
        self.lay(column(*self._parts, spacing=4))

    def _take(self, edited_part: Editor) -> None:
        self.commit(edited_part.value)
        self.display(self.value)

    def display(self, value: Any) -> None:
        for part in self._parts:
            part.set_value(_as_dict(value))


class OneOf(Editor):
    """A choice of kinds, above the fields of the kind chosen. The context can narrow the kinds on offer.

    A kind may itself be a choice of kinds, or a list of them.
    """

    wide = True

    def build(self) -> None:
        offered = self.context.choices.get(self.spec.name)
        self._kinds = [field for field in self.spec.fields if offered is None or field.name in offered]
        self.box = named(QComboBox(placeholderText="Choose…", maxVisibleItems=20), "Kind")
        self._form_holder = WidgetHolder()
        self.box.addItems([field.title for field in self._kinds])
        self.box.activated.connect(self._choose)
        self._form: Editor | None = None
        self.lay(column(self.box, self._form_holder, spacing=4))
        self.setFocusProxy(self.box)

    def _choose(self, index: int) -> None:
        kind = self._kinds[index]
        if self._is_showing(kind):
            return
        self.commit({kind.name: self._first_value(kind)})
        self.display(self.value)

    def _first_value(self, kind: Spec) -> Any:
        if kind.item:  # A list of alternatives needs two at least.
            return [blank(kind.item), blank(kind.item)]
        fields = blank(kind)
        for field in kind.fields:
            if field.kind == "environment":  # New weather starts as the scenario's own.
                fields[field.name] = self.context.scenario().environment
        return fields

    def _is_showing(self, kind: Spec) -> bool:
        return self._form is not None and self._form.spec.name == kind.name

    def _kind_of(self, value: Any) -> Spec | None:
        for kind in self._kinds:
            if _as_dict(value).get(kind.name) is not None:
                return kind
        return None

    def display(self, value: Any) -> None:
        kind = self._kind_of(value)
        self.box.setCurrentIndex(self._kinds.index(kind) if kind else -1)
        if kind is None:
            self._form = None
            self._form_holder.hold(None)
            return
        if not self._is_showing(kind):
            form = editor_for(replace(kind, unset=None), self.context)
            form.edited.connect(lambda: self.commit({kind.name: form.value}))
            self._form = form
            self._form_holder.hold(form)
        assert self._form
        self._form.set_value(value[kind.name])


class Ticks(Editor):
    """A tick box for each of some fixed choices, or of a table's records."""

    wide = True

    def build(self) -> None:
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(1)
        self._options: dict[Any, str] = {}
        self.boxes: dict[Any, QCheckBox] = {}

    def _make_boxes(self, options: dict[Any, str]) -> None:
        clear_layout(self._layout)
        self._options = options
        self.boxes = {id: QCheckBox(literal(title[:_LONGEST_TICK_TITLE])) for id, title in options.items()}
        for index, box in enumerate(self.boxes.values()):
            grid_row, grid_column = divmod(index, _TICK_COLUMNS)
            self._layout.addWidget(box, grid_row, grid_column)
            box.toggled.connect(self._take_ticks)

    def _take_ticks(self) -> None:
        self.commit([id for id, box in self.boxes.items() if box.isChecked()])

    def display(self, value: Any) -> None:
        assert self.spec.item is not None
        options = plain.options(replace(self.spec.item, name=self.spec.name), self.context)
        if options != self._options:
            self._make_boxes(options)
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

    def _make_rows(self, count: int) -> list[Editor]:
        """Replace all the rows, and return their editors."""
        clear_layout(self._layout)
        self._mixed_note = label("These differ. A change gives all of them this list.", "muted", wrap=True)
        self._layout.addWidget(self._mixed_note)
        editors = [editor_for(self._item, self.context) for _ in range(count)]

        def take_values() -> None:
            self.commit([editor.value for editor in editors])

        for index, editor in enumerate(editors):
            editor.edited.connect(take_values)
            editor.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            number = f"Turn {index + 1}" if self.spec.kind == "schedule" else str(index + 1)
            remove = icon_button("close", "Remove", partial(self._remove, index))
            if editor.wide:  # The number and the button go beside its first line.
                parts = column(label(number, "muted"), None, margin=4), editor, column(remove, None)
                self._layout.addWidget(row(*parts, spacing=2))
            else:
                self._layout.addWidget(row(label(number, "muted"), editor, remove))
        if count < (self.spec.most or _MOST_ROWS):
            self._layout.addWidget(row(button("Add", self._add, "plus"), None))
        return editors

    def display(self, value: Any) -> None:
        items = self._items
        if self._editors is None or len(self._editors) != len(items):
            self._editors = self._make_rows(len(items))
        for editor, item in zip(self._editors, items, strict=True):
            editor.set_value(item)
        self._mixed_note.hide()

    def display_mixed(self, values: Sequence[Any]) -> None:
        self._mixed_note.show()


class Table(Editor):
    """Named rows, edited one at a time. A record with no row of its own shows the row that it is like."""

    wide = True

    def build(self) -> None:
        assert self.spec.item is not None
        self._key_box = named(QComboBox(), self.spec.title)
        self._row_editor = editor_for(self.spec.item, self.context)
        self._key_box.activated.connect(lambda: self._show_row())
        self._row_editor.edited.connect(self._take_row)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._key_box)
        layout.addWidget(self._row_editor)

    def _rows(self) -> dict[str, Any]:
        """The rows of the value, and the default's for any that it lacks."""
        return {**(self.spec.default or {}), **_as_dict(self.value)}

    def _take_row(self) -> None:
        self.commit(_as_dict(self.value) | {self._key_box.currentData(): self._row_editor.value})

    def _show_row(self) -> None:
        key = self._key_box.currentData()
        rows = self._rows()
        like = getattr(self.records().get(key), "like", "")
        self._row_editor.standard = (self.standard or {}).get(key)
        self._row_editor.set_value(rows[key] if key in rows else rows.get(like))

    def _is_changed(self, key: str) -> bool:
        own_rows = _as_dict(self.value)
        return bool(self.standard) and key in own_rows and own_rows[key] != self.standard.get(key)

    def display(self, value: Any) -> None:
        titles = {key: titled(key) for key in self._rows()}
        titles |= {id: record.title for id, record in self.records().items()}
        current = max(self._key_box.currentIndex(), 0)
        self._key_box.clear()
        for key, title in titles.items():
            self._key_box.addItem(f"{title}  (changed)" if self._is_changed(key) else title, key)
        self._key_box.setCurrentIndex(current)
        self._row_editor.setVisible(bool(titles))
        self._show_row()
