"""What each of Wesnoth's terrain codes means on our map."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from engine.model.terrain import WATER, Climate

_SPANS = {"|": (0, 3), "/": (1, 4), "\\": (2, 5)}
"""The directions that a bridge or a railway joins, by the last character of its code."""


@dataclass(frozen=True)
class Meaning:
    """What a terrain code means here."""

    ground: str = "open"
    cover: str = "none"
    level: int = 0
    works: str = ""
    link: str = ""
    span: tuple[int, ...] = ()
    """The directions in which a bridge or rail is drawn."""
    climate: Climate = "temperate"


_BASES = {
    "_off": Meaning("void"),
    "_f": Meaning("void"),
    "_s": Meaning("void"),
    "Wwf": Meaning("marsh"),
    "Ww": Meaning("river"),
    "Wo": Meaning("lake"),
    "Ds": Meaning("beach"),
    "Ha": Meaning("hills", level=1, climate="frozen"),
    "Hd": Meaning("hills", level=1, climate="arid"),
    "Mv": Meaning("mountain", level=3, works="escarpment"),
    "Uh": Meaning("rough"),
    "Tb": Meaning("rough"),
    "G": Meaning(),
    "R": Meaning(link="road"),
    "H": Meaning("hills", level=1),
    "M": Meaning("mountain", level=2),
    "S": Meaning("marsh"),
    "D": Meaning("sand", climate="arid"),
    "A": Meaning(climate="frozen"),
    "C": Meaning(works="fort"),
    "K": Meaning(works="fort"),
    "U": Meaning(),
    "I": Meaning(),
    "Q": Meaning("void"),
    "X": Meaning("void"),
}
"""What the part of a code before its caret means, by prefix, longest first. Fords become marsh, to stay passable."""

_CRAG = {"ground": "mountain", "level": 3, "works": "escarpment", "link": ""}
_OVERLAYS: dict[str, dict[str, object]] = {
    "Fet": {"cover": "light_woods"},
    "Gvs": {"ground": "field"},
    "Cov": {"works": "fort"},
    "Kov": {"works": "fort"},
    "Qov": _CRAG,
    "Uf": {"cover": "light_woods"},
    "Tf": {"cover": "light_woods"},
    "Do": {"cover": "light_woods"},
    "Dr": {"ground": "rough"},
    "Dc": {"ground": "rough"},
    "Wkf": {},
    "Ii": {},
    "Qh": {},
    "Wm": {"cover": "building"},
    "Br": {"link": "rail"},
    "F": {"cover": "woods"},
    "V": {"cover": "village"},
    "B": {"link": "road"},
    "X": _CRAG,
    "P": {},
    "E": {},
    "_": {},
}
"""What the part of a code after its caret changes, by prefix, longest first."""


def _prefix(part: str, known: Iterable[str]) -> str | None:
    """The first of some prefixes that a part of a code has, or None if it has none."""
    # Codes with Y or Z in them belong to add-ons, and could mean anything.
    if re.search("[YyZz]", part):
        return None
    return next((prefix for prefix in known if part.startswith(prefix)), None)


def _on_firm_ground(meaning: Meaning) -> Meaning:
    """The same meaning, with ground that can bear what stands on it: a village in the water is in a marsh."""
    has_cover_or_works = meaning.cover != "none" or meaning.works
    if meaning.ground in WATER and has_cover_or_works:
        return replace(meaning, ground="marsh")
    if meaning.ground == "void" and (has_cover_or_works or meaning.link):
        return replace(meaning, ground="open")
    return meaning


@lru_cache(maxsize=4096)
def read_code(code: str) -> tuple[Meaning, bool]:
    """The meaning of a code, and whether all of it was understood."""
    base, _, overlay = code.partition("^")
    base_key = _prefix(base, _BASES)
    # A village is a village even in an add-on.
    overlay_key = "V" if overlay.startswith("V") else _prefix(overlay, _OVERLAYS)
    understood = base_key is not None and (not overlay or overlay_key is not None)
    if overlay_key == "P" and not overlay.endswith("o"):
        # A shut gate or door is part of its wall.
        return Meaning("void"), understood
    meaning = replace(_BASES[base_key or "G"], **_OVERLAYS.get(overlay_key or "", {}))  # type: ignore[arg-type]
    if overlay.startswith("B"):
        meaning = replace(meaning, span=_SPANS.get(overlay[-1], ()))
    return _on_firm_ground(meaning), understood
