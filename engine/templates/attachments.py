"""The tileset and templates that travel in a pack with a scenario, because Hexfront does not come with them."""

import re
from collections import deque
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
from engine.templates.catalogue import Catalogue, Nation, content_mark
from engine.templates.own import without_nulls

_Signature = tuple[str, frozenset[tuple[str, str]]]
"""What a unit and its template have in common: a name without a number, and the equipment."""


def _name_in_pack(stem: str, raw: bytes) -> str:
    """A name that no other file of a player's can have: the stem, with a hash of the content in place of any older."""
    bare_stem = re.sub(r"-[0-9a-f]{8}$", "", stem)
    return f"{file_name(bare_stem)}-{content_mark(raw)}"


def with_tileset(scenario: Scenario) -> tuple[Scenario, dict[str, bytes]]:
    """The scenario under the name that its tileset has in a pack, and that file by its path, unless it is bundled."""
    survey = scenario.board.survey
    paths = {path.stem: path for path in data_files("tilesets")}
    path = paths.get(survey.tileset)
    if path is None or path.is_relative_to(bundled_folder("tilesets")):
        return scenario, {}
    try:
        with errors_from(path):
            # Writing it afresh leaves the designer's comments behind.
            raw = tomli_w.dumps(read_toml(path)).encode()
    except BadInput:
        # A tileset that cannot be read is not in use.
        return scenario, {}
    name = _name_in_pack(survey.tileset, raw)
    board = replace(scenario.board, survey=survey.but(tileset=name))
    return replace(scenario, board=board), {f"tilesets/{name}.toml": raw}


def with_templates(
    scenario: Scenario, schema: Schema, catalogue: Catalogue, draws_forces: bool
) -> tuple[Scenario, dict[str, bytes]]:
    """The scenario under the names that its nations have in a pack, and their files by path, unless they are bundled.

    Each file is cut down to the templates that the scenario uses. If its rules `draws_forces` for the next battle of
    a campaign, that includes those that can be drawn for its countries.
    """
    in_scenario = {_signature(schema, unnumbered(unit.title), unit.data) for unit in scenario.units.values()}
    bundled = _bundled_signatures(schema, catalogue)
    chosen_nations = {country.nation for country in scenario.countries.values()}
    attachments: dict[str, bytes] = {}
    new_keys: dict[str, str] = {}
    for key, nation in catalogue.nations.items():
        if key in catalogue.bundled_nations:
            continue
        is_chosen = key in chosen_nations
        # A template that is just like a bundled one shows no use of the designer's file.
        in_use = in_scenario if is_chosen else in_scenario - bundled
        units = {id for id, unit in nation.units.items() if _signature(schema, unit.name, unit.data) in in_use}
        if units or is_chosen:
            kept = _cut_down(nation, units, scenario, with_drawn=draws_forces and is_chosen)
            raw = tomli_w.dumps(_as_file(kept, schema, catalogue)).encode()
            new_keys[key] = _name_in_pack(key, raw)
            attachments[f"oob_templates/{scenario.ruleset}/nations/{new_keys[key]}.toml"] = raw
    countries = {
        id: country.but(nation=new_keys.get(country.nation, country.nation))
        for id, country in scenario.countries.items()
    }
    return replace(scenario, countries=countries), attachments


def _signature(schema: Schema, name: str, data: Data) -> _Signature:
    return name, frozenset(references(schema.model("units"), data))


def _bundled_signatures(schema: Schema, catalogue: Catalogue) -> set[_Signature]:
    nations = [nation for key, nation in catalogue.nations.items() if key in catalogue.bundled_nations]
    return {_signature(schema, unit.name, unit.data) for nation in nations for unit in nation.units.values()}


def _cut_down(nation: Nation, units: set[str], scenario: Scenario, with_drawn: bool) -> Nation:
    """A nation with only some units, the formations of them that the scenario has, and perhaps all that are drawn."""
    names_in_scenario = {unnumbered(formation.title) for formation in scenario.formations.values()}
    used_templates = [nation.units[id] for id in units]
    kept_formations = set()
    for id, formation in nation.formations.items():
        is_used = formation.name in names_in_scenario and all(unit in used_templates for unit in nation.roster(id))
        if is_used or (with_drawn and formation.draw):
            kept_formations.add(id)
    kept_units = set(units)
    # Subordinates come earlier in the file, so one pass from its end finds them at every depth.
    for id, formation in reversed(nation.formations.items()):
        if id in kept_formations:
            kept_formations.update(formation.formations)
            kept_units.update(formation.units)
    kept = {
        "units": {id: unit for id, unit in nation.units.items() if id in kept_units},
        "formations": {id: formation for id, formation in nation.formations.items() if id in kept_formations},
    }
    return nation.model_copy(update=kept)


def _own_rows_needed(nation: Nation, schema: Schema, catalogue: Catalogue) -> dict[str, Data]:
    """By list and id, whatever equipment of the designer's own a nation's units need, and no other."""
    needed = deque[tuple[str, str]]()
    for unit in nation.units.values():
        needed.extend(references(schema.model("units"), unit.data))
    lists: dict[str, Data] = {}
    while needed:
        table, id = needed.popleft()
        row = catalogue.lists.get(table, {}).get(id)
        if row is None or (table, id) in catalogue.bundled_rows:
            continue
        rows = lists.setdefault(table, {})
        if id not in rows:
            rows[id] = {"name": row.name, "data": row.data}
            needed.extend(references(schema.model(table), row.data))
    return lists


def _as_file(nation: Nation, schema: Schema, catalogue: Catalogue) -> Data:
    """The content of a nation's file in a pack. It names no opponent that a player might not have."""
    opponents = {key: edge for key, edge in nation.opponents.items() if key in catalogue.bundled_nations}
    stored = nation.model_copy(update={"opponents": opponents}).model_dump(mode="json", exclude_defaults=True)
    stored["lists"] = _own_rows_needed(nation, schema, catalogue)
    content: Data = without_nulls(stored)
    return content
