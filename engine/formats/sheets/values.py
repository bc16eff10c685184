"""A field's value as the text of a cell, and back."""

import math
import re
from collections.abc import Iterable
from typing import Any

from engine.formats.sheets.symbols import arm_named, size_named
from engine.formats.sheets.words import Shown, folded, is_nothing
from engine.model.fields import Spec, is_hex
from engine.model.records import Record

UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

_COMMA_NUMBER = re.compile(r"[+-]?(\d+|\d{1,3}([.\s]\d{3})+)(,\d+)? ?%?")
_SWITCH = dict.fromkeys(["yes", "y", "true", "1", "x", "ja", "wahr", "oui", "vrai", "si", "да"], True)
_SWITCH |= dict.fromkeys(["no", "n", "false", "0", "nein", "falsch", "non", "faux", "нет"], False)


def as_cell(value: Any) -> str | int | float:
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
    """A list is divided by bars, which no spreadsheet takes for a date or a number."""
    if spec.kind == "list" and isinstance(value, list):
        return " | ".join(str(as_cell(one)) for one in value)
    return as_cell(value)


def from_cell(spec: Spec, text: str) -> Any:
    """Raises `ValueError` with what was expected. A value out of range is let through, to become a Problem."""
    if spec.item:
        return [from_cell(spec.item, part.strip()) for part in re.split(r"[|,;/]", text) if part.strip()]
    if spec.kind == "switch":
        if folded(text) not in _SWITCH:
            raise ValueError("yes or no")
        return _SWITCH[folded(text)]
    if spec.kind in ("whole", "direction", "decimal"):
        is_formatted = isinstance(text, Shown) and text.bare and not re.fullmatch(r"-?\d+(\.\d+)?%?", text)
        return _number(text.bare if is_formatted else text, whole=spec.kind != "decimal")  # type: ignore[attr-defined]
    if spec.kind == "hex":
        if not (found := re.fullmatch(r"\(?\s*(-?\d{1,9})\s*[,;]\s*(-?\d{1,9})\s*\)?", text)):
            raise ValueError("a column and a row, such as (12, 7)")
        return [int(found[1]), int(found[2])]
    if spec.kind == "choice":
        size = size_named(text)
        meanings = folded(text), size and size.name, folded(arm_named(text) or "")
        chosen = [choice for meaning in meanings for choice in spec.choices if folded(str(choice)) == meaning]
        if not chosen:
            raise ValueError(f"one of {', '.join(map(str, spec.choices))}")
        return chosen[0]
    return text


def _number(text: str, whole: bool) -> int | float:
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}" + ("[.,]" if whole else ",") + r"\d{3}", text):
        raise ValueError("a number with no mark between the thousands")
    try:
        number = float(re.sub(r"\s", "", text).replace(",", ".").replace("−", "-").removesuffix("%"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (whole and not number.is_integer()):
        raise ValueError("a whole number" if whole else "a number")
    return int(number) if whole else number


def has_decimal_commas(column: Iterable[str]) -> bool:
    """Whether a column is all numbers, with a comma in one that cannot be marking thousands."""
    filled = [cell for cell in column if not is_nothing(cell)]
    return all(_COMMA_NUMBER.fullmatch(cell) for cell in filled) and any(
        "," in cell and not re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell) for cell in filled
    )


def with_decimal_point(number: str) -> str:
    """A number from a column with decimal commas, where a point or a space can only mark thousands."""
    return re.sub(r"[.\s](?=\d)", "", number).replace(",", ".")


def cited(record: Record) -> str:
    """A record's name for the reader, with the id that still finds it after it is renamed."""
    return record.id if folded(record.title) == folded(record.id) else f"{record.name} [{record.id}]"


def uncited(text: str) -> tuple[str, str]:
    """The name and the id in a cell. Text with no id in brackets may be either."""
    name, bracket, id = text.rpartition(" [")
    return (name, id[:-1]) if bracket and id.endswith("]") else (text, text)


def find(records: Iterable[Record], text: str) -> str | None:
    """The id of the record that a cell means."""
    records = list(records)
    name, id = uncited(text)
    found = [record for record in records if record.id == text] or [record for record in records if record.id == id]
    found = found or [record for record in records if folded(name) in (folded(record.title), folded(record.id))]
    return found[0].id if found and text else None
