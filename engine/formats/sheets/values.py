"""A field's value as the text of a cell, and back."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from engine.formats.sheets.symbols import arm_named, size_named
from engine.formats.sheets.words import ShownNumber, folded, is_nothing
from engine.model.fields import Spec, is_hex
from engine.model.records import Record

UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""The characters that a cell cannot hold."""

_COMMA_NUMBER = re.compile(r"[+-]?(\d+|\d{1,3}([.\s]\d{3})+)(,\d+)? ?%?")
_SWITCH = dict.fromkeys(["yes", "y", "true", "1", "x", "ja", "wahr", "oui", "vrai", "si", "да"], True)
_SWITCH |= dict.fromkeys(["no", "n", "false", "0", "nein", "falsch", "non", "faux", "нет"], False)


def as_cell(value: Any) -> str | int | float:
    """A stored value as a cell holds it, or "" if no cell can."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        if abs(value) >= 1e15 or float(f"{value:.15g}") != value:  # more digits than a spreadsheet keeps
            return str(value)
        return int(value) if value == int(value) else value
    if is_hex(value):
        return f"({value[0]}, {value[1]})"
    return UNWRITABLE.sub("", value).strip() if isinstance(value, str) else ""


def field_cell(spec: Spec, value: Any) -> str | int | float:
    """A field's value as a cell. A list is divided by bars, which no spreadsheet takes for a date or a number."""
    if spec.kind == "list" and isinstance(value, list):
        return " | ".join(str(as_cell(item)) for item in value)
    return as_cell(value)


def from_cell(spec: Spec, text: str) -> Any:
    """A field's value from the text of a cell. A value out of range is let through, to become a Problem.

    Raises `ValueError` with what was expected.
    """
    if spec.item:
        parts = [part.strip() for part in re.split(r"[|,;/]", text)]
        return [from_cell(spec.item, part) for part in parts if part]
    if spec.kind == "switch":
        return _switch(text)
    if spec.kind in ("whole", "direction", "decimal"):
        return _number(_without_format(text), whole=spec.kind != "decimal")
    if spec.kind == "hex":
        return _hex(text)
    if spec.kind == "choice":
        return _choice(spec, text)
    return text


def _switch(text: str) -> bool:
    if folded(text) not in _SWITCH:
        raise ValueError("yes or no")
    return _SWITCH[folded(text)]


def _hex(text: str) -> list[int]:
    found = re.fullmatch(r"\(?\s*(-?\d{1,9})\s*[,;]\s*(-?\d{1,9})\s*\)?", text)
    if not found:
        raise ValueError("a column and a row, such as (12, 7)")
    return [int(figure) for figure in found.groups()]


def _choice(spec: Spec, text: str) -> Any:
    """The choice that a cell names, outright or as a size or an arm."""
    meanings = [folded(text)]
    if size := size_named(text):
        meanings.append(size.name)
    meanings.append(folded(arm_named(text) or ""))
    for meaning in meanings:
        for choice in spec.choices:
            if folded(str(choice)) == meaning:
                return choice
    raise ValueError(f"one of {', '.join(map(str, spec.choices))}")


def _without_format(text: str) -> str:
    """The bare number behind a cell such as “1,200 men”. A plain figure or a percentage is taken as it is shown."""
    if isinstance(text, ShownNumber) and text.bare and not re.fullmatch(r"-?\d+(\.\d+)?%?", text):
        return text.bare
    return text


def _number(text: str, whole: bool) -> int | float:
    # “1,200” is a thousand times more in one country than in another, so it is not guessed.
    doubtful_marks = "[.,]" if whole else ","
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}" + doubtful_marks + r"\d{3}", text):
        raise ValueError("a number with no mark between the thousands")
    plain = re.sub(r"\s", "", text).replace(",", ".").replace("−", "-").removesuffix("%")
    try:
        number = float(plain)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (whole and not number.is_integer()):
        raise ValueError("a whole number" if whole else "a number")
    return int(number) if whole else number


def has_decimal_commas(column: Iterable[str]) -> bool:
    """Whether a column is all numbers, with a comma in one that cannot be marking thousands."""
    filled = [cell for cell in column if not is_nothing(cell)]
    if not all(_COMMA_NUMBER.fullmatch(cell) for cell in filled):
        return False
    return any("," in cell and not re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell) for cell in filled)


def with_decimal_point(number: str) -> str:
    """A number from a column with decimal commas, where a point or a space can only mark thousands."""
    return re.sub(r"[.\s](?=\d)", "", number).replace(",", ".")


def cited(record: Record) -> str:
    """A record's name for the reader, with the id that still finds it after it is renamed."""
    return record.id if folded(record.title) == folded(record.id) else f"{record.name} [{record.id}]"


class Citation(NamedTuple):
    name: str
    id: str


def uncited(text: str) -> Citation:
    """The name and the id in a cell. Text with no id in brackets may be either."""
    name, bracket, rest = text.rpartition(" [")
    if bracket and rest.endswith("]"):
        return Citation(name, rest.removesuffix("]"))
    return Citation(text, text)


def find(records: Iterable[Record], text: str) -> str | None:
    """The id of the record that a cell means, by its exact id or else by its name. None if there is none."""
    if not text:
        return None
    records = list(records)
    citation = uncited(text)
    for id in text, citation.id:
        if any(record.id == id for record in records):
            return id
    name = folded(citation.name)
    return next((record.id for record in records if name in (folded(record.title), folded(record.id))), None)
