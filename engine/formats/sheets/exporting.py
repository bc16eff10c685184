"""Writing forces as a sheet with one row to a record. Whatever its columns cannot hold exactly goes into Details."""

import json
from pathlib import Path
from typing import Any

from engine.disk.reading import errors_from
from engine.disk.saving import write_whole
from engine.formats.imports import is_own_name
from engine.formats.sheets.columns import LINKS, NOUNS, RULES, ColumnField, Columns
from engine.formats.sheets.delimited import write_delimited
from engine.formats.sheets.orbat_writing import orbat_bytes
from engine.formats.sheets.records import ABSENT
from engine.formats.sheets.values import UNWRITABLE, as_cell, cited, field_cell, from_cell, uncited
from engine.formats.sheets.workbooks import write_workbook
from engine.model.fields import Data, Spec, describe
from engine.model.limits import BadInput
from engine.model.records import Formation, Record, Unit
from engine.model.scenario import FORCE_TABLES, Scenario
from engine.model.schema import Schema
from engine.play.ruleset import Ruleset

SUFFIXES = (".xlsx", ".csv", ".tsv")
ORBAT_SUFFIX = ".json"

_TABLES_BY_ROLE = {"side": "sides", "country": "countries", "parent": "formations"}


def export_sheet(scenario: Scenario, schema: Schema, path: Path) -> None:
    """Write a scenario's forces as a sheet, of the kind that the file's suffix names."""
    suffix = path.suffix.lower()
    with errors_from(path):
        if suffix not in SUFFIXES:
            raise BadInput(f"A sheet's name ends in one of {', '.join(SUFFIXES)}.")
        rows = sheet_rows(scenario, schema)
        if suffix == ".xlsx":
            content = write_workbook(rows)
        else:
            content = write_delimited(rows, "," if suffix == ".csv" else "\t")
    write_whole(path, content)


def export_orbat(scenario: Scenario, ruleset: Ruleset, path: Path) -> None:
    """Write the forces for ORBAT Mapper."""
    if is_own_name(path):
        raise BadInput(f"{path}: That name is for a Hexfront file. For ORBAT Mapper, use one such as forces.json.")
    write_whole(path, orbat_bytes(scenario, ruleset))


def sheet_rows(scenario: Scenario, schema: Schema) -> list[list[Any]]:
    """The headings, and then the rows. The Type column is left empty, for the units that the designer adds."""
    columns = Columns(schema)
    roles = ["record", "id", "name", "side", "country", "parent", "type", *columns.headings, "notes", "details"]
    rows: list[Data] = [{"record": RULES, "id": scenario.ruleset}]
    for table in (*FORCE_TABLES, *schema.lists):
        blank = schema.blank(table)
        rows += [_row(scenario, table, record, columns, blank) for record in scenario.table(table).values()]
    headings = [columns.roles[role] for role in roles]
    body = [[row.get(role, "") for role in roles] for row in rows]
    return [headings, *body]


def _same(first: Any, second: Any) -> bool:
    """Whether two values are stored alike. Unlike ==, it tells 1 from 1.0 and from True."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def _without_defaults(values: Data, defaults: Data) -> Data:
    return {key: value for key, value in values.items() if key not in defaults or not _same(value, defaults[key])}


def _reads_back(spec: Spec, value: Any) -> bool:
    """Whether importing a value's cell would give just that value."""
    text = str(field_cell(spec, value))
    try:
        read_back = from_cell(spec, text) if text else spec.default
    except ValueError:
        return False
    return _same(read_back, value)


def _citation(scenario: Scenario, role: str, id: str | None) -> str:
    """A cell that refers to another record. It is empty if that is missing, or if its id would not be read back."""
    record = scenario.table(_TABLES_BY_ROLE[role]).get(id or "")
    if record is None:
        return ""
    text = str(as_cell(cited(record)))
    reads_back = text == id or (uncited(text).id == id and as_cell(id) == id)
    return text if reads_back else ""


def _take_texts(record: Record, details: Data) -> Data:
    """The Id, Name and Notes cells. Those that are exact are taken out of the details."""
    cells: Data = {}
    for key in "id", "name", "notes":
        if key not in type(record).model_fields:
            continue
        cells[key] = as_cell(details[key])
        # A row with an empty Id would be given a new one.
        is_empty_id = key == "id" and not cells[key]
        if cells[key] == details[key] and not is_empty_id:
            del details[key]
    return cells


def _take_links(scenario: Scenario, table: str, record: Record, details: Data) -> Data:
    """The Side, Country and Part of cells. Those that are exact are taken out of the details."""
    cells = {}
    formation = scenario.formations.get(record.formation) if isinstance(record, Unit) else record
    if isinstance(formation, Formation):
        cells["side"] = _citation(scenario, "side", scenario.side_of(formation))
        cells["country"] = _citation(scenario, "country", formation.country)
    for key, role in LINKS.get(table, {}).items():
        cells[role] = _citation(scenario, role, details[key])
        if cells[role] or details[key] is None:
            del details[key]
    return cells


def _take_fields(fields: dict[str, ColumnField], details: Data, data: Data) -> Data:
    """The cells of the fields that have columns. Those that are exact are taken out of the details or the data."""
    cells = {}
    for role, (spec, in_data) in fields.items():
        values = data if in_data else details
        if spec.name in values:
            cells[role] = field_cell(spec, values[spec.name])
            if _reads_back(spec, values[spec.name]):
                del values[spec.name]
    return cells


def _details_cell(details: Data) -> str:
    text = json.dumps(details, ensure_ascii=False)
    return UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _row(scenario: Scenario, table: str, record: Record, columns: Columns, blank: Data) -> Data:
    """A record's cells by role. Details gets whatever is left once the other cells have taken what they can hold."""
    details = record.model_dump(mode="json")
    data = details.pop("data", {})
    if absent := [key for key in blank if key not in data]:
        details[ABSENT] = absent
    cells: Data = {"record": NOUNS.get(table, table)}
    cells |= _take_texts(record, details)
    cells |= _take_links(scenario, table, record, details)
    cells |= _take_fields(columns.fields.get(table, {}), details, data)
    details = _without_defaults(details, {spec.name: spec.default for spec in describe(type(record)).fields})
    is_list_entry = table not in NOUNS
    if not is_list_entry:
        data = _without_defaults(data, blank)
    if data:
        details["data"] = data
    if details:
        cells["details"] = _details_cell(details)
    return cells
