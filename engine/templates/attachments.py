"""The tileset and templates that travel in a pack with a scenario, because Hexfront does not come with them."""

import hashlib
import re
from contextlib import suppress
from dataclasses import replace

import tomli_w

from engine.disk.folders import bundled_folder, data_files
from engine.disk.names import file_name
from engine.disk.reading import errors_from, read_toml
from engine.edit.names import unnumbered
from engine.model.fields import Data, references
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue, Nation
from engine.templates.own import without_nulls

_Signature = tuple[str, frozenset[tuple[str, str]]]
"""What a unit and its template have in common: a name without a number, and the equipment."""


def _marked(stem: str, raw: bytes) -> str:
    """A name that no other file of a player's can have."""
    return f"{file_name(re.sub(r'-[0-9a-f]{8}$', '', stem))}-{hashlib.sha256(raw).hexdigest()[:8]}"


def with_tileset(scenario: Scenario) -> tuple[Scenario, dict[str, bytes]]:
    """The scenario under the name that its tileset has in a pack, and that file by its path, unless it is bundled."""
    survey = scenario.board.survey
    path = {path.stem: path for path in data_files("tilesets")}.get(survey.tileset)
    if path and not path.is_relative_to(bundled_folder("tilesets")):
        # One that cannot be read is not in use.
        with suppress(BadInput), errors_from(path):
            # Writing it afresh leaves the designer's comments behind.
            raw = tomli_w.dumps(read_toml(path)).encode()
            name = _marked(survey.tileset, raw)
            board = replace(scenario.board, survey=survey.but(tileset=name))
            return replace(scenario, board=board), {f"tilesets/{name}.toml": raw}
    return scenario, {}


def with_templates(
    scenario: Scenario, schema: Schema, catalogue: Catalogue, draws_forces: bool
) -> tuple[Scenario, dict[str, bytes]]:
    """The scenario under the names that its nations have in a pack, and their files by path, unless they are bundled.

    Each file is cut down to the templates that the scenario uses. If its rules `draws_forces` for the next battle of
    a campaign, that includes those that can be drawn for its countries.
    """
    bundled = [nation for key, nation in catalogue.nations.items() if key in catalogue.bundled_nations]
    common = {_signature(schema, unit.name, unit.data) for nation in bundled for unit in nation.units.values()}
    raised = {_signature(schema, unnumbered(unit.title), unit.data) for unit in scenario.units.values()}
    named = {country.nation for country in scenario.countries.values()}
    attachments: dict[str, bytes] = {}
    new_keys: dict[str, str] = {}
    for key, nation in catalogue.nations.items():
        # A template that is just like a bundled one shows no use of the designer's file.
        in_use = raised if key in named else raised - common
        units = {id for id, unit in nation.units.items() if _signature(schema, unit.name, unit.data) in in_use}
        if key not in catalogue.bundled_nations and (units or key in named):
            kept = _cut_down(nation, units, scenario, with_drawn=draws_forces and key in named)
            opponents = {id: edge for id, edge in kept.opponents.items() if id in catalogue.bundled_nations}
            kept = kept.model_copy(update={"opponents": opponents})
            raw = tomli_w.dumps(_as_file(kept, schema, catalogue)).encode()
            new_keys[key] = _marked(key, raw)
            attachments[f"oob_templates/{scenario.ruleset}/nations/{new_keys[key]}.toml"] = raw
    countries = {
        id: country.but(nation=new_keys.get(country.nation, country.nation))
        for id, country in scenario.countries.items()
    }
    return replace(scenario, countries=countries), attachments


def _signature(schema: Schema, name: str, data: Data) -> _Signature:
    return name, frozenset(references(schema.model("units"), data))


def _cut_down(nation: Nation, units: set[str], scenario: Scenario, with_drawn: bool) -> Nation:
    """A nation with only some units, the formations of them that the scenario has, and perhaps all that are drawn."""
    titles = {unnumbered(formation.title) for formation in scenario.formations.values()}
    used = [nation.units[id] for id in units]
    formations = {
        id
        for id, formation in nation.formations.items()
        if (with_drawn and formation.draw)
        or (formation.name in titles and all(unit in used for unit in nation.roster(id)))
    }
    # Subordinates come earlier in the file, so one pass from its end finds them at every depth.
    for id, formation in reversed(nation.formations.items()):
        if id in formations:
            formations.update(formation.formations)
            units = units | set(formation.units)
    kept = {
        "units": {id: unit for id, unit in nation.units.items() if id in units},
        "formations": {id: formation for id, formation in nation.formations.items() if id in formations},
    }
    return nation.model_copy(update=kept)


def _as_file(nation: Nation, schema: Schema, catalogue: Catalogue) -> Data:
    """A nation's file, which holds whatever equipment of the designer's own its units need, and no other."""
    lists: dict[str, Data] = {}
    wanted = [reference for unit in nation.units.values() for reference in references(schema.model("units"), unit.data)]
    for table, id in wanted:
        row = catalogue.lists.get(table, {}).get(id)
        if row and (table, id) not in catalogue.bundled_rows and id not in lists.setdefault(table, {}):
            lists[table][id] = {"name": row.name, "data": row.data}
            wanted += references(schema.model(table), row.data)
    content: Data = without_nulls(nation.model_dump(mode="json", exclude_defaults=True) | {"lists": lists})
    return content
