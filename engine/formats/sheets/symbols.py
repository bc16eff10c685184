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
    """A size of unit or formation."""

    name: str
    mark: str
    """The mark that a counter shows for it."""
    code: str
    """Its two digits in a symbol code."""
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
"""Every size, the smallest first."""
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
"""The types of warship by their symbol set and entity. A frigate counts as a destroyer."""

# The parts of a code's twenty digits.
_IDENTITY = slice(3, 4)
_SYMBOL_SET = slice(4, 6)
_HEADQUARTERS = 7
_SIZE = slice(8, 10)
_ENTITY = slice(10, 16)
_SECOND_MODIFIER = slice(18, 20)

_LAND_UNITS = "10"
_AIRBORNE = "01"
_IS_HEADQUARTERS = "2367"
"""The values of the headquarters digit for a headquarters: plain, dummy, of a task force, or both."""


def arm_named(text: str) -> Symbol | None:
    """The arm that a word such as “ARM” or “Panzer” stands for, if any."""
    return _ARMS.get(folded(text))


def size_named(text: str) -> Size | None:
    """The size that a word or a mark such as “Bde” or “X” stands for, if any."""
    return _SIZES.get(folded(text))


def symbol_code(text: str) -> str:
    """The twenty digits of a symbol's code within some text, or "" if it has none."""
    found = re.search(r"(?<!\d)\d{20}", text)
    return found[0] if found else ""


def arm_of_code(code: str) -> Symbol:
    """The arm that a code shows. Land headquarters are headquarters whatever their arm."""
    if code[_SYMBOL_SET] == _LAND_UNITS and code[_HEADQUARTERS] in _IS_HEADQUARTERS:
        return "headquarters"
    arm = _arm_of_entity(code[_SYMBOL_SET] + code[_ENTITY])
    return "airborne" if arm == "infantry" and code[_SECOND_MODIFIER] == _AIRBORNE else arm


def _arm_of_entity(entity: str) -> Symbol:
    """The arm for the longest known start of an entity, since each pair of digits narrows the pair before it."""
    for length in 8, 6, 4, 2:
        if arm := _BY_ENTITY.get(entity[:length]):
            return arm
    return "unknown"


def type_of_code(code: str) -> str:
    """What a sheet's Type cell would say for a symbol."""
    arm = arm_of_code(code)
    if arm == "unknown":
        return f"Symbol {code[_SYMBOL_SET]} {code[_ENTITY]}"
    return _SHIPS.get(code[_SYMBOL_SET] + code[_ENTITY], titled(arm))


def size_of_code(code: str) -> Size | None:
    return next((size for size in SIZES if size.code == code[_SIZE]), None)


def _with_part(code: str, part: slice, digits: str) -> str:
    return code[: part.start] + digits + code[part.stop :]


def with_identity(code: str, identity: str) -> str:
    """The same code for a friendly, a neutral or a hostile unit."""
    return _with_part(code, _IDENTITY, identity)


def with_size(code: str, size: Size) -> str:
    return _with_part(code, _SIZE, size.code)


def code_for(arm: Symbol, size: Size | None) -> str:
    """The code of a friendly unit."""
    set_and_entity = _ENTITIES["infantry" if arm == "airborne" else arm][0]
    symbol_set = set_and_entity[:2]
    entity = set_and_entity[2:]
    echelon = size.code if size and arm != "ship" else "00"
    headquarters = "2" if arm == "headquarters" else "0"
    modifier = _AIRBORNE if arm == "airborne" else "00"
    return f"1003{symbol_set}0{headquarters}{echelon}{entity}00{modifier}"
