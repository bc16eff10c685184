"""Stored values in words, and any ruleset's settings as tables for printing."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engine.grid.hexes import Hex
from engine.model.fields import Spec, is_hex, parts
from engine.model.scenario import Scenario
from engine.model.wording import name_of
from engine.model.words import titled


class Chart(NamedTuple):
    """With no headings, each row is a name and its value."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    keys: Sequence[str] = ()
    """What each row is stored under."""


def worded(scenario: Scenario, spec: Spec, value: Any) -> str:
    if value is None:
        return "–" if spec.unset in (None, "None") else str(spec.unset)
    if spec.kind == "group":
        return "; ".join(f"{inner.title} {worded(scenario, inner, part)}" for _, inner, part in parts(spec, value))
    if spec.item:
        return ", ".join(worded(scenario, inner, part) for _, inner, part in parts(spec, value)) or "–"
    if spec.kind == "hex" and is_hex(value):
        return scenario.board.number(Hex(*value))
    if spec.kind == "direction" and isinstance(value, int):
        return scenario.board.grid.compass[value % 6]
    if spec.kind == "reference":
        return name_of(scenario, spec.table, str(value))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return titled(str(value)) if spec.kind == "choice" and str(value).islower() else str(value)


def _fits_a_cell(spec: Spec) -> bool:
    """A plain value, or a pair or list of them."""
    inner = [spec.item] if spec.item else spec.fields
    return spec.kind != "table" and len(inner) <= 2 and not any(one.fields or one.item for one in inner)


def _row_title(scenario: Scenario, spec: Spec, key: str | int) -> str:
    if isinstance(key, int):
        return spec.sheet.rows[key] if spec.sheet and key < len(spec.sheet.rows) else str(key + 1)
    own = scenario.table(spec.table).get(key) if spec.table else None
    return str(own.title) if own else titled(key)


def _filled(spec: Spec, value: Any) -> Any:
    """With any missing fields, and with rows in their usual order."""
    given = value if isinstance(value, dict) else {}
    if spec.kind == "table":
        return {key: given[key] for key in (*(spec.default or ()), *given) if key in given}
    return {field.name: given.get(field.name, field.default) for field in spec.fields} if spec.fields else value


def _cells(scenario: Scenario, spec: Spec, row: Any) -> list[str]:
    cells = [worded(scenario, inner, part) for _, inner, part in parts(spec, _filled(spec, row))]
    return cells or [worded(scenario, spec, row)]


def tabulated(scenario: Scenario, title: str, spec: Spec, value: Any) -> Iterator[Chart]:
    found = list(parts(spec, _filled(spec, value)))
    if spec.item is None:
        cells = [(inner.title, worded(scenario, inner, part)) for _, inner, part in found if _fits_a_cell(inner)]
        wide = [(inner, part) for _, inner, part in found if not _fits_a_cell(inner)]
        if len(wide) == 1 and len(cells) <= 1:
            note = " ".join(f"{name}: {words}." for name, words in cells)
            yield from (
                chart._replace(note=f"{note} {chart.note}".strip()) for chart in tabulated(scenario, title, *wide[0])
            )
            return
        yield from [Chart(title, (), cells)] if cells else []
        for inner, part in wide:
            yield from tabulated(scenario, inner.title, inner, part)
    elif all(map(_fits_a_cell, spec.item.fields)):
        rows = [[_row_title(scenario, spec, key), *_cells(scenario, inner, part)] for key, inner, part in found]
        columns = [field.title for field in spec.item.fields] or (spec.sheet.columns if spec.sheet else [""])
        headings = ["Turn" * (spec.kind == "schedule"), *columns]
        keys = [str(key) for key, _, _ in found]
        yield from [Chart(title, headings, rows, spec.help, keys)] if rows else []
    else:
        for key, inner, part in found:
            yield from tabulated(scenario, f"{title}: {_row_title(scenario, spec, key)}", inner, part)
