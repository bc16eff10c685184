"""Making a record from the cells of a row."""

from collections.abc import Mapping
from typing import Any

from engine.disk.reading import blaming
from engine.formats.sheets.columns import FIELD, Columns, record_type
from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import as_cell, field_cell, find, from_cell
from engine.model.fields import Data, Spec
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

ABSENT = "absent data"
"""The key in Details that lists the fields for which a record stores no value."""


class Clerk:
    """A cell outranks the row's Details, unless it only shows what Details holds more exactly."""

    def __init__(self, forces: Scenario, ruleset: Ruleset, columns: Columns) -> None:
        self._forces, self._ruleset, self._columns = forces, ruleset, columns
        self._blanks: dict[str, Data] = {}
        self._found: dict[tuple[str, str], str] = {}

    def content(self, table: str, line: Line, template: Mapping[str, Any]) -> Data:
        """All that a row says of a record, but for its id and its place in the order of battle."""
        content = dict(line.details)
        absent, exact = content.pop(ABSENT, []), content.pop("data", {})
        if not isinstance(absent, list) or not isinstance(exact, dict):
            raise BadInput(f"Row {line.number}, Details: “data” should be an object, and “{ABSENT}” a list.")
        if table not in self._blanks:
            self._blanks[table] = self._ruleset.schema.blank(table)
        data = {key: value for key, value in self._blanks[table].items() if key not in absent} | dict(template) | exact
        fields, model = self._columns.fields.get(table, {}), record_type(table).model_fields
        for role, cell in line.cells.items():
            if role in ("name", "notes") and role in model:
                if as_cell(content.get(role)) != cell:
                    content[role] = cell
            elif role in fields:
                spec, ruled = fields[role]
                name, holder = spec.name, exact if ruled else content
                if name not in holder or str(field_cell(spec, holder[name])) != cell:
                    try:
                        (data if ruled else content)[name] = self._value(spec, cell)
                    except ValueError as expected:
                        line.kept.add(role)
                        line.warnings.append(f"{spec.title} is “{cell}”, but it should be {expected}.")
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

    def enter(self, table: str, line: Line, content: Data) -> Any:
        """Add the record to the forces, with the row's other cells as its notes."""
        if notes := line.notes():
            if "notes" in record_type(table).model_fields:
                content["notes"] = "\n".join(filter(None, [str(content.get("notes", "")), *notes]))
            else:
                line.warnings.append(f"It is not a unit and has no notes, so this is left out: {'; '.join(notes)}.")
        with blaming(f"Row {line.number}"):
            record = record_type(table).model_validate(content)
        self._forces.table(table)[record.id] = record
        return record
