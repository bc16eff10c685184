"""Keeping a designer's formations as templates, in the user folder."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli_w

from engine.disk.folders import user_folder
from engine.disk.reading import errors_from, read_toml
from engine.disk.saving import write_whole
from engine.edit.names import unnumbered
from engine.edit.transfers import Detachment, with_new_ids
from engine.model.fields import Data, describe
from engine.model.limits import BadInput
from engine.model.records import Entry, Formation, Unit, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue

OWN_NATION = "my_templates"


def without_nulls(value: Any) -> Any:
    """Data less its unset values, which TOML has no way to write."""
    if isinstance(value, dict):
        return {key: without_nulls(part) for key, part in value.items() if part is not None}
    if isinstance(value, list):
        return [without_nulls(part) for part in value]
    return value


def _add_row(rows: Data, row: Data, other_keys: Iterable[str] = ()) -> str:
    """Add a row to a section of the file unless it is there already, and return its key, which is no `other_keys`."""
    row = without_nulls(row)
    for key, existing in rows.items():
        if existing == row:
            return key
    slug = re.sub(r"\W+", "_", row["name"].casefold())
    key = next(fresh_ids({*rows, *other_keys}, f"my_{slug}_"))
    rows[key] = row
    return key


def _add_equipment(file: Data, entries: dict[str, dict[str, Entry]], catalogue: Catalogue) -> dict[str, dict[str, str]]:
    """Add to the file those rows of the ruleset's lists that the library lacks. Returns their new ids."""
    new_ids: dict[str, dict[str, str]] = {}
    for table, by_id in entries.items():
        library = catalogue.lists.get(table, {})
        for id, entry in by_id.items():
            if library.get(id) != entry:
                rows = file.setdefault("lists", {}).setdefault(table, {})
                new_ids.setdefault(table, {})[id] = _add_row(rows, {"name": entry.title, "data": entry.data}, library)
    return new_ids


def save_as_template(scenario: Scenario, schema: Schema, catalogue: Catalogue, formation: Formation, name: str) -> Path:
    """Add a formation, with all that is under it, to "My templates". Equipment that the library lacks goes with it."""
    path = user_folder() / "oob_templates" / scenario.ruleset / "nations" / f"{OWN_NATION}.toml"
    detachment = Detachment.of(scenario, [formation.id], ())
    if not detachment.units or not detachment.heads():
        raise BadInput(f"{formation.title} has no units, or is part of itself, so it would make no template.")
    with errors_from(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file: Data = read_toml(path) if path.exists() else {"name": "My templates", "period": "Your own"}
    new_ids = _add_equipment(file, detachment.entries(scenario, schema), catalogue)

    def add_unit(unit: Unit) -> str:
        data = with_new_ids(describe(schema.model("units")), unit.data, new_ids)
        return _add_row(file.setdefault("units", {}), {"name": unnumbered(unit.title), "data": data})

    def add_formation(parent: Formation, title: str) -> str:
        units = [add_unit(unit) for unit in detachment.units if unit.formation == parent.id]
        subordinates = [
            add_formation(subordinate, unnumbered(subordinate.title))
            for subordinate in detachment.formations
            if subordinate.parent == parent.id
        ]
        row = {"name": title, "units": units, "formations": subordinates, "data": parent.data}
        return _add_row(file.setdefault("formations", {}), row)

    add_formation(formation, name)
    write_whole(path, tomli_w.dumps(file).encode())
    return path
