"""Importing maps from Battle for Wesnoth."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from engine.disk.reading import blaming, decode, read_bytes
from engine.formats.links import join_up
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, Survey
from engine.model.limits import BadInput
from engine.model.records import Label
from engine.model.terrain import COVERS, GROUNDS, WATER, Climate, works_bit
from engine.model.words import counted

_CODE = re.compile(r"[A-Za-z_/|\\*]{1,4}(\^[A-Za-z_/|\\*]{0,4})?")
_HEADER = re.compile(r"\s*([A-Za-z_]+)\s*=\s*\"?([^\"]*)\"?\s*")
_SPANS = {"|": (0, 3), "/": (1, 4), "\\": (2, 5)}


@dataclass(frozen=True)
class _Reading:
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
    "_off": _Reading("void"),
    "Wwf": _Reading("marsh"),
    "Ww": _Reading("river"),
    "Wo": _Reading("lake"),
    "Ds": _Reading("beach"),
    "Ha": _Reading("hills", level=1, climate="frozen"),
    "Hd": _Reading("hills", level=1, climate="arid"),
    "Uh": _Reading("rough"),
    "Tb": _Reading("rough"),
    "G": _Reading(),
    "R": _Reading(link="road"),
    "H": _Reading("hills", level=1),
    "M": _Reading("mountain", level=2),
    "S": _Reading("marsh"),
    "D": _Reading("sand", climate="arid"),
    "A": _Reading(climate="frozen"),
    "C": _Reading(works="fort"),
    "K": _Reading(works="fort"),
    "U": _Reading(),
    "I": _Reading(),
    "Q": _Reading("void"),
    "X": _Reading("void"),
}
"""By prefix, longest first. Fords become marsh, so that they stay passable."""

_CRAG = {"ground": "mountain", "level": 3, "works": "escarpment"}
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


def _prefix(part: str, known: Iterable[str]) -> str | None:
    """Codes with Y or Z in them belong to add-ons, and could mean anything."""
    return None if re.search("[YyZz]", part) else next((start for start in known if part.startswith(start)), None)


@lru_cache(maxsize=4096)
def _read_code(code: str) -> tuple[_Reading, bool]:
    """The meaning of a code, and whether all of it was understood."""
    base, _, overlay = code.partition("^")
    base_key, overlay_key = _prefix(base, _BASES), "V" if overlay[:1] == "V" else _prefix(overlay, _OVERLAYS)
    reading = replace(_BASES[base_key or "G"], **_OVERLAYS.get(overlay_key or "", {}))  # type: ignore[arg-type]
    if overlay[:1] == "B":
        reading = replace(reading, span=_SPANS.get(overlay[-1], ()))
    if reading.ground in (*WATER, "void") and (reading.cover != "none" or reading.works):
        reading = replace(reading, ground="marsh" if reading.ground in WATER else "open")
    if reading.ground == "void" and reading.link:
        reading = replace(reading, ground="open")
    return reading, base_key is not None and (not overlay or overlay_key is not None)


def _cells(text: str) -> list[list[str]]:
    """The playable cells, without the header or the border."""
    header, rows = {}, list[list[str]]()
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not rows and (setting := _HEADER.fullmatch(line)):
            header[setting[1].lower()] = setting[2].strip().lower()
            continue
        row = [cell.strip() for cell in line.rstrip(", \t").split(",")]
        for column, cell in enumerate(row, start=1):
            if not cell or not _CODE.fullmatch(cell.split()[-1]):
                raise BadInput(f"Line {number}, cell {column}: “{cell[:30]}” is not a Wesnoth terrain code.")
        if rows and len(row) != len(rows[0]):
            raise BadInput(f"Line {number} has {counted(len(row), 'cell')}, but the first row has {len(rows[0])}.")
        rows.append(row)
    if header.get("usage") == "mask":
        raise BadInput("It is a mask, which patches another map, and not a map of its own.")
    if header.get("border_size") == "0":
        rows = [[""] * (len(rows[0]) + 2), *(["", *row, ""] for row in rows), []] if rows else rows
    if len(rows) < 3 or len(rows[0]) < 3:
        raise BadInput("It has no hexes inside its border.")
    return [row[1:-1] for row in rows[1:-1]]


def import_wesnoth(path: Path) -> tuple[Board, list[str]]:
    """The map, with starts and named places as labels, and a warning for each code that is not understood."""
    with blaming(path):
        rows = _cells(decode(read_bytes(path)))
        board = Board.blank(Grid(len(rows[0]), len(rows), "flat", "odd"))
    unknown: dict[str, list[Hex]] = {}
    paved: dict[str, dict[Hex, tuple[int, ...]]] = {"road": {}, "rail": {}}
    climates = Counter[Climate]()
    for cell, text in enumerate(text for row in rows for text in row):
        at, (*names, code) = board.grid.hex(cell), text.split()
        reading, understood = _read_code(code)
        board.layers["ground"][at.row, at.col] = GROUNDS.index(reading.ground)
        board.layers["cover"][at.row, at.col] = COVERS.index(reading.cover)
        board.layers["level"][at.row, at.col] = reading.level
        board.layers["works"][at.row, at.col] = works_bit(reading.works) if reading.works else 0
        climates[reading.climate] += reading.ground != "void"
        if reading.link:
            paved[reading.link][at] = reading.span
        if not understood:
            unknown.setdefault(code, []).append(at)
        for name in names:
            id = f"l{len(board.labels) + 1}"
            board.labels[id] = Label(id=id, name=f"Start {name}" if name.isdigit() else name, at=at)
    for link, hexes in paved.items():
        join_up(board, link, hexes)
    climate = climates.most_common(1)[0][0]
    board.survey = Survey(tileset=climate, climate=climate)
    return board, [
        f"{path.name}: The terrain code “{code}” is unknown ({counted(len(hexes), 'hex', 'hexes')}, the first at "
        f"{hexes[0].col},{hexes[0].row}). An unknown base is read as open ground, and an unknown overlay is left off."
        for code, hexes in unknown.items()
    ]
