"""Writing forces as a scenario for ORBAT Mapper."""

import hashlib
import json
from collections import Counter, defaultdict

from engine.formats.sheets.orbat_reading import FRIEND, HOSTILE, NEUTRAL, OURS, TYPE
from engine.formats.sheets.symbols import (
    SIZES,
    Size,
    arm_of_code,
    code_for,
    size_named,
    size_of_code,
    symbol_code,
    with_identity,
    with_size,
)
from engine.model.fields import Data, describe
from engine.model.globe import globe_of
from engine.model.records import Country, Formation, Unit
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset
from engine.play.views import Symbol

_VERSION = "3.3.0"
_START = "2000-01-01T12:00:00Z"
"""ORBAT Mapper needs a time, and a scenario has none."""


def _formation_size(formation: Formation, parts: list[Data]) -> Size | None:
    """A formation's size: by the last word of its name that is a size, or else one above its largest part."""
    for word in reversed(formation.name.split()):
        # A shorter word may be a numeral, as in “II Corps” or “Battle Group X”.
        if len(word) > 3 and (size := size_named(word)):
            return size
    sizes = [size_of_code(part["sidc"]) for part in parts]
    ranks = [SIZES.index(size) for size in sizes if size]
    if not ranks:
        return None
    above = SIZES[min(max(ranks) + 1, len(SIZES) - 1)]
    # Regiments usually make up a division, with no brigade between.
    return size_named("division") if above.name == "brigade" else above


class _OrbatWriter:
    """Writes a scenario's sides, with all that is under them, as ORBAT Mapper's JSON."""

    def __init__(self, scenario: Scenario, ruleset: Ruleset) -> None:
        self._scenario = scenario
        self._staff = ruleset.staff(scenario)
        fields = describe(ruleset.schema.model("units")).fields
        self._sizes = next((field.choices for field in fields if field.name == "size"), ())
        """The sizes that a designer can give a unit."""
        self._globe = globe_of(scenario.board)
        self._units = defaultdict[str, list[Unit]](list)
        self._formations = defaultdict[str | None, list[Formation]](list)
        """The units and the formations directly under each formation. Those at the top are under None."""
        for unit in scenario.units.values():
            self._units[unit.formation].append(unit)
        for formation in scenario.formations.values():
            # One whose superior is missing, or that is part of itself, goes at the top.
            chain = scenario.chain_of_command(formation.id)
            is_in_a_loop = chain[-1].parent == formation.id
            parent = None if is_in_a_loop or len(chain) == 1 else formation.parent
            self._formations[parent].append(formation)

    def _unit_code(self, unit: Unit) -> str:
        """A unit's symbol code. One that it came with says more than its counter, unless that has been changed."""
        face = self._staff.face(unit)
        size = size_named(face.echelon)
        kept = symbol_code(unit.symbol_code)
        if not kept:
            return code_for(face.symbol, size)
        arm = arm_of_code(kept)
        if "symbol" in unit.data and arm not in ("unknown", face.symbol):
            return code_for(face.symbol, size)
        kept_size = size_of_code(kept)
        if size and kept_size and kept_size.name in self._sizes:
            return with_size(kept, size)
        return kept

    def _unit(self, unit: Unit, identity: str) -> Data:
        code = with_identity(self._unit_code(unit), identity)
        written: Data = {"id": f"unit-{unit.id}", "name": unit.title, "sidc": code, "subUnits": []}
        if unit.notes:
            written["description"] = unit.notes
        if self._globe and unit.at is not None:
            latitude, longitude = self._globe.place_of(unit.at)
            written["location"] = [round(longitude, 6), round(latitude, 6)]
        return written | {OURS: {"sidc": code, "data": unit.data}}

    def _formation(self, formation: Formation, identity: str) -> Data:
        parts = [self._formation(below, identity) for below in self._formations[formation.id]]
        parts += [self._unit(unit, identity) for unit in self._units[formation.id]]
        arms = Counter(arm_of_code(part["sidc"]) for part in parts)
        arm: Symbol = max(arms, key=lambda arm: arms[arm]) if arms else "unknown"
        code = symbol_code(formation.symbol_code) or code_for(arm, _formation_size(formation, parts))
        code = with_identity(code, identity)
        written = {"id": f"formation-{formation.id}", "name": formation.title, "sidc": code, "subUnits": parts}
        return written | {OURS: {"sidc": code, "data": formation.data}}

    def _group(self, country: Country, identity: str) -> Data:
        tops = [formation for formation in self._formations[None] if formation.country == country.id]
        group: Data = {"id": f"country-{country.id}", "name": country.title}
        if country.colour:
            group["symbolOptions"] = {"fillColor": country.colour}
        return group | {"subUnits": [self._formation(formation, identity) for formation in tops]}

    def sides(self) -> list[Data]:
        scenario = self._scenario
        sides = []
        for number, side in enumerate(scenario.sides.values()):
            identity = HOSTILE if number else FRIEND
            countries = [country for country in scenario.countries.values() if country.side == side.id]
            written = {"id": f"side-{side.id}", "name": side.title, "standardIdentity": identity}
            groups = [self._group(country, identity) for country in countries]
            sides.append(written | {"symbolOptions": {"fillColor": side.colour}, "groups": groups})
        if neutrals := [country for country in scenario.countries.values() if country.side not in scenario.sides]:
            groups = [self._group(country, NEUTRAL) for country in neutrals]
            sides.append({"id": "neutrals", "name": "Neutral", "standardIdentity": NEUTRAL, "groups": groups})
        return sides


def orbat_bytes(scenario: Scenario, ruleset: Ruleset) -> bytes:
    """A scenario's forces as a file. The first side is friendly, and on real ground units have their positions."""
    sides = _OrbatWriter(scenario, ruleset).sides()
    content = {
        # ORBAT Mapper's own ids have 21 characters. This one follows the content, so that the bytes repeat.
        "id": hashlib.sha256(json.dumps(sides).encode()).hexdigest()[:21],
        "type": TYPE,
        "version": _VERSION,
        "name": scenario.about.title,
        "description": scenario.about.briefing,
        "startTime": _START,
        "timeZone": "UTC",
        "symbologyStandard": "app6d",
        "sides": sides,
        "events": [],
        "layerStack": [{"id": "features", "kind": "overlay", "name": "Features", "items": []}],
        OURS: {"ruleset": ruleset.id},
    }
    return json.dumps(content, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace") + b"\n"
