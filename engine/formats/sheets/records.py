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
    """A cell outranks the row's Details, unless it only shows what Details holds more exactly."""

    def __init__(self, forces: Scenario, ruleset: Ruleset, columns: Columns, account: Account) -> None:
        self._forces = forces
        self._ruleset = ruleset
        self._columns = columns
        self._account = account
        self._blanks: dict[str, Data] = {}
        self._found: dict[tuple[str, str], str] = {}

    def content(self, table: str, line: Line, template: Mapping[str, Any]) -> Data:
        """All that a row says of a record, but for its id and its place in the order of battle."""
        content = dict(line.details)
        absent = content.pop(ABSENT, [])
        exact = content.pop("data", {})
        if not isinstance(absent, list) or not isinstance(exact, dict):
            raise BadInput(f"{line.place}, Details: “data” should be an object, and “{ABSENT}” a list.")
        if table not in self._blanks:
            self._blanks[table] = self._ruleset.schema.blank(table)
        data = {key: value for key, value in self._blanks[table].items() if key not in absent} | dict(template) | exact
        fields = self._columns.fields.get(table, {})
        model = record_type(table).model_fields
        for role, cell in line.cells.items():
            if role in ("name", "notes") and role in model:
                if as_cell(content.get(role)) != cell:
                    content[role] = str(cell)
            elif role in fields:
                spec, ruled = fields[role]
                name = spec.name
                holder = exact if ruled else content
                if name not in holder or str(field_cell(spec, holder[name])) != cell:
                    try:
                        (data if ruled else content)[name] = self._value(spec, cell)
                    except ValueError as expected:
                        line.kept.add(role)
                        line.doubts.append(f"{spec.title} is “{cell}”, but it should be {expected}.")
            elif role == "symbol_code" and role in model:
                content[role] = symbol_code(cell)
            elif role.startswith(FIELD) or role == "notes":
                line.kept.add(role)
        return content | ({"data": data} if "data" in model else {})

    def _value(self, spec: Spec, cell: str) -> Any:
        if spec.kind != "reference" or spec.table not in self._ruleset.schema.lists:
            return from_cell(spec, cell)
        if (spec.table, cell) not in self._found:
            entries = self._ruleset.catalogue.lists.get(spec.table, {}) | self._forces.table(spec.table)
            self._found[spec.table, cell] = find(entries.values(), cell) or cell
        return self._found[spec.table, cell]

    def enter(self, table: str, line: Line, content: Data, doubts: Sequence[str] = ()) -> Any:
        """Add the record to the forces. It keeps the row's other cells as notes, and its doubts with any others."""
        model = record_type(table)
        if notes := line.notes():
            if "notes" in model.model_fields:
                content["notes"] = "\n".join(filter(None, [str(content.get("notes", "")), *notes]))
            else:
                for note in notes:
                    self._account.leave_out("cell", "only units have notes", f"{line.place}, {note[:80]}")
        earlier = content.get("doubts", ())
        if "doubts" in model.model_fields and (line.doubts or doubts) and isinstance(earlier, list | tuple):
            content["doubts"] = [*earlier, *line.doubts, *doubts]
        with errors_from(line.place):
            record = model.model_validate(content)
        self._forces.table(table)[record.id] = record
        return record
