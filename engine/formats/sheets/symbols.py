"""Arms and sizes, as counter lists abbreviate them and as the codes of APP-6 and MIL-STD-2525 number them."""

import re
from typing import NamedTuple

from engine.formats.sheets.words import folded
from engine.model.words import titled
from engine.play.views import Symbol

_ARM_WORDS: dict[Symbol, str] = {
    "infantry": "inf, rifle, rifles, foot, grenadier, mountain, mtn, mountain infantry, marine, marines, mar, militia, "
    "garrison, gar, security, sec, commando, cdo, ranger, jager, leg",
    "mechanised": "mech, mec, mechanized, mechanised infantry, mechanized infantry, mech inf, armoured infantry, "
    "armored infantry, arm inf, panzergrenadier, pzg, pzgr, pz gren, motor rifle",
    "motorised": "mot, motorized, motorised infantry, motorized infantry, mot inf, lorried",
    "armour": "arm, armor, armd, armoured, armored, tank, tanks, tk, panzer, pz",
    "tank_destroyer": "td, assault gun, ag, stug, spat",
    "recon": "rec, rcn, recce, reconnaissance, cavalry, cav, armoured cavalry, armored cavalry",
    "anti_tank": "at, antitank, anti armour, anti armor, pak",
    "artillery": "art, arty, fa, field artillery, howitzer, rocket, rkt, spa",
    "mortar": "mor, mtr, mortars",
    "anti_air": "aa, aaa, ad, ada, flak, anti aircraft, antiaircraft, air defence, air defense",
    "engineer": "eng, engr, engineers, pioneer, pio, sapper",
    "transport": "trans, truck, trucks",
    "headquarters": "hq",
    "helicopter": "hel, helo, heli, aviation",
    "armoured_car": "ac, armored car",
    "airborne": "abn, para, paras, parachute, paratroop, glider, gld, fj",
    "ship": "naval, nav, fleet",
    "supply": "sup, sply, logistics, log, depot",
}
_ARMS: dict[str, Symbol] = {
    word: arm for arm, words in _ARM_WORDS.items() for word in (folded(arm), *words.split(", "))
}
NEXT_BEST: dict[str, tuple[Symbol, ...]] = {
    "infantry": ("motorised", "mechanised"),
    "mechanised": ("motorised", "infantry"),
    "motorised": ("mechanised", "infantry"),
    "airborne": ("infantry",),
    "tank_destroyer": ("anti_tank", "armour"),
    "anti_tank": ("tank_destroyer",),
    "armoured_car": ("recon",),
    "recon": ("armoured_car",),
    "mortar": ("artillery",),
    "transport": ("supply",),
    "supply": ("transport",),
}
"""The arms whose templates will do for one that has none."""


class Size(NamedTuple):
    name: str
    mark: str
    """As a counter shows it."""
    code: str
    abbreviations: tuple[str, ...]


SIZES = (
    Size("team", "Ø", "11", ("crew",)),
    Size("squad", "•", "12", ("sqd",)),
    Size("section", "••", "13", ("sect",)),
    Size("platoon", "•••", "14", ("plt", "pl", "troop", "ooo")),
    Size("company", "I", "15", ("co", "coy", "battery", "bty", "squadron")),
    Size("battalion", "II", "16", ("bn", "btn", "batt")),
    Size("regiment", "III", "17", ("rgt", "regt", "reg")),
    Size("brigade", "X", "18", ("bde", "brig")),
    Size("division", "XX", "21", ("div",)),
    Size("corps", "XXX", "22", ()),
    Size("army", "XXXX", "23", ()),
    Size("army group", "XXXXX", "24", ("front",)),
)
"""Smallest first."""
_SIZES = {folded(word): size for size in SIZES for word in (size.name, size.mark, *size.abbreviations)}

_ENTITIES: dict[Symbol, tuple[str, ...]] = {
    "unknown": ("10000000",),
    "infantry": ("10121100", "101211", "101217", "101218", "101412", "101215"),
    "mechanised": ("10121102", "10121103", "10121105"),
    "motorised": ("10121104",),
    "armour": ("10120500", "101205", "151202"),
    "tank_destroyer": ("10120401",),
    "recon": ("10121300", "101213", "101210"),
    "anti_tank": ("10120400", "101204", "151106", "151112"),
    "artillery": ("10130300", "101303", "101307", "151109", "151116"),
    "mortar": ("10130800", "101308", "151114"),
    "anti_air": ("10130100", "101301", "151105", "151111"),
    "engineer": ("10140700", "101407"),
    "transport": ("10163600", "101636"),
    "headquarters": ("10110000",),
    "helicopter": ("10120600", "101206", "011102"),
    "armoured_car": ("10120501",),
    "ship": ("30120000", "30", "35"),
    "supply": ("10163400", "1016"),
}
"""For each arm, the symbol set and entity that are written for it, then the starts of others read as it."""
_BY_ENTITY: dict[str, Symbol] = {start: arm for arm, starts in _ENTITIES.items() for start in starts}
_SHIPS = {"30120201": "Battleship", "30120202": "Cruiser", "30120203": "Destroyer", "30120204": "Destroyer"}
"""A frigate counts as a destroyer."""
_AIRBORNE = "01"
_HEADQUARTERS = "2367"


def arm_named(text: str) -> Symbol | None:
    return _ARMS.get(folded(text))


def size_named(text: str) -> Size | None:
    return _SIZES.get(folded(text))


def symbol_code(text: str) -> str:
    """The twenty digits of a symbol's code within some text, or "" if it has none."""
    found = re.search(r"(?<!\d)\d{20}", text)
    return found[0] if found else ""


def arm_of_code(code: str) -> Symbol:
    """Land headquarters are so whatever their arm."""
    if code[4:6] == "10" and code[7] in _HEADQUARTERS:
        return "headquarters"
    entity = code[4:6] + code[10:16]
    start = next((entity[:length] for length in (8, 6, 4, 2) if entity[:length] in _BY_ENTITY), "")
    arm = _BY_ENTITY.get(start, "unknown")
    return "airborne" if arm == "infantry" and code[18:20] == _AIRBORNE else arm


def type_of_code(code: str) -> str:
    """What a sheet's Type cell would say for a symbol."""
    arm = arm_of_code(code)
    if arm == "unknown":
        return f"Symbol {code[4:6]} {code[10:16]}"
    return _SHIPS.get(code[4:6] + code[10:16], titled(arm))


def size_of_code(code: str) -> Size | None:
    return next((size for size in SIZES if size.code == code[8:10]), None)


def code_for(arm: Symbol, size: Size | None) -> str:
    """The code of a friendly unit."""
    entity = _ENTITIES["infantry" if arm == "airborne" else arm][0]
    echelon = size.code if size and arm != "ship" else "00"
    headquarters = "2" if arm == "headquarters" else "0"
    modifier = _AIRBORNE if arm == "airborne" else "00"
    return f"1003{entity[:2]}0{headquarters}{echelon}{entity[2:]}00{modifier}"
