"""The records that a ruleset's own fields name, such as the trigger that opens a port, and doing without them."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from engine.model.fields import Declared, Path, Spec, describe, parts, path_title, referenced_tables, references
from engine.model.records import Ruled
from engine.model.scenario import SCENARIO_TABLES, Scenario
from engine.model.schema import Schema

Ref = tuple[str, str]
"""A record's table and id."""

_POINTLESS = object()
"""Stands for a value that cannot do without what is gone."""


@cache
def _tables_named_by(model: type[Declared]) -> set[str]:
    return referenced_tables(describe(model))


def records_that_can_name(
    scenario: Scenario, schema: Schema, tables: Collection[str]
) -> Iterator[tuple[str, Ruled, type[Declared]]]:
    """Each record whose data has a field that refers to one of some tables, with its own table and its model."""
    own_lists = [name for name in schema.lists if name in scenario.lists]
    for table in *SCENARIO_TABLES, *own_lists:
        for record in scenario.table(table).values():
            model = schema.model(table, record)
            if isinstance(record, Ruled) and not _tables_named_by(model).isdisjoint(tables):
                yield table, record, model


def triggers_named_in_data(scenario: Scenario, schema: Schema) -> set[str]:
    """The ids of the triggers that a ruleset's own fields wait for."""
    return {
        id
        for _, record, model in records_that_can_name(scenario, schema, ["triggers"])
        for table, id in references(model, record.data)
        if table == "triggers"
    }


def _without(spec: Spec, value: Any, gone: Collection[Ref], path: Path, cleared: list[Path]) -> Any:
    """A stored value that names nothing that is `gone`, or `_POINTLESS`. What it gives up is added to `cleared`."""
    if spec.kind == "reference":
        return _POINTLESS if isinstance(value, str) and (spec.table, value) in gone else value
    kept = {}
    for key, part_spec, part in parts(spec, value):
        new_part = _without(part_spec, part, gone, (*path, key), cleared)
        if new_part is not _POINTLESS:
            kept[key] = new_part
        elif spec.kind != "group":
            cleared.append((*path, key))
        elif part_spec.unset is not None:
            cleared.append((*path, key))
            kept[key] = None
        elif path:
            return _POINTLESS
    if spec.kind == "group" and isinstance(value, dict):
        return value | kept
    if spec.kind == "table" and isinstance(value, dict):
        return kept
    return list(kept.values()) if spec.item and isinstance(value, list | tuple) else value


def without_references(record: Ruled, model: type[Declared], gone: Collection[Ref]) -> tuple[Ruled, list[str]]:
    """A record whose data does without some others, and the title of each field that is cleared for it.

    A field that may be empty is emptied. Any other takes with it the row or the optional part that it is in. What the
    record itself cannot do without, such as a unit's only equipment, stays, to be reported as a Problem.
    """
    spec = describe(model)
    cleared: list[Path] = []
    data = _without(spec, record.data, gone, (), cleared)
    if not cleared:
        return record, []
    return record.but(data=data), [path_title(spec, path) for path in cleared]
