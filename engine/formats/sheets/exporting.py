"""Writing forces as a sheet with one row to a record. Whatever its columns cannot hold exactly goes into Details."""

import json
from pathlib import Path
from typing import Any

from engine.disk.reading import errors_from
from engine.disk.saving import write_whole
from engine.formats.imports import is_own_name
from engine.formats.sheets.columns import LINKS, NOUNS, RULES, Columns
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

_LINKED = {"side": "sides", "country": "countries", "parent": "formations"}


def export_sheet(scenario: Scenario, schema: Schema, path: Path) -> None:
    """The kind of sheet follows the file's suffix."""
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
    return [[columns.roles[role] for role in roles], *([row.get(role, "") for role in roles] for row in rows)]


def _same(one: Any, other: Any) -> bool:
    """Unlike ==, it tells 1 from 1.0 and from True."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def _reads_back(spec: Spec, value: Any, default: Any) -> bool:
    text = str(field_cell(spec, value))
    try:
        return _same(from_cell(spec, text) if text else default, value)
    except ValueError:
        return False


def _citation(scenario: Scenario, role: str, id: str | None) -> str:
    """Empty if the record is missing, or if its id would not be read back."""
    record = scenario.table(_LINKED[role]).get(id or "")
    text = str(as_cell(cited(record))) if record else ""
    return text if text == id or (uncited(text)[1] == id == as_cell(id)) else ""


def _row(scenario: Scenario, table: str, record: Record, columns: Columns, blank: Data) -> Data:
    details = record.model_dump(mode="json")
    data = details.pop("data", {})
    cells: Data = {"record": NOUNS.get(table, table)}
    if absent := [key for key in blank if key not in data]:
        details[ABSENT] = absent
    defaults = {spec.name: spec.default for spec in describe(type(record)).fields}
    for key in "id", "name", "notes":
        if key in type(record).model_fields:
            cells[key] = as_cell(details[key])
            if cells[key] == details[key] and (cells[key] or key != "id"):
                del details[key]
    formation = scenario.formations.get(record.formation) if isinstance(record, Unit) else record
    if isinstance(formation, Formation):
        cells["side"] = _citation(scenario, "side", scenario.side_of(formation))
        cells["country"] = _citation(scenario, "country", formation.country)
    for key, role in LINKS.get(table, {}).items():
        cells[role] = _citation(scenario, role, details[key])
        if cells[role] or details[key] is None:
            del details[key]
    for role, (spec, ruled) in columns.fields.get(table, {}).items():
        holder = data if ruled else details
        if (name := spec.name) in holder:
            cells[role] = field_cell(spec, holder[name])
            if _reads_back(spec, holder[name], spec.default):
                del holder[name]
    details = {key: value for key, value in details.items() if key not in defaults or not _same(value, defaults[key])}
    if table in NOUNS:
        data = {key: value for key, value in data.items() if key not in blank or not _same(value, blank[key])}
    if details := details | ({"data": data} if data else {}):
        written = json.dumps(details, ensure_ascii=False)
        cells["details"] = UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", written)
    return cells
