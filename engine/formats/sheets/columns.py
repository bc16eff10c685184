"""What a column can mean, and the headings that suggest each meaning."""

import re
from typing import NamedTuple

from engine.formats.sheets.symbols import SIZES, size_named
from engine.formats.sheets.words import folded, small_number, squeezed
from engine.model.fields import Spec, describe
from engine.model.records import Country, Entry, Formation, Record, Seat, Side, Unit
from engine.model.schema import Schema
from engine.model.words import titled

ROLES = {
    "keep": "Keep in notes",
    "name": "Name",
    "type": "Type",
    "side": "Side",
    "country": "Country",
    "parent": "Part of",
    "echelon": "Echelon",
    "depth": "Depth in the tree",
    "symbol_code": "Symbol code",
    "id": "Id",
    "notes": "Notes",
    "ignore": "Leave out",
    "record": "Record",
    "details": "Details",
}
"""What a column can mean, each with its title. Any other role is `field:` and the name of a field."""

COUNTER_ROLES = {
    "counter_attack": "Counter's attack",
    "counter_defence": "Counter's defence",
    "counter_movement": "Counter's movement",
    "counter_factors": "Counter's 4-5-6",
}
"""The roles that are offered only under rules that can make a unit from a counter's figures."""

SHARED_ROLES = ("keep", "echelon", "ignore")
"""The roles that several columns may have."""

FIELD = "field:"
RULES = "rules"
"""What the Record cell says in the row that names an exported sheet's ruleset."""
NOUNS = {"sides": "side", "countries": "country", "seats": "seat", "formations": "formation", "units": "unit"}
"""What the Record cell says for a record of each table."""
_RECORD_TYPES: dict[str, type[Record]] = {
    "sides": Side,
    "countries": Country,
    "seats": Seat,
    "formations": Formation,
    "units": Unit,
}
_ONE_CELL_KINDS = ("switch", "whole", "decimal", "text", "prose", "colour", "choice", "hex", "direction", "reference")
_ONE_CELL_LIST_ITEMS = ("whole", "choice")

LINKS = {
    "countries": {"side": "side"},
    "formations": {"parent": "parent", "country": "country"},
    "units": {"formation": "parent"},
}
"""The fields that place a record in the order of battle, each with the role of its column."""


def _keys(headings: str) -> tuple[str, ...]:
    """Some headings, divided by commas, in the form in which they are compared."""
    return tuple(squeezed(heading) for heading in headings.split(","))


HEADINGS = {
    "name": _keys(
        "name, unit name, unit, label, designation, title, einheit, bezeichnung, nom, unité, nombre, unidad, nome, "
        "nazwa, название, наименование, часть"
    ),
    "type": _keys("template, type, unit type, troop type, kind, class, arm, branch, category, typ, gattung, tipo, тип"),
    "side": _keys(
        "side, player, faction, alliance, coalition, team, belligerent, affiliation, force, seite, partei, camp, "
        "bando, strona, сторона"
    ),
    "country": _keys("country, nation, nationality, power, land, pays, país, kraj, страна"),
    "parent": _keys(
        "part of, parent, parent id, parent unit, parent name, parent formation, superior, commanded by, reports to, "
        "attached to, subordinate to, belongs to, higher formation, higher hq, formation, verband, unterstellt, "
        "соединение"
    ),
    "id": _keys("id, unit id, uid, key, code, ref, no, nr, number"),
    "notes": _keys(
        "notes, note, remarks, comments, comment, description, bemerkung, bemerkungen, notizen, notas, примечание"
    ),
    "symbol_code": _keys("symbol code, sidc"),
    "record": _keys("record"),
    "details": _keys("details"),
}
"""The headings that suggest each role, the likeliest first."""

COUNTER_HEADINGS = {
    "counter_attack": _keys(
        "attack, att, atk, af, attack factor, attack strength, combat, cf, combat factor, combat strength, angriff, "
        "attaque"
    ),
    "counter_defence": _keys(
        "defence, defense, def, df, defence factor, defense factor, defence strength, defense strength, verteidigung"
    ),
    "counter_movement": _keys(
        "movement, move, mov, mv, ma, mf, mp, movement allowance, movement factor, movement points, bewegung, mouvement"
    ),
    "counter_factors": _keys("factors, values, ratings, counter, front, strength, adm"),
}
DEPTH_HEADINGS = _keys("depth, level, lvl, tier, indent, outline level, ebene, niveau, echelon")
SIZE_HEADINGS = _keys("unit size, echelon, level, größe, taille")

_ECHELON_HEADINGS = (
    _keys("army group, front, heeresgruppe, фронт"),
    _keys("army, armee, ejército, армия"),
    _keys("wing"),
    _keys("corps, korps, cuerpo, корпус"),
    _keys("division, div, дивизия"),
    _keys("brigade, bde, brigada, бригада"),
    _keys("regiment, regt, rgt, regimiento, полк"),
    _keys("battle group, kampfgruppe, task force"),
    _keys("battalion, bn, btn, bataillon, batallón, abteilung, батальон"),
    _keys("company, coy, squadron, battery, kompanie, compagnie, compañía, рота"),
    _keys("platoon, troop, zug, peloton, взвод"),
    _keys("section, squad"),
)
"""The headings of each echelon, the highest first."""
_NUMBERED_ECHELON = re.compile(r"(?:level|echelon|tier|formation)([0-9]{1,2})")

_KNOWN_HEADINGS = {key for keys in (*HEADINGS.values(), *_ECHELON_HEADINGS) for key in keys}


def is_known_heading(heading: str) -> bool:
    return squeezed(heading) in _KNOWN_HEADINGS


def echelon_rank(heading: str) -> int | None:
    """Where a heading such as Brigade or Level 2 stands, or None if it is no echelon. The highest has the least."""
    key = squeezed(heading)
    if numbered := _NUMBERED_ECHELON.fullmatch(key):
        return int(numbered[1])
    for rank, keys in enumerate(_ECHELON_HEADINGS):
        if key.removesuffix("name") in keys:
            return rank
    return None


def highest_first(headings: list[str], echelons: list[int]) -> list[int]:
    """Some echelon columns in order: by their headings if all are known, or else from left to right."""
    left_to_right = sorted(echelons)
    ranks = {index: echelon_rank(headings[index]) for index in left_to_right}
    if None in ranks.values():
        return left_to_right
    return sorted(left_to_right, key=lambda index: ranks[index] or 0)


def depth_in(cell: str) -> int | None:
    """How far down the tree a row is, by a number or by a word such as Division."""
    size = size_named(cell)
    return -SIZES.index(size) if size else small_number(cell)


def record_type(table: str) -> type[Record]:
    return _RECORD_TYPES.get(table, Entry)


class ColumnField(NamedTuple):
    """A field of a unit or a formation that has a column."""

    spec: Spec
    in_data: bool
    """Whether it is in the ruleset's data, and not a field of the record itself."""


def _fits_one_cell(spec: Spec) -> bool:
    if spec.kind == "list":
        return spec.item is not None and spec.item.kind in _ONE_CELL_LIST_ITEMS
    return spec.kind in _ONE_CELL_KINDS


def _column_fields(schema: Schema, table: str) -> list[ColumnField]:
    """The ruleset's fields that fit in a cell, and then those of the record's own that have no role already."""
    own = describe(record_type(table)).fields
    own_names = {spec.name for spec in own}
    has_a_role = {"name", "notes", *LINKS[table]}
    fields = [ColumnField(spec, True) for spec in describe(schema.model(table)).fields if spec.name not in own_names]
    fields += [ColumnField(spec, False) for spec in own if spec.name not in has_a_role]
    return [field for field in fields if _fits_one_cell(field.spec)]


class Columns:
    """The columns that a sheet can have under some rules."""

    def __init__(self, schema: Schema, reads_counters: bool = False) -> None:
        self.reads_counters = reads_counters
        self.fields: dict[str, dict[str, ColumnField]] = {"units": {}, "formations": {}}
        """The fields that have columns, by table and role."""
        self.headings: dict[str, str] = {}
        """The heading of each field's column, by role."""
        taken = set(map(squeezed, ROLES.values()))
        for table, fields in self.fields.items():
            for field in _column_fields(schema, table):
                name = field.spec.name
                heading = field.spec.title
                if FIELD + name in self.headings or name in ROLES or squeezed(heading) in taken:
                    # It is told from the other of that name as “Formation morale” is from “Morale”.
                    name = f"{NOUNS[table]}_{name}"
                    heading = titled(name)
                fields[FIELD + name] = field
                self.headings[FIELD + name] = heading
                taken.add(squeezed(heading))
        self.tables = {folded(word): table for table, noun in NOUNS.items() for word in (table, noun)}
        """The table that each word in a Record cell stands for."""
        self.tables |= {folded(name): name for name in (*schema.lists, RULES)}

    @property
    def roles(self) -> dict[str, str]:
        """Every role that a column can have, with its title."""
        if self.reads_counters:
            return ROLES | COUNTER_ROLES | self.headings
        return ROLES | self.headings
