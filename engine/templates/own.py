"""Keeping a designer's formations as templates, in the user folder."""

import re
from pathlib import Path
from typing import Any

import tomli_w

from engine.disk.folders import user_folder
from engine.disk.reading import errors_from, read_toml
from engine.disk.saving import write_whole
from engine.edit.names import unnumbered
from engine.edit.transfers import Detachment, repointed
from engine.model.fields import Data, describe
from engine.model.limits import BadInput
from engine.model.records import Formation, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue

OWN_NATION = "my_templates"


def without_nulls(value: Any) -> Any:
    """Data less its unset values, which TOML has no way to write."""
    if isinstance(value, dict):
        return {key: without_nulls(part) for key, part in value.items() if part is not None}
    return [without_nulls(part) for part in value] if isinstance(value, list) else value


def _keep(shelf: Data, row: Data, taken: Any = ()) -> str:
    """Add a row unless it is there already, and return its key."""
    row, stem = without_nulls(row), "my_" + re.sub(r"\W+", "_", row["name"].casefold())
    key = next((key for key, kept in shelf.items() if kept == row), None) or next(
        fresh_ids({*shelf, *taken}, f"{stem}_")
    )
    shelf[key] = row
    return key


def save_as_template(scenario: Scenario, schema: Schema, catalogue: Catalogue, formation: Formation, name: str) -> Path:
    """Add a formation, with all that is under it, to "My templates". Equipment that the library lacks goes with it."""
    path = user_folder() / "oob_templates" / scenario.ruleset / "nations" / f"{OWN_NATION}.toml"
    whole = Detachment.of(scenario, [formation.id], ())
    if not whole.units or not whole.heads():
        raise BadInput(f"{formation.title} has no units, or is part of itself, so it would make no template.")
    with errors_from(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file: Data = read_toml(path) if path.exists() else {"name": "My templates", "period": "Your own"}
    renamed: dict[str, dict[str, str]] = {}
    for table, entries in whole.entries(scenario, schema).items():
        library = catalogue.lists.get(table, {})
        for id, entry in entries.items():
            if library.get(id) != entry:
                shelf = file.setdefault("lists", {}).setdefault(table, {})
                renamed.setdefault(table, {})[id] = _keep(shelf, {"name": entry.title, "data": entry.data}, library)

    def kept(one: Formation, title: str) -> str:
        units = [
            _keep(
                file.setdefault("units", {}),
                {
                    "name": unnumbered(unit.title),
                    "data": repointed(describe(schema.model("units")), unit.data, renamed),
                },
            )
            for unit in whole.units
            if unit.formation == one.id
        ]
        below = [kept(part, unnumbered(part.title)) for part in whole.formations if part.parent == one.id]
        return _keep(
            file.setdefault("formations", {}), {"name": title, "units": units, "formations": below, "data": one.data}
        )

    kept(formation, name)
    write_whole(path, tomli_w.dumps(file).encode())
    return path
