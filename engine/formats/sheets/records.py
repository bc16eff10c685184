"""Making a record from the cells of a row."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.disk.reading import errors_from
from engine.formats.account import Account
from engine.formats.sheets.columns import FIELD, Columns, record_type
from engine.formats.sheets.lines import Line
from engine.formats.sheets.symbols import symbol_code
from engine.formats.sheets.values import as_cell, field_cell, find, from_cell
from engine.model.fields import Data, Spec
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

ABSENT = "absent data"
"""The key in Details that lists the fields for which a record stores no value."""


class RecordBuilder:
    """Makes records from rows, and enters them in the forces.

    A cell outranks the row's Details, unless it only shows what Details holds more exactly.
    """

    def __init__(self, forces: Scenario, ruleset: Ruleset, columns: Columns, account: Account) -> None:
        self._forces = forces
        self._ruleset = ruleset
        self._columns = columns
        self._account = account
        self._blanks: dict[str, Data] = {}
        self._entry_ids: dict[tuple[str, str], str] = {}

    def _blank_data(self, table: str, absent: list[Any]) -> Data:
        if table not in self._blanks:
            self._blanks[table] = self._ruleset.schema.blank(table)
        return {key: value for key, value in self._blanks[table].items() if key not in absent}

    def content(self, table: str, line: Line, template: Mapping[str, Any]) -> Data:
        """All that a row says of a record, but for its id and its place in the order of battle."""
        content = dict(line.details)
        absent = content.pop(ABSENT, [])
        exact_data = content.pop("data", {})
        if not isinstance(absent, list) or not isinstance(exact_data, dict):
            raise BadInput(f"{line.place}, Details: “data” should be an object, and “{ABSENT}” a list.")
        data = {**self._blank_data(table, absent), **template, **exact_data}
        column_fields = self._columns.fields.get(table, {})
        record_fields = record_type(table).model_fields
        for role, cell in line.cells.items():
            if role in ("name", "notes") and role in record_fields:
                if as_cell(content.get(role)) != cell:
                    content[role] = str(cell)
            elif role in column_fields:
                spec, in_data = column_fields[role]
                if in_data:
                    self._read_field(line, role, spec, exact=exact_data, into=data)
                else:
                    self._read_field(line, role, spec, exact=content, into=content)
            elif role == "symbol_code" and role in record_fields:
                content[role] = symbol_code(cell)
            elif role.startswith(FIELD) or role == "notes":
                line.kept.add(role)
        if "data" in record_fields:
            content["data"] = data
        return content

    def _read_field(self, line: Line, role: str, spec: Spec, exact: Data, into: Data) -> None:
        """Store the value of a field's cell, unless that only shows the value in `exact`, or cannot be read."""
        cell = line[role]
        if spec.name in exact and str(field_cell(spec, exact[spec.name])) == cell:
            return
        try:
            into[spec.name] = self._value(spec, cell)
        except ValueError as expected:
            line.kept.add(role)
            line.doubts.append(f"{spec.title} is “{cell}”, but it should be {expected}.")

    def _value(self, spec: Spec, cell: str) -> Any:
        """A cell's value. A list entry may be given by its name, and one that is not found is kept as written."""
        if spec.kind != "reference" or spec.table not in self._ruleset.schema.lists:
            return from_cell(spec, cell)
        if (spec.table, cell) not in self._entry_ids:
            entries = self._ruleset.catalogue.lists.get(spec.table, {}) | self._forces.table(spec.table)
            self._entry_ids[spec.table, cell] = find(entries.values(), cell) or cell
        return self._entry_ids[spec.table, cell]

    def enter(self, table: str, line: Line, content: Data, doubts: Sequence[str] = ()) -> None:
        """Add the record to the forces. It keeps the row's other cells as notes, and its doubts with any others."""
        model = record_type(table)
        notes = line.notes()
        if "notes" not in model.model_fields:
            for note in notes:
                self._account.leave_out("cell", "only units have notes", f"{line.place}, {note[:80]}")
        elif notes:
            if own_notes := str(content.get("notes", "")):
                notes.insert(0, own_notes)
            content["notes"] = "\n".join(notes)
        new_doubts = [*line.doubts, *doubts]
        earlier = content.get("doubts", ())
        # Earlier doubts of the wrong shape are left for the validation to name.
        if new_doubts and "doubts" in model.model_fields and isinstance(earlier, list | tuple):
            content["doubts"] = [*earlier, *new_doubts]
        with errors_from(line.place):
            record = model.model_validate(content)
        self._forces.table(table)[record.id] = record
