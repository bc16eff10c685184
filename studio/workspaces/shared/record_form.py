"""The form for the open scenario's records. Each change is one undo step."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.edit.edits import put
from engine.model.fields import Data, describe
from engine.model.limits import BadInput
from engine.model.records import Record, Ruled
from studio.document.document import Document
from studio.widgets.dialogs import warn
from studio.widgets.forms.nested import Group
from studio.workspaces.shared.records import form_context, shared_fields_context


def _differences(before: Data, after: Data) -> Data:
    """The values that have changed. Of a group, only the changed values are kept."""
    changes = {}
    for key, value in after.items():
        if key in before and before[key] == value:
            continue
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            changes[key] = _differences(before[key], value)
        else:
            changes[key] = value
    return changes


def _merged(base: Data, changes: Data) -> Data:
    """Some values with changes laid over them. A group keeps the values that the changes do not name."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
        else:
            merged[key] = value
    return merged


def _changed(record: Record, changes: Data) -> Record:
    return type(record).model_validate(_merged(record.model_dump(mode="json"), changes))


class RecordForm(QWidget):
    """Edits some of a record's own fields and, unless told not to, whatever its ruleset declares.

    Given several records, it marks the fields in which they differ, and writes each change to them all.
    """

    def __init__(
        self, document: Document, table: str, ids: Sequence[str], fields: Sequence[str], ruleset_fields: bool = True
    ) -> None:
        super().__init__()
        self._document = document
        self._table = table
        self._ids = list(ids)
        self._shown: list[Record] = []
        first = self._records()[0]
        own_spec = describe(type(first)).only(*fields)
        ruleset_spec = describe(document.ruleset.schema.model(table, first))
        if not (ruleset_fields and isinstance(first, Ruled)):
            ruleset_spec = replace(ruleset_spec, fields=())
        self._own_form = Group(own_spec, shared_fields_context(document))
        self._ruleset_form = Group(ruleset_spec, form_context(document))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for form in self._own_form, self._ruleset_form:
            layout.addWidget(form)
            form.edited.connect(self._write)
        document.changed.connect(self._read_if_visible)
        self._read()

    def _records(self) -> list[Record]:
        """The records as they are now, less any that have been deleted."""
        table = self._document.scenario.table(self._table)
        return [table[id] for id in self._ids if id in table]

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read_if_visible(self) -> None:
        if self.isVisible():
            self._read()

    def _read(self) -> None:
        records = self._records()
        if records and records != self._shown:
            self._shown = records
            stored = [record.model_dump(mode="json") for record in records]
            self._own_form.set_values(stored)
            self._ruleset_form.set_values([values.get("data", {}) for values in stored])

    def _changes(self) -> Data:
        """What the designer has changed in the form, and what follows from that."""
        before = self._shown[0].model_dump(mode="json")
        after = dict(self._own_form.value)
        if "data" in before:
            after["data"] = self._ruleset_form.value
        changes = _differences(before, after)
        # A value that is entered where the records differ goes to all, even if the first had it already.
        changes = _merged(changes, self._own_form.overruled_fields())
        if overruled := self._ruleset_form.overruled_fields():
            changes = _merged(changes, {"data": overruled})
        if "name" in changes and "auto_name" in before:
            changes["auto_name"] = False
        new_nation = self._document.ruleset.catalogue.nations.get(changes.get("nation", ""))
        if new_nation:
            changes["data"] = new_nation.country
        return changes

    def _write(self) -> None:
        records = self._records()
        changes = self._changes()
        if not changes or not records:
            return
        edit = put(self._table, *(_changed(record, changes) for record in records))
        subject = records[0].title if len(records) == 1 else f"{len(records)} {self._table}"
        try:
            self._document.do(f"Edit {subject}", edit)
        except BadInput as refusal:
            self._shown = []  # So that reading puts the old values back in the form.
            self._read()
            warn(self, "Hexfront", str(refusal))
