"""Stored values in words, and any ruleset's settings as tables for printing."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engine.grid.hexes import Hex
from engine.model.fields import Spec, is_hex, parts
from engine.model.scenario import Scenario
from engine.model.wording import name_of
from engine.model.words import titled


class Chart(NamedTuple):
    """A table of text for printing. With no headings, each row is a name and its value."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    keys: Sequence[str] = ()
    """What each row is stored under."""


def worded(scenario: Scenario, spec: Spec, value: Any) -> str:
    """A stored value as a player reads it: a hex by its number, a record by its title, and so on."""
    if value is None:
        return "–" if spec.unset in (None, "None") else str(spec.unset)
    if spec.kind == "group":
        return "; ".join(f"{field.title} {worded(scenario, field, part)}" for _, field, part in parts(spec, value))
    if spec.item:
        return ", ".join(worded(scenario, item_spec, part) for _, item_spec, part in parts(spec, value)) or "–"
    if spec.kind == "hex" and is_hex(value):
        return scenario.board.number(Hex(*value))
    if spec.kind == "direction" and isinstance(value, int):
        return scenario.board.grid.compass[value % 6]
    if spec.kind == "reference":
        return name_of(scenario, spec.table, str(value))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if spec.kind == "choice" and str(value).islower():
        return titled(str(value))
    return str(value)


def _fits_a_cell(spec: Spec) -> bool:
    """Whether a value is short enough for one cell of a chart: a plain value, or a pair or list of them."""
    part_specs = [spec.item] if spec.item else spec.fields
    is_nested = any(part_spec.fields or part_spec.item for part_spec in part_specs)
    return spec.kind != "table" and len(part_specs) <= 2 and not is_nested


def _row_title(scenario: Scenario, spec: Spec, key: str | int) -> str:
    """What to call a row of a table, or an item of a list or schedule."""
    if isinstance(key, int):
        if spec.sheet and key < len(spec.sheet.rows):
            return spec.sheet.rows[key]
        return str(key + 1)
    record = scenario.table(spec.table).get(key) if spec.table else None
    return str(record.title) if record else titled(key)


def _filled(spec: Spec, value: Any) -> Any:
    """A value with defaults for any missing fields, and with its rows in their usual order."""
    given = value if isinstance(value, dict) else {}
    if spec.kind == "table":
        usual_keys = spec.default or ()
        return {key: given[key] for key in (*usual_keys, *given) if key in given}
    if spec.fields:
        return {field.name: given.get(field.name, field.default) for field in spec.fields}
    return value


def _cells(scenario: Scenario, spec: Spec, row: Any) -> list[str]:
    """A cell for each part of a row, or just one if it is a plain value."""
    cells = [worded(scenario, part_spec, part) for _, part_spec, part in parts(spec, _filled(spec, row))]
    return cells or [worded(scenario, spec, row)]


def tabulated(scenario: Scenario, title: str, spec: Spec, value: Any) -> Iterator[Chart]:
    """A stored value as charts: one if it fits, and otherwise one for each part that needs its own."""
    value = _filled(spec, value)
    if spec.item is None:
        yield from _group_charts(scenario, title, spec, value)
    elif all(_fits_a_cell(field) for field in spec.item.fields):
        chart = _chart_of_rows(scenario, title, spec, value)
        if chart.rows:
            yield chart
    else:
        for key, row_spec, row in parts(spec, value):
            yield from tabulated(scenario, f"{title}: {_row_title(scenario, spec, key)}", row_spec, row)


def _group_charts(scenario: Scenario, title: str, spec: Spec, value: Any) -> Iterator[Chart]:
    """One chart for a group's short fields, and more for each of its long ones."""
    short_fields = []
    long_fields = []
    for _, field, part in parts(spec, value):
        if _fits_a_cell(field):
            short_fields.append((field.title, worded(scenario, field, part)))
        else:
            long_fields.append((field, part))
    if len(long_fields) == 1 and len(short_fields) <= 1:
        # A lone short field would make a silly chart, so it becomes a note to the long one's.
        note = " ".join(f"{name}: {words}." for name, words in short_fields)
        field, part = long_fields[0]
        for chart in tabulated(scenario, title, field, part):
            yield chart._replace(note=f"{note} {chart.note}".strip())
        return
    if short_fields:
        yield Chart(title, (), short_fields)
    for field, part in long_fields:
        yield from tabulated(scenario, field.title, field, part)


def _chart_of_rows(scenario: Scenario, title: str, spec: Spec, value: Any) -> Chart:
    """A table, list or schedule as a chart with a row for each of its items."""
    rows = []
    keys = []
    for key, row_spec, row in parts(spec, value):
        rows.append([_row_title(scenario, spec, key), *_cells(scenario, row_spec, row)])
        keys.append(str(key))
    if spec.item and spec.item.fields:
        columns = [field.title for field in spec.item.fields]
    elif spec.sheet:
        columns = list(spec.sheet.columns)
    else:
        columns = [""]
    first_heading = "Turn" if spec.kind == "schedule" else ""
    return Chart(title, [first_heading, *columns], rows, spec.help, keys)
