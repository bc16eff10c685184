"""What a column can mean, and the headings that suggest each meaning."""

from engine.formats.sheets.symbols import SIZES, size_named
from engine.formats.sheets.words import folded, small_number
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
"""Each with its title. Any other role is `field:` and the name of a field."""

COUNTER_ROLES = {
    "counter_attack": "Counter's attack",
    "counter_defence": "Counter's defence",
    "counter_movement": "Counter's movement",
    "counter_factors": "Counter's 4-5-6",
}
"""For rules that can make a unit from a counter's figures."""

SHARED_ROLES = ("keep", "echelon", "ignore")
"""Those that several columns may have."""

FIELD = "field:"
RULES = "rules"
_ONE_CELL = ("switch", "whole", "decimal", "text", "prose", "colour", "choice", "hex", "direction", "reference")
_LISTED = ("whole", "choice")
NOUNS = {"sides": "side", "countries": "country", "seats": "seat", "formations": "formation", "units": "unit"}
_RECORDS: dict[str, type[Record]] = {
    "sides": Side, "countries": Country, "seats": Seat, "formations": Formation, "units": Unit,
}  # fmt: skip

LINKS = {
    "countries": {"side": "side"},
    "formations": {"parent": "parent", "country": "country"},
    "units": {"formation": "parent"},
}
"""The fields that place a record in the order of battle, each with the role of its column."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(folded(word).replace(" ", "") for word in text.split(","))


HEADINGS = {
    "name": _words("name,unit name,unit,label,designation,title,einheit,bezeichnung,nom,unité,nombre,unidad,nome,"
                   "nazwa,название,наименование,часть"),
    "type": _words("template,type,unit type,troop type,kind,class,arm,branch,category,typ,gattung,tipo,тип"),
    "side": _words("side,player,faction,alliance,coalition,team,belligerent,affiliation,force,seite,partei,camp,"
                   "bando,strona,сторона"),
    "country": _words("country,nation,nationality,power,land,pays,país,kraj,страна"),
    "parent": _words("part of,parent,parent id,parent unit,parent name,parent formation,superior,commanded by,"
                     "reports to,attached to,subordinate to,belongs to,higher formation,higher hq,formation,verband,"
                     "unterstellt,соединение"),
    "id": _words("id,unit id,uid,key,code,ref,no,nr,number"),
    "notes": _words("notes,note,remarks,comments,comment,description,bemerkung,bemerkungen,notizen,notas,примечание"),
    "symbol_code": _words("symbol code,sidc"),
    "record": _words("record"),
    "details": _words("details"),
}  # fmt: skip
"""The likeliest heading comes first."""

COUNTER_HEADINGS = {
    "counter_attack": _words("attack,att,atk,af,attack factor,attack strength,combat,cf,combat factor,combat strength,"
                             "angriff,attaque"),
    "counter_defence": _words("defence,defense,def,df,defence factor,defense factor,defence strength,defense strength,"
                              "verteidigung"),
    "counter_movement": _words("movement,move,mov,mv,ma,mf,mp,movement allowance,movement factor,movement points,"
                               "bewegung,mouvement"),
    "counter_factors": _words("factors,values,ratings,counter,front,strength,adm"),
}  # fmt: skip
DEPTH_HEADINGS = _words("depth,level,lvl,tier,indent,outline level,ebene,niveau,echelon")
SIZE_HEADINGS = _words("unit size,echelon,level,größe,taille")

ECHELONS = tuple(map(_words, (
    "army group,front,heeresgruppe,фронт", "army,armee,ejército,армия", "wing", "corps,korps,cuerpo,корпус",
    "division,div,дивизия", "brigade,bde,brigada,бригада", "regiment,regt,rgt,regimiento,полк",
    "battle group,kampfgruppe,task force", "battalion,bn,btn,bataillon,batallón,abteilung,батальон",
    "company,coy,squadron,battery,kompanie,compagnie,compañía,рота", "platoon,troop,zug,peloton,взвод",
    "section,squad",
)))  # fmt: skip
"""Highest first."""

_KNOWN = {word for words in (*HEADINGS.values(), *ECHELONS) for word in words}


def heading_key(heading: str) -> str:
    return folded(heading).replace(" ", "")


def is_known(heading: str) -> bool:
    return heading_key(heading) in _KNOWN


def echelon_rank(heading: str) -> int | None:
    """Where a heading such as Brigade or Level 2 stands. A higher echelon has a lower number."""
    key = heading_key(heading)
    stem = key.rstrip("0123456789")
    if stem in ("level", "echelon", "tier", "formation") and 0 < len(key) - len(stem) < 3:
        return int(key[len(stem) :])
    return next((rank for rank, words in enumerate(ECHELONS) if key.removesuffix("name") in words), None)


def in_rank(headings: list[str], echelons: list[int]) -> list[int]:
    """Echelon columns, highest first: by their headings if all are known, or else from left to right."""
    ranks = {index: echelon_rank(headings[index]) for index in sorted(echelons)}
    return list(ranks) if None in ranks.values() else sorted(ranks, key=lambda index: ranks[index] or 0)


def depth_in(cell: str) -> int | None:
    """How far down the tree a row is, by a number or by a word such as Division."""
    size = size_named(cell)
    return -SIZES.index(size) if size else small_number(cell)


def record_type(table: str) -> type[Record]:
    return _RECORDS.get(table, Entry)


class Columns:
    """The fields of units and formations that fit in one cell, and so can have a column."""

    def __init__(self, schema: Schema, reads_counters: bool = False) -> None:
        self.reads_counters = reads_counters
        self.fields: dict[str, dict[str, tuple[Spec, bool]]] = {}
        """By table and role: a field, and whether it is in the ruleset's data."""
        self.headings: dict[str, str] = {}
        """By role."""
        taken = set(map(heading_key, ROLES.values()))
        for table in "units", "formations":
            own = describe(record_type(table)).fields
            found = [(spec, True) for spec in describe(schema.model(table)).fields]
            found = [one for one in found if one[0].name not in {spec.name for spec in own}]
            found += [(spec, False) for spec in own if spec.name not in ("name", "notes", *LINKS[table])]
            self.fields[table] = {}
            for spec, ruled in found:
                if spec.kind in _ONE_CELL or (spec.kind == "list" and spec.item and spec.item.kind in _LISTED):
                    role = FIELD + spec.name
                    heading = spec.title
                    if role in self.headings or spec.name in ROLES or heading_key(heading) in taken:
                        role = f"{FIELD}{NOUNS[table]}_{spec.name}"
                        heading = titled(f"{NOUNS[table]}_{spec.name}")
                    self.fields[table][role] = (spec, ruled)
                    self.headings[role] = heading
                    taken.add(heading_key(heading))
        self.tables = {folded(word): table for table, noun in NOUNS.items() for word in (table, noun)}
        """What the word in a Record cell stands for."""
        self.tables |= {folded(name): name for name in (*schema.lists, RULES)}

    @property
    def roles(self) -> dict[str, str]:
        return ROLES | (COUNTER_ROLES if self.reads_counters else {}) | self.headings
