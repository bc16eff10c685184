"""JSON that diffs well and is read with care."""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from engine.disk.encodings import decode
from engine.disk.reading import read_bytes, read_toml
from engine.model.fields import Data
from engine.model.limits import JSON_PARTS, BadInput

_DEEPEST = 64
_CONTAINERS = dict, list, tuple
_NOT_BRACKETS = bytes(set(range(256)) - set(b"{}[]"))
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)', re.DOTALL)


class Lines(list[Any]):
    """A list that is written with one item to a line."""


class Encoded(Lines):
    """Lines whose items are JSON text already."""


def in_order(value: Any) -> Any:
    """The same data with the keys of every object sorted, so that equal content gives equal bytes."""
    if isinstance(value, dict):
        ordered = {}
        for key in sorted(value):
            part = value[key]
            # Most parts are plain values, and sparing them the call makes saving quicker.
            ordered[key] = in_order(part) if isinstance(part, _CONTAINERS) else part
        return ordered
    if isinstance(value, _CONTAINERS):
        return [in_order(item) for item in value]
    return value


compact = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
"""Gives a value as JSON on one line."""


def _laid_out(value: Any, indent: str) -> str:
    """A value as JSON. `Lines`, the whole file, and objects that hold objects or `Lines` have a line for each part."""
    inner = indent + "  "
    if isinstance(value, Lines) and value:
        lines = value if isinstance(value, Encoded) else map(compact, value)
        items = f",\n{inner}".join(lines)
        return f"[\n{inner}{items}\n{indent}]"
    if isinstance(value, dict):
        is_whole_file = not indent
        if is_whole_file or any(isinstance(part, dict | Lines) for part in value.values()):
            members = (f"{inner}{compact(key)}: {_laid_out(part, inner)}" for key, part in value.items())
            return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    return compact(value)


def to_bytes(content: Data) -> bytes:
    return (_laid_out(content, "") + "\n").encode("utf-8", "backslashreplace")


def _object_with_unique_keys(pairs: list[tuple[str, Any]]) -> Data:
    content = dict(pairs)
    if len(content) < len(pairs):
        keys = [key for key, _ in pairs]
        twice = next(key for key in content if keys.count(key) > 1)
        raise BadInput(f"The key “{twice}” appears twice in one object.")
    return content


def _finite_number(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise BadInput(f"“{text}” is not a number that can be stored.")
    return number


def _nesting_depth(text: str) -> int:
    """How deeply some JSON's objects and lists are nested, found without parsing it."""
    outside_strings = _STRING.sub("", text).encode("ascii", "ignore")
    brackets = np.frombuffer(outside_strings.translate(None, _NOT_BRACKETS), np.uint8)[: 2 * JSON_PARTS]
    opens = (brackets == ord("{")) | (brackets == ord("["))
    steps = np.where(opens, np.int8(1), np.int8(-1))
    return int(np.cumsum(steps).max(initial=0))


def _check_shape(text: str, deepest: int) -> None:
    """Refuse JSON that is too large or too deep before it is parsed, since objects take far more memory than text."""
    if text.count("{") + text.count("[") > JSON_PARTS:
        raise BadInput(f"It has over {JSON_PARTS:,} objects and lists, which is the limit.")
    if _nesting_depth(text) > deepest:
        raise BadInput(f"Its contents are nested more than {deepest} deep.")


def from_bytes(raw: bytes, expected: str = "a Hexfront file") -> Data:
    return parse(decode(raw).text, expected)


def parse(text: str, expected: str, deepest: int = _DEEPEST) -> Data:
    """The object that some JSON holds. `expected` says what kind of file was wanted, for the refusal."""
    if not text.strip():
        raise BadInput("The file is empty.")
    _check_shape(text, deepest)
    try:
        content = json.loads(
            text, object_pairs_hook=_object_with_unique_keys, parse_float=_finite_number, parse_constant=_finite_number
        )
    except json.JSONDecodeError as failure:
        is_at_the_end = failure.pos >= len(text.rstrip())
        cause = "the file is cut short" if is_at_the_end else failure.msg.removesuffix(" at").lower()
        raise BadInput(f"Line {failure.lineno}, column {failure.colno} is not valid JSON: {cause}.") from None
    except ValueError:
        raise BadInput("It holds a number that is too long to read.") from None
    if not isinstance(content, dict):
        raise BadInput(f"It is JSON, but not {expected}, which starts with “{{”.")
    return content


def read_settings(path: Path) -> Data:
    """The content of a file that a designer may have written: JSON if it is so named, and else TOML."""
    return from_bytes(read_bytes(path)) if path.suffix.lower() == ".json" else read_toml(path)
