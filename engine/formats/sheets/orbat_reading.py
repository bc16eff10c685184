"""An ORBAT Mapper scenario as a sheet, with a row for each of its units."""

import json
import re
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from engine.formats import text
from engine.formats.account import Account
from engine.formats.sheets.delimited import Row, add_row
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import symbol_code, type_of_code
from engine.model.fields import Data
from engine.model.limits import FORMATION_DEPTH, BadInput

TYPE = "ORBAT-mapper"
OURS = "hexfront"
"""The key under which our own export keeps a unit's values, with the symbol code that they go with."""
FRIEND = "3"
NEUTRAL = "4"
HOSTILE = "6"
"""These three are the digits of a symbol code that say whose a unit is."""

_HEADINGS = ["Side", "Country", "Id", "Part of", "Name", "Type", "Symbol code", "Notes", "Details"]
_DEEPEST = 2 * FORMATION_DEPTH + 12
"""How deeply the file's JSON may be nested. Each level of formations is a list within an object."""


class _Named(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str | None = ""


class _Holding(_Named):
    count: float | None = None


class _Unit(_Named):
    sidc: str = ""
    shortName: str | None = ""
    description: str | None = ""
    subUnits: list[Self] | None = None
    equipment: list[_Holding] | None = None
    personnel: list[_Holding] | None = None
    location: Any = None
    state: Any = None
    ours: Data = Field(default_factory=dict, alias="hexfront")


class _Group(_Named):
    subUnits: list[_Unit] | None = None
    units: list[_Unit] | None = None
    """Early versions had these in place of `subUnits`."""


class _Side(_Named):
    standardIdentity: str = FRIEND
    groups: list[_Group] = []
    subUnits: list[_Unit] | None = None


class _Scenario(BaseModel):
    sides: list[_Side]
    events: list[Any] = []
    layerStack: list[Any] = []
    layers: list[Any] = []
    ours: Data = Field(default_factory=dict, alias="hexfront")


def is_orbat(content: str) -> bool:
    """Whether some text is a scenario from ORBAT Mapper."""
    return content.lstrip().startswith("{") and re.search(rf'"type"\s*:\s*"{TYPE}', content) is not None


def _notes(unit: _Unit) -> str:
    """A unit's description, with its equipment and personnel."""
    notes = [unit.description] if unit.description else []
    for title, holdings in ("Equipment", unit.equipment), ("Personnel", unit.personnel):
        if holdings:
            counts = ", ".join(f"{holding.count or 0:g} × {holding.name}" for holding in holdings)
            notes.append(f"{title}: {counts}")
    return "\n".join(notes)


def _side_names(sides: list[_Side]) -> list[str]:
    """The Side cell for each side. More than two are gathered into friends and enemies, if the file says which."""
    names = [side.name or f"Side {number}" for number, side in enumerate(sides, 1)]
    identities = [side.standardIdentity for side in sides]
    if len(sides) <= 2 or not {FRIEND, HOSTILE} <= set(identities):
        return names
    return ["Neutral" if identity == NEUTRAL else names[identities.index(identity)] for identity in identities]


def _country_name(group: _Group) -> str:
    """A group's name, or "" if it has only the one that ORBAT Mapper gives to every new group."""
    name = group.name or ""
    return "" if name.lower() == "units" else name


class _RowWriter:
    """Writes a row for each unit, with the cells of `_HEADINGS`."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self.rows: list[Row] = []
        self.places: dict[int, str] = {}

    def add(self, unit: _Unit, side: str, country: str, parent: str) -> None:
        """Add a unit and all those under it."""
        number = len(self.rows) + 1
        name = unit.name or unit.shortName or "Unnamed"
        self.places[number] = f"“{name}”"
        code = symbol_code(unit.sidc)
        details = ""
        type_cell = ""
        if unit.ours.get("sidc") == unit.sidc and isinstance(unit.ours.get("data"), dict):
            # It is from our own export, and its symbol has not been changed since.
            details = json.dumps({"data": unit.ours["data"]})
        elif code and not unit.subUnits:
            # A unit that has others under it is a formation, so its symbol picks no template.
            type_cell = type_of_code(code)
        cells = [side, country, f"n{number}", parent, name, type_cell, unit.sidc, _notes(unit), details]
        add_row(self.rows, number, cells)
        if unit.location or unit.state:
            self._account.leave_out("position", "units are placed in Deploy", self.places[number])
        for below in unit.subUnits or ():
            self.add(below, side, country, f"n{number}")


def read_orbat(path: Path, content: str, account: Account) -> Sheet:
    """The sheet for an ORBAT Mapper scenario. Each of a side's groups is a country."""
    parsed = text.parse(content, "an ORBAT Mapper scenario", _DEEPEST)
    if parsed.get("type") == f"{TYPE}-encrypted":
        raise BadInput("It is locked with a password. Save it from ORBAT Mapper without one.")
    if parsed.get("type") != TYPE:
        raise BadInput(f"It is JSON, but not from ORBAT Mapper: its “type” is not “{TYPE}”.")
    scenario = _Scenario.model_validate(parsed)
    rows = _RowWriter(account)
    for side, side_name in zip(scenario.sides, _side_names(scenario.sides), strict=True):
        for group in *side.groups, _Group(subUnits=side.subUnits):
            country = _country_name(group) or side.name or side_name
            for unit in group.subUnits or group.units or []:
                rows.add(unit, side_name, country, parent="")
    if not rows.rows:
        raise BadInput("It has no units.")
    for noun, items in ("event", scenario.events), ("map layer", scenario.layerStack or scenario.layers):
        for number in range(1, len(items) + 1):
            account.leave_out(noun, "only the order of battle is read", f"{noun} {number}")
    padded = [row.padded(len(_HEADINGS)) for row in rows.rows]
    return Sheet(path, _HEADINGS, padded, account, places=rows.places, ruleset=str(scenario.ours.get("ruleset", "")))
