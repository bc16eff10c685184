"""The tileset and templates that must travel with a scenario, because Hexfront does not come with them."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.disk.folders import bundled_folder, data_files
from engine.disk.names import file_name
from engine.disk.reading import blaming, parse_toml, read_bytes
from engine.edit.names import unnumbered
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.templates.catalogue import read_nation


def _own_files(name: str, *inner: str) -> dict[str, bytes]:
    """By stem. Those that cannot be read are not in use."""
    found = {}
    for stem, path in {path.stem: path for path in data_files(name, *inner)}.items():
        with suppress(BadInput), blaming(path):
            if not path.is_relative_to(bundled_folder(name)):
                parse_toml(raw := read_bytes(path))
                found[stem] = raw
    return found


def _marked(stem: str, raw: bytes) -> str:
    """A name that no other file of a player's can have."""
    return f"{file_name(re.sub(r'-[0-9a-f]{8}$', '', stem))}-{hashlib.sha256(raw).hexdigest()[:8]}"


def _is_used(scenario: Scenario, stem: str, raw: bytes) -> bool:
    with suppress(BadInput), blaming(Path(stem)):
        offered = {unit.name for unit in read_nation(parse_toml(raw)).units.values()}
        named = stem in (country.nation for country in scenario.countries.values())
        return named or any(unnumbered(unit.title) in offered for unit in scenario.units.values())
    return False


def with_luggage(scenario: Scenario, lists: Iterable[str]) -> tuple[Scenario, dict[str, bytes]]:
    """The scenario as it is shared, and the files that it then refers to, by their paths in a pack.

    `lists` are its ruleset's. A tracing image is left out, since it names a file on the designer's own machine.
    """
    luggage, survey, home = {}, scenario.board.survey.but(tracing=None), f"oob_templates/{scenario.ruleset}"
    if raw := _own_files("tilesets").get(survey.tileset):
        survey = survey.but(tileset=_marked(survey.tileset, raw))
        luggage[f"tilesets/{survey.tileset}.toml"] = raw
    own = _own_files("oob_templates", scenario.ruleset, "nations")
    nations = {stem: raw for stem, raw in own.items() if _is_used(scenario, stem, raw)}
    luggage |= {f"{home}/nations/{_marked(stem, raw)}.toml": raw for stem, raw in nations.items()}
    mentioned = ascii([parse_toml(raw) for raw in nations.values()])
    for name in lists:
        for stem, raw in _own_files("oob_templates", scenario.ruleset, name).items():
            if any(id in scenario.lists.get(name, ()) or ascii(id) in mentioned for id in parse_toml(raw)):
                luggage[f"{home}/{name}/{_marked(stem, raw)}.toml"] = raw
    countries = {
        id: one.but(nation=_marked(one.nation, nations[one.nation])) if one.nation in nations else one
        for id, one in scenario.countries.items()
    }
    return replace(scenario, board=replace(scenario.board, survey=survey), countries=countries), luggage
